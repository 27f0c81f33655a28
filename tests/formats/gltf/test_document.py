"""Where a model's bytes may come from, and what bad ones are told."""

import copy
import json
import random
import struct
import warnings

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import UVS, Builder, data_uri, only_part, pack_glb, png, textured
from tests.support.images import pillow_bytes, quadrants
from tests.support.needs import make_link
from texelier.assets.model import Limits, import_model, optimize_model
from texelier.formats.gltf.images import measure


def with_sidecars(folder, uri="wall.png", file="wall.png"):
    model = textured()
    model["images"][0], model["buffers"][0]["uri"] = {"uri": uri}, "mesh data.bin"
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / file).write_bytes(png())
    (folder / "mesh data.bin").write_bytes(model.binary)
    (folder / "model.gltf").write_text(json.dumps(model))
    return folder / "model.gltf"


def assert_is_the_textured_square(model):
    assert model.textures.keys() == import_model(textured().glb()).textures.keys()
    assert np.array_equal(only_part(model).mesh.uvs, UVS)


@pytest.mark.parametrize(
    ("uri", "file"),
    [
        ("my%20wall.png", "my wall.png"),
        ("my wall.png", "my wall.png"),
        ("100%25.png", "100%.png"),
        ("a%20b.png", "a%20b.png"),
        ("maps\\m%C3%BCr #1.png", "maps/mür #1.png"),
        ("./maps/../wall.png", "wall.png"),
    ],
)
def test_sidecars_by_the_names_that_exporters_write(tmp_path, uri, file):
    assert_is_the_textured_square(import_model(with_sidecars(tmp_path, uri, file)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_data_uris_in_text_as_editors_save_it(encoding):
    model = textured()
    model["images"][0], model["buffers"][0]["uri"] = (
        {"uri": data_uri(png(), "image/png")},
        data_uri(model.binary),
    )
    model["accessors"][0].update(count=4.0, componentType=5126.0, bufferView=1.0)
    assert_is_the_textured_square(
        import_model(json.dumps(model, indent=1).replace("\n", "\r\n").encode(encoding))
    )


@pytest.mark.parametrize("way", ["../wall.png", "%2E%2E/wall.png", "..\\wall.png", "absolute", "link.png"])
def test_files_outside_the_folder_need_a_root(tmp_path, way):
    inner = tmp_path / "model"
    inner.mkdir()
    if way == "link.png":
        make_link(inner / way, tmp_path / "wall.png")
    absolute = str(tmp_path / "wall.png").removeprefix(tmp_path.drive)
    path = with_sidecars(inner, absolute if way == "absolute" else way, "../wall.png")
    with pytest.raises(tx.TexelierError, match=r"images\[0\].uri: .* is outside the model's folder"):
        import_model(path)
    assert_is_the_textured_square(import_model(path, root=tmp_path))


def test_addresses_are_refused_as_text(tmp_path):
    for uri in (f"file://{tmp_path}/wall.png", "made-up-scheme://wall.png"):
        with pytest.raises(tx.TexelierError, match="is not a relative path"):
            import_model(with_sidecars(tmp_path, uri), root=tmp_path)


def test_bytes_have_no_folder_but_the_root(tmp_path):
    content = with_sidecars(tmp_path).read_bytes()
    with pytest.raises(tx.TexelierError, match="name a root"):
        import_model(content)
    assert_is_the_textured_square(import_model(content, root=tmp_path))


def test_a_missing_sidecar_is_named(tmp_path):
    with pytest.raises(tx.TexelierError, match=r"model.gltf: images\[0\].uri: there is no file 'gone.png'"):
        import_model(with_sidecars(tmp_path, "gone.png"))


def test_sidecars_count_toward_the_file_limit(tmp_path):
    path = with_sidecars(tmp_path)
    with pytest.raises(tx.TexelierError, match="'file_bytes'"):
        import_model(path, limits=Limits(file_bytes=path.stat().st_size + 10))


@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("JPEG", {"progressive": True, "icc_profile": bytes(70000)}),
        ("WEBP", {}),
        ("WEBP", {"lossless": True}),
        ("WEBP", {"exif": b"II*\0\x08\0\0\0\0\0"}),
    ],
)
def test_sizes_are_read_from_headers(format, options):
    image = measure(pillow_bytes(np.zeros((300, 517, 3), np.uint8), format, **options))
    assert (image.format, image.width, image.height) == (format.lower(), 517, 300)


def test_every_cut_of_a_glb_is_refused():
    content = textured().glb()
    for length in range(0, len(content) - 4, 7):
        cut = content[:length]
        for variant in (cut, cut[:8] + struct.pack("<I", length) + cut[12:]):
            with pytest.raises(tx.TexelierError, match=r"cut off|empty|not a glTF|no binary chunk"):
                import_model(variant)


def put(tree, path, value):
    *steps, last = path
    for step in steps:
        tree = tree[step]
    tree[last] = value


