from dataclasses import replace

from texelier.catalog.parts import NOTHING, Strap, backlit, overlay, tuft
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    when,
)
from texelier.patterns import dome, fill, stroke, visibility
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_LIVING = RGB(0.62, 0.8, 0.38)
_MOST_SHORT_BLADES = 48


def _height(p: Inputs, share: Value) -> Field:
    return mix(minimum(p.height_min, p.height_max), maximum(p.height_min, p.height_max), share)


def _blade(p: Inputs, index: Field, short_count: Value) -> Strap:
    """Full-grown blades fan out from the crown. Shorter ones follow, and the last lie dead round its foot."""
    own, start = scramble(p.seed, index), random(p.seed)
    lowness = maximum(index + 1 - p.blade_count, 0) / (short_count + 1)
    is_grown, is_thatch = lowness == 0, lowness > 0.7
    side, lean = 1 - 2 * (index % 2), fract(start + index * 0.382)
    root = side * (0.5 * lean + random(own, 0, -0.4, 0.1)) * p.base_spread * (0.75 + 0.25 * lowness)
    height = _height(p, 1 - lean * random(own, 1, 0.7, 1.0)) * select(is_grown, 0.98, 0.92 - 0.85 * lowness)
    # The wind has combed the whole tuft a little to one side.
    fan = (p.fan_spread + 0.7 * p.curve) * (1 + side * random(p.seed, 1, -0.3, 0.3))
    reach = minimum(fan * (0.04 + lean), select(is_thatch, 2.2, 1.3) * height)
    is_dry = fract(start + index * 0.755) < p.dry_fraction * select(is_thatch, 3.0, 1.0)

    def taper(grown: Field) -> Field:
        """A blade is rolled tight at its foot, and opens as it climbs."""
        fineness: Field = 0.6 * p.blade_taper**1.5
        return minimum(0.25 + 2.2 * grown, 1.0) * (1 - grown**3) / mix(1, fineness, grown**3)

    return Strap(
        id=own,
        root=root,
        side=side,
        reach=minimum(reach, 0.46 - 0.4 * p.blade_width - side * root),
        rise=height,
        arch=minimum(p.curve * (1.5 + 9 * random(own, 2) ** 2) * (0.2 + lean), 1.0),
        half_width=p.blade_width * select(is_grown, 0.36, 0.2) * random(own, 3, 0.5, 1.0),
        taper=taper,
        withered=select(is_dry, 1.3, random(own, 4, -0.2, 0.22)),
        nearness=(index + 1) / (p.blade_count + short_count),
    )


def _add_seed_head(p: Inputs, ground: UV, index: Field, below: Surface) -> Surface:
    """A wiry stem that nods under a spike of seeds, which lie close along it like plaited hair."""
    own = scramble(p.seed, index, 1)
    sway, height = (
        2 * fract(random(p.seed, 2) + index * 0.618) - 1,
        _height(p, random(own, 0, 0.55, 1)) * 0.98,
    )
    along = ground.v / height
    across = ground.u - sway * (0.3 * p.base_spread + 0.65 * p.fan_spread * along * (0.6 + 0.4 * along**3))
    spike = clamp((1 - along) / random(own, 1, 0.14, 0.22))
    rank = (ground.v - 2.2 * abs(across)) * 55 + 0.5 * (across > 0)
    seed = fract(rank) * (0.4 + 0.6 * random(own, floor(rank)))
    girth = 0.05 * spike * (1 - spike) * (0.45 + mix(0.35, seed, visibility(ground.footprint * 110)))
    width = maximum(girth, 0.0022 - 0.001 * along)
    head = Surface(
        height=0.5 + 3 * width * dome(1 - abs(across) / width),
        albedo=mix(p.color_tip * _LIVING, p.color_dry, along) * (0.65 + 0.7 * seed * (spike < 1)),
        roughness=0.7,
        alpha=stroke(across, width, ground) * fill(ground.v - height, ground),
    )
    return when((abs(across) < 0.02 + ground.du) & (along < 1.02), overlay(head, below), below)


class GrassTuft(SpriteRecipe):
    """A fan of curved, tapering blades, some of them dry."""

    revision = 2
    tags = param.tags("foliage plant weed")

    blade_count: int = param.integer(9, 1, 24, "Full-grown blades.", limit=100)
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
    seed_heads: int = param.integer(0, 0, 12, "Flowering stems among the blades.", limit=40, added=True)

    presets = {
        "lush": {
            "blade_count": 18,
            "blade_width": 0.035,
            "dry_fraction": 0.04,
            "base_spread": 0.35,
            "color_tip": (0.22, 0.42, 0.1),
        },
        "dry": {"blade_count": 16, "blade_width": 0.022, "dry_fraction": 0.85, "curve": 0.3},
        "meadow": {"blade_count": 14, "blade_width": 0.025, "height_min": 0.35, "seed_heads": 7},
        "lawn": {
            "blade_count": 40,
            "blade_width": 0.035,
            "height_min": 0.3,
            "height_max": 0.55,
            "base_spread": 0.4,
            "fan_spread": 0.2,
            "curve": 0.05,
            "dry_fraction": 0.06,
            "color_tip": (0.24, 0.4, 0.1),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.at(uv.u - 0.5, 1 - uv.v)
        short_count = minimum(p.blade_count * p.undergrowth, _MOST_SHORT_BLADES)
        blades = tuft(
            at,
            p.blade_count + short_count,
            p.seed,
            lambda index: _blade(p, index, short_count),
            base=p.color_base * _LIVING,
            tip=p.color_tip * _LIVING,
            straw=p.color_dry * 0.95,
        )
        stems = loop(p.seed_heads, lambda index, below: _add_seed_head(p, at, index, below), NOTHING)
        return replace(backlit(overlay(blades, stems)), height_scale=0.1 * p.normal_strength)
