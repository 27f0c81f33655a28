"""Maps and a target in, files out."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any

from texelier.errors import InputError, check_choice
from texelier.export.asset import Asset
from texelier.export.atlas import Grid, atlas_json
from texelier.export.packing import Packing
from texelier.export.targets import OWN_PACKING, TARGETS, Target
from texelier.export.unity import guids_in, meta_file, new_guid
from texelier.files import PathLike, write_file
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import BASIS_CODECS, decompress, thread_count
from texelier.formats.names import check_name
from texelier.formats.writing import CONTAINERS, check_maps, check_options, encode
from texelier.texture import Maps

_LONGEST_FILE_NAME = 255


def _plain(maps: Maps) -> Maps:
    check_maps(maps)
    if maps.albedo.alpha == "premultiplied":
        raise InputError("targets take straight alpha, and this albedo is premultiplied")
    textures: dict[str, Any] = {kind: decompress(t.without_mips()) for kind, t in maps.textures().items()}
    if len({(texture.width, texture.height) for texture in textures.values()}) > 1:
        sizes = ", ".join(f"{kind} {t.width}×{t.height}" for kind, t in textures.items())
        raise InputError(f"the maps must be of one size, not {sizes}")
    return replace(maps, **textures)


@dataclass(frozen=True)
class Exporter:
    """A target and its options, checked when it is made.

    `pack` maps a file suffix to a packing of your own, as in `{"mask": "metallic,occlusion,0,smoothness"}`.
    Those images are written beside the target's, or alone if `target` is None. The rest is as for `encode`.
    """

    target: str | None = None
    _: KW_ONLY
    pack: Mapping[str, str] | None = None
    format: str | None = None
    codec: str | None = None
    quality: Quality = "default"
    zstd: bool = False

    def __post_init__(self) -> None:
        if self.target is not None:
            check_choice("target", self.target, TARGETS)
        elif not self.pack:
            raise InputError(f"choose a target ({', '.join(TARGETS)}) or give a packing")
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
        return OWN_PACKING if self.target is None else TARGETS[self.target]

    @property
    def _format(self) -> str:
        return self.format or ("ktx2" if self.codec else self._row.formats[0])

    def _images(self, name: str) -> dict[str, tuple[str, Packing]]:
        """The file name and packing of every image, by slot."""
        rows = dict(self._row.images)
        for suffix, packing in (self.pack or {}).items():
            check_name("suffix", suffix)
            if suffix in rows or suffix.casefold() in (taken.casefold() for taken, _ in rows.values()):
                raise InputError(f"the suffix {suffix!r} is taken by another image; choose another")
            rows[suffix] = suffix, packing
        stem = self._row.stem(name)
        return {
            slot: (f"{stem}_{suffix}.{self._format}", Packing.parse(packing))
            for slot, (suffix, packing) in rows.items()
        }

    def file_names(self, name: str) -> list[str]:
        """Every file that exporting under `name` may write. Glow, alpha and atlas files are not always."""
        check_name("name", name)
        row = self._row
        names = [file for file, _ in self._images(name).values()]
        names += [f"{name}.{row.material[0]}"] if row.material else [f"{name}.glb"] if row.is_glb else []
        names += [f"{name}_atlas.json"]
        names += [f"{file}.meta" for file in names if row.has_metas]
        if max(len(file.encode()) for file in names) > _LONGEST_FILE_NAME:
            raise InputError(f"the name {name[:40]!r}… makes file names of over {_LONGEST_FILE_NAME} bytes")
        return names

    def _files_with_guids(self, name: str) -> list[str]:
        return [file.removesuffix(".meta") for file in self.file_names(name) if file.endswith(".meta")]

    def encode(
        self, maps: Maps, name: str, *, grid: Grid | None = None, place: str = "", threads: int | None = None
    ) -> dict[str, bytes]:
        """The content of each file, by its name. An atlas's `grid`, (columns, rows), adds a JSON of cells.

        Unity's GUIDs come from the names and `place`, the subfolder that the files are meant for.
        """
        guids = {file: new_guid(place, file) for file in self._files_with_guids(name)}
        return self._encode(_plain(maps), name, grid, threads, guids)

    def write(
        self, maps: Maps, folder: PathLike, name: str, *, grid: Grid | None = None, threads: int | None = None
    ) -> list[Path]:
        """Write what `encode` gives into `folder`, once all is encoded, and return the paths.

        Unity's GUIDs are kept if the folder has them, and differ by folder inside a project's `Assets`.
        """
        guids = guids_in(Path(folder), self._files_with_guids(name))
        files = self._encode(_plain(maps), name, grid, threads, guids)
        for file, content in files.items():
            write_file(Path(folder) / file, content)
        return [Path(folder) / file for file in files]

    def _encode(
        self, maps: Maps, name: str, grid: Grid | None, threads: int | None, guids: Mapping[str, str]
    ) -> dict[str, bytes]:
        row = self._row
        images = {
            slot: (file, packing)
            for slot, (file, packing) in self._images(name).items()
            if slot not in row.images or packing.is_needed(maps)
        }
        colors = {slot for slot, (_, packing) in images.items() if packing.role == "color"}
        asset = Asset(name, maps, {slot: file for slot, (file, _) in images.items()}, colors, guids)
        packings = dict(images.values())
        texts = {f"{name}.{row.material[0]}": row.material[1](asset)} if row.material else {}
        if grid is not None:
            texts[f"{name}_atlas.json"] = atlas_json(asset, grid)
        if row.has_metas:
            texts |= {f"{file}.meta": meta_file(asset, file) for file in [*packings, *texts]}

        def encode_image(packing: Packing) -> bytes:
            texture = packing.pack(maps)
            if self._format in CONTAINERS:
                texture = packing.with_mips(texture)
            codec = None if packing.is_relief else self.codec
            return encode(
                texture, self._format, codec=codec, quality=self.quality, zstd=self.zstd, threads=threads
            )

        # A codec already spreads one image over the cores.
        with ThreadPoolExecutor(thread_count(threads)) as pool:
            contents = (map if self.codec else pool.map)(encode_image, packings.values())
            files = dict(zip(packings, contents, strict=True))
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
