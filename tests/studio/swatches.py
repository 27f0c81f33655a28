"""Level materials that between them use every channel, each strongly enough to be seen."""

from typing import Literal

from texelier.field import RGB, TAU, sin
from texelier.recipes import Surface, SurfaceRecipe, param

Kind = Literal["plain", "glass", "coat", "velvet", "brushed", "film", "leaf", "patchwork"]


def _channels(across, down):
    dark = RGB(0.1, 0.02, 0.02)
    return {
        "plain": {
            "albedo": RGB(across, 0.3, down),
            "roughness": 0.1 + 0.8 * down,
            "metallic": across,
            "occlusion": 0.3 + 0.7 * down,
            "emissive": RGB(0, 0.3 * across, 0),
            "bump": (0.4 * across - 0.2, 0.6 * down - 0.3),
        },
        "glass": {
            "albedo": RGB(1, 1, 1),
            "roughness": 0.05,
            "transmission": 1,
            "ior": 1.15,
            "volume_thickness": 0.3,
            "attenuation_color": RGB(0.3, 0.8, 0.6),
            "attenuation_distance": 0.4,
        },
        "coat": {"albedo": dark, "roughness": 0.9, "clearcoat": 1, "clearcoat_roughness": 0.4},
        "velvet": {"albedo": dark, "roughness": 0.9, "sheen": RGB(0.9, 0.5, 0.9), "sheen_roughness": 0.5},
        "brushed": {"metallic": 1, "anisotropy": 0.9, "anisotropy_rotation": 0.1},
        "film": {"metallic": 1, "iridescence": 1, "iridescence_thickness": 0.25, "iridescence_ior": 1.9},
        "leaf": {"diffuse_transmission": 0.7, "diffuse_transmission_color": RGB(0.3, 0.9, 0.1)},
        "patchwork": {
            "metallic": 0.8,
            "sheen": RGB(across, 0.2, down),
            "sheen_roughness": 0.3 + 0.6 * down,
            "anisotropy": 0.5 + 0.5 * across,
            "anisotropy_rotation": 0.1 + 0.2 * down,
            "iridescence": down,
            "iridescence_thickness": 0.15 + 0.15 * across,
        },
    }


class Swatch(SurfaceRecipe):
    """A test of shading."""

    kind: Kind = param.choice("plain", "Which channels it has.")

    @staticmethod
    def surface(p, uv):
        usual = {"height": 0.5, "height_scale": 0, "albedo": RGB(0.5, 0.5, 0.5), "roughness": 0.3}
        waves = (0.5 + 0.5 * sin(TAU * axis) for axis in (uv.u, uv.v))
        return Surface(**usual | _channels(*waves)[p.kind])
