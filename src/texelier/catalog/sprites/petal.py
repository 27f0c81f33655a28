from typing import Any, ClassVar

from texelier.catalog.parts import backlit, petal_blade
from texelier.field import UV, maximum, minimum, random
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


def _fallen(p: Inputs, uv: UV) -> UV:
    """A loose petal lies in the middle of its cell, a little smaller and more askew than the next."""
    smaller = 1 + 0.22 * random(p.seed, 20) ** 2
    room = 0.9 - 0.9 * p.width / smaller
    at = uv.shifted(-0.5, -0.5).scaled(smaller)
    askew = random(p.seed, 21, -1, 1) * minimum(room, 0.3) * maximum(1 - 1.2 * p.curl, 0.0)
    return at.shifted(0.5 + askew * at.v, 1 - 0.48 * p.length)


class Petal(SpriteRecipe):
    """A cupped, finely veined petal, widest toward its tip and shaded from throat to rim."""

    revision = 2
    tags = param.tags("blossom flower particle")

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    color_base: Color = param.color(0.98, 0.72, 0.82, "Colour of the middle.")
    color_edge: Color = param.color(0.93, 0.5, 0.66, "Colour of the rim.")
    color_throat: Color = param.color(0.99, 0.88, 0.55, "Colour where it joined the flower.")
    length: float = param.number(0.92, 0.4, 1, "Length, as a share of the cell.")
    width: float = param.number(0.6, 0.15, 0.95, "Width, as a share of the cell.")
    peak: float = param.number(0.65, 0.3, 0.9, "Where it is widest, from the throat (0) to the tip (1).")
    tip_notch: float = param.number(0.08, 0, 0.25, "Depth of the notch in the tip. 0 is unnotched.")
    curl: float = param.number(0.4, 0, 1, "How much it cups and bends.")
    asymmetry: float = param.number(0.15, 0, 0.4, "How much its two halves differ.")
    normal_strength: float = param.normal_strength(1.5)

    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "rose": {
            "color_base": (0.55, 0.02, 0.04),
            "color_edge": (0.33, 0.008, 0.03),
            "color_throat": (0.9, 0.6, 0.3),
            "width": 0.92,
            "tip_notch": 0.03,
            "curl": 0.8,
        },
        "daisy": {
            "color_base": (0.95, 0.95, 0.92),
            "color_edge": (0.95, 0.93, 0.95),
            "color_throat": (0.8, 0.85, 0.45),
            "width": 0.27,
            "tip_notch": 0.04,
        },
        "cherry": {
            "color_base": (0.95, 0.8, 0.84),
            "color_edge": (0.95, 0.7, 0.78),
            "color_throat": (0.75, 0.2, 0.35),
            "width": 0.75,
            "peak": 0.58,
            "tip_notch": 0.16,
        },
        "poppy": {
            "color_base": (0.8, 0.045, 0.015),
            "color_edge": (0.85, 0.09, 0.02),
            "color_throat": (0.015, 0.005, 0.02),
            "width": 0.95,
            "length": 0.8,
            "peak": 0.72,
            "tip_notch": 0,
            "normal_strength": 2.4,
        },
        "sunflower": {
            "color_base": (0.92, 0.55, 0.02),
            "color_edge": (0.95, 0.65, 0.04),
            "color_throat": (0.8, 0.3, 0.01),
            "width": 0.3,
            "peak": 0.42,
            "tip_notch": 0,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        curl = minimum(p.curl * random(p.seed, 22, 0.8, 2.2), 1.0)
        return backlit(petal_blade(p.replace(curl=curl), _fallen(p, uv)), 0.35)
