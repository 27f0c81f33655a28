"""Trim sheets as items, one for each entry."""

from functools import partial
from pathlib import Path
from typing import Any

from texelier.baking.sizes import check_density
from texelier.baking.trims.layout import DENSITY, PADDING, SUFFIX, SheetLayout, describe, lay_out, strips_file
from texelier.baking.trims.sheet import bake_sheet
from texelier.baking.trims.strips import Strip, read_strips, split_request, texel_height
from texelier.files import write_file
from texelier.formats.writing import check_size_for
from texelier.project.items import Item, ItemPlan
from texelier.project.kinds._options import check_variants, export, exporter
from texelier.project.kinds._sources import inputs_of, read_material
from texelier.project.schema import Options
from texelier.sources.recipe_files import recipe_to_dict


def _layout(options: Options) -> SheetLayout:
    density = check_density(options.get("density", DENSITY))
    heights = [texel_height(split_request(request)[1], density) for request in options["strips"]]
    return lay_out(heights, options.get("size"), density, options.get("padding", PADDING))


def check(options: Options) -> None:
    check_variants(options)
    layout = _layout(options)
    check_size_for(exporter(options)._block_codec, layout.width, layout.height)


def _strips(options: Options, root: Path) -> list[Strip]:
    read = partial(read_material, root=root)
    return read_strips(options["strips"], options.get("density", DENSITY), options.get("seed"), read)


def plan(item: Item, root: Path) -> ItemPlan:
    name, strips = item.source, _strips(item.options, root)
    sources = (split_request(request)[0] for request in item.options["strips"])
    inputs, folders = inputs_of({s: strip.recipe for s, strip in zip(sources, strips, strict=True)}, root)
    outputs = exporter(item.options)._file_names(name, has_grid=False)
    return ItemPlan(inputs, [*outputs, name + SUFFIX], name, folders)


def make(item: Item, root: Path, into: Path, threads: int) -> dict[str, Any]:
    name, strips, layout = item.source, _strips(item.options, root), _layout(item.options)
    export(item, bake_sheet(strips, layout, threads), name, None, into, threads)
    write_file(into / (name + SUFFIX), strips_file(describe(layout, strips)))
    return {strip.name: recipe_to_dict(strip.recipe, root) for strip in strips}
