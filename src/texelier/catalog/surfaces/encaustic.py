from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import Outline, bedded, mortar, outline
from texelier.field import (
    RGB,
    UV,
    Field,
    exp2,
    floor,
    fract,
    hypot,
    maximum,
    minimum,
    mix,
    random,
    select,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import (
    Grid,
    Piece,
    circle,
    facets,
    fill,
    fractal,
    grid,
    noise,
    own_place,
    patches,
    saturate,
    stroke,
    tilt,
    vary,
    visibility,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_DIAGONAL = 0.5**0.5


class Encaustic(SurfaceRecipe):
    """Glazed floor tiles in two colours, inlaid with a rosette and set in grout."""

    seed: int = param.seed(47)
    scale: int = param.integer(
        5,
        1,
        12,
        "Tiles across. A checkerboard rounds it up to an even number.",
        limit=256,
        label="Tiles across",
    )
    pattern: Literal["checkerboard", "octagon", "diamond"] = param.choice(
        "octagon", "How the tiles are laid."
    )
    grout_width: float = param.number(0.06, 0.01, 0.2, "Width of the joints, as a share of a tile.")
    glaze_roughness: float = param.number(0.04, 0, 0.15, "How wavy and dull the glaze is.", limit=0.4)
    ornament: float = param.number(1.0, 0, 1, "Strength of the inlaid pattern. 0 gives plain tiles.")
    color_a: Color = param.color(0.72, 0.38, 0.22, "Colour of the main tiles.")
    color_b: Color = param.color(0.22, 0.35, 0.65, "Colour of the other tiles.")
    color_grout: Color = param.color(0.82, 0.8, 0.75, "Colour of the grout.")
    normal_strength: float = param.normal_strength(3.0)
    feature_size: float = param.feature_size(
        "15cm",
        "Width of a tile, with its joint.",
        count=lambda p: p.scale + p.scale % 2 * (p.pattern == "checkerboard"),
    )

    revision = 2
    tags = param.tags("tile floor pattern ceramic")
    presets = {
        "victorian": {
            "scale": 6,
            "ornament": 0,
            "grout_width": 0.025,
            "color_a": (0.85, 0.81, 0.72),
            "color_b": (0.035, 0.035, 0.04),
            "color_grout": (0.3, 0.28, 0.25),
        },
        "azulejo": {
            "scale": 4,
            "pattern": "checkerboard",
            "grout_width": 0.025,
            "glaze_roughness": 0.08,
            "color_a": (0.88, 0.87, 0.8),
            "color_b": (0.04, 0.12, 0.45),
        },
        "abbey": {
            "scale": 3,
            "pattern": "diamond",
            "grout_width": 0.04,
            "glaze_roughness": 0.15,
            "color_a": (0.4, 0.13, 0.07),
            "color_b": (0.09, 0.13, 0.08),
            "color_grout": (0.42, 0.37, 0.28),
            "weathering": {"crevice_dirt": {"amount": 0.6, "gravity": 0}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        traffic = noise(uv, 0.4 * p.scale, p.seed + 1)
        # Lines that were laid by eye are never quite straight.
        by_eye = uv.shifted(0.012 * traffic / p.scale, 0.02 * traffic / p.scale)
        squares = grid(by_eye, p.scale, multiple=2 if p.pattern == "checkerboard" else 1)
        # Lengths from here on are in tiles.
        tile, is_second = _laid(p, squares)
        own = own_place(squares.at, tile.id)
        grain = _Grain(
            traffic,
            cloud=fractal(own, 1.8, 2, p.seed + 2),
            broken=facets(own, 7, 2, p.seed + 3, gain=0.7),
            sand=noise(own, 50, p.seed + 4),
        )
        edge = outline(
            tile,
            1,
            0.6 * (grain.broken + grain.cloud),
            joint=0.6 * p.grout_width,
            bevel=0.022,
            slop=0.6,
            chips=0.035 + 0.3 * p.glaze_roughness,
            cracked=0.04 + p.glaze_roughness,
        )
        glazed = _walked_on(p, _inlaid(p, tile, is_second, edge, grain), tile, edge, grain)
        grubby = p.color_grout * exp2(0.55 * grain.traffic - 0.9)
        grout = mortar(squares.at, 1.5, p.seed, grubby, 0.4 + 0.1 * grain.traffic)
        return bedded(
            glazed, when(edge.inside < 0.1, grout, replace(glazed, height=-1)), edge.inside, edge.local
        )


class _Grain(NamedTuple):
    """Signed noise, from coarse to fine. Only `traffic` crosses the joints."""

    traffic: Field
    cloud: Field
    broken: Field
    sand: Field


def _square(squares: Grid, shift: float, seed: Field) -> Piece:
    at = squares.at.shifted(shift, shift)
    column, row, half = floor(at.u), floor(at.v), to_float(0.5)
    local = UV(at.u - column - 0.5, at.v - row - 0.5, at.du, at.dv)
    edge = 0.5 - maximum(abs(local.u), abs(local.v))
    return Piece(squares.id(column, row, seed), local, half, half, edge, column, row)


def _laid(p: Inputs, squares: Grid) -> tuple[Piece, Field]:
    """The tile, and whether it has the second colour. Diamonds are octagons whose corners have met."""
    main = _square(squares, 0, p.seed)
    if p.pattern == "checkerboard":
        return main, fract((main.column + main.row) / 2) > 0.25

    def turned(piece: Piece, half: float, edge: Field) -> Piece:
        size = to_float(half)
        return replace(
            piece, local=piece.local.along(_DIAGONAL, _DIAGONAL), half_width=size, half_height=size, edge=edge
        )

    reach = 0.5 if p.pattern == "octagon" else _DIAGONAL / 2
    cut = reach - (abs(main.local.u) + abs(main.local.v)) * _DIAGONAL
    corner = turned(_square(squares, 0.5, p.seed + 1), _DIAGONAL - reach, -cut)
    return select(cut < 0, corner, turned(main, reach, minimum(cut, main.edge))), cut < 0


def _inlaid(p: Inputs, tile: Piece, is_second: Field, edge: Outline, grain: _Grain) -> Surface:
    """A stamp, never quite centred, presses the pattern in. Slip fills it, and glaze covers all."""
    stamped = edge.local.along(1, random(tile.id, 1, -0.02, 0.02))
    stamped = stamped.shifted(random(tile.id, 2, -0.008, 0.008) + 0.004 * grain.broken, 0.008 * grain.cloud)
    thin = smoothstep(
        0.1, 0.9, 0.6 * grain.broken - grain.cloud + 0.4 * grain.sand + random(tile.id, 3, -0.4, 0.3)
    )
    pale, dark = (
        mask * p.ornament * (1 - 0.7 * thin) for mask in _rosette(stamped.scaled(1 / tile.half_width))
    )
    ground, other = select(is_second, (p.color_b, p.color_a), (p.color_a, p.color_b))
    # Cream slip would not show on a pale tile, which is inlaid with the other colour instead.
    slip = mix(RGB(0.66, 0.57, 0.4), other * 0.7, smoothstep(0.55, 0.7, ground.luminance))
    body = saturate(ground, 1.1) * (0.36 + 0.45 * ground.luminance)
    color = mix(mix(body, saturate(other, 1.1) * 0.28, dark), slip, pale)
    color = vary(color, tile.id, 0.2 + 0.3 * smoothstep(0.8, 0.9, random(tile.id, 4)), 0.05)
    wavy = (0.3 + 12 * p.glaze_roughness) * (0.1 * grain.cloud + 0.01 * grain.broken)
    return Surface(
        height=0.72 + tilt(edge.local, tile.id, 0.2) + wavy - 0.02 * (pale + dark) - 0.3 * edge.shoulder,
        albedo=color * exp2(0.25 * grain.cloud + 0.18 * grain.broken + 0.2 * grain.sand),
        roughness=0.1 + 2 * p.glaze_roughness + 0.08 * pale + 0.06 * random(tile.id, 5),
        height_scale=p.normal_strength * 0.012 / p.scale,
        piece=tile.id,
    )


def _walked_on(p: Inputs, glazed: Surface, tile: Piece, edge: Outline, grain: _Grain) -> Surface:
    """Feet dull the glaze and wear through to the clay, first at the edges. Dirt darkens what they bare."""
    trodden = (
        0.4 * (grain.traffic + grain.sand)
        + 0.6 * (grain.cloud + grain.broken)
        + random(tile.id, 6, -0.3, 0.2)
    )
    trodden = 0.9 * trodden + 0.5 * smoothstep(0.05, 0, edge.inside)
    scuffed = patches(trodden, 0.3, 0.45)
    bare = maximum(0.7 * patches(trodden, 0.002 + 2.5 * p.glaze_roughness**2, 0.08), edge.scar)
    color = mix(glazed.albedo, RGB(0.32, 0.29, 0.24), 0.1 * scuffed)
    color = mix(
        color, RGB(0.36, 0.26, 0.18) * exp2(0.7 * grain.sand), maximum(0.85 * bare, 0.5 * edge.shoulder)
    )
    return replace(
        glazed,
        height=glazed.height + bare * (0.03 * grain.sand - 0.04) - 5 * edge.chip - 0.1 * edge.crack,
        albedo=color * (1 - 0.65 * edge.crack),
        roughness=mix(glazed.roughness + 0.25 * scuffed, 0.85, bare),
    )


def _rosette(uv: UV) -> tuple[Field, Field]:
    """Masks for the pale and the dark inlay of a tile that reaches to ±1."""
    # One eighth of the pattern, mirrored: u runs along an axis, and `slant.u` along a diagonal.
    at = uv.at(maximum(abs(uv.u), abs(uv.v)), minimum(abs(uv.u), abs(uv.v)))
    slant = at.along(_DIAGONAL, _DIAGONAL)

    def petal(frame: UV, middle: float, half_length: float, half_width: float) -> Field:
        radius = (half_length**2 + half_width**2) / (2 * half_width)
        return hypot(frame.u - middle, abs(frame.v) + radius - half_width) - radius

    quatrefoil = circle(at.shifted(-0.37, 0), 0.39)
    pale = fill(minimum(petal(at, 0.39, 0.25, 0.11), circle(at, 0.06)), uv, 0.01)
    dark = fill(minimum(petal(slant, 0.3, 0.17, 0.06), circle(slant.shifted(-0.72, 0), 0.07)), uv, 0.01)
    pale = maximum(pale, stroke(quatrefoil, 0.028, uv, 0.01))
    dark = maximum(dark, stroke(quatrefoil + 0.075, 0.02, uv, 0.01))
    # From afar it is a disc of its mean colour.
    disc = fill(circle(uv, 0.78), uv)
    return mix((0.3 * disc, 0.15 * disc), (pale, dark), visibility(1.8 * uv.footprint))
