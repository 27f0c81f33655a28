from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    when,
)
from texelier.patterns import Drawn, Strewn, clouds, cracks, heap, patches, pebble, strew, warm, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 6
_SHEET_COVER = 0.14
"""The share of the road that one full sheet of chips hides."""


class Asphalt(SurfaceRecipe):
    """Angular stone chips rolled into dark binder, with voids and oil stains."""

    seed: int = param.seed(88)
    scale: float = param.number(
        4.0, 1, 14, "Frequency of the worn patches, stains and cracks.", limit=(0.1, 100), label="Patches"
    )
    aggregate_density: float = param.number(
        0.22, 0.02, 0.5, "Share of the chips that are worn bare.", limit=(0, 1)
    )
    aggregate_scale: float = param.number(16.0, 4, 40, "Frequency of the chips.", limit=400, label="Chips")
    roughness: float = param.number(0.9, 0.5, 1, "Roughness of the binder.")
    stain_level: float = param.number(0.25, 0, 1, "How much oil has been spilt.")
    cracks: float = param.number(0.0, 0, 1, "How far cracks have spread.")
    color_base: Color = param.color(0.06, 0.06, 0.07, "Colour of the binder.")
    color_aggregate: Color = param.color(0.35, 0.33, 0.3, "Colour of the chips.")
    normal_strength: float = param.normal_strength(2.5)
    feature_size: float = param.feature_size(
        "12mm", "Spacing of the stone chips.", count=lambda p: p.aggregate_scale * 2.4
    )

    revision = 2
    tags = param.tags("road tarmac street", alligator="cracked")
    presets = {
        "fresh": {
            "aggregate_density": 0.03,
            "roughness": 0.6,
            "stain_level": 0.0,
            "color_base": (0.028, 0.028, 0.031),
            "color_aggregate": (0.16, 0.16, 0.16),
        },
        "cracked": {
            "aggregate_density": 0.42,
            "aggregate_scale": 26.0,
            "cracks": 0.65,
            "stain_level": 0.15,
            "color_base": (0.125, 0.122, 0.118),
        },
        "cycle_lane": {"aggregate_scale": 22.0, "stain_level": 0.1, "color_base": (0.22, 0.06, 0.045)},
        "road": {"tile": "3m", "scale": 1.5, "aggregate_density": 0.14, "stain_level": 0.1},
        "alligator": {"tile": "2m", "scale": 3, "aggregate_density": 0.3, "cracks": 1},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `road` are in chips.
        road = uv.rescaled(p.aggregate_scale * 2.4)
        grain = _Grain(
            wear=clouds(uv, p.scale / 3, 3, p.seed + 1, gain=0.8),
            lumps=clouds(road, 0.7, 2, p.seed + 2, gain=1.3),
            sand=clouds(road, 6, 1, p.seed + 3),
        )
        paved = _oiled(p, _rolled(p, road, _binder(p, grain), grain), uv, grain)
        return when(p.cracks > 0, _cracked(p, paved, uv, grain), paved)


class _Grain(NamedTuple):
    """Signed noise, from coarse to fine."""

    wear: Field
    lumps: Field
    sand: Field


def _binder(p: Inputs, grain: _Grain) -> Surface:
    """Bitumen and sand, with voids where the roller did not close the mix. Dust greys it as it ages."""
    void = smoothstep(-0.24, -0.6, grain.lumps + 0.25 * grain.sand + 0.15 * grain.wear)
    color = p.color_base * RGB(0.95, 0.95, 0.85) * exp2(0.95 * grain.sand - 1.6 * void)
    dust = p.aggregate_density * (1 - void) * clamp(0.22 + 0.3 * grain.wear + 0.6 * grain.sand)
    return Surface(
        height=0.56 + 0.13 * grain.sand + 0.1 * grain.lumps - 0.3 * void,
        albedo=mix(color, p.color_aggregate * 0.8, dust),
        roughness=p.roughness + 0.1 * grain.sand,
        height_scale=p.normal_strength * 0.075 / p.aggregate_scale,
    )


def _rolled(p: Inputs, road: UV, binder: Surface, grain: _Grain) -> Surface:
    """Crushed stone of graded sizes is rolled in. Tyres rub the binder off the chips that stand proud."""
    jostled = warp(road, 1.3, p.seed, 0.07, 1).shifted(0.06 * grain.lumps, 0.02 * grain.sand)
    rubbed = clamp(p.aggregate_density * (1.45 + 0.7 * grain.wear))

    def place(sheet: Value) -> Strewn:
        return strew(
            jostled, 0.44 * exp2(0.42 * sheet), scramble(p.seed, sheet), 0.3 + 0.22 * sheet, smallest=0.42
        )

    def draw(_: Field, chip: Strewn) -> Drawn[Surface]:
        shape = pebble(replace(chip, local=chip.local.scaled(1, random(chip.id, 4, 1, 1.35))), 1.0)
        proud = random(chip.id, 1)
        # Tyres grind the top flat and clean, and binder stays on the flanks.
        top = minimum(2.2 * shape.crown, 0.45 + 0.7 * shape.crown)
        bare = clamp(0.06 + rubbed * 3.2 * proud**1.3) * clamp(0.6 + 0.7 * top + 0.6 * grain.sand)
        color = warm(p.color_aggregate, random(chip.id, 2, -0.06, 0.09))
        color *= exp2(1.5 * random(chip.id, 3) ** 3 - 0.95 + 0.6 * grain.sand)
        height = 0.56 + 0.04 * grain.lumps + (0.12 + 0.2 * proud) * top + 0.055 * grain.sand
        stone = replace(
            binder, height=height, albedo=mix(binder.albedo, color, bare), roughness=p.roughness - 0.25 * bare
        )
        return Drawn(stone, shape.cover * chip.sharpness, 0.45 * shape.shade * chip.sharpness)

    # Chips that are too small to show still lighten the road.
    unseen = _SHEET_COVER * sum(1 - place(sheet).sharpness for sheet in range(_SHEETS))
    ground = replace(binder, albedo=mix(binder.albedo, p.color_aggregate, unseen * (0.02 + 0.36 * rubbed)))
    paved, sky = heap(_SHEETS, place, draw, ground)
    return replace(paved, height=paved.height + 0.08 * grain.wear, occlusion=sky)


def _oiled(p: Inputs, paved: Surface, uv: UV, grain: _Grain) -> Surface:
    """Oil drips where cars stand. It soaks outward through the voids, and is black only where it fell."""
    spilt = 0.75 * clouds(uv, p.scale * 1.1, 2, p.seed + 4) - 0.6 * grain.wear - 0.25 * grain.lumps
    oil = 0.35 * patches(spilt, 0.7 * p.stain_level, 0.3) + 0.4 * patches(spilt, 0.3 * p.stain_level**2, 0.06)
    color = warm(paved.albedo, 0.03 * grain.wear) * exp2(0.15 * grain.wear + 0.2 * grain.lumps) * (1 - oil)
    return replace(paved, albedo=color, roughness=paved.roughness - 0.3 * oil)


def _cracked(p: Inputs, paved: Surface, uv: UV, grain: _Grain) -> Surface:
    """Cracks find their way round the chips. Their sides crumble and sag, and hold pale dust."""
    around = uv.shifted(0.1 * grain.lumps / p.aggregate_scale, 0.04 * grain.sand / p.aggregate_scale)
    crack = cracks(around, p.scale, p.seed + 5, width=0.02 + 0.03 * p.cracks, extent=0.9 * p.cracks)
    sag = smoothstep(0.09, 0, crack.distance * p.scale + 0.05 * grain.lumps)
    return replace(
        paved,
        height=(paved.height - 0.16 * sag) * (1 - 0.9 * crack.mask),
        albedo=warm(paved.albedo, 0.06 * sag) * exp2(0.5 * sag * (grain.wear - 0.4) - 2.4 * crack.mask),
        occlusion=paved.occlusion * (1 - 0.7 * crack.mask),
    )
