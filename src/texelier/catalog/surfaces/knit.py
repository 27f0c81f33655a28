from dataclasses import replace

from texelier.field import (
    PI,
    UV,
    Field,
    clamp,
    exp2,
    fract,
    loop,
    maximum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import fractal, grid, noise, own_place, saturate, spots, stroke, visibility, warp, wave
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Knit(SurfaceRecipe):
    """Knitted yarn in columns of V-shaped stitches, plain, ribbed or striped."""

    seed: int = param.seed(11)
    stitches: int = param.integer(14, 6, 64, "Stitches across the classic tile.", limit=256)
    ribbing: float = param.number(0, 0, 1, "How far every other pair of columns sinks.")
    stripes: float = param.number(0, 0, 1, "Share of the rows that are knitted in the accent colour.")
    stripe_rows: int = param.integer(
        12, 2, 32, "Rows in one repeat of the stripes.", limit=500, needs="stripes"
    )
    heather: float = param.number(0.3, 0, 1, "Light and dark fibres spun into the yarn.")
    color_yarn: Color = param.color("#a0968a", "Colour of the yarn.")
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
        at = warp(grid(uv, (p.stitches, p.stitches * 4 / 3), repeat).at, 0.15, p.seed + 1, 0.45, 1)
        knitted = _ribbed(p, _napped(p, _looped(p, at), at), at)
        return replace(
            knitted,
            height_scale=p.normal_strength * 0.25 / p.stitches,
            sheen=saturate(p.color_yarn, 0.6) * 0.6,
            sheen_roughness=0.7,
        )


def _looped(p: Inputs, at: UV) -> Surface:
    """The two legs of a loop rise from its point, and tuck behind those of the row above."""
    seen = visibility(2.4 * at.footprint)
    fuzz = noise(at, 13, p.seed + 4)
    slack = noise(at, 1.1, p.seed + 6)
    offset = fract(at.u + 0.04 * slack + 0.025 * fuzz) - 0.5
    side = abs(offset)
    row = at.v + (1.9 * (side - 0.25) + 0.12 * slack + 0.05 * fuzz) * visibility(at.footprint)
    across, along = 4 * side - 1, 2 * fract(row) - 1
    leg = sqrt(maximum((1 - 0.5 * across**2 - 0.5 * across**4) * (1 - along**2), 0.0) + 0.16) - 0.76
    plump = leg * seen * (1 + 0.5 * slack) - 0.14 * wave(at.u, at.du)

    # The yarn twists one way throughout, so its plies stand upright on one leg and lie over on the other.
    turn = row + 0.9 * offset * clamp(6 - 12 * side) + 0.3 * side + 0.3 * slack
    plies = wave(2 * turn, 4 * at.footprint) * clamp(0.7 + leg)
    twisted = replace(at.at(at.u, turn), dv=1.4 * at.dv)
    fibres = fractal(twisted, (1.6, 4.5), 2, p.seed + 2, gain=1.4)
    spun = noise(at, (0.2, 0.9), p.seed + 3) + 0.4 * noise(at, 0.06, p.seed + 5)
    color = mix(p.color_yarn, p.color_accent, _stripe(p, at, row))
    return Surface(
        height=0.62 + 0.3 * plump + 0.018 * plies + 0.018 * fibres + 0.007 * fuzz + 0.1 * (spun + slack),
        albedo=color
        * exp2(0.95 * plump + 0.1 * plies + 0.5 * fibres + 0.45 * fuzz + p.heather * (spun + 0.5 * fibres)),
        roughness=0.92 - 0.1 * plump + 0.06 * fuzz,
        occlusion=clamp(0.97 + 0.45 * plump),
    )


def _napped(p: Inputs, knitted: Surface, at: UV) -> Surface:
    """Loose fibres curl over the stitches and bridge the gaps between them."""

    def add_hairs(layer: Field, total: Field) -> Field:
        key, size = scramble(p.seed, layer), 1.2 * exp2(-0.5 * layer)
        hair = spots(own_place(at, key), 1 / size, key, 0.1)
        along = hair.local.rotated(random(hair.id, 0, 0, PI))
        curl = along.v + along.u**2 * (random(hair.id, 1, -2, 2) + along.u * random(hair.id, 2, -7, 7))
        return total + stroke(curl, 0.011 / size, along) * smoothstep(0.45, 0.3, along.radius)

    seen = visibility(3 * at.footprint)
    hair = when(seen > 0, clamp(loop(3, add_hairs, 0.0)) * seen, 0.0)
    return replace(
        knitted,
        height=mix(knitted.height, 0.85, 0.25 * hair),
        albedo=mix(knitted.albedo, knitted.albedo * 1.3 + p.color_yarn * 0.25, hair),
        occlusion=mix(knitted.occlusion, 1, hair),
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
