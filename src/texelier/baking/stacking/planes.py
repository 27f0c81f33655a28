"""A surface between the steps of a stack: its height in metres as floats, and the rest in 16 bits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from texelier.field import RGB, Field, Image, Value, clamp, maximum, select, to_float, to_int, variable
from texelier.field.bundles import flatten, refill
from texelier.field.color import quantize
from texelier.field.coordinates import FULL_SIZE, Size
from texelier.field.image import Storage, materialize_together, source_image
from texelier.field.kernel import Backend
from texelier.field.program import Program
from texelier.recipes import Surface
from texelier.recipes.surface import is_opaque, varies, with_uniform_factors
from texelier.texture.channel_table import EXTRAS

Members = frozenset[str]
"""Which of a surface's optional members it has. An extra that is the same everywhere is `NAME=`: it
has numbers in place of planes."""

_SCALES = ("height_scale", "emissive_intensity")
_OPTIONAL = {f.name: f.metadata["absent"] for f in fields(Surface) if "absent" in f.metadata} | {"alpha": 1.0}
_ALWAYS = {f.name: RGB(0, 0, 0) if f.name == "albedo" else 0.0 for f in fields(Surface)}
_ALWAYS = {name: blank for name, blank in _ALWAYS.items() if name not in (*_OPTIONAL, *_SCALES)}
_STEEPEST = 8


@dataclass(frozen=True)
class Planes:
    buffers: Mapping[str, Any]
    members: Members
    numbers: Mapping[str, float]
    """`depth`, the metres that no height passes; `glow`, the strength of the emissive planes; and factors."""

    def named(self, name: str) -> tuple[dict[str, Any], dict[str, float]]:
        """The sources and the variables that `read(name, ...)` needs."""
        return (
            {f"{name}.{key}": buffer for key, buffer in self.buffers.items()},
            {f"{name}.{key}": number for key, number in self.numbers.items()},
        )


def _factors_in(surface: Surface) -> dict[str, Any]:
    return {
        name: value for name in EXTRAS if (value := getattr(surface, name)) is not None and not varies(value)
    }


def members_of(surface: Surface) -> Members:
    factors = _factors_in(surface)
    present = {name + "=" * (name in factors) for name in _OPTIONAL if getattr(surface, name) is not None}
    return frozenset(present - {"alpha"} if is_opaque(surface) else present)


def _storage(member: str) -> Storage:
    return "float32" if member in ("height", "rise") else "uint16"


def encoded(member: str, value: Value) -> Field:
    match member:
        case "height":
            return to_float(value)
        case "piece":
            return select(to_int(value) == 0, 0, maximum((to_int(value) ^ to_int(value) >> 16) & 0xFFFF, 1))
        case "bump":
            return quantize(value * (0.5 / _STEEPEST) + 0.5, 65534)
    return quantize(value, 65535)


def decoded(member: str, stored: Field) -> Field:
    match member:
        case "height" | "piece":
            return stored
        case "bump":
            return (stored - 32767) * (_STEEPEST / 32767)
    return stored * (1 / 65535)


def plane(name: str, member: str, part: int = 0) -> Image:
    return source_image(f"{name}.{member}.{part}", _storage(member))


def read_factors(name: str, members: Members) -> dict[str, Any]:
    return {
        member: refill(blank, [variable(f"{name}.{member}.{i}") for i in range(len(flatten(blank)))])
        for member, blank in _OPTIONAL.items()
        if f"{member}=" in members
    }


def without_factors(members: Members) -> Members:
    return frozenset(member for member in members if not member.endswith("="))


def read(name: str, members: Members, texel: Callable[[Image], Field] = Image.near) -> Surface:
    """The planes called `name`. The height is in metres, and `height_scale` is the most that it can be."""
    blanks = _ALWAYS | {member: blank for member, blank in _OPTIONAL.items() if member in members}
    values = {
        member: refill(
            blank, [decoded(member, texel(plane(name, member, i))) for i in range(len(flatten(blank)))]
        )
        for member, blank in blanks.items()
    }
    values |= read_factors(name, members)
    return Surface(
        **values, height_scale=variable(f"{name}.depth"), emissive_intensity=variable(f"{name}.glow")
    )


def in_metres(surface: Surface, unit: Value) -> Surface:
    """A generator's surface in the form that `read` gives. `unit` is the metres of one unit of its `uv`."""
    depth = maximum(surface.height_scale * unit, 0.0)
    return replace(surface, height=clamp(surface.height) * depth, height_scale=depth)


def in_units(surface: Surface, unit: Value) -> Surface:
    """The reverse of `in_metres`."""
    height = surface.height * (1 / maximum(surface.height_scale, 1e-12))
    return replace(surface, height=height, height_scale=surface.height_scale / unit)


class Step(NamedTuple):
    """A program that makes planes."""

    program: Program
    members: Members

    def run(
        self,
        backend: Backend[Any],
        size: tuple[int, int],
        variables: Mapping[str, Any],
        sources: Mapping[str, Any] | None = None,
        **inputs: Planes,
    ) -> Planes:
        variables, sources = dict(variables), dict(sources or {})
        for name, planes in inputs.items():
            buffers, numbers = planes.named(name)
            sources |= buffers
            variables |= numbers
        return Planes(
            self.program.run(backend, size, variables, sources), self.members, self.program.numbers(variables)
        )


def written(
    surface: Surface,
    *,
    only_where: Callable[[tuple[Field, ...]], tuple[Field, ...]] = tuple,
    also: Mapping[str, Field] | None = None,
    beside: Mapping[str, Field] | None = None,
    size: Size = FULL_SIZE,
) -> Step:
    """The step that stores `surface`, whose height is in metres, `also` masks and, `beside` it, floats."""
    members = members_of(surface := with_uniform_factors(surface))
    parts = {
        f"{member}.{index}": (encoded(member, value), _storage(member))
        for member in (*_ALWAYS, *(name for name in _OPTIONAL if name in members))
        for index, value in enumerate(flatten(getattr(surface, member)))
    }
    parts |= {name: (quantize(mask, 255), "uint8") for name, mask in (also or {}).items()}
    parts |= {name: (value, "float32") for name, value in (beside or {}).items()}
    values, storages = zip(*parts.values(), strict=True)
    images = materialize_together(list(zip(only_where(values), storages, strict=True)), size)
    numbers = {"depth": surface.height_scale, "glow": surface.emissive_intensity}
    for member, factor in _factors_in(surface).items():
        numbers |= {f"{member}.{index}": to_float(value) for index, value in enumerate(flatten(factor))}
    return Step(Program(dict(zip(parts, images, strict=True)), numbers), members)
