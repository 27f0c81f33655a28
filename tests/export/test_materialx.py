"""The `.mtlx`, judged by the MaterialX library."""

from dataclasses import replace

import pytest

from tests.support.exports import AWKWARD_NAMES, FACTORS, LOOKS, MAPPED, extra_maps, noise_maps
from tests.support.needs import need_module
from texelier.export import export_maps

mx = need_module("MaterialX")
PyMaterialXGenShader = need_module("MaterialX.PyMaterialXGenShader")
PyMaterialXGenGlsl = need_module("MaterialX.PyMaterialXGenGlsl")


@pytest.fixture(scope="module")
def library():
    document = mx.createDocument()
    mx.loadLibraries(mx.getDefaultDataLibraryFolders(), mx.getDefaultDataSearchPath(), document)
    return document


def glsl(node, library):
    generator = PyMaterialXGenGlsl.GlslShaderGenerator.create()
    colors = PyMaterialXGenShader.DefaultColorManagementSystem.create(generator.getTarget())
    colors.loadLibrary(library)
    generator.setColorManagementSystem(colors)
    context = PyMaterialXGenShader.GenContext(generator)
    context.registerSourceCodeSearchPath(mx.getDefaultDataSearchPath())
    return generator.generate("material", node, context).getSourceCode("pixel")


def chain(node, port):
    """The nodes that lead to an input, back to its image."""
    nodes = [node.getInput(port).getConnectedNode()]
    while nodes[-1].getCategory() != "image":
        nodes.append(nodes[-1].getInputs()[0].getConnectedNode())
    return nodes


@pytest.mark.parametrize(("look", "name"), list(zip(LOOKS, AWKWARD_NAMES, strict=True)))
def test_it_validates_compiles_and_reads_each_map(look, name, library, tmp_path):
    export_maps(noise_maps(look, glows=True), tmp_path, name, "materialx")
    document = mx.createDocument()
    mx.readFromXmlString(document, (tmp_path / f"{name}.mtlx").read_text("utf-8"))
    document.setDataLibrary(library)
    assert document.validate() == (True, "")
    assert all(item.getNodeDef() for item in document.traverseTree() if item.isA(mx.Node))
    (material,) = document.getMaterialNodes()
    assert material.getAttribute("uiname") == name

    surface = material.getConnectedNode("surfaceshader")
    ports = {"base_color": "albedo", "specular_roughness": "roughness", "metalness": "metallic"}
    ports |= {"normal": "normal", "emission_color": "emissive"} | (
        {} if look == "tile" else {"opacity": "alpha"}
    )
    for port, suffix in ports.items():
        image = chain(surface, port)[-1]
        assert image.getInputValue("file") == f"{name}_{suffix}.png"
        assert (tmp_path / image.getInputValue("file")).is_file()
        assert image.getInputValue("vaddressmode") == ("periodic" if look == "tile" else "clamp")
    assert chain(surface, "normal")[0].getCategory() == "normalmap"
    assert (surface.getInputValue("base"), surface.getInputValue("emission")) == (1, 2.5)
    if look == "tile":
        relief = material.getConnectedNode("displacementshader")
        assert relief.getInputValue("scale") == pytest.approx(0.03)
        assert chain(relief, "displacement")[-1].getInputValue("file") == f"{name}_height.png"
    else:
        cutoffs = [node.getInputValue("value2") for node in chain(surface, "opacity")[1:-1]]
        assert cutoffs == ([0.25] if look == "cut-out" else [])

    source = glsl(material, library)
    decoded = {suffix for suffix in ports.values() if f"to_lin_rec709_color3({suffix}_image" in source}
    assert decoded == {"albedo", "emissive"}


STANDARD = {
    "transmission": "transmission",
    "coat": "clearcoat",
    "coat_roughness": "clearcoat_roughness",
    "sheen_roughness": "sheen_roughness",
    "specular_anisotropy": "anisotropy",
    "subsurface": "diffuse_transmission",
}
OPEN_PBR = {
    "transmission_weight": "transmission",
    "coat_weight": "clearcoat",
    "coat_roughness": "clearcoat_roughness",
    "fuzz_roughness": "sheen_roughness",
    "specular_roughness_anisotropy": "anisotropy",
    "subsurface_weight": "diffuse_transmission",
    "thin_film_weight": "iridescence",
    "thin_film_thickness": "iridescence_thickness",
}


@pytest.mark.parametrize(("mapped", "look"), [([], "tile"), (MAPPED, "cut-out")])
@pytest.mark.parametrize(
    ("file", "model", "ports"),
    [("a", "standard_surface", STANDARD), ("a_openpbr", "open_pbr_surface", OPEN_PBR)],
)
def test_both_models_validate_and_compile_with_every_extra(
    file, model, ports, mapped, look, library, tmp_path
):
    maps = extra_maps(mapped, look=look)
    export_maps(replace(maps, emissive=maps.albedo), tmp_path, "a", "materialx")
    document = mx.createDocument()
    mx.readFromXmlString(document, (tmp_path / f"{file}.mtlx").read_text("utf-8"))
    document.setDataLibrary(library)
    assert document.validate() == (True, "")
    for node in (item for item in document.traverseTree() if item.isA(mx.Node)):
        assert all(node.getNodeDef().getActiveInput(port.getName()) for port in node.getInputs()), node
    (material,) = document.getMaterialNodes()
    surface = material.getConnectedNode("surfaceshader")
    assert surface.getCategory() == model and "void main" in glsl(material, library)
    assert chain(surface, "base_color")[-1].getInputValue("file") == "a_albedo.png"
    for port, name in ports.items():
        if mapped:
            assert (tmp_path / chain(surface, port)[-1].getInputValue("file")).samefile(
                tmp_path / f"a_{name}.png"
            )
        else:
            assert surface.getInputValue(port) == pytest.approx(FACTORS[name])
    if not mapped:
        sheen = "sheen" if file == "a" else "fuzz"
        assert list(surface.getInputValue(f"{sheen}_color")) == [1, 0.5, 0.25]
        assert surface.getInputValue("thin_film_thickness") == pytest.approx(50 if file == "a" else 0.05)
