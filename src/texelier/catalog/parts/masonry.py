"""Mortar, and the pieces that are set in it."""

from dataclasses import replace

from texelier.field import RGB, UV, Value, exp2, maximum, mix, scramble, smoothstep, when
from texelier.patterns import fill, fractal, noise
from texelier.recipes import Surface


def mortar(uv: UV, rows: Value, seed: Value, color: RGB, level: Value = 0.3) -> Surface:
    """Sandy mortar or grout about the height `level`, for pieces that are 1 / `rows` wide."""
    lumps = fractal(uv, rows * 5, 3, scramble(seed, -1), gain=0.7)
    sand = fractal(uv, rows * 45, 2, scramble(seed, -2), gain=0.8)
    grit = noise(uv, rows * 28, scramble(seed, -3)) + 0.3 * sand
    pale, dark = smoothstep(0.5, 0.7, grit), smoothstep(-0.5, -0.7, grit)
    return Surface(
        height=level + 0.07 * lumps + 0.03 * sand + 0.04 * pale,
        albedo=color * exp2(0.6 * sand + 0.45 * lumps + 0.5 * pale - 0.8 * dark),
        roughness=0.95,
    )


def bedded(piece: Surface, bed: Surface, inside: Value, uv: UV) -> Surface:
    """`piece` where `inside` is positive, with `bed` around it and over whatever lies below its level.

    `inside` is a distance in the units of `uv`. Give both in piece widths, as `local.scaled(rows)` does.
    The result keeps the `height_scale` and `emissive_intensity` of `piece`.
    """
    blank = replace(piece, height=0.0, albedo=RGB(0, 0, 0), roughness=0.0)
    face = when(inside > -uv.footprint, piece, blank)
    shown = fill(maximum(-inside, (bed.height - face.height) * 0.1), uv)
    bed = replace(bed, height_scale=piece.height_scale, emissive_intensity=piece.emissive_intensity)
    return when(shown < 1, mix(bed, face, shown), face)
