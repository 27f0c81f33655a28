from collections.abc import Callable
from typing import Literal, NamedTuple

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import along_v
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
    loop,
    maximum,
    mix,
    random,
    rounded,
    scramble,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import fill, fractal, saturate, spots, stroke, vary, warp, wave, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

Rule = Callable[[Field, Field], Field]

# Threads to a repeat, and whether the warp is on top at a column and row.
_WEAVES: dict[str, tuple[int, Rule]] = {
    "plain": (2, lambda column, row: fract((column + row) * 0.5) < 0.25),
    "twill": (4, lambda column, row: fract((column + row) * 0.25) < 0.4),
    "satin": (5, lambda column, row: fract((2 * column + row + 0.5) * 0.2) > 0.2),
    "basket": (4, lambda column, row: fract((floor(column * 0.5) + floor(row * 0.5)) * 0.5) < 0.25),
}


class Fabric(SurfaceRecipe):
    """Woven cloth: uneven, twisted yarns passing over and under, with stray fibres."""

    seed: int = param.seed(29)
    weave: Literal["plain", "twill", "satin", "basket"] = param.choice("plain", "The order of the crossings.")
    thread_count: int = param.integer(24, 8, 64, "Threads across the tile, snapped to the weave's repeat.")
    thread_width: float = param.number(0.85, 0.3, 0.98, "A thread's width, as a share of its spacing.")
    weave_contrast: float = param.number(0.6, 0, 1, "How far threads rise and dip at the crossings.")
    fuzz: float = param.number(0.35, 0, 1, "From smooth, even thread to hairy, lumpy yarn.")
    color_warp: Color = param.color(0.55, 0.36, 0.24, "Colour of the vertical threads.")
    color_weft: Color = param.color(0.62, 0.44, 0.3, "Colour of the horizontal threads.")
    normal_strength: float = param.normal_strength(3.0)

    presets = {
        "burlap": {
            "thread_count": 28,
            "thread_width": 0.62,
            "fuzz": 0.95,
            "color_warp": (0.46, 0.33, 0.17),
            "color_weft": (0.52, 0.39, 0.22),
        },
        "denim": {
            "weave": "twill",
            "thread_count": 64,
            "thread_width": 0.95,
            "fuzz": 0.5,
            "color_warp": (0.02, 0.042, 0.11),
            "color_weft": (0.1, 0.16, 0.28),
        },
        "silk": {
            "weave": "satin",
            "thread_count": 60,
            "thread_width": 0.98,
            "weave_contrast": 0.7,
            "fuzz": 0.0,
            "color_warp": (0.42, 0.025, 0.05),
            "color_weft": (0.3, 0.02, 0.04),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        repeat, on_top = _WEAVES[p.weave]
        count = repeat * whole(p.thread_count / repeat)
        slack = warp(uv, (0.08 + 0.4 * p.fuzz) / count, p.seed, count / 6, 3, gain=0.55)
        upright = _yarn(p, slack, count, p.seed + 1, p.color_warp, on_top)
        level = _yarn(
            p, slack.swapped(), count, p.seed + 2, p.color_weft, lambda row, column: ~on_top(column, row)
        )

        # Each yarn shades the other where it passes over it.
        above = smoothstep(-0.04, 0.04, upright.lift - level.lift)
        under, over = mix((upright, level), (level, upright), above)
        gap = _Yarn(0.0, (p.color_warp + p.color_weft) * (0.035 + 0.08 * p.fuzz), 0.0, 0.0, 0.0)
        shaded = under._replace(
            color=under.color * exp2(-0.9 * over.near * clamp(2 * (over.lift - under.lift)))
        )
        cloth = mix(mix(gap, shaded, under.cover), over, over.cover)

        nap = fractal(uv, count * 7, 2, p.seed + 3, gain=0.9)
        faded = fractal(uv, 4, 2, p.seed + 4, gain=0.7)
        hair = _stray_fibres(slack, count, p.seed + 5, p.fuzz)
        color = cloth.color * exp2(0.1 * faded + (0.06 + 0.6 * p.fuzz**0.7) * nap)
        return Surface(
            height=mix(cloth.height + 0.07 * p.fuzz * nap + 0.04 * faded, 0.85, 0.3 * hair),
            albedo=mix(color, saturate(p.color_warp + p.color_weft, 0.85) * 0.6, 0.7 * hair),
            roughness=0.46 + 0.5 * p.fuzz**0.3 - 0.16 * cloth.height + 0.06 * nap,
            height_scale=p.normal_strength * 0.16 / count,
        )


class _Yarn(NamedTuple):
    height: Value
    color: RGB
    cover: Value
    near: Value
    """As `cover`, spread out to the sides."""
    lift: Value
    """From 0 where it passes under to 1 where it passes over."""


def _yarn(p: Inputs, uv: UV, count: Field, seed: Field, dye: RGB, on_top: Rule) -> _Yarn:
    """The threads that run along v."""
    at = uv.at(fract(uv.u), fract(uv.v)).scaled(count)
    column, row = floor(at.u), floor(at.v - 0.5)
    thread = scramble(seed, column)
    lift = mix(
        to_float(on_top(column, row)), to_float(on_top(column, row + 1)), smoothstep(0, 1, at.v - 0.5 - row)
    )
    long, middling, short = (along_v(uv, whole(count / 5) * 2**n, thread, n) for n in range(3))
    slub = 0.76 * long + 0.53 * middling + 0.37 * short
    stray = along_v(uv, count / 2, thread, 3)

    half = (
        0.5 * p.thread_width * (0.9 + 0.18 * lift - 0.3 * p.fuzz * (1 - lift) + (0.08 + 0.6 * p.fuzz) * slub)
    )
    half = clamp(half, 0.05, 0.5)
    off = at.u - column - 0.5 - clamp(stray * 0.9, -1, 1) * (0.5 - half)
    side = clamp(off / half, -1, 1)
    # Fibres wind round the yarn, so they cross its face at a slant that steepens toward its sides.
    wound = (side + 0.3 * side**3) * half
    spun = UV(wound / count + random(thread, 2), uv.v + wound * 2.2 / count, uv.du * 2, uv.dv)
    fibre = fractal(spun, (count * 1.3, count * 2.8), 3, seed + 8, gain=0.9)
    ply = wave(spun.v * rounded(count * 1.15) + random(thread, 3) + 0.6 * stray, at.du * 2.5)
    round_ = sqrt(1 - 0.92 * side * side)
    edge = abs(off) - half - (0.02 + 0.14 * p.fuzz) * (fibre + 0.5 * ply)
    color = vary(dye, thread, 0.08 + 0.25 * p.fuzz, 0.03) * exp2(0.42 * fibre + 0.12 * ply + 0.35 * slub)
    return _Yarn(
        height=0.32 + 0.6 * p.weave_contrast * (lift - 0.4) + 0.3 * round_ + 0.045 * fibre + 0.03 * ply,
        color=saturate(color, 1.12) * (0.38 + 0.33 * round_ + 0.24 * lift),
        cover=fill(edge, at, 0.16 * p.fuzz),
        near=smoothstep(0.3, -0.05, edge),
        lift=lift,
    )


def _stray_fibres(uv: UV, count: Field, seed: Field, share: Field) -> Field:
    """Short curled hairs that lie across the weave, in several layers so that they cross."""

    def add_layer(layer: Field, total: Field) -> Field:
        key = scramble(seed, layer)
        hair = spots(uv.shifted(random(key, 1), random(key, 2)), count / (2.8 - 0.4 * layer), key, 0.2)
        bits = scramble(hair.id)
        at = hair.local.rotated(dice(bits, 0, 0, 3.1))
        curl = at.v + at.u * at.u * (dice(bits, 1, -1.5, 1.5) + at.u * dice(bits, 2, -5, 5))
        line = stroke(curl, 0.007 + 0.0015 * layer, at) * smoothstep(0.4, 0.25, at.radius)
        return when((dice(bits, 3) < 2.4 * share) & (hair.local.radius < 0.4), maximum(total, line), total)

    return loop(4, add_layer, 0.0)
