"""Released defaults and presets keep their values, and so their fingerprints."""

import json
from pathlib import Path

import texelier as tx

RELEASED = json.loads(Path(__file__).with_name("fingerprints.json").read_text())


def test_released_recipes_keep_their_fingerprints():
    """A parameter that is new to a released generator is declared with `added=True`."""
    assert {name: tx.recipe(name).fingerprint()[:16] for name in RELEASED} == RELEASED


def test_a_released_vector_keeps_its_meaning():
    brick = tx.recipe("brick").with_vector([0.0] * 14 + [1.0])
    assert (brick.scale, brick.color_mortar, brick.normal_strength) == (1, (0, 0, 0), 8)
