from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, dice
from texelier.catalog.parts.quick_noise import speckle
from texelier.catalog.parts.rust import rusted
from texelier.field import (
    UV,
    clamp,
    floor,
    maximum,
    minimum,
    mix,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_int,
    when,
)
from texelier.field.expression import steady_floor
from texelier.patterns import dome, fill, noise
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class IronGrille(CardRecipe):
    """Forged bars, round or flat, riveted where they cross, with rust at the joints."""

    seed: int = param.seed(71)
    bars_x: int = param.integer(4, 1, 12, "Upright bars.")
    bars_y: int = param.integer(6, 1, 12, "Level bars.")
    bar_width: float = param.number(0.04, 0.01, 0.25, "Half a bar's width, held to what leaves an opening.")
    round_bars: bool = param.switch(True, "Round rods instead of flat straps.")
    rust_level: float = param.number(0.3, 0, 1, "How far rust has spread: 0 is none and 1 is everywhere.")
    color_iron: Color = param.color(0.14, 0.13, 0.13, "Colour of the iron.")
    color_rust: Color = param.color(0.42, 0.22, 0.08, "Colour of the rust.")
    normal_strength: float = param.normal_strength(3.5)

    presets = {
        "prison": {"bars_x": 8, "bars_y": 2, "bar_width": 0.018, "rust_level": 0.15},
        "portcullis": {"bars_x": 5, "bars_y": 5, "bar_width": 0.035, "round_bars": False, "rust_level": 0.45},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        half = minimum(p.bar_width, 0.42 / maximum(p.bars_x, p.bars_y))
        column, row = steady_floor(uv.u * p.bars_x), floor(uv.v * p.bars_y)
        joint = scramble(p.seed, column, row)
        forged = noise(uv, 0.5 / half, p.seed)
        mottle = noise(uv, 46, p.seed + 1)
        grit = 0.8 * noise(uv, 150, p.seed + 2) + 0.6 * speckle(uv, 400, p.seed)

        # Lengths are in half-widths, from the nearest joint.
        at = uv.shifted(-(column + 0.5) / p.bars_x, -(row + 0.5) / p.bars_y).scaled(1 / half)
        # No two bars are quite as thick, or lie quite where they should.
        post, rail = scramble(p.seed + to_int(column)), scramble(p.seed - 1 - to_int(row))
        play = clamp(0.5 / (half * maximum(p.bars_x, p.bars_y)) - 1.25, 0, 0.3)
        at = at.shifted(play * dice(post, 0, -1, 1), play * dice(rail, 0, -1, 1))
        x, y = abs(at.u + 0.04 * forged), abs(at.v - 0.04 * forged)
        upright_half = dice(post, 1, 0.84, 0.95)
        level_half = dice(rail, 1, 0.7, 0.8) if p.round_bars else dice(rail, 1, 0.88, 0.95)
        upright_edge, level_edge = upright_half + 0.015 * mottle - x, level_half + 0.015 * mottle - y
        if p.round_bars:
            upright = 0.1 + 0.85 * dome(upright_edge / upright_half * 0.95 + 0.05)
            level = 0.85 + 0.75 * dome(level_edge / level_half * 0.95 + 0.05)
            worn = 0.5 * smoothstep(0.5, 0, y) * clamp(0.5 + 2 * forged)
        else:
            upright = 0.3 + 0.3 * dome(upright_edge * 4 + 0.1)
            level = 0.55 + 0.2 * smoothstep(2.4, 0.9, x) + 0.3 * dome(level_edge * 4 + 0.1)
            worn = smoothstep(0.22, 0.05, level_edge) * clamp(level_edge * 20)
        on_level = fill(-level_edge, at)
        in_front = maximum(on_level, clamp((level_edge - upright_edge) * 8) * clamp(-8 * upright_edge))
        # The level bar hides the sky from the upright, most of all just below it.
        spread = minimum(select(at.v > 0, 1.3, 0.5), 0.5 / (half * p.bars_y) - level_half - play)
        shadow = smoothstep(-spread, 0, level_edge)
        shadow *= (1 - in_front) * clamp(4 * upright_edge + 1)

        # Each rivet was hammered by hand, and a few have rusted out and left their hole.
        head = at.shifted(dice(joint, 1, -0.25, 0.25), dice(joint, 2, -0.12, 0.12))
        out = head.radius * dice(joint, 3, 1.7, 2.3) + 0.1 * mottle
        is_lost = dice(joint, 4) < 0.12
        rivet = when(out < 1, sqrt(maximum(1.1 - out * out, 0.1)) - 0.1**0.5, 0.0)
        level += rivet * select(is_lost, -0.5, dice(joint, 4, 0.3, 0.6))
        seat = select(is_lost, clamp(4 - 4 * out), 0.75 * clamp(1 - 5 * abs(out - 1.05)))
        shadow = maximum(shadow, seat * on_level)
        worn = maximum(worn, select(is_lost, 0.0, 1.3 * rivet))
        pit = smoothstep(0.35, 0.9, 0.6 * mottle - 0.8 * grit)
        dents = 0.14 * abs(forged) + 0.007 * mottle + 0.004 * grit - 0.016 * pit
        iron = Surface(
            height=(mix(upright, level, in_front) + dents) * 0.48,
            albedo=p.color_iron
            * (0.85 + 0.25 * (grit + mottle) + worn * (0.7 + forged) - 0.4 * pit)
            * mix(dice(post, 2, 0.7, 1.05), dice(rail, 2, 0.85, 1.25), in_front),
            roughness=0.52 + 0.12 * (mottle + grit) + 0.2 * pit - 0.1 * worn,
            metallic=0.85,
            alpha=maximum(on_level, fill(-upright_edge, at)),
            occlusion=1 - 0.75 * shadow,
            height_scale=p.normal_strength * half * (2 / 3.5),
        )
        # Water sits in each joint, and hands keep the high spots clean.
        reach_x, reach_y = (minimum(3.2, 0.5 / (half * bars)) for bars in (p.bars_x, p.bars_y))
        near = smoothstep(reach_x, 0.3, x) * smoothstep(reach_y, 0.3, abs(at.v))
        damp = near * dice(joint, 0, -0.1, 0.75) + 0.25 * shadow - 0.35 * worn - 0.4 * forged - 0.3
        grille = rusted(
            iron,
            p.rust_level,
            p.color_rust * 0.8,
            prone=damp + 0.3 * mottle + 0.35 * grit + 0.2 * pit,
            wet=damp + 0.15 * grit - 0.12,
            mottle=mottle,
            grit=grit,
            depth=2 * half,
        )
        near_a_bar = minimum(abs(at.u) - upright_half, abs(at.v) - level_half) < 0.07 + at.footprint
        return replace(when(near_a_bar, grille, NOTHING), height_scale=grille.height_scale)
