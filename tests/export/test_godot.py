"""The `.tres`, read by an outside parser."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.support.exports import AWKWARD_NAMES, extra_maps, noise_maps
from tests.support.needs import need_module
from texelier.export import export_maps

# The parser calls pyparsing by its old argument names.
pytestmark = pytest.mark.filterwarnings("ignore:.*argument is deprecated")


def material(folder, maps, name="a"):
    """The resource's properties, with each texture as its file's path."""
    godot_parser = need_module("godot_parser")
    export_maps(maps, folder, name, "godot", pack={"own": "metallic"})
    head, *textures, resource = godot_parser.parse((folder / f"{name}.tres").read_text("utf-8"))._sections
    assert (head.header["type"], head.header["format"]) == ("ORMMaterial3D", 3)
    assert {texture.header["type"] for texture in textures} == {"Texture2D"}
    paths = {texture.header["id"]: folder / texture.header["path"] for texture in textures}
    assert all(path.is_file() for path in paths.values())
    return {
        key: paths[v.id] if key.endswith(("_texture", "map")) else v for key, v in resource.properties.items()
    }


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_glowing_tile(name, tmp_path):
    assert material(tmp_path, noise_maps(glows=True), name) == {
        "resource_name": name,
        "albedo_texture": tmp_path / f"{name}_albedo.png",
        "orm_texture": tmp_path / f"{name}_orm.png",
        "metallic": 1,
        "ao_enabled": True,
        "normal_enabled": True,
        "normal_texture": tmp_path / f"{name}_normal.png",
        "emission_enabled": True,
        "emission_texture": tmp_path / f"{name}_emissive.png",
        "emission_energy_multiplier": 2.5,
        "heightmap_enabled": True,
        "heightmap_texture": tmp_path / f"{name}_height.png",
        "heightmap_scale": 3,
        "heightmap_deep_parallax": True,
        "texture_repeat": True,
    }


@pytest.mark.parametrize(("look", "transparency", "threshold"), [("cut-out", 2, 0.25), ("smoke", 1, None)])
def test_a_card_shows_both_sides_and_has_no_parallax(look, transparency, threshold, tmp_path):
    found = material(tmp_path, noise_maps(look))
    assert (found["transparency"], found.get("alpha_scissor_threshold")) == (transparency, threshold)
    assert (found["cull_mode"], found["texture_repeat"]) == (2, False)
    assert not [key for key in found if key.startswith(("heightmap", "emission"))]


@pytest.mark.filterwarnings("ignore:a is exported")
def test_a_coat_brushing_and_backlight(tmp_path):
    even = material(tmp_path, replace(extra_maps(), anisotropy_rotation=None))
    assert even["clearcoat_enabled"] and even["anisotropy_enabled"] and even["backlight_enabled"]
    assert (even["clearcoat"], even["clearcoat_roughness"], even["anisotropy"]) == (0.6, 0.2, 0.7)
    assert even["backlight"].r == pytest.approx(0.7354, abs=1e-4) and "clearcoat_texture" not in even

    maps = extra_maps(["clearcoat", "diffuse_transmission"])
    mapped = material(tmp_path, maps)
    assert (mapped["clearcoat"], mapped["clearcoat_roughness"], mapped["anisotropy"]) == (1, 1, 1)
    coat, flow = (np.asarray(Image.open(mapped[key])) for key in ("clearcoat_texture", "anisotropy_flowmap"))
    assert (coat[..., :1] == np.asarray(maps.clearcoat)).all() and (coat[..., 1] == 51).all()
    np.testing.assert_allclose(flow[0, 0, [0, 1, 3]], (127.5, 255, 178.5), atol=1)
    assert "backlight" not in mapped and mapped["backlight_texture"].name == "a_diffuse_transmission.png"


def test_an_import_file_is_written_once_and_goes_with_its_image(tmp_path):
    export_maps(noise_maps(glows=True), tmp_path, "a", "godot")
    assert "compress/normal_map=1\nmipmaps/generate=true" in (tmp_path / "a_normal.png.import").read_text()
    assert "compress/high_quality=true" in (tmp_path / "a_orm.png.import").read_text()
    for slot in "normal", "emissive":
        (tmp_path / f"a_{slot}.png.import").write_text("as Godot rewrote it")
    export_maps(noise_maps(), tmp_path, "a", "godot")
    assert (tmp_path / "a_normal.png.import").read_text() == "as Godot rewrote it"
    assert not list(tmp_path.glob("a_emissive*"))
