from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import (
    cracks,
    fill,
    fractal,
    noise,
    own_place,
    pores,
    scratches,
    spots,
    stroke,
    visibility,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_GROUND_COAT = RGB(0.012, 0.014, 0.022)
_RUST = RGB(0.13, 0.045, 0.018)


class Enamel(SurfaceRecipe):
    """A glossy fired coat with orange peel and a few chips, which can be speckled or crazed."""

    revision = 2
    tags = param.tags("glaze porcelain paint metal")

    seed: int = param.seed(17)
    feature_size: float = param.feature_size("60mm", "Spacing of the largest chips.", count=3.4)
    color: Color = param.color(0.62, 0.2, 0.16, "Colour of the coat.")
    color_body: Color = param.color(0.8, 0.78, 0.74, "Colour under the coat, and of the speckles.")
    gloss_roughness: float = param.number(0.18, 0, 1, "How dull the coat is.")
    metallic: float = param.number(0.0, 0, 1, "How metallic the coat is.")
    crackle: float = param.number(0.0, 0, 1, "How far the coat has crazed.")
    crackle_scale: float = param.number(
        26.0, 4, 64, "About how many crazed flakes lie across the tile.", limit=(1, 400), needs="crackle"
    )
    crackle_width: float = param.number(
        0.0025, 0.0005, 0.02, "Width of the cracks, in tile widths.", needs="crackle"
    )
    orange_peel: float = param.number(0.11, 0, 0.4, "Depth of the fine ripple that firing leaves.", limit=1)
    orange_peel_scale: float = param.number(34.0, 4, 80, "Frequency of that ripple.", limit=400)
    chips: float = param.number(0.3, 0, 1, "How much has been knocked off, down to the iron.")
    speckle: float = param.number(0.0, 0, 1, "Flecks in the coat, as on camping ware.")
    normal_strength: float = param.normal_strength(3.5)

    presets = {
        "camping": {"color": (0.025, 0.08, 0.3), "speckle": 0.45, "chips": 0.2},
        "celadon": {
            "color": (0.36, 0.55, 0.45),
            "color_body": (0.09, 0.075, 0.045),
            "gloss_roughness": 0.1,
            "crackle": 0.7,
            "crackle_scale": 18.0,
            "chips": 0.0,
        },
        "stove": {
            "color": (0.8, 0.76, 0.63),
            "color_body": (0.25, 0.3, 0.36),
            "chips": 0.45,
            "orange_peel": 0.05,
            "weathering": {"streaks": {"amount": 0.18, "color": (0.35, 0.18, 0.07), "density": 0.1}},
        },
        "sign": {"tile": "0.6m", "color": "#f0d440", "chips": 0.35},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        glass = _Glass(
            pooling=noise(uv, (4, 3), p.seed),
            peel=noise(uv, p.orange_peel_scale * 1.4, p.seed + 1),
            fine=noise(uv, 160, p.seed + 2),
            use=0.45 * noise(uv, 0.9, p.seed + 3) + 0.9 * fractal(uv, 3.5, 3, p.seed + 4, 0.7),
        )
        coat = _fired(p, glass)
        coat = when(p.speckle > 0, _speckled(p, coat, uv, glass), coat)
        coat = when(p.crackle > 0, _crazed(p, coat, uv, glass), coat)
        coat = when(p.chips > 0, _chipped(p, _scoured(p, coat, uv, glass), uv, glass), coat)
        return replace(coat, height_scale=p.normal_strength * 0.004)


class _Glass(NamedTuple):
    """Signed noises."""

    pooling: Field
    peel: Field
    fine: Field
    use: Field
    """Where it gets knocked and scrubbed."""


class _Blow(NamedTuple):
    """The texel's position from a knock, in radii of the damage."""

    id: Value
    u: Value
    v: Value
    footprint: Value
    square: Value
    """Of the distance."""


def _fired(p: Inputs, glass: _Glass) -> Surface:
    """Molten glass ripples as it sets, is richer where it has run thick, and keeps a few burst bubbles."""
    thick = clamp(0.97 + 0.15 * glass.pooling + 0.06 * glass.peel + 0.06 * glass.fine)
    glaze = p.color * mix(
        RGB(1, 1, 1), p.color * ((0.8 + 0.4 * minimum(*p.color)) / maximum(*p.color, 0.01)), thick
    )
    pinhole = smoothstep(0.9, 1.05, glass.fine + 0.25 * glass.peel)
    ripple = p.orange_peel * 23 / p.orange_peel_scale
    return Surface(
        height=0.62 + 0.3 * glass.pooling + ripple * glass.peel - 0.015 * pinhole,
        albedo=glaze * (0.8 - 0.06 * glass.pooling - 0.5 * pinhole),
        roughness=mix(p.gloss_roughness, 1, clamp(0.03 - 0.05 * glass.pooling) + 0.6 * pinhole),
        metallic=p.metallic,
        clearcoat=(1 - p.gloss_roughness) * (1 - pinhole),
        clearcoat_roughness=0.35 * p.gloss_roughness,
    )


def _speckled(p: Inputs, coat: Surface, uv: UV, glass: _Glass) -> Surface:
    """Grains of pale frit are flicked on before the firing."""
    at = uv.shifted(0.004 * glass.peel + 0.0015 * glass.fine, 0.0015 * glass.fine)

    def add_flecks(layer: Field, total: Field) -> Field:
        key = scramble(p.seed, layer)
        return maximum(total, pores(own_place(at, key), 30 * exp2(0.55 * layer), key, p.speckle))

    return replace(coat, albedo=mix(coat.albedo, p.color_body, 0.9 * loop(5, add_flecks, 0.0)))


def _crazed(p: Inputs, coat: Surface, uv: UV, glass: _Glass) -> Surface:
    """The glass shrinks more than what it lies on. Later cracks end on earlier ones, and stain less."""
    width = p.crackle_width * p.crackle_scale * (0.3 + 0.4 * p.crackle)
    net = cracks(uv, p.crackle_scale, p.seed + 5, width, clamp(0.25 + 1.1 * p.crackle), 0.35)
    line = net.mask * clamp(5 * p.crackle)
    stain = p.crackle * exp2(-14 * p.crackle_scale * maximum(net.distance, 0))
    tint = p.crackle * random(net.id, 1, -0.05, 0.05) * visibility(p.crackle_scale * uv.footprint)
    return replace(
        coat,
        height=coat.height - 0.04 * line,
        albedo=mix(coat.albedo * (1 + tint - 0.2 * stain), p.color_body, line),
        roughness=mix(coat.roughness, 0.8, line),
        metallic=coat.metallic * (1 - line),
    )


def _scoured(p: Inputs, coat: Surface, uv: UV, glass: _Glass) -> Surface:
    """Scrubbing takes the shine off and leaves fine scratches. Hard water dries to a pale rim."""
    used = clamp(3 * p.chips)
    cut = used * scratches(uv, 5, p.seed + 6, 2, 0.0005) * clamp(0.7 + glass.use + glass.fine)
    dull = used * smoothstep(-0.1, 0.9, glass.use + 0.4 * glass.fine)
    tide = -0.3 - glass.use + 0.08 * glass.peel + 0.015 * glass.fine
    scale = (
        used
        * smoothstep(0, 0.015 + 8 * uv.footprint, tide)
        * exp2(-16 * abs(tide))
        * clamp(0.3 + 2 * glass.pooling + glass.fine)
    )
    return replace(
        coat,
        height=coat.height - 0.01 * cut,
        albedo=mix(coat.albedo * (1 - 0.2 * dull), p.color_body, 0.22 * cut + 0.02 * dull + 0.05 * scale),
        roughness=coat.roughness + 0.25 * (cut + dull + scale),
    )


def _chipped(p: Inputs, coat: Surface, uv: UV, glass: _Glass) -> Surface:
    """Knocks come in clusters, a few hard and many light."""
    at = uv.shifted(0.09 * glass.pooling, 0.03 * glass.use)
    knocked = minimum(p.chips * (1 + 2.5 * glass.use), 0.75)

    def keep_nearest(layer: Field, nearest: _Blow) -> _Blow:
        key = scramble(p.seed, layer, 7)
        site = spots(own_place(at, key), 3.4 * exp2(0.95 * layer), key, 0.3)
        force = clamp(knocked * (2.0 - 0.45 * layer) - random(site.id), 1e-6, 1)
        local = site.local.scaled(3 / sqrt(force))
        blow = _Blow(site.id, local.u, local.v, local.footprint, local.u**2 + local.v**2)
        return select(blow.square < nearest.square, blow, nearest)

    blow = loop(4, keep_nearest, _Blow(0, 1.0, 1.0, 1.0, 1.0))
    return when(to_float(blow.square) < 1, _chip(p, coat, blow, glass), coat)


def _chip(p: Inputs, coat: Surface, blow: _Blow, glass: _Glass) -> Surface:
    """A blow bares the black ground coat and rusts the iron. Shells of glass flake off round it."""
    u, v, texel = map(to_float, (blow.u, blow.v, blow.footprint))
    at = UV(u, v, texel, texel).rotated(random(blow.id, 1, 0, TAU))
    reach = at.scaled(1, random(blow.id, 2, 1, 1.9)).radius * (1 + 0.06 * glass.fine)
    # The break is a ring of shells of unequal width and reach, with a cusp where two of them meet.
    around = 6 * fract(at.angle / TAU + 0.012 * glass.fine + 0.06 * at.u)
    shell, bulge = scramble(blow.id, floor(around)), 4 * fract(around) * (1 - fract(around))
    edge = random(shell, 1, 0.3, 0.6) + random(shell, 2, -0.08, 0.1) * bulge + 0.05 * glass.peel
    past = (reach - edge) / (0.02 + 0.35 * random(shell, 3) * sqrt(bulge) * clamp(0.5 + at.v + at.u))
    bare = fill(reach - edge, at)
    flaked = clamp(0.5 + (1 - past) * 0.1 / at.footprint)

    fading = clamp(1 - at.radius)
    crack = stroke(
        minimum(fract(around), 1 - fract(around)) * at.radius, 0.02 * fading * random(shell, 5), at
    )
    seeped = clamp(2.2 * fading * fading * (1 + glass.fine + glass.peel))
    stained = replace(coat, albedo=mix(coat.albedo, _RUST, 0.7 * seeped) * (1 - 0.5 * crack))
    scoop = replace(
        coat,
        height=coat.height - 0.14 * clamp(1.2 - past),
        albedo=mix(coat.albedo * (0.4 + 0.7 * clamp(past)), p.color_body * 0.6, 0.4 * random(shell, 4) ** 2),
        roughness=coat.roughness + 0.1,
    )
    rust = smoothstep(0.45, 0.1, reach + 0.3 * glass.fine + 0.4 * glass.peel + random(blow.id, 3, -0.15, 0.3))
    iron = Surface(
        height=coat.height - 0.15 + 0.03 * glass.fine * rust,
        albedo=mix(_GROUND_COAT, _RUST, rust) * exp2(glass.fine),
        roughness=0.45 + 0.45 * rust,
    )
    return mix(coat, mix(mix(stained, scoop, flaked), iron, bare), visibility(0.5 * at.footprint))
