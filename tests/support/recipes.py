"""Recipes and bakes for the tests that run over every generator."""

import itertools
import zlib
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import texelier as tx
from texelier.catalog.lookup import generator
from texelier.field import random, texel_uv, variable
from texelier.field.backends.cpu import CpuBackend
from texelier.field.bundles import flatten
from texelier.field.image import materialize_together
from texelier.field.program import Program
from texelier.recipes.inputs import as_variables
from texelier.recipes.recipe import trace

LAYERS = ("edge_wear", "corrosion", "crevice_dirt", "streaks")
WEATHERED = {f"weathering.{layer}.amount": 0.7 for layer in LAYERS}
MOVED_UV = texel_uv().shifted(variable("tiles.u"), variable("tiles.v"))


def each(*families):
    """Run a test for every generator of some families, found by folder without importing it."""
    from texelier.catalog.lookup import _modules

    names = [name for name, module in sorted(_modules().items()) if module.split(".")[-2][:-1] in families]
    return pytest.mark.parametrize("name", names if families else tx.generators())


def own_parameters(recipe):
    """What decides the classic tile's look."""
    return [
        row for row in recipe.flat() if row[0].split(".")[0] not in ("weathering", "feature_size", "tile")
    ]


def options(parameter):
    return parameter.choices or (False, True)


def forms(name):
    """The default recipe under every combination of its choices and switches."""
    default = generator(name)()
    choices = {path: options(p) for path, p, _ in own_parameters(default) if p.kind in ("choice", "switch")}
    combinations = [
        dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())
    ]
    return sorted(
        (default.replace(**values) for values in combinations), key=lambda recipe: recipe != default
    )


def seeded(name):
    return np.random.default_rng(zlib.crc32(name.encode()))


def randomized(recipe, rng):
    """`recipe` with every number and colour drawn from its whole range."""
    changes = {}
    for path, parameter, _ in own_parameters(recipe):
        if parameter.kind == "number":
            changes[path] = rng.uniform(parameter.low, parameter.high)
        elif parameter.kind in ("integer", "seed"):
            changes[path] = int(rng.integers(parameter.low, parameter.high, endpoint=True))
        elif parameter.kind == "color":
            changes[path] = tuple(rng.uniform(0.02, 0.95, 3))
    return recipe.replace(**changes)


def arrays(recipe, size, **options):
    maps = tx.bake(recipe, size, **{"threads": 1} | options)
    return {name: np.asarray(texture) for name, texture in maps.textures().items()}


def output(recipe, size):
    """Everything that a bake returns, in a form that compares."""
    maps = tx.bake(recipe, size, threads=1)
    texels = [np.asarray(texture).tobytes() for texture in maps.textures().values()]
    return texels, maps.height_scale, maps.emissive_strength


@cache
def field_program(form):
    """The generator's own fields, before anything clamps them, some way over."""
    surface = trace(form, MOVED_UV)
    if surface.piece is not None:
        # An id must repeat with the tile, but it may change at a joint that lies on the border.
        surface = replace(surface, piece=0.025 * random(surface.piece))
    fields = [(field, "float32") for field in flatten(surface)]
    return Program({str(index): image for index, image in enumerate(materialize_together(fields))})


def fields(form, recipe, size, tiles=(0, 0)):
    variables = as_variables(recipe) | {"tiles.u": tiles[0], "tiles.v": tiles[1]}
    return np.stack(list(field_program(form).run(CpuBackend(1), (size, size), variables).values()))


def assert_nearly_equal(moved, home, tolerance, label):
    # A warp's small offset rounds differently beside u + 1 than beside u, and can tip a texel over an edge.
    assert np.mean(np.abs(moved - home) > tolerance) < 0.002, label
