import json
import struct
import warnings
from importlib.util import find_spec

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import POSITIONS, Builder, Written, only_part, png, textured, validator_errors
from tests.support.images import corpus_file, noise, pillow_bytes, psnr, waves, worst_difference
from tests.support.needs import need
from texelier.assets.model import import_model, optimize_model

pytestmark = pytest.mark.filterwarnings("ignore:.*imported without")

PHOTO = waves(64, 48, 3) + noise((48, 64, 3)) % 3
CUT_OUT = np.dstack([PHOTO[::-1], np.tile(np.repeat(np.uint8([0, 255]), 32), (48, 1))])
FINISH, BUMPS = PHOTO[:, ::-1], noise((48, 64, 3)) % 24 + np.uint8([116, 116, 230])


@pytest.fixture
def shrunk(tmp_path):
    def run(model, **options):
        report = optimize_model(model.glb(), tmp_path / "out.glb", **options)
        return Written((tmp_path / "out.glb").read_bytes()), report

    return run


def every_role():
    model = Builder()
    photo, finish, bumps, cut_out = (model.texture(png(pixels)) for pixels in (PHOTO, FINISH, BUMPS, CUT_OUT))
    model.quad(model.material(photo, finish, normalTexture=bumps))
    model.quad(model.material(cut_out, alphaMode="MASK"))
    return model


def base(tree, material=0):
    return tree["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"]


def slots(tree):
    solid = tree["materials"][0]
    finish = solid["pbrMetallicRoughness"]["metallicRoughnessTexture"]
    return base(tree), base(tree, 1), finish, solid["normalTexture"]


@pytest.mark.parametrize(
    ("format", "kinds", "extensions"),
    [
        ("auto", "jpeg png png png", None),
        ("png", "png png png png", None),
        ("jpeg", "jpeg png jpeg jpeg", None),
        ("webp", "webp webp webp webp", ["EXT_texture_webp"]),
    ],
)
def test_each_image_is_coded_by_its_role(shrunk, tmp_path, format, kinds, extensions):
    result, report = shrunk(every_role(), format=format)
    assert [result.image_of(info)["mimeType"][6:] for info in slots(result)] == kinds.split()
    assert result.get("extensionsUsed") == result.get("extensionsRequired") == extensions
    photo, cut_out, finish, bumps = map(result.pixels_of, slots(result))
    assert psnr(photo[..., :3], PHOTO) > 38 and np.array_equal(cut_out[..., 3], CUT_OUT[..., 3])
    for numbers, source in ((finish, FINISH), (bumps, BUMPS)):
        assert (
            psnr(numbers[..., :3], source) > 40
            if format == "jpeg"
            else np.array_equal(numbers[..., :3], source)
        )
    assert report["after"]["file_bytes"] == (tmp_path / "out.glb").stat().st_size
    assert report["before"]["file_bytes"] == len(every_role().glb())
    assert validator_errors(tmp_path / "out.glb") == []


def test_basis_has_whole_blocks_mips_and_the_colour_space_of_its_role(shrunk, tmp_path):
    need(find_spec("alktx2"), "needs Basis: pip install '.[basis]'")
    result, report = shrunk(every_role(), format="basis", max_size=42)
    assert result["extensionsRequired"] == ["KHR_texture_basisu"]
    assert all(list(texture) == ["extensions"] for texture in result["textures"])
    # The colour model (ETC1S or UASTC), primaries and transfer function that the extension demands.
    for info, expected in zip(slots(result), [(163, 1, 2)] * 2 + [(166, 0, 1)] * 2, strict=True):
        content = result.file_of(info)
        vk_format, width, height, levels, descriptor = struct.unpack_from("<I4xII12xI4xI", content, 12)
        assert (vk_format, width, height, levels) == (0, 40, 32, 6)
        assert tuple(content[descriptor + 12 :][:3]) == expected
    assert report["after"]["gpu_bytes"] == 4 * 16 * (80 + 20 + 6 + 2 + 1 + 1)
    assert validator_errors(tmp_path / "out.glb") == []

    optimize_model(tmp_path / "out.glb", tmp_path / "back.glb", format="png")
    back = Written((tmp_path / "back.glb").read_bytes())
    assert "extensionsUsed" not in back and "extensionsRequired" not in back
    assert psnr(back.pixels_of(base(back))[..., :3], tx.resize(tx.Texture(PHOTO), (40, 32))) > 28


