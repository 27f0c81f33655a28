"""Lay wear, corrosion, dirt and streaks over a surface, where its site says they belong."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from texelier.field import UV, Field, clamp, exp2, mix, scramble, smoothstep
from texelier.patterns import patches, warm
from texelier.recipes.inputs import Inputs
from texelier.recipes.relief import Relief
from texelier.recipes.site import Site, TileSite
from texelier.recipes.surface import Surface, dulled


def _grit(site: Site, seed: Field) -> Field:
    return site.fractal(70, 3, seed + 9, gain=0.75)


def _edge_wear(below: Surface, p: Inputs, seed: Field, site: Site) -> Surface:
    gaps = site.fractal(p.breakup_scale, 4, seed + 1, gain=0.6)
    exposure = site.sharpness() * clamp(0.8 + 1.6 * gaps, 0, 2) + 0.15 * gaps + 0.22 * _grit(site, seed)
    worn = smoothstep(-0.08, 0.22, exposure - p.threshold * 1.2) * p.amount
    bare = replace(
        dulled(below),
        albedo=p.color * exp2(0.4 * _grit(site, seed)),
        roughness=p.roughness,
        metallic=p.metallic,
    )
    return mix(below, bare, worn)


def _corrosion(below: Surface, p: Inputs, seed: Field, site: Site) -> Surface:
    creep = site.creep(p.spread)
    grit, mottle = _grit(site, seed), site.fractal(p.barrier_scale * 4, 3, seed + 3, gain=0.65)
    attack = 0.75 * site.fractal(p.barrier_scale, 3, seed + 2) + 0.4 * mottle + 0.25 * grit + 1.1 * creep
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


def _crevice_dirt(below: Surface, p: Inputs, seed: Field, site: Site) -> Surface:
    recess, lip = site.recess(p.depth), site.lip() * p.gravity
    grit, uneven = _grit(site, seed), site.fractal(5, 4, seed + 4, gain=0.6)
    gathered = (recess + lip + 0.1) * (1 + 1.3 * uneven) + 0.3 * grit
    dirty = replace(
        dulled(below),
        albedo=p.color * exp2(0.8 * grit),
        roughness=p.roughness,
        metallic=0.0,
        occlusion=below.occlusion * (1 - p.occlusion * clamp(recess)),
    )
    return mix(below, dirty, smoothstep(0, 1, gathered) * p.amount)


def _streaks(below: Surface, p: Inputs, seed: Field, site: Site) -> Surface:
    flow = site.flow(p.density**0.6, p.length, seed + 5)
    runnels = site.runnels(p.wander * 0.006, seed + 6, seed + 7)
    soaked = smoothstep(-0.02, 1.35, flow * (0.75 + 1.5 * runnels + 0.35 * _grit(site, seed)))
    stained = replace(
        dulled(below), albedo=p.color * (below.albedo * 1.3 + 0.15), roughness=p.roughness, metallic=0.0
    )
    return mix(below, stained, 0.95 * soaked * p.amount)


_LAYERS: dict[str, Callable[[Surface, Inputs, Field, Site], Surface]] = {
    "edge_wear": _edge_wear,
    "corrosion": _corrosion,
    "crevice_dirt": _crevice_dirt,
    "streaks": _streaks,
}


def weather_at(site: Site, surface: Surface, p: Inputs, layers: Sequence[str]) -> Surface:
    """`surface` under some of the four layers."""
    for name in layers:
        surface = _LAYERS[name](surface, getattr(p, name), scramble(p.seed), site)
    return surface


def weather(surface: Surface, relief: Relief, p: Inputs, layers: Sequence[str], uv: UV) -> Surface:
    """The same on a flat tile."""
    return weather_at(TileSite(relief, uv), surface, p, layers)
