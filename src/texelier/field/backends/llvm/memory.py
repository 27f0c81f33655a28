"""LLVM IR that loads and stores texels."""

from typing import NamedTuple

from texelier.field.backends.llvm.writer import (
    LANES,
    Operand,
    Writer,
    integer,
    lane_numbers,
    type_of,
)

ELEMENTS = {"float32": "float", "int32": "i32", "uint16": "i16", "uint8": "i8"}


class Plane(NamedTuple):
    texels: Operand
    element: str
    width: Operand
    height: Operand
    is_in_step: bool = False
    """Whether it is as wide as the pass and padded, so that the pass's own columns load with no check."""


def _inside(ir: Writer, index: Operand, side: Operand, wrap: str) -> Operand:
    if wrap == "clamp":
        last = ir.binary("sub", side, integer(1))
        return ir.keep_if("icmp slt", ir.keep_if("icmp sgt", index, integer(0)), last)
    # Nearly every index is inside already, so the division is rarely reached.
    outside = ir.binary("icmp uge", index, side)
    before, divide, done = ir.block, ir.name("wrap"), ir.name("wrapped")
    ir.branch(ir.binary("xor", any_lane(ir, outside), integer(1, "i1")), done, divide, likely=True)
    ir.start(divide)
    turns = ir.cast("fptosi", ir.floor_divide(index, side), "i32")
    wrapped = ir.binary("sub", index, ir.binary("mul", turns, side))
    ir.jump(done)
    ir.start(done)
    return ir.phi((index, before), (wrapped, divide))


def any_lane(ir: Writer, value: Operand) -> Operand:
    """Whether any lane is true, or not zero."""
    if not value.wide:
        return value if value.element == "i1" else ir.binary("icmp ne", value, integer(0))
    # Folding the two registers into one leaves a single test instruction.
    count, bits = LANES // 2, ir.as_mask(value)
    half = f"<{count} x i32>"
    low, high = (
        ir.put(f"shufflevector {bits}, {bits.type} poison, {half} <{lanes}>", half)
        for lanes in (", ".join(f"i32 {first + lane}" for lane in range(count)) for first in (0, count))
    )
    test = "slt" if value.element == "i1" else "ne"
    found = ir.put(f"icmp {test} {ir.binary('or', low, high)}, zeroinitializer", f"<{count} x i1>")
    return any_lane(ir, ir.cast("bitcast", found, f"i{count}"))


def leading_lanes(ir: Writer, condition: Operand) -> Operand:
    """How many lanes hold `condition` before the first that does not."""
    bits = ir.cast("zext", ir.put(f"bitcast {condition} to i{LANES}", f"i{LANES}"), "i32")
    ir.declarations["declare i32 @llvm.cttz.i32(i32, i1)"] = None
    return ir.put(f"call i32 @llvm.cttz.i32({ir.binary('xor', bits, integer(-1))}, i1 0)", "i32")


def _as_value(ir: Writer, texel: Operand) -> Operand:
    return texel if texel.element == "float" else ir.cast("zext", texel, "i32")


def row_start(ir: Writer, plane: Plane, y: Operand, wrap: str) -> Operand:
    """The address of row `y`, or the index of its first texel if each lane has its own row."""
    start = ir.binary("mul", _inside(ir, y, plane.height, wrap), plane.width)
    return start if start.wide else ir.offset(plane.texels, plane.element, start)


def gather(ir: Writer, plane: Plane, x: Operand, start: Operand, wrap: str) -> Operand:
    """Load from anywhere."""
    index = _inside(ir, x, plane.width, wrap)
    base, index = (plane.texels, ir.binary("add", start, index)) if start.wide else (start, index)
    address = ir.offset(base, plane.element, index)
    if not address.wide:
        return _as_value(ir, ir.put(f"load {plane.element}, {address}", plane.element))
    # Gathers are of 32 bits or more. The padding lets a narrower texel be read with those after it.
    element = "i32" if plane.is_in_step and plane.element != "float" else plane.element
    vector, mask = type_of(element, True), ir.widen(integer(1, "i1"))
    function = f"@llvm.masked.gather.v{LANES}{element.replace('float', 'f32')}.v{LANES}p0"
    ir.declarations[f"declare {vector} {function}({address.type}, i32, {mask.type}, {vector})"] = None
    call = f"call {vector} {function}({address}, i32 1, {mask}, {vector} poison)"
    return _as_value(ir, ir.cast("trunc", ir.put(call, element, True), plane.element))


def load_in_step(ir: Writer, plane: Plane, column: Operand, row: Operand) -> Operand:
    address = ir.offset(row, plane.element, column)
    return _as_value(
        ir, ir.put(f"load {type_of(plane.element, True)}, {address}, align 1", plane.element, True)
    )


def load_run(ir: Writer, plane: Plane, first: Operand, step: int, row: Operand, wrap: str) -> Operand:
    """Load every `step`th texel of one row from `first` on: one wide load, unless it crosses a side."""
    span = LANES * step
    run = f"<{span} x {plane.element}>"
    direct = ir.offset(row, plane.element, first)
    # As an unsigned number, a column left of the image is larger than any.
    places = ir.keep_if("icmp sgt", ir.binary("sub", plane.width, integer(span - 1)), integer(0))
    fits = ir.binary("icmp ult", first, places)
    before, copy, done = ir.block, ir.name("copy"), ir.name("loaded")
    spare = ir.stack_slot(run)
    ir.branch(fits, done, copy, likely=True)

    ir.start(copy)
    position, line = ir.open_phi(integer(0), before)
    column = _inside(ir, ir.binary("add", first, position), plane.width, wrap)
    texel = ir.put(f"load {plane.element}, {ir.offset(row, plane.element, column)}", plane.element)
    ir.lines.append(f"store {texel}, {ir.offset(spare, plane.element, position)}")
    following = ir.binary("add", position, integer(step))
    ir.close_phi(line, following)
    copied = ir.block
    ir.branch(ir.binary("icmp slt", following, integer(span)), copy, done)

    ir.start(done)
    texels = ir.put(f"load {run}, {ir.phi((direct, before), (spare, copied))}, align 1", plane.element, True)
    if step > 1:
        texels = ir.put(
            f"shufflevector {run} {texels.text}, {run} poison, {lane_numbers(step)}", plane.element, True
        )
    return _as_value(ir, texels)


def prefetch(ir: Writer, address: Operand) -> None:
    ir.declarations["declare void @llvm.prefetch.p0(ptr, i32, i32, i32)"] = None
    ir.lines.append(f"call void @llvm.prefetch.p0({address}, i32 0, i32 2, i32 1)")


def store(ir: Writer, stores: list[tuple[Operand, Operand]], remaining: Operand) -> None:
    """Store each (vector, address), leaving out the lanes past the `remaining` texels of the row."""
    whole, part, done = ir.name("whole"), ir.name("part"), ir.name("stored")
    ir.branch(ir.binary("icmp sge", remaining, integer(LANES)), whole, part, likely=True)
    ir.start(whole)
    ir.lines += [f"store {value}, {address}, align 1" for value, address in stores]
    ir.jump(done)
    ir.start(part)
    mask = ir.binary("icmp slt", lane_numbers(), remaining)
    for value, address in stores:
        function = f"@llvm.masked.store.v{LANES}{value.element.replace('float', 'f32')}.p0"
        ir.declarations[f"declare void {function}({value.type}, ptr, i32, {mask.type})"] = None
        ir.lines.append(f"call void {function}({value}, {address}, i32 1, {mask})")
    ir.jump(done)
    ir.start(done)
