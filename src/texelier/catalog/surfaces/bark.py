from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    smoothstep,
    when,
)
from texelier.patterns import (
    cells,
    fractal,
    patches,
    ramp,
    ridged,
    saturate,
    vary,
    visibility,
    warm,
    warp,
    whole,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Bark(SurfaceRecipe):
    """Long, flaking plates of tree bark, split by deep furrows."""

    seed: int = param.seed(42)
    scale: float = param.number(2.0, 0.5, 16, "How fine the whole pattern is.")
    octaves: int = param.integer(6, 1, 12, "Levels of detail in the fibres.")
    warp_octaves: int = param.integer(3, 1, 6, "Levels of detail in their bends.")
    warp_u: float = param.number(0.15, 0, 1, "How far the fibres bend sideways.")
    warp_v: float = param.number(0.55, 0, 2, "How far the fibres slide up and down.")
    color_light: Color = param.color(0.45, 0.28, 0.14, "Colour of the ridges.")
    color_dark: Color = param.color(0.09, 0.05, 0.03, "Colour of the furrows.")
    normal_strength: float = param.normal_strength(3.0)
    furrow_multiplier: float = param.number(0.78, 0, 1, "From stringy fibres (0) to plates (1).")
    furrow_scale_u: float = param.number(2.0, 0.5, 6, "Frequency of the plates across the trunk.")
    furrow_scale_v: float = param.number(0.48, 0.05, 1, "Frequency of the plates along the trunk.")
    furrow_shape: float = param.number(2.0, 0.1, 2, "The plates' profile: low is flat with narrow furrows.")
    lichen: float = param.number(0.1, 0, 1, "The share of the ridges under a grey-green crust.")

    presets = {
        "oak": {
            "scale": 2.8,
            "furrow_scale_v": 0.35,
            "lichen": 0.35,
            "color_light": (0.34, 0.27, 0.19),
            "color_dark": (0.05, 0.037, 0.027),
        },
        "pine": {
            "furrow_multiplier": 1.0,
            "furrow_scale_u": 1.4,
            "furrow_shape": 0.9,
            "lichen": 0.0,
            "color_light": (0.54, 0.27, 0.14),
            "color_dark": (0.05, 0.028, 0.02),
        },
        "redwood": {
            "furrow_multiplier": 0.25,
            "furrow_scale_v": 0.15,
            "warp_u": 0.12,
            "warp_v": 0.2,
            "lichen": 0.0,
            "color_light": (0.46, 0.2, 0.1),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed, plated = p.seed, p.furrow_multiplier
        across, down = whole(p.scale * p.furrow_scale_u * 2.25), whole(p.scale * p.furrow_scale_v * 2.3)
        size = p.scale * 4.5
        bent = warp(
            uv,
            (p.warp_u * 1.4 / size, p.warp_v * 0.5 / size),
            seed,
            (size * 0.5, size * 0.45),
            p.warp_octaves,
        )
        crumb = fractal(uv, (size * 5, size * 4), 4, seed + 1, gain=0.85)
        torn = warp(bent, (0.07 / size, 0.13 / size), seed + 2, (size * 2, size * 2), 3, gain=0.6)

        # Dead outer bark cannot stretch as the trunk grows, so it parts into ridges and small scales.
        chip = cells(torn, (size * 3.6, size * 1.7), seed + 3, metric="chebyshev")
        jagged = torn.shifted(random(chip.id, 1, -0.075, 0.075) / size, 0)
        plate = cells(jagged, (across, down), seed + 4, size_variance=0.5)
        own = torn.shifted(random(plate.id, 1), random(plate.id, 2))
        broad = fractal(bent, (size * 0.9, size * 0.5), 2, seed + 5)
        fibre = ridged(mix(bent, torn, 0.3), (size * 1.6, size * 0.36), p.octaves, seed + 6, gain=0.74)
        # Cells are stretched along the trunk, which would leave the furrows at their ends far too wide.
        endwise = plate.local.v**2 / (plate.nearest**2 + 0.03)
        inside = plate.edge * (1 + 1.8 * endwise**2) + 0.04 * broad + 0.018 * fibre + 0.012 * crumb
        rise = clamp(inside / (0.1 + 0.11 * p.furrow_shape) + 0.015)
        wall = (rise * (2 - rise)) ** (0.3 + 0.5 * p.furrow_shape)
        # Each year's layer of cork shows as a ledge on the furrow's wall.
        ledges, _ = _terraces(wall * 5 + 0.5 * broad + 0.2 * crumb, uv.footprint * across * 25)
        wall += 0.15 * ledges * minimum(2 * rise, 1)

        block, crack = _cross_cracks(own, plate.id, plate.local.u, whole(size * 0.9), crumb)
        peel = fractal(own.shifted(random(block, 1), 0), (size * 1.5, size * 0.8), 3, seed + 7) * 3.2
        flakes, layer = _terraces(peel + random(chip.id, 2) * 0.8 + 0.2 * crumb, uv.footprint * size * 5)
        facet = chip.local.u * random(chip.id, 3, -1, 1) + chip.local.v * random(chip.id, 4, -0.5, 1)
        chink = smoothstep(0.07, 0, chip.edge) * smoothstep(-0.3, 0.5, crumb - broad)
        top = random(plate.id, 3, 0.66, 0.76) + random(block, 2, -0.06, 0.06) + 0.03 * peel + 0.045 * flakes
        top += 0.07 * facet - 0.06 * chink - 0.22 * crack
        level = mix(0.45 + 0.27 * fibre + 0.15 * broad + 0.25 * (wall - 0.6), top * wall + 0.1, plated)
        height = level + 0.03 * fibre + 0.028 * crumb

        # Sheltered cork keeps its colour, while the weather greys whatever stands proud.
        light = p.color_light
        color = ramp(
            level + 0.1 * fibre,
            (0.12, p.color_dark * 0.4),
            (0.36, mix(p.color_dark, light, 0.12)),
            (0.58, light * 0.42),
            (0.85, saturate(light, 0.6) * 0.74),
        )
        color = mix(color, vary(color, scramble(block, layer), 0.4, 0.12), plated * rise)
        color = warm(color, 0.12 * broad) * exp2(
            0.7 * crumb
            + 0.4 * fibre
            - 0.5 * plated * (flakes + ledges)
            - plated * (0.9 * chink + 1.2 * crack)
        )
        colony = fractal(uv, size * 0.5, 3, seed + 8, gain=0.8)
        grown = patches(0.7 * colony + 0.7 * crumb, p.lichen, 0.2) * smoothstep(0.5, 0.72, level)
        crust = when((level > 0.5) & (p.lichen > 0), grown, 0.0)
        return Surface(
            height=height + 0.012 * crust,
            albedo=when(crust > 0, mix(color, RGB(0.29, 0.3, 0.2) * exp2(0.6 * fibre), 0.7 * crust), color),
            roughness=0.97 - 0.18 * level + 0.06 * crumb + 0.08 * crust,
            height_scale=p.normal_strength * 0.13 / size,
        )


def _terraces(level: Field, steps_per_texel: Value) -> tuple[Field, Field]:
    """What to add to `level` to turn its slopes into steps, and the number of each step."""
    part = level - floor(level)
    riser = minimum(0.12 + steps_per_texel, 1)
    return (minimum(part / riser, 1) - part - 0.5 * (1 - riser)) * visibility(steps_per_texel), floor(level)


def _cross_cracks(own: UV, plate: Field, sideways: Field, count: Field, crumb: Field) -> tuple[Field, Field]:
    """The seed of the block that short cracks cut from a plate, and the cracks' depth."""
    along = own.v * count + sideways * random(plate, 4, -0.5, 0.5) + 0.03 * crumb
    index = floor(along)

    def seed_of(step: Field) -> Field:
        return scramble(plate, step % count)

    past = along - index - random(seed_of(index), 5, 0.15, 0.85)
    width = maximum(random(seed_of(index), 6, -0.02, 0.1), 1e-4)
    drawn = width + own.dv * count
    return seed_of(index + (past > 0)), clamp(1 - abs(past) / drawn) * width / drawn
