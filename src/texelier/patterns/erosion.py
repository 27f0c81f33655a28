"""Rain on a height field: where it gathers, what it cuts and what it leaves."""

from dataclasses import dataclass
from itertools import product

from texelier.field import (
    UV,
    Field,
    Image,
    Value,
    clamp,
    hypot,
    log2,
    maximum,
    smoothstep,
    to_float,
)
from texelier.patterns.canvas import Canvas
from texelier.patterns.resampling import shrink

_DENSITY, _STEPS = 384, 40
_AROUND = [(x, y) for x, y in product((-1, 0, 1), repeat=2) if x or y]


@dataclass(frozen=True, eq=False)
class Erosion:
    height: Field
    flow: Field
    """How much water passes: 0 on a crest, and 1 where 512 times the rain that falls there has gathered."""
    sediment: Field
    """From 0 to 1, where water slows down and drops its load."""


def _fall(ground: Image, start: tuple[int, int], step: tuple[int, int], tilt: Value, canvas: Canvas) -> Field:
    """The downward slope from a texel near this one to a neighbour of that."""
    end = start[0] + step[0], start[1] + step[1]
    u, v = (n / density for n, density in zip(step, canvas.density, strict=True))
    return maximum((ground.near(*start) - ground.near(*end) + tilt * v) / hypot(u, v), 0.0)


def _gathered_rain(ground: Image, tilt: Value, canvas: Canvas) -> tuple[Image, Image]:
    """The texels whose rain reaches each within `_STEPS` steps, and the steepest fall from it.

    A texel shares its water among its lower neighbours by the fourth power of their slopes.
    """
    falls = [_fall(ground, (0, 0), step, tilt, canvas) for step in _AROUND]
    most = maximum(*falls)
    steepest, weights = canvas.store(
        [most, to_float(sum((fall / maximum(most, 1e-9)) ** 4 for fall in falls))]
    )
    shares = canvas.store(
        [
            (_fall(ground, (x, y), (-x, -y), tilt, canvas) / maximum(steepest.near(x, y), 1e-9)) ** 4
            / maximum(weights.near(x, y), 1.0)
            for x, y in _AROUND
        ]
    )
    (water,) = canvas.store([to_float(1)])
    for _ in range(_STEPS):
        inflows = (share.near() * water.near(*step) for share, step in zip(shares, _AROUND, strict=True))
        (water,) = canvas.store([sum(inflows, to_float(1))])
    return water, steepest


def erode(height: Value, depth: Value, uv: UV, tilt: Value = 0.0) -> Erosion:
    """Cut gullies up to `depth` deep where rain runs off `height`, and silt up the hollows.

    `tilt` leans the ground, by that much height for each unit toward +v. A wall takes a large one.
    """
    canvas = Canvas(uv, [height], "repeat", _DENSITY, _DENSITY)
    water, steepest = _gathered_rain(canvas.draw(height)[0], tilt, canvas)
    flow = clamp(log2(water.near()) * (1 / 9))
    # Slopes count against the usual one, so that the height's unit does not matter.
    usual = shrink([steepest], (1, 1), maximum(*canvas.period), "repeat", canvas.period)[0].load(0, 0)
    speed = steepest.near() / maximum(steepest.near() + usual, 1e-9)
    flowing, cut, dropped = canvas.store([flow, flow * flow * clamp(speed * 2), flow * clamp(1 - speed * 2)])
    valley, silt = shrink([cut, dropped], canvas.size, 0.02, "repeat", canvas.period)
    (carved,) = canvas.store([clamp(0.8 * cut.near() + 1.2 * valley.near())])
    finer = canvas.size[0] * 3, canvas.size[1] * 3
    flow, gully, settled = canvas.sample_averaged(canvas.enlarged([flowing, carved, silt], finer))
    sediment = smoothstep(0.05, 0.25, settled)
    return Erosion(height + depth * (0.3 * sediment - gully * (1 - sediment)), flow, sediment)
