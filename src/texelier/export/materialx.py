"""MaterialX: a Standard Surface as version 1.38, which newer readers upgrade, and OpenPBR as 1.39."""

from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from texelier.export.asset import Asset, number
from texelier.texture.channel_table import CHANNELS, Factor

# glTF's coat. OpenPBR's default is 1.6.
_COAT_IOR = 1.5


class _Link(NamedTuple):
    """A typed value for an input: the attributes that give a constant, or that lead to a node."""

    type: str
    attributes: dict[str, str]


_TRUE = _Link("boolean", {"value": "true"})


def _constant(value: Factor) -> _Link:
    if isinstance(value, tuple):
        return _Link("color3", {"value": ", ".join(map(number, value))})
    return _Link("float", {"value": number(value)})


def _node(parent: Element, category: str, name: str, type: str, inputs: dict[str, _Link]) -> _Link:
    node = SubElement(parent, category, name=name, type=type)
    for port, link in inputs.items():
        SubElement(node, "input", {"name": port, "type": link.type, **link.attributes})
    return _Link(type, {"nodename": name})


class _Document:
    """The node graph that reads a material's channels, whichever model they then feed."""

    def __init__(self, asset: Asset, version: str) -> None:
        self.asset, self.material = asset, asset.material
        self._root = Element("materialx", version=version, colorspace="lin_rec709")
        self._graph = SubElement(self._root, "nodegraph", name=f"NG_{asset.identifier}")
        self._images: dict[str, _Link] = {}

    def node(self, category: str, name: str, type: str = "float", /, **inputs: _Link | float) -> _Link:
        """An input's name may end in an underscore, as `in` must."""
        links = {
            port.rstrip("_"): link if isinstance(link, _Link) else _constant(link)
            for port, link in inputs.items()
        }
        return _node(self._graph, category, name, type, links)

    def channel(self, name: str) -> _Link:
        """Its image, or else its factor."""
        if name not in self.asset.images:
            return _constant(getattr(self.material, name))
        if name not in self._images:
            type = {"color": "color3", "normal": "vector3", "data": "float"}[CHANNELS[name].role]
            # Only colour types are converted from a colour space, so the others are read as they are.
            space = {"colorspace": "srgb_texture"} if type == "color3" else {}
            file = _Link("filename", {"value": self.asset.images[name], **space})
            address = _Link("string", {"value": "periodic" if self.asset.repeats else "clamp"})
            self._images[name] = self.node(
                "image", f"{name}_image", type, file=file, uaddressmode=address, vaddressmode=address
            )
        return self._images[name]

    def ports(self, **channels: str) -> dict[str, _Link]:
        """For each port, the channel that is named. All are left out if the first is not in use."""
        used = self.asset.uses(next(iter(channels.values())))
        return {port: self.channel(name) for port, name in channels.items()} if used else {}

    def scaled(self, name: str, factor: float) -> _Link:
        if name not in self.asset.images:
            return _constant(getattr(self.material, name) * factor + 0.0)
        return self.node("multiply", f"{name}_scaled", in1=self.channel(name), in2=factor)

    def normal(self) -> _Link:
        return self.node("normalmap", "normal_map", "vector3", in_=self.channel("normal"))

    def opacity(self) -> _Link:
        alpha, cutoff = self.channel("alpha"), self.material.alpha_cutoff
        if self.material.alpha_mode != "mask":
            return alpha
        return self.node("ifgreatereq", "cut", value1=alpha, value2=cutoff, in1=1, in2=0)

    def sheen(self) -> tuple[_Link, _Link]:
        """A weight and a colour. Both models dim the base by the weight, so black must weigh nothing."""
        if "sheen" not in self.asset.images:
            red, green, blue = self.material.sheen
            peak = max(red, green, blue, 1e-6)
            return _constant(peak), _constant((red / peak, green / peak, blue / peak))
        color, weight = self.channel("sheen"), _constant(1e-6)
        for place, part in enumerate("rgb"):
            index = _Link("integer", {"value": str(place)})
            value = self.node("extract", f"sheen_{part}", in_=color, index=index)
            weight = self.node("max", f"sheen_peak_{part}", in1=weight, in2=value)
        return weight, self.node("divide", "sheen_tint", "color3", in1=color, in2=weight)

    def glass(self, weight: str, thin_walled: str) -> dict[str, _Link]:
        """One colour tints what passes: at a depth in a solid that absorbs, or else at the surface."""
        material, is_solid = self.material, self.material.volume_thickness > 0
        inputs = self.ports(**{weight: "transmission"})
        if inputs and is_solid and material.attenuation_distance:
            inputs["transmission_color"] = _constant(material.attenuation_color)
            inputs["transmission_depth"] = _constant(material.attenuation_distance)
        elif inputs:
            inputs["transmission_color"] = self.channel("albedo")
        passes_light = inputs or self.asset.uses("diffuse_transmission")
        return inputs | ({thin_walled: _TRUE} if passes_light and not is_solid else {})

    def _output(self, port: str, link: _Link) -> _Link:
        if "value" in link.attributes:
            return link
        SubElement(self._graph, "output", {"name": f"{port}_output", "type": link.type, **link.attributes})
        return _Link(link.type, {"nodegraph": self._graph.attrib["name"], "output": f"{port}_output"})

    def text(self, model: str, inputs: dict[str, _Link]) -> str:
        root, name = self._root, self.asset.identifier
        inputs = {port: self._output(port, link) for port, link in inputs.items()}
        shaders = {"surfaceshader": _node(root, model, f"SR_{name}", "surfaceshader", inputs)}
        if self.asset.has_relief:
            centred = self.node("subtract", "centred", in1=self.channel("height"), in2=0.5)
            inputs = {"displacement": self._output("height", centred), "scale": _constant(self.asset.depth)}
            shaders["displacementshader"] = _node(
                root, "displacement", f"DS_{name}", "displacementshader", inputs
            )
        _node(root, "surfacematerial", f"M_{name}", "material", shaders)
        root[-1].set("uiname", self.asset.name)
        indent(root)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def standard_surface_file(asset: Asset) -> str:
    graph, material = _Document(asset, "1.38"), asset.material
    inputs = {
        "base": _constant(1),
        **graph.ports(base_color="albedo", specular_roughness="roughness", metalness="metallic"),
        "normal": graph.normal(),
        **graph.ports(emission_color="emissive"),
        **graph.ports(specular_IOR="ior"),
        **graph.glass("transmission", "thin_walled"),
        **graph.ports(subsurface="diffuse_transmission", subsurface_color="diffuse_transmission_color"),
        **graph.ports(coat="clearcoat", coat_roughness="clearcoat_roughness"),
        **graph.ports(specular_anisotropy="anisotropy"),
    }
    if "emission_color" in inputs:
        inputs["emission"] = _constant(material.emissive_strength)
    if material.alpha_mode != "opaque":
        inputs["opacity"] = graph.node("convert", "opacity_color", "color3", in_=graph.opacity())
    if asset.uses("sheen"):
        inputs["sheen"], inputs["sheen_color"] = graph.sheen()
        inputs["sheen_roughness"] = graph.channel("sheen_roughness")
    if asset.uses("anisotropy_rotation"):
        # MaterialX turns clockwise.
        turns = graph.channel("anisotropy_rotation")
        inputs["specular_rotation"] = graph.node("subtract", "clockwise", in1=1, in2=turns)
    if asset.uses("iridescence"):
        # This model's film has no weight, so it is there or it is not.
        film = graph.scaled("iridescence_thickness", 1000)
        if "iridescence" in asset.images:
            film = graph.node(
                "ifgreater", "film", value1=graph.channel("iridescence"), value2=0.25, in1=film, in2=0
            )
        inputs |= {"thin_film_thickness": film, "thin_film_IOR": _constant(material.iridescence_ior)}
    return graph.text("standard_surface", inputs)


