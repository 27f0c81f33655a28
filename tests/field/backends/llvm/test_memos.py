"""Reusing work from the row above changes no bit, and is chosen where it saves some."""

import numpy as np
import pytest

from tests.field.backends.test_agreement import RandomGraph
from tests.support.fields import assert_backends_agree
from texelier import field as f
from texelier import patterns
from texelier.field.backends.llvm import ir
from texelier.field.backends.llvm.memos import Block, Memo, as_tasks, with_memos
from texelier.field.coordinates import TEXEL_X, TEXEL_Y
from texelier.field.expression import steady_floor
from texelier.field.schedule import schedule

# Taller than a band, and wider than a strip by a part of one.
Y, X = np.indices((45, 75))
SLOPE = np.float32(0.04 * X + 0.11 * Y + 0.3 * np.sin(0.2 * X))


@pytest.fixture(autouse=True)
def every_kernel_runs_down_columns(monkeypatch):
    monkeypatch.setattr(ir, "_NODES_PER_TRANSFER", 0)


def hashed(*keys):
    return f.random(f.scramble(*keys), 1) + f.random(f.scramble(*keys), 2)


def outside_memos(tasks):
    for task in tasks:
        if isinstance(task, Block):
            yield from outside_memos(task.body)
        elif not isinstance(task, Memo):
            yield task


@pytest.mark.parametrize(
    "pattern",
    [
        lambda uv: patterns.fractal(patterns.warp(uv, 0.1, 1), 5, f.variable("octaves"), 2),
        lambda uv: patterns.cells(uv, 5, 3).edge,
    ],
)
def test_a_lattice_is_hashed_only_in_memos(pattern):
    result = pattern(f.texel_uv()).node
    plan = schedule([result])
    tasks = with_memos(as_tasks([*plan.per_row, *plan.per_texel]), [result], down_columns=True)
    assert not [n for n in outside_memos(tasks) if n.op == "xor" and "x" in n.varies_with]


def test_each_round_of_nested_loops_has_its_own_entry():
    def graph(a):
        def nest(outer, inner):
            def row(i, total):
                def add(j, total):
                    return (
                        total + a * hashed(a + j, i) + a * hashed(TEXEL_Y, i, j) + a * hashed(TEXEL_X, j, i)
                    )

                return f.loop(inner(i), add, total)

            return f.loop(outer, row, 0.0)

        many = f.variable("many", "int")
        # More rounds than have entries, and inner counts that are constant, given, or the outer index.
        return (
            nest(3, lambda _: 2),
            nest(many, lambda _: 7),
            nest(2, lambda _: many * 7),
            nest(many, lambda i: i),
        )

    assert_backends_agree(graph, SLOPE[:12, :40], variables={"many": 20})


def test_an_entry_that_a_when_skipped_is_not_taken_as_filled():
    def graph(a):
        lit = (TEXEL_X + TEXEL_Y * 9) % 70 > 50
        return f.when(lit, a * hashed(a) + a * hashed(TEXEL_Y) + a * hashed(TEXEL_X), 0.0)

    assert_backends_agree(graph, SLOPE)


@pytest.mark.parametrize("cell_width", [5, 16, 32, 37])
def test_rows_are_worked_out_again_in_each_atlas_cell(cell_width):
    def graph(a):
        column = steady_floor(TEXEL_X / f.variable("width"))
        return a * hashed(column, TEXEL_Y) + a * hashed(column, TEXEL_Y / 7, TEXEL_X)

    assert_backends_agree(graph, SLOPE, variables={"width": cell_width})


@pytest.mark.parametrize("seed", range(12))
def test_random_graphs_of_cells(seed):
    def graph(a):
        cells = [f.floor(a), f.floor(a * 0.4 + 0.3), f.floor(TEXEL_Y * 0.2), f.sign(a - 3)]
        leaves = [TEXEL_X, TEXEL_Y, f.variable("gain"), f.variable("count", "int"), a]
        values = RandomGraph(seed).grow([*leaves, *cells, *map(hashed, cells)], 40)
        return tuple(value * a for value in values[-8:])

    assert_backends_agree(graph, SLOPE, variables={"gain": 0.7, "count": 4})
