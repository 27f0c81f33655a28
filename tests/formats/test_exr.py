"""The picture in files that OpenEXR itself wrote: layers, parts and windows."""

import numpy as np
import pytest

import texelier as tx
from tests.support.images import noise
from tests.support.needs import need_module

OpenEXR = need_module("OpenEXR")


def planes(values, dtype=np.float16):
    return {name: np.full((2, 3), value, dtype) for name, value in values.items()}


def layer(name, first, channels="RGB"):
    return planes({f"{name}.{each}".lstrip("."): first + index for index, each in enumerate(channels)})


@pytest.fixture
def load(tmp_path):
    def load(*arguments):
        OpenEXR.File(*arguments).write(str(tmp_path / "a.exr"))
        return np.asarray(tx.load(tmp_path / "a.exr", "data"))

    return load


AO, COMBINED = layer("ViewLayer.AO", 10), layer("ViewLayer.Combined", 1, "RGBA")
DEPTH = planes({"Z": 99}, np.float32)


@pytest.mark.parametrize(
    ("channels", "texel"),
    [
        (AO | COMBINED | layer("ViewLayer.Normal", 20, "XYZ"), [1, 2, 3, 4]),
        (AO | COMBINED | DEPTH, [1, 2, 3, 4]),
        (COMBINED | layer("Composite.Combined", 5), [5, 6, 7]),
        (layer("beauty.AO", 10) | layer("beauty.Combined", 1), [1, 2, 3]),
        (AO | layer("V.Combined.left", 1) | layer("V.Combined.right", 5), [1, 2, 3]),
        (COMBINED | layer("", 5) | DEPTH, [5, 6, 7]),
        (AO | layer("rgba", 1, ["red", "green", "blue", "alpha"]), [1, 2, 3, 4]),
        (
            COMBINED | {name: plane for n in range(30) for name, plane in layer(f"A{n}", 9).items()},
            [1, 2, 3, 4],
        ),
        (AO, [10, 11, 12]),
        (layer("N", 1, "XYZ"), [1, 2, 3]),
        (layer("", 1, "Y") | DEPTH, [1]),
        (layer("", 1, "YA"), [1, 1, 1, 2]),
        (layer("", 1, "RG"), [1, 2]),
        (layer("", 1, "RGA"), [1, 2, 0, 3]),
        (layer("", 1, "RB"), [1, 0, 2]),
    ],
)
def test_the_beauty_pass_is_found(load, channels, texel):
    pixels = load({}, dict(channels))
    assert pixels.dtype == np.float16 and pixels.shape[:2] == (2, 3)
    assert (pixels == texel).all() and pixels.shape[2] == len(texel)


@pytest.mark.parametrize("prefix", ["", "ViewLayer.Combined"])
def test_the_beauty_pass_in_a_later_part(load, prefix):
    first = OpenEXR.Part({}, layer(prefix and "ViewLayer.AO", 10), "ViewLayer.AO")
    assert (load([first, OpenEXR.Part({}, layer(prefix, 1), "ViewLayer.Combined")]) == [1, 2, 3]).all()


@pytest.mark.parametrize("other", ["ViewLayer.Emit", "Back.Combined"])
def test_without_one_beauty_pass_the_layers_are_listed(load, other):
    channels = AO | layer(other, 5) | (COMBINED if "Combined" in other else {})
    with pytest.raises(tx.TexelierError, match="no single beauty pass") as caught:
        load({}, channels)
    assert "'ViewLayer.AO'" in str(caught.value) and repr(other) in str(caught.value)


def test_whole_numbers_are_not_scaled(load):
    assert (load({}, planes({"id": 70000}, np.uint32)) == 70000).all()


def window(left, top, width, height):
    return np.int32([left, top]), np.int32([left + width - 1, top + height - 1])


@pytest.mark.parametrize("corner", [(8, 4), (-5, -7), (50, 30), (-40, 0), (70, 0)])
@pytest.mark.parametrize("origin", [0, -3])
def test_the_picture_is_the_display_window(load, corner, origin):
    data, (left, top) = noise((32, 32, 4), np.float32), corner
    header = {
        "dataWindow": window(left + origin, top + origin, 32, 32),
        "displayWindow": window(origin, origin, 64, 48),
    }
    world = np.zeros((300, 300, 4), np.float32)
    world[100 + top :, 100 + left :][:32, :32] = data
    assert np.array_equal(load(header, {"RGBA": data}), world[100:148, 100:164])


def test_a_display_window_past_the_limit(load):
    with pytest.raises(tx.TexelierError, match="limit of 16384"):
        load({"displayWindow": window(0, 0, 100_000, 100_000)}, layer("", 1))
