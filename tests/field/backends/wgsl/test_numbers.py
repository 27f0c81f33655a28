"""A shader's uniforms against the reference back end, bit for bit. No device is needed."""

import itertools

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import WEATHERED, randomized, seeded
from texelier import field as f
from texelier.baking.plan import plan_for
from texelier.field.backends.reference import OPERATIONS, evaluate_numbers
from texelier.field.backends.wgsl.numbers import Numbers
from texelier.field.expression import from_bits, to_bits
from texelier.field.node import walk
from texelier.field.schedule import schedule
from texelier.recipes.inputs import as_variables


def assert_same_bits(nodes, cases):
    numbers, steps = Numbers(nodes), schedule(nodes)
    for variables in cases:
        found, wanted = np.frombuffer(numbers(variables, 1, 1), np.int32), evaluate_numbers(steps, variables)
        for word, node in zip(found, nodes, strict=True):
            if node.kind != "float":
                assert word == wanted[node], (node.op, variables)
            elif np.isnan(wanted[node]):
                assert np.isnan(word.view(np.float32)), (node.op, variables)
            else:
                assert word == wanted[node].view(np.int32), (node.op, variables)


def test_every_operation_at_its_edges():
    a, b, u, v = f.variable("a", "int"), f.variable("'b\n", "int"), f.variable("u"), f.variable("v")
    fields = [a + b, a - b, a * b, a // b, a << b, a >> b, a & b, a | b, a ^ b, abs(u), f.to_float(a), a < b]
    fields += [u + v, u * v, u / v, f.floor(u), f.sqrt(u), f.minimum(u, v), f.maximum(u, v), f.to_int(u)]
    fields += [u <= v, u == v, u != v, (u < v) ^ (a < b), f.select(u < v, a, b), to_bits(u), from_bits(a)]
    nodes = [field.node for field in fields]
    assert {node.op for node in walk(nodes)} >= OPERATIONS.keys()
    ints = [0, 1, -1, 7, -7, 33, 2**24 + 1, 2**31 - 1, -(2**31)]
    floats = [0.0, -0.0, 0.1, -2.7, 2.1e9, -3e9, 3e38, np.inf, np.nan]
    pairs = itertools.product(zip(ints, floats, strict=True), repeat=2)
    assert_same_bits(nodes, [{"a": i, "'b\n": j, "u": x, "v": y} for (i, x), (j, y) in pairs])


def test_nested_loops_and_skipped_blocks():
    def swap(index, state):
        inner = f.loop(index, lambda step, total: total + step * 0.1, state[0])
        return state[1], f.when(index < 3, inner * 3, inner)

    fields = f.loop(f.variable("count", "int"), swap, (f.variable("start"), 1.0))
    assert_same_bits([field.node for field in fields], [{"count": n, "start": 0.3} for n in (-1, 0, 1, 6)])


@pytest.mark.parametrize(("name", "changes"), [("brick", WEATHERED), ("leaf", {}), ("flame", {})])
def test_the_numbers_of_a_generator(name, changes):
    recipe, rng = tx.recipe(name, **changes), seeded(name)
    nodes = walk(value for kernel in plan_for(recipe).program.kernels for value in kernel.values)
    nodes = [node for node in nodes if not node.varies_with and node.op not in ("loop", "when")]
    size = {"size.width": 300, "size.height": 77}
    assert_same_bits(nodes, [as_variables(randomized(recipe, rng)) | size for _ in range(3)])
