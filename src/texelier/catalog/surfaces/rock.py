from typing import NamedTuple

from texelier.catalog.parts.stone import ledges, trait
from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    exp,
    exp2,
    maximum,
    minimum,
    mix,
    select,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.patterns import Site, fractal, noise, patches, saturate, scatter, vary, warm, warp, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Rock(SurfaceRecipe):
    """A fractured rock face: tilted blocks with flat facets, sharp ridges and dark crevices."""

    seed: int = param.seed(7)
    scale: float = param.number(3.0, 0.5, 12, "Frequency of the largest blocks.")
    octaves: int = param.integer(8, 1, 14, "Levels of detail in the faces.")
    attenuation: float = param.number(2.0, 1, 4, "Higher gives steeper blocks with sharper ridges.")
    bedding: float = param.number(0.3, 0, 1, "How strongly the rock is layered.")
    color_light: Color = param.color(0.37, 0.42, 0.36, "Colour of exposed faces.")
    color_dark: Color = param.color(0.22, 0.2, 0.18, "Colour of stains and hollows.")
    normal_strength: float = param.normal_strength(4.0)

    presets = {
        "canyon": {
            "seed": 3,
            "scale": 2,
            "bedding": 1,
            "color_light": (0.62, 0.3, 0.11),
            "color_dark": (0.36, 0.15, 0.08),
        },
        "basalt": {
            "seed": 11,
            "scale": 4,
            "attenuation": 3.2,
            "bedding": 0,
            "color_light": (0.14, 0.145, 0.16),
            "color_dark": (0.07, 0.065, 0.065),
        },
        "mossy": {
            "seed": 5,
            "attenuation": 1.3,
            "color_light": (0.42, 0.41, 0.38),
            "weathering": {
                "corrosion": {"amount": 0.9, "coverage": 0.3, "color": (0.07, 0.1, 0.025), "relief": 0.015}
            },
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = p.scale, p.seed
        across, down = whole(count), whole(count * (1.1 + 1.8 * p.bedding))
        bent = warp(uv, 0.05 / across, seed, count, 5, gain=0.62)
        steep = 0.6 * p.attenuation
        large = _blocks(bent, (across, down), seed + 1, steep)
        # Pieces have spalled from the blocks, leaving ridges between their scars.
        draped = bent.shifted(0, 0.12 * large.height / down)
        middle = _blocks(
            draped.shifted(0.25 * large.height / across, 0), (across * 2.3, down * 2), seed + 2, steep * 0.8
        )
        small = _blocks(draped.at(draped.u + draped.v, draped.v), (across * 5, down * 6.5), seed + 3, steep)
        cloud = fractal(draped, (across * 1.5, down * 1.5), 2, seed + 4, gain=0.7)
        skin = fractal(draped, (across * 9, down * 8), p.octaves * 0.6 + 1, seed + 5, gain=0.75)
        grain = noise(uv, across * 110, seed + 6)
        beds = noise(draped.shifted(0, 0.05 * cloud / down), (across, down * 7), seed + 7) * p.bedding

        shattered = smoothstep(-0.4, 0.5, cloud)
        flakes = ledges(1.2 * cloud + 0.3 * skin + 2 * beds + 3 * middle.height)
        crevice = exp(-large.clearance * 16) * smoothstep(0.3, -0.05, large.height)
        crevice = maximum(
            crevice,
            0.6
            * exp(-small.clearance * 12)
            * smoothstep(0.6, 1, shattered)
            * smoothstep(0.2, -0.1, small.height),
        )
        ridge = exp(-middle.clearance * 14)
        height = 0.52 + 0.5 * large.height - 0.27 * middle.height + 0.06 * small.height * (0.2 + shattered)
        height += 0.006 * flakes + 0.0055 * skin + 0.009 * beds - 0.03 * crevice

        exposed = (
            0.52
            + 0.7 * large.height
            - 0.5 * middle.height
            + 0.25 * ridge
            + 0.35 * small.height
            + 0.28 * skin
            - 0.3 * cloud
            + 0.5 * beds
        )
        color = mix(
            warm(p.color_dark, 0.06) * 0.8,
            warm(saturate(p.color_light, 0.55), 0.05) * 0.85,
            smoothstep(-0.1, 1.1, exposed),
        )
        color = vary(color, large.id, 0.2 * clamp(large.clearance * 20), 0.03)
        crust = patches(skin + 0.6 * cloud + 0.3 * grain, 0.08, 0.08)
        color = mix(color, p.color_light * 1.25, 0.35 * crust) * exp2(
            0.4 * grain + 0.3 * skin - 1.0 * crevice
        )
        return Surface(
            height=height + 0.0012 * grain,
            albedo=color,
            roughness=0.86 - 0.16 * exposed + 0.15 * crust + 0.1 * grain,
            occlusion=1 - 0.4 * crevice,
            height_scale=p.normal_strength * 0.19 / sqrt(across * down),
        )


class _Blocks(NamedTuple):
    height: Field
    id: Field
    clearance: Field
    """How far the block stands above the next one under it: 0 in the crease where they meet."""


def _blocks(uv: UV, count: tuple[Value, Value], seed: Value, steep: Value) -> _Blocks:
    """Overlapping solids, each cut by a few planes. Heights are about ±0.5."""

    def lay(site: Site, below: _Blocks) -> _Blocks:
        u, v = site.local.u, site.local.v
        turn = trait(site, 0, -0.7, 0.7)
        a, b = u + turn * v, v - turn * u
        outward = maximum(abs(a + 0.3 * b) * 0.9, abs(b), abs(a * trait(site, 1) + b) * 0.8)
        top = a * trait(site, 2, -0.7, 0.7) + b * trait(site, 3, -0.6, 0.6)
        top = minimum(top, 0.08 + a * trait(site, 4, -0.9, 0.9) - b * turn, (0.52 - outward) * steep)
        # Each has sunk below the floor before the search loses sight of it.
        height = top + trait(site, 5, -0.1, 0.35) - 4.5 * maximum(abs(u) - 0.8, abs(v) - 0.8, 0.0)
        rise = height - below.height
        laid = _Blocks(
            maximum(height, below.height),
            select(rise > 0, site.id, below.id),
            select(rise > 0, rise, minimum(below.clearance, -rise)),
        )
        return when(maximum(abs(u), abs(v)) < 1, laid, below)

    return scatter(uv, count, seed, lay, _Blocks(to_float(-0.55), to_int(0), to_float(1.0)), jitter=0.85)
