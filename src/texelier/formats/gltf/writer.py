"""`Writer`: adds bytes, images and accessors to a glTF tree that has one buffer."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.formats.gltf.accessors import COMPONENTS, WIDTHS
from texelier.formats.gltf.images import EXTENSIONS, MIME_TYPES, EncodedImage
from texelier.formats.gltf.json_paths import Json, extensions_in
from texelier.formats.gltf.schema import BASISU, DRACO, MESHOPT, WEBP

VERTICES, INDICES = 34962, 34963


class Writer:
    def __init__(self, tree: Json) -> None:
        self.tree, self.binary = tree, bytearray()

    def add(self, key: str, item: Json) -> int:
        """Append to one of the top-level lists, and give the new index."""
        self.tree.setdefault(key, []).append(item)
        return len(self.tree[key]) - 1

    def span(self, content: bytes | memoryview, phase: int = 0) -> Json:
        """Store bytes at an offset that is `phase` past a multiple of 4, and say where."""
        self.binary += bytes((phase - len(self.binary)) % 4)
        place = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(content)}
        self.binary += content
        return place

    def image(self, image: EncodedImage) -> Json:
        """The properties that make a glTF image hold this file."""
        view = self.add("bufferViews", self.span(image.content))
        return {"bufferView": view, "mimeType": MIME_TYPES[image.format]}

    def accessor(self, rows: NDArray[Any], target: int, normalized: bool = False) -> int:
        rows = stored = rows.astype(rows.dtype.newbyteorder("<"))
        view = {"target": target}
        # Each vertex must start at a multiple of four bytes.
        if target == VERTICES and (spare := -rows[0].nbytes % 4):
            stored = np.pad(rows, [(0, 0), (0, spare // rows.itemsize)])
            view["byteStride"] = stored[0].nbytes
        accessor = {
            "bufferView": self.add("bufferViews", self.span(stored.tobytes()) | view),
            "componentType": next(code for code, dtype in COMPONENTS.items() if dtype == rows.dtype),
            "type": next(name for name, width in WIDTHS.items() if width == rows.shape[1]),
            "count": len(rows),
            "min": rows.min(axis=0).tolist(),
            "max": rows.max(axis=0).tolist(),
        }
        return self.add("accessors", accessor | ({"normalized": True} if normalized else {}))

    def finish(self, buffer: Json | None = None, others: Collection[Json] = ()) -> None:
        """List the buffer, and bring the lists of extensions up to date."""
        tree, images = self.tree, {BASISU, WEBP}
        own = [(buffer or {}) | {"byteLength": len(self.binary)}] if self.binary else []
        tree["buffers"] = [*own, *others]
        used = dict.fromkeys(name for _, name, _ in extensions_in(tree))
        # An image format is required wherever a texture has no plain image to fall back on.
        lone = [
            texture.get("extensions") or {} for texture in tree.get("textures", []) if "source" not in texture
        ]
        required = [name for name in sorted(images) if any(name in extensions for extensions in lone)]
        outdated = images | ({DRACO, *MESHOPT} - used.keys())
        for key, names in (("extensionsUsed", used), ("extensionsRequired", required)):
            tree[key] = list(
                dict.fromkeys([*(name for name in tree.get(key, []) if name not in outdated), *names])
            )
        for key in ("buffers", "bufferViews", "images", "extensionsUsed", "extensionsRequired"):
            if not tree.get(key):
                tree.pop(key, None)


def with_sources(texture: Json, sources: Collection[tuple[EncodedImage, int]]) -> Json:
    """A glTF texture that names these images, by their indices, each where its format must go."""
    result = {key: value for key, value in texture.items() if key not in ("source", "extensions")}
    before = texture.get("extensions") or {}
    extensions = {name: content for name, content in before.items() if name not in (BASISU, WEBP)}
    for image, index in sources:
        if name := EXTENSIONS[image.format]:
            extensions[name] = (before.get(name) or {}) | {"source": index}
        else:
            result["source"] = index
    return result | ({"extensions": extensions} if extensions else {})
