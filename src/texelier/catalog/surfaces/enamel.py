from dataclasses import replace

from texelier.catalog.parts.scattered import strew
from texelier.catalog.parts.scratches import scratches
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    sin,
    smoothstep,
    sqrt,
    when,
)
from texelier.patterns import cells, dot, fill, fractal, noise, spots, stroke
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_GROUND_COAT = RGB(0.014, 0.016, 0.024)
_RUST = RGB(0.13, 0.05, 0.022)


def _crazing(p: Inputs, uv: UV, pooling: Field, peel: Field) -> tuple[Value, ...]:
    """The open lines, the stain beside them, and how each flake between them tilts."""
    bent = uv.shifted(0.3 * pooling / p.crackle_scale, 0.05 * peel / p.crackle_scale)
    # The first cracks are long and wide. Later ones divide each plate, and stop at its border.
    plate = cells(bent, p.crackle_scale / 2.6, p.seed + 5)
    flake = cells(bent.shifted(random(plate.id, 1), random(plate.id, 2)), p.crackle_scale * 0.8, p.seed + 6)
    width = 0.5 * p.crackle_width * p.crackle_scale * (0.4 + 0.6 * p.crackle)
    opened = clamp(2.2 * p.crackle + 0.6 * pooling - random(flake.id ^ flake.neighbor)) * clamp(5 * p.crackle)
    lines = maximum(
        stroke(plate.edge, width * 0.4 * (1 + 0.6 * peel), plate.local) * clamp(3 * p.crackle),
        stroke(flake.edge, width * 0.4, flake.local) * opened,
    )
    tilt = flake.local.u * random(flake.id, 1, -1, 1) + flake.local.v * random(flake.id, 2, -1, 1)
    return lines, smoothstep(0.12, 0, plate.edge) * p.crackle, tilt * p.crackle


def _chipped(p: Inputs, uv: UV, coat: Surface, peel: Field, fine: Field) -> Surface:
    """A knock shells off the coat in scallops, down to the dark ground coat, and then the iron rusts."""
    knock = strew(uv, 11 - 7.5 * p.chips, p.seed + 3, sqrt(p.chips), 0.45)
    size = mix(0.02 + 0.2 * p.chips, 0.63, (0.5 + 0.5 * knock.trait(0)) ** 4) * minimum(
        0.45 + 1.1 * p.chips, 1.15
    )
    blow = knock.local.scaled(1, 1.6 + 0.6 * knock.trait(1))
    turn = knock.local.angle * (1 / TAU) + 0.5
    # Flakes come away all round the blow, each to its own distance. The first and last meet at a notch.
    flakes = turn * 7 + 0.6 * sin(turn * TAU)
    arc = 4 * fract(flakes) * (1 - fract(flakes))
    reach = random(knock.id, floor(flakes))
    out = blow.radius / size + 0.4 * peel + 0.12 * fine
    shelled = fill(out - 0.85 - 0.5 * reach * sqrt(arc), blow.scaled(1 / size))
    bare = fill(out - 0.74 - 0.2 * knock.local.u / size - 0.1 * arc, blow.scaled(1 / size))
    rust = smoothstep(0.1, 0.25, size * (0.9 - out) + 0.12 * fine)
    chip = Surface(
        height=coat.height - 0.02 - 0.11 * smoothstep(1.2, 0.6, out) + 0.025 * fine * rust,
        albedo=mix(
            mix(coat.albedo * 0.7, p.color_body * 0.6, 0.5 * reach * smoothstep(1.2, 0.7, out)),
            mix(_GROUND_COAT, _RUST, rust) * exp2(fine),
            bare,
        ),
        roughness=0.35 + 0.15 * bare + 0.4 * rust,
    )
    chipped = mix(coat, chip, shelled * clamp(8 - 8 * knock.local.radius))
    return when(knock.within, when(out < 1.6, chipped, coat), coat)


