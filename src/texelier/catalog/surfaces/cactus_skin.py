from dataclasses import replace
from typing import NamedTuple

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
    random,
    rounded,
    scramble,
    select,
    sign,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import Grid, fractal, grid, noise, saturate, stroke, visibility, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class CactusSkin(SurfaceRecipe):
    """Waxy cactus ribs, with felted areoles and radiating spines along their crests."""

    revision = 2
    tags = param.tags("plant desert spines")

    seed: int = param.seed(0)
    rib_count: int = param.integer(8, 3, 40, "Ribs across the tile.", limit=(1, 200), label="Ribs")
    areole_rows: int = param.integer(9, 2, 40, "Areoles down each rib.", limit=(1, 200))
    rib_depth: float = param.number(0.85, 0, 1, "How deep the valleys between ribs are.")
    rib_sharpness: float = param.number(0.85, 0.3, 3, "From plump ribs to narrow ridges.")
    color_skin: Color = param.color(0.22, 0.42, 0.27, "Colour of the ribs.")
    color_valley: Color = param.color(0.07, 0.17, 0.11, "Colour of the valleys.")
    color_areole: Color = param.color(0.55, 0.5, 0.4, "Colour of the felt.")
    color_spine: Color = param.color(0.86, 0.82, 0.66, "Colour of the spines.", needs="spine_count")
    areole_size: float = param.number(
        0.022, 0.005, 0.08, "An areole's radius, as a share of the tile.", limit=(0.001, 0.2)
    )
    spine_reach: float = param.number(
        3.2, 1, 6, "Spine length in areole radii, at most to the next areole.", limit=20, needs="spine_count"
    )
    spine_count: int = param.integer(8, 0, 24, "Long spines on each areole.", limit=60, label="Spines")
    waxiness: float = param.number(0.55, 0, 1, "How glossy the skin is, and how much pale bloom it has.")
    normal_strength: float = param.normal_strength(1.4)
    feature_size: float = param.feature_size("3cm", "Width of a rib.", count=lambda p: p.rib_count)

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
        sway = noise(uv, (p.rib_count * 0.5, p.areole_rows * 0.35), p.seed)
        swayed = uv.shifted(0.15 * sway / p.rib_count, 0.4 * sway / p.areole_rows)
        ribs = grid(swayed, (p.rib_count, p.areole_rows))
        grain = _Grain(
            sway,
            streak=fractal(swayed, (p.rib_count * 7, 25), 2, scramble(p.seed, 1), 0.9),
            speck=noise(uv, 260, scramble(p.seed, 2)),
        )
        column = floor(ribs.at.u)
        own = _areole(p, ribs, column, 0)
        skin = _felted(p, _corked(p, _waxy_rib(p, ribs, own, grain), own, grain), own, grain)

        # Spines reach a texel from its own areole, from the next one along the rib, and from the ribs beside.
        spines = when(own.at.radius < 2 * own.radius, _bristles(p, own), _BARE)
        for areole in (
            _areole(p, ribs, column + sign(own.at.u), 0),
            _areole(p, ribs, column, sign(own.at.v)),
            own,
        ):
            spines = when(areole.at.radius < areole.reach, _radials(p, ribs, areole, spines), spines)
        return replace(_armed(p, skin, spines), height_scale=p.normal_strength * 0.5 / p.rib_count)


class _Grain(NamedTuple):
    """Signed noises, from coarse to fine."""

    sway: Field
    streak: Field
    speck: Field


class _Areole(NamedTuple):
    """The cushion that a tuft of spines grows from."""

    id: Field
    rib: Field
    at: UV
    radius: Field
    reach: Field
    age: Field


class _Spines(NamedTuple):
    cover: Value
    shade: Value
    pale: Value
    """Spines are stained at the root and the tip, and darken with age."""
    lift: Value


_BARE = _Spines(0.0, 0.0, 0.0, 0.0)


