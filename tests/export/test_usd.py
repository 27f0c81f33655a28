"""The `.usda`, judged by OpenUSD."""

import pytest

from tests.support.exports import AWKWARD_NAMES, LOOKS, extra_maps, noise_maps
from tests.support.needs import need_module
from texelier.export import export_maps

Usd, UsdShade, UsdValidation = map(need_module, ("pxr.Usd", "pxr.UsdShade", "pxr.UsdValidation"))


def source(shader, port):
    return UsdShade.Shader(shader.GetInput(port).GetConnectedSources()[0][0].source)


def value(shader, port):
    return shader.GetInput(port).Get()


@pytest.mark.parametrize(("look", "name"), list(zip(LOOKS, AWKWARD_NAMES, strict=True)))
def test_it_passes_every_validator_and_reads_each_map(look, name, tmp_path):
    export_maps(noise_maps(look, glows=True), tmp_path, name, "usd")
    stage = Usd.Stage.Open(str(tmp_path / f"{name}.usda"))
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    assert [e.GetErrorAsString() for e in UsdValidation.ValidationContext(validators).Validate(stage)] == []
    assert stage.GetDefaultPrim().GetMetadata("displayName") == name

    surface = UsdShade.Material(stage.GetDefaultPrim()).ComputeSurfaceSource()[0]
    assert surface.GetShaderId() == "UsdPreviewSurface"
    ports = {port: port for port in ("normal", "roughness", "metallic", "occlusion")}
    ports |= {"diffuseColor": "albedo", "emissiveColor": "emissive"}
    ports |= {"displacement": "height"} if look == "tile" else {"opacity": "alpha"}
    assert {port.GetBaseName() for port in surface.GetInputs() if port.HasConnectedSource()} == set(ports)
    for port, suffix in ports.items():
        texture = source(surface, port)
        assert (tmp_path / f"{name}_{suffix}.png").samefile(value(texture, "file").resolvedPath)
        assert value(texture, "sourceColorSpace") == ("sRGB" if port.endswith("Color") else "raw")
        assert value(texture, "wrapS") == value(texture, "wrapT") == ("repeat" if look == "tile" else "clamp")
        assert value(source(texture, "st"), "varname") == "st"
    normal = source(surface, "normal")
    assert (value(normal, "scale"), value(normal, "bias")) == ((2, 2, 2, 1), (-1, -1, -1, 0))
    assert value(source(surface, "emissiveColor"), "scale") == (2.5, 2.5, 2.5, 1)
    assert value(surface, "opacityThreshold") == (0.25 if look == "cut-out" else None)
    if look == "tile":
        assert value(source(surface, "displacement"), "scale")[0] == pytest.approx(0.03)


def test_a_coat_and_an_index_of_refraction(tmp_path):
    export_maps(extra_maps(["clearcoat"], ["clearcoat_roughness", "ior"]), tmp_path, "a", "usd")
    stage = Usd.Stage.Open(str(tmp_path / "a.usda"))
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    assert not UsdValidation.ValidationContext(validators).Validate(stage)
    surface = UsdShade.Material(stage.GetDefaultPrim()).ComputeSurfaceSource()[0]
    assert (tmp_path / "a_clearcoat.png").samefile(value(source(surface, "clearcoat"), "file").resolvedPath)
    assert (value(surface, "clearcoatRoughness"), value(surface, "ior")) == pytest.approx((0.2, 1.31))
