"""A renderer's own objects on one device: its pipelines, lookup textures and attachments."""

from weakref import WeakKeyDictionary

import numpy as np
import wgpu

from texelier.field.backends.wgsl.device import SafeDevice
from texelier.gpu.environment import Environment
from texelier.gpu.pipelines import SCENE_FORMAT, Pipelines
from texelier.gpu.prefilter import brdf_table, sheen_table
from texelier.gpu.upload import upload
from texelier.texture import Texture


class RenderResources:
    def __init__(self, device: SafeDevice) -> None:
        self.device = device
        self.pipelines = Pipelines(device)
        tables = Texture(np.dstack([brdf_table(), sheen_table()]), "data")
        self.brdf = upload(tables, "rgba16float", device).create_view()
        self.panorama_sampler = device.raw.create_sampler(
            address_mode_u="repeat", mag_filter="linear", min_filter="linear", mipmap_filter="linear"
        )
        self._environments: WeakKeyDictionary[Environment, wgpu.GPUTextureView] = WeakKeyDictionary()
        self._attachments: dict[str, wgpu.GPUTextureView] = {}

    def environment(self, environment: Environment) -> wgpu.GPUTextureView:
        if environment not in self._environments:
            texture = upload(environment._texture, SCENE_FORMAT, self.device)
            self._environments[environment] = texture.create_view()
        return self._environments[environment]

    def attachment(
        self, name: str, size: tuple[int, int], format: str, samples: int = 1, levels: int = 1
    ) -> wgpu.GPUTextureView:
        """A texture to draw into, kept from frame to frame while its size stays the same."""
        if name not in self._attachments or self._attachments[name].texture.size[:2] != size:
            usage = "RENDER_ATTACHMENT" if samples > 1 else "RENDER_ATTACHMENT|TEXTURE_BINDING"
            self._attachments[name] = self.device.raw.create_texture(
                label=name,
                size=(*size, 1),
                format=format,
                sample_count=samples,
                mip_level_count=levels,
                usage=usage,
            ).create_view()
        return self._attachments[name]
