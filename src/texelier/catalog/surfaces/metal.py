from dataclasses import replace
from typing import Literal, NamedTuple

from texelier.catalog.parts import rusted
from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    exp2,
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
    dot,
    fractal,
    grid,
    hexagons,
    lay,
    noise,
    own_place,
    scallops,
    scratches,
    smooth_min,
    spots,
    stroke,
    visibility,
    warm,
    warp,
    wave,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

Style = Literal["brushed", "standing_seam", "hammered", "diamond_plate", "riveted", "perforated"]


class Metal(SurfaceRecipe):
    """Sheet metal that is brushed, seamed, hammered, treaded, riveted or punched, with rust in patches."""

    revision = 2
    tags = param.tags("steel iron sheet plate")

    seed: int = param.seed(31)
    feature_size: float = param.feature_size(
        "70mm",
        "Spacing of the dents, studs, holes, rivets or seams, or the width of a pass of the brush.",
        count=lambda p: {"standing_seam": p.seam_count, "riveted": 2 * p.scale}.get(p.style, p.scale),
    )
    style: Style = param.choice("brushed", "How the sheet is worked.")
    scale: float = param.number(
        6.0,
        1,
        16,
        "Dents, studs or holes across the tile, rivets along a plate, and fineness of the brushing.",
        limit=128,
        label="Count",
    )
    seam_count: int = param.integer(
        6, 1, 16, "Standing seams across the tile.", limit=128, needs={"style": "standing_seam"}
    )
    seam_sharpness: float = param.number(
        2.5, 0.5, 6, "How narrow the standing seams are. 0.5 is a wave.", needs={"style": "standing_seam"}
    )
    brush_stretch: float = param.number(8.0, 1, 20, "Length of the brush marks.", limit=(0.1, 100))
    rivet_size: float = param.number(
        0.34, 0.05, 0.9, "A rivet's width, as a share of their spacing.", needs={"style": "riveted"}
    )
    hole_size: float = param.number(
        0.45, 0.05, 0.9, "A punched hole's width, as a share of their spacing.", needs={"style": "perforated"}
    )
    roughness: float = param.number(0.25, 0, 1, "How dull the bare metal is.")
    metallic: float = param.number(0.85, 0, 1, "How metallic the sheet is. 0 is paint.")
    wear: float = param.number(0.6, 0, 1, "How scratched, smeared and water-marked it is.", added=True)
    rust_level: float = param.number(0.15, 0, 1, "How far rust has spread: 0 is none and 1 is everywhere.")
    color_metal: Color = param.color(0.42, 0.44, 0.47, "Colour of the bare metal.")
    color_rust: Color = param.color(0.42, 0.24, 0.12, "Colour of the rust.", needs="rust_level")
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
        "stainless": {
            "tile": "0.84m",
            "rust_level": 0.0,
            "metallic": 1.0,
            "wear": 0.3,
            "color_metal": (0.62, 0.61, 0.59),
        },
        "rusty": {
            "tile": "1.26m",
            "rust_level": 0.5,
            "metallic": 1.0,
            "roughness": 0.5,
            "wear": 1.0,
            "brush_stretch": 2,
            "color_metal": (0.36, 0.37, 0.38),
        },
        "corten": {"tile": "1.26m", "rust_level": 1.0, "color_rust": (0.36, 0.2, 0.11)},
        "checker_plate": {
            "tile": "1.2m",
            "feature_size": "50mm",
            "style": "diamond_plate",
            "metallic": 1.0,
            "roughness": 0.4,
            "rust_level": 0.0,
            "wear": 1.0,
            "color_metal": (0.3, 0.32, 0.34),
        },
        "zinc_roof": {
            "tile": "3.2m",
            "feature_size": "400mm",
            "style": "standing_seam",
            "seam_sharpness": 4,
            "metallic": 1.0,
            "roughness": 0.55,
            "rust_level": 0.0,
            "normal_strength": 1.6,
            "color_metal": (0.27, 0.3, 0.33),
        },
        "mesh": {
            "tile": "192mm",
            "feature_size": "8mm",
            "style": "perforated",
            "hole_size": 0.62,
            "metallic": 1.0,
            "rust_level": 0.0,
            "color_metal": (0.7, 0.71, 0.72),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        form = _FORMS[p.style](p, uv)
        sheet, lines = _finished(p, uv, form)
        sheet, cut = _handled(p, uv, form, sheet)
        # Water stays in seams and scratches, and rubbing keeps the high spots clean.
        damp = 0.5 * form.sheltered - 0.3 * form.worn + 0.5 * cut + 0.15 * lines - 0.06
        rusty = rusted(sheet, uv, p.rust_level, p.seed, color=p.color_rust, count=3.5, damp=damp)
        aged = when(p.rust_level > 0, rusty, sheet)
        if p.style == "brushed":
            # The marks run along u, so highlights stretch along v, wherever the metal is still bare.
            aged = replace(aged, anisotropy=0.75 * aged.metallic * (1 - cut), anisotropy_rotation=0.25)
        return replace(aged, height_scale=sheet.height_scale * p.normal_strength / 3)


class _Form(NamedTuple):
    """A sheet's shape, before its finish and its rust."""

    height: Value
    depth: Value
    """How far height 1 lies above height 0, in classic tiles."""
    brushing: float = 0.2
    tone: Value = 0.0
    """Stops lighter or darker."""
    worn: Value = 0.0
    sheltered: Value = 0.0
    alpha: Value = 1.0
    piece: Value | None = None


def _finished(p: Inputs, uv: UV, form: _Form) -> tuple[Surface, Field]:
    """The belt leaves broad passes full of hairlines. Unbrushed sheet keeps the mottle of the mill."""
    length = 16 / p.brush_stretch
    drawn = uv.shifted(0, 0.002 * noise(uv, (2, 5), p.seed + 2))
    passes = fractal(uv, (length * 0.5, p.scale), 3, p.seed + 3, gain=0.8) * form.brushing
    lines = fractal(drawn, (length * 1.5, 50 + p.scale * 8), 4, p.seed + 4, gain=1.4) * form.brushing
    grain = fractal(uv, 90, 3, p.seed + 5, gain=1.1) * (1.25 - form.brushing)
    depth = form.depth + 0.005
    sheet = Surface(
        height=(0.002 + form.height * form.depth + 0.00003 * lines + 0.00008 * grain) / depth,
        albedo=p.color_metal * exp2(form.tone + 0.12 * passes + 0.3 * lines + 0.2 * grain),
        roughness=mix(p.roughness, 1, 0.1 + 0.05 * passes + 0.08 * lines + 0.06 * grain),
        metallic=p.metallic,
        alpha=form.alpha,
        piece=form.piece,
        height_scale=depth,
    )
    return sheet, lines


def _handled(p: Inputs, uv: UV, form: _Form, sheet: Surface) -> tuple[Surface, Field]:
    """Tarnish clouds it, puddles leave tide marks, grime packs the corners, and use scratches through."""
    own = uv if form.piece is None else own_place(uv, form.piece)
    tarnish = 0.3 * noise(uv, 0.6, p.seed + 6) + fractal(own, 3, 6, p.seed + 7, gain=0.75)
    tide = -0.12 - tarnish
    dried = p.wear * smoothstep(0, 0.02 + 15 * uv.footprint, tide) * (0.12 + 0.25 * exp2(-14 * abs(tide)))
    cut = p.wear * scratches(uv, 3.5, p.seed + 9, 6, 0.0007) * smoothstep(-0.7, 0.3, tarnish)
    worn = clamp(form.worn * (1 + 1.5 * tarnish))
    grime = clamp(form.sheltered * (0.6 - 1.2 * tarnish) + 0.7 * dried) * (1 - worn)
    mottle = tarnish * (1.5 - form.brushing) * (0.25 + p.wear)
    color = warm(sheet.albedo, 0.14 * grime - 0.05 * mottle)
    color *= exp2(0.4 * mottle + 0.4 * worn + 1.0 * cut - 1.1 * grime)
    dull = 0.35 * grime + 0.2 * cut - 0.1 * mottle
    used = replace(
        sheet,
        height=sheet.height - 0.0002 * cut / sheet.height_scale,
        # Held below white as a whole, since clipping one channel would turn copper green.
        albedo=color / maximum(*color, 1.0),
        roughness=mix(sheet.roughness, 1, dull) * (1 - 0.2 * worn),
    )
    return used, cut


def _brushed(p: Inputs, uv: UV) -> _Form:
    return _Form(0.5 + 0.3 * fractal(uv, 2, 2, p.seed), depth=0.022, brushing=1.0)


def _standing_seam(p: Inputs, uv: UV) -> _Form:
    """Long pans are folded up together at their sides. Each buckles a little, and laps over the one below."""
    count = p.seam_count
    pan = lay(uv.shifted(0.37 / count, 0).swapped(), "stack", count, p.seed, aspect=7, stagger=1.0)
    local = pan.local.scaled(0.5 / pan.half_height)
    from_seam, from_end = 0.5 - abs(local.v), 0.5 * pan.half_width / pan.half_height - abs(local.u)
    folded = smoothstep(0.5, 1.5, p.seam_sharpness)
    swell = (0.5 - 0.5 * wave(local.v, local.dv)) ** ((2 * p.seam_sharpness) ** 2.3)
    rib = mix(swell, smoothstep(0.05, 0.95, swell), folded)
    flat = folded * (1 - rib)
    buckle = noise(own_place(uv, pan.id), count, p.seed + 1) * from_seam
    lap = pan.local.u / pan.half_width * clamp(from_end / (0.02 + local.du))
    return _Form(
        0.25 + 0.7 * rib + flat * (0.5 * buckle + 0.05 * lap),
        depth=0.15 / count,
        tone=flat * (random(pan.id, 1, -0.2, 0.15) - 1.3 * stroke(from_end, 0.012, local)),
        worn=smoothstep(0.8, 1, rib) * folded,
        sheltered=flat * maximum(smoothstep(0.3, 0.03, from_seam), 0.7 * smoothstep(0.5, 0, from_end)),
        piece=pan.id,
    )


def _hammered(p: Inputs, uv: UV) -> _Form:
    """Heavy blows shape the sheet, and lighter ones planish the crests between them."""
    at = warp(uv, 0.12 / p.scale, p.seed, p.scale, 1)
    heavy, light = scallops(at, p.scale, p.seed), scallops(at, p.scale * 1.7, p.seed + 1)
    bowl = smooth_min(heavy, 0.35 * light + 0.07, 0.02)
    return _Form(
        0.1 + 2 * bowl,
        depth=0.16 / p.scale,
        brushing=0.08,
        worn=0.7 * smoothstep(0.12, 0.26, bowl),
        sheltered=0.7 * smoothstep(0.12, 0, bowl),
    )


def _diamond_plate(p: Inputs, uv: UV) -> _Form:
    """Rollers raise lens-shaped lugs that lean left and right by turns. Feet wear some flatter."""

    def lug(at: UV, lean: float) -> tuple[Field, Field]:
        site = spots(at, p.scale, p.seed + int(lean), 0.0)
        local = site.local.along(0.5**0.5, lean * 0.5**0.5)
        return local.at(local.u, abs(local.v) + 1.1).radius - 1.21, random(site.id)

    cell = grid(uv, p.scale)
    first, second = lug(uv, 1), lug(uv.shifted(0.5 * cell.cell_width, 0.5 * cell.cell_height), -1)
    outside, trodden = select(first[0] < second[0], first, second)
    texel = cell.at.footprint
    raised = smoothstep(0.012 + 0.5 * texel, -0.05 - 0.5 * texel, outside)
    return _Form(
        0.1 + 0.65 * raised + 2 * clamp(-outside, 0, 0.04 + 0.08 * trodden) + 0.08 * noise(uv, 3, p.seed),
        depth=0.06 / p.scale,
        worn=smoothstep(-0.02, -0.06, outside) * (1.2 - 0.8 * trodden),
        sheltered=smoothstep(0.13, 0, outside) * (1 - raised),
    )


def _riveted(p: Inputs, uv: UV) -> _Form:
    """Plates pillow between the rows of rivets that hold their edges. A few rivets have sheared off."""
    plate = lay(uv.shifted(0.13, 0.21), "running", 2, p.seed, aspect=1)
    # From here on lengths are in rivet spacings, and the outer rivets lie a margin inside the edge.
    last = maximum(rounded(p.scale), 1.0) - 1
    span = last + 0.4 + 0.6 * p.rivet_size
    local = plate.local.scaled(2 * span)
    across = plate.local.scaled(0.5 / plate.half_width, 0.5 / plate.half_height)
    column, row = (clamp(rounded(axis * span + last / 2), 0, last) for axis in (across.u, across.v))
    side, end = (select(axis > 0, last, 0.0) for axis in (across.u, across.v))
    column, row = select(abs(across.u) > abs(across.v), (side, row), (column, end))
    own = scramble(plate.id, column, row)
    rivet = local.shifted(
        (last / 2 - column) * 4 * plate.half_width + random(own, 1, -0.04, 0.04),
        (last / 2 - row) * 4 * plate.half_height + random(own, 2, -0.04, 0.04),
    )
    radius = p.rivet_size * random(own, 3, 0.45, 0.53)
    reach = rivet.radius / radius
    on_head, sheared = dot(rivet, radius), random(own, 6) < 0.04
    head = (sqrt(maximum(1.3 - reach * reach, 0.3)) - 0.3**0.5) * select(
        sheared, -0.3, random(own, 7, 1.1, 1.6)
    )

    edge = plate.edge * 2 * span
    gap = stroke(edge, 0.014 + 0.02 * across.u * random(plate.id, 4, -1, 1), local)
    pillow = (1 - (2 * across.u) ** 4) * (1 - (2 * across.v) ** 4)
    dents = noise(own_place(uv, plate.id), 5, p.seed + 1)
    face = random(plate.id, 2, 0.3, 0.4) + pillow * (0.14 + 0.16 * dents) - 0.05 * smoothstep(2, 1, reach)
    ring = exp2(-2 * abs(reach - 1.1)) * smoothstep(0.75, 1, reach) * random(own, 5, 0.3, 1.5)
    return _Form(
        0.05
        + face * mix(1, dome(edge / 0.06), visibility(8 * local.footprint))
        + head * radius
        + 0.02 * on_head,
        depth=0.35 / span,
        tone=random(plate.id, 3, -0.25, 0.15)
        + select(sheared, -2.0, random(own, 4, -0.2, 0.2)) * on_head
        - 2.5 * gap,
        worn=maximum(smoothstep(0.9, 0.3, reach), 0.6 * smoothstep(0.09, 0.04, edge) * (1 - gap)),
        sheltered=maximum(ring, smoothstep(0.35, 0, edge)),
        piece=plate.id,
    )


def _perforated(p: Inputs, uv: UV) -> _Form:
    """Holes stand in the usual 60° stagger. The punch draws the sheet down a little before it shears."""
    at = hexagons(uv.swapped(), p.scale, p.seed)
    local = at.local.scaled(1 / minimum(2 * at.half_height, 1.75 * at.half_width))
    outside = local.radius - 0.5 * p.hole_size
    return _Form(
        0.1 + 0.55 * dome(outside / 0.045) + 0.25 * smoothstep(-0.1, 0.16, outside),
        depth=0.04 / p.scale,
        brushing=0.6,
        worn=smoothstep(0.045, 0.02, outside),
        sheltered=0.6 * smoothstep(0.16, 0.02, outside),
        alpha=1 - dot(local, 0.5 * p.hole_size),
    )


_FORMS = {
    "brushed": _brushed,
    "standing_seam": _standing_seam,
    "hammered": _hammered,
    "diamond_plate": _diamond_plate,
    "riveted": _riveted,
    "perforated": _perforated,
}
