"""NSGA-II, from pymoo, trades a ground's detail against the blotches that make its tiling show.

Needs the `evolve` extra. Writes the best trades, calm to busy, as nsga2.png and nsga2_N.toml.
"""

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import ElementwiseProblem
from pymoo.optimize import minimize

import texelier as tx
from texelier import evolution

START = tx.recipe("ground")


def soil(vector):
    """The colours are held, so that only the structure is searched."""
    return START.with_vector(vector).replace(color_dry=START.color_dry, color_moist=START.color_moist)


class Ground(ElementwiseProblem):
    def _evaluate(self, vector, out):
        grey = np.asarray(tx.bake(soil(vector), 64).albedo)[..., :3].mean(axis=2)
        blotches = grey.reshape(4, 16, 4, 16).mean(axis=(1, 3)).std()
        detail = np.abs(np.diff(grey)).mean()
        out["F"] = blotches, -detail


problem = Ground(n_var=len(START.to_vector()), n_obj=2, xl=0, xu=1)
result = minimize(problem, NSGA2(pop_size=20), ("n_gen", 20), seed=1)

order = np.argsort(result.F[:, 0])
chosen = order[np.unique(np.linspace(0, len(order) - 1, 6).round().astype(int))]
front = [soil(vector) for vector in result.X[chosen]]
tx.save(evolution.sheet(front), "nsga2.png")
for number, (recipe, (blotches, detail)) in enumerate(zip(front, result.F[chosen], strict=True), 1):
    tx.save_recipe(recipe, f"nsga2_{number}.toml")
    print(f"{number}: blotches {blotches:.2f}, detail {-detail:.2f}")
