from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    cos,
    exp2,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    sin,
    smoothstep,
    sqrt,
)
from texelier.patterns import Drawn, Strewn, facets, fractal, heap, noise, own_place, pebble, strew, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_ANGULARITY = {"euclidean": 0.72, "manhattan": 0.88, "chebyshev": 1.0}
_SHEETS = 12


class Gravel(SurfaceRecipe):
    """Loose, graded stones heaped on one another, with grit between them."""

    revision = 2
    tags = param.tags("pebbles stones path ground")

    seed: int = param.seed(23)
    scale: float = param.number(20.0, 4, 64, "Stones across the tile.", limit=400, label="Stones")
    metric: Literal["euclidean", "manhattan", "chebyshev"] = param.choice(
        "euclidean", "The stones' shape: worn, broken or freshly crushed."
    )
    jitter: float = param.number(0.9, 0, 1, "How freely the stones lie. 0 sets them on grids.")
    roundness: float = param.number(1.6, 0.2, 4, "Higher makes the stones plumper and smoother.")
    size_variance: float = param.number(0.45, 0, 1, "How much the stones differ in size.")
    cell_variance: float = param.number(
        0.13, 0, 0.5, "How much the stones differ in colour.", limit=1, label="Colour variance"
    )
    fines_level: float = param.number(0.55, 0, 1, "How high the grit fills the gaps.", label="Grit level")
    grain_scale: float = param.number(
        60.0, 8, 128, "Frequency of the grit and of the stones' grain.", limit=1000, label="Grain"
    )
    color_stone: Color = param.color(0.4, 0.38, 0.35, "Colour of the lighter stones.")
    color_dark: Color = param.color(0.17, 0.16, 0.15, "Colour of the darker stones.")
    color_fines: Color = param.color(0.26, 0.24, 0.21, "Colour of the grit.")
    normal_strength: float = param.normal_strength(2.5)
    feature_size: float = param.feature_size("25mm", "Width of a typical stone.", count=lambda p: p.scale)

    presets = {
        "river": {
            "scale": 11.0,
            "roundness": 4.0,
            "cell_variance": 0.3,
            "fines_level": 0.35,
            "color_stone": (0.42, 0.37, 0.3),
            "color_dark": (0.1, 0.105, 0.11),
            "color_fines": (0.2, 0.16, 0.11),
        },
        "ballast": {
            "scale": 14.0,
            "metric": "chebyshev",
            "roundness": 1.0,
            "size_variance": 0.25,
            "cell_variance": 0.06,
            "fines_level": 0.1,
            "color_stone": (0.27, 0.28, 0.3),
            "color_dark": (0.11, 0.115, 0.13),
            "weathering": {"crevice_dirt": {"amount": 0.5, "color": (0.11, 0.06, 0.03)}},
        },
        "path": {
            "scale": 34.0,
            "size_variance": 0.8,
            "fines_level": 0.9,
            "color_stone": (0.6, 0.5, 0.35),
            "color_dark": (0.3, 0.21, 0.12),
            "color_fines": (0.45, 0.35, 0.22),
        },
        "chippings": {
            "tile": "1.2m",
            "metric": "chebyshev",
            "color_stone": "#e6dcc4",
            "color_dark": "#bfb092",
            "color_fines": "#c9b994",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        bed = _bed(p, uv)
        stones, sky = _heaped(p, uv, bed)
        stones = _grained(p, uv, _dusted(p, stones, bed, sky), bed)
        return _merged(p, uv, stones, bed)


class _Bed(NamedTuple):
    grit: Surface
    drift: Field
    """Signed, and several stones wide: where the fines have collected."""
    chipping: Field
    """Signed, and finer than a stone: what has been knocked off their outlines."""


def _wear(p: Inputs) -> Field:
    return smoothstep(1.6, 4, p.roundness)


def _bed(p: Inputs, uv: UV) -> _Bed:
    """Sand and rock flour, which lie deeper in some places than in others."""
    drift = fractal(uv, p.scale / 10, 2, p.seed + 1, gain=0.9)
    chipping = noise(uv, p.scale * 3, p.seed + 2)
    grit = Surface(
        height=0.04 + p.fines_level * (0.4 + 0.25 * drift) + 0.03 * chipping,
        albedo=warm(p.color_fines, 0.05) * 0.9,
        roughness=0.96,
        height_scale=p.normal_strength * 0.62 / p.scale,
        piece=0,
    )
    return _Bed(grit, drift, chipping)


def _heaped(p: Inputs, uv: UV, bed: _Bed) -> tuple[Surface, Field]:
    """Shaking brings a few large stones to the top, and lets the many small ones down."""
    angularity = _ANGULARITY[p.metric] * (1 - 0.75 * _wear(p))
    sway = noise(uv, p.scale / 5, p.seed + 3) * (1.3 * p.jitter / p.scale)

    def place(sheet: Field) -> Strewn:
        depth = sheet * (1 / (_SHEETS - 1))
        count = p.scale * 0.66 * exp2(p.size_variance * (4.9 * depth - 1.1))
        share = minimum(0.16 + 0.2 * sheet, 1)
        smallest = 0.72 - 0.4 * p.size_variance
        # Each sheet sways its own way, so that neither its rows nor the sway shows.
        jostled = uv.shifted(sway * cos(2.4 * sheet + 0.8), sway * sin(2.4 * sheet + 0.8))
        return strew(jostled, count, scramble(p.seed, sheet), share, smallest=smallest, jitter=p.jitter)

    def draw(sheet: Field, piece: Strewn) -> Drawn[Surface]:
        roughen = 0.17 * bed.chipping * (1 - 0.8 * _wear(p))
        broken = minimum(angularity * random(piece.id, 5, 0.95, 1.7), 1)
        shape = pebble(piece, broken, roughen=roughen, plumpness=0.8 + 0.16 * p.roundness)
        bulk = minimum(piece.radius * p.scale, 1.1) * 0.24
        height = 0.73 - sheet * (0.56 / _SHEETS) + bulk * shape.crown
        showing = clamp((height - bed.grit.height) * 40 + 0.5)
        coat = replace(
            bed.grit,
            height=height,
            albedo=_mineral(p, piece),
            roughness=random(piece.id, 7, 0.5, 0.85),
            piece=piece.id,
        )
        return Drawn(coat, shape.cover * showing, 0.72 * shape.shade * showing)

    return heap(_SHEETS, place, draw, bed.grit)


def _mineral(p: Inputs, piece: Strewn) -> RGB:
    """Most stones are of one rock. A few are quartz, basalt or rusty, and any may be paler at one end."""
    spread, kind, hue = sqrt(p.cell_variance), random(piece.id, 1, -1, 1), random(piece.id, 2, -1, 1)
    color = mix(p.color_dark, p.color_stone, 0.55 + 0.45 * kind + 0.25 * hue * piece.local.v)
    color = warm(color, spread * (0.1 + 0.16 * hue + 0.5 * maximum(hue, 0.0) ** 6 + 0.1 * piece.local.u))
    return color * exp2(spread * 2 * kind**7)


def _dusted(p: Inputs, stones: Surface, bed: _Bed, sky: Field) -> Surface:
    """Dust clings to the stones that lie low in the grit, and the gaps between them stay damp."""
    low = smoothstep(0.45, 0, stones.height - bed.grit.height + 0.25 * bed.chipping)
    dust = clamp(0.3 * low + 0.05 * p.fines_level + 0.25 * bed.drift)
    color = mix(stones.albedo, bed.grit.albedo * 1.2, dust) * (0.15 + 0.85 * sky)
    return replace(stones, albedo=color, roughness=mix(stones.roughness, 0.96, dust), occlusion=sky)


def _grained(p: Inputs, uv: UV, stones: Surface, bed: _Bed) -> Surface:
    """Each stone has broken faces of its own, and is speckled, blotched or plain."""
    stone = 0 if stones.piece is None else stones.piece
    own = own_place(uv, stone)
    faces = facets(own, p.scale * 2.7, 2, p.seed + 4, gain=0.75)
    crystals = noise(own, p.grain_scale * 4.7, p.seed + 5)
    sandy = smoothstep(0.04, 0, stones.height - bed.grit.height)
    speckle, blotch = 0.3 + maximum(random(stone, 3) ** 2, sandy), random(stone, 4, -1, 1)
    # A fresh break steps down from the weathered skin, and is another colour.
    fresh = clamp((0.1 - faces + 0.15 * crystals) / (0.03 + 2 * p.scale * uv.footprint), -0.5, 0.5)
    relief = random(stone, 6, 0.04, 0.12) * faces - 0.014 * fresh + 0.009 * speckle * crystals
    return replace(
        stones,
        height=stones.height + relief * (1 - 0.88 * _wear(p)) + 0.015 * sandy * crystals,
        albedo=warm(stones.albedo, 0.07 * fresh * blotch)
        * exp2(speckle * crystals + blotch * (0.7 * faces - 0.3 * fresh)),
        roughness=stones.roughness + 0.15 * crystals + 0.1 * blotch - 0.2 * _wear(p),
    )


def _merged(p: Inputs, uv: UV, stones: Surface, bed: _Bed) -> Surface:
    """Stones too small for the texels merge into their average."""
    color = mix(mix(p.color_dark, p.color_stone, 0.55), bed.grit.albedo * 1.25, 0.38) * (
        0.81 + 0.08 * bed.drift
    )
    average = replace(bed.grit, height=0.52 + 0.05 * bed.drift, albedo=color, roughness=0.85, occlusion=0.65)
    return mix(average, stones, clamp(1.12 - 0.95 * p.scale * uv.footprint))
