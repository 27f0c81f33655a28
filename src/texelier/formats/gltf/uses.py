"""Every place where a glTF names a texture, and what it reads from it there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic.alias_generators import to_snake

from texelier.formats.gltf import schema
from texelier.formats.gltf.images import Preparation
from texelier.formats.gltf.json_paths import Json, extensions_in, located, objects_in
from texelier.formats.gltf.materials import SLOT_PATHS, preparation_for, read_factors, slot_infos
from texelier.texture.material import SLOTS

_NORMAL, _DATA, _COLOR = Preparation("normal", "opaque"), Preparation("data"), Preparation("color", "opaque")
# Khronos's other material extensions. Many keep a parameter in alpha, so data keeps all four channels.
_EXTENSION_SLOTS = {
    "anisotropyTexture": _DATA,
    "clearcoatNormalTexture": _NORMAL,
    "clearcoatRoughnessTexture": _DATA,
    "clearcoatTexture": _DATA,
    "diffuseTexture": Preparation("color"),
    "diffuseTransmissionColorTexture": _COLOR,
    "diffuseTransmissionTexture": _DATA,
    "iridescenceTexture": _DATA,
    "iridescenceThicknessTexture": _DATA,
    "sheenColorTexture": _COLOR,
    "sheenRoughnessTexture": _DATA,
    "specularColorTexture": _COLOR,
    "specularGlossinessTexture": Preparation("color", "data"),
    "specularTexture": _DATA,
    "thicknessTexture": _DATA,
    "transmissionTexture": _DATA,
}
SLOT_NAMES = {path[-1]: slot for slot, path in SLOT_PATHS.items()}
"""For the key of each texture in a material, what a user calls that slot."""
SLOT_NAMES |= {
    key: to_snake(key.removesuffix("Texture")) for key in _EXTENSION_SLOTS if key not in SLOT_NAMES
}


@dataclass(frozen=True)
class Use:
    info: Json
    """The object in the tree whose `index` names the texture."""
    texture: int
    preparation: Preparation | None
    """None where an extension reads it in a way that is not known."""
    slot: str = ""


def _core_uses(tree: Json, gltf: schema.Gltf) -> Iterator[Use]:
    for index, source in enumerate(gltf.materials):
        with located(f"materials[{index}]"):
            material = read_factors(source)
        for slot, view in slot_infos(source).items():
            if slot not in SLOTS:
                continue
            info, preparation = tree["materials"][index], preparation_for(material, slot)
            for key in SLOT_PATHS[slot]:
                info = info[key]
            if preparation.role != "color":
                preparation = Preparation(preparation.role, "opaque")
            yield Use(info, view.index, preparation, slot)


def _extension_uses(tree: Json, gltf: schema.Gltf) -> Iterator[Use]:
    for path, name, content in extensions_in(tree):
        for place, info in objects_in(content, name):
            index, key = info.get("index"), place.rpartition(".")[2]
            about_textures = path.startswith("materials[") or re.search("texture", key, re.IGNORECASE)
            if about_textures and type(index) is int and 0 <= index < len(gltf.textures):
                known = name.startswith("KHR_materials_")
                yield Use(info, index, _EXTENSION_SLOTS.get(key) if known else None, SLOT_NAMES.get(key, ""))


def texture_uses(tree: Json, gltf: schema.Gltf) -> list[Use]:
    return [*_core_uses(tree, gltf), *_extension_uses(tree, gltf)]
