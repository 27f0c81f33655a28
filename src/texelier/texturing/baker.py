"""`ModelBaker`: a recipe in a model's atlas.

Each source is baked as a tile and projected. Masks, coats and weathering then work in the atlas, where they
can read the shape.
"""

import inspect
import math
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from texelier.baking.plan import traced_once
from texelier.baking.stacking.baker import StackBaker
from texelier.baking.stacking.coats import Way
from texelier.baking.stacking.planes import Planes
from texelier.catalog.lookup import is_built_in
from texelier.lengths import Tile
from texelier.meshes.libraries import library
from texelier.recipes import Recipe
from texelier.recipes.inputs import as_inputs, values_of
from texelier.recipes.laying import SHAPE_MASKS
from texelier.recipes.recipe import structure, weathering_layers
from texelier.recipes.sizing import chosen_tile, classic_side, picture_aspect, tile_of
from texelier.recipes.stack import Layer, Stack, blaming, generators_in, laid_layers
from texelier.recipes.weathering import Weathering
from texelier.texture import Maps
from texelier.texturing import steps
from texelier.texturing.atlas import Atlas
from texelier.texturing.projecting import project
from texelier.texturing.site import mask_program

Projection = Literal["space", "uv"]

_SMALLEST_TILE, _LARGEST_TILE = 64, 4096
_USUAL_PATCH, _MOST_TILES, _MOST_SCATTERED = 0.6, 16, 50_000
_FILM = 0.002
"""The border of a layer that is thinner than this, in metres, holds no dirt and casts no shade."""
_PATTERNS = {"cracks": "mask.crack_distance", "image": "mask.picture"}


def _entries(recipe: Recipe) -> set[str]:
    """Of all the masks in a recipe."""
    layers = laid_layers(recipe) if isinstance(recipe, Stack) else ()
    return {entry for layer in layers for entry in (*layer.mask.entries, *_entries(layer.source))}


def follows_shape(recipe: Recipe) -> bool:
    layers = laid_layers(recipe) if isinstance(recipe, Stack) else ()
    masked = any(entry in SHAPE_MASKS for layer in layers for entry in layer.mask.entries)
    return masked or bool(weathering_layers(recipe)) or any(follows_shape(layer.source) for layer in layers)


def _has_chosen_tile(recipe: Recipe) -> bool:
    return bool(chosen_tile(recipe)) or (
        isinstance(recipe, Stack) and _has_chosen_tile(recipe.layers[0].source)
    )


def _with_directions(planes: Planes) -> Planes:
    """A direction that is the same all over the tile is not so in the atlas, and needs a plane."""
    name = "anisotropy_rotation"
    if name in planes.members or not {"anisotropy", "anisotropy="} & planes.members:
        return planes
    turn = np.full(
        planes.buffers["height.0"].shape, round(planes.numbers.get(f"{name}.0", 0) % 1 * 65535), np.uint16
    )
    return Planes(
        {**planes.buffers, f"{name}.0": turn}, planes.members - {f"{name}="} | {name}, planes.numbers
    )


