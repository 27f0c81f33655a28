from dataclasses import replace

from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    exp2,
    hypot,
    loop,
    mix,
    rounded,
    scramble,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import clouds, fractal, line_noise, noise, specks, visibility, warm, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Travertine(SurfaceRecipe):
    """Limestone that springs laid down in bands: pitted travertine, or dense and folded onyx."""

    seed: int = param.seed(6)
    bands: float = param.number(6, 2, 20, "Broad bands down the classic tile.", limit=50)
    banding: float = param.number(0.68, 0, 1, "Strength of the bands. A cut along them shows only clouds.")
    folding: float = param.number(0.15, 0, 1, "From level beds to the swirls of onyx.")
    dip: int = param.integer(0, -2, 2, "Slope of the bands. 1 rises at 45°.")
    pits: float = param.number(0.3, 0, 1, "Holes that gas and reeds left.")
    staining: float = param.number(0.25, 0, 1, "How many bands a mineral has coloured.")
    polish: float = param.number(0.55, 0, 1, "From sawn to a mirror.")
    color_light: Color = param.color("#c8bca0", "Colour of the pale bands.")
    color_dark: Color = param.color("#8c7c60", "Colour of the dark bands.")
    color_stain: Color = param.color("#a08458", "Colour of the stained bands.", needs="staining")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("14cm", "Thickness of a broad band.", count=lambda p: p.bands)

    revision = 2
    tags = param.tags("limestone banded polished stone slab", onyx="honey alabaster", blue_onyx="agate")
    presets = {
        "silver": {
            "bands": 10, "folding": 0.08, "banding": 0.55, "color_light": "#908c84", "color_dark": "#5c5854",
            "color_stain": "#70645c",
        },
        "onyx": {
            "folding": 0.5, "banding": 1, "pits": 0, "staining": 0.45, "polish": 1, "color_light": "#ecd0a8",
            "color_dark": "#c08850", "color_stain": "#c47430",
        },
        "blue_onyx": {
            "folding": 0.85, "dip": 1, "banding": 1, "pits": 0, "staining": 0.4, "polish": 1,
            "color_light": "#b8c0c0", "color_dark": "#54707c", "color_stain": "#a87844",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `slab` are in broad bands.
        slab = uv.rescaled(p.bands)
        depth = _bedding(p, slab)
        steps = (_bedding(p, slab.shifted(*step)) - depth for step in ((slab.du, 0), (0, slab.dv)))
        beds = replace(slab, v=depth, dv=hypot(*steps))
        cloud = clouds(slab, 1, 6, p.seed + 1, gain=0.8)
        layers = _laminae(p, beds)
        stone = _deposited(p, beds, layers, cloud)
        stone = when(p.pits > 0, _pitted(p, stone, slab, layers), stone)
        return replace(stone, height_scale=p.normal_strength * 0.008 / p.bands)


def _bedding(p: Inputs, slab: UV) -> Field:
    """How deep in the deposit a point lay. Each crust follows the ripples and mounds of the one before."""
    wide, high = slab.period
    # The bands must climb a whole number of tiles, to meet themselves at the border.
    slope = rounded(to_float(p.dip) * wide / high) * high / wide
    folded = warp(slab, 1.1 * p.folding**2, p.seed + 2, 0.3, 2, 0.35)
    mounds = fractal(folded, (0.3, 0.28), 2, p.seed + 3, gain=0.45) * (0.12 + 1.7 * p.folding)
    ripples = fractal(folded, (1.1, 0.7), 4, p.seed + 4, gain=0.5)
    return to_float(slab.v + slope * slab.u + mounds + 0.13 * ripples)


def _laminae(p: Inputs, beds: UV) -> Field:
    """Wet and dry spells of every length leave bands within bands."""

    def add(octave: Field, total: Value) -> Value:
        band = line_noise(beds.v, exp2(1.1 * octave), scramble(p.seed, octave), beds.dv, beds.period[1])
        return total + 0.55 * exp2(-0.2 * octave) * band

    return to_float(loop(6, add, 0.0))


def _deposited(p: Inputs, beds: UV, layers: Field, cloud: Field) -> Surface:
    """Iron colours some of the bands, and thin seams of pure calcite come and go between them."""
    fading = noise(beds, (0.4, 1.3), p.seed + 5)
    shade = 0.5 + p.banding * (1.15 * layers + 0.25 * fading) + (0.5 - 0.3 * p.banding) * cloud
    color = mix(p.color_light, p.color_dark, clamp(shade)) * exp2(0.1 - 0.2 * shade)
    iron = line_noise(beds.v, 1.6, p.seed + 6, beds.dv, beds.period[1]) + 0.5 * layers + 0.4 * fading
    stained = smoothstep(0.5, 0.8, iron + 1.25 * p.staining) * clamp(6 * p.staining)
    color = mix(color, p.color_stain * exp2(-0.7 * layers), 0.85 * stained)
    seam = smoothstep(0.25, 0.6, line_noise(beds.v, 7, p.seed + 7, beds.dv, beds.period[1]) + 0.6 * fading)
    seam = mix(0.17, seam, visibility(7 * beds.dv))
    color = mix(color, warm(p.color_light, -0.02) * 1.15, 0.6 * p.banding * seam)
    return Surface(
        height=0.6 + (1.03 - p.polish) * (0.08 * cloud - 0.05 * layers + 0.7 * fading),
        albedo=color,
        roughness=mix(0.8, 0.06, p.polish) + 0.05 * (cloud + layers),
    )


def _pitted(p: Inputs, stone: Surface, slab: UV, layers: Field) -> Surface:
    """Holes crowd into the dark, porous bands, and are drawn out along them."""
    share = 0.07 * p.pits * exp2(3 * layers * p.banding)
    holes = specks(slab, (3 - 1.8 * p.banding, 3 + 2 * p.banding), p.seed + 8, share, 0.5)
    return replace(
        stone,
        height=stone.height - 0.1 * holes.mask - 0.3 * holes.depth,
        albedo=mix(stone.albedo * exp2(-0.25 * holes.halo), warm(p.color_dark, 0.1) * 0.55, 0.8 * holes.mask),
        roughness=mix(stone.roughness, 0.9, holes.mask),
    )
