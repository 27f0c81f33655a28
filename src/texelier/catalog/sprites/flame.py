from texelier.field import (
    UV,
    Field,
    clamp,
    exp2,
    maximum,
    minimum,
    random,
    scramble,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import noise, ramp, warp
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_ROOT = 0.95


def _flow(p: Inputs, uv: UV) -> UV:
    """The gas leaves the root smoothly and breaks into eddies as it climbs. v runs up from the root."""
    rise = _ROOT - uv.v
    unrest = p.turbulence * (0.3 + 1.2 * clamp(rise))
    eddies = warp(uv, (0.115 * unrest, 0.12 * unrest), p.seed, (6, 4), 3, 0.55)
    lean = p.lean_jitter * random(p.seed, 2, -0.7, 0.7)
    return uv.at(eddies.u - 0.5 - lean * (rise * rise - 0.25), _ROOT - eddies.v)


def _sheet(p: Inputs, flow: UV, index: int, tearing: Field) -> Field:
    """The light of one burning sheet round unburnt gas. It is bright edge on, and nearly clear face on.

    The first is the tallest. The others split from it, and eddies pinch off their tips as loose licks.
    """
    own, wildness = scramble(p.seed, index), minimum(1.8 * p.turbulence, 1.2)
    height, size = (random(own, 0, 0.45, 0.9), 0.55) if index else (random(own, 0, 0.84, 0.94), 1.05)
    width, up = 0.27 / p.elongation, clamp(flow.v / height)
    aside = (-1) ** index * random(own, 1, 0.3, 1.3) * wildness * min(index, 1)
    off = flow.u - width * aside * (0.6 + up * (random(own, 2, 0.3, 1.8) - 1.3 * up))
    girth = width * size * 2.1 * sqrt(up) * (1 - up) * (1 - 0.35 * up)
    depth = girth - abs(off) + wildness * (0.012 + 0.12 * up) * (tearing - 0.12) * clamp(6 - 6 * up)
    # One side folds toward the eye and is sharp. The other fades away.
    folded = clamp(0.5 + 12 * off * (-1) ** index + tearing)
    inside = smoothstep(
        0, p.falloff * (0.003 + 0.008 * up + 0.03 * (1 - folded)) + 1.5 * flow.footprint, depth
    )
    glow = 0.03 + 1.7 * wildness * folded / (1 + 170 * maximum(depth, 0)) + 0.8 * clamp(depth / width)
    light: Field = inside * glow * (2.3 - 1.7 * up) * clamp(6 - 6 * up)
    return light


def _light(p: Inputs, uv: UV) -> Field:
    """Soot glows in streaks along the flow. The root has none yet."""
    flow = _flow(p, uv)
    stretched = flow.scaled(p.elongation, 1)
    broad, fine = noise(stretched, (9, 5), p.seed + 1), noise(stretched, (21, 7), p.seed + 2)
    tearings = (broad + 0.3 * fine, 0.45 * fine - broad, broad - 0.6 * fine, fine - 0.3 * broad)
    light = sum((_sheet(p, flow, index, tearing) for index, tearing in enumerate(tearings)), to_float(0))
    light *= smoothstep(0, 0.13, flow.v + 0.1 * p.turbulence * fine)
    return light * smoothstep(0.49, 0.42, abs(uv.u - 0.5)) * smoothstep(0.01, 0.08, uv.v)


class Flame(SpriteRecipe):
    """One licking tongue of fire, white hot at its root and torn into wisps at its tip."""

    revision = 2
    tags = param.tags("fire particle")
    translucent = True

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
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
        reach = 0.4 / p.elongation + 0.3 * p.lean_jitter + 0.12 * p.turbulence
        light = when(abs(uv.u - 0.5) < reach, _light(p, uv), 0.0)
        heat = when(light > 0, clamp(0.5 * light) ** (0.5 * p.falloff), 0.0)
        return Surface(
            height=0.2 + 0.3 * clamp(0.5 * light),
            albedo=ramp(heat, (0.16, p.color_tip), (0.68, p.color_mid), (1, p.color_core)),
            roughness=1.0,
            alpha=1 - exp2(-2.7 * light),
            height_scale=p.normal_strength * 0.008,
        )
