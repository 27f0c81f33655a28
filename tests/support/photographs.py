"""A random hidden recipe, photographed by the GPU renderer, which shares no code with a match's lighting.

It is displaced, with cast shadows, a panorama, a lamp in a random place and a tone curve. The picture is then
cropped, vignetted, wrongly exposed and saved as a JPEG. The distances here use nothing of the search's.
"""

import io
import math
from dataclasses import replace

import numpy as np
from PIL import Image

import texelier as tx
from texelier import gpu
from texelier.gpu.relief import displaced
from texelier.recipes.sizing import tile_of

SRGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def size_parameter(recipe):
    """The name of the count or frequency that sets the size of the main features: the first declared."""
    return next(
        name
        for name, parameter in recipe.parameters().items()
        if parameter.kind in ("number", "integer") and parameter.low > 0 and parameter.high >= 4
    )


def hidden_recipe(default, rng):
    """Every parameter mutated three times over, and a feature size at least half an octave away."""
    hidden = default.mutate(rng, 1).mutate(rng, 1).mutate(rng, 1)
    name = size_parameter(default)
    declared = default.parameters()[name]
    while True:
        size = math.exp(rng.uniform(math.log(declared.low), math.log(declared.high)))
        hidden = hidden.replace(**{name: round(size) if declared.kind == "integer" else size})
        if size_distance(default, hidden) >= 0.5:
            return hidden


def photograph(recipe, rng, side=512):
    """The bytes of a 4:3 JPEG whose height shows one tile."""
    maps, library = tx.bake(recipe, side).with_mips(), gpu.Library()
    library.put_maps("wall", maps)
    wall = gpu.Placement(
        displaced(gpu.shapes.plane(192), maps.height, 2, 96, maps.height_scale),
        gpu.Material.from_maps(maps, "wall", uv_scale=(2, 2)),
    )
    around, slant = rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(25, 55))
    lighting = gpu.Lighting(
        light=gpu.Light((np.cos(around) * np.sin(slant), np.sin(around) * np.sin(slant), np.cos(slant))),
        environment_rotation=rng.uniform(0, 360),
    )
    x, y = rng.uniform(-0.3, 0.3, 2)
    camera = gpu.Camera(position=(x, y, 3), target=(x, y, 0), ortho_height=1)

    def seen(placement, size, **changes):
        picture = gpu.Renderer(library).render([placement], camera, size, replace(lighting, **changes))
        return tx.pixels.srgb_to_linear(np.asarray(picture)[..., :3])

    # The camera meters on a grey card, and is up to a quarter of a stop out.
    card = gpu.Placement(gpu.shapes.plane(), gpu.Material(base_color=(0.18, 0.18, 0.18, 1), metallic=0))
    exposure = 0.22 / seen(card, 8, tone_mapping="none").mean() * 2 ** rng.uniform(-0.25, 0.25)
    light = seen(wall, (side * 4 // 3, side), exposure=float(exposure))
    down, across = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : light.shape[1] * 1j]
    uneven = np.exp(
        rng.uniform(-0.2, 0.2) * across + rng.uniform(-0.2, 0.2) * down - 0.1 * (across**2 + down**2)
    )
    file = io.BytesIO()
    pixels = tx.pixels.linear_to_srgb(light * (uneven / uneven.mean())[..., None], np.uint8)
    Image.fromarray(pixels).save(file, "JPEG", quality=85)
    return file.getvalue()


def palette(recipe):
    """The mean CIELAB colour of each eighth of the albedo, from darkest to lightest."""
    albedo = tx.pixels.srgb_to_linear(np.asarray(tx.bake(recipe, 256).albedo)[..., :3]).reshape(-1, 3)
    xyz = albedo @ SRGB_TO_XYZ.T / SRGB_TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    lab = np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)
    return lab[np.argsort(y)].reshape(8, -1, 3).mean(axis=1)


def color_distance(first, second):
    """The mean ΔE*ab between two recipes' palettes."""
    return float(np.linalg.norm(palette(first) - palette(second), axis=1).mean())


def size_distance(first, second):
    """Octaves between the counts of features that two recipes' tiles show."""
    counts = [min(tile_of(recipe)) / recipe.feature_size for recipe in (first, second)]
    return abs(math.log2(counts[0] / counts[1]))
