from dataclasses import replace
from typing import NamedTuple

from texelier.catalog.parts import rusted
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
    cells,
    dot,
    fill,
    fractal,
    grid,
    noise,
    own_place,
    polygon,
    stroke,
    visibility,
    warm,
    wave,
    whole,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param

_SHEET = (10, 24)
"""A sheet's width and length, in ridge spacings."""


class Corrugated(SurfaceRecipe):
    """Galvanised wavy sheets, lapped and bolted, with rust gathering in the valleys."""

    revision = 2
    tags = param.tags("iron roof sheet metal steel container")

    seed: int = param.seed(31)
    feature_size: float = param.feature_size("76mm", "Spacing of the ridges.", count=lambda p: p.ridges)
    ridges: int = param.integer(8, 2, 20, "Ridges across the tile.", limit=(1, 200))
    ridge_depth: float = param.number(
        1.0, 0.3, 2.5, "Depth of the waves. 1 is common roofing sheet.", limit=(0, 5)
    )
    box_profile: float = param.number(0.0, 0, 1, "From round waves to flat-topped ribs.", added=True)
    roughness: float = param.number(0.35, 0, 1, "How dull the bare sheet is.")
    rust_level: float = param.number(0.25, 0, 1, "How far rust has spread: 0 is none and 1 is everywhere.")
    metallic: float = param.number(0.85, 0, 1, "How metallic the sheet is. 0 is paint.")
    color_metal: Color = param.color(0.72, 0.74, 0.76, "Colour of the zinc or paint.")
    color_rust: Color = param.color(0.55, 0.3, 0.12, "Colour of the rust.", needs="rust_level")
    normal_strength: float = param.normal_strength(4.0)

    presets = {
        "new": {"ridges": 12, "rust_level": 0.0, "roughness": 0.3, "metallic": 1.0},
        "shanty": {"ridges": 14, "rust_level": 0.6, "roughness": 0.55, "color_rust": (0.45, 0.22, 0.1)},
        "barn": {
            "ridges": 12,
            "rust_level": 0.16,
            "roughness": 0.5,
            "metallic": 0.0,
            "color_metal": (0.09, 0.2, 0.13),
            "weathering": {"streaks": {"amount": 0.3}},
        },
        "roof": {"tile": "3.04m", "rust_level": 0.12, "roughness": 0.5},
        "cladding": {
            "tile": "3m",
            "feature_size": "200mm",
            "box_profile": 1.0,
            "ridge_depth": 0.6,
            "metallic": 0.0,
            "rust_level": 0.0,
            "color_metal": "#3c94c0",
        },
        "red_oxide": {
            "tile": "2.8m",
            "feature_size": "280mm",
            "box_profile": 1.0,
            "ridge_depth": 0.55,
            "metallic": 0.0,
            "roughness": 0.5,
            "rust_level": 0.06,
            "color_metal": "#b04c40",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        roof = _lapped(p, uv)
        sheet = _galvanised(p, roof)
        sheet, tear = _bolted(p, roof, sheet)
        # Water lies in the valleys and in the laps, and some sheets are older than their neighbours.
        damp = 0.03 - 0.33 * roof.crest + 0.45 * roof.lap + 0.9 * tear + 0.15 * roof.runs + 0.16 * roof.age
        washed = uv.rescaled(1, 0.6)
        rusty = rusted(
            sheet,
            washed,
            p.rust_level,
            p.seed,
            color=p.color_rust * RGB(0.66, 0.66, 0.85),
            count=0.6 * p.ridges,
            damp=damp,
        )
        return replace(
            when(p.rust_level > 0, rusty, sheet), height_scale=sheet.height_scale * p.normal_strength / 4
        )


class _Roof(NamedTuple):
    """Lengths are in ridge spacings."""

    at: UV
    id: Field
    age: Field
    """Signed, and a sheet's own."""
    below: Field
    """How far down from the end of the sheet above."""
    length: Field
    crest: Field
    rise: Field
    lap: Field
    """1 at a sheet's lower end."""
    seam: Field
    runs: Field


def _lapped(p: Inputs, uv: UV) -> _Roof:
    """Each sheet lies over the one below it and the one beside it, and none is quite square or true."""
    waves = grid(uv.shifted(0.3 / p.ridges, -0.22), p.ridges)
    at = waves.at
    wide, high = (whole(side / size) for side, size in zip(at.period, _SHEET, strict=True))
    column = floor((floor(at.u) + 0.5) * wide / waves.columns)
    beside = at.u - floor(column * waves.columns / wide + 0.4999)
    dents = noise(at, (0.5, 0.35), p.seed)
    swing = wave(at.u + 0.03 * dents, at.du)
    crest = 0.5 - 0.5 * mix(swing, clamp(2 * swing + 0.4, -1, 1), p.box_profile)

    length = waves.rows / high
    strip = scramble(p.seed, column)
    down = (
        at.v + random(strip, 1, -0.2, 0.2) + beside * random(strip, 2, -0.02, 0.02) + 0.04 * dents
    ) / length
    below = fract(down) * length
    own = scramble(strip, rounded(fract((floor(down) + 0.25) / high) * high))
    lap = exp2(-2.5 * (length - below))
    lifted = (0.012 + 0.03 * clamp(0.3 + dents)) * lap * clamp((length - below) / at.dv)
    return _Roof(
        at=at,
        id=own,
        age=random(own, 1, -1, 1) * minimum(wide * high - 1, 1),
        below=below,
        length=length,
        crest=crest,
        rise=0.24 * p.ridge_depth * crest + 0.035 * dents + lifted + 0.03,
        lap=lap,
        seam=maximum(
            stroke(below - 0.02, 0.02 * clamp(0.7 + 1.5 * dents, 0.2, 1), at),
            0.7 * stroke(beside - 0.01, 0.01, at),
        ),
        runs=fractal(own_place(at, own), (4, 0.15), 3, p.seed + 1, gain=0.95),
    )


def _galvanised(p: Inputs, roof: _Roof) -> Surface:
    """Zinc freezes in flakes that each catch the light differently. Rain dulls it to a chalky bloom."""
    own = own_place(roof.at, roof.id)
    bloom = fractal(own, (2.2, 1), 4, p.seed + 2, gain=0.85)
    flake = cells(own.shifted(0.03 * bloom, 0.02 * roof.runs), 10, p.seed + 3)
    spangle = random(flake.id, 0, -1, 1) * p.metallic * visibility(1.5 * flake.local.footprint)
    aged = sqrt(0.1 + p.rust_level)
    chalk = smoothstep(0.0, 0.45 + 8 * own.footprint, bloom + 0.4 * roof.runs) * aged
    grime = aged * (1 - roof.crest) ** 2 * clamp(0.5 + roof.runs)
    stops = (
        0.16 * spangle
        + aged * (0.55 * roof.runs + 0.3 * bloom - 1.35)
        - 0.7 * grime
        - 0.18 * roof.age
        - 1.5 * roof.seam
    )
    depth = 0.24 * p.ridge_depth + 0.14
    return Surface(
        height=roof.rise / depth,
        albedo=mix(
            warm(p.color_metal, 0.08 * grime - 0.02) * exp2(stops), p.color_metal * 0.6 + 0.04, 0.45 * chalk
        ),
        roughness=mix(p.roughness, 1, 0.12 + 0.08 * spangle + 0.25 * chalk + 0.25 * grime),
        metallic=p.metallic * (1 - 0.2 * chalk),
        occlusion=1 - 0.85 * roof.seam,
        height_scale=depth / p.ridges,
        piece=roof.id,
    )


def _bolted(p: Inputs, roof: _Roof, sheet: Surface) -> tuple[Surface, Field]:
    """Bolts hold about every other ridge to the purlins. Some are gone, and each weeps its own trail."""
    spacing = roof.length / whole(roof.length / 11)
    down = (roof.below + 1.0) / spacing
    ridge, purlin = floor(roof.at.u), floor(down)
    own = scramble(roof.id, ridge, purlin)
    drop = (down - purlin) * spacing - random(own, 1, 0.3, 0.55)
    at = roof.at.at(roof.at.u - ridge - 0.5 + random(own, 2, -0.05, 0.05), drop)
    washer = dot(at, 0.14)
    head = fill(polygon(at.rotated(random(own, 3)), 6, 0.065), at) * visibility(4 * at.footprint)
    missing = random(own, 4) < 0.14
    fixed = replace(
        sheet,
        height=sheet.height
        + select(missing, -0.03 * head, 0.015 * washer + 0.05 * head) / (sheet.height_scale * p.ridges),
        albedo=sheet.albedo * exp2(select(missing, 0.2 * washer - 4 * head, 0.5 * head - 0.8 * washer)),
        occlusion=sheet.occlusion * (1 - head * missing),
    )
    trail = clamp(1 - drop / minimum(0.5 + 5 * random(own, 5) ** 2, spacing - 0.6)) * smoothstep(
        -0.28, -0.05, drop
    )
    tear = smoothstep(0.1 + 0.2 * trail, 0, abs(at.u) + 0.1 * roof.runs) * trail * random(own, 6, 0.3, 1)
    is_bolted = fract(ridge * 0.5) < 0.25
    return when(is_bolted & (at.radius < 0.15 + at.footprint), fixed, sheet), select(is_bolted, tear, 0.0)
