"""Which texture each slot of a material samples: its own, a neutral texel, or magenta."""

from collections.abc import Iterable, Mapping

import numpy as np

from texelier.errors import InputError
from texelier.gpu.errors import UnknownTexture
from texelier.gpu.extras import shader_features
from texelier.gpu.upload import Source
from texelier.texture import Material, Texture
from texelier.texture.material import ALL_SLOTS, SLOTS

# Bytes 0 and 255 mean the same in sRGB and linear, so one white texel serves colour and data.
TEXELS = {
    texel: Texture(np.array([[texel]], np.uint8), "data")
    for texel in [(255, 0, 255, 255), *(slot.neutral for slot in SLOTS.values())]
}
MAGENTA = TEXELS[255, 0, 255, 255]

Resolved = dict[Material, dict[str, Source]]


def _source(material: Material, slot: str, table: Mapping[str, Source]) -> Source:
    ref, role = getattr(material, f"{slot}_texture"), ALL_SLOTS[slot].role
    if ref is None:
        return TEXELS[SLOTS[slot].neutral]
    place = f"the {slot} slot of " + (f"material {material.name!r}" if material.name else "a material")
    source = table.get(ref.texture)
    if source is None:
        # A wrong colour is plain to see. A wrong normal or roughness is not, so it must be an error.
        if role == "color":
            return MAGENTA
        raise UnknownTexture(f"{place} names the texture {ref.texture!r}, which is not in the library")
    if (source.role == "color") != (role == "color"):
        raise InputError(f"{place} needs the role {role!r}, and {ref.texture!r} has the role {source.role!r}")
    if isinstance(source, Texture):
        source._need_flat(f"the texture in {place}")
    return source


def _bound(material: Material) -> Iterable[str]:
    return (*SLOTS, *features.slots) if (features := shader_features(material)) else SLOTS


def resolve(materials: Iterable[Material], table: Mapping[str, Source]) -> Resolved:
    """The source for every slot that each material binds, in the order of their bindings."""
    return {
        material: {slot: _source(material, slot, table) for slot in _bound(material)}
        for material in dict.fromkeys(materials)
    }


def sampled(resolved: Resolved) -> dict[str, Source]:
    """Every source that is sampled, under a name that an error can use."""
    named = {}
    for material, sources in resolved.items():
        refs = material.textures()
        for slot, source in sources.items():
            is_own = slot in refs and source is not MAGENTA
            named[refs[slot].texture if is_own else f"<shared texel {id(source)}>"] = source
    return named
