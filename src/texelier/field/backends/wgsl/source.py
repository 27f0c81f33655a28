"""Translate a kernel to WGSL.

Values that are the same for the whole pass are worked out on the host and reach the shader as uniforms. They
then match the CPU's to the bit, and passes that differ only in such values share one shader.

An image is an `r32uint` texture with a word for each texel. Past `tile` texels a side it is an array, with a
layer for each tile. Binding 0 holds the uniforms: the `Tiling` of the targets and of each image, then the
numbers. The images' textures follow, then the targets'. A target that no pass reads may have a format for
sampling.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from texelier.field.image import storage_of
from texelier.field.kernel import Kernel
from texelier.field.node import COUNTER, HEIGHT, WIDTH, Carried, Node, X, Y, make, walk
from texelier.field.schedule import Nested, Step

GROUP_SIDE = 8

_TYPES = {"float": "f32", "int": "i32", "bool": "bool"}
_INFIX = {"add": "+", "sub": "-", "mul": "*", "div": "/", "and": "&", "or": "|", "xor": "^"}
_INFIX |= {"lt": "<", "le": "<=", "eq": "==", "ne": "!="}
_FORMS = {op: f"{{0}} {sign} {{1}}" for op, sign in _INFIX.items()} | {
    "min": "select({1}, {0}, {0} < {1})",
    "max": "select({1}, {0}, {0} > {1})",
    "abs": "abs({0})",
    "floor": "floor({0})",
    "sqrt": "sqrt({0})",
    "shl": "{0} << u32({1} & 31)",
    "shr": "bitcast<i32>(bitcast<u32>({0}) >> u32({1} & 31))",
    "select": "select({2}, {1}, {0})",
    "to_float": "f32({0})",
    "to_int": "i32({0})",
    "to_bits": "bitcast<i32>({0})",
    "from_bits": "bitcast<f32>({0})",
}
_FORMS_BY_KIND = {
    ("div", "int"): "int_quotient({0}, {1})",
    ("min", "int"): "min({0}, {1})",
    ("max", "int"): "max({0}, {1})",
    ("xor", "bool"): "{0} != {1}",
}
_SIDES = {make("to_float", "float", (side,)) for side in (WIDTH, HEIGHT)}
_TEXELS = {"r32uint": "vec4u({})", "rgba8unorm": "unpack4x8unorm({})", "r32float": "vec4f(f32({}) / 65535.0)"}
_KINDS = {False: "2d", True: "2d_array"}
_MASKS = {"uint16": " & 0xffffu", "uint8": " & 0xffu"}

_HELPERS = """
fn int_quotient(a: i32, b: i32) -> i32 {
    let cut = a / select(b, 1, b == 0);
    return select(cut - i32((cut * b != a) & ((a < 0) != (b < 0))), 0, b == 0);
}

// A card's division may fall just short of a whole quotient, which would break every wrapped lattice.
fn float_quotient(a: f32, b: f32) -> f32 {
    let nearest = floor(a / b + 0.5);
    return select(floor(a / b), nearest, nearest * b == a);
}

fn leading_bits(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) & 0xffffe000u);
}

// Texel centres often lie right on a cell's border, so they must round as on the CPU. Each part of the
// quotient has 11 bits and so multiplies exactly with a side of up to 8192.
fn over_side(a: f32, side: f32) -> f32 {
    let high = leading_bits(a / side);
    let low = leading_bits(a / side - high);
    return (high + low) + (a - high * side - low * side) / side;
}

fn repeated(at: vec2i, image: Tiling) -> vec2u {
    return (bitcast<vec2u>(at) + image.whole_turns) % image.size;
}

fn clamped(at: vec2i, image: Tiling) -> vec2u {
    return min(vec2u(max(at, vec2i(0))), image.size - 1u);
}

fn layer(at: vec2u, image: Tiling) -> u32 {
    return image.first_layer + at.y / TILE * image.tiles_across + at.x / TILE;
}

struct Tiling {
    size: vec2u,
    whole_turns: vec2u,
    tiles_across: u32,
    @size(12) first_layer: u32,
}
"""


def tiling_words(width: int, height: int, tile: int, first_layer: int = 0) -> list[int]:
    """A `Tiling`. Its `whole_turns` make an index positive without moving it in a repeating image."""
    turns = (2**31 // side * side for side in (width, height))
    return [width, height, *turns, -(-width // tile), first_layer, 0, 0]


class Target(NamedTuple):
    """One of a kernel's values, and the texture that takes it."""

    slot: int
    format: str
    layered: bool


class Shader(NamedTuple):
    source: str
    numbers: list[Node]
    """What the host must work out, in the order of the uniforms."""


def _literal(node: Node) -> str | None:
    if node.kind != "float":
        return f"i32({node.detail})" if node.kind == "int" else str(bool(node.detail)).lower()
    value = np.int32(node.detail).view(np.float32)
    return f"({float(value)!r}f)" if np.isfinite(value) else None


