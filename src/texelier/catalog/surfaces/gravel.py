from typing import Literal

from texelier.catalog.parts.scattered import Coat, Drawn, Strewn, heap, stone, strew
from texelier.field import UV, Field, clamp, exp2, minimum, mix, smoothstep
from texelier.patterns import fractal, noise, warm, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_ANGULARITY = {"euclidean": 0.5, "manhattan": 0.8, "chebyshev": 1.0}
_SHEETS = 13


class Gravel(SurfaceRecipe):
    """Loose, graded stones heaped on one another, with grit between them."""

    seed: int = param.seed(23)
    scale: float = param.number(20.0, 4, 64, "Stones across the tile.")
    metric: Literal["euclidean", "manhattan", "chebyshev"] = param.choice(
        "euclidean", "The stones' shape: worn, broken or freshly crushed."
    )
    jitter: float = param.number(0.9, 0, 1, "How freely the stones lie. 0 sets them on grids.")
    roundness: float = param.number(1.6, 0.2, 4, "Higher makes the stones plumper and smoother.")
    size_variance: float = param.number(0.45, 0, 1, "How much the stones differ in size.")
    cell_variance: float = param.number(0.13, 0, 0.5, "How much the stones differ in colour.")
    fines_level: float = param.number(0.55, 0, 1, "How high the grit fills the gaps.")
    grain_scale: float = param.number(60.0, 8, 128, "Frequency of the grit and of the stones' grain.")
    color_stone: Color = param.color(0.4, 0.38, 0.35, "Colour of the lighter stones.")
    color_dark: Color = param.color(0.17, 0.16, 0.15, "Colour of the darker stones.")
    color_fines: Color = param.color(0.26, 0.24, 0.21, "Colour of the grit.")
    normal_strength: float = param.normal_strength(2.5)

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
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed = p.seed
        lumps = fractal(uv, p.scale * 2.2, 2, seed + 1, gain=0.6)
        mottle = noise(uv, p.scale * 6, seed + 2)
        grain = fractal(uv, p.grain_scale * 3.5, 2, seed + 3, gain=0.9)
        drift = noise(uv, p.scale / 4, seed + 4)
        wear = smoothstep(1.6, 4, p.roundness)
        angularity = _ANGULARITY[p.metric] * (1 - wear * (1.5 - _ANGULARITY[p.metric]))
        spread = p.cell_variance**0.5
        grit_level = 0.04 + p.fines_level * (0.42 + 0.2 * drift) + 0.01 * lumps
        grit = p.color_fines * exp2(0.9 * grain + 0.3 * mottle - 0.3)

        def place(sheet: Field) -> Strewn:
            # Shaking brings the large stones to the top, and lets the small ones down.
            depth = sheet * (1 / (_SHEETS - 1))
            count = p.scale * 0.62 * exp2(p.size_variance * (3.2 * depth * depth + depth - 0.5))
            share = minimum(0.3 + 0.16 * sheet, 1)
            return strew(uv, count, seed * 31 + sheet, share, 0.75 - 0.4 * p.size_variance, p.jitter)

        def draw(sheet: Field, piece: Strewn) -> Drawn[Coat]:
            shape = stone(piece, angularity, 0.09 * lumps * (1 - 0.8 * wear), 0.75 + 0.16 * p.roundness)
            # Each stone takes its own blend of the shared noises, so that no pattern runs on to the next.
            skin = lumps * piece.trait(16) + mottle * piece.trait(17)
            bulk = minimum(piece.radius * p.scale, 1) * 0.21
            height = 0.78 - sheet * (0.68 / _SHEETS) + bulk * shape.crown
            height += (0.02 * lumps * piece.trait(17) + 0.004 * mottle + 0.006 * grain) * (1 - 0.85 * wear)
            kind, hue = piece.trait(18), piece.trait(19)
            color = mix(p.color_dark, p.color_stone, clamp(0.55 + 0.7 * kind))
            color = warm(color, spread * (0.42 * hue * abs(hue) + 0.08 + 0.2 * skin))
            color *= exp2(spread * 1.8 * kind**5 + 0.5 * skin + grain * (0.45 + piece.trait(26, 0.3)))
            buried = smoothstep(0.1, 0, height - grit_level)
            coat = Coat(
                height, mix(color, grit, 0.6 * buried), 0.76 + 0.12 * hue + 0.15 * buried - 0.2 * wear
            )
            showing = clamp((height - grit_level) * 60 + 0.5)
            return Drawn(coat, shape.cover * showing, 0.7 * shape.shade * showing)

        coat, sky = heap(
            _SHEETS, place, draw, Coat(grit_level + 0.018 * grain + 0.015 * mottle, grit, 0.96), broad=True
        )
        return Surface(
            # What lies under a stone dips away from it.
            height=coat.height * (0.88 + 0.12 * sky),
            albedo=coat.albedo * (0.35 + 0.65 * sky),
            roughness=coat.roughness,
            occlusion=sky,
            height_scale=p.normal_strength * 0.8 / whole(p.scale),
        )
