"""What decides a bake's pixels, as digests that are the same in any process."""

import hashlib
import json
from functools import lru_cache
from typing import Any

import texelier
from texelier.baking.plan import Plan, plan_for
from texelier.catalog.lookup import is_built_in
from texelier.field.node import Node, walk
from texelier.recipes import Recipe
from texelier.recipes.stack import Stack, generators_in


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _nodes_in(value: Any) -> list[Node]:
    if isinstance(value, tuple):
        return [node for member in value for node in _nodes_in(member)]
    return [value] if isinstance(value, Node) else []


@lru_cache(maxsize=64)
def _plan_digest(plan: Plan) -> str:
    results = {**plan.program.outputs, **plan.program.number_nodes}
    nodes = walk(results.values(), lambda node: _nodes_in((node.args, node.detail)))
    places = {node: place for place, node in enumerate(nodes)}
    graph = [(node.op, node.kind, node.args, node.detail) for node in nodes]
    return _digest(json.dumps([plan.wrap, plan.alpha, results, graph], default=places.__getitem__))


def generator_digest(recipe: Recipe) -> str:
    """A digest of the code behind a recipe, which changes when equal parameters may give other pixels.

    It covers Texelier's version and the generator's `revision`. For a generator of your own it also covers
    the graph that the code traces, so edits to the helpers and constants that it uses count, in any file, and
    edits to comments do not.
    """
    if isinstance(recipe, Stack):
        return _digest([recipe.revision, *map(generator_digest, generators_in(recipe))])
    kind = type(recipe)
    return _digest([texelier.__version__, kind.revision, is_built_in(kind) or _plan_digest(plan_for(recipe))])


def cache_key(recipe: Recipe, size: tuple[int, int], backend: str, mips: bool, manifest_version: int) -> str:
    return _digest([recipe.fingerprint(), generator_digest(recipe), size, backend, mips, manifest_version])
