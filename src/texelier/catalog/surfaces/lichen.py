from dataclasses import replace
from typing import NamedTuple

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
    hypot,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import (
    Cell,
    cells,
    dome,
    dot,
    fractal,
    noise,
    ramp,
    saturate,
    strew,
    terraces,
    vary,
    visibility,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Lichen(SurfaceRecipe):
    """Lobed rosettes and crusts of two species of lichen on rock, with pale growing rims."""

    revision = 2
    tags = param.tags("crust rock growth")

    seed: int = param.seed(7)
    patch_scale: float = param.number(3.0, 0.5, 16, "Frequency of the colonies.", limit=60, label="Colonies")
    patch_octaves: int = param.integer(
        2, 1, 10, "Levels of detail in their outlines.", label="Outline detail", needs="coverage"
    )
    coverage: float = param.number(0.45, 0, 1, "From bare rock at 0 to covered at 1.")
    rim_width: float = param.number(
        0.06, 0, 0.4, "Width of the pale rims, as a share of a colony.", limit=1, needs="coverage"
    )
    species_scale: float = param.number(
        1.8, 0.3, 8, "Frequency of the regions that each species favours.", limit=40, label="Species regions"
    )
    color_rock: Color = param.color(0.13, 0.13, 0.12, "Colour of the rock.")
    color_lichen_a: Color = param.color(
        0.14, 0.17, 0.1, "Colour of the first species.", label="First species", needs="coverage"
    )
    color_lichen_b: Color = param.color(
        0.26, 0.13, 0.04, "Colour of the second species.", label="Second species", needs="coverage"
    )
    color_rim: Color = param.color(0.38, 0.4, 0.32, "Colour of the growing rims.", needs="coverage")
    grain_scale: float = param.number(
        40.0, 4, 80, "Frequency of the crusts' granules and the rock's grain.", limit=300
    )
    grain_strength: float = param.number(0.18, 0, 1, "How strongly the grain shows.")
    relief: float = param.number(
        0.5,
        0,
        1,
        "How far the lichen stands off the rock.",
        limit=3,
        label="Lichen thickness",
        needs="coverage",
    )
    normal_strength: float = param.normal_strength(1.8)
    feature_size: float = param.feature_size(
        "10cm", "Width of the largest colonies.", count=lambda p: p.patch_scale
    )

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
        "boulder": {
            "tile": "1m",
            "feature_size": "18cm",
            "coverage": 0.3,
            "color_rock": (0.08, 0.075, 0.07),
            "color_lichen_a": (0.24, 0.28, 0.19),
            "color_rim": (0.52, 0.54, 0.46),
        },
        "gravestone": {
            "tile": "60cm",
            "coverage": 0.8,
            "color_rock": (0.2, 0.19, 0.16),
            "color_lichen_a": (0.3, 0.31, 0.27),
            "color_lichen_b": (0.4, 0.3, 0.08),
            "color_rim": (0.58, 0.58, 0.53),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        grain = _Grain(
            damp=0.85 * fractal(uv, p.patch_scale * 2, p.patch_octaves, scramble(p.seed, 1), gain=0.6)
            + 0.6 * noise(uv, p.patch_scale * 0.22, p.seed),
            stone=fractal(uv, p.patch_scale * 2.3, 5, scramble(p.seed, 2), gain=0.72),
            fine=fractal(uv, p.grain_scale * 8, 2, scramble(p.seed, 3), gain=0.8) * sqrt(p.grain_strength),
            favoured=noise(uv, p.species_scale * 1.5, scramble(p.seed, 4)),
            texel=uv.footprint * p.patch_scale,
        )
        bent = warp(uv, 0.2 / p.grain_scale, p.seed, p.grain_scale * 0.8, 1)
        areole = cells(bent, p.grain_scale * 3, scramble(p.seed, 5))
        rock = _weathered_rock(p, grain)
        crusted = _crusts(p, bent, rock, areole, grain)
        grown = _rosettes(p, bent, crusted, areole, grain)
        return replace(grown, height_scale=p.normal_strength * 0.075 / p.patch_scale)


class _Grain(NamedTuple):
    """Signed noises that the rock and its lichens share."""

    damp: Field
    stone: Field
    fine: Field
    favoured: Field
    """High where the second species thrives."""
    texel: Field
    """Its size, where the largest colony is 1 across."""


class _Colony(NamedTuple):
    depth: Value
    """How far inside its outline the texel lies, where the largest colony is 1 across."""
    id: Value
    u: Value
    v: Value
    size: Value
    rival: Value
    """The depth in the next colony."""


def _colonies(uv: UV, count: Value, seed: Field, sheets: int, share: Value, growth: Field) -> _Colony:
    """Each spreads from its spore until it meets another. There are a few old ones and many young."""

    def grow(sheet: Field, best: _Colony) -> _Colony:
        spot = strew(
            uv, count * exp2(2.6 * (sheet / (sheets - 1)) ** 2), scramble(seed, sheet), share, smallest=0.5
        )
        size = spot.radius * count
        depth = (growth - spot.local.radius) * size
        own = _Colony(depth, spot.id, spot.local.u, spot.local.v, size, best.depth)
        met = select(depth > best.depth, own, best._replace(rival=maximum(best.rival, depth)))
        return when(spot.within, met, best)

    return loop(sheets, grow, _Colony(-1.0, 0, 0.0, 0.0, 1.0, -1.0))


def _weathered_rock(p: Inputs, grain: _Grain) -> Surface:
    """It has flaked in steps, and shows pale and dark crystals and a bloom of iron."""
    bed = 2.4 * grain.stone + 1.2 * grain.favoured
    crystals = smoothstep(0.1, 0.22, grain.fine) - smoothstep(-0.1, -0.2, grain.fine)
    color = warm(p.color_rock, 0.08 + 0.16 * grain.damp + 0.1 * grain.stone)
    return Surface(
        height=0.45 + 0.07 * grain.stone + 0.035 * terraces(bed, 0.3, 20 * grain.texel) + 0.04 * grain.fine,
        albedo=color
        * exp2(
            0.5 * grain.stone
            + 1.1 * grain.fine
            + 0.35 * crystals
            - 0.5 * (fract(bed) - 0.5) * visibility(30 * grain.texel)
            - 0.15
        ),
        roughness=0.72 + 0.3 * grain.fine,
    )


def _crusts(p: Inputs, uv: UV, rock: Surface, areole: Cell, grain: _Grain) -> Surface:
    """Crusts grow into the stone and dry into tiny tiles, the areoles, which straggle at the margins."""
    growth = minimum(sqrt(p.coverage) * (0.92 + 0.5 * grain.damp + 0.55 * grain.stone), 0.9)
    colony = _colonies(uv, p.patch_scale * 1.2, scramble(p.seed, 6), 4, 0.85, growth)
    seen, luck = visibility(1.1 * areole.local.footprint), random(areole.id)

    alive = smoothstep(
        -1.2 * grain.texel,
        0.012 + 1.2 * grain.texel,
        colony.depth + (0.06 * luck**3 - 0.015) * seen + 0.03 * grain.fine,
    )
    alive *= clamp(p.coverage * 20)
    dried = clamp(random(colony.id, 3, -0.3, 0.5) + 4 * colony.depth + grain.stone + 2 * grain.fine)
    crack = dried * mix(0.17, smoothstep(0.15, 0.0, areole.edge), visibility(2 * areole.local.du))
    # Where two meet they fight, and leave a black line.
    border = smoothstep(0.008, 0.002, colony.depth - colony.rival + 0.015 * grain.fine) * (colony.rival > 0)
    border *= visibility(90 * grain.texel)

    kind = random(colony.id, 1) + 0.12 * (grain.favoured + grain.stone) + 0.1 * (luck - 0.5) * seen
    chalky = saturate(p.color_rim, 0.65) * 0.95
    color = ramp(
        kind,
        (0.05, p.color_rock * 0.6),
        (0.12, chalky),
        (0.5, warm(p.color_lichen_a, 0.1) * 1.3),
        (0.8, chalky),
        (0.95, p.color_lichen_b * RGB(0.9, 1.25, 1)),
    )
    color = mix(color, p.color_rim, 0.5 * clamp(1 - colony.depth / (0.7 * p.rim_width + 1e-4)))
    color *= exp2(0.5 * (luck - 0.5) * seen + grain.fine + 0.5 * grain.stone - 1.2 * crack - 1.8 * border)
    crust = Surface(
        height=rock.height + p.relief * 0.035 * (1 - crack - border), albedo=color, roughness=0.94
    )
    # A thin crust lets the stone show through.
    return mix(rock, crust, alive * clamp(random(colony.id, 2, 0.45, 1.2) + 0.4 * grain.stone))


def _rosettes(p: Inputs, uv: UV, below: Surface, areole: Cell, grain: _Grain) -> Surface:
    """Leafy lichens grow on top. Lobes fan out at the rim, and the old middle fruits and falls away."""
    count = p.patch_scale
    growth = minimum(sqrt(p.coverage) * (0.85 + 0.7 * grain.damp - 0.25 * grain.stone), 0.86)
    colony = _colonies(uv, count, scramble(p.seed, 7), 4, 0.7, growth)
    size, out = to_float(colony.size), hypot(colony.u, colony.v)
    texel = grain.texel

    polar = UV(atan2(colony.v, colony.u) / TAU, out * size, texel / (TAU * size * (out + 0.02)), texel)
    folds = fractal(polar, (4 + size * 70, 9), 2, colony.id, gain=0.6)
    lobes = mix(0.72, sqrt(minimum(abs(folds) * 2.4, 1)), visibility(25 * texel))
    depth = colony.depth + minimum(size, 0.17) * growth * (0.4 * lobes - 0.3)

    seen, luck = visibility(1.1 * areole.local.footprint), random(areole.id, 1)
    heart = smoothstep(0.04, 0.14, depth + 0.08 * grain.stone)
    plump = mix(lobes, mix(0.7, dome(areole.edge * 3.5), visibility(2 * areole.local.du)), heart)
    crease = mix(0.1, smoothstep(0.6, 0.1, plump), visibility(50 * texel))
    cup = heart * (luck < 0.22) * seen
    disc = dot(areole.local, 0.28) * cup

    second = random(colony.id, 1) < 0.3
    color = select(
        second, p.color_lichen_b * RGB(1.25, 1.55, 1), mix(p.color_lichen_a * 1.3, p.color_rim, 0.25)
    )
    color = vary(saturate(color, 1 - 0.25 * random(colony.id, 2) - 0.15 * heart), colony.id, 0.35, 0.08)
    rim = clamp(1 - depth / (1.7 * p.rim_width + 1e-4)) ** 2
    color = mix(color, mix(p.color_rim * 1.1, color * 1.5, 0.7 * second), 0.7 * rim)
    color = warm(color, 0.04 + 0.15 * grain.stone + 0.1 * heart) * exp2(
        1.1 * grain.fine + 0.4 * (folds + grain.stone) - 0.3 * heart - 1.5 * crease
    )
    thallus = Surface(
        height=below.height + p.relief * (0.025 + 0.075 * plump + 0.04 * cup - 0.05 * disc),
        albedo=mix(color, p.color_lichen_b * 0.4, disc),
        roughness=0.9 - 0.2 * disc,
    )
    living = clamp((0.42 - 1.6 * depth + grain.stone + 0.4 * (luck - 0.5) * seen) / (0.1 + 14 * texel) + 0.5)
    grown = mix(below, thallus, clamp(0.5 + depth / (1.8 * texel)) * living)
    return when((colony.depth > -0.03) & (p.coverage > 0), grown, below)
