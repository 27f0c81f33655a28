from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    exp2,
    loop,
    maximum,
    minimum,
    mix,
    random,
    scramble,
    select,
    smoothstep,
)
from texelier.patterns import (
    Site,
    clouds,
    facets,
    flakes,
    fractal,
    noise,
    patches,
    saturate,
    scatter,
    stroke,
    tilt,
    visibility,
    warm,
)
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Rock(SurfaceRecipe):
    """A fractured rock face: tilted blocks with flat facets, sharp ridges and dark crevices."""

    revision = 2
    tags = param.tags("stone cliff boulder terrain")

    seed: int = param.seed(7)
    scale: float = param.number(3.0, 0.5, 12, "Frequency of the largest blocks.", limit=60, label="Blocks")
    octaves: int = param.integer(8, 1, 14, "Levels of detail in the faces.", label="Detail")
    attenuation: float = param.number(
        2.0, 1, 4, "Higher gives steeper blocks with sharper ridges.", limit=8, label="Steepness"
    )
    bedding: float = param.number(0.3, 0, 1, "How strongly the rock is layered.")
    color_light: Color = param.color(0.37, 0.42, 0.36, "Colour of exposed faces.")
    color_dark: Color = param.color(0.22, 0.2, 0.18, "Colour of stains and hollows.")
    normal_strength: float = param.normal_strength(4.0)
    feature_size: float = param.feature_size("600mm", "Width of the largest blocks.", count=lambda p: p.scale)

    presets = {
        "canyon": {
            "seed": 3,
            "scale": 2,
            "bedding": 1,
            "color_light": (0.62, 0.3, 0.11),
            "color_dark": (0.36, 0.15, 0.08),
        },
        "basalt": {
            "seed": 11,
            "scale": 4,
            "attenuation": 3.2,
            "bedding": 0,
            "color_light": (0.14, 0.145, 0.16),
            "color_dark": (0.07, 0.065, 0.065),
        },
        "mossy": {
            "seed": 5,
            "attenuation": 1.3,
            "color_light": (0.42, 0.41, 0.38),
            "weathering": {
                "corrosion": {"amount": 0.9, "coverage": 0.3, "color": (0.07, 0.1, 0.025), "relief": 0.015}
            },
        },
        "slate": {
            "tile": "3m",
            "bedding": 0.9,
            "attenuation": 1.3,
            "color_light": "#8a8984",
            "color_dark": "#4c4e53",
        },
        "limestone": {
            "tile": "3m",
            "seed": 2,
            "bedding": 0.5,
            "color_light": "#dccba8",
            "color_dark": "#ad9c82",
        },
        "granite": {
            "tile": "4m",
            "feature_size": "1.2m",
            "bedding": 0,
            "color_light": "#c8c4c2",
            "color_dark": "#8a8585",
        },
        "sandstone": {
            "tile": "4m",
            "seed": 9,
            "bedding": 0.75,
            "attenuation": 1,
            "color_light": "#c27a48",
            "color_dark": "#96593a",
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths from here on are in blocks.
        face = uv.rescaled(p.scale)
        at = _folded(p, face)
        rock = _bedrock(p, at)
        rock, faces = _fractured(p, rock, at)
        return _weathered(p, _flaked(p, rock, at, faces), face, faces.shelter)


def _folded(p: Inputs, at: UV) -> UV:
    """The beds were laid level, and have since been bent."""
    return at.shifted(0, 0.22 * noise(at, (0.6, 0.5), p.seed + 1))


def _bedrock(p: Inputs, at: UV) -> Surface:
    """Buttresses several blocks wide, in beds of harder and softer stone."""
    mass = fractal(at, (0.2, 0.35), 2, p.seed + 2, gain=0.75)
    beds = fractal(at, (0.4, 3.5), 4, p.seed + 3, gain=0.8) * (0.2 + p.bedding)
    color = mix(p.color_dark, saturate(p.color_light, 0.45), clamp(0.55 + 0.45 * mass + 0.6 * beds)) * 0.76
    return Surface(
        height=0.5 + 0.2 * mass + 0.035 * beds,
        albedo=warm(color, 0.06 + 0.1 * beds + 0.05 * mass),
        roughness=0.8,
        height_scale=p.normal_strength * 0.15 / p.scale,
    )


class _Faces(NamedTuple):
    level: Value
    tint: Value
    shelter: Value
    """Above 0 at the foot of a step, and below 0 on its brink."""
    joint: Value
    """A thin line between faces, strongest between those that differ most."""


_SOUND = _Faces(0.0, 0.0, 0.0, 0.0)


def _faces(at: UV, count: tuple[Value, Value], seed: Value, steepness: Value, sheer: Value) -> _Faces:
    """Flat, slanting faces that meet in steps: each texel blends the planes of the points around it."""
    texel = maximum(at.du * count[0], at.dv * count[1])
    sharpness = minimum(2 / texel, sheer)

    def add(site: Site, sums: tuple[Value, ...]) -> tuple[Value, ...]:
        square = site.local.u**2 + site.local.v**2
        offset = random(site.id, 1, -1, 1)
        slant = tilt(site.local, site.id, steepness)
        arris = abs(offset * site.local.u + site.local.v * (1 - abs(offset)))
        level = 0.4 * offset * abs(offset) + slant + (0.25 - arris) * (0.7 * steepness)
        near, wide = exp2(-sharpness * square), maximum(1 - square, 0.0) ** 4 + 1e-6
        terms = near, near * level, near * offset, near * offset * offset, wide, wide * level
        return tuple(total + term for total, term in zip(sums, terms, strict=True))

    start: tuple[Value, ...] = (0.0,) * 6
    near, level, tint, square, wide, around = scatter(at, count, seed, add, start, jitter=0.95)
    level, tint = level / near, tint / near
    faces = _Faces(level, tint, around / wide - level, (square / near - tint * tint) * (sharpness / sheer))
    return mix(_SOUND, faces, visibility(1.5 * texel))


def _fractured(p: Inputs, rock: Surface, at: UV) -> tuple[Surface, _Faces]:
    """Frost has prised off blocks, then slabs, then chips. Some areas are shattered and others sound."""
    zigzag = facets(at, 2.5, 5, p.seed + 4, gain=0.62)
    gape = noise(at, 2.6, p.seed + 5) + 0.5 * zigzag
    torn = at.shifted(0.035 * zigzag, 0.03 * zigzag)

    def spall(index: Field, before: _Faces) -> _Faces:
        count = 1.25 * exp2(1.5 * index)
        # Each break stops at the steps that the earlier ones left.
        place = torn.shifted(0.12 * before.level, 0.08 * before.level)
        # A step is sheer for a stretch, and then widens into a ramp.
        sheer = exp2(clamp(6.7 - 0.9 * index + 2 * gape, 4, 6))
        counts = count, count * (1.25 + 1.6 * p.bedding)
        new = _faces(place, counts, scramble(p.seed, index), (0.3 + 0.12 * index) * p.attenuation, sheer)
        force = select(
            index == 0, 1.0, clamp(0.95 - 0.25 * index - 0.7 * before.tint + 0.7 * zigzag, 0.12, 1.1)
        )
        return _Faces(
            before.level + new.level * force * (0.44 / count),
            mix(before.tint, new.tint, 0.7 / (1 + 0.6 * index)),
            before.shelter + new.shelter * (0.3 + 0.5 * force),
            before.joint + new.joint * force * clamp(0.5 - 0.3 * index - 2 * gape),
        )

    faces = loop(3, spall, _SOUND)
    # Master joints run on through the blocks, and one side has slipped.
    fault = facets(torn, (0.7, 0.3), 1, p.seed + 10) + 0.2 * faces.level
    crack = stroke(fault, 0.006 * clamp(0.6 + 1.5 * gape), at)
    slip = 0.035 * clamp(fault / (0.004 + at.footprint), -1, 1) * clamp(1 - 4 * abs(fault))
    color = warm(rock.albedo, -0.06 * faces.tint) * exp2(0.75 * faces.tint - 1.4 * faces.joint - 1.8 * crack)
    return replace(
        rock, height=rock.height + faces.level + 0.06 * zigzag + 0.5 * slip - 0.03 * crack, albedo=color
    ), faces


def _flaked(p: Inputs, rock: Surface, at: UV, faces: _Faces) -> Surface:
    """Some faces peel in thin flakes along the beds. Others broke clean, and are rough only with crystals."""
    peel = flakes(at, (6, 6 + 20 * p.bedding**1.5), 4, p.seed + 6) * clamp(0.7 - 1.6 * faces.tint, 0.2, 1.3)
    grain = fractal(at, 44, 0.8 + 0.3 * p.octaves, p.seed + 7, gain=1.05)
    return replace(
        rock,
        height=rock.height + 0.012 * peel + 0.0026 * grain,
        albedo=rock.albedo * exp2(0.5 * peel + 0.5 * grain),
        roughness=rock.roughness + 0.12 * grain - 0.08 * peel,
    )


def _weathered(p: Inputs, rock: Surface, at: UV, shelter: Value) -> Surface:
    """Dirt and iron gather in sheltered corners. Rain streaks the face, and lichen takes the dry parts."""
    damp = clouds(at, (1.3, 0.7), 2, p.seed + 8, gain=0.8)
    mottle = fractal(at, 9, 4, p.seed + 9, gain=0.85)
    iron = smoothstep(0.2, 0.9, 1.2 * shelter + 0.6 * mottle + 0.6 * damp)
    color = mix(rock.albedo, warm(rock.albedo, 0.18), iron)
    color *= 1 - 0.25 * smoothstep(0.15, 0.35, damp - 0.55 * mottle)
    lichen = patches(0.85 * mottle - 0.6 * damp - shelter, 0.07, 0.06)
    color = mix(color, 0.8 * rock.albedo + 0.55 * saturate(p.color_light, 0.7), 0.7 * lichen)
    dirt = smoothstep(0.08, 0.5, shelter * (1 + 1.2 * mottle))
    return replace(
        rock,
        height=rock.height - 0.015 * dirt,
        albedo=color * exp2(-0.5 * dirt - 0.6 * shelter),
        roughness=rock.roughness + 0.12 * maximum(lichen, dirt) - 0.1 * damp,
        occlusion=1 - 0.35 * dirt,
    )
