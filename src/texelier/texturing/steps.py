"""The programs that a model's layers run, on the tile and in the atlas. Each is traced once."""

from dataclasses import replace
from functools import cache, lru_cache

from texelier.baking.finish import Finish, finish
from texelier.baking.stacking.coats import Over, Way, coat_reach, lay, levelling
from texelier.baking.stacking.masks import tile_ground
from texelier.baking.stacking.planes import Members, Step, encoded, in_metres, in_units, plane, read, written
from texelier.field import Field, Image, Value, materialize, maximum, mix, smoothstep, sqrt, variable
from texelier.field.image import materialize_together, source_image
from texelier.field.program import Program
from texelier.patterns import blur
from texelier.patterns.filters import FAR_RADIUS, NEAR_RADIUS, _open_sky
from texelier.patterns.resampling import store
from texelier.recipes.inputs import as_inputs
from texelier.recipes.weathering import Weathering
from texelier.recipes.weathering_layers import weather_at
from texelier.texturing import point
from texelier.texturing.site import ModelSite, rise_within, rises
from texelier.texturing.vectors import Vector

RISES = "rise.0", "rise.1"


@lru_cache(maxsize=2)
def relief_program(with_pieces: bool) -> Program:
    """On the tile: the rises of the planes `below`, and perhaps the pieces that their joints enclose."""
    height = plane("below", "height")
    around = store([blur(height, radius) - height.near() for radius in (NEAR_RADIUS, FAR_RADIUS)])
    images = dict(zip(RISES, around, strict=True))
    if with_pieces:
        images["piece.0"] = materialize(encoded("piece", tile_ground(False).piece()), storage="uint16")
    return Program(images)


@lru_cache(maxsize=2)
def pattern_program(entry: str) -> Program:
    """On the tile: what the mask `cracks` or `image` reads, as a height that is greatest where it covers."""
    ground = tile_ground(False)
    return Program(
        {"height.0": materialize(-ground.crack_distance() if entry == "cracks" else ground.picture())}
    )


def _blur_within_islands(field: Field, radius: Value) -> Field:
    """Where a blur would take in another island, the blurred position strays, and the field is left sharp."""
    around = Vector(*(blur(source_image(f"mesh.position.{axis}"), radius) for axis in range(3)))
    stray = (around - point.position()).length / maximum(radius * variable("unit"), point.footprint())
    return mix(blur(field, radius), field, smoothstep(0.7, 1.8, stray))


def _soften(mask: Image, radius: Value) -> Field:
    return _blur_within_islands(mask.near() * (1 / 65535), radius)


@cache
def border_program() -> Program:
    """The rises of the planes `laid`, with the step at the border of the layer that lies on `below`."""
    added, found = plane("laid", "height").near() - plane("below", "height").near(), []
    for before, after, radius in zip(rises("below"), rises("laid"), (NEAR_RADIUS, FAR_RADIUS), strict=True):
        mean_added = added + after - before
        found.append(after + _blur_within_islands(mean_added, radius) - mean_added)
    return Program(dict(zip(RISES, store(found), strict=True)))


def lay_step(way: Way, over: Over | None) -> Step:
    laid, shown = lay(way, over, rise_within(coat_reach()), _soften)
    kept = dict(zip(RISES, rises("below"), strict=True))
    if "height" in way.channels:
        for (key, lower), upper in zip(kept.items(), rises("top"), strict=True):
            kept[key] = mix(lower, upper if way.fills else lower - levelling(lower) + upper, shown)
    return written(laid, beside=kept)


@lru_cache(maxsize=64)
def weather_step(members: Members, layers: tuple[str, ...]) -> Step:
    unit, p = variable("unit"), as_inputs(Weathering(), "weathering.")
    aged = weather_at(ModelSite(), in_units(read("below", members), unit), p, layers)
    return written(in_metres(aged, unit), beside=dict(zip(RISES, rises("below"), strict=True)))


@lru_cache(maxsize=64)
def model_finish(members: Members, translucent: bool) -> Finish:
    """The tile's finish, given slopes and shade that were measured on the model in place of the atlas."""
    below, unit = read("below", members), variable("unit")
    right, up = point.gradient(plane("below", "height"))
    right, down = (own + fine for own, fine in zip((right, -up), below.bump or (0.0, 0.0), strict=True))
    # A shader adds the tangent as it is interpolated, and not square to the normal. This undoes that.
    lean = point.frame().lean
    scale = 1 / maximum(sqrt(1 - lean * lean) + right * lean, 0.2)
    shade = below.occlusion * _open_sky(rises("below"), 1 / unit) * (1 - 0.5 * point.cue("cavity"))
    right, down, shade = map(
        point.padded,
        materialize_together([(part, "float32") for part in (right * scale, down * scale, shade)]),
    )
    surface = in_units(read("below", members, point.padded), unit)
    return finish(
        replace(surface, bump=(right, down), occlusion=shade, height_scale=0.0), "repeat", translucent
    )
