"""Recipes that a project names, and the files that they are read from."""

from collections.abc import Mapping
from pathlib import Path

from texelier.baking.trims.strips import named_source
from texelier.project.entries import relative
from texelier.recipes import Recipe
from texelier.recipes.paths import paths_from
from texelier.recipes.stack import Stack, files_of
from texelier.sources.resolving import Named, source_files
from texelier.sources.scripts import imported_files, split_script_name


def under(root: Path, source: str) -> str:
    parts = split_script_name(source) or (source,)
    return ":".join(str(root / part) if part in source_files(source) else part for part in parts)


def read_material(source: str, root: Path) -> Named:
    """A recipe, an image or a folder of maps."""
    with paths_from(root):
        return named_source(under(root, source))


def _modules(source: str, root: Path) -> list[str]:
    """What a script has imported, by paths that also lead there from it where links were not copied."""
    if not (script := split_script_name(source)):
        return []
    path, names = root / script[0], []
    for file in imported_files(path):
        name = relative(path.parent / relative(file, path.resolve().parent), root)
        names.append(name if (root / name).resolve() == file.resolve() else relative(file, root))
    return names


def _map_folders(recipe: Recipe) -> set[Path]:
    folders = set()
    for layer in recipe.layers if isinstance(recipe, Stack) else ():
        folders |= {file.parent for file in layer.origin.files if file != layer.origin.source}
        folders |= _map_folders(layer.source)
    return folders


def inputs_of(recipes: Mapping[str, Recipe], root: Path) -> tuple[list[str], tuple[str, ...]]:
    """Given recipes by their sources: the files that they read, and the folders where they found maps."""
    files, folders = [], set()
    for source, recipe in recipes.items():
        files += [relative(file, root) for file in source_files(source) if (root / file).is_file()]
        files += [*_modules(source, root), *(relative(file, root) for file in files_of(recipe))]
        folders |= _map_folders(recipe)
    return list(dict.fromkeys(files)), tuple(sorted(relative(folder, root) for folder in folders))
