"""Lay wear, corrosion, dirt and streaks over a surface, where its height says they belong."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from texelier.field import UV, Field, clamp, exp2, mix, scramble, smoothstep
from texelier.patterns import fractal, noise, patches, warm
from texelier.patterns.filters import NEAR_RADIUS
from texelier.recipes.inputs import Inputs
from texelier.recipes.relief import Relief
from texelier.recipes.surface import Surface, dulled


def _grit(uv: UV, seed: Field) -> Field:
    return fractal(uv, 70, 3, seed + 9, gain=0.75)


def _edge_wear(below: Surface, p: Inputs, uv: UV, seed: Field, relief: Relief) -> Surface:
    sharpness = relief.bulge * 1.3 - 0.12 * relief.enlarged(relief.hollow)
    gaps = fractal(uv, p.breakup_scale, 4, seed + 1, gain=0.6)
    exposure = sharpness * clamp(0.8 + 1.6 * gaps, 0, 2) + 0.15 * gaps + 0.22 * _grit(uv, seed)
    worn = smoothstep(-0.08, 0.22, exposure - p.threshold * 1.2) * p.amount
    bare = replace(
        dulled(below),
        albedo=p.color * exp2(0.4 * _grit(uv, seed)),
        roughness=p.roughness,
        metallic=p.metallic,
    )
    return mix(below, bare, worn)


def _corrosion(below: Surface, p: Inputs, uv: UV, seed: Field, relief: Relief) -> Surface:
    crevice = relief.stored(clamp(relief.hollow * 0.6))
    creep = relief.blurred(crevice, NEAR_RADIUS + p.spread * 0.15) - relief.blurred(crevice, 0.2)
    grit, mottle = _grit(uv, seed), fractal(uv, p.barrier_scale * 4, 3, seed + 3, gain=0.65)
    attack = 0.75 * fractal(uv, p.barrier_scale, 3, seed + 2) + 0.4 * mottle + 0.25 * grit + 1.1 * creep
    crust = patches(attack, p.coverage, 0.07)
    # A stain goes ahead of the crust, and the oldest crust is the darkest.
    stain, age = patches(attack + 0.08, p.coverage, 0.3), patches(attack - 0.3, p.coverage, 0.3)
    color = warm(p.color, 0.3 * mottle) * exp2(1.5 * grit + 0.9 * mottle - 1.3 * age)
    stained = replace(below, albedo=mix(below.albedo, p.color, 0.5 * stain * p.amount))
    height = below.height + p.relief * (0.6 + 0.4 * age + 1.6 * grit)
    scab = replace(
        dulled(below), height=height, albedo=color, roughness=p.roughness + 0.08 * grit, metallic=p.metallic
    )
    return mix(stained, scab, crust * p.amount)


def _crevice_dirt(below: Surface, p: Inputs, uv: UV, seed: Field, relief: Relief) -> Surface:
    recess = clamp(relief.depth_below(p.depth * 0.5) * 0.55, 0, 1.2)
    lip = relief.enlarged(clamp(relief.rise_downward * 1.2)) * p.gravity
    grit, uneven = _grit(uv, seed), fractal(uv, 5, 4, seed + 4, gain=0.6)
    gathered = (recess + lip + 0.1) * (1 + 1.3 * uneven) + 0.3 * grit
    dirty = replace(
        dulled(below),
        albedo=p.color * exp2(0.8 * grit),
        roughness=p.roughness,
        metallic=0.0,
        occlusion=below.occlusion * (1 - p.occlusion * clamp(recess)),
    )
    return mix(below, dirty, smoothstep(0, 1, gathered) * p.amount)


def _streaks(below: Surface, p: Inputs, uv: UV, seed: Field, relief: Relief) -> Surface:
    # Water leaves the undersides of ledges, some far more than others, and thins out as it runs.
    wet = patches(noise(uv, (9, 5), seed + 5), p.density**0.6, 0.3)
    flow = relief.run_down(clamp(0.3 - relief.rise_downward * 2, 0.3, 1) * wet, p.length)
    drift = uv.shifted(p.wander * 0.006 * fractal(uv, (6, 7), 2, seed + 6), 0)
    runnels = fractal(drift, (36, 2), 4, seed + 7, gain=0.7)
    soaked = smoothstep(-0.02, 1.35, flow * (0.75 + 1.5 * runnels + 0.35 * _grit(uv, seed)))
    stained = replace(
        dulled(below), albedo=p.color * (below.albedo * 1.3 + 0.15), roughness=p.roughness, metallic=0.0
    )
    return mix(below, stained, 0.95 * soaked * p.amount)


_LAYERS: dict[str, Callable[[Surface, Inputs, UV, Field, Relief], Surface]] = {
    "edge_wear": _edge_wear,
    "corrosion": _corrosion,
    "crevice_dirt": _crevice_dirt,
    "streaks": _streaks,
}


def weather(surface: Surface, relief: Relief, p: Inputs, layers: Sequence[str], uv: UV) -> Surface:
    """`surface` under some of the four layers."""
    for name in layers:
        surface = _LAYERS[name](surface, getattr(p, name), uv, scramble(p.seed), relief)
    return surface
