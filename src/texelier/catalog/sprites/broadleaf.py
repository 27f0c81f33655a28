from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, cover, dice
from texelier.catalog.parts.leaf_tissue import Blade, tissue
from texelier.catalog.parts.leaves import saw, with_stalk
from texelier.field import (
    PI,
    RGB,
    UV,
    Field,
    atan2,
    clamp,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.patterns import dome, noise, stroke, visibility
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class Broadleaf(SpriteRecipe):
    """A palmate leaf, like a maple's or a vine's, with veins fanning from the stalk."""

    color_base: Color = param.color(0.13, 0.26, 0.08, "Colour of the blade.")
    color_edge: Color = param.color(0.28, 0.38, 0.12, "Colour that the margin fades to.")
    lobe_count: int = param.integer(5, 1, 9, "Lobes, each with a main vein.")
    lobe_depth: float = param.number(0.34, 0, 0.8, "How far the gaps between lobes cut toward the stalk.")
    fan_angle: float = param.number(78.0, 30, 110, "Half the angle that the lobes fan over, in degrees.")
    radius: float = param.number(0.92, 0.3, 1, "Size of the blade. 1 fills the cell.")
    base_notch: float = param.number(0.18, 0, 0.5, "Higher makes the base more heart-shaped.")
    vein_width: float = param.number(0.05, 0.01, 0.2, "Thickness of the main veins.")
    petiole_length: float = param.number(
        0.1, 0, 0.3, "Length of the stalk beyond the blade, as a share of the cell."
    )
    serration_strength: float = param.number(0.12, 0, 0.35, "Depth of the teeth. 0 is a smooth margin.")
    blemishes: float = param.number(0.35, 0, 1, "How spotted the blade is. 0 is spotless.")
    normal_strength: float = param.normal_strength(1.4)

    presets = {
        "maple": {
            "lobe_count": 7,
            "lobe_depth": 0.65,
            "fan_angle": 110,
            "serration_strength": 0.08,
            "vein_width": 0.03,
            "color_base": (0.6, 0.06, 0.07),
            "color_edge": (0.55, 0.2, 0.03),
        },
        "ivy": {
            "fan_angle": 100,
            "lobe_depth": 0.38,
            "serration_strength": 0,
            "base_notch": 0.2,
            "blemishes": 0,
            "color_base": (0.04, 0.1, 0.07),
            "color_edge": (0.03, 0.08, 0.025),
        },
        "hazel": {"lobe_depth": 0, "base_notch": 0.45, "serration_strength": 0.1},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        fan, middle = p.fan_angle * (PI / 180), 0.5 * (p.lobe_count - 1)
        spacing = minimum(2 * fan / (p.lobe_count - 0.8), 1.9 * fan**0.3)
        # The blade closes onto the stalk some way past its outermost lobes.
        closed = minimum(maximum(middle * spacing, 0.7 * fan) + 0.75 + 2.6 * p.base_notch, 3.3)
        shoulders = 0.24 * smoothstep(1.5, 2.9, closed)
        size = p.radius * minimum(0.7, (0.98 - p.petiole_length) / (1.03 + shoulders))
        stalk = p.petiole_length / size + shoulders
        placed = uv.shifted(-0.5, 0).scaled(1 / size).shifted(0, -stalk)
        at = placed.shifted(placed.v * abs(placed.v) * random(p.seed, 1, -0.07, 0.07), 0)

        drift, mottle = noise(at, 4, p.seed), noise(at, 19, p.seed + 11)
        turn = atan2(at.u, at.v) + 0.04 * drift
        polar = at.at(turn * at.radius, at.radius)
        index = clamp(rounded(turn / spacing + middle), 0.0, 2 * middle)
        lobe, axis = scramble(p.seed + to_int(index)), (index - middle) * spacing
        half = select(turn < axis, lobe >> 6, lobe >> 12)

        def side_veins(across: Field, radius: Field) -> Field:
            return (radius - abs(across) * (0.7 + 0.03 / (abs(across) + 0.03))) * 7.5 + dice(half, 0)

        def outline(point: UV) -> Field:
            angle = point.u / maximum(point.v, 1e-4)
            off = minimum(abs(angle - axis) * (2 / spacing), 1.0)
            cut = off * (0.62 + off * off * (1.2 - 0.82 * off * off))
            plain = (1 - 0.09 * minimum(abs(angle) * 3, 1.0) * (1 - p.lobe_depth)) / (1 + 0.2 * angle * angle)
            plain *= sqrt(clamp((closed - abs(angle)) * 1.1))
            reach = plain * (1 - p.lobe_depth * mix(dice(lobe, 0, 0, 0.2), 1.1, cut))
            rank = side_veins((angle - axis) * point.v, point.v)
            teeth = mix(0.5, 0.75 * saw(rank) + 0.35 * saw(3 * rank), visibility(at.footprint * 50))
            reach *= 1 - teeth * p.serration_strength * minimum(off * 2.5, 0.9) * (0.4 + p.lobe_depth)
            return point.v - to_float(reach)

        radius = polar.v
        across = (turn - axis) * radius + 0.003 * mottle * minimum(4 * radius, 1.0)
        rank = side_veins(across, radius)
        # Side veins thin out before they meet those of the next lobe.
        beyond = abs(turn) > middle * spacing
        share = minimum(abs(across) / mix(0.5 * spacing * radius + 1e-4, 0.35, beyond), 1.0)
        left = clamp(1.15 - radius * (1 + 0.2 * axis * axis))
        rib = p.vein_width * 0.15 * left / (1 + 0.3 * axis * axis)
        to_side = abs(rank - rounded(rank)) * 0.1 + 0.03 * smoothstep(0.16, 0.08, radius)
        side_width = (0.0012 + 0.3 * rib) * sqrt(1 - share)
        folds = radius * (0.75 - 0.7 * radius + 0.2 * share * (2 - share)) + 0.08 * drift
        blade = Blade(
            at=at,
            mesh=UV(across * 27 + 13 * index, rank * 2.4, at.du * 27, at.dv * 27),
            veins=maximum(stroke(across, rib, at, 0.002), 0.8 * stroke(to_side, side_width, at, 0.001)),
            from_veins=minimum(maximum(abs(across) - rib, 0.0), mix(to_side + 0.006, 0.04, share**4)),
            from_margin=-0.7 * outline(polar),
            form=0.25 + folds + 2.5 * rib * dome(1 - abs(across) / (rib + 1e-4)),
            drift=drift,
            mottle=mottle,
        )
        alpha = cover(outline, polar)
        colors = p.replace(color_edge=p.color_edge * RGB(0.8, 0.72, 0.35))
        skin = replace(tissue(colors, blade, venules=0.5, grain=0.3), alpha=alpha)
        near = (at.u**2 + at.v**2 < (0.75 + 0.3 * at.v) ** 2) & (at.v > -0.04 - 1.3 * shoulders)
        leaf = when(near, when(alpha > 0, skin, NOTHING), NOTHING)
        swung = at.shifted(at.v * at.v * random(p.seed, 2, -0.2, 0.2), 0)
        stalked = with_stalk(leaf, p, swung, stalk, 0.009 + 0.06 * p.vein_width)
        return replace(stalked, height_scale=0.1 * size * p.normal_strength)
