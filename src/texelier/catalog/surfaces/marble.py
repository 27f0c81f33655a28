from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp,
    exp2,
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
)
from texelier.patterns import cells, clouds, cracks, fractal, ridged, visibility, warm, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Marble(SurfaceRecipe):
    """Polished stone, clouded and crossed by a few long branching veins and many fainter ones."""

    revision = 2
    tags = param.tags("stone polished floor veins")

    seed: int = param.seed(55)
    scale: float = param.number(
        3.0, 0.5, 10, "Frequency of the clouds, and of the bends in the veins.", limit=50, label="Clouds"
    )
    octaves: int = param.integer(5, 2, 10, "Levels of detail in the clouds.", label="Cloud detail")
    warp_octaves: int = param.integer(
        3, 1, 6, "Levels of detail in the course of the veins.", label="Vein detail"
    )
    warp_strength: float = param.number(0.6, 0, 2, "How far the veins wander.", limit=4, label="Wander")
    vein_frequency: float = param.number(3.0, 0.5, 10, "Main veins across the tile.", limit=50, label="Veins")
    vein_sharpness: float = param.number(2.0, 0.3, 8, "Higher makes the veins narrower.", limit=30)
    roughness: float = param.number(0.08, 0, 0.4, "Roughness of the polish.", limit=1)
    color_base: Color = param.color(0.92, 0.9, 0.87, "Colour of the stone.")
    color_vein: Color = param.color(0.42, 0.38, 0.34, "Colour of the veins.")
    normal_strength: float = param.normal_strength(1.5)
    feature_size: float = param.feature_size(
        "350mm", "Distance between the main veins.", count=lambda p: p.vein_frequency
    )

    presets = {
        "black": {
            "seed": 8,
            "vein_sharpness": 5,
            "warp_strength": 0.35,
            "color_base": (0.009, 0.009, 0.011),
            "color_vein": (0.85, 0.82, 0.76),
        },
        "gold": {"seed": 3, "vein_frequency": 2, "vein_sharpness": 1.3, "color_vein": (0.85, 0.56, 0.22)},
        "green": {
            "seed": 21,
            "scale": 5,
            "vein_frequency": 4,
            "vein_sharpness": 2.5,
            "warp_strength": 1.5,
            "color_base": (0.012, 0.05, 0.033),
            "color_vein": (0.4, 0.58, 0.48),
        },
        "carrara": {
            "tile": "2m",
            "seed": 4,
            "vein_sharpness": 4,
            "warp_strength": 1,
            "color_base": "#e8e9ea",
            "color_vein": "#b4b8be",
        },
        "crema": {
            "tile": "2m",
            "seed": 6,
            "vein_sharpness": 6,
            "color_base": "#f0e4d0",
            "color_vein": "#dcc4a0",
        },
        "rose": {
            "tile": "1.4m",
            "seed": 12,
            "warp_strength": 1.2,
            "color_base": "#b48f8a",
            "color_vein": "#eadcd6",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = _folded(p, _sheared(uv))
        stone = _stone(p, uv, at)
        seams, shattered = _seams(p, at, stone)
        stain = seams + _breccia(p, at, stone, shattered) + _depths(p, at, stone)
        return _polished(p, stone, stain, _healed_cracks(p, uv, stone))


class _Stone(NamedTuple):
    """Signed noises, from coarse to fine."""

    strain: Field
    cloud: Field
    mottle: Field
    crystals: Field


def _sheared(uv: UV) -> UV:
    """The rock was drawn out on the diagonal. A shear by whole tiles keeps the tile closed."""
    at = select(to_float(uv.period[0]) < uv.period[1], uv.swapped(), uv)
    long, short = at.period
    return at.shifted(0, at.u * (rounded(long / short) * short / long))


def _folded(p: Inputs, at: UV) -> UV:
    """Heat and pressure bent it in broad folds, and crimped those at every smaller scale."""
    bent = warp(at, 0.3 * p.warp_strength / (p.scale + 1), p.seed, p.scale, p.warp_octaves, gain=0.45)
    return warp(bent, 0.036 / p.vein_frequency, p.seed + 1, p.vein_frequency * 4, 5, gain=0.64)


def _stone(p: Inputs, uv: UV, at: UV) -> _Stone:
    veins = p.vein_frequency
    return _Stone(
        strain=fractal(at, (0.15 * veins, 0.3 * veins), 4, p.seed + 2, gain=1.0),
        cloud=fractal(at, (p.scale * 1.6, p.scale * 2.2), p.octaves, p.seed + 3, gain=0.72),
        mottle=clouds(uv, 13 * veins, 3, p.seed + 4, gain=0.85),
        crystals=fractal(uv, 70 * veins, 2, p.seed + 5, gain=0.9),
    )


def _vein(distance: Field, width: Field, at: UV) -> Field:
    """A dense core that thins out into the stone. One finer than a texel spreads and pales."""
    spread = width + 0.5 * at.footprint
    return (width / spread) * exp2(-((distance / spread) ** 2))


def _seams(p: Inputs, at: UV, stone: _Stone) -> tuple[Field, Field]:
    """The main veins, where clay was squeezed between slabs, and how shattered the stone is beside them."""
    veins = p.vein_frequency
    slab = cells(at, (maximum(veins * 0.6, 2), maximum(veins, 2)), p.seed + 6)
    gap, bold = slab.edge / (1.4 * veins), smoothstep(-0.7, 0.5, stone.strain)
    width = (
        (0.017 / (p.vein_sharpness * veins)) * (0.15 + bold) * exp2(1.7 * stone.cloud + 0.8 * stone.mottle)
    )
    core = _vein(gap, width, at) * (0.35 + 0.7 * bold) * (0.8 + 0.6 * stone.mottle)
    # A vein dips into the slab on one side, and shows there through the translucent stone.
    dip = (0.08 / (veins * sqrt(p.vein_sharpness))) * random(slab.id, 1, 0.15, 1.6) * exp2(1.5 * stone.cloud)
    shattered = exp2(-gap / (dip * 1.6)) * bold
    return core + 0.17 * exp2(-gap / dip) * bold, shattered


def _breccia(p: Inputs, at: UV, stone: _Stone, shattered: Field) -> Field:
    """Broken stone, cemented again: clean fragments in a dark web, which is thickest beside the seams."""

    def generation(index: Field, total: Field) -> Field:
        count = p.vein_frequency * 2.2 * exp2(1.3 * index)
        fragment = cells(
            at.shifted(0.03 * stone.cloud / count, 0), (count, count * 1.35), scramble(p.seed, index)
        )
        # Coarse and fine webs favour opposite clouds, so that no area has them all.
        favour = stone.cloud * select(index == 1, -0.8, 0.7)
        crushed = clamp(0.75 * shattered + favour + 0.2 * stone.strain + 0.33 - 0.15 * index)
        width = (0.014 + 0.075 * crushed**2) * exp2(1.5 * stone.mottle) * random(fragment.id, 1, 0.4, 1.5)
        web = _vein(fragment.edge, width / sqrt(p.vein_sharpness), fragment.local)
        tint = random(fragment.id, 2) ** 4 * 0.18
        return total + crushed * mix(0.09, 0.62 * web + tint, visibility(fragment.local.footprint))

    return loop(3, generation, 0.0)


def _depths(p: Inputs, at: UV, stone: _Stone) -> Field:
    """Veins that lie under the surface show as smoke."""
    deep = ridged(at, (p.scale * 1.2, p.scale * 2), 3, p.seed + 7, gain=0.7)
    smoke = smoothstep(-0.3, 1.1, 0.75 * deep + 0.5 * stone.cloud + 0.35 * stone.mottle)
    return smoke * to_float(0.09 + 0.14 * p.color_base.luminance)


def _healed_cracks(p: Inputs, uv: UV, stone: _Stone) -> Field:
    """Late hairline cracks, which cut across everything older and have filled with iron."""
    found = cracks(uv, (p.vein_frequency * 1.8, p.vein_frequency * 1.2), p.seed + 8, width=0.014, extent=0.4)
    return found.mask * clamp(0.55 + 1.2 * stone.mottle)


def _polished(p: Inputs, stone: _Stone, stain: Field, healed: Field) -> Surface:
    """The stain lies between the crystals. It is softer than they are, so it takes less of a polish."""
    stain = maximum(stain * (1 + 0.55 * stone.crystals + 0.2 * stone.mottle), 0.0)
    # Mixing square roots keeps a pale haze from swamping a dark stone.
    base, vein = (RGB(*map(sqrt, color)) for color in (p.color_base * 0.92, p.color_vein))
    vein *= mix(0.62, 1, clamp(4 * (vein.luminance - base.luminance) + 0.5))
    # A thin stain is seen through the stone, which cools it.
    tone = mix(
        base, warm(vein, 0.04 * stone.strain - 0.015 - 0.06 * clamp(1 - stain)), 1 - exp(-1.35 * stain)
    )
    tone = mix(tone, warm(vein, 0.16) * 1.2, 0.6 * healed)
    return Surface(
        height=0.6 - 0.1 * minimum(stain, 2) - 0.15 * healed + 0.2 * stone.strain + 0.02 * stone.crystals,
        albedo=warm(tone * tone, 0.018 * stone.cloud) * (1 + 0.06 * stone.crystals),
        roughness=p.roughness + 0.02 + 0.1 * stain + 0.2 * healed + 0.03 * stone.crystals,
        height_scale=p.normal_strength * 0.003 / p.vein_frequency,
    )
