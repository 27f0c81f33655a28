"""A recipe of the page as files: the recipe file, and the images that it names."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from texelier.errors import TexelierError
from texelier.files import read_file, write_file
from texelier.formats.names import READ_SUFFIXES
from texelier.formats.stored import MAX_FILE_BYTES
from texelier.formats.writing import encode
from texelier.recipes import Recipe
from texelier.recipes.parameters import Parameters
from texelier.recipes.paths import relative_to
from texelier.recipes.pictures import Picture
from texelier.recipes.scan import Scan
from texelier.recipes.stack import Layer, Origin, Stack, with_layers
from texelier.sources.recipe_files import format_recipe, recipe_to_dict
from texelier.studio.reading import TableReader
from texelier.studio.tables import SourcePaths, changes
from texelier.studio.uploads import Reference, Uploaded, Uploads

P = TypeVar("P", bound=Parameters)
Contents = Mapping[Path, Callable[[], bytes]]


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _texts_in(item)


def _holds(file: Path, content: Callable[[], bytes]) -> bool:
    return file.is_file() and read_file(file, MAX_FILE_BYTES) == content()


def _is_reachable(base: Recipe, recipe: Recipe) -> bool:
    """Whether a layer's `set` can turn `base` into `recipe`."""
    with suppress(TexelierError):
        return type(base) is type(recipe) and base.replace(**changes(recipe, base)) == recipe
    return False


class Bundle:
    """`recipe`, as a file called `stem` in `folder` holds it.

    Files in `source_paths` are referred to where they are. Other images go into `STEM_images`, under names
    that no other file has. With no `folder`, the bundle is for an archive.
    """

    def __init__(
        self,
        recipe: Recipe,
        stem: str,
        uploads: Uploads,
        reader: TableReader,
        folder: Path | None = None,
        source_paths: SourcePaths | None = None,
    ) -> None:
        self._uploads, self._reader, self._source_paths = uploads, reader, source_paths or SourcePaths()
        self.folder, self._is_on_disk = (folder or Path()).absolute(), folder is not None
        self._images = self.folder / f"{stem}_images"
        self._places: dict[Reference, Path] = dict(self._source_paths.uploads)
        self._new: dict[Path, Contents] = {}
        self.recipe = self._placed(recipe)
        """Its pictures have the paths that they will be written to."""

    def _place(self, reference: Reference, name: str, contents: Callable[[Path], Contents]) -> Path:
        if reference not in self._places:
            taken = {path.name.casefold() for path in self._new}
            stem, suffix = Path(name).stem, Path(name).suffix
            for count in range(1, 1 << 30):
                place = self._images / (name if count == 1 else f"{stem}_{count}{suffix}")
                if place.name.casefold() not in taken and self._is_free(place, files := contents(place)):
                    break
            self._places[reference], self._new[place] = place, files
        return self._places[reference]

    def _is_free(self, place: Path, files: Contents) -> bool:
        """Whether the path is unused, or holds exactly these files."""
        if not (self._is_on_disk and place.exists()):
            return True
        there = {*place.iterdir()} if place.is_dir() else {place}
        return there == {*files} and all(_holds(*item) for item in files.items())

    def _picture(self, picture: Uploaded) -> Picture:
        reference = picture.reference
        name, content = reference.name, partial(self._uploads.read, reference)
        if reference.part or (Path(name).suffix.lower() not in READ_SUFFIXES):
            name = "_".join(filter(None, (name, reference.part))) + ".png"
            content = partial(encode, picture._texels.texture, "png")
        place = self._place(reference, name, lambda file: {file: content})
        return Picture(picture._digest, place, picture._texels)

    def _with_paths(self, values: P) -> P:
        pictures = {path: self._picture(v) for path, _, v in values.flat() if isinstance(v, Uploaded)}
        return values.replace(**pictures) if pictures else values

    def _placed(self, recipe: Recipe) -> Recipe:
        if not isinstance(recipe, Stack):
            return self._with_paths(recipe)
        layers = (
            replace(
                layer,
                source=self._placed(layer.source),
                mask=self._with_paths(layer.mask),
                origin=self._origin(layer),
            )
            for layer in recipe.layers
        )
        return with_layers(recipe, layers)

    def _origin(self, layer: Layer) -> Origin:
        """The recipe file, preset or folder of maps that the layer came from, while that still gives it."""
        if isinstance(said := layer.origin.source, str):
            with suppress(TexelierError):
                origin = self._source_paths.recipes.get(said) or Origin(said, self._reader.named(said))
                if origin.recipe and _is_reachable(origin.recipe, layer.source):
                    return origin
        albedo = layer.source.albedo_map if isinstance(layer.source, Scan) else None
        if isinstance(albedo, Uploaded) and albedo.reference.part:
            folder = albedo.reference.whole
            scan, listing = self._uploads.scan(folder), self._uploads.listing(folder)
            # A dot in a folder's name could make it pass for a file.
            place = self._place(
                folder,
                folder.name.replace(".", "_"),
                lambda place: {place / name: partial(self._uploads.read, f) for name, f in listing.items()},
            )
            return Origin(place, scan)
        return Origin()

    def named_paths(self) -> dict[str, Path]:
        """The paths in the recipe file, as it spells them."""
        recipe_files = [
            origin.source for origin in self._source_paths.recipes.values() if isinstance(origin.source, Path)
        ]
        known = {relative_to(path, self.folder): path for path in (*self._places.values(), *recipe_files)}
        texts = _texts_in(recipe_to_dict(self.recipe, self.folder))
        return {text: known[plain] for text in texts if (plain := text.removeprefix("./")) in known}

    def images(self) -> dict[Path, Callable[[], bytes]]:
        """What is to be written beside the recipe file. Each is read when it is called."""
        named = self.named_paths().values()
        return {file: content for place in named for file, content in self._new.get(place, {}).items()}

    def write_images(self) -> None:
        for file, content in self.images().items():
            if not file.exists():
                write_file(file, content())

    def text(self, suffix: str = ".toml") -> str:
        return format_recipe(self.recipe, suffix, self.folder)
