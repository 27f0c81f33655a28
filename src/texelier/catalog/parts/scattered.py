"""Loose pieces that lie on the ground and on one another: stones, chips, leaves and glints."""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, sin
from typing import Generic, NamedTuple, TypeVar

from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.field.bundles import map_bundles
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3, ROOT_5
from texelier.patterns import dot, spots, visibility, warp, whole

C = TypeVar("C")


@dataclass(frozen=True, eq=False)
class Strewn:
    """The piece whose cell a texel lies in."""

    id: Field
    local: UV
    """The texel's position in the piece's own turned frame. Draw only within radius 1."""
    radius: Field
    """That radius, in tile widths."""
    within: Field
    """Whether the piece exists and the texel is inside its radius."""
    sharpness: Field
    """1, falling to 0 where pieces are too small for the texels."""

    def trait(self, index: int, reach: float = 1.0) -> Field:
        """One of the piece's own numbers, within ±`reach`. Much cheaper than `random`."""
        return _trait(self.id, index, reach)


def _trait(bits: Field, index: int, reach: Value = 1.0) -> Field:
    return to_float(bits * (pow(ROOT_5, index + 1, 2**32))) * (reach * 2.0**-31)


def strew(
    uv: UV, count: Value, seed: Value, share: Value = 1.0, smallest: Value = 0.6, jitter: Value = 1.0
) -> Strewn:
    """One sheet of pieces that never touch, in `share` of a grid's cells. Lay several sheets for a heap.

    Pieces run from `smallest` of a cell to all of it, and each wanders as far as its size leaves room for.
    """
    # The bound lets the compiler convert to ints with no guard.
    count, key = minimum(whole(count), 2.0**24), scramble(seed)
    # Sheets start at their own place, run either way and slide each row, so that no grid shows.
    u, v = select((key & 1) == 0, (uv.u, uv.v), (uv.v, uv.u))
    down = fract(v + random(key)) * count
    row = floor(down)
    row_bits = (to_int(row) * GOLDEN ^ key) * ROOT_2
    row_bits ^= row_bits >> 15
    along = fract(u + _trait(row_bits, 0, jitter)) * count
    column = floor(along)
    bits = (to_int(column) * ROOT_3 + row_bits) * GOLDEN
    bits = (bits ^ bits >> 15) * ROOT_2
    bits ^= bits >> 13

    radius = 0.25 + 0.25 * smallest + _trait(bits, 20, 0.25 - 0.25 * smallest)
    room = (0.5 - radius) * jitter
    x = along - column - 0.5 + _trait(bits, 21) * room
    y = down - row - 0.5 + _trait(bits, 22) * room
    toward_x, toward_y = _trait(bits, 23), _trait(bits, 24)
    zoom = 1 / (radius * sqrt(toward_x * toward_x + toward_y * toward_y + 1e-9))
    texel = uv.footprint * count
    local = UV(
        (x * toward_x + y * toward_y) * zoom,
        (y * toward_x - x * toward_y) * zoom,
        texel / radius,
        texel / radius,
    )
    within = (x * x + y * y < radius * radius) & (_trait(bits, 25) < 2 * share - 1)
    return Strewn(bits, local, radius * (1 / count), within, visibility(1.2 * texel))


def jostled(uv: UV, count: Value, seed: Value) -> UV:
    """`uv` pushed about just enough to hide the rows in dense sheets of `count` pieces."""
    return warp(uv, 0.45 / count, seed, count * 0.15, 1)


class Coat(NamedTuple):
    """What a piece, or the ground below it, looks like at a texel."""

    height: Value
    albedo: RGB
    roughness: Value


@dataclass(frozen=True, eq=False)
class Drawn(Generic[C]):
    coat: C
    """A `Coat`, or any other values that are worth blending."""
    cover: Value
    """How much of the texel the piece hides."""
    shade: Value
    """How much of the sky it takes from what lies below. Let it fade out by the piece's radius."""


_State = tuple[Value, Value, C, Value]
"""How much of the texel is still clear, the sky above it, the blended coat and the blended sky."""


