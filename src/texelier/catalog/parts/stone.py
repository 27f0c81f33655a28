"""Stone faces, and the mortar between them. `count` is how many stones of that size would span the tile."""

from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    maximum,
    minimum,
    mix,
    random,
    smoothstep,
    when,
)
from texelier.patterns import Site, dot, fill, fractal, scatter, spots, warm
from texelier.patterns.grids import Pair
from texelier.recipes import Surface


class Face(NamedTuple):
    """The signed noises of a stone's face, from broad to fine."""

    cloud: Field
    skin: Field
    grain: Field

    def tint(self, color: RGB, mottle: Value = 1.0, speckle: Value = 1.0) -> RGB:
        """`color` with iron stains, mottling and the light and dark of single crystals."""
        stained = warm(color, (0.06 * self.cloud + 0.025 * self.skin) * mottle)
        return stained * exp2((0.3 * self.skin - 0.35 * self.cloud) * mottle + 0.45 * self.grain * speckle)


def own_place(uv: UV, piece_id: Field) -> UV:
    """`uv` moved to where this piece was cut from, so that its markings stop at its joints."""
    return uv.shifted(random(piece_id, 1), random(piece_id, 2))


def lean(local: UV, piece_id: Field, most: Value) -> Field:
    """The rise of a piece that was not laid level, with a slope of up to `most` along each axis."""
    return (local.u * random(piece_id, 91, -1, 1) + local.v * random(piece_id, 92, -1, 1)) * most


def trait(site: Site, index: int, low: float = -1.0, high: float = 1.0) -> Field:
    """One of six coarse random numbers cut from a site's id: cheap enough to draw for every neighbour."""
    return (site.id >> 5 * index & 31) * ((high - low) / 31) + low


def stone_face(uv: UV, own: UV, count: Value, seed: Value) -> Face:
    """Only the clouding is the piece's `own`. The finer noises cross joints, so mortar can share them."""
    return Face(
        cloud=fractal(own, count * 1.6, 3, seed + 20, gain=0.6),
        skin=fractal(uv, count * 9, 3, seed + 21, gain=0.7),
        grain=fractal(uv, count * 48, 2, seed + 22, gain=0.8),
    )


def ledges(level: Field, riser: Value = 0.15) -> Field:
    """`level` as flat steps one apart, like stone that has flaked. `riser` is the share spent climbing."""
    step = floor(level)
    return step + smoothstep(0, riser, level - step) - 1 + 0.5 * (1 + riser)


def scallops(uv: UV, count: Pair, seed: Value, tilt: float = 0.6) -> Field:
    """Shallow scars, as a hammer leaves them: about 0 in a scar, and 0.5 on the sharp crests between."""

    def strike(site: Site, lowest: Value) -> Value:
        u, v = site.local.u, site.local.v
        spread, slant = u * u + v * v, u * trait(site, 0, -tilt, tilt) + v * trait(site, 1, -tilt, tilt)
        # Every scar has risen past the cap before the search loses sight of it.
        return minimum(lowest, spread + slant * maximum(1 - spread, 0.0))

    start: Value = 1.0
    return minimum(scatter(uv, count, seed, strike, start), 1.0)


def pores(uv: UV, count: Pair, seed: Value, share: Value) -> Field:
    """A mask of holes, most of them small, in `share` of a grid's cells."""
    pore = spots(uv, count, seed, 0.6)
    size = clamp(1 - random(pore.id) / maximum(share, 1e-4))
    return dot(pore.local, 0.19 * size * (0.4 + 0.6 * size))


def mortar(color: RGB, level: Value, lumps: Field, sand: Field) -> Surface:
    """Mortar or grout about the height `level`, from a coarse and a fine signed noise."""
    return Surface(
        height=level + 0.05 * lumps + 0.025 * sand,
        albedo=warm(color, 0.05) * exp2(0.7 * sand + 0.6 * lumps - 0.75),
        roughness=0.95,
    )


def bedded(stone: Surface, bed: Surface, inside: Value, uv: UV) -> Surface:
    """`stone` where `inside` is positive, with `bed` around it and over whatever lies below its level."""
    face = when(inside > -uv.footprint, stone, replace(stone, height=0.0, albedo=RGB(0, 0, 0), roughness=0.0))
    shown = fill(maximum(-inside, (bed.height - face.height) * 0.1), uv)
    return replace(when(shown < 1, mix(bed, face, shown), face), height_scale=stone.height_scale)
