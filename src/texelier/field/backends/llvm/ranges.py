"""What can be proved about the floats in a graph, so that a back end may leave out needless guards."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from texelier.field.node import Node


class Range(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    may_be_nan: bool = True

    @property
    def fits_an_int(self) -> bool:
        # Half of int32's range leaves room for all the rounding that these bounds ignore.
        return not self.may_be_nan and self.low > -(2**30) and self.high < 2**30


def _range(node: Node, known: dict[Node, Range]) -> Range:
    args = [known.get(arg, Range()) for arg in node.args]
    match node.op, args:
        case "const", _:
            value = float(np.int32(node.detail).view(np.float32))
            return Range() if math.isnan(value) else Range(value, value, False)
        case "min", [a, b]:
            return Range(min(a.low, b.low), b.high if a.may_be_nan else min(a.high, b.high), b.may_be_nan)
        case "max", [a, b]:
            return Range(b.low if a.may_be_nan else max(a.low, b.low), max(a.high, b.high), b.may_be_nan)
        case "sub", _ if node.args[1].op == "floor" and node.args[1].args[0] is node.args[0]:
            return Range(0, 1)
        case "floor", [a]:
            return a._replace(low=a.low - 1)
        case "add", [a, b] if a.fits_an_int and b.fits_an_int:
            # Rounding is relative to the terms, which may be far larger than their sum.
            slack = 1e-6 * max(-a.low, a.high, -b.low, b.high)
            return Range(a.low + b.low - slack, a.high + b.high + slack, False)
        case "mul", [a, b] if a.fits_an_int and b.fits_an_int:
            products = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
            return Range(min(products), max(products), False)
    return Range()


def float_ranges(nodes: Iterable[Node]) -> dict[Node, Range]:
    """A range for each float among `nodes`, which come after their arguments."""
    known: dict[Node, Range] = {}
    for node in nodes:
        if node.kind == "float":
            known[node] = _range(node, known)
    return known
