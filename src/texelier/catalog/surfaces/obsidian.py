from typing import NamedTuple

from texelier.catalog.parts.quick_noise import wander
from texelier.catalog.parts.stone import own_place, trait
from texelier.field import (
    TAU,
    UV,
    Field,
    clamp,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.patterns import Site, fractal, noise, saturate, scatter, stroke, visibility
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Obsidian(SurfaceRecipe):
    """Black volcanic glass, with flow bands and rippled, shell-like fractures."""

    seed: int = param.seed(29)
    color: Color = param.color(0.035, 0.032, 0.045, "Colour of the glass.")
    color_sheen: Color = param.color(0.16, 0.15, 0.22, "Colour of the flow bands.")
    band_cycles_u: int = param.integer(5, 0, 24, "Bands met going across the tile.")
    band_cycles_v: int = param.integer(2, 0, 24, "Bands met going down the tile.")
    band_warp: float = param.number(0.26, 0, 2, "How far the bands are folded.")
    band_warp_scale: float = param.number(1.6, 0.5, 12, "Frequency of the folds.")
    band_sharpness: float = param.number(0.35, 0, 1, "From smoky bands to crisp ones.")
    band_contrast: float = param.number(0.8, 0, 1, "How strongly the bands show.")
    gloss_roughness: float = param.number(0.12, 0, 1, "Roughness of the glass.")
    metallic: float = param.number(0.6, 0, 1, "Metalness, which tints the reflections.")
    relief: float = param.number(0.05, 0, 0.5, "Depth of the fractures.")
    fracture_scale: int = param.integer(5, 2, 12, "Fracture scars across the tile.")
    normal_strength: float = param.normal_strength(0.8)

    presets = {
        "mahogany": {
            "seed": 4,
            "color_sheen": (0.2, 0.06, 0.028),
            "color": (0.02, 0.017, 0.016),
            "band_warp": 0.9,
            "band_warp_scale": 2,
            "band_cycles_u": 2,
            "band_sharpness": 0.7,
            "band_contrast": 1,
            "metallic": 0,
        },
        "knapped": {
            "seed": 9,
            "fracture_scale": 7,
            "relief": 0.12,
            "band_contrast": 0.25,
            "metallic": 0.2,
            "color": (0.02, 0.02, 0.023),
            "gloss_roughness": 0.2,
        },
        "silver": {
            "relief": 0.03,
            "color_sheen": (0.42, 0.44, 0.48),
            "band_cycles_u": 1,
            "band_cycles_v": 3,
            "band_warp": 0.4,
            "gloss_roughness": 0.05,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = p.fracture_scale, p.seed
        fold = fractal(uv, p.band_warp_scale * 1.5, 2, seed + 1, gain=0.35)
        sway = noise(uv, count * 2.5, seed + 2)

        def strike(site: Site, deepest: _Scar) -> _Scar:
            u, v = site.local.u, site.local.v
            spread = u * u + v * v
            # Scars of unequal curvature meet in arcs. All have risen to 1 before the search loses them.
            depth = spread + (
                spread * trait(site, 3, 0, 2.2)
                + u * trait(site, 0, -0.5, 0.5)
                + v * trait(site, 1, -0.5, 0.5)
                + trait(site, 2, -0.5, 0.35)
            ) * maximum(1 - spread, 0.0)
            rise = depth - deepest.depth
            own = _Scar(depth, site.id, u, v, -rise)
            struck = select(rise < 0, own, deepest._replace(rim=minimum(deepest.rim, rise)))
            return when(spread < 1.5, struck, deepest)

        start = _Scar(to_float(1), to_int(0), to_float(0), to_float(0), to_float(1))
        bent = uv.shifted((0.04 * sway + 0.2 * fold) / count, (0.2 * fold - 0.03 * sway) / count)
        scar = scatter(bent, count, seed, strike, start)

        # Ripples spread from the point that was struck, wider as they go, and fine hackles run across them.
        blow = uv.scaled(count).at(scar.u, scar.v).rotated(random(scar.id, 1, 0, TAU)).shifted(0.5, 0)
        reach = blow.radius
        rings = sqrt(reach + 0.05) * random(scar.id, 2, 9, 14) + 0.2 * sway
        ripples = wander(rings, scar.id) + 0.3 * wander(rings * 3.3, scar.id + 1) * visibility(
            40 * blow.footprint
        )
        rays = blow.at(blow.v / (reach + abs(blow.u) + 0.2), reach)
        feathered = smoothstep(0.4, 0.03, scar.rim + 0.3 * sway)
        hackles = when(feathered > 0, noise(own_place(rays.scaled(0.25), scar.id), (130, 8), seed + 4), 0.0)
        broken = clamp(p.relief * 20)
        within = smoothstep(0, 0.07, scar.rim)
        marks = (0.016 * ripples * reach + 0.002 * hackles * feathered) * within

        # The bands lie in the body of the glass, so each scar cuts them into curves.
        phase = uv.u * p.band_cycles_u + uv.v * p.band_cycles_v + 3 * p.band_warp * fold
        phase += 0.25 * broken * scar.depth
        per_texel = (p.band_cycles_u + p.band_cycles_v + 2) * uv.footprint * 0.7
        layers = fractal(UV(phase, uv.u, per_texel, uv.du), (3, 2), 4, seed + 5, gain=0.9) + 0.6 * fold
        soft = 0.9 - 0.8 * p.band_sharpness
        band = smoothstep(0.15 - soft, 0.15 + soft, layers) * p.band_contrast
        # Bubbles too small to see give a sheen, which depends on the angle at which a scar cuts them.
        sheen = smoothstep(-0.1, 1.0, reach * random(scar.id, 3, 0.1, 1.0) + 0.2 * ripples * reach) * broken
        frost = clamp(1.5 * hackles) * feathered * broken
        crushed = stroke(scar.rim, 0.009 * clamp(0.35 + 1.5 * hackles + 1.5 * sway), blow, 0.012) * broken
        grey = saturate(p.color_sheen, 0.55)
        glass = mix(
            saturate(p.color, 0.5) * 0.4, saturate(p.color_sheen, 0.8) * 0.4, band * (0.2 + 0.8 * band)
        )
        return Surface(
            height=0.34 + 0.62 * (scar.depth + marks),
            albedo=glass + grey * (0.34 * sheen * sheen * (1 + 0.6 * ripples) + 0.2 * frost + 0.55 * crushed),
            roughness=p.gloss_roughness + 0.05 + 0.06 * band + 0.3 * crushed + 0.12 * (frost + sheen),
            metallic=p.metallic,
            height_scale=p.normal_strength * (0.01 + 1.35 * p.relief / (p.relief + 0.07)) / count,
        )


class _Scar(NamedTuple):
    depth: Field
    id: Field
    u: Field
    v: Field
    rim: Field
    """How far the next scar lies above this one: 0 on the crest between them."""
