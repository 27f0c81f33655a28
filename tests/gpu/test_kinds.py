"""Arrays, cubes, volumes, and packed and signed formats, against what a device samples."""

import numpy as np
import pytest

import texelier as tx
from tests.support.gpu import draw, sampled, solid, unlit
from tests.support.images import dds_bytes, noise
from tests.support.ktx2 import ktx2_bytes
from tests.support.needs import need
from texelier import gpu
from texelier.formats.inspection import gpu_bytes
from texelier.texture.pixels import to_unit

AXES = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]


def numbered(count, kind):
    return tx.Texture.from_images([solid([20 * n], "data", 8) for n in range(count)], kind).with_mips()


@pytest.mark.parametrize("codec", [None, "bc4"])
@pytest.mark.parametrize(
    ("kind", "dimension", "where", "points"),
    [
        ("2-D array", "2d_array", "p.xy, i32(p.w)", [(0.5, 0.5, 0, n) for n in range(3)]),
        ("2-D array", "2d_array", "p.xy, i32(p.w)", [(0.5, 0.5, 0, 0)]),
        ("cube", "cube", "p.xyz", [(*axis, 0) for axis in AXES]),
        ("cube array", "cube_array", "p.xyz, i32(p.w)", [(*axis, n) for n in range(2) for axis in AXES]),
    ],
)
def test_every_image_is_sampled_in_its_place(library, device, codec, kind, dimension, where, points):
    need(not codec or "texture-compression-bc" in device.raw.features, "needs BC formats")
    texture = numbered(len(points), kind)
    texture = tx.compress(texture, codec) if codec else texture
    library.put("t", texture)
    for level in 0, 3:
        read = sampled(
            device, library.view("t"), dimension, f"textureSampleLevel(t, s, {where}, {level})", points
        )
        np.testing.assert_allclose(read[:, 0] * 255, 20 * np.arange(len(points)), atol=1)
    assert library.counters().bytes == gpu_bytes(texture)


def test_a_volume_is_sampled_by_depth(library, device):
    library.put("t", volume := numbered(4, "3-D"))
    points = [(0.5, 0.5, z, level) for level in (0, 1) for z in (0.1, 0.9)]
    read = sampled(device, library.view("t"), "3d", "textureSampleLevel(t, s, p.xyz, p.w)", points)
    np.testing.assert_allclose(read[:, 0] * 255, [0, 60, 10, 50], atol=0.5)
    assert library.counters().bytes == 256 + 32 + 4 + 1
    library.put("t", tx.compress(volume))
    with pytest.raises(gpu.UnsupportedFormat, match="3-D"):
        library.view("t")


def test_a_slot_refuses_an_array(library):
    library.put("t", tx.Texture.from_images([solid((9, 9, 9))] * 2))
    with pytest.raises(tx.TexelierError, match=r"base_color slot.*2-D array"):
        draw(library, unlit("t"))


def test_a_cube_shows_each_direction_what_its_panorama_does(library, device):
    down, around = np.meshgrid(
        (np.arange(128) + 0.5) * np.pi / 128, (np.arange(256) - 127.5) * np.pi / 128, indexing="ij"
    )
    rays = np.dstack([np.sin(down) * np.sin(around), np.cos(down), -np.sin(down) * np.cos(around)])
    library.put("sky", tx.cube_from_panorama(tx.Texture(rays + 1)))
    points = np.random.default_rng(0).normal(size=(200, 4))
    points /= np.linalg.norm(points[:, :3], axis=1, keepdims=True)
    read = sampled(device, library.view("sky"), "cube", "textureSampleLevel(t, s, p.xyz, 0)", points)
    np.testing.assert_allclose(read[:, :3] - 1, points[:, :3], atol=0.02)


@pytest.mark.parametrize(
    ("format", "vulkan", "dxgi", "block", "block_bytes", "channels"),
    [
        *(("rgb10a2unorm", 64, 24, 1, 4, 4), ("rg11b10ufloat", 122, 26, 1, 4, 3)),
        *(("rgb9e5ufloat", 123, 67, 1, 4, 3), ("r8snorm", 10, 63, 1, 1, 1)),
        *(("rg8snorm", 17, 51, 1, 2, 2), ("rgba8snorm", 38, 31, 1, 4, 4)),
        *(("bc4-r-snorm", 140, 81, 4, 8, 1), ("bc5-rg-snorm", 142, 84, 4, 16, 2)),
        *(("bc6h-rgb-float", 144, 96, 4, 16, 3), ("eac-r11snorm", 154, None, 4, 8, 1)),
        ("eac-rg11snorm", 156, None, 4, 16, 2),
    ],
)
def test_packed_and_signed_texels_load_as_the_device_reads_them(
    device, format, vulkan, dxgi, block, block_bytes, channels
):
    feature = "texture-compression-" + ("bc" if dxgi else "etc2")
    need(block == 1 or feature in device.raw.features, f"needs {feature}")
    side, row_bytes = 16, 16 // block * block_bytes
    data = noise(row_bytes * side // block)
    data[data == 128] = 0  # −128 is left to the decoder in some places.
    stored = device.raw.create_texture(size=(side, side, 1), format=format, usage="TEXTURE_BINDING|COPY_DST")
    device.raw.queue.write_texture({"texture": stored}, data, {"bytes_per_row": row_bytes}, (side, side, 1))
    points = [((x + 0.5) / side, (y + 0.5) / side, 0, 0) for y in range(side) for x in range(side)]
    theirs = sampled(device, stored.create_view(), "2d", "textureSampleLevel(t, s, p.xy, 0)", points)
    theirs = (theirs / 2 + 0.5 if "snorm" in format else theirs).reshape(side, side, 4)[..., :channels]
    tolerance = (
        {"rtol": 2e-3, "atol": 1e-7} if "float" in format else {"atol": (2.1 if block > 1 else 0.51) / 255}
    )
    for content in [
        ktx2_bytes(vulkan, (side, side), [data]),
        *[dds_bytes(dxgi or 0, (side, side), data)] * bool(dxgi),
    ]:
        ours = np.asarray(tx.decompress(tx.load(content, "data")))[..., :channels]
        ours = ours if "float" in format else to_unit(ours)
        np.testing.assert_allclose(ours, theirs, **tolerance)
