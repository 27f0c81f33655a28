"""Typed views of the parts of a glTF that are read. Validating one also checks every index in it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    FailFast,
    Field,
    ValidationError,
    ValidationInfo,
    WrapValidator,
    create_model,
)
from pydantic.alias_generators import to_camel

from texelier.formats.gltf.json_paths import Json
from texelier.texture.channel_table import EXTRAS

BASISU, WEBP = "KHR_texture_basisu", "EXT_texture_webp"
TRANSFORM, UNLIT = "KHR_texture_transform", "KHR_materials_unlit"
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"
IRIDESCENCE, THINNEST_FILM = "KHR_materials_iridescence", "iridescenceThicknessMinimum"
SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
DRACO, INSTANCING = "KHR_draco_mesh_compression", "EXT_mesh_gpu_instancing"
MESHOPT = "KHR_meshopt_compression", "EXT_meshopt_compression"
EXTRA_PLACES = {name: row.gltf for name, row in EXTRAS.items() if row.gltf}
SUPPORTED = frozenset(
    {BASISU, WEBP, TRANSFORM, UNLIT, EMISSIVE_STRENGTH, SPECULAR_GLOSSINESS}
    | {DRACO, *MESHOPT, INSTANCING, "KHR_mesh_quantization"}
    | {place.owner for place in EXTRA_PLACES.values()}
)

T = TypeVar("T")


def extension(extensions: object, name: str) -> Any:
    """One that is checked only when it is decoded, so that a file can be carried over with its faults."""
    return extensions.get(name) if isinstance(extensions, dict) else None


def _whole(value: object) -> object:
    """glTF lets an integer be written as 2.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _into(name: str) -> AfterValidator:
    def check(index: int, info: ValidationInfo) -> int:
        items = (info.context or {}).get(name)
        count = len(items) if isinstance(items, list) else 0
        if index >= count:
            raise ValueError(f"index {index} is out of range: {name} has {count}")
        return index

    return AfterValidator(check)


Many = Annotated[list[T], FailFast()]
Whole = Annotated[int, Field(ge=0, lt=1 << 53), BeforeValidator(_whole)]
Count = Annotated[int, Field(ge=1, lt=1 << 53), BeforeValidator(_whole)]
Vector2 = Annotated[list[float], Field(min_length=2, max_length=2)]
Vector3 = Annotated[list[float], Field(min_length=3, max_length=3)]
Vector4 = Annotated[list[float], Field(min_length=4, max_length=4)]
AccessorIndex = Annotated[Whole, _into("accessors")]
ImageIndex = Annotated[Whole, _into("images")]
NodeIndex = Annotated[Whole, _into("nodes")]
ViewIndex = Annotated[Whole, _into("bufferViews")]
WrapCode = Literal[10497, 33071, 33648]


class _View(BaseModel):
    model_config = ConfigDict(strict=True, alias_generator=to_camel, allow_inf_nan=False, defer_build=True)


class _Named(_View):
    name: str | None = None


class Buffer(_View):
    byte_length: Count
    uri: str | None = None
    extensions: Json | None = None


class Span(_View):
    """Bytes of a buffer."""

    buffer: Annotated[Whole, _into("buffers")]
    byte_offset: Whole = 0
    byte_length: Count


class BufferView(Span):
    byte_stride: Whole | None = None
    target: Whole | None = None
    extensions: Any = None


class Meshopt(Span):
    byte_stride: Count
    count: Count
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


class SparseValues(_View):
    buffer_view: ViewIndex
    byte_offset: Whole = 0


class SparseIndices(SparseValues):
    component_type: Literal[5121, 5123, 5125]


class Sparse(_View):
    count: Count
    indices: SparseIndices
    values: SparseValues


class Accessor(_View):
    buffer_view: ViewIndex | None = None
    byte_offset: Whole = 0
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    normalized: bool = False
    count: Count
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    sparse: Sparse | None = None


class Image(_Named):
    uri: str | None = None
    mime_type: str | None = None
    buffer_view: ViewIndex | None = None


class Sampler(_View):
    mag_filter: Literal[9728, 9729] = 9729
    min_filter: Literal[9728, 9729, 9984, 9985, 9986, 9987] = 9987
    wrap_s: WrapCode = 10497
    wrap_t: WrapCode = 10497


class _OtherSource(_View):
    source: ImageIndex


class _TextureExtensions(_View):
    basisu: _OtherSource | None = Field(default=None, validation_alias=BASISU)
    webp: _OtherSource | None = Field(default=None, validation_alias=WEBP)


class Texture(_View):
    sampler: Annotated[Whole, _into("samplers")] | None = None
    source: ImageIndex | None = None
    extensions: _TextureExtensions | None = None

    def sources(self) -> dict[str, int]:
        """Its images by the extension that names each, best first. The plain one is under ""."""
        others = {BASISU: self.extensions.basisu, WEBP: self.extensions.webp} if self.extensions else {}
        found = {name: other.source for name, other in others.items() if other}
        return found if self.source is None else found | {"": self.source}


