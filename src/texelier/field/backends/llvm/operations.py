"""LLVM IR for the primitive operations, with the edge cases that `reference` defines."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from texelier.field.backends.llvm.ranges import Range
from texelier.field.backends.llvm.writer import Operand, Writer, integer, real
from texelier.field.backends.reference import HIGHEST_FLOAT_INT, LOWEST_INT
from texelier.field.node import Kind

ELEMENTS = {"float": "float", "int": "i32", "bool": "i1"}
_FOR_FLOATS_AND_INTS = {
    "add": ("fadd", "add"),
    "sub": ("fsub", "sub"),
    "mul": ("fmul", "mul"),
    "div": ("fdiv", ""),
    "lt": ("fcmp olt", "icmp slt"),
    "le": ("fcmp ole", "icmp sle"),
    "eq": ("fcmp oeq", "icmp eq"),
    "ne": ("fcmp une", "icmp ne"),
    "min": ("fcmp olt", "icmp slt"),
    "max": ("fcmp ogt", "icmp sgt"),
}


def stored_bits(ir: Writer, value: Operand) -> Operand:
    return ir.select(
        ir.binary("fcmp uno", value, value), integer(0x7FC00000), ir.cast("bitcast", value, "i32")
    )


def choose(ir: Writer, condition: Operand, a: Operand, b: Operand) -> Operand:
    wide = condition.wide or a.wide or b.wide
    return ir.select(ir.from_mask(condition), ir.spread(a, wide), ir.spread(b, wide))


def operate(ir: Writer, op: str, args: Sequence[Operand], first: Range) -> Operand:
    """`first` is what is known of the first argument."""
    a = args[0]
    match op:
        case "div" if a.element == "i32":
            by_zero = ir.binary("icmp eq", args[1], integer(0))
            quotient = ir.floor_divide(a, ir.select(by_zero, integer(1), args[1]))
            quotient = ir.keep_if("fcmp olt", quotient, real(2**31 - 1, "double"))
            return ir.select(by_zero, integer(0), ir.cast("fptosi", quotient, "i32"))
        case "min" | "max" if a.wide and args[1] == real(0):
            # Against a zero that it can see, LLVM compares and masks, where one instruction would do.
            return ir.keep_if(_FOR_FLOATS_AND_INTS[op][0], a, ir.hidden_zeros())
        case "min" | "max":
            return ir.keep_if(_FOR_FLOATS_AND_INTS[op][a.element != "float"], *args)
        case "abs" | "floor" | "sqrt":
            return ir.intrinsic(op.replace("abs", "fabs"), a)
        case "and" | "or" | "xor":
            return ir.binary(op, ir.spread(a, args[1].wide), ir.spread(args[1], a.wide))
        case "shl" | "shr":
            return ir.binary(op.replace("shr", "lshr"), a, ir.binary("and", args[1], integer(31)))
        case "select":
            return choose(ir, *args)
        case "to_float":
            return ir.cast("sitofp", a, "float")
        case "to_int":
            if not first.fits_an_int:
                a = ir.keep_if("fcmp ogt", a, real(LOWEST_INT))
                a = ir.keep_if("fcmp olt", a, real(HIGHEST_FLOAT_INT))
            return ir.cast("fptosi", a, "i32")
        case "to_bits":
            return stored_bits(ir, a) if first.may_be_nan else ir.cast("bitcast", a, "i32")
        case "from_bits":
            return ir.cast("bitcast", a, "float")
    return ir.as_mask(ir.binary(_FOR_FLOATS_AND_INTS[op][a.element != "float"], *args))


@lru_cache(maxsize=4096)
def constant(kind: Kind, bits: int) -> Operand:
    if kind != "float":
        return integer(bits, ELEMENTS[kind])
    value = float(np.int32(bits).view(np.float32))
    return real(math.nan if math.isnan(value) else value)
