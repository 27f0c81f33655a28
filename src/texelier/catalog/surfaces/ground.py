from dataclasses import replace
from typing import NamedTuple

from texelier.field import UV, Field, clamp, exp2, maximum, minimum, mix, random, scramble, select, smoothstep
from texelier.patterns import (
    Drawn,
    Strewn,
    clouds,
    facets,
    fractal,
    heap,
    noise,
    pebble,
    saturate,
    strew,
    stroke,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 7


class Ground(SurfaceRecipe):
    """Bare soil in damp and dry patches, with clods, crumbs and small pebbles."""

    revision = 2
    tags = param.tags("dirt soil earth terrain")

    seed: int = param.seed(13)
    macro_scale: float = param.number(
        2.0, 0.5, 8, "Frequency of the swells and the damp patches.", limit=40, label="Patches"
    )
    macro_octaves: int = param.integer(5, 1, 10, "Levels of detail in the patches.", label="Patch detail")
    micro_scale: float = param.number(
        8.0, 1, 20, "Frequency of the clods and pebbles.", limit=100, label="Clods"
    )
    micro_octaves: int = param.integer(4, 1, 10, "Levels of detail in the clods.", label="Clod detail")
    micro_weight: float = param.number(
        0.35, 0, 1, "From trodden swells at 0 to broken clods at 1.", label="Looseness"
    )
    pebbles: float = param.number(0.22, 0, 1, "Share of the loose pieces that are stone.")
    color_dry: Color = param.color(0.52, 0.4, 0.26, "Colour of dry soil.")
    color_moist: Color = param.color(0.28, 0.2, 0.12, "Colour of damp soil.")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size(
        "120mm", "Distance between the largest clods and pebbles.", count=lambda p: p.micro_scale
    )

    presets = {
        "loam": {
            "micro_weight": 0.95,
            "pebbles": 0.03,
            "color_dry": (0.2, 0.135, 0.085),
            "color_moist": (0.085, 0.055, 0.036),
            "normal_strength": 2.8,
        },
        "red_clay": {
            "micro_weight": 0.12,
            "pebbles": 0.1,
            "color_dry": (0.56, 0.27, 0.14),
            "color_moist": (0.36, 0.14, 0.07),
        },
        "stony": {
            "micro_weight": 0.6,
            "pebbles": 0.8,
            "color_dry": (0.5, 0.43, 0.33),
            "color_moist": (0.3, 0.245, 0.18),
        },
        "scree": {
            "tile": "2.5m",
            "pebbles": 1,
            "micro_weight": 1,
            "color_dry": "#b4b4b0",
            "color_moist": "#8a8782",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        soil = _soil(p, uv)
        earth, sky = _littered(p, uv, soil, _crusted(p, uv, soil))
        return replace(earth, albedo=earth.albedo * (0.55 + 0.45 * sky), occlusion=sky)


class _Soil(NamedTuple):
    swell: Field
    stony: Field
    """Signed: where stones have gathered."""
    lumps: Field
    grain: Field
    loose: Field
    """0 where it is trodden hard, and 1 where it is broken up."""
    level: Field


def _soil(p: Inputs, uv: UV) -> _Soil:
    """Traffic packs the hollows smooth, and pushes loose soil to the rises."""
    swell = fractal(uv, p.macro_scale * 1.7, p.macro_octaves, p.seed, gain=0.68)
    swell = 0.85 * swell + 0.5 * noise(uv, p.macro_scale * 0.25, p.seed + 1)
    stony = fractal(uv, p.micro_scale * 0.55, 2, p.seed + 2, gain=0.8)
    lumps = facets(uv, p.micro_scale * 4, p.micro_octaves, p.seed + 3, gain=0.75)
    grain = clouds(uv, p.micro_scale * 19, 3, p.seed + 4, gain=1.05)
    loose = clamp(0.08 + p.micro_weight + 0.9 * swell + 0.6 * stony)
    return _Soil(swell, stony, lumps, grain, loose, 0.36 + 0.25 * (1 - 0.6 * p.micro_weight) * swell)


def _crusted(p: Inputs, uv: UV, soil: _Soil) -> Surface:
    """Rain seals the surface with a pale crust of silt, which breaks away from the damp soil under it."""
    crust = smoothstep(
        -0.03 - 8 * uv.footprint,
        0.03 + 17 * uv.footprint,
        0.55 - soil.loose + 0.75 * soil.lumps + 0.15 * soil.grain,
    )
    damp = smoothstep(1.0, -0.8, soil.swell + 0.35 * soil.lumps + 0.3 * crust - 0.15)
    color = saturate(mix(p.color_dry, p.color_moist, damp), 0.9 - 0.06 * crust + 0.1 * soil.stony)
    color = warm(color, 0.06 * soil.grain - 0.05 * soil.stony) * exp2(
        soil.grain * (0.95 - 0.3 * crust) + 0.12 * crust + 0.2 * soil.lumps - 0.58
    )
    rough = soil.lumps * (0.035 + 0.1 * soil.loose) + soil.grain * (0.026 - 0.01 * crust)
    return Surface(
        height=soil.level + rough + 0.025 * crust,
        albedo=color,
        roughness=0.95 - 0.18 * damp,
        height_scale=p.normal_strength * 0.21 / p.micro_scale,
    )


def _littered(p: Inputs, uv: UV, soil: _Soil, bare: Surface) -> tuple[Surface, Field]:
    """A few large pieces and a great many crumbs, most of them sunk to their shoulders."""

    def place(sheet: Field) -> Strewn:
        # A full sheet would show its rows.
        share = minimum((0.24 + 0.1 * sheet) * (0.6 + p.micro_weight), 0.75)
        return strew(
            uv, p.micro_scale * 0.85 * exp2(0.64 * sheet), scramble(p.seed, sheet), share, smallest=0.4
        )

    def draw(_: Field, piece: Strewn) -> Drawn[Surface]:
        return _clod(p, piece, soil, bare)

    def place_straw(sheet: Field) -> Strewn:
        return strew(uv, p.micro_scale * (0.8 + 1.3 * sheet), scramble(p.seed, sheet, 1), 0.6, smallest=0.4)

    earth, sky = heap(_SHEETS, place, draw, bare)
    return heap(2, place_straw, lambda _, piece: _straw(p, piece, soil, earth), earth)[0], sky


def _clod(p: Inputs, piece: Strewn, soil: _Soil, bare: Surface) -> Drawn[Surface]:
    """A crumbling clod, or a broken stone that dips under the soil on one side."""
    is_stone = random(piece.id, 1) < p.pebbles * (2 - p.pebbles)
    shape = pebble(
        piece, 1, roughen=select(is_stone, 0.12, 0.45) * (0.5 * soil.grain - soil.lumps), plumpness=1.6
    )
    gathered = select(is_stone, 0.1 + 0.9 * soil.stony + 0.2 * p.pebbles, 1.1 * soil.loose - 0.55)
    buried = random(piece.id, 2, 0.1, 0.45) + 0.4 * piece.local.v + 0.2 * soil.lumps - 0.12 * soil.grain
    proud = shape.crown - maximum(buried - minimum(gathered, 0.25), 0)
    showing = smoothstep(0, 0.08, proud) * piece.sharpness
    shade = random(piece.id, 3, -1, 1)
    stone = warm(saturate(p.color_dry, 0.55), random(piece.id, 4, -0.04, 0.14))
    stone *= exp2(0.7 * shade - 0.9 + 0.7 * soil.grain + 0.8 * soil.lumps)
    washed = is_stone * smoothstep(0, 0.3, proud + 0.4 * soil.lumps + 0.2 * soil.grain)
    coat = replace(
        bare,
        height=mix(bare.height, soil.level + 0.02, 0.5 * washed) + piece.radius * p.micro_scale * 0.9 * proud,
        albedo=mix(bare.albedo * exp2(0.1 + 0.25 * shade), stone, washed),
        roughness=0.95 - 0.25 * washed,
    )
    return Drawn(
        coat,
        shape.cover * showing,
        0.7 * shape.shade * clamp(0.8 + 2 * (gathered - buried)) * piece.sharpness,
    )


def _straw(p: Inputs, piece: Strewn, soil: _Soil, earth: Surface) -> Drawn[Surface]:
    """A bit of dead stalk, twig or leaf, bleached or rotted, and partly buried."""
    x = piece.local.u
    aside = piece.local.v - random(piece.id, 1, -0.25, 0.25) * x * abs(x - 0.3) + 0.04 * soil.lumps
    leaf = (random(piece.id, 4) < 0.2) * clamp(0.2 - 0.9 * x * x + 0.25 * soil.lumps)
    half_width = random(piece.id, 2, 0.014, 0.05) * (1 + 0.4 * x) + leaf
    cover = stroke(aside, half_width, piece.local) * clamp(8 - 9 * abs(x))
    color = warm(p.color_dry, 0.03 + 0.5 * leaf) * exp2(
        random(piece.id, 3, -3, 0.3) * (1 - 2 * leaf) - 5 * leaf + soil.grain
    )
    coat = replace(earth, height=earth.height + 0.04, albedo=color, roughness=0.75)
    return Drawn(coat, cover * smoothstep(0.45, 0.3, soil.lumps - 0.5 * soil.stony) * piece.sharpness)
