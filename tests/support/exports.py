"""Maps of noise for the export tests. No two channels agree, so a swapped one shows."""

import re
from dataclasses import replace

import numpy as np
from PIL import Image

from tests.support.needs import ON_WINDOWS
from texelier import Maps, Texture

AWKWARD_NAMES = ['l\'été "old" wall', "2 @@@ <b> & #c: {d}, [e] %f $g @", "煉瓦"]
if ON_WINDOWS:  # Its file names cannot hold these marks.
    AWKWARD_NAMES = [re.sub('["<>:]', "", name) for name in AWKWARD_NAMES]
LOOKS = {"tile": ("repeat", "opaque"), "cut-out": ("clamp", "mask"), "smoke": ("clamp", "straight")}


def noise_maps(look="tile", glows=False, size=(16, 8)):
    rng, (wrap, alpha) = np.random.default_rng(1), LOOKS[look]
    albedo, normal, orm, emissive = rng.integers(0, 256, (4, size[1], size[0], 4), np.uint8)
    for texels in normal, orm, emissive, *[albedo][: alpha == "opaque"]:
        texels[..., 3] = 255
    return Maps(
        Texture(albedo, "color", wrap, alpha=alpha, cutoff=0.25),
        Texture(normal, "normal", wrap),
        Texture(orm, "data", wrap),
        Texture(rng.integers(0, 65536, size[::-1], np.uint16), "data", wrap),
        Texture(emissive, "color", wrap, alpha="opaque") if glows else None,
        height_scale=0.03,
        emissive_strength=2.5 if glows else 1.0,
    )


def planes(maps):
    """Each channel of the maps by a name of one or two letters."""
    names = {"albedo": "r g b a", "normal": "x y z", "orm": "o ro m", "height": "h", "emissive": "er eg eb"}
    return {
        name: np.asarray(texture)[..., place]
        for kind, texture in maps.textures().items()
        for place, name in enumerate(names[kind].split())
    }


def assert_image(path, maps, channels):
    """`channels` names `planes`; a leading minus inverts one, and a number is a constant."""
    found, known = np.atleast_3d(np.asarray(Image.open(path))), planes(maps)
    known["h8"] = np.rint(known["h"] / 257)
    assert found.shape[2] == len(channels.split()), path
    for place, name in enumerate(channels.split()):
        plane = int(name) if name.isdigit() else known[name.lstrip("-")]
        np.testing.assert_array_equal(
            found[..., place], ~plane if name[0] == "-" else plane, f"{path} {name}"
        )


FACTORS = {
    "transmission": 0.8,
    "ior": 1.31,
    "volume_thickness": 0.05,
    "attenuation_color": (0.25, 0.5, 1.0),
    "attenuation_distance": 0.2,
    "clearcoat": 0.6,
    "clearcoat_roughness": 0.2,
    "sheen": (0.5, 0.25, 0.125),
    "sheen_roughness": 0.4,
    "anisotropy": 0.7,
    "anisotropy_rotation": 0.25,
    "diffuse_transmission": 0.5,
    "diffuse_transmission_color": (0.2, 0.9, 0.1),
    "iridescence": 0.9,
    "iridescence_thickness": 0.05,
    "iridescence_ior": 1.8,
}
MAPPED = [name for name in FACTORS if not re.search("ior$|^volume|^attenuation", name)]


def extra_maps(mapped=(), only=FACTORS, look="tile"):
    """Maps with the extras in `only`: noise for those in `mapped`, and factors for the rest."""
    rng, members, wrap = np.random.default_rng(2), {name: FACTORS[name] for name in only}, LOOKS[look][0]
    for name in mapped:
        texels = rng.integers(0, 256, (8, 16, 4), np.uint8) | np.uint8([0, 0, 0, 255])
        is_color = isinstance(FACTORS[name], tuple)
        members[name] = (
            Texture(texels, "color", wrap, alpha="opaque")
            if is_color
            else Texture(texels[..., 0], "data", wrap)
        )
    return replace(noise_maps(look), **members)
