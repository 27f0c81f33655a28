from typing import NamedTuple

from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    hypot,
    loop,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import Site, flakes, fractal, line_noise, noise, saturate, scatter, stroke, tilt, wave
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
        grit = fractal(uv, p.fracture_scale * 13, 2, scramble(p.seed, 2), gain=0.8)
        scar = _knapped(p, uv, fold)
        ripples, hackles = _shell_marks(scar)
        broken = clamp(p.relief * 20)
        band = _flow_bands(p, uv, fold, scar.depth * broken, grit)

        chips, crushed = _battered(p, uv, scar, grit)
        crushed *= broken
        # Bubbles too small to see give a sheen, which depends on the angle at which a scar cuts them.
        sheen = (
            random(scar.id, 6) ** 1.5
            * clamp(0.5 + 0.6 * scar.u) ** 2
            * (1 + 0.5 * ripples + hackles)
            * broken
        )
        glass = mix(saturate(p.color, 0.5) * 0.36, saturate(p.color_sheen, 0.7) * 0.24, band)
        return Surface(
            height=0.56 + 0.6 * scar.depth + scar.size * (0.019 * ripples + 0.003 * hackles) + 0.02 * chips,
            albedo=glass
            + saturate(p.color_sheen, 0.4) * (0.36 * sheen + 0.55 * crushed + 0.05 * abs(hackles)),
            roughness=mix(
                p.gloss_roughness, 1, 0.22 + 0.07 * band + 0.4 * crushed + 0.08 * sheen + 0.03 * grit
            ),
            metallic=p.metallic * (1 - crushed),
            height_scale=p.normal_strength * (0.01 + 1.7 * p.relief / (p.relief + 0.04)) / p.fracture_scale,
        )


class _Scar(NamedTuple):
    depth: Value
    id: Value
    u: Value
    v: Value
    """The texel's place in the scar, from −1 to 1."""
    size: Value
    """Its width, as a share of the usual."""
    texel: Value
    rim: Value
    """How far the next scar lies above this one: 0 on the crest between them."""


def _cut(older: _Scar, new: _Scar) -> _Scar:
    rise = to_float(new.depth - older.depth)
    return select(rise < 0, new._replace(rim=-rise), older._replace(rim=minimum(older.rim, rise)))


def _knapped(p: Inputs, uv: UV, fold: Field) -> _Scar:
    """Broad, slanting faces first. Each later blow is lighter, and takes a flake off what stands out."""
    count = p.fracture_scale
    sway = noise(uv, count * 1.3, scramble(p.seed, 3))
    bent = uv.shifted((0.07 * sway + 0.2 * fold) / count, (0.2 * fold - 0.06 * sway) / count)

    def strike(blow: Field, worked: _Scar) -> _Scar:
        size, level = 1.15 * exp2(-1.1 * blow), 0.09 * blow - 0.08

        def detach(site: Site, older: _Scar) -> _Scar:
            at = site.local
            spread = at.u**2 + at.v**2
            # Every scar has risen away before the search loses sight of it.
            bowl = size * (0.42 * spread + tilt(at, site.id, 0.55)) + 1.2 * spread**6
            scar = _Scar(bowl + level, site.id, at.u, at.v, size, at.du, 0.0)
            return when(spread < 1, _cut(older, scar), older)

        struck = scatter(bent, count / size, scramble(p.seed, 4, blow), detach, worked, jitter=0.9)
        # No scar reaches the hollows that lie deeper than this.
        return when(worked.depth > level - 0.4 * size, struck, worked)

    return loop(3, strike, _Scar(0.5, 0, 0.0, 0.0, 1.0, 1.0, 1.0))


def _shell_marks(scar: _Scar) -> tuple[Field, Field]:
    """Ripples spread from the blow like a shell's growth lines, and hackles fan across them near the rim."""
    texel = to_float(scar.texel)
    blow = UV(to_float(scar.u), to_float(scar.v), texel, texel).rotated(random(scar.id, 7, 0, TAU))
    ahead = blow.u + 0.6
    reach = hypot(ahead, 1.2 * blow.v) + 1e-3
    rings = reach * reach * 0.35 + reach * 0.5
    ripples = line_noise(rings, 8, scar.id, scar.texel)
    ripples += 0.04 * wave(21 * rings + ripples, 30 * scar.texel)
    bearing = blow.v / (reach + abs(ahead) + 0.1)
    fan = line_noise(bearing, 110 * sqrt(scar.size), scar.id, scar.texel / (reach + 0.2))
    feathered = clamp(1 - scar.rim * 7 + 0.8 * fan) * random(scar.id, 3)
    return ripples * minimum(reach, 1.2) * random(scar.id, 2, 0.3, 1.6), abs(fan) * feathered


def _battered(p: Inputs, uv: UV, scar: _Scar, grit: Field) -> tuple[Field, Field]:
    """Knocks chip the crests in small steps, and crush them to a pale powder here and there."""
    exposed = clamp(1 - scar.rim * 18) * clamp(3 * random(scar.id, 5) - 1.9)
    chips = when(exposed > 0.03, flakes(uv, p.fracture_scale * 3.5, 3, p.seed) * (exposed - 0.03), 0.0)
    crushed = stroke(to_float(scar.rim), 0.0016 * clamp(0.3 + 2 * grit), uv.scaled(p.fracture_scale), 0.002)
    return chips, clamp(crushed + 0.7 * maximum(-chips, 0.0))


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
