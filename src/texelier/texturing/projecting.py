"""Carry a tile's planes into a model's atlas, each texel reading the tile through its mips.

In space, up to three views meet at a texel, and the one that shows the highest point of the tile takes it. So
a brick ends at a joint, and never fades into another.
"""

from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.baking.stacking.planes import decoded, encoded, plane
from texelier.field import (
    TAU,
    Field,
    Image,
    Value,
    atan2,
    clamp,
    cos,
    floor,
    fract,
    linearstep,
    log2,
    loop,
    maximum,
    select,
    sin,
    smoothstep,
    to_float,
    to_int,
    variable,
    when,
)
from texelier.field.image import materialize_together, source_image, storage_of
from texelier.field.program import Program
from texelier.lengths import Tile
from texelier.texturing import point
from texelier.texturing.atlas import Atlas
from texelier.texturing.tile_mips import with_mips
from texelier.texturing.vectors import Vector

Array = NDArray[Any]
Way = Literal["space", "uv", "front"]
"""`front` lays the tile once, with its middle at the variables `middle.x` and `middle.y`."""

_HEIGHT, _ALPHA, _PIECE, _TURN = "height.0", "alpha.0", "piece.0", "anisotropy_rotation.0"
_BUMPS = "bump.0", "bump.1"
_RISE = "rise.1"
_SOFTNESS = 0.12, 0.6
"""The least and the most of the border between two views, as a share of the band in which they meet."""
_CLEAR = 1e-4


class _Place(NamedTuple):
    """On the tile, in tiles, with the directions in space of its axes."""

    u: Field
    v: Field
    texels: Field
    """How many of the tile's texels this one spans."""
    right: Vector
    down: Vector

    def in_frame(self, right: Value, down: Value) -> tuple[Field, Field]:
        """A direction on the tile, as the normal map's right and up."""
        return point.frame().flat(self.right * right + self.down * down)


def _image(key: str) -> Image:
    member, _, part = key.rpartition(".")
    return plane("tile", member, int(part))


def _sides() -> tuple[Field, Field]:
    return variable("tile.columns", "int"), variable("tile.rows", "int")


def _in_metres(u: Field, v: Field, right: Vector, down: Vector) -> _Place:
    width, height = variable("tile.width"), variable("tile.height")
    density = maximum(_sides()[0] / width, _sides()[1] / height)
    return _Place(u / width, v / height, point.footprint() * density, right, down)


def _seen_from(view: Field) -> _Place:
    right, down, starts = (point.view_vector(view, first) for first in (3, 6, 9))
    return _in_metres(
        point.position().dot(right) + starts.x, point.position().dot(down) + starts.y, right, down
    )


def _only_place(way: Way) -> _Place:
    if way == "uv":
        texels = point.column("uvs", 12) * maximum(*_sides())
        u, v = point.between_corners("uvs", 2)
        return _Place(u, v, texels, point.vector("uvs", 6), point.vector("uvs", 9))
    u = point.position().x - variable("middle.x") + variable("tile.width") / 2
    v = variable("middle.y") - point.position().y + variable("tile.height") / 2
    return _in_metres(u, v, Vector.of(1, 0, 0), Vector.of(0, -1, 0))


def _detail(place: _Place) -> Field:
    """The mip level. Bilinear taps blur as well, so it is a little finer than the footprint."""
    return clamp(log2(maximum(place.texels, 1e-9)) - 0.3, 0.0, log2(to_float(maximum(*_sides()))) + 1e-3)


def _taps(place: _Place, level: Field) -> list[tuple[Field, Field, Field]]:
    """The column, the row and the weight of four texels of a `mip_atlas` whose sides are powers of two."""
    columns, rows = _sides()
    starts = select(level > 0, (columns, rows - (rows >> level - 1) + level - 1), (to_int(0), to_int(0)))

    def along(position: Field, side: Field, start: Field) -> list[tuple[Field, Field]]:
        at = fract(position) * side - 0.5
        first, past = to_int(floor(at)), at - floor(at)
        return [((first & side - 1) + start, 1 - past), ((first + 1 & side - 1) + start, past)]

    across = along(place.u, maximum(columns >> level, 1), starts[0])
    return [(x, y, a * b) for y, b in along(place.v, maximum(rows >> level, 1), starts[1]) for x, a in across]


def _one_of(index: Field, values: list[Field]) -> Field:
    return select(index == 0, values[0], select(index == 1, values[1], values[2]))


def _views() -> list[Field]:
    return [source_image(f"mesh.view.{rank}", "uint8").near() for rank in range(point.CANDIDATES)]


def _shares(wanted: Field, has_rise: bool) -> tuple[list[Field], Field]:
    """What each of a texel's views has of it, and what to add to the height that this gives.

    Only the detail of the height changes hands at the border. Its broad swell fades across the whole band, or
    deep relief would have a cliff there.
    """
    lags = [source_image(f"mesh.lag.{rank}", "uint8").near() * (1 / 255) for rank in range(point.CANDIDATES)]
    softness, claims, swells = variable("softness"), [], []
    for view, lag in zip(_views(), lags, strict=True):
        place = _seen_from(view)
        taps = _taps(place, to_int(_detail(place) + 0.5))
        height, rise = (
            sum(_image(key).load(x, y, "clamp") * w for x, y, w in taps) for key in (_HEIGHT, _RISE)
        )
        standing = -rise if has_rise else height - variable("tile.mean")
        claims.append(clamp(0.5 + 0.25 * standing / variable("tile.deviation")) * (1 - softness) - lag)
        swells.append(height + rise if has_rise else 0.0)
    shares = _normalized([maximum(claim - maximum(*claims) + softness, 0.0) for claim in claims])
    fades = _normalized([(1 - lag) ** 2 for lag in lags])
    lift = sum((fade - share) * swell for fade, share, swell in zip(fades, shares, swells, strict=True))
    found = when(wanted & (lags[1] < 1), (*shares, lift), (1.0, 0.0, 0.0, 0.0))
    *shares, lift = (image.near() for image in materialize_together([(part, "float32") for part in found]))
    return shares, lift


