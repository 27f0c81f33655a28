from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.field import (
    PI,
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
from texelier.patterns import (
    cells,
    dome,
    fill,
    fractal,
    noise,
    own_place,
    pores,
    saturate,
    smooth_min,
    stroke,
    warm,
    warp,
    whole,
)
from texelier.recipes import CardRecipe, Inputs, Surface, param

# Glassmakers' colours, ordered so that neighbours go together.
_PALETTE = (
    RGB(0.9, 0.006, 0.012),
    RGB(0.95, 0.24, 0.006),
    RGB(1.0, 0.68, 0.03),
    RGB(0.92, 0.92, 0.68),
    RGB(0.07, 0.62, 0.06),
    RGB(0.015, 0.55, 0.7),
    RGB(0.015, 0.24, 0.95),
    RGB(0.01, 0.08, 0.75),
    RGB(0.36, 0.025, 0.6),
)
_GLASS_ALPHA = 180 / 255
_SOLDER_REACH = 0.014


class StainedGlass(CardRecipe):
    """Streaky, seeded panes of coloured glass in soldered lead, as a rose window or a mosaic."""

    revision = 2
    tags = param.tags("church window lead")
    translucent = True

    seed: int = param.seed(63)
    layout: Literal["rose", "mosaic"] = param.choice(
        "rose", "A flower in a roundel, or irregular panes only."
    )
    cell_count: int = param.integer(
        12, 3, 30, "Petals of the rose, or how finely the mosaic is cut.", limit=400, label="Petals or panes"
    )
    lead_width: float = param.number(
        0.05, 0.01, 0.15, "Width of the lead, as a share of a large pane.", limit=0.3
    )
    saturation: float = param.number(0.85, 0.3, 1, "How vivid the glass is.", limit=(0.15, 1))
    glass_roughness: float = param.number(0.06, 0, 0.2, "How dull the clean glass is.", limit=0.8)
    grime_level: float = param.number(0.12, 0, 0.6, "Dirt on the glass, mostly along the lead.", limit=1)
    normal_strength: float = param.normal_strength(2.5)

    presets = {
        "mosaic": {"layout": "mosaic", "cell_count": 20},
        "chapel": {"seed": 5, "cell_count": 8, "saturation": 0.7, "grime_level": 0.5},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        cut_by_hand = fractal(uv, 9, 2, p.seed, gain=0.6)
        fine = noise(uv, 260, scramble(p.seed, 8))
        sag = noise(uv, 5, scramble(p.seed, 9)) * clamp(6 - 12.5 * maximum(abs(uv.u - 0.5), abs(uv.v - 0.5)))
        at = uv.shifted(0.003 * cut_by_hand + 0.005 * sag - 0.5, 0.007 * sag - 0.003 * cut_by_hand - 0.5)
        key = floor(random(p.seed, 7) * len(_PALETTE))
        pane = _bordered(p, at, _rose(p, at, key) if p.layout == "rose" else _mosaic(p, uv), key)
        glass = _blown_glass(p, uv, pane, cut_by_hand, fine)
        return replace(_leaded(p, uv, glass, pane, cut_by_hand, fine), height_scale=p.normal_strength * 0.005)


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
    return _Pane(scramble(seed, piece), select(to_int(piece) & 1 == 0, *hues), edge, edge)


def _rose(p: Inputs, at: UV, key: Field) -> _Pane:
    """Two rings of lancet petals in a banded roundel, on a ground of rays with a jewel in each corner."""
    count, radius, turn = p.cell_count, at.radius, fract(at.angle * (1 / TAU) + 0.75)
    around = TAU * radius
    between = _whole_pane(scramble(p.seed + 1, fract(turn + 0.5 / count) * count), key + 4)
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
    jewel = _whole_pane(scramble(p.seed + 5, turn * 4), key + 8)
    corner = at.at(abs(at.u) - 0.348, abs(at.v) - 0.348).radius
    ground = _inlay(jewel, rays, corner - 0.058)
    # One lead circle cuts a pane at a time, so each ring of glass is worked out only where it lies.
    inside = when(radius < 0.335, flower, when(radius >= 0.335, when(radius > 0.385, ground, band), _NO_PANE))
    return _cut(inside, minimum(abs(radius - 0.335), abs(radius - 0.385)))


def _glass_color(hue: Value, saturation: Value) -> RGB:
    place = to_float(hue) - len(_PALETTE) * floor((hue + 0.5) * (1 / len(_PALETTE)))
    chosen = _PALETTE[0]
    for index, following in enumerate(_PALETTE[1:]):
        chosen = select(place > index + 0.5, following, chosen)
    return saturate(chosen, clamp(1 - 1.4 * (1 - saturation) ** 2))


def _mosaic(p: Inputs, uv: UV) -> _Pane:
    across = whole(1.6 * sqrt(to_float(p.cell_count)))
    flowing = warp(uv, 0.3 / across, p.seed + 4, across * 0.6, 1)
    cell = cells(flowing, across, p.seed + 5, size_variance=0.6)
    return _Pane(cell.id, floor(random(cell.id) * len(_PALETTE)), cell.edge / across, cell.edge / across)


def _bordered(p: Inputs, at: UV, field: _Pane, key: Field) -> _Pane:
    """A fillet of short panes runs round the panel, with a square in each corner."""
    far, near = maximum(abs(at.u), abs(at.v)), select(abs(at.u) > abs(at.v), at.v, at.u)
    side = (at.u > at.v) * 1 + (at.u > -at.v) * 2
    border = _strip(p.seed + 10 + side, near / 0.86 + 0.5, 7, 0.86, (key, key + 4))
    border = _inlay(border, _whole_pane(p.seed + (at.u > 0) * 1 + (at.v > 0) * 2, 2), abs(near) - 0.43)
    pane = when(far < 0.43, field, when(far >= 0.43, _cut(border, 0.494 - far), _NO_PANE))
    return _cut(pane, abs(far - 0.43))


def _blown_glass(p: Inputs, uv: UV, pane: _Pane, uneven: Field, fine: Field) -> Surface:
    """Each pane is cut from its own sheet, with its own reams and seeds. Thick glass is deeper in colour."""
    own = scramble(pane.id)
    sheet = own_place(uv, own).rotated(random(own, 0, 0, PI)).shifted(0, 0.025 * uneven)
    ripple = noise(sheet, (60, 105), p.seed)
    reams = fractal(sheet.shifted(0, 0.003 * ripple), (6, 22), 3, scramble(p.seed, 7), gain=0.7)
    seeds = pores(sheet, (48, 60), p.seed, random(own, 1, 0.4, 1))
    thickness = random(own, 5, 0.7, 1.7) * reams + 0.55 * ripple + random(own, 2, -0.55, 0.5) - 1.2 * seeds
    # One pane in seven is a later repair, in glass that does not quite match.
    is_repair = random(own, 6) < 0.14
    color = _glass_color(pane.hue, p.saturation * select(is_repair, 0.82, 1.0))
    # Light is absorbed in proportion to what is left, so thick glass is both darker and purer.
    color = mix(color, color * color, clamp(thickness, -0.35, 1)) * clamp(1 - 0.65 * thickness, 0.2, 1)
    color = warm(color, random(own, 4, -0.12, 0.12)) + 0.25 * clamp(-thickness) ** 2
    # The painter stipples a brown wash on toward the lead, and fires it in.
    wash = smoothstep(0.022, 0.002, pane.edge + 0.005 * fine + 0.016 * clamp(-thickness, -1, 1)) * random(
        own, 7, 0.3, 0.8
    )
    # A line is traced inside the lead of some panes.
    traced = stroke(pane.edge - 0.0135 + 0.002 * uneven, 0.0011 * (1 + ripple), uv) * (pane.hue % 2 == 0)
    wash = maximum(wash, traced * clamp(0.6 + uneven + fine))
    # Some have cracked since.
    crack = stroke(fract(sheet.u * 5 + 0.08 * uneven) - 0.5, 0.0025, uv.scaled(5)) * (random(own, 8) < 0.2)
    return Surface(
        height=0.28 + 0.16 * ripple + 0.15 * reams + 0.1 * seeds - 0.04 * crack,
        albedo=color * mix(RGB(1, 1, 1), RGB(0.2, 0.15, 0.1), maximum(wash, crack)),
        roughness=p.glass_roughness + 0.15 * wash,
        # Paint is more opaque than bare glass.
        alpha=_GLASS_ALPHA,
    )


def _leaded(p: Inputs, uv: UV, glass: Surface, pane: _Pane, uneven: Field, fine: Field) -> Surface:
    """Cames hold the panes, with a blob of solder at each joint. Soot and white oxide gather along them."""
    half = 0.35 * p.lead_width / sqrt(to_float(p.cell_count)) * (1 + 0.18 * uneven + 0.03 * fine)
    solder = clamp((pane.edge - pane.rounded_edge) * (4 / _SOLDER_REACH))
    from_lead = mix(pane.edge, pane.rounded_edge, 0.45) - half
    settled = (0.5 + 4 * smoothstep(0.03, 0, from_lead)) * clamp(1 + uneven + 0.8 * fine, 0, 2)
    grime = 1 - clamp(1 - 0.42 * p.grime_level * settled) ** 2
    sooty = replace(
        glass,
        albedo=mix(glass.albedo, RGB(0.045, 0.036, 0.025), 0.7 * grime),
        roughness=mix(glass.roughness, 0.8, grime),
        transmission=0.74 * (1 - 0.5 * grime),
    )
    # Putty is brushed in under the leaves of the came, and some stays on the glass.
    putty = fill(from_lead - 0.003 * clamp(0.15 - uneven + 0.25 * fine), uv)
    puttied = mix(sooty, Surface(height=0.42, albedo=RGB(0.035, 0.03, 0.024), roughness=0.9), putty)
    oxide = smoothstep(0.1, 0.7, 0.6 * fine - uneven + 0.3 * from_lead / half + 0.2) * (1 - solder)
    came = Surface(
        height=0.45 + 0.25 * dome(-2.5 * from_lead / half) + 0.14 * solder + 0.007 * fine,
        albedo=RGB(0.12, 0.123, 0.13) * (1 + 1.3 * solder + 0.2 * fine + 0.5 * oxide),
        roughness=0.58 - 0.2 * solder + 0.1 * fine + 0.25 * oxide,
        metallic=0.7 - 0.5 * oxide,
    )
    return mix(puttied, came, fill(from_lead, uv))
