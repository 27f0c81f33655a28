from dataclasses import replace

from texelier.field import UV, Field, clamp, exp2, mix, random, scramble, sqrt
from texelier.patterns import (
    Drawn,
    Strewn,
    box,
    clouds,
    facets,
    fill,
    fractal,
    heap,
    own_place,
    strew,
    tilt,
    vary,
    visibility,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 22


class Chipboard(SurfaceRecipe):
    """Strands of wood or granules of cork, pressed into a board or lying loose."""

    seed: int = param.seed(14)
    chips: int = param.integer(11, 3, 64, "Chip lengths across the classic tile.", limit=200)
    slenderness: float = param.number(3.5, 1, 6, "A chip's length over its width.")
    variance: float = param.number(0.35, 0, 1, "How much the chips differ in shade.")
    bark: float = param.number(0.1, 0, 1, "Share of the chips that are dark.")
    looseness: float = param.number(0.1, 0, 1, "From pressed and sanded to a loose heap.")
    color_chip: Color = param.color("#d8b074", "Colour of the chips.")
    color_bark: Color = param.color("#b07c40", "Colour of the dark chips.")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("9cm", "Length of a chip.", count=lambda p: p.chips)

    revision = 2
    tags = param.tags(
        "osb strand board flakeboard", particle_board="mdf", cork="pinboard", wood_chips="mulch"
    )
    presets = {
        "particle_board": {
            "chips": 26, "feature_size": "12mm", "slenderness": 2.6, "variance": 0.25, "bark": 0.2,
            "looseness": 0.03, "color_chip": "#d09c60", "color_bark": "#9c6430",
        },
        "cork": {
            "chips": 64, "feature_size": "5mm", "slenderness": 1.3, "variance": 0.35, "bark": 0.15,
            "color_chip": "#bc8860", "color_bark": "#8c5c3c",
        },
        "wood_chips": {
            "chips": 30, "feature_size": "5cm", "slenderness": 2.8, "variance": 0.8, "bark": 0.35,
            "looseness": 1, "color_chip": "#a89880", "color_bark": "#6c5844",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `board` are in chips.
        board = uv.rescaled(p.chips)
        torn = facets(board, 4, 3, p.seed + 1, gain=0.6)
        mean = mix(p.color_chip, p.color_bark, p.bark)
        fines = Surface(height=0.5 - 0.4 * p.looseness, albedo=mean * exp2(0.5 * torn - 0.15), roughness=0.85)
        pile, sky = heap(
            _SHEETS,
            lambda sheet: strew(board, 0.8 + 0.03 * sheet, scramble(p.seed, sheet)),
            lambda sheet, piece: _chip(p, sheet, piece, torn),
            fines,
        )
        distant = Surface(height=0.5, albedo=mean * 0.98, roughness=0.75)
        pressed = mix(
            distant, _pressed(p, pile, sky), visibility(1.6 * board.footprint * sqrt(p.slenderness))
        )
        resin = clouds(board, 0.25, 3, p.seed + 2, gain=0.7)
        return replace(
            pressed,
            height=pressed.height + 0.1 * resin,
            albedo=pressed.albedo * exp2(0.12 * resin),
            height_scale=p.normal_strength * (0.02 + 0.2 * p.looseness) / p.chips,
        )


def _chip(p: Inputs, sheet: Field, piece: Strewn, torn: Field) -> Drawn[Surface]:
    """A strand splits straight along its fibres, and breaks raggedly across them."""
    at = piece.local
    wide = 0.62 / p.slenderness**0.75 * random(piece.id, 1, 0.6, 1.2)
    long = 0.88 * sqrt(1 - wide * wide)
    fibres = fractal(own_place(at.scaled(1 / 16), piece.id), (10, 70), 3, p.seed + 3, gain=0.85)
    slanted = at.shifted(0.12 * fibres + at.v * random(piece.id, 2, -0.4, 0.4), 0.2 * torn / p.slenderness)
    outside = box(slanted, long, wide, wide * 0.7 / p.slenderness)
    rim = clamp((1 - at.radius) * 12)
    color = mix(p.color_chip, p.color_bark, (random(piece.id, 3) < p.bark) * random(piece.id, 4, 0.7, 1))
    level = 0.5 + (0.15 + 0.25 * p.looseness) * (1 - 2 * sheet / _SHEETS)
    face = Surface(
        height=level + 0.04 * fibres + tilt(at, piece.id, 0.03 + 0.15 * p.looseness),
        albedo=vary(color, piece.id, 0.6 * p.variance, 0.1 * p.variance) * exp2(0.35 * fibres),
        roughness=random(piece.id, 5, 0.6, 0.8),
    )
    return Drawn(face, fill(outside, at) * rim, 0.5 * fill(outside - 0.05, at, 0.15) * rim)


def _pressed(p: Inputs, pile: Surface, sky: Field) -> Surface:
    """Resin and dust darken the step beside each chip. In a loose heap the gaps lie in shade as well."""
    return replace(
        pile, albedo=pile.albedo * mix(0.7 - 0.2 * p.looseness, 1.03, sky), occlusion=mix(1, sky, p.looseness)
    )