def heap(
    sheets: Value,
    place: Callable[[Field], Strewn],
    draw: Callable[[Field, Strewn], Drawn[C]],
    ground: C,
    *,
    broad: bool = False,
) -> tuple[C, Field]:
    """Sheets of pieces over `ground`, sheet 0 on top, and the share of the sky that the texel sees.

    It works from the top down, so that hidden pieces cost next to nothing. With `broad` it looks harder for
    work to skip, which pays where pieces are dozens of texels wide.
    """
    nothing: C = map_bundles(lambda _: 0.0, ground)

    def add(state: _State[C], coat: C, cover: Value, shade: Value) -> _State[C]:
        clear, sky, total, seen = state
        part = clear * cover
        total = map_bundles(lambda before, value: before + value * part, total, coat)
        return clear - part, sky * (1 - shade), total, seen + sky * part

    def lay(sheet: Field, state: _State[C]) -> _State[C]:
        piece, clear = place(sheet), state[0]
        drawn = draw(sheet, piece)
        coat = when(clear * drawn.cover > 0, drawn.coat, nothing) if broad else drawn.coat
        laid = when(piece.within & (clear > 0), add(state, coat, drawn.cover, drawn.shade), state)
        return when(clear > 0, laid, state) if broad else laid

    start: _State[C] = (1.0, 1.0, nothing, 0.0)
    _, _, coat, seen = add(loop(sheets, lay, start), ground, 1.0, 0.0)
    return coat, to_float(seen)


class Stone(NamedTuple):
    cover: Field
    shade: Field
    crown: Field
    """Height above its own waist: 0 at the outline and up to about 1."""
    inside: Field
    """0 at the outline, 1 in the middle and below 0 outside."""


def stone(piece: Strewn, angularity: Value, roughen: Value = 0.0, plumpness: Value = 1.0) -> Stone:
    """A pebble at `angularity` 0, and a broken chip at 1. `roughen` is a noise that eats at its outline."""
    x, y = piece.local.u, piece.local.v * (1.22 + piece.trait(0, 0.22))
    # Five leaning sides. The nearest gives a chip's outline, and a blend of them all a pebble's.
    nearest: Value = 0.0
    blend: Value = 0.0
    for side in range(5):
        toward_x = 1.42 * cos(side * TAU / 5) + piece.trait(1 + side, 0.42)
        toward_y = 1.42 * sin(side * TAU / 5) + piece.trait(6 + side, 0.42)
        reach = maximum(x * toward_x + y * toward_y, 0.0)
        nearest, blend = maximum(nearest, reach), blend + reach * reach
    squared = piece.local.u**2 + piece.local.v**2
    is_worn = to_float(angularity) < 1
    outward = when(is_worn, mix(sqrt(blend * 0.72), nearest, angularity), nearest)
    inside = 1 - maximum(outward + roughen, sqrt(squared) * 1.08)

    ridge = abs(x * piece.trait(11) + y * piece.trait(12) + piece.trait(13, 0.2))
    lean = x * piece.trait(14) + y * piece.trait(15)
    depth = clamp(inside)
    broken = minimum(depth * (2.2 + lean) * plumpness, 0.85 - 0.75 * ridge + 0.45 * lean)
    curve = minimum(depth * (2 - depth), 1)
    worn = mix(curve, sqrt(curve), 0.6 * plumpness) * (0.85 + 0.3 * lean - 0.15 * ridge)
    cover = clamp(0.5 + inside / (1.5 * piece.local.du))
    shade = clamp(1 + 2 * inside) * clamp(3.5 - 3.5 * squared)
    return Stone(cover, shade, when(is_worn, mix(worn, broken, angularity), broken), inside)


def glints(uv: UV, count: Value, seed: Value, share: Value) -> tuple[Field, Field]:
    """Specks of all sizes in `share` of the cells: how much of the texel one covers, and its id."""
    speck = spots(uv, count, seed, 0.62)
    radius = select(random(speck.id) < share, 0.06 + 0.13 * random(speck.id, 1) ** 2, 0.0)
    return dot(speck.local, radius), speck.id
