import math
import warnings

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.gltf import UVS, Builder, corpus_models, data_uri, only_part, png, textured
from tests.support.images import noise, pillow_bytes, quadrants, worst_difference
from tests.support.needs import need
from texelier.assets.model import Limits, import_model, importing
from texelier.formats.gltf.images import EncodedImage
from texelier.texture import Material
from texelier.texture.channel_table import EXTRAS

STRIPES = np.tile([[0, 255]], (2, 1))
ONE_RED = [[(255, 0, 0, 255), (0, 0, 0, 0)], [(0, 0, 0, 0)] * 2]


def texture_in(model, slot="base_color"):
    imported = import_model(model.glb())
    return imported.textures[only_part(imported).material.textures()[slot].texture]


def with_slot(slot, content):
    model = Builder()
    info = model.texture(content)
    core = {"base_color": "base", "metallic_roughness": "finish"}
    model.quad(model.material(**{core.get(slot, f"{slot}Texture"): info}))
    return model


def test_every_factor_and_setting_arrives():
    model = Builder()
    model.quad(
        model.material(
            factors={"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.6},
            normalTexture=model.texture() | {"scale": 0.7},
            occlusionTexture=model.texture() | {"strength": 0.8},
            emissiveFactor=[1, 2, 0],
            extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 3}},
            name="wall",
            alphaMode="MASK",
            alphaCutoff=0.25,
            doubleSided=True,
        )
    )
    material = vars(only_part(import_model(model.glb())).material)
    unstated = vars(Material())
    assert {key: value for key, value in material.items() if not key.endswith("_texture")} == {
        **{key: unstated[key] for key in (*EXTRAS, "iridescence_thickness_min")},
        "name": "wall",
        "base_color": (0.1, 0.2, 0.3, 0.4),
        "metallic": 0.5,
        "roughness": 0.6,
        "normal_scale": 0.7,
        "occlusion_strength": 0.8,
        "emissive": (0.5, 1, 0),
        "emissive_strength": 6,
        "alpha_mode": "mask",
        "alpha_cutoff": 0.25,
        "double_sided": True,
        "unlit": False,
    }


@pytest.mark.parametrize(
    ("slot", "mean"),
    [("base_color", 188), ("emissive", 188), ("metallic_roughness", 128), ("occlusion", 128)],
)
def test_colour_averages_in_linear_light_and_parameters_as_they_are(slot, mean):
    assert (
        worst_difference(texture_in(with_slot(slot, png(STRIPES)), slot).levels[1][0, 0], [*[mean] * 3, 255])
        <= 1
    )


@pytest.mark.parametrize("slot", ["base_color", "emissive"])
def test_opaque_colour_ignores_alpha(slot):
    texture = texture_in(with_slot(slot, png(ONE_RED)), slot)
    assert all((level[..., 3] == 255).all() for level in texture.levels)
    assert texture.levels[1][0, 0].tolist() == [137, 0, 0, 255]


def test_blended_colour_is_weighted_by_alpha():
    assert texture_in(textured(png(ONE_RED), alphaMode="BLEND")).levels[1][0, 0].tolist() == [255, 0, 0, 64]


def test_alpha_in_a_parameter_map_is_not_opacity():
    texture = texture_in(with_slot("occlusion", png(np.full((4, 4, 4), (200, 100, 50, 0)))), "occlusion")
    assert all((level == (200, 100, 50, 0)).all() for level in texture.levels)


@pytest.mark.parametrize(("cutoff", "opacity"), [(0.7, 1), (0.35, 0.5)])
def test_masks_keep_their_alpha_and_coverage(cutoff, opacity):
    pixels, factors = noise((64, 64, 4)), {"baseColorFactor": [1, 1, 1, opacity]}
    texture = texture_in(textured(png(pixels), alphaMode="MASK", alphaCutoff=cutoff, factors=factors))
    assert np.array_equal(texture.levels[0], pixels)
    for level in texture.levels[:3]:
        assert np.mean(level[..., 3] / 255 * opacity >= cutoff) == pytest.approx(0.3, abs=0.02)


def test_the_preparation_is_part_of_a_textures_identity():
    model = Builder()
    info = model.texture()
    model.quad(model.material(info, info, normalTexture=info, occlusionTexture=info, emissiveTexture=info))
    model.quad(model.material(info, alphaMode="MASK"))
    imported = import_model(model.glb())
    ids = {slot: ref.texture for slot, ref in imported.materials[0].textures().items()}
    assert ids["base_color"] == ids["emissive"] and ids["metallic_roughness"] == ids["occlusion"]
    assert len(imported.textures) == 4


