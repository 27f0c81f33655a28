"""Loose pieces, marks, profiles and wood: they fit any tile, keep their mean, and measure what they say."""

import numpy as np
import pytest

from tests.support.needs import need_module
from texelier import patterns as tp
from texelier.errors import InputError
from texelier.field import RGB, UV, evaluate, random, render, texel_uv, to_float, variable
from texelier.recipes import Surface

ndimage = need_module("scipy.ndimage")

WIDE, HIGH = 3.3, 1.4
ODD_TILE = {"period.u": WIDE, "period.v": HIGH}


def stones(uv):
    def draw(sheet, piece):
        stone = tp.pebble(piece, 0.5)
        return tp.Drawn(stone.crown, stone.cover, stone.shade)

    return tp.heap(4, lambda sheet: tp.strew(uv, 7, sheet), draw, 0.0)[0]


def board(uv):
    at = uv.shifted(0, -0.5).scaled(4, 1)
    return tp.wood_grain(at, 3, knots=1, taper=0, repeat=4 * uv.period[0]).late


TILING = {
    "pores": lambda uv: tp.pores(uv, 20, 1, 0.8),
    "scallops": lambda uv: tp.scallops(uv, 9, 1),
    "scratches": lambda uv: tp.scratches(uv, 5, 1, half_width=0.003),
    "heap": stones,
    "line_noise": lambda uv: tp.line_noise(uv.u, 17, 1, uv.du, uv.period[0]),
    "own_place": lambda uv: tp.noise(tp.own_place(uv, 4), 9, 1),
    "wood_grain": board,
}


@pytest.mark.parametrize("name", TILING)
def test_closes_over_an_odd_tile_and_does_not_repeat_inside_it(name):
    u, v = np.random.default_rng(1).random((2, 4000)) * [[WIDE], [HIGH]]
    down = 0 if name == "wood_grain" else HIGH
    places = np.stack([u, u + WIDE, u, u + 1]), np.stack([v, v, v - down, v])
    here, right, above, classic = evaluate(TILING[name](texel_uv()), *places, (660, 280), ODD_TILE)
    assert np.quantile(abs(here - right), 0.995) < 0.01 > np.quantile(abs(here - above), 0.995)
    assert np.corrcoef(here, classic)[0, 1] < 0.4


def boards(uv):
    piece = tp.lay(uv, "running", 8, 1)
    return tp.wood_grain(piece.local.scaled(8), piece.id).color(RGB(0.6, 0.4, 0.2), RGB(0.2, 0.1, 0.05)).g


@pytest.mark.parametrize(
    ("pattern", "tolerance"),
    [
        (lambda uv: tp.pores(uv, 100, 1, 0.6), 0.05),
        (lambda uv: tp.scallops(uv, 100, 1), 0.05),
        (lambda uv: tp.scratches(uv, 12, 1), 0.1),
        (lambda uv: tp.growth_rings(uv.u * 100, 1, uv.du * 100), 0.05),
    ],
)
def test_detail_below_a_texel_keeps_its_mean(pattern, tolerance):
    field = pattern(texel_uv())
    fine = render(field, 1500).mean()
    assert [render(field, size).mean() for size in (64, 256)] == pytest.approx([fine, fine], rel=tolerance)


def test_a_texel_holds_the_mean_of_the_rings_that_it_spans():
    uv = texel_uv()
    rings = tp.growth_rings(uv.u * 20, 1, uv.du * 20)
    coarse, fine = (render(rings, (size, 1)).ravel() for size in (50, 250))
    assert coarse == pytest.approx(fine.reshape(50, 5).mean(1), abs=1e-3)


def test_wood_keeps_its_colour_within_seven_levels_as_its_grain_fades():
    levels = [255 * render(boards(texel_uv()), size).mean() ** (1 / 2.2) for size in (64, 256, 2048)]
    assert np.ptp(levels) < 7


def test_line_noise_has_the_spread_of_noise_all_through_a_cell():
    values = render(tp.line_noise(texel_uv().u, 4000, 7), (32000, 1))[0]
    assert abs(values.mean()) < 0.015
    assert values.reshape(-1, 8).std(0) == pytest.approx([1 / 3] * 8, rel=0.05)
    assert abs(np.diff(values)).max() < 0.4
    assert not render(tp.line_noise(texel_uv().u, 64, 7, texel_uv().du), 64).any()


def test_terraces_are_flat_between_risers_and_keep_the_mean_level():
    level = texel_uv().u * 8 - 4
    smooth, stepped, faded = render((level, tp.terraces(level, 0.2), tp.terraces(level, 0.2, 1)), (1600, 1))
    assert (np.diff(stepped) >= 0).all()
    assert (np.diff(stepped) == 0).mean() == pytest.approx(0.8, abs=0.01)
    assert stepped.mean() == pytest.approx(smooth.mean(), abs=1e-3)
    assert np.array_equal(faded, smooth)


