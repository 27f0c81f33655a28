"""Filters against SciPy, on a 3×3 tiling or with its own wrapping, and under any uv and size."""

import numpy as np
import pytest

from tests.support.gpu import gpu_device
from tests.support.needs import need_module
from texelier import bake
from texelier import patterns as p
from texelier.errors import InputError
from texelier.field import (
    RGB,
    TAU,
    clamp,
    cos,
    floor,
    fract,
    materialize,
    random,
    render,
    sin,
    texel_uv,
    variable,
)
from texelier.field.backends.llvm.ir import translate
from texelier.field.evaluation import array_backend
from texelier.field.expression import FieldError
from texelier.field.program import Program
from texelier.recipes import SpriteRecipe, Surface

ndimage = need_module("scipy.ndimage")
sparse = need_module("scipy.sparse")

UV = texel_uv()
SQUARE, OBLONG = ((512, 512), {}), ((768, 384), {"period.u": 1.5, "period.v": 0.75})
TILES = pytest.mark.parametrize(("size", "period"), [SQUARE, OBLONG], ids=["square", "oblong"])


def hills(uv):
    return p.fractal(uv, 4, 3, 1)


def blobs(uv):
    return p.fill((0.12 - hills(uv)) * 0.15, uv)


def on_tiling(function, image, wrap="repeat"):
    if wrap == "clamp":
        return function(image)
    rows, columns = image.shape
    return function(np.tile(image, (3, 3)))[rows : 2 * rows, columns : 2 * columns]


@TILES
@pytest.mark.parametrize("wrap", ["repeat", "clamp"])
def test_distance_is_the_euclidean_transform(size, period, wrap):
    mask, found = render((blobs(UV), p.distance(blobs(UV), UV, wrap=wrap)), size, period)
    outside, inside = (on_tiling(ndimage.distance_transform_edt, m, wrap) for m in (mask <= 0.5, mask > 0.5))
    error = np.abs(found * 512 - np.where(mask > 0.5, 0.5 - inside, outside - 0.5))
    assert error.max() < 1
    assert error.mean() < 0.4


def test_distance_and_bevel_of_a_disc_are_right_to_a_fraction_of_a_texel():
    shape = p.circle(UV.shifted(-0.5, -0.5), 0.3)
    disc = p.fill(shape, UV)
    exact, found, bevel = render((shape, p.distance(disc, UV, 0.1), p.bevel(disc, 0.05, UV)), 512)
    assert np.abs(found - exact.clip(-0.1, 0.1)).mean() * 512 < 0.03
    np.testing.assert_allclose(bevel, (-exact / 0.05).clip(0, 1), atol=0.02)


def test_a_mask_without_an_outline_is_as_far_as_the_reach():
    for level, expected in ((0, 0.5), (1, -0.5)):
        assert (render(p.distance(variable("level"), UV), 8, {"level": level}) == expected).all()


def wrapped_labels(mask, wrap):
    """SciPy's labels, joined across the borders."""
    labels, count = ndimage.label(mask)
    if wrap == "clamp":
        return labels
    pairs = np.concatenate([labels[[0, -1]], labels[:, [0, -1]].T], 1)
    pairs = pairs[:, pairs.all(0)]
    graph = sparse.coo_array((np.ones(pairs.shape[1]), pairs), (count + 1, count + 1))
    return sparse.csgraph.connected_components(graph, directed=False)[1][labels]


def assert_same_regions(ids, labels):
    pairs = np.unique(ids.astype(np.int64) << 32 | labels)
    assert len(pairs) == len(np.unique(ids)) == len(np.unique(labels))


@TILES
@pytest.mark.parametrize("wrap", ["repeat", "clamp"])
def test_flood_fill_finds_the_connected_regions_and_their_boxes(size, period, wrap):
    mask = p.fractal(UV, 6, 6, 3, 0.7) > 0.08
    inside, region = render((mask, p.flood_fill(mask, UV, wrap)), size, period)
    assert_same_regions(region.id, wrapped_labels(inside, wrap))
    assert (region.id[~inside] == 0).all()
    labels = ndimage.label(np.tile(inside, (3, 3)) if wrap == "repeat" else inside)[0]
    boxes = np.array([(y.start, y.stop, x.start, x.stop) for y, x in ndimage.find_objects(labels)])
    rows, columns = np.argwhere(inside).T + np.array(inside.shape)[:, None] * (wrap == "repeat")
    top, bottom, left, right = boxes[labels[rows, columns] - 1].T
    found = np.array([region.width, region.height, region.local.u, region.local.v])[:, inside] * 512
    expected = right - left, bottom - top, columns + 0.5 - (left + right) / 2, rows + 0.5 - (top + bottom) / 2
    np.testing.assert_allclose(found, expected, atol=0.01)


