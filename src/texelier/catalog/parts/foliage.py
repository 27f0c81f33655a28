"""How a leaf's skin is coloured, ages and is eaten, and its stalk, whatever the leaf's shape."""

from texelier.catalog.parts.cutouts import overlay
from texelier.catalog.parts.venules import Blade, Tissue, tissue_of
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import (
    clouds,
    dome,
    facets,
    fill,
    line_noise,
    noise,
    ramp,
    spots,
    stroke,
    warm,
)
from texelier.recipes import Surface

_YELLOW, _TAN, _SCAR = RGB(0.4, 0.27, 0.035), RGB(0.3, 0.16, 0.055), RGB(0.055, 0.026, 0.012)
_PAPER = RGB(0.06, 0.07, 0.045)


def _vein_color(green: RGB) -> RGB:
    return green * RGB(1.0, 0.95, 0.45) + RGB(0.1, 0.1, 0.02)


def _living(blade: Blade, tissue: Tissue, base: RGB, edge: RGB) -> RGB:
    """Green is deepest along the veins, and drains first from stretches of the margin."""
    green = warm(base * RGB(0.52, 0.68, 0.25), 0.3 * blade.drift + 0.07 * tissue.patchwork)
    green *= 0.86 + 0.13 * tissue.quilt + 0.25 * blade.drift + 0.1 * blade.mottle
    reach = 0.012 + 0.07 * blade.drift + 0.025 * blade.mottle + 0.022 * tissue.patchwork - blade.from_margin
    faded = 0.45 * smoothstep(-0.09, 0.04, reach) + 0.25 * smoothstep(0, 0.012, reach)
    return mix(green, edge * 0.75, faded * (0.3 + 0.7 * tissue.quilt))


def _withered(color: RGB, blade: Blade, tissue: Tissue, seed: Value, age: Field) -> tuple[RGB, Field]:
    """The skin yellows, dies behind a sharp, dark front, and slowly blackens. Also gives where it is dead."""
    yellow = ramp(age, (0.3, _YELLOW), (0.62, _TAN * RGB(1.1, 0.95, 0.5)))
    color = mix(color, yellow, smoothstep(0.0, 0.5, age + 0.08 * tissue.patchwork))
    dead = smoothstep(0, 0.015 + 4 * blade.at.footprint, age - 0.6)
    # Where rain has lain on it, it rots ahead of the rest.
    damp = clouds(blade.at, 6, 4, scramble(seed, -9), 0.7)
    stain = 0.25 * damp + 0.35 * smoothstep(0.2, 0.3, damp) + 0.1 * tissue.patchwork
    rot = age + stain * clamp(5 * age - 3)
    brown = ramp(rot, (0.58, _SCAR * 2), (0.66, _TAN), (0.95, RGB(0.19, 0.08, 0.025)), (1.6, _SCAR * 1.3))
    # The sun bleaches some to the colour of paper.
    brown = mix(
        warm(brown, random(seed, -4, -0.15, 0.15)), brown * 1.5 + _PAPER, 0.6 * random(seed, -10) ** 3
    )
    brown *= exp2(0.35 * blade.mottle + 0.12 * tissue.patchwork)
    return when(dead > 0, mix(color, brown, dead), color), dead


def _spotted(color: RGB, blade: Blade, tissue: Tissue, seed: Value, amount: Value) -> tuple[RGB, Field]:
    """Fungus makes many specks and a few large spots, which fall out. Also gives the distance to a hole."""
    at, hole = blade.at.shifted(0.014 * blade.mottle, 0.003 * tissue.grit), to_float(1.0)
    halo = 0.7 * (color.g > color.r)
    for count in (31, 7):
        spot = spots(at, count, scramble(seed, -count), 0.4)
        size = random(spot.id) + 0.45 * blade.drift - 1.08 + 0.62 * amount
        size = clamp(size * 2) * minimum(amount * 8, 1)
        radius = (0.04 + 0.17 * size) * clamp(size * 20)
        out = spot.local.radius - radius * (1 + 0.4 * tissue.grit + 0.35 * tissue.patchwork)
        color = mix(color, color * RGB(1.9, 1.35, 0.8), smoothstep(0.1, 0, out) * clamp(size * 6) * halo)
        scab = mix(_SCAR, _TAN, smoothstep(-0.002, -0.009, out / count))
        color = mix(color, scab, 0.9 * fill(out, spot.local, 0.02) * minimum(radius / spot.local.du, 1.0))
        hole = out / count + 0.005 + maximum(0.012 - blade.from_veins, 0.0)
    return color, hole


