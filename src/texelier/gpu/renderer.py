"""`Renderer`: draws placements with glTF's metallic-roughness model.

A frame is three passes: the light's shadow map; the scene, tone-mapped into a multisampled half-float
picture; and the copy of that picture into the target's own format. A scene with glass is first drawn
without it, into the backdrop that the glass shows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import wgpu

from texelier.errors import InputError, check_choice
from texelier.gpu.batches import Batch, batched
from texelier.gpu.camera import Camera
from texelier.gpu.extras import EXTRAS_BYTES, extras_uniform, shader_features
from texelier.gpu.library import Library
from texelier.gpu.lighting import Lighting
from texelier.gpu.pipelines import DEPTH_FORMAT, SCENE_FORMAT
from texelier.gpu.placement import Placement
from texelier.gpu.resources import RenderResources
from texelier.gpu.slots import Resolved
from texelier.gpu.uniforms import MATERIAL_BYTES, frame_uniform, material_uniform
from texelier.texture import Material, Sampler, Texture
from texelier.texture.checks import check_type
from texelier.texture.pixels import mip_count

SHADOW_SIZE = 2048
MAX_PIXELS = 8192 * 4096
"""Of one picture, after supersampling. Multisampled colour and depth take 56 bytes for each."""


@dataclass(frozen=True)
class _Bindings:
    """What the draw calls of one frame read."""

    uniforms: wgpu.GPUBindGroup
    instances: wgpu.GPUBuffer
    materials: dict[Material, tuple[list[int], wgpu.GPUBindGroup]]
    """Where each material's `Material` and `Extras` lie in the uniform buffer, and its textures."""


def _cleared_depth(view: wgpu.GPUTextureView, depth: float, store: str) -> dict[str, Any]:
    return {"view": view, "depth_load_op": "clear", "depth_clear_value": depth, "depth_store_op": store}


def _levels(texture: wgpu.GPUTexture) -> list[wgpu.GPUTextureView]:
    return [
        texture.create_view(base_mip_level=level, mip_level_count=1)
        for level in range(texture.mip_level_count)
    ]


def _fill_levels(
    resources: RenderResources, encoder: wgpu.GPUCommandEncoder, levels: Sequence[wgpu.GPUTextureView]
) -> None:
    for larger, smaller in pairwise(levels):
        source = resources.device.bind_group(resources.pipelines.level, larger, resources.panorama_sampler)
        _fullscreen_pass(encoder, smaller, resources.pipelines.halve(), source)


def _fullscreen_pass(
    encoder: wgpu.GPUCommandEncoder,
    target: wgpu.GPUTextureView,
    pipeline: wgpu.GPURenderPipeline,
    source: wgpu.GPUBindGroup,
) -> None:
    """A pass that shades every pixel of `target`."""
    drawing = encoder.begin_render_pass(
        color_attachments=[{"view": target, "load_op": "clear", "store_op": "store"}]
    )
    drawing.set_pipeline(pipeline)
    drawing.set_bind_group(0, source)
    drawing.draw(3)
    drawing.end()


def picture_size(size: int | tuple[int, int]) -> tuple[int, int]:
    sides = size if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2 or not all(isinstance(side, Integral) for side in sides):
        raise InputError(f"size must be a whole number or (width, height), not {size!r}")
    return int(sides[0]), int(sides[1])