def _areole(p: Inputs, ribs: Grid, column: Field, step: Value) -> _Areole:
    """The one `step` rows from the nearest on a rib. Each rib grew at its own pace, so none line up."""
    rib = ribs.id(column, 0, p.seed)
    down = ribs.at.v + random(rib)
    row = floor(down) + step
    own = ribs.id(0, row, rib)
    at = UV(ribs.at.u - column - 0.5, down - row - 0.5, ribs.at.du, ribs.at.dv).scaled(
        ribs.cell_width, ribs.cell_height
    )
    spacing, age = minimum(ribs.cell_width, ribs.cell_height), random(own)
    radius = minimum(p.areole_size, 0.4 * spacing) * (0.6 + 0.42 * random(own, 1))
    return _Areole(own, rib, at, radius, minimum(radius * p.spine_reach * 1.75, spacing), age)


def _waxy_rib(p: Inputs, ribs: Grid, areole: _Areole, grain: _Grain) -> Surface:
    """Each areole sits on a swelling, and a faint crease runs up from it toward each valley."""
    side, down = areole.at.u / ribs.cell_width, areole.at.v / ribs.cell_height
    flank = sqrt(4 * side * side + 0.004)
    arch = clamp(1.004 - flank * flank)
    crest = arch * (1 - 0.45 * flank) / mix((1.25 * p.rib_sharpness) ** 2, 1, arch)
    swelling = smoothstep(0.5, 0, abs(fract(down + 0.5 + 0.45 * flank) - 0.5)) * crest
    swelling *= minimum(ribs.cell_height / ribs.cell_width, 1.0)
    color = mix(
        p.color_valley * 0.7,
        p.color_skin * 0.36,
        clamp(0.15 + 1.1 * crest + 0.15 * grain.streak + 0.3 * grain.sway),
    )
    color = warm(saturate(color, 0.9), 0.3 + 0.16 * grain.sway + 0.12 * crest - 0.3 * p.waxiness)
    # Each spurt of growth leaves an arch of wax, which starts at a sharp line and wears away below it.
    growth = ribs.at.v - 0.9 * flank * (1 - 0.4 * flank) + 0.07 * grain.streak + 0.02 * grain.speck
    wax = fract(growth + 1.6 * grain.sway + random(areole.rib))
    wax = mix(0.3, wax * wax, visibility(6 * ribs.at.dv)) * clamp(0.7 - 1.5 * grain.sway)
    bloom = p.waxiness * 0.15 * wax * clamp(0.7 + 0.9 * grain.streak + 0.7 * grain.speck)
    wrinkles = abs(fract(8 * growth + 1.5 * grain.streak) - 0.5) - 0.25
    wrinkles *= clamp(flank + 2 * grain.sway) * 2 * visibility(20 * ribs.at.dv)
    stomata = smoothstep(0.3, 0.7, grain.speck)
    dust = smoothstep(0.86, 1.05, flank + 0.14 * grain.streak + 0.12 * grain.speck)
    color = color * (1 + 0.7 * stomata + 0.25 * grain.streak + 0.3 * wrinkles) + bloom * RGB(0.9, 1, 0.95)
    return Surface(
        height=0.08
        + 0.68 * p.rib_depth * crest
        + 0.11 * swelling
        + 0.007 * (grain.streak + wrinkles)
        + 0.003 * grain.speck,
        albedo=mix(color, p.color_areole * RGB(0.12, 0.11, 0.08), 0.6 * dust),
        roughness=0.75 - 0.5 * p.waxiness + 0.06 * grain.streak + 4 * bloom + 0.05 * grain.speck + 0.3 * dust,
    )


def _corked(p: Inputs, skin: Surface, areole: _Areole, grain: _Grain) -> Surface:
    """Wounds heal as tan scabs in a yellow halo, most of all round old areoles."""
    near = clamp(1 - areole.at.radius / (2.2 * minimum(areole.radius, 0.22 * areole.reach + 0.002)) * 0.8)
    hurt = (
        0.85 * grain.streak
        + 0.45 * grain.sway
        + 0.15 * grain.speck
        - 0.08
        + near * (0.3 + 1.1 * areole.age**5)
    )
    scab, halo = smoothstep(0.6, 0.66, hurt), smoothstep(0.3, 0.62, hurt)
    cork = warm(p.color_areole, 0.1) * (0.13 + 0.25 * clamp((hurt - 0.6) * 3) + 0.12 * grain.speck)
    return replace(
        skin,
        height=skin.height + 0.006 * scab * (1 + grain.speck),
        albedo=mix(warm(skin.albedo, 0.18 * halo), cork, scab),
        roughness=mix(skin.roughness, 0.9, scab),
    )


