from typing import NamedTuple

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.scattered import strew
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.field.expression import steady_floor
from texelier.patterns import fill, fractal, noise, patches, saturate, stroke, visibility, warm, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 7
"""Each course is laid as this many sparse sheets of straws, one over another."""


class Thatch(SurfaceRecipe):
    """Courses of bundled straw, each hanging over the next in a ragged fringe."""

    seed: int = param.seed(19)
    density: float = param.number(12.0, 3, 24, "How fine the straws are.")
    anisotropy: float = param.number(
        8.0, 2, 20, "Straw length over width: higher is longer and better combed."
    )
    warp_strength: float = param.number(0.15, 0, 0.6, "How far the bundles sway and sag.")
    layer_count: float = param.number(8.0, 2, 20, "Courses down the tile.")
    layer_shadow: float = param.number(0.55, 0, 1, "How dark it is under a course's fringe.")
    age: float = param.number(0.15, 0, 1, "From golden to grey and mossy.")
    color_straw: Color = param.color(0.62, 0.54, 0.28, "Colour of the straw.")
    color_shadow: Color = param.color(0.22, 0.17, 0.09, "Colour of the damp straw underneath.")
    normal_strength: float = param.normal_strength(3.5)

    presets = {
        "reed": {
            "density": 16,
            "anisotropy": 18,
            "warp_strength": 0.05,
            "layer_count": 5,
            "age": 0.0,
            "color_straw": (0.66, 0.52, 0.27),
        },
        "old": {
            "layer_count": 4,
            "warp_strength": 0.2,
            "age": 0.9,
            "color_straw": (0.42, 0.35, 0.22),
            "color_shadow": (0.12, 0.1, 0.07),
        },
        "coarse": {
            "density": 5,
            "anisotropy": 5,
            "layer_count": 3,
            "layer_shadow": 0.8,
            "color_straw": (0.6, 0.47, 0.29),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        courses, columns = whole(p.layer_count), whole(p.density * 4)
        sag = noise(uv, (4, 3), p.seed) * p.warp_strength
        down = fract(uv.v) * courses + 1.8 * sag
        damp = fractal(uv, (9, 4), 3, p.seed + 1, gain=0.7)

        def lay_course(index: Field, below: _Top) -> _Top:
            # The course that starts here goes down first, and then the fringe of the one above it.
            course = steady_floor(down) - index
            seed = scramble(p.seed, course % courses)
            run = down - course
            bundle = noise(uv.at(uv.u, uv.v * 0 + random(seed)), (p.density * 0.75, 7), seed)
            swayed = (
                uv.u + (0.02 + 0.5 * p.warp_strength) * bundle * run * run / (0.6 * courses + 6) + 0.08 * sag
            )
            at = UV(swayed * columns, run, uv.du * columns, uv.dv * courses)
            fringe = smoothstep(2.0, 1.4, run - 0.42 * bundle) * clamp(8 - 4 * run)
            # The roots of the course beneath fade into the dark, so that no line shows where they start.
            lit = exp2(-3.1 * fringe * p.layer_shadow)
            below = mix(_DEPTHS, below.shaded(1 - lit), clamp(4 * run - 4))
            return loop(
                _SHEETS, lambda sheet, top: _lay_sheet(p, at, columns, seed, sheet, bundle, top), below
            )

        top = loop(2, lay_course, _DEPTHS)
        top = loop(3, lambda layer, below: _lay_strays(p, uv, layer, below), top)
        streak = noise(uv.shifted(0.08 * sag, 0), (p.density * 22, p.density * 22 / p.anisotropy), p.seed + 2)
        buried = 1 - top.light
        color = warm(p.color_straw * RGB(1.08, 0.92, 0.85), top.ripeness) * top.brightness
        color = (color + p.color_shadow * (0.3 * buried)) * exp2(0.6 * streak + 0.55 * damp)
        color = mix(
            color,
            saturate(color, 0.4) * 0.85,
            clamp(p.age * (1 + 1.2 * damp) + sqrt(p.age) * clamp(-1.6 * damp)),
        )
        moss = patches(0.5 * streak - damp + 0.3 * buried, 0.25 * p.age**3, 0.25)
        return Surface(
            height=top.height + 0.006 * streak,
            albedo=mix(color, RGB(0.1, 0.125, 0.04) * (0.25 + top.brightness), 0.7 * moss),
            roughness=0.58 + 0.25 * p.age + 0.25 * buried + 0.08 * streak,
            occlusion=1 - 0.6 * buried,
            height_scale=p.normal_strength * 0.065 / p.density,
        )


class _Top(NamedTuple):
    """What shows from above so far."""

    height: Value
    brightness: Value
    ripeness: Value
    light: Value

    def shaded(self, amount: Value) -> "_Top":
        return self._replace(brightness=self.brightness * (1 - amount), light=self.light * (1 - amount))


_DEPTHS = _Top(0.1, 0.1, 0.1, 0.4)


def _lay_sheet(
    p: Inputs, at: UV, columns: Field, course: Field, sheet: Field, bundle: Field, below: _Top
) -> _Top:
    """One straw to a column. `at` is in columns across, and in courses down from the straws' roots."""
    seed, level = scramble(course, sheet), to_float(sheet) * (1 / (_SHEETS - 1))
    aspect = at.du / at.dv
    slant = random(seed, 1, -1, 1) * (0.4 + level) * 0.9 / p.anisotropy
    across = at.u + random(seed, 2) + slant * at.v * aspect
    column = floor(across)
    straw = scramble(seed, column % columns)
    # Upper straws stop shorter, so that a course ends in a slope of cut ends.
    ragged = 0.45 * dice(straw, 0, -1, 1) ** 3 + dice(straw, 1, -0.08, 0.08)
    tip = minimum(1.4 - 0.3 * level + 0.42 * bundle + ragged, 1.9)
    past = (at.v - tip) * aspect
    # Most straws are thin and a few are flattened. Many wear to a whisker, which curls aside.
    worn = clamp(1 + past * 0.5) * dice(straw, 1, 0, 0.95)
    half = (0.085 + dice(straw, 2, 0, 0.38) ** 2) * (1 - worn * worn)
    lean = dice(straw, 3, -0.3, 0.3)
    off = across - column - 0.5 - lean * (at.v - 1 - 1.2 * worn * worn)
    texels = at.scaled(1, aspect)
    cover = stroke(off, half, texels) * fill(past, texels)
    shadow = clamp(1 - abs(off) * 3, 0, 0.6) * clamp(1 - past * 1.3)

    resolved = visibility(4 * at.du)
    round_ = mix(0.78, maximum(1 - 0.7 * (off / half) ** 2, 0.3), resolved)
    node = clamp(1 - 40 * abs(fract(at.v * (aspect * 1.2 / p.anisotropy) + dice(straw, 2)) - 0.5))
    brightness = (1.35 - dice(straw, 4) ** 2) * (0.55 + 0.4 * round_ - 0.35 * node)
    height = 0.08 + 0.4 * at.v + 0.22 * level + 0.08 * bundle + 0.11 * round_
    laid = mix(below.shaded(0.27 * shadow), _Top(height, brightness, dice(straw, 3, -0.04, 0.22), 1.0), cover)
    return when(past < maximum(0.77, at.du), laid, below)


def _lay_strays(p: Inputs, uv: UV, layer: Field, below: _Top) -> _Top:
    """Straws that the wind has pulled loose and left kinked across the rest."""
    straw = strew(uv, p.density * (0.5 + 0.22 * layer), p.seed * 31 + layer, 0.25 + 3 / (p.anisotropy + 4))
    along = straw.local.u
    off = straw.local.v + straw.trait(0, 0.2) * abs(along - straw.trait(1, 0.6))
    left = clamp(4 - 4.5 * abs(along))
    half = (0.018 + straw.trait(2, 0.009)) * left
    round_ = clamp(1 - 0.6 * (off / (half + straw.local.du)) ** 2)
    own = _Top(
        0.8 + 0.08 * round_, (1.0 + straw.trait(3, 0.3)) * (0.5 + 0.5 * round_), straw.trait(4, 0.1), 1.0
    )
    laid = mix(below.shaded(0.4 * left * clamp(1 - 14 * abs(off))), own, stroke(off, half, straw.local))
    return when(straw.within & (abs(off) < 0.08 + straw.local.du), laid, below)
