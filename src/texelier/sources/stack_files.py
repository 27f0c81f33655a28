"""Stacks as tables of plain values, the form of a version 2 recipe file."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import category, normalize

import numpy as np

from texelier.catalog.lookup import UnknownGenerator, is_built_in
from texelier.errors import InputError, check_choice
from texelier.formats.names import READ_SUFFIXES
from texelier.recipes import Recipe
from texelier.recipes.laying import Mask
from texelier.recipes.param import Parameter, parse_color, snake_case
from texelier.recipes.parameters import Parameters, merge
from texelier.recipes.paths import located, may_name_files, relative_to
from texelier.recipes.pictures import is_blank
from texelier.recipes.scan import Scan, scan_of
from texelier.recipes.stack import LAYER_KEYS, Layer, Origin, Stack, blaming, own_seed
from texelier.recipes.surface import LAID_CHANNELS
from texelier.texture import Maps, Texture
from texelier.texture.pixels import linear_to_srgb

MOST_LAYERS, DEEPEST = 64, 8
"""In one stack with all those inside it."""

_NAME = re.compile(r"\w([\w -]{0,58}\w)?")


class SourceReader(NamedTuple):
    """How a layer's source becomes a recipe. It is passed in because stacks and recipe files nest."""

    named: Callable[[str], Recipe]
    file: Callable[[Path], Recipe]
    table: Callable[[Mapping[str, Any]], Recipe]


@dataclass
class _Reading:
    open_files: list[Path] = field(default_factory=list)
    depth: int = 0
    layers: int = 0


_reading: ContextVar[_Reading | None] = ContextVar("stack_reading", default=None)


@contextmanager
def _shared_reading() -> Iterator[_Reading]:
    token = _reading.set(reading := _reading.get() or _Reading())
    try:
        yield reading
    finally:
        _reading.reset(token)


@contextmanager
def refusing_cycles(path: Path) -> Iterator[None]:
    with _shared_reading() as reading:
        if (real := path.resolve()) in reading.open_files:
            chain = [*reading.open_files[reading.open_files.index(real) :], real]
            raise InputError(f"a cycle: {' uses '.join(file.name for file in chain)}")
        reading.open_files.append(real)
        yield
        reading.open_files.pop()


def _folder_of_maps(path: Path) -> tuple[Recipe, tuple[Path, ...]]:
    from texelier.formats.map_set import find_maps

    found = find_maps(path)
    found.warn_of_skipped()
    return scan_of(found.load()), tuple(dict.fromkeys(found.files.values()))


def _from_text(text: str, reader: SourceReader) -> tuple[str, Origin]:
    suffix, is_path = Path(text).suffix.lower(), bool(re.search(r"[/\\]", text))
    if re.search(r"\.py(:|$)", text, re.IGNORECASE):
        raise InputError(
            "a recipe file runs no code: give the generator's name here, and lend its script, as in "
            f"{text.partition(':')[0]}:FILE.toml"
        )
    if suffix in (".toml", ".json"):
        path = located(text)
        return path.stem, Origin(path, reader.file(path), (path,))
    if suffix in READ_SUFFIXES:
        path = located(text)
        return path.stem, Origin(path, Scan().replace(albedo_map=text))
    if not is_path:
        try:
            return snake_case(text.replace(".", "_")), Origin(text, reader.named(text))
        except UnknownGenerator:
            if not (may_name_files() and located(text).is_dir()):
                raise
    path = located(text)
    return path.name, Origin(path, *_folder_of_maps(path))


def _source(given: Any, reader: SourceReader) -> tuple[str, Origin]:
    """The name that a layer takes from its source, and what the source is."""
    match given:
        case os.PathLike():
            return _from_text(os.path.join(os.curdir, given), reader)  # noqa: PTH118
        case str():
            return _from_text(given, reader)
        case Texture():
            return "image", Origin(None, Scan().replace(albedo_map=given))
        case Maps():
            return "scan", Origin(None, scan_of(given))
        case Recipe() | Mapping():
            recipe = given if isinstance(given, Recipe) else reader.table(given)
            return recipe.generator_name(), Origin(None, recipe)
    raise InputError(
        f"source must be a generator, a preset, a recipe file, an image or a folder, not {given!r:.60}"
    )


def marks_as_letters(text: str) -> str:
    """For checks of a name: a regular expression's letters lack the vowel signs of Hindi and Thai."""
    return "".join("a" if category(each).startswith("M") else each for each in normalize("NFC", text))


def _free_name(wanted: str, taken: Sequence[str]) -> str:
    base = re.sub(r"[^\w-]+", "_", wanted)[:50].strip("-") or "layer"
    names = (base if count == 1 else f"{base}_{count}" for count in range(1, MOST_LAYERS + 2))
    return next(name for name in names if name.casefold() not in taken)


