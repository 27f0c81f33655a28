from dataclasses import replace

from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    exp2,
    fract,
    hypot,
    maximum,
    minimum,
    mix,
    smoothstep,
    when,
)
from texelier.patterns import (
    cells,
    clouds,
    dome,
    fill,
    fractal,
    grid,
    noise,
    ridged,
    saturate,
    stroke,
    visibility,
    warp,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_PEBBLES = 56
"""Across the classic tile. Heights are worked out in pebbles too."""


class Leather(SurfaceRecipe):
    """Tanned hide with a pebbled grain and creases, plain or quilted."""

    seed: int = param.seed(8)
    grain: float = param.number(0.7, 0, 1, "Depth of the pebbled grain.")
    creases: float = param.number(0.35, 0, 1, "Wrinkles from flexing.")
    wear: float = param.number(0.15, 0, 1, "How much dye has rubbed off.")
    gloss: float = param.number(0.55, 0, 1, "From suede, with its nap, to patent leather.")
    padding: float = param.number(0, 0, 1, "How far quilted diamonds swell. 0 is a plain hide.")
    diamonds: float = param.number(2, 0.5, 6, "Diamonds across the classic tile.", needs="padding")
    tufting: float = param.number(
        0, 0, 1, "From stitched seams to folds between deep buttons.", needs="padding"
    )
    color_dye: Color = param.color("#5e3a26", "Colour of the leather.")
    color_thread: Color = param.color("#b0a490", "Colour of the stitches.", needs="padding")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("2.5mm", "Width of a pebble of the grain.", count=_PEBBLES)

    revision = 2
    tags = param.tags(
        "hide skin upholstery brown",
        chesterfield="tufted buttoned sofa",
        quilted="diamond stitched",
    )
    presets = {
        "black": {"tile": "25cm", "wear": 0.03, "creases": 0.2, "color_dye": "#262628"},
        "suede": {"tile": "30cm", "grain": 0.05, "creases": 0.15, "gloss": 0, "color_dye": "#a47c50"},
        "quilted": {"tile": "35cm", "padding": 0.5, "wear": 0.05, "color_dye": "#30343f"},
        "chesterfield": {
            "tile": "56cm", "padding": 1, "diamonds": 1, "tufting": 1, "grain": 0.4, "wear": 0.35,
            "gloss": 0.7, "color_dye": "#58201c",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        hide = uv.rescaled(_PEBBLES)
        patina = clouds(hide, 0.035, 6, p.seed + 1, gain=0.75)
        leather = _napped(p, _worn(p, _tanned(p, hide, patina), hide, patina), hide)
        leather = when(p.padding > 0, _quilted(p, leather, uv, patina), leather)
        depth = 0.6 + 9 * p.padding / p.diamonds
        return replace(
            leather,
            height=(leather.height + 0.35) / depth,
            height_scale=p.normal_strength * 0.5 * depth / _PEBBLES,
            sheen=saturate(p.color_dye, 0.6) * 2 * (1 - p.gloss) ** 3,
            sheen_roughness=0.6,
        )


def _tanned(p: Inputs, hide: UV, patina: Field) -> Surface:
    """The skin shrinks into pebbles as it is tumbled. Dye pools in the furrows between them."""
    pebble = cells(warp(hide, 0.45, p.seed + 2, 0.45, 2), (1, 1.15), p.seed, jitter=0.85, rounding=0.12)
    furrow = mix(
        0.4,
        smoothstep(0.26 + 0.5 * hide.footprint, -0.25 * hide.footprint, pebble.edge),
        visibility(1.2 * hide.footprint),
    )
    furrow = (furrow - 0.4) * p.grain * (1 + 0.8 * noise(hide, 0.4, p.seed + 3))
    follicles = fractal(hide, 3.5, 2, p.seed + 4, gain=0.9)
    lumps = fractal(hide, 0.16, 3, p.seed + 5, gain=0.7)
    return Surface(
        height=-0.07 * furrow + 0.01 * follicles + (0.04 + 0.3 * p.grain) * lumps,
        albedo=p.color_dye * exp2(0.25 * patina - 0.4 * furrow + 0.12 * follicles + 0.08 * lumps),
        roughness=mix(0.9, 0.12, p.gloss) + 0.14 * furrow + 0.08 * patina,
    )


def _worn(p: Inputs, leather: Surface, hide: UV, patina: Field) -> Surface:
    """Creases run in two directions. Dye cracks along them, and rubs off whatever stands highest."""
    bent = warp(hide, 3.5, p.seed + 6, 0.05, 3)
    folds = maximum(
        ridged(bent, (0.03, 0.13), 3, p.seed + 7, 0.7), ridged(bent, (0.12, 0.04), 3, p.seed + 8, 0.7) - 0.1
    )
    crease = p.creases * smoothstep(0.2, 0.65, folds) ** 2 * clamp(0.7 + patina)
    rubbed = p.wear * clamp(0.6 * smoothstep(-0.5, 1.1, patina + 5 * leather.height) + 1.5 * crease)
    bare = saturate(p.color_dye, 0.85) * 1.9 + RGB(0.05, 0.035, 0.02)
    return replace(
        leather,
        height=leather.height - 0.2 * crease,
        albedo=mix(leather.albedo * exp2(-0.4 * crease), bare, rubbed),
        roughness=mix(leather.roughness, 0.8, rubbed),
    )


def _napped(p: Inputs, leather: Surface, hide: UV) -> Surface:
    """Suede is lighter where a hand has brushed its nap the other way."""
    brushed = clouds(warp(hide, 6, p.seed + 9, 0.04), (0.05, 0.09), 6, p.seed + 10, gain=0.8)
    napped = replace(leather, albedo=leather.albedo * exp2(brushed * 1.3 * clamp(0.4 - p.gloss)))
    return when(p.gloss < 0.4, napped, leather)


def _quilted(p: Inputs, leather: Surface, uv: UV, patina: Field) -> Surface:
    """Stuffing swells between two sets of slanting seams, and the hide puckers where it is pulled down."""
    at = grid(uv, p.diamonds).at
    seams = UV(fract(at.u + at.v + 0.5) - 0.5, fract(at.u - at.v + 0.5) - 0.5, *(1.4 * at.footprint,) * 2)
    across, along = minimum(abs(seams.u), abs(seams.v)), maximum(abs(seams.u), abs(seams.v))
    crossing = hypot(seams.u, seams.v)
    pillow = (1 - (1 - 2 * abs(seams.u)) ** 2.5) * (1 - (1 - 2 * abs(seams.v)) ** 2.5)
    pucker = wave(seams.angle * (8 / TAU) + patina, seams.footprint * 8) * smoothstep(0.4, 0.1, crossing)
    swell = (
        mix(pillow, 0.35 * pillow + 0.65 * smoothstep(0, 0.6, crossing), p.tufting)
        + 0.025 * pucker * pillow**0.3
    )
    button = fill(crossing - 0.085, seams) * smoothstep(0.3, 0.6, p.tufting)
    swell = mix(swell, 0.06 + 0.12 * dome(1 - crossing / 0.085), button)
    dashes = clamp(0.75 + 1.5 * wave(along * 16, seams.footprint * 16))
    stitch = stroke(across, 0.011, seams) * dashes * (1 - smoothstep(0.4, 0.8, p.tufting)) * (1 - button)
    dirt = maximum(
        stroke(across, 0.02, seams, 0.05) * (1 - button),
        stroke(crossing - 0.095, 0.015, seams, 0.03) * p.tufting,
    )
    return replace(
        leather,
        height=leather.height + swell * 9 * p.padding / p.diamonds + 0.1 * stitch,
        albedo=mix(leather.albedo * exp2(p.wear * (swell - 0.6) - dirt), p.color_thread, stitch),
        roughness=mix(leather.roughness, 0.85, stitch),
    )
