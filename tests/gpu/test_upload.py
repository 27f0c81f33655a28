"""What reaches the GPU, proved with rendered pixels."""

import numpy as np
import pytest

import texelier as tx
from tests.support.gpu import (
    BLUE,
    GREEN,
    NEAREST,
    QUADRANTS,
    RED,
    YELLOW,
    corners,
    decoded,
    draw,
    encoded,
    read_back,
    solid,
    unlit,
)
from tests.support.needs import need
from texelier import gpu
from texelier.gpu import Material, Sampler, TextureRef, UVTransform, upload
from texelier.texture.codecs import CODECS

GREYS = [0, 10, 11, 32, 64, 128, 192, 255]


def test_uv_origin_is_the_first_texel_of_row_zero(library):
    library.put("quadrants", tx.Texture(QUADRANTS))
    assert corners(draw(library, unlit("quadrants"))) == [RED, GREEN, BLUE, YELLOW]
    # The same without trusting the plane's own UVs: every vertex samples next to (0,0), then next to (1,0).
    for uv, expected in [((0.01, 0.01), RED), ((0.99, 0.01), GREEN), ((0.01, 0.99), BLUE)]:
        mesh = gpu.Mesh([[-3, -3, 0], [9, -3, 0], [-3, 9, 0]], uvs=[uv] * 3)
        assert (draw(library, [gpu.Placement(mesh, unlit("quadrants"))]) == expected).all()


def grey_errors(library, lit):
    """For each grey byte, how far its texture draws from the linear factor that the byte stands for."""
    errors = []
    for grey in GREYS:
        library.put("grey", solid((grey,) * 3))
        common = {"unlit": not lit, "metallic": 0}
        textured = draw(library, Material(base_color_texture=TextureRef("grey"), **common), 2)
        factor = draw(library, Material(base_color=(*[decoded(grey)] * 3, 1), **common), 2)
        errors.append(np.abs(textured - factor).max())
        assert lit or np.abs(factor[..., :3] - grey).max() <= 1
    return errors


@pytest.mark.parametrize("lit", [False, True])
def test_grey_bytes_draw_as_their_linear_factors(library, lit):
    assert max(grey_errors(library, lit)) <= 1


def test_control_the_grey_test_fails_when_colour_has_a_linear_format(library, monkeypatch):
    monkeypatch.setattr(upload, "gpu_format", lambda *_: "rgba8unorm")
    black, *between, white = grey_errors(library, lit=False)
    assert (black, white) == (0, 0)
    assert min(between) > 30


def test_one_byte_samples_as_0_216_in_colour_and_0_502_in_data(library):
    library.put("color", solid((128,) * 3))
    library.put("data", solid((128,) * 3, "data"))
    assert library.view("color").texture.format == "rgba8unorm-srgb"
    assert library.view("data").texture.format == "rgba8unorm"
    tinted = draw(library, Material(base_color_texture=TextureRef("color"), unlit=True))
    occluded = draw(library, Material(metallic=0, occlusion_texture=TextureRef("data")))
    assert decoded(tinted[4, 4, 0]) == pytest.approx(0.216, abs=0.003)
    assert decoded(occluded[4, 4, 0]) == pytest.approx(0.502, abs=0.006)


@pytest.mark.parametrize(
    ("texel", "dtype", "expected"),
    [
        (100, np.uint8, (100, 100, 100, 255)),
        ((100, 51), np.uint8, (100, 100, 100, 51)),
        ((200, 100, 50), np.uint8, (200, 100, 50, 255)),
        ((200 * 257, 100 * 257, 50 * 257), np.uint16, (200, 100, 50, 255)),
        (decoded([200, 100, 50]), np.float32, (200, 100, 50, 255)),
        (decoded([200, 100, 50]), np.float16, (200, 100, 50, 255)),
    ],
)
def test_colour_of_any_depth_and_channel_count_draws_the_same(library, texel, dtype, expected):
    library.put("t", solid(texel, size=3, dtype=dtype))
    picture = draw(library, unlit("t", alpha_mode="blend"), background=(0, 0, 0, 0))
    assert np.abs(picture - expected).max() <= 1


