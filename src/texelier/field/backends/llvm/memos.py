"""Find the work that need not be repeated for every vector, and gather it into memos.

A kernel that runs down a strip of columns meets the same lattice cells, bricks and pebbles row after row.
What follows from a cell alone, such as its hashes, is a memo keyed by the `floor` or `select` that found the
cell, and is computed again only when a lane's key changes. Work that the column or a loop's counter decides
needs no key, and work that the row decides is kept for the other strips. No bit of a result changes.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from texelier.field.backends.llvm.interleaving import interleaved
from texelier.field.node import COUNTER, VOLATILE, Carried, Dependency, Node, X, Y, make, walk
from texelier.field.schedule import Nested, Step

Keys = frozenset[Node]
_NO_KEYS = Keys()
_MOST_KEYS = 6
_COSTS = {"div": 4, "sqrt": 4, "load": 4}


@dataclass(frozen=True, eq=False)
class Block:
    """A `loop` or `when`."""

    node: Node
    slots: list[int]
    body: "list[Task]"
    args: list[Node]
    """What it needs from outside."""
    items: list[Node]
    """The results of `slots`."""


@dataclass(frozen=True, eq=False)
class Memo:
    """Work whose results `kept` hold, for each round of the loops around it, while `keys` stay the same."""

    keys: list[Node]
    by_row: bool
    """Whether each row of the band has its own results, which all strips share."""
    body: "list[Task]"
    kept: list[Node]
    args: list[Node]


Task = Node | Block | Memo
_Home = Keys | Literal["row"] | None
"""The memo that a task belongs to, if any."""


def defined_by(task: Task) -> Sequence[Node]:
    return (task,) if isinstance(task, Node) else task.items if isinstance(task, Block) else task.kept


def read_from_outside(tasks: Sequence[Task], results: Iterable[Node] = ()) -> list[Node]:
    inside = {node for task in tasks for node in defined_by(task)}
    read = dict.fromkeys([*(node for task in tasks for node in task.args), *results])
    return [node for node in read if node not in inside]


def _block(node: Node, slots: list[int], body: list[Task]) -> Block:
    inner = read_from_outside(body, (node.body_results[slot] for slot in slots))
    if node.op == "loop":
        inner = [read for read in inner if read.op != "carried" or read.detail.depth != node.detail]
    args = [node.args[0], *(node.skipped_results[slot] for slot in slots), *inner]
    items = [make("item", node.body_results[slot].kind, (node,), slot) for slot in slots]
    return Block(node, slots, body, args, items)


def as_tasks(steps: Sequence[Step]) -> list[Task]:
    """The steps with no memos. Leaves are left out, and so are items, which their block defines."""
    return [
        _block(step.node, step.slots, as_tasks(step.body)) if isinstance(step, Nested) else step
        for step in steps
        if isinstance(step, Nested) or (step.args and step.op != "item")
    ]


def tags_in_loop(loop: Block, tags: frozenset[Dependency]) -> frozenset[Dependency]:
    """`tags`, and those of the loop's variables that come to depend on them."""
    node, depth = loop.node, loop.node.detail
    found = {Carried(depth, slot) for slot in loop.slots if node.skipped_results[slot].varies_with & tags}
    tags = frozenset(tag for tag in tags if not (isinstance(tag, Carried) and tag.depth == depth)) | found
    # Each round finds at least one more variable that takes it from another, or all are found.
    for _ in loop.slots:
        tags |= {Carried(depth, slot) for slot in loop.slots if node.body_results[slot].varies_with & tags}
    return tags


@dataclass
class _Scope:
    down_columns: bool
    wide: frozenset[Dependency]
    """What differs from lane to lane."""
    moving: frozenset[Dependency]
    """What differs from one vector to the next."""
    keys: dict[Node, Keys | None] = field(default_factory=dict)
    """What each node's value follows from, or None if it is new at every vector. Absent ones are fixed."""

    def keys_of(self, nodes: Iterable[Node]) -> Keys | None:
        found = _NO_KEYS
        for node in nodes:
            if (own := self.keys.get(node, _NO_KEYS)) is None:
                return None
            if own is not found and own:
                found = found | own if found else own
        return found if len(found) <= _MOST_KEYS else None

    def is_wide(self, task: Task) -> bool:
        return any(node.varies_with & self.wide for node in defined_by(task))

    def is_stepped(self, node: Node) -> bool:
        """Whether a node with moving arguments is still likely to keep its value for some rows."""
        if node.op == "select":
            return node.kind == "int" or (node.kind == "float" and self.keys_of(node.args[1:]) is not None)
        return (node.op == "floor" and node.detail != VOLATILE) or (node.op == "item" and node.kind == "int")

    def classify(self, task: Task) -> _Home:
        keys = self.keys_of(task.args)
        for node in defined_by(task):
            is_key = keys is None and self.down_columns and self.is_stepped(node)
            self.keys[node] = Keys({node}) if is_key else keys
        return "row" if keys != _NO_KEYS and not self.is_wide(task) else keys

    def inside(self, block: Block) -> "_Scope":
        if block.node.op == "when":
            return _Scope(self.down_columns, self.wide, self.moving, dict(self.keys))
        node, moving, keys = block.node, tags_in_loop(block, self.moving), dict(self.keys)
        keys[make("carried", "int", detail=Carried(node.detail, COUNTER))] = _NO_KEYS
        for slot in block.slots:
            tag = Carried(node.detail, slot)
            keys[make("carried", node.body_results[slot].kind, detail=tag)] = (
                None if tag in moving else _NO_KEYS
            )
        return _Scope(self.down_columns, tags_in_loop(block, self.wide), moving, keys)

    def cost(self, task: Task) -> float:
        """In operations on a vector."""
        if isinstance(task, Node):
            return _COSTS.get(task.op, 1) * (1 if task.varies_with & self.wide else 0.5)
        return 2 * sum(map(self.cost, task.body))

    def cost_of_check(self, keys: Iterable[Node]) -> float:
        """With an allowance for the misses and mispredicted branches that a vector's key brings."""
        return 3 + sum(7 if self.is_wide(key) else 1 for key in keys)


