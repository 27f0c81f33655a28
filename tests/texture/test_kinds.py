import pickle

import numpy as np
import pytest

import texelier as tx
from tests.support.images import noise


def volume(texels, role="color", **meaning):
    return tx.Texture.from_images([tx.Texture(part, role, **meaning) for part in texels], "3-D")


def test_levels_are_the_first_images_and_each_layer_has_its_own_mips():
    layers = [tx.Texture(noise((8, 4, 4), seed=seed)) for seed in range(3)]
    array = pickle.loads(pickle.dumps(tx.Texture.from_images(layers).with_mips()))
    assert [level.shape for level in array.levels] == [(8, 4, 4), (4, 2, 4), (2, 1, 4), (1, 1, 4)]
    for image, layer in zip(array.images, layers, strict=True):
        assert image.kind == "2-D"
        assert all(map(np.array_equal, image.levels, layer.with_mips().levels))
    assert (layers[0].kind, layers[0].images) == ("2-D", (layers[0],))


@pytest.mark.parametrize(
    ("role", "alpha", "channels"),
    [
        *(("color", alpha, 4) for alpha in ("straight", "premultiplied", "opaque", "data")),
        *(
            ("color", "straight", 3),
            ("data", "straight", 1),
            ("normal", "straight", 2),
            ("normal", "straight", 4),
        ),
    ],
)
def test_depth_is_filtered_as_height_is(role, alpha, channels):
    pixels = noise((11, 6, channels)) // 2 + np.uint8(64)
    flat = tx.Texture(pixels, role, alpha=alpha).with_mips()
    deep = volume(pixels[:, None], role, alpha=alpha).with_mips()
    for level, slices in zip(flat.levels, deep._by_level(lambda image: image.levels), strict=True):
        assert np.abs(np.concatenate(slices).astype(int) - level).max() <= 1


def test_a_small_cube_keeps_the_light_of_a_small_sun():
    sky = np.zeros((128, 256, 3), np.float32)
    sky[62, 130] = 1000
    small, large = (np.stack(tx.cube_from_panorama(tx.Texture(sky), size).images) for size in (8, None))
    assert (small.shape, large.shape) == ((6, 8, 8, 3), (6, 64, 64, 3))
    assert small[5].mean() == pytest.approx(large[5].mean(), rel=0.35)
    assert not small[:5].any()


@pytest.mark.parametrize(
    ("shapes", "kind", "message"),
    [
        *(([], "2-D array", "at least one"), ([(2, 2)] * 5, "cube", "6 images, not 5")),
        *(([(2, 4)] * 6, "cube", "square"), ([(2, 2)] * 8, "cube array", "a multiple of 6")),
        *(
            ([(2, 2), (4, 4)], "3-D", "size of image 1"),
            ([(2, 2), (2, 2, 3)], "2-D array", "format of image 1"),
        ),
        ([(2, 2)], "array", "did you mean '2-D array'"),
    ],
)
def test_images_that_do_not_go_together(shapes, kind, message):
    with pytest.raises(tx.TexelierError, match=message):
        tx.Texture.from_images([tx.Texture(noise(shape)) for shape in shapes], kind)