@pytest.mark.parametrize(
    ("role", "channels", "dtype"),
    [("color", 4, np.uint8), ("data", 1, np.uint8), ("normal", 2, np.uint8), ("data", 1, np.uint16)],
)
def test_every_level_of_tight_odd_rows_arrives_unflipped(library, device, role, channels, dtype):
    rng = np.random.default_rng(1)
    sizes = [(7, 13), (3, 6), (1, 3), (1, 1)]
    levels = [rng.integers(0, np.iinfo(dtype).max, (*size, channels), dtype) for size in sizes]
    library.put("t", tx.Texture.from_levels(levels, role))
    texture = library.view("t").texture
    for index, level in enumerate(levels):
        np.testing.assert_array_equal(read_back(device, texture, dtype, channels, index), level)
    assert library.counters().bytes == sum(level.nbytes for level in levels)


def test_precise_data_falls_back_to_what_the_device_can_filter():
    height = solid(1234, "data", dtype=np.uint16)
    assert upload.gpu_format(height, [upload.UNORM16]) == "r16unorm"
    assert upload.gpu_format(height, [upload.FILTERABLE_FLOAT32]) == "r32float"
    assert upload.gpu_format(height, []) == "r16float"


LEVEL_COLORS = [RED, GREEN, BLUE, YELLOW, (0, 255, 255, 255)]


def minified(library, texture, sampler, repeats):
    library.put("t", texture)
    ref = TextureRef("t", sampler, transform=UVTransform(scale=(repeats, repeats)))
    return draw(library, Material(unlit=True, base_color_texture=ref), 16)


def painted_chain():
    return tx.Texture.from_levels(
        [solid(color, size=16 >> i).levels[0] for i, color in enumerate(LEVEL_COLORS)]
    )


@pytest.mark.parametrize("level", range(5))
def test_each_mip_is_drawn_at_its_own_distance(library, level):
    assert (minified(library, painted_chain(), NEAREST, 2**level) == LEVEL_COLORS[level]).all()


@pytest.mark.parametrize("sampler", [Sampler(), Sampler(anisotropy=16), NEAREST])
def test_the_last_mip_is_drawn_from_afar(library, sampler):
    assert (minified(library, painted_chain(), sampler, 512) == LEVEL_COLORS[-1]).all()


def test_a_sampler_without_mips_stays_on_level_zero_and_still_minifies(library):
    assert (minified(library, painted_chain(), Sampler(mip_filter="none"), 512) == RED).all()
    stripes = tx.Texture(np.tile(np.array([0, 255], np.uint8), (32, 16)))
    blended = minified(library, stripes, Sampler(mip_filter="none", mag_filter="nearest"), 1)
    assert np.abs(blended[..., 0] - 188).max() <= 1


@pytest.mark.parametrize("sampler", [Sampler(), Sampler(anisotropy=16), NEAREST])
@pytest.mark.parametrize("codec", [None, "bc7"])
def test_a_single_level_is_sampled_under_any_sampler(library, sampler, codec):
    texture = solid((40, 160, 220, 255), size=16)
    if codec:
        packed = tx.compress(texture, codec)
        texture = tx.Texture.from_blocks(packed.levels[:1], codec, 16, 16)
    assert np.abs(minified(library, texture, sampler, 64) - (40, 160, 220, 255)).max() <= 1


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("repeat", [0, 1, 0, 1, 0, 1]), ("clamp", [0, 0, 0, 1, 1, 1]), ("mirror", [1, 0, 0, 1, 1, 0])],
)
def test_address_modes_apply_to_their_own_axis(library, mode, expected):
    library.put("t", tx.Texture(QUADRANTS))
    transform = UVTransform(offset=(-1, -1), scale=(3, 3))
    repeat = [0, 1] * 3
    for axis, rows, columns in [("address_u", repeat, expected), ("address_v", expected, repeat)]:
        ref = TextureRef("t", Sampler(mag_filter="nearest", **{axis: mode}), transform=transform)
        picture = draw(library, Material(unlit=True, base_color_texture=ref), 12)
        np.testing.assert_array_equal(picture[::2, ::2], QUADRANTS[np.ix_(rows, columns)])


def test_filtering_mixes_colour_in_linear_light(library):
    library.put("t", tx.Texture(np.array([[0, 255]], np.uint8)))
    row = draw(library, unlit("t", Sampler(address_u="clamp")), 8)[0, :, 0]
    assert np.abs(row - encoded([0, 0, 1 / 8, 3 / 8, 5 / 8, 7 / 8, 1, 1])).max() <= 1


def needs_codec(device, codec):
    need(codec in device.formats, f"{device.name} lacks {codec}; install chromium, whose SwiftShader has it")


