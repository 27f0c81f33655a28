from dataclasses import replace
from typing import NamedTuple

from texelier.field import UV, Field, Value, clamp, exp2, fract, minimum, mix, random, scramble, smoothstep
from texelier.patterns import (
    Drawn,
    Strewn,
    cells,
    clouds,
    fractal,
    heap,
    patches,
    ramp,
    strew,
    stroke,
    visibility,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 15


class Moss(SurfaceRecipe):
    """Soft cushions of tiny feathery shoots, some of them dried."""

    revision = 2
    tags = param.tags("green growth forest")

    seed: int = param.seed(21)
    cushion_scale: float = param.number(
        5.0, 0.5, 16, "Frequency of the cushions.", limit=100, label="Cushions"
    )
    cushion_octaves: int = param.integer(
        4, 1, 10, "Levels of smaller tufts on the cushions.", label="Tuft detail"
    )
    filament_scale: float = param.number(34.0, 4, 64, "Frequency of the shoots.", limit=600, label="Shoots")
    filament_octaves: int = param.integer(
        3, 1, 10, "Levels of detail in the undergrowth.", label="Undergrowth detail"
    )
    filament_weight: float = param.number(
        0.45, 0, 1, "From a close velvet at 0 to shaggy shoots at 1.", label="Shagginess"
    )
    color_deep: Color = param.color(0.03, 0.09, 0.03, "Colour down between the shoots.")
    color_tip: Color = param.color(0.26, 0.44, 0.1, "Colour of the growing tips.")
    color_dry: Color = param.color(0.38, 0.34, 0.14, "Colour of dried shoots.")
    dry_patches: float = param.number(0.25, 0, 1, "Share of the moss that has dried.")
    dry_scale: float = param.number(
        2.5, 0.5, 12, "Frequency of the dry patches.", limit=60, needs="dry_patches"
    )
    cushion_depth: float = param.number(0.6, 0, 1, "The cushions' share of the height.")
    normal_strength: float = param.normal_strength(2.4)
    feature_size: float = param.feature_size("60mm", "Width of a cushion.", count=lambda p: p.cushion_scale)

    presets = {
        "cushion": {
            "cushion_octaves": 2,
            "cushion_depth": 0.7,
            "filament_scale": 52.0,
            "filament_weight": 0.4,
            "dry_patches": 0.05,
            "color_tip": (0.27, 0.46, 0.08),
        },
        "feather": {
            "filament_scale": 14.0,
            "filament_weight": 0.8,
            "cushion_depth": 0.35,
            "color_tip": (0.33, 0.44, 0.07),
        },
        "bog": {"dry_patches": 0.55, "color_dry": (0.4, 0.11, 0.07), "color_deep": (0.05, 0.05, 0.02)},
        "woodland": {
            "tile": "1.5m",
            "feature_size": "110mm",
            "dry_patches": 0.4,
            "dry_scale": 1,
            "color_dry": "#8c6c48",
            "color_tip": "#9ab048",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        colony = _colony(p, uv)
        shoots, sky = _grown(p, uv, colony)
        moss = _colored(p, colony, shoots, sky)
        return heap(
            2, lambda sheet: _fallen(p, uv, sheet), lambda _, piece: _needle(p, piece, shoots, moss), moss
        )[0]


class _Colony(NamedTuple):
    """Signed noises."""

    cushions: Field
    tufts: Field
    species: Field
    drought: Field
    fuzz: Field


class _Shoots(NamedTuple):
    """Blended over the sheets, so that the colour is worked out only once."""

    rise: Value
    youth: Value
    """0 for old stems and the soil, and 1 for this year's tips."""
    thirst: Value


def _colony(p: Inputs, uv: UV) -> _Colony:
    """Cushions of all sizes that have grown together, in a patchwork of species."""
    species = fractal(uv, p.cushion_scale * 0.1, 4, p.seed + 1, gain=0.9)
    tufts = clouds(uv, p.cushion_scale * 3.5, p.cushion_octaves * 0.5 + 0.6, p.seed + 2, gain=0.8)
    spread = warp(uv, 0.4 / p.cushion_scale, p.seed + 7, p.cushion_scale * 0.7, 1)
    mound = cells(spread, p.cushion_scale * 1.2, p.seed + 3).nearest + 0.2 * tufts
    mounds = (0.42 - 2 * minimum(mound, 0.8) ** 2) * (0.8 - 0.6 * species)
    drought = 0.85 * clouds(uv, p.dry_scale, 3, p.seed + 4, gain=0.8) + 0.5 * species
    fuzz = fractal(uv, p.filament_scale * 2, p.filament_octaves, p.seed + 5, gain=1.0)
    return _Colony(mounds + 0.33 * tufts, tufts, species, drought, fuzz)


def _grown(p: Inputs, uv: UV, colony: _Colony) -> tuple[_Shoots, Field]:
    """Long strands trail over the top of a mat of short ones."""
    tangled = warp(uv, 0.3 / p.filament_scale, p.seed + 6, p.filament_scale * 0.6, 1)

    def place(sheet: Field) -> Strewn:
        count = p.filament_scale * 0.52 * exp2(0.105 * sheet)
        return strew(tangled, count, scramble(p.seed, sheet), 0.6 + 0.12 * sheet, smallest=0.55)

    def draw(sheet: Field, piece: Strewn) -> Drawn[_Shoots]:
        depth = sheet * (1 / _SHEETS)
        inside, rise, youth = _strand(piece, plume=0.7 + 0.5 * p.filament_weight + 0.4 * colony.species)
        # The long ones need shelter, and the short ones light.
        thriving = clamp(
            5 * (0.4 + p.filament_weight + 1.2 * depth + 0.6 * colony.cushions - random(piece.id, 1, 0, 1.4))
        )
        thriving *= visibility(0.75 * piece.local.du)
        youth += random(piece.id, 2, -0.2, 0.2) - 0.36 * depth
        shoot = _Shoots(0.85 - 0.65 * depth + rise, youth, random(piece.id, 3, -1, 1) ** 3)
        shade = clamp(1 + 4 * inside) * clamp(4 - 4 * piece.local.radius) * (0.2 + 0.35 * p.filament_weight)
        return Drawn(shoot, clamp(0.5 + inside / (1.2 * piece.local.du)) * thriving, shade * thriving)

    # Strands too fine to draw leave their average behind.
    seen = visibility(2.2 * p.filament_scale * uv.footprint)
    mat = _Shoots(mix(0.42, 0.1, seen) + 0.2 * colony.fuzz, mix(0.44, 0.22, seen) + 0.3 * colony.fuzz, 0.0)
    return heap(_SHEETS, place, draw, mat)


def _strand(piece: Strewn, plume: Field) -> tuple[Field, Field, Field]:
    """A bowed stem whose branches sweep toward its tip: the depth inside it, its rise and its youth."""
    x = piece.local.u
    across = piece.local.v - random(piece.id, 4, -0.5, 0.5) * (x * x - 0.5)
    aside = abs(across)
    branch = abs(2 * fract((x - 0.9 * aside) * 4.5 + (across < 0) * 0.45) - 1)
    reach = 0.075 + plume * 0.3 * (1 - 0.5 * x) * mix(0.33, branch * branch, visibility(5 * piece.local.du))
    inside = (0.9 - x * x) * reach - aside
    return inside, 0.16 * x - 0.3 * aside, 0.62 + 0.26 * x + 0.9 * aside


def _colored(p: Inputs, colony: _Colony, shoots: _Shoots, sky: Field) -> Surface:
    """Tips are yellow-green and old growth is olive, then brown. Drought takes whole shoots at a time."""
    youth = clamp(
        shoots.youth + 0.3 * p.cushion_depth * colony.cushions + 0.2 * colony.tufts + 0.2 * colony.fuzz
    )
    tip = warm(p.color_tip, 0.36 + 0.2 * colony.drought + 0.16 * colony.species) * (
        0.85 + 0.35 * colony.species
    )
    deep = warm(p.color_deep, 0.55) * 0.7
    green = ramp(
        youth,
        (0.0, warm(p.color_dry, 0.2) * 0.07),
        (0.22, deep),
        (0.6, mix(deep, tip, 0.5)),
        (1.0, tip * 1.15),
    )
    dry = patches(colony.drought + 0.7 * shoots.thirst + 0.25 * colony.tufts, p.dry_patches * 0.7, 0.55)
    dried = warm(p.color_dry, 0.2 * (1 - youth)) * (0.08 + 0.75 * youth)
    pile = (0.02 + 0.1 * p.filament_weight) * minimum(6.5 * p.cushion_scale / p.filament_scale, 3)
    return Surface(
        height=0.54 + 0.55 * p.cushion_depth * colony.cushions + pile * (shoots.rise - 0.4),
        albedo=mix(green, dried, 0.9 * dry) * (0.58 + 0.5 * sky),
        roughness=0.98 - 0.2 * youth * (1 - dry),
        occlusion=sky,
        height_scale=p.normal_strength * 0.2 / p.cushion_scale,
    )


def _fallen(p: Inputs, uv: UV, sheet: Field) -> Strewn:
    return strew(uv, p.filament_scale * (0.2 + 0.17 * sheet), scramble(p.seed, sheet, 1), 0.2, smallest=0.5)


def _needle(p: Inputs, piece: Strewn, shoots: _Shoots, moss: Surface) -> Drawn[Surface]:
    """A needle or dead stalk, which the tallest shoots have grown over."""
    x = piece.local.u
    cover = stroke(
        piece.local.v - random(piece.id, 1, -0.15, 0.15) * x * x, 0.02 * clamp(3 - 3.3 * x * x), piece.local
    )
    color = warm(p.color_dry, 0.3) * exp2(random(piece.id, 2, -2.2, 0.2))
    showing = smoothstep(0.1, -0.1, shoots.rise - 0.7 - 0.2 * x) * piece.sharpness
    return Drawn(replace(moss, height=moss.height + 0.02, albedo=color, roughness=0.7), cover * showing)
