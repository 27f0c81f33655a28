from dataclasses import replace

from texelier.field import RGB, UV, Field, clamp, exp2, fract, mix, smoothstep, when
from texelier.patterns import (
    circle,
    clouds,
    fill,
    fractal,
    grid,
    patches,
    pores,
    saturate,
    scratches,
    visibility,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Plastic(SurfaceRecipe):
    """Moulded plastic or rubber: smooth, stippled or studded, new or scuffed."""

    seed: int = param.seed(12)
    gloss: float = param.number(0.7, 0, 1, "From dull rubber to a polished moulding.")
    stipple: float = param.number(0.3, 0, 1, "Depth of the fine texture that the mould leaves.")
    studs: int = param.integer(0, 0, 16, "Raised discs across the classic tile.", limit=200)
    flecks: float = param.number(0, 0, 1, "Granules of another colour, as in recycled rubber.")
    scratches: float = param.number(0.15, 0, 1, "Fine scratches.")
    scuffs: float = param.number(0, 0, 1, "Pale streaks, where things were dragged over it.")
    grime: float = param.number(0.1, 0, 1, "Greasy smudges and dust.")
    color_body: Color = param.color("#2c94dc", "Colour of the plastic.")
    color_fleck: Color = param.color("#909498", "Colour of the granules.", needs="flecks")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("4mm", "Width of a bump of the stipple.", count=80)

    revision = 2
    tags = param.tags(
        "polymer vinyl moulded toy",
        rubber="gym floor",
        studded_rubber="coin mat floor",
        scuffed="worn scratched",
    )
    presets = {
        "dirty": {"gloss": 0.5, "scratches": 0.6, "scuffs": 0.12, "grime": 0.8, "color_body": "#8c8c8c"},
        "scuffed": {"scratches": 0.8, "scuffs": 0.7, "grime": 0.3, "color_body": "#181c28"},
        "rubber": {"gloss": 0.1, "stipple": 0.7, "flecks": 0.6, "scratches": 0, "color_body": "#1c1e20"},
        "studded_rubber": {"gloss": 0.3, "studs": 10, "grime": 0.5, "color_body": "#2c2c2e"},
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        cloud = clouds(uv, 3, 6, p.seed + 1, gain=0.7)
        plastic = _moulded(p, uv, cloud)
        plastic = when(p.studs > 0, _studded(p, plastic, uv), plastic)
        plastic = when(p.flecks > 0, _flecked(p, plastic, uv), plastic)
        return replace(_handled(p, plastic, uv, cloud), height_scale=p.normal_strength * 0.003)


def _moulded(p: Inputs, uv: UV, cloud: Field) -> Surface:
    """It takes the mould's etched texture, and sinks a little as it cools."""
    etched = fractal(uv, 40, 3, p.seed + 2, gain=0.6) * p.stipple
    sink = fractal(uv, 4, 2, p.seed + 3)
    return Surface(
        height=0.3 + 0.07 * etched + 0.1 * sink,
        albedo=p.color_body * exp2(0.03 * cloud + 0.08 * etched),
        roughness=mix(0.9, 0.08, p.gloss) - 0.1 * etched,
    )


def _studded(p: Inputs, plastic: Surface, uv: UV) -> Surface:
    """Dust stays between the studs, and shoes polish their tops."""
    at = grid(uv, p.studs).at
    local = at.at(fract(at.u) - 0.5, fract(at.v) - 0.5)
    stud = mix(0.36, fill(circle(local, 0.34), local, 0.06), visibility(1.5 * at.footprint))
    color = mix(plastic.albedo, RGB(0.2, 0.19, 0.17), 0.15 * p.grime * (1 - stud))
    return replace(
        plastic, height=plastic.height + 0.5 * stud, albedo=color, roughness=plastic.roughness - 0.1 * stud
    )


def _flecked(p: Inputs, plastic: Surface, uv: UV) -> Surface:
    """Crumb of another colour is mixed in before it is pressed."""
    ragged = uv.shifted(*(0.003 * fractal(uv, 110, 1, p.seed + stream) for stream in (4, 5)))
    crumb = clamp(sum(pores(ragged, count, p.seed + count, p.flecks) for count in (47, 61, 83, 109)))
    return replace(plastic, albedo=mix(plastic.albedo, p.color_fleck, crumb))


def _handled(p: Inputs, plastic: Surface, uv: UV, cloud: Field) -> Surface:
    """Plastic turns white and dull where it is strained, and hands leave grease on it."""
    cut = when(p.scratches > 0, scratches(uv, 3, p.seed + 6, 6, 0.0005), 0.0) * p.scratches
    drag = 0.8 * fractal(uv, (22, 3), 5, p.seed + 7, gain=0.85) + 0.45 * fractal(
        uv, (40, 30), 3, p.seed + 8, gain=0.9
    )
    scuff = when(p.scuffs > 0, patches(drag + 0.4 * cloud, 0.3 * p.scuffs, 0.35), 0.0)
    strained = clamp(0.7 * cut + 0.6 * scuff)
    dirt = p.grime * smoothstep(-0.4, 0.9, -cloud)
    color = mix(plastic.albedo, saturate(p.color_body, 0.6) * 1.2 + 0.12, strained)
    return replace(
        plastic,
        height=plastic.height - 0.04 * cut - 0.015 * scuff,
        albedo=mix(color, saturate(color, 0.5) * 0.55 + 0.012, 0.7 * dirt),
        roughness=mix(plastic.roughness, 0.75, clamp(strained + 0.7 * dirt)),
    )
