"""A MaterialX Standard Surface. It is written as version 1.38, which newer readers upgrade."""

from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from texelier.export.asset import Asset, number


class _Link(NamedTuple):
    """A typed value for an input: the attributes that give a constant, or that lead to a node."""

    type: str
    attributes: dict[str, str]


def _constant(value: float) -> _Link:
    return _Link("float", {"value": number(value)})


def _node(parent: Element, category: str, name: str, type: str, inputs: dict[str, _Link]) -> _Link:
    node = SubElement(parent, category, name=name, type=type)
    for port, link in inputs.items():
        SubElement(node, "input", {"name": port, "type": link.type, **link.attributes})
    return _Link(type, {"nodename": name})


def material_file(asset: Asset) -> str:
    material, name = asset.material, asset.identifier
    root = Element("materialx", version="1.38", colorspace="lin_rec709")
    graph = SubElement(root, "nodegraph", name=f"NG_{name}")
    address = _Link("string", {"value": "periodic" if asset.repeats else "clamp"})

    def image(slot: str, type: str = "float") -> _Link:
        # Only colour types are converted from a colour space, so the others are read as they are.
        space = {"colorspace": "srgb_texture"} if type == "color3" else {}
        file = _Link("filename", {"value": asset.images[slot], **space})
        inputs = {"file": file, "uaddressmode": address, "vaddressmode": address}
        return _node(graph, "image", f"{slot}_image", type, inputs)

    def output(port: str, link: _Link) -> _Link:
        SubElement(graph, "output", {"name": f"{port}_output", "type": link.type, **link.attributes})
        return _Link(link.type, {"nodegraph": f"NG_{name}", "output": f"{port}_output"})

    mapped = {
        "base_color": image("albedo", "color3"),
        "specular_roughness": image("roughness"),
        "metalness": image("metallic"),
        "normal": _node(graph, "normalmap", "normal_map", "vector3", {"in": image("normal", "vector3")}),
    }
    constants = {"base": _constant(1)}
    if "emissive" in asset.images:
        mapped["emission_color"] = image("emissive", "color3")
        constants["emission"] = _constant(material.emissive_strength)
    if material.alpha_mode != "opaque":
        alpha = image("alpha")
        if material.alpha_mode == "mask":
            test = {"value1": alpha, "value2": _constant(material.alpha_cutoff)}
            alpha = _node(
                graph, "ifgreatereq", "cut", "float", test | {"in1": _constant(1), "in2": _constant(0)}
            )
        mapped["opacity"] = _node(graph, "convert", "opacity_color", "color3", {"in": alpha})
    inputs = constants | {port: output(port, link) for port, link in mapped.items()}
    shaders = {"surfaceshader": _node(root, "standard_surface", f"SR_{name}", "surfaceshader", inputs)}
    if asset.has_relief:
        centred = _node(
            graph, "subtract", "centred", "float", {"in1": image("height"), "in2": _constant(0.5)}
        )
        inputs = {"displacement": output("height", centred), "scale": _constant(asset.depth)}
        shaders["displacementshader"] = _node(
            root, "displacement", f"DS_{name}", "displacementshader", inputs
        )
    _node(root, "surfacematerial", f"M_{name}", "material", shaders)
    root[-1].set("uiname", asset.name)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
