from typing import NamedTuple

from texelier.catalog.parts.stone import own_place
from texelier.field import TAU, UV, Field, clamp, exp, exp2, hypot, mix, random, select, smoothstep, to_float
from texelier.patterns import Site, fractal, patches, scatter, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Stucco(SurfaceRecipe):
    """Matte, sand-floated render, with the sweeps of the float and skims left by the trowel."""

    seed: int = param.seed(13)
    scale: float = param.number(8.0, 1, 20, "Frequency of the lumps and the tool marks.")
    octaves: int = param.integer(6, 1, 10, "Levels of detail in the lumps.")
    roughness: float = param.number(0.35, 0, 1, "Height of the lumps and the sand.")
    skim: float = param.number(0.18, 0, 1, "Share of the wall that the trowel has pressed smooth.")
    color_base: Color = param.color(0.92, 0.89, 0.84, "Colour of the render.")
    color_shadow: Color = param.color(0.72, 0.7, 0.66, "Colour in the hollows.")
    normal_strength: float = param.normal_strength(2.0)

    presets = {
        "tuscan": {
            "scale": 5,
            "skim": 0.7,
            "roughness": 0.45,
            "color_base": (0.8, 0.52, 0.24),
            "color_shadow": (0.55, 0.28, 0.11),
        },
        "roughcast": {
            "scale": 7,
            "skim": 0,
            "roughness": 1,
            "color_base": (0.74, 0.73, 0.7),
            "color_shadow": (0.45, 0.44, 0.41),
        },
        "faded": {
            "seed": 4,
            "scale": 6,
            "skim": 0.6,
            "color_base": (0.66, 0.33, 0.25),
            "color_shadow": (0.7, 0.6, 0.5),
            "weathering": {"streaks": {"amount": 0.3, "density": 0.4}, "crevice_dirt": {"amount": 0.3}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = p.scale, p.seed
        lumps = fractal(uv, count * 1.5, p.octaves, seed + 1, gain=0.66)
        cloud = fractal(uv, count * 0.5, 2, seed + 2)
        sand = fractal(uv, 80 + count * 5, 2, seed + 3, gain=0.8)
        reach = 0.9 + 0.12 * lumps

        def sweep(site: Site, below: _Sweep) -> _Sweep:
            u, v, order = site.local.u, site.local.v, to_float(site.id & 1023)
            return select((u * u + v * v < reach * reach) & (order > below.order), _Sweep(order, u, v), below)

        # The last pass of the float over each spot drags the sand into arcs about the plasterer's elbow.
        last = scatter(uv, count * 0.55, seed, sweep, _Sweep(*map(to_float, (-1, 0, 0))), jitter=0.8)
        inside = select(last.order < 0, 0.0, reach - hypot(last.u, last.v))
        arc = uv.scaled(whole(count * 0.55)).at(last.u, last.v).rotated(random(last.order, 1, 0, TAU))
        polar = own_place(arc.at(arc.v, hypot(arc.u + 1.2, arc.v)).scaled(0.25), last.order)
        pressed = smoothstep(0, 0.08, inside)
        drag = fractal(polar, (9, 36), 3, seed + 4, gain=0.75) * pressed
        lap = pressed * exp(-3 * inside) * smoothstep(-0.4, 0.4, cloud + 0.5 * arc.u)

        # The trowel rides on the high spots and leaves them as flat islands with torn edges.
        level = 0.65 * lumps + 0.55 * drag + 0.35 * cloud + 0.16 * sand + 0.25 * lap
        skim = patches(level - 0.05, p.skim, 0.12)
        grit = smoothstep(-0.2, 0.7, sand) - 0.25
        floated = 0.16 * lumps + 0.11 * drag + 0.13 * grit
        relief = mix(floated, 0.15 + 0.06 * lumps + 0.04 * drag + 0.028 * sand, skim)
        hollow = clamp(0.3 - 2.2 * floated * (1 - skim) - 0.3 * skim + 0.45 * cloud)
        color = mix(p.color_base * 0.8, p.color_shadow * 0.72, hollow)
        return Surface(
            height=0.42 + 0.14 * cloud + 0.2 * lap + relief * (0.25 + 0.85 * p.roughness**0.5),
            albedo=color
            * exp2(0.12 * sand * (1 - 0.6 * skim) + 0.1 * drag + 0.12 * lumps * skim - 0.1 * cloud),
            roughness=0.93 - 0.16 * skim + 0.06 * sand,
            height_scale=p.normal_strength * 0.06 / (count + 2),
        )


class _Sweep(NamedTuple):
    order: Field
    u: Field
    v: Field
