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
    """Glossy, domed shell plates that overlap in pairs, with fine sutures, grooves and pits."""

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
        mottle = fractal(uv, p.scale * 3, 3, scramble(p.seed, 1), gain=0.7)
        leather = noise(uv, p.scale * 42, scramble(p.seed, 2))
        plate = _overlapping_plates(p, uv, mottle)
        shell = _scuffed(p, uv, _sculpted(p, uv, _cuticle(p, plate, mottle), plate, mottle), plate, leather)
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
    back: Field
    """The seed of the whole column of plates."""
    at: UV
    """From the midline, and from the hem."""
    inside: Field
    """How far inside its free edges the texel lies."""
    under: Field
    """How far it is from the plate that rides over this one."""
    along: Field
    """0 where it comes out from under that one, and 1 at its own hem."""
    cover: Field
    apart: Field
    """0 where plates have melted together."""


def _overlapping_plates(p: Inputs, uv: UV, mottle: Field) -> _Plate:
    """Plates lie in mirrored pairs down a back, each riding over the next. No two backs are cut alike."""
    sway = fractal(uv, p.scale / 2, 2, p.seed, gain=0.25)
    backs = grid(uv.shifted((0.75 * p.jitter * sway + 0.54) / p.scale, 0), (p.scale / 2, 1))
    back = backs.id(floor(backs.at.u), 0, p.seed)
    side, texel = 2 * fract(backs.at.u) - 1, uv.footprint * p.scale
    out = abs(side)
    rows = grid(uv, (1, p.scale * 1.1 * exp2(p.jitter * random(back, 1, -0.4, 0.7))))
    sweep = out * (random(back, 2, -0.5, 0.9) * (1 - out) - out * (0.9 - 0.5 * out))
    down = rows.at.v + 7 * random(back) - sweep * (1 + 2 * p.jitter * sway) + 0.7 * p.jitter * side * sway
    bites = clamp(noise(uv, p.scale * 2.5, scramble(p.seed, 3)) + 0.3 * mottle - 0.42, 0, 0.2)

    def edges(row: Field) -> tuple[Field, Field, Field]:
        """A plate's id, and the distances to its hem and to all its free edges."""
        own = rows.id(0, row, back)
        # A hem may be plain, lobed or drawn out into teeth, and the two of a pair never quite match.
        teeth = 0.6 + 6 * random(own, 2) ** 3
        tooth = (2 * fract(out * teeth + random(own, 3)) - 1) ** 2 - 0.33
        stray = random(own, 1, -0.26, 0.26) + random(own, 8, -0.3, 0.55) * tooth / (0.6 + 0.5 * teeth)
        hem = row + 1 + p.jitter * (stray + random(own, 9, -0.12, 0.12) * side - 0.6 * bites) - down
        waist = 0.06 + p.jitter * 0.22 * random(own, 10) ** 2
        flank = 1.03 - out - waist * clamp(hem, 0, 1.5) - 0.5 * (1 - p.plate_fill) ** 1.5 - 0.2 * bites
        return (
            own,
            hem,
            smooth_min(hem, flank, minimum(0.05 + 5 / p.softness, 0.35) * random(own, 11, 0.1, 1)),
        )

    above, first, second = (edges(rounded(down) + step) for step in (-2, -1, 0))
    (own, hem, inside), over = select(first[2] > 0, (first, above[2]), (second, first[2]))
    apart = 1 - clamp(2 / p.softness - 0.1)
    return _Plate(
        id=own,
        back=back,
        at=UV(side, -hem, texel, texel),
        inside=inside,
        under=-over,
        along=clamp(over / (over - maximum(hem, 0) - 1e-3)),
        cover=clamp(0.5 + (inside + 0.1 * (1 - apart)) / (0.008 + 1.2 * texel)),
        apart=apart,
    )


