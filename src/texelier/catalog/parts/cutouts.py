"""Thin things with a silhouette, and how they lie on one another."""

from collections.abc import Callable
from dataclasses import replace

from texelier.field import RGB, UV, Field, Value, maximum, mix, sqrt, when
from texelier.patterns import dome, fill, saturate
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


def backlit(thin: Surface, share: Value = 0.3) -> Surface:
    """`thin` as living tissue, which lets `share` of the light through in a richer form of its own colour."""
    color = saturate(thin.albedo, 1.15) / sqrt(maximum(*thin.albedo, 0.01))
    return replace(thin, diffuse_transmission=share, diffuse_transmission_color=color)


def turned_over(
    draw: Callable[[UV], Surface], at: UV, side: Value, crease: Field, back: Callable[[Surface], Surface]
) -> Surface:
    """What `draw` gives, with all that lies past u = `side` × `crease` rolled over onto the rest.

    `back` turns the face into the underside, which the rolled part shows.
    """
    inside, face = crease - side * at.u, draw(at)
    # The flap is seen at a slant, so it looks narrower than it is.
    flap = back(draw(at.shifted(side * 2.25 * inside, 0)))
    resting = mix(flap.height, face.height, face.alpha) + 0.004
    rolled = overlay(replace(flap, height=resting + 0.1 * (dome(inside * 10) - 1)), face)
    return when(inside > -at.footprint, replace(rolled, alpha=rolled.alpha * fill(-inside, at)), NOTHING)
