from typing import NamedTuple

from texelier.catalog.parts.stone import Face, lean, ledges, own_place
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp,
    exp2,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import box, bricks, fractal, patches, saturate, vary, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Shingle(SurfaceRecipe):
    """Overlapping roof tiles, each hung a little askew, with moss along their lower edges."""

    seed: int = param.seed(42)
    scale: int = param.integer(5, 2, 12, "Roof tiles in each course.")
    shape_profile: float = param.number(0.5, 0, 1, "The lower edge, from square (0) to scalloped (1).")
    overlap: float = param.number(
        0.45, 0, 0.8, "Share of each roof tile that is hidden. More gives more courses."
    )
    stagger: float = param.number(0.5, 0, 1, "Shift from course to course, in roof tiles.")
    moss_level: float = param.number(0.18, 0, 1, "How much moss and lichen has grown.")
    color_tile: Color = param.color(0.4, 0.25, 0.18, "Colour of the roof tiles.")
    color_grout: Color = param.color(0.18, 0.14, 0.12, "Colour of the gaps, and of the dirt in them.")
    normal_strength: float = param.normal_strength(5.0)

    presets = {
        "slate": {
            "scale": 7,
            "shape_profile": 0.03,
            "overlap": 0.5,
            "moss_level": 0.03,
            "color_tile": (0.15, 0.165, 0.19),
            "color_grout": (0.07, 0.07, 0.08),
        },
        "fishscale": {
            "scale": 8,
            "shape_profile": 1,
            "overlap": 0.55,
            "moss_level": 0,
            "color_tile": (0.56, 0.2, 0.1),
        },
        "mossy": {
            "scale": 8,
            "shape_profile": 0.2,
            "moss_level": 0.7,
            "color_tile": (0.3, 0.21, 0.16),
            "weathering": {"streaks": {"amount": 0.4}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = p.scale, p.seed
        courses = 2 * whole(count / (3 * (1 - p.overlap)) + 0.01)
        skin = fractal(uv, count * 7, 3, seed + 1, gain=0.7)
        grain = fractal(uv, count * 48, 2, seed + 2, gain=0.8)
        growth = fractal(uv, count * 1.3, 2, seed + 3, gain=0.7)
        down = fract(uv.v) * courses
        # Lengths are in widths of a roof tile.
        scaled, exposed = uv.scaled(count), count / courses

        def hung(step: int) -> _Hung:
            course = floor(down) + step
            piece = bricks(
                uv.at(uv.u, (course + 0.5) / courses),
                count,
                courses,
                seed,
                p.stagger,
                stagger=0.07,
                unevenness=0.06,
            )
            above_end = (course + 1 - down - random(piece.id, 3, 0.05, 0.15)) * exposed
            local = scaled.at(piece.local.u * count, above_end).along(
                1, random(piece.id, 4, -0.05, 0.05) * minimum(exposed, 0.6)
            )
            half_width = piece.half_width * count - random(piece.id, 5, 0.008, 0.024)
            corner = mix(0.025, half_width, p.shape_profile)
            squash = maximum(corner / (0.8 * exposed), 1.0)
            inside = -box(local.at(local.u, local.v * squash - 9), half_width, 9, corner)
            nicks = 0.008 * skin - 0.05 * maximum(skin * 0.6 + growth * 0.6 - 0.25, 0.0)
            height = (
                0.8
                - 0.33 * local.v / exposed
                + lean(local.at(local.u, local.u * 0), piece.id, 0.09)
                - 0.18 * local.u**2
            )
            return _Hung(piece.id, local, inside + nicks, height + random(piece.id, 6, -0.03, 0.03))

        edge = 0.022 + scaled.footprint
        above, upper = hung(-1), hung(0)
        lower = when(upper.inside < edge, hung(1), upper)
        on_upper = upper.inside > 0
        tile = select(on_upper, upper, lower)
        height = mix(
            mix(0.05, lower.height, smoothstep(0, edge, lower.inside)),
            upper.height,
            smoothstep(0, edge, upper.inside),
        )
        # Whatever lies over this roof tile traps dirt along its edge.
        sheltered = minimum(-above.inside, select(on_upper, 9.0, -upper.inside))
        own = own_place(uv, tile.id)
        cloud = fractal(own, count * 2, 2, seed + 4, gain=0.7)
        streaks = fractal(own, (count * 11, count), 2, seed + 5, gain=0.8)
        flakes = ledges(2 * cloud + 0.25 * skin + 0.15 * streaks)

        color = Face(cloud, skin, grain).tint(
            vary(saturate(p.color_tile, 1.1) * 0.72, tile.id, 0.55, 0.1), 0.9, 1.3
        )
        end = smoothstep(0.09, 0.01, tile.inside + 0.05 * skin)
        color *= exp2(
            0.25 * streaks * clamp(0.6 + 2 * cloud)
            + 0.4 * end
            - 0.5 * smoothstep(0, 0.6, cloud + 0.5 * skin + 0.5 * growth)
            - 0.6 * smoothstep(0.3, 1.1, tile.local.v / exposed - 0.3 * streaks)
        )
        gap = 1 - clamp(abs(upper.inside) / edge) * select(on_upper, 1.0, clamp(lower.inside / edge))
        gap = maximum(gap, smoothstep(1.45, 1.85, tile.local.v / exposed))
        shade = exp(-sheltered * 11)
        color = mix(color, p.color_grout * 0.3, maximum(gap * 0.9, 0.6 * shade))

        lichen = patches(0.8 * skin + 0.5 * cloud + 0.3 * grain, 0.2 * p.moss_level, 0.06) * (1 - gap)
        color = mix(color, RGB(0.36, 0.36, 0.27), 0.55 * lichen)
        damp = maximum(
            *(
                exp(-abs(over.inside) * 9) * smoothstep(0.9, 0.2, over.local.v / exposed)
                for over in (above, upper)
            )
        )
        thrive = 0.9 * damp + 0.75 * growth + 0.4 * skin + 0.2 * grain - 1.5 + 1.45 * p.moss_level**0.5
        moss = (0.7 * smoothstep(0, 0.2, thrive) + 0.3 * smoothstep(-0.5, 0.1, thrive)) * clamp(
            p.moss_level * 30
        )
        green = mix(
            RGB(0.03, 0.04, 0.012), RGB(0.14, 0.15, 0.035), clamp(0.3 + skin + 0.9 * grain + 0.4 * thrive)
        )
        return Surface(
            height=height
            + 0.02 * flakes
            + 0.014 * skin
            + 0.005 * streaks
            + 0.005 * grain
            + moss * (0.12 * sqrt(clamp(thrive)) + 0.04 * grain),
            albedo=when(moss > 0, mix(color, green, moss), color),
            roughness=mix(
                random(tile.id, 7, 0.62, 0.8) + 0.12 * skin + 0.15 * lichen, 0.97, maximum(moss, gap)
            ),
            occlusion=1 - 0.5 * shade,
            height_scale=p.normal_strength * 0.05 / count,
        )


class _Hung(NamedTuple):
    id: Field
    local: UV
    """Across from the roof tile's middle, and up from its lower edge."""
    inside: Field
    height: Field
