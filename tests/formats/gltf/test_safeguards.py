"""Optimizing does no harm that it does not tell of. Pillow reads the results."""

import io
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.gltf import UVS, Builder, Written, png, textured, validator_errors
from tests.support.images import noise, pillow_bytes, psnr, waves, worst_difference
from tests.support.needs import need
from texelier.assets.model import import_model, optimize_model

pytestmark = pytest.mark.filterwarnings("error")

PHOTO = waves(96, 96, 3) + noise((96, 96, 3)) % 3
SLOT = {"index": 0}


@pytest.fixture
def shrunk(tmp_path):
    def run(model, **options):
        if options.get("format") == "basis":
            need(find_spec("alktx2"), "needs Basis: pip install '.[basis]'")
        report = optimize_model(model.glb(), tmp_path / "out.glb", **options)
        return Written((tmp_path / "out.glb").read_bytes()), report["images"]

    return run


@pytest.mark.parametrize("alpha_mode", ["MASK", "BLEND"])
@pytest.mark.parametrize(
    "options", [{"format": "webp"}, {"format": "webp", "max_size": 48}, {"format": "jpeg"}]
)
def test_padding_under_clear_alpha_survives(shrunk, tmp_path, options, alpha_mode):
    source = np.dstack([PHOTO, np.pad(np.full((32, 32), 255, np.uint8), 32)])
    result, (row,) = shrunk(textured(png(source), alphaMode=alpha_mode), **options)
    pixels = result.pixels_of(SLOT)
    assert row["after"]["format"] == options["format"].replace("jpeg", "png")
    assert psnr(pixels[..., :3], tx.resize(tx.Texture(PHOTO), len(pixels))) > 32
    assert len(pixels) < 96 or np.array_equal(pixels[..., 3], source[..., 3])
    (texture,) = import_model(tmp_path / "out.glb").textures.values()
    assert worst_difference(texture.levels[0], pixels) <= 1
    assert validator_errors(tmp_path / "out.glb") == []


def read_by_texel(kind):
    model, pixels = Builder(), noise((12, 10, 3)) if kind == "palette" else PHOTO
    sampler = {"magFilter": 9728} if kind == "nearest" else {}
    material = model.material(model.texture(png(pixels), **sampler))
    model.quad(material, TEXCOORD_0=UVS * (kind != "points") + np.float32(0.3))
    return model, pixels


@pytest.mark.parametrize("format", ["auto", "jpeg", "webp", "basis"])
@pytest.mark.parametrize("kind", ["nearest", "points", "palette"])
def test_single_texels_are_kept_and_the_report_says_why(shrunk, kind, format):
    model, pixels = read_by_texel(kind)
    result, (row,) = shrunk(model, format=format)
    assert np.array_equal(result.pixels_of(SLOT)[..., :3], pixels)
    assert (
        row["note"].startswith("it is coded without loss") and row["after"]["bytes"] <= row["before"]["bytes"]
    )


def test_pixel_art_keeps_its_padding_and_its_colours_and_warns_of_a_resize(shrunk):
    model, colors = Builder(), noise((1, 9, 4))[0] * np.uint8([[1, 1, 1, 0]] + [[1] * 4] * 8)
    art = colors[noise((40, 40, 1))[..., 0] % 9]
    model.quad(model.material(model.texture(png(art), magFilter=9728), alphaMode="BLEND"))
    assert np.array_equal(shrunk(model, format="webp")[0].pixels_of(SLOT), art)
    with pytest.warns(UserWarning, match="resized as asked, though its single texels matter"):
        assert np.array_equal(shrunk(model, max_size=20)[0].pixels_of(SLOT), art[1::2, 1::2])


def with_palette(colors):
    file = io.BytesIO()
    Image.fromarray(PHOTO).quantize(colors).save(file, "PNG", optimize=True)
    return file.getvalue()


@pytest.mark.parametrize("max_size", [None, 90])
@pytest.mark.parametrize("format", ["auto", "keep", "webp"])
def test_no_image_grows(shrunk, format, max_size):
    rough = waves(96, 96, 3) // 2 + noise((96, 96, 3)) // 4
    files = [pillow_bytes(rough, "JPEG", quality=40), with_palette(2), with_palette(16), with_palette(200)]
    model = Builder()
    for content in files:
        info = model.texture(content)
        model.quad(model.material(info, info))
    for row in shrunk(model, format=format, max_size=max_size)[1]:
        assert row["after"]["bytes"] <= row["before"]["bytes"] and row["after"]["width"] == (max_size or 96)


def test_a_palette_that_is_resized_still_shows_its_picture(shrunk):
    result, (row,) = shrunk(textured(with_palette(16)), max_size=90)
    expected = (
        Image.open(io.BytesIO(with_palette(16))).convert("RGB").resize((90, 90), Image.Resampling.NEAREST)
    )
    assert (
        np.mean(result.pixels_of(SLOT)[..., :3] == np.asarray(expected)) > 0.97 and "palette" in row["note"]
    )


def test_growth_that_the_format_demands_is_noted(shrunk):
    (row,) = shrunk(textured(pillow_bytes(PHOTO, "JPEG"), "image/jpeg"), format="png")[1]
    assert row["after"]["format"] == "png" and row["note"] == "it grows, as png was asked for"


def test_glossiness_in_alpha_does_not_weigh_the_specular_colour(shrunk):
    model, pixels = Builder(), np.tile(np.uint8([[255, 0, 0, 0], [0, 0, 255, 255]]), (8, 4, 1))
    older = {"specularGlossinessTexture": model.texture(png(pixels))}
    model.quad(model.material(extensions={"KHR_materials_pbrSpecularGlossiness": older}))
    result, _ = shrunk(model, format="webp", max_size=2)
    assert worst_difference(result.pixels_of(SLOT), np.full((2, 2, 4), (188, 0, 188, 128), np.uint8)) <= 1


def test_size_and_quality_by_slot(shrunk):
    model = Builder()
    color, bumps, packed, coat = (model.texture(png(np.roll(PHOTO, shift, 0))) for shift in range(4))
    clearcoat = {"KHR_materials_clearcoat": {"clearcoatNormalTexture": coat}}
    model.quad(
        model.material(color, packed, normalTexture=bumps, occlusionTexture=packed, extensions=clearcoat)
    )
    sizes = {"normalTexture": 64, "occlusion": 16, "metallic-roughness": 32, "clearcoat_normal": 8}
    result, _ = shrunk(model, max_size=48, slot_size=sizes, slot_quality={"base_color": "best"})
    assert [len(result.pixels_of(info)) for info in (color, bumps, packed, coat)] == [48, 64, 32, 8]
    assert result.file_of(color) == shrunk(model, max_size=48, quality="best")[0].file_of(color)
    assert result.file_of(color) != shrunk(model, max_size=48)[0].file_of(color)
    assert len(shrunk(model, slot_size={"occlusion": 16})[0].pixels_of(packed)) == 96


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"slot_size": {"normals": 8}}, "did you mean 'normal'"),
        ({"slot_size": {"normal": "big"}}, "whole number"),
        ({"slot_quality": {"normal": 3}}, "quality"),
        ({"slot_size": 8}, "a table"),
    ],
)
def test_bad_settings_for_a_slot(shrunk, options, complaint):
    with pytest.raises(tx.TexelierError, match=complaint):
        shrunk(textured(), **options)
