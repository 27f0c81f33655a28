import math

import pytest

import texelier as tx
from tests.support.bakes import Ramp
from texelier import live


@pytest.mark.parametrize(
    ("curve", "shares"),
    [
        (live.linear, [0, 0.25, 0.5, 0.75, 1]),
        (live.ease_in, [0, 1 / 16, 0.25, 9 / 16, 1]),
        (live.ease_out, [0, 7 / 16, 0.75, 15 / 16, 1]),
        (live.ease_in_out, [0, 5 / 32, 0.5, 27 / 32, 1]),
        (live.stepped, [0, 1 / 3, 2 / 3, 1, 1]),
    ],
)
def test_values_inside_and_beyond_the_duration(curve, shares):
    at = curve(10, 2, duration=8)
    expected = [10 - 8 * share for share in (0, *shares, 1)]
    assert [at(time) for time in (-5, 0, 2, 4, 6, 8, 99)] == pytest.approx(expected)


def test_a_curve_never_leaves_its_ends():
    assert {live.linear(0.9, 0.9)(step / 1000) for step in range(1000)} == {0.9}


def test_parameters_follow_curves_and_any_function():
    recipe_at = live.animate(
        Ramp(),
        color=live.linear("#000", (1, 0.5, 0)),
        count=live.linear(1, 4),
        level=math.sin,
        **{"weathering.streaks.amount": live.ease_in(0, 1)},
    )
    recipe = recipe_at(0.6)
    assert recipe.color == pytest.approx((0.6, 0.3, 0))
    assert (recipe.count, recipe.level) == (3, math.sin(0.6))
    assert recipe.weathering.streaks.amount == pytest.approx(0.36)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: live.linear(0, 1, duration=0), "duration"),
        (lambda: live.linear(0, "#fff"), "two numbers or two colours"),
        (lambda: live.linear(0, math.inf), "finite"),
        (lambda: live.stepped(0, 1, steps=1), "steps"),
        (lambda: live.animate("metal", rust=live.linear(0, 1)), "rust_level"),
        (lambda: live.animate("metal", rust_level=1), "function of time"),
        (lambda: live.animate("metal", rust_level=live.linear(0, 2))(1), "rust_level"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(tx.TexelierError, match=words):
        make()
