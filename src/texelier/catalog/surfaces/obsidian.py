from typing import NamedTuple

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
    to_float,
    to_int,
)
from texelier.patterns import Site, fractal, noise, scatter, stroke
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
        fold = fractal(uv, p.band_warp_scale * 1.5, 3, seed + 1, gain=0.35)
        sway = noise(uv, count * 1.5, seed + 2)

        def strike(site: Site, deepest: _Scar) -> _Scar:
            u, v = site.local.u, site.local.v
            spread = u * u + v * v
            # Scars of unequal curvature meet in arcs. All have risen to 1 before the search loses them.
            depth = spread + (
                spread * trait(site, 3, 0, 1.3)
                + u * trait(site, 0, -0.5, 0.5)
                + v * trait(site, 1, -0.5, 0.5)
                + trait(site, 2, -0.45, 0.3)
            ) * maximum(1 - spread, 0.0)
            rise = depth - deepest.depth
            own = _Scar(depth, site.id, u, v, -rise)
            return select(rise < 0, own, deepest._replace(rim=minimum(deepest.rim, rise)))

        start = _Scar(to_float(1), to_int(0), to_float(0), to_float(0), to_float(1))
        scar = scatter(
            uv.shifted((0.2 * sway + 0.25 * fold) / count, (0.25 * fold - 0.15 * sway) / count),
            count,
            seed,
            strike,
            start,
        )
        # Ripples spread from the point that was struck, and fine hackles run across them.
        blow = uv.scaled(count).at(scar.u, scar.v).rotated(random(scar.id, 1, 0, TAU)).shifted(0.7, 0)
        reach = blow.radius
        rays = blow.at(blow.v / (reach + abs(blow.u) + 0.3), reach)
        ripples = fractal(own_place(rays.scaled(0.25), scar.id), (2, 20), 2, seed + 3, gain=0.5)
        hackles = noise(own_place(rays.scaled(0.25), scar.id), (150, 6), seed + 4)
        broken = clamp(p.relief * 20)
        within = smoothstep(0, 0.12, scar.rim)
        marks = (0.022 * ripples * reach + 0.0008 * hackles * smoothstep(0.45, 0.05, scar.rim)) * within

        # The bands lie in the body of the glass, so each scar cuts them into curves.
        phase = (
            uv.u * p.band_cycles_u
            + uv.v * p.band_cycles_v
            + 3 * p.band_warp * fold
            + 0.7 * broken * (scar.depth + 2 * marks)
        )
        per_texel = (p.band_cycles_u + p.band_cycles_v + 2) * uv.footprint * 0.7
        layers = fractal(UV(phase, uv.u, per_texel, uv.du), (2, 3), 4, seed + 5, gain=0.75) + 0.5 * sway
        soft = 0.9 - 0.8 * p.band_sharpness
        band = smoothstep(0.1 - soft, 0.1 + soft, layers) * p.band_contrast
        frost = clamp((0.25 + ripples * reach + 0.4 * hackles) * within * scar.depth * 2) * broken
        crushed = stroke(scar.rim, 0.008 * clamp(0.5 + 2 * hackles + sway), blow, 0.01) * broken
        return Surface(
            height=0.34 + 0.62 * (scar.depth + marks),
            albedo=mix(
                p.color * 0.45,
                p.color_sheen * 0.5,
                clamp(band * (0.3 + 0.8 * band) + 0.8 * crushed + 0.3 * frost),
            ),
            roughness=p.gloss_roughness + 0.04 + 0.08 * band + 0.3 * crushed + 0.2 * frost,
            metallic=p.metallic,
            height_scale=p.normal_strength * (0.01 + 1.5 * p.relief / (p.relief + 0.07)) / count,
        )


class _Scar(NamedTuple):
    depth: Field
    id: Field
    u: Field
    v: Field
    rim: Field
    """How far the next scar lies above this one: 0 on the crest between them."""
