from dataclasses import replace

from texelier.catalog.parts.scratches import scratches
from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    maximum,
    minimum,
    mix,
    random,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import Site, cells, dot, fill, noise, scatter, spots, stroke
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_GROUND_COAT = RGB(0.014, 0.014, 0.018)
_RUST = RGB(0.1, 0.034, 0.016)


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


def _chipped(p: Inputs, uv: UV, coat: Surface, damage: Field, peel: Field, fine: Field) -> Surface:
    """The coat cracks as `damage` nears 0. Past that it shells off to the ground coat, and the iron rusts."""
    State = tuple[Field, Field]

    def flake(site: Site, state: State) -> State:
        bite = site.local.u**2 + site.local.v**2
        return minimum(state[0], bite), minimum(state[1], maximum(state[0], bite))

    start = to_float(9), to_float(9)
    bite, next_bite = scatter(uv.shifted(0.003 * peel, 0.02 * damage), 38, p.seed + 3, flake, start)
    texel = uv.scaled(22)
    lost = damage + 0.07 - 0.25 * bite + 0.03 * fine
    shelled = fill(-lost, texel)
    bare = fill(0.05 - lost - 0.1 * peel - 0.08 * bite, texel) * shelled
    rust = smoothstep(0.1, 0.35, damage + 0.15 * fine + 0.2 * peel)
    hairline = stroke(next_bite - bite, 0.03, uv.scaled(60)) * smoothstep(-0.13, 0, damage)
    cracked = replace(coat, albedo=coat.albedo * (1 - 0.75 * hairline), height=coat.height - 0.03 * hairline)
    chip = Surface(
        height=coat.height - 0.04 - 0.16 * clamp(lost * 6) + 0.05 * fine * rust,
        albedo=mix(
            mix(coat.albedo * 0.8, p.color_body * 0.7, clamp(0.1 + 5 * lost + 0.6 * peel, 0, 0.45)),
            mix(_GROUND_COAT, _RUST, rust) * exp2(fine),
            bare,
        ),
        roughness=0.35 + 0.15 * bare + 0.4 * rust,
    )
    return when(damage > -0.13, mix(cracked, chip, shelled), coat)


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
            "chips": 0.45,
            "orange_peel": 0.05,
            "weathering": {"streaks": {"amount": 0.18, "color": (0.35, 0.18, 0.07), "density": 0.1}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        pooling = noise(uv, (6, 4), p.seed)
        knocks = noise(uv, 13, p.seed + 4)
        peel = noise(uv, p.orange_peel_scale * 1.4, p.seed + 1)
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
        thick = 0.8 + 0.45 * pooling + 0.2 * peel + 0.2 * fine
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
                glaze * (0.85 - 0.2 * pooling - 0.4 * stain + 0.12 * tilt - 0.35 * pinhole),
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
        # Knocks gather where the coat is thin and along scratches, and use has dulled and stained it there.
        damage = 0.7 * knocks - 0.6 * pooling + 0.17 * peel + 0.3 * scuff + sqrt(p.chips) - 1.0
        damage = minimum(damage, 20 * p.chips - 0.7)
        dulled = smoothstep(-0.7, 0.2, damage + 0.05 * fine) ** 2
        stained = coat.albedo * mix(RGB(1, 1, 1), RGB(0.5, 0.42, 0.3), dulled)
        coat = replace(
            coat,
            height=coat.height - 0.12 * dulled - 0.02 * scuff,
            albedo=mix(stained, p.color_body, 0.25 * scuff),
            roughness=coat.roughness + 0.3 * (scuff + dulled),
        )
        worn = _chipped(p, uv, coat, damage, peel, fine)
        return replace(worn, height_scale=p.normal_strength * 0.004, emissive_intensity=1.0)
