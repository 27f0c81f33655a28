from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts import NOTHING, rusted
from texelier.field import (
    UV,
    Field,
    clamp,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    sign,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import fill, fractal, grid, noise, saturate, vary, warp, whole
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class ChainLink(CardRecipe):
    """A fence of zigzag wires hooked through one another, with rust where they rub. It tiles."""

    revision = 2
    tags = param.tags("fence wire mesh steel metal")

    seed: int = param.seed(83)
    cell_count: int = param.integer(8, 4, 16, "Diamonds across the card.", limit=(2, 100), label="Diamonds")
    wire_radius: float = param.number(
        0.07, 0.02, 0.2, "Radius of the wire, as a share of a diamond's side.", limit=(0.005, 0.2)
    )
    weave_depth: float = param.number(0.6, 0, 1, "How far the wires rise over and dip under each other.")
    rust_level: float = param.number(0.2, 0, 1, "How far rust has spread: 0 is none and 1 is everywhere.")
    color_wire: Color = param.color(0.62, 0.64, 0.66, "Colour of the galvanised wire.")
    color_rust: Color = param.color(0.45, 0.24, 0.1, "Colour of the rust.", needs="rust_level")
    normal_strength: float = param.normal_strength(3.0)

    presets = {
        "new": {"cell_count": 10, "wire_radius": 0.045, "rust_level": 0.0},
        "derelict": {"wire_radius": 0.055, "rust_level": 0.75},
        "panel": {"cell_count": 32, "wire_radius": 0.035, "rust_level": 0.1},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        link = _woven(p, uv)
        wire = _galvanised(p, uv, link)
        # The zinc wears through where the wires rub, and along any strand that was badly dipped.
        damp = link.rubbed * random(link.hook, 0, 0.0, 0.75) + 0.5 * random(link.strand, 1) ** 4 - 0.3
        fence = rusted(
            wire,
            uv,
            p.rust_level,
            p.seed,
            color=saturate(p.color_rust, 0.8) * 0.8,
            count=p.cell_count * 0.8,
            damp=damp,
            trails=False,
        )
        return replace(when(link.near, fence, NOTHING), height_scale=wire.height_scale)


class _Link(NamedTuple):
    hook: Field
    strand: Field
    """The seeds of the nearest hook, and of the zigzag wire that the texel lies on."""
    height: Field
    cover: Field
    near: Field
    shadow: Field
    rubbed: Field


def _woven(p: Inputs, uv: UV) -> _Link:
    """Each wire runs straight, bends just past a hook's centre and turns back. Lengths are in diamonds."""
    count, radius = p.cell_count, p.wire_radius * 0.5**0.5
    # A hook takes up some height, and whatever rounding leaves over, which keeps the wires at 45°.
    hook_length = minimum(2.9 * radius, 0.2)
    rows = whole(count / (1 + 2 * hook_length))
    pitch = 0.5 * count / rows
    hook_length = clamp(pitch - 0.5, 0.6 * hook_length, 1.6 * hook_length)
    bend = 0.48 * hook_length
    slope = (0.5 + 0.52 * hook_length) / (pitch - bend)

    # People have leant on it, so it sags.
    mesh = grid(warp(uv, 0.085 / count, p.seed, count * 0.5, 1), (count, 2 * rows))
    row = rounded(mesh.at.v)
    across = mesh.at.u + 0.5 * row
    x, y = across - rounded(across), (mesh.at.v - row) * pitch
    turning = minimum(abs(y) / bend, 1)
    centre = slope * (abs(y) + 0.5 * bend * (1 - turning) ** 2 - 0.5 * pitch) + 0.25
    per_radius = 1 / (radius * sqrt(1 + (slope * turning) ** 2))

    # The wire that is in front below the hook is behind above it.
    front, back = (abs(x * (side * sign(y)) - centre) * per_radius for side in (1, -1))
    lift = 1 - (1 - minimum(abs(y) * 2 / pitch, 1)) ** 3
    in_front = (front < back) | (front < 1) & (2.5 * lift > 0.7 * (front * front - back * back))
    aside, level = select(in_front, (front, lift), (back, -lift))
    column = rounded(across) - 0.5 * row
    middle = column + 0.25 * sign(y) * select(in_front, 1.0, -1.0)
    outside = (minimum(front, back) - 1) * radius
    return _Link(
        hook=mesh.id(floor(column), row, p.seed),
        strand=scramble(mesh.id(floor(middle), 0, p.seed), fract(middle) * 2),
        height=0.33 + 0.3 * level * p.weave_depth + 0.33 * sqrt(maximum(1.1 - aside * aside, 0.1)),
        cover=fill(outside, uv.scaled(count)),
        near=outside < uv.footprint * count,
        shadow=select(in_front, 0.0, clamp(2.1 - front) * clamp(lift * 3)),
        rubbed=clamp(1 - (x * x + y * y) * 10) ** 2,
    )


def _galvanised(p: Inputs, uv: UV, link: _Link) -> Surface:
    """The dip leaves beads of zinc. It weathers to a dull grey, with a crust of white oxide in patches."""
    weather = fractal(uv, p.cell_count * 3.5, 2, p.seed, gain=0.8) + random(link.strand, 2, -0.12, 0.12)
    grit = noise(uv, p.cell_count * 34, scramble(p.seed, 1))
    oxide, dull = smoothstep(0.25, 0.4, weather + 0.4 * grit), smoothstep(0.05, -0.2, weather - 0.3 * grit)
    zinc = vary(p.color_wire * 0.62, link.strand, 0.25, 0.03) * (
        1 + 0.3 * grit - 0.35 * dull - 0.25 * link.shadow
    )
    return Surface(
        height=link.height + 0.007 * grit + 0.03 * weather + 0.012 * oxide,
        albedo=mix(zinc, p.color_wire * 0.85, 0.6 * oxide),
        roughness=0.5 + 0.12 * (grit + dull) + 0.25 * oxide,
        metallic=0.9 - 0.3 * oxide,
        alpha=link.cover,
        occlusion=1 - 0.75 * link.shadow,
        height_scale=p.normal_strength * p.wire_radius * 0.5**0.5 / p.cell_count,
    )
