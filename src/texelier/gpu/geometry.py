"""Meshes as GPU buffers. All share one vertex layout, so no pipeline depends on a mesh."""

from dataclasses import dataclass

import numpy as np
import wgpu

from texelier.errors import InputError
from texelier.field.backends.wgsl.device import SafeDevice
from texelier.texture.mesh import Mesh

# In the order of `Vertex` in shaders/scene.wgsl, each with the value that stands in when a mesh lacks it.
_ATTRIBUTES = {
    "positions": (0, 0, 0),
    "normals": (0, 0, 1),
    "tangents": (0, 0, 0, 1),
    "uvs": (0, 0),
    "uvs2": (0, 0),
    "colors": (1, 1, 1, 1),
}
_WIDTHS = [len(default) for default in _ATTRIBUTES.values()]


def _buffer_layout(widths: list[int], first_location: int, step_mode: str) -> dict[str, object]:
    attributes = [
        {"format": f"float32x{width}", "offset": 4 * sum(widths[:i]), "shader_location": first_location + i}
        for i, width in enumerate(widths)
    ]
    return {"array_stride": 4 * sum(widths), "step_mode": step_mode, "attributes": attributes}


# The second buffer holds the top three rows of each placement's matrix.
VERTEX_BUFFERS = [_buffer_layout(_WIDTHS, 0, "vertex"), _buffer_layout([4, 4, 4], len(_WIDTHS), "instance")]


@dataclass(frozen=True)
class MeshBuffers:
    vertices: wgpu.GPUBuffer
    indices: wgpu.GPUBuffer

    @property
    def nbytes(self) -> int:
        return int(self.vertices.size + self.indices.size)


def upload_mesh(mesh: Mesh, device: SafeDevice) -> MeshBuffers:
    count, limit = len(mesh.positions), device.raw.limits["max-buffer-size"]
    if max(count * 4 * sum(_WIDTHS), mesh.indices.nbytes) > limit:
        raise InputError(f"mesh {mesh.name!r} needs a buffer above the device's limit of {limit:,} bytes")
    columns = [
        np.broadcast_to(default if (values := getattr(mesh, name)) is None else values, (count, len(default)))
        for name, default in _ATTRIBUTES.items()
    ]
    vertices = np.concatenate(columns, axis=1, dtype=np.float32, casting="unsafe")
    return MeshBuffers(
        device.raw.create_buffer_with_data(data=np.ascontiguousarray(vertices), usage="VERTEX"),
        device.raw.create_buffer_with_data(data=mesh.indices, usage="INDEX"),
    )
