"""The marks that handling leaves on anything smooth."""

from texelier.catalog.parts.cutouts import dice
from texelier.field import UV, Field, Value, clamp, loop, maximum, random, sqrt, when
from texelier.patterns import spots, stroke


def scratches(uv: UV, seed: Value, layers: Value, half_width: Value = 0.0005, longest: Value = 4) -> Field:
    """A mask of thin, slightly bowed cuts in all directions. `longest` of the long ones would span the tile.

    Each layer holds more and shorter cuts than the last.
    """

    def add_layer(layer: Field, mask: Field) -> Field:
        count = longest + layer * 2
        site = spots(uv.shifted(layer * 0.377, layer * 0.613), count, seed + layer * 64, 0.3)
        x, y, size, force = (dice(site.id, draw) for draw in range(4))
        scale = 1 / sqrt((x - 0.5) ** 2 + (y - 0.5) ** 2)
        cut = site.local.along((x - 0.5) * scale, (y - 0.5) * scale)
        taper = clamp(1 - (cut.u / (0.1 + 0.24 * size)) ** 2)
        bow = (force - 0.5) * 0.5 * cut.u * cut.u
        width = half_width * count * random(seed, layer, 0.6, 1.3)
        marked = maximum(mask, stroke(cut.v - bow, width * taper, cut) * (0.15 + 0.85 * force * force))
        return when((abs(cut.u) < 0.34) & (abs(cut.v) < 0.03 + width + cut.footprint), marked, mask)

    return loop(layers, add_layer, 0.0)