class _Grouping:
    """The memos of one block's own tasks."""

    def __init__(self, tasks: Sequence[Task], results: Sequence[Node], scope: _Scope) -> None:
        self.scope, self.results = scope, results
        self.natural: dict[Task, _Home] = {}
        for task in tasks:
            home = scope.classify(task)
            if home is None and isinstance(task, Block):
                ends = [task.node.body_results[slot] for slot in task.slots]
                task = _block(task.node, task.slots, _Grouping(task.body, ends, scope.inside(task)).tasks())
            self.natural[task] = home

    def homes(self, rejected: set[_Home]) -> dict[Task, _Home]:
        """Work that only one memo reads goes into that memo, which saves a check and a place."""
        only_reader: dict[Node, _Home] = dict.fromkeys(self.results)
        homes: dict[Task, _Home] = {}
        for task, home in reversed(self.natural.items()):
            if home is not None:
                reader, *others = (only_reader.get(node) for node in defined_by(task))
                shared = reader is None or any(other != reader for other in others)
                if not shared and (reader == "row" or self.scope.keys_of(task.args) is not None):
                    home = reader
            homes[task] = home = None if home in rejected else home
            for node in task.args:
                if only_reader.setdefault(node, home) != home:
                    only_reader[node] = None
        return homes

    def grouped(self, homes: dict[Task, _Home]) -> tuple[list[Task], dict[_Home, Memo]]:
        members: defaultdict[_Home, list[Task]] = defaultdict(list)
        for task in self.natural:
            members[homes[task]].append(task)
        plain = members.pop(None, [])
        reads = {home: read_from_outside(body) for home, body in members.items()}
        keys = {home: self.cheapest_keys(home, reads[home]) for home in members}
        needed = {*self.results, *(node for task in plain for node in task.args)}
        needed.update(*reads.values(), *keys.values())
        return plain, {
            home: Memo(
                keys[home],
                home == "row",
                body,
                [node for task in body for node in defined_by(task) if node in needed],
                [*reads[home], *keys[home]],
            )
            for home, body in members.items()
        }

    def cheapest_keys(self, home: _Home, reads: list[Node]) -> list[Node]:
        """What the memo follows from, or what it reads if that is less to compare, as a piece's id is."""
        if not isinstance(home, frozenset):
            return []
        direct = [node for node in reads if self.scope.keys.get(node)]
        roots = [node for node in self.scope.keys if node in home]
        return min(direct, roots, key=self.scope.cost_of_check)

    def pays(self, memo: Memo) -> bool:
        stores = sum(1.5 if self.scope.is_wide(node) else 0.25 for node in memo.kept)
        return sum(map(self.scope.cost, memo.body)) > self.scope.cost_of_check(memo.keys) + stores

    def tasks(self) -> list[Task]:
        def size(home: _Home) -> float:
            return len(home) if isinstance(home, frozenset) else 0.5

        rejected: set[_Home] = set()
        while True:
            plain, memos = self.grouped(self.homes(rejected))
            if not (poor := [home for home, memo in memos.items() if not self.pays(memo)]):
                break
            # Those with fewer keys may yet pay, once they get back what the others took in.
            rejected.update(home for home in poor if size(home) == max(map(size, poor)))
        maker = {node: task for task in (*plain, *memos.values()) for node in defined_by(task)}
        last = [maker[node] for node in self.results if node in maker]

        def needs(task: Task) -> list[Task]:
            return [maker[node] for node in task.args if node in maker]

        order = walk([*plain, *last], needs)
        # Kernels that run down columns are short of registers, and gain nothing from it.
        return order if self.scope.down_columns else interleaved(order, needs)


def with_memos(tasks: Sequence[Task], results: Sequence[Node], down_columns: bool) -> list[Task]:
    """A vector's tasks, for a kernel that runs down columns or else along rows."""
    axis = Y if down_columns else X
    scope = _Scope(down_columns, frozenset({"x"}), axis.varies_with, {axis: None})
    return _Grouping(tasks, results, scope).tasks()
