"""Textures as pictures in a notebook. They are shrunk, since a notebook stores all that it shows."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

import texelier  # Showing a texture takes names from above this package, so this is a client of the API.
from texelier.texture.channels import to_dtype, to_rgba

if TYPE_CHECKING:
    from texelier.texture.texture import Texture

_GAP = 8


def _picture(texture: Texture, longest: int) -> NDArray[Any]:
    plain = texelier.decompress(texture.images[0].without_mips())
    shrink = min(longest / max(plain.width, plain.height), 1)
    small = texelier.resize(
        plain, (max(round(plain.width * shrink), 1), max(round(plain.height * shrink), 1))
    )
    # Only colour has opacity. The fourth channel of data would hide the other three.
    opaque = texture.role != "color" or texture.alpha in ("opaque", "data")
    return to_rgba(to_dtype(small.levels[0], texture.role, np.uint8), texture.role, opaque=opaque)


def row_png(textures: Iterable[Texture], longest: int) -> bytes:
    """Textures of one size side by side, each at most `longest` pixels a side."""
    spaced = [np.pad(_picture(texture, longest), ((0, 0), (_GAP, 0), (0, 0))) for texture in textures]
    return texelier.encode(texelier.Texture(np.hstack(spaced)[:, _GAP:]), "png")


def captioned_html(textures: Mapping[str, Texture], longest: int) -> str:
    figures = (
        f'<figure style="margin:0"><img alt="{name}" '
        f'src="data:image/png;base64,{b64encode(row_png([texture], longest)).decode()}">'
        f"<figcaption>{name}, {texture.width}×{texture.height}</figcaption></figure>"
        for name, texture in textures.items()
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:{_GAP}px">{"".join(figures)}</div>'
