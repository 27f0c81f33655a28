"""Ways to choose and vary colours."""

from itertools import pairwise

from texelier.field import RGB, Value, exp2, linearstep, mix, random


def ramp(position: Value, *stops: tuple[Value, RGB | str]) -> RGB:
    """Blend between (position, colour) stops, given in rising order. A colour may be `"#rrggbb"`."""
    linear = [(at, RGB.from_hex(color) if isinstance(color, str) else color) for at, color in stops]
    color = linear[0][1]
    for (start, _), (end, following) in pairwise(linear):
        color = mix(color, following, linearstep(start, end, position))
    return color


def saturate(color: RGB, amount: Value) -> RGB:
    """0 is grey, 1 is unchanged, and more is more vivid."""
    grey = color.luminance
    return mix(RGB(grey, grey, grey), color, amount)


def warm(color: RGB, amount: Value) -> RGB:
    """Lean toward orange, or toward blue below 0. ±0.1 is a clear change."""
    return color * RGB(1 + amount, 1, 1 - 1.3 * amount)


def vary(color: RGB, seed: Value, brightness: Value, hue: Value = 0.0) -> RGB:
    """A piece's own tint: up to `brightness` stops lighter or darker, and up to `hue` warmer or cooler."""
    return warm(color, random(seed, 101, -1, 1) * hue) * exp2(random(seed, 102, -1, 1) * brightness)
