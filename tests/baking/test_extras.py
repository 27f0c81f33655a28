"""The channels beyond base PBR, from a `Surface` to `Maps`, the cache and the GPU."""

from dataclasses import fields, replace

import numpy as np
import pytest

import texelier as tx
from tests.support.exports import FACTORS, MAPPED, extra_maps
from tests.support.gpu import gpu_device
from texelier import gpu
from texelier.baking.cache.entries import pack_entry, unpack_entry
from texelier.baking.plan import plan_for
from texelier.field import RGB, evaluate, loop, mix, select, texel_uv, when
from texelier.live.flipbooks import flipbook
from texelier.patterns import dome
from texelier.recipes import CardRecipe, Surface, SurfaceRecipe, param
from texelier.recipes.surface import varies, with_uniform_scales
from texelier.texture import Material
from texelier.texture.channel_table import EXTRAS
from texelier.texture.maps import factors_of
from texelier.texture.material import ALL_SLOTS
from texelier.texture.slot_layout import slot_textures

PLAIN = Surface(height=0.5, albedo=RGB(0.5, 0.5, 0.5), roughness=0.5)
RAMP = (np.arange(16) + 0.5) / 16


def as_fields(values):
    return {name: RGB(*value) if isinstance(value, tuple) else value for name, value in values.items()}


class Even(SurfaceRecipe):
    @staticmethod
    def surface(p, uv):
        return replace(PLAIN, **as_fields(FACTORS))


def ramps(uv):
    """Each mapped extra rises along u, to a height of its own."""
    tops = {name: 1 - place / 20 for place, name in enumerate(MAPPED)}
    return {name: as_fields(FACTORS)[name] * 0 + uv.u * top for name, top in tops.items()}


class Ramps(SurfaceRecipe):
    @staticmethod
    def surface(p, uv):
        return replace(PLAIN, **as_fields(FACTORS) | ramps(uv))


class RampCard(CardRecipe):
    @staticmethod
    def surface(p, uv):
        inside = (abs(uv.u - 0.5) < 0.25) & (abs(uv.v - 0.5) < 0.25)
        return select(inside, replace(PLAIN, **ramps(uv)), replace(PLAIN, alpha=0))


class Varnished(SurfaceRecipe):
    varnish: float = param.number(1, 0, 1, "How much of a coat there is.")
    wear: float = param.number(0, 0, 1, "How much it thins toward the right.")

    @staticmethod
    def surface(p, uv):
        height = dome(4 - 9 * abs(uv.v - 0.5))
        coat = p.varnish * (1 - p.wear * uv.u)
        return replace(PLAIN, height=height, clearcoat=coat, clearcoat_roughness=0.1, sheen=RGB(1, 1, 1))


def test_the_three_classes_declare_every_row_of_the_table():
    assert list(EXTRAS) == list(FACTORS)
    for kind in Surface, tx.Maps, Material:
        assert [field.name for field in fields(kind) if field.name in EXTRAS] == list(EXTRAS)
    assert {name: getattr(Material(), name) for name in EXTRAS} == {
        n: row.default for n, row in EXTRAS.items()
    }
    assert {field.name for field in fields(Material) if field.name.endswith("_texture")} == {
        f"{slot}_texture" for slot in ALL_SLOTS
    }
    assert [field.name for field in fields(tx.Maps) if not field.kw_only] == [
        "albedo", "normal", "orm", "height", "emissive",
    ]  # fmt: skip


def test_what_is_the_same_everywhere_is_a_factor_and_takes_no_image():
    maps = tx.bake(Even(), 8, backend="reference")
    assert factors_of(maps) == FACTORS
    assert (
        list(maps.textures())
        == list(plan_for(Even()).program.outputs)
        == ["albedo", "normal", "orm", "height"]
    )


