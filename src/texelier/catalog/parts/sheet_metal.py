"""The shapes that sheet metal is worked into."""

from dataclasses import dataclass

from texelier.field import (
    TAU,
    UV,
    Field,
    Value,
    clamp,
    cos,
    exp2,
    fract,
    maximum,
    minimum,
    random,
    rounded,
    scramble,
    select,
    smoothstep,
    sqrt,
)
from texelier.patterns import Site, bricks, dome, fill, noise, scatter, smooth_min, stroke, whole
from texelier.recipes import Inputs


@dataclass(frozen=True, eq=False, kw_only=True)
class Form:
    """A sheet's shape, before its finish and its rust."""

    height: Value
    depth: Value
    """How far height 1 lies above height 0, in tile widths."""
    brushing: float = 0.2
    """How much of the brushed grain shows."""
    tone: Value = 0.0
    """Stops lighter or darker."""
    worn: Value = 0.0
    """Where rubbing keeps the metal bright."""
    sheltered: Value = 0.0
    """Where grime and water stay."""
    alpha: Value = 1.0


def brushed(p: Inputs, uv: UV) -> Form:
    return Form(height=0.5 + 0.3 * noise(uv, 2, p.seed), depth=0.006, brushing=1.0)


def standing_seam(p: Inputs, uv: UV) -> Form:
    count = p.seam_count
    pan = bricks(uv.swapped(), 1, count, p.seed, 0, stagger=1.0)
    across = pan.local.v * count
    from_seam = 0.5 - abs(across)
    folded = smoothstep(0.5, 1.5, p.seam_sharpness)
    swell = (0.5 - 0.5 * cos(across * TAU)) ** ((2 * p.seam_sharpness) ** 2.3)
    rib = swell + (smoothstep(0.05, 0.95, swell) - swell) * folded
    # A thin pan never lies flat, and each laps over the one below it.
    buckle = noise(uv.shifted(0, random(pan.id)), (count, count), p.seed + 1) * from_seam
    lap = pan.local.u * fill(pan.local.u - 0.497, uv, 0.002)
    joint = stroke(0.5 - abs(pan.local.u), 0.002, uv, 0.002) * (1 - rib)
    bead = smoothstep(0.035, 0, abs(abs(across) - 0.15))
    return Form(
        height=0.25 + 0.7 * rib + folded * (1 - rib) * (0.5 * buckle + 0.1 * lap + 0.04 * bead),
        depth=0.15 / count,
        tone=(random(pan.id, 1, -0.25, 0.2) * (1 - rib) - 1.5 * joint) * folded,
        worn=smoothstep(0.8, 1, rib) * folded,
        sheltered=smoothstep(0.3, 0.03, from_seam) * (1 - rib) * folded
        + smoothstep(0.42, 0.5, abs(pan.local.u)) * 0.7 * (1 - rib),
    )


def hammered(p: Inputs, uv: UV) -> Form:
    State = tuple[Value, Value]

    def dents(layer: int, count: Field, start: State) -> State:
        """The lowest and the next lowest of the hammer's round faces."""
        size = whole(p.scale) / whole(count)

        def strike(site: Site, state: State) -> State:
            u, v = site.local.u, site.local.v
            squared = u * u + v * v + u * v * random(site.id, 1, -0.5, 0.5)
            bowl = squared * size * size + random(site.id, 2, 0, 0.16)
            return minimum(state[0], bowl), minimum(state[1], maximum(state[0], bowl))

        return scatter(uv, count, p.seed + layer, strike, start, jitter=0.85)

    lowest, following = dents(1, p.scale * 1.5, dents(0, p.scale, (9.0, 9.0)))
    bowl = smooth_min(lowest, following, 0.04)
    return Form(
        height=0.1 + 1.5 * bowl,
        depth=0.2 / whole(p.scale),
        brushing=0.08,
        tone=1.0 * bowl - 0.15,
        worn=0.6 * smoothstep(0.05, 0, following - lowest),
        sheltered=0.9 * smoothstep(0.2, 0, bowl),
    )


