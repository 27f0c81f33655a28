"""The green skin between a leaf's main veins, whatever the leaf's shape."""

from dataclasses import dataclass

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import speckle
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    scramble,
    smoothstep,
    to_float,
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3, ROOT_5
from texelier.patterns import fill, visibility, warm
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
    mottle: Field
    """The same, about 19 to a blade's length."""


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
    # Neighbouring sites are about a cell apart.
    return 0.52 * (second - first)


def _fine_net(at: UV) -> Field:
    """As `_net`, for cells so small that a brick bond, once it is bent, passes for them."""
    across = at.u + 0.5 * floor(at.v)
    return 0.5 - maximum(abs(across - floor(across) - 0.5), abs(at.v - floor(at.v) - 0.5))


def _line(distance: Field, width: Value, at: UV) -> Field:
    """A soft line, which spreads and fades where it is thinner than a texel."""
    per_spread = 1 / (at.footprint + 0.04)
    return clamp(1 - distance * per_spread) * minimum(width * per_spread, 1.0)


def vein_color(green: RGB) -> RGB:
    return green * RGB(1.0, 0.95, 0.45) + RGB(0.1, 0.1, 0.02)


def tissue(p: Inputs, blade: Blade, venules: Value, grain: Value) -> Surface:
    """Reads `seed`, `color_base`, `color_edge` and `blemishes`. `venules` and `grain` run from 0 to 1."""
    at = blade.at
    mottle, grit = blade.mottle, speckle(at, 150, p.seed)
    mesh = blade.mesh.shifted(0.16 * mottle, 0.035 * grit - 0.12 * mottle)
    fine = mesh.scaled(2.3, 2.9).shifted(0.45 * grit + mottle, mottle - 0.3 * grit)
    walls, fine_walls = _net(mesh, p.seed), _fine_net(fine)
    coarse_net = _line(walls, 0.042 + 0.025 * mottle, blade.mesh) * venules
    fine_net = _line(fine_walls, 0.1, fine) * grain
    # The skin puckers up between veins of every order.
    quilt = 1 - (1 - clamp(blade.from_veins * 22)) ** 2
    pucker = (1 - (1 - clamp(walls * 3.3)) ** 2 - 0.6) * visibility(mesh.footprint * 2) * venules * quilt
    pebbling = (minimum(fine_walls, 0.25) - 0.15) * visibility(fine.footprint * 2) * grain

    # Green is deepest along the veins, and drains first from the margin.
    green = warm(p.color_base * RGB(0.52, 0.68, 0.25), 0.2 * blade.drift + 0.1 * pucker)
    green *= 0.87 + 0.13 * quilt + 0.2 * blade.drift + 0.1 * mottle + (0.07 + 0.2 * grain) * grit
    reach = 0.04 + 0.055 * blade.drift + 0.02 * mottle + 0.03 * pucker + 0.008 * grit
    faded = smoothstep(-0.045, 0.075, reach - blade.from_margin) * (0.35 + 0.55 * quilt)
    color = mix(green, p.color_edge * (0.85 + 0.15 * grit), faded)
    pale = vein_color(p.color_base)
    halo = 0.16 * clamp(1 - blade.from_veins * 70)
    color = mix(color, pale, clamp(0.85 * coarse_net + 0.8 * fine_net + halo))
    color = mix(color, pale * (1.1 + 0.15 * grit), 0.9 * blade.veins)
    rim = smoothstep(0.007, -0.002, blade.from_margin - 0.004 * mottle)
    color = mix(color, warm(p.color_edge, 0.1) * 0.7, 0.7 * rim)

    plot = at.shifted(0.012 * mottle, 0.004 * grit).scaled(11)
    spot = (to_int(floor(plot.u)) * GOLDEN ^ to_int(floor(plot.v)) * ROOT_2 + scramble(p.seed)) * ROOT_5
    local = plot.at(fract(plot.u) - dice(spot, 3, 0.25, 0.75), fract(plot.v) - dice(spot, 2, 0.25, 0.75))
    size = (dice(spot, 4) + 0.25 * blade.drift - 1.15 + 0.9 * p.blemishes) * minimum(p.blemishes * 8, 1)
    radius = minimum(0.035 + 0.3 * size * size, 0.12) * clamp(size * 20)
    out = local.radius - radius * (1 + 0.5 * grit)
    yellowed = mix(color, p.color_edge, 0.6 * smoothstep(radius + 0.01, 0, out))
    scarred = mix(yellowed, RGB(0.075, 0.04, 0.018), 0.85 * fill(out, local, 0.02))
    relief = 0.06 * quilt + 0.03 * pucker + 0.035 * pebbling + 0.008 * mottle + 0.012 * blade.veins
    return Surface(
        height=blade.form + relief,
        albedo=when(size > 0, scarred, color),
        roughness=0.55 + 0.06 * mottle + 0.08 * grit + 0.12 * faded + 0.1 * coarse_net,
    )
