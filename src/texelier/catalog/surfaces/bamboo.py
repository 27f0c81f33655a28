from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
    hypot,
    maximum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
)
from texelier.patterns import (
    Piece,
    clouds,
    dome,
    facets,
    fill,
    fractal,
    lay,
    own_place,
    patches,
    saturate,
    specks,
    stroke,
    vary,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_POLES = 16


class Bamboo(SurfaceRecipe):
    """Upright bamboo poles side by side, as in a fence or a screen."""

    seed: int = param.seed(0)
    color: Color = param.color("#ac9462", "Colour of the skin.")
    node_spacing: float = param.number(6.0, 3, 14, "Distance between nodes, in poles' widths.", limit=40)
    roundness: float = param.number(1.0, 0, 1, "From planed strips to whole poles.")
    variation: float = param.number(0.55, 0, 1, "How much the poles differ in colour.")
    age: float = param.number(0.35, 0, 1, "Grey streaks, spots of mould and splits.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("45mm", "Width of a pole.", count=_POLES)

    revision = 2
    tags = param.tags("bamboo cane poles fence screen", weathered="old grey", flooring="floor")
    presets = {
        "weathered": {"tile": "1.1m", "color": "#94805c", "age": 0.9, "variation": 0.5},
        "flooring": {"tile": "0.6m", "feature_size": "20mm", "color": "#cca468", "roundness": 0, "age": 0,
                     "node_spacing": 12},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Poles run along u of `fence`, and lengths are in their widths.
        fence = uv.swapped().rescaled(_POLES)
        bent = fence.shifted(0, 0.11 * p.roundness * fractal(fence, (0.12, 0.45), 2, p.seed + 1))
        length = lay(
            bent, "coursed", 1, p.seed, aspect=p.node_spacing, irregularity=0.15 + 0.45 * p.roundness
        )
        pole = scramble(p.seed, length.row)
        fibres = fractal(
            own_place(replace(length.local, period=(64, 64)), length.id), (0.3, 9), 3, p.seed + 2, gain=1.0
        )
        grime = facets(own_place(fence, pole), (1.6, 3.5), 4, p.seed + 6, gain=0.85)
        node = _node(p, length, pole, grime)
        skin = _aged(p, _skin(p, length, pole, fence, fibres), length, fence, node, fibres, grime)
        return _rounded(p, _noded(p, skin, length, fence, node, fibres, grime), length, fence, node, pole)


class _Node(NamedTuple):
    above: Field
    """The signed distance from the nearest node."""
    swell: Field
    stain: Field
    """How much dirt it has caught."""


def _node(p: Inputs, length: Piece, pole: Field, grime: Field) -> _Node:
    """A node runs round its pole a little askew, and flares out to a sharp ridge."""
    u, v = length.local.u, length.local.v
    above = select(u < 0, u + length.half_width, u - length.half_width)
    above += p.roundness * (
        v * random(pole, 1, -0.2, 0.2) + v * v * random(pole, 2, -0.4, 0.4) + 0.025 * grime
    )
    swell = exp2(-abs(above) * 5) * visibility(2 * length.local.footprint)
    return _Node(above, swell, random(length.id, 3 + (u < 0)) ** 2)


def _skin(p: Inputs, length: Piece, pole: Field, fence: UV, fibres: Field) -> Surface:
    """Fibres run dead straight from node to node, under a hard wax."""
    ripeness = clouds(own_place(fence, pole), (0.25, 0.7), 3, p.seed + 3, gain=0.7)
    spread = p.variation * visibility(0.8 * fence.footprint)
    color = vary(vary(p.color, pole, 0.7 * spread, 0.12 * spread), length.id, 0.25 * spread)
    return Surface(
        height=0.007 * fibres,
        albedo=warm(color, 0.1 * ripeness) * exp2(0.3 * fibres - 0.3 * ripeness),
        roughness=0.33 + 0.1 * fibres,
        height_scale=p.normal_strength * 0.7 / _POLES,
        piece=pole,
    )


def _aged(
    p: Inputs, skin: Surface, length: Piece, fence: UV, node: _Node, fibres: Field, grime: Field
) -> Surface:
    """The wax peels off in strips, mould spreads from the nodes, and dry lengths split."""
    own = own_place(fence, length.id)
    wear = clouds(own, (0.3, 1.5), 3, p.seed + 4, gain=0.7)
    bare = patches(0.8 * wear + 0.45 * fibres + 0.3 * grime, p.age * random(length.id, 5, 0.05, 0.8), 0.08)
    damp = p.age * (0.25 + 1.5 * node.stain * exp2(-abs(node.above)))
    mould = patches(0.7 * grime - 0.6 * wear + 0.25 * fibres, clamp(0.6 * damp), 0.25)
    bare, mould = (mask * clamp(8 * p.age) for mask in (bare, mould))
    spots = specks(own, (1.2, 3), p.seed + 5, share=0.08 * p.age**2).mask
    reach = length.local.u / length.half_width - random(length.id, 6, -0.7, 0.7)
    opening = maximum(1 - reach * reach, 0.0) * (random(length.id, 1) < p.age)
    across = length.local.v - random(length.id, 2, -0.3, 0.3) + 0.012 * grime
    split = stroke(across, 0.016 * opening, fence)
    color = mix(
        skin.albedo, saturate(skin.albedo, 0.62 - 0.4 * p.age) * exp2(0.05 + 0.6 * fibres), 0.85 * bare
    )
    color = warm(color, 0.08 * mould) * exp2(-0.65 * mould - 0.9 * spots + 0.4 * p.age * grime)
    return replace(
        skin,
        height=skin.height - 0.06 * split + bare * (0.012 * fibres - 0.005),
        albedo=color * (1 - 0.85 * split),
        roughness=skin.roughness + 0.35 * bare + 0.15 * mould,
    )


def _noded(
    p: Inputs, skin: Surface, length: Piece, fence: UV, node: _Node, fibres: Field, grime: Field
) -> Surface:
    """A sheath left a ragged scar below each ridge. Where a branch was cut off, a groove runs up from it."""
    scar = stroke(node.above, 0.022 * clamp(1 + 1.5 * grime, 0.2, 2), fence)
    ridge = clamp(1 - abs(node.above + 0.13) / 0.1) * visibility(5 * fence.footprint)
    wax = stroke(node.above - 0.16, 0.12, fence, 0.06) * clamp(0.6 - node.stain + fibres + grime)
    beside = length.local.v - random(length.id, 7, -0.3, 0.3)
    branched = p.roundness * (random(length.id, 8) < 0.35)
    from_bud = hypot(beside, 0.75 * (length.half_width - length.local.u - 0.22)) + 0.05 * grime
    bud, socket = (branched * fill(from_bud - radius, fence, 0.03) for radius in (0.08, 0.13))
    groove = (
        branched * smoothstep(0.2, 0, abs(beside)) * smoothstep(-1, 1, length.local.u / length.half_width)
    )
    groove *= smoothstep(0.1, 0.4, abs(node.above))

    tan = node.swell * (0.5 + 1.2 * node.stain + 1.2 * fibres)
    color = warm(skin.albedo, 0.1 * tan) * exp2(
        -0.6 * tan + 0.3 * ridge - 0.25 * groove - 1.3 * socket + 1.3 * bud
    )
    color = mix(color, RGB(0.45, 0.42, 0.33), 0.4 * wax * p.roundness)
    relief = 0.12 * node.swell + 0.04 * ridge - 0.03 * scar + 0.05 * bud - 0.06 * groove
    return replace(
        skin,
        height=skin.height + p.roundness * relief,
        albedo=mix(color, saturate(p.color, 0.8) * 0.14, scar * (0.15 + 0.65 * p.roundness)),
        roughness=skin.roughness + 0.3 * maximum(scar, wax),
    )


def _rounded(p: Inputs, skin: Surface, length: Piece, fence: UV, node: _Node, pole: Field) -> Surface:
    """Poles touch at their nodes. Elsewhere a thin one leaves a gap, and a stout one hardly any."""
    waist = (1 - node.swell) * random(pole, 3, 0.02, 0.09)
    gap = 0.004 + p.roundness * waist
    inside = length.half_height - abs(length.local.v)
    slit = stroke(inside, gap, fence)
    section = dome((inside - gap) / (length.half_height - gap))
    standing = 0.04 + section * length.half_height * random(pole, 4, 1, 1.25)
    dust = p.roundness * mix(0.27, 1 - section, visibility(2 * fence.footprint))
    return replace(
        skin,
        height=skin.height * (1 - slit) + mix(0.4, standing, p.roundness) - 0.03 * slit,
        albedo=skin.albedo * (1 - 0.55 * dust) * (1 - 0.8 * slit),
        occlusion=1 - 0.7 * maximum(slit, dust),
    )
