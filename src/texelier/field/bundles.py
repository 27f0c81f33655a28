"""Bundles: tuples and dataclasses of fields, which `select`, `mix`, `when` and `loop` take whole.

A dataclass may say more of a member in its field's metadata: `absent` is what None stands for beside a
value, `discrete` marks a label, such as an id, that may be picked but not averaged, and `bounded` keeps plain
numbers in the graph, where `bounds.largest` can find them. A member that `follows` another only describes it:
a bundle that has neither takes the other bundle's description.
"""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from typing import Any

from texelier.field.expression import FieldError, to_float

Function = Callable[..., Any]


def _is_bundle(value: object) -> bool:
    return isinstance(value, tuple) or is_dataclass(value)


def _members(bundle: Any) -> list[Any]:
    return list(bundle) if isinstance(bundle, tuple) else [getattr(bundle, f.name) for f in fields(bundle)]


def _map_member(function: Function, discrete: Function | None, row: Any, notes: Mapping[str, Any]) -> Any:
    if "absent" in notes and any(member is not None for member in row):
        row = [notes["absent"] if member is None else member for member in row]
    if notes.get("bounded"):
        row = [to_float(member) if isinstance(member, int | float) else member for member in row]
    return map_bundles(discrete if discrete and notes.get("discrete") else function, *row, discrete=discrete)


def _lent(row: Any, bundles: Any, notes: Mapping[str, Any]) -> Any:
    if "follows" not in notes:
        return row
    known = next((member for member in row if member is not None), None)
    return [
        known if member is None and getattr(bundle, notes["follows"], None) is None else member
        for member, bundle in zip(row, bundles, strict=True)
    ]


def map_bundles(function: Function, *bundles: Any, discrete: Function | None = None) -> Any:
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
    rows = zip(*columns, strict=True)
    if isinstance(template, tuple):
        return getattr(template, "_make", tuple)(_map_member(function, discrete, row, {}) for row in rows)
    result = copy(template)
    for declared, row in zip(fields(template), rows, strict=True):
        notes = declared.metadata
        member = _map_member(function, discrete, _lent(row, bundles, notes), notes)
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


def widened(bundle: Any, other: Any) -> Any:
    """`bundle` with a value for each optional member that only `other` has."""
    if not (_is_bundle(bundle) and _is_bundle(other)) or len(_members(bundle)) != len(_members(other)):
        return bundle
    if isinstance(bundle, tuple):
        return getattr(bundle, "_make", tuple)(map(widened, bundle, _members(other)))
    result = copy(bundle)
    for declared, own, theirs in zip(fields(bundle), _members(bundle), _members(other), strict=True):
        is_missing = own is None and theirs is not None
        member = declared.metadata.get("absent") if is_missing else widened(own, theirs)
        if is_missing and not any(to_float(part).node.varies_with for part in flatten(theirs)):
            lent = _lent((own, theirs), (bundle, other), declared.metadata)[0]
            member = member if lent is None else lent
        object.__setattr__(result, declared.name, member)
    return result
