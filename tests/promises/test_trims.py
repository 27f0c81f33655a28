"""Meshes are mapped to a trim sheet's UVs, so the same strips must keep their places."""

import json
from pathlib import Path

from tests.support.projects import build

SAMPLE = Path(__file__).with_name("samples") / "trim"


def test_a_trim_sheets_strips_stay_where_they_were(cli, tmp_path):
    stored = json.loads((SAMPLE / "castle.strips.json").read_bytes())
    assert [strip["uv"] for strip in stored["strips"]] == [[0, 2 / 64, 1, 17 / 64], [0, 22 / 64, 1, 34 / 64]]
    build(cli, SAMPLE, "-o", tmp_path)
    written = json.loads((tmp_path / "trims" / "castle.strips.json").read_bytes())
    for old, new in zip(stored.pop("strips"), written["strips"], strict=True):
        assert new.items() >= old.items()
    assert written.items() >= stored.items()
