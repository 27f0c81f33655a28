"""Tables of what a loop works out the same way for every vector of a row.

An octave's frequency or a blade's lean depends on the loop's counter and not on the column. The first vector
that runs a round keeps such values on the stack, and the others load them.
"""

from collections.abc import Callable, Container, Iterator, Sequence

from texelier.field.backends.llvm.operations import ELEMENTS
from texelier.field.backends.llvm.writer import Operand, Writer, integer
from texelier.field.node import COUNTER, Carried, Dependency, Node
from texelier.field.schedule import Nested, Step

Values = dict[Node, Operand]

_MOST_ROUNDS = 128
# Fewer steps than this cost less than looking them up.
_FEWEST_STEPS = 6


def _same_along_a_row(loop: Nested) -> set[Dependency]:
    node = loop.node
    slots = {slot for slot in loop.slots if node.skipped_results[slot].varies_with <= {"pass", "y"}}
    while True:
        tags: set[Dependency] = {"pass", "y", *(Carried(node.detail, slot) for slot in (COUNTER, *slots))}
        kept = {slot for slot in slots if node.body_results[slot].varies_with <= tags}
        if kept == slots:
            return tags
        slots = kept


def _outside_inner_loops(steps: Sequence[Step]) -> Iterator[Node]:
    for step in steps:
        if not isinstance(step, Nested):
            yield step
        elif step.node.op == "when":
            yield from _outside_inner_loops(step.body)


def _repeated(loop: Nested, known: Container[Node]) -> set[Node]:
    tags = _same_along_a_row(loop)
    body = dict.fromkeys(_outside_inner_loops(loop.body))
    repeated: set[Node] = set()
    for node in body:
        ready = all(arg in repeated if arg in body else arg in known for arg in node.args)
        if node.varies_with <= tags and node.op != "item" and ready:
            repeated.add(node)
    return repeated if len(repeated) >= _FEWEST_STEPS else set()


def _read_by(block: Nested, left_out: Container[Node]) -> Iterator[Node]:
    node = block.node
    yield node.args[0]
    yield from (part[slot] for part in (node.skipped_results, node.body_results) for slot in block.slots)
    for step in block.body:
        if isinstance(step, Nested):
            yield from _read_by(step, left_out if step.node.op == "when" else ())
        elif step not in left_out:
            yield from step.args


class Table:
    """The table of one loop, given the values `known` at the start of a round."""

    def __init__(self, ir: Writer, loop: Nested, known: Container[Node]) -> None:
        self._ir, self._loop = ir, loop
        self.nodes = _repeated(loop, known)
        """The steps that only the first vector runs."""
        self._kept = list(dict.fromkeys(node for node in _read_by(loop, self.nodes) if node in self.nodes))
        self._places: Values = {}

    def fill(self, index: Operand, values: Values, compute: Callable[[Node, Values], None]) -> Operand:
        """Fill round `index`'s entry if it is empty. Gives the address of the count of filled entries."""
        ir, size = self._ir, len(self._kept)
        count, table = ir.stack_slot("i32"), ir.stack_slot(f"[{(_MOST_ROUNDS + 1) * size} x i32]")
        # Rounds past the table share one last entry, which never counts as filled.
        position = ir.keep_if("icmp slt", index, integer(_MOST_ROUNDS))
        entry = ir.offset(table, "i32", ir.binary("mul", position, integer(size)))
        self._places = {node: ir.offset(entry, "i32", integer(i)) for i, node in enumerate(self._kept)}
        fill, filled = ir.name("fill"), ir.name("filled")
        ir.branch(ir.binary("icmp slt", index, ir.read(count, "i32")), filled, fill, likely=True)
        ir.start(fill)
        self._store(self._loop.body, dict(values), compute)
        entries = ir.keep_if("icmp slt", ir.binary("add", index, integer(1)), integer(_MOST_ROUNDS))
        ir.lines.append(f"store {entries}, {count}")
        ir.jump(filled)
        ir.start(filled)
        return count

    def _store(self, steps: Sequence[Step], values: Values, compute: Callable[[Node, Values], None]) -> None:
        ir = self._ir
        for step in steps:
            if isinstance(step, Nested) and step.node.op == "when":
                # A block that the whole row skips needs no values.
                condition = values[step.node.args[0]] if step.node.args[0] in self.nodes else integer(1, "i1")
                taken, done = ir.name("taken"), ir.name("passed")
                ir.branch(condition, taken, done)
                ir.start(taken)
                self._store(step.body, dict(values), compute)
                ir.jump(done)
                ir.start(done)
            elif isinstance(step, Node) and step in self.nodes:
                compute(step, values)
                if step in self._places:
                    ir.lines.append(f"store {values[step]}, {self._places[step]}")

    def look_up(self, node: Node, values: Values) -> None:
        """Load one of `nodes`, unless only others of them read it."""
        if node in self._places:
            values[node] = self._ir.read(self._places[node], ELEMENTS[node.kind])
