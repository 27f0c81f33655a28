"""`Texture`: pixels together with what they mean."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from texelier.errors import InputError, check_choice
from texelier.texture.codecs import CODECS, find_codec, level_bytes
from texelier.texture.pixels import check_pixels, mip_count, mip_size, premultiply_alpha
from texelier.texture.roles import Alpha, Role, Wrap

Blocks = bytes | bytearray | memoryview | NDArray[np.uint8]


def _block_array(level: Blocks, copy: bool) -> NDArray[np.uint8]:
    if not isinstance(level, bytes | bytearray | memoryview | np.ndarray):
        raise InputError(f"a level of blocks must be bytes or an array, not {type(level).__name__}")
    if isinstance(level, np.ndarray):
        level = level.tobytes() if copy else level.data.toreadonly()
    # An array over `bytes` or a read-only view can never be made writable.
    return np.frombuffer(bytes(level) if copy else level, np.uint8)


def _check_level_count(count: int, width: int, height: int) -> None:
    if count == 0:
        raise InputError("a texture needs at least one level")
    if count > mip_count(width, height):
        raise InputError(f"{width}×{height} has {mip_count(width, height)} mip levels, not {count}")


class Texture:
    """An image with a role, a wrap mode and one or more mip levels. It never changes.

    `pixels` is copied. It is (height, width) or (height, width, 1 to 4 channels) of uint8, uint16 or floats.
    `alpha` says what a colour texture's alpha means; a `mask` is cut where alpha is below `cutoff`.

    `compressed` is None, or the name of a block codec. Each level is then a 1-D uint8 array of its blocks.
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

    @classmethod
    def from_blocks(
        cls,
        levels: Sequence[Blocks],
        codec: str,
        width: int,
        height: int,
        role: Role = "color",
        wrap: Wrap = "repeat",
        *,
        alpha: Alpha = "straight",
        cutoff: float = 0.5,
    ) -> Self:
        """A compressed texture from a copy of each level's blocks, largest level first.

        The size must be whole blocks, and each level as long as `level_bytes` says.
        """
        texture = cls._from_any_blocks(levels, codec, width, height, role, wrap, alpha=alpha, cutoff=cutoff)
        find_codec(codec).check_fits(width, height)
        return texture

    @classmethod
    def _from_any_blocks(
        cls,
        levels: Sequence[Blocks],
        codec: str,
        width: int,
        height: int,
        role: Role,
        wrap: Wrap,
        *,
        alpha: Alpha,
        cutoff: float,
        copy: bool = True,
    ) -> Self:
        """`from_blocks` for files, whose size may end in part of a block."""
        texture = cls.__new__(cls)
        texture._describe(role, wrap, alpha, cutoff)
        found = find_codec(codec)
        found.check_role(role)
        if isinstance(levels, bytes | bytearray | memoryview):
            raise InputError("levels must be a list that holds the bytes of each level")
        _check_level_count(len(levels), width, height)
        arrays = tuple(_block_array(level, copy) for level in levels)
        for index, array in enumerate(arrays):
            if array.size != (wanted := level_bytes(found.name, width, height, index)):
                raise InputError(
                    f"level {index} of a {width}×{height} {found.name} texture "
                    f"must be {wanted} bytes, not {array.size}"
                )
        vars(texture).update(levels=arrays, width=int(width), height=int(height), compressed=found.name)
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
        height, width, channels = levels[0].shape if levels else (1, 1, 1)
        _check_level_count(len(levels), width, height)
        if self.role == "normal" and channels < 2:
            raise InputError("a normal map needs at least 2 channels, and this image has 1")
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
        return CODECS[self.compressed].channels if self.compressed else int(self.levels[0].shape[2])

    def _need_pixels(self, action: str) -> None:
        if self.compressed:
            raise InputError(f"this texture is already {self.compressed}; {action} before compressing")

    def _with_levels(self, levels: Sequence[NDArray[Any]], **changes: Any) -> Self:
        """Other pixels, not copied, with the same meaning but for `changes`."""
        meaning = {name: getattr(self, name) for name in ("role", "wrap", "alpha", "cutoff")}
        return self.from_levels(levels, **(meaning | changes), copy=False)

    def with_mips(self) -> Self:
        """This texture with a full mip chain made from level 0, filtered as its role needs."""
        self._need_pixels("make mips")
        from texelier.texture.mips import mip_chain

        result = copy(self)
        result._hold(mip_chain(self.levels[0], self.role, self.alpha, self.cutoff))
        return result

    def without_mips(self) -> Self:
        """This texture with level 0 alone."""
        result = copy(self)
        vars(result).update(levels=self.levels[:1])
        return result

    def premultiplied(self) -> Self:
        """This colour texture with every level multiplied by its alpha, in linear light."""
        self._need_pixels("premultiply")
        if self.role != "color":
            raise InputError(f"only colour can be premultiplied, and this texture's role is {self.role!r}")
        if self.alpha in ("premultiplied", "opaque") or self.channels in (1, 3):
            return self
        return self._with_levels([premultiply_alpha(level) for level in self.levels], alpha="premultiplied")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self.compressed:
            raise InputError(f"a {self.compressed} texture holds blocks; decompress it to get pixels")
        return np.array(self.levels[0], dtype=dtype, copy=copy)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a Texture never changes; make a new one to set {name!r}")

    def __repr__(self) -> str:
        storage = self.compressed or f"{self.channels}×{self.levels[0].dtype}"
        return f"<Texture {self.width}×{self.height} {storage} {self.role}, {len(self.levels)} levels>"

    def _repr_png_(self) -> bytes:
        from texelier.texture.notebook import row_png

        return row_png([self], 512)
