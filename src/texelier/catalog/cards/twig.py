from dataclasses import replace

from texelier.catalog.cards.leaf import Leaf
from texelier.catalog.parts.cutouts import NOTHING, dice, overlay
from texelier.catalog.parts.leaves import leaf_blade
from texelier.field import (
    PI,
    RGB,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    sin,
    smoothstep,
    when,
)
from texelier.patterns import dome, fill, noise, warm
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class Twig(CardRecipe):
    """A tapering, curved stem with leaves along it and one at its tip."""

    leaf: Leaf = param.group("The leaves. Their seed and normal strength serve the whole twig.")
    stem_color: Color = param.color(0.18, 0.08, 0.06, "Colour of the bark.")
    stem_half_width: float = param.number(0.021, 0.005, 0.05, "Half the stem's width, at its flared foot.")
    leaf_pairs: int = param.integer(4, 1, 8, "Leaves on each side of the stem.")
    leaf_angle: float = param.number(1.2208, 0.1, 3.1416, "Angle from the stem to the leaves, in radians.")
    leaf_scale: float = param.number(0.38, 0.15, 0.6, "A leaf's length, as a share of the card.")
    stem_curve: float = param.number(0.015, 0, 0.2, "How far the stem bows to one side.")
    sympodial: bool = param.switch(True, "Alternate leaves on a zigzag stem. Off gives opposite pairs.")

    presets = {
        "beech": {"leaf": Leaf.presets["beech"], "leaf_angle": 0.95, "stem_curve": 0.05},
        "ash": {
            "leaf": Leaf.presets["beech"],
            "sympodial": False,
            "leaf_scale": 0.3,
            "stem_half_width": 0.012,
        },
        "autumn": {"leaf": Leaf.presets["autumn"], "leaf_pairs": 3, "leaf_scale": 0.44},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, count = p.leaf.seed, 2 * p.leaf_pairs
        # Leaves that would leave the card are shrunk to fit it.
        sideways = maximum(sin(minimum(p.leaf_angle + 0.3, PI / 2)), 0.7)
        size = minimum(p.leaf_scale, (0.46 - 0.6 * p.stem_curve) / sideways)
        top = 0.99 - 0.82 * size
        lowest = minimum(0.06 + size * maximum(0.4 - 0.75 * cos(p.leaf_angle), 0.2), top - 0.02)
        step = (top - lowest) / (count if p.sympodial else p.leaf_pairs)
        lean = select(random(seed, 3) < 0.5, p.stem_curve, -p.stem_curve)

        def stem_at(up: Value) -> Field:
            bow: Field = 0.5 + lean * (up / top) * (3.2 - 3.6 * up / top)
            zigzag: Field = (
                (abs(2 * fract((up - lowest) / (2 * step)) - 1) - 0.5) * 0.16 * minimum(step, 0.12)
            )
            return bow + zigzag if p.sympodial else bow

        def add_leaf(index: Field, below: Surface) -> Surface:
            own, is_last = scramble(seed, index), index == count
            pose = scramble(own)
            side = 1 - 2 * (index & 1)
            up = lowest + step * (index if p.sympodial else index >> 1)
            age = 1 - index / count
            angle = side * (p.leaf_angle * (0.66 + 0.42 * age) + dice(own, 0, -0.36, 0.28))
            angle = select(is_last, dice(own, 0, -0.2, 0.2) - 2 * lean, angle)
            length = size * select(is_last, 0.82, dice(own, 1, 0.88, 1.0) * (0.84 + age * (0.6 - 0.56 * age)))
            # A leaf that points toward the eye looks shorter, and one rolled about its midrib narrower.
            pitch = select(is_last, 0.2, dice(pose, 0, -1, 1))
            roll = fract(random(seed, 4) + index * 0.382) * 2 - 1
            length *= 1 - 0.3 * pitch * pitch
            at = uv.shifted(-stem_at(up), up - 1).rotated(angle - PI / 2).swapped().scaled(1 / length)
            # The midrib arches under the leaf's weight.
            at = at.shifted(side * dice(pose, 1, -0.7, 0.1) * at.v * (1 - at.v), 0)
            # The blade is folded, so the half that turns away is the narrower, and is in shade.
            away = clamp(0.5 + at.u * roll * 60)
            narrowing = 1.0 + roll * roll * select(at.u * roll > 0, 3.2, 0.6)
            at = at.shifted(0, 0.6 * pitch * roll * at.u).scaled(narrowing, 1)
            green = warm(p.leaf.color_base, dice(own, 3, -0.08, 0.12))
            green *= exp2(dice(own, 4, -0.1, 0.3) - 0.35 * age + 0.4 * pitch)
            edge = mix(warm(green, 0.2) * 1.2, p.leaf.color_edge, (0.35 + 0.65 * age) * dice(own, 2, 0.4, 1))
            leaf = leaf_blade(p.leaf.replace(seed=own, color_base=green, color_edge=edge), at.shifted(0.5, 0))
            # Some have twisted over, and show their pale, matt underside.
            under = 1.0 * (dice(pose, 2) < 0.25)
            color = mix(leaf.albedo, leaf.albedo * 1.15 + p.leaf.color_base.g * RGB(0.2, 0.22, 0.17), under)
            lift = (0.22 * pitch + 0.1 - 0.12 * at.v) * at.v - 0.5 * roll * at.u
            lifted = replace(
                leaf,
                height=0.3 + 0.26 * leaf.height + lift,
                albedo=color * (1 - 0.5 * away * abs(roll)),
                roughness=leaf.roughness + 0.2 * under,
            )
            # Most leaves are nowhere near this row.
            middle = 1 - up - 0.55 * length * cos(angle)
            near = (at.u * 1.15) ** 2 + (at.v - 0.5) ** 2 < 0.53**2
            return when(abs(uv.v - middle) < 0.62 * length, when(near, overlay(lifted, below), below), below)

        up = 1 - uv.v
        across, grown = uv.u - stem_at(up), clamp(up / top)
        node = (up - lowest) / step
        swelling = smoothstep(0.02, 0, abs(node - maximum(rounded(node), 0.0)) * step)
        width = p.stem_half_width * (0.62 - 0.42 * grown + 0.38 * (1 - grown) ** 16 + 0.12 * swelling)
        fibres, pores = noise(uv.at(across, up), (170, 22), seed), noise(uv, (110, 150), seed + 1)
        round_ = dome(1 - abs(across) / width)
        bark = warm(p.stem_color, 0.1) * RGB(0.5, 0.7, 0.6)
        bark = mix(bark, warm(p.leaf.color_base, 0.2), 0.55 * grown**3) * exp2(0.6 * fibres - 0.5 * swelling)
        bark = mix(bark, p.stem_color + 0.14, 0.6 * smoothstep(0.4, 0.7, pores))
        stem = Surface(
            height=0.35 + 8 * width * round_ + 0.006 * fibres,
            albedo=bark,
            roughness=0.68 + 0.1 * fibres,
            alpha=fill(maximum(abs(across) - width * (1 + 0.08 * fibres), up - top - 0.006), uv),
        )
        reach = size * sideways + 0.05 + p.stem_curve
        leaves = when(abs(uv.u - 0.5) < reach, loop(count + 1, add_leaf, NOTHING), NOTHING)
        twig = when(abs(across) < 1.2 * width + uv.footprint, overlay(stem, leaves), leaves)
        return replace(twig, height_scale=0.44 * size * p.leaf.normal_strength)
