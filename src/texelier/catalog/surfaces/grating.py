from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import rusted
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    fract,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    smoothstep,
    when,
)
from texelier.patterns import Grid, clouds, dome, flaking, grid, noise, stroke, visibility, wave
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_BARS = 9


class Grating(SurfaceRecipe):
    """An open steel floor for walkways and drains. Its holes are in the alpha."""

    seed: int = param.seed(0)
    style: Literal["bar", "expanded"] = param.choice(
        "bar", "Bars on edge with rods across them, or a sheet that was slit and pulled into diamonds."
    )
    aspect: float = param.number(2.4, 1, 4, "A hole's length over its width.", limit=10)
    thickness: float = param.number(0.36, 0.08, 0.6, "Width of a bar, as a share of their spacing.")
    color: Color = param.color("#a0a3a4", "Colour of the metal, or of its paint.")
    paint: float = param.number(0.0, 0, 1, "Share of the metal that paint covers.")
    dirt: float = param.number(0.55, 0, 1, "Grime, where feet do not rub it off.")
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
        "safety": {"aspect": 1, "thickness": 0.22, "paint": 0.93, "dirt": 0.3, "color": "#d8a818"},
        "drain": {"aspect": 4, "thickness": 0.5, "color": "#68645f", "rust": 0.55, "dirt": 0.6},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        floor = uv.shifted(0.0008 * noise(uv, (5, 2), p.seed + 1), 0)
        mottle = clouds(uv, 14, 3, p.seed + 2, gain=0.85)
        cells = grid(floor, (_BARS, _BARS / p.aspect))
        bars = _welded(p, cells, mottle) if p.style == "bar" else _expanded(p, cells.at)
        steel = rusted(
            _trodden(p, bars, uv, mottle), uv, p.rust, p.seed, count=3, damp=0.4 - 0.6 * bars.crown
        )
        return replace(steel, alpha=bars.cover, height_scale=p.normal_strength * 0.4 / _BARS)


class _Bars(NamedTuple):
    cover: Field
    height: Field
    crown: Field
    """1 along the middle of a bar, and 0 at its edges."""
    weld: Value = 0.0
    """1 where welding has burnt off the zinc."""


def _row_of_bars(position: Field, width: Value, at: UV, texel: Field) -> tuple[Field, Field]:
    """The cover and the crown of bars that lie one unit of `position` apart."""
    offset, seen = fract(position) - 0.5, visibility(1.2 * texel)
    cover = stroke(offset, 0.5 * width, replace(at, du=texel, dv=texel))
    crown = mix(0.5, clamp(1 - 2 * abs(offset) / width), visibility(1.9 * texel / width))
    return mix(width, cover, seen), crown


def _welded(p: Inputs, cells: Grid, mottle: Field) -> _Bars:
    """Bearing bars are notched for grip. Twisted square rods are forged into them, and squeeze out a bead."""
    at = cells.at
    bar, bar_crown = _row_of_bars(at.u, p.thickness, at, at.du)
    across, along = fract(at.u) - 0.5, (fract(at.v) - 0.5) * p.aspect
    twist = wave(1.5 * at.u + 1.1 * along / p.thickness + 0.15 * mottle, 5 * at.du)
    rod, rod_crown = _row_of_bars(at.v, p.thickness / p.aspect * (0.92 + 0.1 * twist), at, at.dv)
    top = smoothstep(0.1, 0.55, bar_crown)
    notch = clamp(0.2 + 1.6 * wave(5 * at.v + 0.06 * mottle, 6 * at.dv))
    on_bar = 0.15 + top * (0.55 - 0.16 * notch)
    on_rod = 0.25 + dome(rod_crown) * (0.42 + 0.12 * twist)

    joint = cells.id(rounded(at.u - 0.5), rounded(at.v - 0.5), p.seed + 5)
    reach = minimum(p.thickness * random(joint, 1, 0.55, 0.8), 0.4) * (1 + 0.3 * mottle)
    from_joint = at.at(across, along + p.thickness * random(joint, 2, -0.15, 0.15)).radius / reach
    seen = visibility(4 * at.du / p.thickness)
    bead = clamp((1 - from_joint) * reach / at.du) * seen
    on_bead = 0.4 + 0.4 * dome(1 - from_joint) + 0.08 * mottle

    share = rod * (1 - bar * clamp(0.5 + 10 * (on_bar - on_rod)))
    height = mix(mix(on_bar, on_rod, share), on_bead, bead * clamp(3 - 3 * from_joint))
    crown = mix(top * (1 - 0.45 * notch), rod_crown * (0.8 + 0.4 * twist), share)
    weld = smoothstep(1.9, 0.6, from_joint) * random(joint, 3, 0.2, 1.2) * seen
    cover = maximum(bar + rod * (1 - bar), bead)
    # Holes and far texels take the mean, so that the dark sides do not spread as the maps shrink.
    crown = mix(0.5, mix(crown, 1.2 - from_joint, bead), cover * seen)
    return _Bars(cover, height, crown, weld)


def _expanded(p: Inputs, at: UV) -> _Bars:
    """Strands zigzag and join in knuckles. Pulling the sheet turns each on its edge."""
    texel = at.du + 0.5 * at.dv
    rising, rising_crown = _row_of_bars(at.u + at.v, p.thickness, at, texel)
    falling, falling_crown = _row_of_bars(at.u - at.v, p.thickness, at, texel)
    crown = maximum(rising_crown, falling_crown)
    height = 0.45 + 0.2 * dome(2 * crown) + 0.2 * wave(2 * at.u + 0.25, 2 * at.du)
    return _Bars(rising + falling * (1 - rising), height, crown)


def _trodden(p: Inputs, bars: _Bars, uv: UV, mottle: Field) -> Surface:
    """Boots polish the tops of the bars and take their paint off. Dirt stays on the sides. Welds brown."""
    grit = noise(uv, 170, p.seed + 6)
    traffic = noise(uv, 2, p.seed + 3)
    coat = when(p.paint > 0, 1 - flaking(uv, 5, p.seed + 4, 1 - p.paint), 0.0)
    grime = clamp(p.dirt * (1.4 * smoothstep(1, 0, bars.crown) + 0.2 + 0.9 * mottle - traffic), 0, 0.92)
    tarnish = smoothstep(
        0.2, 0.5, p.dirt * (bars.weld + 0.5 * grit + 1.3 * mottle - 0.3 * traffic + 0.1 - 0.3 * bars.crown)
    ) * (1 - coat)
    color = mix(mix(p.color, RGB(0.35, 0.35, 0.36), p.paint), p.color, coat) * exp2(0.3 * mottle)
    return Surface(
        height=bars.height + 0.025 * mottle + 0.02 * coat,
        albedo=mix(
            mix(color, RGB(0.06, 0.052, 0.042), grime),
            RGB(0.085, 0.048, 0.028) * exp2(1.5 * grit),
            0.8 * tarnish,
        ),
        roughness=0.45 + 0.15 * mottle + 0.4 * maximum(grime, tarnish),
        metallic=(1 - coat) * (1 - grime) * (1 - tarnish),
        height_scale=0.4 / _BARS,
    )
