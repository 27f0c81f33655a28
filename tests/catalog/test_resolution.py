"""A small bake looks like a large one, shrunk."""

import numpy as np

import texelier as tx
from tests.support.recipes import arrays, each


def shrunk(planes):
    return planes.reshape(256, 8, 256, 8, -1).mean(axis=(1, 3), dtype=np.float32)


def strength(normal):
    vector = normal[..., :3] / 127.5 - 1
    return (np.linalg.norm(vector[..., :2], axis=-1) / np.linalg.norm(vector, axis=-1)).mean()


@each("surface")
def test_keeps_its_colour_and_relief_at_an_eighth_of_the_size(name):
    large, small = (arrays(tx.recipe(name), size) for size in (2048, 256))
    color = tx.pixels.linear_to_srgb(shrunk(tx.pixels.srgb_to_linear(large["albedo"][..., :3])), np.uint8)
    assert np.abs(color.astype(float) - small["albedo"][..., :3]).mean() < 7
    assert 0.75 < strength(small["normal"]) / strength(shrunk(large["normal"])) < 1.33
