"""Order a pass's nodes into nested blocks, for any back end to walk.

Work that is the same for the whole pass, a row or a loop moves out of it. Work that only a `when` needs
moves into it. Results of a loop or `when` that nobody reads are dropped.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from texelier.field.expression import FieldError
from texelier.field.node import COUNTER, Carried, Node, walk
from texelier.forking import cached_property


class Nested(NamedTuple):
    """A `loop` or `when`, with the results that are read and the steps of its body."""

    node: Node
    slots: list[int]
    body: "list[Step]"


Step = Node | Nested


class _Scheduler:
    def __init__(self, roots: Sequence[Node]) -> None:
        self.live: dict[Node, set[int]] = {}
        self._invariants: dict[Node, list[Node]] = {}
        walk(roots, self._mark)

    def _mark(self, node: Node) -> Iterable[Node]:
        if node.op != "item":
            return node.args
        owner = node.args[0]
        slots = [node.detail]
        if owner.op == "loop":
            for slot in slots:
                slots += [
                    tag.slot
                    for tag in owner.body_results[slot].varies_with
                    if isinstance(tag, Carried) and tag.depth == owner.detail
                    if tag.slot not in (COUNTER, *slots)
                ]
        self.live.setdefault(owner, set()).update(slots)
        return [
            owner.args[0],
            *(part[s] for part in (owner.skipped_results, owner.body_results) for s in slots),
        ]

    def body_roots(self, node: Node) -> list[Node]:
        return [node.body_results[slot] for slot in sorted(self.live.get(node, ()))]

    def operands(self, node: Node) -> Sequence[Node]:
        if node not in self.live:
            return node.args
        return [node.args[0], *(node.skipped_results[slot] for slot in sorted(self.live[node]))]

    def everything(self, node: Node) -> Sequence[Node]:
        return [*self.operands(node), *self.body_roots(node)] if node in self.live else node.args

    def certain(self, node: Node) -> Sequence[Node]:
        """What is computed before `node` whether or not its body runs."""
        if node.op != "loop":
            return self.operands(node)
        if node not in self._invariants:

            def likely(inner: Node) -> Sequence[Node]:
                # A `when` that picks whole rounds of the loop, as one that fades octaves does, runs in some.
                picks_rounds = inner.op == "when" and "x" not in inner.args[0].varies_with
                if picks_rounds and inner.args[0].varies_in_loop(node.detail):
                    return self.everything(inner)
                return self.certain(inner)

            body = walk(self.body_roots(node), likely)
            self._invariants[node] = [inner for inner in body if not inner.varies_in_loop(node.detail)]
        return [*self.operands(node), *self._invariants[node]]

    def block(self, roots: Sequence[Node], known: set[Node]) -> list[Step]:
        """The steps that compute `roots`. Adds what they compute to `known`."""
        needed = set(walk(roots, self.certain, known))

        def before(node: Node) -> Sequence[Node]:
            # A body reuses what this block computes anyway, so that comes first.
            inside = walk(self.body_roots(node), lambda n: () if n in needed else self.everything(n), known)
            return [*self.certain(node), *(inner for inner in inside if inner in needed)]

        steps: list[Step] = []
        for node in walk(roots, lambda n: before(n) if n in self.live else n.args, known):
            if node in self.live:
                visible = {n for n in known if node.op != "loop" or not n.varies_in_loop(node.detail)}
                steps.append(
                    Nested(node, sorted(self.live[node]), self.block(self.body_roots(node), visible))
                )
            elif node.op != "carried":
                steps.append(node)
            known.add(node)
        return steps


class Schedule:
    """The steps are put in order on first use, which never comes for a pass whose code is cached."""

    def __init__(self, roots: Sequence[Node]) -> None:
        self._roots, self._scheduler = roots, _Scheduler(roots)
        self.nodes = walk(roots, self._scheduler.everything)
        """Every node that is used."""

    @cached_property
    def _blocks(self) -> tuple[list[Step], list[Step], list[Step]]:
        block, known = self._scheduler.block, set[Node]()
        per_pass = block([node for node in self.nodes if node.varies_with <= {"pass"}], known)
        per_row = block([node for node in self.nodes if node.varies_with <= {"pass", "y"}], known)
        return per_pass, per_row, block(self._roots, known)

    @property
    def per_pass(self) -> list[Step]:
        return self._blocks[0]

    @property
    def per_row(self) -> list[Step]:
        return self._blocks[1]

    @property
    def per_texel(self) -> list[Step]:
        return self._blocks[2]


def schedule(roots: Sequence[Node]) -> Schedule:
    if any(root.varies_in_loop() for root in roots):
        raise FieldError("a loop's index or state is used outside it: return the value from the loop's body")
    return Schedule(roots)
