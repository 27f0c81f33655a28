"""A Python script that builds the material in Blender, around a Principled BSDF."""

from collections.abc import Iterator

from texelier.export.asset import Asset, number

_START = '''\
"""Builds a material from the images beside this file. Open it in Blender's Text Editor, and run it."""

from pathlib import Path

import bpy

# In the Text Editor, __file__ is not where the file is.
text = getattr(bpy.context.space_data, "text", None)
folder = Path(bpy.path.abspath(text.filepath) if text and text.filepath else __file__).resolve().parent

material = bpy.data.materials.new({name!a})
material.use_fake_user = True
if material.node_tree is None:
    material.use_nodes = True
tree = material.node_tree
tree.nodes.clear()
columns = {{}}


def node(kind, inputs, column=-1, **settings):
    """Add a node, and return its first output. An input is a value or another node's output."""
    new = tree.nodes.new("ShaderNode" + kind)
    columns[column] = columns.get(column, 0) + 1
    new.location = 320 * column, 300 - 300 * columns[column]
    for name, value in settings.items():
        setattr(new, name, value)
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, new.inputs[name])
        else:
            new.inputs[name].default_value = value
    return new.outputs[0] if new.outputs else None


def image(file, is_color=False):
    picture = bpy.data.images.load(str(folder / file))
    picture.colorspace_settings.is_data = not is_color
    return node("TexImage", {{}}, -2, image=picture, extension={extension!r})


'''


def _value(asset: Asset, channel: str) -> str:
    """Code for a channel's image, or else for its factor."""
    if channel in asset.images:
        return f"image({asset.images[channel]!a}{', is_color=True' * (channel in asset.color_slots)})"
    factor = getattr(asset.material, channel)
    return f"({', '.join(map(number, (*factor, 1)))})" if isinstance(factor, tuple) else number(factor)


def _math(operation: str, *operands: str) -> str:
    inputs = ", ".join(f"{place}: {operand}" for place, operand in enumerate(operands))
    return f'node("Math", {{{inputs}}}, operation="{operation}")'


def _principled_inputs(asset: Asset) -> dict[str, str]:
    channels = {"Metallic": "metallic", "Roughness": "roughness"}
    if asset.uses("ior"):
        channels["IOR"] = "ior"
    if asset.uses("transmission"):
        channels["Transmission Weight"] = "transmission"
    if asset.uses("clearcoat"):
        channels |= {"Coat Weight": "clearcoat", "Coat Roughness": "clearcoat_roughness"}
    if asset.uses("sheen"):
        channels |= {"Sheen Tint": "sheen", "Sheen Roughness": "sheen_roughness"}
    if asset.uses("anisotropy"):
        channels |= {"Anisotropic": "anisotropy", "Anisotropic Rotation": "anisotropy_rotation"}
    inputs = {"Base Color": _value(asset, "albedo"), "Normal": "normal"}
    inputs |= {name: _value(asset, channel) for name, channel in channels.items()}
    if "emissive" in asset.images:
        inputs["Emission Color"] = _value(asset, "emissive")
        inputs["Emission Strength"] = number(asset.material.emissive_strength)
    if asset.uses("sheen"):
        inputs["Sheen Weight"] = "1.0"
    if asset.uses("anisotropy"):
        inputs["Tangent"] = 'node("Tangent", {}, direction_type="UV_MAP")'
    if asset.uses("iridescence"):
        inputs["Thin Film Thickness"] = _math("MULTIPLY", _value(asset, "iridescence_thickness"), "1000.0")
        # Blender's thin film has no weight, but one with an IOR of 1 does nothing.
        above_air = number(asset.material.iridescence_ior - 1)
        inputs["Thin Film IOR"] = _math("MULTIPLY_ADD", _value(asset, "iridescence"), above_air, "1.0")
    return inputs


def _lines(asset: Asset) -> Iterator[str]:
    material, outputs = asset.material, ['"Surface": surface']
    yield f'normal = node("NormalMap", {{"Color": {_value(asset, "normal")}}})'
    yield "inputs = {"
    yield from (f'    "{name}": {code},' for name, code in _principled_inputs(asset).items())
    yield "}"
    yield 'surface = node("BsdfPrincipled", inputs, 0)'
    if asset.uses("diffuse_transmission"):
        tint, amount = (_value(asset, f"diffuse_transmission{end}") for end in ("_color", ""))
        yield f'passed = node("BsdfTranslucent", {{"Color": {tint}, "Normal": normal}}, 1)'
        yield f'surface = node("MixShader", {{0: {amount}, 1: surface, 2: passed}}, 2)'
    if material.alpha_mode != "opaque":
        alpha = _value(asset, "alpha")
        is_mask = material.alpha_mode == "mask"
        yield f"alpha = {_math('GREATER_THAN', alpha, number(material.alpha_cutoff)) if is_mask else alpha}"
        yield 'surface = node("MixShader", {0: alpha, 1: node("BsdfTransparent", {}, 1), 2: surface}, 3)'
        yield f'material.surface_render_method = "{"DITHERED" if is_mask else "BLENDED"}"'
    if asset.uses("transmission"):
        yield "material.use_raytrace_refraction = True"
        if material.volume_thickness and material.attenuation_distance:
            tint, density = _value(asset, "attenuation_color"), number(1 / material.attenuation_distance)
            yield f'inside = node("VolumeAbsorption", {{"Color": {tint}, "Density": {density}}}, 1)'
            outputs.append('"Volume": inside')
    if asset.has_relief:
        height = f'"Height": {_value(asset, "height")}, "Midlevel": 0.5, "Scale": {number(asset.depth)}'
        yield f'relief = node("Displacement", {{{height}}}, 1, space="WORLD")'
        yield "# The normal map has the slopes already, so a bump would count them twice."
        yield 'material.displacement_method = "DISPLACEMENT"'
        outputs.append('"Displacement": relief')
    yield f'node("OutputMaterial", {{{", ".join(outputs)}}}, 4)'


def material_script(asset: Asset) -> str:
    start = _START.format(name=asset.name, extension="REPEAT" if asset.repeats else "EXTEND")
    return start + "".join(f"{line}\n" for line in _lines(asset))