def swirl(width, height, channels):
    y, x = np.mgrid[:height, :width]
    waves = [np.sin(x / (3 + i) + i) * np.cos(y / (5 - i) + x / 9) for i in range(channels)]
    return (np.stack(waves, axis=-1) * 100 + 140).astype(np.uint8)


@pytest.mark.parametrize("codec", ["bc1", "bc3", "bc7", "etc2", "etc2rgba", "astc4x4", "astc6x6", "astc10x6"])
def test_compressed_colour_draws_as_our_decoder_reads_it_on_every_level(library, device, codec):
    needs_codec(device, codec)
    packed = tx.compress(tx.Texture(swirl(60, 36, CODECS[codec].channels)).with_mips(), codec)
    library.put("t", packed)
    # BC1 to BC3 leave the rounding of their two mixed colours to the hardware.
    tolerance = 3 if codec in ("bc1", "bc3") else 1
    for level in tx.decompress(packed).levels:
        height, width, channels = level.shape
        stretched = gpu.Placement(
            gpu.shapes.plane(), unlit("t", alpha_mode="blend"), np.diag([width / height, 1, 1, 1])
        )
        picture = draw(library, [stretched], (width, height), background=(0, 0, 0, 0))
        assert np.abs(picture[..., :channels] - level).max() <= tolerance, level.shape
    assert library.counters().bytes == sum(level.size for level in packed.levels) + 8


@pytest.mark.parametrize("codec", ["bc4", "bc5", "r11", "rg11", "bc7", "astc4x4"])
def test_compressed_data_draws_as_our_decoder_reads_it(library, device, codec):
    needs_codec(device, codec)
    packed = tx.compress(tx.Texture(swirl(16, 16, CODECS[codec].channels), "data"), codec)
    pictures = []
    for texture in (packed, tx.decompress(packed)):
        library.put("t", texture)
        pictures.append(draw(library, Material(metallic=0, occlusion_texture=TextureRef("t", NEAREST)), 16))
    assert np.ptp(pictures[0][..., 0]) > 80
    assert np.abs(pictures[0] - pictures[1]).max() <= 2


def test_bc6h_draws_as_linear_light(library, device):
    needs_codec(device, "bc6h")
    packed = tx.compress(tx.Texture(swirl(16, 16, 3) / np.float32(64)), "bc6h")
    library.put("t", packed)
    picture = draw(library, unlit("t", base_color=(0.25, 0.25, 0.25, 1)), 16)
    assert np.abs(picture[..., :3] - encoded(np.asarray(tx.decompress(packed))[..., :3] / 4)).max() <= 1
    assert library.info("t").color_space == "linear"


def test_blocks_are_uploaded_untouched(library, device):
    needs_codec(device, "bc7")
    blocks = np.random.default_rng(2).bytes(64)
    library.put("t", tx.Texture.from_blocks([blocks], "bc7", 8, 8))
    layout = {"bytes_per_row": 32, "rows_per_image": 2}
    stored = device.raw.queue.read_texture({"texture": library.view("t").texture}, layout, (8, 8, 1))
    assert bytes(stored)[:64] == blocks


def test_an_unsupported_format_is_refused_before_any_upload(device):
    library = gpu.Library(device.raw.adapter.request_device_sync())
    assert library.device.formats == ()
    with pytest.raises(gpu.UnsupportedFormat, match=r"'rock' is bc7.*texture-compression-bc") as caught:
        library.replace("set", {"fine": solid(RED), "rock": tx.Texture.from_blocks([bytes(16)], "bc7", 4, 4)})
    assert caught.value.code == "unsupported-format"
    assert library.counters() == gpu.Counters()


def test_sizes_that_the_device_cannot_take_are_refused_by_name(library, device):
    library.put("wide", tx.Texture(np.zeros((1, device._safe.max_texture_size + 1), np.uint8)))
    with pytest.raises(tx.TexelierError, match=rf"'wide'.*at most {device._safe.max_texture_size}"):
        library.view("wide")
    needs_codec(device, "bc7")
    ragged = tx.Texture._from_any_blocks(
        [bytes(64)], "bc7", 6, 6, "color", "repeat", alpha="opaque", cutoff=0.5
    )
    library.put("ragged", ragged)
    with pytest.raises(tx.TexelierError, match=r"'ragged'.*whole 4×4 blocks"):
        library.view("ragged")
