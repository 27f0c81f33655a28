"""`Site`: what masks and weathering ask of the place where a surface lies, be it a tile or a model."""

from typing import Protocol

from texelier.field import UV, Field, Value, clamp
from texelier.patterns import facets, fractal, noise, patches
from texelier.patterns.filters import FAR_RADIUS, NEAR_RADIUS
from texelier.recipes.relief import Relief


class Site(Protocol):
    """Frequencies and lengths are in classic tiles, and forms in units of the height's own contrast."""

    def fractal(self, frequency: Value, octaves: int, seed: Value, gain: float = 0.5) -> Field: ...

    def facets(self, frequency: Value, octaves: int, seed: Value, gain: float) -> Field: ...

    def level(self) -> Field:
        """The height."""

    def bulge(self) -> Field:
        """How far a texel stands above its near surroundings."""

    def hollow(self) -> Field:
        """How far it lies below its wide ones."""

    def ledge(self) -> Field:
        """How much it leans to face up."""

    def sharpness(self) -> Field:
        """How exposed it is to knocks: about 1 on an edge."""

    def creep(self, spread: Value) -> Field:
        """How much more damp it is than the rest, with damp spreading this far from crevices."""

    def recess(self, width: Value) -> Field:
        """From 0 in the open to about 1 in a recess of this width."""

    def lip(self) -> Field:
        """From 0 to 1: how well it holds what falls."""

    def flow(self, share: Value, length: Value, seed: Value) -> Field:
        """From 0 to 1: water that leaves `share` of each ledge, and thins out over `length`."""

    def runnels(self, wander: Value, drift_seed: Value, seed: Value) -> Field:
        """Signed noise in long runs downward."""


class TileSite:
    """A flat tile, which stands as a wall does: down is toward its last row."""

    def __init__(self, relief: Relief, uv: UV) -> None:
        self._relief, self._uv = relief, uv

    def fractal(self, frequency: Value, octaves: int, seed: Value, gain: float = 0.5) -> Field:
        return fractal(self._uv, frequency, octaves, seed, gain)

    def facets(self, frequency: Value, octaves: int, seed: Value, gain: float) -> Field:
        return facets(self._uv, frequency, octaves, seed, gain)

    def level(self) -> Field:
        return self._relief.height / self._relief.contrast

    def bulge(self) -> Field:
        return self._relief.bulge

    def hollow(self) -> Field:
        return self._relief.depth_below(FAR_RADIUS)

    def ledge(self) -> Field:
        return self._relief.enlarged(self._relief.rise_downward)

    def sharpness(self) -> Field:
        return self.bulge() * 1.3 - 0.12 * self._relief.enlarged(self._relief.hollow)

    def creep(self, spread: Value) -> Field:
        relief = self._relief
        crevice = relief.stored(clamp(relief.hollow * 0.6))
        return relief.blurred(crevice, NEAR_RADIUS + spread * 0.15) - relief.blurred(crevice, 0.2)

    def recess(self, width: Value) -> Field:
        return clamp(self._relief.depth_below(width * 0.5) * 0.55, 0, 1.2)

    def lip(self) -> Field:
        return self._relief.enlarged(clamp(self._relief.rise_downward * 1.2))

    def flow(self, share: Value, length: Value, seed: Value) -> Field:
        # Water leaves the undersides of ledges, some far more than others.
        wet = patches(noise(self._uv, (9, 5), seed), share, 0.3)
        return self._relief.run_down(clamp(0.3 - self._relief.rise_downward * 2, 0.3, 1) * wet, length)

    def runnels(self, wander: Value, drift_seed: Value, seed: Value) -> Field:
        drift = self._uv.shifted(wander * fractal(self._uv, (6, 7), 2, drift_seed), 0)
        return fractal(drift, (36, 2), 4, seed, gain=0.7)
