from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.field import RGB, UV, Field, clamp, exp2, floor, fract, maximum, mix, random, select, smoothstep
from texelier.patterns import (
    clouds,
    dome,
    fill,
    fractal,
    grid,
    own_place,
    patches,
    saturate,
    specks,
    stroke,
    tilt,
    vary,
    visibility,
    warm,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_COLUMNS = 8


class RoofTiles(SurfaceRecipe):
    """Curved clay tiles, each course lapping the one below. The ridge is toward the top."""

    seed: int = param.seed(0)
    profile: Literal["barrel", "pantile", "roman"] = param.choice(
        "barrel", "Half-round covers over channels, one S-shaped piece, or a flat pan with a roll."
    )
    aspect: float = param.number(1.4, 0.8, 2.5, "The length that a tile shows, over its width.")
    unevenness: float = param.number(0.5, 0, 1, "From machine-made and true to hand-made and slipped.")
    variation: float = param.number(0.5, 0, 1, "How much the tiles differ in colour.")
    grime: float = param.number(0.35, 0, 1, "Soot and algae where the water runs.")
    lichen: float = param.number(0.2, 0, 1, "Spots of lichen, and moss under the laps.")
    glaze: float = param.number(0.0, 0, 1, "From bare clay to a glassy coat.")
    color: Color = param.color("#a86848", "Colour of the tiles.")
    normal_strength: float = param.normal_strength(1.0)
    feature_size: float = param.feature_size("22cm", "Distance from one roll to the next.", count=_COLUMNS)

    revision = 2
    tags = param.tags(
        "roof roofing tiles clay terracotta barrel spanish",
        anthracite="concrete black modern",
        glazed="japanese blue ceramic",
    )
    presets = {
        "pantile": {"tile": "3m", "profile": "pantile", "aspect": 1.25, "unevenness": 0.15, "variation": 0.1,
                    "grime": 0.08, "lichen": 0, "color": "#9c563a"},
        "anthracite": {"tile": "3.6m", "feature_size": "26cm", "profile": "roman", "aspect": 1.1,
                       "unevenness": 0.05, "variation": 0.15, "grime": 0.2, "lichen": 0.05,
                       "color": "#46464c"},
        "glazed": {"aspect": 1.3, "unevenness": 0.3, "glaze": 1, "lichen": 0,
                   "variation": 0.8, "grime": 0.7, "color": "#6c7a88"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `roof` are in tiles' widths.
        roof = uv.rescaled(_COLUMNS)
        tile = _hung(p, uv, fractal(roof, 0.25, 2, p.seed + 1))
        return _weathered(p, _fired(p, tile, roof), tile, roof)


class _Tile(NamedTuple):
    id: Field
    local: UV
    """From the middle of its top edge, in cells. `v` is 1 at the lip."""
    curve: Field
    """0 in the channel and 1 on the roll."""
    lap: Field
    """How much of the texel is the gap under a lip or a side."""


def _hung(p: Inputs, uv: UV, sag: Field) -> _Tile:
    """Battens sag, and each tile slips a little on them. A roll flares toward its lip, to take the next."""
    moved = uv.shifted(0.012 * p.unevenness * sag, 0.02 * p.unevenness * sag)
    cells = grid(moved, (_COLUMNS, _COLUMNS / p.aspect))
    at = cells.at
    column, x = floor(at.u), fract(at.u) - 0.5

    def course(run: Field, drop: Field | float) -> tuple[Field, Field]:
        down = at.v + drop + 0.22 * p.unevenness * random(cells.id(run, 0, p.seed + 2))
        border = floor(down + 0.5)
        slip = 0.07 * p.unevenness * random(cells.id(run, border, p.seed + 3), 0, -1, 1)
        return cells.id(run, floor(down - slip), p.seed), fract(down - slip)

    if p.profile == "barrel":
        own, y = course(column, 0.5 * x * x)
        radius = 0.29 + 0.055 * y
        x_cover = x + 0.05 * p.unevenness * random(own, 1, -1, 1) * y
        side = abs(x_cover) - radius
        channel, y_channel = course(floor(at.u + 0.5), 0.4)
        curve = mix(0.9 * (0.5 - abs(x)) ** 2 * 4, 0.25 + 0.75 * dome(-side / radius), fill(side, at))
        own, y = select(side < 0, (own, y), (channel + 1, y_channel))
    else:
        if p.profile == "pantile":
            curve = 0.42 + 0.42 * wave(x - 0.3 + 0.07 * wave(x - 0.05, at.du), at.du) + 0.12 * x
        else:
            curve = 0.1 + 0.6 * dome(1 - abs(x - 0.29) / 0.23) + 0.06 * smoothstep(0.1, 0.3, abs(x + 0.22))
        own, y = course(column, 0.1 * curve)
        side = 0.5 - abs(x)
    lip = stroke(0.5 - abs(y - 0.5), 0.016, at)
    return _Tile(own, at.at(x, y), curve, maximum(lip, 0.8 * stroke(side, 0.012, at)))


def _fired(p: Inputs, tile: _Tile, roof: UV) -> Surface:
    """The kiln leaves each tile its own shade, darker toward the end that faced the flames."""
    face, y = own_place(roof, tile.id), tile.local.v
    flash = clouds(face, (1.3, 0.8), 4, p.seed + 4, gain=0.6) + (y - 0.5) * random(tile.id, 2, -0.8, 0.8)
    drag = fractal(face, (16, 1.5), 2, p.seed + 5, gain=0.8)
    sand = clouds(roof, 20, 3, p.seed + 6, gain=0.95) * (1 - 0.8 * p.glaze)
    own = p.variation * visibility(2 * roof.footprint)
    burnt = own * (random(tile.id, 3) > 0.86)
    color = saturate(vary(p.color, tile.id, 0.6 * own, 0.1 * own), 1 - 0.3 * burnt - 0.3 * own * flash)
    color *= exp2((0.1 + 0.6 * own) * flash - 0.6 * burnt + 0.14 * drag + 0.3 * sand)
    lean = p.unevenness * tilt(tile.local.shifted(0, -0.5), tile.id, 0.06)
    rise = 0.22 * y - 0.05 * smoothstep(0.94, 1, y)
    return Surface(
        height=0.06 + 0.66 * tile.curve + rise + lean + 0.006 * (drag + sand) - 0.05 * tile.lap,
        albedo=color * (1 - 0.25 * tile.lap * (1 + 2 * p.grime)),
        roughness=mix(0.8, 0.22, p.glaze) + 0.1 * sand + 0.08 * flash,
        occlusion=1 - 0.6 * tile.lap,
        height_scale=p.normal_strength * 0.36 / _COLUMNS,
        piece=tile.id,
    )


def _weathered(p: Inputs, clay: Surface, tile: _Tile, roof: UV) -> Surface:
    """Channels and the shelter under each lip stay damp and go dark. Lichen prefers the open rolls."""
    exposure = fractal(roof, (0.3, 0.16), 3, p.seed + 7, gain=0.7)
    fuzz = clouds(roof, (4, 2.5), 5, p.seed + 8, gain=0.85)
    sheltered = smoothstep(0.4, 0, tile.local.v) - 0.2 + 0.9 * (0.45 - tile.curve)
    damp = 0.55 * sheltered * visibility(2.5 * roof.footprint) + 0.6 * exposure + 0.55 * fuzz
    soot = clamp(p.grime * (0.55 + 1.1 * damp))
    moss = patches(damp, 0.12 * p.lichen**2, 0.12)
    spots = specks(roof, 1.6, p.seed + 9, share=0.18 * p.lichen**1.5, clustering=0.5)
    pale = mix(RGB(0.4, 0.41, 0.33), RGB(0.45, 0.33, 0.07), random(spots.id, 1) > 0.8)
    color = mix(warm(clay.albedo, 0.05 * exposure), RGB(0.04, 0.037, 0.03), 0.85 * soot)
    color = mix(mix(color, pale * exp2(fuzz), 0.6 * spots.mask), RGB(0.08, 0.09, 0.025) * exp2(fuzz), moss)
    return replace(
        clay,
        height=clay.height + 0.05 * moss * (1 + fuzz) + 0.008 * spots.mask,
        albedo=color,
        roughness=mix(clay.roughness + 0.12 * soot, 0.95, maximum(moss, spots.mask)),
    )
