"""Maps and a target in, files out. All that writes a material does it through here."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from texelier.errors import InputError, check_choice
from texelier.export.asset import Asset
from texelier.export.atlas import Grid, atlas_json
from texelier.export.godot import import_file
from texelier.export.packing import Packing, Picture, WholeMap
from texelier.export.record import MaterialFiles
from texelier.export.storing import Encoding
from texelier.export.targets import OWN_PACKING, PLAIN_MAPS, TARGETS, VARIANTS, Target
from texelier.export.unity import guids_in, meta_file, new_guid
from texelier.files import PathLike
from texelier.formats import material_file
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import BASIS_CODECS, decompress
from texelier.formats.names import check_name
from texelier.formats.parallel import run_all, thread_count
from texelier.formats.writing import check_maps, check_options, encode, maps_format
from texelier.outputs import claim_outputs
from texelier.texture import Maps
from texelier.texture.channel_table import EXTRAS, MAP_ROLES

_LONGEST_FILE_NAME = 255


class _Image(NamedTuple):
    stem: str
    picture: Picture
    files: list[str]


def _plain(maps: Maps) -> Maps:
    if maps.albedo.alpha == "premultiplied":
        raise InputError("targets take straight alpha, and this albedo is premultiplied")
    textures: dict[str, Any] = {kind: decompress(t.without_mips()) for kind, t in maps.textures().items()}
    if len({(texture.width, texture.height) for texture in textures.values()}) > 1:
        sizes = ", ".join(f"{kind} {t.width}×{t.height}" for kind, t in textures.items())
        raise InputError(f"the maps must be of one size, not {sizes}")
    return replace(maps, **textures)


def _supported_by(row: Target, maps: Maps) -> Maps:
    """`maps` without the extras that a target has no place for."""
    kept = row.carries(maps)
    lacking: dict[str, Any] = {name: None for name in EXTRAS if name not in kept}
    return replace(maps, **lacking) if lacking else maps


def _left_out(maps: Maps, carried: Maps) -> list[str]:
    """The channels to warn of as left out. A left-out lobe's roughness and such are not listed too."""
    lost = [name for name in EXTRAS if getattr(maps, name) is not None and getattr(carried, name) is None]
    return [name for name in lost if EXTRAS[name].part_of not in lost]


