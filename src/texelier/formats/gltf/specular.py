"""`KHR_materials_pbrSpecularGlossiness` as metallic-roughness that reflects the same light.

The extension scatters `diffuse * (1 - max(specular))` and mirrors `specular`. The core model scatters
`base * 0.96 * (1 - metallic)` and mirrors `mix(0.04, base, metallic)`. Equating their brightness leaves
a quadratic in `metallic`.
"""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.formats.gltf import schema
from texelier.formats.gltf.images import EncodedImage, Preparation, with_mips
from texelier.texture import Texture
from texelier.texture.channels import to_dtype, to_rgba
from texelier.texture.pixels import from_unit, linear_to_srgb
from texelier.texture.resizing import resize

Array = NDArray[Any]

_DIELECTRIC = 0.04
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
_TEXELS_AT_ONCE = 1 << 18
CONVERTED_SLOTS = ("base_color", "metallic_roughness")


def solve(diffuse: Array, specular: Array) -> tuple[Array, Array]:
    """The base colour and the metalness, from linear RGB."""
    scattered = diffuse * (1 - specular.max(axis=-1, keepdims=True)) / (1 - _DIELECTRIC)
    dull, bright = (scattered @ _LUMINANCE)[..., None], (specular @ _LUMINANCE)[..., None]
    b, c = dull + bright - 2 * _DIELECTRIC, np.minimum(_DIELECTRIC - bright, 0)
    root = (np.sqrt(b * b - 4 * _DIELECTRIC * c) - b) / (2 * _DIELECTRIC)
    metallic = np.where(c < -1e-6, root, 0).clip(0, 1)
    # The two colours are `base` times `1 - metallic` and times `metallic`, so their sum is `base`.
    mirrored = np.maximum(specular - _DIELECTRIC * (1 - metallic), 0) * (metallic > 0)
    return (scattered + mirrored).clip(0, 1), metallic[..., 0]


def _factors(source: schema.SpecularGlossiness) -> tuple[Array, Array]:
    """Each as RGBA, like its texture."""
    shine = [*source.specular_factor, source.glossiness_factor]
    return np.clip(source.diffuse_factor, 0, 1).astype(np.float32), np.clip(shine, 0, 1).astype(np.float32)


def needs_new_images(source: schema.SpecularGlossiness) -> bool:
    """Whether metalness or roughness differs between texels. If not, a diffuse image serves as it is."""
    may_be_metal = _factors(source)[1][:3] @ _LUMINANCE > _DIELECTRIC + 1e-6
    return bool(source.specular_glossiness_texture or (source.diffuse_texture and may_be_metal))


def as_pbr(source: schema.SpecularGlossiness) -> schema.Pbr:
    """Where new images are needed, each slot names the texture whose UVs and sampler its image takes."""
    (diffuse, shine), color, finish = (
        _factors(source),
        source.diffuse_texture,
        source.specular_glossiness_texture,
    )
    opacity = float(diffuse[3])
    if needs_new_images(source):
        return schema.Pbr.model_construct(
            base_color_factor=[1, 1, 1, opacity],
            base_color_texture=color or finish,
            metallic_roughness_texture=finish or color,
        )
    base, metallic = solve(diffuse[:3], shine[:3])
    return schema.Pbr.model_construct(
        base_color_factor=[*base.tolist(), opacity],
        base_color_texture=color,
        metallic_factor=float(metallic),
        roughness_factor=1 - float(shine[3]),
    )


def _texels(image: EncodedImage, size: tuple[int, int]) -> Array:
    """RGBA8. Alpha may be glossiness, so it weighs nothing in a resize."""
    stored = to_rgba(to_dtype(image.decode(Preparation("color")).levels[0], "color", np.uint8), "color")
    return resize(Texture.from_levels([stored], "data", copy=False), size).levels[0]


@dataclass(frozen=True)
class ConvertedImage:
    """What one of `CONVERTED_SLOTS` holds. It is measured and prepared like an `EncodedImage`."""

    slot: str
    source: schema.SpecularGlossiness
    diffuse: EncodedImage | None
    specular: EncodedImage | None

    def _aligned_images(self) -> list[EncodedImage | None]:
        """The images, with None for one whose UV mapping differs from this slot's."""
        color, finish = self.source.diffuse_texture, self.source.specular_glossiness_texture
        if color and finish and (color.uv_set, color.transform) != (finish.uv_set, finish.transform):
            return [self.diffuse, None] if self.slot == "base_color" else [None, self.specular]
        return [self.diffuse, self.specular]

    @property
    def width(self) -> int:
        return max(image.width for image in self._aligned_images() if image)

    @property
    def height(self) -> int:
        return max(image.height for image in self._aligned_images() if image)

    @property
    def digest(self) -> str:
        files = [image and image.digest for image in (self.diffuse, self.specular, *self._aligned_images())]
        return sha256(repr([self.slot, files, np.ravel(_factors(self.source)).tolist()]).encode()).hexdigest()

    def _inputs(self) -> list[Array]:
        """An image with another UV mapping counts as its mean, and a missing one as white."""
        inputs = []
        for image, in_step in zip((self.diffuse, self.specular), self._aligned_images(), strict=True):
            size = (self.width, self.height) if in_step else (1, 1)
            texels = _texels(image, size) if image else np.full(4, 255, np.uint8)
            inputs.append(np.broadcast_to(texels, (self.height, self.width, 4)))
        return inputs

    def prepare(self, preparation: Preparation) -> Texture:
        (colors, finishes), (tint, shine) = self._inputs(), _factors(self.source)
        pixels, step = np.full(colors.shape, 255, np.uint8), -(-_TEXELS_AT_ONCE // self.width)
        for band in (np.s_[row : row + step] for row in range(0, self.height, step)):
            diffuse = to_dtype(colors[band], "color", np.float32) * tint
            specular = to_dtype(finishes[band], "color", np.float32) * shine
            base, metallic = solve(diffuse[..., :3], specular[..., :3])
            if self.slot == "base_color":
                pixels[band] = np.dstack([linear_to_srgb(base, np.uint8), colors[band][..., 3]])
            else:
                pixels[band, :, 1:3] = from_unit(np.dstack([1 - specular[..., 3], metallic]), np.uint8)
        return with_mips(pixels, preparation)
