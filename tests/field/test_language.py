import math

import numpy as np
import pytest

from texelier import TexelierError
from texelier import field as f
from texelier.field.program import Program
from texelier.field.schedule import Nested, schedule

UV = f.texel_uv()
both = pytest.mark.parametrize("backend", ["cpu", "reference"])


def scheduled_ops(steps):
    return [step.op for step in steps if not isinstance(step, Nested)]


@both
def test_uv_is_the_texel_centre_with_row_0_on_top(backend):
    u, v = f.render((UV.u, UV.v), (4, 2), backend=backend)
    assert u.tolist() == [[0.125, 0.375, 0.625, 0.875]] * 2
    assert v[:, 0].tolist() == [0.25, 0.75]


def test_equal_expressions_are_one_node():
    assert f.sin(UV.u * 3).node is f.sin(f.texel_uv().u * 3).node


@both
@pytest.mark.parametrize("count", [-1, 0, 1, 10])
def test_a_loop_takes_its_count_at_run_time(backend, count):
    total = f.loop(f.variable("n", "int"), lambda i, total: total + i * UV.u, 0)
    result = f.render(total, (2, 1), {"n": count}, backend)
    assert result.tolist() == [[sum(range(count)) * u for u in (0.25, 0.75)]]


@both
def test_an_inner_loop_may_count_to_the_outer_index(backend):
    pairs = f.loop(6, lambda i, outer: f.loop(i, lambda _, inner: inner + 1, outer), 0)
    assert f.render(pairs, 1, backend=backend) == math.comb(6, 2)


def test_work_that_only_a_when_needs_is_inside_it():
    steps = schedule([f.when(UV.u > 0.5, f.sqrt(UV.u), 0.0).node]).per_texel
    assert "sqrt" not in scheduled_ops(steps)
    assert scheduled_ops(next(step for step in steps if isinstance(step, Nested)).body) == ["sqrt"]


def test_work_moves_out_of_rows_and_loops():
    def body(index, total):
        return f.when(index < 2, total + f.sqrt(UV.u) * abs(UV.v), total)

    plan = schedule([f.loop(3, body, 0.0).node])
    assert "sqrt" in scheduled_ops(plan.per_texel)
    assert "abs" in scheduled_ops(plan.per_row)


@both
def test_stored_fields_split_into_passes_and_give_their_neighbours(backend):
    first = f.materialize(UV.u)
    second = f.materialize(first.near(1, 0) - first.near())
    assert len(Program({"out": second}).kernels) == 2
    assert f.render(second.near(-1, 0), (4, 1), backend=backend).tolist() == [[-0.75, 0.25, 0.25, 0.25]]


@both
def test_sampling_blends_between_texels(backend):
    sampled = f.materialize(UV.u * 8, (4, 1)).sample(UV, "clamp")
    assert f.render(sampled, (8, 1), backend=backend).tolist() == [[1, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7]]


@both
def test_evaluating_at_texel_centres_gives_the_rendered_values(backend):
    fields = f.RGB(f.sin(UV.u * 9) * UV.v, UV.du, f.materialize(UV.u * UV.v).near(1, 1))
    v, u = (np.indices((8, 16)) + 0.5) / np.array([8, 16])[:, None, None]
    at_points = f.evaluate(fields, u, v, (16, 8), backend=backend)
    np.testing.assert_array_equal(list(at_points), list(f.render(fields, (16, 8))))


def test_evaluating_takes_single_points_and_none():
    assert f.evaluate(UV.u + UV.v, 0.25, 2.0) == 2.25
    assert f.evaluate(UV.u, [], []).shape == (0,)


def escaped_index():
    indices = []
    f.loop(2, lambda index, total: indices.append(index) or total, 0.0)
    f.render(indices[0], 1)


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: 1 if UV.u > 0 else 0, "select"),
        (lambda: max(UV.u, 0), "maximum"),
        (lambda: float(UV.u), "to_float"),
        (lambda: math.sin(UV.u), "texelier.field"),
        (lambda: range(f.variable("n", "int")), "loop"),
        (lambda: round(UV.u), "rounded"),
        (lambda: UV.u > 0 & UV.v, "brackets"),
        (lambda: f.select(UV.u, 1, 0), "comparison"),
        (lambda: f.loop(UV.u, lambda _, total: total, 0.0), "same for every texel"),
        (lambda: f.loop(2, lambda _, total: (total, total), 0.0), "starts with 1"),
        (lambda: f.loop(2, lambda i, _: f.materialize(UV.u * i).near(), 0.0), "outside the loop"),
        (lambda: f.sqrt("4"), "not str"),
        (escaped_index, "changes in a loop"),
        (lambda: f.render(f.variable("gain"), 1), "gain"),
        (lambda: f.render(UV.u, 0), "size"),
    ],
)
def test_mistakes_say_what_to_write(mistake, advice):
    with pytest.raises(TexelierError, match=advice):
        mistake()
