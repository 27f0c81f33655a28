"""`Limits`: how large a model may be."""

from dataclasses import dataclass, fields
from typing import Self

from texelier.errors import InputError

_MIB, _GIB = 1 << 20, 1 << 30


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The most that is accepted. Counts and headers are checked before anything is decoded."""

    file_bytes: int = 2 * _GIB
    """Of a model together with its sidecar files; and of what its meshopt data unpacks to."""
    images: int = 1 << 14
    textures: int = 1 << 16
    samplers: int = 1 << 16
    materials: int = 1 << 16
    objects: int = 1 << 20
    """Of each other kind: nodes, meshes, accessors and so on, and primitives as the nodes place them."""
    triangles: int = 50_000_000
    model_bytes: int = 8 * _GIB
    """Every mip level of one model's distinct textures."""
    catalogue_bytes: int = 16 * _GIB
    """The same, of all the models in a catalogue."""
    gpu_bytes: int = 32 * _GIB
    """Textures on the GPU while one catalogue replaces another."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int) or value < 0:
                raise InputError(f"the limit {field.name} must be a whole number from 0 up, not {value!r}")

    @classmethod
    def strict(cls) -> Self:
        """The limits for small runtime content."""
        return cls(
            images=16,
            textures=32,
            samplers=32,
            materials=32,
            model_bytes=8 * _MIB,
            catalogue_bytes=16 * _MIB,
            gpu_bytes=32 * _MIB,
        )


def check_limit(limits: Limits, name: str, amount: int, what: str) -> None:
    """Refuse an `amount` of `what` that is over the limit called `name`."""
    if amount > (limit := getattr(limits, name)):
        raise InputError(f"{amount:,} {what}, and the limit {name!r} is {limit:,}")