PRIMITIVE = "meshes", 0, "primitives", 0
EMPTY = {"componentType": 5125, "type": "SCALAR", "count": 3 << 22}
SPARSE = {"count": 1, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 0}}


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        (("asset", "version"), "1.0", "asset.version: this is glTF '1.0'"),
        (("scene",), 1, "scene: index 1 is out of range: scenes has 1"),
        (("nodes", 0, "mesh"), -1, "nodes[0].mesh: must be greater than or equal to 0"),
        (("nodes", 0, "children"), [0], "nodes[0].children: the nodes form a cycle"),
        (("nodes",), [{}, {"children": [2]}, {"children": [1]}], "].children: the nodes form a cycle"),
        (("nodes",), [{"children": [1, 1]}, {}], "nodes[0].children: node 1 is already a child"),
        (("nodes", 0, "rotation"), [0, 0, 0, 0], "nodes[0]: its rotation"),
        (("nodes", 0, "scale"), [1e300, 1, 1], "beyond the range of floats"),
        ((*PRIMITIVE, "material"), 7, "meshes[0].primitives[0].material: index 7 is out of range"),
        ((*PRIMITIVE, "attributes", "NORMAL"), 2, "attributes.NORMAL: must be 4 × VEC3, not 4 × VEC2"),
        ((*PRIMITIVE, "indices"), 0, "primitives[0].indices: accessors[0] must hold unsigned"),
        (("accessors", 0, "count"), 1 << 40, "accessors[0]: a count of 1,099,511,627,776 ends at byte"),
        (("accessors", 0, "sparse"), SPARSE, "accessors[0].sparse.indices: index 1196314761 is out of range"),
        (("accessors", 3), EMPTY, "accessors[3].count: it says 12,582,912, and stores 0"),
        (("accessors", 3, "count"), 5, "is not whole triangles"),
        (("accessors", 3, "bufferView"), 0, "primitives[0].indices: index 20617 is out of range"),
        (("bufferViews", 1, "byteOffset"), 1 << 33, "bufferViews[1]: it ends at byte 8,589,934,640"),
        (("bufferViews", 1, "byteStride"), 4, "accessors[0]: its elements take 12 bytes"),
        (("bufferViews", 0, "byteLength"), 40, "images[0]: the file is cut off"),
        (("buffers", 0, "byteLength"), 1 << 40, "buffers[0].byteLength: it says 1,099,511,627,776"),
        (("buffers", 0, "uri"), "data:;base64,A", "buffers[0].uri: the data URI is not valid"),
        (("samplers",), [{"wrapS": 1}], "samplers[0].wrapS: must be 10497, 33071 or 33648"),
        (("textures", 0), {}, "textures[0].source: it names no image"),
        (("materials", 0, "alphaCutoff"), -1, "materials[0]: alpha_cutoff must be"),
        (("materials", 0), [], "materials[0]: must be an object"),
        (("extensionsRequired",), ["ACME_mesh_packing"], "needs ACME_mesh_packing"),
    ],
)
def test_faults_are_named_by_their_json_path(path, value, complaint):
    model = textured()
    put(model, path, value)
    with pytest.raises(tx.TexelierError) as caught:
        import_model(model.glb())
    assert complaint in str(caught.value)


@pytest.mark.parametrize("text", [b'{"asset": NaN}', b'{"a":' * 100_000, b"{\xff", b"[{}]", png()])
def test_what_is_not_json(text):
    with pytest.raises(tx.TexelierError, match=r"JSON|not a glTF"):
        import_model(text)


def rich_model():
    model = Builder()
    moved = {"extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1, "texCoord": 1}}}
    photo = model.texture(pillow_bytes(quadrants(8), "JPEG", progressive=True), "image/jpeg", wrapS=33071)
    glow = {
        "KHR_materials_emissive_strength": {"emissiveStrength": 2},
        "KHR_materials_sheen": {"sheenColorTexture": photo},
    }
    material = model.material(
        photo | moved, model.texture(), normalTexture=model.texture(), alphaMode="MASK", extensions=glow
    )
    model.quad(material, TEXCOORD_1=UVS, node={"rotation": [0, 0, 0, 1], "scale": [1, 2, 3]})
    model.quad(NORMAL=None, node={"matrix": np.eye(4).ravel().tolist()})["mode"] = 5
    model["scenes"][0]["nodes"] = [model.add("nodes", children=[0, 1])]
    model["accessors"][0]["sparse"] = copy.deepcopy(SPARSE)
    model["accessors"][0]["sparse"]["indices"]["bufferView"] = model.view(bytes(4))
    model["accessors"][0]["sparse"]["values"]["bufferView"] = model["accessors"][1]["bufferView"]
    return model


def paths_in(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, item in items for found in [(*path, key), *paths_in(item, (*path, key))]]


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    3,
    5,
    1.0,
    0.5,
    1 << 31,
    1 << 70,
    1e308,
    5121,
    "",
    "VEC4",
    "\0",
    [],
    [0],
    {},
]


def mutants(seed, count):
    rng, model = random.Random(seed), rich_model()
    text, paths = json.dumps(model), paths_in(model)
    for _ in range(count):
        tree, binary = json.loads(text), bytearray(model.binary)
        if rng.random() < 0.75:
            put(tree, rng.choice(paths), rng.choice(ODD_VALUES))
            yield pack_glb(tree, binary)
        else:
            content = bytearray(pack_glb(tree, binary))
            for _ in range(rng.choice([1, 4])):
                content[rng.choice([rng.randrange(20), -1 - rng.randrange(len(binary))])] = rng.randrange(256)
            yield content


@pytest.mark.parametrize(("action", "count"), [("import", 600), ("optimize", 250)])
def test_mutants_are_read_or_refused_in_one_line(tmp_path, action, count):
    refused = 0
    for content in mutants(7, count):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.simplefilter("ignore", UserWarning)
            try:
                import_model(content) if action == "import" else optimize_model(content, tmp_path / "out.glb")
            except tx.TexelierError as error:
                refused += 1
                assert "\n" not in str(error)
    assert 0.3 * count < refused < 0.9 * count
