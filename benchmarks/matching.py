"""Can a search recover a recipe from a photo? `python -m benchmarks.matching [NAME ...] [--draw N]`.

Each surface's hidden recipe is drawn at random, with another seed. The GPU renderer, which shares no code
with the search's own lighting, photographs it: displaced, with cast shadows, a panorama, a lamp in a random
place and a tone curve. The picture is then cropped, vignetted, wrongly exposed and saved as a JPEG.
The distances use nothing of the search's either: they compare unlit albedo, and a declared parameter.
"""

import argparse
import io
import math
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

import texelier as tx
from texelier import evolution, gpu
from texelier.gpu.relief import displaced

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
    """Octaves between two recipes' feature sizes."""
    name = size_parameter(first)
    return abs(math.log2(getattr(first, name) / getattr(second, name)))


def trial(name, draw=0, side=512, **options):
    """The match, its seconds, and the colour and size distances before and after."""
    rng, default = np.random.default_rng([draw, zlib.crc32(name.encode())]), tx.recipe(name)
    hidden = hidden_recipe(default, rng)
    photo = photograph(hidden, rng, side)
    start = time.perf_counter()
    found = evolution.match(default, photo, **options)
    seconds = time.perf_counter() - start
    colors, sizes = (
        [far(r, hidden) for r in (default, found.recipe)] for far in (color_distance, size_distance)
    )
    return found, seconds, colors, sizes


def main():
    surfaces = [name for name in tx.generators() if tx.recipe(name).family == "surface"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=surfaces, metavar="NAME", help="default: every surface")
    parser.add_argument("--draw", type=int, default=0, help="pick other hidden recipes")
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="save each photo, default and match")
    args = parser.parse_args()
    try:
        gpu.default_device()
    except gpu.NoAdapter as error:
        return print(f"Not measured: {error}")
    print("| Generator | Colour, ΔE | Size parameter | Size, octaves | Seconds | Both halved |")
    print("|---" * 6 + "|")
    passed = 0
    for name in args.names:
        found, seconds, colors, sizes = trial(name, args.draw)
        misses = [what for what, (a, b) in {"colour": colors, "size": sizes}.items() if b > a / 2]
        misses += ["time"] * (seconds >= 60)
        passed += not misses
        verdict = f"no: {', '.join(misses)}" if misses else "yes"
        print(
            f"| {name} | {colors[0]:.1f} → {colors[1]:.1f} | {size_parameter(found.recipe)} "
            f"| {sizes[0]:.2f} → {sizes[1]:.2f} | {seconds:.0f} | {verdict} |",
            flush=True,
        )
        if args.pictures:
            tx.save(found.picture, args.pictures / f"{name}.png")
    print(f"\n{passed} of {len(args.names)} halve both of the default's distances in under a minute.")


if __name__ == "__main__":
    main()
