from dataclasses import replace

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.straps import Clump, Strap, add_strap, colored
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
    to_float,
    when,
)
from texelier.field.hashing import GOLDEN
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

# A longer loop is no longer worked out once for each row, and costs many times more.
_MOST_SHORT_BLADES = 48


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
    undergrowth: int = param.integer(
        3, 0, 6, "Thinner, shorter blades for each full-grown one, up to 48 in all."
    )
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
        short_count, start = minimum(p.blade_count * p.undergrowth, _MOST_SHORT_BLADES), random(p.seed)
        count = p.blade_count + short_count
        fan = p.fan_spread + 0.7 * p.curve

        def taper(grown: Field) -> Field:
            fineness: Field = 0.6 * p.blade_taper**1.5
            return minimum(0.55 + 1.3 * grown, 1.0) * (1 - grown**3) / mix(1, fineness, grown**3)

        def add_blade(index: Field, below: Clump, is_grown: bool = True) -> Clump:
            own = scramble(p.seed, index)
            stature = 0.98 if is_grown else 0.25 + (count - index) * (0.65 / (short_count + 1))
            side, lean = 1 - 2 * to_float(index & 1), fract(start + index * 0.382)
            root = side * (0.5 * lean + dice(own, 0, -0.4, 0.1)) * p.base_spread
            height = mix(high, low, lean * dice(own, 1, 0.7, 1.0)) * stature
            is_dry = fract(start + index * 0.755) < p.dry_fraction
            blade = Strap(
                id=own * GOLDEN,
                root=root,
                side=side,
                reach=minimum(fan * (0.04 + lean), 1.3 * height, 0.46 - 0.4 * p.blade_width - side * root),
                rise=height,
                arch=minimum(p.curve * dice(own, 2, 2, 10) * (0.2 + lean), 1.0),
                half_width=p.blade_width * (0.4 if is_grown else 0.21) * dice(own, 3, 0.6, 1.0),
                taper=taper,
                withered=select(is_dry, 1.3, dice(own, 4, -0.2, 0.22)),
                nearness=(index + 1) * (1 / count),
            )
            return add_strap(blade, at, below)

        reach = 0.6 * p.base_spread + p.blade_width + at.du + minimum(1.3 * at.v, 1.06 * fan + 0.02)
        tall = loop(p.blade_count, add_blade, Clump())
        full = loop(short_count, lambda index, below: add_blade(index + p.blade_count, below, False), tall)
        clump = when(abs(at.u) < reach, when(at.v < 0.9 * high, full, tall), Clump())
        living = RGB(0.62, 0.8, 0.38)
        tuft = colored(clump, at, p.seed, p.color_base * living, p.color_tip * living, p.color_dry * 0.95)
        return replace(tuft, height_scale=0.1 * p.normal_strength)
