"""Tables of what a loop works out the same way for every vector of a row.

An octave's frequency or a blade's lean depends on the loop's counter and not on the column. The first vector
that runs a round keeps such values on the stack, and the others load them.
"""

from collections.abc import Callable, Container, Iterator, Sequence

from texelier.field.backends.llvm_writer import Operand, Writer, integer
from texelier.field.node import COUNTER, Carried, Dependency, Node
from texelier.field.schedule import Nested, Step

_MOST_ROUNDS = 48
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


def repeated_steps(loop: Nested, known: Container[Node]) -> list[Node]:
    """The steps of a loop's body that are worth a table, given the values `known` at the start of a round."""
    tags = _same_along_a_row(loop)
    body = dict.fromkeys(_outside_inner_loops(loop.body))
    repeated: dict[Node, None] = {}
    for node in body:
        ready = all(arg in repeated if arg in body else arg in known for arg in node.args)
        if node.varies_with <= tags and node.op != "item" and ready:
            repeated[node] = None
    return list(repeated) if len(repeated) >= _FEWEST_STEPS else []


def table_entry(
    ir: Writer, index: Operand, size: int, compute: Callable[[], list[Operand]]
) -> tuple[Operand, list[Operand]]:
    """Fill round `index`'s entry if it is empty. Gives the addresses of the entry count and of each value."""
    count, table = ir.stack_slot("i32"), ir.stack_slot(f"[{(_MOST_ROUNDS + 1) * size} x i32]")
    # Rounds past the table share one last entry, which never counts as filled.
    position = ir.keep_if("icmp slt", index, integer(_MOST_ROUNDS))
    entry = ir.offset(table, "i32", ir.binary("mul", position, integer(size)))
    places = [ir.offset(entry, "i32", integer(place)) for place in range(size)]
    fill, filled = ir.name("fill"), ir.name("filled")
    ir.branch(ir.binary("icmp slt", index, ir.read(count, "i32")), filled, fill, likely=True)
    ir.start(fill)
    for value, place in zip(compute(), places, strict=True):
        ir.lines.append(f"store {value}, {place}")
    entries = ir.keep_if("icmp slt", ir.binary("add", index, integer(1)), integer(_MOST_ROUNDS))
    ir.lines.append(f"store {entries}, {count}")
    ir.jump(filled)
    ir.start(filled)
    return count, places
