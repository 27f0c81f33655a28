from dataclasses import replace
from typing import NamedTuple

from texelier.catalog import Leaf
from texelier.catalog.parts import NOTHING, backlit, leaf_blade, overlay
from texelier.field import (
    PI,
    RGB,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    floor,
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
    sqrt,
    when,
)
from texelier.patterns import clouds, dome, fill, noise, vary, warm
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class _Stem(NamedTuple):
    """Heights are measured up from the bottom of the card."""

    lowest: Field
    """The height of the first node."""
    step: Field
    top: Field
    lean: Field
    leaf_size: Field


def _plan(p: Inputs) -> _Stem:
    """Leaves that would leave the card are shrunk to fit it."""
    sideways = maximum(sin(minimum(p.leaf_angle + 0.3, PI / 2)), 0.7)
    size = minimum(p.leaf_scale, (0.45 - 0.6 * p.stem_curve) / sideways)
    top = 0.99 - 0.82 * size
    lowest = minimum(0.06 + size * maximum(0.4 - 0.75 * cos(p.leaf_angle), 0.2), top - 0.02)
    step = (top - lowest) / (p.leaf_pairs * (2 if p.sympodial else 1))
    return _Stem(lowest, step, top, select(random(p.leaf.seed, 3) < 0.5, p.stem_curve, -p.stem_curve), size)


def _stem_at(p: Inputs, stem: _Stem, up: Value) -> Field:
    """The stem bows, and between alternate leaves it turns aside at each node."""
    bow: Field = 0.5 + stem.lean * (up / stem.top) * (3.2 - 3.6 * up / stem.top)
    zigzag = abs(2 * fract((up - stem.lowest) / (2 * stem.step)) - 1) - 0.5
    return bow + zigzag * 0.16 * minimum(stem.step, 0.12) if p.sympodial else bow


def _own_leaf(p: Inputs, own: Field, age: Field) -> Inputs:
    """Old leaves, low on the stem, are darker and more worn. Now and then one is turning yellow."""
    leaf = p.leaf
    green = vary(leaf.color_base, own, 0.3, 0.12) * exp2(0.2 - 0.45 * age)
    varied: Inputs = leaf.replace(
        seed=own,
        color_base=green,
        color_edge=mix(
            warm(green, 0.2) * 1.2, leaf.color_edge, (0.35 + 0.65 * age) * random(own, 20, 0.4, 1)
        ),
        lobe_count=leaf.lobe_count * random(own, 21, 0.8, 1.2),
        lobe_depth=leaf.lobe_depth * random(own, 22, 0.6, 1.0),
        petiole_width=leaf.petiole_width * 1.5,
        blemishes=clamp(leaf.blemishes * (0.4 + 1.3 * age * random(own, 23))),
        withering=clamp(
            leaf.withering * random(own, 24, 0.6, 1.4) + leaf.blemishes * age * random(own, 25) ** 4
        ),
    )
    return varied


def _add_leaf(p: Inputs, stem: _Stem, uv: UV, index: Field, below: Surface) -> Surface:
    count, own = 2 * p.leaf_pairs, scramble(p.leaf.seed, index)
    is_last, side, age = index == count, 1 - 2 * (index % 2), 1 - index / count
    up = stem.lowest + stem.step * (index if p.sympodial else floor(index / 2))
    angle = side * (p.leaf_angle * (0.66 + 0.42 * age) + random(own, 10, -0.3, 0.28))
    angle = select(is_last, random(own, 10, -0.2, 0.2) - 2 * stem.lean, angle)
    # A leaf that points toward the eye looks shorter, and one rolled about its midrib narrower.
    pitch = select(is_last, 0.2, random(own, 11, -1, 1))
    roll = fract(random(p.leaf.seed, 4) + index * 0.382) * 2 - 1
    grown = select(is_last, 0.82, random(own, 12, 0.92, 1.0) * (0.84 + age * (0.6 - 0.56 * age)))
    length = stem.leaf_size * grown * (1 - 0.2 * pitch**4)
    at = uv.shifted(-_stem_at(p, stem, up), up - 1).rotated(angle - PI / 2).swapped().scaled(1 / length)
    # The midrib arches under the leaf's weight.
    at = at.shifted(side * random(own, 13, -0.5, 0.1) * at.v * (1 - at.v), 0)
    at = at.shifted(0, 0.4 * pitch * roll * at.u).scaled(1 + roll**4 * select(at.u * roll > 0, 1.8, 0.3), 1)

    leaf = leaf_blade(_own_leaf(p, own, age), at.shifted(0.5, 0))
    # Some have twisted over, and show their pale, matt underside.
    under = 1.0 * (random(own, 14) < 0.18)
    lifted = replace(
        leaf,
        height=0.3 + 0.28 * leaf.height + (0.22 * pitch + 0.1 - 0.12 * at.v) * at.v - 0.5 * roll * at.u,
        albedo=mix(leaf.albedo, leaf.albedo * 1.15 + p.leaf.color_base.g * RGB(0.2, 0.22, 0.17), under),
        roughness=leaf.roughness + 0.2 * under,
    )
    in_row = abs(uv.v - (1 - up - 0.55 * length * cos(angle))) < 0.62 * length
    near = (at.u * 1.1) ** 2 + (at.v - 0.5) ** 2 < 0.54**2
    return when(in_row, when(near, overlay(lifted, below), below), below)


