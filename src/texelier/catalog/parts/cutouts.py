"""Thin things with a silhouette, and how they lie on one another."""

from dataclasses import replace

from texelier.field import RGB, Field, Value, maximum, mix, to_float
from texelier.patterns import cover as cover
from texelier.recipes import Surface

NOTHING = Surface(height=0.0, albedo=RGB(0, 0, 0), roughness=0.6, alpha=0.0)
"""Empty space: what lies round a cut-out, and under the first of a pile."""


def overlay(top: Surface, below: Surface) -> Surface:
    """`top` laid over `below` by its alpha. The result keeps the `height_scale` of `below`."""
    alpha = mix(below.alpha, 1, top.alpha)
    return replace(
        mix(below, top, top.alpha / maximum(alpha, 1e-6)),
        alpha=alpha,
        height_scale=below.height_scale,
        emissive_intensity=below.emissive_intensity,
    )


def dice(bits: Field, index: int, low: Value = 0.0, high: Value = 1.0) -> Field:
    """A coarse `random` that is cheap inside loops: one of five draws (0 to 4) from a scrambled id."""
    return to_float(bits >> 6 * index & 63) * ((high - low) * (1 / 63)) + low
