"""Device variants: several files for one name, and the rule that picks among them."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from texelier.errors import InputError
from texelier.files import PathLike
from texelier.texture.codecs import CODECS, find_codec

_RANKS = {name: rank for rank, name in enumerate([*CODECS, None])}


def check_density(density: float) -> None:
    if not isinstance(density, int | float) or not 0 < density < math.inf:
        raise InputError(f"a display density must be a number above 0, not {density!r}")


@dataclass(frozen=True)
class Variant:
    """One file of a texture, and the codec and display density that it needs."""

    file: PathLike
    format: str | None = None
    """A codec that the GPU must sample."""
    density: float | None = None
    """The least display density, in device pixels for each logical one."""

    def __post_init__(self) -> None:
        if self.format is not None:
            object.__setattr__(self, "format", find_codec(self.format).name)
        if self.density is not None:
            check_density(self.density)


def choose_variant(variants: Iterable[Variant], formats: Collection[str], density: float) -> Variant | None:
    """Of those that a device can use: the best format, then the highest density, then the first listed."""
    usable = [
        variant
        for variant in variants
        if (variant.format is None or variant.format in formats) and (variant.density or 0) <= density
    ]
    return min(usable, key=lambda variant: (_RANKS[variant.format], -(variant.density or 1)), default=None)
