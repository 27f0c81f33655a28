"""Where the strips lie on a sheet. They go from the top down, so adding one moves none of the others."""

import json
import warnings
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from texelier.baking.sizes import LARGEST_SIDE, Size, check_size
from texelier.baking.trims.strips import Strip
from texelier.errors import InputError

SUFFIX, VERSION = ".strips.json", 1
DENSITY, PADDING = 512, 8
_LEAST_WIDTH = 1024


class SheetLayout(NamedTuple):
    width: int
    height: int
    density: float
    padding: int
    bands: list[range]
    """The rows of each strip with its padding. The last band takes the spare rows."""
    height_is_given: bool = False

    @property
    def tile(self) -> tuple[float, float]:
        return self.width / self.density, self.height / self.density


def _power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def _grid_step(padding: int) -> int:
    """With bands on this grid, no texel mixes two strips down to the mip whose texels are as large."""
    return 1 << padding.bit_length()


def lay_out(heights: Sequence[int], size: Size | None, density: float, padding: int) -> SheetLayout:
    """`size` is the width, or (width, height). A height that is not given is a power of two."""
    if type(padding) is not int or padding < 0:
        raise InputError(f"padding must be a whole number of texels from 0 up, not {padding!r:.40}")
    step = _grid_step(padding)
    starts = [0, *accumulate(-(-(height + 2 * padding) // step) * step for height in heights[:-1])]
    needed = starts[-1] + heights[-1] + 2 * padding
    width, height = check_size(size) if size is not None else (0, 0)
    is_given = isinstance(size, tuple | list)
    room = height if is_given else LARGEST_SIDE
    if needed > room:
        raise InputError(f"the strips and their padding take {needed} rows, and the sheet can have {room}")
    if not is_given:
        height = _power_of_two(needed)
    bands = [range(*ends) for ends in zip(starts, [*starts[1:], height], strict=True)]
    return SheetLayout(width or max(height, _LEAST_WIDTH), height, density, padding, bands, is_given)


def warn_of_waste(layout: SheetLayout, strips: Sequence[Strip]) -> None:
    """Strips that add up to a power of two overflow it by their padding."""
    if layout.height_is_given:
        return
    half = layout.height // 2
    over = layout.bands[-1].start + strips[-1].height + 2 * layout.padding - half
    if sum(strip.height for strip in strips) <= half and 0 < over <= half / 8:
        tallest = max(reversed(strips), key=lambda strip: strip.height)
        # Only the last band is not rounded up to the grid.
        less = over if tallest is strips[-1] else over + -over % _grid_step(layout.padding)
        warnings.warn(
            f"padding makes the sheet {layout.height} texels tall; "
            f"take {less} off {tallest.name} to fit {half}",
            stacklevel=4,
        )


def describe(layout: SheetLayout, strips: Sequence[Strip]) -> dict[str, Any]:
    """What `NAME.strips.json` holds. Rows and UVs count from the top left."""
    tops = [band.start + layout.padding for band in layout.bands]
    return {
        "version": VERSION,
        "width": layout.width,
        "height": layout.height,
        "density": float(layout.density),
        "padding": layout.padding,
        "strips": [
            {
                "name": strip.name,
                "y": top,
                "height": strip.height,
                "uv": [0.0, top / layout.height, 1.0, (top + strip.height) / layout.height],
                "size": [layout.tile[0], strip.height / layout.density],
                "turned": strip.turned,
            }
            for strip, top in zip(strips, tops, strict=True)
        ],
    }


def strips_file(description: dict[str, Any]) -> bytes:
    return (json.dumps(description, indent=2, ensure_ascii=False) + "\n").encode()
