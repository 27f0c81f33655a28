import json

import numpy as np
import pytest

import texelier as tx


def test_each_map_is_an_array_of_the_bakes_in_order(cli, tmp_path):
    names = ["sand", "lava", "sand"]
    assert cli("bake", *names, "--array", "terrain", "--size", 16, "-o", tmp_path)[0] == 0
    bakes = [tx.bake(tx.recipe(name), 16).with_mips() for name in names]
    for kind in "albedo", "normal", "orm", "height":
        array = tx.load(tmp_path / f"terrain_{kind}.ktx2")
        for layer, maps in zip(array.images, bakes, strict=True):
            assert len(layer.levels) == 5
            assert all(map(np.array_equal, layer.levels, getattr(maps, kind).levels))
    glow = np.stack(tx.load(tmp_path / "terrain_emissive.ktx2").images)[..., :3]
    assert glow.any(axis=(1, 2, 3)).tolist() == [False, True, False]
    listed = json.loads((tmp_path / "terrain.layers.json").read_text())["layers"]
    assert [(layer["name"], layer["height_scale"]) for layer in listed] == [
        (name, maps.height_scale) for name, maps in zip(names, bakes, strict=True)
    ]

    assert cli("bake", "sand", "--array", "terrain", "--size", 16, "--codec", "auto", "-o", tmp_path)[0] == 0
    stored = {path.stem: tx.load(path).compressed for path in tmp_path.glob("*.ktx2")}
    assert stored == {
        "terrain_albedo": "bc7",
        "terrain_normal": "bc5",
        "terrain_orm": "bc7",
        "terrain_height": None,
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [("t --format png", "cannot hold an array"), ("t --target godot", "no --target"), ("a/b", "no slash")],
)
def test_bad_requests_write_nothing(cli, tmp_path, words, message):
    status, _, errors = cli("bake", "sand", "-o", tmp_path, "--array", *words.split())
    assert (status, message in errors, list(tmp_path.iterdir())) == (2, True, [])
