"""Weathering on a plain wall with one raised panel, where it is easy to say what belongs where."""

import numpy as np
import pytest

from tests.support.recipes import LAYERS, WEATHERED, arrays, output
from texelier.baking.plan import plan_for
from texelier.field import RGB, smoothstep
from texelier.patterns import box
from texelier.recipes import Surface, SurfaceRecipe
from texelier.recipes.recipe import in_use


class Panel(SurfaceRecipe):
    """Raised from column 40 to 160 and row 40 to 80, at a size of 200."""

    @staticmethod
    def surface(p, uv):
        raised = smoothstep(0.005, -0.005, box(uv.shifted(-0.5, -0.3), 0.3, 0.1))
        return Surface(height=0.2 + 0.6 * raised, albedo=RGB(0.1, 0.8, 0.8), roughness=0.5)


def change(layer, **values):
    plain, weathered = arrays(Panel(), 200), arrays(Panel(weathering={layer: {"amount": 1, **values}}), 200)
    return np.abs(weathered["albedo"].astype(int) - plain["albedo"]).max(axis=-1)


def test_a_layer_with_no_amount_costs_nothing_and_changes_no_byte():
    idle = Panel(weathering={"seed": 9, "corrosion": {"coverage": 1, "color": "#f00"}})
    assert plan_for(idle) is plan_for(Panel())
    assert output(idle, 32) == output(Panel(), 32)


def test_wear_is_on_the_convex_edge():
    worn = change("edge_wear")
    assert worn[41:43, 50:150].mean() > 30
    assert worn[34:38, 50:150].mean() < 3 and worn[55:65, 60:140].mean() < 3 and worn[120:].mean() < 3


def test_dirt_is_in_the_recess_and_by_gravity_on_the_upper_lip():
    dirt = change("crevice_dirt", gravity=0)
    assert dirt[81:84, 50:150].mean() > 10 * max(dirt[50:70, 50:150].mean(), dirt[120:].mean())
    settled = change("crevice_dirt", gravity=1) - dirt
    assert settled[39:42, 50:150].mean() > 10 + settled[78:81, 50:150].mean()


def test_streaks_run_down_from_the_ledge_for_their_length():
    long, short = (change("streaks", density=1, length=length)[:, 50:150] for length in (0.4, 0.1))
    assert long[84:100].mean() > 2 * long[15:35].mean()
    assert long[105:125].mean() > 1.5 * short[105:125].mean()


def test_corrosion_starts_in_crevices_covers_its_share_and_has_a_crust():
    blotches = change("corrosion", coverage=0.3) > 90
    assert blotches.mean() == pytest.approx(0.3, abs=0.12)
    spread = np.mean([change("corrosion", barrier_scale=n, spread=0.02) for n in range(8, 16)], axis=0)
    assert spread[82:88, 50:150].mean() > 1.3 * spread[120:].mean()
    crusted = Panel(weathering={"corrosion": {"amount": 1, "coverage": 0.3}})
    assert (arrays(crusted, 200)["height"] > arrays(Panel(), 200)["height"])[blotches].mean() > 0.75


def test_each_parameter_changes_the_output():
    base = Panel(**WEATHERED)
    before = output(base, 96)
    other = {path: (0, 0.5, 1) if p.kind == "color" else p.high for path, p, _ in in_use(base)}
    assert len(other) > 6 * len(LAYERS)
    assert [
        path for path, value in other.items() if output(base.replace(**{path: value}), 96) == before
    ] == []
