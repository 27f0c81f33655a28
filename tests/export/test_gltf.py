from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

import texelier as tx
from tests.support.browser import three_page
from tests.support.gltf import Written, only_part, validator_errors
from tests.support.gpu import decoded, encoded
from tests.support.images import QUADRANT_COLORS, noise, quadrants, worst_difference
from tests.support.needs import need
from texelier.assets.model import import_model
from texelier.export.gltf import encode_glb
from texelier.formats.gltf.tangents import corner_tangents
from texelier.texture import Mesh

# Draws the front of a model in white ambient light, or under a light from above, and gives its pixels.
_DRAW = """async ([file, sun]) => {
    const THREE = await import("three");
    const {GLTFLoader} = await import("three/addons/loaders/GLTFLoader.js");
    const {KTX2Loader} = await import("three/addons/loaders/KTX2Loader.js");
    const renderer = window.renderer ??= new THREE.WebGLRenderer();
    renderer.setSize(16, 16);
    const basis = window.basis ??= new KTX2Loader()
        .setTranscoderPath("/node_modules/three/examples/jsm/libs/basis/").detectSupport(renderer);
    const {scene} = await new GLTFLoader().setKTX2Loader(basis).loadAsync(file);
    const light = new (sun ? THREE.DirectionalLight : THREE.AmbientLight)(0xffffff, Math.PI);
    const camera = new THREE.OrthographicCamera(-0.5, 0.5, 0.5, -0.5, 0.1, 10);
    camera.position.z = 3;
    renderer.render(scene.add(light), camera);
    const gl = renderer.getContext(), pixels = new Uint8Array(16 * 16 * 4);
    gl.readPixels(0, 0, 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return [...pixels];
}"""


def flat(texel, role, wrap="repeat"):
    return tx.Texture(np.full((16, 16, 4), texel, np.uint8), role, wrap)


def sample(wrap="repeat", **changes):
    maps = tx.Maps(
        albedo=tx.Texture(quadrants(16), wrap=wrap, alpha="opaque"),
        normal=flat((128, 128, 255, 255), "normal", wrap),
        orm=flat((255, 255, 0, 255), "data", wrap),
        height=tx.Texture(np.zeros((16, 16), np.uint16), "data", wrap),
    )
    return replace(maps, **changes)


def cut_out(alpha="mask"):
    opacity = np.repeat([[0, 255], [255, 255]], 8, axis=0).repeat(8, axis=1).astype(np.uint8)
    return sample(
        "clamp", albedo=tx.Texture(np.dstack([quadrants(16), opacity]), wrap="clamp", alpha=alpha, cutoff=0.4)
    )


def glowing():
    return sample(
        albedo=flat((0, 0, 0, 255), "color"), emissive=flat((100, 50, 0, 255), "color"), emissive_strength=4
    )


def test_a_baked_material_comes_back_texel_for_texel_even_in_strict_mode():
    maps = tx.bake("brick", 32)
    model = import_model(encode_glb(maps, "brick"), strict=True)
    material = only_part(model).material
    kinds = {"base_color": "albedo", "metallic_roughness": "orm", "normal": "normal", "occlusion": "orm"}
    assert material.textures().keys() == kinds.keys() and len(model.textures) == 3
    for slot, ref in material.textures().items():
        assert np.array_equal(model.textures[ref.texture], getattr(maps, kinds[slot]))
    assert (material.name, material.alpha_mode, material.double_sided) == ("brick", "opaque", False)


def test_the_cube_faces_outward_with_the_tangents_that_an_engine_would_make():
    mesh = only_part(import_model(encode_glb(sample()))).mesh
    first, second, third = mesh.positions[mesh.indices].swapaxes(0, 1)
    assert np.array_equal(np.cross(second - first, third - first), mesh.normals[mesh.indices[:, 0]])
    assert ((mesh.positions * mesh.normals).sum(axis=1) == 0.5).all() and len(mesh.indices) == 12
    made = corner_tangents(mesh.positions, mesh.normals, mesh.uvs, mesh.indices)
    assert np.allclose(made, mesh.tangents[mesh.indices.ravel()])


