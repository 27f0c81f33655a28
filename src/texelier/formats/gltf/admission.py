"""What an import takes: the extensions that it knows, what it leaves out, and the rules of strict mode."""

import re
from collections.abc import Iterator

from texelier.errors import InputError
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.geometry import missing_uvs
from texelier.formats.gltf.images import MIME_TYPES, Images
from texelier.formats.gltf.json_paths import extensions_in
from texelier.formats.gltf.materials import SLOT_PATHS, ReadMaterial, slot_infos
from texelier.formats.gltf.schema import EXTRA_PLACES, SPECULAR_GLOSSINESS, SUPPORTED, Gltf, Primitive
from texelier.formats.gltf.vertices import TRIANGLES

Findings = Iterator[tuple[str, str]]
"""JSON paths, each with the name of what is there."""

# The places where an extension may change what the bytes of a mesh or a texture mean.
_IN_CONTENT = re.compile(
    r"(buffers|bufferViews|accessors|meshes|images|textures|samplers)\[|materials\[.*Texture\.extensions\."
)
# One with no object of its own, as KHR_mesh_quantization has none, can be judged only by its name.
_ABOUT_CONTENT = re.compile("mesh|primitive|geometry|accessor|buffer|texture|image|compress", re.IGNORECASE)
# These are written on meshes or images, and only add to them.
_ANNOTATIONS = (
    "KHR_materials_variants",
    "KHR_xmp",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "CESIUM_primitive_outline",
)


def check_required(document: Document) -> None:
    """Refuse a model whose meshes or textures would be misread without an extension that it requires."""
    found = list(extensions_in(document.tree)) if document.gltf.extensions_required else []
    written, in_content = (
        {name for _, name, _ in found},
        {name for at, name, _ in found if _IN_CONTENT.match(at)},
    )
    lacking = [
        name
        for name in document.gltf.extensions_required
        if name not in SUPPORTED
        and not name.startswith(_ANNOTATIONS)
        and (name in in_content if name in written else _ABOUT_CONTENT.search(name))
    ]
    if lacking:
        raise InputError(f"extensionsRequired: the model needs {', '.join(lacking)}, which cannot be read")


def check_uvs(primitive: Primitive, material: ReadMaterial, path: str) -> None:
    """Refuse a textured primitive that lacks its UVs."""
    for slot, semantic in missing_uvs(primitive, material).items():
        raise InputError(
            f"{path}.attributes: there is no {semantic}, "
            f"which the {slot} texture of materials[{primitive.material}] needs"
        )


def _primitives(gltf: Gltf) -> Iterator[tuple[str, Primitive]]:
    for index, mesh in enumerate(gltf.meshes):
        for number, primitive in enumerate(mesh.primitives):
            yield f"meshes[{index}].primitives[{number}]", primitive


def _extensions(document: Document) -> Findings:
    yield from ((path, name) for path, name, _ in extensions_in(document.tree))
    yield from (("extensionsUsed", name) for name in document.gltf.extensions_used)
    yield from (("extensionsRequired", name) for name in document.gltf.extensions_required)


def left_out(document: Document) -> Findings:
    """What is in the file and will not be in the imported model."""
    yield from ((path, name) for path, name in _extensions(document) if name not in SUPPORTED)
    for path, name, content in extensions_in(document.tree):
        if name in SUPPORTED and isinstance(content, dict) and "clearcoatNormalTexture" in content:
            yield path, "a clearcoat's own normal map"
    for index, material in enumerate(document.gltf.materials):
        given = document.tree["materials"][index].get("extensions", {})
        if SPECULAR_GLOSSINESS in given and material.extensions.specular_glossiness is None:
            yield f"materials[{index}].extensions", SPECULAR_GLOSSINESS
        if material.extra_channels is None:
            owners = dict.fromkeys(place.owner for place in EXTRA_PLACES.values())
            yield from ((f"materials[{index}].extensions", name) for name in owners if name in given)
    yield from ((key, key) for key in ("skins", "animations", "cameras") if document.tree.get(key))
    if len(document.gltf.scenes) > 1:
        yield "scenes", "scenes other than the default"
    for path, primitive in _primitives(document.gltf):
        if primitive.mode < TRIANGLES:
            yield f"{path}.mode", "lines" if primitive.mode else "points"
        elif "POSITION" not in primitive.attributes:
            yield f"{path}.attributes", "primitives without positions"
        if primitive.targets:
            yield f"{path}.targets", "morph targets"


def _image_faults(document: Document) -> Findings:
    gltf, images = document.gltf, Images(document)
    in_accessors = {accessor.buffer_view for accessor in gltf.accessors}
    for sparse in filter(None, (accessor.sparse for accessor in gltf.accessors)):
        in_accessors |= {sparse.indices.buffer_view, sparse.values.buffer_view}
    for index, image in enumerate(gltf.images):
        path = f"images[{index}]"
        if image.buffer_view is None or image.uri is not None:
            yield f"{path}.uri", "an image outside a buffer view"
            continue
        view, view_path = gltf.buffer_views[image.buffer_view], f"bufferViews[{image.buffer_view}]"
        for key, value in (("byteStride", view.byte_stride), ("target", view.target)):
            if value is not None:
                yield f"{view_path}.{key}", f"a {key} on the buffer view of {path}"
        if image.buffer_view in in_accessors:
            yield view_path, f"a buffer view that serves both an accessor and {path}"
        if image.mime_type is None:
            yield f"{path}.mimeType", "an image with no MIME type"
        elif image.mime_type not in ("image/png", "image/jpeg"):
            yield f"{path}.mimeType", f"{image.mime_type!r}; it takes PNG and JPEG"
        elif (actual := MIME_TYPES[images[index].format]) != image.mime_type:
            yield f"{path}.mimeType", f"{actual} data that is labelled {image.mime_type}"


def _strict_faults(document: Document) -> Findings:
    gltf = document.gltf
    yield from ((path, f"the extension {name}") for path, name in _extensions(document))
    for index, buffer in enumerate(gltf.buffers):
        if buffer.uri is not None:
            yield f"buffers[{index}].uri", "a buffer outside the GLB's binary chunk"
    yield from _image_faults(document)
    for index, material in enumerate(gltf.materials):
        if material.alpha_mode == "BLEND":
            yield f"materials[{index}].alphaMode", "blending (BLEND)"
        for slot, info in slot_infos(material).items():
            if info.tex_coord:
                yield (
                    f"materials[{index}].{'.'.join(SLOT_PATHS[slot])}.texCoord",
                    f"TEXCOORD_{info.tex_coord}",
                )
    for path, primitive in _primitives(gltf):
        for semantic in primitive.attributes:
            if semantic.startswith("TEXCOORD_") and semantic != "TEXCOORD_0":
                yield f"{path}.attributes", semantic
    yield from left_out(document)


def check_strict(document: Document) -> None:
    """Refuse all but self-contained runtime content."""
    for path, fault in _strict_faults(document):
        raise InputError(f"{path}: strict mode refuses {fault}")
