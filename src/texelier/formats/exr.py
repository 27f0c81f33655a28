"""Finding the picture in an EXR file: which part, which layer's channels, and where it lies in the frame."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError

_MAX_PARTS, _MOST_LISTED = 256, 12
_LONG_NAMES = {"RED": "R", "GREEN": "G", "BLUE": "B", "ALPHA": "A"}
# What renderers call the finished picture, the preferred first. Of a stereo pair, the left eye is taken.
_BEAUTY_PASSES = [
    re.compile(rf"(^|\.)({names})(\.left)?$", re.IGNORECASE)
    for names in (r"composite\.combined", "combined|beauty|finalimage|rgba?|c", "color|image")
]


@dataclass
class ExrLayer:
    part: int
    name: str
    channels: dict[str, int] = field(default_factory=dict)
    """Each channel's index in the part, by its name without the layer's."""

    @property
    def has_color(self) -> bool:
        return not self.channels.keys().isdisjoint("RGBY")

    def picture_channels(self) -> list[int | None]:
        """The indices that make grey or RGB, then alpha. None stands for a colour that is not stored."""
        names = self.channels.keys()
        colors, alpha = [name for name in "RGB" if name in names], ["A"] if "A" in names else []
        if len(colors) > 1:
            chosen = [*("RG" if colors == ["R", "G"] and not alpha else "RGB"), *alpha]
        elif names >= {"X", "Y"}:
            chosen = [name for name in "XYZW" if name in names]
        elif colors or "Y" in names:
            chosen = [*(colors or "Y"), *alpha]
        else:
            chosen = list(names)[:3]
        return [self.channels.get(name) for name in chosen]


def _layers(reader: Any) -> list[ExrLayer]:
    layers: dict[tuple[int, str], ExrLayer] = {}
    has_parts = reader.seek_subimage(1, 0)
    for part in range(_MAX_PARTS):
        if not reader.seek_subimage(part, 0):
            break
        spec = reader.spec()
        # OpenImageIO numbers the parts that it is given no name for.
        part_name = re.sub(r"^subimage\d+$", "", spec.get_string_attribute("name")) if has_parts else ""
        for index, full_name in enumerate(spec.channelnames):
            prefix, _, name = full_name.rpartition(".")
            layer = layers.setdefault((part, prefix), ExrLayer(part, prefix or part_name))
            layer.channels[_LONG_NAMES.get(name.upper(), name.upper())] = index
    return list(layers.values())


def choose_layer(reader: Any) -> ExrLayer:
    """The only layer, or the beauty pass. Another pass is never taken for it."""
    try:
        layers = _layers(reader)
    except UnicodeDecodeError:
        raise InputError("the EXR header is damaged: a name in it is not UTF-8") from None
    if len(layers) == 1:
        return layers[0]
    colored = [layer for layer in layers if layer.has_color]
    if unnamed := [layer for layer in colored if not layer.name]:
        return unnamed[0]
    for pattern in _BEAUTY_PASSES:
        found = [layer for layer in colored if pattern.search(layer.name)]
        if len(found) == 1:
            return found[0]
        if found:
            break
    if len(colored) == 1 and all(layer in colored or not layer.name for layer in layers):
        return colored[0]
    listed = [repr(layer.name or "+".join(layer.channels)) for layer in layers]
    more = f" and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
    raise InputError(
        f"the EXR file has no single beauty pass among its layers: {', '.join(listed[:_MOST_LISTED])}"
        f"{more}; save the one that you want by itself"
    )


def read_layer(reader: Any, spec: Any, layer: ExrLayer) -> NDArray[Any] | None:
    """The layer's data window, as half if all its channels are. None if the data is damaged."""
    indices = layer.picture_channels()
    kinds = {index: str(spec.channelformat(index)) for index in indices if index is not None}
    first, last = min(kinds), max(kinds)
    sample = "half" if {*kinds.values()} == {"half"} else "float"
    if indices == [*range(first, last + 1)] and "uint" not in kinds.values():
        together: NDArray[Any] | None = reader.read_image(layer.part, 0, first, last + 1, sample)
        return together

    pixels = np.zeros((spec.height, spec.width, len(indices)), "f2" if sample == "half" else "f4")
    for place, index in enumerate(indices):
        if index is not None:
            # In its own type, as OpenImageIO would scale integers down to 0 to 1.
            plane = reader.read_image(layer.part, 0, index, index + 1, kinds[index])
            if plane is None:
                return None
            pixels[..., place] = plane.reshape(spec.height, spec.width)
    return pixels


def in_display_window(pixels: NDArray[Any], spec: Any) -> NDArray[Any]:
    """The whole frame: overscan is cut away, and what the data window leaves out is 0."""
    left, top = spec.x - spec.full_x, spec.y - spec.full_y
    if (left, top, spec.width, spec.height) == (0, 0, spec.full_width, spec.full_height):
        return pixels
    frame = np.zeros((spec.full_height, spec.full_width, pixels.shape[2]), pixels.dtype)
    target, source = frame[max(top, 0) :, max(left, 0) :], pixels[max(-top, 0) :, max(-left, 0) :]
    height, width, _ = map(min, target.shape, source.shape)
    target[:height, :width] = source[:height, :width]
    return frame
