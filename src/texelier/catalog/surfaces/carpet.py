from dataclasses import replace

from texelier.field import UV, Field, clamp, exp2, fract, maximum, mix, random
from texelier.patterns import cells, clouds, fill, grid, noise, saturate, stroke, visibility, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Carpet(SurfaceRecipe):
    """Tufts of yarn, from rows of tight loops to a deep pile, plain or patterned."""

    seed: int = param.seed(9)
    tufts: int = param.integer(80, 16, 192, "Tufts across the classic tile.", limit=1000)
    pile: float = param.number(0.7, 0, 1, "From level loops in rows to long, cut yarn that leans.")
    heather: float = param.number(0.1, 0, 1, "Share of the tufts that take the accent colour at random.")
    shading: float = param.number(0.3, 0, 1, "Light and dark patches, where the pile is brushed two ways.")
    repeats: float = param.number(
        5, 1, 12, "Repeats of the squares or stripes across the classic tile.", limit=100
    )
    squares: float = param.number(0, 0, 0.9, "Width of an accent square, as a share of the repeat.")
    stripes: float = param.number(0, 0, 0.9, "Width of a slanting accent stripe, as a share of the repeat.")
    color_yarn: Color = param.color("#a89c88", "Colour of the yarn.")
    color_accent: Color = param.color("#8c806c", "Colour of flecks, squares and stripes.")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("5mm", "Width of a tuft.", count=lambda p: p.tufts)

    revision = 2
    tags = param.tags("rug floor pile wool", office="loop grey blue", pin_dot="hotel")
    presets = {
        "office": {
            "tile": "60cm", "pile": 0.05, "heather": 0.35, "shading": 0.15, "color_yarn": "#343c4c",
            "color_accent": "#4c5668",
        },
        "pin_dot": {
            "tile": "64cm", "squares": 0.3, "heather": 0, "pile": 0.5, "shading": 0.1,
            "color_yarn": "#bccad8", "color_accent": "#50687c",
        },
        "lattice": {
            "tile": "64cm", "squares": 0.78, "heather": 0, "pile": 0.2, "shading": 0.1,
            "color_yarn": "#d4d4d4", "color_accent": "#848486",
        },
        "striped": {
            "tile": "64cm", "repeats": 1.875, "stripes": 0.5, "heather": 0.03, "color_yarn": "#80bc80",
            "color_accent": "#247c20",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `backing` are in tufts.
        backing = uv.rescaled(p.tufts)
        leaning = warp(backing, 0.08 + 0.5 * p.pile, p.seed + 1, 0.4, 4, 0.7)
        carpet = _brushed(p, _tufted(p, backing, leaning, _design(p, leaning)), backing)
        return replace(
            carpet,
            height_scale=p.normal_strength * (0.3 + 0.3 * p.pile) / p.tufts,
            sheen=saturate(p.color_yarn, 0.6) * 0.6,
            sheen_roughness=0.7,
        )


def _design(p: Inputs, leaning: UV) -> Field:
    """Where the accent yarn is tufted. Its outline frays, because the tufts lean."""
    at = grid(leaning, p.repeats / p.tufts).at
    square = stroke(fract(at.u) - 0.5, p.squares / 2, at) * stroke(fract(at.v) - 0.5, p.squares / 2, at)
    stripe = stroke(fract(at.u - at.v) - 0.5, p.stripes / 2, at.scaled(1.4))
    return mix(maximum(p.squares**2, p.stripes), maximum(square, stripe), visibility(1.5 * at.footprint))


def _tufted(p: Inputs, backing: UV, leaning: UV, design: Field) -> Surface:
    """Each tuft is a dome of twisted fibres, with a shade and a height of its own."""
    tuft = cells(leaning, 1, p.seed, 0.25 + 0.75 * p.pile)
    seen = visibility(1.2 * leaning.footprint)
    # Two tufts mingle where they meet.
    own = (2 * fill(-tuft.edge, leaning, 0.15) - 1) * seen
    flecked = mix(p.heather, random(tuft.id, 1) < p.heather, own)
    crown = (0.2 - tuft.nearest**2) * seen
    length = random(tuft.id, 2, -1, 1) * own
    fibres = clouds(backing, 1.5, 3, p.seed + 2, gain=1.1)
    color = mix(p.color_yarn, p.color_accent, maximum(design, flecked))
    return Surface(
        height=0.55 + 0.2 * crown + 0.03 * p.pile * length + 0.06 * fibres,
        albedo=color * exp2(0.7 * crown + 0.2 * length + 0.7 * fibres),
        roughness=0.9 - 0.2 * crown + 0.08 * fibres,
        occlusion=clamp(0.9 + 0.6 * crown),
    )


def _brushed(p: Inputs, carpet: Surface, backing: UV) -> Surface:
    """Long tufts gather in clumps, and feet lay them over in patches."""
    clumps = noise(backing, 0.22, p.seed + 3) * (0.3 + p.pile)
    lie = clouds(backing, 0.022, 4, p.seed + 4, gain=0.7)
    color = carpet.albedo * exp2(0.6 * p.shading * lie + 0.15 * clumps)
    return replace(carpet, height=carpet.height + 0.31 * clumps + 0.1 * p.shading * lie, albedo=color)
