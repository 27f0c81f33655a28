"""A `UsdPreviewSurface` material, as the default prim of a text layer."""

from textwrap import indent

from texelier.export.asset import Asset, number, quoted

# The surface's input for each image, and its type.
_INPUTS = {
    "albedo": ("diffuseColor", "color3f"),
    "emissive": ("emissiveColor", "color3f"),
    "normal": ("normal", "normal3f"),
    "roughness": ("roughness", "float"),
    "metallic": ("metallic", "float"),
    "occlusion": ("occlusion", "float"),
    "alpha": ("opacity", "float"),
    "height": ("displacement", "float"),
    "clearcoat": ("clearcoat", "float"),
    "clearcoat_roughness": ("clearcoatRoughness", "float"),
}


def _asset_path(file: str) -> str:
    # Between triple delimiters a single @ is plain text.
    return "@@@./{}@@@".format(file.replace("@@@", "\\@@@")) if "@" in file else f"@./{file}@"


def _prim(head: str, lines: list[str]) -> str:
    return "\n".join([head, "{", indent("\n".join(lines), "    "), "}"])


def _shader(name: str, kind: str, lines: list[str]) -> str:
    return _prim(f'\ndef Shader "{name}"', [f'uniform token info:id = "{kind}"', *lines])


def _texture(asset: Asset, slot: str, output: str) -> str:
    wrap, depth = "repeat" if asset.repeats else "clamp", asset.depth
    lines = [
        f"asset inputs:file = {_asset_path(asset.images[slot])}",
        f'token inputs:sourceColorSpace = "{"sRGB" if slot in asset.color_slots else "raw"}"',
        f'token inputs:wrapS = "{wrap}"',
        f'token inputs:wrapT = "{wrap}"',
        f"float2 inputs:st.connect = </{asset.identifier}/uv.outputs:result>",
    ]
    ranges = {"normal": (2, -1), "height": (depth, -depth / 2), "emissive": (asset.maps.emissive_strength, 0)}
    if slot in ranges:
        scale, bias = map(number, ranges[slot])
        lines.append(f"float4 inputs:scale = ({scale}, {scale}, {scale}, 1)")
        lines.append(f"float4 inputs:bias = ({bias}, {bias}, {bias}, 0)")
    lines.append(f"{'float3' if output == 'rgb' else 'float'} outputs:{output}")
    return _shader(slot, "UsdUVTexture", lines)


def material_file(asset: Asset) -> str:
    material, path = asset.material, f"/{asset.identifier}"
    inputs, textures = [], []
    for slot, (port, type) in _INPUTS.items():
        if slot not in asset.images or (slot == "height" and not asset.has_relief):
            continue
        output = "r" if type == "float" else "rgb"
        inputs.append(f"{type} inputs:{port}.connect = <{path}/{slot}.outputs:{output}>")
        textures.append(_texture(asset, slot, output))
    # The coat's roughness is stated even at 0, which is not its default here.
    factors = ["clearcoat", "clearcoat_roughness"] * asset.uses("clearcoat")
    for name in (name for name in factors if name not in asset.images):
        inputs.append(f"float inputs:{_INPUTS[name][0]} = {number(asset.factor(name))}")
    if asset.uses("ior"):
        inputs.append(f"float inputs:ior = {number(material.ior)}")
    if material.alpha_mode == "mask":
        inputs.append(f"float inputs:opacityThreshold = {number(material.alpha_cutoff)}")

    terminals = "surface", "displacement"
    body = [
        *(f"token outputs:{name}.connect = <{path}/surface.outputs:{name}>" for name in terminals),
        _shader("surface", "UsdPreviewSurface", [*inputs, *(f"token outputs:{name}" for name in terminals)]),
        _shader("uv", "UsdPrimvarReader_float2", ['string inputs:varname = "st"', "float2 outputs:result"]),
        *textures,
    ]
    prim = _prim(f'def Material "{asset.identifier}" (\n    displayName = {quoted(asset.name)}\n)', body)
    return f"""\
#usda 1.0
(
    defaultPrim = "{asset.identifier}"
    metersPerUnit = 1
    upAxis = "Y"
)

{prim}
"""
