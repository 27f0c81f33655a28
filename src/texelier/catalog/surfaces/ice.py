from typing import NamedTuple

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import wander
from texelier.catalog.parts.scattered import strew
from texelier.catalog.parts.scratches import scratches
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    to_int,
    when,
)
from texelier.patterns import dot, fractal, noise, patches, spots, stroke, visibility, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_VEILS = 7


class _Cracks(NamedTuple):
    line: Value = 0.0
    """Where a crack breaks the surface."""
    sheet: Value = 0.0
    """The light that its face, slanting down into the ice, throws back."""
    shade: Value = 0.0
    """The clear, dark ice on its other side."""


def _crack(found: _Cracks, at: UV, left: Field, reach: Value, width: Value, feather: Field) -> _Cracks:
    """Add a crack along `at.v` = 0, which dies out as `left` falls to 0. Its face shows for `reach`."""
    deep = at.v / (reach * left * (1 + 0.5 * feather) + 1e-5)
    entered, strength = clamp(at.v / at.footprint + 0.5), clamp(left * 4)
    face = clamp((1 - deep) * 2) * (0.7 - 0.55 * clamp(deep) + 0.4 * feather)
    return _Cracks(
        maximum(found.line, stroke(at.v, strength * width, at)),
        found.sheet + entered * face * strength,
        maximum(found.shade, (1 - entered) * clamp(1 + at.v / (2 * reach)) ** 2 * left),
    )


def _hackles(along: Field, seed: Value, uv: UV) -> Field:
    """The signed stripes that run down a crack's face."""
    return 0.6 * wander(along * 27, seed) + 0.45 * wander(along * 170, seed) * visibility(200 * uv.footprint)


def _long_cracks(p: Inputs, uv: UV, jag: Field, feather: Field) -> _Cracks:
    reach, width = 0.3 / p.vein_sharpness, 0.006 / p.vein_sharpness

    def add_crack(index: Field, found: _Cracks) -> _Cracks:
        key = scramble(p.seed, index)
        right, down, turn = (dice(key, draw) for draw in range(3))
        # Irrational steps spread the cracks' centres and headings evenly.
        centred = uv.at(
            fract(uv.u + index * 0.755 + 0.2 * right) - 0.5, fract(uv.v + index * 0.57 + 0.2 * down) - 0.5
        )
        at = centred.rotated((index * 0.382 + 0.15 * turn + random(p.seed)) * TAU).shifted(0, jag)
        left = clamp(1 - 4.05 * (centred.u**2 + centred.v**2))
        # Forks lean outward, one to a slanted slot, so that only this texel's own needs drawing.
        slot = (abs(at.u) - 1.1 * abs(at.v) + 1.5 * jag) * 8
        fork = scramble(key + to_int(floor(slot)) * 4 + (at.u > 0) * 2 + (at.v > 0))
        out = abs(at.v) * 7
        aside = (fract(slot) - 0.4 + dice(fork, 0, -0.5, 0.5) * (0.4 - 0.6 * out)) * (0.67 / 8)
        fork_left = clamp(dice(fork, 1, -0.7, 1) - out) * left * (slot > 0)
        forked = _crack(
            found, at.at(at.u, aside), fork_left, 0.3 * minimum(reach, 0.04), 0.6 * width, feather
        )
        striped = 0.5 * feather + _hackles(at.u + 0.6 * at.v, key, uv)
        split = when(abs(at.v) < 2 * reach, _crack(forked, at, left, reach, width, striped), forked)
        return when((abs(at.v) < 0.145 + reach) & (left > 0), split, found)

    return loop(whole(p.crack_density), add_crack, _Cracks())


def _looked_into(p: Inputs, uv: UV, water: RGB, feather: Field) -> RGB:
    """Old fractures hang inside the ice like veils: the deeper, the bluer and more blurred."""

    def add_veil(layer: Field, behind: RGB) -> RGB:
        shallow = layer * (1 / (_VEILS - 1))
        veil = strew(uv, 2 + layer % 3, p.seed * 31 + layer, 0.9, 0.75)
        along, left = veil.local.u, clamp(1 - veil.local.u**2 - veil.local.v**2)
        down = veil.local.v + veil.trait(0, 0.3) * along * along + 0.15
        sunk = down / (left * (0.42 + veil.trait(1, 0.25)) * (1 + 0.45 * feather) + 1e-3)
        edge = clamp(0.5 + down / (veil.local.du + 0.14 * (1 - shallow) ** 2))
        ribs = wander((along + veil.trait(2, 0.8) * down) * 13, veil.id) * shallow
        face = clamp(1 - sunk) * (0.8 + 0.25 * ribs + 0.3 * feather) + 0.7 * shallow * clamp(1 - 12 * sunk)
        light = p.color_ice * mix(RGB(0.2, 0.55, 0.7), RGB(0.85, 1, 1), shallow * clamp(1 - sunk))
        seen = mix(behind, light, clamp(edge * face * clamp(2 * left) * (0.3 + 0.25 * shallow)))
        return when(veil.within & (down > -0.1 - veil.local.du) & (sunk < 1), seen, behind)

    return loop(_VEILS, add_veil, water)


