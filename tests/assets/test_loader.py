import json

import numpy as np
import pytest

import texelier as tx
from tests.support.images import psnr, waves
from texelier.assets import Loader, Variant, save_variants
from texelier.texture.codecs import ranked_formats

LISTED = [
    Variant("plain"),
    Variant("plain-again"),
    Variant("plain@2", density=2),
    Variant("plain@3", density=3),
    Variant("bc1", "bc1"),
    Variant("etc2", "ETC2"),
    Variant("astc@2", "astc4x4", 2),
    Variant("bc7", "bc7"),
    Variant("bc7@2", "bc7", 2),
]


@pytest.fixture
def terrain(tmp_path):
    """A folder with the variants of terrain.png."""
    save_variants(tx.Texture(waves(16, 8), wrap="clamp", alpha="mask", cutoff=0.4), tmp_path / "terrain.png")
    return tmp_path


@pytest.mark.parametrize(
    ("formats", "density", "chosen"),
    [
        ([], 1, "plain"),
        ([], 2.5, "plain@2"),
        ([], 3, "plain@3"),
        (["etc2"], 3, "etc2"),
        (["etc2", "astc4x4"], 1, "etc2"),
        (["etc2", "astc4x4"], 2, "astc@2"),
        (["bc1", "etc2"], 1, "etc2"),
        (["bc1", "etc2", "astc4x4", "bc7"], 1.5, "bc7"),
        (["bc7", "astc4x4", "etc2", "bc1"], 3, "bc7@2"),
    ],
)
def test_choice_is_by_format_then_density_then_position(tmp_path, formats, density, chosen):
    loader = Loader(tmp_path, formats=formats, density=density)
    loader.register("a.png", LISTED)
    assert loader.resolve("./a.png") == tmp_path / chosen


def test_with_no_variant_left_the_name_is_loaded_as_given(tmp_path):
    loader = Loader(tmp_path)
    loader.register("a.png", LISTED[2:])
    assert [loader.resolve(name) for name in ("a.png", "b.png")] == [tmp_path / "a.png", tmp_path / "b.png"]
    with pytest.raises(tx.TexelierError, match=r"a\.png: No such file"):
        loader.load("a.png")


@pytest.mark.parametrize(
    ("families", "codec"),
    [("bc astc etc2", "bc7"), ("etc2 astc", "astc4x4"), ("etc2", "etc2rgba"), ("", None)],
)
def test_one_name_gives_each_device_the_same_picture_and_meaning(terrain, families, codec):
    formats = ranked_formats(f"texture-compression-{family}" for family in families.split())
    texture = Loader(terrain, formats=formats).load("terrain.png")
    assert (texture.compressed, texture.wrap, texture.alpha, texture.cutoff) == (codec, "clamp", "mask", 0.4)
    assert psnr(tx.decompress(texture), waves(16, 8)) > 35


def test_premultiply_and_mips_pass_over_compressed_data(terrain):
    plain, packed = (
        Loader(terrain, formats=formats).load("terrain.png", premultiply=True, mips=True)
        for formats in ([], ["bc7"])
    )
    assert (plain.alpha, len(plain.levels)) == ("premultiplied", 5)
    assert (packed.alpha, len(packed.levels)) == ("mask", 1)


def test_a_premultiplied_png_is_not_multiplied_again(tmp_path):
    texture = tx.Texture(waves(8, 8)).premultiplied()
    save_variants(texture, tmp_path / "a.png")
    assert np.array_equal(Loader(tmp_path).load("a.png", premultiply=True), texture)


def test_devices_share_an_entry_only_for_the_same_file(terrain):
    desktop = Loader(terrain, formats=["bc7"])
    first = desktop.load("terrain.png")
    assert desktop.for_device(formats=["astc4x4"]).load("terrain.png").compressed == "astc4x4"
    assert desktop.for_device(formats=["bc7", "astc4x4"], density=2).load("terrain.png") is first
    assert desktop.load("terrain.bc7.ktx2", wrap="clamp", role="color", alpha="mask", cutoff=0.4) is first


def test_one_image_in_two_roles_is_two_textures(terrain):
    loader = Loader(terrain)
    assert [loader.load("terrain.png", role).role for role in ("color", "data", None)] == [
        "color",
        "data",
        "color",
    ]


def test_the_name_asked_for_gives_the_role(tmp_path):
    tx.save(tx.Texture(waves()), tmp_path / "3f9a.png")
    loader = Loader(tmp_path)
    loader.register("wall_normal.png", ["3f9a.png"])
    assert [loader.load(name).role for name in ("wall_normal.png", "3f9a.png")] == ["normal", "color"]


def test_a_changed_file_is_read_again(tmp_path):
    loader = Loader(tmp_path)
    for width in 4, 8:
        tx.save(tx.Texture(waves(width, 4)), tmp_path / "a.png")
        assert loader.load("a.png").width == width
    before = loader.load("a.png")
    loader.clear()
    assert loader.load("a.png") is not before


def manifest(**variant):
    return json.dumps({"version": 1, "textures": {"a.png": {"variants": [{"file": "b.png"} | variant]}}})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "ui").mkdir()
    (tmp_path / "ui/all.json").write_text(manifest(file="big\\é.png", format="BC7") + "\r\n", encoding)
    loader = Loader(tmp_path, formats=["bc7"])
    loader.add_manifest("ui/all.json")
    assert loader.resolve("ui/a.png") == tmp_path / "ui/big/é.png"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "must be an object"),
        ('{"version": 2, "textures": {}}', "version"),
        (manifest(format="bc9"), r"variants\[0\].format: unknown codec"),
        (manifest(density=0), r"variants\[0\].density"),
        (manifest(dencity=2), r"variants\[0\].dencity"),
        (manifest(file="../b.png"), "inside the manifest's folder"),
        (manifest(file="/b.png"), "inside the manifest's folder"),
        (manifest(file="C:\\b.png"), "inside the manifest's folder"),
    ],
    ids=lambda text: text[-30:],
)
def test_bad_manifests(tmp_path, text, message):
    (tmp_path / "a.variants.json").write_text(text)
    with pytest.raises(tx.TexelierError, match=rf"a\.variants\.json: .*{message}"):
        Loader(tmp_path).load("a.png")


@pytest.mark.parametrize("device", [{"formats": "bc7"}, {"formats": ["bc9"]}, {"density": 0}])
def test_bad_devices(device):
    with pytest.raises(tx.TexelierError):
        Loader(**device)
