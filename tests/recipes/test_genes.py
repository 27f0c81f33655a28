import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import each, own_parameters, seeded
from texelier.catalog import Brick, Metal


def changed(before, after):
    return [a[0] for a, b in zip(before.flat(), after.flat(), strict=True) if a[2] != b[2]]


@each()
def test_offspring_are_valid_repeatable_and_round_trip_through_a_vector(name):
    def lineage():
        rng, recipe = seeded(name), tx.recipe(name)
        for _ in range(8):
            recipe = recipe.mutate(rng, 0.9).crossover(recipe, rng)
        return recipe

    default, last = tx.recipe(name), lineage()
    assert last == lineage() != default
    assert default.with_vector(last.to_vector()) == last
    assert last.with_vector(default.to_vector()) == default
    for end in (-3, 0, 1, np.inf):
        vector = default.with_vector(np.full_like(default.to_vector(), end)).to_vector()
        assert ((vector >= 0) & (vector <= 1)).all()


@pytest.mark.parametrize("rate", [0, 0.3, 1])
def test_each_parameter_mutates_at_the_rate(rate):
    rng, parent = np.random.default_rng(0), Metal()
    paths = [path for path, _, _ in own_parameters(parent)]
    children = [changed(parent, parent.mutate(rng, rate)) for _ in range(300)]
    shares = [np.mean([path in child for child in children]) for path in paths]
    np.testing.assert_allclose(shares, rate, atol=0.09)
    assert {path for child in children for path in child} <= set(paths)


def test_only_weathering_that_is_on_mutates():
    parent = Brick(weathering={"streaks": {"amount": 0.5}})
    moved = changed(parent, parent.mutate(np.random.default_rng(1), 1))
    assert {path.split(".")[1] for path in moved if "." in path} == {"seed", "streaks"}


def test_crossover_takes_each_value_from_a_parent_or_one_parent_whole():
    rng = np.random.default_rng(2)
    first, second = Brick(), Brick().mutate(rng, 1)
    child = first.crossover(second, rng)
    assert changed(first, child) and changed(second, child)
    assert not set(changed(first, child)) & set(changed(second, child))
    assert {first.crossover(Metal(), rng) for _ in range(20)} == {first, Metal()}


def test_bad_rates_and_vectors():
    with pytest.raises(tx.TexelierError, match="rate"):
        Brick().mutate(np.random.default_rng(), float("nan"))
    with pytest.raises(tx.TexelierError, match="19 numbers"):
        Brick().with_vector([0.5])
