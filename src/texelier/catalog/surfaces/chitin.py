from texelier.catalog.parts.stone import pores
from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
    floor,
    fract,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    smoothstep,
    sqrt,
    when,
)
from texelier.field.expression import steady_floor
from texelier.patterns import (
    dot,
    fractal,
    noise,
    saturate,
    smooth_min,
    stroke,
    vary,
    visibility,
    wave,
    whole,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Chitin(SurfaceRecipe):
    """Glossy, domed shell plates that overlap in pairs, with fine sutures, grooves and pits."""

    seed: int = param.seed(37)
    scale: float = param.number(6.0, 2, 24, "Plates across the tile, snapped to pairs.")
    jitter: float = param.number(0.75, 0, 1, "How irregular the plates are.")
    softness: float = param.number(
        24.0, 2, 200, "Low melts the plates together, and high keeps them angular."
    )
    plate_fill: float = param.number(
        0.9, 0.05, 1, "How much of its place a plate fills. Membrane lies between."
    )
    plate_relief: float = param.number(0.55, 0, 1.5, "How high the plates are domed.")
    seam_width: float = param.number(0.006, 0.0005, 0.05, "Width of the sutures, as a share of the tile.")
    seam_depth: float = param.number(0.75, 0, 1, "How deep and dark the sutures are.")
    iridescence: float = param.number(0.22, 0, 0.6, "How far the hue shifts across and between plates.")
    color: Color = param.color(0.2, 0.34, 0.2, "Colour of the plates.")
    color_deep: Color = param.color(0.05, 0.09, 0.07, "Colour of their margins and the membrane.")
    gloss_roughness: float = param.number(0.28, 0, 1, "Roughness of the plates.")
    metallic: float = param.number(0.45, 0, 1, "How metallic the plates are.")
    pit_scale: float = param.number(40.0, 6, 96, "Pits across the tile.")
    normal_strength: float = param.normal_strength(2.0)

    presets = {
        "scarab": {
            "scale": 5,
            "iridescence": 0.55,
            "metallic": 0.85,
            "gloss_roughness": 0.34,
            "color": (0.08, 0.42, 0.36),
            "color_deep": (0.03, 0.03, 0.1),
        },
        "amber": {
            "scale": 4,
            "softness": 60,
            "iridescence": 0.05,
            "metallic": 0.0,
            "color": (0.42, 0.17, 0.035),
            "color_deep": (0.06, 0.018, 0.008),
        },
        "hive": {
            "scale": 9,
            "jitter": 0.4,
            "softness": 30,
            "plate_fill": 0.8,
            "plate_relief": 0.9,
            "metallic": 0.2,
            "color": (0.09, 0.065, 0.13),
            "color_deep": (0.05, 0.015, 0.02),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        pairs, rows, seed = whole(p.scale / 2), whole(p.scale * 1.15), p.seed
        count = 2 * pairs
        sway = fractal(uv, (pairs, pairs), 2, seed, gain=0.25)
        mottle = fractal(uv, count * 2.5, 4, seed + 1, gain=0.7)
        leather = noise(uv, count * 36, seed + 2)

        # Plates lie in mirrored pairs down a back, each riding over the next. Lengths are in plates.
        across = fract(uv.u) * pairs + 0.2 * p.jitter * sway + 0.27
        back = scramble(seed, steady_floor(across) % pairs)
        side = 2 * fract(across) - 1
        out = abs(side)
        sweep = out * (0.75 - 1.7 * out + 0.55 * out * out)
        down = (fract(uv.v) + random(back)) * rows - sweep * (1 + 1.2 * p.jitter * sway)
        at = uv.scaled(count)

        def hem(row: Field) -> Field:
            return row + 1 + random(back, row % rows + 1, -0.27 * p.jitter, 0.27 * p.jitter)

        def within(row: Field) -> Field:
            """How far inside a plate's free edges the texel lies. Plates flare toward their hems."""
            flank = 0.99 - out - 0.1 * clamp(hem(row) - down, 0, 1.5) ** 2 - 0.5 * (1 - p.plate_fill) ** 1.5
            return smooth_min(hem(row) - down, flank + 0.045, minimum(0.05 + 5 / p.softness, 0.35))

        upper = rounded(down) - 1
        row = select(within(upper) > 0, upper, upper + 1)
        plate, inside = scramble(back, row % rows), within(row)
        under = -within(row - 1)
        along = clamp(under / (under + maximum(hem(row) - down, 0) + 1e-3))
        apart = 1 - clamp(2 / p.softness - 0.1)
        shell = smoothstep(0, 0.008 + 1.5 * at.footprint, inside + 0.1 * (1 - apart))
        rolled = 1 - apart * exp2(-20 * maximum(inside, 0))
        tucked = apart * exp2(-9 * maximum(under, 0))

        # Grooves run down each plate with a row of punctures in each, as on a beetle's wing case.
        lanes = p.pit_scale / count * 1.1
        lane = out * lanes * (1.06 - 0.14 * along) + 0.05 * mottle
        off = (fract(lane) - 0.5) / lanes
        engraved = smoothstep(0.04, 0.16, inside) * visibility(4 * lanes * at.footprint)
        groove = smoothstep(0.45 / lanes, 0, abs(off)) ** 2 * engraved
        beat = (down - hem(row)) * lanes * 2 + 0.4 * mottle + random(plate, floor(lane) + 9)
        punch = at.at(off, (fract(beat) - 0.5) / (2 * lanes)).scaled(lanes)
        size = clamp(0.085 + 0.12 * mottle, 0.02, 1)
        pit = maximum(dot(punch, size) * engraved, 0.7 * pores(uv, p.pit_scale * 2.3, seed + 5, 0.6))
        margin = stroke(inside - 0.07 - 0.01 * mottle, 0.005, at, 0.02)
        half = 0.5 * p.seam_width * count
        suture = (
            apart
            * p.seam_depth
            * maximum(stroke(minimum(inside, under), 0.6 * half, at, 0.01), stroke(out, 0.5 * half, at, 0.01))
        )

        arch = (1 - out * out) * (1 - 0.12 * exp2(-14 * out))
        swell = mix(0.7 + along * (1 - along), along * (1.55 - along) * 1.65, apart)
        shift = random(plate, 5, -0.6, 0.6) + 4.4 * (0.58 - arch * swell) + 0.7 * mottle + 0.5 * groove
        color = vary(_turn_hue(saturate(p.color, 1.6), -1.7 * p.iridescence * shift), plate, 0.25)
        ripe = smoothstep(0.05, 1.1, swell * (0.35 + 0.65 * arch) + 0.2 * mottle - 0.14 * groove)
        color = mix(p.color_deep * 0.3, color * 0.72, ripe)
        # The hem is thin enough to show the horn's own amber.
        horn = RGB(1.0, 0.6, 0.14) * p.color.luminance
        color = mix(color, horn, 0.6 * apart * smoothstep(0.085, 0.01, inside + 0.04 * mottle) * along)
        wrinkles = wave(down * 9 + mottle + 3 * out, 9 * at.footprint)
        membrane = p.color_deep * exp2(0.4 * wrinkles + 0.5 * leather - 2.2)
        relief = p.plate_relief * (0.3 * arch + 0.27 * swell * (0.4 + 0.6 * rolled) + 0.04 * rolled) + 0.02
        relief += 0.003 * mottle + 0.0006 * leather - 0.0035 * groove - 0.004 * pit - 0.006 * margin
        between = (0.006 * wrinkles + 0.17 * p.plate_relief * arch, membrane)
        relief, color = when(shell < 1, mix(between, (relief, color), shell), (relief, color))
        return Surface(
            height=0.05 + relief - 0.03 * suture,
            albedo=color * exp2(0.2 * leather - 1.5 * pit - 0.8 * margin - 2.5 * suture),
            roughness=mix(
                0.7, p.gloss_roughness + 0.08 * mottle + 0.2 * tucked + 0.3 * pit, shell * (1 - suture)
            ),
            metallic=p.metallic * shell * (1 - suture),
            occlusion=1 - 0.5 * tucked,
            height_scale=p.normal_strength * 0.45 / count,
        )


def _turn_hue(color: RGB, angle: Field) -> RGB:
    """Rotate about the grey axis by roughly `angle` radians, as a film of changing thickness does."""
    grey = (color.r + color.g + color.b) * (1 / 3)
    ahead = RGB(color.b - color.g, color.r - color.b, color.g - color.r) * 3**-0.5
    turned = ((color - grey) + ahead * angle) * (1 / sqrt(1 + angle * angle)) + grey
    return RGB(*(clamp(channel, 0.004) for channel in turned))