def test_duplicates_go_and_their_bytes_with_them(shrunk):
    model = textured(png(PHOTO))
    model.quad(model.material(model.texture(png(PHOTO), wrapS=33071)))
    model.texture(png(PHOTO))
    result, report = shrunk(model, format="keep")
    assert len(result["images"]) == 1 and len(result["bufferViews"]) == len(model["bufferViews"]) - 2
    assert result["textures"] == [{"source": 0}, {"sampler": 0, "source": 0}, {"source": 0}]
    assert result.file_of(base(result, 1)) == png(PHOTO) and len(result.binary) < len(png(PHOTO)) + 400
    chain = 4 * (64 * 48 + 32 * 24 + 16 * 12 + 8 * 6 + 4 * 3 + 2 + 1)
    assert (report["before"]["gpu_bytes"], report["after"]["gpu_bytes"]) == (2 * chain, chain)


def test_one_image_in_two_roles_is_filtered_for_each(shrunk):
    model = Builder()
    info = model.texture(png(np.tile([0, 255], (8, 8))))
    model.quad(model.material(info, occlusionTexture=info))
    result, _ = shrunk(model, format="png", max_size=4)
    colour, data = (
        result.pixels_of(base(result)),
        result.pixels_of(result["materials"][0]["occlusionTexture"]),
    )
    assert colour.shape == data.shape == (2, 4, 4)
    assert abs(colour[..., 0] - 188.0).max() <= 1 and abs(data[..., 0] - 128.0).max() <= 1
    assert len(shrunk(model, format="keep")[0]["textures"]) == 1


def test_a_smaller_mask_keeps_its_coverage(shrunk):
    result, _ = shrunk(textured(png(noise((64, 64, 4))), alphaMode="MASK", alphaCutoff=0.7), max_size=16)
    assert np.mean(result.pixels_of(base(result))[..., 3] >= 0.7 * 255) == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize("format", ["auto", "jpeg", "webp"])
def test_channels_under_clear_alpha_survive_where_they_are_read(shrunk, format):
    model = Builder()
    shared, specular = model.texture(png(CUT_OUT)), model.texture(png(CUT_OUT[::-1]))
    model.quad(model.material(shared, extensions={"KHR_materials_specular": {"specularTexture": specular}}))
    model.quad(model.material(shared, alphaMode="BLEND"))
    result, _ = shrunk(model, format=format)
    assert np.array_equal(result.pixels_of(shared), CUT_OUT)
    assert np.array_equal(result.pixels_of(specular), CUT_OUT[::-1])


def test_a_jpeg_that_fits_is_not_coded_again(shrunk):
    content = pillow_bytes(PHOTO, "JPEG", progressive=True)
    for format in ("auto", "jpeg"):
        result, _ = shrunk(textured(content, "image/jpeg"), format=format, max_size=64)
        assert result.file_of(base(result)) == content


def test_fallback_images_stay_until_one_format_is_chosen(shrunk):
    model = textured(png(PHOTO))
    webp = model.image(pillow_bytes(PHOTO, "WEBP"), "image/webp")
    model["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": webp}}
    model.uses("EXT_texture_webp")
    result, _ = shrunk(model, max_size=32)
    assert result["textures"] == model["textures"] and "extensionsRequired" not in result
    assert [image["mimeType"] for image in result["images"]] == ["image/jpeg", "image/webp"]
    result, _ = shrunk(model, format="png")
    assert result["textures"] == [{"source": 0}] and len(result["images"]) == 1


def test_extras_and_unknown_extensions_survive_with_all_that_they_name(shrunk):
    model = textured(png(PHOTO), extras={"bufferView": 2, "scale": 1.0, "note": "é\n"})
    model.quad(model.material(model.texture(png(PHOTO))))
    toon = model.texture(png(FINISH))
    model["materials"][1]["extensions"] = {"ACME_toon": {"shadeTexture": toon}}
    secret = {"payload": model.view(b"hidden"), "pictures": [model.image(b"not an image", "image/x-acme")]}
    model.update(extensions={"ACME_data": secret}, extras=[1, None], mystery={"a": 1})
    model.uses("ACME_data", "ACME_toon", required=True)
    with pytest.warns(UserWarning, match="unknown extension"):
        result, _ = shrunk(model, max_size=16)
    untouched = model.keys() - {"images", "textures", "bufferViews", "buffers", "accessors"}
    assert all(json.dumps(result[key]) == json.dumps(model[key]) for key in untouched)
    assert result.view(secret["payload"]) == b"hidden" and result.file_of(toon) == png(FINISH)
    assert result.view(result["images"][secret["pictures"][0]]["bufferView"]) == b"not an image"
    assert result.image_of(base(result)) is result.image_of(base(result, 1))
    assert result.pixels_of(base(result)).shape == (12, 16, 4)