def test_equal_results_are_one_texture_whatever_their_files_and_samplers():
    hidden = np.dstack([quadrants(8), noise((8, 8))])
    model = textured()
    model.quad(model.material(model.texture(png(hidden), wrapS=33071, minFilter=9728)))
    imported = import_model(model.glb())
    assert len(imported.textures) == 1 and len(imported.materials) == 2


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, {"mag_filter": "linear", "min_filter": "linear", "mip_filter": "linear", "address_u": "repeat"}),
        ({"name": "empty"}, {"mag_filter": "linear", "mip_filter": "linear", "address_v": "repeat"}),
        ({"magFilter": 9728}, {"mag_filter": "nearest", "min_filter": "linear", "mip_filter": "linear"}),
        ({"minFilter": 9728}, {"min_filter": "nearest", "mip_filter": "none"}),
        ({"minFilter": 9729}, {"min_filter": "linear", "mip_filter": "none"}),
        ({"minFilter": 9984}, {"min_filter": "nearest", "mip_filter": "nearest"}),
        ({"minFilter": 9985}, {"min_filter": "linear", "mip_filter": "nearest"}),
        ({"minFilter": 9986}, {"min_filter": "nearest", "mip_filter": "linear"}),
        ({"minFilter": 9987}, {"min_filter": "linear", "mip_filter": "linear"}),
        ({"wrapS": 33071, "wrapT": 33648}, {"address_u": "clamp", "address_v": "mirror"}),
    ],
)
def test_filters_and_wraps(given, expected):
    model = Builder()
    model.quad(model.material(model.texture(**given)))
    assert (
        vars(only_part(import_model(model.glb())).material.base_color_texture.sampler).items()
        >= expected.items()
    )


def test_a_transform_turns_as_its_specification_says_and_may_pick_the_uv_set():
    model = Builder()
    turned = {"extensions": {"KHR_texture_transform": {"rotation": math.pi / 2, "texCoord": 1}}}
    model.quad(model.material(model.texture() | turned), TEXCOORD_1=UVS)
    ref = only_part(import_model(model.glb())).material.base_color_texture
    assert ref.uv_set == 1 and np.allclose(np.dot(ref.transform.rows(), [1, 0, 1]), [0, -1])


def test_a_progressive_jpeg_is_read_and_its_exif_rotation_ignored():
    exif = Image.Exif()
    exif[0x0112] = 6
    content = pillow_bytes(quadrants(16), "JPEG", progressive=True, quality=98, subsampling=0, exif=exif)
    assert (
        worst_difference(texture_in(textured(content, "image/jpeg")).levels[0][..., :3], quadrants(16)) <= 2
    )


def test_deep_grey_images_become_rgba8():
    content = pillow_bytes(np.array([[0, 32768, 65535]], np.uint16), "PNG")
    for slot in ("base_color", "normal", "occlusion"):
        assert texture_in(with_slot(slot, content), slot).levels[0][0, :, 1].tolist() == [0, 128, 255]


def under_extension(name, content, fallback=False):
    model = textured(png(np.zeros((4, 4))))
    model["textures"][0]["extensions"] = {name: {"source": model.image(content)}}
    if not fallback:
        del model["textures"][0]["source"]
    model.uses(name, required=not fallback)
    return model


@pytest.mark.parametrize("fallback", [False, True])
def test_webp(fallback):
    model = under_extension("EXT_texture_webp", pillow_bytes(quadrants(8), "WEBP", lossless=True), fallback)
    assert np.array_equal(texture_in(model).levels[0][..., :3], quadrants(8))


def test_basis_is_read_with_the_extra_and_falls_back_without(monkeypatch):
    need(importing.find_spec("alktx2"), "needs Basis: pip install '.[basis]'")
    content = tx.encode(tx.Texture(quadrants(8)), "ktx2", codec="uastc")
    model = under_extension("KHR_texture_basisu", content, fallback=True)
    assert worst_difference(texture_in(model).levels[0][..., :3], quadrants(8)) <= 2
    monkeypatch.setattr(importing, "find_spec", lambda _: None)
    with pytest.warns(UserWarning, match="KHR_texture_basisu"):
        assert not texture_in(model).levels[0][..., :3].any()


@pytest.mark.parametrize("format", ["png", "ktx2"])
def test_only_basis_data_goes_under_its_extension(format):
    model = under_extension("KHR_texture_basisu", tx.encode(tx.Texture(quadrants(8)), format))
    with pytest.raises(tx.TexelierError, match="only Basis data"):
        import_model(model.glb())


def test_what_is_left_out_is_named_in_one_warning():
    model = textured(extensions={"KHR_materials_specular": {}}, extras={"extensions": {"mine": 1}})
    model.quad()["mode"] = 1
    model.quad()["targets"] = [{"POSITION": 0}]
    model.update(skins=[{"joints": [0]}], animations=[{}])
    with pytest.warns(UserWarning) as caught:
        assert len(list(import_model(model.glb()).parts())) == 2
    assert [str(warning.message).partition(": ")[2] for warning in caught] == [
        "KHR_materials_specular, skins, animations, lines, morph targets"
    ]


