from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
    floor,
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
    Cell,
    cells,
    facets,
    flakes,
    fractal,
    grid,
    noise,
    own_place,
    patches,
    ramp,
    ridged,
    saturate,
    stroke,
    terraces,
    tilt,
    visibility,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_LICHEN, _ALGAE = RGB(0.28, 0.275, 0.2), RGB(0.85, 0.95, 0.65)


class Bark(SurfaceRecipe):
    """Long, flaking plates of tree bark, split by deep furrows."""

    revision = 2
    tags = param.tags("tree trunk wood")

    seed: int = param.seed(42)
    feature_size: float = param.feature_size(
        "45mm", "Width of a ridge, with its furrow.", count=lambda p: p.scale * p.furrow_scale_u * 2.25
    )
    scale: float = param.number(
        2.0, 0.5, 16, "How fine the whole pattern is.", limit=(0.1, 64), label="Fineness"
    )
    octaves: int = param.integer(6, 1, 12, "Levels of detail in the fibres.", label="Fibre detail")
    warp_octaves: int = param.integer(3, 1, 6, "Levels of detail in their bends.", label="Bend detail")
    warp_u: float = param.number(0.15, 0, 1, "How far the fibres bend sideways.", label="Bend")
    warp_v: float = param.number(0.55, 0, 2, "How far the fibres slide up and down.", label="Slide")
    color_light: Color = param.color(0.45, 0.28, 0.14, "Colour of the ridges.")
    color_dark: Color = param.color(0.09, 0.05, 0.03, "Colour of the furrows.")
    normal_strength: float = param.normal_strength(3.0)
    furrow_multiplier: float = param.number(
        0.78, 0, 1, "From stringy fibres (0) to plates (1).", label="Plates"
    )
    furrow_scale_u: float = param.number(
        2.0, 0.5, 6, "Frequency of the plates across the trunk.", limit=(0.1, 16), label="Plates across"
    )
    furrow_scale_v: float = param.number(
        0.48, 0.05, 1, "Frequency of the plates along the trunk.", limit=6, label="Plates along"
    )
    furrow_shape: float = param.number(
        2.0, 0.1, 2, "The plates' profile: low is flat with narrow furrows.", limit=4
    )
    lichen: float = param.number(0.1, 0, 1, "The share of the ridges under a grey-green crust.")

    presets = {
        "oak": {
            "scale": 2.8,
            "furrow_scale_v": 0.35,
            "lichen": 0.35,
            "color_light": (0.34, 0.27, 0.19),
            "color_dark": (0.05, 0.037, 0.027),
        },
        "pine": {
            "furrow_multiplier": 1.0,
            "furrow_scale_u": 1.4,
            "furrow_shape": 0.9,
            "lichen": 0.0,
            "color_light": (0.54, 0.27, 0.14),
            "color_dark": (0.05, 0.028, 0.02),
        },
        "redwood": {
            "furrow_multiplier": 0.25,
            "furrow_scale_v": 0.15,
            "warp_u": 0.12,
            "warp_v": 0.2,
            "lichen": 0.0,
            "color_light": (0.46, 0.2, 0.1),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        trunk = _grown(p, uv)
        ridge = _parted(p, trunk)
        cork = _shed(p, trunk, ridge)
        bark = _weathered(p, trunk, ridge, cork)
        bark = when(p.lichen > 0, _colonised(p, trunk, ridge, bark), bark)
        return replace(bark, height_scale=p.normal_strength * 0.13 / trunk.size)


class _Trunk(NamedTuple):
    size: Field
    """About how many ridges span the classic tile."""
    bent: UV
    torn: UV
    """As `bent`, with the angular tears that cork makes."""
    broad: Field
    fibre: Field
    crumb: Field
    chip: Cell
    """The small scales that cork breaks into."""


class _Ridge(NamedTuple):
    id: Field
    rise: Field
    """From 0 at the foot of a furrow to 1 on top."""
    block: Field
    """The seed of the length of ridge between two cross cracks."""
    crack: Field


class _Cork(NamedTuple):
    height: Field
    layer: Field
    """Signed: the tint of the layer that lies bare."""
    flake: Field
    chink: Field


def _grown(p: Inputs, uv: UV) -> _Trunk:
    size = p.scale * 4.5
    bent = warp(uv, (p.warp_u * 1.4 / size, p.warp_v * 0.5 / size), p.seed, size * 0.45, p.warp_octaves)
    tear = facets(bent, (size * 1.5, size * 1.3), 4, p.seed + 1, 0.55)
    crumb = fractal(uv, (size * 9, size * 6), 3, p.seed + 2, gain=0.95)
    torn = bent.shifted((0.17 * tear + 0.012 * crumb) / size, 0.1 * tear / size)
    broad = 0.5 * noise(uv, size / 9, p.seed + 3) + 0.85 * fractal(
        bent, (size * 0.7, size * 0.4), 3, p.seed + 4, 0.7
    )
    fibre = ridged(mix(bent, torn, 0.4), (size * 1.6, size * 0.25), p.octaves, p.seed + 5, gain=0.78)
    chip = cells(
        torn.shifted(0, (0.04 * crumb + 0.07 * fibre) / size),
        (size * 2.8, size * 1.9),
        p.seed + 11,
        metric="chebyshev",
    )
    # A tear runs round the scales, so each takes a step to one side.
    step = 0.11 / size * visibility(chip.local.footprint)
    stepped = torn.shifted(random(chip.id, 1, -1, 1) * step, random(chip.id, 2, -1, 1) * step)
    return _Trunk(size, bent, stepped, broad, fibre, crumb, chip)


def _parted(p: Inputs, trunk: _Trunk) -> _Ridge:
    """Dead bark cannot stretch as the trunk swells. It parts into ridges, which then crack across."""
    count = p.scale * p.furrow_scale_u * 2.25, p.scale * p.furrow_scale_v * 2.3
    plate = cells(trunk.torn, count, p.seed + 6, size_variance=0.5)
    # Cells are stretched along the trunk, which would leave the furrows at their ends far too wide.
    endwise = plate.local.v**2 / (plate.nearest**2 + 0.03)
    inside = plate.edge * (1 + 3.5 * endwise**2)

    lengths = grid(own_place(trunk.torn, plate.id), (1, trunk.size * 1.1))
    along = (
        lengths.at.v
        + plate.local.u * random(plate.id, 1, -0.7, 0.7)
        + 0.05 * trunk.fibre
        + 0.03 * trunk.crumb
    )
    index = floor(along)
    here = lengths.id(0, index, plate.id)
    past = along - index - random(here, 1, 0.12, 0.88)
    block = lengths.id(0, index + (past > 0), plate.id)
    crack = stroke(
        past, maximum(random(here, 2, -0.03, 0.035) + 0.04 * trunk.broad, 0), lengths.at.swapped(), 0.015
    )

    # Each block has crumbled back from the furrow by its own amount.
    inside += (
        random(block, 3, -0.035, 0.03) * visibility(3 * plate.local.du)
        + 0.05 * trunk.broad
        + 0.03 * trunk.fibre
    )
    # A texel that is wider than a furrow sees its walls as well as its foot.
    texel = plate.local.du
    rise = clamp(
        (inside + 0.85 * texel * texel / (texel + 0.1)) / (0.07 + 0.1 * p.furrow_shape + 1.4 * texel) + 0.03
    )
    return _Ridge(plate.id, rise, block, crack)


def _shed(p: Inputs, trunk: _Trunk, ridge: _Ridge) -> _Cork:
    """Each year's cork shows as a ledge on a furrow's wall, and the oldest flakes off the top."""
    size, own = trunk.size, own_place(trunk.bent, ridge.id)
    flake = flakes(own, (size * 2, size), 7, p.seed + 7, 1.0)
    peel = facets(own, (size * 2, size), 3, p.seed + 8, 0.6)
    wall = (ridge.rise * (2 - ridge.rise)) ** (0.4 + 0.35 * p.furrow_shape)
    years = (
        5.5 * wall
        + 2 * peel
        + 0.2 * trunk.crumb
        + random(trunk.chip.id, 3) * visibility(trunk.chip.local.footprint)
    )
    per_texel = own.footprint * size * (7 + 25 * (1 - ridge.rise))
    stepped = terraces(years, 0.15, per_texel)
    layer = random(scramble(ridge.block, floor(years)), 0, -1, 1) * visibility(per_texel)
    chink = smoothstep(0.14 + per_texel, 0, years - floor(years)) * visibility(2 * per_texel)
    chink = maximum(
        chink, stroke(trunk.chip.edge, maximum(0.03 + 0.11 * peel + 0.05 * trunk.crumb, 0), trunk.chip.local)
    )
    chink = mix(0.14, chink, visibility(1.5 * trunk.chip.local.footprint))
    lifted = tilt(trunk.chip.local, trunk.chip.id, 0.06) * visibility(trunk.chip.local.footprint)

    # About one block in seven has lost its outer layers.
    top = select(random(ridge.block, 5) < 1 / 7, -0.13, random(ridge.block, 6, -0.04, 0.05))
    plated = (
        0.1 + 0.05 * stepped + wall * (0.36 + top - 0.2 * ridge.crack + lifted - 0.045 * chink) + 0.06 * flake
    )
    stringy = 0.4 + 0.25 * trunk.fibre + 0.15 * trunk.broad + 0.25 * (wall - 0.6)
    height = mix(stringy, plated, p.furrow_multiplier) + 0.015 * trunk.fibre + 0.012 * trunk.crumb
    return _Cork(height, layer + 2 * top, flake, chink)


def _weathered(p: Inputs, trunk: _Trunk, ridge: _Ridge, cork: _Cork) -> Surface:
    """Freshly bared cork is warm and rich. The open air bleaches it, and dirt lodges in the cracks."""
    plated = p.furrow_multiplier
    exposure = (
        0.8 * sqrt(ridge.rise)
        + 0.55 * cork.flake
        + 0.17 * cork.layer
        + 0.25 * trunk.broad
        + 0.15 * trunk.crumb
        - 0.03
    )
    color = ramp(
        exposure,
        (0.05, p.color_dark * 0.45),
        (0.4, saturate(p.color_light, 0.85) * 0.27),
        (0.7, saturate(p.color_light, 0.6) * 0.45),
        (1.15, saturate(p.color_light, 0.4) * 0.72),
    )
    marks = 0.22 * cork.layer - 1.3 * cork.chink - 2 * ridge.crack
    color = warm(color, 0.05 * cork.layer) * exp2(
        0.15 + 0.5 * trunk.crumb + (0.9 - 0.6 * plated) * trunk.fibre + plated * marks
    )
    return Surface(
        height=cork.height,
        albedo=color,
        roughness=0.93 - 0.12 * exposure + 0.06 * trunk.crumb,
        piece=select(ridge.rise > 0.1, ridge.id, 0),
    )


def _colonised(p: Inputs, trunk: _Trunk, ridge: _Ridge, bark: Surface) -> Surface:
    """Algae green the damp side, and lichen spreads over the ridges in crumbly crusts."""
    colony = 0.45 * noise(trunk.bent, trunk.size / 6, p.seed + 9) + 0.7 * fractal(
        trunk.torn, trunk.size, 3, p.seed + 10, 0.9
    )
    green = mix(RGB(1, 1, 1), _ALGAE, sqrt(p.lichen) * smoothstep(-0.2, 0.5, colony - trunk.broad))
    softness = minimum(0.04 + 5 * trunk.size * trunk.bent.footprint, 0.5)
    crust = patches(colony + 0.5 * trunk.crumb, p.lichen, softness) * smoothstep(0.5, 0.9, ridge.rise)
    lichen = warm(_LICHEN, 0.12 * trunk.broad) * exp2(0.8 * trunk.crumb)
    return replace(
        bark, height=bark.height + 0.012 * crust, albedo=mix(bark.albedo * green, lichen, 0.65 * crust)
    )
