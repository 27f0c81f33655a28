from typing import Literal, NamedTuple

from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import speckle, streaks
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    floor,
    fract,
    hypot,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    to_int,
    when,
)
from texelier.field.color import pack_bytes, unpack_bytes
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3
from texelier.patterns import (
    cells,
    dome,
    fill,
    noise,
    saturate,
    smooth_min,
    visibility,
    warm,
    warp,
    whole,
)
from texelier.recipes import CardRecipe, Inputs, Surface, param

# Glassmakers' colours, ordered so that neighbours go together.
_PALETTE = (
    RGB(0.72, 0.008, 0.015),
    RGB(0.9, 0.2, 0.008),
    RGB(0.95, 0.58, 0.03),
    RGB(0.82, 0.8, 0.55),
    RGB(0.04, 0.42, 0.07),
    RGB(0.015, 0.4, 0.5),
    RGB(0.015, 0.14, 0.7),
    RGB(0.015, 0.04, 0.42),
    RGB(0.24, 0.025, 0.4),
)
_GLASS_ALPHA = 180 / 255
_SOLDER_REACH = 0.014


class _Pane(NamedTuple):
    id: Value
    hue: Value
    """A place in the palette, which wraps."""
    edge: Value
    rounded_edge: Value
    """As `edge`, but less in the corners, where the solder is."""


_NO_PANE = _Pane(0, 0.0, 1.0, 1.0)


def _whole_pane(seed: Value, hue: Value) -> _Pane:
    return _Pane(seed, hue, 1.0, 1.0)


def _cut(pane: _Pane, distance: Value) -> _Pane:
    """`pane` with another lead line at `distance`."""
    return pane._replace(
        edge=minimum(pane.edge, distance), rounded_edge=smooth_min(pane.rounded_edge, distance, _SOLDER_REACH)
    )


def _inlay(inner: _Pane, outer: _Pane, outside: Field) -> _Pane:
    return _cut(select(outside < 0, inner, outer), abs(outside))


def _strip(seed: Value, position: Field, pieces: Value, length: Value, hues: tuple[Value, Value]) -> _Pane:
    """A band of `length` cut into `pieces` of alternating hue."""
    piece = floor(position * pieces)
    edge = (0.5 - abs(position * pieces - piece - 0.5)) * (length * (1 / pieces))
    return _Pane(seed * ROOT_2 + to_int(piece), select(to_int(piece) & 1 == 0, *hues), edge, edge)


def _rose(p: Inputs, at: UV, key: Field) -> _Pane:
    count, radius, turn = p.cell_count, at.radius, fract(at.angle * (1 / TAU) + 0.75)
    around = TAU * radius
    between = _whole_pane((p.seed + 1) * ROOT_2 + to_int(fract(turn + 0.5 / count) * count), key + 4)
    petal = _strip(p.seed + 2, turn, count, around, (key, key))
    heart = _whole_pane(petal.id + 100, key + 2)

    def lancet(spring: Value, tip: Value) -> Field:
        """The distance out from a shape that fills its sector up to `spring`, then closes to a point."""
        closing = maximum(radius - spring, 0) * (1 / (tip - spring))
        half_sector = tip * TAU / (2 * to_float(count))
        slope = 2 * half_sector * closing / (tip - spring)
        return (half_sector * closing * closing - petal.edge) / hypot(1, slope)

    inner = lancet(0.1, random(p.seed, 2, 0.16, 0.24))
    plain = petal._replace(edge=1.0, rounded_edge=1.0)
    flower = when(radius < 0.28, _inlay(heart, plain, inner), plain)
    flower = _inlay(_cut(flower, petal.edge), between, lancet(random(p.seed, 3, 0.21, 0.28), 0.335))
    flower = _inlay(_whole_pane(p.seed, key + 1), flower, radius - 0.06)
    band = _strip(p.seed + 3, turn, 2 * count, around, (3, key + 2))
    rays = _strip(p.seed + 4, fract(turn + 0.5 / 20), 20, around, (key + 6, key + 7))
    jewel = _whole_pane((p.seed + 5) * ROOT_2 + to_int(turn * 4), key + 8)
    corner = at.at(abs(at.u) - 0.348, abs(at.v) - 0.348).radius
    ground = _inlay(jewel, rays, corner - 0.058)
    # One lead circle cuts a pane at a time, so each ring of glass is worked out only where it lies.
    inside = when(radius < 0.335, flower, when(radius >= 0.335, when(radius > 0.385, ground, band), _NO_PANE))
    return _cut(inside, minimum(abs(radius - 0.335), abs(radius - 0.385)))


def _glass_color(hue: Value, saturation: Value) -> RGB:
    place = to_float(hue) - len(_PALETTE) * floor((hue + 0.5) * (1 / len(_PALETTE)))
    # Choosing among packed colours is a third of the work.
    choices = [pack_bytes(*saturate(color, 1 - 1.4 * (1 - saturation) ** 2), 0.0) for color in _PALETTE]
    chosen = choices[0]
    for index, following in enumerate(choices[1:]):
        chosen = select(place > index + 0.5, following, chosen)
    return RGB(*unpack_bytes(chosen)[:3])


