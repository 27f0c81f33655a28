"""Write LLVM IR as text, on values that are scalars or vectors of `LANES` texels."""

import struct
from itertools import count
from typing import NamedTuple

from texelier.field.backends.llvm.jit import has_512_bit_registers

# A value fills at least two registers, so that the CPU has other work while it waits for a result.
LANES = 32 if has_512_bit_registers() else 16

_SUFFIXES = {"float": "f32", "double": "f64"}


class Operand(NamedTuple):
    text: str
    element: str
    wide: bool = False
    step: int | None = None
    """How much an index grows from each lane to the next, if that is known."""

    @property
    def type(self) -> str:
        return type_of(self.element, self.wide)

    def __str__(self) -> str:
        return f"<{LANES} x {self.element}> {self.text}" if self.wide else f"{self.element} {self.text}"


def type_of(element: str, wide: bool) -> str:
    return f"<{LANES} x {element}>" if wide else element


def integer(value: int, element: str = "i32") -> Operand:
    return Operand(str(value), element)


def real(value: float, element: str = "float") -> Operand:
    return Operand(f"0x{struct.pack('>d', value).hex()}", element)


def lane_numbers(step: int = 1) -> Operand:
    return Operand(f"<{', '.join(f'i32 {lane * step}' for lane in range(LANES))}>", "i32", True)


class Writer:
    """The body of a function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.preamble: list[str] = []
        self.declarations: dict[str, None] = {}
        self.block = "entry"
        self._numbers = count()
        self._widened: dict[Operand, Operand] = {}

    def finish(self, head: str) -> str:
        """The function that has been written. What is written next goes into another."""
        text = "\n".join([f"{head} {{", "entry:", *self.preamble, *self.lines, "ret void", "}"])
        self.lines, self.preamble, self.block = [], [], "entry"
        return text

    def name(self, stem: str = "v") -> str:
        return f"{stem}{next(self._numbers)}"

    def put(self, instruction: str, element: str, wide: bool = False) -> Operand:
        name = f"%v{next(self._numbers)}"
        self.lines.append(f"{name} = {instruction}")
        return Operand(name, element, wide)

    def stack_slot(self, held: str) -> Operand:
        slot = Operand(f"%{self.name('slot')}", "ptr")
        self.preamble.append(f"{slot.text} = alloca {held}")
        return slot

    def hidden_zeros(self) -> Operand:
        vector = type_of("float", True)
        if (allocation := f"%zeros = alloca {vector}") not in self.preamble:
            self.preamble += [allocation, f"store {vector} zeroinitializer, ptr %zeros"]
        return self.put(f"load {vector}, ptr %zeros", "float", True)

    def start(self, block: str) -> None:
        self.lines.append(f"{block}:")
        self.block = block
        self._widened.clear()

    def jump(self, block: str) -> None:
        self.lines.append(f"br label %{block}")

    def branch(self, condition: Operand, yes: str, no: str, likely: bool | None = None) -> None:
        odds = "i32 1000, i32 1" if likely else "i32 1, i32 16"
        weights = "" if likely is None else f', !prof !{{!"branch_weights", {odds}}}'
        self.lines.append(f"br {condition}, label %{yes}, label %{no}{weights}")

    def phi(self, *ways: tuple[Operand, str]) -> Operand:
        first = ways[0][0]
        choices = ", ".join(f"[{value.text}, %{block}]" for value, block in ways)
        return self.put(f"phi {first.type} {choices}", first.element, first.wide)

    def open_phi(self, first: Operand, block: str) -> tuple[Operand, int]:
        """A loop variable, and the line that `close_phi` finishes once its next value is known."""
        return self.phi((first, block)), len(self.lines) - 1

    def close_phi(self, line: int, following: Operand) -> None:
        self.lines[line] += f", [{following.text}, %{self.block}]"

    def widen(self, value: Operand, wide: bool = True) -> Operand:
        if value.wide or not wide:
            return value
        if not value.text.startswith("%"):
            return Operand(f"splat ({value})", value.element, True)
        if value not in self._widened:
            vector, mask = type_of(value.element, True), f"{type_of('i32', True)} zeroinitializer"
            first = self.put(f"insertelement {vector} poison, {value}, i32 0", value.element, True)
            shuffle = f"shufflevector {first}, {vector} poison, {mask}"
            self._widened[value] = self.put(shuffle, value.element, True)
        return self._widened[value]

    def first_lane(self, value: Operand) -> Operand:
        return self.put(f"extractelement {value}, i32 0", value.element)

    def as_mask(self, value: Operand) -> Operand:
        """A vector of truth values is held with 32 bits a lane, since LLVM packs and unpacks one of `i1`."""
        return self.cast("sext", value, "i32") if value.wide and value.element == "i1" else value

    def from_mask(self, truth: Operand) -> Operand:
        return self.binary("icmp slt", truth, integer(0)) if truth.wide else truth

    def spread(self, value: Operand, wide: bool = True) -> Operand:
        """As `widen`, for a node's value, which may be a truth value."""
        if wide and not value.wide and value.element == "i1":
            value = self.cast("sext", value, "i32")
        return self.widen(value, wide)

    def alike(self, a: Operand, b: Operand) -> tuple[Operand, Operand]:
        return (a, b) if a.wide == b.wide else (self.widen(a), self.widen(b))

    def binary(self, instruction: str, a: Operand, b: Operand) -> Operand:
        a, b = self.alike(a, b)
        return self.put(f"{instruction} {a}, {b.text}", "i1" if "cmp" in instruction else a.element, a.wide)

    def select(self, condition: Operand, a: Operand, b: Operand) -> Operand:
        a, b = self.alike(self.widen(a, condition.wide), b)
        return self.put(f"select {condition}, {a}, {b}", a.element, a.wide)

    def keep_if(self, comparison: str, a: Operand, b: Operand) -> Operand:
        """`a` where it compares so with `b`, else `b`."""
        a, b = self.alike(a, b)
        return self.select(self.binary(comparison, a, b), a, b)

    def cast(self, instruction: str, value: Operand, element: str) -> Operand:
        if value.element == element:
            return value
        return self.put(f"{instruction} {value} to {type_of(element, value.wide)}", element, value.wide)

    def intrinsic(self, name: str, value: Operand) -> Operand:
        function = f"@llvm.{name}.{f'v{LANES}' if value.wide else ''}{_SUFFIXES[value.element]}"
        self.declarations[f"declare {value.type} {function}({value.type})"] = None
        return self.put(f"call {value.type} {function}({value})", value.element, value.wide)

    def offset(self, pointer: Operand, element: str, index: Operand) -> Operand:
        return self.put(f"getelementptr {element}, {pointer}, {index}", "ptr", index.wide)

    def read(self, pointer: Operand, element: str, index: int = 0) -> Operand:
        return self.put(f"load {element}, {self.offset(pointer, element, integer(index))}", element)

    def floor_divide(self, a: Operand, b: Operand) -> Operand:
        """⌊a / b⌋ as doubles, which is exact for 32-bit ints and, unlike `sdiv`, has a vector instruction."""
        a, b = (self.cast("sitofp", value, "double") for value in (a, b))
        return self.intrinsic("floor", self.binary("fdiv", a, b))
