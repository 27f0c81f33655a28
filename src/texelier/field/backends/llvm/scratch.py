"""A thread's scratch memory: where a kernel keeps its memos and the values that hold for the whole pass."""

from dataclasses import dataclass, field
from typing import NamedTuple

from texelier.field.backends.llvm.writer import LANES, Operand, Writer, integer

FEWEST_ROWS, MOST_ROWS = 8, 64
"""In a band of a kernel that runs down columns."""
_MOST_ROUNDS, _VARYING_ROUNDS = 128, 16
_LINE = 64
_DATA = Operand("%scratch", "ptr")


class Round(NamedTuple):
    """Which round of the loops around it a memo is in. Those from `_MOST_ROUNDS` on are never reused."""

    number: Operand = integer(0)
    limit: int = 1
    """`number` is below this."""

    def inner(self, ir: Writer, counter: Operand, rounds: Operand, varies: bool) -> "Round":
        """For a loop within this round, whose count of `rounds` `varies` with the outer ones or not."""
        if not rounds.text.startswith("%") and (count := self.limit * int(rounds.text)) <= _MOST_ROUNDS:
            return Round(ir.binary("add", ir.binary("mul", self.number, rounds), counter), max(count, 1))
        last = integer(_MOST_ROUNDS)
        if self.limit > 1:
            span = integer(_VARYING_ROUNDS) if varies else ir.keep_if("icmp slt", rounds, last)
            index = ir.binary("add", ir.binary("mul", self.number, span), counter)
            counter = ir.select(ir.binary("icmp slt", counter, span), index, last)
        return Round(ir.keep_if("icmp slt", counter, last), _MOST_ROUNDS + 1)

    def is_reused(self, ir: Writer) -> Operand:
        if self.limit <= _MOST_ROUNDS:
            return integer(1, "i1")
        return ir.binary("icmp slt", self.number, integer(_MOST_ROUNDS))


@dataclass
class Kept:
    """A value in memory. It is loaded where it is used, so that it holds no register in between."""

    entry: Operand
    offset: int
    like: Operand
    _loaded: dict[str, Operand] = field(default_factory=dict)

    def _address(self, ir: Writer) -> Operand:
        return ir.put(f"getelementptr i8, ptr {self.entry.text}, i32 {self.offset}", "ptr")

    def load(self, ir: Writer) -> Operand:
        if ir.block not in self._loaded:
            line = f"load {self.like.type}, {self._address(ir)}, align {_align(self.like)}"
            self._loaded[ir.block] = Operand(ir.put(line, self.like.element).text, *self.like[1:])
        return self._loaded[ir.block]

    def store(self, ir: Writer, value: Operand) -> None:
        ir.lines.append(f"store {value}, {self._address(ir)}, align {_align(value)}")


def _align(value: Operand) -> int:
    return _LINE if value.wide else 4


class Entry:
    """The places of one memo's values in one round. Vectors lie from the address up and scalars below it."""

    def __init__(self, ir: Writer, index: Operand) -> None:
        self._ir, self._index, self._line = ir, index, len(ir.lines)
        ir.lines.append("")
        self._address = Operand(f"%{ir.name()}", "ptr")
        self._above = self._below = 0
        self.addressing = ""

    def place(self, like: Operand) -> Kept:
        if like.wide:
            self._above += 4 * LANES
            return Kept(self._address, self._above - 4 * LANES, like)
        self._below += 4
        return Kept(self._address, -self._below, like)

    def settle(self, start: int, count: int) -> int:
        """Lay `count` entries from `start` on, once all places are known. Gives their end."""
        below = _whole_lines(self._below) if self._above else self._below
        size, first = below + self._above, f"%{self._ir.name()}"
        self._ir.lines[self._line] = self.addressing = (
            f"{first} = getelementptr i8, {_DATA}, i32 {start + below}\n"
            f"{self._address.text} = getelementptr [{size} x i8], ptr {first}, {self._index}"
        )
        return _whole_lines(start + count * size)


def _whole_lines(size: int) -> int:
    return -(-size // _LINE) * _LINE


class Flags:
    """A byte for each entry of some memos, which says whether it is filled."""

    def __init__(self, ir: Writer, name: str) -> None:
        self._ir, self._start, self.size = ir, Operand(f"%{name}", "ptr"), 0

    def add(self, index: Operand, count: int) -> Operand:
        first = self._ir.offset(self._start, "i8", integer(self.size))
        self.size += count
        return self._ir.offset(first, "i8", index)

    def clear(self) -> None:
        """Call it once all flags are added."""
        ir = self._ir
        before, block, done = ir.block, ir.name("clear"), ir.name("cleared")
        ir.jump(block)
        ir.start(block)
        position, line = ir.open_phi(integer(0), before)
        ir.lines.append(f"store <{_LINE} x i8> zeroinitializer, {ir.offset(self._start, 'i8', position)}")
        following = ir.binary("add", position, integer(_LINE))
        ir.close_phi(line, following)
        ir.branch(ir.binary("icmp slt", following, integer(self.size)), block, done)
        ir.start(done)

    def settle(self, start: int) -> int:
        self._ir.preamble.append(f"{self._start.text} = getelementptr i8, {_DATA}, i32 {start}")
        return _whole_lines(start + self.size + 1)
