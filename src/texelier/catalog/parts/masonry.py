"""Mortar, and the pieces that are set in it."""

from dataclasses import dataclass, replace

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    to_float,
    when,
)
from texelier.patterns import Piece, box, dome, fill, fractal, pores, stroke, warm
from texelier.recipes import Surface


@dataclass(frozen=True, eq=False)
class Outline:
    """The border of one brick, slab or tile, and the harm it has come to. Lengths are in piece widths."""

    local: UV
    inside: Field
    """The distance from the joint, as `bedded` takes it."""
    shoulder: Field
    """How far the rounded edge has fallen away: 0 on the face, and up to 1 at the joint."""
    chip: Field
    """The distance into the scar of a chip, which deepens toward the joint. It is 0 on the sound face."""
    scar: Field
    """How much of the texel that scar covers."""
    crack: Field
    """How much of the texel is open crack."""


def outline(
    piece: Piece,
    rows: Value,
    broken: Value,
    *,
    joint: Value,
    bevel: Value = 0.03,
    slop: Value = 0.5,
    chips: Value = 0.1,
    cracked: Value = 0.0,
) -> Outline:
    """The edges of a piece that is 1 / `rows` wide, set by hand with a `joint` of about that width around it.

    `slop` (0 to 1) shifts and turns it in its place. `chips` is about the size of the largest, and `cracked`
    is the share of pieces that have split. Both follow `broken`, which is signed noise such as `facets`.
    """
    local, edge = piece.local.scaled(rows), piece.edge * rows
    half_width, half_height = piece.half_width * rows, piece.half_height * rows
    x, y = local.u / half_width, local.v / half_height

    def own(stream: int) -> Field:
        return random(piece.id, -30 - stream, -1, 1)

    gap = 0.5 * joint * maximum(1 + slop * 0.5 * (own(0) * x + own(1) * y + own(2) * x * y + own(3)), 0.1)
    corner = scramble(piece.id, -40 - (x > 0) - 2 * (y > 0))
    radius = minimum(gap + bevel * random(corner, 0, 0.3, 1.8), 0.9 * minimum(half_width, half_height))
    inside = minimum(edge, -box(local, half_width, half_height, radius)) - gap + 0.3 * slop * bevel * broken

    # Corners break off along a slanting line, most by little and a few by a lot. Sides flake here and there.
    slant = random(corner, 1, 0.2, 0.8)
    from_corner = mix(half_width - abs(local.u), half_height - abs(local.v), slant) - gap
    chips *= 0.35 + own(4) ** 2
    knocked = chips * (1.3 * random(corner, 2) ** 3 + 0.4 * broken) - from_corner
    chip = maximum(knocked, chips * (1.5 * broken - 0.2) - inside)

    across = local.u + local.v * own(5) + 0.6 * half_width * own(6) + 0.09 * broken
    width = maximum(0.004 + 0.003 * own(7) * y + 0.005 * broken, 0.0)
    crack = when(random(piece.id, -39) < cracked, stroke(across, width, local), 0.0)

    # A texel that is wider than the joint takes in the next piece too, and only a part of the shoulder.
    texel = local.footprint
    shoulder = (1 - dome(inside / (bevel + texel))) * (bevel / (bevel + texel)) ** 2
    inside += texel * fill(edge + gap, local) - 0.25 * maximum(chip, 0.0)
    scar = fill(-chip, local) * chips / (chips + texel)
    return Outline(local, inside, shoulder, maximum(chip, 0.0), scar, crack)


def mortar(uv: UV, rows: Value, seed: Value, color: RGB, level: Value = 0.3) -> Surface:
    """Sandy mortar or grout about the height `level`, for pieces that are 1 / `rows` wide."""
    lumps = fractal(uv, rows * 3, 3, scramble(seed, -1), gain=0.8)
    sand = fractal(uv, rows * 28, 2, scramble(seed, -2), gain=1.0)
    rough = uv.shifted(0.012 * sand / rows, 0.02 * lumps / rows)
    pale, dark = pores(rough, rows * 13, scramble(seed, -3), 0.7), pores(rough, rows * 9, scramble(seed, -4))
    return Surface(
        height=level + 0.08 * lumps + 0.025 * sand + 0.05 * pale - 0.06 * dark,
        albedo=warm(color, 0.05 * lumps) * exp2(0.55 * sand + 0.4 * lumps + 0.6 * pale - 1.4 * dark),
        roughness=0.95,
    )


def bedded(piece: Surface, bed: Surface, inside: Value, uv: UV) -> Surface:
    """`piece` where `inside` is positive, with `bed` around it and over whatever lies below its level.

    `inside` is a distance in the units of `uv`. Give both in piece widths, as `local.scaled(rows)` does.
    The result keeps the `height_scale` and `emissive_intensity` of `piece`, and its id wherever it shows.
    """
    blank = replace(piece, height=0.0, albedo=RGB(0, 0, 0), roughness=0.0)
    face = when(inside > -uv.footprint, piece, blank)
    shown = fill(-to_float(inside), uv) * clamp(0.5 + (face.height - bed.height) * 25)
    bed = replace(bed, height_scale=piece.height_scale, emissive_intensity=piece.emissive_intensity)
    return when(shown < 1, mix(bed, face, shown), face)
