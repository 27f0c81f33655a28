import numpy as np
import pytest

from texelier import patterns as p
from texelier.field import RGB, TAU, cos, evaluate, render, texel_uv, to_float

UV = texel_uv()
CENTRED = UV.shifted(-0.5, -0.5)


@pytest.mark.parametrize(
    ("piece", "count"),
    [(p.bricks(UV, 3, 5, 1, 0.37), 15), (p.bricks(UV, 4, 2, 1, stagger=1), 8), (p.hexagons(UV, 5, 1), 30)],
)
def test_pieces_cut_by_the_border_keep_one_id_and_their_full_area(piece, count):
    areas = np.unique(render(piece.id, 600), return_counts=True)[1]
    np.testing.assert_allclose(areas, [600**2 / count] * count, rtol=0.02)


@pytest.mark.parametrize("piece", [p.bricks(UV, 3, 4, 1, unevenness=0.5), p.hexagons(UV, 4, 1)])
def test_edge_is_the_distance_to_another_piece(piece):
    ids, edge = render((piece.id, piece.edge), 256)
    places = np.indices(ids.shape)
    for row, column in np.random.default_rng(0).integers(0, 256, (30, 2)):
        apart = np.abs(places - np.array([row, column])[:, None, None])
        distance = np.hypot(*np.minimum(apart, 256 - apart))[ids != ids[row, column]].min()
        assert edge[row, column] * 256 == pytest.approx(distance - 0.5, abs=0.8)


@pytest.mark.parametrize(
    ("mask", "area"),
    [
        (p.fill(p.circle(CENTRED, 0.3), UV), np.pi * 0.09),
        (p.fill(p.box(CENTRED, 0.31, 0.17, 0.1), UV), 0.62 * 0.34 - (4 - np.pi) * 0.01),
        (p.fill(p.polygon(CENTRED, 6, 0.3), UV), 6 * 0.09 * np.tan(np.pi / 6)),
        (p.fill(p.segment(UV, (0.2, 0.2), (0.5, 0.6))[0] - 0.1, UV), 0.1 + np.pi * 0.01),
        (p.stroke(CENTRED.u - 0.003, 0.001, UV), 0.002),
    ],
)
def test_smoothed_shapes_cover_their_area_at_a_small_size(mask, area):
    assert render(mask, 48).mean() == pytest.approx(area, rel=0.01)


def test_ramp():
    colors = p.ramp(UV.u, (0.2, RGB(0, 0, 1)), (0.4, RGB(1, 0, 0)), (0.8, RGB(1, 1, 0)))
    found = np.transpose(list(evaluate(colors, [0, 0.3, 0.7, 1], 0)))
    np.testing.assert_allclose(found, [[0, 0, 1], [0.5, 0, 0.5], [1, 0.75, 0], [1, 1, 0]], atol=1e-6)


@pytest.mark.parametrize("size", [128, 500])
def test_blur_damps_a_wave_as_a_gaussian_does_at_any_size(size):
    wave = cos(UV.u * 3 * TAU) * cos(UV.v * 2 * TAU)
    sharp, blurred, bulge = render((wave, p.blur(wave, 0.03), p.curvature(wave, 0.03)), size)
    gain = np.exp(-0.5 * (TAU * 0.03) ** 2 * (3**2 + 2**2))
    np.testing.assert_allclose(blurred, sharp * gain, atol=0.015)
    np.testing.assert_allclose(bulge, sharp - blurred, atol=1e-6)


def test_occlusion_darkens_a_trench_by_its_depth_and_leaves_open_ground():
    height = to_float(abs(CENTRED.u) > 0.01)
    flat, shallow, deep = render(tuple(p.occlusion(height, scale) for scale in (0, 0.005, 0.05)), 256)
    assert (flat == 1).all()
    assert deep[:, :120].min() > 0.999
    assert deep[0, 128] < 0.5 < shallow[0, 128] < 0.9