def _cuticle(p: Inputs, plate: _Plate, mottle: Field) -> Surface:
    """A domed plate. Its colour comes from a stack of thin films, so the hue follows their thickness."""
    out, along, apart = abs(plate.at.u), plate.along, plate.apart
    rolled = 1 - apart * exp2(-30 * maximum(plate.inside, 0))
    tucked = apart * exp2(-9 * maximum(plate.under, 0))
    # Some have a keel down the middle, and some a shoulder on each side.
    keel = clamp(1 - 5 * abs(out - maximum(random(plate.id, 12, -0.6, 0.7), 0.0))) ** 2
    arch = 1 - out * out + keel * along * random(plate.id, 13, -0.05, 0.25)
    swell = 0.55 * arch + 0.45 * mix(0.7, along * (1.8 - along), apart)
    film = random(plate.id, 4, -0.7, 0.7) + 1.3 * out * out - 0.6 * along + 0.9 * mottle
    color = vary(saturate(_turn_hue(p.color, -2.2 * p.iridescence * film), 1.15), plate.id, 0.35, 0.1)
    ripe = smoothstep(-0.1, 0.9, (1 - tucked) * (1 - 0.5 * out**3) + 0.5 * mottle - 0.15)
    # Toward its hem the plate thins to bare, brown horn.
    thin = apart * smoothstep(0.45, 1.3, along + 0.4 * mottle) * random(plate.id, 5, 0.3, 1)
    return Surface(
        height=0.08 + p.plate_relief * 0.58 * swell * (0.7 + 0.3 * rolled),
        albedo=mix(
            mix(p.color_deep * 0.4, color * 0.3, ripe), RGB(0.4, 0.21, 0.06) * p.color.luminance, thin
        ),
        roughness=p.gloss_roughness + 0.17 * random(plate.id, 14) + 0.12 * mottle + 0.3 * tucked + 0.15 * out,
        metallic=p.metallic,
        occlusion=1 - 0.6 * tucked,
        iridescence_thickness=0.42 + 0.07 * film,
    )


def _sculpted(p: Inputs, uv: UV, shell: Surface, plate: _Plate, mottle: Field) -> Surface:
    """Plates are ruled with grooves as a wing case is, or warty, or densely pitted. Hairs fringe the hems."""
    at, lanes = plate.at, p.pit_scale / p.scale * random(plate.back, 4, 0.8, 1.4)
    kind = random(plate.id, 6)
    ruled = smoothstep(0.55, 0.8, kind + 0.3 * mottle)
    lane = abs(at.u) * lanes * (1.06 - 0.14 * plate.along) + 0.08 * mottle
    engraved = ruled * smoothstep(0.04, 0.16, plate.inside) * visibility(4 * lanes * at.du)
    groove = smoothstep(0.45, 0, abs(fract(lane) - 0.5)) ** 2 * engraved
    spot = spots(own_place(uv, plate.id), p.pit_scale * select(kind < 0.25, 1.1, 2.6), p.seed, 0.45)
    size = clamp(random(spot.id, 0, 0.0, 0.27) + 0.25 * mottle - 0.1 * ruled, 0.01, 0.3)
    mark = clamp(1 - (spot.local.radius / (1.15 * size)) ** 2) * size * 4 * visibility(2 * spot.local.du)
    wart, pit = mark * (kind < 0.25), mark * (kind >= 0.25)
    margin = stroke(plate.inside - 0.06 - 0.015 * mottle, 0.005, at, 0.02) * kind
    strands = line_noise(at.u * (1 - 0.25 * plate.under) + 0.025 * mottle, 60, plate.id, at.du)
    length = random(plate.id, 15, -0.25, 0.45) * (1 + mottle)
    hair = clamp(5 * strands - 0.3) * clamp((length * (0.4 + strands) - plate.under) * 14) * plate.apart
    return replace(
        shell,
        height=shell.height + 0.004 * (0.8 * mottle - groove - pit - margin + hair) + 0.012 * wart,
        albedo=mix(
            shell.albedo * exp2(0.5 * wart - 0.6 * groove - 1.2 * pit - 0.8 * margin),
            RGB(0.2, 0.15, 0.07),
            0.8 * hair,
        ),
        roughness=shell.roughness + 0.3 * (pit + hair) - 0.15 * wart,
        metallic=shell.metallic * (1 - hair),
    )


def _scuffed(p: Inputs, uv: UV, shell: Surface, plate: _Plate, leather: Field) -> Surface:
    """Burrowing scratches the crowns, and packs soil in under the hems."""
    scratch = scratches(own_place(uv, plate.id), p.scale * 1.2, p.seed, 1, 0.002 / p.scale)
    packed = random(plate.id, 7) ** 3 * exp2(-7 * maximum(plate.under, 0)) * plate.apart
    soil = smoothstep(0.25, 0.6, packed + 0.45 * leather * (0.7 + packed))
    worn = maximum(0.35 * scratch, 0.6 * soil)
    return replace(
        shell,
        height=shell.height + 0.0012 * leather + 0.003 * soil - 0.002 * scratch,
        albedo=mix(shell.albedo * exp2(0.45 * leather), RGB(0.11, 0.09, 0.05), worn),
        roughness=mix(shell.roughness + 0.15 * leather, 0.9, worn),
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
