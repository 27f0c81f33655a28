from typing import Any, ClassVar

from texelier.catalog.parts import backlit, leaf_blade
from texelier.field import UV
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class Leaf(CardRecipe):
    """One blade on a stalk, with a midrib, side veins, a net of venules and a toothed, lobed margin."""

    revision = 2
    tags = param.tags("foliage plant tree oak")

    seed: int = param.seed(0)
    color_base: Color = param.color(0.12, 0.19, 0.11, "Colour of the blade.")
    color_edge: Color = param.color(0.35, 0.28, 0.05, "Colour that the margin fades to.")
    serration_strength: float = param.number(0.12, 0, 0.35, "Depth of the teeth. 0 is a smooth margin.")
    vein_angle: float = param.number(2.5, 0.5, 6, "Higher lays the side veins closer to the midrib.")
    micro_detail: float = param.number(0.3, 0, 1, "Strength of the finest net of cells.")
    normal_strength: float = param.normal_strength(1.0)
    lobe_count: float = param.number(4.0, 0, 10, "Lobes along each side. 0 is unlobed.", limit=30)
    lobe_depth: float = param.number(
        0.23, 0, 1, "How far the gaps between lobes cut toward the midrib.", needs="lobe_count"
    )
    lobe_sharpness: float = param.number(
        1.0, 0.1, 5, "Low gives blunt lobes, and high gives pointed ones.", needs="lobe_count"
    )
    petiole_length: float = param.number(
        0.12, 0, 0.25, "The stalk's share of the card's height.", limit=0.5, label="Stalk length"
    )
    petiole_width: float = param.number(0.022, 0.008, 0.05, "Thickness of the stalk.", label="Stalk width")
    midrib_width: float = param.number(0.12, 0.03, 0.35, "Thickness of the midrib.")
    vein_count: float = param.number(
        6.0, 2, 14, "Side veins on each side. Every lobe has at least one.", limit=40
    )
    venule_strength: float = param.number(0.5, 0, 1, "Strength of the net between the side veins.")
    blemishes: float = param.number(0.35, 0, 1, "How spotted and eaten the blade is. 0 is spotless.")
    withering: float = param.number(
        0.0, 0, 1, "0 is fresh, 0.3 is yellow, and from 0.6 it is brown and curled.", added=True
    )

    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "beech": {
            "lobe_count": 0,
            "vein_count": 9,
            "serration_strength": 0.07,
            "vein_angle": 3.0,
            "blemishes": 0.15,
            "color_base": (0.12, 0.22, 0.08),
            "color_edge": (0.17, 0.27, 0.05),
        },
        "oak": {
            "lobe_count": 4.5,
            "lobe_depth": 0.42,
            "lobe_sharpness": 0.5,
            "serration_strength": 0,
            "petiole_length": 0.05,
            "color_base": (0.09, 0.16, 0.07),
            "color_edge": (0.13, 0.19, 0.04),
        },
        "autumn": {
            "lobe_count": 3.5,
            "lobe_depth": 0.55,
            "lobe_sharpness": 4,
            "blemishes": 0.7,
            "color_base": (0.42, 0.22, 0.11),
            "color_edge": (0.3, 0.05, 0.02),
        },
        "birch": {
            "lobe_count": 7,
            "lobe_depth": 0.07,
            "lobe_sharpness": 3,
            "serration_strength": 0.2,
            "vein_count": 7,
            "petiole_length": 0.2,
            "midrib_width": 0.08,
            "withering": 0.26,
        },
        "laurel": {
            "lobe_count": 0,
            "serration_strength": 0,
            "vein_angle": 1.6,
            "venule_strength": 0.2,
            "micro_detail": 0.1,
            "blemishes": 0.05,
            "petiole_length": 0.07,
            "color_base": (0.06, 0.12, 0.08),
            "color_edge": (0.06, 0.12, 0.03),
        },
        "dead_oak": {
            "lobe_count": 4.5,
            "lobe_depth": 0.45,
            "lobe_sharpness": 0.5,
            "serration_strength": 0,
            "petiole_length": 0.06,
            "blemishes": 0.5,
            "withering": 0.75,
        },
        "dead_beech": {
            "lobe_count": 0,
            "vein_count": 9,
            "serration_strength": 0.06,
            "vein_angle": 3.0,
            "blemishes": 0.45,
            "withering": 0.7,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        return backlit(leaf_blade(p, uv))
