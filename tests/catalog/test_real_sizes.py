"""What must hold for every surface on a tile of any size."""

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import (
    WEATHERED,
    arrays,
    assert_nearly_equal,
    each,
    fields,
    forms,
    randomized,
    seeded,
)
from texelier.recipes import SurfaceRecipe
from texelier.recipes.sizing import classic_side

pytestmark = pytest.mark.filterwarnings("ignore:.*rounding to whole pieces")


def sized(recipe, period):
    return recipe.replace(tile=[classic_side(recipe) * side for side in period])


@each("surface")
def test_names_its_feature(name):
    assert (
        tx.recipe(name).parameters()["feature_size"].help != SurfaceRecipe.parameters()["feature_size"].help
    )


@each("surface")
def test_an_odd_tile_has_no_seam(name):
    rng = seeded(name)
    for form in forms(name):
        for base, period in ((form, (2.37, 1.61)), (randomized(form, rng), (0.73, 3.19))):
            recipe = sized(base, period)
            assert_nearly_equal(
                fields(form, recipe, 128, period), fields(form, recipe, 128), 0.01, repr(recipe)
            )
            # Half a texel back, less and more a hair, puts the first row and column each side of the border.
            before, after = (
                fields(form, recipe, 256, np.multiply(period, step))
                for step in (-1 / 512 - 2e-6, -1 / 512 + 2e-6)
            )
            jump = np.abs(after - before).max(axis=0)
            assert max(jump[0].mean(), jump[:, 0].mean()) < 0.03, repr(recipe)


@each("surface")
def test_a_weathered_oblong_has_no_seam(name):
    for kind, texels in arrays(sized(tx.recipe(name), (2.37, 1.61)).replace(**WEATHERED), 384).items():
        texels = texels / np.iinfo(texels.dtype).max
        for axis in (0, 1):
            steps = np.abs(np.roll(texels, -1, axis) - texels).mean(axis=(1 - axis, 2))
            assert steps[-1] <= 1.5 * steps[:-1].max() + 0.004, kind


@each("surface")
def test_a_larger_tile_does_not_repeat_inside(name):
    for form in forms(name):
        maps = arrays(sized(form, (2, 2)), 256)
        texels = np.dstack([maps["albedo"], maps["orm"], maps["height"] >> 8]).astype(int)
        for axis in (0, 1):
            assert np.mean(np.any(np.roll(texels, 128, axis) != texels, axis=2)) > 0.5, repr(form)


def contrast(maps):
    """How much the picture changes over a few texels, along u and along v."""
    planes = np.dstack([maps["albedo"][..., 1] / 255, maps["height"][..., 0] / 65535])
    return np.array([np.abs(np.roll(planes, 2, axis) - planes).mean() for axis in (1, 0)])


@each("surface")
def test_an_oblong_tile_is_not_stretched(name):
    recipe = tx.recipe(name)
    square = contrast(arrays(sized(recipe, (2, 2)), 512))
    for period in ((4, 1), (1, 4)):
        np.testing.assert_allclose(contrast(arrays(sized(recipe, period), 1024)), square, rtol=0.3)


@each("surface")
def test_detail_below_a_texel_fades_to_its_mean(name):
    recipe = sized(tx.recipe(name), (8, 8))
    large, small = (tx.pixels.srgb_to_linear(arrays(recipe, size)["albedo"][..., :3]) for size in (1024, 256))
    shrunk = large.reshape(256, 4, 256, 4, 3).mean(axis=(1, 3))
    error = 255 * (tx.pixels.linear_to_srgb(small) - tx.pixels.linear_to_srgb(shrunk))
    assert np.abs(error).mean() < 8
    assert np.abs(error.mean(axis=(0, 1))).max() < 4
