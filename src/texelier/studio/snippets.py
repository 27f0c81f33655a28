"""A recipe as text to take elsewhere: Python, a command, or a recipe file."""

import re
import shlex
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from texelier.errors import TexelierError
from texelier.files import write_file
from texelier.recipes import Recipe
from texelier.recipes.parameters import merge
from texelier.recipes.pictures import Picture
from texelier.recipes.scan import Scan
from texelier.recipes.stack import Stack, generators_in
from texelier.sources.recipe_files import recipe_to_dict
from texelier.studio.archives import checked_exporter
from texelier.studio.bundles import Bundle
from texelier.studio.messages import Choices
from texelier.studio.tables import Table, changes, is_users
from texelier.studio.workspace import Workspace


def _call(function: str, arguments: list[str]) -> str:
    lines = "".join(f"    {each},\n" for each in arguments)
    return f"{function}(\n{lines})" if lines else f"{function}()"


def _keywords(values: Mapping[str, Any]) -> list[str]:
    return [f"{key}={value!r}" for key, value in values.items()]


def _with_paths(values: Table) -> Table:
    return {path: str(value) if isinstance(value, Picture) else value for path, value in values.items()}


def _with_absolute_paths(value: Any, paths: Mapping[str, Path]) -> Any:
    """A recipe file's table with absolute paths, so that it means the same in any working folder."""
    if isinstance(value, list):
        return [_with_absolute_paths(item, paths) for item in value]
    if isinstance(value, dict):
        return {
            key: item if key == "name" else _with_absolute_paths(item, paths) for key, item in value.items()
        }
    return str(paths.get(value, value)) if isinstance(value, str) else value


def _options(choices: Choices) -> dict[str, str]:
    return choices.model_dump(include={"target", "format", "codec"}, exclude_none=True)


def _making(bundle: Bundle, script: Path | None) -> tuple[list[str], list[str]]:
    """The imports, and the statements that leave `recipe`."""
    recipe, imports, lines = bundle.recipe, [], []
    own = list(dict.fromkeys(type(each).__name__ for each in generators_in(recipe) if is_users(type(each))))
    if own and script:
        # Its folder comes last, as in the studio, so that its neighbours hide no installed package.
        imports += ["import sys", "from runpy import run_path"]
        lines += [f"sys.path.append({str(script.parent)!r})", f"script = run_path({str(script)!r})"]
        lines += [f"{name} = script[{name!r}]" for name in own]
    imports.append("import texelier as tx")
    if isinstance(recipe, Stack):
        table = _with_absolute_paths(recipe_to_dict(recipe, bundle.folder), bundle.named_paths())
        layers, lent = table.pop("layers"), [f"custom=[{', '.join(own)}]"] * bool(own)
        del table["version"]
        return imports, [
            *lines,
            "recipe = " + _call("tx.stack", [*map(repr, layers), *_keywords(table), *lent]),
        ]
    name = type(recipe).__name__
    imports += [] if own else [f"from texelier.catalog import {name}"]
    return imports, [*lines, "recipe = " + _call(name, _keywords(merge({}, _with_paths(changes(recipe)))))]


def _python(bundle: Bundle, script: Path | None, size: int, choices: Choices | None) -> str:
    imports, lines = _making(bundle, script)
    lines.append(f"maps = tx.bake(recipe, {(choices.width, choices.height) if choices else size})")
    if choices and choices.target:
        imports.append("from texelier.export import atlas_grid, export_maps")
        options = [*_keywords(_options(choices)), "grid=atlas_grid(recipe)"]
        lines.append(f"export_maps({', '.join(['maps', repr('.'), repr(choices.name), *options])})")
    elif choices:
        options = _keywords(_options(choices))
        lines.append(f"tx.save_maps({', '.join(['maps', repr('.'), repr(choices.name), *options])})")
    return "\n".join([*imports, "", *lines, ""])


def _typed(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(repr, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _quoted_for_windows(word: str) -> str:
    """PowerShell and cmd both take double quotes. The backtick is PowerShell's escape within them."""
    if re.fullmatch(r"[\w.:=/\\-]+", word):
        return word
    return '"' + re.sub("[$`“”„]", r"`\g<0>", word) + '"'


def command_line(words: list[str]) -> str:
    return " ".join(map(_quoted_for_windows if sys.platform == "win32" else shlex.quote, words))


def _settings(recipe: Recipe, base: Recipe) -> list[str] | None:
    """The `--set` flags that turn `base` into `recipe`, if any do."""
    if type(recipe) is not type(base):
        return None
    values = changes(recipe, base)
    with suppress(TexelierError):
        if base.replace(**values) == recipe:
            return [word for path, value in values.items() for word in ("--set", f"{path}={_typed(value)}")]
    return None


def _source(
    workspace: Workspace, bundle: Bundle, script: Path | None, name: str
) -> tuple[str, str, list[str]]:
    """What the command names, what it calls its files, and its `--set` flags."""
    recipe, document = bundle.recipe, workspace.document
    if not isinstance(recipe, Stack):
        source = f"{script}:{type(recipe).__name__}" if script else recipe.generator_name()
        return source, recipe.generator_name(), _settings(recipe, type(recipe)()) or []
    lent = f"{script}:" if script else ""
    if document and not document.problem and (flags := _settings(recipe, document.recipe)) is not None:
        return f"{lent}{document.path}", document.path.stem, flags
    # Flags cannot add or move a layer.
    write_file(copy := bundle.folder / f"{name}.toml", bundle.text().encode())
    return f"{lent}{copy}", name, []


def snippets(workspace: Workspace, recipe: Recipe, size: int, choices: Choices | None = None) -> Table:
    """With the `choices` of a download, the Python and the command write its maps into the working folder."""
    if choices:
        checked_exporter(choices)
    if isinstance(recipe, Scan):
        recipe = workspace.recipe({"layers": [{"source": workspace.table(recipe)}]})
    document, uses_script = workspace.document, any(is_users(type(each)) for each in generators_in(recipe))
    script = Path(workspace.script).absolute() if workspace.script and uses_script else None
    name = choices.name if choices else document.path.stem if document else recipe.generator_name()
    portable = workspace.bundle(recipe, name)
    folder = workspace.uploads.folder_for_copy(f"{recipe.fingerprint()} {portable.text()}".encode())
    source_paths = document.source_paths if document else None
    bundle = Bundle(recipe, name, workspace.uploads, workspace.reader, folder, source_paths)
    bundle.write_images()

    source, own_name, settings = _source(workspace, bundle, script, name)
    words = [
        "texelier",
        "bake",
        source,
        "--size",
        f"{choices.width}x{choices.height}" if choices else str(size),
    ]
    if choices:
        options = _options(choices) | ({} if name == own_name else {"name": name})
        words += [word for flag, value in options.items() for word in (f"--{flag}", value)]
    note = "What is not saved yet is named by a copy in the studio's cache. Save the recipe to keep it."
    return {
        "python": _python(bundle, script, size, choices),
        "command": command_line([*words, *settings]),
        "toml": portable.text(".toml"),
        "json": portable.text(".json"),
        "notes": [note] if bundle.images() or str(folder) in source else [],
    }
