from typing import NamedTuple

from texelier.field import PI, RGB, UV, Field, Value, clamp, floor, fract, loop, maximum, minimum, mix, random, scramble, sign, smoothstep, when
from texelier.patterns import dot, fractal, noise, patches, spots, stroke, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class _Cracks(NamedTuple):
    line: Value = 0.0
    """Where a crack breaks the surface."""
    sheet: Value = 0.0
    """The light that its face, slanting down into the ice, throws back."""
    shade: Value = 0.0
    """The clear, dark ice on its other side."""


def _cracks(p: Inputs, uv: UV, jag: Field, feather: Field) -> _Cracks:
    def add_crack(index: Field, found: _Cracks) -> _Cracks:
        # Every third crack is long. The two after it fork from it.
        family = floor((index + 0.5) / 3)
        trunk, own, is_fork = scramble(p.seed, family), scramble(p.seed + 1, index), index - family * 3 > 0
        heading = (family * 0.382 + random(trunk, 1, 0, 0.2) + random(p.seed)) * PI
        start = random(own, 2, -0.3, 0.3) * is_fork
        origin = uv.at(*(fract(axis + family * step + random(trunk, stream, 0, 0.2)) - 0.5 for axis, step, stream in ((uv.u, 0.755, 3), (uv.v, 0.57, 4))))
        at = origin.rotated(heading).shifted(-start, 0).rotated(is_fork * sign(random(own, 5) - 0.5) * random(own, 6, 0.35, 0.9) + PI * (start < 0))
        left = clamp(1 - 4.05 * (origin.u**2 + origin.v**2)) * mix(1, clamp(at.u * 60) * clamp(1 - at.u * random(own, 7, 1.5, 4)), is_fork * 1.0)
        aside = (at.v + jag) * sign(random(own, 8) - 0.5)
        reach = random(own, 9, 0.1, 0.4) / p.vein_sharpness
        deep = aside / (reach * left * (1 + 0.5 * feather) + 1e-5)
        entered = clamp(aside / at.footprint + 0.5)
        strength = clamp(left * 4)
        crack = _Cracks(
            maximum(found.line, stroke(aside, strength * 0.006 / p.vein_sharpness, at)),
            found.sheet + entered * smoothstep(1, 0.75, deep) * (0.75 - 0.5 * clamp(deep) + 0.3 * feather) * strength,
            maximum(found.shade, (1 - entered) * clamp(1 + aside / reach) ** 2 * left),
        )
        return when(abs(aside) < 1.8 * reach + at.footprint, crack, found)

    return loop(3 * whole(p.crack_density), add_crack, _Cracks())


class Ice(SurfaceRecipe):
    """A clear, smooth sheet with long cracks, trapped bubbles and matte patches of frost."""

    seed: int = param.seed(117)
    scale: float = param.number(3.0, 1, 8, "Frequency of the clouding and the frost patches.")
    crack_density: float = param.number(4.0, 1, 8, "Long cracks in the tile. Each has forks.")
    vein_sharpness: float = param.number(7.0, 2, 12, "Higher makes the cracks narrower.")
    frost_level: float = param.number(0.25, 0, 1, "Share of the ice under frost.")
    color_ice: Color = param.color(0.72, 0.84, 0.94, "Colour where the ice is cloudy.")
    color_crack: Color = param.color(0.3, 0.44, 0.62, "Colour of the clear depths and beside the cracks.")
    normal_strength: float = param.normal_strength(1.5)

    presets = {
        "lake": {
            "crack_density": 7.0,
            "frost_level": 0.03,
            "color_ice": (0.16, 0.33, 0.42),
            "color_crack": (0.01, 0.04, 0.08),
        },
        "glacier": {
            "crack_density": 6.0,
            "vein_sharpness": 4.0,
            "frost_level": 0.12,
            "color_ice": (0.45, 0.8, 0.92),
            "color_crack": (0.06, 0.38, 0.6),
            "normal_strength": 5.0,
        },
        "frosted": {"scale": 5.0, "frost_level": 0.6},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed = p.seed
        cloud = fractal(uv, p.scale, 4, seed + 2, gain=0.55)
        rough = fractal(uv, 28, 3, seed + 3, gain=0.65)
        fine = noise(uv, 250, seed + 4)
        # Folded noise has corners, as a crack's path does.
        bend = noise(uv, 5, seed + 5)
        cracks = _cracks(p, uv, 0.035 * abs(bend) + 0.0018 * rough - 0.01, rough + 0.4 * fine)

        def bubbles(count: int, share: float) -> Field:
            bubble = spots(uv, count, seed + count, 0.6)
            size = clamp((random(bubble.id) + 0.5 * bend - 1 + share) * (1 / share))
            return dot(bubble.local, 0.19 * size) * (0.25 + 0.5 * random(bubble.id, 1)) * (0.6 + 2.5 * bubble.local.radius)

        depths = p.color_crack * mix(RGB(0.6, 0.75, 0.8), RGB(1, 1, 1), clamp(0.5 + cloud))
        milk = clamp(0.2 + 0.4 * cloud + 0.12 * bend + 0.03 * rough) * (1 - 0.7 * cracks.shade)
        body = mix(depths, p.color_ice, milk) * (1 - 0.3 * cracks.shade)
        white = mix(p.color_ice, RGB(0.9, 0.94, 0.97), 0.7)
        trapped = maximum(bubbles(23, 0.2), bubbles(71, 0.3))
        body = mix(body, white, clamp(0.6 * cracks.sheet + 0.8 * trapped + 0.9 * cracks.line))

        rime = 0.85 * fractal(uv, p.scale * 1.5, 3, seed + 6, gain=0.6) + 0.3 * rough + 0.3 * fine + 0.3 * cracks.line
        frost = patches(rime, p.frost_level * 0.85, 0.35)
        return Surface(
            height=0.5 + 0.25 * cloud + 0.1 * bend + 0.006 * rough - 0.07 * cracks.line + frost * (0.08 + 0.06 * fine),
            albedo=mix(body, white * (0.95 + 0.12 * fine), 0.85 * frost),
            roughness=mix(0.07 + 0.08 * milk + 0.3 * cracks.line, 0.7 + 0.25 * fine, frost),
            height_scale=p.normal_strength * 0.01,
        )
