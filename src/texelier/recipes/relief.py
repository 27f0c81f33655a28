"""`Relief`: the forms of a stored height, which say where wear, dirt and water belong."""

from texelier.field import Field, Image, Value, loop, maximum, sqrt, to_int
from texelier.field.coordinates import PERIOD
from texelier.patterns import blur, resampling, slope
from texelier.patterns.filters import FAR_RADIUS, NEAR_RADIUS, soften


class Relief:
    """Forms are in units of the height's own contrast, so that deep and shallow materials weather alike.

    `span` is the stored difference between the lowest and the highest that the height can be. `tiles`
    is how many of the material's classic tiles span one of the image's.
    """

    def __init__(self, height: Image, span: Value, tiles: Value = 1) -> None:
        self._tiles = tiles
        self._near = soften(height, NEAR_RADIUS / tiles, "repeat")
        self.size = self._near.size
        far = resampling.enlarge([soften(self._near, FAR_RADIUS / tiles, "repeat")], "repeat", self.size)[0]
        squares = resampling.store([(self._near.near() - far) ** 2], self.size)
        variance = resampling.shrink(squares, (1, 1), maximum(*PERIOD), "repeat")[0].load(0, 0)
        self.contrast = sqrt(variance) + 0.012 * span
        self._unit = 1 / self.contrast
        self.height = height.near()

        self.bulge = (self.height - resampling.enlarge([self._near], "repeat")[0]) * self._unit
        # These two are for passes of `self.size`.
        self.hollow = (far - self._near.near()) * self._unit
        self.rise_downward = slope(self._near)[1] * (NEAR_RADIUS / tiles * self._unit)

    def depth_below(self, radius: Value) -> Field:
        return (self.blurred(self._near, radius) - self.height) * self._unit

    def blurred(self, small: Image, radius: Value) -> Field:
        return blur(small, radius / self._tiles)

    def stored(self, small: Field) -> Image:
        return resampling.store([small], self.size)[0]

    def enlarged(self, small: Field) -> Field:
        return resampling.enlarge([self.stored(small)], "repeat")[0]

    def run_down(self, small: Field, length: Value) -> Field:
        """`small` carried down the tile, thinning out over `length`."""
        drips, rows = self.stored(small), maximum(length / self._tiles * self.size[1] / PERIOD[1], 1.0)
        return self.enlarged(
            loop(to_int(rows) + 1, lambda up, most: maximum(most, drips.near(0, -up) * (1 - up / rows)), 0.0)
        )
