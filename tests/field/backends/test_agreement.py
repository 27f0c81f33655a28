"""The compiled back end gives the bits that the NumPy one defines."""

import operator

import numpy as np
import pytest

from tests.support.fields import apply, assert_backends_agree
from texelier import field as f
from texelier.field.backends.reference import OPERATIONS
from texelier.field.coordinates import TEXEL_X, TEXEL_Y
from texelier.field.expression import from_bits, steady_floor, to_bits
from texelier.field.node import walk

FLOATS = np.float32(
    [0, -0.0, 1, -1, 0.5, -0.5, 1.5, -2.5, 1e-45, -1e-39, 1 - 2**-24, -1e-9, 2**23 + 1, 2**31 - 128, 2**31,
     -(2**31), -(2**31) - 256, 3e38, -3e38, np.inf, -np.inf, np.nan, -np.nan]
)  # fmt: skip
INTS = np.int32([0, 1, -1, 2, -2, 7, -7, 31, 32, 33, 255, 2**24 + 1, 2**31 - 1, -(2**31), -(2**31) + 1])

ON_NUMBERS = [
    *(
        getattr(operator, name)
        for name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "lt", "le", "gt", "ge", "eq", "ne"]
    ),
    f.minimum,
    f.maximum,
    lambda a, b: f.select(a < b, a, b),
    *(lambda a, _, g=g: g(a) for g in (abs, operator.neg, f.floor, f.sqrt, f.to_int, f.to_float, to_bits)),
]
ON_INTS = [
    *(getattr(operator, name) for name in ["and_", "or_", "xor", "lshift", "rshift"]),
    lambda a, _: ~a,
    lambda a, _: from_bits(a),
    lambda a, b: (a < b) & (a > 0) | ~(b > 1) ^ (a == 2),
]
WITH_PROVED_RANGES = [
    lambda a, _: f.to_int(f.clamp(a) * 255 + 0.5),
    lambda a, b: f.to_int(f.fract(a) * f.clamp(b, 1.0, 2.0**24)),
    lambda a, b: f.to_int(f.fract(a) * b),
    lambda a, _: f.to_int(a - f.floor(a)),
    lambda a, b: f.to_int(f.clamp(a) - f.clamp(b) * 1e9 - f.clamp(b) * 1e9 - f.clamp(b) * 1e9),
    lambda a, b: f.to_int(f.fract(a) * 9 - (f.clamp(b) * 5 - f.floor(f.clamp(b) * 5))),
    lambda a, _: f.to_int(f.maximum(-5.0, f.minimum(5.0, a))),
    lambda a, _: f.to_int(f.minimum(f.maximum(a, 0.0), 4.0) * 1e9),
    lambda a, _: f.to_int(f.minimum(a, 4.0)),
    lambda a, _: to_bits(f.maximum(a, 1.0)),
    lambda a, _: to_bits(f.maximum(1.0, a)),
]


def every_pair(edges, randoms):
    return np.meshgrid(*[np.concatenate([edges, randoms])] * 2)


def float_pairs():
    return every_pair(FLOATS, np.random.default_rng(1).normal(0, 30, 14).astype(np.float32))


def int_pairs():
    return every_pair(INTS, np.random.default_rng(2).integers(-(2**31), 2**31, 22, np.int32))


def all_of(functions):
    return lambda a, b: tuple(function(a, b) for function in functions)


def test_the_lists_hold_every_primitive():
    floats, ints = f.variable("a"), f.variable("b", "int")
    fields = [*all_of(ON_NUMBERS)(floats, floats + 1), *all_of(ON_NUMBERS + ON_INTS)(ints, ints + 1)]
    assert set(OPERATIONS) <= {node.op for node in walk(field.node for field in fields)}


def test_float_primitives():
    assert_backends_agree(all_of(ON_NUMBERS + WITH_PROVED_RANGES), *float_pairs())


def test_int_primitives():
    assert_backends_agree(all_of(ON_NUMBERS + ON_INTS), *int_pairs())


def test_functions_at_edge_values():
    unary = (f.sin, f.cos, f.exp, f.exp2, f.log, f.fract)
    assert_backends_agree(lambda a, b: (f.power(a, b), f.atan2(a, b), *(g(a) for g in unary)), *float_pairs())


@pytest.mark.parametrize(("edges", "kind"), [(FLOATS, "float"), (INTS, "int")])
def test_primitives_on_values_that_stay_scalar(edges, kind):
    functions = all_of(ON_NUMBERS + (ON_INTS if kind == "int" else []))

    def by_row(a):
        image = f.Image(a.node.detail[0])
        return functions(image.load(0, TEXEL_Y), image.load(1, TEXEL_Y))

    assert_backends_agree(by_row, np.stack(np.meshgrid(edges, edges), -1).reshape(-1, 2))


