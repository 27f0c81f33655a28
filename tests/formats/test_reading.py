"""Loading ordinary images, against other decoders and known answers."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps

import texelier as tx
from tests.support.images import (
    corpus_files,
    noise,
    pillow_bytes,
    pillow_pixels,
    png_bytes,
    quadrants,
    waves,
    worst_difference,
)
from tests.support.needs import need_module
from texelier.formats.gltf.images import measure
from texelier.formats.names import role_from_name
from texelier.texture.channels import to_rgba

imagecodecs = need_module("imagecodecs")


def rgba(pixels):
    return to_rgba(np.atleast_3d(pixels), "color")


def upright(content):
    return np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGB"))


@pytest.mark.parametrize("path", corpus_files("png"))
def test_png_suite_matches_imagecodecs(path):
    ours, theirs = np.asarray(tx.load(path)), imagecodecs.png_decode(path.read_bytes())
    assert ours.dtype == theirs.dtype
    assert np.array_equal(rgba(ours), rgba(theirs))


@pytest.mark.parametrize("path", corpus_files("jpeg"))
def test_corpus_jpeg_matches_pillow(path):
    assert worst_difference(tx.load(path), upright(path.read_bytes())) <= 1


@pytest.mark.parametrize(
    ("mode", "options"), [("RGB", {}), ("RGB", {"progressive": True}), ("L", {}), ("CMYK", {})]
)
def test_kinds_of_jpeg(mode, options):
    content = pillow_bytes(Image.fromarray(waves(channels=3)).convert(mode), "jpeg", **options)
    assert worst_difference(rgba(tx.load(content)), pillow_pixels(content)) <= 1


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied_unless_refused(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    content = pillow_bytes(waves(channels=3), "jpeg", exif=exif)
    assert worst_difference(tx.load(content), upright(content)) <= 1
    assert worst_difference(tx.load(content, orient=False), pillow_pixels(content, "RGB")) <= 1


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "L", "LA", "P"])
@pytest.mark.parametrize("options", [{}, {"rle": True}, {"orientation": 1}])
def test_tga_from_pillow(mode, options):
    source = Image.fromarray(waves(channels=3 if mode == "P" else 4))
    content = pillow_bytes(source.convert(mode), "tga", **options)
    assert np.array_equal(rgba(tx.load(content)), pillow_pixels(content))


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("lossless", [True, False])
def test_webp_from_pillow(channels, lossless):
    content = pillow_bytes(waves(channels=channels), "webp", lossless=lossless)
    assert np.array_equal(rgba(tx.load(content)), pillow_pixels(content))


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_exr_from_openexr_keeps_every_bit(tmp_path, dtype, channels):
    OpenEXR = need_module("OpenEXR")

    pixels = noise((5, 7, channels), dtype)
    layers = {"Y": pixels[..., 0]} if channels == 1 else {"RGBA"[:channels]: pixels}
    OpenEXR.File({"compression": OpenEXR.PIZ_COMPRESSION}, layers).write(str(tmp_path / "a.exr"))
    loaded = np.asarray(tx.load(tmp_path / "a.exr"))
    assert loaded.dtype == dtype
    assert np.array_equal(loaded, pixels)


def test_radiance_hdr():
    content = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n" + bytes([128, 64, 32, 131])
    assert np.asarray(tx.load(content))[0, 0] == pytest.approx([4, 2, 1], rel=0.02)


def test_16_bit_grey_is_kept_and_rounds_to_8():
    texture = tx.load(png_bytes(3, 1, 16, 0, struct.pack(">x3H", 0, 32768, 65535)))
    assert np.asarray(texture).ravel().tolist() == [0, 32768, 65535]
    assert pillow_pixels(tx.encode(texture, "tga"), "L").ravel().tolist() == [0, 128, 255]


@pytest.mark.parametrize("role", ["color", "data"])
def test_grey_and_alpha_is_not_red_and_green(role):
    texture = tx.load(png_bytes(1, 1, 8, 4, bytes([0, 100, 50])), role)
    assert np.asarray(texture).ravel().tolist() == [100, 100, 100, 50]


def test_palette_keeps_its_alpha_and_the_colour_under_it():
    content = png_bytes(3, 1, 8, 3, bytes([0, 0, 1, 2]), PLTE=bytes(range(10, 100, 10)), tRNS=bytes([0, 77]))
    assert np.asarray(tx.load(content))[0].tolist() == [[10, 20, 30, 0], [40, 50, 60, 77], [70, 80, 90, 255]]


@pytest.mark.parametrize("gamma", [100000, 45455, 25000])
def test_gamma_chunk_is_not_applied(gamma):
    content = png_bytes(1, 1, 8, 6, bytes([0, 128, 128, 128, 128]), gAMA=struct.pack(">I", gamma))
    assert np.asarray(tx.load(content)).ravel().tolist() == [128] * 4


@pytest.mark.parametrize("format", ["png", "tga", "webp", "ktx2", "dds"])
@pytest.mark.parametrize("name", ["wrong.jpg", "no suffix", "ünï 文.EXR"])
def test_content_decides_the_format(tmp_path, format, name):
    (tmp_path / name).write_bytes(tx.encode(tx.Texture(waves()), format))
    assert np.array_equal(tx.load(tmp_path / name), waves())


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_any_kind_of_bytes(kind):
    assert np.array_equal(tx.load(kind(pillow_bytes(waves(), "png"))), waves())


@pytest.mark.parametrize(
    ("role", "names"),
    [
        (
            "normal",
            "a_normal.png A_NORMAL.PNG rock_nor_gl_2k.jpg Bricks076_1K-JPG_NormalDX.jpg wallNormal.tga",
        ),
        ("normal", "T_Wall_N.tga normal.png x/y.z/wall-nrm.1001.png"),
        ("data", "a_orm.png a_ORM.png a_rough_4k.exr Wall-Roughness.JPG a_ao.png a_metallicRoughness.png"),
        ("color", "a_albedo.png normal_street_diff_1k.png a_BaseColor.png"),
        ("color", "W_COL_2K_METALNESS.png rock_alb_ht.png a_AlbedoTransparency.png W_COL_VAR2_3K.jpg"),
        ("normal", "W_NRM16_2K_METALNESS.tif rock_nrm_rgh.png x_2K_Normal_LOD0.jpg a_ddna.dds a_nm.tga"),
        ("data", "W_AO_2K_SPECULAR.png x_2K_Metalness.jpg T_x_ORT.png T_x_R.png x_OCC.png a_heightmap.png"),
        (None, "arrow_r.png size_m.png wall_e.png e1m1.png"),
        (None, "abnormal.png storm.png n.png normal_street.png rough/wall.png 2k.png"),
    ],
)
def test_role_from_name(role, names):
    assert {name: role_from_name(name) for name in names.split()} == dict.fromkeys(names.split(), role)


def test_role_is_the_argument_then_the_container_then_the_name():
    png, ktx2 = (tx.encode(tx.Texture(quadrants(), "data"), format) for format in ("png", "ktx2"))
    assert tx.load(ktx2, "color", name="a_normal.ktx2").role == "color"
    assert tx.load(ktx2, name="a_normal.ktx2").role == "data"
    assert tx.load(png, name="a_normal.png").role == "normal"
    assert tx.load(png).role == "color"


def tga_bytes(kind, bits, alpha_bits, texels, palette=b"", alpha_kind=None, palette_bits=32):
    """Two texels in a row, with a palette and TGA 2's kind of alpha if they are given."""
    count = len(palette) * 8 // palette_bits
    header = (bool(palette), kind, count, palette_bits * bool(palette), 2, 1, bits, alpha_bits)
    content = struct.pack("<xBB2xHB4x2H2B", *header) + palette + bytes(texels)
    if alpha_kind is None:
        return content
    return content + struct.pack("<H492xBI4x", 495, alpha_kind, len(content)) + b"TRUEVISION-XFILE.\0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("alpha_bits", "alpha_kind", "alpha"), [(0, None, 255), (0, 0, 255), (0, 3, 0), (8, None, 0)]
)
def test_tga_has_alpha_only_if_it_says_so(alpha_bits, alpha_kind, alpha):
    content = tga_bytes(2, 32, alpha_bits, [3, 2, 1, 0, 6, 5, 4, 0], alpha_kind=alpha_kind)
    assert np.asarray(tx.load(content)).tolist() == [[[1, 2, 3, alpha], [4, 5, 6, alpha]]]


