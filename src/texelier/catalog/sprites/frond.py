from dataclasses import replace

from texelier.catalog.parts.leaves import pinnate_blade, with_stalk
from texelier.catalog.parts.quick_noise import streaks
from texelier.field import RGB, UV, Field, random, sqrt
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_STALK = 0.03


class Frond(SpriteRecipe):
    """One strap-shaped leaflet of a fern or palm, with paired veins."""

    color_base: Color = param.color(0.11, 0.3, 0.09, "Colour of the blade.")
    color_edge: Color = param.color(0.22, 0.42, 0.13, "Colour that the margin fades to.")
    width: float = param.number(0.13, 0.04, 0.3, "Half the blade's width, as a share of the cell.")
    tip_taper: float = param.number(1.4, 0.4, 3, "Higher draws the tip out to a finer point.")
    midrib_width: float = param.number(0.16, 0.05, 0.5, "Thickness of the midrib.")
    vein_count: float = param.number(9.0, 0, 20, "Pairs of side veins. Every lobe has at least one.")
    lobe_count: float = param.number(0.0, 0, 12, "Lobes along each side. 0 is unlobed.")
    lobe_depth: float = param.number(0.0, 0, 0.6, "How far the gaps between lobes cut toward the midrib.")
    blemishes: float = param.number(0.25, 0, 1, "How spotted the blade is. 0 is spotless.")
    normal_strength: float = param.normal_strength(1.3)

    presets = {
        "fern": {"lobe_count": 12, "lobe_depth": 0.6, "width": 0.17, "tip_taper": 1.7, "blemishes": 0},
        "palm": {"width": 0.06, "vein_count": 0, "midrib_width": 0.3, "tip_taper": 1.0},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        sickle = random(p.seed, 1, -0.07, 0.07) * uv.v**3 + random(p.seed, 2, -0.08, 0.08) * uv.v * (1 - uv.v)
        at = uv.shifted(sickle - 0.5, -_STALK).scaled(1 / (0.98 - _STALK))

        def half_width(along: Field) -> Field:
            taper: Field = (1 - along**4) ** p.tip_taper * p.width
            ruffle = 0.07 * streaks(along * 11, 0, p.seed) - 0.16 * along
            return (1.08 + ruffle) * along / sqrt(along * along + 0.007) * taper

        leaflet = p.replace(
            color_base=p.color_base * RGB(0.9, 0.66, 0.7),
            color_edge=p.color_edge * RGB(0.8, 0.62, 0.4),
            midrib_width=p.midrib_width * 1.4,
            serration_strength=0.11,
            vein_angle=3.8 - 4.2 * p.lobe_depth,
            lobe_sharpness=0.25,
            blemishes=sqrt(p.blemishes),
            venule_strength=0.38,
            micro_detail=0.3,
        )
        blade = pinnate_blade(leaflet, at, half_width, p.width, stagger=0.03)
        return replace(with_stalk(blade, leaflet, at, 0.05, 0.009), height_scale=0.1 * p.normal_strength)
