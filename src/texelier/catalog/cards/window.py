from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    floor,
    linearstep,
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
    box,
    facets,
    fill,
    fractal,
    line_noise,
    noise,
    own_place,
    pores,
    stroke,
    tilt,
    vary,
    visibility,
)
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param

_DIRT = RGB(0.2, 0.17, 0.12)


class Window(CardRecipe):
    """A painted timber window with glazing bars and old, grimy glass."""

    revision = 2
    tags = param.tags("glass frame pane house")
    translucent = True

    seed: int = param.seed(42)
    frame_width: float = param.number(0.08, 0, 0.4, "Width of the frame, as a share of the card.")
    panes_x: int = param.integer(2, 1, 6, "Panes across.", limit=40, label="Panes across")
    panes_y: int = param.integer(3, 1, 8, "Panes down.", limit=40, label="Panes down")
    mullion_thickness: float = param.number(
        0.025, 0.005, 0.15, "Width of the glazing bars.", limit=(0.001, 0.15), label="Bar width"
    )
    corner_radius: float = param.number(0.02, 0, 0.4, "Rounding of the opening's corners.")
    glass_opacity: float = param.number(0.3, 0, 1, "Alpha of clean glass.")
    grime_level: float = param.number(0.15, 0, 1, "How dirty the glass is, and how far the paint has flaked.")
    color_frame: Color = param.color(0.85, 0.82, 0.78, "Colour of the paint.", label="Paint")
    normal_strength: float = param.normal_strength(3.0)

    presets = {
        "derelict": {"grime_level": 0.85, "frame_width": 0.1, "color_frame": (0.2, 0.36, 0.34)},
        "factory": {
            "panes_x": 4,
            "panes_y": 5,
            "frame_width": 0.04,
            "mullion_thickness": 0.014,
            "corner_radius": 0,
            "grime_level": 0.5,
            "color_frame": (0.05, 0.055, 0.06),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        sash = _divided(p, uv)
        grain = _Grain(fractal(uv, 9, 3, p.seed, gain=0.65), noise(uv, 340, scramble(p.seed, 1)))
        rebate = Surface(height=0.1, albedo=_DIRT, roughness=1.0)
        glazed = when(sash.inside > -uv.footprint, _glass(p, uv, sash, grain), rebate)
        timber = _painted(p, sash, _moulded(p, sash, grain), grain)
        window = when(sash.inside < uv.footprint, mix(glazed, timber, fill(sash.inside, uv)), glazed)
        return replace(window, height_scale=p.normal_strength * 0.012)


class _Grain(NamedTuple):
    blotch: Field
    speck: Field


class _Sash(NamedTuple):
    at: UV
    """From the middle of the window."""
    opening: Field
    inside: Field
    """The distances in from the frame, and in from the nearest timber of any kind."""
    upright: Field
    """Whether that timber stands up."""
    bar: Field
    """Half a glazing bar's width."""
    pane: Field
    local: UV
    corner: Field
    """The distance from the pane's nearer bottom corner."""


class _Moulding(NamedTuple):
    height: Field
    joint: Field
    hollow: Field
    edge: Field


def _divided(p: Inputs, uv: UV) -> _Sash:
    """Glazing bars divide the opening into equal panes. The outermost run to the frame."""
    at, half = uv.shifted(-0.5, -0.5), 0.5 - p.frame_width
    opening = -box(at, half, half, minimum(p.corner_radius, half))
    width, tall = 2 * half / p.panes_x, 2 * half / p.panes_y
    bar = 0.5 * minimum(p.mullion_thickness, 0.7 * minimum(width, tall))
    column = clamp(floor((at.u + half) / width), 0, p.panes_x - 1)
    row = clamp(floor((at.v + half) / tall), 0, p.panes_y - 1)
    local = at.shifted(half - (column + 0.5) * width, half - (row + 0.5) * tall)
    from_upright = select(abs(at.u) > half - 0.4 * width, 1.0, 0.5 * width - abs(local.u) - bar)
    from_level = select(abs(at.v) > half - 0.4 * tall, 1.0, 0.5 * tall - abs(local.v) - bar)
    return _Sash(
        at=at,
        opening=opening,
        inside=minimum(opening, from_upright, from_level),
        upright=select(opening < 0, abs(at.u) > abs(at.v), from_upright < from_level),
        bar=bar,
        pane=scramble(p.seed, row, column),
        local=local,
        corner=maximum(0.5 * width - abs(local.u), 0) + maximum(0.5 * tall - local.v, 0),
    )


def _glass(p: Inputs, uv: UV, sash: _Sash, grain: _Grain) -> Surface:
    """Dirt gathers along the putty and in the lower corners. Rain streaks it, and a cloth smears it."""
    pane, local, ragged = sash.pane, sash.local, 0.4 * grain.blotch + 0.15 * grain.speck
    own = own_place(uv, pane)
    runs = fractal(own.shifted(0.002 * grain.blotch, 0), (45, 3), 3, p.seed, gain=0.85)
    runs = smoothstep(0.15, 0.7, runs - 0.8 * local.v + 0.2 * grain.speck)
    sweep = local.shifted(random(pane, 7, -0.2, 0.2), random(pane, 8, 0.1, 0.3)).radius
    wiped = line_noise(sweep + 0.004 * grain.blotch, 90, pane, uv.footprint) * clamp(2 * grain.blotch)
    gathered = clamp(1 - sash.inside * 45 + ragged) ** 3 + clamp(1 - sash.corner * 5 + ragged) ** 3
    film = clamp(random(pane, 2, 0.1, 0.32) + 0.12 * grain.blotch + 0.25 * wiped - 1.5 * sash.inside)
    film += 0.3 * runs + 1.2 * pores(own, 70, p.seed, clamp(0.1 + grain.blotch + local.v))
    dirt = 1 - clamp(1 - (1.2 * gathered + 0.6 * film) * (0.6 + 0.25 * grain.speck) * p.grime_level**0.7) ** 2

    # In a neglected window some panes have cracked across a corner.
    split = local.rotated(random(pane, 9, 0, TAU)).shifted(random(pane, 10, 0.02, 0.1), 0)
    path = minimum(abs(split.u + 0.8 * split.v**2), abs(split.u - 0.5 * split.v) + maximum(-split.v, 0.0))
    crack = stroke(path + 0.001 * grain.blotch, 0.0007, uv) * (random(pane, 11) < 0.6 * p.grime_level - 0.15)
    veil = maximum(0.75 * dirt, 0.4 * crack)
    alpha = mix(p.glass_opacity, 1, veil)
    soiled = veil / maximum(alpha, 1e-3)
    tint = vary(RGB(0.13, 0.21, 0.24), pane, 0.2, 0.025)
    return Surface(
        # No two panes sit in quite the same plane, and old glass is never flat.
        height=0.12 + tilt(local, pane, 0.25) + 0.003 * grain.blotch - 0.02 * crack,
        albedo=mix(tint, mix(RGB(0.36, 0.33, 0.27), RGB(0.6, 0.7, 0.66), crack), soiled),
        roughness=0.05 + 0.75 * dirt,
        alpha=alpha,
        transmission=1 - soiled,
    )


def _moulded(p: Inputs, sash: _Sash, grain: _Grain) -> _Moulding:
    """A mitred casing, the sash inside it, and putty that was thumbed in along the glass."""
    at, inside, span = sash.at, sash.inside, maximum(p.frame_width, 1e-3)
    # 0 at the card's border and 1 at the sash's inner edge.
    across = (0.5 - maximum(abs(at.u), abs(at.v))) / span
    putty = minimum(0.7 * sash.bar, 0.012)
    bars = 0.3 * linearstep(0, -putty, inside + 0.0012 * grain.blotch) + 0.05 * smoothstep(
        -putty, -putty - 0.003, inside
    )
    casing = 0.26 * smoothstep(0.56 + at.footprint / span, 0.46, across) + 0.17 * smoothstep(
        0.3, 0.14, across
    )
    # Paint bridges the joints in places, and has split open in others.
    opened = clamp(0.7 + 1.5 * grain.blotch, 0.1, 1.4)
    gap = stroke((across - 0.58) * span, 0.016 * span * opened, at)
    mitre = stroke(abs(at.u) - abs(at.v), 0.0008 * opened, at) * (across < 0.58)
    tenon = stroke(sash.opening + putty + 0.002, 0.0005, at) * (inside < sash.opening - 1e-4)
    quirks = maximum(smoothstep(0.14, 0, abs(across - 0.6)), 0.5 * smoothstep(0.1, 0, abs(across - 0.31)))
    arrises = maximum(smoothstep(0.08, 0, abs(across - 0.46)), smoothstep(0.1, 0, across))
    return _Moulding(
        height=0.14 + bars + casing - 0.15 * smoothstep(0.06, 0, across),
        joint=maximum(gap, 0.7 * mitre, 0.5 * tenon),
        hollow=maximum(quirks, smoothstep(-0.004, 0, inside)),
        edge=maximum(arrises, smoothstep(0.003, 0, abs(inside + putty))),
    )


def _painted(p: Inputs, sash: _Sash, moulding: _Moulding, grain: _Grain) -> Surface:
    """Paint splits along the grain, and flakes to the primer and the wood, first on edges and low down."""
    along, age = select(sash.upright, sash.at.swapped(), sash.at), p.grime_level**0.6
    fibre = fractal(along, (12, 190), 2, scramble(p.seed, 3), gain=0.9)
    flake = facets(along, (32, 95), 3, scramble(p.seed, 4), gain=0.7)
    loose = (
        0.55 * flake
        + 0.3 * fibre
        + 0.5 * grain.blotch
        + 0.25 * (moulding.edge + sash.at.v)
        + 0.72 * age
        - 0.76
    )
    primed, bare = (smoothstep(0, 0.01 + 20 * along.footprint, loose + lag) for lag in (0.07, 0.0))
    split = clamp(1 - 9 * abs(fibre)) * smoothstep(-0.5, 0, loose) * visibility(along.footprint * 200)
    soiled = moulding.hollow * (1 + grain.speck) + 0.3 + 0.5 * grain.blotch + 0.25 * (fibre + grain.speck)
    dirt = clamp((soiled + 0.5 * sash.at.v) * (0.12 + 0.6 * age) + 0.6 * split)
    paint = mix(p.color_frame * (0.8 + 0.04 * fibre), _DIRT * p.color_frame * 1.3, dirt)
    wood = RGB(0.19, 0.155, 0.12) * (1.1 + 0.3 * grain.speck - 0.9 * fibre)
    return Surface(
        height=moulding.height
        - 0.15 * moulding.joint
        + 0.01 * fibre
        - 0.012 * (split + primed)
        - 0.02 * bare,
        albedo=mix(mix(paint, RGB(0.46, 0.41, 0.32), primed), wood, bare) * (1 - 0.85 * moulding.joint),
        roughness=mix(0.42 + 0.4 * dirt + 0.05 * fibre, 0.9, primed),
    )
