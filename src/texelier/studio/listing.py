"""The catalogue that the page starts from, and searches in it."""

import json
from functools import cache

from texelier.catalog.search import search
from texelier.recipes import Recipe
from texelier.recipes.pictures import LARGEST_PICTURE
from texelier.recipes.scan import Scan
from texelier.sources.stack_files import DEEPEST, MOST_LAYERS
from texelier.studio import archives
from texelier.studio.controls import generator_table, layer_table, stack_controls
from texelier.studio.models import MOST_TRIANGLES
from texelier.studio.tables import Table, TableWriter
from texelier.studio.uploads import LARGEST_UPLOAD, STORE_BYTES, Uploads
from texelier.studio.workspace import Workspace

_LIMITS = {
    "uploadBytes": LARGEST_UPLOAD,
    "storeBytes": STORE_BYTES,
    "imageSide": LARGEST_PICTURE,
    "layers": MOST_LAYERS,
    "depth": DEEPEST,
    "triangles": MOST_TRIANGLES,
}
_LONGEST_QUERY = 200


def _json(table: Table) -> str:
    return json.dumps(table, separators=(",", ":"), allow_nan=False)


@cache
def _built_in(kind: type[Recipe]) -> str:
    return _json(generator_table(kind, TableWriter(Uploads())))


def file_table(workspace: Workspace) -> Table | None:
    document = workspace.document
    return document.state() | {"recipe": document.table} if document else None


def catalog_json(workspace: Workspace) -> str:
    """The built-in generators are most of it and never change, so their text is made once."""
    writer, file = TableWriter(workspace.uploads, workspace.script), file_table(workspace)
    generators = [
        _json(generator_table(kind, writer, workspace.script))
        if kind in workspace.customs
        else _built_in(kind)
        for kind in workspace.generators()
    ]
    rest = {
        "start": file["recipe"] if file else writer.table(workspace.start),
        "script": workspace.script and {"file": workspace.script_name},
        "revision": workspace.revision,
        "targets": archives.choices(),
        "stack": {"controls": stack_controls()},
        "layer": layer_table(),
        "scan": generator_table(Scan, writer),
        "file": file,
        "limits": _LIMITS,
    }
    return f'{{"generators":[{",".join(generators)}],{_json(rest)[1:]}'


def search_results(workspace: Workspace, text: str) -> list[str]:
    return search(text[:_LONGEST_QUERY], workspace.generators(), unfinished=True)
