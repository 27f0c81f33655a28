"""Each function meets the error bound in its docstring, against NumPy in double precision."""

import numpy as np
import pytest

from tests.support.fields import apply
from texelier import field as f
from texelier.field.color import decode_srgb, encode_srgb

RNG = np.random.default_rng(0)


def spread(low, high):
    return np.concatenate([RNG.uniform(low, high, 200_000), np.linspace(low, high, 1001)]).astype(np.float32)


def errors(ours, theirs, *arrays):
    exact = theirs(*(array.astype(np.float64) for array in arrays))
    return np.abs(apply(ours, *arrays)[0] - exact), np.abs(exact)


@pytest.mark.parametrize(("ours", "theirs"), [(f.sin, np.sin), (f.cos, np.cos)])
@pytest.mark.parametrize("reach", [7, 10_000])
def test_sine_and_cosine(ours, theirs, reach):
    assert errors(ours, theirs, spread(-reach, reach))[0].max() < 3e-7


@pytest.mark.parametrize(
    ("ours", "theirs", "reach", "bound"), [(f.exp2, np.exp2, 100, 3e-7), (f.exp, np.exp, 69, 4e-7)]
)
def test_exponentials(ours, theirs, reach, bound):
    error, size = errors(ours, theirs, spread(-reach, reach))
    assert (error / size).max() < bound


@pytest.mark.parametrize(("ours", "theirs"), [(f.log2, np.log2), (f.log, np.log)])
def test_logarithms(ours, theirs):
    error, size = errors(ours, theirs, np.concatenate([np.exp2(spread(-120, 120)), spread(0.25, 4)]))
    assert (error / np.maximum(size, 1)).max() < 3e-7


def test_power():
    error, size = errors(f.power, np.power, np.exp(spread(-7, 7)), RNG.permutation(spread(-12, 12)))
    assert (error / size)[(size > 1e-6) & (size < 1e6)].max() < 3e-6
    assert apply(f.power, np.float32([0, -2, 0]), np.float32([2, 2, 0]))[0].tolist() == [0, 0, 1]


def test_atan2():
    angle, radius = spread(-np.pi, np.pi), np.exp(RNG.permutation(spread(-20, 20)))
    assert errors(f.atan2, np.arctan2, radius * np.sin(angle), radius * np.cos(angle))[0].max() < 6e-7
    assert apply(f.atan2, np.float32([0]), np.float32([0]))[0] == 0


def test_srgb_curves():
    def encode(x):
        return np.where(x <= 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)

    def decode(x):
        return np.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)

    assert errors(encode_srgb, encode, spread(0, 1) ** 3)[0].max() < 1e-5
    assert errors(decode_srgb, decode, spread(0, 1))[0].max() < 4e-6


def test_fract_stays_under_one():
    assert apply(f.fract, np.float32([-1e-12, 2.25, -0.25]))[0].tolist() == [1 - 2**-24, 0.25, 0.75]


def test_random_is_even_and_its_streams_are_unrelated():
    ids = np.arange(100_000, dtype=np.int32)
    first, second, beside = apply(lambda i: (f.random(i, 1), f.random(i, 2), f.random(i + 1, 1)), ids)
    assert first.min() >= 0 and first.max() < 1
    assert np.abs(np.histogram(first, 10, (0, 1))[0] - 10_000).max() < 400
    assert np.abs(np.corrcoef([first, second, beside])[0, 1:]).max() < 0.015
