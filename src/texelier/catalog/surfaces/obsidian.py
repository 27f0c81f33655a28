from typing import NamedTuple

from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    hypot,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    sin,
    smoothstep,
    when,
)
from texelier.patterns import Site, facets, fractal, line_noise, noise, saturate, scatter
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Obsidian(SurfaceRecipe):
    """Black volcanic glass, with flow bands and rippled, shell-like fractures."""

    revision = 2
    tags = param.tags("volcanic glass black rock")

    seed: int = param.seed(29)
    color: Color = param.color(0.035, 0.032, 0.045, "Colour of the glass.")
    color_sheen: Color = param.color(0.16, 0.15, 0.22, "Colour of the flow bands.")
    band_cycles_u: int = param.integer(
        5, 0, 24, "Bands met going across the tile.", limit=100, label="Bands across", needs="band_contrast"
    )
    band_cycles_v: int = param.integer(
        2, 0, 24, "Bands met going down the tile.", limit=100, label="Bands down", needs="band_contrast"
    )
    band_warp: float = param.number(
        0.26, 0, 2, "How far the bands are folded.", limit=6, label="Folding", needs="band_contrast"
    )
    band_warp_scale: float = param.number(1.6, 0.5, 12, "Frequency of the folds.", limit=50, label="Folds")
    band_sharpness: float = param.number(0.35, 0, 1, "From smoky bands to crisp ones.", needs="band_contrast")
    band_contrast: float = param.number(0.8, 0, 1, "How strongly the bands show.")
    gloss_roughness: float = param.number(0.12, 0, 1, "Roughness of the glass.")
    metallic: float = param.number(0.6, 0, 1, "Metalness, which tints the reflections.")
    relief: float = param.number(0.05, 0, 0.5, "Depth of the fractures.", limit=2, label="Fracture depth")
    fracture_scale: int = param.integer(
        5, 2, 12, "Fracture scars across the tile.", limit=(1, 100), label="Scars"
    )
    normal_strength: float = param.normal_strength(0.8)
    feature_size: float = param.feature_size(
        "6cm", "Width of a fracture scar.", count=lambda p: p.fracture_scale
    )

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
        "outcrop": {"tile": "1.5m", "feature_size": "15cm", "relief": 0.1, "metallic": 0.0},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        fold = noise(uv, p.band_warp_scale * 1.5, scramble(p.seed, 1))
        grit = fractal(uv, p.fracture_scale * 16, 2, scramble(p.seed, 2), gain=0.85)
        sway = facets(uv, p.fracture_scale * 1.3, 1, scramble(p.seed, 3))
        scar = _knapped(p, uv, fold, sway, grit)
        ripples, hackles = _shell_marks(scar, sway)
        broken = clamp(p.relief * 20)
        band = _flow_bands(p, uv, fold, scar.depth * broken, grit)

        # Bubbles too small to see give a sheen, which depends on the angle at which a scar cuts them.
        facing = scar.v - 0.7 * scar.u + 0.5 * ripples + hackles
        sheen = broken * smoothstep(-0.7, 0.9, facing) ** 2 * random(scar.id, 6, 0.25, 1)
        glass = mix(saturate(p.color, 0.5) * 0.6, saturate(p.color_sheen, 0.65) * 0.26, band)
        # A crest is too rough to mirror anything.
        crest = clamp(1.3 - scar.rim / (2.5 * scar.size * scar.texel))
        return Surface(
            height=0.3 + 0.65 * scar.depth + scar.size * (0.016 * ripples + 0.008 * hackles),
            albedo=(glass + saturate(p.color_sheen, 0.1) * (0.75 * sheen * (1 - 0.6 * crest)))
            * (1 + 0.1 * grit),
            roughness=mix(
                p.gloss_roughness, 1, 0.07 + 0.08 * band + 0.1 * hackles + 0.02 * grit + 0.5 * crest
            ),
            metallic=p.metallic,
            height_scale=p.normal_strength * (0.01 + 2.6 * p.relief / (p.relief + 0.04)) / p.fracture_scale,
        )


class _Scar(NamedTuple):
    depth: Value
    id: Value
    u: Value
    v: Value
    """The texel's place from the scar's middle."""
    size: Value
    texel: Value
    rim: Value
    """How far the next scar lies above this one: 0 on the crest between them."""


