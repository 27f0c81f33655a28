from dataclasses import replace

from texelier.field import RGB, UV, Field, clamp, exp2, mix, random, select
from texelier.patterns import cells, clouds, facets, fill, noise, patches, vary, visibility, warp
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Granite(SurfaceRecipe):
    """A slab of interlocking feldspar, quartz and mica crystals, polished or flamed."""

    seed: int = param.seed(2)
    crystals: int = param.integer(64, 16, 160, "Crystals across the classic tile.", limit=500)
    quartz: float = param.number(0.35, 0, 1, "Share of the crystals that are quartz.")
    mica: float = param.number(0.12, 0, 0.6, "Share of the face that dark flecks cover.")
    clouding: float = param.number(0.2, 0, 1, "How much the minerals gather in drifts.")
    polish: float = param.number(0.85, 0, 1, "From a rough, flamed face to a mirror.")
    color_feldspar: Color = param.color("#bebcb8", "Colour of the feldspar, which gives a granite its name.")
    color_quartz: Color = param.color("#a0a0a2", "Colour of the quartz.")
    color_mica: Color = param.color("#505052", "Colour of the dark flecks.")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("6mm", "Width of a crystal.", count=lambda p: p.crystals)

    revision = 2
    tags = param.tags("countertop worktop speckled polished stone slab", flamed="rough grey")
    presets = {
        "black": {
            "tile": "50cm", "quartz": 0.12, "mica": 0.4, "polish": 1, "color_feldspar": "#303234",
            "color_quartz": "#606464", "color_mica": "#141416",
        },
        "flamed": {
            "tile": "55cm", "clouding": 0.5, "mica": 0.12, "polish": 0, "color_feldspar": "#acacb0",
            "color_quartz": "#8c8c94", "color_mica": "#6c6460",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths in `slab` are in crystals.
        slab = uv.rescaled(p.crystals)
        drift = clouds(slab, 0.07, 4, p.seed + 1, gain=0.85) * p.clouding
        stone = _flecked(p, _crystallized(p, slab, drift), slab, drift)
        return _finished(p, stone, slab)


def _crystallized(p: Inputs, slab: UV, drift: Field) -> Surface:
    """Feldspar grows first, and glassy quartz fills what room is left."""
    crystal = cells(warp(slab, 0.3, p.seed + 2, 0.8, 3, 0.5), 1, p.seed)
    share = clamp(p.quartz + 0.9 * drift)

    def mineral(own: Field) -> RGB:
        color = mix(p.color_feldspar, p.color_quartz, clamp(0.5 + 8 * (share - random(own, 1))))
        return vary(color, own, select(random(own, 2) < 0.14, 0.45, 0.17), 0.04)

    color = mix(mineral(crystal.neighbor), mineral(crystal.id), fill(-crystal.edge, slab, 0.08))
    color = mix(mix(p.color_feldspar, p.color_quartz, share), color, visibility(slab.footprint))
    cleavage = facets(slab, 2.3, 2, p.seed + 3, gain=0.8)
    return Surface(height=0.5, albedo=color * exp2(0.35 * cleavage - 0.3 * drift), roughness=0.04 * cleavage)


def _flecked(p: Inputs, stone: Surface, slab: UV, drift: Field) -> Surface:
    """Mica lies in angular clots between the crystals. It is soft, so polishing hollows it."""
    clots = facets(slab, 0.7, 3, p.seed + 4, gain=0.5)
    share = clamp(p.mica * exp2(2.5 * drift))
    fleck = mix(share, patches(clots, share, 0.03 + 0.7 * slab.footprint), visibility(1.3 * slab.footprint))
    return mix(
        stone,
        Surface(height=0.49, albedo=p.color_mica * exp2(1.2 * noise(slab, 2, p.seed + 6)), roughness=0.14),
        fleck,
    )


def _finished(p: Inputs, stone: Surface, slab: UV) -> Surface:
    """A flame bursts flakes off the face, and grinding takes it flat again."""
    burst = facets(slab, 0.2, 4, p.seed + 5, gain=0.55)
    return replace(
        stone,
        height=stone.height + 0.45 * burst * (1.03 - p.polish),
        roughness=stone.roughness + mix(0.82, 0.07, p.polish),
        height_scale=p.normal_strength * 0.25 / p.crystals,
    )
