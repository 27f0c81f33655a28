import math

import numpy as np
import pytest

import texelier as tx
from texelier.texture import Material, Sampler, TextureRef, UVTransform


def maps(wrap="repeat", alpha="opaque", **more):
    pixels = np.zeros((1, 1, 4), np.uint8)
    data = tx.Texture(pixels, "data", wrap)
    return tx.Maps(
        tx.Texture(pixels, wrap=wrap, alpha=alpha), tx.Texture(pixels, "normal", wrap), data, data, **more
    )


def test_materials_are_hashable_however_their_numbers_were_given():
    assert len({Material(base_color=[1, 0, 0, 1]), Material(base_color=np.array([1.0, 0, 0, 1]))}) == 1


def test_a_transform_scales_then_rotates_then_offsets():
    assert np.dot(UVTransform(rotation=math.pi / 2).rows(), [1, 0, 1]) == pytest.approx([0, -1])
    transform = UVTransform(offset=(10, 20), rotation=math.pi / 2, scale=(2, 3))
    assert np.dot(transform.rows(), [1, 1, 1]) == pytest.approx([13, 18])


@pytest.mark.parametrize(
    ("wrap", "alpha", "mode"),
    [
        ("repeat", "opaque", "opaque"),
        ("repeat", "mask", "mask"),
        ("clamp", "mask", "mask"),
        ("clamp", "straight", "blend"),
    ],
)
def test_baked_maps_get_anisotropy_their_wrap_and_their_alpha_mode(wrap, alpha, mode):
    material = Material.from_maps(maps(wrap, alpha), "x")
    assert (material.alpha_mode, material.double_sided, material.emissive) == (
        mode,
        mode != "opaque",
        (0, 0, 0),
    )
    assert {ref.sampler for ref in material.textures().values()} == {
        Sampler(address_u=wrap, address_v=wrap, address_w=wrap, anisotropy=16)
    }


def test_a_glow_map_shows_with_no_further_setting():
    material = Material.from_maps(maps(emissive=maps().albedo, emissive_strength=4), "lava")
    assert (material.emissive, material.emissive_strength) == ((1, 1, 1), 4)
    assert material.emissive_texture.texture == "lava/emissive"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Material(base_color=(1, 1, 1)), "base_color must be 4 finite numbers from 0 to 1"),
        (lambda: Material(roughness=math.nan), "roughness"),
        (lambda: Material(emissive_strength=-1), "at least 0"),
        (lambda: Material(alpha_mode="MASK"), "did you mean 'mask'"),
        (lambda: Material(normal_texture="bumps"), "must be a TextureRef"),
        (lambda: TextureRef("a", uv_set=2), "0 or 1"),
    ],
)
def test_bad_materials_are_refused(make, message):
    with pytest.raises(tx.TexelierError, match=message):
        make()
