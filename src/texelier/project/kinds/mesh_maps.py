"""Models as items, each baked to the maps of its own shape."""

from pathlib import Path, PurePath
from typing import get_args

from texelier.baking.sizes import check_size
from texelier.errors import InputError, check_choice
from texelier.formats.gltf.document import Document
from texelier.formats.obj_stl import is_obj_or_stl
from texelier.lengths import parse_length
from texelier.meshes.maps import MapFormat, write_mesh_maps
from texelier.project.items import Item, ItemPlan, high_mesh
from texelier.project.kinds._models import limits_of, model_inputs, reading
from texelier.project.kinds._options import picked
from texelier.project.schema import Options


def _lengths(options: Options) -> Options:
    lengths = {}
    for key, length in picked(options, "reach", "distance").items():
        try:
            lengths[key] = parse_length(length)
        except ValueError as error:
            raise InputError(f"{key}: {error}") from None
    return lengths


def check(options: Options) -> None:
    check_size(options.get("size", 1))
    check_choice("format", options.get("format", "png"), get_args(MapFormat))
    _lengths(options)
    limits_of(options)


def plan(item: Item, root: Path) -> ItemPlan:
    inputs = []
    for source in filter(None, (item.source, high_mesh(item.source, item.options))):
        if is_obj_or_stl(source):
            inputs.append(source)
        else:
            inputs += model_inputs(source, Document(root / source, **reading(item.options, root)), root)
    return ItemPlan(inputs, [f"{PurePath(item.source).stem}.maps.json"], has_more_outputs=True)


def make(item: Item, root: Path, into: Path, threads: int) -> None:
    options, high = item.options, high_mesh(item.source, item.options)
    arguments = picked(options, "size", "samples", "format") | _lengths(options) | reading(options, root)
    write_mesh_maps(
        root / item.source, into, high=root / high if high else None, threads=threads, **arguments
    )