def diamond_plate(p: Inputs, uv: UV) -> Form:
    count = whole(p.scale)
    grid = uv.scaled(count)

    def lug(shift: float, lean: float) -> Field:
        """The distance out from a lens: the overlap of two large circles."""
        local = grid.at(fract(grid.u + shift) - 0.5, fract(grid.v + shift) - 0.5).along(
            0.5**0.5, lean * 0.5**0.5
        )
        return local.at(local.u, abs(local.v) + 1.1).radius - 1.21

    outside = minimum(lug(0, 1), lug(0.5, -1))
    raised = smoothstep(0.012, -0.05, outside)
    return Form(
        height=0.1 + 0.65 * raised + 2 * maximum(-outside, 0),
        depth=0.06 / count,
        worn=smoothstep(-0.02, -0.06, outside),
        sheltered=smoothstep(0.13, 0, outside) * (1 - raised),
    )


def riveted(p: Inputs, uv: UV) -> Form:
    count = whole(p.scale)
    plate = bricks(uv, 2, 2, p.seed)
    # From here on lengths are in rivet spacings, and the outer rivets lie half of one inside the edge.
    margin = 0.2 + 0.3 * p.rivet_size
    span = count - 1 + 2 * margin
    local = plate.local.scaled(2 * span).shifted((count - 1) / 2, (count - 1) / 2)
    column, row = (clamp(rounded(axis), 0, count - 1) for axis in (local.u, local.v))
    side, end = (select(axis > 0, count - 1, 0.0) for axis in (plate.local.u, plate.local.v))
    on_side = abs(plate.local.u) > abs(plate.local.v)
    column, row = select(on_side, (side, row), (column, end))
    own = scramble(plate.id, column, row)
    rivet = local.shifted(random(own, 1, -0.02, 0.02) - column, random(own, 2, -0.02, 0.02) - row)
    radius = p.rivet_size * random(own, 3, 0.47, 0.52)
    reach = rivet.radius / radius
    head = sqrt(maximum(1.3 - reach * reach, 0.3)) - 0.3**0.5
    on_head = fill(rivet.radius - radius, rivet)

    edge = plate.edge * 2 * span
    gap = fill(edge - 0.018, local)
    pillow = (1 - (4 * plate.local.u) ** 4) * (1 - (4 * plate.local.v) ** 4)
    dents = noise(uv.shifted(random(plate.id, 1), 0), 5, p.seed + 1)
    face = random(plate.id, 2, 0.3, 0.4) + pillow * (0.14 + 0.16 * dents) - 0.05 * smoothstep(2, 1, reach)
    return Form(
        height=0.05 + face * dome((edge - 0.012) / 0.07) + 1.5 * head * radius + 0.02 * on_head,
        depth=0.35 / span,
        tone=random(plate.id, 3, -0.4, 0.2) + random(own, 4, -0.3, 0.3) * on_head - 3 * gap,
        worn=maximum(smoothstep(0.9, 0.3, reach), 0.8 * smoothstep(0.09, 0.04, edge) * (1 - gap)),
        sheltered=maximum(
            exp2(-2 * abs(reach - 1.1)) * smoothstep(0.75, 1, reach) * random(own, 5, 0.7, 1.4),
            smoothstep(0.35, 0, edge),
        ),
    )


def perforated(p: Inputs, uv: UV) -> Form:
    count = whole(p.scale)
    # Two grids, the second half a step off, make the usual 60° stagger.
    rows = whole(count / 3**0.5)

    def hole(shift: float) -> Field:
        u, v = fract(uv.u * count + shift) - 0.5, (fract(uv.v * rows + shift) - 0.5) * (count / rows)
        return sqrt(u * u + v * v)

    pitch = minimum(sqrt(0.25 + (0.5 * count / rows) ** 2), 1)
    outside = minimum(hole(0), hole(0.5)) - 0.5 * p.hole_size * pitch
    # The punch draws the sheet down a little before it shears through.
    return Form(
        height=0.1 + 0.55 * dome(outside / 0.045) + 0.25 * smoothstep(-0.1, 0.16, outside),
        depth=0.04 / count,
        brushing=0.6,
        worn=smoothstep(0.045, 0.02, outside),
        sheltered=0.6 * smoothstep(0.16, 0.02, outside),
        alpha=fill(-outside, uv.scaled(count)),
    )


FORMS = {
    form.__name__: form for form in (brushed, standing_seam, hammered, diamond_plate, riveted, perforated)
}