@pytest.mark.parametrize("backend", ["reference", "cpu", "gpu"])
def test_what_varies_is_a_map(backend):
    if backend == "gpu":
        gpu_device()
    maps = tx.bake(Ramps(), 16, backend=backend)
    assert factors_of(maps) == {name: value for name, value in FACTORS.items() if name not in MAPPED}
    for place, name in enumerate(MAPPED):
        texture, wanted = getattr(maps, name), RAMP * (1 - place / 20)
        if texture.role == "color":
            wanted = np.where(wanted < 0.0031308, 12.92 * wanted, 1.055 * wanted ** (1 / 2.4) - 0.055)
        assert texture.channels == (4 if isinstance(FACTORS[name], tuple) else 1)
        np.testing.assert_allclose(np.asarray(texture)[5, :, 0], wanted * 255, atol=0.51, err_msg=name)


@pytest.mark.parametrize("backend", ["reference", "gpu"])
def test_a_cards_extras_carry_on_under_alpha_0(backend):
    if backend == "gpu":
        gpu_device()
    maps = tx.bake(RampCard(), 16, backend=backend)
    for name in MAPPED:
        plane = np.asarray(getattr(maps, name))[..., 0].astype(int)
        inner = plane[4:12, 4:12]
        assert (plane[8, 3], plane[8, 12]) == (inner[4, 0], inner[4, -1]), name
        assert inner.min() - 1 <= plane.min() and plane.max() <= inner.max() + 1, name


def test_a_parameter_may_turn_a_map_into_a_factor_or_into_nothing():
    def bake(**values):
        return tx.bake(Varnished(**values), 8, backend="reference")

    assert bake(wear=0.5).clearcoat.channels == 1
    assert factors_of(bake(varnish=0.6)) == {"clearcoat": 0.6, "clearcoat_roughness": 0.1, "sheen": (1, 1, 1)}
    assert factors_of(bake(varnish=0, wear=0.5)) == {"sheen": (1, 1, 1)}
    assert "clearcoat" not in bake(varnish=0, wear=0.5).textures()


@pytest.mark.parametrize("layer", ["edge_wear", "corrosion", "crevice_dirt", "streaks"])
def test_weathering_covers_the_coat_and_the_sheen_as_far_as_it_covers_the_rest(layer):
    values = {"amount": 1, "roughness": 1} | ({"threshold": 0.05} if layer == "edge_wear" else {})
    maps = tx.bake(Varnished(weathering={layer: values}), 32, backend="reference")
    covered = np.asarray(maps.orm)[..., 1] / 127.5 - 1
    assert covered.max() > 0.05 and maps.clearcoat_roughness == 0.1
    sheen = tx.pixels.srgb_to_linear(np.asarray(maps.sheen)[..., 0])
    for left in np.asarray(maps.clearcoat)[..., 0] / 255, sheen:
        # Corrosion's grit also moves its roughness.
        np.testing.assert_allclose(left, 1 - covered, atol=0.2 if layer == "corrosion" else 0.02)


@pytest.mark.parametrize(
    "join",
    [
        lambda a, b, u: mix(a, b, u),
        lambda a, b, u: select(u > 0.5, b, a),
        lambda a, b, u: when(u > 0.5, b, a),
        lambda a, b, u: loop(2, lambda i, below: select(u > 0.5, b, below), a),
    ],
)
def test_a_surface_with_no_coat_does_not_change_anothers_description(join):
    joined = with_uniform_scales(join(PLAIN, Even.surface(None, None), texel_uv().u))
    found = evaluate(joined, np.array([0.0, 0.25, 1.0]), np.zeros(3))
    for name, row in EXTRAS.items():
        value = getattr(found, name)
        first = np.atleast_1d(FACTORS[name])[0]
        ends = np.broadcast_to(value.r if row.count == 3 else value, 3)
        assert (ends[0], ends[2]) == pytest.approx((0 if row.is_lobe else first, first)), name
        assert row.is_lobe or ends[1] == pytest.approx(first)
        assert row.has_map or not varies(getattr(joined, name))


