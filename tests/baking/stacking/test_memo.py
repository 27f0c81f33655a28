import numpy as np
import pytest

import texelier as tx
from texelier.baking.maps import bake_on
from texelier.baking.memo import Memo
from texelier.baking.stacking.baker import StackBaker
from texelier.field.backends.cpu import CpuBackend

BASE = {"name": "base", "source": "paint"}
MIDDLE = {"name": "middle", "source": "paint", "set": {"color": "#00f"}, "mask": {"band": 0.5}}
TOP = {"name": "top", "source": "soft_disc", "decal": {"size": 0.5}}
WALL = tx.stack(BASE, MIDDLE, TOP)


def texels(maps):
    return {name: np.asarray(each).tobytes() for name, each in (maps.textures() | maps.masks).items()}


@pytest.mark.parametrize(
    ("changes", "size", "laid"),
    [
        ({}, 16, []),
        ({"weathering.streaks.length": 0.1}, 16, []),
        ({"layers.top.decal.at.u": 0.2}, 16, ["top"]),
        ({"layers.top.set.seed": 3}, 16, ["top"]),
        ({"layers.top.hidden": True}, 16, []),
        ({"layers.middle.hidden": True}, 16, ["top"]),
        ({"layers.middle.opacity": 0.5}, 16, ["middle", "top"]),
        ({"layers.base.set.color": "#0f0"}, 16, ["middle", "top"]),
        ({"tile": "3m"}, 16, ["middle", "top"]),
        ({"seed": 1}, 16, ["middle", "top"]),
        ({}, 8, ["middle", "top"]),
    ],
)
def test_a_change_is_baked_from_its_layer_up_and_gives_the_bytes_of_a_fresh_bake(
    monkeypatch, changes, size, laid
):
    memo, changed, names, lay = Memo(1 << 20), WALL.replace(**changes), [], StackBaker._lay
    first, fresh = bake_on(CpuBackend(), WALL, (16, 16), True, memo), tx.bake(changed, size, masks=True)
    before = texels(first)
    monkeypatch.setattr(StackBaker, "_lay", lambda *args: names.append(args[1].name) or lay(*args))
    assert texels(bake_on(CpuBackend(), changed, (size, size), True, memo)) == texels(fresh)
    assert names == laid
    assert texels(bake_on(CpuBackend(), WALL, (16, 16), True, memo)) == before == texels(first)


def test_a_hidden_layer_is_as_good_as_gone_and_is_saved(tmp_path):
    for layers in [BASE], [BASE, TOP]:
        hidden = tx.stack(*layers, MIDDLE | {"hidden": True})
        assert texels(tx.bake(hidden, 16, masks=True)) == texels(tx.bake(tx.stack(*layers), 16, masks=True))
    assert hidden.fingerprint() != hidden.replace(**{"layers.middle.hidden": "false"}).fingerprint()
    tx.save_recipe(hidden, tmp_path / "wall.toml")
    assert tx.load_recipe(tmp_path / "wall.toml") == hidden


def test_a_memo_drops_the_least_recently_used():
    memo = Memo(25)
    memo.put("a", 1, 10), memo.put("b", 2, 10), memo.get("a"), memo.put("c", 3, 10)
    assert [memo.get(key) for key in "abc"] == [1, None, 3] and memo.bytes == 20
    memo.put("d", 4, 99)
    assert [memo.get(key) for key in "acd"] == [None, None, 4]
