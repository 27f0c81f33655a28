"""The NumPy back end. It defines every operation, and the others are tested against it.

- `min` and `max` give their second argument when either is NaN.
- `to_int` cuts toward zero and saturates. NaN gives the lowest int.
- Shifts use the count's low five bits, and `shr` shifts in zeros.
- Integer `div` rounds down, and gives 0 for a divisor of 0. The lowest int over −1 gives the highest.
- Every NaN is stored, and seen by `to_bits`, as 0x7FC00000.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.field.kernel import ArrayBackend, Kernel
from texelier.field.node import COUNTER, HEIGHT, WIDTH, Carried, Node, X, Y, make
from texelier.field.schedule import Nested, Schedule, Step

LOWEST_INT, HIGHEST_FLOAT_INT = -(2.0**31), 2.0**31 - 128
_BAND_TEXELS = 1 << 15

Values = dict[Node, Any]


def _one_nan(values: Any) -> Any:
    return np.where(np.isnan(values), np.float32("nan"), values)


def _divide(a: Any, b: Any) -> Any:
    if a.dtype.kind == "f":
        return a / b
    return np.minimum(np.floor_divide(a, b, dtype=np.int64), 2**31 - 1).astype(np.int32)


def _to_int(a: Any) -> Any:
    return np.minimum(np.where(a > LOWEST_INT, a, np.float32(LOWEST_INT)), HIGHEST_FLOAT_INT).astype(np.int32)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": _divide,
    "min": lambda a, b: np.where(a < b, a, b),
    "max": lambda a, b: np.where(a > b, a, b),
    "abs": np.abs,
    "floor": np.floor,
    "sqrt": np.sqrt,
    "lt": np.less,
    "le": np.less_equal,
    "eq": np.equal,
    "ne": np.not_equal,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "shl": lambda a, b: (a.view(np.uint32) << (b & 31).view(np.uint32)).view(np.int32),
    "shr": lambda a, b: (a.view(np.uint32) >> (b & 31).view(np.uint32)).view(np.int32),
    "select": np.where,
    "to_float": lambda a: a.astype(np.float32),
    "to_int": _to_int,
    "to_bits": lambda a: _one_nan(a).view(np.int32),
    "from_bits": lambda a: a.view(np.float32),
}


def _from_word(bits: Any, node: Node) -> Any:
    word = np.int32(bits)
    return word.view(np.float32) if node.kind == "float" else word != 0 if node.kind == "bool" else word


def _load(node: Node, values: Values) -> Any:
    image, wrap = node.detail
    texels = values[image]
    x, y = (
        values[index] % side if wrap == "repeat" else np.clip(values[index], 0, side - 1)
        for index, side in zip(node.args, texels.shape[::-1], strict=True)
    )
    return texels[y, x].astype(np.float32 if node.kind == "float" else np.int32)


def _run_nested(step: Nested, values: Values) -> dict[int, Any]:
    node, head = step.node, values[step.node.args[0]]
    results = {slot: values[node.skipped_results[slot]] for slot in step.slots}
    inner = dict(values)
    if node.op == "when":
        if not head.any():
            return results
        _run(step.body, inner)
        return {slot: np.where(head, inner[node.body_results[slot]], results[slot]) for slot in step.slots}
    for index in range(int(head)):
        inner[make("carried", "int", detail=Carried(node.detail, COUNTER))] = np.int32(index)
        for slot, value in results.items():
            inner[make("carried", node.body_results[slot].kind, detail=Carried(node.detail, slot))] = value
        _run(step.body, inner)
        results = {slot: inner[node.body_results[slot]] for slot in step.slots}
    return results


def _run(steps: Sequence[Step], values: Values) -> None:
    for step in steps:
        if isinstance(step, Nested):
            values[step.node] = _run_nested(step, values)
        elif step.op in OPERATIONS:
            values[step] = OPERATIONS[step.op](*[values[arg] for arg in step.args])
        elif step.op == "const":
            values[step] = _from_word(step.detail, step)
        elif step.op == "item":
            values[step] = values[step.args[0]][step.detail]
        elif step.op == "load":
            values[step] = _load(step, values)


def evaluate_numbers(schedule: Schedule, variables: Mapping[str, float]) -> Values:
    """The values of a graph that is the same at every texel."""
    values: Values = {
        node: np.array(variables[node.detail]).astype(np.float32 if node.kind == "float" else np.int32)
        for node in schedule.nodes
        if node.op == "input"
    }
    with np.errstate(all="ignore"):
        _run(schedule.per_pass, values)
    return values


class ReferenceBackend(ArrayBackend):
    def execute(
        self,
        kernel: Kernel,
        variables: NDArray[np.int32],
        images: Sequence[NDArray[Any]],
        targets: Sequence[NDArray[Any]],
    ) -> None:
        width, height = self.size_of(targets[0])
        values: Values = {WIDTH: np.int32(width), HEIGHT: np.int32(height)}
        values |= zip(kernel.images, images, strict=True)
        values |= {
            node: _from_word(bits, node) for node, bits in zip(kernel.variables, variables, strict=True)
        }
        values[X] = np.arange(width, dtype=np.int32)[None]
        rows = max(1, _BAND_TEXELS // width)
        with np.errstate(all="ignore"):
            _run(kernel.schedule.per_pass, values)
            for top in range(0, height, rows):
                band = values | {Y: np.arange(top, min(top + rows, height), dtype=np.int32)[:, None]}
                _run([*kernel.schedule.per_row, *kernel.schedule.per_texel], band)
                for node, target in zip(kernel.values, targets, strict=True):
                    result = _one_nan(band[node]) if node.kind == "float" else band[node]
                    target[top : top + rows] = result.astype(target.dtype)
