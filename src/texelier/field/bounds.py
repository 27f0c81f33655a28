"""One number that a field never exceeds, where the field only chooses or mixes between such numbers."""

from texelier.field.expression import Field, FieldError, Value, maximum, to_float
from texelier.field.node import Node


def _candidates(node: Node, seen: set[Node]) -> list[Node]:
    if node in seen or node.op == "carried":
        return []
    seen.add(node)
    if not node.varies_with:
        return [node]
    ends: tuple[Node, ...]
    match node.op, node.args:
        case "select", (_, first, second):
            ends = first, second
        case "min" | "max", (first, second):
            ends = first, second
        case "item", (owner,):
            ends = owner.skipped_results[node.detail], owner.body_results[node.detail]
        case "add", (step, start) if step.op == "mul" and (gap := _gap(step.args[1], start)):
            ends = start, gap
        case "mul" | "div", (varying, factor) if not factor.varies_with:
            scale = Field.__mul__ if node.op == "mul" else Field.__truediv__
            return [scale(Field(end), Field(factor)).node for end in _candidates(varying, set(seen))]
        case _:
            raise LookupError
    return [candidate for end in ends for candidate in _candidates(end, seen)]


def _gap(difference: Node, start: Node) -> Node | None:
    """The end of a `mix`, which is written `amount * (end - start) + start`."""
    return difference.args[0] if difference.op == "sub" and difference.args[1] is start else None


def largest(value: Value, name: str) -> Field:
    """The most that `value` can be. `name` is for the error if that cannot be told."""
    try:
        first, *others = map(Field, _candidates(to_float(value).node, set()))
    except (LookupError, ValueError):
        raise FieldError(
            f"{name} must be the same for every texel, or come from a mix or a choice of surfaces"
        ) from None
    return maximum(first, *others) if others else first
