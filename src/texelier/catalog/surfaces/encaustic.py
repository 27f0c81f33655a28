from typing import Literal, NamedTuple

from texelier.catalog.parts.steady import steady
from texelier.catalog.parts.stone import bedded, lean, mortar, own_place
from texelier.field import (
    RGB,
    UV,
    Field,
    exp2,
    fract,
    hypot,
    maximum,
    minimum,
    mix,
    select,
    smoothstep,
    to_float,
)
from texelier.field.expression import steady_floor
from texelier.patterns import box, bricks, circle, dome, fill, fractal, noise, saturate, vary, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Encaustic(SurfaceRecipe):
    """Glazed floor tiles in two colours, inlaid with a rosette and set in grout."""

    seed: int = param.seed(47)
    scale: int = param.integer(5, 1, 12, "Tiles across. A checkerboard rounds it up to an even number.")
    pattern: Literal["checkerboard", "octagon", "diamond"] = param.choice(
        "octagon", "How the tiles are laid."
    )
    grout_width: float = param.number(0.06, 0.01, 0.2, "Width of the joints, as a share of a tile.")
    glaze_roughness: float = param.number(0.04, 0, 0.15, "How wavy and dull the glaze is.")
    ornament: float = param.number(1.0, 0, 1, "Strength of the inlaid pattern. 0 gives plain tiles.")
    color_a: Color = param.color(0.72, 0.38, 0.22, "Colour of the main tiles.")
    color_b: Color = param.color(0.22, 0.35, 0.65, "Colour of the other tiles.")
    color_grout: Color = param.color(0.82, 0.8, 0.75, "Colour of the grout.")
    normal_strength: float = param.normal_strength(3.0)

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
        count, seed = 2 * whole(p.scale / 2) if p.pattern == "checkerboard" else whole(p.scale), p.seed
        tile = _lay(uv, count, seed, p.pattern)
        tile = tile._replace(id=steady(tile.id), second=steady_floor(to_float(tile.second)) > 0)
        own = own_place(uv, tile.id)
        cloud = fractal(own, count * 2.2, 2, seed + 1)
        skin = fractal(uv, count * 11, 2, seed + 2, gain=0.7)
        grain = noise(uv, count * 56, seed + 3)

        # Lengths are in tiles.
        local = tile.local
        inside = tile.edge - 0.33 * p.grout_width + lean(local, tile.id, 0.012) + 0.003 * skin + 0.004 * cloud
        chip = fill(inside + 0.018 - 0.075 * cloud - 0.04 * skin, local)
        pale, dark = _rosette(local.shifted(0.004 * cloud, 0.003 * skin).scaled(1 / tile.reach))
        pale, dark = (
            mask * p.ornament * (1 - 0.6 * smoothstep(0.2, 0.9, skin + 0.5 * grain)) for mask in (pale, dark)
        )
        ground, other = select(tile.second, (p.color_b, p.color_a), (p.color_a, p.color_b))
        # Cream slip would not show on a pale tile, which is inlaid with the other colour instead.
        slip = mix(RGB(0.72, 0.62, 0.44), other * 0.7, smoothstep(0.55, 0.7, ground.luminance))
        body = saturate(ground, 1.2) * (0.4 + 0.4 * ground.luminance)
        color = mix(mix(body, saturate(other, 1.2) * 0.3, dark), slip, pale)
        # Glaze pools in hollows and runs thin over the shoulder, where the clay shows through.
        shoulder = dome(inside / 0.045)
        color = vary(color, tile.id, 0.24, 0.04) * exp2(0.28 * cloud + 0.16 * skin + 0.2 * grain)
        color = mix(
            color, RGB(0.5, 0.36, 0.25) * (1 + 0.4 * grain), maximum(0.5 * (1 - shoulder), 0.85 * chip)
        )
        scuffed = smoothstep(0, 0.8, skin * 0.6 - cloud)
        wavy = 0.3 + 12 * p.glaze_roughness
        top = 0.72 + lean(local, tile.id, 0.2) + wavy * (0.1 * cloud + 0.012 * skin) - 0.02 * (pale + dark)
        glazed = Surface(
            height=mix(0.3, top, shoulder) + chip * (0.04 * grain - 0.12),
            albedo=color,
            roughness=mix(0.1 + 2 * p.glaze_roughness + 0.2 * scuffed + 0.08 * pale, 0.85, chip),
            height_scale=p.normal_strength * 0.02 / count,
        )
        grout = mortar(p.color_grout * exp2(-0.5 * smoothstep(-0.02, 0.005, inside)), 0.32, skin, grain)
        return bedded(glazed, grout, inside, local)


class _Tile(NamedTuple):
    id: Field
    local: UV
    edge: Field
    reach: Field
    """The distance from the tile's centre to its sides."""
    second: Field
    """Whether it has the second colour."""


def _lay(uv: UV, count: Field, seed: Field, pattern: str) -> _Tile:
    main = bricks(uv, count, count, seed, 0)
    local = main.local.scaled(count)
    if pattern == "checkerboard":
        return _Tile(
            main.id,
            local,
            -box(local, 0.5, 0.5, 0.04),
            to_float(0.5),
            fract((main.column + main.row) / 2) > 0.25,
        )
    # Diamonds are octagons whose corner squares have grown until they touch.
    diagonal = 0.5**0.5
    reach = 0.5 if pattern == "octagon" else diagonal / 2
    corner = bricks(uv.shifted(0.5 / count, 0.5 / count), count, count, seed + 1, 0)
    cut = reach - (abs(local.u) + abs(local.v)) * diagonal
    second = cut < 0
    turned = select(second, corner.local.scaled(count), local).along(diagonal, diagonal)
    edge = select(second, -cut, minimum(cut, main.edge * count))
    return _Tile(
        select(second, corner.id, main.id), turned, edge, select(second, diagonal - reach, reach), second
    )


def _rosette(uv: UV) -> tuple[Field, Field]:
    """Masks for the pale and the dark inlay of a tile that reaches to ±1."""
    # One eighth of the pattern, mirrored: u runs along an axis, and `slant.u` along a diagonal.
    at = uv.at(maximum(abs(uv.u), abs(uv.v)), minimum(abs(uv.u), abs(uv.v)))
    slant = at.along(0.5**0.5, 0.5**0.5)

    def petal(frame: UV, middle: float, half_length: float, half_width: float) -> Field:
        radius = (half_length**2 + half_width**2) / (2 * half_width)
        return hypot(frame.u - middle, abs(frame.v) + radius - half_width) - radius

    quatrefoil = circle(at.shifted(-0.37, 0), 0.39)
    pale = minimum(petal(at, 0.39, 0.25, 0.11), abs(quatrefoil) - 0.028, circle(at, 0.06))
    dark = minimum(
        petal(slant, 0.3, 0.17, 0.06), abs(quatrefoil + 0.075) - 0.02, circle(slant.shifted(-0.72, 0), 0.07)
    )
    return fill(pale, uv, 0.01), fill(dark, uv, 0.01)
