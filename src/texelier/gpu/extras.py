"""Which channels beyond the core model a material draws with, and how a shader reads them."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.gpu.prefilter import SMOOTHEST_SHEEN
from texelier.gpu.residency import Resident
from texelier.texture import Material, UVTransform
from texelier.texture.channel_table import EXTRAS
from texelier.texture.material import SLOTS

EXTRAS_BYTES = 512
"""The stride between materials' `Extras` in their buffer."""

_LOBES = tuple(name for name, row in EXTRAS.items() if row.is_lobe)
_LOBE_OF_SLOT = {row.slot: row.part_of or name for name, row in EXTRAS.items() if row.slot}
_COLORS = tuple(name for name, row in EXTRAS.items() if row.count == 3)
_NUMBERS = (*(name for name in EXTRAS if name not in _COLORS), "iridescence_thickness_min")


class ShaderFeatures(NamedTuple):
    """The shader permutation that a material's extra channels select."""

    lobes: tuple[str, ...]
    """Those whose factor is not zero."""
    slots: tuple[str, ...]
    """Their slots that are filled. Only these are bound, as a stage may be held to 16 textures."""

    @property
    def refracts(self) -> bool:
        return "transmission" in self.lobes

    @property
    def passes_light(self) -> bool:
        return self.refracts or "diffuse_transmission" in self.lobes


def shader_features(material: Material) -> ShaderFeatures | None:
    """None for a material that the core model draws."""
    lobes = tuple(name for name in _LOBES if getattr(material, name) != EXTRAS[name].default)
    if material.unlit or not (lobes or material.ior != Material.ior):
        return None
    read = {slot for slot, lobe in _LOBE_OF_SLOT.items() if lobe in lobes}
    if "diffuse_transmission" in lobes:
        read.add("volume_thickness")  # It crosses the volume too.
    return ShaderFeatures(lobes, tuple(slot for slot in material.textures() if slot in read))


def _reader(slot: str, features: ShaderFeatures) -> str:
    if slot not in features.slots:
        neutral = "1.0, 0.5, 1.0, 1.0" if slot == "anisotropy" else "1.0"
        return f"fn {slot}_texel(uvs: vec4f) -> vec4f {{ return vec4f({neutral}); }}"
    binding = 2 * (len(SLOTS) + features.slots.index(slot))
    return f"""
@group(1) @binding({binding}) var {slot}_map: texture_2d<f32>;
@group(1) @binding({binding + 1}) var {slot}_sampler: sampler;
fn {slot}_texel(uvs: vec4f) -> vec4f {{
    let texel = textureSample({slot}_map, {slot}_sampler, mapped(extras.{slot}_uv, uvs));
    return widened(texel, extras.{slot}_uv);
}}"""


@cache
def declarations(features: ShaderFeatures) -> str:
    """The WGSL that shaders/extras.wgsl expects."""
    members = [
        *(f"{slot}_uv: Mapping" for slot in _LOBE_OF_SLOT),
        # wgpu's OpenGL shaders ignore `@size`, so the padding is spelled out.
        *(f"{name}: vec3f, {name}_padding: f32" for name in _COLORS),
        *(f"{name}: f32" for name in _NUMBERS),
    ]
    return "\n".join(
        [
            f"struct Extras {{ {', '.join(members)} }}",
            f"const SMOOTHEST_SHEEN = {SMOOTHEST_SHEEN};",
            *(f"const {lobe.upper()} = {str(lobe in features.lobes).lower()};" for lobe in _LOBES),
            *(_reader(slot, features) for slot in _LOBE_OF_SLOT),
        ]
    )


def extras_uniform(material: Material, slots: Mapping[str, Resident]) -> NDArray[np.float32]:
    """The contents of the shader's `Extras` uniform."""
    refs, numbers = material.textures(), list[float]()
    for slot in _LOBE_OF_SLOT:
        across, down = (refs[slot].transform if slot in slots else UVTransform()).rows()
        is_grey = slot in slots and slots[slot].stored.channels == 1
        numbers += [*across, refs[slot].uv_set if slot in slots else 0, *down, is_grey]
    for name in _COLORS:
        numbers += [*getattr(material, name), 0]
    numbers += [min(getattr(material, name), 1e18) for name in _NUMBERS]  # So that a square stays finite.
    return np.pad(np.array(numbers, np.float32), (0, EXTRAS_BYTES // 4 - len(numbers)))
