from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    fract,
    hypot,
    loop,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    sign,
    when,
)
from texelier.patterns import (
    dot,
    facets,
    fill,
    fractal,
    line_noise,
    noise,
    own_place,
    patches,
    spots,
    strew,
    stroke,
    visibility,
    whole,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_DEEP = RGB(0.42, 0.6, 0.7)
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
        4.0, 1, 8, "About how many long cracks cross the tile.", limit=(0, 24), label="Long cracks"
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
            jag=facets(uv, 5, 3, scramble(p.seed, 2), gain=0.45),
            feather=fractal(uv, 45, 2, scramble(p.seed, 3), gain=0.8),
            fine=noise(uv, 370, scramble(p.seed, 4)),
        )
        sheets = _fractured(p, uv, grain)
        body = _bubbled(p, uv, _depths(p, grain, sheets.milk), grain) * sheets.clear + sheets.light
        ice = Surface(
            height=0.5 + 0.16 * grain.cloud + 0.05 * grain.jag + 0.015 * grain.feather - 0.1 * sheets.split,
            albedo=body,
            roughness=0.1 + 0.1 * clamp(grain.cloud + grain.feather) + 0.3 * sheets.split,
            height_scale=p.normal_strength * 0.01,
            # Whatever is white in the ice scatters the light that would have passed.
            transmission=0.56 * clamp(1 - 1.3 * body.r),
            ior=1.31,
            volume_thickness=0.1,
        )
        return _frosted(p, uv, ice, sheets.split, grain)


class _Grain(NamedTuple):
    """Signed noises, from coarse to fine."""

    cloud: Field
    jag: Field
    feather: Field
    fine: Field


def _white(p: Inputs) -> RGB:
    return mix(p.color_ice, RGB(0.88, 0.93, 0.96), 0.7)


def _depths(p: Inputs, grain: _Grain, blocks: Value) -> RGB:
    """Clear ice shows the dark water below. Where it froze fast it is milky."""
    milk = clamp(0.45 + 0.3 * grain.cloud + blocks + 0.05 * (grain.feather + grain.fine)) ** 3
    clear: RGB = p.color_crack * RGB(0.14, 0.15, 0.15)
    return mix(clear, p.color_ice * _DEEP, milk)


class _Sheets(NamedTuple):
    """The cracks that a texel looks through."""

    block: Value
    """The id of the piece between them."""
    milk: Value
    light: RGB
    clear: Value
    """The share of the depths that still shows."""
    split: Value
    """Where they break the surface."""


def _fractured(p: Inputs, uv: UV, grain: _Grain) -> _Sheets:
    """Each round of cracks splits the last round's blocks, so they meet in a T. Later ones lie deeper."""
    long_rounds, (wide, high) = p.crack_density / 2, uv.period
    sweep, wander = (noise(uv, frequency, scramble(p.seed, 5)) for frequency in (0.7, 2))
    u, v = uv.u + 0.022 * grain.jag + 0.09 * wander, uv.v - 0.016 * grain.jag - 0.08 * wander

    def add_round(index: Field, above: _Sheets) -> _Sheets:
        key, sunk = scramble(above.block), clamp((index + 0.6 - long_rounds) / 4.8)
        chance = random(key)
        heading, rate = 2 * fract(0.43 * index + 0.22 * chance + 0.1) - 1, 2 + 4.5 * sunk
        # A whole number of cracks must be met along each side of the tile.
        across = select(heading < 0, -1, 1) * whole(rate * abs(heading) * wide) / wide
        down = whole(rate * (1 - abs(heading)) * high) / high
        apart = 1 / hypot(across, down)
        phase = (
            fract(u * across + v * down + 37 * chance + (1.6 * chance - 0.2) * sweep + 0.12 * wander) - 0.5
        )
        away = (phase - 0.25 * sign(phase)) * apart + 0.0012 * grain.feather
        side = abs(phase) > 0.25
        reach = minimum(0.4 / p.vein_sharpness, 0.2 * apart) * (1 - 0.4 * sunk)
        along = u * (whole(down * wide) / wide) - v * (rounded(across * high) / high)
        near = (away > -0.15 * reach - uv.footprint) & (away < reach + uv.footprint)
        seen = when(near, _sheet(p, uv.at(along, away), key, apart, reach, sunk, grain, above), above)
        glow = (abs(phase) - 0.25) * (0.6 * chance - 0.3) + (side - 0.5) * 0.05
        return seen._replace(block=key + side, milk=above.milk + glow)

    return loop(
        rounded(long_rounds) + 4, add_round, _Sheets(scramble(p.seed, 9), 0.0, RGB(0, 0, 0), 1.0, 0.0)
    )


