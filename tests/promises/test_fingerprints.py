"""Released defaults and presets keep their values, and so their fingerprints."""

import json
from pathlib import Path

import texelier as tx

RELEASED = json.loads(Path(__file__).with_name("fingerprints.json").read_text())


def test_released_recipes_keep_their_fingerprints():
    """A parameter that is new to a released generator is declared with `added=True`."""
    assert {name: tx.recipe(name).fingerprint()[:16] for name in RELEASED} == RELEASED
