"""The green skin between a leaf's main veins, whatever the leaf's shape."""

from dataclasses import dataclass

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3, ROOT_5
from texelier.patterns import fill, noise, spots, stroke, visibility, warm
from texelier.recipes import Inputs, Surface


@dataclass(frozen=True, eq=False, kw_only=True)
class Blade:
    """What a leaf's shape tells its tissue. Lengths are in blade lengths."""

    at: UV
    mesh: UV
    """Coordinates that follow the side veins, in which the cells between venules are about 1 across."""
    veins: Field
    """How much of the texel the midrib and side veins cover."""
    from_veins: Field
    from_margin: Field
    form: Field
    """The height of the large folds."""
    drift: Field
    """Broad signed noise, which the shape has already paid for."""


def _net(at: UV, seed: Value) -> Field:
    """The distance to the walls of small cells, from four sites where `cells` reads 25. It does not tile."""
    first, second = to_float(9), to_float(9)
    for row in (floor(at.v - 0.5), floor(at.v - 0.5) + 1):
        u = at.u + fract(row * 0.5)
        for column in (floor(u - 0.5), floor(u - 0.5) + 1):
            bits = (to_int(column) * GOLDEN ^ to_int(row) * ROOT_2 + scramble(seed)) * ROOT_5
            across = u - column - 0.5 - to_float(bits) * (0.8 * 2.0**-32)
            down = at.v - row - 0.5 - to_float((bits ^ bits >> 15) * ROOT_3) * (0.7 * 2.0**-32)
            squared = across * across + down * down
            first, second = minimum(first, squared), minimum(second, maximum(first, squared))
    return 0.5 * (sqrt(second) - sqrt(first))


def vein_color(green: RGB) -> RGB:
    return green * RGB(1.0, 0.95, 0.45) + RGB(0.1, 0.1, 0.02)


def tissue(p: Inputs, blade: Blade, venules: Value, grain: Value) -> Surface:
    """Reads `seed`, `color_base`, `color_edge` and `blemishes`. `venules` and `grain` run from 0 to 1."""
    at = blade.at
    mottle, speckle = noise(at, 19, p.seed + 11), noise(at, 120, p.seed + 12)
    mesh = blade.mesh.shifted(0.16 * mottle, 0.035 * speckle - 0.12 * mottle)
    fine = at.shifted(0.003 * speckle, 0.006 * mottle).scaled(62)
    walls, fine_walls = _net(mesh, p.seed), _net(fine, p.seed + 1)
    coarse_net = stroke(walls, 0.02 + 0.012 * mottle, mesh, 0.02) * venules
    fine_net = stroke(fine_walls, 0.05, fine, 0.05) * grain
    # The skin puckers up between veins of every order.
    quilt = 1 - (1 - clamp(blade.from_veins * 22)) ** 2
    pucker = (1 - (1 - clamp(walls * 3.3)) ** 2 - 0.6) * visibility(mesh.footprint * 2) * venules * quilt
    pebbling = (minimum(fine_walls, 0.25) - 0.15) * visibility(fine.footprint * 2) * grain

    # Green is deepest along the veins, and drains first from the margin.
    green = warm(p.color_base * RGB(0.52, 0.68, 0.25), 0.2 * blade.drift + 0.1 * pucker)
    green *= exp2(0.25 * blade.drift + 0.12 * mottle + (0.1 + 0.3 * grain) * speckle - 0.2 * (1 - quilt))
    reach = 0.04 + 0.055 * blade.drift + 0.02 * mottle + 0.03 * pucker + 0.008 * speckle
    faded = smoothstep(-0.045, 0.075, reach - blade.from_margin) * (0.35 + 0.55 * quilt)
    color = mix(green, p.color_edge * (0.85 + 0.15 * speckle), faded)
    pale = vein_color(p.color_base)
    halo = 0.16 * clamp(1 - blade.from_veins * 70)
    color = mix(color, pale, clamp(0.85 * coarse_net + 0.8 * fine_net + halo))
    color = mix(color, pale * (1.1 + 0.15 * speckle), 0.9 * blade.veins)
    rim = smoothstep(0.007 + 0.006 * mottle, -0.002, blade.from_margin)
    color = mix(color, warm(p.color_edge, 0.1) * 0.7, 0.7 * rim)

    spot = spots(at.shifted(0.012 * mottle, 0.004 * speckle), 11, p.seed + 13, 0.5)
    size = (random(spot.id) + 0.25 * blade.drift - 1.15 + 0.9 * p.blemishes) * minimum(p.blemishes * 8, 1)
    radius = minimum(0.035 + 0.3 * size * size, 0.12) * clamp(size * 20)
    out = spot.local.radius - radius * (1 + 0.5 * speckle)
    yellowed = mix(color, p.color_edge, 0.6 * smoothstep(radius + 0.01, 0, out))
    scarred = mix(yellowed, RGB(0.075, 0.04, 0.018), 0.85 * fill(out, spot.local, 0.02))
    relief = 0.06 * quilt + 0.03 * pucker + 0.035 * pebbling + 0.008 * mottle + 0.012 * blade.veins
    return Surface(
        height=blade.form + relief,
        albedo=when(size > 0, scarred, color),
        roughness=0.55 + 0.06 * mottle + 0.08 * speckle + 0.12 * faded + 0.1 * coarse_net,
    )
