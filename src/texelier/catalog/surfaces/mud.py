from dataclasses import replace

from texelier.field import RGB, UV, Field, clamp, exp2, fract, log, maximum, mix, random, smoothstep, to_float
from texelier.patterns import (
    clouds,
    fractal,
    grid,
    patches,
    ridged,
    saturate,
    scratches,
    specks,
    warm,
    warp,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_LUMPS = 8


class Mud(SurfaceRecipe):
    """Churned earth with clods, grit and straw, and water standing in its hollows."""

    seed: int = param.seed(0)
    color: Color = param.color("#7d6a50", "Colour of the earth when it is dry.")
    wetness: float = param.number(0.55, 0, 1, "Share of it that is dark and glossy.")
    puddles: float = param.number(0.05, 0, 0.8, "Share of it that is under water.")
    churn: float = param.number(0.6, 0, 1, "From smooth silt to trodden lumps and clods.")
    ruts: float = param.number(0.0, 0, 1, "Depth of the tyre tracks that run down the tile.")
    debris: float = param.number(0.3, 0, 1, "How many stones and bits of straw lie in it.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("25cm", "Width of a lump or a footprint.", count=_LUMPS)

    revision = 2
    tags = param.tags(
        "mud muddy earth soil dirt ground wet",
        tracks="tyre tire ruts road",
        clay="terracotta red smooth",
        dried="dirt dry path",
    )
    presets = {
        "tracks": {"tile": "3m", "ruts": 0.6, "puddles": 0.03, "wetness": 0.3, "churn": 0.5,
                   "color": "#857258"},
        "clay": {"wetness": 0.05, "puddles": 0, "churn": 0.05, "debris": 0, "color": "#a86648"},
        "dried": {"seed": 2, "tile": "3m", "wetness": 0.05, "puddles": 0, "churn": 0.45, "debris": 0.9,
                  "color": "#948a7c"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        lie = 0.85 * fractal(uv, 2, 3, p.seed + 1, gain=0.6) + 0.5 * fractal(uv, 0.5, 1, p.seed + 2)
        earth = _littered(p, _rutted(p, _churned(p, uv, lie), uv), uv)
        return replace(_soaked(p, earth), height_scale=p.normal_strength * 0.045)


def _churned(p: Inputs, uv: UV, lie: Field) -> Surface:
    """Feet squeeze mud up into sharp ridges between smooth hollows, and the ridges crumble into clods."""
    squeezed = warp(uv, 0.035, p.seed + 3, _LUMPS, 3)
    ridges = ridged(squeezed, _LUMPS * 0.8, 4, p.seed + 4, gain=0.48)
    crumbs = clouds(uv, 30, 6, p.seed + 5, gain=0.85)
    broken = smoothstep(-0.3, 0.5, ridges + 0.5 * crumbs) * p.churn
    clods = specks(squeezed, 11, p.seed + 6, share=0.2 * p.churn, clustering=0.6)
    tone = (0.12 + 0.95 * broken) * crumbs + 0.3 * p.churn * ridges + 0.8 * (clods.mask - clods.halo)
    mineral = clouds(uv, 3, 5, p.seed + 7, gain=0.7) * (0.3 + p.churn)
    lumps = (0.02 + 0.15 * p.churn) * ridges + (0.003 + 0.035 * broken) * crumbs + 0.16 * clods.depth
    return Surface(
        height=0.5 + 0.25 * lie + lumps,
        albedo=warm(p.color, 0.12 * mineral) * exp2(tone + 0.25 * mineral),
        roughness=0.88 + 0.1 * broken,
    )


def _rutted(p: Inputs, earth: Surface, uv: UV) -> Surface:
    """A tyre presses its tread into the bottom of a trough, and pushes a bank up on each side."""
    lanes = grid(warp(uv, (0.06, 0.0), p.seed + 8, (1, 0.8), 2), (2, 20)).at
    across = abs(fract(lanes.u) - 0.5) + 0.25 * (earth.height - 0.5)
    pressed = smoothstep(0.2, 0.13, across) * clamp(3 * p.ruts)
    bank = smoothstep(0.14, 0, abs(across - 0.22))
    lugs = clamp(2.5 * wave(lanes.v + 7 * across, lanes.dv), -1, 1) * smoothstep(0.3, 0.55, earth.height)
    bottom = mix(earth.height, 0.5, 0.5) + p.ruts * (0.07 * lugs - 0.2)
    return replace(earth, height=mix(earth.height + 0.12 * p.ruts * bank, bottom, pressed))


def _littered(p: Inputs, earth: Surface, uv: UV) -> Surface:
    """Stones and straw are half trodden in, so they take on the earth's colour."""
    stones = specks(uv, 10, p.seed + 9, share=0.2 * p.debris**1.5, clustering=0.55)
    stone = saturate(p.color, random(stones.id, 1, 0.1, 0.8)) * exp2(random(stones.id, 2, -0.6, 1.3))
    straw = scratches(uv, 9, p.seed + 10, layers=3, half_width=0.0012 * p.debris)
    color = mix(mix(earth.albedo, stone, stones.mask), RGB(0.45, 0.35, 0.18), 0.8 * straw)
    return replace(earth, height=earth.height + 0.12 * stones.depth + 0.03 * straw, albedo=color)


def _soaked(p: Inputs, earth: Surface) -> Surface:
    """High ground dries first. Water lies level in the lowest, and is cloudy with silt."""
    low = (0.51 - to_float(earth.height)) * 3.3
    wet = maximum(patches(low, p.wetness, 0.45), patches(low + 0.12, p.puddles, 0.12))
    # The level that this share of the ground lies below, as its heights are spread like a bell.
    level = 0.51 - 0.061 * log((1.0001 - p.puddles) / (p.puddles + 0.0001))
    water = smoothstep(-0.008, 0.004, level - earth.height)
    color = mix(earth.albedo, saturate(earth.albedo, 1.1) * 0.55, wet)
    return Surface(
        height=maximum(earth.height, level),
        albedo=mix(color, p.color * 0.55, water * clamp(0.4 + 10 * (level - earth.height))),
        roughness=mix(mix(earth.roughness, earth.roughness - 0.55, wet), 0.04, water),
    )
