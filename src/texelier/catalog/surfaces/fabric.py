from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.field import (
    PI,
    RGB,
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
    fill,
    fractal,
    grid,
    noise,
    own_place,
    spots,
    stroke,
    visibility,
    warp,
    wave,
    whole,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class _Weave(NamedTuple):
    repeat: int
    warp_on_top: Callable[[Field, Field], Field]
    """At a column and row."""
    warp_share: float = 0.5


_RAW = RGB(1.22, 0.98, 0.56)
_WEAVES = {
    "plain": _Weave(2, lambda column, row: fract((column + row) * 0.5) < 0.25),
    "twill": _Weave(4, lambda column, row: fract((column + row) * 0.25) < 0.4),
    "satin": _Weave(5, lambda column, row: fract((2 * column + row + 0.5) * 0.2) > 0.2, 0.8),
    "basket": _Weave(4, lambda column, row: fract((floor(column * 0.5) + floor(row * 0.5)) * 0.5) < 0.25),
}


class Fabric(SurfaceRecipe):
    """Woven cloth: uneven, twisted yarns passing over and under, with stray fibres."""

    revision = 2
    tags = param.tags("cloth textile weave cotton")

    seed: int = param.seed(29)
    feature_size: float = param.feature_size(
        "1.5mm", "Spacing of the threads.", count=lambda p: p.thread_count
    )
    weave: Literal["plain", "twill", "satin", "basket"] = param.choice("plain", "The order of the crossings.")
    thread_count: int = param.integer(
        24, 8, 64, "Threads across the tile, snapped to the weave's repeat.", limit=(2, 1024)
    )
    thread_width: float = param.number(
        0.85, 0.3, 0.98, "A thread's width, as a share of its spacing.", limit=(0.1, 1)
    )
    weave_contrast: float = param.number(0.6, 0, 1, "How far threads rise and dip at the crossings.")
    fuzz: float = param.number(0.35, 0, 1, "From smooth, even thread to hairy, lumpy yarn.")
    stripes_warp: float = param.number(
        0.0, 0, 1, "The share of vertical threads in the stripe colour.", added=True
    )
    stripes_weft: float = param.number(
        0.0, 0, 1, "The same for horizontal threads. Both give a check.", added=True
    )
    stripe_repeat: int = param.integer(
        24, 4, 24, "Threads from one stripe to the next.", limit=(2, 1024), added=True
    )
    tartan: float = param.number(
        0.0, 0, 1, "How far the stripes break up into lines of mixed widths.", added=True
    )
    color_warp: Color = param.color(0.55, 0.36, 0.24, "Colour of the vertical threads.")
    color_weft: Color = param.color(0.62, 0.44, 0.3, "Colour of the horizontal threads.")
    color_stripe: Color = param.color(0.03, 0.05, 0.12, "Colour of the stripes.", added=True)
    normal_strength: float = param.normal_strength(3.0)

    presets = {
        "burlap": {
            "thread_count": 28,
            "thread_width": 0.62,
            "fuzz": 0.95,
            "color_warp": (0.46, 0.33, 0.17),
            "color_weft": (0.52, 0.39, 0.22),
        },
        "denim": {
            "weave": "twill",
            "thread_count": 64,
            "thread_width": 0.95,
            "fuzz": 0.5,
            "color_warp": (0.02, 0.042, 0.11),
            "color_weft": (0.1, 0.16, 0.28),
        },
        "silk": {
            "weave": "satin",
            "thread_count": 60,
            "thread_width": 0.98,
            "weave_contrast": 0.7,
            "fuzz": 0.0,
            "color_warp": (0.42, 0.025, 0.05),
            "color_weft": (0.3, 0.02, 0.04),
        },
        "tweed": {
            "tile": "240mm",
            "weave": "twill",
            "fuzz": 1.0,
            "thread_width": 0.97,
            "color_warp": "#3c3a38",
            "color_weft": "#a09a90",
        },
        "gingham": {
            "tile": "144mm",
            "feature_size": "0.6mm",
            "fuzz": 0.15,
            "thread_width": 0.98,
            "stripes_warp": 0.5,
            "stripes_weft": 0.5,
            "stripe_repeat": 40,
            "color_warp": "#f4f2ee",
            "color_weft": "#f4f2ee",
            "color_stripe": "#d01c24",
        },
        "tartan": {
            "tile": "240mm",
            "feature_size": "1mm",
            "weave": "twill",
            "thread_width": 0.98,
            "stripes_warp": 0.45,
            "stripes_weft": 0.45,
            "stripe_repeat": 80,
            "tartan": 0.8,
            "color_warp": "#a81820",
            "color_weft": "#a81820",
            "color_stripe": "#14241e",
        },
        "ticking": {
            "tile": "144mm",
            "feature_size": "0.8mm",
            "weave": "twill",
            "fuzz": 0.2,
            "thread_width": 0.98,
            "stripes_warp": 0.4,
            "stripe_repeat": 30,
            "tartan": 0.4,
            "color_warp": "#ece8dc",
            "color_weft": "#dcd8cc",
            "color_stripe": "#1c2c54",
        },
        "upholstery": {
            "tile": "240mm",
            "fuzz": 0.7,
            "thread_width": 0.95,
            "color_warp": "#4c5c78",
            "color_weft": "#66748c",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        weave, count = _WEAVES[p.weave], p.thread_count
        # No loom keeps an even tension.
        slack = warp(uv, (0.1 + 0.55 * p.fuzz) / count, p.seed, count / 9, 3, gain=0.5)
        loom = grid(slack, count, weave.repeat).at
        upright = _spun(p, loom, p.seed + 1, _dyed(p, loom, p.color_warp, p.stripes_warp), weave.warp_on_top)
        across = loom.swapped()
        dye = _dyed(p, across, p.color_weft, p.stripes_weft)
        level = _spun(p, across, p.seed + 2, dye, lambda row, column: ~weave.warp_on_top(column, row))
        cloth = mix(
            _from_afar(p, weave, upright, level), _woven(p, upright, level), visibility(1.6 * loom.footprint)
        )
        cloth = _napped(p, cloth, loom, mix(upright.dye, level.dye, 0.5))
        return replace(_lustrous(p, cloth), height_scale=p.normal_strength * 0.16 / count)


class _Yarn(NamedTuple):
    height: Value
    color: RGB
    dye: RGB
    """Its colour without the single fibres."""
    cover: Value
    lift: Value
    """From 0 where it passes under to 1 where it passes over."""


def _dyed(p: Inputs, loom: UV, ground: RGB, share: Field) -> RGB:
    """Stripes are whole threads of another colour, mirrored about the middle of each repeat."""
    rate = whole(loom.period[0] / p.stripe_repeat) / loom.period[0]
    thread = mix(loom.u, floor(loom.u) + 0.5, visibility(1.6 * loom.du))
    from_middle = 2 * abs(fract(thread * rate) - 0.5)
    from_middle += p.tartan * 0.6 * wave(from_middle * (1.5 + 3.5 * from_middle), 10 * rate * loom.du)
    blur = 2 * rate * loom.du * (1 - visibility(1.6 * loom.du)) + 1e-3
    striped = mix(share, clamp(0.5 + (share - from_middle) / blur), visibility(blur))
    return when(share > 0, mix(ground, p.color_stripe, striped), ground)


def _spun(p: Inputs, loom: UV, seed: Field, dye: RGB, on_top: Callable[[Field, Field], Field]) -> _Yarn:
    """The threads that run along v. `loom` is in thread spacings."""
    column, row = floor(loom.u), floor(loom.v - 0.5)
    thread = scramble(seed, column)
    lift = mix(
        to_float(on_top(column, row)), to_float(on_top(column, row + 1)), smoothstep(0, 1, loom.v - 0.5 - row)
    )
    # Yarn swells into slubs and thins again, and strays wherever its neighbours leave it room.
    own = own_place(loom.at(loom.u * 0, loom.v), thread)
    own = replace(own, du=own.du * 0)
    slub = fractal(own, (1, 0.13), 3, seed, 0.6) + random(thread, 1, -0.25, 0.25)
    stray = noise(own, (1, 0.4), seed + 1)
    half = (
        0.5
        * p.thread_width
        * (
            0.8
            + 0.3 * lift
            - 0.15 * p.fuzz * (1 - lift)
            + 0.15 * (1 - sqrt(p.fuzz)) * (1 - lift)
            + (0.08 + 0.8 * p.fuzz**0.7) * slub
            - 0.25 * p.fuzz * (1 - p.fuzz)
        )
    )
    half = clamp(half, 0.05, 0.54)
    off = loom.u - column - 0.5 - clamp(stray * 1.3, -1, 1) * maximum(0.5 - half, 0)
    side = clamp(off / half, -1, 1)

    # Fibres wind round the yarn, so they cross its face at a slant. Smooth filament is hardly twisted.
    wound = (side + 0.2 * side**3) * half
    frizz = fractal(loom, 5, 2, p.seed + 4, gain=1.3)
    twist = minimum(0.1 + 2.6 * p.fuzz, 1.0)
    # Twist runs into the thin lengths and leaves the slubs soft.
    slant = 2.2 - 1.8 * clamp(slub, -0.6, 0.7)
    turn = (slant * wound + 0.8 * twist * stray + 0.12 * sqrt(p.fuzz) * frizz) / twist
    twisted = replace(own.shifted(wound, turn), dv=2.4 * loom.footprint / twist)
    fibre = fractal(twisted, (1, 2.2 * twist), 3, seed + 2, gain=1.25)
    ply = noise(twisted, (0.6, 1.5 * twist), seed + 3)
    round_ = sqrt(1 - 0.85 * side * side)
    # Some lengths take the dye better than others, and raw fibre shows through in a hairy yarn.
    dye = mix(dye, _RAW * dye.luminance, sqrt(p.fuzz) * clamp(2 * dye.luminance, 0, 0.7) * clamp(0.8 + ply))
    bars = fractal(loom, (0.12, 0.015), 3, seed + 4, 1.1)
    dye *= exp2((0.24 + 0.3 * p.fuzz) * (bars + 0.9 * slub * visibility(loom.du)))
    color = dye * exp2((0.6 + 0.35 * sqrt(p.fuzz)) * (fibre + 0.4 * ply) + 0.7 * sqrt(p.fuzz) * frizz)
    return _Yarn(
        height=0.32
        + (0.25 + 0.35 * twist) * p.weave_contrast * (lift - 0.4)
        + (0.1 + 0.2 * twist) * round_
        + (0.015 + 0.06 * p.fuzz) * (fibre + 1.3 * ply + 0.4 * frizz),
        color=color * (0.3 + 0.5 * round_ + 0.4 * lift),
        dye=dye,
        cover=fill(
            abs(off) - half - (0.02 + 0.25 * p.fuzz) * (fibre + 0.6 * ply + 0.5 * frizz),
            loom,
            0.2 * p.fuzz,
        ),
        lift=lift,
    )


def _gap(p: Inputs, upright: _Yarn, level: _Yarn) -> RGB:
    """Fluff half fills the holes between hairy yarns."""
    color: RGB = (upright.dye + level.dye) * (0.04 + 0.08 * p.fuzz)
    return color


def _woven(p: Inputs, upright: _Yarn, level: _Yarn) -> Surface:
    def face(yarn: _Yarn) -> Surface:
        return Surface(height=yarn.height, albedo=yarn.color, roughness=0.0)

    above = smoothstep(-0.04, 0.04, to_float(upright.lift) - level.lift)
    under, over = mix((upright, level), (level, upright), above)
    hole = Surface(height=0.1, albedo=_gap(p, upright, level), roughness=0.0)
    return mix(mix(hole, face(under), under.cover), face(over), over.cover)


def _from_afar(p: Inputs, weave: _Weave, upright: _Yarn, level: _Yarn) -> Surface:
    """The mean over a repeat, for texels too large to show the threads."""
    open_ = (1 - 0.93 * p.thread_width) ** 2
    color = mix(level.dye, upright.dye, 0.5 + (weave.warp_share - 0.5) * p.thread_width**2)
    return Surface(
        height=0.65 - 0.55 * open_, albedo=mix(color * 1.05, _gap(p, upright, level), open_), roughness=0.0
    )


def _napped(p: Inputs, cloth: Surface, loom: UV, dye: RGB) -> Surface:
    """Loose fibres curl across the weave, and handling leaves the cloth rumpled and unevenly faded."""

    def add_hairs(layer: Field, total: Field) -> Field:
        key, size = scramble(p.seed, layer), 5 * exp2(-0.28 * layer)
        hair = spots(own_place(loom, key), 1 / size, key, 0.1)
        at = hair.local.rotated(random(hair.id, 0, 0, PI))
        curl = at.v + at.u * at.u * (random(hair.id, 1, -2.5, 2.5) + at.u * random(hair.id, 2, -9, 9))
        line = (
            stroke(curl, 0.018 / size, at) * smoothstep(0.45, 0.3, at.radius) * random(hair.id, 4, 0.6, 1.2)
        )
        # Most are pale. The few that count as negative are dark lint and husk.
        chance = random(hair.id, 3)
        return when(chance < 2.8 * p.fuzz, total + select(chance < 0.16 * p.fuzz, -line, line), total)

    seen = visibility(loom.footprint)
    hairs = when(seen * p.fuzz > 0, loop(8, add_hairs, 0.0) * seen, 0.0)
    hair, lint = clamp(hairs), clamp(-hairs)
    rumple = fractal(loom, 0.03, 4, p.seed + 3, gain=0.85)
    grime = sqrt(p.fuzz) * smoothstep(0, 0.7, 0.5 * (0.7 - cloth.height) - rumple)
    return Surface(
        height=mix(cloth.height + 0.1 * rumple, 0.95, 0.3 * hair),
        albedo=mix(cloth.albedo, dye * 1.7 + 0.03, 0.85 * hair)
        * (0.6 + 0.35 * minimum(*dye))
        * exp2(0.1 * rumple - 0.42 * grime - 1.5 * lint),
        roughness=0.56 + 0.42 * p.fuzz**0.3 - 0.16 * cloth.height + 0.05 * rumple,
    )


def _lustrous(p: Inputs, cloth: Surface) -> Surface:
    """Fibres catch the light at a glance. The long, smooth floats of a satin also draw it out sideways."""
    glint = mix(mix(p.color_warp, p.color_weft, 0.5), RGB(1, 1, 1), 0.12) * (0.9 - 0.4 * p.fuzz)
    floats = 0.85 * (1 - p.fuzz) if p.weave == "satin" else None
    return replace(cloth, sheen=glint, sheen_roughness=0.3 + 0.4 * p.fuzz, anisotropy=floats)
