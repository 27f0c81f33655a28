"""The channels beyond base PBR, against formulas. test_in_browser.py has three.js judge them."""

from dataclasses import replace

import numpy as np
import pytest

import texelier as tx
from tests.baking.test_extras import Ramps
from tests.gpu.test_lighting import SPHERE, shadow_of
from tests.support.exports import FACTORS, MAPPED, extra_maps
from tests.support.gpu import QUAD, QUADRANTS, decoded, draw, encoded, moved, plain_lighting, solid, unlit
from texelier import gpu
from texelier.gpu import Environment, Light, Material, Placement, TextureRef, UVTransform, prefilter
from texelier.texture.channel_table import EXTRAS
from texelier.texture.material import ALL_SLOTS

CLEAR = Material(metallic=0, roughness=0, transmission=1)
WHITE_LOBES = {
    "transmission": {"transmission": 1, "ior": 1.8, "volume_thickness": 0.5},
    "clearcoat": {"clearcoat": 1, "clearcoat_roughness": 0.3},
    "sheen": {"sheen": (1, 1, 1), "sheen_roughness": 0.1},
    "anisotropy": {"anisotropy": 1},
    "diffuse_transmission": {"diffuse_transmission": 0.7},
}


def lamp(direction, intensity=2):
    """Lighting by that alone."""
    light = Light(tuple(direction), color=(1, 1, 1), intensity=intensity, radius=0, shadow=False)
    return {"environment_strength": 0, "light": light}


