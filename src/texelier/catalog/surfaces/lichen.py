from typing import NamedTuple

from texelier.catalog.parts.scattered import Coat, strew
from texelier.catalog.parts.stone import ledges
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    atan2,
    clamp,
    exp2,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import dot, fractal, noise, patches, saturate, spots, vary, visibility, warm, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 5


class _Colony(NamedTuple):
    depth: Value
    """How far inside its outline the texel lies, in tile widths."""
    id: Value
    x: Value
    y: Value
    radius: Value
    rival: Value
    """The depth in the next colony."""


def _colony(uv: UV, count: Value, seed: Value, growth: Field) -> _Colony:
    """The round colony that reaches a texel first, among sheets of ever smaller ones."""

    def grow(sheet: Field, best: _Colony) -> _Colony:
        spot = strew(uv, count * exp2(0.13 * sheet * sheet), seed * 31 + sheet, 0.8, 0.55)
        depth = (growth - spot.local.radius) * spot.radius
        own = _Colony(depth, spot.id, spot.local.u, spot.local.v, spot.radius, best.depth)
        met = select(depth > best.depth, own, best._replace(rival=maximum(best.rival, depth)))
        return when(spot.within, met, best)

    return loop(_SHEETS, grow, _Colony(-1.0, 0, 0.0, 0.0, 1.0, -1.0))