class Transform(_View):
    offset: Vector2 = [0, 0]
    rotation: float = 0
    scale: Vector2 = [1, 1]
    tex_coord: Whole | None = None


class _InfoExtensions(_View):
    transform: Transform | None = Field(default=None, validation_alias=TRANSFORM)


class TextureInfo(_View):
    index: Annotated[Whole, _into("textures")]
    tex_coord: Whole = 0
    scale: float = 1
    strength: float = 1
    extensions: _InfoExtensions | None = None

    @property
    def transform(self) -> Transform:
        return (self.extensions and self.extensions.transform) or Transform()

    @property
    def uv_set(self) -> int:
        return self.tex_coord if self.transform.tex_coord is None else self.transform.tex_coord


class Pbr(_View):
    base_color_factor: Vector4 = [1, 1, 1, 1]
    base_color_texture: TextureInfo | None = None
    metallic_factor: float = 1
    roughness_factor: float = 1
    metallic_roughness_texture: TextureInfo | None = None


class SpecularGlossiness(_View):
    diffuse_factor: Vector4 = [1, 1, 1, 1]
    diffuse_texture: TextureInfo | None = None
    specular_factor: Vector3 = [1, 1, 1]
    glossiness_factor: float = 1
    specular_glossiness_texture: TextureInfo | None = None


def _or_none(value: object, validate: Callable[[object], object]) -> object:
    """A material can be drawn without its extensions, so an invalid one is dropped and the model loads."""
    try:
        return validate(value)
    except ValidationError:
        return None


class _EmissiveStrength(_View):
    emissive_strength: float = 1


class _MaterialExtensions(_View):
    glow: _EmissiveStrength | None = Field(default=None, validation_alias=EMISSIVE_STRENGTH)
    unlit: Json | None = Field(default=None, validation_alias=UNLIT)
    specular_glossiness: Annotated[SpecularGlossiness | None, WrapValidator(_or_none)] = Field(
        default=None, validation_alias=SPECULAR_GLOSSINESS
    )


def _extra_fields() -> dict[str, Any]:
    def at(kind: Any, *path: str) -> Any:
        return kind | None, Field(default=None, validation_alias=AliasPath(path[0], path[1]))

    fields = {"iridescence_thickness_min": at(float, IRIDESCENCE, THINNEST_FILM)}
    for name, place in EXTRA_PLACES.items():
        fields[name] = at(float if EXTRAS[name].count == 1 else Vector3, place.owner, place.factor)
        if place.texture:
            fields[f"{EXTRAS[name].slot}_texture"] = at(TextureInfo, place.owner, place.texture)
    return fields


if TYPE_CHECKING:
    _Extras = Any
else:
    _Extras = create_model("_Extras", __base__=_View, **_extra_fields())


class Material(_Named):
    pbr_metallic_roughness: Pbr = Field(default_factory=Pbr)
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: Vector3 = [0, 0, 0]
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    extensions: _MaterialExtensions = Field(default_factory=_MaterialExtensions)
    extra_channels: Annotated[_Extras, WrapValidator(_or_none)] = Field(
        default=None, validation_alias="extensions"
    )
    """The same object again: each extra's factor and texture under its name in a `Material`, or None."""


class Primitive(_View):
    attributes: dict[str, AccessorIndex]
    indices: AccessorIndex | None = None
    material: Annotated[Whole, _into("materials")] | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: list[Any] = []
    extensions: Any = None


class Draco(_View):
    buffer_view: ViewIndex
    attributes: dict[str, Whole]


class Mesh(_Named):
    primitives: Many[Primitive]


class Node(_Named):
    children: Many[NodeIndex] = []
    mesh: Annotated[Whole, _into("meshes")] | None = None
    matrix: Annotated[list[float], Field(min_length=16, max_length=16)] | None = None
    translation: Vector3 = [0, 0, 0]
    rotation: Vector4 = [0, 0, 0, 1]
    scale: Vector3 = [1, 1, 1]
    skin: Any = None
    extensions: Any = None


class Instancing(_View):
    attributes: dict[str, AccessorIndex]


class Skin(_View):
    joints: Annotated[Many[NodeIndex], Field(min_length=1)]
    inverse_bind_matrices: AccessorIndex | None = None


class Scene(_View):
    nodes: Many[NodeIndex] = []


class Asset(_View):
    version: str
    min_version: Literal["2.0"] = "2.0"


class Header(_View):
    """What decides whether the rest can be read at all."""

    asset: Asset
    extensions_used: Many[str] = []
    extensions_required: Many[str] = []


class Gltf(Header):
    buffers: Many[Buffer] = []
    buffer_views: Many[BufferView] = []
    accessors: Many[Accessor] = []
    images: Many[Image] = []
    samplers: Many[Sampler] = []
    textures: Many[Texture] = []
    materials: Many[Material] = []
    meshes: Many[Mesh] = []
    nodes: Many[Node] = []
    scenes: Many[Scene] = []
    scene: Annotated[Whole, _into("scenes")] | None = None