class Renderer:
    """Draws with the textures of `library`, on whichever device the library has at the time.

    `antialias` takes four samples a pixel at edges and cutouts. `supersample` also shades that many times
    more pixels each way, for stills.
    """

    def __init__(self, library: Library, *, antialias: bool = True, supersample: int = 1) -> None:
        if supersample not in range(1, 5):
            raise InputError(f"supersample must be from 1 to 4, not {supersample}")
        check_type("library", library, Library, "a gpu.Library")
        self._library = library
        self._samples, self._supersample = 4 if antialias else 1, int(supersample)
        self._resources: RenderResources | None = None

    def render(
        self,
        placements: Iterable[Placement],
        camera: Camera,
        size: int | tuple[int, int] = 512,
        lighting: Lighting | None = None,
    ) -> Texture:
        """Draw a picture and read it back, as sRGB RGBA8 with straight alpha."""
        width, height = picture_size(size)
        device = self._library.device._safe
        self._scene_size(width, height)
        with device.working():
            target = device.raw.create_texture(
                size=(width, height, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT|COPY_SRC"
            )
            self._draw(
                target.create_view(), target.format, list(placements), camera, lighting, straight_alpha=True
            )
            data = device.raw.queue.read_texture(
                {"texture": target}, {"bytes_per_row": 4 * width}, target.size
            )
        return Texture(np.frombuffer(data, np.uint8).reshape(height, width, 4), wrap="clamp")

    def draw(
        self,
        target: wgpu.GPUTextureView,
        placements: Iterable[Placement],
        camera: Camera,
        lighting: Lighting | None = None,
        *,
        format: str | None = None,
    ) -> None:
        """Queue a frame into the caller's view, such as a window's, with premultiplied alpha.

        The view must be of its texture's level 0. Give `format` if the view's is not its texture's.
        After an error the target is as it was.
        """
        check_type("target", target, wgpu.GPUTextureView, "a wgpu.GPUTextureView")
        if format is not None:
            check_choice("texture format", format, wgpu.TextureFormat)
        with self._library.device._safe.working():
            # This fails safely for a texture that was destroyed, where submitting would abort the process.
            target.texture.create_view()
            self._draw(
                target,
                format or target.texture.format,
                list(placements),
                camera,
                lighting,
                straight_alpha=False,
            )

    def _scene_size(self, width: int, height: int) -> tuple[int, int]:
        side = self._library.device._safe.max_texture_size // self._supersample
        area = MAX_PIXELS // self._supersample**2
        if not (1 <= width <= side and 1 <= height <= side and width * height <= area):
            raise InputError(
                f"a picture takes 1 to {side} pixels a side and {area:,} in all, not {width}×{height}"
            )
        return width * self._supersample, height * self._supersample

    def _draw(
        self,
        target: wgpu.GPUTextureView,
        format: str,
        placements: list[Placement],
        camera: Camera,
        lighting: Lighting | None,
        straight_alpha: bool,
    ) -> None:
        device, lighting = self._library.device._safe, lighting or Lighting()
        size = self._scene_size(*target.texture.size[:2])
        resolved = self._library._prepare(placements)
        if self._resources is None or self._resources.device is not device:
            self._resources = RenderResources(device)
        resources = self._resources

        placements, batches = batched(placements, camera)
        light = lighting.light
        has_shadow = light is not None and light.shadow and not all(material.unlit for material in resolved)
        casters = [placement for placement in placements if has_shadow and placement.casts_shadow]
        frame = frame_uniform(camera, size[0] / size[1], lighting, placements, casters)
        bindings = self._bind(resources, frame, placements, resolved)

        encoder = device.raw.create_command_encoder()
        shadow_map = self._shadow_pass(resources, encoder, bindings, batches if casters else [])
        scene = partial(self._scene_pass, resources, encoder, bindings, lighting, shadow_map)
        backdrop = resources.brdf  # Any texture will do where nothing reads it.
        if any(batch.refracts for batch in batches):
            behind = resources.attachment("backdrop", size, SCENE_FORMAT, levels=mip_count(*size))
            levels = _levels(behind.texture)
            scene([batch for batch in batches if not batch.refracts], backdrop, levels[0])
            _fill_levels(resources, encoder, levels)
            backdrop = behind
        picture = resources.attachment("picture", size, SCENE_FORMAT)
        scene(batches, backdrop, picture)
        present = resources.pipelines.present(format, self._supersample, straight_alpha)
        _fullscreen_pass(encoder, target, present, device.bind_group(resources.pipelines.picture, picture))
        device.submit(encoder)

    def _bind(
        self, resources: RenderResources, frame: Any, placements: Sequence[Placement], resolved: Resolved
    ) -> _Bindings:
        residency, device = self._library._on_device, resources.device
        # `Extras` is bound for every draw, so there must be room for one even where none is read.
        factors = [np.zeros(EXTRAS_BYTES // 4, np.float32)]
        materials, end = {}, EXTRAS_BYTES
        for material, sources in resolved.items():
            held, features = (
                {slot: residency[source] for slot, source in sources.items()},
                shader_features(material),
            )
            offsets = [end, end + MATERIAL_BYTES if features else 0]
            factors.append(material_uniform(material, held).ravel())
            if features:
                factors.append(extras_uniform(material, held))
            end += MATERIAL_BYTES + (EXTRAS_BYTES if features else 0)
            refs = material.textures()
            slots = [
                (source, refs[slot].sampler if slot in refs else Sampler())
                for slot, source in sources.items()
            ]
            materials[material] = offsets, residency.bind_group(resources.pipelines.slots(features), slots)
        matrices = np.array(
            [placement.transform[:3] for placement in placements] or [np.zeros((3, 4))], np.float32
        )
        buffer = device.raw.create_buffer_with_data(data=np.concatenate(factors), usage="UNIFORM")
        uniforms = device.bind_group(
            resources.pipelines.uniforms,
            device.raw.create_buffer_with_data(data=frame, usage="UNIFORM"),
            {"buffer": buffer, "size": MATERIAL_BYTES},
            {"buffer": buffer, "size": EXTRAS_BYTES},
        )
        return _Bindings(
            uniforms, device.raw.create_buffer_with_data(data=matrices, usage="VERTEX"), materials
        )

    def _record(self, drawing: wgpu.GPURenderPassEncoder, bindings: _Bindings, batch: Batch) -> None:
        offsets, textures = bindings.materials[batch.material]
        buffers = self._library._on_device.meshes[batch.mesh]
        drawing.set_bind_group(0, bindings.uniforms, offsets)
        drawing.set_bind_group(1, textures)
        drawing.set_vertex_buffer(0, buffers.vertices)
        drawing.set_vertex_buffer(1, bindings.instances)
        drawing.set_index_buffer(buffers.indices, "uint32")
        drawing.draw_indexed(
            batch.mesh.indices.size, len(batch.instances), first_instance=batch.instances.start
        )

    def _shadow_pass(
        self,
        resources: RenderResources,
        encoder: wgpu.GPUCommandEncoder,
        bindings: _Bindings,
        batches: Sequence[Batch],
    ) -> wgpu.GPUTextureView:
        if not batches:
            return resources.attachment("no shadow", (1, 1), DEPTH_FORMAT)
        shadow_map = resources.attachment("shadow", (SHADOW_SIZE, SHADOW_SIZE), DEPTH_FORMAT)
        drawing = encoder.begin_render_pass(
            color_attachments=[], depth_stencil_attachment=_cleared_depth(shadow_map, 1, "store")
        )
        for batch in batches:
            if batch.casts_shadow:
                drawing.set_pipeline(resources.pipelines.shadow(batch.material.alpha_mode, batch.features))
                self._record(drawing, bindings, batch)
        drawing.end()
        return shadow_map

    def _scene_pass(
        self,
        resources: RenderResources,
        encoder: wgpu.GPUCommandEncoder,
        bindings: _Bindings,
        lighting: Lighting,
        shadow_map: wgpu.GPUTextureView,
        batches: Sequence[Batch],
        backdrop: wgpu.GPUTextureView,
        picture: wgpu.GPUTextureView,
    ) -> None:
        size = picture.texture.size[:2]
        *rgb, alpha = lighting.background
        clear = (*(value * alpha for value in rgb), alpha)
        color = {"view": picture, "load_op": "clear", "clear_value": clear, "store_op": "store"}
        if self._samples > 1:
            samples = resources.attachment("samples", size, SCENE_FORMAT, self._samples)
            color |= {"view": samples, "resolve_target": picture, "store_op": "discard"}
        depth = _cleared_depth(resources.attachment("depth", size, DEPTH_FORMAT, self._samples), 0, "discard")
        light = (
            resources.environment(lighting.environment),
            resources.panorama_sampler,
            resources.brdf,
            shadow_map,
        )
        drawing = encoder.begin_render_pass(color_attachments=[color], depth_stencil_attachment=depth)
        drawing.set_bind_group(2, resources.device.bind_group(resources.pipelines.light, *light, backdrop))
        for batch in batches:
            for style in batch.styles():
                drawing.set_pipeline(resources.pipelines.surface(style, self._samples))
                self._record(drawing, bindings, batch)
        drawing.end()