class Lichen(SurfaceRecipe):
    """Lobed rosettes and crusts of two species of lichen on rock, with pale growing rims."""

    seed: int = param.seed(7)
    patch_scale: float = param.number(3.0, 0.5, 16, "Frequency of the colonies.")
    patch_octaves: int = param.integer(2, 1, 10, "Levels of detail in their outlines.")
    coverage: float = param.number(0.45, 0, 1, "From bare rock at 0 to covered at 1.")
    rim_width: float = param.number(0.06, 0, 0.4, "Width of the pale rims, as a share of a colony.")
    species_scale: float = param.number(1.8, 0.3, 8, "Frequency of the regions that each species favours.")
    color_rock: Color = param.color(0.13, 0.13, 0.12, "Colour of the rock.")
    color_lichen_a: Color = param.color(0.14, 0.17, 0.1, "Colour of the first species.")
    color_lichen_b: Color = param.color(0.26, 0.13, 0.04, "Colour of the second species.")
    color_rim: Color = param.color(0.38, 0.4, 0.32, "Colour of the growing rims.")
    grain_scale: float = param.number(40.0, 4, 80, "Frequency of the crusts' granules and the rock's grain.")
    grain_strength: float = param.number(0.18, 0, 1, "How strongly the grain shows.")
    relief: float = param.number(0.5, 0, 1, "How far the lichen stands off the rock.")
    normal_strength: float = param.normal_strength(1.8)

    presets = {
        "coastal": {
            "patch_scale": 4.0,
            "color_rock": (0.07, 0.07, 0.075),
            "color_lichen_a": (0.34, 0.36, 0.31),
            "color_lichen_b": (0.55, 0.24, 0.02),
            "color_rim": (0.6, 0.56, 0.4),
        },
        "alpine": {
            "patch_scale": 6.0,
            "coverage": 0.7,
            "grain_strength": 0.45,
            "color_rock": (0.27, 0.25, 0.23),
            "color_lichen_a": (0.33, 0.38, 0.07),
            "color_lichen_b": (0.3, 0.31, 0.29),
            "color_rim": (0.03, 0.03, 0.03),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, count = p.seed, maximum(p.patch_scale, 1)
        bent = warp(uv, 0.022 / count, seed, count * 8, 1)
        damp = fractal(uv, p.patch_scale * 2, p.patch_octaves, seed + 1, gain=0.6)
        stone = fractal(uv, 7, 4, seed + 2, gain=0.75)
        granules = noise(bent, p.grain_scale * 2.2, seed + 3)
        grain = fractal(uv, p.grain_scale * 4, 2, seed + 4, gain=0.9) * sqrt(p.grain_strength)
        favoured = noise(uv, p.species_scale * 1.5, seed + 5)

        # A thin crust of granules spreads over the rock between the rosettes.
        crust = patches(0.5 * damp - 0.5 * stone + 0.55 * granules + 0.9 * grain, p.coverage**1.8, 0.1)
        powder = mix(
            mix(p.color_lichen_a, p.color_rim, 0.6),
            p.color_lichen_b * 1.2,
            smoothstep(0.15, 0.6, favoured + granules) * 0.7,
        )
        # The rock has flaked in steps, and shows its pale and dark crystals.
        bed = 2.6 * stone + 1.2 * favoured + 0.06 * granules
        crystals = smoothstep(0.12, 0.26, grain) - smoothstep(-0.1, -0.22, grain)
        rock = warm(p.color_rock, 0.09 + 0.12 * damp) * exp2(
            0.5 * stone + 1.4 * grain + 0.4 * crystals + 0.12 * granules - 0.45 * fract(bed) + 0.05
        )
        rock = mix(rock, powder * exp2(1.5 * grain + 0.7 * granules - 0.3), 0.55 * crust)
        bare = Coat(crust * (0.012 + 0.015 * granules), rock, mix(0.72 + 0.3 * grain, 0.94, crust))

        growth = minimum(sqrt(p.coverage) * (0.95 + 0.5 * damp + 0.22 * stone), 0.88)
        colony = _colony(bent, count, seed, growth)
        x, y, radius = map(to_float, (colony.x, colony.y, colony.radius))
        out, size = sqrt(x * x + y * y), radius * count
        # Lobes fan out from the centre, and the older middle breaks up into warts.
        polar = UV(atan2(y, x) * (1 / TAU), out * radius, uv.du / (TAU * radius * (out + 0.02)), uv.dv)
        folds = abs(noise(polar, (4 + size * 80, count * 11), colony.id) + 0.15 * granules)
        lobes = sqrt(minimum(folds * 2.2, 1))
        depth = colony.depth * count + minimum(size, 0.17) * growth * (0.42 * lobes - 0.28)
        heart = smoothstep(0.06, 0.17, depth + 0.08 * stone)
        plump = mix(lobes, sqrt(minimum(abs(granules) * 2.5, 1)), heart)
        border = smoothstep(0.012, 0.003, (colony.depth - colony.rival) * count + 0.012 * granules)
        crease = maximum(smoothstep(0.6, 0.15, plump) * visibility(p.patch_scale * 40 * uv.footprint), border)

        second = random(colony.id, 1) < 0.3
        body = vary(select(second, p.color_lichen_b * 1.25, p.color_lichen_a * 1.4), colony.id, 0.45, 0.08)
        rim = clamp(1 - depth / (1.7 * p.rim_width + 1e-4)) ** 2
        body = mix(
            saturate(body, 1 - (0.55 - 0.45 * second) * random(colony.id, 2)),
            p.color_rim,
            0.25 - 0.22 * second,
        )
        body = mix(body, mix(p.color_rim * 1.15, body * 1.8, 0.6 * second), 0.9 * rim)
        body = warm(body * RGB(1, 1 + 0.25 * second, 1), 0.05 + 0.12 * stone) * exp2(
            1.3 * grain + 0.5 * stone - 0.5 * heart - 1.7 * crease + 0.15
        )

        # Fruiting cups crowd the middles.
        cup = spots(uv, count * 24, seed + 6, 0.4)
        width = 0.3 * sqrt(clamp(heart * (1 + damp) - 2 * random(cup.id)))
        no_cup: tuple[Value, Value] = (0.0, 0.0)
        lip, disc = when(heart > 0, (dot(cup.local, width), dot(cup.local, 0.62 * width)), no_cup)
        body = mix(mix(body, mix(p.color_rim, body, 0.5), lip), p.color_lichen_b * 0.45, disc)

        # The oldest parts die and fall away.
        living = clamp((0.42 - 1.3 * depth + stone - 0.5 * granules - 0.6 * grain + 0.3 * (plump - 0.6)) * 10)
        rosette = clamp(0.5 + depth / (1.5 * count * uv.footprint)) * living
        thallus = 0.035 + 0.03 * rim + 0.085 * plump * (1 - border) + 0.05 * lip - 0.04 * disc
        beside = bare._replace(albedo=rock * (1 - 0.5 * smoothstep(-0.022, 0, depth)))
        grown = mix(beside, Coat(thallus, body, 0.92 - 0.2 * disc), rosette)
        coat = when((colony.depth * count > -0.04) & (p.coverage > 0), grown, bare)
        return Surface(
            height=0.45
            + 0.12 * stone
            + 0.05 * ledges(bed, 0.25)
            + 0.05 * grain
            + p.relief * 1.3 * coat.height,
            albedo=coat.albedo,
            roughness=coat.roughness,
            height_scale=p.normal_strength * 0.025,
        )