def _mosaic(p: Inputs, uv: UV) -> _Pane:
    across = whole(1.6 * sqrt(to_float(p.cell_count)))
    flowing = warp(uv, 0.3 / across, p.seed + 4, across * 0.6, 1)
    cell = cells(flowing, across, p.seed + 5, size_variance=0.6)
    return _Pane(cell.id, floor(random(cell.id) * len(_PALETTE)), cell.edge / across, cell.edge / across)


class StainedGlass(CardRecipe):
    """Streaky, seeded panes of coloured glass in soldered lead, as a rose window or a mosaic."""

    translucent = True

    seed: int = param.seed(63)
    layout: Literal["rose", "mosaic"] = param.choice(
        "rose", "A flower in a roundel, or irregular panes only."
    )
    cell_count: int = param.integer(12, 3, 30, "Petals of the rose, or how finely the mosaic is cut.")
    lead_width: float = param.number(0.05, 0.01, 0.15, "Width of the lead, as a share of a large pane.")
    saturation: float = param.number(0.85, 0.3, 1, "How vivid the glass is.")
    glass_roughness: float = param.number(0.06, 0, 0.2, "How dull the clean glass is.")
    grime_level: float = param.number(0.12, 0, 0.6, "Dirt on the glass, mostly along the lead.")
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "mosaic": {"layout": "mosaic", "cell_count": 20},
        "chapel": {"seed": 5, "cell_count": 8, "saturation": 0.7, "grime_level": 0.5},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, cut_by_hand = p.seed, noise(uv, 9, p.seed)
        at = uv.shifted(0.0018 * cut_by_hand - 0.5, -0.0018 * cut_by_hand - 0.5)
        key = floor(random(seed, 7) * len(_PALETTE))
        pane = _rose(p, at, key) if p.layout == "rose" else _mosaic(p, uv)

        far, near = maximum(abs(at.u), abs(at.v)), select(abs(at.u) > abs(at.v), at.v, at.u)
        side = (at.u > at.v) * 1 + (at.u > -at.v) * 2
        border = _strip(seed + 10 + side, near * (1 / 0.86) + 0.5, 7, 0.86, (key, key + 4))
        border = _inlay(border, _whole_pane(seed + (at.u > 0) * 1 + (at.v > 0) * 2, 2), abs(near) - 0.43)
        pane = when(far < 0.43, pane, when(far >= 0.43, _cut(border, 0.494 - far), _NO_PANE))
        pane = _cut(pane, abs(far - 0.43))

        # Each pane is cut from its own sheet, with its streaks lying its own way.
        own = scramble(pane.id)
        lie = dice(own, 0, -1, 1)
        sheet = uv.along(lie, 1 - abs(lie)).shifted(dice(own, 1), 0.014 * cut_by_hand)
        ripple, fine = noise(sheet, (24, 60), seed + 7), speckle(uv, 240, seed + 8)
        drawn = sheet.v + 0.007 * ripple
        streak = streaks(drawn * 26, uv.footprint * 26, own) + 0.45 * streaks(
            drawn * 130, uv.footprint * 130, own
        )
        grid = sheet.scaled(45, 70)
        bubble = (to_int(floor(grid.u)) * GOLDEN ^ to_int(floor(grid.v)) * ROOT_2) * ROOT_3
        off = (fract(grid.u) - dice(bubble, 3, 0.2, 0.8)) ** 2 + (
            fract(grid.v) - dice(bubble, 2, 0.2, 0.8)
        ) ** 2
        seeds = clamp(dice(bubble, 4, -3, 1.2) - 35 * off) * visibility(uv.footprint * 200)
        color = _glass_color(pane.hue, p.saturation)
        # Thick glass is darker and deeper in colour, as absorption makes it.
        thickness = 0.75 * streak + 0.35 * ripple + dice(own, 2, -0.3, 0.3) - 0.6 * seeds
        color = mix(color, color * color, clamp(thickness, -0.5, 0.9)) * (
            dice(own, 3, 0.85, 1.1) - 0.3 * thickness
        )
        color = warm(color, dice(own, 4, -0.08, 0.08)) + 0.22 * clamp(-thickness) ** 2

        half = 0.33 * p.lead_width / sqrt(to_float(p.cell_count))
        solder = clamp((pane.edge - pane.rounded_edge) * (4 / _SOLDER_REACH))
        from_lead = mix(pane.edge, pane.rounded_edge, 0.6) - half
        lead = fill(from_lead, uv)
        settled = (0.5 + 4 * smoothstep(0.03, 0, from_lead)) * clamp(
            1 + cut_by_hand + 0.6 * fine + 0.5 * ripple, 0, 2
        )
        grime = 1 - clamp(1 - 0.42 * p.grime_level * settled) ** 2
        came = 0.45 + 0.35 * dome(from_lead * (-1 / half)) + 0.12 * solder + 0.02 * fine
        return Surface(
            height=mix(0.25 + 0.05 * ripple + 0.08 * streak + 0.02 * seeds, came, lead),
            albedo=mix(
                mix(color, RGB(0.045, 0.036, 0.025), 0.7 * grime),
                RGB(0.055, 0.056, 0.06) * (1 + 0.85 * solder + 0.35 * (fine + cut_by_hand)),
                lead,
            ),
            roughness=mix(mix(p.glass_roughness, 0.8, grime), 0.58 - 0.15 * solder + 0.1 * fine, lead),
            metallic=0.8 * lead,
            alpha=mix(_GLASS_ALPHA, 1, lead),
            height_scale=p.normal_strength * 0.005,
        )
