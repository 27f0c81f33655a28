from dataclasses import replace
from typing import NamedTuple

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
    when,
)
from texelier.patterns import (
    Grid,
    fill,
    fractal,
    grid,
    line_noise,
    noise,
    patches,
    saturate,
    strew,
    stroke,
    visibility,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEETS = 8
"""Each course is laid as this many sparse sheets of straws, one over another."""
_MOSS = RGB(0.085, 0.105, 0.03)


class Thatch(SurfaceRecipe):
    """Courses of bundled straw, each hanging over the next in a ragged fringe."""

    revision = 2
    tags = param.tags("straw reed roof hay")

    seed: int = param.seed(19)
    feature_size: float = param.feature_size("130mm", "Height of a course.", count=lambda p: p.layer_count)
    density: float = param.number(12.0, 3, 24, "How fine the straws are.", limit=(1, 200))
    anisotropy: float = param.number(
        8.0, 2, 20, "Straw length over width: higher is longer and better combed.", limit=60, label="Combing"
    )
    warp_strength: float = param.number(0.15, 0, 0.6, "How far the bundles sway and sag.", label="Sag")
    layer_count: float = param.number(8.0, 2, 20, "Courses down the tile.", limit=(1, 100), label="Courses")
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
        "mossy": {
            "tile": "2.08m",
            "density": 16,
            "age": 1.0,
            "color_straw": "#8c8064",
            "color_shadow": "#544c38",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        roof = grid(
            warp(uv, (0.05 * p.warp_strength, 1.8 * p.warp_strength / p.layer_count), p.seed, 3, 2),
            (p.density * 4, p.layer_count),
        )
        # The course that starts here goes down first, and then the fringe of the one above it.
        top = loop(2, lambda index, below: _course(p, roof, floor(roof.at.v) - index, below), _DEPTHS)
        top = loop(5, lambda layer, below: _strays(p, uv, layer, below), top)
        return replace(_weathered(p, uv, top), height_scale=p.normal_strength * 0.065 / p.density)


class _Top(NamedTuple):
    """What shows from above so far."""

    height: Value
    brightness: Value
    ripeness: Value
    """Below 0 it has greyed, and above 0 it is golden."""
    light: Value

    def shaded(self, amount: Value) -> "_Top":
        return self._replace(light=self.light * (1 - amount))


_DEPTHS = _Top(0.1, 0.35, 0.0, 0.25)


def _course(p: Inputs, roof: Grid, row: Field, below: _Top) -> _Top:
    """A row of bundles, each a little longer or shorter than the next and fanned out at its end."""
    own, run, at = roof.id(0, row, p.seed), roof.at.v - row, roof.at
    bundle = line_noise(at.u, 0.17, own, at.du, roof.columns)
    fan = line_noise(at.u, 0.09, own + 1, at.du, roof.columns)
    aspect = roof.cell_height / roof.cell_width
    swayed = at.at(at.u + (0.04 + 0.9 * p.warp_strength) * fan * run * minimum(aspect, 10), run)
    fringe = smoothstep(1.95, 1.3, run - 0.4 * bundle) * clamp(8 - 4 * run)
    # The roots of the course beneath fade into the dark, so that no line shows where they start.
    below = mix(_DEPTHS, below.shaded(1 - exp2(-2.8 * fringe * p.layer_shadow)), clamp(4 * run - 4))
    return loop(
        _SHEETS,
        lambda sheet, top: _straws(p, roof, swayed, scramble(own, sheet), sheet / (_SHEETS - 1), bundle, top),
        below,
    )


def _straws(p: Inputs, roof: Grid, at: UV, sheet: Field, level: Field, bundle: Field, below: _Top) -> _Top:
    """One straw to a column. `at` is in columns across, and in courses down from the straws' roots."""
    aspect = roof.cell_height / roof.cell_width
    slant = random(sheet, 1, -1, 1) * (0.5 + level) * 1.1 / p.anisotropy
    # Sheets differ in their spacing, or their gaps would line up.
    columns = grid(at.shifted(random(sheet, 2) + slant * at.v * aspect, 0), (0.8 + 0.4 * level, 1))
    across = columns.at.u
    straw = scramble(sheet, floor(across))
    # Upper straws stop shorter, so that a course ends in a slope of cut ends.
    usual = 1.48 - 0.36 * level + 0.4 * bundle
    past = (
        at.v - minimum(usual + 0.5 * random(straw, 0, -1, 1) ** 3 + random(straw, 1, -0.1, 0.1), 1.9)
    ) * aspect
    # Most straws are thin, and a few are flattened leaf.
    half = 0.07 + random(straw, 2, 0, 0.53) ** 3
    off = across - floor(across) - 0.5 - random(straw, 3, -0.28, 0.28) * (at.v - 1)
    texels, side = at.scaled(1, aspect), clamp(off / half, -1, 1)
    cover = stroke(off, half, texels) * fill(past + off * random(straw, 4, -1.5, 1.5), texels)
    shadow = clamp(1 - abs(off) * 2.6, 0, 0.6) * clamp(1 - past * 1.3)

    round_ = mix(0.78, 1 - 0.65 * side * side, visibility(3 * at.du))
    # Stalks are dark at their joints, and their cut ends rot first.
    node = clamp(1 - 30 * abs(fract(past * 1.1 / p.anisotropy + random(straw, 5)) - 0.5))
    rot = random(straw, 6)
    brightness = (
        (1.35 - 1.05 * rot * rot) * (0.85 + 0.2 * round_ - 0.45 * node) * (1 - 0.5 * clamp(1 + past * 3))
    )
    base = 0.06 + 0.38 * at.v + 0.25 * level + 0.08 * bundle
    own = _Top(
        base + 0.1 * round_, brightness, random(straw, 7, -0.5, 0.7) - 0.7 * rot * clamp(1 + past * 0.3), 1.0
    )
    near = when(past < maximum(0.77, at.du), mix(below.shaded(0.3 * shadow), own, cover), below)

    # Straws that are finer than a texel leave their mean.
    present = smoothstep(0.35, -0.35, at.v - usual)
    far = mix(below.shaded(0.1 * present), _Top(base + 0.08, 0.95, 0.0, 1.0), 0.215 * present)
    return when(at.du > 0.4, mix(far, near, visibility(at.du)), near)


def _strays(p: Inputs, uv: UV, layer: Field, below: _Top) -> _Top:
    """Straws that wind and birds have pulled loose, and left kinked across the rest."""
    straw = strew(
        uv, p.density * 0.4 * exp2(0.45 * layer), scramble(p.seed, layer), 0.1 + 3 / (p.anisotropy + 4)
    )
    along = straw.local.u
    off = straw.local.v + random(straw.id, 0, -0.25, 0.25) * abs(along - random(straw.id, 1, -0.6, 0.6))
    left = clamp(8 - 8.5 * abs(along))
    half = minimum(random(straw.id, 2, 0.008, 0.022) / (p.density * straw.radius), 0.06) * left
    round_ = clamp(1 - 0.6 * (off / (half + straw.local.du)) ** 2)
    own = _Top(0.78 + 0.08 * round_, random(straw.id, 3, 0.6, 1.4), random(straw.id, 4, -0.7, 0.5), 1.0)
    shadow = 0.35 * left * clamp(1 - abs(off) / (3 * half + 1e-4)) * straw.sharpness
    laid = mix(below.shaded(shadow), own, stroke(off, half, straw.local) * straw.sharpness)
    return when(straw.within & (abs(off) < 3 * half + straw.local.du), laid, below)


def _weathered(p: Inputs, uv: UV, top: _Top) -> Surface:
    """Rain greys the straw in streaks down the roof, mould spots it, and moss grows where it stays wet."""
    damp = 0.45 * noise(uv, (1.1, 0.6), p.seed + 1) + 0.9 * fractal(uv, (5, 2), 4, p.seed + 2, gain=0.75)
    streak = noise(uv, (p.density * 24, p.density * 24 / p.anisotropy), p.seed + 3)
    mould = fractal(uv, p.density * 12, 2, p.seed + 4, gain=1.1)
    buried = 1 - top.light
    color = warm(p.color_straw * RGB(0.86, 0.72, 0.68), 0.16 * top.ripeness) * top.brightness
    grey = clamp(sqrt(p.age) * (0.7 + 1.1 * damp - 0.9 * top.ripeness))
    color = mix(color, saturate(color, 0.35) * 0.66, grey)
    color = mix(color, p.color_shadow * 0.3 * top.brightness, buried)
    color *= exp2(0.45 * streak + (0.2 + grey) * 0.7 * mould - 0.35 * damp)
    moss = patches(0.8 * damp + 0.4 * mould + 0.2 * buried - 0.08, 0.25 * p.age**3, 0.12)
    return Surface(
        height=top.height + 0.006 * streak + 0.05 * moss,
        albedo=mix(color, _MOSS * exp2(1.2 * mould - buried), 0.85 * moss),
        roughness=0.58 + 0.25 * grey + 0.25 * buried + 0.08 * streak,
        occlusion=1 - 0.7 * buried,
    )
