"""Shaders decode a model's maps by the record beside them, so its keys keep their meaning."""

import json
from pathlib import Path

from tests.support.needs import need_meshes
from texelier.meshes.maps import write_mesh_maps

SAMPLE = Path(__file__).with_name("samples") / "mesh_maps"


def test_the_record_says_what_it_said(tmp_path):
    need_meshes()
    stored = json.loads((SAMPLE / "sail.maps.json").read_bytes())
    assert stored["ranges"]["position"] == [[0, 0, 0], [4, 3, 0]] and stored["ranges"]["thickness"] == [0, 5]
    record = write_mesh_maps(SAMPLE / "sail.obj", tmp_path, size=4, samples=1)[-1]
    assert json.loads(record.read_bytes()).items() >= stored.items()
