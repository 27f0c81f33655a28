"""Masks and weathering on a model. They read its shape, and the relief of the planes `below` in its atlas.

A blur cannot cross from one island to the next. So two planes come from the tile with each material, and pass
from layer to layer: the `rise` to the mean height near a texel, and to the mean further around.
"""

from collections.abc import Callable
from functools import lru_cache

from texelier.baking.stacking.masks import Ground
from texelier.baking.stacking.planes import plane
from texelier.field import (
    Field,
    Value,
    clamp,
    linearstep,
    materialize,
    maximum,
    minimum,
    mix,
    select,
    smoothstep,
    to_float,
    variable,
)
from texelier.field.image import source_image
from texelier.field.program import Program
from texelier.patterns import patches, quantile
from texelier.patterns.filters import FAR_RADIUS, NEAR_RADIUS
from texelier.recipes.inputs import Inputs
from texelier.texturing import point
from texelier.texturing.runoff import drop_at
from texelier.texturing.solid_noise import flat_octave, solid_fractal
from texelier.texturing.vectors import Vector

_FAINT = 0.0004
"""A contrast of relief, in metres."""


def rises(name: str) -> tuple[Field, Field]:
    """In metres: the near one and the far one."""
    return plane(name, "rise", 0).near(), plane(name, "rise", 1).near()


def rise_within(radius: Value) -> Field:
    """To the mean height within some classic tiles."""
    return mix(*rises("below"), linearstep(NEAR_RADIUS, FAR_RADIUS, radius))


class ModelSite:
    """A `Site` whose noise fills space, and whose down is the world's."""

    def __init__(self) -> None:
        self._unit, self._per_contrast = variable("unit"), 1 / variable("below.contrast")
        self._depth = mix(0.1, 1.0, smoothstep(0, _FAINT, variable("below.contrast")))
        """Weathering heeds the shape alone where the relief is as faint as a coat of paint's."""
        self._at, self._footprint = point.position() * (1 / self._unit), point.footprint() / self._unit

    def fractal(self, frequency: Value, octaves: int, seed: Value, gain: float = 0.5) -> Field:
        return solid_fractal(self._at * frequency, self._footprint * frequency, octaves, seed, gain)

    def facets(self, frequency: Value, octaves: int, seed: Value, gain: float) -> Field:
        return solid_fractal(
            self._at * frequency, self._footprint * frequency, octaves, seed, gain, flat_octave
        )

    def _upright(
        self, at: Vector, across: float, down: float, octaves: int, seed: Value, gain: float
    ) -> Field:
        stretched = Vector(at.x * across, at.y * down, at.z * across)
        return solid_fractal(stretched, self._footprint * across, octaves, seed, gain)

    def level(self) -> Field:
        return plane("below", "height").near() * self._per_contrast

    def bulge(self) -> Field:
        return -rises("below")[0] * self._per_contrast

    def hollow(self) -> Field:
        return rises("below")[1] * self._per_contrast

    def tilt(self, rise: int = 0) -> Field:
        """How much the relief alone makes a texel face up: the downhill slope of its near or far mean."""
        right, up = point.gradient(plane("below", "height"), plane("below", "rise", rise))
        return -(right * point.frame().right.y + up * point.frame().up.y)

    def _ledge_of_relief(self) -> Field:
        return self.tilt() * (NEAR_RADIUS * self._unit * self._per_contrast)

    def ledge(self) -> Field:
        return self._ledge_of_relief() + point.facing().y

    def sharpness(self) -> Field:
        # What stands out of the whole model is knocked far more than what stands out of its relief.
        edge = point.cue("edges")
        relief = (self.bulge() * 1.3 - 0.12 * (self.hollow() + self.bulge())) * self._depth
        return relief * (0.5 + 0.5 * edge) * (1 - point.cue("cavity")) + 0.3 * edge**2 + 1.3 * edge**7

    def creep(self, spread: Value) -> Field:
        crevice = clamp(0.6 * (self.hollow() + self.bulge())) * mix(0.8, 0.25, linearstep(0, 0.15, spread))
        return crevice * self._depth + 0.8 * point.cue("cavity") + 0.2 * point.cue("edges") ** 3 - 0.15

    def recess(self, width: Value) -> Field:
        relief = maximum(rise_within(width * 0.5) * self._per_contrast * 0.55, 0.0) * self._depth
        return minimum(relief + 1.2 * point.cue("cavity") ** 1.5, 1.2)

    def lip(self) -> Field:
        return clamp(self._ledge_of_relief() * (1.2 * self._depth) + 0.4 * point.facing().y)

    def flow(self, share: Value, length: Value, seed: Value) -> Field:
        wet = patches(self._upright(self._at, 9, 0.6, 1, seed, 0.5), share, 0.3)
        fallen = drop_at(point.in_box()) * point.sides().y / (self._unit * maximum(length, 1e-6))
        steep = smoothstep(0.9, 0.5, abs(point.facing().y))
        return wet * steep * maximum(1 - fallen / 1.5, 0.25)

    def runnels(self, wander: Value, drift_seed: Value, seed: Value) -> Field:
        drift = Vector.of(1, 0, 0.7) * (wander * self.fractal(6, 2, drift_seed))
        return self._upright(self._at + drift, 36, 2, 4, seed, 0.7)


