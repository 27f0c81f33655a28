from typing import NamedTuple

from texelier.field import TAU, UV, Field, Value, clamp, cos, exp2, hypot, loop, maximum, minimum, mix, random, scramble, select, sin, smoothstep, to_float
from texelier.patterns import fill, fractal, noise, vary
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


class _Stone(NamedTuple):
    inside: Value
    """The distance in from the outline."""
    height: Value
    """The lowest of the fracture planes."""
    above: Value
    """The next lowest, which meets it along a ridge."""
    facet: Value
    run: Value
    """The distance across the facet from the side where it was struck."""


def _break_off(stone: _Stone, plane: Field, facet: Field, run: Field) -> _Stone:
    lower = plane < stone.height
    return _Stone(
        stone.inside,
        minimum(plane, stone.height),
        minimum(stone.above, maximum(plane, stone.height)),
        *select(lower, (facet, run), (stone.facet, stone.run)),
    )


class Shard(VariedSpriteRecipe):
    """An angular chip of stone or glass, with fracture facets and a darker rim."""

    color_base: Color = param.color(0.46, 0.43, 0.4, "Colour of the faces.")
    color_edge: Color = param.color(0.24, 0.22, 0.21, "Colour of the rim.")
    sides: int = param.integer(5, 3, 9, "Sides of the outline.")
    irregularity: float = param.number(0.45, 0, 0.9, "How uneven the outline is. 0 is a regular polygon.")
    edge_band: float = param.number(0.18, 0.02, 0.5, "Width of the rim, as a share of the chip's radius.")
    grain: float = param.number(0.35, 0, 1, "How coarse the stone is. 0 is glassy.")
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "flint": {"color_base": (0.05, 0.05, 0.06), "color_edge": (0.2, 0.15, 0.1), "irregularity": 0.8, "grain": 0.1},
        "ice": {"color_base": (0.4, 0.65, 0.82), "color_edge": (0.85, 0.93, 0.97), "sides": 4, "irregularity": 0.85, "grain": 0.0},
        "brick": {"color_base": (0.5, 0.19, 0.09), "color_edge": (0.3, 0.11, 0.06), "sides": 7, "grain": 0.9},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, uneven = p.seed, p.irregularity
        lumps = fractal(uv, 7, 3, seed, gain=0.55)
        grit = fractal(uv, 70, 2, seed + 1, gain=0.9)
        at = uv.centered().rotated(random(seed, 1) * TAU)
        slim = 1 - uneven * random(seed, 2, 0.25, 0.7)

        def byte(key: Field, shift: int) -> Field:
            return to_float(key >> shift & 255) * (1 / 255)

        def corner(index: Value) -> tuple[Value, Value]:
            key = scramble(seed, index)
            angle = (index + (byte(key, 0) - 0.5) * 0.55 * uneven) * (TAU / p.sides)
            reach = 0.93 - 0.45 * uneven * byte(key, 8) ** 2
            return reach * cos(angle), reach * slim * sin(angle)

        State = tuple[_Stone, tuple[Value, Value]]

        def add_side(index: Field, state: State) -> State:
            stone, (x, y) = state
            end, key = corner(index), scramble(seed + 1, index)
            length = hypot(end[0] - x, end[1] - y)
            side = at.shifted(-x, -y).along((end[0] - x) * (1 / length), (end[1] - y) * (1 / length))
            along, run = side.u - 0.5 * length, side.v
            # A steep break makes the side, and a shallow, hollow flake scar runs in from it.
            steep = run * (1 + 1.2 * byte(key, 0)) + 0.03 * lumps
            scar = 0.02 + 0.16 * byte(key, 8) + run * (0.2 + 0.3 * byte(key, 16) + 0.15 * run) + along * (0.45 * byte(key, 24) - 0.225 + 0.12 * along)
            stone = _break_off(_break_off(stone, steep, key, run), scar, key + 1, hypot(run + 0.1, along))
            return stone._replace(inside=minimum(stone.inside, run)), end

        start: State = (_Stone(9.0, 0.4 + 0.15 * at.u, 9.0, seed, at.u), corner(p.sides - 1))
        stone = loop(p.sides, add_side, start)[0]

        inside = stone.inside - uneven * (0.05 * maximum(lumps - 0.1, 0) + 0.012 * p.grain * grit)
        # The shock of the blow leaves ripples across each scar.
        ripples = noise(at.at(0.5 * stone.run + 0.012 * lumps, 0.02 * at.v), 26, stone.facet)
        ridge = smoothstep(0.012 + at.footprint, 0, stone.above - stone.height + 0.01 * grit)
        rim = smoothstep(p.edge_band, 0, inside + 0.3 * p.edge_band * lumps)
        face = vary(vary(p.color_base, seed, 0.2, 0.05), stone.facet, 0.22, 0.02)
        speckle = p.grain * (1.1 * grit + 0.7 * lumps) + 0.1 * ripples
        return Surface(
            height=0.15 + 1.4 * (maximum(stone.height, -0.08) + 0.004 * ripples + p.grain * (0.035 * lumps + 0.008 * grit)),
            albedo=mix(face, p.color_edge, rim) * exp2(speckle + 0.45 * ridge - 0.2),
            roughness=clamp(0.2 + 1.1 * p.grain, 0, 0.85) + 0.1 * grit + 0.12 * ridge,
            alpha=fill(-inside, at),
            height_scale=p.normal_strength * 0.16,
        )
