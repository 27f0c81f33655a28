"""Bundles: tuples and dataclasses of fields, which `select`, `mix`, `when` and `loop` take whole."""

from collections.abc import Callable
from copy import copy
from dataclasses import fields, is_dataclass
from typing import Any

from texelier.field.expression import FieldError


def _is_bundle(value: object) -> bool:
    return isinstance(value, tuple) or is_dataclass(value)


def _members(bundle: Any) -> list[Any]:
    return list(bundle) if isinstance(bundle, tuple) else [getattr(bundle, f.name) for f in fields(bundle)]


def map_bundles(function: Callable[..., Any], *bundles: Any) -> Any:
    """Apply `function` to matching members. A lone field or number stands for every member."""
    template = next((bundle for bundle in bundles if _is_bundle(bundle)), None)
    if template is None:
        if all(bundle is None for bundle in bundles):
            return None
        return function(*bundles)
    count = len(_members(template))
    columns = [_members(bundle) if _is_bundle(bundle) else [bundle] * count for bundle in bundles]
    if any(len(column) != count for column in columns):
        raise FieldError(f"cannot combine {' with '.join(str(len(column)) for column in columns)} values")
    members = [map_bundles(function, *row) for row in zip(*columns, strict=True)]
    if isinstance(template, tuple):
        return getattr(template, "_make", tuple)(members)
    result = copy(template)
    for declared, member in zip(fields(template), members, strict=True):
        object.__setattr__(result, declared.name, member)
    return result


def flatten(bundle: Any) -> list[Any]:
    members: list[Any] = []
    map_bundles(members.append, bundle)
    return members


def refill(template: Any, members: list[Any]) -> Any:
    """A bundle shaped like `template` that holds `members`."""
    remaining = iter(members)
    return map_bundles(lambda _: next(remaining), template)
