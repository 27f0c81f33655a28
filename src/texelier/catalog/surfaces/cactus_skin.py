from typing import NamedTuple

from texelier.catalog.parts.cutouts import dice
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    hypot,
    maximum,
    minimum,
    mix,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.patterns import noise, stroke, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class CactusSkin(SurfaceRecipe):
    """Waxy cactus ribs, with felted areoles and radiating spines along their crests."""

    seed: int = param.seed(0)
    rib_count: int = param.integer(8, 3, 40, "Ribs across the tile.")
    areole_rows: int = param.integer(9, 2, 40, "Areoles down each rib.")
    rib_depth: float = param.number(0.85, 0, 1, "How deep the valleys between ribs are.")
    rib_sharpness: float = param.number(0.85, 0.3, 3, "From plump ribs to narrow ridges.")
    color_skin: Color = param.color(0.22, 0.42, 0.27, "Colour of the ribs.")
    color_valley: Color = param.color(0.07, 0.17, 0.11, "Colour of the valleys.")
    color_areole: Color = param.color(0.55, 0.5, 0.4, "Colour of the felt.")
    color_spine: Color = param.color(0.86, 0.82, 0.66, "Colour of the spines.")
    areole_size: float = param.number(0.022, 0.005, 0.08, "An areole's radius, as a share of the tile.")
    spine_reach: float = param.number(3.2, 1, 6, "Spine length in areole radii, at most to the next areole.")
    spine_count: int = param.integer(8, 0, 24, "Long spines on each areole.")
    waxiness: float = param.number(0.55, 0, 1, "How glossy the skin is, and how much pale bloom it has.")
    normal_strength: float = param.normal_strength(1.4)

    presets = {
        "barrel": {
            "rib_count": 6,
            "areole_rows": 7,
            "rib_sharpness": 1.4,
            "spine_reach": 5.5,
            "spine_count": 12,
            "waxiness": 0.3,
            "color_skin": (0.17, 0.36, 0.08),
            "color_valley": (0.04, 0.12, 0.03),
            "color_spine": (0.9, 0.7, 0.22),
        },
        "saguaro": {
            "rib_count": 10,
            "areole_rows": 16,
            "areole_size": 0.013,
            "spine_reach": 4.5,
            "spine_count": 11,
            "color_skin": (0.25, 0.36, 0.17),
            "color_areole": (0.24, 0.22, 0.2),
            "color_spine": (0.62, 0.58, 0.52),
        },
        "blue": {
            "rib_count": 5,
            "areole_rows": 6,
            "spine_count": 5,
            "waxiness": 0.95,
            "color_skin": (0.2, 0.38, 0.4),
            "color_valley": (0.06, 0.16, 0.18),
            "color_spine": (0.2, 0.09, 0.05),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        ribs, rows = p.rib_count, p.areole_rows
        sway = noise(uv, (ribs * 0.6, 3), p.seed)
        streak = noise(uv.shifted(0.1 * sway / ribs, 0), (ribs * 9, 14), p.seed + 1)
        speck = noise(uv, 270, p.seed + 2)
        across = fract(uv.u) * ribs + 0.13 * sway
        spacing = 1 / maximum(ribs, rows)
        radius = minimum(p.areole_size, 0.4 * spacing)
        reach = minimum(radius * p.spine_reach * 1.2, spacing)

        def down_rib(rib: Field) -> Field:
            """The position in areoles. Each rib starts a golden section further on, so that none line up."""
            return to_float(fract(uv.v) * rows + 0.618 * (rib % ribs))

        # Each areole sits on a swelling, and a faint crease runs up from it toward each valley.
        side, down = fract(across) - 0.5, down_rib(floor(across))
        flank = sqrt(4 * side * side + 0.004)
        crest = maximum(1.004 - flank * flank, 0) ** (1.25 * p.rib_sharpness) * (1 - 0.35 * flank)
        swelling = smoothstep(0.5, 0, abs(fract(down + 0.45 * flank) - 0.5)) * crest * (ribs * spacing)
        height = 0.08 + 0.68 * p.rib_depth * crest + 0.085 * swelling + 0.008 * streak + 0.0016 * speck
        color = mix(p.color_valley * 0.6, p.color_skin * 0.6, clamp(crest * 1.1 + 0.16 * streak + 0.2 * sway))
        color = warm(color, 0.26 + 0.1 * sway + 0.16 * crest - 0.3 * p.waxiness) * (
            1 + 0.2 * speck + 0.2 * streak
        )
        # Old skin turns to cork in scabs.
        scab = smoothstep(0.62, 0.8, 0.9 * streak - 0.3 * sway + 0.45 * speck)
        color = mix(
            color * (0.82 + 0.2 * crest + 0.16 * swelling), warm(p.color_areole, 0.25) * 0.36, 0.8 * scab
        )
        bloom = p.waxiness * 0.04 * clamp(1 - swelling + streak) * crest
        roughness = 0.75 - 0.5 * p.waxiness + 0.06 * streak + 4 * bloom + 0.35 * scab + 0.05 * speck
        skin = Surface(height=height, albedo=color + bloom, roughness=roughness)
        out = hypot(side * (1 / ribs), (fract(down) - 0.5) * (0.85 / rows)) * (1.3 / radius)
        out *= 1 + 0.22 * sway
        skin = when(out < 1.9, _felted(p, skin, out + 0.25 * speck + 0.2 * streak, speck), skin)

        spines = _Spines(0.0, 0.0, 0.0)
        for rib in (floor(across - 0.5), floor(across + 0.5)):
            down = down_rib(rib)
            for row in (floor(down - 0.5), floor(down + 0.5)):
                at = uv.at((across - rib - 0.5) * (1 / ribs), (down - row - 0.5) * (1 / rows))
                areole = scramble(p.seed, (rib % ribs) * 64 + (row % rows))
                grown = _add_spines(p, at, areole, radius, reach, spines)
                spines = when(at.u * at.u + at.v * at.v < reach * reach, grown, spines)

        horn = p.color_spine * mix(RGB(0.45, 0.3, 0.17), RGB(0.9, 0.9, 0.9), spines.pale)
        return Surface(
            height=skin.height + 0.014 * spines.cover,
            albedo=mix(skin.albedo * (1 - 0.6 * spines.shade), horn, spines.cover),
            roughness=mix(skin.roughness, 0.45, spines.cover),
            height_scale=p.normal_strength * 0.5 / ribs,
        )


def _felted(p: Inputs, skin: Surface, out: Field, speck: Field) -> Surface:
    """A cushion of felt in a corky ring. `out` is 1 at the cushion's edge."""
    cork = clamp((1.5 - out) * 2)
    scarred = Surface(height=skin.height, albedo=warm(p.color_areole, 0.3) * 0.17, roughness=0.9)
    felt = Surface(
        height=skin.height + 0.06 * (1.1 - out * out) + 0.008 * speck,
        albedo=p.color_areole * (0.4 + 0.7 * minimum(1.6 * out, 1.1 - 0.3 * out) + 0.4 * speck),
        roughness=1.0,
    )
    return mix(mix(skin, scarred, 0.85 * cork), felt, clamp((1.05 - out) * 5))


class _Spines(NamedTuple):
    cover: Value
    shade: Value
    pale: Value
    """Spines are stained at the root and the tip."""


def _add_spines(p: Inputs, at: UV, areole: Field, radius: Field, reach: Field, below: _Spines) -> _Spines:
    """One to a sector round the areole: long spines, with short bristles between them."""
    distance, count = at.radius, maximum(2 * p.spine_count, 1)
    turn = fract(at.angle * (1 / TAU) + dice(areole, 0)) * count
    index = floor(turn)
    spine = scramble(areole + to_int(index))
    long = (to_int(index) & 1) == 0
    along = distance / (reach * select(long, dice(spine, 0, 0.4, 1), dice(spine, 0, 0.2, 0.6)))
    aim = dice(spine, 1, 0.25, 0.75) + dice(spine, 2, -0.22, 0.22) * along
    off = abs(turn - index - aim) * distance * (TAU / count)
    half = radius * (p.spine_count > 0) * select(long, 0.085, 0.04) * sqrt(clamp(1 - along))
    rooted = clamp(distance * (6 / radius) - dice(spine, 3, 0.5, 3))
    cover = stroke(off, half, at) * rooted
    pale = clamp(along * 3.2 - 0.2) * dice(spine, 3, 1, 0.5) * dice(areole, 1, 0.55, 1.1) - 0.6 * clamp(
        along * 3 - 2.2
    )
    shade = clamp((3.5 * half - off) * (3.5 / radius)) * rooted
    return _Spines(
        maximum(below.cover, cover),
        maximum(below.shade, shade),
        select(cover > below.cover, pale, below.pale),
    )
