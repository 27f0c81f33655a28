"""Specular-glossiness comes out as the metallic-roughness material that it was made from."""

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import UVS, Builder, only_part, png
from tests.support.images import worst_difference
from texelier.assets.model import import_model
from texelier.formats.gltf.specular import solve
from texelier.texture.pixels import linear_to_srgb

pytestmark = pytest.mark.filterwarnings("error")
NAME = "KHR_materials_pbrSpecularGlossiness"


def from_metallic(base, metallic):
    """The diffuse and specular colours that reflect as the core model does."""
    specular = 0.04 * (1 - metallic) + base * metallic
    return base * 0.96 * (1 - metallic) / (1 - specular.max(axis=-1, keepdims=True)), specular


def converted(model, alpha_mode="OPAQUE", **content):
    model.quad(model.material(extensions={NAME: content}, alphaMode=alpha_mode), TEXCOORD_1=UVS)
    model.uses(NAME, required=True)
    result = import_model(model.glb())
    material = only_part(result).material
    return material, {
        slot: result.textures[ref.texture].levels[0] for slot, ref in material.textures().items()
    }


def test_the_solution_undoes_the_core_models_formula():
    rng = np.random.default_rng(0)
    base, metallic = rng.uniform(0.1, 0.9, (500, 3)), rng.random((500, 1)).round(1)
    found = solve(*from_metallic(base, metallic))
    assert np.allclose(found[0], base, atol=1e-4) and np.allclose(found[1], metallic[:, 0], atol=1e-4)


def test_factors_alone_need_no_texture():
    gold = [1, 0.766, 0.336]
    material, texels = converted(
        Builder(), diffuseFactor=[0, 0, 0, 0.5], specularFactor=gold, glossinessFactor=0.75
    )
    assert not texels and material.base_color == pytest.approx([*gold, 0.5], abs=1e-4)
    assert (material.metallic, material.roughness) == pytest.approx((1, 0.25), abs=1e-4)


def test_a_dielectrics_diffuse_image_serves_as_it_is():
    model, pixels = Builder(), np.full((4, 4, 4), (200, 30, 30, 99))
    material, texels = converted(
        model, "BLEND", diffuseTexture=model.texture(png(pixels)), specularFactor=[0] * 3
    )
    assert list(texels) == ["base_color"] and np.array_equal(texels["base_color"], pixels)
    assert material.metallic == 0 and material.base_color == (1, 1, 1, 1)
    with pytest.raises(tx.TexelierError, match=f"strict mode refuses the extension {NAME}"):
        import_model(model.glb(), strict=True)


def test_metal_and_paint_in_one_image_are_told_apart():
    rng, model = np.random.default_rng(1), Builder()
    base, metallic = rng.uniform(0.3, 0.9, (8, 8, 3)), rng.integers(0, 2, (8, 8, 1))
    opacity, gloss = rng.integers(0, 256, (2, 8, 8))
    diffuse, specular = (linear_to_srgb(part, np.uint8) for part in from_metallic(base, metallic))
    _, texels = converted(
        model,
        "BLEND",
        diffuseTexture=model.texture(png(np.dstack([diffuse, opacity]))),
        specularGlossinessTexture=model.texture(png(np.dstack([specular, gloss]))),
        glossinessFactor=0.5,
    )
    assert worst_difference(texels["base_color"], np.dstack([linear_to_srgb(base, np.uint8), opacity])) <= 1
    expected = np.dstack([255 - gloss / 2, 255 * metallic]).round().astype(np.uint8)
    assert worst_difference(texels["metallic_roughness"][..., 1:3], expected) <= 1


@pytest.mark.parametrize(("uv_set", "shapes"), [(0, [(8, 8), (8, 8)]), (1, [(2, 8), (8, 4)])])
def test_images_of_other_sizes_or_uvs(uv_set, shapes):
    model = Builder()
    diffuse = model.texture(png(np.full((2, 8, 3), (200, 30, 30))))
    specular = model.texture(png(np.full((8, 4, 4), (56, 56, 56, 0)))) | {"texCoord": uv_set}
    material, texels = converted(model, diffuseTexture=diffuse, specularGlossinessTexture=specular)
    assert [level.shape[:2] for level in texels.values()] == shapes
    assert (material.base_color_texture.uv_set, material.metallic_roughness_texture.uv_set) == (0, uv_set)
    assert (texels["base_color"] == (200, 30, 30, 255)).all()
    assert (texels["metallic_roughness"][..., 1:3] == (255, 0)).all()
