"""A real wgpu device for tests, and small scenes whose pixels can be predicted."""

import os
import shutil
from pathlib import Path

import numpy as np

import texelier as tx
from tests.support.needs import need
from texelier import gpu

FACING = gpu.Camera(ortho_height=2)
"""Sees `shapes.plane()` fill a square picture exactly."""
QUAD = gpu.shapes.plane()
RED, GREEN, BLUE, YELLOW = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 0, 255)
QUADRANTS = np.array([[RED, GREEN], [BLUE, YELLOW]], np.uint8)
NEAREST = gpu.Sampler(mag_filter="nearest", min_filter="nearest", mip_filter="nearest")

_WHITE_ROOM = gpu.Environment.uniform()


def _prefer_swiftshader():
    """Chromium's software driver has every compression family. It must be chosen before wgpu starts."""
    if launcher := shutil.which("chromium"):
        folder = Path(launcher).resolve().parent
        for home in (folder, folder.parent / "lib" / "chromium"):
            if (driver := home / "vk_swiftshader_icd.json").exists():
                os.environ.setdefault("VK_ICD_FILENAMES", str(driver))


def gpu_device():
    """The shared device. Call this before any other use of the GPU; it skips a test that cannot have one."""
    _prefer_swiftshader()
    try:
        return gpu.default_device()
    except gpu.NoAdapter as error:
        return need(False, str(error))


def plain_lighting(**changes):
    """Uniform light of radiance 1 on black, with no light source and no tone curve."""
    plain = {"environment": _WHITE_ROOM, "light": None, "tone_mapping": "none", "background": (0, 0, 0, 1)}
    return gpu.Lighting(**plain | changes)


def draw(library, placements, size=8, camera=FACING, **lighting):
    """The RGBA bytes of placements, or of a material on a square that fills the picture."""
    if isinstance(placements, gpu.Material):
        placements = [gpu.Placement(QUAD, placements)]
    picture = gpu.Renderer(library).render(placements, camera, size, plain_lighting(**lighting))
    return np.asarray(picture).astype(int)


def read_back(device, texture, dtype=np.uint8, channels=4, level=0):
    width, height = max(1, texture.width >> level), max(1, texture.height >> level)
    layout = {"bytes_per_row": width * channels * np.dtype(dtype).itemsize}
    data = device.raw.queue.read_texture({"texture": texture, "mip_level": level}, layout, (width, height, 1))
    return np.frombuffer(data, dtype).reshape(height, width, channels)


def solid(texel, role="color", size=1, dtype=np.uint8, **meaning):
    return tx.Texture(np.full((size, size, np.size(texel)), texel, dtype), role, **meaning)


def unlit(texture, sampler=NEAREST, **changes):
    return gpu.Material(unlit=True, base_color_texture=gpu.TextureRef(texture, sampler), **changes)


def moved(x=0, y=0, z=0, scale=1):
    matrix = np.diag([*np.broadcast_to(scale, 3), 1.0])
    matrix[:3, 3] = x, y, z
    return matrix


def corners(picture):
    """Top left, top right, bottom left, bottom right."""
    return [tuple(picture[row, column]) for row in (0, -1) for column in (0, -1)]


def encoded(linear):
    """sRGB bytes, straight from the standard's formula."""
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def decoded(byte):
    value = np.asarray(byte) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def sampled(device, view, dimension, expression, points):
    """What a shader's `expression` reads from the texture `t` through the sampler `s`, at each vec4f `p`."""
    # Not in a compute shader, where SwiftShader samples blocks that it has not decoded.
    code = f"""
        @group(0) @binding(0) var t: texture_{dimension}<f32>;
        @group(0) @binding(1) var s: sampler;
        @group(0) @binding(2) var<storage> points: array<vec4f>;
        @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
            return vec4f(vec2f(vec2u(i & 1u, i >> 1u)) * 4 - 1, 0, 1);
        }}
        @fragment fn read(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            let p = points[u32(at.x)];
            return {expression};
        }}"""
    raw, shader = device.raw, {"module": device.raw.create_shader_module(code=code)}
    fragment = shader | {"targets": [{"format": "rgba32float"}]}
    pipeline = raw.create_render_pipeline(layout="auto", vertex=shader, fragment=fragment)
    buffer = raw.create_buffer_with_data(data=np.array(points, np.float32), usage="STORAGE")
    row = raw.create_texture(
        size=(len(points), 1, 1), format="rgba32float", usage="RENDER_ATTACHMENT|COPY_SRC"
    )
    resources = view, raw.create_sampler(), {"buffer": buffer}
    entries = [{"binding": index, "resource": resource} for index, resource in enumerate(resources)]
    encoder, target = (
        raw.create_command_encoder(),
        {"view": row.create_view(), "load_op": "clear", "store_op": "store"},
    )
    step = encoder.begin_render_pass(color_attachments=[target])
    step.set_pipeline(pipeline)
    step.set_bind_group(0, raw.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
    step.draw(3)
    step.end()
    raw.queue.submit([encoder.finish()])
    return read_back(device, row, np.float32)[0]
