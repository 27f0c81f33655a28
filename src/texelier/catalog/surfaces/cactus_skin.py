from dataclasses import replace

from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    floor,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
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
        speck = noise(uv, 230, p.seed + 2)
        across = fract(uv.u) * ribs + 0.13 * sway
        rib = floor(across)
        side = across - rib - 0.5

        def areoles_of(rib: Field) -> tuple[Field, Field]:
            """A rib's seed, and the position down it in areoles."""
            rib = rib - floor((rib + 0.5) * (1 / ribs)) * ribs
            seed = scramble(p.seed, rib)
            return seed, fract(uv.v) * rows + 0.5 * rib + random(seed, 0, -0.2, 0.2)

        # Each areole sits on a swelling, and a faint crease runs up from it toward each valley.
        down = areoles_of(rib)[1]
        flank = sqrt(4 * side * side + 0.004)
        crest = maximum(1.004 - flank * flank, 0) ** (1.25 * p.rib_sharpness) * (1 - 0.35 * flank)
        swelling = smoothstep(0.5, 0, abs(fract(down + 0.45 * flank) - 0.5)) * crest
        height = 0.08 + 0.55 * p.rib_depth * crest + 0.06 * swelling + 0.004 * streak + 0.0012 * speck
        color = mix(p.color_valley * 0.7, p.color_skin * 0.6, clamp(crest * 1.1 + 0.14 * streak + 0.2 * sway))
        color = warm(color, 0.2 + 0.1 * sway + 0.2 * crest - 0.3 * p.waxiness) * (
            1 + 0.14 * speck + 0.08 * streak
        )
        bloom = p.waxiness * 0.1 * clamp(1 - swelling + streak) * crest
        skin = Surface(
            height=height,
            albedo=color + bloom * 0.4,
            roughness=0.75 - 0.5 * p.waxiness + 0.06 * streak + 1.5 * bloom + 0.05 * speck,
        )

        spacing = 1 / maximum(ribs, rows)
        radius = minimum(p.areole_size, 0.4 * spacing)
        reach = minimum(radius * p.spine_reach * 1.15, spacing)

        def add_areole(index: Field, below: Surface) -> Surface:
            column = floor(across - 0.5) + to_float(index & 1)
            seed, down = areoles_of(column)
            row = floor(down - 0.5) + to_float(index >> 1)
            at = uv.at((across - column - 0.5) * (1 / ribs), (down - row - 0.5) * (1 / rows))
            areole = scramble(seed, row - floor((row + 0.5) * (1 / rows)) * rows)
            drawn = _areole(p, at, areole, radius, reach, speck, below)
            return when(at.u * at.u + at.v * at.v < reach * reach, drawn, below)

        return replace(
            loop(4, add_areole, skin), height_scale=p.normal_strength * 0.5 / ribs, emissive_intensity=1.0
        )


def _areole(
    p: Inputs, at: UV, seed: Field, radius: Field, reach: Field, speck: Field, skin: Surface
) -> Surface:
    """A cushion of felt in a corky ring, with long spines and shorter bristles between them."""
    distance, count = at.radius, maximum(2 * p.spine_count, 1)
    turn = fract(at.angle * (1 / TAU) + random(seed, 1)) * count
    index = floor(turn)
    spine = scramble(seed, index)
    dice = [to_float(spine >> shift & 255) * (1 / 255) for shift in (0, 8, 16)]
    long = fract(index * 0.5) < 0.25
    along = distance / (reach * select(long, 0.55 + 0.45 * dice[0], 0.3 + 0.3 * dice[0]))
    off = (
        (turn - index - 0.5 - 0.62 * (dice[1] - 0.5) - 0.2 * (dice[2] - 0.5) * along)
        * distance
        * (TAU / count)
    )
    half = radius * select(long, 0.09, 0.045) * sqrt(clamp(1 - along)) * (p.spine_count > 0)
    cover = stroke(off, half, at) * clamp(distance / radius * 4 - 1)
    shade = clamp(1 - abs(off) / (3.5 * half + 1e-6))

    out = distance / radius * (1.4 + 0.22 * speck + 0.08 * dice[0])
    felt = smoothstep(1.08, 0.88, out)
    cork = smoothstep(1.4, 0.95, out)
    color = mix(skin.albedo, warm(p.color_areole, 0.3) * 0.2, 0.8 * cork)
    color = mix(color, p.color_areole * (0.45 + 0.6 * minimum(2 * out, 1.1 - 0.2 * out) + 0.4 * speck), felt)
    height = skin.height + felt * (0.07 * (1.2 - out * out) + 0.012 * speck)
    horn = p.color_spine * mix(
        RGB(0.55, 0.4, 0.24), RGB(1, 1, 1), clamp(along * 3.2 - 0.2) - clamp(along * 3 - 2.2)
    )
    return Surface(
        height=height + cover * 0.014,
        albedo=mix(color * (1 - 0.6 * shade), horn * (0.75 + 0.25 * dice[2]), cover),
        roughness=mix(mix(skin.roughness, 0.95, cork), 0.45, cover),
    )
