"""Parsing and walking JSON, with errors that say where in it they are."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from pydantic import ValidationError

from texelier.errors import InputError, TexelierError

Json = dict[str, Any]


def _complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
    plain = {"model_type": "must be an object", "missing": "is missing"}
    cause = plain.get(first["type"], first["msg"]).removeprefix("Value error, ")
    return f"{path.removeprefix('.')}: " * bool(path) + cause.replace("Input should", "must")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, a file's name or a JSON path, in front of any error's message."""
    prefix = f"{place}: " if place else ""
    try:
        yield
    except ValidationError as error:
        raise InputError(prefix + _complaint(error)) from None
    except TexelierError as error:
        raise type(error)(f"{prefix}{error}") from None


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def parse_object(content: bytes) -> Json:
    try:
        tree = json.loads(content, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(tree, dict):
        raise InputError("the JSON must be an object")
    return tree


def objects_in(tree: Any, path: str = "") -> Iterator[tuple[str, Json]]:
    """Every object in `tree` with its path, in file order. `extras` is the user's, and is not entered."""
    waiting = [(path, tree)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict):
            yield path, value
            waiting += [
                (f"{path}.{key}" if path else key, item)
                for key, item in reversed(value.items())
                if isinstance(item, dict | list) and key != "extras"
            ]
        elif isinstance(value, list):
            inner = [(f"{path}[{i}]", item) for i, item in enumerate(value) if isinstance(item, dict | list)]
            waiting += reversed(inner)


def extensions_in(tree: Any, path: str = "") -> Iterator[tuple[str, str, Any]]:
    """The path, name and content of every extension in `tree`."""
    for place, holder in objects_in(tree, path):
        if isinstance(extensions := holder.get("extensions"), dict):
            for name, content in extensions.items():
                yield f"{place}.extensions.{name}".removeprefix("."), name, content


def holders_of(tree: object, key: str) -> list[Json]:
    """The objects that have a number under `key`."""
    return [item for _, item in objects_in(tree) if type(item.get(key)) in (int, float)]
