"""A material's maps among the files of a folder, found by their usual name suffixes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from texelier.errors import FileError, InputError
from texelier.files import PathLike
from texelier.formats.compression import decompress, warn_if_clipped
from texelier.formats.names import MAP_KINDS, READ_SUFFIXES, MapKind
from texelier.formats.reading import load
from texelier.texture import Maps, Texture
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


def _parse(stem: str) -> tuple[str, MapKind] | None:
    """The set's name and the kind of map in a stem such as `brick_nor_gl_2k` or `WallBaseColor`."""
    words = list(_WORD.finditer(stem))
    while words:
        for count in range(min(3, len(words)), 0, -1):
            if kind := _BY_SUFFIX.get("".join(word[0] for word in words[-count:]).lower()):
                return stem[: words[-count].start()].rstrip("_-. "), kind
        if not _AFTER_SUFFIX.fullmatch(words.pop()[0].lower()):
            break
    return None


def _listed(names: Iterable[str], most: int = 8) -> str:
    names = sorted(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def sets_in(folder: Path) -> dict[str, dict[Path, MapKind]]:
    try:
        paths = [p for p in sorted(folder.iterdir()) if p.suffix.lower() in _IMAGES and p.name[0] != "."]
    except OSError as error:
        raise FileError(f"cannot read the folder {folder}: {error.strerror}") from error
    parsed = {path: found for path in paths if (found := _parse(path.stem))}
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
    """The file of each of albedo, alpha, normal, occlusion, roughness, metallic, height and emissive."""

    @property
    def is_directx(self) -> bool:
        """Whether the normal map's name says that green points down, which `load` then undoes."""
        found = _parse(self.files["normal"].stem) if "normal" in self.files else None
        return found is not None and "~normal" in found[1].gives

    def load(self) -> Maps:
        """The maps as a bake gives them, at the largest size found. A missing one takes its neutral value."""
        kinds = {path: found[1] for path in self.files.values() if (found := _parse(path.stem))}
        textures = {path: decompress(load(path, kind.role)) for path, kind in kinds.items()}
        for name in sorted(self.files.keys() & {"height", "emissive"}):
            warn_if_clipped(textures[self.files[name]], f"{self.files[name].name}: a material's {name} map")
        size = max(((t.width, t.height) for t in textures.values()), key=lambda size: size[0] * size[1])
        levels = {path: resize(texture, size).levels[0] for path, texture in textures.items()}

        def part(name: str, neutral: tuple[int, ...], dtype: DTypeLike = np.uint8) -> NDArray[Any]:
            if name not in self.files:
                return np.full((*size[::-1], len(neutral)), neutral, dtype)
            return _extract(name, kinds[self.files[name]], levels[self.files[name]], dtype)

        albedo, normal = part("albedo", (255,) * 4), part("normal", (128, 128, 255, 255))
        if "alpha" in self.files:
            albedo = np.dstack([albedo[..., :3], part("alpha", (255,))])
        orm = [part("occlusion", (255,)), part("roughness", (255,)), part("metallic", (0,))]
        height = part("height", (32768,), np.uint16)
        wrap, alpha = _outline(albedo[..., 3])
        cutoff, emissive = 0.5, None
        if "albedo" in self.files:
            # What a container states counts for more than a guess from the texels.
            stored = textures[self.files["albedo"]]
            wrap = wrap if stored.wrap == "repeat" else stored.wrap
            if stored.alpha != "straight" and "alpha" not in self.files:
                alpha, cutoff = stored.alpha, stored.cutoff
        if "emissive" in self.files:
            emissive = Texture(part("emissive", ()), "color", wrap, alpha="opaque")
        return Maps(
            Texture(albedo, "color", wrap, alpha=alpha, cutoff=cutoff),
            Texture(normal, "normal", wrap),
            Texture(to_rgba(np.dstack(orm), "data"), "data", wrap),
            Texture(height, "data", wrap),
            emissive,
            height_scale=_height_scale(height[..., 0], normal) if "height" in self.files else 0.0,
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
    """Files do not say how deep a height map is, but the normal map's slopes do."""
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
    return MapSet(name or folder.resolve().name, chosen)
