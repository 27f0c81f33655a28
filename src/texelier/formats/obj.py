"""Wavefront OBJ: polygons by their material's name. The material library is not read."""

import codecs
import re
from array import array
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.formats.gltf.tangents import normalized
from texelier.formats.stl import check_triangles

Array = NDArray[Any]
Corners = dict[str, Array]
"""Under glTF's names, three rows for each triangle."""

# In the order in which a face's corner numbers them.
_WIDTHS = {b"v": 3, b"vt": 2, b"vn": 3}
_ABSENT = -1
# Ear clipping is cubic in the number of corners at worst.
_MOST_CLIPPED = 1000


def _cross(first: Array, second: Array) -> Array:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def _clipped(points: Array) -> list[list[int]]:
    """A concave polygon that runs counter-clockwise in a plane, triangulated by ear clipping."""
    if len(points) > _MOST_CLIPPED:
        raise InputError(f"a concave face has over {_MOST_CLIPPED:,} corners; export it as triangles")
    left, ears, refused = list(range(len(points))), [], 0
    while len(left) > 3:
        corners = points[left[:3]]
        sides = _cross((np.roll(corners, -1, axis=0) - corners)[:, None], points[left] - corners[:, None])
        is_corner = (points[left] == corners[:, None]).all(axis=2).any(axis=0)
        # An outline that crosses itself may have no ear, and then any corner must do.
        if (sides[0, 2] >= 0 and not ((sides >= 0).all(axis=0) & ~is_corner).any()) or refused >= len(left):
            ears.append(left[:3])
            del left[1]
            refused = refused if refused > len(left) else 0
        else:
            refused += 1
        left.append(left.pop(0))
    return [*ears, left]


def _triangulated(polygons: Array) -> Array:
    """For polygons with the same number of corners, the corners of their triangles: (polygons, 3 × those)."""
    count, sides = polygons.shape[:2]
    fan = np.array([(0, step, step + 1) for step in range(1, sides - 1)])
    cuts = np.tile(fan.ravel(), (count, 1))
    if sides > 3:
        offsets = polygons.astype(np.float64) - polygons[:, :1]
        areas = np.cross(offsets[:, 1:-1], offsets[:, 2:])
        normals = areas.sum(axis=1)
        for number in np.flatnonzero(((areas * normals[:, None]).sum(axis=2) < 0).any(axis=1)):
            axis = np.abs(normals[number]).argmax()
            flat = offsets[number][:, [(axis + 1) % 3, (axis + 2) % 3]] * (1, np.sign(normals[number, axis]))
            cuts[number] = np.ravel(_clipped(flat))
    return cuts


class _Parser:
    def __init__(self) -> None:
        self.values = {key: array("f") for key in _WIDTHS}
        self.counts = dict.fromkeys(_WIDTHS, 0)
        self.faces: dict[str, dict[int, array[int]]] = defaultdict(lambda: defaultdict(lambda: array("q")))
        """By material and number of corners: each corner's position, UV and normal."""
        self.material, self.triangles = "", 0

    def read(self, key: bytes, words: list[bytes]) -> None:
        if key in _WIDTHS:
            numbers = [*words, b"0"][:2] if key == b"vt" else words[:3]
            if len(numbers) < _WIDTHS[key]:
                raise ValueError
            self.values[key].extend(map(float, numbers))
            self.counts[key] += 1
        elif key == b"f" and len(words) >= 3:
            corners = self.faces[self.material][len(words)]
            self.triangles += len(words) - 2
            for word in words:
                for text, count in zip((word + b"//").split(b"/"), self.counts.values(), strict=False):
                    # Numbers start at 1, and negative ones count back from the latest.
                    if (number := int(text or 0)) < -count:
                        raise ValueError
                    corners.append(number + (count if number < 0 else _ABSENT))
        elif key == b"usemtl":
            self.material = b" ".join(words).decode(errors="replace")

    def _rows(self, key: bytes, numbers: Array) -> Array:
        if not 0 <= numbers.min() <= numbers.max() < self.counts[key]:
            wrong = numbers.max() + 1 if numbers.min() >= 0 else 0
            raise InputError(f"a face names {key.decode()} {wrong:,}, and there are {self.counts[key]:,}")
        return np.asarray(np.frombuffer(self.values[key], np.float32).reshape(-1, _WIDTHS[key])[numbers])

    def corners(self, material: str) -> Corners:
        cut = []
        for sides, numbers in self.faces[material].items():
            polygons = np.array(numbers).reshape(-1, sides, 3)
            cuts = _triangulated(self._rows(b"v", polygons[..., 0]))
            cut.append(np.take_along_axis(polygons, cuts[..., None], axis=1).reshape(-1, 3))
        positions, uvs, normals = np.concatenate(cut).T
        corners = {"POSITION": self._rows(b"v", positions)}
        if _ABSENT not in uvs:
            # OBJ's v points up the image, and glTF's down.
            corners["TEXCOORD_0"] = (self._rows(b"vt", uvs) * (1, -1) + (0, 1)).astype(np.float32)
        if _ABSENT not in normals:
            corners["NORMAL"] = normalized(self._rows(b"vn", normals), (0, 1, 0)).astype(np.float32)
        return corners


def read_obj(content: bytes, most_triangles: int) -> dict[str, Corners]:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    if (faces := content.count(b"\nf ")) > most_triangles:
        raise InputError(f"it has {faces:,} faces, and the limit is {most_triangles:,} triangles")
    parser = _Parser()
    for line in re.sub(rb"\\\r?\n", b" ", content.removeprefix(codecs.BOM_UTF8)).splitlines():
        if words := line.partition(b"#")[0].split():
            try:
                parser.read(words[0].lower(), words[1:])
            except (ValueError, OverflowError):
                raise InputError(f"cannot read the line {line.decode(errors='replace')[:60]!r}") from None
    check_triangles(parser.triangles, most_triangles)
    return {material: parser.corners(material) for material in parser.faces}
