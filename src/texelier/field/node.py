"""The expression graph. Equal expressions are one node, so shared work is done once.

Operations, by `Node.op`:

- leaves: `const`, `input` (a run-time number), `x`, `y`, `width`, `height` (of the pass that is running),
  and `carried` (a loop's counter or state)
- `add sub mul div min max abs floor sqrt`, `lt le eq ne`, `and or xor shl shr`, `select`,
  `to_float to_int to_bits from_bits`: defined, edge cases included, in `backends.reference`
- `load`: a texel of an `image` (stored by an earlier pass) or a `source` (given by the caller)
- `loop` and `when` have several results, which `item` picks from. Their arguments are a head (the count or
  the condition), then the results if the body never runs, then the body's results.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any, Literal, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from texelier.forking import new_lock

T = TypeVar("T")
Kind = Literal["float", "int", "bool", "none"]


class Carried(NamedTuple):
    """One variable of the loop at this nesting depth."""

    depth: int
    slot: int


COUNTER = -1
"""The slot of a loop's counter."""

STEADY = "steady"
"""The detail of a `floor` of the column that seldom changes. What follows from it counts as work per row."""

VOLATILE = "volatile"
"""The detail of a `floor` that changes so often from row to row that no memo should be keyed by it."""

Dependency = Literal["x", "y", "pass"] | Carried


class Node:
    __slots__ = ("__weakref__", "args", "detail", "kind", "op", "varies_with")

    op: str
    kind: Kind
    args: tuple["Node", ...]
    detail: Any
    varies_with: frozenset[Dependency]

    def varies_in_loop(self, depth: int | None = None) -> bool:
        """Whether this reads a variable of the loop at `depth`, or of any loop."""
        return any(isinstance(tag, Carried) and depth in (None, tag.depth) for tag in self.varies_with)

    @property
    def skipped_results(self) -> tuple["Node", ...]:
        return self.args[1 : 1 + len(self.args) // 2]

    @property
    def body_results(self) -> tuple["Node", ...]:
        return self.args[1 + len(self.args) // 2 :]


_nodes: WeakValueDictionary[Hashable, Node] = WeakValueDictionary()
_lock = new_lock()


def _varies_with(op: str, args: tuple[Node, ...], detail: Any) -> frozenset[Dependency]:
    tags: frozenset[Any] = args[0].varies_with if args else frozenset()
    for arg in args[1:]:
        if not arg.varies_with <= tags:  # Most nodes can share an argument's set.
            tags |= arg.varies_with
    match op:
        case "x" | "y":
            return frozenset({op})
        case "width" | "height" | "load":
            return tags | {"pass"}
        case "carried":
            return frozenset({detail})
        case "loop":
            return frozenset(tag for tag in tags if not (isinstance(tag, Carried) and tag.depth == detail))
        case "floor" if detail == STEADY and tags - {"pass"} == {"x"}:
            return frozenset({"y"})
        case "image":
            return frozenset()
    return tags


def make(op: str, kind: Kind, args: tuple[Node, ...] = (), detail: Hashable = None) -> Node:
    key = (op, kind, args, detail)
    with _lock:
        node = _nodes.get(key)
        if node is None:
            node = Node()
            node.op, node.kind, node.args, node.detail = key
            node.varies_with = _varies_with(op, args, detail)
            _nodes[key] = node
        return node


X, Y, WIDTH, HEIGHT = (make(op, "int") for op in ("x", "y", "width", "height"))


def walk(
    roots: Iterable[T],
    children: Callable[[T], Iterable[T]] = attrgetter("args"),
    known: Container[T] = (),
) -> list[T]:
    """Every node below `roots` that is not `known`, each after its children."""
    order: list[T] = []
    seen: set[T] = set()
    # An explicit stack, since graphs are deeper than Python's recursion limit.
    stack: list[tuple[T | None, Iterator[T]]] = [(None, iter(roots))]
    while stack:
        parent, pending = stack[-1]
        for node in pending:
            if node not in seen and node not in known:
                seen.add(node)
                stack.append((node, iter(children(node))))
                break
        else:
            stack.pop()
            if parent is not None:
                order.append(parent)
    return order


def substitute(roots: Iterable[Node], replacements: Mapping[Node, Node]) -> list[Node]:
    """`roots` with some nodes swapped for others. Stored images are left as they are."""
    roots, result = list(roots), dict(replacements)
    for node in walk(roots, known=replacements):
        result[node] = make(node.op, node.kind, tuple(result[arg] for arg in node.args), node.detail)
    return [result[root] for root in roots]
