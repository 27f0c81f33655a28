from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import bedded
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    exp,
    exp2,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import (
    Drawn,
    Strewn,
    box,
    cells,
    facets,
    fractal,
    heap,
    lay,
    noise,
    own_place,
    patches,
    pebble,
    pores,
    smooth_min,
    strew,
    stroke,
    terraces,
    tilt,
    vary,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Cobblestone(SurfaceRecipe):
    """Rounded, foot-worn stones bedded in gritty mud."""

    seed: int = param.seed(7)
    scale: float = param.number(
        6.0, 2, 14, "Stones across the classic tile.", limit=(1, 256), label="Stones across"
    )
    gap_width: float = param.number(0.12, 0.01, 0.3, "Mud between stones, as a share of their spacing.")
    cell_variance: float = param.number(0.2, 0, 1, "How much the stones differ in colour.")
    roundness: float = param.number(
        1.2, 0.3, 2.5, "Low is domed, and high is worn flat on top.", label="Flatness"
    )
    moss: float = param.number(0.1, 0, 1, "Share of the mud that moss has covered.")
    color_stone: Color = param.color(0.46, 0.43, 0.4, "Colour of the stones.")
    color_mud: Color = param.color(0.22, 0.18, 0.14, "Colour of the mud.")
    stones: Literal["cobbles", "setts"] = param.choice(
        "cobbles", "Round river stones, or squared ones in rows.", added=True
    )
    normal_strength: float = param.normal_strength(5.0)
    feature_size: float = param.feature_size("12cm", "Spacing of the stones.", count=lambda p: p.scale)

    revision = 2
    tags = param.tags("cobble paving street stone", setts="granite", overgrown="moss")
    presets = {
        "river": {
            "scale": 11,
            "gap_width": 0.07,
            "roundness": 0.5,
            "moss": 0,
            "cell_variance": 0.7,
            "color_stone": (0.55, 0.47, 0.38),
            "color_mud": (0.3, 0.25, 0.18),
        },
        "basalt": {
            "scale": 8,
            "gap_width": 0.05,
            "roundness": 2.2,
            "moss": 0,
            "cell_variance": 0.08,
            "color_stone": (0.17, 0.18, 0.2),
            "color_mud": (0.42, 0.36, 0.27),
        },
        "mossy": {
            "scale": 7,
            "gap_width": 0.16,
            "color_stone": (0.38, 0.38, 0.34),
            "moss": 0.75,
            "weathering": {"crevice_dirt": {"amount": 0.6, "color": (0.04, 0.07, 0.015), "gravity": 0}},
        },
        "setts": {
            "tile": "1.8m", "stones": "setts", "gap_width": 0.1, "roundness": 2.2, "cell_variance": 0.12,
            "moss": 0.03, "color_stone": "#b4b4b4",
        },
        "overgrown": {
            "tile": "1.5m", "feature_size": "15cm", "stones": "setts", "gap_width": 0.26, "roundness": 1.8,
            "moss": 0.9, "color_stone": "#bcb8a0",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        stone = _setts(p, uv) if p.stones == "setts" else _cobbles(p, uv)
        # Lengths from here on are in stone spacings.
        street = uv.rescaled(p.scale)
        face = own_place(street, stone.id)
        grain = _Grain(
            face,
            ruts=fractal(street, 0.25, 3, p.seed + 1, gain=0.7),
            broken=facets(face, 2, 4, p.seed + 2, gain=0.52),
            skin=fractal(face, 10, 2, p.seed + 3, gain=0.8),
            sand=fractal(street, 36, 2, p.seed + 4, gain=1.25),
        )
        knocked = random(stone.id, 3, 0.5, 1.2) * (0.06 * grain.broken + 0.008 * grain.skin)
        inside = stone.edge - p.gap_width * random(stone.id, 1, 0.25, 0.6) + 0.055 + knocked
        worn = _worn(p, stone, inside, grain)
        mud = when(worn.height < 0.64, _mud(p, street, grain, inside), replace(worn, height=-1))
        # A stone goes on under the mud, which finds its own shoreline and leaves a film above it.
        film = smoothstep(
            0.62, 0.35, worn.height + 0.2 * (grain.skin + grain.sand + grain.broken) - 0.2 * grain.ruts
        )
        dusty = replace(
            worn, albedo=p.color_mud * exp2(0.6 * grain.sand + 0.6 * grain.ruts - 0.75), roughness=0.95
        )
        return bedded(mix(worn, dusty, 0.8 * film), mud, inside, stone.local)


class _Stone(NamedTuple):
    id: Field
    local: UV
    edge: Field


class _Grain(NamedTuple):
    """Signed noise, from coarse to fine. `face` is where the stone lay in its rock."""

    face: UV
    ruts: Field
    broken: Field
    skin: Field
    sand: Field


def _cobbles(p: Inputs, uv: UV) -> _Stone:
    """River stones, packed as they fit. Where no large one did, the paviour set two small ones."""
    laid = warp(uv, 0.22 / p.scale, p.seed, p.scale * 0.6, 2, gain=0.4)
    place = cells(laid, p.scale, p.seed, 0.9, size_variance=0.9, rounding=0.21)
    across = place.local.rotated(random(place.id, 0, 0, TAU)).u + random(place.id, 1, 0, 0.15)
    halves = _Stone(scramble(place.id, across > 0), place.local, smooth_min(place.edge, abs(across), 0.12))
    return select(random(place.id, 2) < 0.25, halves, _Stone(place.id, place.local, place.edge))


def _setts(p: Inputs, uv: UV) -> _Stone:
    """Roughly squared stones, in rows that were laid by eye."""
    laid = warp(uv, 0.07 / p.scale, p.seed, p.scale * 0.7, 2)
    sett = lay(laid, "running", p.scale, p.seed, aspect=1.25, stagger=1, irregularity=0.6)
    local = sett.local.scaled(p.scale)
    askew = local.rotated(random(sett.id, 0, -0.06, 0.06))
    squared = -box(askew, sett.half_width * p.scale, sett.half_height * p.scale, 0.17)
    return _Stone(sett.id, local, smooth_min(squared, sett.edge * p.scale, 0.03))


def _worn(p: Inputs, stone: _Stone, inside: Field, grain: _Grain) -> Surface:
    """Some stones keep the faces that they broke with. Wheels grind and polish whatever stands proud."""
    # A stone is sheer on one side and slopes away on another.
    steep = exp2(random(stone.id, 2, -0.5, 0.5) + tilt(stone.local, stone.id + 1, 2) + 0.7 * grain.broken)
    depth = maximum(inside, 0.0) * (2.2 + 2 * p.roundness) * steep
    swell = 1 - exp(-depth)
    split = smoothstep(0.4, 0.65, random(stone.id, 3)) * smoothstep(0.3, 1.2, p.roundness)
    crown = mix(sqrt(swell * (2 - swell) + 0.01) - 0.1, minimum(2.4 * depth, 0.36 + 0.62 * depth, 0.9), split)
    battered = 0.12 + 1.5 * random(stone.id, 3) ** 1.5
    spalls = terraces(2.4 * grain.broken + 0.25 * grain.skin, 0.1, 10 * stone.local.footprint)
    sunk = 0.2 * smoothstep(0.82, 1, random(stone.id, 4))
    top = random(stone.id, 5, 0.74, 0.9) - sunk + tilt(stone.local, stone.id, 0.36)
    top += battered * (0.07 * grain.broken + 0.03 * spalls + 0.005 * grain.skin + 0.007 * grain.sand)
    ragged = grain.face.shifted(0.04 * grain.skin, 0.015 * grain.sand)
    pit = pores(ragged, 9, p.seed + 5, 0.8 * random(stone.id, 11) ** 5 * exp2(-3 * grain.broken))
    polish = smoothstep(0.55, 0.85, crown * top + 0.2 * grain.skin) * (1.05 - 0.5 * battered)
    return Surface(
        height=crown * top - 0.03 * pit,
        albedo=_rock(p, stone, grain) * exp2(battered * (0.7 * grain.broken - 0.22 * spalls) - pit),
        roughness=0.8 - 0.5 * polish + 0.1 * grain.skin,
        height_scale=p.normal_strength * 0.095 / p.scale,
        piece=stone.id,
    )


def _rock(p: Inputs, stone: _Stone, grain: _Grain) -> RGB:
    """A river brings speckled granite, banded gneiss and plain basalt. Some keep a weathered rind."""
    spread = p.cell_variance**0.5
    color = vary(warm(p.color_stone, 0.03) * 0.52, stone.id, 1.45 * spread, 0.17 * spread)
    kind = random(stone.id, 7)
    crystals = smoothstep(0.1, 0.4, grain.sand) - 1.3 * smoothstep(
        -0.15, -0.45, grain.sand + 0.4 * grain.skin
    )
    bedding = stone.local.rotated(random(stone.id, 8, 0, TAU)).shifted(
        0.08 * grain.broken + 0.02 * grain.skin, 0
    )
    bands = noise(own_place(bedding.scaled(1 / 8), stone.id), (90, 10), p.seed + 6) * smoothstep(0.4, 0, kind)
    vein = stroke(bedding.u - 0.1, maximum(0.005 + 0.014 * grain.skin, 0), bedding) * (
        random(stone.id, 9) < 0.18
    )
    tone = (
        (0.04 + 0.6 * kind**4) * crystals + 0.8 * bands + (0.16 + 0.2 * kind) * grain.skin + 0.2 * grain.sand
    )
    rind = smoothstep(
        0, 0.15, grain.broken - 0.4 * grain.skin - 0.2 * grain.sand + random(stone.id, 10, -0.5, 0.2)
    )
    color = warm(color, 0.07 * rind + 0.08 * kind * grain.skin) * exp2(tone - 0.35 * rind)
    return mix(color, p.color_stone, 0.6 * vein)


def _mud(p: Inputs, street: UV, grain: _Grain, inside: Field) -> Surface:
    """Packed earth, banked against the stones. It is damp where it lies low, and moss follows the damp."""
    clods = fractal(street, 3, 3, p.seed + 7, gain=0.8)
    damp = patches(-grain.ruts - 0.3 * clods, 0.45, 0.5)
    bank = smoothstep(-0.13, 0.04, inside) * clamp(0.6 + 0.4 * clods + grain.ruts)
    gritty = smoothstep(-0.3, 0.2, grain.ruts - 0.6 * clods)
    earth = Surface(
        height=0.29 + 0.14 * grain.ruts + 0.06 * clods + 0.12 * bank + (0.02 + 0.014 * gritty) * grain.sand,
        albedo=p.color_mud
        * exp2((0.9 + 0.5 * gritty) * grain.sand + 0.3 * clods + 0.2 * bank - 0.7 * damp - 0.38),
        roughness=0.96 - 0.2 * damp,
    )

    def place(sheet: Field) -> Strewn:
        return strew(street, 4 * exp2(1.1 * sheet), scramble(p.seed, sheet), 0.4 + 0.15 * sheet, smallest=0.3)

    def draw(_: Field, grit: Strewn) -> Drawn[Surface]:
        shape = pebble(grit, 1, roughen=0.2 * grain.sand)
        color = vary(mix(p.color_stone * 0.55, earth.albedo, 0.5), grit.id, 0.9, 0.1)
        height = earth.height + 0.7 * grit.radius * shape.crown
        return Drawn(
            Surface(height=height, albedo=color, roughness=0.8),
            shape.cover * grit.sharpness * smoothstep(0.25, 0.4, gritty + 0.3 * shape.crown),
        )

    strewn, _ = heap(3, place, draw, earth)
    moss = patches(0.4 * clods - 0.8 * grain.ruts + 0.2 * grain.sand, 0.9 * p.moss, 0.35)
    green = mix(RGB(0.06, 0.05, 0.02), RGB(0.056, 0.064, 0.032), moss) * exp2(1.1 * grain.sand + clods)
    return mix(
        strewn, Surface(height=earth.height + 0.06 + 0.025 * grain.sand, albedo=green, roughness=1), moss
    )
