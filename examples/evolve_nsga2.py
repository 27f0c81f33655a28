"""NSGA-II, from pymoo, trades a ground's detail against the blotches that make its tiling show.

Needs `pip install texelier[evolve]`. Writes the best trades, calm to busy, as nsga2.png and nsga2_N.toml.
"""

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import ElementwiseProblem
from pymoo.optimize import minimize

import texelier as tx
from texelier.live import evolution

START = tx.recipe("ground")


class Ground(ElementwiseProblem):
    def _evaluate(self, vector, out):
        grey = np.asarray(tx.bake(START.with_vector(vector), 64).albedo)[..., :3].mean(axis=2)
        blotches = grey.reshape(4, 16, 4, 16).mean(axis=(1, 3)).std()
        detail = np.abs(np.diff(grey)).mean()
        out["F"] = blotches, -detail


# Bounds near the default keep it looking like soil.
centre = START.to_vector()
problem = Ground(n_var=len(centre), n_obj=2, xl=0.85 * centre, xu=0.85 * centre + 0.15)
result = minimize(problem, NSGA2(pop_size=20), ("n_gen", 20), seed=1)

order = np.argsort(result.F[:, 0])
chosen = order[np.unique(np.linspace(0, len(order) - 1, 6).round().astype(int))]
front = [START.with_vector(vector) for vector in result.X[chosen]]
tx.save(evolution.sheet(front), "nsga2.png")
for number, (recipe, (blotches, detail)) in enumerate(zip(front, result.F[chosen], strict=True), 1):
    tx.save_recipe(recipe, f"nsga2_{number}.toml")
    print(f"{number}: blotches {blotches:.2f}, detail {-detail:.2f}")
