"""Signs that an image's exact texels matter, as in pixel art and palettes."""

from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import TexelierError
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.materials import read_sampler, slot_infos
from texelier.formats.gltf.vertices import Vertices, count_triangles, is_drawn

_MOST_COLORS, _MOST_GREYS, _FIRST_LOOK = 256, 32, 1 << 14
# In UV units: less than half a texel of a 4096² image.
_POINT = 1e-4


def _read_at_points(document: Document) -> set[int]:
    """The textures of which most triangles read one point."""
    gltf, budget = document.gltf, document.limits.triangles
    lead: Counter[int] = Counter()
    for primitive in (primitive for mesh in gltf.meshes for primitive in mesh.primitives):
        infos = {} if primitive.material is None else slot_infos(gltf.materials[primitive.material])
        if not (infos and is_drawn(primitive)):
            continue
        # Geometry is carried over as it is, so its faults stop nothing.
        with suppress(TexelierError):
            if (budget := budget - count_triangles(document, primitive, "")) < 0:
                break
            vertices = Vertices(document, primitive, "")
            for uv_set in {info.uv_set for info in infos.values()}:
                if (semantic := f"TEXCOORD_{uv_set}") not in primitive.attributes:
                    continue
                corners = vertices.floats(semantic)[vertices.triangles.T]
                with np.errstate(over="ignore", invalid="ignore"):
                    spans = np.ptp(corners, axis=0).max(axis=1)
                    for info in (info for info in infos.values() if info.uv_set == uv_set):
                        points = np.count_nonzero(spans * max(map(abs, info.transform.scale)) < _POINT)
                        lead[info.index] += 2 * int(points) - len(spans)
    return set(+lead)


def exact_textures(document: Document) -> dict[int, str]:
    """The textures that a model reads texel by texel, each with the evidence for that."""
    reasons = dict.fromkeys(_read_at_points(document), "its triangles each read one point")
    for texture in range(len(document.gltf.textures)):
        if read_sampler(document.gltf, texture).mag_filter == "nearest":
            reasons[texture] = "its sampler is NEAREST"
    return reasons


def palette_of(rgba: NDArray[np.uint8]) -> NDArray[Any] | None:
    """The sorted colours, each as one 32-bit number, if they are few and not a grey photo's."""
    packed = np.ascontiguousarray(rgba).view("<u4").ravel()
    for texels in (packed[:: len(packed) // _FIRST_LOOK | 1], packed):
        if len(colors := np.unique(texels)) > _MOST_COLORS:
            return None
    channels = colors.view(np.uint8).reshape(-1, 4)
    is_grey = (channels[:, :2] == channels[:, 1:3]).all()
    return None if is_grey and len(colors) > _MOST_GREYS else colors
