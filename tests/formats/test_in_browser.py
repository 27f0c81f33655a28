"""KTX2 files against three.js and the GPU decoders in Chromium."""

import base64
import shutil
import uuid
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.browser import three_page
from tests.support.images import (
    QUADRANT_COLORS,
    corpus_files,
    need_basis,
    noise,
    quadrants,
    waves,
    worst_difference,
)
from texelier.texture.codecs import CODECS


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    """Call a function of judge.js on a file's bytes."""
    folder = tmp_path_factory.mktemp("served")
    shutil.copy(Path(__file__).with_name("judge.js"), folder)
    with three_page(folder) as page:

        def call(function, content, *arguments):
            name = f"{uuid.uuid4().hex}.ktx2"
            (folder / name).write_bytes(content)
            script = "async ([name, ...rest]) => (await import('/judge.js'))[name](...rest)"
            return page.evaluate(script, [function, f"/{name}", *arguments])

        yield call


def decoded_levels(report):
    dtype = {70: np.uint16, 97: np.float16, 109: np.float32}.get(report["vkFormat"], np.uint8)
    for index, text in enumerate(report["levels"]):
        size = max(1, report["height"] >> index), max(1, report["width"] >> index)
        yield np.frombuffer(base64.b64decode(text), dtype).reshape(*size, -1)


def as_gpu_samples(pixels):
    """Missing channels read as 0, 0, 0, 1."""
    full = 1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
    missing = np.array([0, 0, 0, full][pixels.shape[2] :], pixels.dtype)
    return np.dstack([pixels, np.broadcast_to(missing, (*pixels.shape[:2], len(missing)))])


def allowance(codec):
    """BC7, ETC2 and plain data decode exactly. The others leave rounding to the decoder."""
    if codec in ("bc1", "bc1a", "bc2", "bc3", "bc4", "bc5", "r11", "rg11") or str(codec).startswith("astc"):
        return 1
    return 0


@pytest.mark.parametrize("path", corpus_files("ktx2"))
def test_corpus_decodes_to_what_the_browser_reads(judge, path):
    report = judge("decode", path.read_bytes())
    if report["levels"] is None:
        assert tx.load(path).kind.endswith("array")
        return
    if report["vkFormat"] == 0:
        need_basis()
    texture = tx.load(path.read_bytes())
    for ours, theirs in zip(tx.decompress(texture).levels, decoded_levels(report), strict=True):
        samples = as_gpu_samples(theirs)
        sources = np.dstack([samples, as_gpu_samples(theirs[..., :0])[..., 2:]])
        expected = sources[..., ["rgba01".index(name) for name in report["keys"].get("KTXswizzle", "rgba")]]
        if report["keys"].get("KTXorientation") == "ru":
            expected = expected[::-1]
        assert worst_difference(as_gpu_samples(ours), expected) <= allowance(texture.compressed)


@pytest.mark.parametrize("codec", [name for name in CODECS if name != "bc6h"])
def test_decompress_agrees_with_the_gpu(judge, codec):
    width, height = (side * 12 for side in CODECS[codec].block)
    if CODECS[codec].family == "astc":  # Most random ASTC blocks are illegal.
        texture = tx.compress(
            tx.Texture(waves(width, height) + noise((height, width, 4)) // 16, "data"), codec, "fast"
        )
    else:
        blocks = noise(tx.level_bytes(codec, width, height))
        if codec == "bc7":
            blocks[::16] |= 0x80  # A first byte of 0 is reserved.
        texture = tx.Texture.from_blocks([blocks], codec, width, height, "data")
    (theirs,) = decoded_levels(judge("decode", tx.encode(texture, "ktx2")))
    assert worst_difference(as_gpu_samples(np.asarray(tx.decompress(texture))), theirs) <= allowance(codec)


@pytest.mark.parametrize(
    ("codec", "zstd", "alpha"),
    [
        *(("bc7", False, 255), ("bc7", True, 100), ("astc4x4", False, 255), ("astc6x6", True, 100)),
        *(("etc2", False, 255), ("etc2", True, 100), ("bc1", False, 255), ("bc3", False, 100)),
        *(("uastc", False, 100), ("etc1s", False, 255), (None, True, 100)),
    ],
)
def test_three_draws_our_files_in_the_right_colours(judge, codec, zstd, alpha):
    if codec in ("uastc", "etc1s"):
        need_basis()
    texture = tx.Texture(np.dstack([quadrants(48), np.full((48, 48), alpha, np.uint8)])).with_mips()
    content = tx.encode(texture, "ktx2", codec=codec, zstd=zstd)
    expected = np.dstack([QUADRANT_COLORS, np.full((2, 2), alpha)])
    for side in 48, 24:  # The smaller picture is drawn from level 1.
        report = judge("draw", content, side)
        picture = np.frombuffer(base64.b64decode(report.pop("pixels")), np.uint8).reshape(side, side, 4)
        assert report == {"colorSpace": "srgb", "levels": 6, "compressed": codec is not None}
        # Reading sRGB as linear would be off by 30 or more.
        middles = picture[side // 4 :: side // 2, side // 4 :: side // 2]
        assert worst_difference(middles, expected) <= (5 if codec in ("etc2", "etc1s", "bc1", "bc3") else 2)


def test_three_takes_data_as_stored(judge):
    content = tx.encode(tx.Texture(quadrants(48), "data"), "ktx2", codec="bc7")
    report = judge("draw", content, 48)
    picture = np.frombuffer(base64.b64decode(report["pixels"]), np.uint8).reshape(48, 48, 4)
    assert report["colorSpace"] == ""
    assert picture[36, 36, :3] == pytest.approx(188, abs=1)  # Linear 128 on an sRGB canvas.
