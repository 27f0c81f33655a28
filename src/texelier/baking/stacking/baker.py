"""`StackBaker`: runs the steps of a stack's layers, and of the stacks inside it."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from texelier.baking.finish import Finish, finish
from texelier.baking.memo import Memo
from texelier.baking.plan import ageing_of, traced_once
from texelier.baking.stacking.coats import Way, lay_step
from texelier.baking.stacking.masks import mask_program
from texelier.baking.stacking.placing import decal_step, scatter_step, scatter_variables
from texelier.baking.stacking.planes import Members, Planes, Step, in_metres, in_units, plane, read, written
from texelier.errors import InputError
from texelier.field import Field, maximum, texel_uv, to_int, variable, when
from texelier.field.image import source_image
from texelier.field.kernel import Backend
from texelier.lengths import Tile
from texelier.recipes import Recipe
from texelier.recipes.inputs import as_inputs, as_variables, values_of
from texelier.recipes.recipe import structure, trace, weathering_layers
from texelier.recipes.relief import Relief
from texelier.recipes.sizing import chosen_tile, classic_side, picture_aspect, tile_of
from texelier.recipes.stack import Layer, Stack, blaming, generators_in, laid_layers
from texelier.recipes.weathering import Weathering
from texelier.recipes.weathering_layers import weather

Size = tuple[int, int]

_MOST_NEIGHBOURS, _MOST_PIECES = 400, 100_000
"""Of a scatter. Its time grows with the pieces that each texel must look at."""
_LARGEST_PIECE, _LARGEST_ATLAS = 4096, 2048
_USUAL_PATCH = 0.6


def _source_step(recipe: Recipe, masked: bool) -> Step:
    def only_wanted(values: tuple[Field, ...]) -> tuple[Field, ...]:
        return when(source_image("wanted", "uint16").near() > 0, values, (to_int(0),) * len(values))

    surface = in_metres(trace(recipe, texel_uv()), variable("unit"))
    return written(surface, only_where=only_wanted if masked else tuple)


def _weather_step(members: Members, layers: tuple[str, ...]) -> Step:
    below, unit = read("below", members), variable("unit")
    relief = Relief(plane("below", "height"), maximum(below.height_scale, 1e-9))
    aged = weather(in_units(below, unit), relief, as_inputs(Weathering(), "weathering."), layers, texel_uv())
    return written(in_metres(aged, unit))


def _finish(members: Members, layers: tuple[str, ...], translucent: bool) -> Finish:
    ageing = ageing_of(as_inputs(Weathering(), "weathering."), layers, texel_uv()) if layers else None
    return finish(in_units(read("below", members), variable("unit")), "repeat", translucent, ageing)


def _once(make: Callable[..., Any], *key: Hashable) -> Any:
    return traced_once((make, *key), partial(make, *key))


def _frame(recipe: Recipe, tile: Tile) -> dict[str, Any]:
    """The variables of a step that works in a recipe's classic tiles."""
    unit = classic_side(recipe)
    weathering = values_of(vars(recipe)["weathering"], "weathering.")
    return {"unit": unit, "period.u": tile[0] / unit, "period.v": tile[1] / unit, **weathering}


class _Laid(NamedTuple):
    """A stack's lowest layers, and what each but the first covered."""

    planes: Planes
    covers: tuple[Any, ...] = ()


