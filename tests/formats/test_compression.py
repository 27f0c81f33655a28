import astc_encoder as astc
import numpy as np
import pytest

import texelier as tx
from tests.support.images import noise, psnr, waves, worst_difference
from tests.support.needs import need_module
from texelier.texture.codecs import ASTC_BLOCKS, CODECS

imagecodecs = need_module("imagecodecs")

ASTC = [f"astc{wide}x{high}" for wide, high in ASTC_BLOCKS]
COLOR_CODECS = ["bc1", "bc3", "bc7", "etc2", "etc2rgba", *ASTC]
LEAST_PSNR = {
    "bc1": 36,
    "bc3": 36,
    "bc4": 48,
    "bc5": 48,
    "bc7": 44,
    "etc2": 36,
    "etc2rgba": 36,
    "r11": 46,
    "rg11": 46,
}


def astc_encoders_own(texture, wide, high):
    """Each level from one call of the encoder, which pads part blocks by itself."""
    profile = astc.ASTCProfile.LDR_SRGB if texture.role == "color" else astc.ASTCProfile.LDR
    context = astc.ASTCContext(astc.ASTCConfig(profile, wide, high, quality=astc.ASTCQualityPreset.FAST))
    images = [
        astc.ASTCImage(astc.ASTCType.U8, *level.shape[1::-1], 1, level.tobytes()) for level in texture.levels
    ]
    return [context.compress(image, astc.ASTCSwizzle()) for image in images]


def round_trip(pixels, codec, role="color", **options):
    return np.asarray(tx.decompress(tx.compress(tx.Texture(pixels, role), codec, **options)))


@pytest.mark.parametrize(
    ("codec", "role"),
    [*((name, "color") for name in COLOR_CODECS), *((name, "data") for name in [*LEAST_PSNR, *ASTC])],
)
def test_every_level_comes_back_close(codec, role):
    (wide, high), channels = CODECS[codec].block, CODECS[codec].channels
    texture = tx.Texture(waves(wide * 5, high * 3, channels), role, "clamp").with_mips()
    packed = tx.compress(texture, codec, "fast" if codec in ASTC else "default")
    assert (packed.compressed, packed.role, packed.wrap) == (codec, role, "clamp")
    levels = [level[..., :channels] for level in tx.decompress(packed).levels]
    assert psnr(levels[0], texture.levels[0]) > LEAST_PSNR.get(codec, 35 if wide * high < 100 else 30)
    # Small levels are padded to whole blocks, and are garbage if that goes wrong.
    if codec in ASTC:
        assert [level.tobytes() for level in packed.levels] == astc_encoders_own(texture, wide, high)
    else:
        assert min(psnr(*pair) for pair in zip(levels, texture.levels, strict=True)) > 25


def test_small_mips_take_whole_blocks():
    packed = tx.compress(tx.Texture(waves(60, 36)).with_mips(), "bc7")
    assert [len(level) for level in packed.levels] == [2160, 640, 192, 32, 16, 16]


