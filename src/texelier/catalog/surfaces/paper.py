from dataclasses import replace

from texelier.field import UV, Field, clamp, exp2, mix, when
from texelier.patterns import clouds, facets, flaking, fractal, grid, scratches, specks, stains, warm, wave
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_FLUTES = 40


class Paper(SurfaceRecipe):
    """A sheet of matted fibres, from writing paper to corrugated cardboard."""

    seed: int = param.seed(13)
    fibres: float = param.number(0.25, 0, 1, "How coarse and uneven the pulp is.")
    flecks: float = param.number(0, 0, 1, "Dark specks of bark and old ink.")
    crumpling: float = param.number(0.1, 0, 1, "Creases from being crushed and smoothed out.")
    stains: float = param.number(0, 0, 1, "Browning and tide marks.")
    flutes: float = param.number(0, 0, 1, "How much a corrugated core shows through.")
    tears: float = param.number(0, 0, 1, "Share of the top sheet that is torn off the core.")
    color_pulp: Color = param.color("#e8e6e0", "Colour of the paper.")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size(
        "8mm", "Spacing of cardboard's flutes, or width of a clump of pulp.", count=_FLUTES
    )

    revision = 2
    tags = param.tags(
        "sheet page white wallpaper",
        cardboard="box carton kraft",
    )
    presets = {
        "cardboard": {
            "fibres": 0.5, "flecks": 0.3, "flutes": 0.3, "crumpling": 0.04, "color_pulp": "#bc9060",
        },
        "torn_cardboard": {
            "fibres": 0.6, "flecks": 0.3, "flutes": 0.6, "tears": 0.45, "color_pulp": "#bc9054",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        pulp = clouds(uv, 24, 5, p.seed + 1, gain=0.9)
        sheet = _aged(p, _pressed(p, uv, pulp), uv, pulp)
        sheet = _crumpled(p, _corrugated(p, sheet, uv, pulp), uv)
        return replace(sheet, height_scale=p.normal_strength * (0.2 + 1.6 * p.crumpling**2) / _FLUTES)


def _pressed(p: Inputs, uv: UV, pulp: Field) -> Surface:
    """Pulp settles in clumps, with a few long fibres and specks of dirt among them."""
    strands = scratches(uv, 16, p.seed + 2, 3, 0.0004)
    dirt = specks(uv, 70, p.seed + 3, 0.02 * p.flecks, 0.3).mask
    shade = (0.04 + 0.25 * p.fibres) * pulp - 0.6 * p.fibres * strands - 1.6 * dirt
    return Surface(
        height=0.65 + 0.03 * p.fibres * (pulp + strands) * (1 - 0.8 * p.crumpling),
        albedo=p.color_pulp * exp2(shade),
        roughness=0.82 + 0.08 * pulp,
    )


def _aged(p: Inputs, sheet: Surface, uv: UV, pulp: Field) -> Surface:
    """Damp browns it, most of all where each spill dried."""
    brown = p.stains * clamp(
        0.8 * stains(uv, 2, p.seed + 4, 0.4) + 0.2 + 0.55 * clouds(uv, 3, 5, p.seed + 5, 0.7) + 0.1 * pulp
    )
    return when(
        p.stains > 0, replace(sheet, albedo=warm(sheet.albedo, 0.25 * brown) * exp2(-1.1 * brown)), sheet
    )


def _corrugated(p: Inputs, sheet: Surface, uv: UV, pulp: Field) -> Surface:
    """The top sheet sags between the flutes that it is glued to, and leaves scraps on them when it tears."""
    at = grid(uv, _FLUTES).at
    flute = wave(at.u + 0.06 * pulp, at.du)
    lined = replace(
        sheet,
        height=sheet.height + 0.03 * p.flutes * flute,
        albedo=sheet.albedo * exp2(0.05 * p.flutes * flute),
    )
    core = replace(
        sheet, height=0.35 + 0.25 * flute, albedo=warm(sheet.albedo, -0.12) * exp2(0.22 * flute - 0.4)
    )
    torn = flaking(uv, 2, p.seed + 6, p.tears * (1 - 0.12 * flute))
    return when(p.tears > 0, mix(lined, core, torn), lined)


def _crumpled(p: Inputs, sheet: Surface, uv: UV) -> Surface:
    """Paper cannot stretch, so it folds into flat faces."""
    faces = facets(uv.shifted(0.02 * fractal(uv, 3, 1, p.seed + 7), 0), 4, 4, p.seed + 8, gain=0.5)
    color = sheet.albedo * exp2((0.04 + 0.1 * p.crumpling) * faces)
    return replace(
        sheet, height=sheet.height + (0.04 + 0.5 * p.crumpling) * faces - 0.12 * p.crumpling, albedo=color
    )
