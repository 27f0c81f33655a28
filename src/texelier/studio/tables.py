"""Recipes as the page holds them.

A generator's recipe is a flat table: `generator`, and by dotted name the values that are not defaults. A
tile is text, as it is typed, and an image is a reference to an upload. A stack has `layers` too: flat
tables, each with a whole recipe as its `source`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from texelier.catalog.lookup import is_built_in
from texelier.formats.writing import encode
from texelier.recipes import Recipe
from texelier.recipes.parameters import Parameters
from texelier.recipes.pictures import Picture, is_blank
from texelier.recipes.scan import Scan
from texelier.recipes.stack import Layer, Origin, Stack
from texelier.recipes.surface import LAID_CHANNELS
from texelier.sources.recipe_files import NEEDS_SCRIPT
from texelier.studio.uploads import Reference, Uploaded, Uploads, pictures_in

Table = dict[str, Any]


def changes(values: Parameters, base: Parameters | None = None) -> Table:
    """By dotted name, the values that `base`, or else their class, does not have. Pictures stay pictures."""
    before = {path: value for path, _, value in (base or type(values)()).flat()}
    return {
        path: parameter.format(value) if parameter.kind == "tile" else value
        for path, parameter, value in values.flat()
        if path not in before or value != before[path]
    }


def is_users(kind: type[Recipe]) -> bool:
    return not is_built_in(kind) and kind not in (Scan, Stack)


def path_token(path: Path) -> str:
    """An opaque token for a path, the same in every run of the studio."""
    return "file:" + sha256(bytes(path.resolve())).hexdigest()[:16]


@dataclass
class SourcePaths:
    """Where the files that a recipe was read from lie, so that saving it names them again."""

    uploads: dict[Reference, Path] = field(default_factory=dict)
    recipes: dict[str, Origin] = field(default_factory=dict)
    """By `path_token`."""


class TableWriter:
    """Makes tables of recipes. Images from disk become uploads, and are noted in `source_paths`."""

    def __init__(self, uploads: Uploads, script: str | None = None) -> None:
        self._uploads, self._script = uploads, script
        self.source_paths = SourcePaths()

    def table(self, recipe: Recipe, parts: Mapping[Picture, Picture] | None = None) -> Table:
        if isinstance(recipe, Stack):
            own = self._plain(changes(recipe, Stack(layers=recipe.layers)))
            layers = [self._layer(layer, index) for index, layer in enumerate(recipe.layers)]
            return {"generator": recipe.generator_name(), **own, "layers": layers}
        return {"generator": recipe.generator_name(), **self._plain(changes(recipe), parts)}

    def _plain(self, values: Table, parts: Mapping[Picture, Picture] | None = None) -> Table:
        return {
            path: self.reference((parts or {}).get(value, value)) if isinstance(value, Picture) else value
            for path, value in values.items()
        }

    def reference(self, picture: Picture) -> str | None:
        if is_blank(picture):
            return None
        if isinstance(picture, Uploaded):
            return str(picture.reference)
        if picture._path is None:
            return str(self._uploads.keep(encode(picture._texels.texture, "png"), "image.png"))
        self.source_paths.uploads[reference := self._uploads.keep_file(picture._path)] = picture._path
        return str(reference)

    def _parts(self, origin: Origin) -> dict[Picture, Picture]:
        """For a layer that was read from a folder of maps: each of its pictures, with a reference."""
        if not (isinstance(origin.source, Path) and isinstance(origin.recipe, Scan)):
            return {}
        if origin.files in ((), (origin.source,)):
            return {}
        folder = self._uploads.keep_folder(origin.source.name, map(self._uploads.keep_file, origin.files))
        self.source_paths.uploads[folder] = origin.source
        kept = pictures_in(self._uploads.keep_scan(folder, origin.recipe))
        # The first of equal pictures wins, so that the albedo's reference always names the folder.
        return {picture: picture for picture in reversed(kept.values())}

    def _from(self, layer: Layer) -> str | None:
        source = layer.origin.source
        if isinstance(source, str):
            return None if source == layer.source.generator_name() else source
        if source and layer.origin.files == (source,):
            self.source_paths.recipes[token := path_token(source)] = layer.origin
            return token
        return None

    def _layer(self, layer: Layer, index: int) -> Table:
        source = self.table(layer.source, self._parts(layer.origin))
        if self._script and is_users(type(layer.source)):
            source[NEEDS_SCRIPT] = Path(self._script).name
        table: Table = {"name": layer.name, "source": source, "from": self._from(layer)}
        if index:
            # The seed is always given, as it would otherwise change with the layer's name.
            mask = changes(layer.mask) | {"seed": layer.mask.seed}
            table |= changes(layer.coat) | {f"mask.{path}": v for path, v in self._plain(mask).items()}
        for prefix, group in ("scatter.", layer.scatter), ("decal.", layer.decal):
            table |= {path: value for path, _, value in group.flat(prefix)} if group else {}
        table["channels"] = None if layer.channels == LAID_CHANNELS else list(layer.channels)
        table["hidden"] = layer.hidden or None
        return {key: value for key, value in table.items() if value is not None}