class Ice(SurfaceRecipe):
    """A clear, smooth sheet with long cracks, trapped bubbles and matte patches of frost."""

    seed: int = param.seed(117)
    scale: float = param.number(3.0, 1, 8, "Frequency of the clouding and the frost patches.")
    crack_density: float = param.number(4.0, 1, 8, "Long cracks in the tile. Each has forks.")
    vein_sharpness: float = param.number(7.0, 2, 12, "Higher makes the cracks narrower.")
    frost_level: float = param.number(0.25, 0, 1, "How much of the ice is under frost.")
    color_ice: Color = param.color(0.72, 0.84, 0.94, "Colour where the ice is cloudy.")
    color_crack: Color = param.color(0.3, 0.44, 0.62, "Colour of the clear depths and beside the cracks.")
    normal_strength: float = param.normal_strength(1.5)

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
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed = p.seed
        cloud = fractal(uv, p.scale * 1.7, 3, seed + 2, gain=0.7)
        rough = fractal(uv, 36, 2, seed + 3, gain=0.8)
        fine = noise(uv, 260, seed + 4)
        # Folded noise has corners, as a crack's path does.
        bend = noise(uv, 7, seed + 5)
        jag = 0.018 * abs(bend) + 0.002 * abs(rough) - 0.005
        feather = 0.5 * rough + 0.3 * fine + 0.8 * bend
        cracks = _long_cracks(p, uv, jag, feather)

        def bubbles(count: int, share: float) -> Field:
            bubble = spots(uv, count, seed + count, 0.6)
            size = clamp((random(bubble.id) + 0.5 * bend - 1 + share) * (1 / share))
            seen = (
                dot(bubble.local, 0.19 * size)
                * (0.25 + 0.5 * random(bubble.id, 1))
                * (0.5 + 4 * bubble.local.radius)
            )
            return when(size > 0, seen, 0.0)

        milk = clamp(0.2 + 0.55 * cloud + 0.03 * rough) ** 2
        water = mix(
            p.color_crack * RGB(0.07, 0.19, 0.25), p.color_ice * RGB(0.45, 0.8, 0.9), 0.02 + 0.7 * milk
        )
        body = _looked_into(p, uv.shifted(jag, -0.7 * jag), water, feather) * (1 - 0.3 * cracks.shade)
        white = mix(p.color_ice, RGB(0.88, 0.93, 0.96), 0.7)
        trapped = maximum(bubbles(43, 0.08), bubbles(113, 0.25))
        body = mix(body, white, clamp(0.42 * cracks.sheet + 0.6 * trapped + 0.9 * cracks.line))

        # Frost starts along the cracks, as needles that lie every way, and thickens to a crust of grains.
        needles = scratches(uv, seed + 6, 2, 0.0007, longest=27)
        rime = 0.75 * cloud + 0.2 * bend + 0.16 * rough + 0.2 * fine + 0.6 * needles + 0.15 * cracks.shade
        frost = patches(rime - 0.04, p.frost_level**1.3, 0.22 + 0.5 * p.frost_level)
        swell = 0.5 + 0.1 * cloud + 0.2 * bend + 0.008 * rough
        return Surface(
            height=swell - 0.07 * cracks.line + frost * (0.04 + 0.008 * fine),
            albedo=mix(
                body,
                white * (0.88 + 0.2 * fine + 0.2 * needles),
                frost * clamp(0.25 + 0.35 * rime + 0.5 * p.frost_level),
            ),
            roughness=mix(0.07 + 0.08 * milk + 0.3 * cracks.line, 0.7 + 0.25 * fine, frost),
            height_scale=p.normal_strength * 0.01,
        )
