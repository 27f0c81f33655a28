"""The point of the model that a texel shows, as fields. They read the images that an `Atlas` makes.

Lengths are in metres. A texel between islands shows the same point as the nearest one inside.
"""

from functools import cache
from typing import NamedTuple

from texelier.field import (
    Field,
    Image,
    Value,
    clamp,
    loop,
    maximum,
    minimum,
    select,
    sign,
    to_float,
    variable,
)
from texelier.field.color import quantize
from texelier.field.coordinates import FULL_SIZE, TEXEL_X, TEXEL_Y
from texelier.field.image import materialize_together, source_image
from texelier.field.program import Program
from texelier.texturing.vectors import Vector

SAMPLE_SIDE = 128
CANDIDATES = 3
"""The most views that meet at one point."""
BAND = 0.33
"""A view that is this many radians further from the normal than the best one has no part in a texel."""


def column(table: str, index: int) -> Field:
    """From the texel's row of a table of triangles."""
    return source_image(f"mesh.{table}").load(index, source_image("mesh.triangle", "int32").near(), "clamp")


def vector(table: str, first: int) -> Vector:
    return Vector(*(column(table, first + axis) for axis in range(3)))


def between_corners(table: str, count: int) -> list[Field]:
    """The table's first columns hold `count` values for each corner in turn."""
    second, third = (source_image(f"mesh.weight.{corner}").near() for corner in (1, 2))
    corners = ([column(table, corner * count + index) for corner in range(3)] for index in range(count))
    return [a + (b - a) * second + (c - a) * third for a, b, c in corners]


@cache
def position_program() -> Program:
    images = materialize_together([(axis, "float32") for axis in between_corners("corners", 3)])
    return Program({f"mesh.position.{axis}": image for axis, image in enumerate(images)})


def position(right: int = 0, down: int = 0) -> Vector:
    return Vector(*(source_image(f"mesh.position.{axis}").near(right, down) for axis in range(3)))


def sides() -> Vector:
    """Of the model's box."""
    return Vector(*(variable(f"mesh.side.{axis}") for axis in "xyz"))


def in_box() -> Vector:
    """The position, from 0 to 1 across the model's box."""
    point, box = position(), sides()
    return Vector(point.x / box.x + 0.5, point.y / box.y + 0.5, point.z / box.z + 0.5)


def footprint() -> Field:
    """The texel's longer side."""
    return column("faces", 3)


def cue(name: str) -> Field:
    """`edges`, `cavity` or `shelter`, from 0 to 1."""
    return source_image(f"mesh.{name}").near()


def normal() -> Vector:
    return Vector(*between_corners("normals", 3)).unit


def facing() -> Vector:
    """The smooth normal. On a large triangle it is held near the face's, which is flat however shaded."""
    face, smooth = vector("faces", 0), Vector(*between_corners("facings", 3)).unit
    face *= sign(face.dot(smooth))
    lean = smooth - face
    return (face + lean * minimum(column("faces", 4) / lean.length, 1.0)).unit


class Frame(NamedTuple):
    """The unit directions in the surface that a normal map's red and green stand for."""

    right: Vector
    up: Vector
    lean: Field
    """The interpolated tangent is not square to the normal. This is the sine of the difference."""

    def flat(self, direction: Vector) -> tuple[Field, Field]:
        return direction.dot(self.right), direction.dot(self.up)


def frame() -> Frame:
    tangent = Vector(*between_corners("tangents", 3)).unit
    lean = tangent.dot(normal())
    right = (tangent - normal() * lean).unit
    return Frame(right, normal().cross(right) * column("tangents", 9), lean)


def gradient(*heights: Image) -> tuple[Field, Field]:
    """The slope of the sum of some images toward the frame's right and up, whatever the UVs' stretch.

    It is the plane that best fits the four neighbours, less those that lie elsewhere on the model, or
    round a crease where the view changes at once.
    """
    view, is_sole = source_image("mesh.view.0", "uint8"), source_image("mesh.lag.1", "uint8").near() > 100
    sums: list[Value] = [0.0] * 5
    for step in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        away = (position(*step) - position()) * (1 / maximum(footprint(), 1e-12))
        joined = (away.dot(away) < 6) & ~(is_sole & (view.near(*step) != view.near()))
        x, y = (select(joined, part, 0.0) for part in frame().flat(away))
        rise = sum(height.near(*step) - height.near() for height in heights)
        terms = x * x, x * y, y * y, x * rise, y * rise
        sums = [total + term for total, term in zip(sums, terms, strict=True)]
    xx, xy, yy, along_x, along_y = map(to_float, sums)
    # Where the neighbours lie in one line, the slope across it is 0.
    xx, yy = xx + 0.002, yy + 0.002
    scale = 1 / ((xx * yy - xy * xy) * maximum(footprint(), 1e-12))
    return (yy * along_x - xy * along_y) * scale, (xx * along_y - xy * along_x) * scale


def _at_index(image: Image, index: Field) -> Field:
    return image.load(index % FULL_SIZE[0], index // FULL_SIZE[0], "clamp")


def padded(image: Image) -> Field:
    """The image, with each texel between islands a copy of the nearest one inside."""
    return _at_index(image, source_image("mesh.nearest", "int32").near())


def by_area(image: Image) -> Field:
    """The image's values, moved about so that each has the share of the atlas that it has of the surface."""
    x, y = (
        (axis + 0.5) * SAMPLE_SIDE / side for axis, side in zip((TEXEL_X, TEXEL_Y), FULL_SIZE, strict=True)
    )
    return _at_index(image, source_image("mesh.samples", "int32").load(x, y, "clamp"))


def view_vector(view: Value, first: int) -> Vector:
    return Vector(*(source_image("mesh.views").load(first + axis, view, "clamp") for axis in range(3)))


@cache
def views_program() -> Program:
    """Makes the views that face each texel best, and how far each lags the first: 0 to 1 across the band."""
    Ranking = tuple[tuple[Value, Value], ...]

    def rank(view: Field, best: Ranking) -> Ranking:
        waiting: tuple[Value, Value] = (facing() - view_vector(view, 0)).length, view
        ranked = []
        for holder in best:
            nearer = waiting[0] < holder[0]
            ranked.append(select(nearer, waiting, holder))
            waiting = select(nearer, holder, waiting)
        return tuple(ranked)

    start: Ranking = ((9.0, 0),) * CANDIDATES
    best = loop(source_image("mesh.views").size[1], rank, start)
    values = {f"mesh.view.{place}": view for place, (_, view) in enumerate(best)}
    for place, (distance, _) in enumerate(best):
        values[f"mesh.lag.{place}"] = quantize(clamp((distance - best[0][0]) * (1 / BAND)), 255)
    images = materialize_together([(value, "uint8") for value in values.values()])
    return Program(dict(zip(values, images, strict=True)))
