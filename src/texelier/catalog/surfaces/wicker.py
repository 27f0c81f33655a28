from dataclasses import replace
from typing import Literal

from texelier.field import UV, Field, clamp, exp2, floor, fract, mix, random, scramble, smoothstep
from texelier.patterns import (
    Grid,
    dome,
    fractal,
    grid,
    own_place,
    stroke,
    vary,
    visibility,
    warm,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_ROWS = 32
_STEPS = {"plain": 0.5, "twill": 0.25, "ribbed": 0.0}
"""How far along its wave each row starts from the last."""


class Wicker(SurfaceRecipe):
    """Rods, cane or rush woven across upright stakes: baskets, garden furniture and tatami."""

    seed: int = param.seed(0)
    weave: Literal["plain", "twill", "ribbed"] = param.choice(
        "plain", "Whether rows dip behind the stakes by turns, in diagonals or all in line."
    )
    span: float = param.number(4.0, 1, 10, "Distance between stakes, in strands' widths.", limit=30)
    strands: int = param.integer(1, 1, 4, "Strands that are woven side by side as one.", limit=8)
    roundness: float = param.number(1.0, 0, 1, "From flat splints to round rods.")
    gap: float = param.number(0.12, 0, 0.5, "Space between strands, as a share of their width.")
    color: Color = param.color("#b08850", "Colour of the strands.")
    variation: float = param.number(0.5, 0, 1, "How much the strands differ in colour.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("7mm", "Width of a strand.", count=_ROWS)

    revision = 2
    tags = param.tags(
        "wicker basket woven weave willow cane",
        rattan="garden furniture dark",
        splint="palm flat",
        tatami="mat rush straw japanese floor",
    )
    presets = {
        "rattan": {"tile": "34cm", "strands": 3, "span": 5, "roundness": 0.6, "color": "#5c4030"},
        "splint": {"tile": "36cm", "feature_size": "15mm", "weave": "twill", "span": 2, "roundness": 0.1,
                   "gap": 0.06, "color": "#ccb07c"},
        "tatami": {"tile": "45cm", "feature_size": "2mm", "weave": "ribbed", "span": 4, "gap": 0.04,
                   "variation": 0.4, "color": "#ccbc78"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `cloth` are in strands.
        cloth = uv.rescaled(_ROWS)
        slack = fractal(cloth, (0.07, 0.12), 3, p.seed + 1)
        beaten = cloth.shifted(0.25 * slack, 0.4 * p.roundness * slack)
        # A cell is one strand high, and as long as its wave: over one stake and behind the next.
        weave = grid(beaten, (0.5 / p.span, 1), multiple=(1, 4 * p.strands))
        strand, between = _strands(p, weave, cloth)
        stake = _stakes(p, weave, cloth)
        front = clamp(0.5 + (stake.height - strand.height) / (0.03 + 0.3 * cloth.footprint))
        woven = mix(mix(strand, _hollow(strand), between), stake, front)
        plain = replace(woven, height=0.55, albedo=p.color * (0.88 - 0.8 * p.gap), occlusion=0.9)
        woven = mix(plain, woven, visibility(cloth.footprint * 1.5 / p.span))
        faded = woven.albedo * exp2(0.2 * fractal(uv, 0.5, 3, p.seed + 2))
        return replace(
            woven, albedo=faded, height_scale=p.normal_strength * (0.6 + 0.9 * p.roundness) / _ROWS
        )


def _cane(p: Inputs, along: UV, own: Field, height: Field) -> Surface:
    """Each rod has its own shade, which changes along it, and fine lines of fibre."""
    place = own_place(along, own)
    seen = visibility(1.5 * along.footprint)
    drift = fractal(place, (0.08, 0.5), 3, p.seed + 3, gain=0.7)
    fibres = fractal(place, (0.25, 5), 2, p.seed + 4, gain=0.9)
    dark = (random(own, 1) > 0.86) * seen
    color = warm(vary(p.color, own, 0.5 * p.variation * seen, 0.08 * p.variation * seen), 0.1 * drift)
    return Surface(
        height=height + 0.02 * fibres,
        albedo=color * exp2(p.variation * (0.9 * drift - 0.6 * dark) + 0.3 * fibres),
        roughness=0.5 + 0.15 * fibres + 0.1 * drift,
    )


def _strands(p: Inputs, weave: Grid, cloth: UV) -> tuple[Surface, Field]:
    """The weavers, and how much of the texel is the space between two of them."""
    at = weave.at
    row = floor(at.v)
    swing = wave(at.u + floor((row + 0.5) / p.strands) * _STEPS[p.weave], at.du)
    inside = 0.5 - abs(at.v - row - 0.5)
    seen = visibility(1.2 * at.dv)
    section = mix(0.75, dome((inside - 0.5 * p.gap) / (0.08 + 0.35 * p.roundness)), seen)
    cane = _cane(p, cloth, scramble(p.seed, row), 0.36 + 0.3 * swing + 0.3 * section)
    # Hands polish the crowns, and dust stays in the dips.
    cane = replace(cane, albedo=cane.albedo * exp2(0.22 * swing - 0.1))
    return cane, mix(p.gap, stroke(inside, 0.5 * p.gap, at), seen)


def _stakes(p: Inputs, weave: Grid, cloth: UV) -> Surface:
    """Stakes stand straight, and show where the weavers pass behind. A mat's strings stay hidden."""
    across = 2 * weave.at.u + 0.5
    own = weave.id(floor(across) * 0.5, fract(floor(across) * 0.5) * 2, p.seed + 5)
    inside = mix(0.47 * p.span, 0.65, p.roundness) - abs(fract(across) - 0.5) * 0.5 * weave.cell_width
    top = 0.0 if p.weave == "ribbed" else 0.62
    height = top * dome(inside / (0.1 + 0.5 * p.roundness)) * smoothstep(-0.05, 0.05, inside) - 0.2 * (
        inside < 0
    )
    return _cane(p, cloth.swapped(), own, height)


def _hollow(strand: Surface) -> Surface:
    return replace(strand, height=0.4 * strand.height, albedo=strand.albedo * 0.15, occlusion=0.3)
