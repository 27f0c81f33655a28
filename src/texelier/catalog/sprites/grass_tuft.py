from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, dice, with_relief
from texelier.catalog.parts.straps import Strap, add_strap
from texelier.field import (
    RGB, UV, Field, clamp, exp2, fract, loop, maximum, minimum, mix, random, scramble, select, smoothstep, when,
)
from texelier.field.hashing import GOLDEN
from texelier.patterns import noise, warm
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class GrassTuft(SpriteRecipe):
    """A fan of curved, tapering blades, some of them dry."""

    blade_count: int = param.integer(9, 1, 24, "Full-grown blades.")
    color_base: Color = param.color(0.11, 0.17, 0.06, "Colour near the ground.")
    color_tip: Color = param.color(0.36, 0.46, 0.14, "Colour of the tips.")
    color_dry: Color = param.color(0.46, 0.39, 0.15, "Colour of dry blades.")
    blade_width: float = param.number(0.05, 0.01, 0.12, "Width of the broadest blades, as a share of the cell.")
    blade_taper: float = param.number(1.3, 0.5, 4, "Higher draws the blades out to finer points.")
    height_min: float = param.number(0.55, 0.2, 1, "Height of the shortest full-grown blade, as a share of the cell.")
    height_max: float = param.number(0.96, 0.2, 1, "Height of the tallest blade.")
    fan_spread: float = param.number(0.34, 0, 0.5, "How far to each side the tips fan out.")
    curve: float = param.number(0.14, 0, 0.5, "How much the blades arch over.")
    base_spread: float = param.number(0.16, 0, 0.4, "Width of the patch that the blades grow from.")
    dry_fraction: float = param.number(0.22, 0, 1, "Share of the blades that are dry.")
    undergrowth: int = param.integer(3, 0, 6, "Thinner, shorter blades for each full-grown one.")
    normal_strength: float = param.normal_strength(1.2)

    presets = {
        "lush": {"blade_count": 18, "blade_width": 0.035, "dry_fraction": 0.04, "base_spread": 0.35, "color_tip": (0.22, 0.42, 0.1)},
        "dry": {"blade_count": 16, "blade_width": 0.022, "dry_fraction": 0.85, "curve": 0.3},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.at(uv.u - 0.5, 1 - uv.v)
        low, high = minimum(p.height_min, p.height_max), maximum(p.height_min, p.height_max)
        shoots = (p.blade_count + 1 >> 1) * (p.undergrowth + 1)
        wear, start, key = noise(at, (26, 9), p.seed), random(p.seed), scramble(p.seed)

        # A shoot has a blade leaning each way, so a texel has only one of the two to look at.
        def add_shoot(index: Field, below: Surface) -> Surface:
            place = fract(start + index * 0.618)
            root = (place - 0.5) * p.base_spread
            is_right = at.u > root
            own = (key + select(is_right, 2 * index, 2 * index + 1)) * GOLDEN
            own = (own ^ own >> 15) * GOLDEN
            look = scramble(own)
            pair = index // (p.undergrowth + 1)
            is_grown = index - pair * (p.undergrowth + 1) == p.undergrowth >> 1
            outward = select(is_right, root, -root)
            lean = fract(select(is_right, start, start + 0.5) + pair * 0.382 + select(is_grown, 0.0, dice(own >> 2, 4)))
            reach = minimum((p.fan_spread + 0.7 * p.curve) * (0.06 + lean), 0.45 - 0.4 * p.blade_width - outward)
            height = mix(high, low, lean * dice(own >> 2, 3, 0.7, 1.0)) * select(is_grown, 0.99, dice(own >> 2, 2, 0.35, 0.9))
            is_dry = dice(look, 0, 0, 0.99) * select(is_grown, 1.0, 0.8) < p.dry_fraction * select(is_grown, p.dry_fraction, 1.0)

            def color(grown: Field) -> RGB:
                green = mix(p.color_base, p.color_tip, grown * height * dice(look, 1, 0.5, 1.2)) * RGB(0.62, 0.8, 0.4)
                withered = smoothstep(0, 0.12, grown + 0.08 * wear - dice(look, 2, 0.8, 1.3))
                straw = p.color_dry * (0.45 + 0.5 * grown + 0.25 * wear)
                living = mix(green * (1 + 0.2 * wear), p.color_dry * 0.4, 0.7 * smoothstep(0.14, 0, grown))
                return mix(living, straw, select(is_dry, 1.0, withered)) * (0.7 + 0.45 * index / shoots)

            blade = Strap(
                id=look,
                reach=reach,
                rise=height,
                arch=clamp(p.curve * dice(own >> 2, 1, 2, 9)),
                half_width=p.blade_width * select(is_grown, 0.42, 0.24) * dice(own >> 2, 0, 0.65, 1.0),
                taper=lambda grown: (1 - grown**3) ** (0.75 * p.blade_taper) * minimum(0.6 + 1.3 * grown, 1.0),
                color=color,
                level=0.25 + 0.4 * index / shoots,
            )
            shown = ~is_grown | (2 * pair + is_right < p.blade_count)
            return add_strap(blade, at.at(abs(at.u - root), at.v), below, shown)

        inside = (abs(at.u) < 0.5 * p.base_spread + p.blade_width + 0.02 + at.v * 2 * (p.fan_spread + p.curve) / low)
        return with_relief(when(inside, loop(shoots, add_shoot, NOTHING), NOTHING), 0.1 * p.normal_strength)
