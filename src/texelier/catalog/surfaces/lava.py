from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    maximum,
    mix,
    power,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import (
    cracks,
    dome,
    facets,
    fill,
    fractal,
    noise,
    own_place,
    pores,
    ridged,
    vary,
    warm,
    warp,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Lava(SurfaceRecipe):
    """Rough basalt plates adrift on molten rock, parted by glowing cracks."""

    revision = 2
    tags = param.tags("magma molten volcano")

    seed: int = param.seed(666)
    plate_scale: float = param.number(6.0, 3, 12, "Plates across the tile.", limit=(1, 100), label="Plates")
    crack_width: float = param.number(
        0.14, 0.02, 0.3, "Width of the cracks, as a share of a plate.", limit=(0, 0.6)
    )
    glow_falloff: float = param.number(
        1.6,
        0.5,
        4,
        "Higher keeps the glow to the middle of the cracks.",
        limit=(0.2, 10),
        needs="emissive_intensity",
    )
    color_crust: Color = param.color(0.08, 0.07, 0.07, "Colour of the cooled rock.")
    color_glow: Color = param.color(1.0, 0.45, 0.06, "Colour of the melt. It deepens as it cools.")
    emissive_intensity: float = param.number(1.0, 0, 4, "Brightness of the glow.", limit=100)
    normal_strength: float = param.normal_strength(4.0)
    feature_size: float = param.feature_size(
        "30cm", "Width of a plate of crust.", count=lambda p: p.plate_scale
    )

    presets = {
        "molten": {"plate_scale": 7, "crack_width": 0.28, "glow_falloff": 1.4, "emissive_intensity": 2.5},
        "cooling": {
            "plate_scale": 4,
            "crack_width": 0.05,
            "glow_falloff": 2.6,
            "color_glow": (1.0, 0.25, 0.03),
        },
        "arcane": {
            "seed": 5,
            "crack_width": 0.09,
            "color_crust": (0.05, 0.055, 0.08),
            "color_glow": (0.12, 0.6, 1.0),
        },
        "field": {"tile": "6m", "crack_width": 0.07, "glow_falloff": 2.0},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        flow = warp(uv, (0.55 / p.plate_scale, 0.3 / p.plate_scale), p.seed, p.plate_scale * 0.5, 2, gain=0.4)
        raft = _torn_apart(p, flow)
        skin = _dragged_skin(p, uv, flow, raft)
        crust, melt = _basalt(p, uv, raft, skin), _melt(p, flow, raft, skin)
        height, albedo, roughness, heat = when(raft.molten > 0, mix(crust, melt, raft.molten), crust)
        glow = when(heat > 0.08, _incandescence(p, heat), RGB(0, 0, 0))
        return Surface(
            height=height,
            albedo=albedo + glow * 0.08,
            roughness=roughness,
            emissive=glow,
            emissive_intensity=p.emissive_intensity,
            height_scale=p.normal_strength * 0.05 / p.plate_scale,
            piece=select(raft.molten < 0.5, raft.id, 0),
        )


class _Raft(NamedTuple):
    id: Field
    inside: Field
    """The distance in from the open melt, in plates."""
    molten: Field
    current: Field
    """0 in still backwaters, and 1 midstream."""


class _Skin(NamedTuple):
    ropy: Field
    """1 where it folded, and 0 where it broke up into clinker."""
    folds: Field
    rubble: Field
    grit: Field


class _Rock(NamedTuple):
    height: Value
    albedo: RGB
    roughness: Value
    heat: Value


def _torn_apart(p: Inputs, flow: UV) -> _Raft:
    """The current pulls the crust into rafts, which shrink and melt toward midstream."""
    count = p.plate_scale
    course = fractal(flow, (count * 0.34, count * 0.15), 3, scramble(p.seed, 1), gain=0.33)
    current = smoothstep(0.42, -0.05, abs(course - 0.12))
    width = p.crack_width * (0.35 + 3.2 * current**4)
    rift = cracks(flow, (count * 1.75, count * 1.15), p.seed, width, 0.66 + 0.34 * current, jaggedness=0.85)
    # Midstream, some rafts have foundered.
    sunk = smoothstep(0.55, 1.0, current) * smoothstep(0.45, 0.9, random(rift.id, 2)) * 1.6 * p.crack_width
    inside = rift.distance * count - sunk
    return _Raft(rift.id, inside, maximum(rift.mask, fill(inside / count, flow) * clamp(sunk * 50)), current)


def _dragged_skin(p: Inputs, uv: UV, flow: UV, raft: _Raft) -> _Skin:
    """While it was soft the skin rucked up into ropes, which sag downstream in festoons."""
    count, own = p.plate_scale, own_place(flow, raft.id)
    rubble = facets(uv, count * 4, 4, scramble(p.seed, 2), gain=0.62)
    lobe = noise(own, (count * 1.1, count * 0.4), scramble(p.seed, 3))
    festooned = own.shifted(0, (0.018 * rubble - 0.9 * sqrt(lobe * lobe + 0.01)) / count)
    folds = -ridged(festooned, (count * 0.8, count * 5), 2, scramble(p.seed, 4), gain=0.45)
    ropy = smoothstep(0.25, 0.55, random(raft.id) + 0.6 * lobe + 0.3 * rubble)
    return _Skin(ropy, folds, rubble, fractal(uv, count * 36, 2, scramble(p.seed, 5), gain=0.8))


def _basalt(p: Inputs, uv: UV, raft: _Raft, skin: _Skin) -> _Rock:
    """A silvery glaze that spalls off the black froth under it. Young rock is still red in its creases."""
    spalled = smoothstep(0.02, -0.04, skin.rubble + 0.3 * skin.grit + 0.7 * skin.ropy - 0.35)
    vesicle = pores(uv.shifted(skin.grit * 0.008 / p.plate_scale, 0), p.plate_scale * 13, p.seed, spalled)
    relief = mix(0.3 * skin.rubble, 0.16 * skin.folds + 0.05 * skin.rubble, skin.ropy)
    top = 0.62 + random(raft.id, 1, -0.09, 0.09) - 0.22 * raft.current + relief
    top += (0.008 + 0.025 * spalled) * skin.grit - 0.02 * spalled - 0.04 * vesicle
    color = vary(p.color_crust * 0.36, raft.id, 0.25, 0.04)
    color = warm(color, 0.2 * spalled * (0.5 + skin.rubble) - 0.1) * exp2(
        (0.4 + 1.2 * spalled) * skin.grit + 2.5 * relief - 0.7 * spalled - 1.5 * vesicle
    )
    bank = 1 / (1 + maximum(raft.inside, 0.0) / (0.025 + p.crack_width * (0.1 + 1.2 * raft.current))) ** 2
    crease = smoothstep(-0.01, -0.13, relief + 0.02 * skin.grit)
    heat = bank * (0.2 + 0.1 * raft.current + 0.06 * skin.grit) + crease * (0.25 * bank + 0.24 * raft.current)
    height = mix(0.18, top, dome(raft.inside * 16 + 0.03))
    return _Rock(height, color * (1 - 0.6 * bank), 0.52 + 0.4 * spalled + 0.15 * skin.grit, heat)


def _melt(p: Inputs, flow: UV, raft: _Raft, skin: _Skin) -> _Rock:
    """It chills as it is bared. The current draws the dark film out in threads and tears it at the banks."""
    count, offshore = p.plate_scale, maximum(-raft.inside, 0.0)
    drawn = flow.shifted((0.012 * skin.rubble + 0.25 * offshore) / count, 0)
    threads = fractal(drawn, (count * 7, count * 0.9), 4, scramble(p.seed, 6), gain=0.75)
    film = smoothstep(-0.55, 0.45, threads + 0.3 * skin.grit + 0.25 * skin.rubble) * clamp(
        0.45 + offshore * 12
    )
    heat = (0.55 + 0.42 * offshore / (offshore + 0.015) + 0.1 * skin.rubble) * (1 - 0.72 * film)
    return _Rock(0.16 + 0.025 * film, p.color_crust * 0.2, 0.5 + 0.2 * film, heat)


def _incandescence(p: Inputs, heat: Value) -> RGB:
    """As with any hot body, the weaker channels die first: yellow, orange, deep red, black."""
    heat = power(maximum(heat, 0.0), (p.glow_falloff / 1.6) ** 0.7)
    deepen = 0.9 / (0.08 + heat * heat * (0.75 + 0.55 * heat * heat))
    return RGB(*(power(channel, deepen) for channel in p.color_glow)) * clamp(heat * 1.35) ** 3