def test_two_coats_mix_and_two_directions_do_not():
    one = replace(PLAIN, clearcoat=1, anisotropy=1, anisotropy_rotation=0.9)
    other = replace(one, clearcoat_roughness=0.4, anisotropy_rotation=0.1)
    found = evaluate(mix(one, other, texel_uv().u), 0.25, 0.0)
    assert (found.clearcoat_roughness, found.anisotropy_rotation) == pytest.approx((0.1, 0.9))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: replace(PLAIN, sheen=0.5), "sheen must be a colour"),
        (lambda: replace(PLAIN, clearcoat=RGB(1, 1, 1)), "clearcoat must be a field or a number"),
        (lambda: with_uniform_scales(replace(PLAIN, ior=1 + texel_uv().u)), "ior must be the same"),
        (lambda: replace(extra_maps(), clearcoat=2), "clearcoat must be a finite number from 0 to 1"),
        (lambda: replace(extra_maps(), ior=extra_maps().height), "ior must be a finite number"),
        (lambda: replace(extra_maps(), masks={"moss": extra_maps().orm}), "one channel"),
    ],
)
def test_a_wrong_kind_of_value_is_named(make, reason):
    with pytest.raises(tx.TexelierError, match=reason):
        make()


def test_a_cache_entry_keeps_factors_maps_and_masks():
    maps = extra_maps(["sheen", "clearcoat"])
    maps = replace(maps, masks={"albedo": maps.clearcoat})
    found = unpack_entry("key", pack_entry("key", maps))
    assert (factors_of(found), list(found.textures())) == (factors_of(maps), list(maps.textures()))
    np.testing.assert_array_equal(found.sheen, maps.sheen)
    np.testing.assert_array_equal(found.masks["albedo"], maps.clearcoat)


def test_a_factor_that_changes_in_a_flipbook_becomes_a_map():
    frames = [tx.bake(Varnished(varnish=amount), 2, backend="reference") for amount in (0, 0.2, 1)]
    book = flipbook(frames, 3)
    assert np.asarray(book.clearcoat)[0, ::2, 0].tolist() == [0, 51, 255] and book.sheen == (1, 1, 1)


def test_a_bake_on_the_device_is_laid_out_as_one_that_was_uploaded():
    library, maps = gpu.Library(gpu_device()), tx.bake(Ramps(), 16)
    material = gpu.bake_into(library, "a", Ramps(), 16)
    assert material == Material.from_maps(maps, "a")
    for slot in ALL_SLOTS.keys() & set(MAPPED):
        texture = library.view(f"a/{slot}").texture
        raw = library.device.raw.queue.read_texture({"texture": texture}, {"bytes_per_row": 64}, (16, 16, 1))
        places = ["rgba".index(place) for place in ALL_SLOTS[slot].channels]
        found, wanted = np.frombuffer(raw, np.uint8).reshape(16, 16, 4), np.asarray(slot_textures(maps)[slot])
        np.testing.assert_allclose(found[..., places].astype(int), wanted[..., places], atol=1, err_msg=slot)


@pytest.mark.parametrize(
    "laying", [{"mask": {"band": 0.5}}, {"decal": {"size": 0.5}}, {"scatter": {"count": 2, "size": 0.4}}]
)
def test_a_stack_keeps_factors_beyond_1_and_covers_what_is_below(laying):
    layers = {"name": "wood", "source": Varnished()}, {"name": "glass", "source": Even(), **laying}
    maps = tx.bake(tx.stack(*layers), 16, backend="reference")
    assert {name: getattr(maps, name) for name in EXTRAS if not EXTRAS[name].has_map} == {
        name: value for name, value in FACTORS.items() if name not in MAPPED
    }
    assert (maps.anisotropy_rotation, maps.iridescence_thickness) == (0.25, 0.05)
    covered = np.asarray(maps.transmission) / (255 * 0.8)
    assert covered.min() == 0 and covered.max() == pytest.approx(1)
    np.testing.assert_allclose(np.asarray(maps.clearcoat) / 255, 1 - 0.4 * covered, atol=0.01)
