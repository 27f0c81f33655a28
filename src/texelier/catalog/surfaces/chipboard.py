from dataclasses import replace

from texelier.field import UV, Field, clamp, exp2, fract, mix, random, scramble, sqrt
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
    warm,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 24


class Chipboard(SurfaceRecipe):
    """Strands of wood or granules of cork, pressed into a board or lying loose."""

    seed: int = param.seed(14)
    chips: int = param.integer(11, 3, 64, "Chip lengths across the classic tile.", limit=200)
    slenderness: float = param.number(4.0, 1, 6, "A chip's length over its width.")
    variance: float = param.number(0.5, 0, 1, "How much the chips differ in shade.")
    bark: float = param.number(0.16, 0, 1, "Share of the chips that are dark.")
    looseness: float = param.number(0.1, 0, 1, "From pressed and sanded to a loose heap.")
    color_chip: Color = param.color("#bc9c6c", "Colour of the chips.")
    color_bark: Color = param.color("#94683c", "Colour of the dark chips.")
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
        fines = Surface(height=0.5 - 0.4 * p.looseness, albedo=mean * exp2(1.5 * torn - 0.9), roughness=0.85)
        pile, sky = heap(
            _SHEETS,
            lambda sheet: strew(board, _count(p, sheet), scramble(p.seed, sheet), smallest=0.7),
            lambda sheet, piece: _chip(p, sheet, piece, torn),
            fines,
        )
        distant = Surface(height=0.5, albedo=warm(mean, 0.03) * 0.93, roughness=0.75)
        pressed = mix(
            distant, _pressed(p, pile, sky), visibility(1.0 * board.footprint * sqrt(p.slenderness))
        )
        resin = clouds(board, 0.25, 3, p.seed + 2, gain=0.7)
        return replace(
            pressed,
            height=pressed.height + 0.1 * resin,
            albedo=warm(pressed.albedo, 0.05 * resin) * exp2(-0.2 * resin),
            roughness=pressed.roughness - 0.2 * resin * (1 - p.looseness),
            height_scale=p.normal_strength * (0.035 + 0.19 * p.looseness) / p.chips,
        )


def _count(p: Inputs, sheet: Field) -> Field:
    """Broad strands and small splinters lie by turns. Granules are sieved to about one size."""
    return 0.95 * exp2((1 - 1 / p.slenderness) * (1.9 * fract(0.618 * sheet + 0.8) ** 2 - 1))


def _chip(p: Inputs, sheet: Field, piece: Strewn, torn: Field) -> Drawn[Surface]:
    """A strand splits straight along its fibres, and breaks into splinters across them."""
    at = piece.local
    wide = 0.62 / p.slenderness**0.75 * (1.25 - random(piece.id, 1) ** 2 * (1 - 0.8 / p.slenderness))
    long = 0.88 * sqrt(1 - wide * wide)
    fibres = fractal(own_place(at.scaled(1 / 16), piece.id), (9, 130), 3, p.seed + 3, gain=0.95)
    frayed = 0.3 * fibres * (1 - 1 / p.slenderness) + at.v * random(piece.id, 2, -0.6, 0.6)
    taper = 1 + at.u * random(piece.id, 6, -0.35, 0.35)
    outside = box(
        at.shifted(frayed, 0.14 * torn / p.slenderness), long, wide * taper, wide * 0.7 / p.slenderness
    )
    rim = clamp((1 - at.radius) * 12)

    rings = random(piece.id, 7, 3, 12)
    late = wave(at.v * rings + 0.4 * fibres + 0.3 * at.u**2, at.footprint * rings) * random(piece.id, 8) ** 2
    check = clamp(-6 * fibres - 2.7)
    dark = clamp(0.5 + (p.bark - random(piece.id, 3)) / (0.01 + 2 * p.bark * (1 - p.bark)))
    figure = 0.45 * fibres + 0.25 * late - 0.6 * check + 0.2 * torn + at.u * random(piece.id, 9, -0.25, 0.25)
    color = mix(p.color_chip, p.color_bark, dark)
    color = warm(vary(color, piece.id, 0.6 * p.variance, 0.07 * p.variance), -0.08 * late)
    level = 0.5 + (0.15 + 0.25 * p.looseness) * (1 - 2 * sheet / _SHEETS)
    face = Surface(
        height=level + 0.05 * fibres - 0.05 * check + tilt(at, piece.id, 0.08 + 0.1 * p.looseness),
        albedo=color * exp2(figure),
        roughness=random(piece.id, 5, 0.38, 0.7) + 0.25 * p.looseness - 0.15 * fibres,
    )
    # The press closes a strand's edge in some places, and leaves a void beside it in others.
    void = clamp(0.5 + 1.3 * torn + random(piece.id, 10, -0.3, 0.3))
    return Drawn(face, fill(outside, at) * rim, void * fill(outside - 0.025, at, 0.06) * rim)


def _pressed(p: Inputs, pile: Surface, sky: Field) -> Surface:
    """Resin and dust darken the step beside each chip. In a loose heap the gaps lie in shade as well."""
    albedo = warm(pile.albedo, 0.15 * (1 - sky)) * mix(0.15, 1.07, sky)
    return replace(pile, albedo=albedo, occlusion=mix(1, sky, p.looseness))
