"""Bakes by Blender's Cycles. TEXELIER_BPY_PYTHON names a Python that has `bpy`."""

import os
import subprocess

import numpy as np

PYTHON = os.environ.get("TEXELIER_BPY_PYTHON")

_BAKE = """
import os, sys, time
import bpy, numpy as np

kind, size, samples, reach, result, low, *high = sys.argv[1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.engine, scene.cycles.samples = "CYCLES", int(samples)
scene.cycles.use_adaptive_sampling = scene.cycles.use_denoising = False
scene.world = bpy.data.worlds.new("sky")
scene.world.light_settings.distance = float(reach)

bpy.ops.import_scene.gltf(filepath=low)
(target,) = scene.objects
for path in high:
    bpy.ops.import_scene.gltf(filepath=path)
image = bpy.data.images.new("baked", int(size), int(size), alpha=True, float_buffer=True, is_data=True)
material = bpy.data.materials.new("baked")
nodes = material.node_tree.nodes
nodes.active = nodes.new("ShaderNodeTexImage")
nodes.active.image, nodes.active.select = image, True
target.data.materials.append(material)
bpy.ops.object.select_all(action="SELECT")
bpy.context.view_layer.objects.active = target

wall, cpu = time.perf_counter(), time.process_time()
cage = {"cage_extrusion": float(reach), "max_ray_distance": 2 * float(reach)} if high else {}
bpy.ops.object.bake(type=kind, margin=0, use_clear=True, use_selected_to_active=bool(high), **cage)
seconds = time.perf_counter() - wall, time.process_time() - cpu
np.savez(result, pixels=np.reshape(image.pixels[:], (int(size), int(size), 4))[::-1], seconds=seconds)
os._exit(0)
"""


def cycles_bake(kind, size, samples, reach, low, *high):
    """RGBA, with alpha 0 where nothing was baked, and the wall and CPU seconds of the bake alone."""
    result = low.with_suffix(".npz")
    command = [PYTHON, "-c", _BAKE, *map(str, (kind, size, samples, reach, result, low, *high))]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    with np.load(result) as stored:
        return stored["pixels"], stored["seconds"]