def test_a_model_does_not_alias_the_callers_buffer():
    content = bytearray(textured().glb())
    model = import_model(memoryview(content))
    content[:] = bytes(len(content))
    (texture,), mesh = model.textures.values(), only_part(model).mesh
    assert np.array_equal(mesh.uvs, UVS) and np.array_equal(texture.levels[0][..., :3], quadrants(8))
    assert not mesh.positions.flags.writeable and not texture.levels[0].flags.writeable


def base_info(model):
    return model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]


def padded(key, count):
    return lambda model: model.update({key: (model.get(key) or [{}]) * count})


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda m: m.update(images=[{"uri": data_uri(png())}]), "images[0].uri: strict"),
        (lambda m: m["buffers"][0].update(uri=data_uri(m.binary)), "buffers[0].uri: strict"),
        (lambda m: m["images"][0].pop("mimeType"), "no MIME type"),
        (lambda m: m["images"][0].update(mimeType="image/webp"), "image/webp"),
        (
            lambda m: m["images"][0].update(mimeType="image/jpeg"),
            "image/png data that is labelled image/jpeg",
        ),
        (lambda m: m["bufferViews"][0].update(byteStride=4), "bufferViews[0].byteStride"),
        (lambda m: m["bufferViews"][0].update(target=34962), "bufferViews[0].target"),
        (lambda m: m["accessors"].append(m["accessors"][3] | {"bufferView": 0}), "serves both an accessor"),
        (lambda m: m.quad(TEXCOORD_1=UVS), "primitives[0].attributes: strict mode refuses TEXCOORD_1"),
        (lambda m: base_info(m).update(extensions={"KHR_texture_transform": {}}), "KHR_texture_transform"),
        (lambda m: m.uses("KHR_materials_unlit"), "KHR_materials_unlit"),
        (lambda m: m["materials"][0].update(alphaMode="BLEND"), "materials[0].alphaMode"),
        (lambda m: m.update(animations=[{}]), "refuses animations"),
        (padded("images", 17), "17 images, and the limit 'images' is 16"),
        (padded("textures", 33), "33 textures"),
        (padded("samplers", 33), "33 samplers"),
        (padded("materials", 33), "33 materials"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*imported without")
def test_strict_refuses_by_name_what_is_otherwise_read(change, complaint, monkeypatch):
    model = textured()
    change(model)
    import_model(model.glb())
    monkeypatch.delattr(EncodedImage, "decode")
    with pytest.raises(tx.TexelierError) as caught:
        import_model(model.glb(), strict=True)
    assert complaint in str(caught.value)


def test_strict_admits_runtime_content_up_to_its_limits():
    model = textured(png(np.zeros((1024, 1024))), alphaMode="MASK")
    model.quad(model.material(model.texture(png(np.zeros((1024, 1024)))), alphaMode="MASK"))
    for key, count in {"images": 8, "textures": 16, "samplers": 32, "materials": 16}.items():
        padded(key, count)(model)
    assert len(import_model(model.glb(), strict=True).textures) == 1


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"strict": True}, "11,184,808 bytes of mip levels, and the limit 'model_bytes' is 8,388,608"),
        ({"limits": Limits(triangles=1)}, "2 triangles"),
        ({"limits": Limits(objects=3)}, "the limit 'objects'"),
    ],
)
def test_limits_are_checked_before_decoding(options, complaint, monkeypatch):
    model = Builder()
    info = model.texture(png(np.zeros((1024, 1024))))
    model.quad(model.material(info, info))
    monkeypatch.delattr(EncodedImage, "decode")
    monkeypatch.delattr(importing, "read_mesh")
    with pytest.raises(tx.TexelierError, match=complaint):
        import_model(model.glb(), **options)


@pytest.mark.parametrize("path", corpus_models())
def test_the_corpus_imports(path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*imported without")
        assert list(import_model(path).parts())


@pytest.mark.parametrize(
    "coat", [{"clearcoatFactor": "1"}, {"clearcoatTexture": {"index": 0, "texCoord": 3}}]
)
def test_a_faulty_material_extension_is_left_out_and_the_model_imports(coat):
    model = textured(extensions={"KHR_materials_clearcoat": {"clearcoatFactor": 1.0} | coat})
    with pytest.warns(UserWarning, match="imported without: KHR_materials_clearcoat"):
        material = only_part(import_model(model.glb())).material
    assert material.clearcoat == 0
    assert list(material.textures()) == ["base_color"]
