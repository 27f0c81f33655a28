"""Light, shadow and tone, against formulas."""

import numpy as np
import pytest

import texelier as tx
from tests.support.gpu import NEAREST, QUAD, decoded, draw, encoded, moved, unlit
from texelier import gpu
from texelier.gpu import Environment, Light, Material, Placement, TextureRef, prefilter

SPHERE = gpu.shapes.sphere(24)
WHITE_MATTE = Material(metallic=0)


def ggx(roughness, f0, to_eye, to_light):
    """glTF's specular BRDF times the cosine, for a surface that faces +Z."""
    half = (to_eye + to_light) / np.linalg.norm(to_eye + to_light, axis=-1, keepdims=True)
    a2, n_v, n_l = roughness**4, to_eye[..., 2], to_light[..., 2]
    distribution = a2 / (np.pi * (half[..., 2] ** 2 * (a2 - 1) + 1) ** 2)
    lambdas = sum((np.sqrt(1 + a2 * (1 / cosine**2 - 1)) - 1) / 2 for cosine in (n_v, n_l))
    fresnel = f0 + (1 - f0) * (1 - (half * to_eye).sum(axis=-1)) ** 5
    return fresnel * distribution / (1 + lambdas) / (4 * n_v)


@pytest.mark.parametrize("metallic", [0, 0.5, 1])
@pytest.mark.parametrize("roughness", [0, 0.3, 0.6, 1])
def test_white_furnace(library, metallic, roughness):
    """A white body in uniform light neither gains nor loses any, so it cannot be told from the background."""
    sphere = Placement(SPHERE, Material(metallic=metallic, roughness=roughness))
    picture = draw(library, [sphere], 32, environment_strength=0.5, background=(0.5, 0.5, 0.5, 1))
    assert np.abs(picture[..., :3] - encoded(0.5)).max() <= 1


def test_control_a_grey_body_shows_in_the_furnace(library):
    sphere = Placement(SPHERE, Material(base_color=(0.9, 0.9, 0.9, 1)))
    assert draw(library, [sphere], 32, environment_strength=0.5)[16, 16, 0] < encoded(0.45)


@pytest.mark.parametrize(("row", "column"), [(12, 30), (16, 8), (24, 20), (31, 31), (31, 3)])
def test_the_brdf_table_is_the_integral_of_the_brdf(row, column):
    roughness, cosine = (row + 0.5) / 32, (column + 0.5) / 32
    z, around = np.meshgrid((np.arange(400) + 0.5) / 400, (np.arange(400) + 0.5) / 400 * 2 * np.pi)
    to_light = np.stack([np.sqrt(1 - z**2) * np.cos(around), np.sqrt(1 - z**2) * np.sin(around), z], axis=-1)
    to_eye = np.array([np.sqrt(1 - cosine**2), 0, cosine])
    scale, bias = prefilter.brdf_table()[row, column]
    for f0 in (0.04, 1):
        assert f0 * scale + bias == pytest.approx(
            2 * np.pi * ggx(roughness, f0, to_eye, to_light).mean(), rel=0.03
        )


@pytest.mark.parametrize("roughness", [0.3, 0.6, 1.0])
def test_prefiltering_equals_the_direct_sum(roughness):
    radiance = np.random.default_rng(4).random((8, 16, 3), np.float32) ** 8
    rays = prefilter.directions(8).reshape(-1, 3).astype(float)
    cosine = rays @ rays.T
    weights = (
        np.maximum(cosine, 0)
        * np.hypot(rays[:, 0], rays[:, 2])
        / ((1 + cosine) / 2 * (roughness**4 - 1) + 1) ** 2
    )
    expected = weights @ radiance.reshape(-1, 3) / weights.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(prefilter.blurred(radiance, roughness).reshape(-1, 3), expected, atol=1e-4)


def test_a_sun_of_one_texel_keeps_its_power_on_every_level():
    sky = np.zeros((300, 600, 3), np.float32)
    sky[90, 77] = 50_000

    def power(image):
        bands = -np.diff(np.cos(np.linspace(0, np.pi, len(image) + 1)))
        return bands @ image[..., 0].mean(axis=1)

    for level in Environment(sky)._texture.levels:
        assert power(level) == pytest.approx(power(sky), rel=0.01)


def test_a_matte_sphere_under_half_a_sky_follows_the_cosine_law(library):
    sky = Environment(np.array([[[0.8] * 3] * 2, [[0] * 3] * 2]))
    column = draw(library, [Placement(SPHERE, WHITE_MATTE)], 33, environment=sky)[3:-3, 16, 0]
    up = np.linspace(1, -1, 67)[1::2][3:-3]
    np.testing.assert_allclose(decoded(column), 0.8 * (1 + up) / 2, atol=0.015)


def compass():
    """Red toward +X, green toward +Y, blue toward +Z."""
    return np.maximum(prefilter.directions(32), 0) ** 4


def mirror_ball(library, environment, **lighting):
    """The brightest channel that a mirror ball shows from +Z, +X and +Y; None for darkness."""
    picture = draw(
        library, [Placement(SPHERE, Material(roughness=0))], 33, environment=environment, **lighting
    )
    return [
        "rgb"[seen.argmax()] if seen.max() > 200 else None for seen in picture[[16, 16, 4], [16, 28, 16], :3]
    ]


@pytest.mark.parametrize("suffix", ["exr", "hdr", "png"])
def test_a_panorama_from_a_file_is_reflected_the_right_way_round(library, tmp_path, suffix):
    import OpenImageIO as oiio

    # Written without the project's own conventions: the middle column is −Z, and three quarters along is +X.
    sky = np.zeros((16, 32, 3), np.float32)
    sky[:3, :, 1] = sky[5:11, 21:27, 0] = sky[5:11, :3, 2] = sky[5:11, -3:, 2] = 1
    path = tmp_path / f"sky_n.{suffix}"
    assert oiio.ImageBuf(sky).write(str(path))
    assert mirror_ball(library, Environment.load(path)) == ["b", "r", "g"]


