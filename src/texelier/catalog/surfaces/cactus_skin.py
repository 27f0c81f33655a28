from typing import NamedTuple

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import wander
from texelier.field import (
    RGB,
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
    sign,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.field.expression import steady_floor
from texelier.field.hashing import GOLDEN, ROOT_5
from texelier.patterns import noise, stroke, warm, whole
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
        # Two waves that drift along the ribs cost far less than noise.
        waves = whole(ribs * 0.25)
        sway = 1.4 * _ripple(fract(uv.u) * waves + wander(fract(uv.v) * 3, p.seed, 3, 0.45))
        sway += 1.2 * _ripple(fract(uv.u) * (waves + 1) + wander(fract(uv.v) * 4, p.seed + 9, 4, 0.5))
        streak = noise(uv.shifted(0.1 * sway / ribs, 0), (ribs * 9, 14), p.seed + 1)
        speck = noise(uv, 270, p.seed + 2)
        across = fract(uv.u) * ribs + 0.13 * sway
        spacing = 1 / maximum(ribs, rows)
        radius = minimum(p.areole_size, 0.4 * spacing)
        reach = minimum(radius * p.spine_reach * 1.3, spacing)

        def down_rib(rib: Field) -> Field:
            """The position in areoles. Each rib starts a golden section further on, so that none line up."""
            start = 0.618 * _wrapped(rib, ribs)
            return to_float(
                fract(uv.v) * rows + start + 0.35 * _ripple(fract(uv.v) * whole(rows / 3) + 2.3 * start)
            )

        # Each areole sits on a swelling, and a faint crease runs up from it toward each valley.
        own_rib = steady_floor(across)
        side, down = across - own_rib - 0.5, down_rib(own_rib)
        flank = sqrt(4 * side * side + 0.004)
        arch = clamp(1.004 - flank * flank)
        crest = arch * (1 - 0.35 * flank) / mix((1.25 * p.rib_sharpness) ** 2, 1, arch)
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

        # Spines reach a texel from its own areole, and from the nearest ones above or below and beside it.
        own_row, left, right = floor(down), down_rib(own_rib - 1), down_rib(own_rib + 1)
        spines = _Spines(0.0, 0.0, 0.0)
        for rib, row, position in (
            (own_rib - 1, floor(left), left),
            (own_rib + 1, floor(right), right),
            (own_rib, own_row + sign(down - own_row - 0.5), down),
            (own_rib, own_row, down),
        ):
            at = uv.at((across - rib - 0.5) * (1 / ribs), (position - row - 0.5) * (1 / rows))
            areole = scramble(p.seed + to_int(_wrapped(rib, ribs) * 64 + _wrapped(row, rows)))
            longest = reach * dice(areole, 4, 0.7, 1)
            grown = _add_spines(p, at, areole, radius, longest, spines)
            spines = when(at.u * at.u + at.v * at.v < longest * longest, grown, spines)
        spines = _add_central(p, at, areole, radius, reach, spines)

        horn = p.color_spine * mix(RGB(0.4, 0.22, 0.12), RGB(0.95, 0.95, 0.95), spines.pale)
        # Each tuft also keeps the sky from the skin just below it.
        pool = minimum(2 * radius, 0.33 * spacing)
        under_tuft = clamp(1 - (at.u * at.u + (at.v - 0.5 * pool) ** 2) * (1 / (pool * pool)))
        shade = maximum(spines.shade, 0.8 * under_tuft * clamp(out - 0.8))
        return Surface(
            height=skin.height + 0.025 * spines.cover,
            albedo=mix(skin.albedo, horn, spines.cover),
            roughness=mix(skin.roughness + 0.3 * shade, 0.5, spines.cover),
            occlusion=mix(1 - 0.9 * shade, 1, spines.cover),
            height_scale=p.normal_strength * 0.5 / ribs,
        )


def _ripple(phase: Field) -> Field:
    """Nearly a sine wave, within ±¼."""
    swing = 2 * (phase - floor(phase)) - 1
    return swing * (1 - abs(swing))


def _wrapped(index: Field, count: Value) -> Field:
    return index - count * floor((index + 0.5) * (1 / count))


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


def _over(below: _Spines, cover: Field, shade: Field, pale: Field) -> _Spines:
    return _Spines(
        maximum(below.cover, cover),
        maximum(below.shade, shade),
        select(cover > 0.5 * below.cover, pale, below.pale),
    )


def _add_spines(p: Inputs, at: UV, areole: Field, radius: Field, reach: Field, below: _Spines) -> _Spines:
    """One to a sector round the areole. They rise as they go, so each shadow falls away below its spine."""
    distance, count = at.radius, maximum(p.spine_count, 1)
    # The whole tuft leans, which crowds and shortens the spines on one side.
    u, v = at.u - dice(areole, 2, -0.3, 0.3) * distance, at.v - dice(areole, 3, -0.2, 0.4) * distance
    # Distance round a diamond stands in for the angle, at a fraction of the cost.
    per_size = 1 / (abs(u) + abs(v) + 1e-6)
    turn = fract((0.25 - 0.25 * u * per_size) * sign(v) + dice(areole, 0)) * count
    index = floor(turn)
    spine = (areole ^ to_int(index) * GOLDEN) * ROOT_5 >> 2
    along = distance * (1 / reach) * (1 + dice(spine, 4) ** 2)
    # None may enter the cell that lies diagonally next to its own.
    along = maximum(along, minimum(abs(at.u) * (2 * p.rib_count), abs(at.v) * (2 * p.areole_rows)))
    drop = 0.45 * u * per_size
    aim = dice(spine, 3, 0.33, 0.67) + dice(spine, 2, -0.15, 0.15) * along - 0.5 * drop
    off, width = turn - index - aim, distance * (6.2 / count)
    half = radius * (p.spine_count > 0) * dice(spine, 1, 0.04, 0.085) * clamp(1.9 - 1.9 * along)
    rooted = clamp(distance * (6 / radius) - dice(spine, 2, 0.5, 3))
    cover = stroke(off * width, half, at) * rooted
    shade = clamp((half * 2.8 - abs(off - drop) * width) * (8 / radius))
    pale = minimum(along * 3.2, 3.1 - 2.8 * along, 1.0) * dice(spine, 1, 0.6, 1) * dice(areole, 1, 0.3, 1.15)
    return _over(below, cover, shade, pale)


def _add_central(p: Inputs, at: UV, areole: Field, radius: Field, reach: Field, below: _Spines) -> _Spines:
    """A stout spine that stands out from the middle of the areole, well clear of its shadow."""
    own = areole * ROOT_5 >> 2
    across = minimum(reach, 0.5 / p.rib_count) * dice(own, 4, 0.55, 0.95) * sign(dice(own, 3, -1, 1))
    room = minimum(reach, 0.5 / p.areole_rows)
    rise = room * dice(own, 2, -0.9, 0.15)
    along = at.u * (1 / across)
    half = radius * 0.13 * (p.spine_count > 0) * clamp(1.6 - 1.6 * along)
    level = abs(across) / hypot(across, rise)
    off = (at.v - along * (rise + 0.15 * room * along)) * level
    cover = stroke(off, half, at) * clamp(along * 12 + 0.5)
    shade = clamp((2.6 * half - abs(off - 0.6 * room * along * level)) * (6 / radius)) * clamp(along * 8)
    pale = (0.9 - 0.75 * along * along - off * (2.5 / radius)) * dice(own, 1, 0.6, 1.1)
    return when((abs(along - 0.48) < 0.53) & (abs(off) < room), _over(below, cover, shade, pale), below)
