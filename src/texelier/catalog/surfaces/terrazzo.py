from dataclasses import replace

from texelier.field import RGB, UV, Field, clamp, exp2, loop, mix, random, scramble, select, when
from texelier.patterns import clouds, facets, fractal, pebble, strew, vary
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 10
_CHIP_AREA = 0.25
"""How much of its cell a typical chip covers."""


class Terrazzo(SurfaceRecipe):
    """Graded chips of marble, cast in cement and ground flat."""

    seed: int = param.seed(4)
    chips: int = param.integer(
        8, 4, 40, "How many of the largest chips would span the classic tile.", limit=200
    )
    density: float = param.number(0.33, 0.05, 1, "How closely the chips are packed.")
    grading: float = param.number(0.9, 0, 1, "From chips of one size to a few large among many fine.")
    angularity: float = param.number(0.95, 0, 1, "From river pebbles to crushed stone.")
    variance: float = param.number(0.5, 0, 1, "How much the chips of one stone differ in colour.")
    polish: float = param.number(0.8, 0, 1, "From washed, with the chips standing proud, to a mirror.")
    color_cement: Color = param.color("#d6d0c6", "Colour of the cement.")
    color_chip: Color = param.color("#c0a484", "Colour of most chips.")
    color_accent: Color = param.color("#888078", "Colour of a quarter of the chips.")
    color_pale: Color = param.color("#eeeae2", "Colour of another quarter.")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("5cm", "Length of the largest chips.", count=lambda p: p.chips)

    revision = 2
    tags = param.tags("floor chips speckled polished aggregate", washed="exposed pebbles")
    presets = {
        "charcoal": {
            "chips": 15, "density": 0.12, "grading": 0.6, "variance": 0.3, "color_cement": "#343436",
            "color_chip": "#808080", "color_accent": "#585858", "color_pale": "#b8b8b8",
        },
        "washed": {
            "chips": 26, "feature_size": "2cm", "density": 1, "grading": 0.1, "angularity": 0.2, "polish": 0,
            "color_cement": "#585c60", "color_chip": "#808c98", "color_accent": "#505c68",
            "color_pale": "#bcc0c4",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `floor` are in large chips.
        floor = uv.rescaled(p.chips)
        broken = facets(floor, 3, 3, p.seed + 1, gain=0.6)
        cement = _cement(p, floor)
        cast = loop(_SHEETS, lambda sheet, below: _seeded(p, below, cement, floor, sheet, broken), cement)
        return replace(cast, alpha=1.0, height_scale=p.normal_strength * 0.1 / p.chips)


def _cement(p: Inputs, floor: UV) -> Surface:
    """Marble dust speckles the cement, and the grinder leaves it in long, shallow waves."""
    dust = fractal(floor, 9, 3, p.seed + 2, gain=1.0)
    cloud = clouds(floor, 0.25, 3, p.seed + 3, gain=0.6)
    return Surface(
        height=0.3 + 0.1 * cloud + 0.06 * dust * (1 - p.polish) ** 2,
        albedo=p.color_cement * exp2(0.3 * dust + 0.1 * cloud),
        roughness=mix(0.9, 0.2, p.polish) + 0.08 * dust,
    )


def _stone(p: Inputs, own: Field) -> RGB:
    kind = random(own, 1)
    color = select(kind < 0.5, p.color_chip, select(kind < 0.75, p.color_accent, p.color_pale))
    spread = p.variance * select(kind < 0.75, 1.0, 0.2)
    return vary(color, own, 0.8 * spread, 0.35 * spread**2)


def _seeded(p: Inputs, below: Surface, cement: Surface, floor: UV, sheet: Field, broken: Field) -> Surface:
    """One grade of chips. The finest go first, so that the large ones stay whole."""
    fineness = 1 - sheet / (_SHEETS - 1)
    share = p.density * mix(1 - 0.8 * p.grading, 1, fineness)
    piece = strew(floor, exp2(3 * p.grading * fineness), scramble(p.seed, sheet), share, smallest=0.55)
    chip = pebble(piece, p.angularity, roughen=0.12 * broken * p.angularity)
    face = Surface(
        height=cement.height + 0.5 * piece.radius * chip.crown * (1 - p.polish) ** 3,
        albedo=_stone(p, piece.id) * exp2(0.35 * broken),
        roughness=mix(0.6, 0.08, p.polish),
    )
    # Cement coats each chip, so that no two touch.
    coated = mix(below, cement, clamp(chip.inside * 14 + 1) * clamp(1 - 5 * piece.local.footprint))
    laid = when(piece.within, mix(coated, face, chip.cover * piece.sharpness), below)
    mean = 0.5 * p.color_chip + 0.25 * (p.color_accent + p.color_pale)
    return replace(laid, albedo=mix(laid.albedo, mean, clamp(_CHIP_AREA * share * (1 - piece.sharpness))))
