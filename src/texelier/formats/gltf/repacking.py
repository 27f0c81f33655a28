"""Moving a glTF's bytes into one new buffer, and dropping entries, without breaking what is unknown."""

import mimetypes
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from texelier.formats.gltf import schema
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.images import MIME_TYPES, EncodedImage
from texelier.formats.gltf.json_paths import Json, extensions_in, holders_of, located, objects_in
from texelier.formats.gltf.writer import Writer

# These name no image or buffer view, or name them in a way that is followed here.
_UNDERSTOOD = (
    *schema.SUPPORTED,
    "KHR_materials_",
    "KHR_lights_punctual",
    "KHR_animation_pointer",
)
_ACCESSOR_USERS = ("meshes", "skins", "animations")


@dataclass(frozen=True)
class ImageFile:
    """What one entry of `images` is to hold."""

    content: bytes | memoryview
    mime_type: str
    digest: str

    @classmethod
    def of(cls, image: EncodedImage) -> Self:
        return cls(image.content, MIME_TYPES[image.format], image.digest)

    @classmethod
    def unread(cls, document: Document, index: int) -> Self:
        """An image that no texture is known to name, in any format."""
        image, content = document.gltf.images[index], document.image(index)
        mime_type = image.mime_type or mimetypes.guess_type((image.uri or "")[:4096])[0]
        return cls(content, mime_type or "application/octet-stream", sha256(content).hexdigest())


def foreign_numbers(tree: Json) -> set[int]:
    """Every whole number in an unknown extension. Any of them might be the index of an image or a view."""
    waiting = [content for _, name, content in extensions_in(tree) if not name.startswith(_UNDERSTOOD)]
    numbers = set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value
        elif type(value) is int:
            numbers.add(value)
    return numbers


def _numbers(tree: object, key: str) -> list[tuple[Json, str]]:
    return [(holder, key) for holder in holders_of(tree, key)]


def _last_named(items: list[Json], foreign: set[int]) -> int:
    """The last entry that an unknown extension might refer to, or -1."""
    return max((number for number in foreign if number < len(items)), default=-1)


def _remove(
    items: list[Json], unwanted: Iterable[int], names: Iterable[tuple[Json, str]], foreign: set[int]
) -> None:
    """Take entries out of a top-level list, and renumber `names`: the objects and keys that point into it.

    An entry stays if removing it would renumber one that an unknown extension might refer to.
    """
    last_named = _last_named(items, foreign)
    gone = {index for index in unwanted if index > last_named}
    kept = [index for index in range(len(items)) if index not in gone]
    numbers = {old: new for new, old in enumerate(kept)}
    for holder, key in names:
        holder[key] = numbers.get(holder[key], holder[key])
    items[:] = [items[index] for index in kept]


def _accessor_names(tree: Json) -> Iterator[tuple[Json, str]]:
    """Each object and key that holds an accessor's number."""
    for key in ("indices", "inverseBindMatrices", "input", "output"):
        yield from _numbers([tree.get(top) for top in _ACCESSOR_USERS], key)
    primitives = [primitive for mesh in tree.get("meshes", []) for primitive in mesh["primitives"]]
    instanced = [
        content for _, name, content in extensions_in(tree.get("nodes")) if name == schema.INSTANCING
    ]
    for _, holder in objects_in(
        [
            [item.get("attributes"), item.get("targets")]
            for item in primitives + instanced
            if type(item) is dict
        ]
    ):
        yield from ((holder, key) for key, value in holder.items() if type(value) in (int, float))


def _drop_replaced_accessors(before: Json, tree: Json, foreign: set[int]) -> None:
    """Those that `before` used and `tree` does not."""
    names = list(_accessor_names(tree))
    used = {holder[key] for holder, key in names}
    if replaced := {holder[key] for holder, key in _accessor_names(before)} - used:
        _remove(tree["accessors"], replaced, names, foreign)


def _spans(
    document: Document, writer: Writer, skipped: Collection[int]
) -> Iterator[tuple[schema.Span, Json]]:
    """What points into a buffer: views, and extensions such as meshopt that are written like views."""
    tree = writer.tree
    for index, view in enumerate(document.gltf.buffer_views):
        if index not in skipped:
            yield view, tree["bufferViews"][index]
    for path, _, content in extensions_in(tree):
        if isinstance(content, dict) and {"buffer", "byteLength"} <= content.keys():
            with located(path):
                span = schema.Span.model_validate(content, context=tree)
                document.check_span(span)
            yield span, content


