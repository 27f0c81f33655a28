"""What can be proved about the floats in a graph, so that a back end may leave out needless guards."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from texelier.field.node import Node, walk


class Range(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    may_be_nan: bool = True

    @property
    def fits_an_int(self) -> bool:
        # Half of int32's range leaves room for all the rounding that these bounds ignore.
        return not self.may_be_nan and self.low > -(2**30) and self.high < 2**30


UNKNOWN = Range()
_FOLLOWED = ("min", "max", "add", "sub", "mul", "floor")


def _range(node: Node, known: dict[Node, Range]) -> Range:
    args = [known.get(arg, UNKNOWN) for arg in node.args]
    match node.op, args:
        case "const", _:
            value = float(np.int32(node.detail).view(np.float32))
            return UNKNOWN if math.isnan(value) else Range(value, value, False)
        case "min", [a, b]:
            return Range(min(a.low, b.low), b.high if a.may_be_nan else min(a.high, b.high), b.may_be_nan)
        case "max", [a, b]:
            return Range(b.low if a.may_be_nan else max(a.low, b.low), max(a.high, b.high), b.may_be_nan)
        case "sub", [a, _] if node.args[1].op == "floor" and node.args[1].args[0] is node.args[0]:
            return Range(0, 1, not a.fits_an_int)
        case "floor", [a]:
            return a._replace(low=a.low - 1)
        case "add" | "sub", [a, b] if a.fits_an_int and b.fits_an_int:
            b = b if node.op == "add" else Range(-b.high, -b.low)
            # Rounding is relative to the terms, which may be far larger than their sum.
            slack = 1e-6 * max(-a.low, a.high, -b.low, b.high)
            return Range(a.low + b.low - slack, a.high + b.high + slack, False)
        case "mul", [a, b] if a.fits_an_int and b.fits_an_int:
            products = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
            return Range(min(products), max(products), False)
    return UNKNOWN


def float_ranges(nodes: Iterable[Node]) -> dict[Node, Range]:
    """A range for each of these floats."""
    known: dict[Node, Range] = {}
    for node in walk(nodes, lambda node: node.args if node.op in _FOLLOWED else ()):
        known[node] = _range(node, known)
    return known
