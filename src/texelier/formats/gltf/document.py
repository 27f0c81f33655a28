"""`Document`: a checked glTF, and the bytes of its buffers and images."""

import base64
import os
import re
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from texelier.errors import FileError, InputError
from texelier.files import PathLike, read_file
from texelier.formats.gltf import accessors, meshopt, schema
from texelier.formats.gltf.container import unpack
from texelier.formats.gltf.json_paths import located
from texelier.formats.gltf.limits import Limits, check_limit
from texelier.formats.gltf.scene import check_tree
from texelier.formats.reading import Source


class Document:
    """`tree` is the JSON as it was written, and `gltf` the typed view of it. Sidecars are read when needed.

    They must lie in the model's own folder or under `root`. A model given as bytes has `root` as its folder.
    Errors from the constructor name the file; later ones are for the caller to put under `name`.
    """

    def __init__(self, source: Source, limits: Limits, root: PathLike | None = None) -> None:
        self.limits = limits
        self._folders = [] if root is None else [Path(root).resolve()]
        if isinstance(source, bytes | bytearray | memoryview):
            self.name, content = "", bytes(source)
        elif isinstance(source, str | os.PathLike):
            self.name, content = os.fspath(source), read_file(source, limits.file_bytes)
            self._folders.insert(0, Path(source).parent.resolve())
        else:
            raise InputError(f"a model comes from a path or bytes, not from {type(source).__name__}")
        self.file_bytes = len(content)
        """Of the model and the sidecars that have been read so far."""
        self._fetched: dict[str | Path, memoryview] = {}
        self._unpacked: dict[int, memoryview] = {}
        self._unpacked_bytes = 0
        with located(self.name):
            check_limit(limits, "file_bytes", len(content), "bytes")
            self.tree, self._binary, self.other_chunks = unpack(content)
            self._check_header()
            self.gltf = schema.Gltf.model_validate(self.tree, context=self.tree)
            for index, view in enumerate(self.gltf.buffer_views):
                with located(f"bufferViews[{index}]"):
                    self.check_span(view)
            accessors.check_extents(self.gltf)
            check_tree(self.gltf)

    def _check_header(self) -> None:
        asset = schema.Header.model_validate(self.tree).asset
        if not asset.version.startswith("2."):
            raise InputError(f"asset.version: this is glTF {asset.version!r}, and only 2 can be read")
        for key, items in self.tree.items():
            if isinstance(items, list) and key != "extras":
                limit = key if key in ("images", "textures", "samplers", "materials") else "objects"
                with located(key):
                    check_limit(self.limits, limit, len(items), key)

    def check_span(self, span: schema.Span) -> None:
        end, length = span.byte_offset + span.byte_length, self.gltf.buffers[span.buffer].byte_length
        if end > length:
            raise InputError(f"it ends at byte {end:,} of buffers[{span.buffer}], which has {length:,}")

    def has_bytes(self, buffer: int) -> bool:
        return self.gltf.buffers[buffer].uri is not None or (buffer == 0 and self._binary is not None)

    def buffer(self, index: int) -> memoryview:
        buffer = self.gltf.buffers[index]
        if buffer.uri is not None:
            with located(f"buffers[{index}].uri"):
                content = self._fetch(buffer.uri)
        elif index == 0 and self._binary is not None:
            content = self._binary
        else:
            raise InputError(f"buffers[{index}]: it has no uri, and no binary chunk stands for it")
        if len(content) < buffer.byte_length:
            raise InputError(
                f"buffers[{index}].byteLength: it says {buffer.byte_length:,}, "
                f"and the data is cut off at {len(content):,}"
            )
        return content

    def _span(self, span: schema.Span) -> memoryview:
        return self.buffer(span.buffer)[span.byte_offset :][: span.byte_length]

    def view(self, index: int) -> memoryview:
        """A buffer view's bytes, unpacked if meshopt holds them."""
        view = self.gltf.buffer_views[index]
        for name in schema.MESHOPT:
            if index not in self._unpacked and (given := schema.extension(view.extensions, name)) is not None:
                with located(f"bufferViews[{index}].extensions.{name}"):
                    packed = schema.Meshopt.model_validate(given, context=self.tree)
                    self._unpacked[index] = self._unpack(packed, view.byte_length)
        return self._unpacked[index] if index in self._unpacked else self._span(view)

    def _unpack(self, packed: schema.Meshopt, length: int) -> memoryview:
        self.check_span(packed)
        # Some exporters round the view's length up to whole words.
        if not -4 < (size := packed.count * packed.byte_stride) - length <= 0:
            raise InputError(f"count × byteStride is {size:,}, and the view's byteLength is {length:,}")
        self._unpacked_bytes += size
        check_limit(self.limits, "file_bytes", self._unpacked_bytes, "bytes when unpacked")
        content = bytes(self._span(packed))
        rows = meshopt.decode(content, packed.count, packed.byte_stride, packed.mode, packed.filter)
        return rows if size == length else memoryview(bytes(rows).ljust(length, b"\0"))

    def image(self, index: int) -> memoryview:
        image = self.gltf.images[index]
        if image.buffer_view is not None:
            return self.view(image.buffer_view)
        if image.uri is None:
            raise InputError(f"images[{index}]: it has neither a uri nor a bufferView")
        with located(f"images[{index}].uri"):
            return self._fetch(image.uri)

    def _fetch(self, uri: str) -> memoryview:
        if uri not in self._fetched:
            self._fetched[uri] = _inline(uri) if uri[:5].lower() == "data:" else self._sidecar(uri)
        return self._fetched[uri]

    def _sidecar(self, uri: str) -> memoryview:
        path = self.sidecar_path(uri)
        if path not in self._fetched:
            self.file_bytes += path.stat().st_size
            check_limit(self.limits, "file_bytes", self.file_bytes, "bytes with this file")
            self._fetched[path] = memoryview(read_file(path, self.limits.file_bytes))
        return self._fetched[path]

    def sidecar_path(self, uri: str) -> Path:
        shown = f"{uri:.200}"
        if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|[/\\]{2}", uri):
            raise InputError(f"{shown!r} is not a relative path, and only files beside the model are read")
        if not self._folders:
            raise InputError(f"{shown!r} is a file, and a model given as bytes has no folder; name a root")
        # Some exporters do not escape names, and those on Windows may write backslashes.
        for name in (unquote(uri), uri):
            try:
                path = (self._folders[0] / name.replace("\\", "/")).resolve()
                inside = any(path.is_relative_to(folder) for folder in self._folders)
                if inside and path.is_file():
                    return path
            except (OSError, ValueError, RuntimeError):
                raise InputError(f"{shown!r} is not a usable file name") from None
            if not inside:
                raise InputError(f"{shown!r} is outside the model's folder; allow a wider one with --root")
        raise FileError(f"there is no file {shown!r}")


def _inline(uri: str) -> memoryview:
    kind, _, text = uri.partition(",")
    try:
        escaped = unquote_to_bytes(text)
        if kind.lower().endswith(";base64"):
            return memoryview(base64.b64decode(b"".join(escaped.split()) + b"=="))
        return memoryview(escaped)
    except ValueError:
        raise InputError("the data URI is not valid base64") from None
