import sys

import numpy as np
import pytest

import texelier as tx
from tests.support.images import need_basis, patched, psnr, waves
from tests.support.ktx2 import ktx2_parts
from texelier.assets import Loader

pytestmark = pytest.mark.parametrize("codec", ["uastc", "etc1s"])


@pytest.fixture(autouse=True)
def basis():
    need_basis()


@pytest.mark.parametrize("role", ["color", "data", "normal"])
@pytest.mark.parametrize("channels", [3, 4])
def test_round_trip_keeps_our_own_mips_and_meaning(codec, role, channels):
    levels = [waves(32, 16, channels), 255 - waves(16, 8, channels)]
    content = tx.encode(tx.Texture.from_levels(levels, role, "clamp"), "ktx2", codec=codec)
    loaded, file = tx.load(content), ktx2_parts(content)
    assert (loaded.role, loaded.wrap) == (role, "clamp")
    for ours, source in zip(loaded.levels, levels, strict=True):
        assert psnr(ours[..., :channels], source) > {"uastc": 40, "etc1s": 30}[codec]
    # What glTF's KHR_texture_basisu asks of the model, the primaries and the transfer function.
    model, scheme = {"uastc": (166, 2), "etc1s": (163, 1)}[codec]
    assert list(file.descriptor[12:15]) == [model, *([1, 2] if role == "color" else [0, 1])]
    assert (file.vk_format, file.scheme) == (0, scheme)


def test_older_files_give_no_block_length(codec):
    content = tx.encode(tx.Texture(waves()), "ktx2", codec=codec)
    older = patched(content, ktx2_parts(content).descriptor_start + 20, "H", 0)
    assert np.array_equal(tx.load(older), tx.load(content))


def test_each_device_gets_its_own_transcoding(tmp_path, codec):
    tx.save(tx.Texture(waves()), tmp_path / "a.ktx2", codec=codec)
    loader = Loader(tmp_path)
    for formats in ["bc3", "bc7"], ["etc2rgba", "astc4x4"], ["etc2rgba"], ["bc3"], [None]:
        texture = loader.for_device(formats=filter(None, formats)).load("a.ktx2")
        assert texture.compressed == formats[-1]
        assert psnr(tx.decompress(texture), waves()) > 30


def test_part_blocks_are_refused_as_gltf_forbids_them(codec):
    with pytest.raises(tx.TexelierError, match=f"{codec} needs a size of whole 4×4 blocks"):
        tx.encode(tx.Texture(waves(30, 30)), "ktx2", codec=codec)


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch, cli, tmp_path, codec):
    path = tmp_path / "a.ktx2"
    tx.save(tx.Texture(waves()), path, codec=codec)
    monkeypatch.setitem(sys.modules, "alktx2", None)
    monkeypatch.setitem(sys.modules, "opengl_basisu", None)
    for work in lambda: tx.load(path), lambda: tx.encode(tx.Texture(waves()), "ktx2", codec=codec):
        with pytest.raises(tx.TexelierError, match=r'pip install "\.\[basis\]"'):
            work()
    assert codec in cli("inspect", path)[1]
