"""Coats, fills, scatter and decals, in metres."""

from dataclasses import replace

import numpy as np
import pytest

import texelier as tx
from tests.support.needs import need_module
from tests.support.recipes import WEATHERED, arrays, output
from tests.support.stacks import BLUE, Disc, Dunes, Flat, Wall, everything, laid, metres, red
from texelier.errors import InputError
from texelier.field import RGB
from texelier.field.backends.llvm import jit

ndimage = need_module("scipy.ndimage")


def test_a_stack_of_one_layer_is_its_source():
    source = Wall(**WEATHERED)
    assert output(tx.stack(source), 64) == output(source, 64)
    assert output(tx.stack(source, tile="2x1m"), 64) == output(source.replace(tile="2x1m"), 64)


def test_a_layer_that_lies_nowhere_changes_nothing():
    source = Wall(**WEATHERED)
    alone, under = arrays(source, 128), arrays(tx.stack(source, {"source": Flat(), "opacity": 0}), 128)
    for name in ("albedo", "normal", "orm"):
        assert np.abs(alone[name].astype(int) - under[name]).mean() < 0.5, name


def test_a_thick_coat_hides_the_joints_and_a_thin_one_shows_them():
    bare = metres(tx.bake(Wall(), 256))
    thin, thick = (metres(laid(Wall(), thickness=thickness)) for thickness in ("0.2mm", "12mm"))
    assert np.ptp(thin) > 0.85 * np.ptp(bare) > 10 * np.ptp(thick)
    assert thick.mean() - bare.mean() == pytest.approx(0.012, rel=0.03)


def test_a_fill_is_level_and_takes_the_lowest_share():
    maps, ground = laid(Dunes(), fill=1 / 3), metres(tx.bake(Dunes(), 256))
    cover = red(maps)
    assert cover.mean() == pytest.approx(1 / 3, abs=0.02)
    # A third of a cosine lies below a quarter of its height.
    np.testing.assert_allclose(metres(maps), np.maximum(ground, 0.005), atol=4e-4)
    assert red(laid(Flat(color=BLUE), fill=0.3)).mean() == pytest.approx(0.3, abs=0.03)


def test_a_layer_may_change_only_some_channels():
    maps, bare = laid(Wall(), thickness="1cm", channels=["roughness"]), tx.bake(Wall(), 256)
    assert red(maps).max() == 0
    np.testing.assert_allclose(metres(maps), metres(bare), atol=1e-6)
    assert np.all(np.asarray(maps.orm)[..., 1] == 51)


class Ember(Flat):
    @staticmethod
    def surface(p, uv):
        return replace(Flat.surface(p, uv), emissive=RGB(1, 0, 0), emissive_intensity=2.5)


@pytest.mark.parametrize("order", [1, -1])
def test_a_glow_lies_over_or_under_what_has_none(order):
    below, top = (Ember(), Wall())[::order]
    maps = tx.bake(tx.stack(below, {"source": top, "mask": {"band": 0.5}}), 64)
    assert maps.emissive_strength == 2.5
    assert np.asarray(maps.emissive)[[16, 48][::order], 0, 0].tolist() == [255, 0]


def test_water_keeps_its_bed_in_sight_and_dust_only_dulls():
    puddle = tx.bake(tx.stack(Dunes(), {"source": "water", "fill": 0.3}), 128)
    assert np.asarray(puddle.orm)[0, :, 1].max() < 20
    assert np.all(np.asarray(puddle.albedo)[0, :, 2] > 150)
    dusty = tx.bake(tx.stack(Flat(color=BLUE), "dust"), 128)
    assert np.asarray(dusty.orm)[..., 1].mean() > 150
    assert 0.03 < red(dusty).mean() < 0.3


