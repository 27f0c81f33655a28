"""Small props to texture: corner positions (triangles, 3, 3), and a GLB of them."""

from itertools import product

import numpy as np

from texelier.formats.gltf.container import pack
from texelier.formats.gltf.writer import VERTICES, Writer


def grid(points):
    """The triangles of rows of points. Seen from outside, rows run down and columns to the right."""
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[:-1, 1:], points[1:, 1:]
    return np.stack([a, b, c, c, b, d], axis=2).reshape(-1, 3, points.shape[-1])


def box(sides=(1, 1, 1), middle=(0, 0, 0)):
    faces = []
    for axis, sign in product(range(3), (1, -1)):
        out, right = sign * np.eye(3)[axis], np.eye(3)[(axis + 1) % 3]
        up = np.cross(out, right)
        faces.append(grid(np.array([[out + x * right + y * up for x in (-1, 1)] for y in (1, -1)])))
    return np.concatenate(faces) * sides / 2 + middle


def crate(side=0.8, beam=0.09):
    """Panels in a frame of beams, with a block on each corner."""
    reach, parts = (side - beam) / 2, [box(np.full(3, side - 0.07))]
    for axis, first, second in product(range(3), (-reach, reach), (-reach, reach)):
        parts.append(box(np.roll([side - 0.04, beam, beam], axis), np.roll([0, first, second], axis)))
    parts += [
        box(np.full(3, beam + 0.05), np.multiply(signs, reach - 0.01)) for signs in product((-1, 1), repeat=3)
    ]
    return np.concatenate(parts)


def lathe(profile, segments=48):
    """Positions and normals of (radius, height) pairs, from the top. A doubled pair is a crease."""
    profile = np.array(profile, float)
    step = np.gradient(profile, axis=0)
    step /= np.linalg.norm(step, axis=1, keepdims=True)
    angle = np.arange(segments + 1) % segments * (2 * np.pi / segments)

    def turned(radius, height):
        return np.dstack(
            [
                np.outer(radius, np.sin(angle)),
                np.outer(height, angle * 0 + 1),
                np.outer(radius, np.cos(angle)),
            ]
        )

    corners = grid(np.dstack([turned(*profile.T), turned(-step[:, 1], step[:, 0])]))
    solid = (
        np.linalg.norm(np.cross(*(corners[:, 1:, :3] - corners[:, :1, :3]).swapaxes(0, 1)), axis=1) > 1e-12
    )
    return corners[solid, :, :3], corners[solid, :, 3:]


def ball(radius=0.5, rows=16):
    angles = np.linspace(0, np.pi, rows + 1)
    positions, _ = lathe(radius * np.column_stack([np.sin(angles), np.cos(angles)]), 2 * rows)
    return positions, positions / radius


def glb(*parts, **node):
    """Each part is a table of attributes by corner, and may have a `material` name."""
    writer = Writer(
        {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, **node}]}
    )
    primitives = []
    for part in map(dict, parts):
        name = part.pop("material", None)
        rows = {key: np.float32(values).reshape(-1, np.shape(values)[-1]) for key, values in part.items()}
        primitives.append(
            {"attributes": {key: writer.accessor(each, VERTICES) for key, each in rows.items()}}
        )
        if name is not None:
            primitives[-1]["material"] = writer.add("materials", {"name": name})
    writer.tree["meshes"] = [{"primitives": primitives}]
    writer.finish()
    return pack(writer.tree, writer.binary)
