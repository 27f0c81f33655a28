"""The shaders' uniforms, in the order of `Frame` and `Material` in shaders/scene.wgsl."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from texelier.gpu.camera import Camera, axes
from texelier.gpu.lighting import Light, Lighting
from texelier.gpu.placement import Placement, Points
from texelier.gpu.residency import Resident
from texelier.gpu.slots import MAGENTA
from texelier.texture import Material, TextureRef
from texelier.texture.material import SLOTS

MATERIAL_BYTES = 256
"""The stride between materials in their buffer: the largest alignment that a device may ask for."""

_NO_LIGHT = Light(intensity=0, shadow=False)
_NO_TEXTURE = TextureRef("")


def _light_space(light: Light, casters: Sequence[Placement]) -> tuple[Points, float]:
    """A matrix into the unit cube around `casters`, with z away from the light; and the cube's side."""
    frame = axes(light.direction) * [[1], [-1], [-1]]
    corners = np.concatenate([caster._corners for caster in casters]) @ frame.T
    low, high = corners.min(axis=0), corners.max(axis=0)
    side = 1.05 * float((high - low).max()) or 1.0
    matrix = np.eye(4)
    matrix[:3, :3] = frame / side
    matrix[:3, 3] = 0.5 - (low + high) / 2 / side
    return matrix, side


def frame_uniform(
    camera: Camera,
    aspect: float,
    lighting: Lighting,
    placements: Sequence[Placement],
    casters: Sequence[Placement],
) -> NDArray[np.float32]:
    light = lighting.light or _NO_LIGHT
    corners = np.concatenate([[camera.target], *(placement._corners for placement in placements)])
    farthest = float(np.linalg.norm(corners - camera.position, axis=1).max())
    to_light_space, side = _light_space(light, casters) if casters else (np.eye(4), 0.0)
    turn = math.radians(lighting.environment_rotation)
    rows = [
        *camera._matrix(aspect, farthest).T,
        *to_light_space.T,
        (*camera.position, 1) if camera.ortho_height is None else (*camera._frame[2], 0),
        (*np.divide(light.direction, math.hypot(*light.direction)), math.tan(math.radians(light.radius))),
        (*np.multiply(light.color, light.intensity), side),
        (
            turn / (2 * math.pi),
            lighting.environment_strength,
            lighting.exposure,
            lighting.tone_mapping != "none",
        ),
    ]
    return np.array(rows, np.float32)


def material_uniform(material: Material, slots: Mapping[str, Resident]) -> NDArray[np.float32]:
    base_color, emissive = material.base_color, np.multiply(material.emissive, material.emissive_strength)
    metallic = material.metallic
    # A factor of zero, or a mirror finish, must not hide the magenta of a dangling reference.
    if slots["base_color"].source is MAGENTA:
        base_color, metallic = (1, 1, 1, 1), 0
    if slots["emissive"].source is MAGENTA:
        emissive = np.ones(3)
    normal_scale = material.normal_scale if material.normal_texture else 0
    base_alpha = slots["base_color"].stored.alpha
    rows = [
        base_color,
        (*emissive, material.alpha_cutoff),
        (metallic, material.roughness, normal_scale, material.occlusion_strength),
        (
            base_alpha in ("opaque", "data"),
            base_alpha == "premultiplied",
            slots["metallic_roughness"].stored.channels == 1,
            slots["normal"].stored.channels == 2,
        ),
    ]
    refs = material.textures()
    for slot in SLOTS:
        ref = refs.get(slot, _NO_TEXTURE)
        rows += [(*row, ref.uv_set) for row in ref.transform.rows()]
    uniform = np.zeros((MATERIAL_BYTES // 16, 4), np.float32)
    uniform[: len(rows)] = rows
    return uniform
