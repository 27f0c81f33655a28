from dataclasses import replace

from texelier.field import RGB, UV, Field, clamp, exp2, maximum, mix, random, scramble, smoothstep
from texelier.patterns import (
    Piece,
    clouds,
    dome,
    fractal,
    lay,
    own_place,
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
    color: Color = param.color("#b4964a", "Colour of the skin.")
    node_spacing: float = param.number(7.0, 3, 14, "Distance between nodes, in poles' widths.", limit=40)
    roundness: float = param.number(1.0, 0, 1, "From planed strips to whole poles.")
    variation: float = param.number(0.4, 0, 1, "How much the poles differ in colour.")
    age: float = param.number(0.25, 0, 1, "Grey streaks, spots of mould and splits.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("45mm", "Width of a pole.", count=_POLES)

    revision = 2
    tags = param.tags("bamboo cane poles fence screen", weathered="old grey", flooring="floor")
    presets = {
        "weathered": {"tile": "1.1m", "color": "#866c40", "age": 0.9, "variation": 0.5},
        "flooring": {"tile": "0.6m", "feature_size": "20mm", "color": "#cca468", "roundness": 0, "age": 0,
                     "node_spacing": 12},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Poles run along u of `fence`, and lengths are in their widths.
        fence = uv.swapped().rescaled(_POLES)
        bent = fence.shifted(0, 0.09 * p.roundness * fractal(fence, (0.12, 0.45), 2, p.seed + 1))
        length = lay(bent, "coursed", 1, p.seed, aspect=p.node_spacing, irregularity=0.15 + 0.3 * p.roundness)
        pole = scramble(p.seed, length.row)
        skin = _aged(p, _skin(p, length, pole, fence), length, fence)
        return _rounded(p, _noded(p, skin, length, fence), length, fence)


def _skin(p: Inputs, length: Piece, pole: Field, fence: UV) -> Surface:
    """Fibres run dead straight from node to node, under a hard wax."""
    own = own_place(replace(length.local, period=(64, 64)), length.id)
    fibres = fractal(own, (0.15, 7), 4, p.seed + 2, gain=0.9)
    ripeness = clouds(own_place(fence, pole), (0.2, 0.6), 4, p.seed + 3, gain=0.65)
    spread = p.variation * visibility(1.5 * fence.footprint)
    color = vary(vary(p.color, pole, 0.6 * spread, 0.16 * spread), length.id, 0.2 * spread)
    return Surface(
        height=0.008 * fibres,
        albedo=warm(color, 0.12 * ripeness) * exp2(0.25 * fibres + 0.25 * ripeness),
        roughness=0.38 + 0.1 * fibres,
        height_scale=p.normal_strength * 0.45 / _POLES,
        piece=pole,
    )


def _aged(p: Inputs, skin: Surface, length: Piece, fence: UV) -> Surface:
    """The wax weathers off in long grey streaks, mould spots it, and dry lengths split."""
    own = own_place(fence, length.id)
    bare = p.age * clamp(0.35 + 1.1 * fractal(own, (0.15, 2), 4, p.seed + 4, gain=0.8))
    mould = specks(own, (1.2, 2), p.seed + 5, share=0.06 * p.age**2).mask
    opening = maximum(1 - (length.local.u / length.half_width) ** 2, 0.0) * (
        random(length.id, 1) < 0.5 * p.age
    )
    split = stroke(length.local.v - random(length.id, 2, -0.3, 0.3), 0.018 * opening, fence)
    color = mix(skin.albedo, saturate(skin.albedo, 0.1) * 1.1, 0.85 * bare) * (1 - 0.6 * mould)
    return replace(
        skin,
        height=skin.height - 0.1 * split,
        albedo=color * (1 - 0.8 * split),
        roughness=skin.roughness + 0.35 * bare,
    )


def _noded(p: Inputs, skin: Surface, length: Piece, fence: UV) -> Surface:
    """A node swells, with the dark scar of a leaf sheath round it and a pale band of wax below."""
    from_node = length.half_width - abs(length.local.u)
    scar = stroke(from_node, 0.045, fence, 0.03)
    swell = smoothstep(0.45, 0, from_node) * visibility(2 * fence.footprint)
    wax = stroke(from_node - 0.17, 0.09, fence, 0.12) * (length.local.u < 0) * p.roundness
    color = mix(warm(skin.albedo, 0.1 * swell) * (1 - 0.22 * swell), RGB(0.5, 0.48, 0.38), 0.45 * wax)
    return replace(
        skin,
        height=skin.height + p.roundness * (0.12 * swell - 0.05 * scar),
        albedo=mix(color, saturate(p.color, 0.6) * 0.22, scar * (0.2 + 0.65 * p.roundness)),
        roughness=skin.roughness + 0.3 * maximum(scar, wax),
    )


def _rounded(p: Inputs, skin: Surface, length: Piece, fence: UV) -> Surface:
    """Poles touch at their nodes, and leave a slit between them elsewhere."""
    inside = length.half_height - abs(length.local.v)
    waist = smoothstep(0, 0.8, length.half_width - abs(length.local.u))
    slit = stroke(inside, 0.004 + p.roundness * (0.008 + 0.025 * waist), fence)
    section = dome(inside / length.half_height) * length.half_height * 1.25
    return replace(
        skin,
        height=skin.height + mix(0.4, 0.05 + section, p.roundness) - 0.03 * slit,
        albedo=skin.albedo * (1 - 0.8 * slit),
        occlusion=1 - 0.7 * slit,
    )