def _chewed(blade: Blade, tissue: Tissue, seed: Value, amount: Value) -> Field:
    """The distance to where caterpillars have eaten in from the margin, short of the midrib."""
    # They follow the side veins inward, so they leave no islands.
    hunger = line_noise(blade.mesh.v, 0.35, scramble(seed, -5)) - 0.85 + amount * random(seed, -6, 0.2, 1.0)
    depth = minimum(0.3 * hunger, 0.05) + 0.025 * abs(blade.mottle) + 0.002 * tissue.grit
    return maximum(blade.from_margin - depth, 0.05 - abs(blade.at.u), 0.1 - amount)


def leaf_skin(
    blade: Blade,
    seed: Value,
    base: RGB,
    edge: RGB,
    *,
    venules: Value = 0.5,
    grain: Value = 0.3,
    blemishes: Value = 0.0,
    withering: Value = 0.0,
) -> Surface:
    """A leaf's face, coloured `base` and fading to `edge` at the margin. The amounts run from 0 to 1.

    `blemishes` spots it, and cuts holes and bites in its `alpha`. `withering` turns it yellow, then brown.
    """
    tissue = tissue_of(blade, seed, venules, grain)
    bite = _chewed(blade, tissue, seed, blemishes)
    # A leaf dies from its margin and its wounds, and last along its veins.
    scorch = exp2(-55 * maximum(blade.from_margin, 0.0)) * clamp(blade.drift * 3 - 0.7 + 0.9 * blade.mottle)
    uneven = 0.2 * blade.drift + 0.05 * blade.mottle + 0.05 * tissue.patchwork + 0.16 * (tissue.quilt - 0.8)
    uneven += random(seed, -8, -0.2, 0.4) * (blade.at.v - 0.5)
    age = (
        1.25 * withering + uneven * minimum(4 * withering, 1.0) + scorch * (3.2 * blemishes + 0.6 * withering)
    )
    color, dead = _withered(_living(blade, tissue, base, edge), blade, tissue, seed, age)

    pale = mix(_vein_color(base), color * 1.2, 0.85 * smoothstep(0.15, 0.5, maximum(age, 1.25 * withering)))
    color = mix(
        color, mix(pale, color * 0.25, dead), 0.85 * tissue.net + 0.14 * clamp(1 - blade.from_veins * 70)
    )
    color = mix(color, mix(pale * 1.1, color * 0.5 + _TAN * 0.65, dead), 0.9 * blade.veins)
    color, hole = _spotted(color, blade, tissue, seed, blemishes)
    color = mix(
        color, mix(_SCAR, _TAN, 0.4 + blade.mottle), smoothstep(0.009, 0.003, bite - 0.006 * blade.mottle)
    )
    rim = smoothstep(0.005, 0, blade.from_margin - 0.004 * blade.mottle)
    color = mix(color, warm(edge, 0.1) * 0.6, 0.6 * rim * (1 - dead))

    crumple = when(withering > 0.2, facets(blade.at, 5, 2, scramble(seed, -7)) * (withering - 0.2), 0.0)
    return Surface(
        height=blade.form + tissue.relief + 0.4 * crumple,
        albedo=color * (1 + (0.12 + 0.2 * grain) * tissue.grit + 0.09 * tissue.patchwork),
        roughness=0.52 + 0.07 * blade.mottle + 0.08 * tissue.grit + 0.25 * clamp(age) + 0.1 * tissue.net,
        alpha=fill(-minimum(bite, hole), blade.at),
    )


def leaf_stalk(blade: Surface, at: UV, base: RGB, length: Value, half_width: Value) -> Surface:
    """`blade` on a stalk that ends at the origin and starts, thicker and browner, `length` above it."""
    back = clamp(-at.v / maximum(length, 1e-3))
    width = half_width * (0.8 + 0.2 * back + 0.5 * back**6) * smoothstep(0.1, -0.01, at.v)
    pale, fibres = _vein_color(base), noise(at, (170, 14), 0)
    round_ = dome(1 - abs(at.u) / (width + 1e-4))
    stalk = Surface(
        height=0.3 + 3 * width * round_,
        albedo=mix(pale, warm(pale, 0.5) * 0.35, clamp(back * back + 0.4 * fibres)) * (1 + 0.3 * fibres),
        roughness=0.5,
        alpha=stroke(at.u, width, at) * fill(-length - at.v, at),
    )
    return when((abs(at.u) < 1.5 * half_width + at.footprint) & (at.v < 0.1), overlay(blade, stalk), blade)