@pytest.mark.parametrize("codec", ["bc1", "bc5", "bc6h", "bc7", "etc2", "r11", "astc6x6"])
def test_bands_and_threads_leave_no_trace(codec):
    size = (
        (120, 132) if codec in ("bc6h", "astc6x6") else (1200, 480) if codec in ("bc1", "bc5") else (300, 444)
    )
    pixels = noise((*size, 3)) // 32 + waves(*size[::-1], 3)
    whole = tx.compress(tx.Texture(pixels, "data"), codec, "fast", threads=4).levels[0].tobytes()
    strips = [tx.Texture(strip, "data") for strip in np.split(pixels, len(pixels) // 60)]
    assert whole == b"".join(tx.compress(strip, codec, "fast", threads=1).levels[0] for strip in strips)


@pytest.mark.parametrize("codec", ["bc7", "bc6h", "astc6x6"])
def test_best_beats_fast(codec):
    pixels = noise((24, 24, 3)) // 8 + waves(24, 24, 3) // 2
    if codec == "bc6h":
        pixels = pixels / np.float32(255)
    fast, best = (psnr(round_trip(pixels, codec, quality=q)[..., :3], pixels) for q in ("fast", "best"))
    assert best > fast


def test_bc6h_keeps_light_above_one_as_another_decoder_reads_it():
    light = waves(32, 16, 3) * np.float32(0.2)
    packed = tx.compress(tx.Texture(light))
    assert packed.compressed == "bc6h"
    theirs = imagecodecs.bcn_decode(packed.levels[0].tobytes(), 6, shape=(16, 32, 3))
    assert np.array_equal(np.asarray(tx.decompress(packed))[..., :3], theirs)
    assert np.abs(theirs / light - 1).mean() < 0.02


@pytest.mark.parametrize(("value", "kept"), [(-1, 0), (-0.0, 0), (np.nan, 0), (1e9, 65504), (np.inf, 65504)])
def test_bc6h_clamps_what_it_cannot_hold(value, kept):
    light = round_trip(np.full((4, 4, 3), value, np.float32), "bc6h")[..., :3]
    assert light.astype(float) == pytest.approx(kept, rel=0.01)


@pytest.mark.parametrize("codec", ["bc5", "rg11", "bc7", "astc4x4", "astc8x8", "etc2"])
@pytest.mark.parametrize("channels", [2, 3])
@pytest.mark.parametrize("normal", [(128, 128, 255), (128, 218, 218)])
def test_normals_keep_all_three_axes(codec, channels, normal):
    pixels = round_trip(np.full((8, 8, channels), normal[:channels], np.uint8), codec, "normal")
    ours, wanted = pixels[..., :3] / 127.5 - 1, np.array(normal) / 127.5 - 1
    cosines = ours @ wanted / np.linalg.norm(ours, axis=-1) / np.linalg.norm(wanted)
    assert cosines.min() > np.cos(np.radians(1))


@pytest.mark.parametrize("alpha", [255, 90])
def test_flat_etc2_blocks_are_as_near_as_five_bits_allow(alpha):
    colors = np.vstack([noise((4, 256, 3)), np.arange(256, dtype=np.uint8).repeat(3).reshape(1, 256, 3)])
    pixels = np.dstack([colors, np.full((5, 256), alpha, np.uint8)]).repeat(4, 0).repeat(4, 1)
    result = round_trip(pixels, "etc2")
    assert worst_difference(result, pixels) <= 4
    assert worst_difference(result[-4:], pixels[-4:]) == 0  # Every grey is within reach.


@pytest.mark.parametrize("codec", ["bc1", "bc3", "bc7", "etc2rgba", "astc4x4"])
@pytest.mark.parametrize("quality", ["fast", "default", "best"])
def test_opaque_stays_exactly_opaque(codec, quality):
    pixels = np.vstack([noise((8, 16, 3)), waves(16, 8, 3)])
    assert round_trip(pixels, codec, quality=quality)[..., 3].min() == 255


@pytest.mark.parametrize(
    ("channels", "role", "name", "codec"),
    [
        *((4, "color", "auto", "bc7"), (3, "normal", "auto", "bc5"), (1, "data", "auto", "bc4")),
        *(
            (3, "color", "etc2", "etc2"),
            (4, "color", "ETC2", "etc2rgba"),
            (3, "color", "ASTC-8x8", "astc8x8"),
        ),
    ],
)
def test_what_a_codec_name_means(channels, role, name, codec):
    assert tx.compress(tx.Texture(waves(8, 8, channels), role), name).compressed == codec


def test_dropping_alpha_is_announced():
    with pytest.warns(UserWarning, match="bc1 has no alpha"):
        assert tx.compress(tx.Texture(waves()), "bc1").alpha == "opaque"


def test_a_base_of_part_blocks_is_refused_with_the_nearest_sizes():
    with pytest.raises(tx.TexelierError, match="not 250×250; resize to 248×248 or 252×252"):
        tx.compress(tx.Texture(waves(250, 250)), "bc7")
    with pytest.raises(tx.TexelierError, match="whole 6×6 blocks"):
        tx.compress(tx.Texture(waves(32, 32)), "astc6x6")


def test_compressing_twice():
    plain = tx.Texture(waves())
    packed = tx.compress(plain, "bc7")
    assert tx.decompress(plain) is plain
    assert tx.compress(packed, "bc7") is packed
    with pytest.raises(tx.TexelierError, match="already bc7"):
        tx.compress(packed, "etc2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texture": waves()}, "expected a Texture"),
        ({"codec": "uastc"}, "only in files"),
        ({"codec": "bc2"}, "read but not written"),
        ({"quality": "slow"}, "unknown quality"),
        ({"threads": 0}, "threads"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(tx.TexelierError, match=message):
        tx.compress(**{"texture": tx.Texture(waves())} | arguments)
