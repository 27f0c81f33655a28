"""A genetic algorithm, from pymoo, breeds a rock in the three colours of a palette.

Needs the `evolve` extra. Writes genetic.toml, and genetic.png with the default beside it.
"""

import numpy as np
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.optimize import minimize
from pymoo.problems.functional import FunctionalProblem

import texelier as tx
from texelier import evolution

START = tx.recipe("rock")
SANDSTONE = np.array([(128, 74, 50), (168, 108, 72), (196, 146, 104)])  # Dark, middle and light, in sRGB.


def error(vector):
    albedo = np.asarray(tx.bake(START.with_vector(vector), 48).albedo)[..., :3].reshape(-1, 3)
    thirds = albedo[np.argsort(albedo.sum(axis=1))].reshape(3, -1, 3).mean(axis=1)
    return np.linalg.norm(thirds - SANDSTONE, axis=1).mean()


problem = FunctionalProblem(len(START.to_vector()), error, xl=0, xu=1)
result = minimize(problem, GA(pop_size=24), ("n_gen", 30), seed=1)

best = START.with_vector(result.X)
tx.save_recipe(best, "genetic.toml")
tx.save(evolution.sheet([START, best]), "genetic.png")
print(f"The error fell from {error(START.to_vector()):.1f} to {error(result.X):.1f}")
