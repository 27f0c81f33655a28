"""`Texture`: pixels together with what they mean."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from texelier.errors import InputError, check_choice
from texelier.texture.pixels import check_pixels, mip_count, mip_size
from texelier.texture.roles import Alpha, Role, Wrap


class Texture:
    """An image with a role, a wrap mode and one or more mip levels. It never changes.

    `pixels` is copied. It is (height, width) or (height, width, 1 to 4 channels) of uint8, uint16 or floats.
    `alpha` says what a colour texture's alpha means; a `mask` is cut where alpha is below `cutoff`.
    """

    levels: tuple[NDArray[Any], ...]
    width: int
    height: int
    role: Role
    wrap: Wrap
    alpha: Alpha
    cutoff: float
    compressed: str | None

    def __init__(
        self,
        pixels: ArrayLike,
        role: Role = "color",
        wrap: Wrap = "repeat",
        *,
        alpha: Alpha = "straight",
        cutoff: float = 0.5,
    ) -> None:
        self._describe(role, wrap, alpha, cutoff)
        self._hold([np.array(pixels, order="C")])

    @classmethod
    def from_levels(
        cls,
        levels: Sequence[ArrayLike],
        role: Role = "color",
        wrap: Wrap = "repeat",
        *,
        alpha: Alpha = "straight",
        cutoff: float = 0.5,
        copy: bool = True,
    ) -> Self:
        """A texture from ready-made mip levels, largest first.

        With `copy=False` it shares the arrays' memory, which the caller must then leave alone.
        """
        texture = cls.__new__(cls)
        texture._describe(role, wrap, alpha, cutoff)
        texture._hold([np.array(level, order="C", copy=copy or None) for level in levels])
        return texture

    def _describe(self, role: Role, wrap: Wrap, alpha: Alpha, cutoff: float) -> None:
        check_choice("role", role, get_args(Role))
        check_choice("wrap mode", wrap, get_args(Wrap))
        check_choice("alpha mode", alpha, get_args(Alpha))
        if not 0 <= cutoff <= 1:
            raise InputError(f"cutoff must be from 0 to 1, not {cutoff}")
        if role != "color" and alpha in ("premultiplied", "mask"):
            raise InputError(f"alpha={alpha!r} is for colour textures, and this one's role is {role!r}")
        vars(self).update(role=role, wrap=wrap, alpha=alpha, cutoff=float(cutoff), compressed=None)

    def _hold(self, arrays: Sequence[NDArray[Any]]) -> None:
        levels = tuple(check_pixels(array).view() for array in arrays)
        if not levels:
            raise InputError("a texture needs at least one level")
        height, width, channels = levels[0].shape
        if self.role == "normal" and channels < 2:
            raise InputError("a normal map needs at least 2 channels, and this image has 1")
        if len(levels) > mip_count(width, height):
            raise InputError(f"{width}×{height} has {mip_count(width, height)} mip levels, not {len(levels)}")
        for index, level in enumerate(levels):
            shape = (*mip_size(width, height, index)[::-1], channels)
            if level.shape != shape or level.dtype != levels[0].dtype:
                raise InputError(
                    f"level {index} must be {shape} {levels[0].dtype}, not {level.shape} {level.dtype}"
                )
            level.flags.writeable = False
        vars(self).update(levels=levels, width=width, height=height)

    @property
    def channels(self) -> int:
        return int(self.levels[0].shape[2])

    def with_mips(self) -> Self:
        """This texture with a full mip chain made from level 0, filtered as its role needs."""
        from texelier.texture.mips import mip_chain

        result = copy(self)
        result._hold(mip_chain(self.levels[0], self.role, self.alpha, self.cutoff))
        return result

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.levels[0], dtype=dtype, copy=copy)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a Texture never changes; make a new one to set {name!r}")

    def __repr__(self) -> str:
        storage = self.compressed or f"{self.channels}×{self.levels[0].dtype}"
        return f"<Texture {self.width}×{self.height} {storage} {self.role}, {len(self.levels)} levels>"
