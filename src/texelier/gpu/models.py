"""Imported models on the GPU: a catalogue of them with placements, and a lit still of one."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from texelier.assets.model.importing import limits_for
from texelier.assets.model.model import Model
from texelier.assets.model.opening import open_model, plan_models
from texelier.errors import InputError, check_choice
from texelier.files import PathLike
from texelier.formats.gltf.limits import Limits, check_limit
from texelier.formats.gltf.tangents import normalized
from texelier.formats.inspection import gpu_bytes
from texelier.formats.reading import Source
from texelier.gpu.device import Device
from texelier.gpu.library import Library
from texelier.gpu.lighting import Lighting
from texelier.gpu.placement import Placement, bounds
from texelier.gpu.previews import check_picture_size, still
from texelier.gpu.staging import View, on_floor
from texelier.texture import Texture

__all__ = ["Catalogue", "preview_model"]

# A model whose depth is under this share of its width and height is a chart or a card.
_FLAT = 0.2


class Catalogue:
    """Models by name, and where each is placed. Equal textures are shared between models.

    Each model is a `Model`, an imported folder or manifest, or a glTF that is imported as by `import_model`.
    """

    def __init__(
        self,
        models: Mapping[str, Model | Source],
        *,
        strict: bool = False,
        limits: Limits | None = None,
        root: PathLike | None = None,
    ) -> None:
        self._limits = limits_for(strict, limits)
        plans = plan_models(models.values(), self._limits, strict, root)
        self._models = {name: plan.build() for name, plan in zip(models, plans, strict=True)}
        self._placements: list[Placement] = []

    @property
    def placements(self) -> tuple[Placement, ...]:
        """Every primitive of every placed model, as a renderer takes them."""
        return tuple(self._placements)

    def place(self, name: str, transform: ArrayLike | None = None) -> None:
        """Add an instance of a model. `transform` is a 4×4 matrix, and may mirror."""
        check_choice("model", name, self._models)
        outer = np.eye(4) if transform is None else np.asarray(transform, np.float64)
        if outer.shape != (4, 4):
            raise InputError(f"a transform must be a 4×4 matrix, not of shape {outer.shape}")
        parts = self._models[name].parts()
        self._placements += [Placement(part.mesh, part.material, outer @ matrix) for part, matrix in parts]

    def upload(self, library: Library, name: str = "models") -> None:
        """Replace the library's set called `name` with this catalogue: all of it, or on an error none."""
        textures = {
            key: texture for model in self._models.values() for key, texture in model.textures.items()
        }
        # An id is a hash of the texels, so what the library already has need not be sent again.
        known = {key: library[key] for key in textures if key in library}
        absent = [
            texture for key, texture in textures.items() if key not in known or not library.is_resident(key)
        ]
        library.collect()
        needed = library.counters().bytes + sum(map(gpu_bytes, absent))
        check_limit(self._limits, "gpu_bytes", needed, "bytes of textures would be on the GPU at once")
        library.replace(name, {**textures, **known}, self._placements)


def _faces_away(subject: Sequence[Placement]) -> bool:
    """Whether the parts of a flat model mostly face −Z."""
    normals = [
        item.transform[:3, :3] @ np.mean(item.mesh.normals, axis=0)
        for item in subject
        if item.mesh.normals is not None
    ]
    return bool(normalized(np.array(normals))[:, 2].mean() < -0.25)


def preview_model(
    source: Model | Source,
    size: int | tuple[int, int] = 768,
    *,
    azimuth: float | None = None,
    elevation: float | None = None,
    zoom: float = 1.0,
    lighting: Lighting | None = None,
    device: Device | None = None,
    limits: Limits | None = None,
    root: PathLike | None = None,
) -> Texture:
    """A lit picture that frames a `Model`, a glTF or an imported folder.

    The camera's heading is in degrees. Unless told, it faces a flat model and looks down on any other.
    `zoom` magnifies.
    """
    width, height = check_picture_size(size)
    catalogue = Catalogue({"model": open_model(source, limits, root)}, limits=limits)
    catalogue.place("model")
    subject, lighting = catalogue.placements, lighting or Lighting()
    if not subject:
        raise InputError("the model has no triangles to draw")
    low, high = bounds(subject)
    wide, tall, deep = high - low
    upright, lying = deep < _FLAT * min(wide, tall), tall < _FLAT * min(wide, deep)
    usual = (180 * _faces_away(subject), 0) if upright else (0, 55) if lying else (30, 18)
    view = View(*usual).turned(azimuth, elevation, zoom)
    camera = view.framing(subject, width / height, 0.92 if upright else 0.84)
    library = Library(device)
    catalogue.upload(library)
    standing = not (upright or lying) and camera.position[1] > low[1]
    return still(
        library, on_floor(subject, lighting) if standing else subject, camera, (width, height), lighting
    )