class ModelGround(Ground):
    """A share is of the surface's area. For an entry that reads the shape it is the most that is covered."""

    site: ModelSite

    def ranked(self, score: Field) -> tuple[Field, Callable[[Value], Field]]:
        stored = materialize(score)
        return stored.near(), lambda share: quantile(point.by_area(stored), share)

    def _above(self, score: Field, share: Field, least: float, ramp: float) -> Field:
        """The highest scores, but none under `least`: a ball has no edges, and no snow lies on a wall."""
        width = ramp * (1 + 6 * self.p.softness)
        stored, _ = self.ranked(score)
        return minimum(self.highest(score, share), clamp((stored - least) / width))

    def up(self, share: Field) -> Field:
        # On a slope, broad relief holds snow or sheds it. Small ledges only draw out its border.
        broad, small = self.site.tilt(1), self.site.tilt(0)
        relief = 0.45 * clamp(broad, -1, 1) + 0.12 * clamp(small - broad)
        lean = point.facing().y + relief * mix(0.25, 1.0, smoothstep(0, 0.25, point.facing().y))
        score = lean + 0.09 * self.uneven + 0.04 * self.chips + 0.03 * self.grit
        # It drifts unevenly in under a roof.
        score -= 1.6 * smoothstep(0.1, 1.3, point.cue("shelter") * clamp(1.15 + 0.8 * self.uneven, 0.9, 2))
        return self._above(score + 0.015 * clamp(self.site.hollow(), -3, 3), share, 0.25, 0.05)

    def mesh_edges(self, share: Field) -> Field:
        edge = point.cue("edges")
        # Some stretches of an edge take far more knocks than others, and a few chips fly well clear of it.
        exposure = clamp(0.75 + 1.1 * self.uneven, 0.15, 1.5)
        flakes = self.site.facets(self.frequency * 19, 3, self.seed(10), gain=0.75)
        knocks = 0.24 * self.chips + 0.26 * flakes + 0.06 * clamp(self.site.bulge(), -2, 2)
        score = (
            (0.5 * edge**2 + 0.3 * edge**8) * exposure + 0.3 * edge**16 + knocks * smoothstep(0, 0.6, edge)
        )
        score -= 0.5 * point.cue("cavity")
        return self._above(score, share, 0.08, 0.03)

    def mesh_cavity(self, share: Field) -> Field:
        cavity = point.cue("cavity")
        caught = 0.25 * self.uneven + 0.14 * self.grit + 0.05 * clamp(self.site.hollow(), -2, 2)
        return self._above(cavity + caught * smoothstep(0, 0.35, cavity), share, 0.04, 0.05)

    def crack_distance(self) -> Field:
        return -source_image("mask.crack_distance").near()

    def picture(self) -> Field:
        return source_image("mask.picture").near()

    def band(self, band: Inputs) -> Field:
        """From 0 at the model's top to 1 at its foot."""
        v, wraps = 1 - point.in_box().y, band.bottom < band.top
        width = band.bottom - band.top + to_float(wraps)
        blur = point.footprint() / point.sides().y + 0.5 * self.p.softness * minimum(width, 1 - width)
        under = select(band.top <= 0, 1.0, clamp(0.5 + (v - band.top) / blur))
        over = select(band.bottom >= 1, 1.0, clamp(0.5 + (band.bottom - v) / blur))
        return select(width > 0, select(wraps, maximum(under, over), minimum(under, over)), 0.0)


@lru_cache(maxsize=128)
def mask_program(entries: tuple[str, ...], invert: bool) -> Program:
    return ModelGround(ModelSite(), has_pieces=True).program(entries, invert)
