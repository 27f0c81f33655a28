"""From a baked image on the device to a texture with mips, filtered by the same programs as on the CPU."""

import wgpu

from texelier.field.backends.wgsl import WgslBackend
from texelier.field.backends.wgsl_planes import Plane
from texelier.gpu.device import Device
from texelier.texture.mips import Layout, halving
from texelier.texture.pixels import mip_count, mip_size
from texelier.texture.roles import Alpha, Role

_HEADER_BYTES, _HISTOGRAM_BYTES = 16, 4096 * 4


class _CoverageSearch:
    """Finds, on the device, where to cut each level of a mask so that it covers as much as level 0."""

    def __init__(self, device: Device, top: Plane) -> None:
        self._device, self._top = device, top
        self.buffer = device.raw.create_buffer(
            size=_HEADER_BYTES + _HISTOGRAM_BYTES, usage="STORAGE|COPY_DST"
        )
        encoder = device.raw.create_command_encoder()
        self._dispatch(encoder, "measure", top, top.width, top.height)
        device.submit(encoder)

    def _dispatch(
        self, encoder: wgpu.GPUCommandEncoder, step: str, means: Plane, width: int, height: int
    ) -> None:
        pipeline, layout = self._device.compute_pipeline(self._device.shader("mask", "coverage"), step)
        computing = encoder.begin_compute_pass()
        computing.set_pipeline(pipeline)
        computing.set_bind_group(0, self._device.bind_group(layout, self.buffer, self._top.view, means.view))
        computing.dispatch_workgroups(-(-width // 8), -(-height // 8))
        computing.end()

    def find_threshold(self, encoder: wgpu.GPUCommandEncoder, means: Plane) -> None:
        for _ in range(2):
            encoder.clear_buffer(self.buffer, _HEADER_BYTES)
            self._dispatch(encoder, "count", means, means.width, means.height)
            self._dispatch(encoder, "pick", means, 1, 1)


def _draw_level(
    device: Device,
    encoder: wgpu.GPUCommandEncoder,
    texture: wgpu.GPUTexture,
    level: int,
    entry: str,
    *inputs: object,
) -> None:
    def build() -> wgpu.GPURenderPipeline:
        module = device.shader("mask", "level")
        fragment = {"module": module, "entry_point": entry, "targets": [{"format": texture.format}]}
        return device.raw.create_render_pipeline(layout="auto", vertex={"module": module}, fragment=fragment)

    pipeline = device.pipeline(("level", entry), build)
    view = texture.create_view(base_mip_level=level, mip_level_count=1)
    drawing = encoder.begin_render_pass(
        color_attachments=[{"view": view, "load_op": "clear", "store_op": "store"}]
    )
    drawing.set_pipeline(pipeline)
    drawing.set_bind_group(0, device.bind_group(pipeline.get_bind_group_layout(0), *inputs))
    drawing.draw(3)
    drawing.end()


def texture_with_mips(
    device: Device, backend: WgslBackend, top: Plane, role: Role, alpha: Alpha
) -> wgpu.GPUTexture:
    """`top` holds RGBA8 texels or 16-bit heights. Colour must be viewed as sRGB."""
    is_height, size = top.dtype == "uint16", (top.width, top.height)
    layout = Layout(role, alpha, 1, "uint16") if is_height else Layout(role, alpha, 4, "int32")
    texture = device.raw.create_texture(
        size=(*size, 1),
        mip_level_count=mip_count(*size),
        format="r32float" if is_height else "rgba8unorm",
        view_formats=["rgba8unorm-srgb"] if role == "color" else [],
        usage="TEXTURE_BINDING|RENDER_ATTACHMENT|COPY_SRC",
    )
    search = _CoverageSearch(device, top) if alpha == "mask" else None
    planes = {"stored0": top}
    for level in range(texture.mip_level_count):
        if level:
            odd = [side > 1 and side % 2 == 1 for side in mip_size(*size, level - 1)]
            planes = halving(layout, level == 1, *odd).run(backend, mip_size(*size, level), sources=planes)
        encoder, words = device.raw.create_command_encoder(), planes["stored0"].view
        if search and level:
            search.find_threshold(encoder, planes["mean3"])
            _draw_level(device, encoder, texture, level, "mask", words, planes["mean3"].view, search.buffer)
        else:
            _draw_level(device, encoder, texture, level, "height" if is_height else "bytes", words)
        device.submit(encoder)
    return texture
