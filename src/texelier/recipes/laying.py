"""The parameters that say where a layer of a stack lies, and how."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationInfo, field_validator

from texelier.errors import InputError, unknown_name
from texelier.recipes import param
from texelier.recipes.param import Parameter
from texelier.recipes.parameters import Parameters
from texelier.recipes.pictures import Picture, is_blank

SHAPE_MASKS = ("up", "mesh_edges", "mesh_cavity")
"""The entries that read a model's shape."""


def _share(help: str) -> Any:
    return param.number(None, 0, 1, help)  # type: ignore[arg-type]


def _two(value: Any, names: tuple[str, str], example: str) -> Any:
    """`[a, b]` or the text `a,b` as a table of two names."""
    if isinstance(value, Mapping | Parameters):
        return value
    parts = value.strip("[]() ").split(",") if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise InputError(f"must be two numbers, such as {example}, not {value!r:.60}")
    return dict(zip(names, parts, strict=True))


class _Sparse(Parameters):
    """Parameters that are off until they are given, and are not listed while they are off."""

    def is_set(self, name: str) -> bool:
        value = getattr(self, name)
        return not (value is None or value == Band() or (isinstance(value, Picture) and is_blank(value)))

    def flat(self, prefix: str = "") -> Iterator[tuple[str, Parameter, Any]]:
        return (row for row in super().flat(prefix) if self.is_set(row[0][len(prefix) :].partition(".")[0]))


class Band(Parameters):
    top: float = param.number(0.0, 0, 1, "Where the band starts, from 0 at the tile's top.")
    bottom: float = param.number(1.0, 0, 1, "Where it ends. If that is above `top`, it wraps round.")


class Mask(_Sparse):
    """Each share is of the tile's area. Entries multiply."""

    patches: float | None = _share("Irregular patches.")
    cavity: float | None = _share("Joints, pits and hollows.")
    edges: float | None = _share("Convex edges and ridges.")
    low: float | None = _share("The lowest ground.")
    high: float | None = _share("The highest ground.")
    ledges: float | None = _share("Slopes that face the tile's top.")
    streaks: float | None = _share("Runs down from ledges.")
    cracks: float | None = _share("A network of cracks.")
    pieces: float | None = _share("Whole bricks, planks or stones: a share of them.")
    up: float | None = _share("What faces up on a model. On a flat tile it is `ledges`.")
    mesh_edges: float | None = _share("A model's convex edges and corners. On a flat tile it is `edges`.")
    mesh_cavity: float | None = _share("Where a model's parts meet. On a flat tile it is `cavity`.")
    band: Band = param.group("A level strip. One number is that share of the tile, from its bottom.")
    image: Picture = param.image("White where the layer lies. It spans the tile.", "data")
    size: float | None = param.length(
        None,  # type: ignore[arg-type]
        0.01,
        3,
        "Size of patches, and of the plates between cracks.",
        (1e-4, 1000),
    )
    invert: bool = param.switch(False, "Whether the layer lies everywhere else.")
    softness: float = param.number(0.0, 0, 1, "From a crisp border to a gradual one.")
    seed: int = param.seed(0)

    def __init__(self, /, **values: Any) -> None:
        for name in {key.partition(".")[0] for key in values} - self.parameters().keys():
            raise InputError(unknown_name("mask", name, self.parameters()))
        super().__init__(**values)

    @field_validator("band", mode="before")
    @classmethod
    def _read_band(cls, value: Any, _: ValidationInfo) -> Any:
        if isinstance(value, int | float) or (isinstance(value, str) and "," not in value):
            return {"top": round(1 - float(value), 9), "bottom": 1}
        return _two(value, ("top", "bottom"), "[0.7, 1]")

    @property
    def entries(self) -> tuple[str, ...]:
        """The masks that are in use."""
        settings = ("size", "invert", "softness", "seed")
        return tuple(name for name in self.parameters() if name not in settings and self.is_set(name))


class Coat(_Sparse):
    thickness: float = param.length(0.0, 0, 0.05, "A thick coat levels what is under it.", 10)
    fill: float | None = _share("Settle to the level that covers this share of the area, lowest first.")
    opacity: float = param.number(1.0, 0, 1, "How fully it hides what is under it.")


class Scatter(Parameters):
    count: int = param.integer(40, 0, 400, "Pieces on the tile.", limit=100_000)
    size: float = param.length(0.1, 0.005, 1, "Width of a piece.", (1e-4, 100))
    variation: float = param.number(0.3, 0, 1, "How much the pieces differ in size and shade.")
    spin: float = param.number(1.0, 0, 1, "From all upright to turned any way.")
    seed: int = param.seed(0)


class Place(Parameters):
    u: float = param.number(0.5, 0, 1, "From the tile's left to its right.")
    v: float = param.number(0.5, 0, 1, "From the tile's top to its bottom.")


class Decal(Parameters):
    at: Place = param.group("Its centre.")
    size: float = param.length(0.3, 0.01, 3, "Its width.", (1e-4, 1000))
    angle: float = param.number(0.0, -180, 180, "Degrees, clockwise.", limit=(-360, 360))

    @field_validator("at", mode="before")
    @classmethod
    def _read_place(cls, value: Any, _: ValidationInfo) -> Any:
        return _two(value, ("u", "v"), "[0.5, 0.3]")