@pytest.mark.parametrize(
    ("alpha", "settings"),
    [("mask", {"alphaMode": "MASK", "alphaCutoff": 0.4}), ("straight", {"alphaMode": "BLEND"})],
)
def test_a_cut_out_is_a_double_sided_card_that_clamps(alpha, settings):
    tree = Written(encode_glb(cut_out(alpha)))
    assert tree["materials"][0].items() >= (settings | {"doubleSided": True}).items()
    assert tree["samplers"] == [{"magFilter": 9729, "minFilter": 9987, "wrapS": 33071, "wrapT": 33071}]
    assert tree["accessors"][0]["count"] == 4


def test_a_mesh_of_ones_own_must_suit_the_material():
    with pytest.raises(tx.TexelierError, match="has no UVs"):
        encode_glb(sample(), mesh=Mesh(np.eye(3)))


@pytest.mark.parametrize("normals", [[(0, 0, 1)] * 4, None])
def test_missing_tangents_are_made_and_split_where_the_uvs_mirror(normals):
    positions, uvs = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (-1, 0, 0)], [(0, 1), (0, 0), (1, 1), (1, 1)]
    mesh = Mesh(positions, [0, 2, 1, 0, 1, 3], normals=normals, uvs=uvs)
    made = only_part(import_model(encode_glb(sample(), mesh=mesh))).mesh
    assert made.tangents[made.indices].tolist() == [[[1, 0, 0, 1]] * 3, [[-1, 0, 0, -1]] * 3]


def test_the_validator_finds_no_error(tmp_path):
    own = Mesh(
        np.eye(3) / 3, normals=np.eye(3), tangents=[[0, 1, 0, 1]] * 3, uvs=np.eye(3, 2), colors=np.eye(3)
    )
    files = {
        "cube": encode_glb(sample(), 'a "name"/é'),
        "card": encode_glb(cut_out(), format="jpeg"),
        "sprite": encode_glb(cut_out("straight"), format="webp"),
        "glow": encode_glb(glowing(), format="auto"),
        "own": encode_glb(sample(orm=tx.Texture(noise((5, 7, 4)), "data")), mesh=own),
    }
    for name, content in files.items():
        (tmp_path / f"{name}.glb").write_bytes(content)
    assert validator_errors(*tmp_path.iterdir()) == []


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    with three_page(folder) as page:

        def draw(content, sun=False):
            name = f"{len(list(folder.iterdir()))}.glb"
            (folder / name).write_bytes(content)
            return np.reshape(page.evaluate(_DRAW, [name, sun]), (16, 16, 4))[::-1][4::8, 4::8, :3]

        yield draw


@pytest.fixture(scope="module")
def gloss(three):
    """The share of white light that three.js reflects from even a black surface."""
    share = decoded(three(encode_glb(sample(albedo=flat((0, 0, 0, 255), "color"))))[0, 0, 0])
    assert share <= 0.04
    return share


def lit(colors, gloss):
    return encoded(decoded(colors) * (1 - gloss) + gloss)


@pytest.mark.parametrize(
    ("options", "tolerance"), [({}, 1), ({"format": "webp"}, 6), ({"codec": "uastc"}, 3)]
)
def test_three_js_draws_the_right_colours(three, gloss, options, tolerance):
    need("codec" not in options or find_spec("alktx2"), "needs Basis: pip install '.[basis]'")
    assert worst_difference(three(encode_glb(sample(), **options)), lit(QUADRANT_COLORS, gloss)) <= tolerance


def test_three_js_cuts_out_and_glows(three, gloss):
    assert (
        worst_difference(three(encode_glb(cut_out())), lit(QUADRANT_COLORS, gloss) * [[[0], [1]], [[1], [1]]])
        <= 1
    )
    assert (
        worst_difference(three(encode_glb(glowing()))[0, 0], encoded(4 * decoded([100, 50, 0]) + gloss)) <= 1
    )


def test_three_js_lights_a_slope_toward_row_0_from_above(three):
    up, down = (
        three(encode_glb(sample(normal=flat((128, y, 218, 255), "normal"))), sun=True) for y in (218, 37)
    )
    assert up[1, 1].min() > 100 and down.max() == 0