def _normalized(weights: list[Field]) -> list[Field]:
    return [weight / sum(weights) for weight in weights]


def _weighted(keys: list[str], place: _Place, level: Field) -> list[Field]:
    """The planes at a place, each times the alpha, and last the alpha itself."""
    taps = _taps(place, level)
    if _ALPHA in keys:
        taps = [
            (x, y, w * (decoded("alpha", _image(_ALPHA).load(x, y, "clamp")) + _CLEAR)) for x, y, w in taps
        ]
    values = {key: sum(_image(key).load(x, y, "clamp") * weight for x, y, weight in taps) for key in keys}
    alpha = to_float(sum(weight for *_, weight in taps))
    if _BUMPS[0] in keys:
        right, up = place.in_frame(*(decoded("bump", values[key] / alpha) * alpha for key in _BUMPS))
        values |= dict(zip(_BUMPS, (right, -up), strict=True))
    return [*map(to_float, values.values()), alpha]


def _picked(key: str, place: _Place) -> Field:
    """A plane that cannot be averaged. An angle is turned to keep its direction in space."""
    columns, rows = _sides()
    stored = _image(key).load(fract(place.u) * columns, fract(place.v) * rows, "clamp")
    if key == _PIECE:
        return stored
    angle = decoded("anisotropy_rotation", stored) * TAU
    right, up = place.in_frame(cos(angle), -sin(angle))
    # Half a turn changes nothing, so opposite islands agree.
    return encoded("anisotropy_rotation", 0.5 * fract(atan2(up, right) * (2 / TAU) + 1e-3))


@lru_cache(maxsize=64)
def _program(all_keys: tuple[str, ...], way: Way, masked: bool) -> Program:
    keys = [key for key in all_keys if key not in (_PIECE, _TURN)]
    wanted = source_image("wanted", "uint16").near() > 0 if masked else to_float(1) > 0
    if way == "space":
        shares, lift = _shares(wanted, _RISE in keys)
        main = _seen_from(
            reduce(lambda v, r: select(shares[r] == maximum(*shares), _views()[r], v), (1, 0), _views()[2])
        )
    else:
        main, lift = _only_place(way), to_float(0)
    if way == "front":
        wanted &= (abs(main.u - 0.5) < 0.5) & (abs(main.v - 0.5) < 0.5)

    def add_level(index: Field, sums: tuple[Value, ...]) -> tuple[Value, ...]:
        place, share = main, to_float(1)
        if way == "space":
            place, share = _seen_from(_one_of(index >> 1, _views())), _one_of(index >> 1, shares)
        # Two levels are read only about half way between them, which saves nearly half the work.
        coarse = linearstep(0.25, 0.75, _detail(place) - floor(_detail(place)))
        weight = share * select(index & 1 == 1, coarse, 1 - coarse)
        values = _weighted(keys, place, to_int(_detail(place)) + (index & 1))
        added: tuple[Value, ...] = tuple(
            total + value * weight for total, value in zip(sums, values, strict=True)
        )
        return when(wanted & (weight > 0), added, sums)

    nothing: tuple[Value, ...] = (0.0,) * (len(keys) + 1)
    *sums, alpha = loop(2 * point.CANDIDATES if way == "space" else 2, add_level, nothing)
    values = {key: total / maximum(alpha, 1e-12) for key, total in zip(keys, sums, strict=True)}
    for key, value in values.items():
        if key == _HEIGHT:
            values[key] = value + lift
        elif key in _BUMPS:
            values[key] = encoded("bump", value)
        elif key == _ALPHA:
            turned_away = smoothstep(0.1, 0.3, point.facing().z) if way == "front" else 1
            values[key] = encoded("alpha", (alpha - _CLEAR) * turned_away)
        elif storage_of(_image(key).node) != "float32":
            values[key] = to_int(value + 0.5)
    values |= {key: _picked(key, main) for key in all_keys if key not in keys}
    images = materialize_together([(value, storage_of(_image(key).node)) for key, value in values.items()])
    return Program(dict(zip(values, images, strict=True)))


def project(
    atlas: Atlas,
    planes: Mapping[str, Array],
    tile: Tile,
    way: Way,
    wanted: Array | None = None,
    middle: tuple[float, float] = (0.0, 0.0),
) -> dict[str, Array]:
    """The same planes in the atlas. Their sides are powers of two. Where `wanted` is 0 they are blank."""
    rows, columns = planes[_HEIGHT].shape
    some = planes.get(_RISE, planes[_HEIGHT])[:: 1 + rows // 200, :: 1 + columns // 200]
    # A border is wide enough for the relief to cross it at a gentle slope, on a gentle curve.
    band = point.BAND * atlas.shape.diagonal / 8 if _RISE in planes else np.inf
    variables = {
        "tile.columns": columns,
        "tile.rows": rows,
        "tile.width": tile[0],
        "tile.height": tile[1],
        "tile.mean": float(some.mean()),
        "tile.deviation": float(some.std()) + 1e-9,
        "softness": float(np.clip(2.5 * some.std() / band, *_SOFTNESS)),
        "middle.x": middle[0],
        "middle.y": middle[1],
    }
    sources = {f"tile.{key}": levels for key, levels in with_mips(planes, _ALPHA, (_PIECE, _TURN)).items()}
    program = _program(tuple(sorted(planes)), way, wanted is not None)
    return atlas.run(program, variables, sources | ({} if wanted is None else {"wanted": wanted}))