def test_an_extensions_own_chunk_survives(tmp_path):
    chunk, content = struct.pack("<I4s4s", 4, b"ACME", b"data"), textured().glb()
    longer = content[:8] + struct.pack("<I", len(content) + len(chunk)) + content[12:] + chunk
    optimize_model(longer, tmp_path / "out.glb")
    assert (tmp_path / "out.glb").read_bytes().endswith(chunk)
    assert validator_errors(tmp_path / "out.glb") == []


def test_compressed_geometry_is_carried_over(shrunk):
    model = textured(png(PHOTO))
    packed = dict(model["bufferViews"][model.view(b"meshopt bytes")])
    model["bufferViews"][-1] = {
        "buffer": 1,
        "byteLength": 99,
        "extensions": {"EXT_meshopt_compression": packed},
    }
    draco = {"bufferView": model.view(b"draco bytes")}
    model["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": draco}
    model["buffers"].append({"byteLength": 99, "extensions": {"EXT_meshopt_compression": {"fallback": True}}})
    result, _ = shrunk(model)
    view = result["bufferViews"][-2]
    assert result["buffers"][view["buffer"]] == model["buffers"][1]
    assert (
        result.binary[view["extensions"]["EXT_meshopt_compression"]["byteOffset"] :][:13] == b"meshopt bytes"
    )
    assert result.view(draco["bufferView"]) == b"draco bytes"


def test_a_skinned_and_animated_model_keeps_every_accessor(tmp_path):
    source = corpus_file("glb/Fox.glb")
    optimize_model(source, tmp_path / "fox.glb", max_size=128)
    before, after = Written(source.read_bytes()), Written((tmp_path / "fox.glb").read_bytes())
    assert all(after[key] == before[key] for key in before.keys() - {"images", "bufferViews", "buffers"})
    assert all(
        after.view(item["bufferView"]) == before.view(item["bufferView"]) for item in after["accessors"]
    )


def test_writing_over_the_source_and_to_a_gltf(tmp_path):
    path = textured(png(PHOTO)).save(tmp_path / "my model.glb")
    optimize_model(path, path, max_size=32, format="png")
    optimize_model(path, path.with_suffix(".gltf"), format="keep")
    model = import_model(path.with_suffix(".gltf"))
    (texture,) = model.textures.values()
    assert worst_difference(texture.levels[0][..., :3], tx.resize(tx.Texture(PHOTO), (32, 24))) == 0
    assert np.array_equal(only_part(model).mesh.positions, POSITIONS)
    assert validator_errors(path, path.with_suffix(".gltf")) == []


def test_the_corpus_shrinks_to_valid_files(tmp_path):
    sources, outputs = sorted(corpus_file("glb").rglob("*.gl*")), []
    for number, source in enumerate(sources):
        outputs.append(tmp_path / f"{source.stem}.glb")
        with warnings.catch_warnings(action="error"):
            optimize_model(source, outputs[-1], max_size=64, format=("auto", "webp")[number % 2])
        assert (
            max((max(t.width, t.height) for t in import_model(outputs[-1]).textures.values()), default=0)
            <= 64
        )
    # One model has an error in its mesh, and meshes are carried over as they are.
    assert validator_errors(*outputs) == validator_errors(corpus_file("glb/ClearCoatTest/ClearCoatTest.gltf"))


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("out.png", {}, ".glb or .gltf"),
        ("out.glb", {"max_size": 0}, "from 1 up"),
        ("out.glb", {"codec": "bc7"}, "unknown glTF codec 'bc7'"),
        ("out.glb", {"codec": "uastc", "format": "png"}, "is for the format basis"),
    ],
)
def test_bad_options_write_nothing(tmp_path, name, options, complaint):
    with pytest.raises(tx.TexelierError, match=complaint):
        optimize_model(textured().glb(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
