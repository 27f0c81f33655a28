from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts import overlay
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    exp2,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    when,
)
from texelier.patterns import (
    dome,
    facets,
    fill,
    fractal,
    growth_rings,
    line_noise,
    noise,
    ridged,
    saturate,
    stroke,
    terraces,
    warm,
)
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class LogEnd(CardRecipe):
    """The sawn end of a trunk: uneven rings, drying cracks and a rim of bark."""

    revision = 2
    tags = param.tags("wood stump firewood tree rings")

    seed: int = param.seed(7)
    ring_count: int = param.integer(
        14, 4, 30, "Strong growth rings. Fainter ones lie between them.", limit=(1, 150), label="Rings"
    )
    ring_warp: float = param.number(
        0.35, 0, 1, "How far the trunk and its rings are out of round.", label="Out of round"
    )
    ring_contrast: float = param.number(1.8, 0.5, 4, "How sharp the dark latewood is.")
    crack_count: int = param.integer(5, 0, 12, "Radial drying cracks.", limit=40, label="Cracks")
    bark_width: float = param.number(
        0.07, 0.02, 0.2, "Thickness of the bark, as a share of the card.", limit=(0.005, 0.3)
    )
    color_early: Color = param.color(0.78, 0.62, 0.42, "Colour of the spring wood.")
    color_late: Color = param.color(0.48, 0.33, 0.18, "Colour of the rings and the heartwood.")
    color_bark: Color = param.color(0.3, 0.2, 0.12, "Colour of the bark.")
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "pine": {
            "ring_count": 9,
            "ring_warp": 0.2,
            "crack_count": 0,
            "bark_width": 0.04,
            "color_early": (0.9, 0.72, 0.44),
            "color_late": (0.62, 0.34, 0.12),
        },
        "old": {
            "ring_count": 22,
            "ring_warp": 0.7,
            "crack_count": 11,
            "color_early": (0.46, 0.41, 0.34),
            "color_late": (0.24, 0.2, 0.15),
            "color_bark": (0.17, 0.14, 0.1),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        trunk = _grown(p, uv)
        girth, at = 1 - 1.7 * p.bark_width, trunk.at
        wood = _weathered(p, trunk, _checked(p, trunk, _sawn(p, uv, trunk, _ringed(p, trunk))))
        outside = Surface(height=0.3, albedo=p.color_bark * 0.3, roughness=0.95, alpha=0.0)
        in_bark = (trunk.radius > girth - 0.012 - at.footprint) & (trunk.radius < 1.005 + at.footprint)
        rim = when(in_bark, _bark(p, trunk, (trunk.radius - girth) / (1 - girth)), outside)
        log = when(
            trunk.radius < girth + at.footprint,
            overlay(replace(wood, alpha=fill(trunk.radius - girth, at)), rim),
            rim,
        )
        return replace(
            when(uv.centered().radius < 1.03, log, outside), height_scale=p.normal_strength * 0.012
        )


class _Trunk(NamedTuple):
    at: UV
    """From the pith."""
    polar: UV
    """Turns round the pith, and the distance from it."""
    radius: Field
    """1 at the outside of the bark."""
    out: Field
    """1 at the outside of the wood."""
    blotch: Field
    grit: Field


def _grown(p: Inputs, uv: UV) -> _Trunk:
    """The pith lies off centre, and the outer rings take on more and more of the trunk's flutes."""
    at = uv.centered()
    lean = p.ring_warp * 0.6 / (1 + 0.6 * p.ring_warp) * (1 - minimum(at.radius, 1))
    at = at.shifted(lean * random(p.seed, 1, -1, 1), lean * random(p.seed, 2, -1, 1))
    polar = UV(
        at.angle / TAU, at.radius * 0.5, at.footprint / (TAU * maximum(at.radius, 0.02)), at.footprint * 0.5
    )
    lobes = noise(polar, (5, 2), p.seed) + 0.5 * at.radius * noise(polar, (15, 3), scramble(p.seed, 1))
    radius = at.radius * (1.03 + p.ring_warp * (0.1 + 0.14 * clamp(1.5 * lobes, -0.9, 1)))
    blotch = fractal(uv, 8, 4, scramble(p.seed, 2), gain=0.65)
    grit = fractal(uv, 190, 2, scramble(p.seed, 3), gain=1.0)
    return _Trunk(at, polar, radius, radius / (1 - 1.7 * p.bark_width), blotch, grit)


def _ringed(p: Inputs, trunk: _Trunk) -> Surface:
    """A young tree grows fastest. Good and lean years come in runs, and favour one side and then another."""
    out, rings = trunk.out, p.ring_count * 2
    runs = line_noise(out, 9, p.seed)
    favoured = fractal(trunk.polar, (4, 9), 3, scramble(p.seed, 4), gain=0.42) * minimum(3 * out, 1.0)
    age = (
        out * (0.55 + 0.5 * out) + 0.05 * runs + 0.035 * favoured + 0.005 * trunk.blotch + 0.002 * trunk.grit
    )
    late = growth_rings(age * rings, p.seed, trunk.at.footprint * 1.5 * rings, 1.5 * p.ring_contrast)
    late *= 1 + 0.7 * trunk.grit + 0.8 * favoured
    rays = noise(trunk.polar, (330, 9), scramble(p.seed, 5))
    heart = smoothstep(0.68, 0.62, out + 0.1 * favoured + 0.05 * trunk.blotch + 0.02 * rays)
    color = mix(p.color_early * 0.76, warm(p.color_late, 0.12) * 0.8, 0.55 * heart + 0.4 * runs + 0.2)
    color = mix(color, warm(p.color_late, 0.16) * 0.36, clamp(late * 1.25))
    pith = smoothstep(0.024, 0.012, out + 0.01 * trunk.grit)
    return Surface(
        height=0.72 + 0.025 * late + 0.008 * rays - 0.15 * pith,
        albedo=color * exp2(0.22 * rays - 2 * pith),
        roughness=0.82 - 0.14 * late,
    )


def _sawn(p: Inputs, uv: UV, trunk: _Trunk, wood: Surface) -> Surface:
    """The chain leaves a step wherever the saw was rocked, and tears out the soft fibres."""
    cut = uv.centered().rotated(random(p.seed, 3, 0, TAU))
    feed = cut.u * (1 + 0.18 * cut.v) + 0.05 * cut.v**2 + 0.004 * trunk.grit
    passes = feed * 4 + 0.9 * line_noise(feed, 3, scramble(p.seed, 6)) + 0.1 * trunk.blotch
    step = terraces(passes, 0.06, 5 * cut.du) - passes
    teeth = noise(cut.at(feed, cut.v).scaled(0.4), (170, 7), scramble(p.seed, 7))
    torn = smoothstep(0.35, 0.7, trunk.grit + 0.5 * teeth - 0.5 * trunk.blotch)
    return replace(
        wood,
        height=wood.height + 0.07 * step + 0.03 * teeth + 0.016 * trunk.grit - 0.03 * torn,
        albedo=wood.albedo * exp2(0.3 * trunk.grit + 0.25 * teeth + 0.16 * step - 0.4 * torn),
        roughness=wood.roughness + 0.07 * teeth + 0.1 * torn,
    )


def _checked(p: Inputs, trunk: _Trunk, wood: Surface) -> Surface:
    """Wood shrinks more round the rings than across them, so it splits along its rays as it dries."""
    out = trunk.out
    jog = 0.006 * trunk.blotch + 0.0005 * trunk.grit + 0.0012 * line_noise(out, 40, p.seed, trunk.at.du)
    turn = trunk.polar.u + jog / (out + 0.1)

    def add_checks(level: Field, open_share: Field) -> Field:
        # One to a sector: a few long wedges, then ever more and finer ones.
        sectors, key = maximum(p.crack_count, 1) * (1 + 5 * level * level), scramble(p.seed, 8, level)
        around = fract(turn + random(key)) * sectors
        own = scramble(key, around)
        off = (fract(around) - random(own, 1, 0.2, 0.8)) * out * (TAU / sectors)
        widest = random(own, 2, 0.15, 1.2)
        length = random(own, 3, 0.6, 1.05) * select(level == 0, widest, 0.4 / (1 + level * level))
        half = (
            maximum(1 - abs(out - widest) / length, 0) * 0.02 / (1 + 4 * level) * (0.12 + random(own, 4) ** 2)
        )
        half *= minimum(out * 2, 1) * (1 + 0.5 * trunk.grit) * (p.crack_count > 0)
        return when(
            abs(off) < 0.04 + trunk.at.du, maximum(open_share, stroke(off, half, trunk.at)), open_share
        )

    crack = loop(3, add_checks, 0.0)
    return replace(wood, height=wood.height - 0.45 * crack, albedo=wood.albedo * exp2(-3.4 * crack))


def _weathered(p: Inputs, trunk: _Trunk, wood: Surface) -> Surface:
    """Blue stain creeps in along the rays of the sapwood, and mould spots the damp places."""
    wedges = fractal(trunk.polar, (9, 1), 4, scramble(p.seed, 9), gain=0.75)
    stain = smoothstep(0.8, 1.15, trunk.out + 0.45 * wedges + 0.1 * trunk.blotch) * smoothstep(
        0.55, 0.7, trunk.out
    )
    mould = smoothstep(0.55, 0.8, 0.75 * trunk.blotch - 0.7 * trunk.grit + 0.25 * stain)
    color = (
        saturate(wood.albedo, 1 - 0.25 * stain)
        * RGB(1 - 0.06 * stain, 1, 1)
        * exp2(-0.35 * trunk.blotch - 0.7 * stain - 1.2 * mould)
    )
    return replace(wood, albedo=color)


def _bark(p: Inputs, trunk: _Trunk, depth: Field) -> Surface:
    """Layers of cork over the bast, knocked off in places. `depth` runs from 0 at the wood to 1 outside."""
    ridges = ridged(trunk.polar, (24, 4), 3, scramble(p.seed, 10), gain=0.65)
    cork = facets(trunk.polar.shifted(0, 0.006 * ridges), (50, 110), 2, scramble(p.seed, 11), gain=0.9)
    knocked = 0.5 * smoothstep(0.3, 0.42, noise(trunk.polar, (7, 1), scramble(p.seed, 12)))
    inside = minimum(0.8 - 0.3 * ridges + 0.09 * cork, 1) * (1 - 1.3 * knocked) - depth
    fissure = smoothstep(0.35, 0.55, ridges + 0.5 * depth - 0.3)
    bast, gap = smoothstep(0.3, 0.22, depth + 0.15 * cork), smoothstep(0.1, 0.03, depth + 0.12 * ridges)
    color = mix(saturate(p.color_bark, 0.85 + 0.6 * cork) * 0.42, warm(p.color_bark, 0.16) * 0.6, bast)
    return Surface(
        height=0.3 + dome(inside * 6) * (0.36 + 0.14 * cork + 0.04 * trunk.grit - 0.22 * fissure - 0.2 * gap),
        albedo=color * exp2(1.2 * cork + 0.9 * trunk.grit - 1.2 * fissure - 1.6 * gap),
        roughness=0.93 + 0.05 * cork,
        alpha=fill(-inside * p.bark_width * 1.7, trunk.at),
    )