def _wood(p: Inputs, stem: _Stem, uv: UV, leaves: Surface) -> Surface:
    """Bark with pale pores, green where it is young. Each node swells, and holds next year's bud."""
    up, seed = 1 - uv.v, p.leaf.seed
    across, grown = uv.u - _stem_at(p, stem, up), clamp(up / stem.top)
    node = maximum(rounded((up - stem.lowest) / stem.step - 0.2), 0.0)
    past = up - stem.lowest - node * stem.step
    swelling = smoothstep(0.018, 0, abs(past))
    width = p.stem_half_width * (0.62 - 0.4 * grown + 0.38 * (1 - grown) ** 16 + 0.14 * swelling)
    fibres, pores = clouds(uv.at(across, up), (120, 20), 2, seed, 0.8), noise(uv, (130, 190), seed + 1)
    bark = warm(p.stem_color, 0.1) * RGB(0.5, 0.75, 0.6)
    bark = mix(bark, warm(p.leaf.color_base, 0.2), 0.55 * grown**3) * exp2(0.8 * fibres - 0.5 * swelling)
    bark = mix(
        bark, p.stem_color * 0.4 + RGB(0.1, 0.11, 0.08), smoothstep(0.1, 0.2, fibres - 0.5 * grown) * 0.6
    )
    wood = Surface(
        height=0.35 + 6 * width * dome(1 - abs(across) / width) + 0.005 * fibres,
        albedo=mix(bark, p.stem_color + 0.14, 0.6 * smoothstep(0.5, 0.7, pores)),
        roughness=0.68 + 0.1 * fibres,
        alpha=fill(maximum(abs(across) - width * (1 + 0.08 * fibres), up - stem.top - 0.006), uv),
    )
    outward = across * (1 - 2 * (node % 2)) if p.sympodial else abs(across)
    rise = clamp(past / minimum(0.035, 0.6 * stem.step))
    plump = 0.017 * sqrt(rise) * (1 - rise) - abs(outward - 0.9 * width - 0.45 * past)
    bud = Surface(
        height=0.37 + 0.03 * dome(plump * 170),
        albedo=warm(p.stem_color, 0.1) * (0.6 + 0.5 * rise + 0.5 * pores),
        roughness=0.45,
        alpha=fill(-plump, uv) * (rise > 0) * (rise < 1) * (up < stem.top),
    )
    return when(abs(across) < 1.2 * width + 0.02 + uv.footprint, overlay(wood, overlay(bud, leaves)), leaves)


class Twig(CardRecipe):
    """A tapering, curved stem with leaves along it and one at its tip."""

    revision = 2
    tags = param.tags("branch foliage tree leaves")

    leaf: Leaf = param.group("The leaves. Their seed and normal strength serve the whole twig.")
    stem_color: Color = param.color(0.18, 0.08, 0.06, "Colour of the bark.")
    stem_half_width: float = param.number(0.021, 0.005, 0.05, "Half the stem's width, at its flared foot.")
    leaf_pairs: int = param.integer(4, 1, 8, "Leaves on each side of the stem.", limit=24)
    leaf_angle: float = param.number(1.2208, 0.1, 3.1416, "Angle from the stem to the leaves, in radians.")
    leaf_scale: float = param.number(0.38, 0.15, 0.6, "A leaf's length, as a share of the card.")
    stem_curve: float = param.number(0.015, 0, 0.2, "How far the stem bows to one side.")
    sympodial: bool = param.switch(
        True, "Alternate leaves on a zigzag stem. Off gives opposite pairs.", label="Alternate leaves"
    )

    presets = {
        "beech": {"leaf": Leaf.presets["beech"], "leaf_angle": 0.95, "stem_curve": 0.05},
        "ash": {
            "leaf": Leaf.presets["beech"],
            "sympodial": False,
            "leaf_scale": 0.3,
            "stem_half_width": 0.012,
        },
        "autumn": {"leaf": Leaf.presets["autumn"], "leaf_pairs": 3, "leaf_scale": 0.44},
        "birch": {
            "leaf": Leaf.presets["birch"],
            "leaf_pairs": 5,
            "stem_half_width": 0.011,
            "stem_curve": 0.1,
        },
        "laurel": {"leaf": Leaf.presets["laurel"], "leaf_pairs": 6, "leaf_angle": 0.8, "leaf_scale": 0.42},
        "winter_oak": {"leaf": Leaf.presets["dead_oak"], "leaf_pairs": 3, "leaf_scale": 0.45},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        stem = _plan(p)
        leaves = loop(
            2 * p.leaf_pairs + 1, lambda index, below: _add_leaf(p, stem, uv, index, below), NOTHING
        )
        return replace(
            backlit(_wood(p, stem, uv, leaves)), height_scale=0.44 * stem.leaf_size * p.leaf.normal_strength
        )
