"""The order in which placements are drawn, and which of them share a draw call."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from texelier.gpu.camera import Camera
from texelier.gpu.extras import ShaderFeatures, shader_features
from texelier.gpu.pipelines import Style
from texelier.gpu.placement import Placement
from texelier.texture import Material, Mesh


@dataclass(frozen=True)
class Batch:
    """One instanced draw: consecutive placements that differ only in their transforms."""

    mesh: Mesh
    material: Material
    mirrored: bool
    casts_shadow: bool
    instances: range
    features: ShaderFeatures | None

    @property
    def refracts(self) -> bool:
        return self.features is not None and self.features.refracts

    def styles(self) -> list[Style]:
        material = self.material
        culls = ["none"] if material.double_sided else ["back"]
        if material.double_sided and material.alpha_mode == "blend":
            # A transparent shell's back faces must be drawn before its front faces.
            culls = ["front", "back"]
        return [
            Style(material.alpha_mode, material.unlit, self.mirrored, cull, self.features) for cull in culls
        ]


def _batch_key(placement: Placement) -> tuple[Mesh, Material, bool, bool]:
    return placement.mesh, placement.material, placement._mirrored, placement.casts_shadow


def batched(placements: Sequence[Placement], camera: Camera) -> tuple[list[Placement], list[Batch]]:
    """`placements` in drawing order (opaque ones, then blended ones back to front), and their batches."""
    solid: dict[object, list[Placement]] = {}
    blended = []
    for placement in placements:
        if placement.material.alpha_mode == "blend":
            blended.append(placement)
        else:
            solid.setdefault(_batch_key(placement), []).append(placement)
    back = camera._frame[2]
    blended.sort(key=lambda placement: float(np.mean(placement._corners @ back)))
    runs = [*solid.values(), *([placement] for placement in blended)]
    ordered: list[Placement] = []
    batches = []
    for run in runs:
        instances = range(len(ordered), len(ordered) + len(run))
        batches.append(Batch(*_batch_key(run[0]), instances, shader_features(run[0].material)))
        ordered += run
    return ordered, batches
