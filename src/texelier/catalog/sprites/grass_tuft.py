from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, dice
from texelier.catalog.parts.straps import Strap, add_strap
from texelier.field import (
    RGB,
    UV,
    Field,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    when,
)
from texelier.patterns import noise
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class GrassTuft(SpriteRecipe):
    """A fan of curved, tapering blades, some of them dry."""

    blade_count: int = param.integer(9, 1, 24, "Full-grown blades.")
    color_base: Color = param.color(0.11, 0.17, 0.06, "Colour near the ground.")
    color_tip: Color = param.color(0.36, 0.46, 0.14, "Colour of the tips.")
    color_dry: Color = param.color(0.46, 0.39, 0.15, "Colour of dry blades.")
    blade_width: float = param.number(
        0.05, 0.01, 0.12, "Width of the broadest blades, as a share of the cell."
    )
    blade_taper: float = param.number(1.3, 0.5, 4, "Higher draws the blades out to finer points.")
    height_min: float = param.number(
        0.55, 0.2, 1, "Height of the shortest full-grown blade, as a share of the cell."
    )
    height_max: float = param.number(0.96, 0.2, 1, "Height of the tallest blade.")
    fan_spread: float = param.number(0.34, 0, 0.5, "How far to each side the tips fan out.")
    curve: float = param.number(0.14, 0, 0.5, "How much the blades arch over.")
    base_spread: float = param.number(0.16, 0, 0.4, "Width of the patch that the blades grow from.")
    dry_fraction: float = param.number(0.22, 0, 1, "Share of the blades that are dry.")
    undergrowth: int = param.integer(3, 0, 6, "Thinner, shorter blades for each full-grown one.")
    normal_strength: float = param.normal_strength(1.2)

    presets = {
        "lush": {
            "blade_count": 18,
            "blade_width": 0.035,
            "dry_fraction": 0.04,
            "base_spread": 0.35,
            "color_tip": (0.22, 0.42, 0.1),
        },
        "dry": {"blade_count": 16, "blade_width": 0.022, "dry_fraction": 0.85, "curve": 0.3},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.at(uv.u - 0.5, 1 - uv.v)
        low, high = minimum(p.height_min, p.height_max), maximum(p.height_min, p.height_max)
        key = scramble(p.seed)
        grown_shoots = (p.blade_count + 1) >> 1
        shoots = grown_shoots * (p.undergrowth + 1)
        wear, start, fan = noise(at, (26, 9), p.seed), random(p.seed), p.fan_spread + 0.7 * p.curve

        def taper(grown: Field) -> Field:
            fineness: Field = 0.6 * p.blade_taper**1.5
            return minimum(0.6 + 1.3 * grown, 1.0) * (1 - grown**3) / mix(1, fineness, grown**3)

        # A shoot has a blade leaning each way, so a texel has only one of the two to look at.
        def add_shoot(index: Field, below: Surface) -> Surface:
            is_grown = index < grown_shoots
            stature = select(is_grown, 0.99, 0.3 + (shoots - index) * (0.55 / (shoots - grown_shoots + 1)))
            root = (fract(start + index * 0.618) - 0.5) * p.base_spread
            is_right, out = at.u > root, abs(at.u - root)
            number = 2 * index + is_right
            own = scramble(key + number)
            look = scramble(own)
            lean = select(is_grown, fract(start + number * 0.382), dice(own, 0))
            height = mix(high, low, lean * dice(own, 1, 0.7, 1.0)) * stature
            is_dry = fract(start + number * 0.618) < p.dry_fraction

            def color(grown: Field) -> RGB:
                green: RGB = mix(p.color_base, p.color_tip, grown * height * dice(look, 0, 0.5, 1.2))
                green *= RGB(0.65, 0.8, 0.4) * (1 + 0.25 * wear)
                green = mix(green, p.color_dry * 0.4, 0.7 * smoothstep(0.14, 0, grown))
                withered = smoothstep(0, 0.12, grown + 0.08 * wear - dice(look, 1, 0.8, 1.3))
                straw: RGB = p.color_dry * (dice(look, 2, 0.3, 0.55) + 0.5 * grown + 0.25 * wear)
                return mix(green, straw, select(is_dry, 1.0, withered))

            room = 0.46 - 0.4 * p.blade_width - select(is_right, root, -root)
            blade = Strap(
                id=look,
                reach=minimum(fan * (0.06 + lean), 1.2 * height, room),
                rise=height,
                arch=minimum(p.curve * dice(own, 2, 2, 9), 1.0),
                half_width=p.blade_width * select(is_grown, 0.42, 0.24) * dice(own, 3, 0.65, 1.0),
                taper=taper,
                color=color,
                nearness=(index + 1) * (1 / shoots),
            )
            exists = ~is_grown | (number < p.blade_count)
            drawn = add_strap(blade, at.at(out, at.v), below, exists)
            return when(at.v < 1.1 * stature * high + 0.01, drawn, below)

        within = abs(at.u) < 0.5 * p.base_spread + p.blade_width + at.du + minimum(1.2 * at.v, 1.06 * fan)
        return replace(
            when(within, loop(shoots, add_shoot, NOTHING), NOTHING), height_scale=0.1 * p.normal_strength
        )