def test_undeclared_tga_alpha_is_dropped_with_a_warning():
    with pytest.warns(UserWarning, match="declares no alpha bits"):
        assert np.asarray(tx.load(tga_bytes(2, 32, 0, range(8))))[..., 3].min() == 255


@pytest.mark.parametrize(("kind", "indices"), [(1, [1, 0]), (9, [1, 1, 0])])
@pytest.mark.parametrize("alpha_kind", [None, 3])
def test_a_tga_palette_keeps_its_alpha(kind, indices, alpha_kind):
    content = tga_bytes(kind, 8, 0, indices, bytes([3, 2, 1, 0, 6, 5, 4, 99]), alpha_kind)
    assert np.asarray(tx.load(content)).tolist() == [[[4, 5, 6, 99], [1, 2, 3, 0]]]
    padded = tga_bytes(kind, 8, 0, indices, bytes([3, 2, 1, 0, 6, 5, 4, 0]), alpha_kind)
    assert np.asarray(tx.load(padded)).tolist() == [[[4, 5, 6], [1, 2, 3]]]
    with pytest.raises(tx.TexelierError, match="palette lacks"):
        tx.load(tga_bytes(kind, 8, 0, indices, bytes(4), alpha_kind))


@pytest.mark.parametrize("storage", ["plain", "rle", "palette"])
@pytest.mark.parametrize(
    ("alpha_bits", "alpha_kind", "set_bits", "alphas"),
    [
        (1, None, (1, 0), [255, 0]),
        (0, 3, (0, 1), [0, 255]),
        (1, None, (0, 0), [255, 255]),
        (0, None, (1, 0), [255, 255]),
    ],
    ids=["in the header", "in the extension", "never set", "not declared"],
)
def test_the_alpha_bit_of_a_16_bit_tga(storage, alpha_bits, alpha_kind, set_bits, alphas):
    colors = struct.pack("<2H", set_bits[0] << 15 | 31 << 10, set_bits[1] << 15 | 31)
    content = {
        "plain": tga_bytes(2, 16, alpha_bits, colors, alpha_kind=alpha_kind),
        "rle": tga_bytes(10, 16, alpha_bits, b"\1" + colors, alpha_kind=alpha_kind),
        "palette": tga_bytes(1, 8, alpha_bits, [0, 1], colors, alpha_kind, palette_bits=16),
    }[storage]
    assert rgba(tx.load(content)).tolist() == [[[255, 0, 0, alphas[0]], [0, 0, 255, alphas[1]]]]


