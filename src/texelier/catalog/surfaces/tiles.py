from dataclasses import replace
from typing import Literal, NamedTuple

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
    scramble,
    select,
    sign,
    smoothstep,
    when,
)
from texelier.patterns import (
    Piece,
    box,
    bricks,
    clouds,
    facets,
    fill,
    fractal,
    grid,
    hexagons,
    lay,
    own_place,
    patches,
    pores,
    stroke,
    terraces,
    tilt,
    vary,
    visibility,
    warm,
    wave,
    whole,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

# Most presets are newer and more regular than the default.
_NEW = {"variance": 0.08, "mottle": 0.06, "unevenness": 0.2, "grime": 0.05}


class Tiles(SurfaceRecipe):
    """Ceramic, glass or stone tiles in grout, from mosaics to floor slabs."""

    seed: int = param.seed(3)
    layout: Literal["grid", "hexagon", "herringbone", "modular"] = param.choice(
        "grid", "How the tiles are laid. A modular floor mixes several sizes."
    )
    rows: int = param.integer(6, 2, 24, "Rows of tiles down the classic tile.", limit=256)
    aspect: float = param.number(
        1,
        1,
        5,
        "A tile's length over its width.",
        limit=12,
        needs={"layout": ("grid", "herringbone", "modular")},
    )
    offset: float = param.number(0, 0, 0.5, "Shift from row to row, in tiles.", needs={"layout": "grid"})
    inset: float = param.number(
        0, 0, 1, "Size of accent diamonds at the corners. It overrides the offset.", needs={"layout": "grid"}
    )
    joint: float = param.number(0.035, 0.005, 0.2, "Width of the grout, as a share of a tile's.")
    rounding: float = param.number(0.06, 0, 1, "Rounding of the corners. At 1, hexagons are penny rounds.")
    checker: float = param.number(0, 0, 1, "Accent colour on every other tile, or every third hexagon.")
    blend: float = param.number(0, 0, 1, "Share of the tiles that take the accent colour at random.")
    ornament: float = param.number(0, 0, 1, "How much of each tile a painted motif covers.")
    variance: float = param.number(0.2, 0, 1, "How much the tiles differ in shade.")
    mottle: float = param.number(0.22, 0, 1, "Clouding within a tile, from even glaze to rough stone.")
    veins: float = param.number(0, 0, 1, "Strength of marble veins.")
    unevenness: float = param.number(0.55, 0, 1, "From machine-made and level to handmade and wavy.")
    gloss: float = param.number(0.9, 0, 1, "From unglazed to a mirror glaze.")
    grime: float = param.number(0.35, 0, 1, "Dirt in and beside the joints.")
    damage: float = param.number(0, 0, 1, "How many tiles are broken or have fallen off.")
    color_tile: Color = param.color("#6c807c", "Colour of the tiles.")
    color_accent: Color = param.color("#262628", "Colour of checkers, insets, blends and ornament.")
    color_grout: Color = param.color("#aaa59a", "Colour of the grout.")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size(
        "15cm", "Width of a tile, with its joint.", count=lambda p: p.rows
    )

    revision = 2
    tags = param.tags(
        "ceramic glazed porcelain bathroom kitchen floor wall",
        subway="metro white", green_subway="metro", black="dark", pool="blue swimming mosaic",
        glass_mosaic="green", strip_mosaic="backsplash", checkerboard="chequered marble black white",
        harlequin="diamond diagonal checker", octagon_and_dot="victorian cabochon", hexagon="honeycomb black",
        hexagon_mosaic="honeycomb", penny_round="mosaic circle", terracotta="clay quarry",
        zellige="moroccan handmade", azulejo="delft painted ornament blue", limestone="stone",
         slate="stone dark", grimy="dirty old",
        derelict="broken ruined abandoned", ceiling="office acoustic",
    )  # fmt: skip
    presets = {
        "subway": _NEW | {
            "tile": "1.2m", "feature_size": "75mm", "aspect": 2, "offset": 0.5, "joint": 0.05,
            "color_tile": "#dddde2", "color_grout": "#98948e",
        },
        "green_subway": _NEW | {
            "tile": "1.125m", "feature_size": "75mm", "aspect": 3, "offset": 0.5, "joint": 0.05,
            "variance": 0.6, "unevenness": 0.5, "color_tile": "#27585a", "color_grout": "#587878",
        },
        "black": _NEW | {"tile": "1.5m", "color_tile": "#1a1a1b", "color_grout": "#4c4c4a"},
        "pool": _NEW | {
            "tile": "0.8m", "feature_size": "5cm", "joint": 0.07, "variance": 0.2, "blend": 0.3,
            "color_tile": "#30b4dc", "color_accent": "#2c9cd8", "color_grout": "#80b4c4",
        },
        "glass_mosaic": _NEW | {
            "tile": "0.5m", "feature_size": "25mm", "joint": 0.08, "blend": 0.55, "variance": 0.4,
            "mottle": 0.2, "color_tile": "#a4bcb0", "color_accent": "#466c54", "color_grout": "#98a8a0",
        },
        "midnight_mosaic": _NEW | {
            "tile": "0.64m", "feature_size": "2cm", "joint": 0.08, "blend": 0.6, "variance": 0.7,
            "color_tile": "#586c80", "color_accent": "#202c3c", "color_grout": "#303840",
        },
        "strip_mosaic": _NEW | {
            "tile": "0.4m", "feature_size": "25mm", "aspect": 4, "offset": 0.37, "blend": 0.5,
            "variance": 0.9, "mottle": 0.3, "color_tile": "#5c5c5c", "color_grout": "#242424",
        },
        "checkerboard": _NEW | {
            "tile": "1.8m", "feature_size": "30cm", "checker": 1, "joint": 0.012, "rounding": 0.01,
            "veins": 0.25, "mottle": 0.15, "color_tile": "#e2dfd8", "color_grout": "#787670",
        },
        "harlequin": _NEW | {
            "tile": "2.1m", "feature_size": "30cm", "inset": 1, "joint": 0.012, "veins": 0.3, "mottle": 0.2,
            "color_tile": "#b8b8b8", "color_accent": "#161c1a", "color_grout": "#606060",
        },
        "octagon_and_dot": _NEW | {
            "tile": "1.2m", "feature_size": "20cm", "inset": 0.3, "joint": 0.015, "gloss": 0.5,
            "color_tile": "#dedad2", "color_accent": "#6c6862", "color_grout": "#bcb8b0",
        },
        "hexagon": _NEW | {
            "tile": "0.9m", "feature_size": "5cm", "layout": "hexagon", "joint": 0.07, "variance": 0.3,
            "color_tile": "#181c20", "color_grout": "#8c8c84",
        },
        "hexagon_mosaic": _NEW | {
            "tile": "0.8m", "feature_size": "5cm", "layout": "hexagon", "joint": 0.07, "blend": 0.45,
            "variance": 0.25, "color_tile": "#dcd4c4", "color_accent": "#b86c24", "color_grout": "#d8d4cc",
        },
        "dotted_hexagon": _NEW | {
            "tile": "0.6m", "feature_size": "25mm", "layout": "hexagon", "joint": 0.07, "checker": 1,
            "color_tile": "#a8c4d4", "color_accent": "#1c585c", "color_grout": "#c8d0d0",
        },
        "penny_round": _NEW | {
            "tile": "0.4m", "feature_size": "2cm", "layout": "hexagon", "rounding": 1, "joint": 0.08,
            "blend": 0.35, "variance": 0.3, "mottle": 0.3, "color_tile": "#a8c8d0",
            "color_accent": "#5c94a4", "color_grout": "#d0dcdc",
        },
        "herringbone": _NEW | {
            "tile": "1.27m", "feature_size": "75mm", "layout": "herringbone", "aspect": 4, "joint": 0.06,
            "variance": 0.14, "veins": 0.2, "color_tile": "#dcdad6", "color_grout": "#74726e",
        },
        "terracotta": _NEW | {
            "tile": "1.6m", "feature_size": "20cm", "variance": 0.16, "mottle": 0.22, "gloss": 0.15,
            "unevenness": 0.6, "color_tile": "#d08c54", "color_grout": "#c0a888",
        },
        "zellige": _NEW | {
            "tile": "1.6m", "feature_size": "10cm", "joint": 0.025, "variance": 0.35, "mottle": 0.35,
            "unevenness": 1, "color_tile": "#58a8b4", "color_grout": "#70a0a4",
        },
        "azulejo": _NEW | {
            "tile": "0.9m", "ornament": 0.5, "joint": 0.015, "unevenness": 0.5, "color_tile": "#f0f0f4",
            "color_accent": "#2c30a0", "color_grout": "#c8c8d0",
        },
        "marble": _NEW | {
            "tile": "2.4m", "feature_size": "30cm", "aspect": 2, "offset": 0.5, "joint": 0.018,
            "rounding": 0.01, "veins": 0.3, "mottle": 0.14, "color_tile": "#e4e0d6", "color_grout": "#b4b0a4",
        },
        "limestone": {
            "tile": "2.7m", "feature_size": "30cm", "variance": 0.22, "mottle": 0.6, "gloss": 0.2,
            "unevenness": 0.7, "grime": 0.3, "color_tile": "#b8a488", "color_grout": "#6c6050",
        },
        "slate": _NEW | {
            "tile": "2.1m", "feature_size": "30cm", "joint": 0.025, "variance": 0.35, "mottle": 0.8,
            "gloss": 0.35, "unevenness": 0.9, "color_tile": "#3c3e48", "color_grout": "#68665c",
        },
        "grimy": _NEW | {
            "tile": "1.6m", "feature_size": "10cm", "joint": 0.07, "grime": 0.7, "damage": 0.1,
            "color_tile": "#d4dcda", "color_grout": "#8c887c",
        },
        "derelict": _NEW | {
            "tile": "1.2m", "feature_size": "75mm", "aspect": 2, "offset": 0.5, "joint": 0.07, "grime": 0.45,
            "damage": 0.65, "variance": 0.25, "color_tile": "#cc7410", "color_grout": "#8c887c",
        },
        "ceiling": {
            "tile": "3.6m", "feature_size": "60cm", "rounding": 0, "variance": 0.015, "mottle": 0.02,
            "gloss": 0, "unevenness": 0, "grime": 0, "normal_strength": 1, "color_tile": "#f2f2f2",
            "color_grout": "#dadada",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `wall` are in tile widths.
        wall = uv.rescaled(p.rows)
        tile = _laid(p, uv)
        cloud = clouds(own_place(wall, tile.id), 1.3, 6, p.seed + 1, gain=0.72)
        sand = fractal(wall, 9, 4, p.seed + 2, gain=0.9)
        damp = fractal(wall, 0.22, 4, p.seed + 3, gain=0.65)
        face = _fired(p, tile, _riven(p, wall, tile, cloud, sand))
        face = _painted(p, _veined(p, face, tile, cloud), tile)
        grouted = _grouted(p, _chipped(p, _glazed(p, face, tile, cloud, sand), tile, sand), tile, cloud, sand)
        broken = when(p.damage > 0, _broken(p, grouted, tile, wall, sand), grouted)
        return replace(_soiled(p, broken, tile, damp, sand), height_scale=p.normal_strength * 0.035 / p.rows)


class _Tile(NamedTuple):
    """Lengths are in tile widths."""

    id: Field
    local: UV
    border: Field
    """The distance to the middle of the joint."""
    edge: Field
    """The same with the corners rounded off, so it is negative in the gaps that they leave."""
    accent: Value


def _cut(p: Inputs, piece: Piece, alternate: Field) -> _Tile:
    local, long, wide = piece.local.scaled(p.rows), piece.half_width * p.rows, piece.half_height * p.rows
    border = piece.edge * p.rows
    if p.layout == "hexagon":
        edge = minimum(border, mix(border, wide - local.radius, p.rounding))
    else:
        edge = -box(local, long, wide, p.rounding * minimum(long, wide))
    return _Tile(piece.id, local, border, edge, alternate * p.checker)


def _laid(p: Inputs, uv: UV) -> _Tile:
    """A checker closes only over a whole number of its repeats."""
    if p.layout == "hexagon":
        repeat = select(p.checker > 0, 3.0, 1.0) / uv.period[1]
        piece = hexagons(uv, whole(p.rows / repeat) * repeat, p.seed)
        return _cut(p, piece, fract((2 * piece.row + 2 * fract(piece.column / 2) + 0.5) / 3) < 0.3)
    if p.layout == "herringbone":
        piece = lay(uv, "diagonal_herringbone", p.rows, p.seed, aspect=p.aspect)
        return _cut(p, piece, fract(piece.column / 2) > 0.25)
    if p.layout == "modular":
        piece = lay(uv, "ashlar", p.rows, p.seed, aspect=p.aspect)
        return _cut(p, piece, fract((piece.column + piece.row) / 2) > 0.25)
    cells = grid(uv, (p.rows / p.aspect, p.rows), multiple=select(p.checker > 0, 2.0, 1.0))
    piece = bricks(
        uv, 1 / cells.cell_width, 1 / cells.cell_height, p.seed, select(p.inset > 0, 0.0, p.offset)
    )
    tile = _cut(p, piece, fract((piece.column + piece.row) / 2) > 0.25)
    return _with_inset(p, tile, piece, cells.id(rounded(cells.at.u), rounded(cells.at.v), p.seed + 4))


def _with_inset(p: Inputs, tile: _Tile, piece: Piece, corner_id: Field) -> _Tile:
    """Four clipped corners leave room for a diamond."""
    at = piece.local
    corner = at.shifted(-sign(at.u) * piece.half_width, -sign(at.v) * piece.half_height).scaled(p.rows)
    inside = (p.inset * piece.half_height * p.rows - abs(corner.u) - abs(corner.v)) * 0.5**0.5
    clipped = tile._replace(border=minimum(tile.border, -inside), edge=minimum(tile.edge, -inside))
    return select(inside > 0, _Tile(corner_id, corner, inside, inside, 1.0), clipped)


def _riven(p: Inputs, wall: UV, tile: _Tile, cloud: Field, sand: Field) -> Field:
    """A glaze shows soft clouds. Bare stone and clay show flakes, grit and pits as well."""
    face = own_place(wall, tile.id)
    flaked = terraces(3 * facets(face, (0.9, 1.6), 5, p.seed + 10, gain=0.55), 0.05, 8 * wall.footprint) / 3
    pits = pores(face.shifted(0.02 * sand, 0), 11, p.seed + 11, clamp(0.3 + cloud))
    bare = 0.55 * cloud + 0.6 * flaked + 0.5 * sand - pits
    return when(p.gloss < 0.6, mix(bare, cloud, smoothstep(0.3, 0.6, p.gloss)), cloud)


def _fired(p: Inputs, tile: _Tile, cloud: Field) -> Surface:
    """Each tile leaves the kiln in its own shade and a little bowed, and none is set quite level."""
    blended = (random(tile.id, 1) < p.blend) * minimum(random(tile.id, 2, 0.55, 1.3), 1)
    color = mix(p.color_tile, p.color_accent, maximum(tile.accent, blended))
    outlier = 1 + (random(tile.id, 3) < 0.14)
    color = vary(color, tile.id, 0.7 * p.variance * outlier, 0.07 * p.variance)
    figure = p.mottle * random(tile.id, 4, 0.6, 1.4) * (cloud + tilt(tile.local, tile.id, 0.3))
    waves = fractal(own_place(tile.local.scaled(1 / 16), tile.id), 24, 2, p.seed + 5, gain=0.45)
    lie = tilt(tile.local, tile.id, 0.3 / p.aspect) + 0.3 * waves
    return Surface(
        height=0.72 + p.unevenness * lie + 0.09 * (1 - p.gloss) * figure,
        albedo=warm(color, 0.1 * p.mottle * waves) * exp2(1.2 * figure),
        roughness=mix(0.85, 0.05, p.gloss) + 0.04 * cloud + 0.03 * random(tile.id, 5),
        piece=tile.id,
    )


def _veined(p: Inputs, face: Surface, tile: _Tile, cloud: Field) -> Surface:
    """Tiles are sawn from one block and turned at random. Veins are dark in pale stone, and pale in dark."""
    block = own_place(tile.local.rotated(random(tile.id, 6, 0, 6.3)).scaled(1 / 16), tile.id)
    fault = facets(block, (8, 22), 5, p.seed + 6, gain=0.5)
    line = stroke(fault, 0.016 * exp2(3 * cloud), tile.local, 0.03) + 0.3 * smoothstep(0.25, 0, abs(fault))
    mineral = mix(RGB(0.3, 0.29, 0.27), face.albedo * 0.25, smoothstep(0.03, 0.15, face.albedo.luminance))
    return when(p.veins > 0, replace(face, albedo=mix(face.albedo, mineral, p.veins * clamp(line))), face)


def _painted(p: Inputs, face: Surface, tile: _Tile) -> Surface:
    """One eighth of a motif is drawn, and mirrored round the tile's centre."""
    u, v = abs(tile.local.u), abs(tile.local.v)
    eighth = tile.local.at(maximum(u, v), minimum(u, v))
    petals = fractal(eighth.scaled(1 / 8), 44, 2, p.seed + 7, gain=0.35)
    motif = petals + 0.25 * wave(eighth.radius * 3.3, eighth.footprint * 3.3)
    paint = patches(motif, 0.8 * p.ornament, 0.03 + 3 * eighth.footprint)
    return when(p.ornament > 0, replace(face, albedo=mix(face.albedo, p.color_accent, paint)), face)


def _glazed(p: Inputs, face: Surface, tile: _Tile, cloud: Field, sand: Field) -> Surface:
    """Glaze draws back from the edges and gathers just inside them. Iron in the clay freckles it."""
    inside, seen = tile.edge - 0.5 * p.joint, visibility(10 * tile.local.footprint)
    thin = smoothstep(0.045, 0, inside + 0.03 * cloud) - 0.45 * smoothstep(0.2, 0.04, inside + 0.15 * cloud)
    freckles = smoothstep(0.55, 1.0, sand + 0.3 * cloud) * random(tile.id, 8)
    shade = p.gloss * (0.9 * p.unevenness * thin * seen + p.mottle * (0.5 * sand - 5 * freckles))
    return replace(face, height=face.height + 0.012 * p.unevenness * sand, albedo=face.albedo * exp2(shade))


def _chipped(p: Inputs, face: Surface, tile: _Tile, sand: Field) -> Surface:
    """Knocks take the glaze off a few corners and edges. The dirtier the tiles, the more they have had."""
    at = tile.local
    quarter = scramble(tile.id, 9 + (at.u > 0) + 2 * (at.v > 0))
    size = clamp(0.3 * p.grime + 0.2 * p.damage, 0, 0.14) * random(quarter, 1) ** 6
    along = abs(minimum(abs(at.u), abs(at.v)) - random(quarter, 2, 0.15, 0.55))
    depth = size * (1 + 0.45 * sand) - (tile.edge - 0.5 * p.joint) - along * random(quarter, 3, 0.4, 1.1)
    biscuit = Surface(
        height=face.height - 0.1 - 2 * depth + 0.04 * sand,
        albedo=mix(face.albedo, RGB(0.4, 0.35, 0.28), 0.8) * exp2(0.6 * sand),
        roughness=0.9,
    )
    return mix(face, biscuit, fill(-depth, at) * size / (size + at.footprint))


def _grouted(p: Inputs, face: Surface, tile: _Tile, cloud: Field, sand: Field) -> Surface:
    """The glaze rolls off each edge, down to grout that was wiped hollow."""
    texel = tile.local.footprint
    accent = clamp(0.45 * p.checker + 0.85 * p.blend + 0.4 * p.ornament)
    if p.layout == "grid":
        accent = maximum(accent, 0.5 * p.inset**2)
    # A texel on a joint also holds some of the next tile, which is taken to be a typical one.
    typical = Surface(
        height=0.72, albedo=mix(p.color_tile, p.color_accent, accent), roughness=mix(0.87, 0.07, p.gloss)
    )
    face = mix(typical, face, clamp(3 * tile.border / texel) * visibility(0.7 * texel))
    # No tile sits quite in the middle of its place, or square to it.
    askew = random(tile.id, 13, -5, 5) * tile.local.u * tile.local.v / p.aspect
    slop = clamp(0.7 * cloud + 0.4 * sand + tilt(tile.local, tile.id + 1, 1.6 / p.aspect) + askew, -0.8, 1.2)
    half = 0.5 * p.joint * (1 + p.unevenness * slop * clamp(tile.border / p.joint * 4))

    def within(reach: Value, softness: Value = 0.0) -> Field:
        return fill(tile.edge - reach, tile.local, softness) - fill(tile.border + reach, tile.local, softness)

    coarse = sand * minimum(0.2 + 1.5 * p.unevenness, 1)
    grout = Surface(height=0.36 + 0.07 * coarse, albedo=p.color_grout * exp2(0.7 * coarse), roughness=0.92)
    shoulder = 0.17 * within(half + 0.012, 0.035) + 0.2 * p.unevenness * within(half + 0.03, 0.11)
    gap = mix(p.joint * (1 + 1 / p.aspect), within(half), visibility(texel))
    return mix(replace(face, height=face.height - shoulder), grout, gap)


def _broken(p: Inputs, tiled: Surface, tile: _Tile, wall: UV, sand: Field) -> Surface:
    """Tiles let go where the wall is damp, whole or along a straight break, and bare the combed adhesive."""
    hold = (
        random(tile.id, 7, -0.4, 0.4)
        + tilt(tile.local, tile.id, 0.4)
        + 0.05 * facets(wall, 2.5, 2, p.seed + 9)
    )
    loose = 0.85 * fractal(wall, 0.16, 2, p.seed + 3, gain=0.6) + hold * clamp(
        3 * tile.border / tile.local.footprint
    )
    lost = patches(loose, 0.55 * p.damage, 0.004 + 0.3 * wall.footprint)
    skim = clouds(wall, 0.6, 5, p.seed + 8, gain=0.75)
    comb = wave(tile.local.v * 7 + 2 * skim, wall.footprint * 7) * smoothstep(0, 0.2, skim)
    color = RGB(0.17, 0.16, 0.135) * exp2(0.7 * skim + 0.5 * sand + 0.12 * comb)
    return mix(
        tiled,
        Surface(height=0.14 + 0.07 * comb + 0.1 * skim + 0.04 * sand, albedo=color, roughness=0.95),
        lost,
    )


def _soiled(p: Inputs, tiled: Surface, tile: _Tile, damp: Field, sand: Field) -> Surface:
    """A cloth cleans the middle of a tile and pushes the dirt to its joints."""
    beside = stroke(tile.border, 0.5 * p.joint + 0.02 + 0.04 * p.grime, tile.local, 0.03 + 0.15 * p.grime)
    dirt = p.grime * clamp(beside * (0.9 + 2.2 * damp + 0.8 * sand) + 0.5 * maximum(damp + 0.4 * sand, 0))
    color = tiled.albedo * mix(RGB(1, 1, 1), RGB(0.3, 0.24, 0.16), dirt)
    return replace(tiled, albedo=color, roughness=mix(tiled.roughness, 0.9, dirt))
