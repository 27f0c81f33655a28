import numpy as np
import pytest

import texelier as tx
from texelier.catalog import Brick, Flower, Metal
from texelier.evolution import sheet, variations
from texelier.evolution.shading import Lamp, shade


def bred(parents, count=12, seed=0, **options):
    return variations(parents, count, np.random.default_rng(seed), **options)


def test_variations_all_differ_and_repeat():
    children = bred("brick", 40, rate=0.05)
    assert len({Brick(), *children}) == 41
    assert children == bred(Brick(), 40, rate=0.05) != bred("brick", 40, seed=1, rate=0.05)


def test_kept_values_and_groups_and_atlas_grids_stay():
    parent = Brick(scale=7, weathering={"streaks": {"amount": 0.5}})
    for child in bred(parent, rate=1, keep=["scale", "weathering"]):
        assert (child.scale, child.weathering) == (7, parent.weathering)
        assert child.bevel != parent.bevel
    assert {(child.variant_rows, child.variant_cols) for child in bred(Flower(), rate=1)} == {(2, 2)}


def test_several_parents_are_crossed():
    first, second = Brick(scale=2, bevel=0.1, seed=1), Brick(scale=9, bevel=0.9, seed=2)
    children = bred([first, second], 6, rate=0)
    assert {(child.scale, child.bevel) for child in children} == {(2, 0.1), (2, 0.9), (9, 0.1), (9, 0.9)}
    assert {type(child) for child in bred([Brick(), Metal()])} == {Brick, Metal}


@pytest.mark.parametrize(
    ("parents", "options", "message"),
    [
        ([], {}, "at least one parent"),
        ("brick", {"count": 10**9}, "count must be"),
        ("brick", {"rate": 0}, "only 0 of 12"),
        ("brick", {"keep": ["scal"]}, "did you mean 'scale'"),
    ],
)
def test_bad_arguments(parents, options, message):
    with pytest.raises(tx.TexelierError, match=message):
        bred(parents, **options)


def flat_maps(color=(128, 64, 32, 255), normal=(128, 128, 255, 255), emissive=None):
    def plain(texel, role):
        return tx.Texture(np.full((4, 4, len(texel)), texel, np.uint8), role)

    glow = emissive and plain(emissive, "color")
    orm, height = plain((255, 255, 0, 255), "data"), plain((0,), "data")
    return tx.Maps(plain(color, "color"), plain(normal, "normal"), orm, height, glow)


@pytest.mark.parametrize("lamp", [Lamp(), Lamp(1.5, -0.2, 0.9), Lamp(0, 0, 0.1)])
def test_any_lamp_shows_a_flat_matte_surface_in_its_own_colour(lamp):
    np.testing.assert_allclose(shade(flat_maps(), lamp, 0)[:, 0, 0], [0.216, 0.051, 0.014], atol=0.012)


def test_slopes_face_the_lamp_and_glow_and_backdrop_show():
    facing_up, facing_right = flat_maps(normal=(128, 218, 218, 255)), flat_maps(normal=(218, 128, 218, 255))
    assert shade(facing_up, Lamp(0, 1), 0).mean() > 2 * shade(facing_up, Lamp(0, -1), 0).mean()
    assert shade(facing_right, Lamp(1, 0), 0).mean() > 2 * shade(facing_right, Lamp(-1, 0), 0).mean()
    assert shade(flat_maps(emissive=(0, 0, 255, 255)), Lamp(), 0)[2].min() == 1
    np.testing.assert_allclose(shade(flat_maps(color=(255, 0, 0, 0)), Lamp(), 0.3), 0.3)


def test_a_sheet_shows_each_recipe_in_order_over_its_own_number():
    colors = ["#c02020", "#20c020", "#2020c0"]
    shares = []
    picture = np.asarray(sheet([Brick(color_brick=color) for color in colors], 64, progress=shares.append))
    cells = [picture[top : top + 80, left : left + 64] for top, left in [(8, 8), (8, 80), (96, 8)]]
    assert [cell[:64].mean(axis=(0, 1)).argmax() for cell in cells] == [0, 1, 2]
    assert all(cell[64:].max() > 150 for cell in cells)
    assert len({cell[64:].tobytes() for cell in cells}) == 3
    assert shares == pytest.approx([1 / 3, 2 / 3, 1])
