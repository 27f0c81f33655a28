from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import rusted
from texelier.field import RGB, UV, Field, Value, clamp, exp2, fract, maximum, mix, smoothstep
from texelier.patterns import clouds, dome, flaking, fractal, grid, stroke, visibility, wave
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_BARS = 12


class Grating(SurfaceRecipe):
    """An open steel floor for walkways and drains. Its holes are in the alpha."""

    seed: int = param.seed(0)
    style: Literal["bar", "expanded"] = param.choice(
        "bar", "Bars on edge with rods across them, or a sheet that was slit and pulled into diamonds."
    )
    aspect: float = param.number(3.0, 1, 4, "A hole's length over its width.", limit=10)
    thickness: float = param.number(0.2, 0.08, 0.6, "Width of a bar, as a share of their spacing.")
    color: Color = param.color("#b4b8bc", "Colour of the metal, or of its paint.")
    paint: float = param.number(0.0, 0, 1, "Share of the metal that paint covers.")
    dirt: float = param.number(0.3, 0, 1, "Grime, where feet do not rub it off.")
    rust: float = param.number(0.0, 0, 1, "Share of the metal that is rusty.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("34mm", "Spacing of the bars.", count=_BARS)

    revision = 2
    tags = param.tags(
        "grating grate grid walkway catwalk floor industrial",
        expanded="mesh diamond",
        safety="yellow square",
        drain="cast iron",
    )
    presets = {
        "expanded": {"style": "expanded", "aspect": 2, "thickness": 0.26, "color": "#8c8e90"},
        "safety": {"aspect": 1, "thickness": 0.22, "paint": 0.93, "color": "#d8a818"},
        "drain": {"aspect": 4, "thickness": 0.5, "color": "#68645f", "rust": 0.55, "dirt": 0.6},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        floor = uv.shifted(0.0008 * fractal(uv, (5, 2), 2, p.seed + 1), 0)
        bars = (_welded if p.style == "bar" else _expanded)(p, grid(floor, (_BARS, _BARS / p.aspect)).at)
        steel = rusted(_trodden(p, bars, uv), uv, p.rust, p.seed, count=3, damp=0.4 - 0.6 * bars.crown)
        return replace(steel, alpha=bars.cover, height_scale=p.normal_strength * 0.25 / _BARS)


class _Bars(NamedTuple):
    cover: Field
    height: Field
    crown: Field
    """1 along the middle of a bar, and 0 at its edges."""


def _row_of_bars(position: Field, width: Value, at: UV, texel: Field) -> tuple[Field, Field]:
    """The cover and the crown of bars that lie one unit of `position` apart."""
    offset, seen = fract(position) - 0.5, visibility(1.2 * texel)
    cover = stroke(offset, 0.5 * width, replace(at, du=texel, dv=texel))
    crown = mix(0.5, clamp(1 - 2 * abs(offset) / width), visibility(1.9 * texel / width))
    return mix(width, cover, seen), crown


def _welded(p: Inputs, at: UV) -> _Bars:
    """Bearing bars are notched for grip. Twisted rods are pressed into their tops."""
    bar, bar_crown = _row_of_bars(at.u, p.thickness, at, at.du)
    rod, rod_crown = _row_of_bars(at.v, p.thickness / p.aspect, at, at.dv)
    notches = clamp(2 * wave(6 * at.v, 6 * at.dv), -1, 1)
    twist = wave(3 * at.u + 4 * p.aspect * (fract(at.v) - 0.5), 5 * at.du)
    on_bar = 0.5 + 0.25 * dome(2.5 * bar_crown) + 0.05 * notches
    on_rod = 0.45 + 0.35 * dome(rod_crown) + 0.06 * twist
    share = rod * (1 - 0.5 * bar)
    return _Bars(bar + rod * (1 - bar), mix(on_bar, on_rod, share), mix(bar_crown, rod_crown, share))


def _expanded(p: Inputs, at: UV) -> _Bars:
    """Strands zigzag and join in knuckles. Pulling the sheet turns each on its edge."""
    texel = at.du + 0.5 * at.dv
    rising, rising_crown = _row_of_bars(at.u + at.v, p.thickness, at, texel)
    falling, falling_crown = _row_of_bars(at.u - at.v, p.thickness, at, texel)
    crown = maximum(rising_crown, falling_crown)
    height = 0.45 + 0.2 * dome(2 * crown) + 0.2 * wave(2 * at.u + 0.25, 2 * at.du)
    return _Bars(rising + falling * (1 - rising), height, crown)


def _trodden(p: Inputs, bars: _Bars, uv: UV) -> Surface:
    """Boots polish the tops of the bars and take the paint off them. Dirt stays on their shoulders."""
    mottle = clouds(uv, 9, 5, p.seed + 2, gain=0.85)
    traffic = fractal(uv, 1.5, 3, p.seed + 3)
    coat = 1 - flaking(uv, 5, p.seed + 4, 1 - p.paint)
    grime = clamp(p.dirt * (smoothstep(1, 0, bars.crown) + 0.8 * mottle - traffic))
    color = mix(mix(p.color, RGB(0.35, 0.35, 0.36), p.paint), p.color, coat) * exp2(0.3 * mottle)
    return Surface(
        height=bars.height + 0.015 * mottle + 0.02 * coat,
        albedo=mix(color, RGB(0.05, 0.042, 0.033), grime),
        roughness=0.45 + 0.15 * mottle + 0.4 * grime,
        metallic=(1 - coat) * (1 - grime),
        height_scale=0.25 / _BARS,
    )