class StackBaker:
    """A `memo` keeps what lies under each layer for later bakes, on back ends whose buffers are arrays."""

    def __init__(
        self, backend: Backend[Any], keep_masks: bool = False, memo: Memo[_Laid] | None = None
    ) -> None:
        self._backend, self._keep_masks, self._memo = backend, keep_masks, memo
        self.masks: dict[str, Any] = {}
        """By layer of the outermost stack, how much of each texel it covered when it was laid."""

    def bake(self, stack: Stack, size: Size) -> tuple[Finish, dict[str, Any], dict[str, float]]:
        """The finish that was run, its images and its numbers."""
        tile = tile_of(stack)
        planes = self._layers(stack, size, tile, outermost=True)
        translucent = generators_in(stack)[0].translucent
        last: Finish = _once(_finish, planes.members, weathering_layers(stack), translucent)
        sources, numbers = planes.named("below")
        variables = _frame(stack, tile) | numbers
        return (
            last,
            last.program.run(self._backend, size, variables, sources),
            last.program.numbers(variables),
        )

    def surface_of(self, recipe: Recipe, size: Size, tile: Tile, wanted: Any = None) -> Planes:
        """Any recipe over `tile`, weathered. Where the mask `wanted` is 0 it may be left blank."""
        ageing = weathering_layers(recipe)
        if isinstance(recipe, Stack):
            planes = self._layers(recipe, size, tile)
        else:
            masked, tiles = wanted is not None and not ageing, recipe.family == "surface"
            step = traced_once(
                (_source_step, structure(recipe), masked), partial(_source_step, recipe, masked)
            )
            # A cutout is stretched over the tile.
            variables = as_variables(recipe, tile if tiles else None)
            variables["unit"] = classic_side(recipe) if tiles else tile[0]
            planes = step.run(self._backend, size, variables, {"wanted": wanted} if masked else {})
        if ageing:
            planes = _once(_weather_step, planes.members, ageing).run(
                self._backend, size, _frame(recipe, tile), below=planes
            )
        return planes

    def _layers(self, stack: Stack, size: Size, tile: Tile, outermost: bool = False) -> Planes:
        layers, wants_masks = laid_layers(stack), outermost and self._keep_masks
        nameless = tuple(replace(layer, name="") for layer in layers)
        keys = [(size, tile, chosen_tile(stack), nameless[: top + 1]) for top in range(len(layers))]
        done, laid = self._recall(keys)
        for layer, key in zip(layers[done:], keys[done:], strict=True):
            with blaming(f"layer {layer.name!r}"):
                if laid is None:
                    laid = _Laid(self.surface_of(layer.source, size, tile))
                else:
                    laid = self._with_layer(laid, layer, stack, size, tile, wants_masks or bool(self._memo))
            self._remember(key, laid)
        assert laid
        if wants_masks:
            self.masks = {layer.name: cover for layer, cover in zip(layers[1:], laid.covers, strict=True)}
        return laid.planes

    def _with_layer(
        self, below: _Laid, layer: Layer, stack: Stack, size: Size, tile: Tile, keep_cover: bool
    ) -> _Laid:
        planes = self._lay(layer, below.planes, stack, size, tile)
        buffers = dict(planes.buffers)
        cover = buffers.pop("cover")
        return _Laid(replace(planes, buffers=buffers), (*below.covers, cover) if keep_cover else ())

    def _recall(self, keys: Sequence[Hashable]) -> tuple[int, _Laid | None]:
        """The last of `keys` that is remembered, counted from 1, and its result."""
        # Each is asked for, so that a long drag on the top layer does not push the lower ones out.
        known = [self._memo.get(key) for key in keys] if self._memo else []
        return next(((count, laid) for count, laid in reversed([*enumerate(known, 1)]) if laid), (0, None))

    def _remember(self, key: Hashable, laid: _Laid) -> None:
        if self._memo:
            self._memo.put(
                key, laid, sum(part.nbytes for part in (*laid.planes.buffers.values(), *laid.covers))
            )

    def _lay(self, layer: Layer, below: Planes, stack: Stack, size: Size, tile: Tile) -> Planes:
        variables = _frame(stack, tile) | values_of(layer.coat, "") | values_of(layer.mask, "mask.")
        variables.setdefault("mask.size", min(_USUAL_PATCH, min(tile) / 2.5))
        variables["rigid"] = layer.scatter.size if layer.scatter else 0.0
        mask = self._mask(layer, below, size, variables)
        if layer.scatter:
            # A stack inside a larger one keeps its pieces as dense as they are on its own tile.
            own = chosen_tile(stack) or tile
            count = round(layer.scatter.count * tile[0] * tile[1] / (own[0] * own[1]))
            top, mask = self._scattered(layer, count, size, tile, mask), {}
        elif layer.decal:
            top = self._decal(layer, size, tile)
        else:
            top = self.surface_of(
                layer.source, size, tile, mask.get("wanted") if layer.coat.fill is None else None
            )

        way = Way(below.members, top.members, layer.coat.fill is not None, bool(mask), layer.channels)
        if isinstance(inspect.getattr_static(layer.source, "over", None), staticmethod):
            over = partial(type(layer.source).over, as_inputs(layer.source))  # type: ignore[attr-defined]
            step = traced_once((lay_step, way, structure(layer.source)), partial(lay_step, way, over))
            variables |= values_of(layer.source)
        else:
            step = _once(lay_step, way, None)
        laid: Planes = step.run(self._backend, size, variables, mask, below=below, top=top)
        return laid

    def _mask(self, layer: Layer, below: Planes, size: Size, variables: dict[str, Any]) -> dict[str, Any]:
        entries = layer.mask.entries
        if not entries and not layer.mask.invert:
            return {}
        program = mask_program(entries, layer.mask.invert, "pieces" in entries and "piece" in below.members)
        sources, numbers = below.named("below")
        return program.run(self._backend, size, variables | numbers, sources)

    def _piece(self, source: Recipe, width: float, texels: float, most: int) -> tuple[Planes, dict[str, Any]]:
        """`source` baked on its own, `width` metres and about `texels` wide, and what sampling it needs."""
        columns, rows = (
            vars(source)[f"variant_{axis}"] if source.family == "sprite" else 1 for axis in ("cols", "rows")
        )
        if aspect := picture_aspect(source):
            source = source.replace(feature_size=width)
        aspect = aspect or 1.0
        across = min(max(texels, 4), most / max(columns, rows / aspect))
        size = ceil(across) * columns, ceil(across / aspect) * rows
        tile = width * columns, width / aspect * rows
        _, laid = self._recall([key := (size, tile, source)])
        self._remember(key, laid := laid or _Laid(self.surface_of(source, size, tile)))
        planes = laid.planes
        # A leaf that lies on the ground lets no light through.
        lying = frozenset(name for name in planes.members if not name.startswith("diffuse_transmission"))
        return replace(planes, members=lying), {
            "variant_cols": columns,
            "variant_rows": rows,
            "aspect": aspect,
        }

    def _decal(self, layer: Layer, size: Size, tile: Tile) -> Planes:
        assert layer.decal
        source, width = layer.source, layer.decal.size
        source = source.replace(variant_rows=1, variant_cols=1) if source.family == "sprite" else source
        piece, variables = self._piece(source, width, width * size[0] / tile[0], max(_LARGEST_PIECE, *size))
        variables |= values_of(layer.decal, "decal.") | {"period.u": tile[0], "period.v": tile[1]}
        return decal_step(piece.members).run(self._backend, size, variables, piece=piece)

    def _scattered(self, layer: Layer, count: int, size: Size, tile: Tile, mask: dict[str, Any]) -> Planes:
        assert layer.scatter
        width = layer.scatter.size
        piece, variables = self._piece(layer.source, width, 1.25 * width * size[0] / tile[0], _LARGEST_ATLAS)
        variables |= scatter_variables(layer.scatter, count, tile, variables["aspect"])
        if variables["span.u"] * variables["span.v"] > _MOST_NEIGHBOURS or count > _MOST_PIECES:
            raise InputError(
                f"{count} pieces of that size lie too deep on this tile; lower the count or the size"
            )
        variables |= values_of(layer.scatter, "scatter.") | {"period.u": tile[0], "period.v": tile[1]}
        return scatter_step(piece.members, bool(mask)).run(self._backend, size, variables, mask, piece=piece)
