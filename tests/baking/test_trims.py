import json
import re

import numpy as np
import pytest

import texelier as tx
from tests.support.projects import write_image
from texelier.baking.trims.strips import split_request
from texelier.field import RGB, TAU, cos, minimum, sin
from texelier.patterns import grid
from texelier.recipes import Surface, SurfaceRecipe, param
from texelier.texture.maps import factors_of
from texelier.texture.pixels import srgb_to_linear


class Swatch(SurfaceRecipe):
    """One colour on a 1 m tile, with 10 cm waves across u. They are `depth` metres from trough to crest."""

    color: tuple[float, float, float] = param.color(1, 0, 0, "")
    depth: float = param.number(0.01, 0, 1, "")
    glow: float = param.number(0.0, 0, 9, "")
    coat: float = param.number(0.0, 0, 1, "")
    coat_roughness: float = param.number(0.0, 0, 1, "")
    brushing: float = param.number(0.0, 0, 1, "")
    ior: float = param.number(1.5, 1, 3, "")

    @staticmethod
    def surface(p, uv):
        return Surface(
            height=0.5 + 0.5 * cos(grid(uv, 10).at.u * TAU),
            height_scale=p.depth,
            albedo=p.color,
            roughness=0.5,
            emissive=RGB(1, 0.5, 0),
            emissive_intensity=p.glow,
            clearcoat=p.coat,
            clearcoat_roughness=p.coat_roughness,
            anisotropy=p.brushing,
            ior=p.ior,
        )


class Boards(SurfaceRecipe):
    """20 cm boards, whose joints miss the tile's edge."""

    feature_size: float = param.feature_size("20cm", "", count=5)

    @staticmethod
    def surface(p, uv):
        face = minimum(4 * abs(sin((grid(uv, 5).at.v + 0.3) * TAU / 2)), 1.0)
        return Surface(height=face, albedo=RGB(face, face, face), roughness=0.5, height_scale=0.01)


def sheet_of(*strips, size=200, density=200, padding=4):
    maps, sheet = tx.trim_sheet(strips, size, density=density, padding=padding)
    return maps, [slice(strip["y"], strip["y"] + strip["height"]) for strip in sheet["strips"]]


def waves_in(line):
    return np.abs(np.fft.rfft(line - line.mean())).argmax()


def test_strips_keep_their_real_size_and_depth_with_their_tops_level():
    maps, (deep, shallow) = sheet_of((Swatch(depth=0.04), 10), (Swatch(depth=0.01), "15cm"), size=400)
    assert (maps.tile, shallow.stop - shallow.start, maps.albedo.wrap) == ((2, 0.32), 30, "repeat")
    metres = np.asarray(maps.height).squeeze() / 65535 * maps.height_scale * maps.tile[0]
    for rows, depth in (deep, 0.04), (shallow, 0.01):
        exact = 0.04 - depth * (0.5 - 0.5 * np.cos((np.arange(400) + 0.5) / 20 * 2 * np.pi))
        np.testing.assert_allclose(metres[rows], np.broadcast_to(exact, metres[rows].shape), atol=2e-5)


def test_a_turned_strips_normals_follow_its_height_and_its_brushing_turns_too():
    maps, (plain, turned) = sheet_of((Swatch(brushing=1), 8), (Swatch(brushing=1), 60, "turn"))
    metres = np.asarray(maps.height).squeeze() / 65535 * maps.height_scale * maps.tile[0]
    assert waves_in(metres[turned, 0]) == 3 and not np.ptp(metres[turned], axis=1).any()
    down, right = (rise * 200 for rise in np.gradient(metres))
    x, y, z = np.moveaxis(np.asarray(maps.normal)[..., :3] / 127.5 - 1, 2, 0)
    for rows in plain, turned:
        np.testing.assert_allclose((y / z)[rows], down[rows], atol=0.02)
        np.testing.assert_allclose((-x / z)[rows, 1:-1], right[rows, 1:-1], atol=0.02)
    turns = np.asarray(maps.anisotropy_rotation) / 255
    assert (maps.anisotropy, turns[plain].max()) == (1, 0)
    np.testing.assert_allclose(turns[turned], 0.25, atol=0.004)


