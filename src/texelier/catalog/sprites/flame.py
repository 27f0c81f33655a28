from dataclasses import replace

from texelier.field import UV, clamp, maximum, minimum, mix, random, smoothstep, sqrt, when
from texelier.patterns import fractal, noise, ramp, warp
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


class Flame(VariedSpriteRecipe):
    """One licking tongue of fire, white hot at its root and torn into wisps at its tip."""

    translucent = True

    elongation: float = param.number(1.6, 1, 3, "How slender the flame is.")
    turbulence: float = param.number(0.55, 0, 1.5, "How much it writhes and tears. 0 is a candle.")
    lean_jitter: float = param.number(0.25, 0, 0.5, "How far each flame may lean.")
    falloff: float = param.number(1.6, 0.5, 4, "Higher shrinks the hot core and softens the edge.")
    color_core: Color = param.color(1.0, 0.97, 0.78, "Colour of the hottest part.")
    color_mid: Color = param.color(1.0, 0.55, 0.1, "Colour of the body.")
    color_tip: Color = param.color(0.85, 0.16, 0.02, "Colour of the tip and the edges.")
    normal_strength: float = param.normal_strength(1.0)

    presets = {
        "candle": {"elongation": 2.8, "turbulence": 0.05, "lean_jitter": 0.1, "falloff": 0.9},
        "blaze": {"elongation": 1.1, "turbulence": 1.1},
        "spirit": {"color_core": (0.8, 0.97, 1), "color_mid": (0.1, 0.5, 1), "color_tip": (0.04, 0.06, 0.7)},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, width = p.seed, 0.36 / p.elongation
        rise = (0.96 - uv.v) * (1 / random(seed, 1, 0.8, 0.9))
        lean = p.lean_jitter * random(seed, 2, -0.6, 0.6)
        at = uv.shifted(-0.5 - lean * (rise * rise - 0.3), 0)
        # The gas leaves the root smoothly and breaks into eddies as it climbs.
        unrest = p.turbulence * (0.12 + clamp(rise))
        eddies = warp(at, (0.14 * unrest, 0.13 * unrest), seed, (4, 3), 1)
        flutter = noise(uv, (9, 7), seed + 2) * unrest
        flow = eddies.shifted(0.055 * flutter, 0.04 * flutter)
        up = clamp((0.96 - flow.v) * (1 / random(seed, 1, 0.8, 0.9)), -1, 2)
        girth = width * 2.1 * sqrt(maximum(up, 0)) * maximum(1.05 - up, 0) + 1e-3
        side = flow.u * (1 / width)
        body = (
            (girth - sqrt(flow.u * flow.u + 0.0002)) * (1 / width) + minimum(up * 3, 0) - maximum(up - 1, 0)
        )

        # Burning sheets stretch along the flow. Seen edge on they are bright, and between them it tears.
        gas = flow.at(side * 0.2, flow.v)
        sheets = fractal(gas, (7, 3), 3, seed + 1, gain=0.42)
        fold = maximum(1 - 3.2 * abs(sheets), 0) ** 2
        fuel = body + minimum(unrest, 0.8) * (1.1 * sheets + 0.12 * fold - 0.08)
        border = smoothstep(0.49, 0.4, abs(uv.u - 0.5)) * smoothstep(0.01, 0.1, uv.v)
        heat = clamp(
            fuel * (1.35 - 0.85 * rise) + 0.26 * fold * minimum(unrest * 2, 1) * clamp(fuel * 6)
        ) ** (0.6 * p.falloff)
        heat *= 0.55 + 0.45 * smoothstep(0, 0.2, up)
        edge = smoothstep(0, 0.07 * p.falloff + 2 * uv.footprint / width, fuel)
        glow = 0.08 * clamp(1 + 3.5 * fuel) ** 3
        flame = Surface(
            height=0.2 + 0.6 * smoothstep(-0.3, 1, fuel),
            albedo=ramp(heat, (0.05, p.color_tip), (0.55, p.color_mid), (0.98, p.color_core)),
            roughness=1.0,
            alpha=mix(glow, 0.42 + 0.58 * clamp(1.8 * heat), edge) * border * smoothstep(-0.03, 0.16, up),
        )
        clear = Surface(height=0.2, albedo=p.color_tip, roughness=1.0, alpha=0.0)
        near = (
            abs(at.u) < 1.15 * width * minimum(1.35 - 0.9 * rise, 1.0) + 0.02 + (0.16 + 0.4 * width) * unrest
        )
        lit = when(body + 0.8 * minimum(unrest, 0.8) > -0.22, flame, clear)
        return replace(when(near, lit, clear), height_scale=p.normal_strength * 0.04)
