"""A material's maps among the files of a folder, found by their usual name suffixes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from texelier.errors import FileError, InputError
from texelier.files import PathLike
from texelier.formats import material_file
from texelier.formats.compression import decompress, warn_if_clipped
from texelier.formats.gltf.json_paths import located
from texelier.formats.names import BASE_KINDS, MAP_KINDS, READ_SUFFIXES, MapKind
from texelier.formats.reading import load
from texelier.texture import Maps, Texture
from texelier.texture.channel_table import CHANNELS, EXTRAS, OPTIONAL_MAPS, default_texel
from texelier.texture.channels import full_scale, to_dtype, to_rgba
from texelier.texture.pixels import invert_green, to_unit
from texelier.texture.resizing import resize
from texelier.texture.roles import Alpha, Wrap

# A Radiance file is a panorama, such as `sky_n.hdr`.
_IMAGES = set(READ_SUFFIXES) - {".hdr"}
_BY_SUFFIX = {suffix: kind for kind in MAP_KINDS for suffix in kind.suffixes.split()}
_WORD = re.compile(r"(?:[^\W_](?!(?<=[a-z])[A-Z]))*[^\W_]")
_AFTER_SUFFIX = re.compile(r"(var)?\d+(k|x|px|bit|x\d+)?|map|png|jpg|exr")
_USUAL_HEIGHT_SCALE = 0.02


def _parse(stem: str, extras: bool = False) -> tuple[str, MapKind] | None:
    """The set's name and the kind of map in a stem such as `brick_nor_gl_2k` or `WallBaseColor`."""
    words = list(_WORD.finditer(stem))
    while words:
        for count in range(min(3, len(words)), 0, -1):
            kind = _BY_SUFFIX.get("".join(word[0] for word in words[-count:]).lower())
            if kind and (extras or kind in BASE_KINDS):
                return stem[: words[-count].start()].rstrip("_-. "), kind
        if not _AFTER_SUFFIX.fullmatch(words.pop()[0].lower()):
            break
    return None