@pytest.mark.filterwarnings("ignore:.*rounding to whole pieces")
@pytest.mark.parametrize("as_scan", [False, True])
@pytest.mark.parametrize(("rows", "boards"), [(80, 2), (108, 3), (48, 1)])
def test_a_strip_begins_and_ends_in_a_joint(as_scan, rows, boards):
    maps, (strip,) = sheet_of((tx.bake(Boards(), 200) if as_scan else Boards(), rows))
    height = np.asarray(maps.height).squeeze()[strip, 0] / 65535
    exact = np.minimum(4 * np.abs(np.sin((np.arange(rows) + 0.5) / rows * boards * np.pi)), 1)
    # To the nearest row, in which a joint's side rises by a third at most.
    np.testing.assert_allclose(height, exact, atol=0.25)


def test_a_strip_thinner_than_a_board_is_cropped_from_a_joint_on():
    maps, (strip,) = sheet_of((Boards(), 12))
    exact = np.minimum(4 * np.sin((np.arange(12) + 0.5) / 40 * np.pi), 1)
    np.testing.assert_allclose(np.asarray(maps.height).squeeze()[strip, 0] / 65535, exact, atol=0.05)


def test_a_picture_keeps_its_shape_on_a_thin_strip():
    pixels = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    maps, (strip,) = sheet_of((tx.Texture(pixels), 8), size=64, density=32, padding=0)
    np.testing.assert_allclose(np.asarray(maps.albedo)[strip, :, :3], np.tile(pixels[:8], (1, 2, 1)), atol=1)
    with pytest.warns(UserWarning, match="changes its size from 1m to 1.25m"):
        sheet_of((tx.Texture(pixels), 8), size=40, density=32)


def test_a_stack_with_a_band_is_the_strips_whole_tile():
    blue = {"source": Swatch(color=(0, 0, 1)), "mask": {"band": [0.5, 1], "softness": 0}}
    maps, (strip,) = sheet_of((tx.stack(Swatch(depth=0), blue), 40))
    is_blue = np.asarray(maps.albedo)[strip, :, 2] > 128
    assert is_blue[4:14].mean() < 0.1 and is_blue[26:36].mean() > 0.9


def test_glows_keep_their_strength():
    maps, rows = sheet_of(*((Swatch(glow=glow), 4) for glow in (0, 0.5, 2, 8)))
    light = srgb_to_linear(np.asarray(maps.emissive)[..., :3]) * maps.emissive_strength
    for strip, glow in zip(rows, (0, 0.5, 2, 8), strict=True):
        np.testing.assert_allclose(light[strip].mean(axis=(0, 1)), [glow, glow / 2, 0], rtol=0.03)


def test_a_factor_becomes_a_map_only_where_strips_differ():
    with pytest.warns(UserWarning, match="one ior, so every strip gets 2.0"):
        maps, (bare, coated) = sheet_of(
            (Swatch(ior=2), 4), (Swatch(coat=0.6, coat_roughness=0.3, ior=1.2), 4)
        )
    assert factors_of(maps) == {"clearcoat_roughness": 0.3, "ior": 2} and maps.emissive is None
    assert [np.unique(np.asarray(maps.clearcoat)[rows]).tolist() for rows in (bare, coated)] == [[0], [153]]


@pytest.mark.parametrize(("padding", "mip"), [(1, 1), (3, 2), (8, 4), (16, 5)])
def test_bilinear_samples_stay_inside_their_strip_down_to_the_promised_mip(padding, mip):
    colors = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    strips = [(Swatch(color=color), height) for color, height in zip(colors, (37, 5, 50), strict=True)]
    maps, rows = sheet_of(*strips, size=64, density=640, padding=padding)
    level = maps.albedo.with_mips().levels[mip][:, 0, :3]
    centres = (np.arange(len(level)) + 0.5) * 2**mip
    for strip, color in zip(rows, colors, strict=True):
        for channel, value in zip(level.T, color, strict=True):
            sampled = np.interp([strip.start, strip.stop], centres, channel, period=maps.albedo.height)
            assert sampled.tolist() == [255 * value] * 2


