"""The long, narrow leaves of grasses and reeds. Lengths are in cells, with v running up from the ground.

A clump is laid down as a few numbers for each texel, and coloured once at the end.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from texelier.catalog.parts.cutouts import NOTHING
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    hypot,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import line_noise, noise, visibility, warm
from texelier.recipes import Surface

_SHADOW_REACH = 0.008


def _pointed(grown: Field) -> Field:
    return 1 - grown**3


@dataclass(frozen=True, eq=False, kw_only=True)
class Strap:
    """One leaf of a `tuft`. Its numbers should not depend on the position."""

    id: Field
    root: Value
    side: Value
    """1 leans right, and −1 left."""
    reach: Value
    """How far to the side its tip lies."""
    rise: Value
    arch: Value = 0.3
    """0 is nearly straight, and at 1 the tip hangs down."""
    half_width: Value
    taper: Callable[[Field], Field] = _pointed
    """The share of its width that is left, from the root (0) to the tip (1)."""
    withered: Value = 0.0
    """The share of its length, from the tip, that has died."""
    nearness: Value = 0.5
    """From 0 at the back of the clump to 1 at the front."""


class _Clump(NamedTuple):
    """What the frontmost strap leaves at a texel. `_Clump()` is bare."""

    alpha: Value = 0.0
    height: Value = 0.0
    light: Value = 0.0
    youth: Value = 0.0
    dead: Value = 0.0
    """Above 0 where it has withered."""
    across: Value = 0.0
    along: Value = 0.0


def _add_strap(strap: Strap, at: UV, below: _Clump) -> _Clump:
    # The midrib is u = lean v + bow s², v = apex (2s − s²), for s from 0 to `end`. It is level at s = 1.
    end = 0.3 + 1.02 * minimum(strap.arch, 4 * strap.reach)
    apex = strap.rise / (1 - maximum(1 - end, 0.0) ** 2)
    per_apex, per_end = 1 / apex, 1 / end
    bow = maximum(0.7 * strap.reach * per_end * per_end, 0.12)
    lean = (strap.reach - bow * end * end) * per_apex / (end * (2 - end))
    foot = strap.root + strap.side * lean * at.v

    # The stretch of this row that the leaf or its shadow can touch.
    margin = strap.half_width + _SHADOW_REACH + at.footprint
    first, middle, last = (
        1 - sqrt(maximum(1 - (at.v + step) * per_apex, 0.0)) for step in (-margin, 0, margin)
    )
    last = select(2 - last < end, minimum(2 - first, end), minimum(last, end))
    start, stop = bow * maximum(first, 0.0) ** 2, bow * last * last
    span = select(at.v < strap.rise + margin, 0.5 * (stop - start) + margin, -1.0)
    near = abs(at.u - (foot + strap.side * 0.5 * (start + stop))) < span

    u = (at.u - foot) * strap.side
    s = 0.5 * at.v * per_apex + u * (0.5 / bow)
    across = (u - bow * s * s) / maximum(hypot(1 - s, lean * (1 - s) + s * (bow * per_apex)), 1e-3)
    # Off the midrib of an upright leaf, s alone lags behind and would draw the tip out too far.
    grown = clamp(maximum(s, middle) * per_end)
    # A leaf twists as it grows, so it narrows where it turns edge on, and its halves swap the light.
    twist = random(strap.id, -13, -1, 1) + random(strap.id, -14, -2, 2) * grown
    width = strap.half_width * strap.taper(grown) * (1 - 0.45 * minimum(twist * twist, 1.0))
    beyond, per_texel = abs(across) - width, 1 / at.footprint
    cover = minimum(clamp(0.5 - beyond * per_texel), width * (2 * per_texel))
    shadow = clamp(1 - beyond * (1 / _SHADOW_REACH)) ** 2 * minimum(width * 100, 0.55)
    keel = clamp(1 - abs(across) * (7 / strap.half_width)) * visibility(at.footprint * 4 / strap.half_width)
    rim = clamp(1 + beyond * 500)
    alpha = mix(below.alpha, 1, cover)
    share = cover / maximum(alpha, 1e-6)
    is_top = share > 0.5
    laid = _Clump(
        alpha,
        mix(below.height, 0.45 + 0.03 * strap.nearness + 2.2 * (abs(across) + twist * across), share),
        mix(
            below.light * (1 - shadow),
            random(strap.id, -11, 0.55, 0.9) + 0.3 * strap.nearness + 0.4 * keel + 0.2 * rim + 0.12 * twist,
            share,
        ),
        mix(below.youth, grown * (strap.rise * random(strap.id, -10, 0.4, 1.25)), share),
        mix(below.dead, clamp(grown + (strap.withered - 1) + 0.06 * rim, -0.4, 0.4), share),
        select(is_top, across + random(strap.id, -12, 0, 7), below.across),
        select(is_top, at.v + 1.6 * u, below.along),
    )
    return when(near, laid, below)


def _colored(clump: _Clump, at: UV, seed: Value, base: RGB, tip: RGB, straw: RGB) -> Surface:
    """The clump's ribbed, freckled skin, which dies back in streaks along the ribs."""
    skin = UV(to_float(clump.across), to_float(clump.along), at.footprint, at.footprint)
    ribs = line_noise(skin.u, 420, seed, skin.du)
    bands, flecks = noise(skin, (60, 10), scramble(seed, -1)), noise(skin, (200, 95), scramble(seed, -2))
    sheath = smoothstep(0.16, 0, at.v + 0.12 * bands + 0.25 * (clump.light - 0.85))
    dying = clump.dead + 0.16 * bands + 0.07 * ribs + 0.03 * flecks
    green = warm(mix(base, tip, clump.youth), 0.3 * bands + 0.35 * smoothstep(-0.3, 0, dying))
    browned = smoothstep(0.3, -0.05, dying) + 1.2 * sheath
    dry = straw * mix(RGB(1, 1, 1), RGB(0.62, 0.42, 0.3), clamp(0.6 * browned - 0.9 * bands))
    dryness = maximum(smoothstep(-0.04, 0.06, dying), 0.85 * sheath)
    lesion = smoothstep(0.55, 0.95, flecks + 0.6 * bands + 0.25 * clump.dead)
    color = mix(mix(green, dry, dryness), straw * RGB(0.3, 0.16, 0.12), 0.8 * lesion)
    return Surface(
        height=clump.height + 0.003 * ribs + 0.008 * bands,
        albedo=color * (clump.light * (1 + (0.3 + 0.3 * dryness) * ribs + 0.16 * flecks + 0.2 * bands)),
        roughness=0.5 + 0.12 * ribs + 0.25 * dryness,
        alpha=clump.alpha,
        occlusion=mix(0.4, 1, smoothstep(0, 0.45, at.v + 0.3 * (clump.light - 0.8))),
    )


def tuft(
    at: UV, count: Value, seed: Value, leaf: Callable[[Field], Strap], *, base: RGB, tip: RGB, straw: RGB
) -> Surface:
    """`count` leaves, each in front of the last. `at` has the ground at the origin, and v running up.

    `leaf(index)` describes one. They are coloured from `base` to `tip`, and `straw` where they have died.
    """
    clump = loop(count, lambda index, below: _add_strap(leaf(index), at, below), _Clump())
    return when(clump.alpha > 0, _colored(clump, at, seed, base, tip, straw), NOTHING)
