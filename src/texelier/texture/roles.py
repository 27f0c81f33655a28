"""What a texture's bytes mean.

- `color` is sRGB when stored as integers and linear light when stored as floats. Alpha is linear.
- `data` is taken as stored. A fourth channel is one more number, not opacity.
- `normal` holds unit vectors as `v / 2 + 0.5`, with +Y toward row 0 (as in glTF).

Arrays are (height, width, channels) with row 0 on top. A colour's channels are grey, grey and alpha, RGB or
RGBA. With the alpha mode `data`, its last channel is a number such as height, and does not weight the colour.
"""

from typing import Literal

Role = Literal["color", "data", "normal"]
Wrap = Literal["repeat", "clamp", "mirror"]
Alpha = Literal["straight", "premultiplied", "mask", "opaque", "data"]


def is_opacity(alpha: Alpha) -> bool:
    """Whether an albedo with this alpha mode lets anything show through."""
    return alpha not in ("opaque", "data")