def _felted(p: Inputs, skin: Surface, areole: _Areole, grain: _Grain) -> Surface:
    """A cushion of felt, which starts cream and weathers to a dark grey."""
    out = (
        hypot(areole.at.u, 0.85 * areole.at.v) * (1.15 / areole.radius)
        + 0.3 * grain.speck
        + 0.25 * grain.streak
    )
    felt = Surface(
        height=skin.height + 0.06 * (1.1 - out * out) + 0.008 * grain.speck,
        albedo=p.color_areole * (0.75 - 0.5 * out * out + 0.5 * grain.speck) * (1.1 - 0.95 * areole.age),
        roughness=1.0,
    )
    return when(out < 1.05, mix(skin, felt, clamp((1.05 - out) * 5)), skin)


def _bristles(p: Inputs, areole: _Areole) -> _Spines:
    """A ragged fringe of fine, short spines lies flat round the felt."""
    at, distance = areole.at, areole.at.radius
    turn = fract(at.angle / TAU) * 19
    bristle = scramble(areole.id, turn, 1)
    along = distance / (areole.radius * random(bristle, 0, 0.6, 2))
    off = (fract(turn) - 0.5 - random(bristle, 1, -0.4, 0.4) * along) * distance * (TAU / 19)
    half = 0.035 * areole.radius * (p.spine_count > 0) * clamp(2 - 2 * along)
    return _Spines(stroke(off, half, at) * clamp(3 * along - 0.8), 0.0, 0.9 - 0.6 * areole.age, 0.008)


def _radials(p: Inputs, ribs: Grid, areole: _Areole, below: _Spines) -> _Spines:
    """One to a sector. They stand out in a cone that leans, so some show full length and some end on."""
    at, distance = areole.at, areole.at.radius
    count = maximum(rounded(p.spine_count * (1.25 - 0.65 * areole.age)), 1)
    lean_u, lean_v = random(areole.id, 2, -0.5, 0.5), random(areole.id, 3, -0.35, 0.6)
    # The spines rise from all over the cushion, and not from one point.
    leaning = at.shifted(lean_u * distance, lean_v * distance + 0.25 * areole.radius)
    turn = fract(leaning.angle / TAU + 5 * areole.age) * count
    spine = scramble(areole.id, turn)
    vigour, aim = random(spine, 0), random(spine, 1, -1, 1)
    facing = -(at.u * lean_u + at.v * lean_v)
    along = maximum(distance * (2.05 - 1.35 * vigour) - 0.5 * facing, distance) / areole.reach
    # None may enter the cell that lies diagonally next to its own.
    along = maximum(along, 2 * minimum(abs(at.u) / ribs.cell_width, abs(at.v) / ribs.cell_height))
    off = (fract(turn) - 0.5 - aim * (0.32 - 0.04 * along)) * distance * (TAU / count)
    off *= distance / (leaning.radius + 0.1 * distance + 1e-6)
    half = areole.radius * (p.spine_count > 0) * (0.055 + 0.06 * vigour**3) * clamp(1.35 - 1.35 * along)
    rooted = clamp(distance * (6 / areole.radius) - 1.5 - aim) * (along < 1.9 - 1.7 * areole.age * abs(aim))
    cover = stroke(off, half, at) * rooted
    shade = clamp((half * 4 - abs(off)) * (6 / areole.radius)) * rooted
    pale = minimum(0.3 + along * 3, 2.7 - 2.7 * along, 1.0) * (
        1.1 - 0.8 * areole.age**2 - 0.6 * random(spine, 2) ** 2
    )
    lift = 0.01 + half / areole.radius * (0.35 + 0.6 * along)
    top = select(cover > 0.5 * below.cover, _Spines(cover, shade, pale, lift), below)
    return top._replace(cover=maximum(below.cover, cover), shade=maximum(below.shade, shade))


def _armed(p: Inputs, skin: Surface, spines: _Spines) -> Surface:
    horn = p.color_spine * mix(RGB(0.1, 0.05, 0.035), RGB(0.9, 0.88, 0.88), clamp(spines.pale))
    spine = Surface(height=skin.height + spines.lift, albedo=horn, roughness=0.5)
    return mix(replace(skin, occlusion=1 - 0.9 * spines.shade), spine, spines.cover)