def _listed(names: Iterable[str], most: int = 8) -> str:
    names = sorted(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _kinds(paths: list[Path]) -> dict[Path, tuple[str, MapKind]]:
    """An extra's name is a suffix only in a set that has base maps: `red_sheen_roughness` may be either."""
    parsed = {path: found for path in paths if (found := _parse(path.stem, extras=True))}
    names = {name.casefold() for name, kind in parsed.values() if kind in BASE_KINDS}
    kinds = {}
    for path, found in parsed.items():
        as_base = _parse(path.stem)
        if as_base and (as_base[0].casefold() in names or found[0].casefold() not in names):
            kinds[path] = as_base
        elif found[0].casefold() in names:
            kinds[path] = found
    return kinds


def _settings_files(paths: Iterable[Path]) -> dict[str, Path]:
    """By the name of each one's set, in lower case."""
    names, end = {path.name.casefold(): path for path in paths}, material_file.SUFFIX
    return {name.removesuffix(end): path for name, path in names.items() if name.endswith(end)}


def _listing(folder: Path) -> list[Path]:
    try:
        return [path for path in sorted(folder.iterdir()) if path.name[0] != "."]
    except OSError as error:
        raise FileError(f"cannot read the folder {folder}: {error.strerror}") from error


def settings_in(folder: Path) -> dict[str, Path]:
    return _settings_files(_listing(folder))


def sets_in(folder: Path) -> dict[str, dict[Path, MapKind]]:
    paths = _listing(folder)
    saved = _settings_files(paths)

    def is_mask(path: Path, name: str) -> bool:
        """`wall_mask_metal.png` is where a layer of the wall shows, not a metallic map."""
        owner, mark, _ = path.stem.casefold().partition("_mask_")
        return bool(mark) and owner in saved and name.casefold() not in saved

    kinds = _kinds([path for path in paths if path.suffix.lower() in _IMAGES])
    parsed = {path: found for path, found in kinds.items() if not is_mask(path, found[0])}
    spellings = {name.casefold(): name for name, _ in parsed.values()}
    sets: dict[str, dict[Path, MapKind]] = {}
    for path, (name, kind) in parsed.items():
        # `rusty_metal.png` beside `rusty_metal_color.png` is the set's picture, not a metallic map.
        if path.stem.casefold() not in spellings:
            sets.setdefault(spellings[name.casefold()], {})[path] = kind
    return sets


@dataclass(frozen=True)
class MapSet:
    name: str
    files: Mapping[str, Path]
    """The file of each channel that it has, and under `material` its `NAME.material.json`."""

    @property
    def is_directx(self) -> bool:
        """Whether the normal map's name says that green points down, which `load` then undoes."""
        found = _parse(self.files["normal"].stem) if "normal" in self.files else None
        return found is not None and "~normal" in found[1].gives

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
        kinds = {
            path: found[1]
            for name, path in self.files.items()
            if name in CHANNELS and (found := _parse(path.stem, extras=name in EXTRAS))
        }
        textures = {path: decompress(load(path, kind.role)) for path, kind in kinds.items()}
        for name in sorted(self.files.keys() & {"height", *OPTIONAL_MAPS}):
            warn_if_clipped(textures[self.files[name]], f"{self.files[name].name}: a material's {name} map")
        size = max(((t.width, t.height) for t in textures.values()), key=lambda size: size[0] * size[1])
        levels = {path: resize(texture, size).levels[0] for path, texture in textures.items()}

        def part(name: str, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
            if name in self.files:
                return _extract(name, kinds[self.files[name]], levels[self.files[name]], dtype)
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
            stored = textures[self.files["albedo"]]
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


def _extract(name: str, kind: MapKind, level: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    inverted = f"~{name}" in kind.gives
    if kind.role != "data":
        rgba = to_dtype(to_rgba(level, kind.role, opaque=name != "albedo"), kind.role, dtype)
        return invert_green(rgba) if inverted else rgba
    channel = kind.gives.index("~" * inverted + name)
    plane = to_dtype((to_rgba(level, "data") if channel else level)[..., [channel]], "data", dtype)
    return full_scale(dtype) - plane if inverted else plane


def _outline(alpha: NDArray[Any]) -> tuple[Wrap, Alpha]:
    """A picture with a clear side is a card. One whose visible part is mostly solid is a cut-out."""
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


def find_maps(source: PathLike) -> MapSet:
    """The one set of maps in a folder. In a folder of several, `folder/NAME` picks the set of that name."""
    path = Path(source)
    folder = path if path.is_dir() else path.parent
    sets = sets_in(folder)
    if folder != path:
        sets = {name: files for name, files in sets.items() if name.casefold() == path.name.casefold()}
        if not sets:
            raise InputError(f"{path} is not a folder, nor the start of the names of a set of maps")
    elif not sets and (folder / "textures").is_dir():
        return find_maps(folder / "textures")
    if not sets:
        raise InputError(f"{folder} holds no image named like NAME_albedo, NAME_normal or NAME_roughness")
    name, files = max(sets.items(), key=lambda item: len(item[1]))
    if len(sets) > 1:
        examples = _listed(f"{each} with {next(iter(files)).name}" for each, files in sets.items())
        raise InputError(f"{folder} holds {len(sets)} sets ({examples}); pick one, as in {folder / name}")
    chosen: dict[str, Path] = {}
    for kind in MAP_KINDS:
        rivals = [path for path in files if files[path] is kind]
        parts = [part for given in kind.gives if (part := given.lstrip("~")) and part not in chosen]
        if parts and len(rivals) > 1:
            names = _listed(path.name for path in rivals)
            raise InputError(f"{folder}: {names} could each be the {parts[0]} map; keep one")
        chosen |= {part: path for part in parts for path in rivals}
    if settings := settings_in(folder).get(name.casefold()):
        chosen["material"] = settings
    return MapSet(name or folder.resolve().name, chosen)


def load_maps(source: PathLike) -> Maps:
    """The material whose maps are in a folder, or `FOLDER/NAME` for one of several, as a bake gives it.

    Maps are found by their usual name suffixes. `NAME.material.json` gives the rest, if it is there.
    """
    return find_maps(source).load()
