"""Leaves that age and are eaten, whole fronds, and atlases whose cells are not clones."""

from itertools import combinations

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import arrays, randomized, seeded
from texelier.catalog import Leaf
from texelier.catalog.parts import leaf_blade
from texelier.recipes import CardRecipe, Inputs, param


def albedo(name, size=256, **values):
    return arrays(tx.recipe(name, **values), size)["albedo"]


def silhouette(name, size=256, **values):
    return albedo(name, size, **values)[..., 3] > 127


def runs(line):
    return int((np.diff(line.astype(int), prepend=0) == 1).sum())


@pytest.mark.parametrize("name", ["leaf", "broadleaf"])
def test_withering_goes_from_green_through_yellow_to_brown(name):
    stages = [albedo(name, withering=amount) for amount in (0, 0.35, 1)]
    green, yellow, brown = (stage[stage[..., 3] == 255][:, :3].mean(axis=0) for stage in stages)
    assert green[0] / green[1] < 0.9 < yellow[0] / yellow[1] < 1.3 < brown[0] / brown[1]
    assert yellow.sum() > max(green.sum(), brown.sum())


@pytest.mark.parametrize("name", ["leaf", "broadleaf", "frond"])
def test_blemishes_only_take_away_and_leave_most_of_the_leaf(name):
    whole, eaten = (silhouette(name, 512, blemishes=amount) for amount in (0, 1))
    assert not (eaten & ~whole).any()
    assert 0.6 < eaten.sum() / whole.sum() < 0.99


def test_a_leaf_is_fresh_where_a_generator_declares_no_withering():
    class Older(CardRecipe):
        leaf: Leaf = param.group("The leaf.", withering=1)

        @staticmethod
        def surface(p, uv):
            return leaf_blade(Inputs(**{k: v for k, v in vars(p.leaf).items() if k != "withering"}), uv)

    assert np.abs(arrays(Older(), 64)["albedo"].astype(int) - albedo("leaf", 64)).max() <= 1


@pytest.mark.parametrize("pairs", [6, 10])
def test_a_whole_frond_has_the_asked_leaflets_on_each_side(pairs):
    shape = {"whole": True, "leaflet_pairs": pairs, "width": 0.04, "leaflet_angle": 90, "blemishes": 0}
    alpha = silhouette("frond", 512, **shape)
    # Clear of the stem, a column crosses all but the shortest.
    for side in (alpha[:, :216], alpha[:, 296:]):
        assert pairs - 2 <= max(map(runs, side.T)) <= pairs


def test_a_whole_frond_stays_in_its_cell():
    rng = seeded("frond")
    for _ in range(20):
        recipe = randomized(tx.recipe("frond"), rng).replace(whole=True, variant_rows=1, variant_cols=1)
        alpha = arrays(recipe, 192)["albedo"][..., 3]
        assert max((alpha[1] > 127).mean(), (alpha[:, [1, -2]] > 127).mean()) < 0.01, repr(recipe)


@pytest.mark.parametrize("name", ["leaf_sprite", "broadleaf", "petal", "flower", "flame", "shard", "puff"])
def test_atlas_cells_have_different_silhouettes(name):
    atlas = silhouette(name, 384, variant_rows=3, variant_cols=3)
    cells = atlas.reshape(3, 128, 3, 128).swapaxes(1, 2).reshape(9, -1)
    assert np.mean([(a ^ b).sum() / (a | b).sum() for a, b in combinations(cells, 2)]) > 0.12


@pytest.mark.parametrize("name", ["leaf", "leaf_sprite", "broadleaf", "frond", "petal", "grass_tuft"])
def test_light_comes_through_in_the_tissues_own_hue(name):
    maps = tx.bake(tx.recipe(name), 128)
    face, through = (
        np.asarray(texture.levels[0]) for texture in (maps.albedo, maps.diffuse_transmission_color)
    )
    solid = face[..., 3] == 255
    face, through = face[solid][:, :3].mean(axis=0), through[solid][:, :3].mean(axis=0)
    assert 0.2 < maps.diffuse_transmission < 0.5
    assert face.argmax() == through.argmax() and through.max() > face.max()
