"""The channels beyond base PBR in glTF, and what each target says that it left out."""

import json
import warnings
from dataclasses import replace

import numpy as np
import pytest

import texelier as tx
from tests.support.browser import three_page
from tests.support.exports import FACTORS, MAPPED, extra_maps, noise_maps
from tests.support.gltf import Written, only_part, textured, validator_errors
from texelier.assets.model import import_model
from texelier.export import TARGETS, Exporter
from texelier.export.gltf import encode_glb
from texelier.texture import Material

_READ = """async (file) => {
    const {GLTFLoader} = await import("three/addons/loaders/GLTFLoader.js");
    const {material} = (await new GLTFLoader().loadAsync(file)).scene.children[0];
    const plain = (value) => value?.isColor ? value.toArray() : value?.isTexture ? "map" : value;
    const names = [...Object.keys(material), "transmission", "clearcoat", "anisotropy", "iridescence",
        "iridescenceThicknessRange"];
    return JSON.stringify(Object.fromEntries(names.map((name) => [name, plain(material[name])])));
}"""


def test_the_validator_finds_no_error(tmp_path):
    cases = [extra_maps(), extra_maps(MAPPED), extra_maps(MAPPED[1::2], look="cut-out")]
    for number, maps in enumerate(cases):
        (tmp_path / f"{number}.glb").write_bytes(encode_glb(maps, format=("png", "jpeg", "webp")[number]))
    assert validator_errors(*tmp_path.iterdir()) == []


def test_three_js_reads_the_factors_in_its_own_units(tmp_path):
    (tmp_path / "a.glb").write_bytes(encode_glb(extra_maps()))
    (tmp_path / "b.glb").write_bytes(encode_glb(extra_maps(MAPPED)))
    with three_page(tmp_path) as page:
        even, mapped = (json.loads(page.evaluate(_READ, file)) for file in ("a.glb", "b.glb"))
    wanted = {
        "transmission": 0.8,
        "ior": 1.31,
        "thickness": 0.05,
        "attenuationColor": [0.25, 0.5, 1],
        "attenuationDistance": 0.2,
        "clearcoat": 0.6,
        "clearcoatRoughness": 0.2,
        "sheenColor": [0.5, 0.25, 0.125],
        "sheenRoughness": 0.4,
        "anisotropy": 0.7,
        "anisotropyRotation": np.pi / 2,
        "iridescence": 0.9,
        "iridescenceIOR": 1.8,
        "iridescenceThicknessRange": [0, 50],
    }
    assert {key: even[key] for key in wanted} == wanted
    for name in (
        "transmission",
        "clearcoat",
        "clearcoatRoughness",
        "sheenRoughness",
        "anisotropy",
        "iridescence",
    ):
        assert (mapped[name], mapped[f"{name}Map"], even[f"{name}Map"]) == (1, "map", None)
    assert (mapped["anisotropyRotation"], mapped["iridescenceThicknessRange"]) == (0, [0, 1000])


@pytest.mark.parametrize(
    ("name", "extension", "key", "place"),
    [
        ("transmission", "transmission", "transmissionTexture", 0),
        ("clearcoat", "clearcoat", "clearcoatTexture", 0),
        ("clearcoat_roughness", "clearcoat", "clearcoatRoughnessTexture", 1),
        ("sheen", "sheen", "sheenColorTexture", 0),
        ("sheen_roughness", "sheen", "sheenRoughnessTexture", 3),
        ("anisotropy", "anisotropy", "anisotropyTexture", 2),
        ("diffuse_transmission", "diffuse_transmission", "diffuseTransmissionTexture", 3),
        ("diffuse_transmission_color", "diffuse_transmission", "diffuseTransmissionColorTexture", 0),
        ("iridescence", "iridescence", "iridescenceTexture", 0),
        ("iridescence_thickness", "iridescence", "iridescenceThicknessTexture", 1),
    ],
)
def test_each_map_is_in_the_channel_that_its_extension_reads(name, extension, key, place):
    maps = extra_maps([name])
    tree = Written(encode_glb(maps))
    texels = tree.pixels_of(tree["materials"][0]["extensions"][f"KHR_materials_{extension}"][key])
    np.testing.assert_array_equal(texels[..., place], np.asarray(getattr(maps, name))[..., 0])


