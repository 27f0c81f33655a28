"""A strip as it is typed: `SOURCE:HEIGHT`, or `SOURCE:HEIGHT:turn`."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from texelier.catalog.lookup import UnknownGenerator
from texelier.errors import InputError
from texelier.formats.names import READ_SUFFIXES
from texelier.lengths import parse_length
from texelier.recipes import Recipe
from texelier.recipes.paths import located
from texelier.recipes.sizing import check_takes_tile
from texelier.recipes.stack import Stack, blaming
from texelier.sources.recipe_files import SUFFIXES, stack
from texelier.sources.resolving import Named, resolve
from texelier.sources.scripts import split_script_name

MOST_STRIPS = 256

Request = str | Sequence[Any]
"""Text, or (source, height) with an optional `"turn"` after them."""


class Strip(NamedTuple):
    name: str
    recipe: Recipe
    height: int
    """In texels, without padding."""
    turned: bool


def split_request(request: Request) -> tuple[Any, str, bool]:
    """The source, the height as typed, and whether to turn it."""
    if isinstance(request, str):
        # From the right, since a Windows path and `file.py:Class` have colons of their own.
        if found := re.fullmatch(r"\s*(.+?)\s*:\s*([\d.]+\s*[a-z]*)\s*(:\s*turn)?\s*", request, re.I):
            return found[1], found[2], bool(found[3])
    elif isinstance(request, tuple | list) and len(request) > 1 and list(request[2:]) in ([], ["turn"]):
        return request[0], str(request[1]), len(request) > 2
    raise InputError(
        f"a strip is SOURCE:HEIGHT, as in brick:256, brick:45cm or bark:128:turn, not {request!r:.80}"
    )


def texel_height(height: str, density: float) -> int:
    """A bare number counts texels, and a length needs its unit."""
    try:
        is_length = height.rstrip()[-1:].isalpha()
        texels = round(parse_length(height) * density) if is_length else int(height)
    except ValueError:
        texels = 0
    if texels < 1:
        raise InputError(f"a strip's height is 1 texel or more, or a length such as 45cm, not {height:.40}")
    return texels


def _scan(source: Any) -> Named:
    """As a stack of one layer, which remembers the files that it was read from."""
    found = stack(source)
    assert isinstance(found, Stack)
    return Named(found.layers[0].name, found)


def named_source(source: Any) -> Named:
    """What `bake` takes, or what a stack's layer does: an image, a folder of maps, a `Texture` or `Maps`."""
    if isinstance(source, Recipe):
        return Named(source.generator_name(), source)
    if not isinstance(source, str | os.PathLike):
        return _scan(source)
    text = os.fspath(source)
    suffix, is_path = (
        Path(text).suffix.lower(),
        not isinstance(source, str) or bool(re.search(r"[/\\]", text)),
    )
    if suffix in SUFFIXES or split_script_name(text):
        return resolve(text)
    if is_path or suffix in READ_SUFFIXES:
        return _scan(source)
    try:
        return resolve(text)
    except UnknownGenerator:
        if located(text).is_dir():
            return _scan(source)
        raise


def read_strips(
    requests: Sequence[Request],
    density: float,
    seed: int | None = None,
    read: Callable[[Any], Named] = named_source,
) -> list[Strip]:
    """A name that comes again gets `_2` after it. `seed` goes to each recipe that has one."""
    if isinstance(requests, str) or not 1 <= len(requests) <= MOST_STRIPS:
        raise InputError(f"a trim sheet takes a list of 1 to {MOST_STRIPS} strips")
    strips: dict[str, Strip] = {}
    for number, request in enumerate(requests, 1):
        with blaming(f"strip {number}"):
            source, height, turned = split_request(request)
            stem, recipe = read(source)
            check_takes_tile(recipe, stem)
            if seed is not None and any(parameter.kind == "seed" for _, parameter, _ in recipe.flat()):
                recipe = recipe.with_seed(seed)
            names = (stem, *(f"{stem}_{count}" for count in range(2, number + 1)))
            name = next(name for name in names if name not in strips)
            strips[name] = Strip(name, recipe, texel_height(height, density), turned)
    return list(strips.values())