@dataclass(frozen=True)
class Exporter:
    """A target and its options, checked when it is made.

    `pack` maps a file suffix to a packing of your own, as in `{"mask": "metallic,occlusion,0,smoothness"}`.
    Those images are written beside the target's, or alone if `target` is None. The rest is as for `encode`.
    """

    target: str | Target | None = None
    _: KW_ONLY
    pack: Mapping[str, str] | None = None
    format: str | None = None
    codec: str | None = None
    quality: Quality = "default"
    zstd: bool = False

    def __post_init__(self) -> None:
        if self.target is None and not self.pack:
            raise InputError(f"choose a target ({', '.join(TARGETS)}) or give a packing")
        if not isinstance(self.target, Target | None):
            check_choice("target", self.target, TARGETS)
        formats = self._row.formats
        if self.target and formats == ("png",) and (self.codec or self.zstd):
            raise InputError(f"the target {self.target} takes PNG files, so codec and zstd do not apply")
        if self._format not in formats:
            raise InputError(
                f"the format of {self.target or 'a packing'} is {' or '.join(formats)}, not {self._format}"
            )
        check_options(self._format, self.codec, self.quality, self.zstd)
        if self._row.is_glb and (self.zstd or self.codec not in (None, *BASIS_CODECS)):
            raise InputError(f"glTF takes the codecs {' and '.join(BASIS_CODECS)}, and no zstd option")
        if self.target == "bevy" and self.codec == "etc1s":
            raise InputError("Bevy cannot read etc1s; choose uastc")
        self._images("name")

    @property
    def _row(self) -> Target:
        return TARGETS[self.target] if isinstance(self.target, str) else self.target or OWN_PACKING

    @property
    def _format(self) -> str:
        return self.format or ("ktx2" if self.codec else self._row.formats[0])

    @property
    def _block_codec(self) -> str | None:
        """The codec whose blocks the maps' size must fit."""
        return self.codec or self._row.storage.codec

    def _images(self, name: str, maps: Maps | None = None) -> dict[str, _Image]:
        """By slot, the images that `maps` give, or that any maps could."""
        row = self._row
        pictures: dict[str, tuple[str, Picture]] = {
            slot: (suffix, Packing.parse(packing)) for slot, (suffix, packing) in row.images.items()
        }
        if row.whole_maps:
            pictures = {kind: (kind, WholeMap(kind)) for kind in (maps.textures() if maps else MAP_ROLES)}
        maps = maps and _supported_by(row, maps)
        # Few materials have an extra, so its suffix is free for a packing until one does.
        needed = {slot: image for slot, image in pictures.items() if maps is None or image[1].is_needed(maps)}
        held = {
            slot: suffix.casefold()
            for slot, (suffix, picture) in pictures.items()
            if not picture.is_extra or (maps and slot in needed)
        }
        for suffix, packing in (self.pack or {}).items():
            check_name("suffix", suffix)
            if suffix in held or suffix.casefold() in held.values():
                raise InputError(f"the suffix {suffix!r} is taken by another image; choose another")
            held[suffix] = suffix.casefold()
            needed[suffix] = suffix, Packing.parse(packing)
        images = {}
        for slot, (suffix, picture) in needed.items():
            stem = f"{row.stem(name)}_{suffix}"
            images[slot] = _Image(stem, picture, row.storage.names(stem, picture, self._format))
        return images

    def _mask_files(self, name: str, maps: Maps | None) -> dict[str, str]:
        """By layer. They are PNG for any target, as they are for an artist's own use."""
        files: dict[str, str] = {}
        for layer in maps.masks if maps else ():
            check_name("layer's name", layer)
            if (file := f"{self._mask_prefix(name)}{layer}.png").casefold() in map(
                str.casefold, files.values()
            ):
                raise InputError(f"two layers' masks would both be {file}; rename one")
            files[layer] = file
        return files

    def _mask_prefix(self, name: str) -> str:
        return f"{self._row.stem(name)}_mask_"

    def _file_names(self, name: str, maps: Maps | None = None, has_grid: bool = True) -> list[str]:
        """The files that `maps` give, or that any maps could. Every check of names starts from here."""
        check_name("name", name)
        row = self._row
        names = [file for image in self._images(name, maps).values() for file in image.files]
        names += [f"{file}.import" for file in names if row.has_imports]
        names += [name + ending for ending in (*row.materials, *[".glb"] * row.is_glb)]
        names += [row.stem(name) + material_file.SUFFIX] if row.has_settings else []
        names += [f"{name}_atlas.json"] if has_grid and not row.whole_maps else []
        names += [f"{file}.meta" for file in names if row.has_metas]
        names = list(dict.fromkeys([*names, *self._mask_files(name, maps).values()]))
        if max(len(file.encode()) for file in names) > _LONGEST_FILE_NAME:
            raise InputError(f"the name {name[:40]!r}… makes file names of over {_LONGEST_FILE_NAME} bytes")
        return names

    def file_names(self, name: str) -> list[str]:
        """Every file that exporting under `name` may write. Most maps give fewer, and masks add to them."""
        return self._file_names(name)

    def _image_paths(self, maps: Maps, folder: PathLike, name: str) -> dict[str, Path]:
        files = {slot: image.files[0] for slot, image in self._images(name, maps).items()}
        files |= {f"mask_{layer}": file for layer, file in self._mask_files(name, maps).items()}
        return {slot: Path(folder) / file for slot, file in files.items()}

    def _files_with_guids(self, name: str) -> list[str]:
        return [file.removesuffix(".meta") for file in self.file_names(name) if file.endswith(".meta")]

    def encode(
        self, maps: Maps, name: str, *, grid: Grid | None = None, place: str = "", threads: int | None = None
    ) -> dict[str, bytes]:
        """The content of each file, by its name. An atlas's `grid`, (columns, rows), adds a JSON of cells.

        Unity's GUIDs come from the names and `place`, the subfolder that the files are meant for.
        """
        guids = {file: new_guid(place, file) for file in self._files_with_guids(name)}
        return self._encode(maps, name, grid, threads, guids)

    def write(
        self, maps: Maps, folder: PathLike, name: str, *, grid: Grid | None = None, threads: int | None = None
    ) -> list[Path]:
        """Write what `encode` gives into `folder`, once all is encoded, and return the paths.

        A file of an earlier export that these maps lack, such as a glow, is removed unless it was edited.
        Unity's GUIDs are kept if the folder has them, and differ by folder inside a project's `Assets`.
        """
        with MaterialFiles(folder, name) as files:
            return self._write(maps, files, name, grid, threads)

    def _write(
        self, maps: Maps, into: MaterialFiles, name: str, grid: Grid | None, threads: int | None
    ) -> list[Path]:
        guids = guids_in(into.folder, self._files_with_guids(name))
        files = self._encode(maps, name, grid, threads, guids)
        # Godot keeps an image's id and the user's settings in its `.import`.
        theirs = {file for file in files if file.endswith(".import") and (into.folder / file).exists()}
        files = {file: content for file, content in files.items() if file not in theirs}
        if maps.masks:
            claim_outputs((into.folder / file for file in self._mask_files(name, maps).values()), into.inputs)
        return into.write(files, self.file_names(name), self._mask_prefix(name))

    def _encode(
        self, maps: Maps, name: str, grid: Grid | None, threads: int | None, guids: Mapping[str, str]
    ) -> dict[str, bytes]:
        check_maps(maps)
        self._file_names(name, maps)
        row = self._row
        maps = maps if row.whole_maps else _plain(maps)
        images = self._images(name, maps)
        colors = {
            slot
            for slot, image in images.items()
            if isinstance(image.picture, Packing) and image.picture.role == "color"
        }
        carried = _supported_by(row, maps)
        if lost := _left_out(maps, carried):
            warnings.warn(f"{name} is exported for {self.target} without: {', '.join(lost)}", stacklevel=3)
        image_files = {slot: image.files[0] for slot, image in images.items()}
        asset = Asset(name, carried, image_files, colors, guids, self.codec)
        # A packing of the user's own is no part of the material, whatever its suffix.
        own = replace(
            asset, images={k: file for k, file in asset.images.items() if k not in (self.pack or {})}
        )
        texts = {
            f"{f}.import": import_file(asset, slot) for slot, f in image_files.items() if row.has_imports
        }
        texts |= {name + ending: write(own) for ending, write in row.materials.items()}
        if row.has_settings:
            texts[row.stem(name) + material_file.SUFFIX] = material_file.material_json(carried)
        if grid is not None and not row.whole_maps:
            texts[f"{name}_atlas.json"] = atlas_json(asset, grid)
        if row.has_metas:
            texts |= {f"{file}.meta": meta_file(asset, file) for file in [*asset.images.values(), *texts]}
        encoding = Encoding(self._format, self.codec, self.quality, self.zstd)
        # A codec keeps every core busy with one image. Other formats have steps that run on one.
        cores = thread_count(threads)
        at_once = 1 if self._block_codec else max(1, min(cores, len(images)))
        tasks = [
            partial(row.storage.encode, image.stem, image.picture, maps, encoding, cores // at_once)
            for image in images.values()
        ]
        files = {file: content for image in run_all(tasks, at_once) for file, content in image.items()}
        for layer, file in self._mask_files(name, maps).items():
            files[file] = encode(maps.masks[layer].without_mips(), "png", threads=threads)
        if row.is_glb:
            from texelier.export.gltf import encode_glb

            files[f"{name}.glb"] = encode_glb(
                maps,
                name,
                format="basis" if self._format == "ktx2" else "png",
                quality=self.quality,
                codec=self.codec,
                threads=threads,
            )
        return files | {file: text.encode() for file, text in texts.items()}


def exporter_for(
    target: str | None = None,
    *,
    pack: Mapping[str, str] | None = None,
    variants: bool = False,
    format: str | None = None,
    codec: str | None = None,
    quality: Quality = "default",
    zstd: bool = False,
) -> Exporter:
    """The exporter that a bake's options ask for. With no target or packing, it writes plain maps."""
    if target is not None or pack:
        return Exporter(target, pack=pack, format=format, codec=codec, quality=quality, zstd=zstd)
    if variants:
        return Exporter(VARIANTS, quality=quality, zstd=zstd)
    return Exporter(PLAIN_MAPS, format=maps_format(format, codec), codec=codec, quality=quality, zstd=zstd)


def possible_files(name: str) -> set[str]:
    """What any target, in any format, may write for a material."""
    rows, files = [*TARGETS.values(), PLAIN_MAPS, VARIANTS], set()
    for exporter in (Exporter(row, format=format) for row in rows for format in row.formats):
        with suppress(InputError):  # The name is too long for this target.
            files.update(exporter.file_names(name))
    return files


def save_maps(
    maps: Maps,
    folder: PathLike,
    name: str,
    format: str | None = None,
    *,
    codec: str | None = None,
    quality: Quality = "default",
    zstd: bool = False,
    threads: int | None = None,
) -> dict[str, Path]:
    """Write `NAME_albedo.png` and the rest, and return their paths by map. None is written unless all encode.

    `NAME.material.json` beside them keeps what `load_maps` could not tell from the images.
    `format` is `png`, or `ktx2` or `dds`, which get full mip chains; with a `codec` the default is `ktx2`.
    Height stays 16-bit in any codec, as 8 bits would show as banding. A map that was saved here before and
    that `maps` lack is removed, unless it was edited.
    """
    exporter = exporter_for(format=format, codec=codec, quality=quality, zstd=zstd)
    exporter.write(maps, folder, name, threads=threads)
    return exporter._image_paths(maps, folder, name)


def export_maps(
    maps: Maps,
    folder: PathLike,
    name: str,
    target: str | None = None,
    *,
    pack: Mapping[str, str] | None = None,
    format: str | None = None,
    codec: str | None = None,
    quality: Quality = "default",
    zstd: bool = False,
    grid: Grid | None = None,
    threads: int | None = None,
) -> list[Path]:
    """Write `maps` into `folder` as `target` takes them, and return the paths. See `Exporter`."""
    exporter = Exporter(target, pack=pack, format=format, codec=codec, quality=quality, zstd=zstd)
    return exporter.write(maps, folder, name, grid=grid, threads=threads)
