from typing import NamedTuple

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import rays, wander
from texelier.catalog.parts.scattered import strew
from texelier.catalog.parts.stone import trait
from texelier.field import (
    UV,
    Field,
    clamp,
    hypot,
    loop,
    minimum,
    mix,
    select,
    sin,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.patterns import Site, noise, saturate, scatter, stroke, visibility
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
            "color_sheen": (0.36, 0.09, 0.035),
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
            "gloss_roughness": 0.14,
        },
        "silver": {
            "relief": 0.03,
            "color_sheen": (0.55, 0.57, 0.62),
            "band_cycles_u": 1,
            "band_cycles_v": 3,
            "band_warp": 0.4,
            "gloss_roughness": 0.05,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = p.fracture_scale, p.seed
        fold = noise(uv, p.band_warp_scale * 1.5, seed + 1)
        sway = noise(uv, count * 1.6, seed + 2)
        bent = uv.shifted((0.05 * sway + 0.25 * fold) / count, (0.25 * fold - 0.04 * sway) / count)

        def cut(older: _Scar, depth: Field, scar_id: Field, at: UV) -> _Scar:
            rise = depth - older.depth
            own = _Scar(depth, scar_id, at.u, at.v, -rise)
            return select(rise < 0, own, older._replace(rim=minimum(older.rim, rise)))

        def strike(site: Site, older: _Scar) -> _Scar:
            u, v = site.local.u, site.local.v
            spread = u * u + v * v
            # A tight scar bites an arc out of a broad one. All have risen away before the search loses them.
            tightness = 0.45 + trait(site, 3, 0, 1.25) ** 2
            tilt = u * trait(site, 0, -0.3, 0.3) + v * trait(site, 1, -0.3, 0.3)
            depth = tightness * (spread - 0.3) + tilt + spread**4
            return when(spread < 0.9, cut(older, depth, site.id, site.local), older)

        def overlap(sheet: Field, older: _Scar) -> _Scar:
            """Later blows sweep away the straighter crests."""
            flake = strew(bent, count * (0.44 + 0.14 * sheet), seed * 31 + sheet, 1.0, 0.8)
            u, v = flake.local.u, flake.local.v
            spread = u * u + 1.3 * v * v
            depth = mix(-0.48 + 0.2 * u, 0.6, spread)
            return when(flake.within, cut(older, depth, flake.id, flake.local.scaled(0.9)), older)

        start = _Scar(to_float(0.5), to_int(0), to_float(0), to_float(0), to_float(1))
        scar = loop(2, overlap, scatter(bent, count, seed, strike, start, jitter=0.9))

        # Ripples spread from the point that was struck like a shell's growth lines, and hackles cross them.
        toward_u, toward_v = dice(scar.id, 0, -1, 1), dice(scar.id, 4, -1, 1)
        unit = 1 / hypot(toward_u, toward_v)
        blow = uv.scaled(count).at(scar.u, scar.v).along(toward_u * unit, toward_v * unit).shifted(0.62, 0)
        reach = blow.radius - 0.3 * blow.u
        rings = sqrt(reach + 0.05) * dice(scar.id, 2, 11, 19)
        ripples = (
            sin(rings * 4.4 + 1.5 * sway)
            * (0.55 + 0.45 * wander(rings * 0.8, scar.id))
            * visibility(24 * blow.du)
        )
        resolved = visibility(70 * blow.du)
        lines = wander(rings * 5, scar.id + 1) * resolved
        feathered = smoothstep(0.3, 0, scar.rim + 0.3 * sway) * resolved
        hackles = wander(blow.v / (blow.radius + abs(blow.u) + 0.2) * 70, scar.id) * feathered
        broken = clamp(p.relief * 20)
        marks = 0.03 * ripples * reach * smoothstep(0, 0.1, scar.rim)

        # The bands lie in the body of the glass, so each scar cuts them into curves.
        phase = uv.u * p.band_cycles_u + uv.v * p.band_cycles_v + 3 * p.band_warp * fold
        phase += 0.4 * broken * scar.depth
        per_texel = (p.band_cycles_u + p.band_cycles_v + 2) * uv.footprint * 0.7
        layers = 0.5 * fold + 0.25 * sway
        for bands in (4, 11, 25):
            layers += 0.6 * rays(phase, per_texel, bands, seed + bands)
        soft = 0.9 - 0.8 * p.band_sharpness
        band = smoothstep(0.15 - soft, 0.15 + soft, layers) * p.band_contrast
        # Bubbles too small to see give a sheen, which depends on the angle at which a scar cuts them.
        sheen = clamp(reach * dice(scar.id, 1, 0.75, 1.15)) ** 3 * broken
        crushed = stroke(scar.rim, 0.006 * clamp(0.4 + hackles + 1.5 * sway), uv.scaled(count), 0.01) * broken
        glass = mix(
            saturate(p.color, 0.5) * 0.35, saturate(p.color_sheen, 0.7) * 0.25, band * (0.2 + 0.8 * band)
        )
        pale = 0.5 * sheen * (1 + 0.6 * ripples + 0.5 * lines + 0.5 * hackles) + 0.4 * crushed
        return Surface(
            height=0.58 + 0.7 * (scar.depth + marks),
            albedo=glass + saturate(p.color_sheen, 0.45) * pale,
            roughness=mix(p.gloss_roughness, 1, 0.22 + 0.03 * band + 0.3 * crushed + 0.06 * sheen),
            metallic=p.metallic,
            height_scale=p.normal_strength * (0.01 + 1.15 * p.relief / (p.relief + 0.04)) / count,
        )


class _Scar(NamedTuple):
    depth: Field
    id: Field
    u: Field
    v: Field
    rim: Field
    """How far the next scar lies above this one: 0 on the crest between them."""
