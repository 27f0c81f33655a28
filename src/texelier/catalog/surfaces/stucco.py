from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    UV,
    Field,
    clamp,
    exp2,
    loop,
    maximum,
    mix,
    random,
    scramble,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import (
    clouds,
    cracks,
    fractal,
    line_noise,
    noise,
    patches,
    spots,
    strew,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Stucco(SurfaceRecipe):
    """Matte, sand-floated render, with the sweeps of the float and skims left by the trowel."""

    seed: int = param.seed(13)
    scale: float = param.number(
        8.0, 1, 20, "Frequency of the lumps and the tool marks.", limit=200, label="Tool marks"
    )
    octaves: int = param.integer(6, 1, 10, "Levels of detail in the lumps.")
    roughness: float = param.number(0.35, 0, 1, "Height of the lumps and the sand.", label="Coarseness")
    skim: float = param.number(0.18, 0, 1, "Share of the wall that the trowel has pressed smooth.")
    color_base: Color = param.color(0.92, 0.89, 0.84, "Colour of the render.")
    color_shadow: Color = param.color(0.72, 0.7, 0.66, "Colour in the hollows.")
    cracks: float = param.number(0.0, 0, 1, "How far cracks have spread.", added=True)
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("10cm", "Width of a tool mark.", count=lambda p: p.scale)

    revision = 2
    tags = param.tags(
        "plaster render wall",
    )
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
        "cement_render": {
            "tile": "2m", "skim": 0.05, "cracks": 0.3, "color_base": "#b0aea8", "color_shadow": "#908e88",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `wall` are in tool marks.
        wall = uv.rescaled(p.scale)
        lumps = clouds(wall, 1.6, p.octaves, p.seed + 1, gain=0.55)
        sand = clouds(wall, 34, 1, p.seed + 2)
        strokes = _floated(p, wall, lumps, sand)
        render = _skimmed(p, wall, strokes, lumps, sand)
        return when(p.cracks > 0, _cracked(p, render, wall), render)


class _Strokes(NamedTuple):
    lap: Field
    """The thickness that the last strokes added."""
    drag: Field
    """Signed furrows, which follow the stroke on top."""


def _floated(p: Inputs, wall: UV, lumps: Field, sand: Field) -> _Strokes:
    """Each sweep of the arm starts thin, drags the sand along its arc, and ends in a ragged lip."""

    def sweep(index: Field, below: _Strokes) -> _Strokes:
        stroke = strew(wall, 0.24 * exp2(0.3 * (4 - index)), scramble(p.seed, index), smallest=0.75)
        at = stroke.local
        arc = at.v + random(stroke.id, 1, 0.15, 0.6) * at.u**2
        lip = clamp((0.35 - arc + 0.05 * lumps + 0.008 * sand) / (0.045 + at.footprint))
        pressed = lip * clamp(2.2 * (1 - at.u**2 - at.v**2))
        lap = clamp(0.65 + 1.1 * arc) ** 2 * random(stroke.id, 2, 0.5, 1.2)
        drag = line_noise(arc + 0.012 * lumps, 12 * stroke.radius, stroke.id, at.footprint)
        return mix(
            below, _Strokes(0.5 * below.lap + lap, drag * clamp(0.7 - lumps)), pressed * stroke.sharpness
        )

    return loop(5, sweep, _Strokes(to_float(0), to_float(0)))


def _grit(p: Inputs, wall: UV, count: int, cloud: Field, lumps: Field, sand: Field) -> Field:
    """Grains that stand out of the mix, most of them small. Its mean is about 0."""
    stirred = wall.shifted((0.3 * sand + 2 * lumps) / count, (4 * cloud - 1.5 * lumps) / count)
    grain = spots(stirred, count, p.seed + count, 0.4)
    bump = maximum(1 - (grain.local.u**2 + grain.local.v**2) * 11.2, 0.0) * random(grain.id) ** 4
    return (bump - 0.028) * visibility(2 * grain.local.footprint)


def _skimmed(p: Inputs, wall: UV, strokes: _Strokes, lumps: Field, sand: Field) -> Surface:
    """The trowel rides on the high spots and smears them: torn on one side, and feathered on the other."""
    cloud = fractal(wall, 0.25, 2, p.seed + 3, gain=0.8)
    grit = _grit(p, wall, 8, cloud, lumps, sand) + 0.6 * _grit(p, wall, 15, cloud, lumps, sand)
    level = 0.8 * lumps + 0.1 * cloud + 0.6 * (strokes.lap - 0.1) + 0.05 * sand + 0.4 * strokes.drag
    feather = noise(wall, 1.7, p.seed + 5)
    skim = patches(level + 0.15 * grit, p.skim, 0.03 + 0.4 * clamp(0.1 + 1.6 * feather) + 2 * wall.footprint)
    floated = (
        0.36 * lumps
        + 0.05 * strokes.drag
        + (0.045 + 0.07 * p.roughness) * sand
        + (0.05 + 0.5 * p.roughness) * grit
    )
    # The blade drags grains through the paste, and they leave it scored and pinholed.
    pinholes = smoothstep(0.45, 0.8, 0.5 * feather - sand)
    pressed = 0.17 + 0.2 * lumps + 0.06 * strokes.drag + 0.04 * sand + 0.1 * grit - 0.04 * pinholes
    # Coarse texels lose the sand, so the lumps stand in for its slopes.
    relief = mix(floated, pressed, skim) * clamp(0.9 + 12 * wall.footprint, 0, 1.3)

    # Pigment dries darker where the render stayed wet, and dust settles wherever it was not pressed shut.
    dusty = (0.36 - 0.08 * lumps - 0.25 * sand - 0.3 * grit) * (1 - 0.08 * skim) + 0.25 * pinholes * skim
    wet = 0.22 * smoothstep(-0.2, 0.4, cloud - 0.2 * lumps - 0.1 * sand) + 0.2 * cloud
    color = mix(p.color_base * 0.62, p.color_shadow * 0.62, clamp(dusty + wet))
    return Surface(
        height=0.34 + 0.2 * cloud + 0.22 * strokes.lap + relief * (0.1 + 0.7 * p.roughness**0.6),
        albedo=warm(color, 0.005 + 0.06 * wet) * exp2(0.1 * sand + 0.03 * strokes.lap - 0.04 * cloud),
        roughness=0.93 - 0.16 * skim + 0.06 * sand - 0.08 * strokes.lap,
        height_scale=p.normal_strength * 0.1 / p.scale,
    )


def _cracked(p: Inputs, render: Surface, wall: UV) -> Surface:
    """Render shrinks on the wall behind it, and curls up a little beside each crack."""
    crack = cracks(wall, 0.4, p.seed + 4, width=0.005 + 0.006 * p.cracks, extent=0.85 * p.cracks**0.5)
    beside = smoothstep(0.15, 0, crack.distance)
    height = render.height + 0.04 * beside - 0.3 * crack.mask
    return replace(render, height=height, albedo=render.albedo * exp2(-2.2 * crack.mask - 0.12 * beside))
