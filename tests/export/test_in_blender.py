"""The `blender` target's script, run by Blender. TEXELIER_BPY_PYTHON names a Python that has `bpy`."""

import json
import os
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import texelier as tx
from tests.support.exports import AWKWARD_NAMES, MAPPED, extra_maps, noise_maps
from texelier.export import Exporter, export_maps

PYTHON = os.environ.get("TEXELIER_BPY_PYTHON")
needs_blender = pytest.mark.skipif(not PYTHON, reason="needs TEXELIER_BPY_PYTHON, a Python with bpy")

# Describes each material as a tree from its output, and renders it on a square with no light but its own.
PROBE = """
import json, runpy, sys
from pathlib import Path
import bpy

def described(socket):
    if not socket.is_linked:
        value = getattr(socket, "default_value", None)
        return list(value) if hasattr(value, "__len__") else value
    node = socket.links[0].from_node
    if node.type == "TEX_IMAGE":
        return [Path(node.image.filepath).name, node.image.colorspace_settings.name, node.extension]
    return {input.identifier: described(input) for input in node.inputs}

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
bpy.ops.object.camera_add(location=(0, 0, 1))
scene.camera = bpy.context.object
scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 2
bpy.ops.mesh.primitive_plane_add()
scene.render.engine, scene.render.film_transparent = "CYCLES", True
scene.render.resolution_x, scene.render.resolution_y = 16, 8
scene.render.pixel_aspect_y = 2
scene.render.image_settings.file_format = "OPEN_EXR"
scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1024, False, 0.01
scene.cycles.use_adaptive_sampling = False
for script in Path(sys.argv[1]).glob("*/*_blender.py"):
    material = runpy.run_path(str(script))["material"]
    output = material.node_tree.get_output_node("ALL")
    found = {"name": material.name} | {input.name: described(input) for input in output.inputs}
    (script.parent / "found.json").write_text(json.dumps(found))
    bpy.context.object.active_material = material
    scene.render.filepath = str(script.parent / "render.exr")
    bpy.ops.render.render(write_still=True)
"""
CASES = {
    "tile": replace(noise_maps(glows=True), tile=(2.0, 1.0)),
    "card": noise_maps("cut-out"),
    "smoke": noise_maps("smoke"),
    "factors": extra_maps(),
    "mapped": extra_maps(MAPPED),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blender")
    for case, maps in CASES.items():
        export_maps(maps, folder / case, AWKWARD_NAMES[0] if case == "tile" else case, "blender")
    subprocess.run([PYTHON, "-c", PROBE, folder], check=True, timeout=300)
    return lambda case: (
        json.loads((folder / case / "found.json").read_text()),
        np.asarray(tx.load(folder / case / "render.exr")),
    )


@pytest.mark.parametrize("name", AWKWARD_NAMES)
@pytest.mark.parametrize("case", CASES)
def test_the_script_is_python_that_names_only_files_that_are_written(case, name):
    files = Exporter("blender").encode(CASES[case], name)
    texts = compile(files[f"{name}_blender.py"], "script", "exec").co_consts
    named = {text for text in texts if str(text).endswith(".png")}
    unused = {f"{name}_occlusion.png", *([f"{name}_height.png"] if case in ("card", "smoke") else [])}
    assert named == {file for file in files if file.endswith(".png")} - unused


@needs_blender
def test_a_tile_has_its_depth_in_metres_and_its_glow(built):
    (found, picture), name = built("tile"), AWKWARD_NAMES[0]
    assert found["name"] == name and found["Displacement"]["Scale"] == pytest.approx(0.06)
    assert found["Surface"]["Base Color"] == [f"{name}_albedo.png", "sRGB", "REPEAT"]
    assert found["Surface"]["Normal"]["Color"] == [f"{name}_normal.png", "Non-Color", "REPEAT"]
    glow = 2.5 * tx.pixels.srgb_to_linear(np.asarray(CASES["tile"].emissive)[..., :3])
    np.testing.assert_allclose(picture[..., :3], glow, atol=0.06)


@needs_blender
def test_a_card_is_cut_out_at_its_cutoff(built):
    alpha = np.asarray(CASES["card"].albedo)[..., 3] / 255
    is_clear_cut = np.abs(alpha - 0.25) > 0.02
    assert ((built("card")[1][..., 3] > 0.5) == (alpha > 0.25))[is_clear_cut].all()
    np.testing.assert_allclose(built("smoke")[1][..., 3], alpha, atol=0.02)


@needs_blender
def test_extras(built):
    found = built("factors")[0]
    amount, principled, translucent = found["Surface"].values()
    expected = {"Transmission Weight": 0.8, "IOR": 1.31, "Coat Weight": 0.6, "Coat Roughness": 0.2}
    expected |= {"Sheen Weight": 1, "Sheen Roughness": 0.4, "Anisotropic": 0.7, "Anisotropic Rotation": 0.25}
    assert {name: principled[name] for name in expected} == pytest.approx(expected)
    assert [amount, *translucent["Color"], found["Volume"]["Density"]] == pytest.approx(
        [0.5, 0.2, 0.9, 0.1, 1, 5]
    )
    amount, principled, _ = built("mapped")[0]["Surface"].values()
    assert (amount[:2], principled["Sheen Tint"][:2]) == (
        ["mapped_backlight.png", "Non-Color"],
        ["mapped_sheen.png", "sRGB"],
    )
