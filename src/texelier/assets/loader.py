"""`Loader`: textures by name, each from the file that suits a device, and each read once."""

import os
from collections.abc import Hashable, Iterable
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any, Self

from texelier.assets.selection import Variant, check_density, choose_variant
from texelier.assets.variants import MANIFEST_SUFFIX
from texelier.errors import InputError
from texelier.files import PathLike
from texelier.formats.names import role_from_name
from texelier.formats.reading import read
from texelier.texture import Texture
from texelier.texture.codecs import find_codec
from texelier.texture.roles import Alpha, Role, Wrap


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """Something that changes when a file does, or None if there is no such file."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


class Loader:
    """Loads the textures under `root` for a device that samples the codecs in `formats`.

    `density` is the display's device pixel ratio. The manifest `terrain.variants.json` is
    read when `terrain.png` beside it is first asked for.
    """

    def __init__(self, root: PathLike = ".", *, formats: Iterable[str] = (), density: float = 1.0) -> None:
        self.root = Path(root).absolute()
        self._set_device(formats, density)
        self._entries: dict[Path, tuple[list[Variant], dict[str, Any]]] = {}
        self._cache: dict[Hashable, tuple[object, Texture]] = {}

    def _set_device(self, formats: Iterable[str], density: float) -> None:
        if isinstance(formats, str):
            raise InputError(f"formats must be a list of codecs, such as [{formats!r}]")
        check_density(density)
        self.formats, self.density = frozenset(find_codec(name).name for name in formats), density

    def for_device(self, *, formats: Iterable[str] = (), density: float = 1.0) -> Self:
        """A loader for another device, which shares this one's variants and cache."""
        other = copy(self)
        other._set_device(formats, density)
        return other

    def _path(self, name: PathLike) -> Path:
        return Path(os.path.normpath(self.root / name))

    def register(self, name: PathLike, variants: Iterable[Variant | PathLike]) -> None:
        """Say which files can stand for `name`, in place of any that did. A bare path suits any device."""
        listed = [item if isinstance(item, Variant) else Variant(item) for item in variants]
        self._entries[self._path(name)] = listed, {}

    def add_manifest(self, path: PathLike) -> None:
        """Register every name in a manifest."""
        from texelier.assets.manifest import read_manifest

        self._entries.update(read_manifest(self._path(path)))

    def _choose(self, name: PathLike) -> tuple[Path, dict[str, Any]]:
        path = self._path(name)
        manifest = path.parent / f"{path.stem}{MANIFEST_SUFFIX}"
        if path not in self._entries and _stamp(manifest):
            from texelier.assets.manifest import read_manifest

            for listed, entry in read_manifest(manifest).items():
                self._entries.setdefault(listed, entry)
        variants, meaning = self._entries.get(path, ([], {}))
        chosen = choose_variant(variants, self.formats, self.density)
        return self._path(chosen.file) if chosen else path, meaning

    def resolve(self, name: PathLike) -> Path:
        """The file that `load` reads for `name`: the best variant, or else the name as given."""
        return self._choose(name)[0]

    def load(
        self,
        name: PathLike,
        role: Role | None = None,
        wrap: Wrap | None = None,
        *,
        alpha: Alpha | None = None,
        cutoff: float | None = None,
        premultiply: bool = False,
        mips: bool = False,
    ) -> Texture:
        """The texture for `name`. The same file with the same options gives the same object until it changes.

        `premultiply` and `mips` skip compressed data, so one call serves whichever variant is chosen.
        """
        path, listed = self._choose(name)
        given: dict[str, Any] = {"role": role, "wrap": wrap, "alpha": alpha, "cutoff": cutoff}
        meaning = listed | {key: value for key, value in given.items() if value is not None}
        if role not in (None, "color") and alpha is None:
            meaning.pop("alpha", None)
        # A variant may be called anything, so the name that was asked for is the first to hint at the role.
        hint = os.fspath(name) if role_from_name(os.fspath(name)) else path.name

        # Identity comes from the chosen file, never from the name that was asked for.
        key = path, role_from_name(hint), frozenset(meaning.items()), premultiply, mips
        stamp = _stamp(path)
        for cached_stamp, texture in filter(None, map(self._cache.get, (key, (key, self.formats)))):
            if cached_stamp == stamp:
                return texture

        loaded = read(path, **meaning, name=hint, formats=self.formats)
        texture = loaded.texture
        if not texture.compressed:
            if premultiply and texture.role == "color":
                texture = texture.premultiplied()
            if mips and len(texture.levels) == 1:
                texture = texture.with_mips()
        self._cache[(key, self.formats) if loaded.transcoded else key] = stamp, texture
        return texture

    def clear(self) -> None:
        """Empty the cache of loaded textures. The variants stay registered."""
        self._cache.clear()
