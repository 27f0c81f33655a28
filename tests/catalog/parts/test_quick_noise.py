"""The cheap noises stand in for `noise`, so they must have its spread and fade as it does."""

import numpy as np
import pytest

from texelier.catalog.parts.quick_noise import rays, speckle, streaks
from texelier.field import evaluate, texel_uv

UV = texel_uv()
POINTS = np.random.default_rng(0).random((2, 20_000))
NOISES = {
    "streaks": streaks(UV.u * 400, UV.du * 400, 3),
    "rays": rays(UV.u, UV.du, 400, 3),
    "speckle": speckle(UV, 400, 3),
}


@pytest.mark.parametrize("name", NOISES)
def test_is_centred_with_a_deviation_of_a_third(name):
    values = evaluate(NOISES[name], *POINTS, 2048)
    assert values.mean() == pytest.approx(0, abs=0.05)
    assert values.std() == pytest.approx(1 / 3, abs=0.03)


@pytest.mark.parametrize("name", NOISES)
def test_vanishes_where_it_is_finer_than_a_texel(name):
    assert not evaluate(NOISES[name], *POINTS, 400).any()


def test_rays_close_round_the_circle():
    before, after = evaluate(rays(UV.u, 0, 7, 3), [1 - 1e-5, 1 + 1e-5], [0, 0], 64)
    assert before == pytest.approx(after, abs=1e-4)
    assert abs(after) > 0.01