class ModelBaker(StackBaker):
    """What it inherits bakes tiles."""

    def __init__(self, atlas: Atlas, recipe: Recipe, projection: Projection) -> None:
        super().__init__(atlas.backend)
        self._atlas, self._recipe, self._projection = atlas, recipe, projection
        self._tile, self._unit = tile_of(recipe), classic_side(recipe)
        self._wide_tile = self._tile if projection == "uv" or _has_chosen_tile(recipe) else self._widened()
        if "mesh_cavity" in _entries(recipe):
            library("embreex", "the mask mesh_cavity")
        self._needs_pieces = "pieces" in _entries(recipe)

    def _widened(self) -> Tile:
        """As many whole tiles as span the model, so that nothing repeats, if the atlas could hold them."""
        sides, most = self._atlas.shape.sides, max(self._atlas.size, 512) * self._atlas.finest
        width, height = (
            side * min(max(1, min(math.ceil(sides.max() / side - 1e-3), int(most / side))), _MOST_TILES)
            for side in self._tile
        )
        return width, height

    def maps(self) -> Maps:
        self._atlas.measure(["edges", "cavity"] if "mesh_edges" in _entries(self._recipe) else [])
        planes = self._on_model(self._recipe, None, is_base=True)
        last = steps.model_finish(planes.members, generators_in(self._recipe)[0].translucent)
        sources, numbers = planes.named("below")
        variables, side = self._in_atlas(self._unit) | numbers, self._atlas.size * self._atlas.spacing
        images = self._atlas.run(last.program, variables, sources)
        numbers = last.program.numbers(variables) | {"height_scale": planes.numbers["depth"] / side}
        return last.maps(images, numbers, (side, side))

    def _on_tile(self, unit: float, tile: Tile) -> dict[str, float]:
        return {"unit": unit, "period.u": tile[0] / unit, "period.v": tile[1] / unit}

    def _in_atlas(self, unit: float) -> dict[str, float]:
        side = self._atlas.size * self._atlas.spacing
        return self._on_tile(unit, (side, side))

    def _size(self, tile: Tile) -> tuple[int, int]:
        """Powers of two that are about as dense as the densest part of the atlas."""
        most = min(_LARGEST_TILE, max(4 * self._atlas.size, _SMALLEST_TILE))
        wanted = (min(max(0.85 * side / self._atlas.finest, _SMALLEST_TILE), most) for side in tile)
        width, height = (1 << math.ceil(math.log2(side)) for side in wanted)
        return width, height

    def _projected(
        self, planes: Planes, tile: Tile, wanted: Any, with_pieces: bool = False, middle: Tile | None = None
    ) -> Planes:
        planes, with_pieces = _with_directions(planes), with_pieces and "piece" not in planes.members
        sources, numbers = planes.named("below")
        forms = steps.relief_program(with_pieces).run(
            self._backend, self._size(tile), self._on_tile(self._unit, tile) | numbers, sources
        )
        way = self._projection if middle is None else "front"
        buffers = project(self._atlas, {**planes.buffers, **forms}, tile, way, wanted, middle or (0, 0))
        return Planes(buffers, planes.members | ({"piece"} if with_pieces else set()), planes.numbers)

    def _measured(self, planes: Planes) -> Planes:
        """With the contrast of their relief, as `Relief` has it."""
        near, far = (planes.buffers[key].reshape(-1)[self._atlas.samples] for key in steps.RISES)
        contrast = float(np.sqrt(np.mean((near - far) ** 2))) + 0.012 * max(planes.numbers["depth"], 1e-9)
        return replace(planes, numbers={**planes.numbers, "contrast": contrast})

    def _on_model(self, recipe: Recipe, wanted: Any, is_base: bool = False) -> Planes:
        """Any recipe, weathered. Where the mask `wanted` is 0 it may be left blank."""
        ageing = weathering_layers(recipe)
        if isinstance(recipe, Stack):
            first, *others = laid_layers(recipe)
            with blaming(f"layer {first.name!r}"):
                planes = self._on_model(first.source, None, is_base=True)
            for layer in others:
                with blaming(f"layer {layer.name!r}"):
                    planes = self._lay_on_model(layer, self._measured(planes), recipe)
        else:
            new = recipe.replace(**{f"weathering.{name}.amount": 0 for name in ageing}) if ageing else recipe
            # A user's generator may be written for its own tile alone.
            grows = recipe.family == "surface" and is_built_in(type(recipe)) and not picture_aspect(recipe)
            tile = self._wide_tile if grows else self._tile
            flat = self.surface_of(new, self._size(tile), tile)
            planes = self._projected(flat, tile, None if ageing else wanted, is_base and self._needs_pieces)
        if not ageing:
            return planes
        weathering: Weathering = vars(recipe)["weathering"]
        variables = self._in_atlas(classic_side(recipe)) | values_of(weathering, "weathering.")
        return self._atlas.run_step(
            steps.weather_step(planes.members, ageing), variables, {}, below=self._measured(planes)
        )

    def _mask_on_model(self, layer: Layer, below: Planes, variables: dict[str, Any]) -> dict[str, Any]:
        entries = layer.mask.entries
        if not entries and not layer.mask.invert:
            return {}
        sources, numbers = below.named("below")
        for entry in _PATTERNS.keys() & entries:
            tile = self._tile if entry == "image" else self._wide_tile
            on_tile = variables | self._on_tile(variables["unit"], tile)
            pattern = steps.pattern_program(entry).run(self._backend, self._size(tile), on_tile)
            sources[_PATTERNS[entry]] = project(self._atlas, pattern, tile, self._projection)["height.0"]
        return self._atlas.run(mask_program(entries, layer.mask.invert), variables | numbers, sources)

    def _top(self, layer: Layer, stack: Stack, wanted: Any) -> Planes:
        tile = self._tile
        if layer.scatter:
            count = layer.scatter.count * math.prod(tile) / math.prod(chosen_tile(stack) or tile)
            if (more := count * math.prod(self._wide_tile) / math.prod(tile)) <= _MOST_SCATTERED:
                tile, count = self._wide_tile, more
            pieces = self._scattered(layer, round(count), self._size(tile), tile, {})
            return self._projected(pieces, tile, wanted)
        if not layer.decal:
            return self._on_model(layer.source, wanted)
        if self._projection == "uv":
            return self._projected(self._decal(layer, self._size(tile), tile), tile, wanted)
        # On a tile of its own, which holds it at any angle.
        side = 1.05 * layer.decal.size * math.hypot(1, 1 / (picture_aspect(layer.source) or 1))
        centred = layer.changed({"decal": {"at": (0.5, 0.5)}})
        wide, tall, _ = self._atlas.shape.sides
        middle = (layer.decal.at.u - 0.5) * wide, (0.5 - layer.decal.at.v) * tall
        piece = self._decal(centred, self._size((side, side)), (side, side))
        return self._projected(piece, (side, side), wanted, middle=middle)

    def _lay_on_model(self, layer: Layer, below: Planes, stack: Stack) -> Planes:
        variables: dict[str, Any] = self._in_atlas(classic_side(stack))
        variables |= values_of(layer.coat, "") | values_of(layer.mask, "mask.")
        variables.setdefault(
            "mask.size", min(_USUAL_PATCH, min(*self._tile, self._atlas.shape.diagonal) / 2.5)
        )
        variables["rigid"] = layer.scatter.size if layer.scatter else 0.0
        mask, fills = self._mask_on_model(layer, below, variables), layer.coat.fill is not None
        top = self._top(layer, stack, None if fills else mask.get("wanted"))

        way, over, kind = Way(below.members, top.members, fills, bool(mask), layer.channels), None, None
        if isinstance(inspect.getattr_static(layer.source, "over", None), staticmethod):
            over = partial(type(layer.source).over, as_inputs(layer.source))  # type: ignore[attr-defined]
            variables, kind = variables | values_of(layer.source), structure(layer.source)
        step = traced_once((steps.lay_step, way, kind), partial(steps.lay_step, way, over))
        laid = self._atlas.run_step(step, variables, mask, below=below, top=top)
        if layer.coat.thickness + top.numbers["depth"] < _FILM or "height" not in layer.channels:
            return laid
        sources = below.named("below")[0] | laid.named("laid")[0]
        rises = self._atlas.run(steps.border_program(), self._in_atlas(self._unit), sources)
        return replace(laid, buffers={**laid.buffers, **rises})
