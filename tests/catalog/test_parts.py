"""The leaf and petal shapes, in the built-in generators that nest them and in a user's own."""

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import arrays, output, randomized, seeded
from texelier.catalog import Leaf, Petal
from texelier.catalog.parts import leaf_blade, overlay, petal_blade
from texelier.field import RGB
from texelier.recipes import CardRecipe, Surface, param


class Pressed(CardRecipe):
    """A leaf in the left half of the card, and a petal in the right."""

    leaf: Leaf = param.group("The leaf.", lobe_count=0)
    petal: Petal = param.group("The petal.", color_base=(0.9, 0.1, 0.1))

    @staticmethod
    def surface(p, uv):
        left = uv.scaled(2, 1)
        return overlay(petal_blade(p.petal, left.shifted(-1, 0)), leaf_blade(p.leaf.replace(seed=7), left))


class Margin(CardRecipe):
    """Both shapes in the middle half of the card, to show anything that they draw outside their own."""

    leaf: Leaf = param.group("The leaf.")
    petal: Petal = param.group("The petal.")

    @staticmethod
    def surface(p, uv):
        middle = uv.scaled(2).shifted(-0.5, -0.5)
        return overlay(petal_blade(p.petal, middle), leaf_blade(p.leaf, middle))


def test_a_users_generator_draws_the_same_leaf_as_the_built_in_one():
    own = arrays(Pressed(), (256, 128))["albedo"][:, :128]
    built_in = arrays(Leaf(seed=7, lobe_count=0), 128)["albedo"]
    visible = built_in[..., 3] > 0
    assert 0.2 < visible.mean() < 0.6
    assert np.abs(own[..., 3].astype(int) - built_in[..., 3]).max() <= 1
    assert np.abs(own[visible].astype(int) - built_in[visible]).max() <= 1


def test_a_users_generator_draws_a_petal_of_the_asked_size_and_colour():
    albedo = arrays(Pressed(petal={"length": 0.5, "width": 0.8}), (256, 128))["albedo"][:, 128:]
    rows, columns = np.nonzero(albedo[..., 3] > 127)
    assert rows.max() >= 126
    assert np.ptp(rows) / 128 == pytest.approx(0.5, abs=0.07)
    assert np.ptp(columns) / 128 == pytest.approx(0.8, abs=0.16)
    red, green, _, _ = albedo[98, 64].astype(int)
    assert red > 1.5 * green


def test_shapes_stay_within_their_square():
    rng = seeded("margin")
    for _ in range(40):
        recipe = randomized(Margin(), rng)
        alpha = arrays(recipe, 128)["albedo"][..., 3].copy()
        assert alpha.any()
        alpha[31:97, 31:97] = 0
        assert not alpha.any(), repr(recipe)


def test_overlay_follows_the_over_operator():
    class Glazed(CardRecipe):
        @staticmethod
        def surface(p, uv):
            red = Surface(height=1.0, albedo=RGB(1, 0, 0), roughness=0.5, alpha=uv.u, height_scale=0.5)
            return overlay(red, Surface(height=0.0, albedo=RGB(0, 0, 1), roughness=0.5, alpha=uv.v))

    top, below = np.array([0.0, 0.25, 0.5, 1.0]), np.array([0.5, 0.0, 0.5, 1.0])
    surface, alpha = Glazed().evaluate(top, below), top + below * (1 - top)
    np.testing.assert_allclose(surface.alpha, alpha, atol=1e-6)
    np.testing.assert_allclose(surface.albedo.r, top / alpha, atol=1e-6)
    np.testing.assert_allclose(surface.albedo.b, below * (1 - top) / alpha, atol=1e-6)
    np.testing.assert_allclose(surface.height_scale, 0.02)


def test_a_twigs_only_seed_is_its_leafs():
    twig = tx.recipe("twig", leaf={"seed": 3})
    assert [path for path, parameter, _ in twig.flat() if parameter.kind == "seed"] == ["leaf.seed"]
    assert twig == tx.recipe("twig").with_seed(3)
    assert output(twig, 64) != output(tx.recipe("twig"), 64)


@pytest.mark.parametrize("sympodial", [True, False])
def test_a_twigs_leaves_are_not_cut_off_by_its_card(sympodial):
    rng = seeded("twig")
    for _ in range(40):
        recipe = randomized(tx.recipe("twig", sympodial=sympodial), rng)
        alpha = arrays(recipe, 128)["albedo"][..., 3]
        assert max(alpha[0].max(), alpha[:, [0, -1]].max()) < 128, repr(recipe)
        assert (alpha[-1] > 127).sum() <= 2 * recipe.stem_half_width * 128 * 1.1 + 2, repr(recipe)
