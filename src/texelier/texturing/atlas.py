"""`Atlas`: one texture set of a model, as the images `mesh.*` that `texturing.point` reads."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.baking.stacking.planes import Planes, Step
from texelier.errors import needs_extra
from texelier.field.kernel import Backend
from texelier.field.program import Program
from texelier.forking import cached_property
from texelier.formats.parallel import run_all, thread_count
from texelier.meshes.cues import cavity, edge_nearness, shelter
from texelier.meshes.texels import rasterize
from texelier.meshes.triangles import MappedTriangles
from texelier.texturing.point import SAMPLE_SIDE, position_program, views_program
from texelier.texturing.shape import Shape, spread_over

Array = NDArray[Any]

_EDGE_WIDTH, _CAVITY_REACH = (0.05, 0.25), (0.1, 0.6)
"""How far wear and dirt may reach: a share of the model's diagonal, but no more than so many metres."""
_LEAST_TEXELS, _LARGE_FACE = 4, 0.02
_BURIED = 0.98
"""The cavity of a face that lies inside another part."""


def _steps(values: Array, uvs: Array) -> Array:
    """How much the values at a triangle's corners change for a unit of u and of v: (triangles, 2, values)."""
    (a, b), (c, d) = np.moveaxis(uvs[:, 1:] - uvs[:, :1].astype(np.float64), 0, -1)
    determinant = a * d - b * c
    inverse = np.array([[d, -b], [-c, a]]) / np.where(abs(determinant) < 1e-18, 1e-18, determinant)
    steps: Array = np.moveaxis(inverse, -1, 0) @ (values[:, 1:] - values[:, :1])
    return steps


def _longest(steps: Array) -> Array:
    """The most that the values can change for a step in any direction."""
    (uu, uv), (_, vv) = np.moveaxis(steps @ steps.swapaxes(1, 2), 0, -1)
    longest: Array = np.sqrt((uu + vv) / 2 + np.hypot((uu - vv) / 2, uv))
    return longest


def _table(*columns: Array) -> Array:
    """A row for each triangle."""
    return np.hstack([column.reshape(len(column), -1) for column in columns], dtype=np.float32)


