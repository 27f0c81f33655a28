"""A material's maps among the files of a folder, found by their usual name suffixes."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from texelier.errors import InputError, check_choice
from texelier.files import PathLike
from texelier.formats import material_file
from texelier.formats.compression import decompress, warn_if_clipped
from texelier.formats.gltf.json_paths import located
from texelier.formats.map_grouping import MapFiles, images_in, sets_in, settings_in
from texelier.formats.reading import load
from texelier.formats.suffixes import KINDS, MapKind, preference, readings, without_size
from texelier.texture import Maps, Texture
from texelier.texture.channel_table import CHANNELS, OPTIONAL_MAPS, default_texel
from texelier.texture.channels import full_scale, to_dtype, to_rgba
from texelier.texture.pixels import invert_green, to_unit
from texelier.texture.resizing import resize
from texelier.texture.roles import Alpha, Wrap

_USUAL_HEIGHT_SCALE = 0.02
# For one map in several formats. Floats come after PNG, as their heights may lie beyond black and white.
_BEST_FORMATS = (".tif", ".tiff", ".png", ".exr", ".tga", ".psd", ".bmp", ".ktx2", ".dds", ".webp")


def listed(names: Iterable[str], most: int = 8) -> str:
    names = sorted(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


@dataclass(frozen=True)
class MapSet:
    name: str
    files: Mapping[str, Path]
    """The file of each channel that it has, and under `material` its `NAME.material.json`."""
    kinds: Mapping[str, MapKind]
    """How each channel's file is read."""
    skipped: tuple[Path, ...] = ()
    """The folder's images that are not read, less other sets' if this one was picked by name."""

    @property
    def is_directx(self) -> bool:
        """Whether the normal map's name says that green points down, which `load` then undoes."""
        return "normal" in self.kinds and "~normal" in self.kinds["normal"].gives

    def warn_of_skipped(self) -> None:
        if self.skipped:
            names = listed((path.name for path in self.skipped), most=32)
            warnings.warn(f"{self.name} is read without: {names}", stacklevel=1)

    def load(self) -> Maps:
        """The maps as a bake gives them, at the largest size found. A missing one takes its default."""
        path = self.files.get("material")
        settings = material_file.read_settings(path) if path else material_file.Settings()
        maps = self._load_images(settings)
        tile = settings.tile or maps.tile
        scale = maps.height_scale if settings.depth is None else settings.depth / tile[0]
        factors = {name: value for name, value in settings.factors.items() if name not in self.files}
        with located(str(path or "")):
            return replace(
                maps,
                **factors,
                tile=tile,
                height_scale=scale if "height" in self.files else 0.0,
                emissive_strength=settings.emissive_strength,
            )

    def _load_images(self, settings: material_file.Settings) -> Maps:
        sources = {name: (self.files[name], kind.role) for name, kind in self.kinds.items()}
        images = {source: decompress(load(*source)) for source in dict.fromkeys(sources.values())}
        textures = {
            name: texture
            for name, source in sources.items()
            if (texture := _channel(name, self.kinds[name], images[source], source[0])) is not None
        }
        for name in sorted(textures.keys() & {"height", *OPTIONAL_MAPS}):
            warn_if_clipped(textures[name], f"{self.files[name].name}: a material's {name} map")
        size = max(((t.width, t.height) for t in images.values()), key=lambda size: size[0] * size[1])

        def part(name: str, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
            if name in textures:
                return _texels(name, self.kinds[name], resize(textures[name], size), dtype)
            row = CHANNELS[name]
            texel = (32768,) if name == "height" else row.texel() if row.count == 1 else default_texel(name)
            return np.full((*size[::-1], len(texel)), texel, dtype)

        albedo, normal, height = part("albedo"), part("normal"), part("height", np.uint16)
        if "alpha" in self.files:
            albedo = np.dstack([albedo[..., :3], part("alpha")])
        orm = np.dstack([part(name) for name in ("occlusion", "roughness", "metallic")])
        (wrap, alpha), cutoff = _outline(albedo[..., 3]), 0.5
        # What a container states counts for more than a guess from the texels, and the settings for most.
        if "albedo" in self.files:
            stored = textures["albedo"]
            wrap = wrap if stored.wrap == "repeat" else stored.wrap
            if stored.alpha != "straight" and "alpha" not in self.files:
                alpha, cutoff = stored.alpha, stored.cutoff
        wrap, cutoff = settings.wrap or wrap, cutoff if settings.cutoff is None else settings.cutoff
        # Only the image's own format can say whether its colours are premultiplied.
        if settings.alpha and "premultiplied" not in (alpha, settings.alpha):
            alpha = settings.alpha
        optional: dict[str, Any] = {
            name: Texture(part(name), role, wrap, alpha="opaque" if role == "color" else "straight")
            for name in OPTIONAL_MAPS
            if name in self.files and (role := CHANNELS[name].role)
        }
        return Maps(
            Texture(albedo, "color", wrap, alpha=alpha, cutoff=cutoff),
            Texture(normal, "normal", wrap),
            Texture(to_rgba(orm, "data"), "data", wrap),
            Texture(height, "data", wrap),
            **optional,
            height_scale=_height_scale(height[..., 0], normal) if settings.depth is None else 0.0,
        )


def _channel(name: str, kind: MapKind, image: Texture, path: Path) -> Texture | None:
    """A channel's part of an image. It is extracted first, so that no filter takes data for alpha."""
    image._need_flat(path.name)
    level, place = image.levels[0], [given.lstrip("~") for given in kind.gives].index(name)
    if kind.role != "data" and place == 0:
        if kind.is_pair:
            return Texture(to_rgba(level, kind.role, opaque=True), kind.role, image.wrap, alpha="opaque")
        return image
    if kind.is_pair and level.shape[2] not in (2, 4):
        warnings.warn(f"{path.name} has no alpha to hold its {name}", stacklevel=1)
        return None
    return Texture((to_rgba(level, kind.role) if place else level)[..., [place]], "data", image.wrap)


def _texels(name: str, kind: MapKind, texture: Texture, dtype: DTypeLike) -> NDArray[Any]:
    level, role, inverted = texture.levels[0], texture.role, f"~{name}" in kind.gives
    if role == "data":
        plane = to_dtype(level, role, dtype)
        return full_scale(dtype) - plane if inverted else plane
    rgba = to_dtype(to_rgba(level, role, opaque=name != "albedo"), role, dtype)
    return invert_green(rgba) if inverted else rgba


def _outline(alpha: NDArray[Any]) -> tuple[Wrap, Alpha]:
    """A picture with a clear side is a card. One whose visible part is mostly solid is a cutout."""
    if alpha.min() == 255:
        return "repeat", "opaque"
    is_card = any(side.max() < 8 for side in (alpha[0], alpha[-1], alpha[:, 0], alpha[:, -1]))
    is_mask = np.count_nonzero(alpha > 247) > np.count_nonzero(alpha > 8) / 2
    return "clamp" if is_card else "repeat", "mask" if is_mask else "straight"


def _height_scale(height: NDArray[Any], normal: NDArray[Any]) -> float:
    """An image does not say how deep a height map is, but the normal map's slopes do."""
    rows = np.s_[:: max(1, len(height) // 256)]
    unit, vector = to_unit(height[rows]), to_unit(normal[rows, 1:-1]) * 2 - 1
    rise = (unit[:, 2:] - unit[:, :-2]).astype(np.float64) * (height.shape[1] / 2)
    slope = -vector[..., 0] / np.maximum(vector[..., 2], 0.05)
    scale = float((rise * slope).sum() / max((rise * rise).sum(), 1e-9))
    return round(min(scale, 1.0), 5) if scale > 1e-4 else _USUAL_HEIGHT_SCALE


def _best(channel: str, files: MapFiles) -> Path | None:
    """The file for a channel. Versions of one map are ranked, but two words for it are an error."""
    rivals = {path: reading for path, reading in files.items() if channel in reading.kind.channels}
    if not rivals:
        return None
    rank = min(reading.kind.rank for reading in rivals.values())
    rivals = {path: reading for path, reading in rivals.items() if reading.kind.rank == rank}
    if len({reading.suffix for reading in rivals.values()}) > 1:
        folder, names = next(iter(rivals)).parent, listed(path.name for path in rivals)
        raise InputError(
            f"{folder}: {names} could each be the {channel} map; keep one, or export --map {channel}=FILE"
        )
    formats = {suffix: place for place, suffix in enumerate(_BEST_FORMATS)}
    return min(
        rivals,
        key=lambda path: (preference(rivals[path].tags), formats.get(path.suffix.lower(), len(formats))),
    )


def _stated(choices: Mapping[str, Path | None]) -> dict[str, tuple[Path, MapKind] | None]:
    """What the user has said, by channel. A file's name still tells how that channel is stored in it."""
    stated: dict[str, tuple[Path, MapKind] | None] = {}
    for word, path in choices.items():
        kind = KINDS.get(word.replace("_", "").lower())
        if not (word and kind and kind.gives):
            check_choice(
                "map", word, [*(name for name, row in CHANNELS.items() if row.has_map), "orm", "gloss"]
            )
        assert kind
        channels = kind.channels
        if path and word.lower() in CHANNELS:
            named = (reading.kind for reading in readings(path.stem) if channels[0] in reading.kind.channels)
            kind = next(named, kind)
        stated |= dict.fromkeys(channels, (path, kind) if path else None)
    return stated


def _one_set(folder: Path, sets: Mapping[str, MapFiles], stated: Iterable[Path]) -> tuple[str, MapFiles]:
    if owners := [name for path in stated for name in sets if path in sets[name]]:
        return owners[0], sets[owners[0]]
    kinds = [kind for files in sets.values() for kind in {reading.kind for reading in files.values()}]
    # `rock_2K_Albedo` goes with `rock_4K_Normal`, unless a map comes in both sizes.
    if len(sets) > 1 and len(names := {*map(without_size, sets)}) == 1 and len({*kinds}) == len(kinds):
        return names.pop(), {path: reading for files in sets.values() for path, reading in files.items()}
    name, files = max(sets.items(), key=lambda item: len(item[1]), default=("", {}))
    if len(sets) > 1:
        examples = listed(f"{each} with {next(iter(files)).name}" for each, files in sets.items())
        raise InputError(f"{folder} holds {len(sets)} sets ({examples}); pick one, as in {folder / name}")
    return name, files


def _stated_file(folder: Path, file: PathLike) -> Path:
    """Spelt as the folder's listing has it, if it lies there."""
    path = Path(file) if Path(file).is_file() else folder / file
    if not path.is_file():
        raise InputError(f"there is no file {file}, here or in {folder}")
    return next((image for image in images_in(folder) if image.exists() and image.samefile(path)), path)


def find_maps(source: PathLike, choices: Mapping[str, PathLike] | None = None) -> MapSet:
    """The one set of maps in a folder. In a folder of several, `folder/NAME` picks the set of that name.

    `choices` gives the file for a channel or a suffix, whatever the names say. An empty one leaves it out.
    """
    path = Path(source)
    folder = path if path.is_dir() else path.parent
    sets = every_set = sets_in(folder)
    if folder != path:
        sets = {name: files for name, files in sets.items() if name.casefold() == path.name.casefold()}
        if not sets:
            raise InputError(f"{path} is not a folder, nor the start of the names of a set of maps")
    elif not sets:
        for inner in filter(Path.is_dir, (folder / "textures", folder / "Textures")):
            return find_maps(inner, choices)
    stated = _stated({word: _stated_file(folder, f) if f else None for word, f in (choices or {}).items()})
    taken = dict(filter(None, stated.values()))
    name, files = _one_set(folder, sets, taken)
    # A file that is said to be one thing is no longer what its name suggests.
    free = {file: reading for file, reading in files.items() if taken.get(file, reading.kind) == reading.kind}
    found = {
        channel: (best, free[best].kind)
        for channel in CHANNELS
        if channel not in stated and (best := _best(channel, free))
    }
    chosen = {channel: pick for channel in CHANNELS if (pick := stated.get(channel, found.get(channel)))}
    if not chosen:
        images = listed(image.name for image in images_in(folder))
        raise InputError(
            f"{folder} holds no image named like NAME_albedo, NAME_normal or NAME_roughness"
            + (f", only {images}; rename them, or export with --map albedo=FILE" if images else "")
        )
    paths = {channel: file for channel, (file, _) in chosen.items()}
    others = {file for other in every_set.values() if other is not files for file in other}
    accounted = {*paths.values(), *(() if folder == path else others)}
    unread = [file for file in images_in(folder) if file not in accounted]
    if settings := settings_in(folder).get(name.casefold()):
        paths["material"] = settings
    kinds = {channel: kind for channel, (_, kind) in chosen.items()}
    return MapSet(name or folder.resolve().name, paths, kinds, tuple(unread))


def resized(maps: Maps, size: int | tuple[int, int]) -> Maps:
    """One number is the longer side."""
    if isinstance(size, int):
        width, height = maps.albedo.width, maps.albedo.height
        shorter = max(min(size, 1), round(size * min(width, height) / max(width, height)))
        size = (size, shorter) if width >= height else (shorter, size)
    textures: dict[str, Any] = {kind: resize(texture, size) for kind, texture in maps.textures().items()}
    return replace(maps, **textures)


def load_maps(source: PathLike) -> Maps:
    """The material whose maps are in a folder, or `FOLDER/NAME` for one of several, as a bake gives it.

    Maps are found by their usual name suffixes. `NAME.material.json` gives the rest, if it is there.
    """
    found = find_maps(source)
    found.warn_of_skipped()
    return found.load()