@pytest.mark.parametrize("rows", ["-Y 2", "+Y 2"])
@pytest.mark.parametrize("columns", ["+X 3", "-X 3"])
@pytest.mark.parametrize("by_columns", [False, True])
def test_radiance_scan_orders(rows, columns, by_columns):
    picture = np.arange(8, 14).reshape(2, 3)
    stored = picture[:: 1 if rows == "-Y 2" else -1, :: 1 if columns == "+X 3" else -1]
    order, stored = (f"{columns} {rows}", stored.T) if by_columns else (f"{rows} {columns}", stored)
    texels = b"".join(bytes([16 * value, 0, 0, 132]) for value in stored.ravel())
    content = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{order}\n".encode() + texels
    np.testing.assert_allclose(np.asarray(tx.load(content, orient=False))[..., 0], picture, atol=0.1)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_blocks": 1}])
@pytest.mark.parametrize("stray", [b"\0\0", b"\r\n", b"\xff\0\xff"])
@pytest.mark.parametrize("marker", [b"\xff\xdb", b"\xff\xc4", b"\xff\xda"])
def test_stray_bytes_between_jpeg_segments(options, stray, marker):
    clean = pillow_bytes(waves(channels=3), "jpeg", **options)
    content = clean.replace(marker, stray + marker, 1)
    assert np.array_equal(tx.load(content), tx.load(clean))
    assert (measure(content).width, measure(content).height) == (48, 32)


def test_unused_jpeg_fields_are_not_held_against_it():
    clean = pillow_bytes(waves(channels=3), "jpeg")
    content = clean.replace(b"JFIF\0\1", b"JFIF\0\2").replace(b"\x11\0\x3f\0", b"\x11\0\0\0", 1)
    assert sum(a != b for a, b in zip(clean, content, strict=True)) == 2
    assert np.array_equal(tx.load(content), tx.load(clean))
