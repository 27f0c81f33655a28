from dataclasses import replace

from texelier.field import (
    UV,
    Field,
    Value,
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
from texelier.patterns import clouds, cracks, fill, flaking, fractal, saturate, specks, strew, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Plaster(SurfaceRecipe):
    """A smooth, trowelled skim of lime, gypsum or cement."""

    seed: int = param.seed(15)
    strokes: float = param.number(4, 1, 12, "Trowel strokes across the classic tile.", limit=64)
    trowel_marks: float = param.number(0.25, 0, 1, "How much each stroke shows.")
    clouding: float = param.number(0.15, 0, 1, "Uneven colour from drying.")
    sand: float = param.number(0.25, 0, 1, "Grit and pinholes in the face.")
    streaks: float = param.number(0, 0, 1, "Marks that run down it, from a brush or from rain.")
    decay: float = param.number(0, 0, 1, "Cracks, and patches where the skim has come off.")
    polish: float = param.number(0.1, 0, 1, "From chalky to burnished.")
    color_skim: Color = param.color("#dad8d4", "Colour of the plaster.")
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
        "clay": {"trowel_marks": 0.2, "clouding": 0.3, "sand": 1, "streaks": 0.15, "color_skim": "#988868"},
        "old": {"clouding": 0.55, "sand": 0.6, "streaks": 0.25, "decay": 0.55, "color_skim": "#c8c6bc"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `wall` are in strokes.
        wall = uv.rescaled(p.strokes)
        cloud = clouds(wall, 0.8, 7, p.seed + 1, gain=0.78)
        grit = fractal(wall, 22, 4, p.seed + 2, gain=0.9)
        skim = _dried(p, wall, _trowelled(p, wall, cloud), cloud, grit)
        skim = when(p.decay > 0, _decayed(p, skim, wall, cloud, grit), skim)
        return replace(skim, height_scale=p.normal_strength * 0.012 / p.strokes)


def _trowelled(p: Inputs, wall: UV, cloud: Field) -> Field:
    """How thick the skim lies. Each sweep wipes out those before it, and leaves a ridge along one side."""

    def sweep(index: Field, below: Value) -> Value:
        stroke = strew(wall, 0.7 + 0.1 * index, scramble(p.seed, index), smallest=0.75)
        at = stroke.local
        arc = at.v + random(stroke.id, 1, 0.2, 0.6) * at.u**2 + 0.14 * cloud - 0.4
        pressure = fill(arc, at, 0.015) * smoothstep(-1.1, -0.1, arc) * smoothstep(1, 0.6, at.radius)
        drag = fractal(at.at(at.u, arc).scaled(1 / 8), (4, 50), 2, stroke.id, gain=0.8)
        left = random(stroke.id, 2, -0.8, 0.8) + 0.35 * drag
        return when(stroke.within, mix(below, left, pressure * stroke.sharpness), below)

    return to_float(loop(9, sweep, 0.0) * p.trowel_marks)


def _dried(p: Inputs, wall: UV, laid: Field, cloud: Field, grit: Field) -> Surface:
    """It dries darker where the trowel pressed hardest, and bubbles leave pinholes."""
    holes = specks(wall, 14, p.seed + 3, 0.018 * p.sand**2, 0.6).mask
    runs = p.streaks * fractal(wall, (3.5, 0.6), 5, p.seed + 4, gain=0.8)
    shade = 0.35 * laid + 0.55 * p.clouding * cloud + 0.25 * p.sand * grit + 0.55 * runs - holes
    swell = fractal(wall, 1.5, 3, p.seed + 5)
    return Surface(
        height=0.62 + 0.3 * laid + 0.16 * swell + 0.05 * p.sand * grit + 0.05 * runs - 0.2 * holes,
        albedo=warm(p.color_skim, 0.05 * p.clouding * swell) * exp2(shade),
        roughness=mix(0.9, 0.18, p.polish) + 0.15 * laid + 0.06 * cloud,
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
