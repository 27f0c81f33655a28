"""`Sampler`: how a texture is read between and beyond its texels."""

from dataclasses import dataclass
from typing import Literal, get_args

from texelier.errors import InputError, check_choice
from texelier.texture.roles import Wrap

Filter = Literal["nearest", "linear"]
MipFilter = Literal["none", "nearest", "linear"]

MAX_ANISOTROPY = 16


@dataclass(frozen=True, kw_only=True)
class Sampler:
    """A hashable value, so equal samplers are one GPU object. `mip_filter="none"` stays on level 0."""

    mag_filter: Filter = "linear"
    min_filter: Filter = "linear"
    mip_filter: MipFilter = "linear"
    address_u: Wrap = "repeat"
    address_v: Wrap = "repeat"
    address_w: Wrap = "repeat"
    anisotropy: int = 1

    def __post_init__(self) -> None:
        check_choice("magnification filter", self.mag_filter, get_args(Filter))
        check_choice("minification filter", self.min_filter, get_args(Filter))
        check_choice("mip filter", self.mip_filter, get_args(MipFilter))
        for mode in (self.address_u, self.address_v, self.address_w):
            check_choice("address mode", mode, get_args(Wrap))
        if not isinstance(self.anisotropy, int) or not 1 <= self.anisotropy <= MAX_ANISOTROPY:
            raise InputError(
                f"anisotropy must be a whole number from 1 to {MAX_ANISOTROPY}, not {self.anisotropy!r}"
            )
        if self.anisotropy > 1 and {self.mag_filter, self.min_filter, self.mip_filter} != {"linear"}:
            raise InputError("anisotropy above 1 needs all three filters to be 'linear'")


def map_sampler(wrap: Wrap) -> Sampler:
    """The sampler that baked maps get: trilinear with 16× anisotropy, and `wrap` on every axis."""
    return Sampler(address_u=wrap, address_v=wrap, address_w=wrap, anisotropy=MAX_ANISOTROPY)
