from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    clamp,
    exp2,
    floor,
    fract,
    loop,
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
from texelier.patterns import (
    dome,
    facets,
    fill,
    fractal,
    grid,
    line_noise,
    noise,
    own_place,
    saturate,
    scratches,
    smooth_min,
    spots,
    stroke,
    vary,
    visibility,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Chitin(SurfaceRecipe):
    """Glossy, domed shell plates that overlap in pairs, with fine sutures, growth ridges and pits."""

    revision = 2
    tags = param.tags("shell insect carapace armour creature")

    seed: int = param.seed(37)
    scale: float = param.number(
        6.0, 2, 24, "Plates across the tile, snapped to pairs.", limit=120, label="Plates"
    )
    jitter: float = param.number(0.75, 0, 1, "How irregular the plates are.", label="Irregularity")
    softness: float = param.number(
        24.0, 2, 200, "Low melts the plates together, and high keeps them angular.", label="Angularity"
    )
    plate_fill: float = param.number(
        0.9, 0.05, 1, "How much of its place a plate fills. Membrane lies between."
    )
    plate_relief: float = param.number(0.55, 0, 1.5, "How high the plates are domed.", label="Doming")
    seam_width: float = param.number(
        0.006, 0.0005, 0.05, "Width of the sutures, as a share of the tile.", needs="seam_depth"
    )
    seam_depth: float = param.number(0.75, 0, 1, "How deep and dark the sutures are.")
    iridescence: float = param.number(
        0.22, 0, 0.6, "How far the hue shifts across and between plates.", limit=1.5
    )
    color: Color = param.color(0.2, 0.34, 0.2, "Colour of the plates.")
    color_deep: Color = param.color(0.05, 0.09, 0.07, "Colour of their margins and the membrane.")
    gloss_roughness: float = param.number(0.28, 0, 1, "Roughness of the plates.")
    metallic: float = param.number(0.45, 0, 1, "How metallic the plates are.")
    pit_scale: float = param.number(40.0, 6, 96, "Pits across the tile.", limit=600, label="Pits")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("4cm", "Width of one plate of a pair.", count=lambda p: p.scale)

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
        mottle = fractal(uv, p.scale * 2.5, 3, scramble(p.seed, 1), gain=0.7)
        leather = noise(uv, p.scale * 42, scramble(p.seed, 2))
        plate = _overlapping_plates(p, uv)
        shell = _worn(
            p, uv, _punctured(p, uv, _cuticle(p, plate, mottle), plate, mottle), plate, mottle, leather
        )
        body = when(plate.cover < 1, mix(_membrane(p, plate, mottle, leather), shell, plate.cover), shell)
        return replace(
            _sutured(p, body, plate),
            height_scale=p.normal_strength * 0.6 / p.scale,
            piece=select(plate.cover > 0.5, plate.id, 0),
            # Only the most jewel-like shells also change colour with the angle of view.
            iridescence=smoothstep(0.3, 0.7, p.iridescence),
        )


class _Plate(NamedTuple):
    """Lengths are in plates."""

    id: Field
    at: UV
    """From the midline, and from the hem."""
    grown: Field
    """How far inside its free edges the texel lay before they were chipped."""
    inside: Field
    """How far inside them it lies now."""
    under: Field
    """How far it is from the plate that rides over this one."""
    along: Field
    """0 where it comes out from under that one, and 1 at its own hem."""
    rib: Field
    cover: Field
    apart: Field
    """0 where plates have melted together."""


def _overlapping_plates(p: Inputs, uv: UV) -> _Plate:
    """Stiff plates lie in mirrored pairs down a back, each riding over the next. No two backs are alike."""
    sway = noise(uv, p.scale / 3, p.seed)
    backs = grid(uv.shifted((0.5 * p.jitter * sway + 0.54) / p.scale, 0), (p.scale / 2, 1))
    back = backs.id(floor(backs.at.u), 0, p.seed)
    side, texel = 2 * fract(backs.at.u) - 1, uv.footprint * p.scale
    out = abs(side)
    rows = grid(uv, (1, p.scale * 1.15 * exp2(p.jitter * random(back, 1, -0.3, 0.4))))
    down = rows.at.v + 7 * random(back) + out * (random(back, 2, 0.15, 0.6) + 0.45 * out)
    chips = clamp(facets(uv, p.scale * 3.5, 2, scramble(p.seed, 3)) - 0.28, 0, 0.4) * (0.25 * p.jitter)
    # Each back has its own spur on the hem, with a rib that leads to it.
    spur = clamp(1 - 3.5 * abs(out - random(back, 3, 0.45, 0.8))) ** 2

    def edges(row: Field) -> tuple[Field, Field, Field]:
        """A plate's id, and the distances to its hem and to all its free edges."""
        own = rows.id(0, row, back)
        stray = (
            random(own, 1, -0.3, 0.3)
            + random(own, 8, -0.2, 0.25) * (out - 0.5)
            + spur * random(own, 2, -0.1, 0.3)
        )
        hem = row + 1 + p.jitter * (stray + random(own, 9, -0.1, 0.1) * side) - down
        flank = (
            1.07 - out - random(own, 10, 0.05, 0.22) * clamp(hem, 0, 1.5) - 0.5 * (1 - p.plate_fill) ** 1.5
        )
        return own, hem, smooth_min(hem, flank, minimum(0.05 + 5 / p.softness, 0.35))

    above, first, second = (edges(rounded(down) + step) for step in (-2, -1, 0))
    (own, hem, grown), over = select(first[2] > chips, (first, above[2]), (second, first[2]))
    apart, under = 1 - clamp(2 / p.softness - 0.1), chips - over
    return _Plate(
        id=own,
        at=UV(side, -hem, texel, texel),
        grown=grown,
        inside=grown - chips,
        under=under,
        along=clamp(over / (minimum(over, 0) - maximum(hem, 0) - 1e-3)),
        rib=spur * random(own, 2) + clamp(1 - 5 * out) ** 2 * random(own, 13),
        cover=clamp(0.5 + (grown - chips + 0.1 * (1 - apart)) / (0.008 + 1.2 * texel)),
        apart=apart,
    )


def _cuticle(p: Inputs, plate: _Plate, mottle: Field) -> Surface:
    """A thick, domed plate that grew ridge by ridge. The thickness of its films sets the hue."""
    out, along, apart = abs(plate.at.u), plate.along, plate.apart
    shoulder = mix(1.0, dome(plate.inside * 12), apart)
    tucked = apart * exp2(-9 * maximum(plate.under, 0))
    age = sqrt(maximum(plate.grown, 0) + 0.02) + 0.008 * mottle
    ridges = line_noise(age, 17, plate.id, 1.5 * plate.at.du) + 0.6 * line_noise(
        age, 47, plate.id, plate.at.du
    )
    ridges *= clamp(1.2 - 1.1 * plate.grown + 0.8 * mottle) * apart
    keel = 0.17 * plate.rib * along
    swell = 0.55 * (1 - out * out) + keel + 0.45 * mix(0.7, along * (2.3 - 1.55 * along), apart)
    film = random(plate.id, 4, -0.3, 0.3) + 1.5 * out * out - 0.9 * along + 0.8 * mottle + 0.5 * ridges
    color = vary(_turn_hue(saturate(p.color, 0.85), -2.2 * p.iridescence * film), plate.id, 0.5, 0.1)
    # The cuticle is tanned darkest at its edges, where it must be hardest.
    ripe = smoothstep(-0.15, 0.5, plate.grown + 0.3 * mottle + 0.25 * ridges) * (1 - 0.7 * tucked)
    return Surface(
        height=0.08
        + p.plate_relief * (0.58 * swell * (0.8 + 0.2 * shoulder) + 0.05 * shoulder)
        + 0.0065 * ridges,
        albedo=mix(p.color_deep * RGB(0.5, 0.24, 0.2), color * (0.3 * exp2(-1.0 * mottle)), ripe),
        roughness=p.gloss_roughness + 0.12 * random(plate.id, 14) + 0.16 * mottle + 0.3 * tucked,
        metallic=p.metallic,
        occlusion=1 - 0.6 * tucked,
        iridescence_thickness=0.42 + 0.07 * film,
    )


def _punctured(p: Inputs, uv: UV, shell: Surface, plate: _Plate, mottle: Field) -> Surface:
    """Pits of three sizes, which crowd in places and run together."""
    crowd = 0.36 + 0.8 * mottle + random(plate.id, 6, -0.2, 0.3)

    def add_size(index: Field, deepest: Field) -> Field:
        key, rate = scramble(p.seed, 5, index), exp2(0.8 * index)
        spot = spots(own_place(uv, key), p.pit_scale * 0.8 * rate, key, 0.55)
        size = clamp(2 * (crowd - random(spot.id) + 0.15 * index - 0.1))
        bowl = size * (1 - 0.6 * random(spot.id, 1)) - 20 * (spot.local.u**2 + spot.local.v**2)
        return maximum(deepest, bowl * visibility(2 * spot.local.du) / sqrt(rate))

    pit = loop(3, add_size, 0.0)
    return replace(
        shell,
        height=shell.height + 0.006 * mottle - 0.014 * pit,
        albedo=shell.albedo * exp2(-2.6 * pit),
        roughness=shell.roughness + 0.3 * pit,
    )


def _worn(p: Inputs, uv: UV, shell: Surface, plate: _Plate, mottle: Field, leather: Field) -> Surface:
    """Burrowing scratches the crowns and packs soil in under the hems. Chips show the pale horn inside."""
    scratch = scratches(own_place(uv, plate.id), p.scale * 1.2, p.seed, 1, 0.003 / p.scale)
    packed = random(plate.id, 7) * exp2(-6 * maximum(plate.under, 0)) * plate.apart
    soil = smoothstep(0.25, 0.8, packed - 0.2 * mottle + 0.4 * leather * (0.4 + packed))
    chipped = (
        fill(plate.inside - minimum(2.5 * (plate.grown - plate.inside), 0.07) + 0.006, plate.at) * plate.apart
    )
    worn = maximum(0.55 * scratch, 0.6 * soil, 0.7 * chipped)
    return replace(
        shell,
        height=shell.height + 0.0006 * leather + 0.003 * soil - 0.002 * scratch - 0.012 * chipped,
        albedo=mix(shell.albedo * exp2(0.45 * leather), RGB(0.14, 0.12, 0.085) * (1 + leather), worn),
        roughness=mix(shell.roughness + 0.12 * leather, 0.9, worn),
        metallic=shell.metallic * (1 - worn),
    )


def _membrane(p: Inputs, plate: _Plate, mottle: Field, leather: Field) -> Surface:
    wrinkles = wave(plate.at.v * 9 + mottle + 3 * abs(plate.at.u), 9 * plate.at.du)
    return Surface(
        height=0.05 + 0.006 * wrinkles + 0.17 * p.plate_relief * (1 - plate.at.u**2),
        albedo=p.color_deep * exp2(0.4 * wrinkles + 0.7 * leather - 2),
        roughness=0.7,
        occlusion=0.7,
    )


def _sutured(p: Inputs, body: Surface, plate: _Plate) -> Surface:
    half, at = 0.5 * p.seam_width * p.scale, plate.at
    lines = maximum(
        stroke(minimum(plate.inside, plate.under), 0.6 * half, at), stroke(at.u, 0.4 * half, at, 0.01)
    )
    seam = replace(body, height=body.height - 0.03, albedo=body.albedo * 0.1, roughness=0.7, metallic=0.0)
    return mix(body, seam, plate.apart * p.seam_depth * lines)


def _turn_hue(color: RGB, angle: Field) -> RGB:
    """Rotate about the grey axis by roughly `angle` radians."""
    grey = (color.r + color.g + color.b) * (1 / 3)
    ahead = RGB(color.b - color.g, color.r - color.b, color.g - color.r) * 3**-0.5
    turned = ((color - grey) + ahead * angle) * (1 / sqrt(1 + angle * angle)) + grey
    return RGB(*(clamp(channel, 0.004) for channel in turned))