@pytest.mark.parametrize("seed", range(3))
def test_strewn_pieces_are_whole_discs_that_never_touch(seed):
    piece = tp.strew(texel_uv(), 6, variable("seed", "int"), 0.7)
    ids, radii, within = render(
        (piece.id, piece.radius, piece.within), (990, 420), {**ODD_TILE, "seed": seed}
    )
    found, first, texels = np.unique(ids[within], return_index=True, return_counts=True)
    assert len(found) == pytest.approx(0.7 * 20 * 8, rel=0.15)
    assert texels == pytest.approx(np.pi * (radii[within][first] * 300) ** 2, rel=0.02)
    assert 0.6 * 0.5 * WIDE / 20 <= radii.min() < radii.max() <= 0.5 * WIDE / 20


@pytest.mark.parametrize("angularity", [0, 1])
def test_a_pebble_is_one_lump_inside_its_radius(angularity):
    piece = tp.strew(texel_uv(), 5, 2)
    stone, ids, within = render((tp.pebble(piece, angularity), piece.id, piece.within), 500)
    assert not np.any([part[~within] for part in (stone.cover, stone.shade, stone.crown)])
    assert 0.25 < stone.cover.sum() / within.sum() < 0.8
    for own in np.unique(ids):
        if not (ids[0] == own).any() and not (ids[:, 0] == own).any():
            assert ndimage.label((ids == own) & (stone.cover > 0.5))[1] == 1


def test_a_heap_is_its_sheets_painted_from_the_bottom_up():
    uv = texel_uv()

    def draw(sheet, piece):
        coat = Surface(height=random(piece.id), albedo=RGB(1, 0, 0), roughness=0.2, piece=piece.id)
        return tp.Drawn(coat, tp.fill(piece.local.radius - 0.8, piece.local), 0.5)

    ground = Surface(height=0.1, albedo=RGB(0, 0, 1), roughness=0.9)
    top, sky = tp.heap(3, lambda sheet: tp.strew(uv, 4, sheet), draw, ground)
    assert to_float(top.height_scale).node is to_float(ground.height_scale).node

    height, seen = np.full((96, 96), 0.1), np.ones((96, 96))
    for sheet in (2, 1, 0):
        piece = tp.strew(uv, 4, sheet)
        drawn = draw(sheet, piece)
        own, cover, within = render((drawn.coat.height, drawn.cover, piece.within), 96, backend="reference")
        height += (own - height) * cover * within
        seen = np.where(within, cover + (1 - cover) * 0.5 * seen, seen)
    first = tp.strew(uv, 4, 0)
    label, own, radius = render((top.piece, first.id, first.local.radius), 96)
    assert np.array_equal(label[radius < 0.7], own[radius < 0.7])
    assert np.allclose(render((top.height, sky), 96), (height, seen), atol=1e-5)


def test_a_tilt_is_a_plane_through_the_centre_that_is_no_steeper_than_asked():
    uv = texel_uv()
    rise = render(tp.tilt(uv.centered(), 9, 0.2), 32, backend="reference")
    slopes = [np.diff(rise, axis=axis) * 16 for axis in (0, 1)]
    assert abs(rise.mean()) < 1e-6
    assert all(np.ptp(slope) < 1e-5 and 0 < abs(slope.mean()) <= 0.2 for slope in slopes)


def test_knots_come_in_their_share_of_stretches():
    at = texel_uv().shifted(0, -0.5).scaled(170, 1)
    knot = tp.wood_grain(at, 3, knots=variable("share"), repeat=170).knot
    counts = [ndimage.label(render(knot, (10000, 60), {"share": share}) > 0.5)[1] for share in (0, 0.4, 1)]
    assert counts == pytest.approx([0, 40, 100], rel=0.25)


def test_cover_gives_the_area_of_an_outline_that_is_no_distance():
    def ellipse(at: UV):
        return (at.u / 0.8) ** 2 + (at.v / 0.5) ** 2 - 1

    covered = render(tp.cover(ellipse, texel_uv().centered()), 128, backend="reference")
    assert covered.mean() == pytest.approx(np.pi * 0.8 * 0.5 / 4, rel=0.003)
    assert 200 < ((covered > 0) & (covered < 1)).sum() < 400


def test_hex_colours_are_srgb():
    orange, short = render((RGB.from_hex("#FF8000"), RGB.from_hex("#f80")), 1, backend="reference")
    assert np.ravel([orange.r, orange.g, orange.b]) == pytest.approx([1, 0.2158605, 0])
    assert short.g == pytest.approx(0.2462013)
    middle = tp.ramp(0.5, (0, "#000"), (1, "#ffffff"))
    assert render(middle.r, 1, backend="reference") == 0.5


@pytest.mark.parametrize("text", ["a04020", "#a0402", "#gggggg", None])
def test_a_bad_hex_colour_is_named(text):
    with pytest.raises(InputError, match=str(text)):
        RGB.from_hex(text)
