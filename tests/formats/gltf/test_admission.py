"""What stops an import, and what only earns a warning."""

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import UVS, Builder, textured
from texelier.assets.model import import_model, load_model, save_model

PLACES = {
    "nowhere": lambda model: {},
    "root": lambda model: model,
    "node": lambda model: model["nodes"][0],
    "material": lambda model: model["materials"][0],
    "slot": lambda model: model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"],
    "primitive": lambda model: model["meshes"][0]["primitives"][0],
    "texture": lambda model: model["textures"][0],
    "view": lambda model: model["bufferViews"][1],
}


def requiring(name, place):
    model = textured()
    PLACES[place](model)["extensions"] = {name: {}}
    model.uses(name, required=True)
    return model.glb()


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("KHR_lights_punctual", "root"),
        ("KHR_lights_punctual", "nowhere"),
        ("EXT_lights_image_based", "root"),
        ("ACME_physics", "node"),
        ("KHR_materials_specular", "material"),
        ("KHR_materials_variants", "primitive"),
    ],
)
def test_a_required_extension_that_leaves_meshes_and_textures_alone_is_left_out(name, place):
    with pytest.warns(UserWarning, match=f"imported without: {name}"):
        assert len(import_model(requiring(name, place)).textures) == 1
    with pytest.raises(tx.TexelierError, match=name):
        import_model(requiring(name, place), strict=True)


@pytest.mark.parametrize("place", ["slot", "primitive", "texture", "view"])
def test_one_that_may_change_them_is_refused(place):
    with pytest.raises(tx.TexelierError, match="needs ACME_secret"):
        import_model(requiring("ACME_secret", place))


def test_primitives_without_uvs_read_their_textures_at_the_origin(tmp_path):
    model = Builder()
    material = model.material(model.texture(), normalTexture=model.texture())
    for uvs in (UVS, None, None):
        model.quad(material, TEXCOORD_0=uvs)
    with pytest.warns(UserWarning, match=r"meshes\[1\].primitives\[0\] \(and 1 more\) has no TEXCOORD_0"):
        result = load_model(save_model(import_model(model.glb()), tmp_path))
    mapped, bare, _ = (primitive for primitive, _ in result.parts())
    assert np.array_equal(mapped.mesh.uvs, UVS) and not bare.mesh.uvs.any()
    assert bare.material == mapped.material
    with pytest.raises(
        tx.TexelierError, match=r"meshes\[1\].primitives\[0\].attributes: there is no TEXCOORD_0"
    ):
        import_model(model.glb(), strict=True)