def test_angles_become_directions_counter_clockwise_from_u():
    turns = tx.Texture(np.tile(np.uint8([0, 64, 128, 191]), (8, 4)), "data")
    tree = Written(encode_glb(replace(extra_maps(), anisotropy_rotation=turns)))
    extension = tree["materials"][0]["extensions"]["KHR_materials_anisotropy"]
    found = tree.pixels_of(extension["anisotropyTexture"])[0, :4, :3] / 127.5 - 1
    np.testing.assert_allclose(found, [(1, 0, 1), (0, 1, 1), (-1, 0, 1), (0, -1, 1)], atol=0.02)
    assert extension["anisotropyStrength"] == 0.7 and "anisotropyRotation" not in extension


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mapped", [[], MAPPED])
def test_an_import_reads_them_back(mapped):
    maps = extra_maps(mapped)
    model, wanted = import_model(encode_glb(maps)), Material.from_maps(maps, "a")
    found = only_part(model).material
    assert found.textures().keys() == wanted.textures().keys()
    for name in [*FACTORS, "iridescence_thickness_min"]:
        assert getattr(found, name) == pytest.approx(getattr(wanted, name)), name
    if mapped:
        texels = np.asarray(model.textures[found.sheen_roughness_texture.texture])
        np.testing.assert_array_equal(texels[..., 3:], maps.sheen_roughness)


def test_an_import_holds_factors_to_their_ranges_and_names_what_it_cannot_read():
    coat = {"clearcoatFactor": 3, "clearcoatNormalTexture": {"index": 0}}
    extensions = {
        "KHR_materials_clearcoat": coat,
        "KHR_materials_anisotropy": {"anisotropyRotation": -np.pi / 2},
    }
    with pytest.warns(UserWarning, match="without: a clearcoat's own normal map"):
        material = only_part(import_model(textured(extensions=extensions).glb())).material
    assert (material.clearcoat, material.anisotropy_rotation) == (1, 0.75)
    with pytest.warns(UserWarning, match="without: KHR_materials_ior"):
        import_model(textured(extensions={"KHR_materials_ior": {"ior": "high"}}).glb())


LEFT_OUT = {
    "godot": "transmission, ior, sheen, diffuse_transmission_color, iridescence",
    "unity-urp": "transmission, ior, sheen, anisotropy, diffuse_transmission, iridescence",
    "unity-hdrp": "clearcoat_roughness, sheen, anisotropy, diffuse_transmission, iridescence_ior",
    "bevy": "sheen, diffuse_transmission_color, iridescence",
    "usd": "transmission, sheen, anisotropy, diffuse_transmission, iridescence",
}


@pytest.mark.parametrize("target", TARGETS)
def test_one_line_says_what_was_left_out_and_no_file_is_written_for_it(target):
    exporter = Exporter(target)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        plain, files = exporter.encode(noise_maps(), "a"), exporter.encode(extra_maps(MAPPED), "a")
    lines = [f"a is exported for {target} without: {LEFT_OUT[target]}"] if target in LEFT_OUT else []
    assert [str(warning.message) for warning in caught] == lines
    assert set(plain) <= set(files) <= set(exporter.file_names("a"))
    stems = {file.partition(".")[0] for file in files}
    assert not stems & {f"a_{name}" for name in LEFT_OUT.get(target, "").split(", ")}


def test_a_packing_fills_in_factors_and_may_take_an_unused_suffix():
    exporter = Exporter("blender", pack={"clearcoat": "clearcoat,1-sheen_roughness,transmission"})
    files = exporter.encode(extra_maps(only=["clearcoat", "sheen", "sheen_roughness"]), "a")
    assert np.asarray(tx.load(files["a_clearcoat.png"]))[3, 3, :3].tolist() == [153, 153, 0]
    assert json.loads(files["a.material.json"])["factors"]["clearcoat"] == 0.6
    with pytest.raises(tx.TexelierError, match="is taken"):
        exporter.encode(extra_maps(["clearcoat"], ["clearcoat"]), "a")


@pytest.mark.filterwarnings("ignore:a is exported")
def test_bevy_gets_gltfs_channels():
    maps = extra_maps(MAPPED)
    files = Exporter("bevy").encode(maps, "a")
    for file, name, place in [
        ("clearcoat_roughness", "clearcoat_roughness", 1),
        ("diffuse_transmission", "diffuse_transmission", 3),
        ("flowmap", "anisotropy", 2),
    ]:
        texture = tx.load(files[f"a_{file}.ktx2"])
        assert texture.role == "data"
        np.testing.assert_array_equal(np.asarray(texture)[..., [place]], getattr(maps, name))
