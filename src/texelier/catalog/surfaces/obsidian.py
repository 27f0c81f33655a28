from typing import NamedTuple

from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    hypot,
    loop,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    sign,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import (
    Cell,
    Site,
    cells,
    fractal,
    line_noise,
    noise,
    own_place,
    saturate,
    scatter,
    stroke,
    wave,
)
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
        scar = _knapped(p, uv, fold, grit)
        ripples, hackles = _shell_marks(scar)
        broken = clamp(p.relief * 20)
        band = _flow_bands(p, uv, fold, scar.depth * broken, grit)

        crushed = broken * stroke(to_float(scar.rim), 0.0007 * clamp(0.6 + grit + fold), scar.at.scaled(0.4))
        # Bubbles too small to see give a sheen, which depends on the angle at which a scar cuts them.
        sheen = (
            random(scar.id, 6) * clamp(0.55 + 1.1 * scar.at.v) ** 2 * (1 + 0.8 * ripples + hackles) * broken
        )
        glass = mix(saturate(p.color, 0.5) * 0.17, saturate(p.color_sheen, 0.6) * 0.15, band)
        return Surface(
            height=0.58 + 0.55 * scar.depth + 0.013 * ripples + 0.004 * hackles,
            albedo=glass + saturate(p.color_sheen, 0.4) * (0.5 * sheen + 1.8 * crushed + 0.08 * hackles),
            roughness=mix(
                p.gloss_roughness, 1, 0.24 + 0.07 * band + 0.4 * crushed + 0.08 * sheen + 0.03 * grit
            ),
            metallic=p.metallic * (1 - crushed),
            height_scale=p.normal_strength * (0.01 + 3.4 * p.relief / (p.relief + 0.04)) / p.fracture_scale,
        )


class _Scar(NamedTuple):
    depth: Value
    id: Value
    u: Value
    v: Value
    """The texel's place from where the blow fell."""
    texel: Value
    rim: Value
    """How far the next scar lies above this one: 0 on the crest between them."""

    @property
    def at(self) -> UV:
        return UV(to_float(self.u), to_float(self.v), to_float(self.texel), to_float(self.texel))


def _cut(older: _Scar, new: _Scar) -> _Scar:
    rise = to_float(new.depth - older.depth)
    return select(rise < 0, new._replace(rim=-rise), older._replace(rim=minimum(older.rim, rise)))


def _knapped(p: Inputs, uv: UV, fold: Field, grit: Field) -> _Scar:
    """The glass parts in angular blocks. Blows take broad flakes off each, and small ones off its edges."""
    count = p.fracture_scale
    sway = noise(uv, count * 0.8, scramble(p.seed, 3))
    bent = uv.shifted((0.16 * sway + 0.4 * fold) / count, (0.4 * fold - 0.14 * sway) / count)
    block = cells(bent, (count * 0.95, count * 0.65), scramble(p.seed, 4))
    face = _retouched(p, bent, block, _flaked(block), grit)
    # A steep, narrow break joins each face to the next.
    wall = (block.edge + 0.002 * grit) * 1.3
    crest = face._replace(rim=minimum(face.rim, abs(wall - abs(to_float(face.depth))), block.edge))
    border = block.id + block.neighbor
    side = _Scar(sign(face.depth) * wall, border, face.u, face.v, face.texel, crest.rim)
    return select(abs(to_float(face.depth)) < wall, crest, side)


def _flaked(block: Cell) -> _Scar:
    """Each scar dives from a blow at the block's side and levels out, so they meet in curved crests."""

    def strike(blow: Field, older: _Scar) -> _Scar:
        key = scramble(block.id, blow)
        u, v = random(key, 0, -1, 1), random(key, 1, -1, 1)
        length = hypot(u, v) + 1e-6
        at = block.local.along(u / length, v / length)
        hollow = 0.25 * at.u**2 + random(key, 4, 0.2, 0.8) * at.v**2
        depth = hollow - random(key, 5, 0.2, 0.55) * at.u + random(key, 8, -0.02, 0.08)
        return _cut(older, _Scar(depth, key, 0.7 - at.u, at.v, at.footprint, 0.0))

    return loop(3, strike, _Scar(9.0, 0, 0.0, 0.0, 1.0, 9.0))


def _retouched(p: Inputs, uv: UV, block: Cell, face: _Scar, grit: Field) -> _Scar:
    """Knocks leave rows of small, overlapping scars along some edges."""
    battered = random(scramble(block.id, block.neighbor), 1, -0.07, 0.095) - 0.26 * block.edge

    def detach(site: Site, older: _Scar) -> _Scar:
        at = site.local
        hollow = 0.05 * (at.u**2 + at.v**2) + 0.02 * random(site.id) + 0.0006 * grit
        depth = face.depth + hollow - battered
        return _cut(older, _Scar(depth, site.id, 0.15 + 4 * block.edge, 0.4 * (at.u + at.v), at.du, 0.0))

    chipped = scatter(own_place(uv, block.id), p.fracture_scale * 3.5, p.seed, detach, face)
    return when(battered > 0, chipped, face)


def _shell_marks(scar: _Scar) -> tuple[Field, Field]:
    """Ripples spread from the blow like a shell's growth lines, and hackles fan across them near the rim."""
    blow = scar.at
    reach = hypot(blow.u, 1.2 * blow.v) + 1e-3
    rings = reach * reach * 0.35 + reach * 0.5
    ripples = line_noise(rings, 9, scar.id, scar.texel)
    ripples += 0.05 * wave(27 * rings + ripples, 35 * scar.texel)
    bearing = blow.v / (reach + abs(blow.u) + 0.1)
    fan = line_noise(bearing, 130, scar.id, scar.texel / (reach + 0.2))
    feathered = clamp(1 - scar.rim * 12 + 0.8 * fan) * random(scar.id, 3)
    return ripples * minimum(reach, 1.0) * (0.3 + 1.4 * random(scar.id, 2) ** 2), abs(fan) * feathered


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
