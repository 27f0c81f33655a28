from typing import Literal

from texelier.catalog.parts.rust import rained_on
from texelier.catalog.parts.scratches import scratches
from texelier.catalog.parts.sheet_metal import FORMS
from texelier.field import UV, clamp, exp2, maximum, mix, smoothstep
from texelier.patterns import fractal, noise, warm
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

Style = Literal["brushed", "standing_seam", "hammered", "diamond_plate", "riveted", "perforated"]


class Metal(SurfaceRecipe):
    """Sheet metal that is brushed, seamed, hammered, treaded, riveted or punched, with rust in patches."""

    seed: int = param.seed(31)
    style: Style = param.choice("brushed", "How the sheet is worked.")
    scale: float = param.number(
        6.0,
        1,
        16,
        "Dents, studs or holes across the tile, rivets along a plate, and fineness of the brushing.",
    )
    seam_count: int = param.integer(6, 1, 16, "Standing seams across the tile.")
    seam_sharpness: float = param.number(2.5, 0.5, 6, "How narrow the standing seams are. 0.5 is a wave.")
    brush_stretch: float = param.number(8.0, 1, 20, "Length of the brush marks.")
    rivet_size: float = param.number(0.34, 0.05, 0.9, "A rivet's width, as a share of their spacing.")
    hole_size: float = param.number(0.45, 0.05, 0.9, "A punched hole's width, as a share of their spacing.")
    roughness: float = param.number(0.25, 0, 1, "How dull the bare metal is.")
    metallic: float = param.number(0.85, 0, 1, "How metallic the sheet is. 0 is paint.")
    rust_level: float = param.number(0.15, 0, 1, "How far rust has spread: 0 is none and 1 is everywhere.")
    color_metal: Color = param.color(0.42, 0.44, 0.47, "Colour of the bare metal.")
    color_rust: Color = param.color(0.42, 0.24, 0.12, "Colour of the rust.")
    normal_strength: float = param.normal_strength(3.0)

    presets = {
        "copper": {
            "style": "hammered",
            "scale": 9.0,
            "roughness": 0.3,
            "metallic": 1.0,
            "rust_level": 0.0,
            "color_metal": (0.9, 0.42, 0.24),
            "normal_strength": 3.6,
        },
        "tread": {
            "style": "diamond_plate",
            "roughness": 0.33,
            "metallic": 1.0,
            "rust_level": 0.03,
            "color_metal": (0.6, 0.61, 0.62),
            "weathering": {"crevice_dirt": {"amount": 0.35}},
        },
        "hull": {
            "style": "riveted",
            "scale": 8.0,
            "roughness": 0.45,
            "metallic": 0.0,
            "rust_level": 0.33,
            "color_metal": (0.1, 0.2, 0.22),
            "weathering": {"streaks": {"amount": 0.4, "color": (0.16, 0.06, 0.025)}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        form, seed = FORMS[p.style](p, uv), p.seed + 10

        # The belt leaves broad passes, and inside them hairlines that are mostly as fine as a texel.
        length = 16 / p.brush_stretch
        drawn = uv.shifted(0, 0.002 * noise(uv, (2, 5), seed))
        passes = fractal(uv, (length * 0.5, p.scale * 2), 3, seed + 1, gain=0.8) * form.brushing
        lines = fractal(drawn, (length * 1.5, 50 + p.scale * 8), 4, seed + 2, gain=1.25) * form.brushing
        tarnish = fractal(uv, 4, 6, seed + 3, gain=0.68)
        grain = noise(uv, 330, seed + 4) * (1.2 - form.brushing)
        cut = scratches(uv, seed + 5, 7, longest=2) * smoothstep(-0.6, 0.3, tarnish + grain)

        worn = clamp(form.worn * (1 + tarnish))
        grime = clamp(form.sheltered * (0.7 - 0.9 * tarnish + 0.5 * grain)) * (1 - worn)
        mottle = tarnish * (1.3 - form.brushing)
        stops = form.tone + 0.16 * passes + 0.42 * lines + 0.35 * mottle + 0.16 * grain
        dullness = 0.13 + 0.05 * passes + 0.08 * lines - 0.07 * mottle + 0.05 * grain
        depth = form.depth + 0.005
        color = warm(p.color_metal, 0.1 * grime - 0.04 * mottle) * exp2(
            stops + 0.4 * worn + 0.6 * cut - 1.1 * grime
        )
        sheet = Surface(
            height=(0.002 + form.height * form.depth + 0.00012 * (lines + grain - 1.5 * cut)) / depth,
            # Held below white as a whole, since clipping one channel would turn copper green.
            albedo=color / maximum(*color, 1.0),
            roughness=mix(p.roughness, 1, dullness + 0.25 * grime + 0.15 * cut) * (1 - 0.15 * worn),
            metallic=p.metallic,
            alpha=form.alpha,
            height_scale=depth * p.normal_strength / 3,
        )
        damp = 0.45 * form.sheltered - 0.3 * worn + 0.45 * cut + 0.3 * lines + 0.22 * passes - 0.1
        return rained_on(sheet, uv, seed + 10, p.rust_level, p.color_rust, damp=damp, depth=depth)
