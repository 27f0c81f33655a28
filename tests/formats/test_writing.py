"""Writing ordinary images, read back by other libraries."""

import zlib

import numpy as np
import pytest

import texelier as tx
from tests.support.exports import noise_maps
from tests.support.images import noise, pillow_pixels, psnr, waves
from tests.support.needs import need_module
from texelier.formats.animated import _chunks
from texelier.formats.parallel import cancellable

imagecodecs = need_module("imagecodecs")


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("quality", ["default", "best"])
def test_png_is_exact(dtype, channels, quality):
    pixels = noise((5, 7, channels), dtype)
    decoded = imagecodecs.png_decode(tx.encode(tx.Texture(pixels), quality=quality))
    assert np.array_equal(np.atleast_3d(decoded), pixels)


@pytest.mark.parametrize(("shape", "dtype"), [((700, 301, 3), np.uint8), ((3, 16384, 4), np.uint16)])
def test_a_png_in_bands_is_exact_and_the_same_on_any_threads(shape, dtype):
    pixels = noise(shape, dtype) // 64
    png, *others = (tx.encode(tx.Texture(pixels), threads=threads) for threads in (1, 3))
    assert others == [png]
    assert np.array_equal(imagecodecs.png_decode(png), pixels)
    # Unlike libpng, zlib refuses a stream whose checksum is wrong.
    stream = b"".join(body for name, body in _chunks(png) if name == b"IDAT")
    assert len(zlib.decompress(stream)) == pixels.nbytes + shape[0]


@pytest.mark.parametrize("options", [{}, {"codec": "bc7"}, {"codec": "etc2"}])
def test_a_cancelled_export_writes_nothing(tmp_path, options):
    def check():
        raise TimeoutError

    with pytest.raises(TimeoutError), cancellable(check):
        tx.save_maps(noise_maps(), tmp_path, "a", **options)
    assert not list(tmp_path.iterdir())


def test_two_channels_keep_their_meaning_in_png():
    def written(role):
        return pillow_pixels(tx.encode(tx.Texture(np.uint8([[[128, 128]]]), role))).ravel().tolist()

    assert written("color") == [128, 128, 128, 128]
    assert written("data") == [128, 128, 0, 255]
    assert written("normal") == [128, 128, 255, 255]


@pytest.mark.parametrize("format", ["tga", "webp"])
@pytest.mark.parametrize("channels", [3, 4])
def test_lossless_formats_are_exact(format, channels):
    pixels = noise((5, 7, channels)) | 1
    assert np.array_equal(pillow_pixels(tx.encode(tx.Texture(pixels), format))[..., :channels], pixels)


@pytest.mark.parametrize("format", ["jpg", "webp"])
def test_lossy_formats_improve_with_quality(format):
    pixels = waves(channels=3)
    fast, best = (
        psnr(pillow_pixels(tx.encode(tx.Texture(pixels), format, quality=quality, lossy=True), "RGB"), pixels)
        for quality in ("fast", "best")
    )
    assert 35 < fast < best


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_openexr_reads_our_floats_exactly(tmp_path, dtype):
    OpenEXR = need_module("OpenEXR")

    pixels = noise((5, 7, 4), dtype)
    tx.save(tx.Texture(pixels), tmp_path / "a.exr")
    read = OpenEXR.File(str(tmp_path / "a.exr")).channels()["RGBA"].pixels
    assert read.dtype == dtype
    assert np.array_equal(read, pixels)


@pytest.mark.parametrize(("role", "value"), [("color", 0.216), ("data", 0.502)])
def test_only_colour_turns_linear_in_exr(role, value):
    content = tx.encode(tx.Texture(np.full((1, 1, 4), 128, np.uint8), role), "exr")
    assert np.asarray(tx.load(content)).ravel() == pytest.approx([value] * 3 + [0.502], abs=1e-3)


@pytest.mark.parametrize("format", ["png", "jpeg", "tga", "webp", "exr", "ktx2", "dds"])
def test_no_time_or_path_is_written(format):
    texture = tx.Texture(waves(channels=3))
    content = tx.encode(texture, format)
    assert content == tx.encode(texture, format)
    assert b"texelier-" not in content


@pytest.mark.parametrize(
    ("pixels", "format", "message"),
    [(waves(), "jpeg", "alpha was dropped"), (noise((2, 2, 3), np.float32), "png", "clipped")],
)
def test_losses_are_announced(pixels, format, message):
    with pytest.warns(UserWarning, match=message):
        tx.encode(tx.Texture(pixels), format)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.bmp", {}, r"a\.bmp.*\.ktx2"),
        ("a.png", {"codec": "bc7"}, "PNG cannot hold bc7"),
        ("a.dds", {"codec": "astc4x4"}, "DDS cannot hold astc4x4.*ktx2"),
        ("a.dds", {"zstd": True}, "zstd is for KTX2"),
        ("a.ktx2", {"codec": "bc77"}, "did you mean 'bc7'"),
        ("a.ktx2", {"quality": "good"}, "unknown quality"),
        ("a.ktx2", {"codec": "bc4"}, "no sRGB form"),
    ],
)
def test_a_refused_save_leaves_the_old_file(tmp_path, name, options, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(tx.TexelierError, match=message):
        tx.save(tx.Texture(waves()), tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("format", ["ktx2", "dds"])
@pytest.mark.parametrize(("codec", "stored"), [(None, [None] * 4), ("auto", ["bc7", "bc5", "bc7", None])])
def test_a_bake_is_saved_with_full_mip_chains(tmp_path, format, codec, stored):
    paths = tx.save_maps(tx.bake(tx.recipe("brick"), (32, 16)), tmp_path, "wall", format, codec=codec)
    textures = [tx.load(paths[kind]) for kind in ("albedo", "normal", "orm", "height")]
    assert [texture.role for texture in textures] == ["color", "normal", "data", "data"]
    assert [texture.compressed for texture in textures] == stored
    assert {len(texture.levels) for texture in textures} == {6}
    assert textures[3].levels[0].dtype == np.uint16


@pytest.mark.parametrize("codec", [None, "bc7"])
def test_python_saves_the_files_that_the_command_does(cli, tmp_path, codec):
    cli("bake", "brick", "--size", 16, "-o", tmp_path, *(["--codec", codec] if codec else []))
    expected = {path: path.read_bytes() for path in tmp_path.iterdir()}
    paths = tx.save_maps(tx.bake("brick", 16), tmp_path, "brick", codec=codec)
    assert {
        path: path.read_bytes() for path in (*paths.values(), tmp_path / "brick.material.json")
    } == expected


@pytest.mark.parametrize(
    ("maps", "name", "format", "message"),
    [
        (noise_maps().albedo, "a", None, "expected Maps"),
        (noise_maps(), "../a", None, "cannot be a name"),
        (noise_maps(), "a", "jpeg", "unknown format"),
    ],
)
def test_maps_that_cannot_be_saved(tmp_path, maps, name, format, message):
    with pytest.raises(tx.TexelierError, match=message):
        tx.save_maps(maps, tmp_path / "out", name, format)
    assert not list(tmp_path.iterdir())


def test_nan_neither_passes_in_silence_nor_hides_clipping():
    with pytest.warns(UserWarning) as caught:
        content = tx.encode(tx.Texture(np.float32([[np.nan, 2]]), "data"), "png")
    assert ["NaN" in str(warning.message) for warning in caught] == [True, False]
    assert np.asarray(tx.load(content)).ravel().tolist() == [0, 65535]