class Enamel(SurfaceRecipe):
    """A glossy fired coat with orange peel and a few chips, which can be speckled or crazed."""

    seed: int = param.seed(17)
    color: Color = param.color(0.62, 0.2, 0.16, "Colour of the coat.")
    color_body: Color = param.color(0.8, 0.78, 0.74, "Colour under the coat, and of the speckles.")
    gloss_roughness: float = param.number(0.18, 0, 1, "How dull the coat is.")
    metallic: float = param.number(0.0, 0, 1, "How metallic the coat is.")
    crackle: float = param.number(0.0, 0, 1, "How far the coat has crazed.")
    crackle_scale: float = param.number(26.0, 4, 64, "About how many crazed flakes lie across the tile.")
    crackle_width: float = param.number(0.0025, 0.0005, 0.02, "Width of the cracks, in tile widths.")
    orange_peel: float = param.number(0.11, 0, 0.4, "Depth of the fine ripple that firing leaves.")
    orange_peel_scale: float = param.number(34.0, 4, 80, "Frequency of that ripple.")
    chips: float = param.number(0.3, 0, 1, "How much has been knocked off, down to the iron.")
    speckle: float = param.number(0.0, 0, 1, "Flecks in the coat, as on camping ware.")
    normal_strength: float = param.normal_strength(3.5)

    presets = {
        "camping": {"color": (0.025, 0.08, 0.3), "speckle": 0.45, "chips": 0.2},
        "celadon": {
            "color": (0.36, 0.55, 0.45),
            "color_body": (0.09, 0.075, 0.045),
            "gloss_roughness": 0.1,
            "crackle": 0.7,
            "crackle_scale": 18.0,
            "chips": 0.0,
        },
        "stove": {
            "color": (0.8, 0.76, 0.63),
            "color_body": (0.25, 0.3, 0.36),
            "chips": 0.75,
            "orange_peel": 0.05,
            "weathering": {"streaks": {"amount": 0.18, "color": (0.35, 0.18, 0.07), "density": 0.1}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        pooling = fractal(uv, (7, 3), 2, p.seed, gain=0.6)
        peel = fractal(uv, p.orange_peel_scale * 1.3, 2, p.seed + 1, gain=0.4)
        fine = noise(uv, 190, p.seed + 2)
        intact: tuple[Value, ...] = (0.0, 0.0, 0.0)
        crack, stain, tilt = when(p.crackle > 0, _crazing(p, uv, pooling, peel), intact)

        def flecks(count: int) -> Field:
            fleck = spots(
                uv.shifted(0.01 * peel + 0.0015 * fine, 0.008 * peel + 0.03 * pooling + 0.0015 * fine),
                count,
                p.seed + count,
                0.55,
            )
            return dot(
                fleck.local, 0.22 * clamp(random(fleck.id) * 1.3 + p.speckle - 1) * clamp(8 * p.speckle)
            )

        pale = when(p.speckle > 0, maximum(flecks(37), flecks(83), flecks(131)), 0.0)
        pinhole = smoothstep(0.8, 1.05, fine + 0.25 * peel)
        # Glass is richer in colour where it has run thick.
        thick = 0.88 + 0.1 * pooling + 0.08 * peel + 0.07 * fine
        glaze = p.color * mix(
            RGB(1, 1, 1), p.color * (0.8 / maximum(*p.color, 0.01)), clamp(0.5 + 0.5 * thick)
        )
        ripple = p.orange_peel * 34 / p.orange_peel_scale
        coat = Surface(
            height=0.65
            + 0.22 * pooling
            + ripple * 0.68 * peel
            + 0.01 * tilt
            - 0.05 * crack
            - 0.015 * pinhole,
            albedo=mix(
                glaze * (1 - 0.07 * pooling - 0.4 * stain + 0.12 * tilt - 0.35 * pinhole),
                p.color_body,
                maximum(crack, 0.9 * pale),
            ),
            roughness=mix(
                p.gloss_roughness,
                1,
                clamp(0.03 - 0.05 * pooling + 0.015 * fine) + 0.6 * maximum(crack, pinhole),
            ),
            metallic=p.metallic * (1 - crack),
        )

        scuff = scratches(uv, p.seed + 7, 3, longest=3) * clamp(3 * p.chips)
        coat = replace(
            coat, albedo=mix(coat.albedo, p.color_body, 0.22 * scuff), roughness=coat.roughness + 0.3 * scuff
        )
        worn = _chipped(p, uv, coat, peel, fine)
        return replace(worn, height_scale=p.normal_strength * 0.004, emissive_intensity=1.0)
