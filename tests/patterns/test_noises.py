import numpy as np
import pytest

from texelier import patterns as p
from texelier.field import evaluate, render, texel_uv, variable

UV = texel_uv()
SEED = variable("seed", "int")
NOISES = {
    "noise": lambda uv: p.noise(uv, (37, 29), SEED),
    "fractal": lambda uv: p.fractal(uv, (23, 17), 3, SEED),
    "ridged": lambda uv: p.ridged(uv, 19, 3, SEED),
    "torus": lambda uv: p.torus_noise(uv, (31.7, 26.3), SEED),
    "warped": lambda uv: p.noise(p.warp(uv, 0.03, SEED), 24, SEED),
}
each = pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)


@each
def test_mean_is_0_and_deviation_a_third(noise):
    values = np.array([render(noise(UV), 256, {"seed": seed}) for seed in range(4)])
    assert abs(values.mean()) < 0.03
    assert values.std() == pytest.approx(1 / 3, rel=0.1)
    assert np.abs(np.corrcoef(values.reshape(4, -1))[0, 1:]).max() < 0.12


@each
def test_repeats_and_has_no_step_at_the_border(noise):
    home, moved = render((noise(UV), noise(UV.shifted(1, -1))), 256, {"seed": 5})
    np.testing.assert_allclose(moved, home, atol=2e-4)
    along = np.linspace(0, 1, 200)
    for before, after in (((1 - 1e-6, along), (1e-6, along)), ((along, 1 - 1e-6), (along, 1e-6))):
        sides = [evaluate(noise(UV), *point, variables={"seed": 5}) for point in (before, after)]
        np.testing.assert_allclose(*sides, atol=2e-3)


def test_each_axis_has_its_own_frequency():
    values = render(p.noise(UV, (64, 16), 1), 1024)
    across, down = (np.diff(values, axis=axis).std() for axis in (1, 0))
    assert across / down == pytest.approx(4, rel=0.1)


def test_noise_has_no_favourite_direction_and_no_hidden_repeat():
    values = render(p.noise(UV, 128, 3), 512)
    slopes = [(np.roll(values, step, (0, 1)) - values).std() for step in ((0, 1), (1, 0), (1, 1), (1, -1))]
    assert slopes[0] == pytest.approx(slopes[1], rel=0.02)
    assert slopes[2] == pytest.approx(slopes[3], rel=0.02)
    likeness = np.fft.ifft2(np.abs(np.fft.fft2(values)) ** 2).real
    assert np.abs(np.roll(likeness, (8, 8), (0, 1))[17:, 17:]).max() < 0.08 * likeness[0, 0]


def test_octaves_finer_than_a_texel_fade():
    assert not render(p.noise(UV, 64, 1), 64).any()
    few, many = render((p.fractal(UV, 8, 3, 1), p.fractal(UV, 8, 9, 1)), 64)
    np.testing.assert_allclose(many, few, atol=0.02)
    assert not render(p.noise(UV.scaled(8), 8, 1), 64).any()


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.8, 1])
def test_patches_cover_their_share(share):
    covered = render(p.patches(p.fractal(UV, 30, 3, 2), variable("share")), 512, {"share": share})
    assert covered.mean() == pytest.approx(share, abs=0.025)