def _layer(given: Any, index: int, taken: list[str], reader: SourceReader) -> Layer:
    values = merge({}, given) if isinstance(given, Mapping) else {"source": given}
    name, source = values.pop("name", None), given.get("source") if isinstance(given, Mapping) else given
    values.pop("source", None)
    label = f"layer {name!r:.60}" if name else f"layer {index + 1}"
    label += f" ({source:.60})" if isinstance(source, str) and not name else ""
    with blaming(label):
        for key in values:
            check_choice("layer key", key, ("name", "source", *LAYER_KEYS))
        if source is None or (isinstance(source, str) and not source.strip()):
            raise InputError('it has no source; add one, as in source = "moss"')
        if name is not None and not (isinstance(name, str) and _NAME.fullmatch(marks_as_letters(name))):
            raise InputError("a name is up to 60 letters, digits, spaces, hyphens and underscores")
        own_name, origin = _source(source, reader)
        name = normalize("NFC", name or _free_name(normalize("NFC", own_name), taken))
        taken.append(name.casefold())
        assert origin.recipe
        return Layer(name, origin.recipe, origin, _blank_mask(name, index)).changed(values)


def _blank_mask(name: str, index: int) -> Mask:
    return Mask(seed=own_seed(name) if index else 0)


def stack_from_dict(table: Mapping[str, Any], reader: SourceReader) -> Stack:
    values = dict(table)
    given = values.pop("layers")
    if not isinstance(given, list | tuple) or not given:
        raise InputError("layers must be a list of at least one layer; in TOML, start each with [[layers]]")
    with _shared_reading() as reading:
        reading.layers, reading.depth = reading.layers + len(given), reading.depth + 1
        if reading.layers > MOST_LAYERS:
            raise InputError(f"a stack may have {MOST_LAYERS} layers, with those of the stacks inside it")
        if reading.depth > DEEPEST:
            raise InputError(f"stacks may lie {DEEPEST} deep inside one another")
        names = [row.get("name") for row in given if isinstance(row, Mapping)]
        taken = [name.casefold() for name in names if isinstance(name, str)]
        if twice := next((name for name in taken if taken.count(name) > 1), None):
            raise InputError(f"two layers are called {twice!r}")
        layers = tuple(_layer(row, index, taken, reader) for index, row in enumerate(given))
        reading.depth -= 1
    return Stack(layers=layers).replace(**values)


def plain_value(parameter: Parameter, value: Any, folder: Path) -> Any:
    """A value as a recipe file in `folder` holds it."""
    if parameter.kind == "image" and not is_blank(value):
        if value._path is None:
            raise InputError(
                "a recipe file cannot hold a Texture: save the image, and give the recipe its path"
            )
        return relative_to(value._path, folder)
    if parameter.kind in ("tile", "image") or parameter.unit:
        return parameter.format(value)
    return list(value) if parameter.kind == "color" else value


def _as_typed(parameter: Parameter, value: Any, folder: Path) -> Any:
    """As `plain_value`, but a colour that was picked as `#rrggbb` is written so, where that loses nothing."""
    if parameter.kind == "color":
        text = "#" + linear_to_srgb(np.array(value, np.float32), np.uint8).tobytes().hex()
        if parse_color(text) == value:
            return text
    return plain_value(parameter, value, folder)


def _differences(values: Parameters, base: Parameters | None, folder: Path) -> dict[str, Any]:
    before = {path: value for path, _, value in base.flat()} if base else {}
    rows = (row for row in values.flat() if row[0] not in before or row[2] != before[row[0]])
    return merge({}, {path: _as_typed(parameter, value, folder) for path, parameter, value in rows})


def _layer_to_dict(layer: Layer, index: int, folder: Path, inline: Callable[[Recipe], Any]) -> dict[str, Any]:
    source, base = layer.origin.source, layer.origin.recipe
    if source is None and is_built_in(type(layer.source)):
        source, base = layer.source.generator_name(), type(layer.source)()
    if source is None and isinstance(layer.source, Scan) and (image := layer.source.albedo_map)._path:
        source, base = image._path, Scan(albedo_map=image)
    if isinstance(source, Path):
        # A bare name would be taken for a generator's.
        named = relative_to(source, folder)
        source = named if "/" in named or source.is_file() else f"./{named}"
    table: dict[str, Any] = {"name": layer.name, "source": source or inline(layer.source)}
    table["set"] = _differences(layer.source, base, folder) if source else {}
    table |= _differences(layer.coat, type(layer.coat)(), folder)
    table["mask"] = _differences(layer.mask, _blank_mask(layer.name, index), folder)
    for key, group in (("scatter", layer.scatter), ("decal", layer.decal)):
        table[key] = _differences(group, None, folder) if group else {}
    if layer.decal:
        table["decal"]["at"] = [layer.decal.at.u, layer.decal.at.v]
    if "band" in table["mask"]:
        table["mask"]["band"] = [layer.mask.band.top, layer.mask.band.bottom]
    if layer.channels != LAID_CHANNELS:
        table["channels"] = list(layer.channels)
    if layer.hidden:
        table["hidden"] = True
    return {key: value for key, value in table.items() if value != {}}


def stack_to_dict(stack: Stack, folder: Path, inline: Callable[[Recipe], Any]) -> dict[str, Any]:
    own = _differences(stack, Stack(layers=stack.layers), folder)
    return own | {
        "layers": [_layer_to_dict(layer, i, folder, inline) for i, layer in enumerate(stack.layers)]
    }