def _is_packed(view: Json) -> bool:
    return any(schema.extension(view.get("extensions"), name) is not None for name in schema.MESHOPT)


def _carry_over(document: Document, writer: Writer, skipped: Collection[int]) -> list[Json]:
    """Copy the bytes of all views but `skipped`. Returns the buffers that hold none, to stay as they are."""
    by_buffer = defaultdict(list)
    for span, holder in _spans(document, writer, skipped):
        by_buffer[span.buffer].append((span.byte_offset, span.byte_offset + span.byte_length, holder))
    placeholders = []
    for index, spans in sorted(by_buffer.items()):
        # meshopt's fallback buffer need not be marked as one.
        stands_in = document.gltf.buffers[index].extensions or all(_is_packed(span[2]) for span in spans)
        if stands_in and not document.has_bytes(index):
            placeholders.append(writer.tree["buffers"][index])
            for *_, holder in spans:
                holder["buffer"] = len(placeholders)
            continue
        # Overlapping views go on sharing their bytes, and every view keeps its alignment.
        content, copied, shift = document.buffer(index), 0, 0
        for start, end, holder in sorted(spans, key=lambda span: span[:2]):
            if start >= copied:
                copied, shift = start, writer.span(b"", start % 4)["byteOffset"] - start
            writer.binary += content[copied:end]
            copied = max(copied, end)
            holder.update(buffer=0, byteOffset=start + shift)
    return placeholders


def repack(document: Document, writer: Writer, files: Sequence[ImageFile], foreign: set[int]) -> None:
    """Fill the writer's buffer with the document's data and a file for each image. Equal files become one.

    Vertex data that the tree no longer uses is left out. Images past the last file stay as they are.
    """
    tree = writer.tree
    _drop_replaced_accessors(document.tree, tree, foreign)
    images, views = tree.setdefault("images", []), tree.setdefault("bufferViews", [])
    in_other_use = holders_of({key: value for key, value in tree.items() if key != "images"}, "bufferView")
    in_images = {image.buffer_view for image in document.gltf.images if image.buffer_view is not None}
    freed = {int(holder["bufferView"]) for holder in holders_of(document.tree, "bufferView")}
    freed -= {holder["bufferView"] for holder in in_other_use}
    # A view that cannot go, as it would move one that an unknown extension might name, keeps its bytes.
    last_named = _last_named(views, foreign)
    freed = {
        view for view in freed if view in in_images or last_named < view < len(document.gltf.buffer_views)
    }
    for view in freed - in_images:
        views[view].pop("extensions", None)
    placeholders = _carry_over(document, writer, freed)

    unclaimed, spans = set(freed), {}
    homes: dict[str, int] = {}
    for image, file in zip(images, files, strict=False):
        if file.digest not in spans:
            spans[file.digest] = writer.span(file.content)
        if (view := image.get("bufferView")) in unclaimed:
            unclaimed.remove(view)
            views[int(view)].update(spans[file.digest])
            homes.setdefault(file.digest, int(view))
        elif file.digest not in homes:
            homes[file.digest] = writer.add("bufferViews", dict(spans[file.digest]))
        image.pop("uri", None)
        image.update(bufferView=homes[file.digest], mimeType=file.mime_type)

    firsts = {file.digest: index for index, file in reversed(list(enumerate(files)))}
    sources = _numbers(tree.get("textures"), "source")
    for holder, key in sources:
        if holder[key] in range(len(files)):
            holder[key] = firsts[files[int(holder[key])].digest]
    _remove(images, set(range(len(files))) - set(firsts.values()), sources, foreign)
    _remove(views, freed - set(homes.values()), _numbers(tree, "bufferView"), foreign)
    buffers = enumerate(tree.get("buffers", []))
    first: Json = next((item for i, item in buffers if document.has_bytes(i) and not _is_packed(item)), {})
    writer.finish({key: value for key, value in first.items() if key != "uri"}, placeholders)