def _struck(site: Site, older: _Scar, base: Value, size: Value) -> _Scar:
    """Scoop a creased, lopsided hollow out of the glass. Hollows meet in sharp, curved crests."""
    u, v = site.local.u, site.local.v
    spread = u * u + v * v
    long = u * random(site.id, 0, -1, 1) + v * random(site.id, 1, -1, 1)
    # Each hollow has risen out of the glass before the search loses sight of it.
    hollow = spread + maximum(1 - spread, 0.0) * (
        0.5 * abs(long + 0.2)
        + long * (0.5 * long + 0.35)
        - 0.8 * spread
        - 0.1
        + random(site.id, 2, -0.1, 0.2)
    )
    rise = base + size * hollow - older.depth
    new = _Scar(older.depth + rise, site.id, u, v, size, site.local.footprint, -rise)
    return select(rise < 0, new, older._replace(rim=minimum(older.rim, rise)))


def _knapped(p: Inputs, uv: UV, fold: Field, sway: Field, grit: Field) -> _Scar:
    """Blows take off broad flakes. Knocks then leave smaller and smaller scars along some of the crests."""
    count = p.fracture_scale
    bent = uv.shifted((0.07 * sway + 0.4 * fold) / count, (0.4 * fold - 0.06 * sway) / count)
    block = _Scar(1.0, 0, 0.0, 0.0, 1.0, 1.0, 1.0)
    face = scatter(
        bent, count * 0.9, scramble(p.seed, 4), lambda site, older: _struck(site, older, 0, 1), block
    )

    def knock(older: _Scar, rate: float, force: Field) -> _Scar:
        def strike(site: Site, scar: _Scar) -> _Scar:
            return _struck(site, scar, older.depth - force, 0.8 / rate)

        return when(force > -0.08 / rate, scatter(bent, count * rate, p.seed, strike, older), older)

    face = knock(face, 2.1, 0.06 - 0.14 * sway - 0.42 * face.rim)
    return knock(face, 6.5, 0.012 + 0.045 * sway - 0.6 * face.rim + 0.004 * grit)


def _shell_marks(scar: _Scar, sway: Field) -> tuple[Field, Field]:
    """Ripples spread from the blow, closing up and dying out. Hackles fan across them near the rim."""
    heading = random(scar.id, 3, 0, TAU)
    u, v = scar.u + 0.6 * cos(heading), scar.v + 0.6 * sin(heading)
    reach = hypot(u, v) + 1e-3
    rings = reach * (0.5 + 0.5 * reach) + 0.035 * sway
    swell = line_noise(rings, 5, scar.id, scar.texel)
    fine = line_noise(rings, 19, scar.id + 1, 1.5 * scar.texel) * clamp(0.3 + 2 * swell + 1.5 * sway)
    fan = line_noise((v * cos(heading) - u * sin(heading)) / (reach + 0.1), 45, scar.id, scar.texel / reach)
    inside = clamp(scar.rim / scar.size * 12)
    feathered = clamp(1 - 4 * scar.rim + fan) * random(scar.id, 4) ** 2
    return (1.5 * swell + 0.4 * fine) * minimum(reach, 1.0) * inside, abs(fan) * feathered * inside


def _flow_bands(p: Inputs, uv: UV, fold: Field, depth: Value, grit: Field) -> Field:
    """Layers folded while the melt crept. They lie in the body, so each scar cuts them in curves."""
    (wide, high), seed = uv.period, scramble(p.seed, 5)
    # A whole number of bands must be met along each side of the tile.
    phase = uv.u / wide * rounded(p.band_cycles_u * wide) + uv.v / high * rounded(p.band_cycles_v * high)
    phase += 3 * p.band_warp * fold + 0.5 * depth + 0.002 * grit
    per_texel = (p.band_cycles_u + p.band_cycles_v + 2) * uv.footprint * 0.7
    # Layers swell and pinch out, so no two bands are alike.
    swell = noise(uv, p.band_warp_scale * 2.5, seed)
    layers = 0.6 * swell + 0.2 * grit
    for bands, weight in ((5, 0.8), (19, 0.65 + swell)):
        layers += weight * line_noise(phase + 0.1 * swell, bands, scramble(seed, bands), per_texel, period=1)
    soft = 0.8 - 0.72 * p.band_sharpness
    return mix(0.0, smoothstep(0.2 - soft, 0.2 + soft, layers), p.band_contrast)
