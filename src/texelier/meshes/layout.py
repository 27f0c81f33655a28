"""`Layout`: the parts that share one set of textures, with the UVs and tangents to bake them in."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np

from texelier.errors import InputError, check_choice
from texelier.forking import cached_property
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.rewriting import set_corners
from texelier.formats.gltf.tangents import corner_tangents, normalized
from texelier.formats.gltf.writer import Writer
from texelier.meshes.scene import Part, Scene
from texelier.meshes.triangles import Array, MappedTriangles, dot
from texelier.meshes.unwrapping import overlaps, unusable, unwrap

MOST_TRIANGLES = 2_000_000
"""That one texture is baked for."""

UvChoice = Literal["auto", "keep", "unwrap"]


def uv_fault(parts: Sequence[Part], may_overlap: bool = False) -> str:
    """Why these parts' own UVs cannot be baked into one texture, or "" if they can."""
    given: list[Any] = [part.corners("TEXCOORD_0") for part in parts]
    if any(uvs is None for uvs in given):
        return "it has no UVs" if all(uvs is None for uvs in given) else "some of it has no UVs"
    uvs, areas = np.concatenate(given), np.concatenate([part.triangles.areas for part in parts])
    return unusable(uvs, areas) or "its UVs overlap" * (not may_overlap and overlaps(uvs, areas))


def check_count(scene: Scene, parts: Sequence[Part]) -> None:
    if (count := sum(part.count for part in parts)) > MOST_TRIANGLES:
        with located(scene.document.name):
            raise InputError(f"it has {count:,} triangles to texture, and the limit is {MOST_TRIANGLES:,}")


def _own_tangents(part: Part) -> Array | None:
    """The file's tangents, since an engine shades with those, unless they are degenerate."""
    if "NORMAL" not in part.vertices.attributes or (given := part.corners("TANGENT")) is None:
        return None
    along = normalized(given[..., :3])
    lost = ~along.any(axis=2) | (np.abs(dot(along, part.local["normals"])) > 0.999)
    if lost[part.triangles.areas > 0].any():
        return None
    signs = np.where(given[..., 3:] < 0, -1, 1)
    return np.concatenate([normalized(along, (1, 0, 0)), signs], axis=2, dtype=np.float32)


def _tangents(part: Part, uvs: Array) -> Array:
    rows = (values.reshape(3 * part.count, -1) for values in (*part.local.values(), uvs))
    positions, normals, uvs = rows
    return corner_tangents(positions, normals, uvs, np.arange(len(uvs)).reshape(-1, 3)).reshape(-1, 3, 4)


class Layout:
    def __init__(self, scene: Scene, parts: Sequence[Part], new_uvs: list[Array] | None, note: str) -> None:
        self.scene, self.parts, self.note, self.unwrapped = scene, list(parts), note, new_uvs is not None
        self._uvs: list[Any] = new_uvs or [part.corners("TEXCOORD_0") for part in parts]
        self._kept_tangents = [None if self.unwrapped else _own_tangents(part) for part in parts]
        self._tangents = [
            _tangents(part, uvs) if kept is None else kept
            for part, uvs, kept in zip(parts, self._uvs, self._kept_tangents, strict=True)
        ]

    @cached_property
    def triangles(self) -> MappedTriangles:
        mapped = []
        for part, uvs, tangents in zip(self.parts, self._uvs, self._tangents, strict=True):
            own = part.corners("TEXCOORD_0")
            corners = part.local | {
                "tangents": tangents,
                "uvs": uvs,
                "source_uvs": uvs if own is None else own,
            }
            numbers = self.scene.starts[part] + np.arange(part.count)
            mapped.append(MappedTriangles(**part.placed(corners)[0], numbers=numbers))
        return MappedTriangles.joined(mapped)

    @cached_property
    def part_of(self) -> Array:
        """For each triangle, its place in `parts`."""
        return np.repeat(np.arange(len(self.parts)), [part.count for part in self.parts])

    def write(self, writer: Writer) -> None:
        """Give the parts these UVs, normals and tangents, in a copy of the document that awaits `repack`."""
        for number, part in enumerate(self.parts):
            corners = {"TEXCOORD_0": self._uvs[number]} if self.unwrapped else {}
            if self._kept_tangents[number] is None:
                corners["TANGENT"] = self._tangents[number]
            if "NORMAL" not in part.vertices.attributes:
                corners["NORMAL"] = part.local["normals"]
            if corners:
                with located(self.scene.document.name), located(part.path):
                    primitive = writer.tree["meshes"][part.mesh]["primitives"][part.primitive]
                    set_corners(self.scene.document, writer, primitive, part.vertices, corners)


def _unwrapped(parts: Sequence[Part], size: int) -> list[Array]:
    """For each part, new UVs in the order of its own corners. Texel density is even in world space."""
    uvs = unwrap(np.concatenate([part.triangles.positions for part in parts]), size)
    by_part = np.split(uvs, np.cumsum([part.count for part in parts[:-1]], dtype=int))
    # Where a mirror has reversed a triangle, the same order turns it back.
    orders = (part.placed({"positions": part.local["positions"]})[1] for part in parts)
    return [own.reshape(-1, 2)[order] for own, order in zip(by_part, orders, strict=True)]


def lay_out(scene: Scene, parts: Sequence[Part], size: int, uvs: UvChoice = "auto") -> Layout:
    """Parts keep their `TEXCOORD_0` if it is usable, and are otherwise unwrapped together.

    With `keep`, UVs may overlap a few times over. With `unwrap`, they are replaced in any case.
    """
    check_choice("choice of UVs", uvs, get_args(UvChoice))
    check_count(scene, parts)
    if not any(part.triangles.areas.any() for part in parts):
        with located(scene.document.name):
            raise InputError(f"{parts[0].path}: none of its triangles has any area")
    fault = "" if uvs == "unwrap" else uv_fault(parts, may_overlap=uvs == "keep")
    with located(scene.document.name), located(fault):
        new_uvs = _unwrapped(parts, size) if fault or uvs == "unwrap" else None
    return Layout(scene, parts, new_uvs, fault and f"{fault}, so it is unwrapped")
