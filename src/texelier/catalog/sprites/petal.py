from texelier.catalog.parts.petals import petal_blade
from texelier.field import UV
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


class Petal(VariedSpriteRecipe):
    """A cupped, finely veined petal, widest toward its tip and shaded from throat to rim."""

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

    presets = {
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
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        return petal_blade(p, uv.shifted(0, 0.5 - 0.48 * p.length))
