"""Mip chains for albedo, normal and ORM, beside Pillow's, which ignore roles."""

import numpy as np
from PIL import Image

import texelier as tx
from benchmarks.timing import best_ms


def pillow_chain(image):
    while image.width > 1:
        image = image.reduce(2)


if __name__ == "__main__":
    maps = tx.bake("brick", 1024)
    textures = [maps.albedo, maps.normal, maps.orm]
    images = [Image.fromarray(np.asarray(texture)) for texture in textures]
    theirs = best_ms(lambda: [pillow_chain(image) for image in images], 15)
    ours = best_ms(lambda: [texture.with_mips() for texture in textures], 15)
    print(f"Three 1024² maps: {ours:.1f} ms, Pillow {theirs:.1f} ms: {theirs / ours:.2f}× as fast")
