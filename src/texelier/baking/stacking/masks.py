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
from texelier.patterns import cracks, facets, flood_fill, fractal, noise, patches, quantile
from texelier.patterns.filters import FAR_RADIUS
from texelier.patterns.grids import across_tile
from texelier.recipes.inputs import as_inputs
from texelier.recipes.laying import Mask
from texelier.recipes.relief import Relief
from texelier.recipes.sampling import Sampler

_CRISP_RAMP = 0.025
"""Half the share of the area over which a crisp mask rises. The relief settles the border there."""


class _Ground:
    """What the entries read. Unused members cost nothing, as no pass that is run reads them."""

    def __init__(self, has_pieces: bool) -> None:
        self.uv, self.p, self.has_pieces = texel_uv(), as_inputs(Mask(), "mask."), has_pieces
        self.relief = Relief(plane("below", "height"), maximum(variable("below.depth"), 1e-9))
        self.level = self.relief.height / self.relief.contrast
        self.frequency = variable("unit") / self.p.size

    def seed(self, stream: int) -> Field:
        return scramble(self.p.seed, stream)

    @cached_property
    def hollow(self) -> Field:
        return self.relief.depth_below(FAR_RADIUS)

    @cached_property
    def grit(self) -> Field:
        return fractal(self.uv, 48, 3, self.seed(1), gain=0.75)

    @cached_property
    def uneven(self) -> Field:
        """Nature never treats all joints or edges alike."""
        return fractal(self.uv, self.frequency * 1.5, 3, self.seed(2), gain=0.7)


def _patches(ground: _Ground) -> Field:
    outline = fractal(ground.uv, ground.frequency, 3, ground.seed(3), gain=0.55)
    chips = facets(ground.uv, ground.frequency * 7, 3, ground.seed(4), gain=0.62)
    return outline + 0.24 * chips + 0.03 * ground.grit + 0.035 * clamp(ground.hollow, -3, 3)


def _cavity(ground: _Ground) -> Field:
    return ground.hollow - 0.5 * ground.relief.bulge + 0.7 * ground.uneven + 0.3 * ground.grit


def _edges(ground: _Ground) -> Field:
    sharpness = 1.3 * ground.relief.bulge - 0.2 * ground.hollow
    return sharpness * clamp(1 + 1.6 * ground.uneven, 0.1, 2) + 0.12 * ground.uneven + 0.12 * ground.grit


def _ledges(ground: _Ground) -> Field:
    return ground.relief.enlarged(ground.relief.rise_downward) + 0.1 * ground.uneven + 0.08 * ground.grit


def _streaks(ground: _Ground) -> Field:
    uv, relief = ground.uv, ground.relief
    wet = patches(noise(uv, (9, 5), ground.seed(5)), 0.45, 0.3)
    flow = relief.run_down(clamp(0.3 - relief.rise_downward * 2, 0.3, 1) * wet, 0.4)
    drift = uv.shifted(0.003 * fractal(uv, (6, 7), 2, ground.seed(6)), 0)
    runnels = fractal(drift, (36, 2), 4, ground.seed(7), gain=0.7)
    return (flow + 0.1) * (0.75 + 1.5 * runnels + 0.2 * ground.grit)


def _cracks(ground: _Ground) -> Field:
    network = cracks(ground.uv, ground.frequency * 2, ground.seed(8), extent=0.85)
    return 0.004 * ground.grit - network.distance * to_float(ground.frequency)


_SCORES: dict[str, Callable[[_Ground], Field]] = {
    "patches": _patches,
    "cavity": _cavity,
    "edges": _edges,
    "low": lambda ground: 0.04 * ground.grit - ground.level,
    "high": lambda ground: 0.04 * ground.grit + ground.level,
    "ledges": _ledges,
    "streaks": _streaks,
    "cracks": _cracks,
}


def _exact_ends(mask: Value, share: Field) -> Field:
    return select(share <= 0, 0.0, select(share >= 1, 1.0, mask))


def _highest(score: Field, share: Field, softness: Field) -> Field:
    """A ramp that passes ½ at the level that `share` of the scores lie above."""
    reach = minimum(_CRISP_RAMP + 0.3 * softness, share, 1 - share)
    low, middle, high = (quantile(score, 1 - share + step * reach) for step in (-1, 0, 1))
    under, over = (0.5 / maximum(gap, 1e-12) for gap in (middle - low, high - middle))
    return _exact_ends(clamp(0.5 + (score - middle) * select(score < middle, under, over)), share)


def _pieces(ground: _Ground) -> Field:
    if ground.has_pieces:
        piece = plane("below", "piece").near()
    else:
        piece = flood_fill(ground.hollow < 0.3, ground.uv).id
    # Joints draw lots texel by texel, so that they do not tip the share.
    lot = random(select(piece == 0, scramble(TEXEL_X, TEXEL_Y), piece), ground.seed(9))
    return _exact_ends(to_float(lot <= quantile(lot, ground.p.pieces)), ground.p.pieces) * (piece != 0)


def _band(ground: _Ground) -> Field:
    band, uv = ground.p.band, ground.uv
    width = select(band.bottom < band.top, band.bottom + 1 - band.top, band.bottom - band.top)
    away = abs(fract(uv.v / uv.period[1] - (band.top + width / 2) + 0.5) - 0.5)
    blur = uv.dv / uv.period[1] + 0.5 * ground.p.softness * minimum(width, 1 - width)
    return _exact_ends(clamp(0.5 + (width / 2 - away) / blur), width)


def _image(ground: _Ground) -> Field:
    return Sampler("mask.image", is_color=False, form="opaque").value(across_tile(ground.uv))


_OTHERS = {"pieces": _pieces, "band": _band, "image": _image}


@lru_cache(maxsize=128)
def mask_program(entries: tuple[str, ...], invert: bool, has_pieces: bool) -> Program:
    """Makes `wanted`, the mask, and `order`, which is lowest where a grey mask covers first."""
    ground, wanted = _Ground(has_pieces), to_float(1)
    for name in entries:
        if name in _OTHERS:
            wanted *= _OTHERS[name](ground)
        else:
            wanted *= _highest(_SCORES[name](ground), getattr(ground.p, name), ground.p.softness)
    wanted = 1 - wanted if invert else wanted
    lateness = 1.8 * ground.grit - 0.9 * ground.hollow
    order = when((wanted > 0) & (wanted < 1), 0.5 + 0.5 * lateness / sqrt(0.5 + lateness * lateness), 0.5)
    images = materialize_together([(quantize(wanted, 65535), "uint16"), (quantize(order, 255), "uint8")])
    return Program(dict(zip(("wanted", "order"), images, strict=True)))