CENTRED = UV.shifted(-0.5, -0.5)
WINDING = {
    "two spirals": (fract(CENTRED.radius * 60 + CENTRED.angle / TAU * 2) < 0.5)
    & (abs(CENTRED.radius - 0.26) < 0.22),
    "rings": fract(CENTRED.radius * 20) < 0.5,
    "rows": fract(UV.v * 5 + sin(UV.u * TAU) * 0.8) < 0.7,
    "columns": fract(UV.u * 7) < 0.7,
    "a net and islands": p.fractal(UV, 12, 5, 1, 0.8) > -0.15,
    "everything": UV.u > -1,
}


@pytest.mark.parametrize("name", WINDING)
def test_flood_fill_follows_regions_that_wind_or_never_end(name):
    inside, region = render((WINDING[name], p.flood_fill(WINDING[name], UV)), 512)
    assert_same_regions(region.id, wrapped_labels(inside, "repeat"))
    if name == "columns":
        np.testing.assert_allclose(region.width[inside], 0.1, atol=1 / 512)
        assert (region.height[inside] == 1).all()


@TILES
def test_blurs_of_colours_and_with_a_varying_radius_are_gaussian(size, period):
    color = RGB(blobs(UV), hills(UV), 0.5)
    radii = 0.0, 0.006, 0.02, 0.05
    band = floor(UV.u * 8) % 4
    varying = p.blur(blobs(UV), sum((band == index) * radius for index, radius in enumerate(radii)))
    fields = color, p.blur(color, 0.02), p.blur(color, 0.02, uv=UV), band, varying
    source, plain, on_canvas, bands, found = render(fields, size, period)
    for name in "rgb":
        expected = ndimage.gaussian_filter(getattr(source, name), 0.02 * 512, mode="wrap")
        np.testing.assert_allclose(
            [getattr(plain, name), getattr(on_canvas, name)], [expected] * 2, atol=0.04
        )
    for index, radius in enumerate(radii):
        error = np.abs(found - ndimage.gaussian_filter(source.r, radius * 512, mode="wrap"))[bands == index]
        assert error.mean() < 0.015


@TILES
def test_directional_blur_is_the_mean_along_a_line(size, period):
    source, found = render((blobs(UV), p.directional_blur(blobs(UV), 0.2, UV, 0.6)), size, period)
    rows, columns = np.indices(source.shape)[:, ::8, ::8, None]
    steps = np.linspace(-0.1, 0.1, 301) * 512
    line = [rows + steps * np.sin(0.6), columns + steps * np.cos(0.6)]
    expected = ndimage.map_coordinates(source, line, order=1, mode="grid-wrap").mean(-1)
    assert np.abs(found[::8, ::8] - expected).mean() < 0.003


@TILES
@pytest.mark.parametrize("mode", ["mean", "min", "max"])
def test_slope_blur_gathers_along_the_way_uphill(size, period, mode):
    guide = p.noise(UV, 3, 5)
    source, height, found = render(
        (hills(UV), guide, p.slope_blur(hills(UV), guide, 0.05, UV, mode)), size, period
    )
    rises = [np.roll(height, -1, axis) - np.roll(height, 1, axis) for axis in (0, 1)]
    place, met = np.indices(source.shape)[:, ::8, ::8].astype(float), []
    for _ in range(32):
        value, *rise = (
            ndimage.map_coordinates(a, place, order=1, mode="grid-wrap") for a in (source, *rises)
        )
        met.append(value)
        place += rise / np.hypot(*rise) * 0.05 * 512 / 32
    assert np.abs(found[::8, ::8] - getattr(np, mode)(met, 0)).mean() < 0.003


@TILES
def test_runoff_falls_and_fades(size, period):
    source, found = render((blobs(UV), p.runoff(blobs(UV), 0.25, UV)), size, period)
    expected = np.max([np.roll(source, rows, 0) - rows / 128 for rows in range(128)], 0)
    assert np.abs(found - expected).mean() < 0.005


def test_runoff_is_turned_down_a_slope():
    drop = p.dot(UV.shifted(-0.5, -0.2), 0.02)
    trail = render(p.runoff(drop, 0.6, UV, UV.u * 0.5), 200)
    assert ndimage.center_of_mass(trail[80])[0] == pytest.approx(100 - 40 * 0.5, abs=1.5)


@pytest.mark.parametrize(("size", "period"), [((384, 384), {}), ((576, 288), OBLONG[1])])
def test_flow_is_the_rain_that_runs_down_to_each_texel(size, period):
    ground, erosion = render((hills(UV), p.erode(hills(UV), 0.1, UV, 0.5)), size, period)
    steps = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x]
    falls = [(ground - np.roll(ground, (-y, -x), (0, 1)) + 0.5 * y / 384) / np.hypot(y, x) for y, x in steps]
    shares = np.maximum(falls, 0).astype(float) ** 4
    shares /= shares.sum(0) + 1e-300
    water = np.ones_like(ground)
    for _ in range(40):
        water = 1 + sum(
            np.roll(water * share, step, (0, 1)) for share, step in zip(shares, steps, strict=True)
        )
    expected = ndimage.gaussian_filter((np.log2(water) / 9).clip(0, 1), 0.62, mode="wrap")
    assert np.abs(erosion.flow - expected).mean() < 0.003
    change, silted = erosion.height - ground, erosion.sediment > 0.9
    assert -0.1001 <= change.min() < -0.05
    assert change[silted].min() > 0
    assert ground[silted].mean() < ground.mean() - 0.1


