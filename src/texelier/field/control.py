"""Choices and loops inside a field."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar, overload

from texelier.field.bundles import flatten, map_bundles, refill, widened
from texelier.field.expression import (
    Field,
    FieldError,
    Value,
    as_condition,
    as_field,
    choose,
    same_kind,
    to_int,
)
from texelier.field.node import COUNTER, Carried, make

B = TypeVar("B")

_depth = ContextVar("loop_depth", default=0)


@overload
def select(condition: Value, then: Value, otherwise: Value) -> Field: ...
@overload
def select(condition: Value, then: B, otherwise: B) -> B: ...
def select(condition: Value, then: Any, otherwise: Any) -> Any:
    """`then` where `condition` holds, else `otherwise`. Both are computed everywhere."""
    return map_bundles(lambda a, b: choose(condition, a, b), then, otherwise)


def _results(op: str, head: Field, skipped: list[Field], body: list[Field], depth: int | None) -> list[Field]:
    node = make(op, "none", tuple(field.node for field in (head, *skipped, *body)), depth)

    def result(slot: int, before: Field, after: Field) -> Field:
        # What the body leaves as it was, such as a surface's height scale, must not come to vary.
        if after.node is before.node or (after.node.op == "carried" and after.node.detail == (depth, slot)):
            return before
        return Field(make("item", after.node.kind, (node,), slot))

    return [result(slot, *pair) for slot, pair in enumerate(zip(skipped, body, strict=True))]


@overload
def when(condition: Value, then: Value, otherwise: Value) -> Field: ...
@overload
def when(condition: Value, then: B, otherwise: B) -> B: ...
def when(condition: Value, then: Any, otherwise: Any) -> Any:
    """The same result as `select`, but work that only `then` needs is skipped where no nearby texel takes it.

    Give it all the values that share the work in one call.
    """
    body = map_bundles(lambda a, b: same_kind(a, b)[0], then, otherwise)
    skipped = map_bundles(lambda a, b: same_kind(a, b)[1], then, otherwise)
    return refill(body, _results("when", as_condition(condition), flatten(skipped), flatten(body), None))


@overload
def loop(count: Value, body: Callable[[Field, Field], Value], start: Value) -> Field: ...
@overload
def loop(count: Value, body: Callable[[Field, B], B], start: B) -> B: ...
def loop(count: Value, body: Callable[[Field, Any], Any], start: Any) -> Any:
    """Run `state = body(index, state)` for each index below `count`, and return the last state.

    The body is traced once. `count` may come from parameters or an outer index, but not from the position.
    """
    times, depth = to_int(count), _depth.get()
    if any(tag in ("x", "y") or (tag != "pass" and tag[1] != COUNTER) for tag in times.node.varies_with):
        raise FieldError(
            "a loop's count must be the same for every texel: loop to the largest count, "
            "and use when(index < count, ...) inside"
        )
    index = Field(make("carried", "int", detail=Carried(depth, COUNTER)))
    firsts = [as_field(value) for value in flatten(start)]
    token = _depth.set(depth + 1)
    try:
        # A state that starts as an int and becomes a float is traced again, as is one that gains a member.
        while True:
            state = [
                Field(make("carried", first.node.kind, detail=Carried(depth, slot)))
                for slot, first in enumerate(firsts)
            ]
            result = body(index, refill(start, state))
            if len(flatten(wider := widened(start, result))) > len(firsts):
                start, firsts = wider, [as_field(value) for value in flatten(wider)]
                continue
            nexts = flatten(widened(result, start))
            if len(nexts) != len(firsts):
                raise FieldError(f"the loop starts with {len(firsts)} values and its body gives {len(nexts)}")
            pairs = [same_kind(first, after) for first, after in zip(firsts, nexts, strict=True)]
            firsts = [first for first, _ in pairs]
            if [first.node.kind for first in firsts] == [variable.node.kind for variable in state]:
                break
    finally:
        _depth.reset(token)
    return refill(start, _results("loop", times, firsts, [after for _, after in pairs], depth))
