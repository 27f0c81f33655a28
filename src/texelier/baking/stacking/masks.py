"""Where a layer is wanted, read from the surface under it.

Each entry scores every texel, and the histogram of its scores gives the level that its share lies above.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache

from texelier.baking.stacking.planes import plane
from texelier.field import (
    Field,
    Value,
    clamp,
    fract,
    maximum,
    minimum,
    random,
    scramble,
    select,
    sqrt,
    texel_uv,
    to_float,
    variable,
    when,
)
from texelier.field.color import quantize
from texelier.field.coordinates import TEXEL_X, TEXEL_Y
from texelier.field.image import materialize_together
from texelier.field.program import Program
from texelier.patterns import cracks, flood_fill, quantile
from texelier.patterns.grids import across_tile
from texelier.recipes.inputs import Inputs, as_inputs
from texelier.recipes.laying import Mask
from texelier.recipes.relief import Relief
from texelier.recipes.sampling import Sampler
from texelier.recipes.site import Site, TileSite

_CRISP_RAMP = 0.025
"""Half the share of the area over which a crisp mask rises. The relief settles the border there."""


def _exact_ends(mask: Value, share: Field) -> Field:
    return select(share <= 0, 0.0, select(share >= 1, 1.0, mask))


class Ground:
    """Has a method for each entry of a `Mask`, as a flat tile reads it. Unused ones cost nothing."""

    def __init__(self, site: Site, has_pieces: bool) -> None:
        self.site, self.p, self._has_pieces = site, as_inputs(Mask(), "mask."), has_pieces
        self.frequency = variable("unit") / self.p.size

    def seed(self, stream: int) -> Field:
        return scramble(self.p.seed, stream)

    @cached_property
    def grit(self) -> Field:
        return self.site.fractal(48, 3, self.seed(1), gain=0.75)

    @cached_property
    def uneven(self) -> Field:
        """Nature never treats all joints or edges alike."""
        return self.site.fractal(self.frequency * 1.5, 3, self.seed(2), gain=0.7)

    @cached_property
    def chips(self) -> Field:
        return self.site.facets(self.frequency * 7, 3, self.seed(4), gain=0.62)

    def ranked(self, score: Field) -> tuple[Field, Callable[[Value], Field]]:
        """The score, and a function that gives the level which a share of the area lies below."""
        return score, lambda share: quantile(score, share)

    def highest(self, score: Field, share: Field) -> Field:
        """A ramp that passes ½ at the level that `share` of the scores lie above."""
        score, level_at = self.ranked(score)
        reach = minimum(_CRISP_RAMP + 0.3 * self.p.softness, share, 1 - share)
        low, middle, high = (level_at(1 - share + step * reach) for step in (-1, 0, 1))
        under, over = (0.5 / maximum(gap, 1e-12) for gap in (middle - low, high - middle))
        return _exact_ends(clamp(0.5 + (score - middle) * select(score < middle, under, over)), share)

    def patches(self, share: Field) -> Field:
        outline = self.site.fractal(self.frequency, 3, self.seed(3), gain=0.55)
        score = outline + 0.24 * self.chips + 0.03 * self.grit + 0.035 * clamp(self.site.hollow(), -3, 3)
        return self.highest(score, share)

    def cavity(self, share: Field) -> Field:
        score = self.site.hollow() - 0.5 * self.site.bulge() + 0.7 * self.uneven + 0.3 * self.grit
        return self.highest(score, share)

    def edges(self, share: Field) -> Field:
        sharpness = 1.3 * self.site.bulge() - 0.2 * self.site.hollow()
        score = sharpness * clamp(1 + 1.6 * self.uneven, 0.1, 2) + 0.12 * self.uneven + 0.12 * self.grit
        return self.highest(score, share)

    def low(self, share: Field) -> Field:
        return self.highest(0.04 * self.grit - self.site.level(), share)

    def high(self, share: Field) -> Field:
        return self.highest(0.04 * self.grit + self.site.level(), share)

    def ledges(self, share: Field) -> Field:
        return self.highest(self.site.ledge() + 0.1 * self.uneven + 0.08 * self.grit, share)

    # A flat tile has no shape but its relief.
    up, mesh_edges, mesh_cavity = ledges, edges, cavity

    def streaks(self, share: Field) -> Field:
        flow = self.site.flow(0.45, 0.4, self.seed(5))
        runnels = self.site.runnels(0.003, self.seed(6), self.seed(7))
        return self.highest((flow + 0.1) * (0.75 + 1.5 * runnels + 0.2 * self.grit), share)

    def crack_distance(self) -> Field:
        return cracks(texel_uv(), self.frequency * 2, self.seed(8), extent=0.85).distance

    def cracks(self, share: Field) -> Field:
        return self.highest(0.004 * self.grit - self.crack_distance() * to_float(self.frequency), share)

    def piece(self) -> Field:
        """The id of the brick or plank at each texel. Where the source names none, joints part them."""
        if self._has_pieces:
            return plane("below", "piece").near()
        return flood_fill(self.site.hollow() < 0.3, texel_uv()).id

    def pieces(self, share: Field) -> Field:
        piece = self.piece()
        # Joints draw lots texel by texel, so that they do not tip the share.
        lot, level_at = self.ranked(
            random(select(piece == 0, scramble(TEXEL_X, TEXEL_Y), piece), self.seed(9))
        )
        return _exact_ends(to_float(lot <= level_at(share)), share) * (piece != 0)

    def band(self, band: Inputs) -> Field:
        uv = texel_uv()
        width = select(band.bottom < band.top, band.bottom + 1 - band.top, band.bottom - band.top)
        away = abs(fract(uv.v / uv.period[1] - (band.top + width / 2) + 0.5) - 0.5)
        blur = uv.dv / uv.period[1] + 0.5 * self.p.softness * minimum(width, 1 - width)
        return _exact_ends(clamp(0.5 + (width / 2 - away) / blur), width)

    def picture(self) -> Field:
        return Sampler("mask.image", is_color=False, form="opaque").value(across_tile(texel_uv()))

    def image(self, _: Sampler) -> Field:
        return self.picture()

    def program(self, entries: tuple[str, ...], invert: bool) -> Program:
        """Makes `wanted`, the mask, and `order`, which is lowest where a grey mask covers first."""
        wanted = to_float(1)
        for name in entries:
            wanted *= getattr(self, name)(getattr(self.p, name))
        wanted = 1 - wanted if invert else wanted
        lateness = 1.8 * self.grit - 0.9 * self.site.hollow()
        order = when((wanted > 0) & (wanted < 1), 0.5 + 0.5 * lateness / sqrt(0.5 + lateness * lateness), 0.5)
        images = materialize_together([(quantize(wanted, 65535), "uint16"), (quantize(order, 255), "uint8")])
        return Program(dict(zip(("wanted", "order"), images, strict=True)))


def tile_ground(has_pieces: bool) -> Ground:
    """The planes `below`, as a flat tile."""
    relief = Relief(plane("below", "height"), maximum(variable("below.depth"), 1e-9))
    return Ground(TileSite(relief, texel_uv()), has_pieces)


@lru_cache(maxsize=128)
def mask_program(entries: tuple[str, ...], invert: bool, has_pieces: bool) -> Program:
    return tile_ground(has_pieces).program(entries, invert)
