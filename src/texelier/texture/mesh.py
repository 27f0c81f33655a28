"""`Mesh`: triangles with the vertex data that materials read.

The conventions are glTF's: +Y is up, front faces wind counter-clockwise, UV (0,0) is a texture's top left
corner, and the bitangent is `cross(normal, tangent.xyz) * tangent.w`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.errors import InputError
from texelier.forking import cached_property
from texelier.texture.material import Material

Floats = NDArray[np.float32]


class MissingAttribute(InputError):
    """A mesh lacks vertex data that its material needs."""


class Mesh:
    """An immutable triangle list. The arrays are copied, and have a row for each vertex.

    Without `indices`, each three vertices are a triangle. `uvs2` is the second UV set. `colors` are linear
    RGB or RGBA, and multiply the base colour.
    """

    name: str
    positions: Floats
    indices: NDArray[np.uint32]
    """(triangles, 3)."""
    normals: Floats | None
    tangents: Floats | None
    uvs: Floats | None
    uvs2: Floats | None
    colors: Floats | None
    """Always RGBA."""

    def __init__(
        self,
        positions: ArrayLike,
        indices: ArrayLike | None = None,
        *,
        normals: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        uvs2: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        name: str = "",
    ) -> None:
        vars(self)["name"] = name
        vars(self)["positions"] = self._rows("positions", positions, [3])
        optional = {"normals": (normals, [3]), "tangents": (tangents, [4]), "colors": (colors, [3, 4])}
        for key, (values, widths) in {**optional, "uvs": (uvs, [2]), "uvs2": (uvs2, [2])}.items():
            vars(self)[key] = None if values is None else self._rows(key, values, widths, len(self.positions))
        vars(self)["indices"] = self._triangles(
            np.arange(len(self.positions)) if indices is None else indices
        )

    @property
    def _label(self) -> str:
        return f"mesh {self.name!r}" if self.name else "the mesh"

    def _rows(self, key: str, values: ArrayLike, widths: Sequence[int], count: int | None = None) -> Floats:
        array = np.array(values, np.float32, order="C")
        if array.ndim != 2 or array.shape[1] not in widths or count not in (None, len(array)):
            wanted = f"({count or 'vertices'}, {' or '.join(map(str, widths))})"
            raise InputError(f"the {key} of {self._label} must have the shape {wanted}, not {array.shape}")
        if not np.isfinite(array).all():
            raise InputError(f"the {key} of {self._label} are not all finite")
        if array.shape[1] < max(widths):
            array = np.pad(array, [(0, 0), (0, 1)], constant_values=1)
        return _read_only(array)

    def _triangles(self, indices: ArrayLike) -> NDArray[np.uint32]:
        array = np.asarray(indices)
        if array.size == 0 or array.size % 3 or array.dtype.kind not in "iu":
            raise InputError(
                f"{self._label} needs three whole-number indices for each of one or more triangles"
            )
        if array.min() < 0 or array.max() >= len(self.positions):
            raise InputError(f"{self._label} has an index outside its {len(self.positions)} vertices")
        return _read_only(array.astype(np.uint32, order="C").reshape(-1, 3))

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        """The minimum and maximum corners of the bounding box."""
        return self.positions.min(axis=0), self.positions.max(axis=0)

    @property
    def uv_sets(self) -> tuple[Floats | None, ...]:
        """The UV sets, as `TextureRef.uv_set` numbers them."""
        return self.uvs, self.uvs2

    def check_for(self, material: Material) -> None:
        """Raise `MissingAttribute`, naming what is absent, unless `material` can be drawn on this mesh."""
        slots = material.textures()
        if material.unlit:
            slots = {slot: ref for slot, ref in slots.items() if slot == "base_color"}
        needs = [
            (self.uv_sets[ref.uv_set], f"UVs (set {ref.uv_set})", f"its {slot} texture")
            for slot, ref in slots.items()
        ]
        if not material.unlit:
            needs.append((self.normals, "normals", "lighting"))
        if "normal" in slots:
            needs.append((self.tangents, "tangents", "its normal texture"))
        for values, attribute, purpose in needs:
            if values is None:
                user = f"material {material.name!r}" if material.name else "its material"
                raise MissingAttribute(f"{self._label} has no {attribute}, which {user} needs for {purpose}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a Mesh never changes; make a new one to set {name!r}")

    def __repr__(self) -> str:
        return f"<Mesh {self.name!r}: {len(self.positions)} vertices, {len(self.indices)} triangles>"


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