def test_scatter_lays_that_many_pieces_of_that_size():
    def area(count, tile):
        layer = {"source": Disc(), "scatter": {"count": count, "size": "3cm", "variation": 0}}
        return red(tx.bake(tx.stack(Flat(color=BLUE), layer, tile=tile), 1024)).mean() * np.prod(tile)

    disc = np.pi * (0.45 * 0.03) ** 2
    for count, tile in ((0, (1, 1)), (1, (1, 1)), (13, (1, 1)), (40, (3, 1))):
        assert area(count, tile) / disc == pytest.approx(count, rel=0.06, abs=0.01)


def test_a_mask_keeps_or_drops_scattered_pieces_whole():
    layer = {"source": Disc(), "scatter": {"count": 30, "size": "4cm", "variation": 0}, "mask": {"band": 0.5}}
    cover = red(tx.bake(tx.stack(Flat(color=BLUE), layer), 512))
    assert cover[12:244].max() == 0
    discs = cover.mean() / (np.pi * (0.45 * 0.04) ** 2)
    assert 8 < discs < 22


def test_scatter_that_would_take_too_long_is_refused():
    with pytest.raises(InputError, match=r"layer 'disc': 5000 pieces .* lower the count"):
        tx.bake(tx.stack(Flat(), {"source": Disc(), "scatter": {"count": 5000, "size": "1m"}}), 8)


def test_a_decal_has_its_place_and_size_and_wraps():
    sign = np.zeros((20, 40, 4), np.uint8)
    sign[:, :, [0, 3]] = 255

    def cover(**decal):
        layer = {"source": tx.Texture(sign), "decal": {"size": "40cm", **decal}}
        return red(tx.bake(tx.stack(Flat(color=BLUE), layer, tile="2x1m"), 200)) > 0.5

    assert ndimage.find_objects(cover(at=[0.25, 0.3]).astype(int)) == [(slice(20, 40), slice(30, 70))]
    assert ndimage.find_objects(cover(angle=90).astype(int)) == [(slice(30, 70), slice(90, 110))]
    np.testing.assert_array_equal(cover(at=[0, 0]), np.roll(cover(), (50, 100), (0, 1)))


def test_a_stack_tiles():
    for name, texels in arrays(everything(), 192).items():
        texels = texels / np.iinfo(texels.dtype).max
        for axis in (0, 1):
            steps = np.abs(np.roll(texels, -1, axis) - texels).mean(axis=(1 - axis, 2))
            assert steps[-1] <= 1.3 * steps[:-1].max(), name


def test_cpu_and_reference_agree():
    compiled, defined = (arrays(everything(), 36, backend=backend) for backend in ("cpu", "reference"))
    for name in compiled:
        np.testing.assert_array_equal(compiled[name], defined[name], name)


def test_a_number_compiles_nothing_and_a_layer_only_itself(monkeypatch):
    class Stripes(Dunes):
        @staticmethod
        def surface(p, uv):
            return Dunes.surface(p, uv.swapped())

    top = {"name": "top", "source": Flat(), "mask": {"patches": 0.5}}
    stack = tx.stack(Wall(), top)
    tx.bake(stack, 32)
    before = set(jit._addresses)
    changes = {"layers.top.mask.patches": 1, "layers.top.thickness": "3mm", "layers.top.set.color": BLUE}
    tx.bake(stack.replace(**changes, tile="2x3m", seed=4), 48)
    assert set(jit._addresses) == before
    tx.bake(tx.stack(Wall(), top, {"source": Stripes(), "mask": {"patches": 0.2}}), 32)
    assert len(set(jit._addresses) - before) == 1


def test_a_leaf_on_the_ground_lets_no_light_through():
    assert tx.bake("leaf_sprite", 8).diffuse_transmission is not None
    assert tx.bake(tx.stack(Flat(), {"source": "leaf_sprite", "scatter": {}}), 8).diffuse_transmission is None


def test_two_scatters_fall_in_different_places():
    layer = {"source": Disc(), "scatter": {"count": 10, "size": "5cm"}}
    one, two = (red(tx.bake(tx.stack(Flat(color=BLUE), *[layer] * n), 128)).mean() for n in (1, 2))
    assert two > 1.6 * one
