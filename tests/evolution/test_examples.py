"""Each example's recipe files are baked again here, and must do what it set out to do."""

import runpy
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.needs import need

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch):
    def recipes_of(example, library):
        need(find_spec(library), f"{library} is missing; install the evolve extra")
        monkeypatch.chdir(tmp_path)
        runpy.run_path(EXAMPLES / f"evolve_{example}.py")
        assert len(list(tmp_path.glob("*.png"))) == 1
        return [tx.load_recipe(path) for path in sorted(tmp_path.glob("*.toml"))]

    return recipes_of


def albedo(recipe):
    return np.asarray(tx.bake(recipe, 64).albedo)[..., :3].astype(float)


def blotches_and_detail(recipe):
    grey = albedo(recipe).mean(axis=2)
    return grey.reshape(4, 16, 4, 16).mean(axis=(1, 3)).std(), abs(grey[:, 1:] - grey[:, :-1]).mean()


def test_the_genetic_algorithm_turns_rock_to_sandstone(run):
    (best,) = run("genetic", "pymoo")
    np.testing.assert_allclose(albedo(best).mean(axis=(0, 1)), (164, 109, 75), atol=8)


def test_nsga2_finds_a_front_that_beats_the_default(run):
    blotches, detail = np.transpose([blotches_and_detail(recipe) for recipe in run("nsga2", "pymoo")])
    assert len(detail) >= 3 and (np.diff(blotches) > 0).all() and (np.diff(detail) > 0).all()
    usual_blotches, usual_detail = blotches_and_detail(tx.recipe("ground"))
    assert ((blotches < usual_blotches) & (detail > usual_detail)).any()


def test_map_elites_spreads_over_lightness_and_detail(run):
    elites = run("map_elites", "ribs")
    assert len(elites) >= 12
    assert np.ptp([albedo(recipe).mean() for recipe in elites]) > 100
    assert np.ptp([blotches_and_detail(recipe)[1] for recipe in elites]) > 7