FILTERS = {
    "blur": lambda uv: p.blur(blobs(uv), 0.02, uv=uv),
    "varying blur": lambda uv: p.blur(blobs(uv), 0.02 + 0.02 * cos(uv.u * TAU), uv=uv),
    "curvature": lambda uv: p.curvature(hills(uv), 0.05, uv=uv),
    "slope": lambda uv: p.slope(p.noise(uv, 3, 1), uv=uv)[1],
    "occlusion": lambda uv: p.occlusion(p.noise(uv, 3, 1), 0.2, uv=uv),
    "distance": lambda uv: p.distance(blobs(uv), uv),
    "flood_fill": lambda uv: random(p.flood_fill(blobs(uv), uv).id) * blobs(uv),
    "directional_blur": lambda uv: p.directional_blur(blobs(uv), 0.1, uv, hills(uv)),
    "slope_blur": lambda uv: p.slope_blur(blobs(uv), p.noise(uv, 6, 2), 0.04, uv),
    "runoff": lambda uv: p.runoff(blobs(uv), 0.2, uv, hills(uv) * 0.02),
    "erode": lambda uv: p.erode(hills(uv), 0.2, uv).height,
    "a chain": lambda uv: p.blur(p.bevel(blobs(uv), 0.05, uv), 0.01, uv=uv),
}


@pytest.mark.parametrize("name", FILTERS)
def test_a_filter_gives_the_same_material_under_any_uv_and_at_any_size(name):
    field = FILTERS[name](UV.scaled(variable("times")).shifted(variable("shift"), 0))
    program = Program({"it": materialize(field)})
    single, tiled, large = (
        program.run(array_backend("cpu"), (size, size), {"times": times, "shift": shift})["it"]
        for size, times, shift in ((256, 1, 0), (1024, 4, 0.25), (2048, 1, 0))
    )
    assert np.abs(tiled - np.tile(np.roll(single, -64, 1), (4, 4))).mean() < 1e-3 * single.std()
    assert np.abs(large.reshape(256, 8, 256, 8).mean((1, 3)) - single).mean() < 0.03 * single.std()


def test_a_filter_is_warped_with_its_uv():
    bent = p.warp(UV, 0.05, 7)
    plain, warped, u, v = render((FILTERS["blur"](UV), FILTERS["blur"](bent), bent.u, bent.v), 256)
    expected = ndimage.map_coordinates(plain, [v * 256 - 0.5, u * 256 - 0.5], order=1, mode="grid-wrap")
    np.testing.assert_allclose(warped, expected, atol=1e-3)


def test_each_cell_of_an_atlas_is_filtered_in_its_own_units():
    class Discs(SpriteRecipe):
        @staticmethod
        def surface(params, uv):
            shape = p.circle(uv.shifted(-0.5, -0.5), random(params.seed, 1, 0.2, 0.4))
            error = p.bevel(p.fill(shape, uv), 0.15, uv) - clamp(-shape / 0.15)
            return Surface(height=0.5 + error, albedo=RGB(1, 1, 1), roughness=1, alpha=1)

    height = bake(Discs(variant_rows=2, variant_cols=3), 384).height.levels[0]
    assert np.abs(height / 65535 - 0.5).max() < 0.03


def test_an_input_that_has_no_tile_and_no_one_scale_is_refused():
    with pytest.raises(FieldError, match="follow from its uv alone"):
        p.distance(blobs(UV), UV.scaled(1 + UV.u))
    with pytest.raises(InputError, match="mode"):
        p.slope_blur(UV.u, UV.v, 0.1, UV, "median")


@pytest.mark.parametrize("name", ["distance", "flood_fill", "directional_blur", "runoff", "erode"])
def test_repeated_passes_share_their_machine_code(name):
    kernels = Program({"it": materialize(FILTERS[name](UV))}).kernels
    assert len(set(map(translate, kernels))) <= len(kernels) - 3
    assert len(set(map(translate, kernels))) <= 16


@pytest.mark.parametrize("backend", ["reference", "gpu"])
@pytest.mark.parametrize("name", FILTERS)
def test_back_ends_agree(name, backend):
    if backend == "gpu":
        gpu_device()
    # A small period keeps the filters that work at a fixed density quick.
    small = {"period.u": 0.25, "period.v": 0.2}
    found, expected = (render(FILTERS[name](UV), (40, 32), small, each) for each in (backend, "cpu"))
    assert np.abs(found - expected).mean() <= (2e-3 * expected.std() if backend == "gpu" else 0)
