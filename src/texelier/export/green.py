"""Telling a DirectX normal map from an OpenGL one by its pixels."""

import numpy as np

from texelier.texture import Texture
from texelier.texture.pixels import to_unit

_MOST_ROWS = 256
_SURE = 0.3


def green_points_down(normal: Texture) -> bool:
    """Whether the slopes fit a surface only once green is flipped. False where they do not tell.

    On any surface the slope across changes downward as the slope downward changes across.
    """
    level = normal.levels[0]
    step = max(1, len(level) // _MOST_ROWS)
    above, middle, below = (
        to_unit(level[start : len(level) - 2 + start : step, :, :2]) for start in range(3)
    )
    red_downward = (below - above)[:, 1:-1, 0]
    green_across = middle[:, 2:, 1] - middle[:, :-2, 1]
    spread = np.linalg.norm(red_downward) * np.linalg.norm(green_across)
    return bool((red_downward * green_across).sum() > _SURE * spread)