def test_the_environment_turns_about_y(library):
    assert mirror_ball(library, Environment(compass()), environment_rotation=90) == [None, "b", "g"]


def test_bad_texels_and_bad_shapes_in_an_environment(tmp_path):
    sky = np.ones((4, 8, 3), np.float32)
    sky[1, 1] = np.nan, np.inf, -5
    assert all(np.isfinite(level).all() and level.min() >= 0 for level in Environment(sky)._texture.levels)
    tx.save(tx.Texture(np.zeros((8, 8, 3), np.uint8)), tmp_path / "square.png")
    with pytest.raises(tx.TexelierError, match=r"square\.png is 8×8.*twice as wide"):
        Environment.load(tmp_path / "square.png")


@pytest.mark.parametrize("degrees", [0, 30, 60, 80])
def test_the_light_follows_lamberts_law_and_gltfs_highlight(library, degrees):
    to_light = np.array([np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees))])
    lighting = {
        "environment_strength": 0,
        "light": Light(tuple(to_light), color=(1, 1, 1), intensity=2, radius=0, shadow=False),
    }
    matte = decoded(draw(library, WHITE_MATTE, **lighting)[4, 4, 0])
    assert matte == pytest.approx(2 * to_light[2] / np.pi, rel=0.05)
    coat = decoded(
        draw(library, Material(base_color=(0, 0, 0, 1), metallic=0, roughness=0.5), **lighting)[4, 4, 0]
    )
    assert coat == pytest.approx(2 * ggx(0.5, 0.04, np.array([0, 0, 1]), to_light), abs=0.001, rel=0.02)


def shadow_of(library, material, **placed):
    """The brightness of a wall, relative to full light, behind a square that is out of view."""
    light = Light((1, 0, 1), color=(1, 1, 1), intensity=3, radius=0.5)
    wall = Placement(QUAD, WHITE_MATTE)
    scenes = [wall], [wall, Placement(QUAD, material, moved(3, 0, 3, scale=0.75), **placed)]
    bare, shaded = (
        decoded(draw(library, scene, 32, environment_strength=0, light=light)[..., 0]) for scene in scenes
    )
    assert np.ptp(bare) == 0 < bare.min()
    return shaded / bare


def test_the_shadow_falls_where_geometry_says(library):
    expected = np.pad(np.zeros((24, 24)), 4, constant_values=1)
    difference = np.abs(shadow_of(library, WHITE_MATTE) - expected)
    assert difference.mean() < 0.04
    assert difference[5:27, 5:27].max() == difference[:3].max() == difference[:, -3:].max() == 0
    assert (shadow_of(library, WHITE_MATTE, casts_shadow=False) == 1).all()


@pytest.mark.parametrize(
    ("mode", "expected"), [("opaque", [0, 0, 0]), ("mask", [1, 1, 0]), ("blend", [1, 0.6, 0])]
)
def test_the_shadow_respects_cut_outs(library, mode, expected):
    library.put("t", tx.Texture(np.array([[(255, 255, 255, alpha) for alpha in (0, 102, 255)]], np.uint8)))
    shadow = shadow_of(library, Material(alpha_mode=mode, base_color_texture=TextureRef("t", NEAREST)))
    np.testing.assert_allclose([shadow[8:24, x : x + 4].mean() for x in (6, 14, 22)], expected, atol=0.06)


def test_a_convex_body_does_not_shade_its_own_lit_side(library):
    scene = [Placement(gpu.shapes.sphere(), WHITE_MATTE)]
    shaded, bare = (
        draw(library, scene, 48, environment_strength=0, light=Light(shadow=on)) for on in (True, False)
    )
    assert np.abs(shaded - bare)[bare[..., 0] > 90].max() <= 2


def test_tone_mapping_keeps_mid_tones_and_rolls_off_without_clipping(library):
    def shown(color, strength=1, **lighting):
        glow = Material(emissive=color, emissive_strength=strength)
        return draw(library, glow, environment_strength=0, tone_mapping="neutral", **lighting)[4, 4, :3]

    assert np.abs(shown((0.7, 0.4, 0.2)) - encoded([0.66, 0.36, 0.16])).max() <= 1
    assert (shown((0.7, 0.4, 0.2), 0.5, exposure=2) == shown((0.7, 0.4, 0.2))).all()
    ramp = np.array([shown((1, 0.3, 0.05), strength) for strength in (1, 2, 4, 8)])
    assert (np.diff(ramp, axis=0) > 0).all()
    assert (np.diff(ramp, axis=1) < 0).all()


def test_the_background_is_shown_as_given(library):
    library.put("clear", tx.Texture(np.zeros((1, 1, 4), np.uint8)))
    picture = draw(library, unlit("clear", alpha_mode="mask"), background=(0.5, 0.2, 0, 0.4), exposure=9)
    assert np.abs(picture - [*encoded([0.5, 0.2, 0]), 102]).max() <= 1


@pytest.mark.parametrize(
    "make",
    [
        lambda: Light((0, 0, 0)),
        lambda: Light(intensity=-1),
        lambda: Light(color="#ffffff"),
        lambda: gpu.Lighting(environment="sunset.hdr"),
        lambda: gpu.Lighting(background="#fff"),
        lambda: gpu.Lighting(exposure=float("nan")),
        lambda: gpu.Lighting(tone_mapping="aces"),
        lambda: Environment(np.zeros((4, 8))),
    ],
)
def test_bad_lighting_is_refused(make):
    with pytest.raises(tx.TexelierError):
        make()
