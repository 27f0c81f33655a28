from dataclasses import replace

from texelier.field import PI, RGB, UV, Field, fract, linearstep, maximum, mix, random, when
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


def _placed(p: Inputs, uv: UV) -> UV:
    """Each cell's disc has its own size, and is squashed its own way. Its halo ends at radius 1."""
    size = 0.98 * (1 - p.scale_jitter * random(p.seed, 1))
    squash = 1 - p.ellipticity * random(p.seed, 2, 0.4, 1)
    return uv.centered().rotated(random(p.seed, 3) * PI).scaled(1 / size, 1 / (size * squash))


def _glow(p: Inputs, radius: Field) -> Field:
    """Level at both ends and with a long tail, so that neither the core nor the halo shows an outline."""
    beyond = linearstep(p.core_radius, 1, radius)
    eased = beyond * beyond * 1.2 / (beyond + 0.2)
    glow: Field = (1 - beyond * beyond) ** 2 / (1 + 0.2 * p.falloff * eased) ** 8
    return glow


def _color(p: Inputs, radius: Field, glow: Field) -> RGB:
    """Only the very centre is at full heat, and the halo deepens as it thins, as light does through haze."""
    heat = 1 / (1 + 0.9 * (radius / (p.core_radius + 0.04)) ** 2)
    halo: RGB = p.color_halo * mix(p.color_halo, RGB(1, 1, 1), 0.1 + 0.9 * glow)
    return mix(halo, p.color_core, heat * (0.4 + 0.6 * glow))


def _dither(uv: UV) -> Field:
    """The last few steps of an 8-bit alpha would show as rings on a dark ground."""
    return (fract(uv.u * (0.755 / uv.du) + uv.v * (0.57 / uv.dv)) - 0.5) * (0.98 / 255)


class SoftDisc(SpriteRecipe):
    """A solid core in a halo that fades to nothing."""

    revision = 2
    tags = param.tags("glow dot particle")
    translucent = True

    color_core: Color = param.color(1.0, 0.98, 0.9, "Colour of the core.")
    color_halo: Color = param.color(1.0, 0.72, 0.25, "Colour of the halo.")
    core_radius: float = param.number(0.15, 0, 0.9, "Size of the solid core, as a share of the halo's.")
    falloff: float = param.number(2.5, 0.3, 8, "Higher fades the halo sooner.")
    ellipticity: float = param.number(0.0, 0, 0.6, "How far a cell's disc may be squashed.")
    scale_jitter: float = param.number(0.15, 0, 0.5, "How much the size differs from cell to cell.")
    normal_strength: float = param.normal_strength(1.0)

    presets = {
        "wisp": {"color_core": (0.9, 1, 1), "color_halo": (0.15, 0.55, 1), "core_radius": 0.06},
        "bokeh": {"color_core": (1, 0.85, 0.6), "core_radius": 0.8, "falloff": 1.2},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        radius = _placed(p, uv).radius
        glow = _glow(p, radius)
        disc = Surface(
            height=0.1 + 0.8 * maximum(1 - radius * radius, 0) ** 2,
            albedo=_color(p, radius, glow),
            roughness=1.0,
            alpha=glow + _dither(uv),
        )
        dark = Surface(height=0.1, albedo=p.color_halo * p.color_halo, roughness=1.0, alpha=0.0)
        return replace(when(radius < 1, disc, dark), height_scale=p.normal_strength * 0.03)
