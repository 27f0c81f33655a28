from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    UV,
    Field,
    clamp,
    exp2,
    loop,
    mix,
    random,
    scramble,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import clouds, cracks, fill, flaking, fractal, line_noise, saturate, strew, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Plaster(SurfaceRecipe):
    """A smooth, trowelled skim of lime, gypsum or cement."""

    seed: int = param.seed(15)
    strokes: float = param.number(4, 1, 12, "Trowel strokes across the classic tile.", limit=64)
    trowel_marks: float = param.number(0.58, 0, 1, "How much each stroke shows.")
    clouding: float = param.number(0.3, 0, 1, "Uneven colour from drying.")
    sand: float = param.number(0.4, 0, 1, "Grit and pinholes in the face.")
    streaks: float = param.number(0, 0, 1, "Marks that run down it, from a brush or from rain.")
    decay: float = param.number(0, 0, 1, "Cracks, and patches where the skim has come off.")
    polish: float = param.number(0.1, 0, 1, "From chalky to burnished.")
    color_skim: Color = param.color("#b8b5af", "Colour of the plaster.")
    color_base: Color = param.color("#a09888", "Colour of the coat under it.", needs="decay")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("40cm", "Length of a trowel stroke.", count=lambda p: p.strokes)

    revision = 2
    tags = param.tags(
        "wall smooth white skim drywall interior",
        microcement="grey screed",
        old="cracked peeling",
        cement_render="streaked grey",
    )
    presets = {
        "microcement": {
            "strokes": 6, "trowel_marks": 0.6, "clouding": 0.5, "sand": 0.45, "polish": 0.4,
            "color_skim": "#88888a",
        },
        "cement_render": {"clouding": 0.45, "sand": 0.5, "streaks": 0.7, "color_skim": "#686460"},
        "clay": {"trowel_marks": 0.3, "clouding": 0.3, "sand": 1, "streaks": 0.15, "color_skim": "#988868"},
        "old": {"clouding": 0.55, "sand": 0.6, "streaks": 0.25, "decay": 0.55, "color_skim": "#c8c6bc"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `wall` are in strokes.
        wall = uv.rescaled(p.strokes)
        cloud = clouds(wall, 0.8, 6, p.seed + 1, gain=0.72)
        grit = clouds(wall, 24, 3, p.seed + 2, gain=1.1)
        skim = _dried(p, wall, _trowelled(p, wall, cloud, grit), cloud, grit)
        skim = when(p.decay > 0, _decayed(p, skim, wall, cloud, grit), skim)
        return replace(skim, height_scale=p.normal_strength * 0.02 / p.strokes)


class _Skim(NamedTuple):
    thickness: Field
    drag: Field
    """Signed scores, which follow the stroke on top."""
    pressed: Field
    """1 where the blade has closed the face, and 0 where it passed over and left the sand open."""


def _trowelled(p: Inputs, wall: UV, cloud: Field, grit: Field) -> _Skim:
    """Each sweep wipes out those before it, and leaves a ragged ridge along one side."""

    def sweep(index: Field, below: _Skim) -> _Skim:
        stroke = strew(wall, 0.5 + 0.09 * index, scramble(p.seed, index), smallest=0.75)
        at = stroke.local
        arc = at.v + random(stroke.id, 1, 0.1, 0.5) * at.u**2 + 0.05 * cloud - 0.35
        lip = fill(arc + 0.04 * cloud + 0.007 * grit, at, 0.014)
        pressure = lip * smoothstep(-1.1, -0.2, arc) * smoothstep(1, 0.65, at.radius)
        scores = line_noise(arc, 26 * stroke.radius, stroke.id, at.footprint)
        ridge = clamp(1 + 5 * arc) ** 2 * random(stroke.id, 3, 0.1, 0.7)
        left = _Skim(
            thickness=0.4 * below.thickness + random(stroke.id, 2, 0, 0.5) + ridge,
            drag=scores * clamp(random(stroke.id, 4) + 1.5 * cloud),
            pressed=random(stroke.id, 5, 0.4, 1),
        )
        return when(stroke.within, mix(below, left, pressure * stroke.sharpness), below)

    return loop(9, sweep, _Skim(to_float(0), to_float(0), to_float(0)))


def _dried(p: Inputs, wall: UV, skim: _Skim, cloud: Field, grit: Field) -> Surface:
    """It dries darker where the trowel pressed hardest. Hollows that the blade missed stay rough and torn."""
    laid, drag = p.trowel_marks * (skim.thickness - 0.25), p.trowel_marks * skim.drag
    tearing = clouds(wall, 4, 4, p.seed + 3, gain=0.8)
    missed = smoothstep(
        0.05, 0.25, tearing + 0.7 * cloud + 0.15 * grit - 0.5 * skim.pressed + 0.3 * skim.drag
    )
    grain = p.sand * (grit * (1 - 0.55 * skim.pressed + 0.8 * missed) - 0.6 * missed)
    holes = p.sand * smoothstep(0.85, 1.25, 0.5 * tearing - grit)
    runs = when(p.streaks > 0, p.streaks * fractal(wall, (3.5, 0.6), 5, p.seed + 4, gain=0.8), 0.0)
    swell = fractal(wall, 1.5, 2, p.seed + 5)
    damp = p.clouding * (0.5 * cloud + 0.15 * tearing) - 0.3 * p.trowel_marks * (skim.pressed - 0.4)
    shade = damp + 0.15 * laid + 0.2 * drag + 0.25 * grain + 0.55 * runs - 0.8 * holes
    relief = 0.42 * laid + 0.11 * drag + 0.2 * grain + 0.035 * tearing - 0.15 * holes
    # Coarse texels lose the sand, so the strokes stand in for its slopes.
    relief *= clamp(0.9 + 36 * wall.footprint, 0, 1.45)
    return Surface(
        height=0.5 + relief + 0.16 * swell + 0.05 * runs,
        albedo=warm(p.color_skim, 0.05 * p.clouding * swell) * exp2(shade),
        roughness=mix(0.9, 0.18, p.polish) - 0.2 * p.trowel_marks * (skim.pressed - 0.4) + 0.1 * missed,
    )


def _decayed(p: Inputs, skim: Surface, wall: UV, cloud: Field, grit: Field) -> Surface:
    """Damp gets in at the cracks, stains the skim and lifts it off the coarse coat below."""
    crack = cracks(wall, 1.2, p.seed + 6, 0.008, 0.6 * p.decay)
    damp = p.decay * clamp(smoothstep(0.12, 0, crack.distance) * 0.4 + cloud + 0.3 * grit)
    color = warm(saturate(skim.albedo, 1 - 0.3 * damp), 0.1 * damp) * exp2(-0.6 * damp - 1.3 * crack.mask)
    cracked = replace(skim, height=skim.height - 0.25 * crack.mask, albedo=color)
    base = Surface(
        height=0.2 + 0.12 * grit, albedo=p.color_base * exp2(0.6 * grit + 0.6 * cloud), roughness=0.95
    )
    return mix(cracked, base, flaking(wall, (0.7, 1), p.seed + 7, 0.4 * p.decay**2))
