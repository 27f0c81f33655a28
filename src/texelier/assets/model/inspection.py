"""What a model holds, and what it costs on a GPU."""

from typing import Any

from texelier.assets.model.model import Model
from texelier.formats.inspection import gpu_bytes


def describe_model(model: Model) -> dict[str, Any]:
    uses: dict[str, list[dict[str, str]]] = {key: [] for key in model.textures}
    for number, material in enumerate(model.materials):
        for slot, ref in material.textures().items():
            uses[ref.texture].append({"material": material.name or f"material {number}", "slot": slot})
    textures: list[dict[str, Any]] = [
        {
            "id": key,
            "image": model.image_names.get(key, ""),
            **{name: getattr(texture, name) for name in ("width", "height", "role", "alpha", "cutoff")},
            "levels": len(texture.levels),
            "gpu_bytes": gpu_bytes(texture),
            "uses": uses[key],
        }
        for key, texture in model.textures.items()
    ]
    return {
        "nodes": len(model.nodes),
        "meshes": len(model.meshes),
        "triangles": sum(len(primitive.mesh.indices) for mesh in model.meshes for primitive in mesh),
        "materials": len(model.materials),
        "textures": textures,
        "gpu_bytes": sum(texture["gpu_bytes"] for texture in textures),
    }