class Atlas:
    """Each image is made when a program first reads it, so a recipe pays only for what it asks."""

    def __init__(self, backend: Backend[Any], shape: Shape, triangles: MappedTriangles, size: int) -> None:
        self.backend = backend
        """One that works on arrays. It may be replaced between bakes."""
        self.shape, self.size = shape, size
        self._triangles, self._texels = triangles, rasterize(triangles, size)
        self._corners = shape.in_metres(triangles.positions)
        self._spacings = np.minimum(_longest(_steps(self._corners, triangles.uvs)) / size, shape.diagonal)
        chosen, weights = spread_over(triangles.areas, SAMPLE_SIDE**2)
        places = np.floor(np.einsum("pc,pcx->px", weights, triangles.uvs[chosen]) * size) % size
        self._spread: Array = self._texels.index[
            self._texels.nearest[places[:, 1].astype(int), places[:, 0].astype(int)]
        ]
        self.spacing, self.finest = (
            max(float(spacing), 1e-9) for spacing in np.quantile(self._spacings[chosen], (0.5, 0.2))
        )
        """Metres from one texel to the next: as is usual, and where they are dense."""
        self._variables = {f"mesh.side.{axis}": side for axis, side in zip("xyz", shape.sides, strict=True)}
        self._images: dict[str, Array] = {}

    @cached_property
    def samples(self) -> Array:
        """Flat indices of texels that lie evenly over the visible surface, however the UVs lie."""
        seen = self._spread[self._image("mesh.cavity").reshape(-1)[self._spread] < _BURIED]
        return np.resize(seen, len(self._spread)) if len(seen) else self._spread

    @property
    def _threads(self) -> int | None:
        return getattr(self.backend, "threads", None)

    def _cue(self, measure: Callable[..., Array], limits: tuple[float, float]) -> Array:
        metres = max(min(limits[0] * self.shape.diagonal, limits[1]), _LEAST_TEXELS * self.spacing)
        return self._texels.image(measure(self.shape.scene, self._texels, metres / self.shape.unit))

    def _cavity(self) -> Array:
        if not find_spec("embreex"):
            warnings.warn(
                f"shade and dirt where parts meet are left out: that {needs_extra('meshes')}", stacklevel=1
            )
            return np.zeros((self.size, self.size), np.float32)
        return self._cue(partial(cavity, threads=self._threads), _CAVITY_REACH)

    def _shelter(self) -> Array:
        if not find_spec("embreex"):
            return np.zeros((self.size, self.size), np.float32)
        return self._texels.image(shelter(self.shape.scene, self._texels, self._threads))

    def _facings(self) -> Array:
        """The normals, smoothed where they are flat, or each facet of a curve would end in a step."""
        normals = self._triangles.normals
        is_flat = (np.abs(normals - normals[:, :1]) < 1e-4).all(axis=(1, 2)) & (self._triangles.areas > 0)
        if not is_flat.any():
            return _table(normals)
        smoothed = self.shape.smoothed_normals[self._triangles.numbers]
        return _table(np.where(is_flat[:, None, None], smoothed, normals))

    def _leans(self) -> Array:
        """How far the way that each triangle faces may follow its shading."""
        return np.where(self._triangles.areas > _LARGE_FACE * self.shape.scene.triangles.areas.sum(), 0.1, 2)

    def _source_uvs(self) -> Array:
        """Each triangle's own UVs, the directions in which they grow, and a texel's length in them."""
        uvs = self._triangles.source_uvs
        axes = _steps(self._corners, uvs)
        axes /= np.maximum(np.linalg.norm(axes, axis=2, keepdims=True), 1e-30)
        return _table(uvs, axes, np.minimum(_longest(_steps(uvs, self._triangles.uvs)) / self.size, 1))

    def _make(self, name: str) -> Mapping[str, Array]:
        triangles, texels = self._triangles, self._texels
        match name.split(".")[1]:
            case "position":
                return self.run(position_program())
            case "view" | "lag":
                return self.run(views_program())
        makers: dict[str, Callable[[], Array]] = {
            "mesh.triangle": lambda: texels.image(texels.triangle.astype(np.int32)),
            "mesh.weight.1": lambda: texels.image(np.ascontiguousarray(texels.weights[:, 1])),
            "mesh.weight.2": lambda: texels.image(np.ascontiguousarray(texels.weights[:, 2])),
            "mesh.nearest": lambda: texels.image(texels.index.astype(np.int32)),
            "mesh.samples": lambda: self.samples.astype(np.int32).reshape(SAMPLE_SIDE, -1),
            "mesh.corners": lambda: _table(self._corners),
            "mesh.normals": lambda: _table(triangles.normals),
            "mesh.facings": self._facings,
            "mesh.tangents": lambda: _table(triangles.tangents[..., :3], triangles.tangents[:, 0, 3]),
            "mesh.faces": lambda: _table(triangles.face_normals, self._spacings, self._leans()),
            "mesh.uvs": self._source_uvs,
            "mesh.views": lambda: self.shape.views,
            "mesh.drops": lambda: self.shape.drops,
            "mesh.edges": lambda: self._cue(partial(edge_nearness, corners=True), _EDGE_WIDTH),
            "mesh.cavity": self._cavity,
            "mesh.shelter": self._shelter,
        }
        return {name: np.ascontiguousarray(makers[name]())}

    def _image(self, name: str) -> Array:
        if name not in self._images:
            made = self._make(name)
            self._images |= made
        return self._images[name]

    def measure(self, cues: Iterable[str]) -> None:
        """Make these cues now, side by side, since much of each is work for one thread."""
        names = [name for cue in cues if (name := f"mesh.{cue}") not in self._images]
        _ = self._texels.sparse  # They all read it.
        for made in run_all([partial(self._make, name) for name in names], thread_count(self._threads)):
            self._images |= made

    def _sources(self, program: Program) -> dict[str, Array]:
        read = (
            image.detail[1] for kernel in program.kernels for image in kernel.images if image.op == "source"
        )
        return {name: self._image(name) for name in read if name.startswith("mesh.")}

    def run(
        self,
        program: Program,
        variables: Mapping[str, Any] | None = None,
        sources: Mapping[str, Array] | None = None,
    ) -> dict[str, Array]:
        sources = {**(sources or {}), **self._sources(program)}
        return program.run(
            self.backend, (self.size, self.size), {**self._variables, **(variables or {})}, sources
        )

    def run_step(
        self, step: Step, variables: Mapping[str, Any], sources: Mapping[str, Array], **inputs: Planes
    ) -> Planes:
        sources = {**sources, **self._sources(step.program)}
        return step.run(
            self.backend, (self.size, self.size), {**self._variables, **variables}, sources, **inputs
        )
