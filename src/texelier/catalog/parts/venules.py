"""The nets of small veins that fill a leaf's blade."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from texelier.field import UV, Field, Value, clamp, maximum, minimum, random, scramble, select, to_float
from texelier.patterns import Site, bricks, noise, scatter, visibility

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


class Tissue(NamedTuple):
    net: Field
    """How much of the texel the venules cover."""
    patchwork: Field
    """Signed, and level within each cell of the net. Colour changes a cell at a time."""
    quilt: Field
    """0 on the main veins, rising to 1 between them."""
    grit: Field
    relief: Field


def _cells(at: UV, seed: Value) -> tuple[Field, Field]:
    """For cells that are 1 across: roughly the distance to their walls, and a signed number for each."""
    Nearest = tuple[Value, Value, Value]

    def keep_two(site: Site, nearest: Nearest) -> Nearest:
        (first, second, own), squared = nearest, site.local.u**2 + site.local.v**2
        own = select(squared < first, site.id, own)
        return minimum(first, squared), minimum(second, maximum(first, squared)), own

    start: Nearest = (9.0, 9.0, 0)
    first, second, own = scatter(replace(at, period=_LEAF_CELLS), 1, seed, keep_two, start, 0.85, span=2)
    return 0.52 * to_float(second - first), random(own, 0, -1, 1) * visibility(at.footprint)


def _line(distance: Field, width: Value, at: UV) -> Field:
    """A soft line, which spreads and fades where it is thinner than a texel."""
    per_spread = 1 / (at.footprint + 0.04)
    return clamp(1 - distance * per_spread) * minimum(width * per_spread, 1.0)


def tissue_of(blade: Blade, seed: Value, venules: Value, grain: Value) -> Tissue:
    """Two nets of venules, one inside the other. The skin puckers up between veins of every order."""
    mottle, grit = blade.mottle, noise(blade.at, 130, scramble(seed, -1))
    mesh = blade.mesh.shifted(0.2 * mottle, 0.035 * grit - 0.14 * mottle)
    walls, patch = _cells(mesh, seed)
    # The finest cells are so small that a brick bond, once it is bent and broken up, passes for them.
    fine = mesh.scaled(2.6, 3.1).shifted(0.5 * grit + mottle + patch, mottle - 0.35 * grit - patch)
    cell = bricks(replace(fine, period=_LEAF_CELLS), 1, 1, seed)
    fine_walls, fleck = cell.edge, random(cell.id, 0, -1, 1) * visibility(fine.footprint)
    quilt = 1 - (1 - clamp(blade.from_veins * 22)) ** 2
    net = _line(walls, 0.062 - 0.025 * quilt + 0.035 * mottle, blade.mesh) * venules
    net += _line(fine_walls, 0.14, fine) * grain
    pucker = (1 - (1 - clamp(walls * 3.3)) ** 2 - 0.6) * visibility(mesh.footprint * 2) * venules * quilt
    pebbling = (minimum(fine_walls, 0.25) - 0.15) * visibility(fine.footprint * 2) * grain
    relief = 0.045 * quilt + 0.022 * pucker + 0.03 * pebbling + 0.008 * mottle + 0.012 * blade.veins
    return Tissue(clamp(net), 0.55 * patch + 0.45 * fleck, quilt, grit, relief)