class _Translation:
    def __init__(self, kernel: Kernel, layered: Sequence[bool]) -> None:
        self.kernel, self.layered = kernel, layered
        self.lines: list[str] = []
        self.numbers: dict[Node, int] = {}
        self.names = {X: "x", Y: "y"}
        loaded: set[Node] = set()
        self.on_host: set[Node] = set()
        for node in walk(kernel.values):
            if node.op == "load" or not loaded.isdisjoint(node.args):
                loaded.add(node)
            elif node.varies_with <= {"pass"}:
                self.on_host.add(node)

    def name(self, node: Node) -> str:
        return self.names.setdefault(node, f"v{len(self.names)}")

    def operand(self, node: Node) -> str:
        if node.op == "const" and (literal := _literal(node)):
            return literal
        if node not in self.on_host:
            return self.name(node)
        row, column = divmod(self.numbers.setdefault(node, len(self.numbers)), 4)
        word = f"given.numbers[{row}].{'xyzw'[column]}"
        return f"({word} != 0u)" if node.kind == "bool" else f"bitcast<{_TYPES[node.kind]}>({word})"

    def expression(self, node: Node) -> str:
        if node.op == "item":
            return f"{self.name(node.args[0])}_{node.detail}"
        if node.op == "floor" and node.args[0].op == "div" and node.args[0].args[1] not in _SIDES:
            # The operands are in scope wherever their quotient is.
            return "float_quotient({}, {})".format(*map(self.operand, node.args[0].args))
        args = [self.operand(arg) for arg in node.args]
        if node.op == "div" and node.args[1] in _SIDES:
            return "over_side({}, {})".format(*args)
        if node.op != "load":
            return _FORMS_BY_KIND.get((node.op, node.kind), _FORMS[node.op]).format(*args)
        index, at = self.kernel.images.index(node.detail[0]), f"{self.name(node)}_at"
        layout, wrapped = (
            f"given.images[{index + 1}]",
            "repeated" if node.detail[1] == "repeat" else "clamped",
        )
        self.lines.append(f"let {at} = {wrapped}(vec2i({args[0]}, {args[1]}), {layout});")
        texture = min(index, len(self.layered) - 1)
        place = f"{at} % TILE, layer({at}, {layout})" if self.layered[texture] else at
        texel = f"textureLoad(image{texture}, {place}, 0).x"
        return f"bitcast<{_TYPES[node.kind]}>({texel}{_MASKS.get(storage_of(node.detail[0]), '')})"

    def steps(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if isinstance(step, Nested):
                if step.node not in self.on_host:
                    self.nested(step)
            elif step.args and step not in self.on_host:
                self.lines.append(f"let {self.name(step)} = {self.expression(step)};")

    def nested(self, step: Nested) -> None:
        node, write = step.node, self.lines.append
        name, head = self.name(node), self.operand(node.args[0])
        for slot in step.slots:
            write(f"var {name}_{slot} = {self.operand(node.skipped_results[slot])};")
        if node.op == "when":
            write(f"if {head} {{")
        else:
            write(f"for (var {name} = 0; {name} < {head}; {name}++) {{")
            # Copied, so that the states all move on together.
            write(f"let {self.name(make('carried', 'int', detail=Carried(node.detail, COUNTER)))} = {name};")
            for slot in step.slots:
                state = make("carried", node.body_results[slot].kind, detail=Carried(node.detail, slot))
                write(f"let {self.name(state)} = {name}_{slot};")
        self.steps(step.body)
        for slot in step.slots:
            write(f"{name}_{slot} = {self.operand(node.body_results[slot])};")
        write("}")


def translate(kernel: Kernel, targets: Sequence[Target], layered: Sequence[bool], tile: int) -> Shader:
    """The shader that fills `targets`.

    `layered` says of each texture that it reads whether it is an array. Further images share the last.
    """
    code, plan = _Translation(kernel, layered), kernel.schedule
    code.steps([*plan.per_pass, *plan.per_row, *plan.per_texel])
    for index, format, tiled in targets:
        word = f"bitcast<u32>({code.operand(kernel.values[index])}){_MASKS.get(kernel.storages[index], '')}"
        place = "id.xy, id.z" if tiled else "id.xy"
        code.lines.append(f"textureStore(target{index}, {place}, {_TEXELS[format].format(word)});")
    bindings = [
        "var<uniform> given: Given",
        *(f"var image{index}: texture_{_KINDS[tiled]}<u32>" for index, tiled in enumerate(layered)),
        *(f"var target{t.slot}: texture_storage_{_KINDS[t.layered]}<{t.format}, write>" for t in targets),
    ]
    source = [
        f"const TILE = {tile}u;",
        f"struct Given {{ images: array<Tiling, {len(kernel.images) + 1}>,",
        f"numbers: array<vec4u, {len(code.numbers) // 4 + 1}> }}",
        *(f"@group(0) @binding({index}) {binding};" for index, binding in enumerate(bindings)),
        _HELPERS,
        f"@compute @workgroup_size({GROUP_SIDE}, {GROUP_SIDE})",
        "fn main(@builtin(global_invocation_id) id: vec3u) {",
        "let across = given.images[0].tiles_across;",
        "let place = vec2u(id.z % across, id.z / across) * TILE + id.xy;",
        "if any(place >= given.images[0].size) || any(id.xy >= vec2u(TILE)) { return; }",
        "let x = i32(place.x); let y = i32(place.y);",
        # A texture that only other targets read must still be in the shader's layout.
        *(f"_ = image{index};" for index in range(len(layered))),
        *code.lines,
        "}",
    ]
    return Shader("\n".join(source), list(code.numbers))
