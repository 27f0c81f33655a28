"""MAP-Elites, from ribs, fills a grid with marbles from dark to light and from calm to busy.

Each cell keeps its least garish marble. Needs the `evolve` extra.
Writes elites.png and elites_N.toml.
"""

import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import IsoLineEmitter
from ribs.schedulers import Scheduler

import texelier as tx
from texelier import evolution

START = tx.recipe("marble")


def judge(vector):
    """Its quality, then its place in the grid: lightness and detail."""
    albedo = np.asarray(tx.bake(START.with_vector(vector), 64).albedo)[..., :3] / 255
    grey = albedo.mean(axis=2)
    return -np.abs(np.diff(albedo)).mean(), grey.mean(), np.abs(np.diff(grey)).mean()


centre = START.to_vector()
archive = GridArchive(solution_dim=len(centre), dims=(4, 4), ranges=[(0.1, 0.9), (0, 0.06)], seed=1)
emitter = IsoLineEmitter(
    archive, x0=centre, iso_sigma=0.08, line_sigma=0.6, bounds=[(0, 1)] * len(centre), batch_size=30, seed=1
)
scheduler = Scheduler(archive, [emitter])
for _ in range(30):
    scores = np.array([judge(vector) for vector in scheduler.ask()])
    scheduler.tell(scores[:, 0], scores[:, 1:])

elites = [START.with_vector(elite["solution"]) for elite in sorted(archive, key=lambda elite: elite["index"])]
tx.save(evolution.sheet(elites, 160), "elites.png")
for number, recipe in enumerate(elites, 1):
    tx.save_recipe(recipe, f"elites_{number}.toml")
print(f"Filled {len(elites)} of {archive.cells} cells")
