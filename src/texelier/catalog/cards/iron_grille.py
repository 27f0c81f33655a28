from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts import NOTHING, rusted
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    floor,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import dome, fill, fractal, grid, noise, saturate
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class IronGrille(CardRecipe):
    """Forged bars, round or flat, riveted where they cross, with rust at the joints."""

    revision = 2
    tags = param.tags("bars gate metal cage")

    seed: int = param.seed(71)
    bars_x: int = param.integer(4, 1, 12, "Upright bars.", limit=60, label="Upright bars")
    bars_y: int = param.integer(6, 1, 12, "Level bars.", limit=60, label="Level bars")
    bar_width: float = param.number(
        0.04, 0.01, 0.25, "Half a bar's width, held to what leaves an opening.", limit=(0.002, 0.25)
    )
    round_bars: bool = param.switch(True, "Round rods instead of flat straps.")
    rust_level: float = param.number(0.3, 0, 1, "How far rust has spread: 0 is none and 1 is everywhere.")
    color_iron: Color = param.color(0.14, 0.13, 0.13, "Colour of the iron.")
    color_rust: Color = param.color(0.42, 0.22, 0.08, "Colour of the rust.", needs="rust_level")
    normal_strength: float = param.normal_strength(3.5)

    presets = {
        "prison": {"bars_x": 8, "bars_y": 2, "bar_width": 0.018, "rust_level": 0.15},
        "portcullis": {"bars_x": 5, "bars_y": 5, "bar_width": 0.035, "round_bars": False, "rust_level": 0.45},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        half = minimum(p.bar_width, 0.42 / maximum(p.bars_x, p.bars_y))
        grain = _Grain(
            forged=noise(uv, 0.5 / half, p.seed),
            scale=fractal(uv, 1.5 / half, 2, scramble(p.seed, 1), gain=0.8),
            grit=noise(uv, 260, scramble(p.seed, 2)),
        )
        joint = _crossing(p, uv, half)
        iron = _mill_scaled(_riveted(_bars(p, joint, half, grain), joint, grain), joint, grain)
        iron = replace(iron, height_scale=p.normal_strength * half * (2 / 3.5))
        # Water sits in each joint, and gets under the scale.
        reach_x, reach_y = (minimum(3.2, 0.5 / (half * bars)) for bars in (p.bars_x, p.bars_y))
        wet = smoothstep(reach_x, 0.3, abs(joint.at.u)) * smoothstep(reach_y, 0.3, abs(joint.at.v))
        damp = wet * random(joint.id, 0, 0.0, 0.55) + 0.3 * (1 - iron.occlusion) + 0.45 * grain.scale - 0.27
        grille = rusted(
            iron, uv, p.rust_level, p.seed, color=saturate(p.color_rust, 0.75) * 0.62, count=6, damp=damp
        )
        near_a_bar = minimum(abs(joint.at.u), abs(joint.at.v)) < 1 + joint.at.footprint
        return replace(when(near_a_bar, grille, NOTHING), height_scale=iron.height_scale)


class _Grain(NamedTuple):
    """Signed noises, from coarse to fine."""

    forged: Field
    scale: Field
    grit: Field


class _Joint(NamedTuple):
    id: Field
    post: Field
    rail: Field
    """The seeds of the two bars that cross here."""
    at: UV
    """In half-widths of a bar."""
    play: Field


def _crossing(p: Inputs, uv: UV, half: Field) -> _Joint:
    """The nearest one. No bar lies quite where it should."""
    places = grid(uv, (p.bars_x, p.bars_y))
    column, row = floor(places.at.u), floor(places.at.v)
    post, rail = scramble(p.seed, 3, column), scramble(p.seed, 4, row)
    at = uv.shifted(-(column + 0.5) / p.bars_x, -(row + 0.5) / p.bars_y).scaled(1 / half)
    play = clamp(0.5 / (half * maximum(p.bars_x, p.bars_y)) - 1.25, 0, 0.3)
    at = at.shifted(random(post, 3, -play, play), random(rail, 3, -play, play))
    return _Joint(places.id(column, row, p.seed), post, rail, at, play)


def _bars(p: Inputs, joint: _Joint, half: Field, grain: _Grain) -> Surface:
    """Rails pass in front of posts, and a flat one is bent over each. Hands polish the high spots."""
    at, x, y = joint.at, abs(joint.at.u), abs(joint.at.v)
    post_half = random(joint.post, 1, 0.84, 0.95)
    rail_half = random(joint.rail, 1, 0.7, 0.8) if p.round_bars else random(joint.rail, 1, 0.88, 0.95)
    swell = 0.03 * grain.forged + 0.02 * grain.scale
    in_post, in_rail = post_half + swell - x, rail_half + swell - y
    if p.round_bars:
        post = 0.1 + 0.85 * dome(in_post / post_half * 0.95 + 0.05)
        rail = 0.85 + 0.75 * dome(in_rail / rail_half * 0.95 + 0.05)
        worn = 0.5 * smoothstep(0.5, 0, y) * clamp(0.5 + 2 * grain.forged)
    else:
        post = 0.3 + 0.3 * dome(in_post * 4 + 0.1)
        rail = 0.55 + 0.2 * smoothstep(2.4, 0.9, x) + 0.3 * dome(in_rail * 4 + 0.1)
        worn = smoothstep(0.22, 0.05, in_rail) * clamp(in_rail * 20) * clamp(0.6 - 2 * grain.scale)
    on_rail = fill(-in_rail, at)
    in_front = maximum(on_rail, clamp((in_rail - in_post) * 8) * clamp(-8 * in_post))
    # The rail hides the sky from the post, most of all just below it.
    spread = minimum(select(at.v > 0, 1.3, 0.5), 0.5 / (half * p.bars_y) - rail_half - joint.play)
    shadow = smoothstep(-spread, 0, in_rail) * (1 - in_front) * clamp(4 * in_post + 1)
    tint = mix(random(joint.post, 2, 0.7, 1.05), random(joint.rail, 2, 0.8, 1.15), in_front)
    return Surface(
        height=0.48 * mix(post, rail, in_front),
        albedo=p.color_iron * tint * (0.85 + 0.7 * worn),
        roughness=0.52 - 0.1 * worn,
        metallic=0.85,
        alpha=maximum(on_rail, fill(-in_post, at)),
        occlusion=1 - 0.75 * shadow,
    )


def _riveted(bars: Surface, joint: _Joint, grain: _Grain) -> Surface:
    """Each rivet was hammered by hand, and a few have rusted out and left their hole."""
    head = joint.at.shifted(random(joint.id, 1, -0.25, 0.25), random(joint.id, 2, -0.12, 0.12))
    out = head.radius * random(joint.id, 3, 1.7, 2.3) + 0.1 * grain.scale
    luck, crown = random(joint.id, 4), sqrt(maximum(1.1 - out * out, 0.1)) - 0.1**0.5
    is_lost = luck < 0.12
    seat = select(is_lost, clamp(4 - 4 * out), 0.75 * clamp(1 - 5 * abs(out - 1.05)))
    riveted = replace(
        bars,
        height=bars.height + crown * select(is_lost, -0.24, 0.14 + 0.15 * luck),
        albedo=bars.albedo * (1 + crown * select(is_lost, -1.0, 0.6)),
        occlusion=bars.occlusion * (1 - 0.75 * seat),
    )
    return when(out < 1.3, riveted, bars)


def _mill_scaled(iron: Surface, joint: _Joint, grain: _Grain) -> Surface:
    """The forge leaves hammer flats, and a blue-black skin that flakes off the pitted metal under it."""
    bare = smoothstep(0.0, 0.04 + joint.at.footprint, grain.scale + 0.12 * grain.grit - 0.08)
    pit = smoothstep(0.25, 0.7, grain.grit) * (0.3 + 0.7 * bare)
    tint = mix(RGB(0.8, 0.86, 0.92), RGB(1.1, 1.05, 0.95), bare)
    return replace(
        iron,
        height=iron.height + 0.06 * abs(grain.forged) - 0.012 * grain.scale - 0.008 * (bare + pit),
        albedo=iron.albedo * tint * (1 + 0.3 * (grain.grit + grain.scale) - 0.5 * pit),
        roughness=iron.roughness + 0.1 * (bare + grain.grit) + 0.2 * pit,
    )