def _sheet(
    p: Inputs, at: UV, key: Field, apart: Field, reach: Field, sunk: Field, grain: _Grain, above: _Sheets
) -> _Sheets:
    """A film of air that slants down from the crack. It twists, and mirrors now the sky and now the water."""
    twist = line_noise(at.u + 0.4 * at.v / apart, 13 * apart, key, period=1)
    hackles = line_noise(at.u + at.v * twist / apart, 110 * apart, key, at.footprint / apart, period=1)
    left = clamp(1 - 0.75 * sunk + (0.8 + 0.4 * sunk) * (grain.cloud + twist))
    depth = reach * clamp(0.5 + 0.6 * twist + 0.4 * grain.jag + 0.1 * hackles, 0.05, 1)
    down = clamp(at.v / depth)
    face = fill(-at.v, at, 0.008 * sunk * sunk) * fill(at.v - depth, at, 0.003)
    gleam = clamp(0.45 - 0.7 * twist + 0.35 * hackles + 0.2 * grain.feather + 0.25 * grain.fine)
    film = face * left * gleam * (0.7 - 0.4 * down)
    # At the surface the two lips grind each other white.
    half = 0.005 / p.vein_sharpness * clamp(0.9 + 2 * grain.feather + 2 * twist, 0.2, 3) * (1 - 0.5 * sunk)
    line = stroke(at.v, half, at) * left
    cover = above.clear * maximum(film, line * (0.85 - 0.6 * sunk))
    color = mix(_white(p), p.color_ice * _DEEP, clamp(0.8 * down + sunk - 0.5 * line))
    return above._replace(
        light=above.light + color * cover,
        clear=above.clear - cover,
        split=maximum(above.split, line * clamp(1 - 3 * sunk)),
    )


def _bubbled(p: Inputs, uv: UV, body: RGB, grain: _Grain) -> RGB:
    """Gas rises in plumes and is caught as the ice grows down. A bubble shows as a bright rim."""

    def add_layer(layer: Field, behind: RGB) -> RGB:
        key = scramble(p.seed, 6, layer)
        bubble = spots(own_place(uv, key), 26 * exp2(1.5 * layer), key, 0.5)
        plume = 0.7 * grain.jag - 0.7 * grain.cloud - 0.03 + 0.08 * layer
        size = clamp((minimum(plume, 0.28) - random(bubble.id)) * 8) * random(bubble.id, 1, 0.08, 0.25)
        at, depth = bubble.local.scaled(1 / (size + 1e-4)), random(bubble.id, 2)
        rim = clamp(0.25 + (at.u**2 + at.v**2) * (0.4 + 0.45 * (at.v - at.u)))
        light = mix(_white(p), p.color_ice * _DEEP, depth)
        shown = dot(bubble.local, size) * rim * (1 - 0.5 * depth)
        return when(plume > 0, mix(behind, light, shown * visibility(bubble.local.du)), behind)

    return loop(2, add_layer, body)


def _ferns(p: Inputs, uv: UV, growth: Field, grain: _Grain) -> Field:
    """Frost grows as bowed needles, which put out barbs at 60°."""

    def add_layer(layer: Field, below: Field) -> Field:
        fern = strew(uv, 7 + 3 * layer, scramble(p.seed, 8, layer))
        at = fern.local
        aside = abs(at.v + random(fern.id, 1, -0.3, 0.3) * at.u**2)
        barbs = line_noise(at.u - 0.58 * aside + 0.06 * grain.feather, 15, fern.id + (at.v > 0), at.footprint)
        width = (
            clamp(1 - at.u**2 - at.v**2) * (0.36 - 0.15 * at.u) * growth * (1 + 1.5 * barbs + grain.feather)
        )
        barbed = clamp(4 * (width - aside)) * clamp(0.3 + 1.6 * barbs + 0.7 * grain.fine)
        crystal = maximum(barbed, stroke(aside, 0.06 * width, at)) * random(fern.id, 2, 0.35, 0.9)
        return when(fern.within & (aside < 0.6), mix(below, 1.0, crystal * fern.sharpness), below)

    return loop(4, add_layer, 0.0)


def _frosted(p: Inputs, uv: UV, ice: Surface, split: Value, grain: _Grain) -> Surface:
    """A thin bloom, in which ferns of frost grow and close up into a crust."""
    drift = 0.8 * grain.cloud + 0.5 * grain.jag + 0.15 * grain.feather + 0.3 * split
    growth = patches(drift, p.frost_level, 0.3)
    ferns = when(growth > 0, _ferns(p, uv, growth, grain), 0.0)
    crust = patches(drift + 0.15 * grain.fine + 0.3 * ferns, p.frost_level**1.6, 0.4)
    rime = replace(ice, roughness=0.7 + 0.25 * grain.fine, transmission=0.0)
    opacity = 1 - (1 - 0.5 * ferns) * (1 - crust * (0.08 + 0.65 * p.frost_level + 0.12 * grain.fine))
    return replace(
        mix(ice, rime, maximum(crust, ferns)),
        height=ice.height + 0.035 * ferns + crust * (0.04 + 0.015 * grain.fine),
        albedo=mix(ice.albedo, _white(p), opacity),
    )