@pytest.mark.parametrize("backend", ["cpu", "reference"])
def test_edge_cases_are_as_documented(backend):
    nan, lowest, highest = np.nan, -(2**31), 2**31 - 1
    a, b = np.float32([nan, 1, 3e9, -3e9, -1.9]), np.float32([2, nan, 0, 0, 0])
    least, whole = apply(lambda a, b: (f.minimum(a, b), f.to_int(a)), a, b, backend=backend)
    np.testing.assert_array_equal(least[:2], [2, nan])
    assert whole.tolist() == [lowest, 1, highest - 127, lowest, -1]
    a, b = np.int32([-7, 5, lowest, -1]), np.int32([2, 0, -1, 33])
    quotient, shifted = apply(lambda a, b: (a // b, a >> b), a, b, backend=backend)
    assert quotient.tolist() == [-4, 0, highest, -1]
    assert shifted[3] == highest


class RandomGraph:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def pick(self, items):
        return items[self.rng.integers(len(items))]

    def grow(self, pool, steps, depth=0):
        pool = list(pool)
        for _ in range(steps):
            pool.append(self.step(pool, depth))
        return pool

    def step(self, pool, depth):
        a, b, c = self.pick(pool[-4:]), self.pick(pool), self.pick(pool)
        choice = self.rng.random()
        if choice < 0.08 and depth < 2:
            return self.loop(pool, depth)
        if choice < 0.16 and depth < 3:
            return f.when(a < b, self.grow(pool, 5, depth + 1)[-1], c)
        if choice < 0.2 and not a.node.varies_in_loop():
            near = self.pick([(1, 0), (-3, 2), (0, 0), (b, c), (TEXEL_X, 0)])
            return f.materialize(a).near(*near, self.pick(["repeat", "clamp"]))
        if choice < 0.25:
            return steady_floor(f.to_float(b) * 0.07)
        if choice < 0.4:
            return self.pick(ON_INTS)(f.to_int(a), f.to_int(b))
        return self.pick(ON_NUMBERS[:4] * 5 + ON_NUMBERS)(a, b)

    def loop(self, pool, depth):
        seed = self.rng.integers(2**31)

        def body(index, state):
            # A body may be traced twice, and must then be the same.
            inner = RandomGraph(seed)
            by_round = inner.grow([index, state[1], TEXEL_Y, f.variable("gain")], 8, 3)
            return state[0] + inner.grow([*pool, *by_round[-3:], state[0]], 6, depth + 1)[-1], by_round[-1]

        count = self.pick([0, 3, 140 if depth == 0 else 2, f.variable("count", "int")])
        return self.pick(f.loop(count, body, (self.pick(pool), 1.5)))


@pytest.mark.parametrize("seed", range(40))
def test_random_graphs(seed):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(1, 6), rng.integers(1, 70))
    noise = np.where(rng.random(shape) < 0.1, rng.choice(FLOATS, shape), rng.normal(0, 4, shape))

    def graph(a):
        leaves = [TEXEL_X, TEXEL_Y, f.variable("gain"), f.variable("count", "int"), f.to_float(0.3), a]
        return tuple(RandomGraph(seed).grow(leaves, 40)[-16:])

    assert_backends_agree(graph, noise.astype(np.float32), variables={"gain": 0.7, "count": 4})


@pytest.mark.parametrize("storage", ["float32", "int32", "uint16", "uint8"])
@pytest.mark.parametrize("wrap", ["repeat", "clamp"])
def test_no_load_reads_outside_its_image(storage, wrap):
    texels = np.random.default_rng(3).integers(0, 256, (7, 45)).astype(storage)
    far = np.resize(INTS, texels.shape)

    def loads(stored, far):
        image = f.Image(stored.node.detail[0])
        return (
            image.load(far, -far, wrap),
            image.near(-50, 9, wrap),
            image.load(TEXEL_X * 3 + 1, TEXEL_Y, wrap),
        )

    y, x = np.indices(texels.shape)
    inside = np.mod if wrap == "repeat" else lambda index, side: np.clip(index, 0, side - 1)
    places = [(far, -far), (x - 50, y + 9), (x * 3 + 1, y)]
    for loaded, (column, row) in zip(apply(loads, texels, far), places, strict=True):
        np.testing.assert_array_equal(loaded, texels[inside(row, 7), inside(column, 45)])


@pytest.mark.parametrize("storage", ["uint16", "uint8"])
def test_an_earlier_pass_is_read_without_its_neighbours_or_padding(storage):
    texels = np.random.default_rng(4).integers(0, 256, (7, 45)).astype(np.int32)

    def loads(given):
        image = f.materialize(given, storage=storage)
        return image.near(0, 1), image.load(44 - TEXEL_X, 6 - TEXEL_Y)

    below, turned = apply(loads, texels)
    np.testing.assert_array_equal(below, np.roll(texels, -1, 0))
    np.testing.assert_array_equal(turned, texels[::-1, ::-1])
