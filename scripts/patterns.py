"""Draw the picture beside each line of docs/patterns.md: `python -m scripts.patterns [NAME ...]`."""

import re
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from texelier.field import RGB, clamp, mix, random, render, texel_uv, to_float
from texelier.field.color import encode_srgb
from texelier.patterns import Piece, fill, slope
from texelier.recipes import Surface

PAGE = Path(__file__).parents[1] / "docs/patterns.md"
SIDE = 128
BACKGROUND = RGB(0.015, 0.015, 0.018)


def examples():
    """Each picture's file, and what the line beside it gives."""
    text, names = PAGE.read_text("utf-8"), {}
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)), names)
    rows = re.findall(r"^\| !\[\]\((.+?)\) \| `(.+?)` \|", text, re.M)
    return {PAGE.parent / file: eval(line, names) for file, line in rows}


def lit(surface):
    rise = sum(slope(to_float(surface.height), wrap="clamp")) * surface.height_scale
    return mix(BACKGROUND, surface.albedo * clamp(1 + 0.7 * rise, 0.3, 1.7), surface.alpha)


def picture(value):
    if isinstance(value, Piece):
        value = fill(0.006 - value.edge, texel_uv()) * random(value.id, 0, 0.45, 0.95)
    if isinstance(value, Surface):
        value = lit(value)
    if isinstance(value, RGB):
        pixels = np.dstack(render(tuple(map(encode_srgb, value)), 2 * SIDE))
    else:
        pixels = render(to_float(value), 2 * SIDE)
        if pixels.min() < -0.01 or pixels.max() > 1.01 or np.ptp(pixels) < 0.5:
            pixels = (pixels - pixels.min()) / np.ptp(pixels)
    return Image.fromarray((pixels.clip(0, 1) * 255 + 0.5).astype(np.uint8)).reduce(2)


if __name__ == "__main__":
    for file, value in examples().items():
        if file.stem in sys.argv[1:] or not sys.argv[1:]:
            file.parent.mkdir(exist_ok=True)
            picture(value).save(file, quality=80, optimize=True)
