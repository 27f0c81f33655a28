from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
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
    when,
)
from texelier.patterns import (
    Strewn,
    cells,
    dot,
    facets,
    fractal,
    line_noise,
    noise,
    own_place,
    patches,
    scratches,
    spots,
    strew,
    stroke,
    visibility,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_DEEP = RGB(0.18, 0.57, 0.72)
"""What is left of white light that returns from far down."""


class Ice(SurfaceRecipe):
    """A clear, smooth sheet with long cracks, trapped bubbles and matte patches of frost."""

    revision = 2
    tags = param.tags("frozen frost winter lake")

    seed: int = param.seed(117)
    scale: float = param.number(
        3.0, 1, 8, "Frequency of the clouding and the frost patches.", limit=(0.3, 40), label="Patches"
    )
    crack_density: float = param.number(
        4.0, 1, 8, "Long cracks in the tile.", limit=(0, 24), label="Long cracks"
    )
    vein_sharpness: float = param.number(
        7.0, 2, 12, "Higher makes the cracks narrower.", limit=(1, 40), label="Crack narrowness"
    )
    frost_level: float = param.number(0.25, 0, 1, "How much of the ice is under frost.")
    color_ice: Color = param.color(0.72, 0.84, 0.94, "Colour where the ice is cloudy.")
    color_crack: Color = param.color(0.3, 0.44, 0.62, "Colour of the clear depths and beside the cracks.")
    normal_strength: float = param.normal_strength(1.5)
    feature_size: float = param.feature_size("1m", "Length of a long crack.")

    presets = {
        "lake": {
            "crack_density": 7.0,
            "frost_level": 0.03,
            "color_ice": (0.16, 0.33, 0.42),
            "color_crack": (0.01, 0.04, 0.08),
        },
        "glacier": {
            "crack_density": 6.0,
            "vein_sharpness": 4.0,
            "frost_level": 0.12,
            "color_ice": (0.45, 0.8, 0.92),
            "color_crack": (0.06, 0.38, 0.6),
            "normal_strength": 5.0,
        },
        "frosted": {"scale": 2.0, "frost_level": 0.7, "crack_density": 6.0},
        "black": {
            "tile": "3m",
            "frost_level": 0.0,
            "color_ice": (0.07, 0.13, 0.17),
            "color_crack": (0.03, 0.05, 0.07),
        },
        "windswept": {"tile": "4m", "scale": 1.0, "frost_level": 0.5},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        grain = _Grain(
            cloud=fractal(uv, p.scale * 1.3, 3, scramble(p.seed, 1), gain=0.6),
            jag=facets(uv, 7, 2, scramble(p.seed, 2), gain=0.5),
            feather=fractal(uv, 45, 2, scramble(p.seed, 3), gain=0.8),
            fine=noise(uv, 370, scramble(p.seed, 4)),
        )
        sheets = _cracked(p, uv, grain)
        # Each sheet of air bends the light, so whatever lies behind it is seen out of place.
        seen = uv.shifted(0.02 * sheets.bend, 0.012 * sheets.bend)
        deep = _bubbled(p, seen, _healed_fractures(p, seen, _depths(p, grain), grain), grain)
        body, split = deep * sheets.clear + sheets.light, sheets.split
        ice = Surface(
            height=0.5
            + 0.16 * grain.cloud
            + 0.03 * grain.jag
            + 0.01 * grain.feather
            + 0.3 * sheets.heave
            - 0.1 * split,
            albedo=body,
            roughness=0.07 + 0.06 * clamp(grain.cloud + grain.feather) + 0.3 * split,
            height_scale=p.normal_strength * 0.01,
            # Whatever is white in the ice scatters the light that would have passed.
            transmission=0.8 * clamp(1 - 1.8 * body.r),
            ior=1.31,
            volume_thickness=0.1,
        )
        return _frosted(p, uv, ice, split, grain)


class _Grain(NamedTuple):
    """Signed noises, from coarse to fine."""

    cloud: Field
    jag: Field
    feather: Field
    fine: Field


def _white(p: Inputs) -> RGB:
    return mix(p.color_ice, RGB(0.88, 0.93, 0.96), 0.7)


def _depths(p: Inputs, grain: _Grain) -> RGB:
    """Clear ice shows the dark water below. Where it froze fast it is milky."""
    milk = clamp(0.45 + 0.42 * grain.cloud + 0.2 * grain.jag + 0.04 * (grain.feather + grain.fine)) ** 3
    clear: RGB = p.color_crack * RGB(0.04, 0.1, 0.12)
    return mix(clear, p.color_ice * RGB(0.5, 0.76, 0.86), 0.01 + 0.75 * milk)


def _veil(down: Field, width: Field, blur: Field) -> Field:
    """1 at a sharp top edge, fading to 0 at `width`, and averaged over `blur`."""
    start, end = (clamp(down + side * blur, 0, width) for side in (-0.5, 0.5))
    return (end - start) / blur * (1 - 0.5 * (start + end) / width)


def _healed_fractures(p: Inputs, uv: UV, water: RGB, grain: _Grain) -> RGB:
    """Old breaks hang deep in the ice like blue veils, and many have healed without trace."""
    jagged = uv.shifted(0.018 * grain.jag + 0.03 * grain.cloud, -0.014 * grain.jag)
    shard = cells(jagged, 9, scramble(p.seed, 5))
    fracture = shard.id + shard.neighbor
    width = random(fracture, 0, 0.08, 0.4) * (1 + 0.7 * grain.jag + 0.25 * grain.feather)
    down = select(shard.id > shard.neighbor, shard.edge, -shard.edge)
    face = _veil(down, maximum(width, 1e-3), 1.3 * shard.local.footprint)
    left = clamp(random(fracture, 1, -0.2, 0.9) + 0.9 * grain.cloud)
    hairline = stroke(down, 0.005 * clamp(1 + 2.5 * grain.feather, 0, 3), shard.local)
    gleam = clamp(left * (face * (0.35 + 0.25 * grain.feather + 0.35 * grain.fine) + hairline))
    light = mix(p.color_ice * _DEEP, _white(p), 0.2 + 0.8 * hairline)
    return mix(water, light, mix(0.03, gleam, visibility(1.2 * shard.local.footprint)))


class _Sheets(NamedTuple):
    """The open cracks that a texel looks through."""

    light: RGB
    clear: Value
    """The share of the depths that still shows."""
    bend: Value
    split: Value
    """Where they break the surface."""
    heave: Value


def _cracked(p: Inputs, uv: UV, grain: _Grain) -> _Sheets:
    """Two sheets of short cracks, then the long ones. Each is a film of air that slants down into the ice."""

    def add_crack(index: Field, behind: _Sheets) -> _Sheets:
        count = maximum(5 - 2.5 * index, 1.0)
        crack = strew(uv, count, scramble(p.seed, 9, index), 0.55 + 0.25 * index, smallest=0.85)
        reach = minimum(1.1 / p.vein_sharpness, 0.25) * (1 + 0.1 * count)
        bow = random(crack.id, 1, -0.15, 0.15) * crack.local.u**2
        at = crack.local.shifted(0, count * (0.03 * grain.jag + 0.003 * grain.feather) + bow)
        near = crack.within & (at.v > -0.25 * reach - 2 * at.du) & (at.v < reach + 2 * at.du)
        return when(near, _sheet(p, crack, at, reach, grain, behind), behind)

    return loop(rounded(p.crack_density) + 2, add_crack, _Sheets(RGB(0.0, 0.0, 0.0), 1.0, 0.0, 0.0, 0.0))


def _sheet(p: Inputs, crack: Strewn, at: UV, reach: Field, grain: _Grain, behind: _Sheets) -> _Sheets:
    """The film twists and splits into blades. Each mirrors either the sky or the dark water."""
    left = clamp(2.5 - 2.5 * (crack.local.u**2 + crack.local.v**2)) * crack.sharpness
    down, size = at.v / reach, 2 * crack.radius
    along = (at.u + at.v * (random(crack.id, 3, -0.6, 0.6) + 0.15 * down)) * size
    twist = line_noise(along, 5, crack.id)
    run = 11 * along + 1.8 * twist + 0.2 * grain.feather + 0.8 * grain.jag
    blade, across = scramble(crack.id, floor(run)), fract(run)
    sharp = visibility(25 * at.du * size)
    depth = left * clamp(0.5 + 0.6 * twist + sharp * (0.35 * random(blade) - 0.3 * across**2), 0.05, 1) + 1e-4
    sunk = clamp(down / depth)
    face = clamp(0.5 + at.v / at.du) - clamp(0.5 + (at.v - depth * reach) / at.du)
    hackles = line_noise(along + 0.004 * grain.feather, 130, blade, at.du * size)
    mirror = clamp(0.35 + 0.5 * twist + sharp * (random(blade, 1, -0.45, 0.45) + 0.5 * across - 0.25))
    gleam = mirror * (1 - 0.5 * sunk) * (1 + 0.5 * hackles + 0.6 * grain.fine + 0.6 * grain.feather)
    color = mix(p.color_ice * _DEEP, _white(p), (1 - sunk) ** 2) * clamp(0.06 + 1.4 * gleam)
    film = face * left * (0.62 - 0.36 * sunk)

    # At the surface the two lips grind each other white.
    half = left * (0.007 / p.vein_sharpness / size) * clamp(0.9 + 2.5 * grain.feather + 2 * twist, 0.2, 4)
    line = stroke(at.v, half, at)
    lip = left * clamp(1 + 4 * down) * (1 - clamp(0.5 + at.v / at.du))
    return _Sheets(
        light=mix(mix(behind.light, color, film), _white(p), 0.9 * line),
        clear=behind.clear * (1 - film) * (1 - 0.9 * line) * (1 - 0.4 * lip),
        bend=behind.bend + face * (1 - 0.5 * sunk),
        split=maximum(behind.split, line),
        heave=behind.heave + size * (0.1 * lip * lip + face * (1 - sunk) * (0.015 * hackles - 0.12 * mirror)),
    )


def _bubbled(p: Inputs, uv: UV, body: RGB, grain: _Grain) -> RGB:
    """Gas rises in plumes and is caught as the ice grows down: a few flat discs among clouds of beads."""

    def add_layer(layer: Field, behind: RGB) -> RGB:
        key = scramble(p.seed, 6, layer)
        bubble = spots(own_place(uv, key), 31 * exp2(1.6 * layer), key, 0.5)
        plume = grain.cloud - 0.6 * grain.jag - 0.25 + 0.3 * layer
        size = clamp((plume - random(bubble.id)) * 5) * random(bubble.id, 1, 0.08, 0.25)
        depth = random(bubble.id, 2)
        rim = 0.55 + 0.45 * clamp(bubble.local.radius / (size + 1e-4)) ** 3
        light = mix(_white(p), p.color_ice * _DEEP, depth)
        shown = dot(bubble.local, size) * rim * (0.9 - 0.6 * depth)
        return when(plume > 0, mix(behind, light, shown * visibility(bubble.local.du)), behind)

    return loop(2, add_layer, body)


def _frosted(p: Inputs, uv: UV, ice: Surface, split: Value, grain: _Grain) -> Surface:
    """Rime starts as single grains and needles, which close up into a thin crust with a ragged edge."""
    ragged = fractal(uv, (p.scale * 5, p.scale * 8), 2, scramble(p.seed, 7), gain=0.8)
    drift = 0.75 * grain.cloud + 0.3 * grain.jag + 0.4 * ragged + 0.25 * grain.feather
    needles = scratches(uv, 17, scramble(p.seed, 8), 1, 0.0004)
    share = p.frost_level**1.8
    thick = patches(drift - 0.2, share, 0.6)
    # Grains too fine to show blur the edge instead.
    blur = 0.04 + minimum(25 * uv.footprint, 0.4)
    crust = patches(drift + 0.6 * grain.fine + 0.6 * needles + 0.4 * split, share, blur)
    opacity = (0.16 + (0.2 + 0.6 * p.frost_level) * thick) * (
        1 + 0.25 * grain.feather + 0.5 * grain.fine
    ) + 0.25 * needles
    rime = replace(
        ice,
        height=ice.height + 0.02 + 0.04 * thick + 0.012 * grain.fine + 0.02 * needles,
        albedo=mix(ice.albedo, _white(p) * RGB(0.8, 0.93, 1), clamp(opacity)),
        roughness=0.7 + 0.25 * grain.fine,
        transmission=0.0,
    )
    return mix(ice, rime, maximum(crust, 0.4 * needles))