@pytest.mark.filterwarnings("ignore:.*rounding to whole pieces")
def test_one_strip_with_holes_makes_the_sheet_a_cutout():
    maps, (solid, open_) = sheet_of((Swatch(), 4), "grating:20", size=64, density=400)
    alpha = np.asarray(maps.albedo)[..., 3]
    assert (maps.albedo.alpha, alpha[solid].min(), alpha[open_].min()) == ("mask", 255, 0)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (r"C:\art\wall.toml:128", (r"C:\art\wall.toml", "128", False)),
        (r"D:\a.py:Beam.old:45 cm:TURN", (r"D:\a.py:Beam.old", "45 cm", True)),
        ("scans/12:30:64", ("scans/12:30", "64", False)),
    ],
)
def test_a_source_may_have_colons(text, parts):
    assert split_request(text) == parts


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("brick", "strip 1: a strip is SOURCE:HEIGHT"),
        ("brick:8 brick:0", "strip 2: a strip's height is 1 texel or more"),
        ("brick:0.5", "a length such as 45cm, not 0.5"),
        ("brik:8", "did you mean 'brick'"),
        ("leaf:8", "leaf is a cutout"),
        ("gone.png:8", "gone.png"),
        ("brick:9000", "take 9016 rows, and the sheet can have 8192"),
        ("brick:60 --size 64x64", "take 76 rows, and the sheet can have 64"),
        ("brick:8 --padding -1", "padding must be"),
        ("brick:8 --density 0", "density must be"),
        ("brick:8 --size 30 --codec bc7", "bc7"),
        ("trim_albedo.png:8", "is an input"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(cli, tmp_path, monkeypatch, words, complaint):
    monkeypatch.chdir(tmp_path)
    write_image(tmp_path / "trim_albedo.png")
    status, _, err = cli("trim", *words.split())
    assert (status, err.count("\n")) == (2, 1) and complaint in err
    assert [path.name for path in tmp_path.iterdir()] == ["trim_albedo.png"]


def test_the_command_writes_the_functions_sheet(cli, tmp_path):
    strips = ["brick:15cm", "brick:15cm"]
    status, out, err = cli("trim", *strips, "--size", 90, "--density", 100, "--padding", 1, "-o", tmp_path)
    assert status == 0 and re.search(r"v 0.2969 to 0.5312 .* brick_2", out)
    assert "padding makes the sheet 64 texels tall; take 3 off brick_2 to fit 32" in err
    with pytest.warns(UserWarning, match="padding makes"):
        maps, sheet = tx.trim_sheet(strips, 90, density=100, padding=1)
    assert json.loads((tmp_path / "trim.strips.json").read_bytes()) == sheet
    saved = tx.load_maps(tmp_path)
    assert saved.tile == (0.9, 0.64) and np.array_equal(saved.albedo, maps.albedo)


def test_fitting_courses_is_silent_until_it_changes_them_by_over_15_percent(recwarn):
    tx.trim_sheet(["ashlar:1m", "plank:50cm"], 128, density=64, padding=0)
    assert not recwarn.list
    with pytest.warns(UserWarning, match="by 33%, from 300mm to 400mm"):
        tx.trim_sheet(["ashlar:40cm"], 200, density=100, padding=0)


def test_the_advice_on_waste_makes_the_sheet_fit():
    with pytest.warns(UserWarning, match="take 4 off [a-z]+ to fit 64"):
        tx.trim_sheet([(Swatch(), 50), (Swatch(), 7)], 16, padding=2)
    assert tx.trim_sheet([(Swatch(), 46), (Swatch(), 7)], 16, padding=2)[1]["height"] == 64