def open_pbr_file(asset: Asset) -> str:
    graph, material = _Document(asset, "1.39"), asset.material
    inputs = {
        **graph.ports(base_color="albedo", specular_roughness="roughness", base_metalness="metallic"),
        "geometry_normal": graph.normal(),
        **graph.ports(emission_color="emissive"),
        **graph.ports(specular_ior="ior"),
        **graph.glass("transmission_weight", "geometry_thin_walled"),
        **graph.ports(
            subsurface_weight="diffuse_transmission", subsurface_color="diffuse_transmission_color"
        ),
        **graph.ports(coat_weight="clearcoat", coat_roughness="clearcoat_roughness"),
        **graph.ports(specular_roughness_anisotropy="anisotropy"),
        **graph.ports(
            thin_film_weight="iridescence",
            thin_film_thickness="iridescence_thickness",
            thin_film_ior="iridescence_ior",
        ),
    }
    if "emission_color" in inputs:
        inputs["emission_luminance"] = _constant(material.emissive_strength)
    if material.alpha_mode != "opaque":
        inputs["geometry_opacity"] = graph.opacity()
    if asset.uses("diffuse_transmission"):
        inputs["subsurface_scatter_anisotropy"] = _constant(1)  # A thin wall then passes all of that light.
    if asset.uses("clearcoat"):
        inputs |= {"coat_ior": _constant(_COAT_IOR), "coat_darkening": _constant(0)}
    if asset.uses("sheen"):
        inputs["fuzz_weight"], inputs["fuzz_color"] = graph.sheen()
        inputs["fuzz_roughness"] = graph.channel("sheen_roughness")
    if asset.uses("anisotropy_rotation"):
        world = _Link("string", {"value": "world"})
        tangent = graph.node("tangent", "along_u", "vector3", space=world)
        normal = graph.node("normal", "outward", "vector3", space=world)
        clockwise = graph.scaled("anisotropy_rotation", -360)
        inputs["geometry_tangent"] = graph.node(
            "rotate3d", "turned", "vector3", in_=tangent, amount=clockwise, axis=normal
        )
    return graph.text("open_pbr_surface", inputs)
