"""Maps of noise for the export tests. No two channels agree, so a swapped one shows."""

import re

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
    assert found.shape[2] == len(channels.split()), path
    for place, name in enumerate(channels.split()):
        plane = int(name) if name.isdigit() else known[name.lstrip("-")]
        np.testing.assert_array_equal(
            found[..., place], ~plane if name[0] == "-" else plane, f"{path} {name}"
        )
