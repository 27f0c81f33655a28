"""LLVM IR for a kernel's tasks. A value stays scalar until it depends on the column."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce

from texelier.field.backends.llvm import memory
from texelier.field.backends.llvm.memos import Block, Memo, Task, defined_by, tags_in_loop
from texelier.field.backends.llvm.operations import choose, constant, operate
from texelier.field.backends.llvm.ranges import UNKNOWN, float_ranges
from texelier.field.backends.llvm.scratch import MOST_ROWS, Entry, Flags, Kept, Round
from texelier.field.backends.llvm.writer import Operand, Writer, integer
from texelier.field.node import COUNTER, Carried, Dependency, Node, X, make

_LONGEST_RUN_STEP = 4


@dataclass
class Scope:
    values: dict[Node, Operand | Kept]
    wide: frozenset[Dependency] = frozenset({"x"})
    """What differs from lane to lane."""
    round: Round = Round()  # noqa: RUF009
    row_starts: dict[tuple[Hashable, Node], Operand] = field(default_factory=dict)
    """By a load's image and wrap mode, and its row."""

    def inner(self) -> "Scope":
        return Scope(dict(self.values), self.wide, self.round, dict(self.row_starts))


class TaskWriter:
    def __init__(self, ir: Writer, nodes: Iterable[Node]) -> None:
        self.ir = ir
        self._ranges = float_ranges(node.args[0] for node in nodes if node.op in ("to_int", "to_bits"))
        self.planes: dict[Node, memory.Plane] = {}
        self.column = self.row_in_band = integer(0)
        self.flags, self.row_flags = Flags(ir, "flags"), Flags(ir, "row_flags")
        self.scratch_bytes = 0

    def value(self, node: Node, scope: Scope) -> Operand:
        if node.op == "const":
            return constant(node.kind, node.detail)
        held = scope.values[node]
        return held if isinstance(held, Operand) else held.load(self.ir)

    def write(self, tasks: Sequence[Task], scope: Scope) -> None:
        ir = self.ir
        for task in tasks:
            if isinstance(task, Memo):
                self._memo(task, scope)
            elif isinstance(task, Block):
                results = (self._loop if task.node.op == "loop" else self._when)(task, scope)
                scope.values.update(zip(task.items, results.values(), strict=True))
            elif task.op == "load":
                scope.values[task] = self._load(task, scope)
            else:
                args = [self.value(arg, scope) for arg in task.args]
                value = operate(ir, task.op, args, self._ranges.get(task.args[0], UNKNOWN))
                scope.values[task] = _with_step(task, args, value)

    def keep(self, nodes: Iterable[Node], scope: Scope) -> str:
        """Move values that hold for the whole pass to memory. Gives the IR that finds them there."""
        entry = Entry(self.ir, integer(0))
        self._store(entry, nodes, scope, scope)
        self.scratch_bytes = entry.settle(self.scratch_bytes, 1)
        return entry.addressing

    def _store(self, entry: Entry, nodes: Iterable[Node], source: Scope, scope: Scope) -> None:
        for node in nodes:
            value = self.value(node, source)
            scope.values[node] = place = entry.place(value)
            place.store(self.ir, value)

    def _memo(self, memo: Memo, scope: Scope) -> None:
        ir, (index, count) = self.ir, scope.round
        if memo.by_row:
            index = ir.binary("add", ir.binary("mul", index, integer(MOST_ROWS)), self.row_in_band)
            count *= MOST_ROWS
        entry, flag = Entry(ir, index), (self.row_flags if memo.by_row else self.flags).add(index, count)
        keys = [self._bits(self.value(key, scope)) for key in memo.keys]
        places = [entry.place(key) for key in keys]
        changes = [ir.binary("xor", key, place.load(ir)) for key, place in zip(keys, places, strict=True)]
        misses = [ir.binary("icmp eq", ir.put(f"load i8, {flag}", "i8"), integer(0, "i8"))]
        for wide in (False, True):
            if alike := [change for change in changes if change.wide == wide]:
                changed = reduce(lambda a, b: ir.binary("or", a, b), alike)
                misses.append(memory.any_lane(ir, changed))
        fill, filled = ir.name("fill"), ir.name("filled")
        ir.branch(reduce(lambda a, b: ir.binary("or", a, b), misses), fill, filled, likely=False)

        ir.start(fill)
        ir.lines.append(f"store {ir.cast('zext', scope.round.is_reused(ir), 'i8')}, {flag}")
        for key, place in zip(keys, places, strict=True):
            place.store(ir, key)
        inner, kept = scope.inner(), set(memo.kept)
        for task in memo.body:
            self.write([task], inner)
            self._store(entry, [node for node in defined_by(task) if node in kept], inner, scope)
        self.scratch_bytes = entry.settle(self.scratch_bytes, count)
        ir.jump(filled)
        ir.start(filled)

    def _bits(self, value: Operand) -> Operand:
        return self.ir.cast("sext" if value.element == "i1" else "bitcast", value, "i32")

    def _first_lane(self, index: Node, scope: Scope) -> Operand:
        if index is X:
            return self.column
        if not (value := self.value(index, scope)).wide:
            return value
        if all(arg.op == "const" or arg in scope.values for arg in index.args):
            return self.ir.binary(index.op, *(self._first_lane(arg, scope) for arg in index.args))
        return self.ir.first_lane(value)

    def row_start(self, load: Node, scope: Scope) -> Operand:
        (image, wrap), y = key = load.detail, load.args[1]
        if key not in scope.row_starts:
            scope.row_starts[key] = memory.row_start(self.ir, self.planes[image], self.value(y, scope), wrap)
        return scope.row_starts[key]

    def _load(self, node: Node, scope: Scope) -> Operand:
        ir, (image, wrap), x = self.ir, node.detail, node.args[0]
        plane, start = self.planes[image], self.row_start(node, scope)
        if x is X and plane.is_in_step and not start.wide:
            return memory.load_in_step(ir, plane, self.column, start)
        column = self.value(x, scope)
        if column.step is not None and 0 < column.step <= _LONGEST_RUN_STEP and not start.wide:
            return memory.load_run(ir, plane, self._first_lane(x, scope), column.step, start, wrap)
        return memory.gather(ir, plane, column, start, wrap)

    def _when(self, block: Block, scope: Scope) -> dict[int, Operand]:
        ir, node = self.ir, block.node
        condition, skipped = self.value(node.args[0], scope), {}
        for slot in block.slots:
            is_wide = condition.wide or bool(node.body_results[slot].varies_with & scope.wide)
            skipped[slot] = ir.spread(self.value(node.skipped_results[slot], scope), is_wide)
        body, done = ir.name("then"), ir.name("merge")
        ir.branch(memory.any_lane(ir, ir.from_mask(condition)), body, done)
        before = ir.block
        ir.start(body)
        inner = scope.inner()
        self.write(block.body, inner)
        taken = {
            slot: ir.spread(self.value(node.body_results[slot], inner), skipped[slot].wide)
            for slot in skipped
        }
        if condition.wide:
            condition = self.value(node.args[0], scope)
            taken = {
                slot: choose(ir, condition, taken[slot], self.value(node.skipped_results[slot], scope))
                for slot in skipped
            }
        after = ir.block
        ir.jump(done)
        ir.start(done)
        return {slot: ir.phi((skipped[slot], before), (taken[slot], after)) for slot in skipped}

    def _loop(self, block: Block, scope: Scope) -> dict[int, Operand]:
        ir, node, depth = self.ir, block.node, block.node.detail
        inner, rounds = scope.inner(), self.value(node.args[0], scope)
        inner.wide = tags_in_loop(block, scope.wide)
        inner.row_starts = {
            key: row for key, row in scope.row_starts.items() if not key[1].varies_in_loop(depth)
        }
        firsts = {
            slot: ir.spread(self.value(node.skipped_results[slot], scope), Carried(depth, slot) in inner.wide)
            for slot in block.slots
        }
        before, head, body, done = ir.block, ir.name("loop"), ir.name("body"), ir.name("end")
        ir.jump(head)
        ir.start(head)
        phis = {slot: ir.open_phi(first, before) for slot, first in (firsts | {COUNTER: integer(0)}).items()}
        for slot, (value, _) in phis.items():
            kind = "int" if slot == COUNTER else node.body_results[slot].kind
            inner.values[make("carried", kind, detail=Carried(depth, slot))] = value
        index, index_line = phis.pop(COUNTER)
        ir.branch(ir.binary("icmp slt", index, rounds), body, done)
        ir.start(body)
        inner.round = scope.round.inner(ir, index, rounds, node.args[0].varies_in_loop())
        self.write(block.body, inner)
        for slot, (value, line) in phis.items():
            ir.close_phi(line, ir.spread(self.value(node.body_results[slot], inner), value.wide))
        ir.close_phi(index_line, ir.binary("add", index, integer(1)))
        ir.jump(head)
        ir.start(done)
        return {slot: value for slot, (value, _) in phis.items()}


def _with_step(node: Node, args: Sequence[Operand], value: Operand) -> Operand:
    """`value`, with its step from lane to lane if it is an index that has a constant one."""
    if not value.wide or node.kind != "int" or node.op not in ("add", "sub", "mul"):
        return value
    a, b = (arg.step if arg.wide else 0 for arg in args)
    if a is None or b is None:
        return value
    if node.op != "mul":
        return value._replace(step=a + b if node.op == "add" else a - b)
    factors = [arg.detail for arg in node.args if arg.op == "const"]
    return value._replace(step=(a + b) * factors[0]) if factors else value