def middle(picture):
    return decoded(picture[len(picture) // 2, len(picture) // 2, :3])


def in_furnace(library, **members):
    """How far white balls of each finish lie above the uniform light around them, in 8-bit levels."""
    finishes = [Material(metallic=m, roughness=r, **members) for m in (0, 1) for r in (0, 0.4, 1)]
    balls = [Placement(SPHERE, finish, moved(2 * index - 5)) for index, finish in enumerate(finishes)]
    picture = draw(library, balls, (144, 24), environment_strength=0.5, background=(0.5, 0.5, 0.5, 1))
    return picture[..., :3] - encoded(0.5)


@pytest.mark.parametrize("lobes", [*([name] for name in WHITE_LOBES), list(WHITE_LOBES)], ids="+".join)
def test_white_furnace(library, lobes):
    members = {name: value for lobe in lobes for name, value in WHITE_LOBES[lobe].items()}
    assert np.abs(in_furnace(library, **members)).max() <= 1


@pytest.mark.parametrize(("thickness", "ior"), [(0.1, 1.3), (0.3, 2.4), (0.8, 1.8)])
def test_a_film_gains_no_energy_in_the_furnace(library, thickness, ior):
    """It loses some: glTF gives the body only what the best reflected colour leaves."""
    excess = in_furnace(library, iridescence=1, iridescence_thickness=thickness, iridescence_ior=ior)
    assert excess.max() <= 1 and excess.mean() > -8


@pytest.mark.parametrize("degrees", [0, 50, 130, 180])
def test_diffuse_transmission_splits_lamberts_law_between_the_sides(library, degrees):
    front, back, share = np.array([0.2, 0.5, 0.1]), np.array([0.9, 0.7, 0.3]), 0.6
    # At an index of 1 the skin reflects nothing.
    leaf = Material(
        base_color=(*front, 1), metallic=0, ior=1, diffuse_transmission=share, diffuse_transmission_color=back
    )
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    expected = ((1 - share) * front * max(cosine, 0) + share * back * max(-cosine, 0)) * 2 / np.pi
    assert np.abs(draw(library, leaf, **lamp((sine, 0, cosine)))[4, 4, :3] - encoded(expected)).max() <= 1
    without = draw(library, replace(leaf, diffuse_transmission=0), **lamp((sine, 0, cosine)))
    assert np.abs(without[4, 4, :3] - encoded(expected)).max() > 30


def test_a_leaf_glows_with_the_sky_behind_it_and_does_not_shade_itself(library):
    leaf = Material(metallic=0, roughness=0.2, diffuse_transmission=0.5, double_sided=True)
    behind = Environment(np.repeat(prefilter.directions(32)[..., 2:] < 0, 3, axis=2))
    assert middle(draw(library, leaf, environment=behind)) == pytest.approx(0.5 * 0.96, abs=0.01)
    assert middle(draw(library, replace(leaf, metallic=1), environment=behind)).max() < 0.01
    shaded, bare = (
        draw(library, leaf, environment_strength=0, light=Light((1, 1, -1), shadow=on))
        for on in (True, False)
    )
    assert (shaded == bare).all() and bare[4, 4, 0] > 100


@pytest.mark.parametrize("scale", [1, 2])
def test_thickness_tints_by_beers_law_in_the_worlds_units(library, scale):
    tint = np.array([0.9, 0.5, 0.2])
    glass = replace(CLEAR, volume_thickness=0.3, attenuation_color=tint, attenuation_distance=0.4)
    scene = [Placement(QUAD, glass, moved(scale=scale))]
    picture = draw(library, scene, environment_strength=0, background=(1, 1, 1, 1))
    assert middle(picture) == pytest.approx(0.96 * tint ** (0.3 * scale / 0.4), abs=0.01)


@pytest.mark.parametrize(("ior", "thickness"), [(1.5, 0), (1, 1), (1.3, 1), (2.4, 1)])
def test_a_tilted_slab_shifts_what_is_behind_it_by_snells_law(library, ior, thickness):
    tilt = np.radians(40)
    turn = np.eye(4)
    turn[::2, ::2] = [[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]]
    slab = Placement(QUAD, replace(CLEAR, ior=ior, volume_thickness=thickness), turn)
    right_half = Placement(QUAD, Material(unlit=True), moved(1, 0, -3))
    row = draw(library, [slab, right_half], 64, environment_strength=0)[32, :, 0]
    edge = np.argmax(row > 160) / 32 - 1
    assert edge == pytest.approx(thickness * np.sin(tilt - np.arcsin(np.sin(tilt) / ior)), abs=1 / 32)


@pytest.mark.parametrize("antialias", [True, False])
def test_glass_of_index_1_changes_nothing_behind_it_whatever_the_tone_mapping(library, antialias):
    library.put(
        "t", tx.Texture(np.array([[(9, 30, 60), (240, 200, 120)], [(128,) * 3, (235,) * 3]], np.uint8))
    )
    wall = Placement(QUAD, unlit("t"), moved(z=-1, scale=0.5))
    smoke = Placement(
        QUAD, Material(unlit=True, alpha_mode="blend", base_color=(1, 0, 0, 0.3)), moved(1, 0, -0.5)
    )
    lighting = gpu.Lighting(environment_strength=0, light=None, exposure=3)
    renderer, camera = gpu.Renderer(library, antialias=antialias), gpu.Camera(ortho_height=2)
    bare, glazed = (
        np.asarray(renderer.render([wall, smoke, *glass], camera, 8, lighting)).astype(int)
        for glass in ([], [Placement(QUAD, replace(CLEAR, ior=1))])
    )
    assert np.abs(glazed - bare).max() <= 1


def test_glass_over_a_clear_background_shows_the_environment(library):
    picture = draw(library, CLEAR, environment=Environment.uniform((0.1, 0.5, 0.2)), background=(0, 0, 0, 0))
    assert np.abs(picture - [*encoded([0.1, 0.5, 0.2]), 255]).max() <= 1


def test_frosted_glass_glows_toward_a_lamp_behind_it(library):
    frosted = replace(CLEAR, roughness=0.6)
    toward, aside = (middle(draw(library, frosted, **lamp((x, 0, -1), 1)))[0] for x in (0, 1))
    assert toward == pytest.approx(0.96 / (4 * np.pi * 0.6**4), rel=0.03) and aside < toward / 3


@pytest.mark.parametrize(
    ("members", "passed"),
    [({"base_color": (0.5, 0.5, 0.5, 1)}, 0.5), ({"metallic": 1}, 0), ({"alpha_mode": "mask"}, 1)],
)
def test_glass_casts_a_shadow_of_what_it_stops(library, members, passed):
    assert shadow_of(library, replace(CLEAR, **members))[8:24, 8:24].mean() == pytest.approx(passed, abs=0.06)


@pytest.mark.parametrize("thickness", [0.55 / 4 / 1.5, 0.55 / 2 / 1.5])
def test_quarter_and_half_wave_films_reflect_green_as_optics_says(library, thickness):
    """On a base of index 1.5², a quarter wave cancels the reflection, and a half wave is as if absent."""
    coated = Material(base_color=(0, 0, 0, 1), metallic=0, roughness=0, ior=2.25, iridescence=1)
    green = middle(draw(library, replace(coated, iridescence_ior=1.5, iridescence_thickness=thickness)))[1]
    assert green == pytest.approx(0 if thickness < 0.1 else (1.25 / 3.25) ** 2, abs=0.015)


@pytest.mark.parametrize(("row", "column"), [(9, 8), (19, 1), (19, 16), (31, 31)])
def test_the_sheen_table_is_the_integral_of_its_brdf(row, column):
    alpha, n_v = ((row + 0.5) / 32) ** 2, (column + 0.5) / 32
    rays = prefilter.directions(400)[:200].astype(float)
    half = rays + np.array([np.sqrt(1 - n_v**2), n_v, 0])
    sine = np.hypot(half[..., 0], half[..., 2]) / np.linalg.norm(half, axis=-1)
    n_l = rays[..., 1]
    brdf = (2 + 1 / alpha) * sine ** (1 / alpha) / (2 * np.pi) / (4 * (n_l + n_v - n_l * n_v))
    expected = (brdf * n_l * np.sqrt(1 - n_l**2)).sum() * (np.pi / 400) ** 2
    assert prefilter.sheen_table()[row, column] == pytest.approx(expected, rel=0.01)


def test_a_coat_is_level_over_bumps_and_dims_a_glow(library):
    library.put("tilt", solid((200, 128, 230, 255), "normal"))
    coated = Material(base_color=(0, 0, 0, 1), clearcoat=1, clearcoat_roughness=0.5)
    bumpy = replace(coated, normal_texture=TextureRef("tilt"))
    assert middle(draw(library, bumpy, **lamp((0, 0, 1)))) == pytest.approx(0.08 / (np.pi / 4), rel=0.03)
    glowing = replace(coated, emissive=(1, 1, 1), clearcoat_roughness=0)
    assert middle(draw(library, glowing, environment_strength=0)) == pytest.approx(0.96, abs=0.01)


def ball(library, material):
    lighting = {"environment": Environment.studio(), "light": Light(shadow=False), "background": (1, 1, 1, 1)}
    return draw(library, [Placement(SPHERE, material)], 24, **lighting)


def test_each_slot_reads_its_own_channel_even_of_a_grey_texture(library):
    """Maps that hold a half draw as factors of half, and unlike the whole ones."""
    whole = {
        **FACTORS,
        "clearcoat_roughness": 0.6,
        "iridescence_thickness": 0.6,
        "iridescence_thickness_min": 0,
    }
    slots = [name for name in (*MAPPED, "volume_thickness") if name != "anisotropy_rotation"]
    for slot in slots:
        texel = [128 if place in ALL_SLOTS[slot].channels else 0 for place in "rgba"]
        special = {"anisotropy": (255, 128, 128, 255), "iridescence_thickness": 128}
        is_color = ALL_SLOTS[slot].role == "color"
        library.put(slot, solid((188, 188, 188, 0)) if is_color else solid(special.get(slot, texel), "data"))
    base = Material(base_color=(0.8, 0.6, 0.4, 1), metallic=0.4, roughness=0.3, **whole)
    # Each half fits a device that has only 16 textures a stage.
    for group in slots[:6], slots[6:]:
        mapped = replace(base, **{f"{slot}_texture": TextureRef(slot) for slot in group})
        halved = replace(base, **{slot: np.multiply(whole[slot], 128 / 255).tolist() for slot in group})
        expected = ball(library, halved)
        assert np.abs(ball(library, mapped) - expected).max() <= 2
        for slot in group:
            assert np.abs(ball(library, replace(halved, **{slot: whole[slot]})) - expected).max() > 2, slot


def test_a_turned_anisotropy_map_turns_its_directions(library):
    library.put("along u", solid((255, 128, 255, 255), "data"))
    turned = TextureRef("along u", transform=UVTransform(rotation=np.pi / 4))
    brushed = Material(roughness=0.3, anisotropy=0.8)
    expected = ball(library, replace(brushed, anisotropy_rotation=7 / 8))  # glTF turns the picture clockwise.
    assert np.abs(ball(library, replace(brushed, anisotropy_texture=turned)) - expected).mean() < 0.5


def test_a_recipe_draws_alike_from_the_cpu_a_folder_and_a_bake_on_the_device(library, tmp_path):
    maps = tx.bake(Ramps(), 16)
    tx.save_maps(maps, tmp_path, "ramps")
    expected = ball(library, library.put_maps("cpu", maps.with_mips()))
    assert (ball(library, library.put_maps("files", tx.load_maps(tmp_path).with_mips())) == expected).all()
    assert np.abs(ball(library, gpu.bake_into(library, "gpu", Ramps(), 16)) - expected).max() <= 2


@pytest.mark.parametrize("extreme", [0, 1e300])
def test_extreme_factors_gain_no_energy_and_leave_no_holes(library, extreme):
    unbounded = [name for name, row in EXTRAS.items() if row.high > 1]
    for name in unbounded:
        # A hole is a NaN, which shows as black or as white.
        excess = in_furnace(library, **FACTORS | {"attenuation_color": (0, 1, 1), name: extreme})
        assert excess.max() <= 1 and excess[..., 1].min() > -100, name


def test_unused_extras_are_not_uploaded_or_compiled(library):
    library.put("t", tx.Texture(QUADRANTS, "data"))
    expected, before = ball(library, Material()), library.counters()
    idle = Material(clearcoat_texture=TextureRef("t"), sheen_roughness=1, volume_thickness=1)
    assert (ball(library, idle) == expected).all() and library.counters() == before


def test_a_device_with_16_textures_a_stage_draws_seven_extra_maps_and_refuses_eight(device):
    limits = {"max-sampled-textures-per-shader-stage": 16, "max-samplers-per-shader-stage": 16}
    library = gpu.Library(device.raw.adapter.request_device_sync(required_limits=limits))
    seven, eight = (library.put_maps(str(count), extra_maps(MAPPED[: count + 1])) for count in (7, 8))
    assert draw(library, seven)[..., :3].max() > 0
    with pytest.raises(gpu.GpuError, match=r"8 maps beyond the base ones.*can draw with 7"):
        draw(library, eight)


def test_a_preview_measures_thickness_in_metres(device):
    """A tile twice as large, with twice the depth of glass, is the same picture."""
    glass = replace(extra_maps(only=["transmission", "attenuation_color"]), height_scale=0)

    def picture(side, depth):
        maps = replace(glass, tile=(2 * side, side), volume_thickness=depth, attenuation_distance=side)
        return np.asarray(gpu.preview(maps, 16, shape="card", lighting=plain_lighting()))

    assert (picture(1, 0.5) == picture(2, 1)).all() and (picture(1, 0.5) != picture(2, 0.5)).any()
