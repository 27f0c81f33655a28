"""The renderer's pipelines. They depend on how a surface is drawn, never on which textures it samples."""

from typing import Any, NamedTuple

import wgpu

from texelier.field.backends.wgsl.device import SafeDevice
from texelier.gpu.errors import GpuError
from texelier.gpu.extras import ShaderFeatures, declarations
from texelier.gpu.geometry import VERTEX_BUFFERS
from texelier.gpu.prefilter import LEVELS, ROUGHNESS_CURVE
from texelier.gpu.sources import shader_source
from texelier.texture.material import SLOTS, AlphaMode

SCENE_FORMAT = "rgba16float"
DEPTH_FORMAT = "depth32float"

_TEXTURE: dict[str, Any] = {"texture": {}}
_SAMPLER: dict[str, Any] = {"sampler": {}}
_UNFILTERED = {"texture": {"sample_type": "unfilterable-float"}}
# The environment and its sampler, the BRDF table, the shadow map and the backdrop.
_LIGHT = (_TEXTURE, _SAMPLER, _TEXTURE, _UNFILTERED, _TEXTURE)
_OVER = {"src_factor": "one", "dst_factor": "one-minus-src-alpha"}


class Style(NamedTuple):
    """All that selects a surface's pipeline."""

    alpha_mode: AlphaMode
    unlit: bool
    mirrored: bool
    cull: str
    features: ShaderFeatures | None


class Pipelines:
    """Layouts for one device, and its pipelines, each built when first drawn with."""

    def __init__(self, device: SafeDevice) -> None:
        self._device = device
        per_material = {"buffer": {"has_dynamic_offset": True}}
        self.uniforms = self._layout({"buffer": {}}, per_material, per_material)
        self.light = self._layout(*_LIGHT)
        self.picture = self._layout(_UNFILTERED)
        self.level = self._layout(_TEXTURE, _SAMPLER)
        self._slots: dict[int, wgpu.GPUBindGroupLayout] = {}

    def slots(self, features: ShaderFeatures | None) -> wgpu.GPUBindGroupLayout:
        """The layout of a material's textures."""
        count = len(features.slots) if features else 0
        if count not in self._slots:
            limits, samplers = self._device.raw.limits, _LIGHT.count(_SAMPLER)
            room = min(
                limits["max-sampled-textures-per-shader-stage"] - (len(_LIGHT) - samplers),
                limits["max-samplers-per-shader-stage"] - samplers,
            ) - len(SLOTS)
            if count > room:
                raise GpuError(
                    f"a material has {count} maps beyond the base ones, and {self._device.name} "
                    f"can draw with {room}; make some of them factors"
                )
            self._slots[count] = self._layout(*[_TEXTURE, _SAMPLER] * (len(SLOTS) + count))
        return self._slots[count]

    def _layout(self, *bindings: dict[str, Any]) -> wgpu.GPUBindGroupLayout:
        entries = [
            {"binding": index, "visibility": "VERTEX|FRAGMENT" if "buffer" in kind else "FRAGMENT", **kind}
            for index, kind in enumerate(bindings)
        ]
        return self._device.raw.create_bind_group_layout(entries=entries)

    def _build(
        self,
        source: str,
        layouts: list[wgpu.GPUBindGroupLayout],
        fragment: dict[str, Any] | None,
        buffers: list[dict[str, object]],
        **states: Any,
    ) -> wgpu.GPURenderPipeline:
        module = self._device.module(source)
        return self._device.raw.create_render_pipeline(
            layout=self._device.raw.create_pipeline_layout(bind_group_layouts=layouts),
            vertex={"module": module, "entry_point": "vertex_main", "buffers": buffers},
            fragment=fragment and {"module": module, "entry_point": "fragment_main", **fragment},
            **states,
        )

    def surface(self, style: Style, samples: int) -> wgpu.GPURenderPipeline:
        def build() -> wgpu.GPURenderPipeline:
            blends = style.alpha_mode == "blend"
            target = {"format": SCENE_FORMAT, "blend": {"color": _OVER, "alpha": _OVER} if blends else None}
            constants = {
                "UNLIT": style.unlit,
                "SAMPLES": samples,
                "LAST_LEVEL": LEVELS - 1,
                "ROUGHNESS_CURVE": ROUGHNESS_CURVE,
            }
            return self._build(
                _surface_source(style.features),
                [self.uniforms, self.slots(style.features), self.light],
                {"entry_point": f"{style.alpha_mode}_main", "targets": [target], "constants": constants},
                VERTEX_BUFFERS,
                primitive={"front_face": "cw" if style.mirrored else "ccw", "cull_mode": style.cull},
                depth_stencil=_depth_test("greater-equal", write=not blends),
                multisample={"count": samples},
            )

        return self._device.pipeline(("surface", style, samples), build)

    def shadow(self, alpha_mode: AlphaMode, features: ShaderFeatures | None) -> wgpu.GPURenderPipeline:
        def build() -> wgpu.GPURenderPipeline:
            source, fragment = shader_source("scene", "shadow"), None
            if features and features.passes_light:
                source += shader_source("extras", "partial_shadow") + declarations(features)
                modes = {"MASKED": alpha_mode == "mask", "BLENDED": alpha_mode == "blend"}
                fragment = {"targets": [], "constants": modes}
            elif alpha_mode != "opaque":
                fragment = {"entry_point": f"{alpha_mode}_main", "targets": []}
            layouts, depth = [self.uniforms, self.slots(features)], _depth_test("less", write=True)
            return self._build(source, layouts, fragment, VERTEX_BUFFERS, depth_stencil=depth)

        return self._device.pipeline(("shadow", alpha_mode, features), build)

    def halve(self) -> wgpu.GPURenderPipeline:
        def build() -> wgpu.GPURenderPipeline:
            fragment = {"targets": [{"format": SCENE_FORMAT}]}
            return self._build(shader_source("screen", "halve"), [self.level], fragment, [])

        return self._device.pipeline("halve", build)

    def present(self, format: str, supersample: int, straight_alpha: bool) -> wgpu.GPURenderPipeline:
        def build() -> wgpu.GPURenderPipeline:
            constants = {
                "SUPERSAMPLE": supersample,
                "ENCODE": format.endswith("unorm"),
                "STRAIGHT": straight_alpha,
            }
            fragment = {"targets": [{"format": format}], "constants": constants}
            return self._build(shader_source("screen", "present"), [self.picture], fragment, [])

        return self._device.pipeline(("present", format, supersample, straight_alpha), build)


def _surface_source(features: ShaderFeatures | None) -> str:
    model = ("extras", "film", "glass", "layered") if features else ("plain",)
    return shader_source("scene", "light", "surface", *model) + (declarations(features) if features else "")


def _depth_test(compare: str, write: bool) -> dict[str, Any]:
    return {"format": DEPTH_FORMAT, "depth_write_enabled": write, "depth_compare": compare}
