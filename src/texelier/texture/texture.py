"""`Texture`: pixels together with what they mean."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Self, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from texelier.errors import InputError, check_choice
from texelier.texture.codecs import CODECS, find_codec, level_bytes
from texelier.texture.dilation import dilate, lacks_padding
from texelier.texture.kinds import Arrangement, Kind
from texelier.texture.pixels import check_pixels, mip_count, mip_size, premultiply_alpha
from texelier.texture.roles import Alpha, Role, Wrap

Blocks = bytes | bytearray | memoryview | NDArray[np.uint8]
T = TypeVar("T")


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


def _traits(image: "Texture") -> dict[str, object]:
    """What the images of one texture must have in common."""
    return {
        "size": f"{image.width}×{image.height}",
        "format": image.compressed or f"{image.channels}×{image.levels[0].dtype}",
        "number of levels": len(image.levels),
        **{name: getattr(image, name) for name in ("role", "wrap", "alpha", "cutoff")},
    }


class Texture:
    """An image with a role, a wrap mode and one or more mip levels. It is immutable.

    `pixels` is copied. It is (height, width) or (height, width, 1 to 4 channels) of uint8, uint16 or floats.
    `alpha` says what a colour texture's alpha means; a `mask` is cut where alpha is below `cutoff`.

    `compressed` is None, or the name of a block codec. Each level is then a 1-D uint8 array of its blocks.

    An array, a cube or a 3-D texture has another `kind` and several `images`. `levels` are the first's.
    """

    levels: tuple[NDArray[Any], ...]
    width: int
    height: int
    role: Role
    wrap: Wrap
    alpha: Alpha
    cutoff: float
    compressed: str | None
    kind: Kind = "2-D"
    # The 2-D chains of any other kind, each after the number of its first level. That is 0, but where a
    # volume goes on halving in depth after its slices have reached 1×1.
    _parts: "tuple[tuple[int, Self], ...]" = ()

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

    @classmethod
    def from_images(cls, images: Sequence[Self], kind: Kind = "2-D array") -> Self:
        """A `2-D array`, `cube`, `cube array` or `3-D` texture from 2-D ones of one size, format and meaning.

        A cube's faces are in the order +X, −X, +Y, −Y, +Z, −Z. A 3-D texture takes only its slices' level 0.
        """
        check_choice("kind", kind, get_args(Kind))
        if not isinstance(images, Sequence) or not all(isinstance(image, Texture) for image in images):
            raise InputError("images must be a list of Textures; wrap pixels as Texture(array)")
        if not images:
            raise InputError("a texture needs at least one image")
        Arrangement(kind, len(images)).check(images[0].width, images[0].height)
        images = [image.without_mips() for image in images] if kind == "3-D" else images
        wanted = _traits(images[0])
        for number, image in enumerate(images):
            image._need_flat(f"image {number}")
            for name, value in _traits(image).items():
                if value != wanted[name]:
                    raise InputError(
                        f"the {name} of image {number} is {value}, and of image 0 {wanted[name]}"
                    )
        return cls._joined([(0, image) for image in images], kind)

    @classmethod
    def _joined(cls, parts: Sequence[tuple[int, Self]], kind: Kind) -> Self:
        result = copy(parts[0][1])
        if kind != "2-D":
            vars(result).update(kind=kind, _parts=tuple(parts))
            vars(result).update(
                levels=tuple(level[0] for level in result._by_level(lambda part: part.levels))
            )
        return result

    @classmethod
    def _from_grid(
        cls, grid: Sequence[Sequence[T]], kind: Kind, size: tuple[int, int], make: Callable[..., Self]
    ) -> Self:
        """A texture from each level's images. `make(levels, width, height)` gives one of its 2-D chains."""
        most = mip_count(*size)
        parts = [
            (0, make([level[index] for level in grid[:most] if index < len(level)], *size))
            for index in range(len(grid[0]))
        ]
        parts += [
            (number, make([image], 1, 1)) for number in range(most, len(grid)) for image in grid[number]
        ]
        return cls._joined(parts, kind)

    @property
    def images(self) -> tuple[Self, ...]:
        """Each layer, face or slice as a 2-D texture. Slice `z` has the levels that are deeper than `z`."""
        return tuple(part for first, part in self._parts if first == 0) or (self,)

    @property
    def _arrangement(self) -> Arrangement:
        return Arrangement(self.kind, len(self.images))

    def _by_level(self, levels_of: Callable[[Self], Sequence[T]]) -> list[list[T]]:
        """For each level, what `levels_of` gives for each of its images."""
        grid: dict[int, list[T]] = {}
        for first, part in self._parts or [(0, self)]:
            for number, level in enumerate(levels_of(part), first):
                grid.setdefault(number, []).append(level)
        return list(grid.values())

    def _each(self, change: Callable[[Self], Self]) -> Self:
        """This texture with a change made to each of its 2-D chains."""
        if not self._parts:
            return change(self)
        return self._joined([(first, change(part)) for first, part in self._parts], self.kind)

    def _need_flat(self, what: str) -> None:
        if self.kind != "2-D":
            raise InputError(f"{what} must be one 2-D image, and this is a {self.kind} texture")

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
        self._need_flat("the texture")
        meaning = {name: getattr(self, name) for name in ("role", "wrap", "alpha", "cutoff")}
        return self.from_levels(levels, **(meaning | changes), copy=False)

    def _dilated(self) -> Self:
        """This cutout with its colour dilated under alpha 0, unless an artist has padded it already."""
        if self._parts:
            return self._each(type(self)._dilated)
        if self.role != "color" or self.compressed or not lacks_padding(self.levels[0], self.alpha):
            return self
        return self._with_levels([dilate(level, self.wrap) for level in self.levels])

    def with_mips(self) -> Self:
        """This texture with a full mip chain made from level 0, filtered as its role needs.

        A cutout's smaller levels are made with its colour dilated under alpha 0, so they show no fringe.
        """
        self._need_pixels("make mips")
        from texelier.texture.mips import mip_chain
        from texelier.texture.volume_mips import volume_chain

        top, meaning = self.without_mips(), (self.role, self.alpha, self.cutoff)
        if self.kind not in ("2-D", "3-D"):
            return top._each(type(self).with_mips)
        dilated, first = top._dilated(), top.images[0]
        if self.kind == "2-D":
            grid = [[level] for level in mip_chain(dilated.levels[0], *meaning)]
        else:
            grid = [list(level) for level in volume_chain(np.stack(dilated.images), *meaning)]
        if self.alpha != "opaque":
            grid[0] = [image.levels[0] for image in top.images]
        return self._from_grid(
            grid, self.kind, (self.width, self.height), lambda levels, *_: first._with_levels(levels)
        )

    def without_mips(self) -> Self:
        """This texture with level 0 alone."""
        if self._parts:
            return self._joined([(0, image.without_mips()) for image in self.images], self.kind)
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
        if self.alpha == "data":
            raise InputError("this texture's fourth channel is data, so colour cannot be multiplied by it")
        if self._parts:
            return self._each(type(self).premultiplied)
        return self._with_levels([premultiply_alpha(level) for level in self.levels], alpha="premultiplied")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self.compressed:
            raise InputError(f"a {self.compressed} texture holds blocks; decompress it to get pixels")
        self._need_flat("a texture that is used as pixels")
        return np.array(self.levels[0], dtype=dtype, copy=copy)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a Texture never changes; make a new one to set {name!r}")

    def __repr__(self) -> str:
        traits, kind = _traits(self), f" {self.kind} of {len(self.images)}" if self._parts else ""
        return f"<Texture {traits['size']}{kind} {traits['format']} {self.role}, {len(self.levels)} levels>"

    def _repr_png_(self) -> bytes:
        from texelier.texture.notebook import row_png

        return row_png([self], 512)
