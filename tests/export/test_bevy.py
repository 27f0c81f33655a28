"""The Rust code's fields, against the numbers that the maps were given."""

import re
from dataclasses import replace

import pytest

from tests.support.exports import MAPPED, extra_maps, noise_maps
from texelier.export import Exporter

pytestmark = pytest.mark.filterwarnings("ignore:a is exported")


def code(maps, name="a", **options):
    """The material's fields, and the features that the first line asks for."""
    files = Exporter("bevy", **options).encode(maps, name)
    text = files[f"{name}_bevy.rs"].decode()
    assert {file.replace('\\"', '"') for file in re.findall(r'load\("(.*)", \w+\)', text)} <= set(files)
    fields = re.findall(r"^ {8}(\w+): (.*),$", text, re.M)
    return dict(fields), text.splitlines()[0].rstrip(".").split(": ")[1].split(", ")


def test_a_glowing_tile():
    assert code(noise_maps(glows=True), 'a "b"') == (
        {
            "base_color_texture": r'load("a \"b\"_albedo.ktx2", true)',
            "normal_map_texture": r'load("a \"b\"_normal.ktx2", false)',
            "emissive_texture": r'load("a \"b\"_emissive.ktx2", true)',
            "depth_map": r'load("a \"b\"_depth.ktx2", false)',
            "occlusion_texture": "orm.clone()",
            "metallic_roughness_texture": "orm",
            "metallic": "1.0",
            "perceptual_roughness": "1.0",
            "emissive": "LinearRgba::rgb(2.5, 2.5, 2.5)",
            "parallax_depth_scale": "0.03",
        },
        ["ktx2"],
    )


@pytest.mark.parametrize(("look", "mode"), [("cut-out", "Mask(0.25)"), ("smoke", "Blend")])
def test_a_card_shows_both_sides_and_has_no_parallax(look, mode):
    fields, _ = code(noise_maps(look))
    assert (fields["alpha_mode"], fields["cull_mode"]) == (f"AlphaMode::{mode}", "None")
    assert fields["double_sided"] == "true" and "depth_map" not in fields


def test_extras_as_factors_need_no_feature():
    fields, features = code(replace(extra_maps(), anisotropy_rotation=None))
    expected = {
        "specular_transmission": "0.8",
        "ior": "1.31",
        "thickness": "0.05",
        "attenuation_distance": "0.2",
        "attenuation_color": "Color::linear_rgb(0.25, 0.5, 1.0)",
        "diffuse_transmission": "0.5",
        "clearcoat": "0.6",
        "clearcoat_perceptual_roughness": "0.2",
        "anisotropy_strength": "0.7",
    }
    assert fields.items() >= expected.items() and features == ["ktx2"]


def test_extras_as_maps_have_factors_of_one_and_name_their_features():
    fields, features = code(extra_maps(MAPPED))
    for name in "specular_transmission", "diffuse_transmission", "clearcoat":
        assert fields[name] == "1.0" and fields[f"{name}_texture"].endswith("false)")
    assert (fields["clearcoat_perceptual_roughness"], fields["anisotropy_strength"]) == ("1.0", "1.0")
    needed = "anisotropy_texture", "multi_layer_material_textures", "transmission_textures"
    assert features == ["ktx2", *(f"pbr_{name}" for name in needed)]
