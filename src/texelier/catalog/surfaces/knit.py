from dataclasses import replace

from texelier.field import UV, Field, clamp, exp2, fract, maximum, mix, select, sqrt, to_float
from texelier.patterns import fractal, grid, noise, saturate, stroke, visibility, warp, wave
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Knit(SurfaceRecipe):
    """Knitted yarn in columns of V-shaped stitches, plain, ribbed or striped."""

    seed: int = param.seed(11)
    stitches: int = param.integer(20, 6, 64, "Stitches across the classic tile.", limit=256)
    ribbing: float = param.number(0, 0, 1, "How far every other pair of columns sinks.")
    stripes: float = param.number(0, 0, 1, "Share of the rows that are knitted in the accent colour.")
    stripe_rows: int = param.integer(
        12, 2, 32, "Rows in one repeat of the stripes.", limit=500, needs="stripes"
    )
    heather: float = param.number(0.25, 0, 1, "Light and dark fibres spun into the yarn.")
    color_yarn: Color = param.color("#c8bca4", "Colour of the yarn.")
    color_accent: Color = param.color("#28304c", "Colour of the stripes.", needs="stripes")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("5mm", "Width of a stitch.", count=lambda p: p.stitches)

    revision = 2
    tags = param.tags("wool sweater jumper stockinette textile fabric", breton="stripes")
    presets = {
        "ribbed": {"stitches": 40, "ribbing": 0.8, "color_yarn": "#84946c"},
        "breton": {
            "stitches": 84, "feature_size": "2mm", "stripes": 0.4, "stripe_rows": 14, "heather": 0.08,
            "color_yarn": "#ececec",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        repeat = select(p.ribbing > 0, 4.0, 1.0), select(p.stripes > 0, to_float(p.stripe_rows), 1.0)
        # A stitch is wider than it is tall, and no hand keeps an even tension.
        at = warp(grid(uv, (p.stitches, p.stitches * 4 / 3), repeat).at, 0.14, p.seed + 1, 0.3, 2)
        knitted = _ribbed(p, _looped(p, at), at)
        return replace(
            knitted,
            height_scale=p.normal_strength * 0.25 / p.stitches,
            sheen=saturate(p.color_yarn, 0.6) * 0.6,
            sheen_roughness=0.7,
        )


def _looped(p: Inputs, at: UV) -> Surface:
    """The two legs of a loop rise from its point, and tuck behind those of the row above."""
    side = abs(fract(at.u) - 0.5)
    row = at.v + 1.9 * (side - 0.25) * visibility(at.footprint)
    across, along = 4 * side - 1, 2 * fract(row) - 1
    seen = visibility(2.4 * at.footprint)
    leg = sqrt(maximum((1 - across**4) * (1 - along**2), 0.0) + 0.05) - 0.72
    plump = leg * seen - 0.16 * wave(at.u, at.du)
    fibres = fractal(at.at(at.u, row), (1.5, 6), 2, p.seed + 2, gain=0.8)
    spun = fractal(at, (0.12, 0.45), 4, p.seed + 3, gain=1.0)
    fuzz = fractal(at, 9, 2, p.seed + 4, gain=1.0)
    spun += 0.3 * noise(at, 0.04, p.seed + 5)
    color = mix(p.color_yarn, p.color_accent, _stripe(p, at, row))
    return Surface(
        height=0.65 + 0.4 * plump + 0.025 * fibres + 0.12 * spun,
        albedo=color * exp2(0.7 * plump + 0.3 * (fibres + fuzz) + 1.2 * p.heather * spun),
        roughness=0.88 - 0.15 * plump + 0.06 * fuzz,
        occlusion=clamp(0.95 + 0.6 * plump),
    )


def _stripe(p: Inputs, at: UV, row: Field) -> Field:
    """Yarn is changed between rows, so a stripe's edge has the teeth of the stitches."""
    half = 0.5 * p.stripes * p.stripe_rows
    from_middle = (fract((row - half) / p.stripe_rows + 0.5) - 0.5) * p.stripe_rows
    return mix(p.stripes, stroke(from_middle, half, at), visibility(2 * at.dv / p.stripe_rows))


def _ribbed(p: Inputs, knitted: Surface, at: UV) -> Surface:
    """Purled columns draw back between the knitted ones."""
    sunk = p.ribbing * clamp(0.5 + wave((at.u - 1) / 4, at.du / 4))
    return replace(
        knitted, height=knitted.height * (1 - 0.75 * sunk), albedo=knitted.albedo * exp2(-0.6 * sunk)
    )
