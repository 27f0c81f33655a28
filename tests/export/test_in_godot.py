"""The `godot` target, imported and loaded by Godot 4. TEXELIER_GODOT names its program."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

from tests.support.exports import AWKWARD_NAMES, MAPPED, extra_maps, noise_maps
from texelier.export import export_maps

GODOT = os.environ.get("TEXELIER_GODOT")
pytestmark = [
    pytest.mark.skipif(not GODOT, reason="needs TEXELIER_GODOT, the path of Godot 4"),
    pytest.mark.filterwarnings("ignore:.* is exported"),
]

PROBE = """
extends SceneTree

func _init():
    var found = {}
    for folder in DirAccess.get_directories_at("res://"):
        for file in DirAccess.get_files_at(folder):
            if file.ends_with(".tres"):
                var material = load(folder.path_join(file))
                found[folder] = {}
                for property in material.get_property_list():
                    var value = material.get(property.name)
                    if value is Texture2D:
                        var image = value.get_image()
                        value = [image.has_mipmaps(), image.get_format()]
                    found[folder][property.name] = value
    FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
    quit()
"""
DXT1, DXT5, RGTC_RG, BPTC = 17, 19, 21, 22
CASES = {
    "tile": replace(noise_maps(glows=True), tile=(1.0, 2.0)),
    "card": noise_maps("cut-out"),
    "factors": replace(extra_maps(), anisotropy_rotation=None),
    "mapped": extra_maps(MAPPED),
}


def godot(project, *words):
    command = [GODOT, "--headless", "--path", project, *words]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
    assert "ERROR" not in done.stderr and "WARNING" not in done.stderr, done.stderr


def test_materials_load_with_mips_blocks_and_every_property(tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "probe.gd").write_text(PROBE)
    for case, maps in CASES.items():
        export_maps(maps, tmp_path / case, AWKWARD_NAMES[2] if case == "card" else case, "godot")
    godot(tmp_path, "--import")
    godot(tmp_path, "-s", "probe.gd")
    found = json.loads((tmp_path / "found.json").read_text("utf-8"))

    for case, material in found.items():
        written = next((tmp_path / case).glob("*.tres")).read_text("utf-8").partition("[resource]\n")[2]
        for key, text in (line.split(" = ") for line in written.splitlines()):
            if text.startswith("ExtResource"):
                assert material[key][0], f"{case}: {key} has no mips"
            elif not text.startswith("Color"):
                assert material[key] == pytest.approx(json.loads(text)), f"{case}: {key}"
    formats = [found["tile"][f"{slot}_texture"][1] for slot in ("albedo", "orm", "normal", "heightmap")]
    assert formats[:3] == [DXT1, BPTC, RGTC_RG] and formats[3] < DXT1
    assert found["card"]["albedo_texture"][1] == found["mapped"]["anisotropy_flowmap"][1] == DXT5
    assert found["tile"]["heightmap_scale"] == 1.5 and set(found) == set(CASES)
