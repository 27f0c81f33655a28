import hashlib
import json

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import textured
from texelier.assets.model import Limits, import_model, load_model, save_model


def sample():
    model = textured(name='a "quoted" é')
    info = model.texture(wrapS=33648) | {"extensions": {"KHR_texture_transform": {"scale": [2, 3]}}}
    model.quad(model.material(finish=info, normalTexture=info), node={"translation": [0.1, 2, 3]})
    return import_model(model.glb())


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture
def manifest(tmp_path):
    return save_model(sample(), tmp_path)


def test_a_model_comes_back_as_it_was_and_always_gives_the_same_bytes(tmp_path):
    model = sample()
    loaded = load_model(save_model(model, tmp_path / "first").parent)
    assert (loaded.nodes, loaded.materials) == (model.nodes, model.materials)
    assert np.array_equal(loaded.meshes[1][0].mesh.tangents, model.meshes[1][0].mesh.tangents)
    for key, texture in model.textures.items():
        assert all(map(np.array_equal, loaded.textures[key].levels, texture.levels))
    save_model(loaded, tmp_path / "loaded")
    save_model(sample(), tmp_path / "again")
    assert contents(tmp_path / "first") == contents(tmp_path / "loaded") == contents(tmp_path / "again")


def test_blobs_are_named_by_their_hash_and_shared_between_models(manifest):
    blobs = contents(manifest.parent / "blobs")
    assert all(path.stem == hashlib.sha256(content).hexdigest() for path, content in blobs.items())
    other = save_model(import_model(textured().glb()), manifest.parent, "other")
    assert contents(manifest.parent / "blobs") == blobs and len(load_model(other).textures) == 1
    with pytest.raises(tx.TexelierError, match=r"several models.*other.model.json"):
        load_model(manifest.parent)


def test_any_damaged_or_missing_blob_is_caught(manifest):
    for path in (manifest.parent / "blobs").iterdir():
        content = path.read_bytes()
        for damaged in (content[:-1] + bytes([content[-1] ^ 1]), content[:-1], content + b"\0", None):
            path.write_bytes(damaged) if damaged else path.unlink()
            with pytest.raises(tx.TexelierError, match=path.name):
                load_model(manifest)
        path.write_bytes(content)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"metallic": 1.0', '"metallic": 0.5', "does not match its hash"),
        ('"version": 1', '"version": 2', "not 2"),
    ],
)
def test_an_edited_manifest_is_caught(manifest, old, new, complaint):
    manifest.write_text(manifest.read_text().replace(old, new))
    with pytest.raises(tx.TexelierError, match=complaint):
        load_model(manifest)


def rehashed(manifest, change):
    """Damage a model as someone would who then made every hash again."""
    tree = json.loads(manifest.read_text())
    del tree["version"], tree["sha256"]
    change(tree)
    digest = hashlib.sha256(json.dumps(tree, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    manifest.write_text(json.dumps({"version": 1, "sha256": digest, **tree}))
    return manifest


def first_texture(tree):
    return next(entry for entry in tree["textures"].values() if entry["role"] == "color")


def first_primitive(tree):
    return tree["meshes"][0][0]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda t: t["nodes"][0].update(parent=0), r"nodes\[0\].parent"),
        (lambda t: t["nodes"][0].update(mesh=-1), r"nodes\[0\].mesh"),
        (lambda t: t["nodes"][0]["matrix"].reverse(), r"nodes\[0\].matrix"),
        (lambda t: first_primitive(t).update(material=9), "no material 9"),
        (lambda t: first_primitive(t).update(material=1), "has no tangents"),
        (lambda t: first_primitive(t).update(vertices=5), "must be 184 bytes"),
        (lambda t: first_primitive(t).update(triangles=1 << 40), "'triangles'"),
        (lambda t: first_primitive(t).update(blob="../" + "0" * 61), r"meshes\[0\]\[0\].blob"),
        (lambda t: first_primitive(t)["attributes"].reverse(), "must start with positions"),
        (lambda t: first_texture(t).update(role="data"), "its id is not the hash"),
        (lambda t: first_texture(t).update(width=16), "must be 684 bytes"),
        (lambda t: t["textures"].popitem(), "is not in the model"),
        (lambda t: t["materials"][0].update(base_color_texture=None), "no primitive uses it"),
        (lambda t: t["materials"][0].update(alpha_mode="blend"), "prepared for another use"),
        (lambda t: t["materials"][0].update(roughness=2), r"materials\[0\]: roughness"),
        (lambda t: t["materials"][0].update(lustre=1), r"materials\[0\].lustre"),
    ],
)
def test_broken_structure_is_caught_under_new_hashes(manifest, change, complaint):
    load_model(rehashed(manifest, lambda tree: None))
    with pytest.raises(tx.TexelierError, match=complaint):
        load_model(rehashed(manifest, change))


@pytest.mark.parametrize(
    ("entry", "start", "word", "complaint"),
    [
        (first_primitive, 128, np.uint32(4), "index outside"),
        (first_primitive, 0, np.float32("nan"), "not all finite"),
        (first_primitive, 48, np.float32(3), "unit length"),
        (first_texture, 0, np.uint32(0), "alpha is not all 255"),
        (first_texture, 0, np.uint32(0xFF000000), "its id is not the hash"),
    ],
)
def test_broken_blobs_are_caught_under_new_hashes(manifest, entry, start, word, complaint):
    def change(tree):
        content = bytearray((manifest.parent / "blobs" / f"{entry(tree)['blob']}.bin").read_bytes())
        content[start : start + 4] = word.tobytes()
        entry(tree)["blob"] = hashlib.sha256(content).hexdigest()
        (manifest.parent / "blobs" / f"{entry(tree)['blob']}.bin").write_bytes(content)

    with pytest.raises(tx.TexelierError, match=complaint):
        load_model(rehashed(manifest, change))


def test_limits_hold_before_any_blob_is_read(manifest):
    (manifest.parent / "blobs").rename(manifest.parent / "gone")
    with pytest.raises(tx.TexelierError, match="'model_bytes'"):
        load_model(manifest, limits=Limits(model_bytes=100))
