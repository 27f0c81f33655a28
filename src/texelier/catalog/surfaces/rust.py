from dataclasses import replace

from texelier.catalog.parts import rusted
from texelier.field import RGB, UV, Field, exp2, mix, smoothstep
from texelier.patterns import clouds, flaking, fractal, patches, saturate, scratches, specks, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_PATCHES = 4


class Rust(SurfaceRecipe):
    """Steel that rust has spread over, in blooms, runs and loose scale."""

    seed: int = param.seed(0)
    coverage: float = param.number(0.93, 0, 1, "Share of the steel that is rusty.")
    color_rust: Color = param.color("#66361e", "Colour of settled rust.")
    color_base: Color = param.color("#707274", "Colour of the steel, or of its paint.")
    paint: float = param.number(0.0, 0, 1, "Share of the sound steel that still has paint on it.")
    streaks: float = param.number(0.2, 0, 1, "How much rain has drawn it down into runs.")
    bloom: float = param.number(0.35, 0, 1, "Fresh orange rust on the old.")
    pitting: float = param.number(0.4, 0, 1, "Dark pits and loose scale.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("25cm", "Width of a patch of rust.", count=_PATCHES)

    revision = 2
    tags = param.tags(
        "rust rusty metal iron corroded oxidised",
        corten="weathering orange",
        painted="peeling chipped",
        hull="ship runs",
    )
    presets = {
        "corten": {"coverage": 1, "seed": 1, "color_rust": "#985c30", "bloom": 0.2, "pitting": 0.05,
                   "streaks": 0.3},
        "hull": {"coverage": 0.3, "streaks": 0.9, "paint": 1, "color_base": "#c0c0bc",
                 "color_rust": "#74401c", "pitting": 0.15},
        "painted": {"tile": "1.5m", "coverage": 0.4, "paint": 1, "color_base": "#6c7468", "streaks": 0.35,
                    "color_rust": "#64402c", "bloom": 0.6, "pitting": 0.7},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        runs = fractal(uv, (16, 1.8), 5, p.seed + 1, gain=0.8) * p.streaks
        damp = 0.8 * runs + 0.3 * clouds(uv, 1.5, 7, p.seed + 2, gain=0.9)
        steel = _steel(p, uv, runs)
        young = rusted(steel, uv, p.coverage, p.seed, color=p.color_rust * 2.6, count=_PATCHES, damp=damp)
        # Only rust is as rough as this, so it tells where the crust lies.
        crust = smoothstep(0.66, 0.76, young.roughness)
        settled = mix(young, _settled(p, young, uv, runs), crust * (0.5 + 0.4 * p.coverage))
        return replace(_pitted(p, settled, uv, crust), height_scale=p.normal_strength * 0.004)


def _steel(p: Inputs, uv: UV, runs: Field) -> Surface:
    """Dull, scratched steel, under whatever paint is left."""
    cloud = clouds(uv, 4, 6, p.seed + 3, gain=0.8)
    cuts = scratches(uv, 4, p.seed + 4, layers=4)
    coat = (1 - flaking(uv, 3, p.seed + 5, 1 - p.paint)) * (1 - cuts)
    metal = mix(p.color_base, RGB(0.3, 0.3, 0.31), p.paint)
    return Surface(
        height=0.45 + 0.08 * coat - 0.03 * cuts,
        albedo=mix(metal * exp2(0.4 * cloud), p.color_base * exp2(0.15 * cloud), coat) * exp2(-0.3 * runs),
        roughness=0.48 + 0.1 * cloud,
        metallic=1 - coat,
        height_scale=0.004,
    )


def _settled(p: Inputs, young: Surface, uv: UV, runs: Field) -> Surface:
    """Years even the crust out to one brown. Wherever water stood last, it blooms orange again."""
    grain = clouds(uv, 60, 4, p.seed + 6, gain=0.95)
    age = clouds(uv, 5, 5, p.seed + 7, gain=0.8)
    wet = clouds(uv, (9, 6), 5, p.seed + 8, gain=0.8) * (1 - 0.4 * p.streaks) + 0.8 * runs + 0.25 * grain
    brown = warm(p.color_rust, 0.15 * age) * exp2(0.35 * age + 0.5 * grain - 0.6 * runs)
    orange = p.color_rust * RGB(2.0, 2.0, 1.3) * exp2(0.6 * grain)
    fresh = patches(wet, 0.35 * p.bloom, 0.18) * (0.4 + 0.6 * p.bloom)
    return replace(
        young,
        height=young.height + 0.25 * clouds(uv, 22, 2, p.seed + 11),
        albedo=mix(brown, orange, fresh),
        roughness=0.84 + 0.1 * fresh + 0.1 * grain,
    )


def _pitted(p: Inputs, steel: Surface, uv: UV, crust: Field) -> Surface:
    """Scale lifts in dark plates, and pits eat in between them. Each pit bleeds a stain."""
    pits = specks(uv, 18, p.seed + 9, share=0.06 * p.pitting)
    scale = flaking(uv, 7, p.seed + 10, 0.16 * p.pitting) * crust
    color = mix(steel.albedo, p.color_rust * 1.2, 0.4 * pits.halo)
    return replace(
        steel,
        height=steel.height + 0.2 * scale - 0.3 * pits.depth,
        albedo=mix(color * (1 - 0.4 * scale), saturate(p.color_rust, 0.7) * 0.35, 0.85 * pits.mask),
        roughness=mix(steel.roughness - 0.12 * scale, 0.9, pits.mask),
        metallic=steel.metallic * (1 - pits.mask),
    )
