"""The green skin between a leaf's main veins, and its stalk, whatever the leaf's shape."""

from dataclasses import dataclass, replace

from texelier.catalog.parts.cutouts import overlay
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import Site, bricks, dome, fill, noise, scatter, spots, stroke, visibility, warm
from texelier.recipes import Surface

_LEAF_CELLS = (256.0, 256.0)
"""More cells than any leaf holds, so that they never repeat on one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Blade:
    """What a leaf's shape tells its skin. Lengths are in blade lengths."""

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


def _walls(at: UV, seed: Value) -> Field:
    """Roughly the distance to the walls of cells that are 1 across, from the four nearest sites."""

    def keep_two(site: Site, nearest: tuple[Value, Value]) -> tuple[Value, Value]:
        squared = site.local.u**2 + site.local.v**2
        return minimum(nearest[0], squared), minimum(nearest[1], maximum(nearest[0], squared))

    start: tuple[Value, Value] = (9.0, 9.0)
    first, second = scatter(replace(at, period=_LEAF_CELLS), 1, seed, keep_two, start, jitter=0.8, span=2)
    return 0.52 * to_float(second - first)


def _line(distance: Field, width: Value, at: UV) -> Field:
    """A soft line, which spreads and fades where it is thinner than a texel."""
    per_spread = 1 / (at.footprint + 0.04)
    return clamp(1 - distance * per_spread) * minimum(width * per_spread, 1.0)


def _vein_color(green: RGB) -> RGB:
    return green * RGB(1.0, 0.95, 0.45) + RGB(0.1, 0.1, 0.02)


def leaf_skin(
    blade: Blade,
    seed: Value,
    base: RGB,
    edge: RGB,
    *,
    venules: Value = 0.5,
    grain: Value = 0.3,
    blemishes: Value = 0.0,
) -> Surface:
    """A leaf's face, coloured `base` and fading to `edge` at the margin. The amounts run from 0 to 1."""
    at = blade.at
    mottle, grit = blade.mottle, noise(at, 120, scramble(seed, -1))
    mesh = blade.mesh.shifted(0.16 * mottle, 0.035 * grit - 0.12 * mottle)
    fine = mesh.scaled(2.3, 2.9).shifted(0.45 * grit + mottle, mottle - 0.3 * grit)
    # The finest cells are so small that a brick bond, once it is bent, passes for them.
    walls, fine_walls = _walls(mesh, seed), bricks(replace(fine, period=_LEAF_CELLS), 1, 1, seed).edge
    coarse_net = _line(walls, 0.042 + 0.025 * mottle, blade.mesh) * venules
    fine_net = _line(fine_walls, 0.1, fine) * grain
    # The skin puckers up between veins of every order.
    quilt = 1 - (1 - clamp(blade.from_veins * 22)) ** 2
    pucker = (1 - (1 - clamp(walls * 3.3)) ** 2 - 0.6) * visibility(mesh.footprint * 2) * venules * quilt
    pebbling = (minimum(fine_walls, 0.25) - 0.15) * visibility(fine.footprint * 2) * grain

    # Green is deepest along the veins, and drains first from the margin.
    green = warm(base * RGB(0.52, 0.68, 0.25), 0.2 * blade.drift + 0.1 * pucker)
    green *= 0.87 + 0.13 * quilt + 0.2 * blade.drift + 0.1 * mottle + (0.07 + 0.2 * grain) * grit
    reach = 0.04 + 0.055 * blade.drift + 0.02 * mottle + 0.03 * pucker + 0.008 * grit
    faded = smoothstep(-0.045, 0.075, reach - blade.from_margin) * (0.35 + 0.55 * quilt)
    color = mix(green, edge * (0.85 + 0.15 * grit), faded)
    pale = _vein_color(base)
    halo = 0.16 * clamp(1 - blade.from_veins * 70)
    color = mix(color, pale, clamp(0.85 * coarse_net + 0.8 * fine_net + halo))
    color = mix(color, pale * (1.1 + 0.15 * grit), 0.9 * blade.veins)
    rim = smoothstep(0.007, -0.002, blade.from_margin - 0.004 * mottle)
    color = mix(color, warm(edge, 0.1) * 0.7, 0.7 * rim)

    spot = spots(at.shifted(0.012 * mottle, 0.004 * grit), 11, scramble(seed, -2))
    size = (random(spot.id) + 0.25 * blade.drift - 1.15 + 0.9 * blemishes) * minimum(blemishes * 8, 1)
    radius = minimum(0.035 + 0.3 * size * size, 0.12) * clamp(size * 20)
    out = spot.local.radius - radius * (1 + 0.5 * grit)
    yellowed = mix(color, edge, 0.6 * smoothstep(radius + 0.01, 0, out))
    scarred = mix(yellowed, RGB(0.075, 0.04, 0.018), 0.85 * fill(out, spot.local, 0.02))
    relief = 0.06 * quilt + 0.03 * pucker + 0.035 * pebbling + 0.008 * mottle + 0.012 * blade.veins
    return Surface(
        height=blade.form + relief,
        albedo=when(size > 0, scarred, color),
        roughness=0.55 + 0.06 * mottle + 0.08 * grit + 0.12 * faded + 0.1 * coarse_net,
    )


def leaf_stalk(blade: Surface, at: UV, base: RGB, length: Value, half_width: Value) -> Surface:
    """`blade` on a stalk that ends at the origin and starts, thicker and browner, `length` above it."""
    back = clamp(-at.v / maximum(length, 1e-3))
    width = half_width * (0.8 + 0.2 * back + 0.5 * back**6) * smoothstep(0.1, -0.01, at.v)
    pale = _vein_color(base)
    round_ = dome(1 - abs(at.u) / (width + 1e-4))
    stalk = Surface(
        height=0.3 + 3 * width * round_,
        albedo=mix(pale, warm(pale, 0.4) * 0.4, back) * (0.8 + 0.25 * round_),
        roughness=0.5,
        alpha=stroke(at.u, width, at) * fill(-length - at.v, at),
    )
    return when((abs(at.u) < 1.5 * half_width + at.footprint) & (at.v < 0.1), overlay(blade, stalk), blade)
