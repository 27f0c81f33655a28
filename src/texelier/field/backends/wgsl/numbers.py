"""Work out a shader's uniforms on the host, to the same bits as the reference back end.

A bake has hundreds, and walking their graph takes longer than queueing all its passes. So the graph is
written out once as a Python function on NumPy scalars.
"""

from collections.abc import Iterator, Mapping, Sequence
from struct import Struct
from typing import Any

import numpy as np

from texelier.field.backends.reference import OPERATIONS
from texelier.field.node import COUNTER, HEIGHT, WIDTH, Carried, Node, make
from texelier.field.schedule import Nested, Step, schedule

# Many times quicker on scalars than the reference's array functions, which do all other operations.
_FORMS = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "lt": "{} < {}",
    "and": "{} & {}",
    "xor": "{} ^ {}",
    "min": "{0} if {0} < {1} else {1}",
    "max": "{0} if {0} > {1} else {1}",
    "select": "{1} if {0} else {2}",
    "shr": "as_int((int({}) & 0xFFFFFFFF) >> (int({}) & 31))",
    "to_float": "as_float({})",
    "to_int": "as_int({0}) if -2e9 < {0} < 2e9 else op_to_int({0})",
}
_WORDS = {"float": "f", "int": "i", "bool": "?3x"}


def _as_int(value: float) -> np.int32:
    return np.int32((int(value) + 2**31) % 2**32 - 2**31)


class Numbers:
    """Called with the variables and a pass's size, gives a 32-bit word for each of `nodes`."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._names = {WIDTH: "width", HEIGHT: "height"}
        self._scope: dict[str, Any] = {f"op_{op}": function for op, function in OPERATIONS.items()}
        self._scope |= {"as_float": np.float32, "as_int": _as_int, "as_bool": np.bool_}
        self._words = Struct("=" + "".join(_WORDS[node.kind] for node in nodes))
        self.nbytes = self._words.size
        body = [*self._lines(schedule(nodes).per_pass), f"return [{', '.join(map(self._name, nodes))}]"]
        exec("\n ".join(["def numbers(given, width, height):", *body]), self._scope)

    def __call__(self, variables: Mapping[str, float], width: int, height: int) -> bytes:
        with np.errstate(all="ignore"):
            return self._words.pack(*self._scope["numbers"](variables, np.int32(width), np.int32(height)))

    def _name(self, node: Node) -> str:
        if node.op == "item":
            return f"{self._name(node.args[0])}_{node.detail}"
        return self._names.setdefault(node, f"v{len(self._names)}")

    def _lines(self, steps: Sequence[Step]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Nested):
                yield from self._nested(step)
                continue
            name, args = self._name(step), [self._name(arg) for arg in step.args]
            if step.op == "const":
                word = np.int32(step.detail)
                self._scope[name] = {"float": word.view(np.float32), "int": word, "bool": word != 0}[
                    step.kind
                ]
            elif step.op == "input":
                # A variable's name is a user's text, so it stays out of the source.
                self._scope[f"{name}_key"] = step.detail
                yield f"{name} = as_{step.kind}(given[{name}_key])"
            elif (step.op, step.kind) == ("div", "float"):
                yield "{} = {} / {}".format(name, *args)
            elif step.op in _FORMS:
                yield f"{name} = {_FORMS[step.op].format(*args)}"
            elif step.op in OPERATIONS:
                yield f"{name} = op_{step.op}({', '.join(args)})"

    def _nested(self, step: Nested) -> Iterator[str]:
        node, name = step.node, self._name
        results = ", ".join(f"{name(node)}_{slot}" for slot in step.slots)
        yield f"{results} = {', '.join(name(node.skipped_results[slot]) for slot in step.slots)}"
        if node.op == "when":
            yield f"if {name(node.args[0])}:"
        else:
            counter = make("carried", "int", detail=Carried(node.detail, COUNTER))
            yield f"for {name(counter)} in map(as_int, range({name(node.args[0])})):"
            for slot in step.slots:
                state = make("carried", node.body_results[slot].kind, detail=Carried(node.detail, slot))
                yield f" {name(state)} = {name(node)}_{slot}"
        yield from (f" {line}" for line in self._lines(step.body))
        yield f" {results} = {', '.join(name(node.body_results[slot]) for slot in step.slots)}"
