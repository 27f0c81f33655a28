import json

import pytest

from tests.support.gltf import Builder, png, textured
from tests.support.images import noise
from texelier.assets.model import load_model


@pytest.fixture
def crate(tmp_path):
    model = Builder()
    info = model.texture(png(noise((32, 32, 3))))
    model["images"][0]["name"] = "planks"
    model.quad(model.material(info, info, occlusionTexture=info, name="wood"))
    model.quad(model.material(model.texture(png(noise((32, 32, 3)))), name="lid"))
    return model.save(tmp_path / "My Crate.GLB")


def test_import_writes_a_manifest_for_each_model(cli, crate, tmp_path):
    other = textured().save(tmp_path / "sign.glb")
    status, out, err = cli("model", "import", crate, other, "-o", tmp_path / "out", "--strict", "--json")
    assert (status, err) == (0, "")
    assert [len(load_model(report["manifest"]).textures) for report in json.loads(out)] == [2, 1]
    assert (
        "My Crate.model.json  triangles: 4  textures: 2" in cli("model", "import", crate, "-o", tmp_path)[1]
    )


def test_inspect_lists_textures_uses_and_gpu_bytes_of_a_file_or_an_imported_folder(cli, crate, tmp_path):
    cli("model", "import", crate, "-o", tmp_path / "out")
    for source in (crate, tmp_path / "out", tmp_path / "out/My Crate.model.json"):
        report = json.loads(cli("inspect", source, "--json")[1])
        uses = {item["role"]: [tuple(use.values()) for use in item["uses"]] for item in report["textures"]}
        assert uses == {
            "color": [("wood", "base_color"), ("lid", "base_color")],
            "data": [("wood", "metallic_roughness"), ("wood", "occlusion")],
        }
        assert report["gpu_bytes"] == 2 * 4 * (1024 + 256 + 64 + 16 + 4 + 1)
    text = cli("inspect", crate)[1]
    assert "'planks': 32×32 opaque color, 5,460 GPU bytes\n    base color of 'wood', 'lid'" in text


def test_optimize_reports_bytes_before_and_after(cli, crate, tmp_path):
    words = "model", "optimize", crate, tmp_path / "small.glb", "--max-size", 8, "--format", "JPG"
    report = json.loads(cli(*words, "--json")[1])
    assert report["before"] == {"images": 2, "gpu_bytes": 3 * 5460, "file_bytes": crate.stat().st_size}
    assert report["after"] == {"images": 2, "gpu_bytes": 680, "file_bytes": words[3].stat().st_size}
    assert "GPU bytes    16,380 -> 680" in cli(*words)[1]


def test_optimize_takes_settings_by_slot_and_prints_its_notes(cli, tmp_path):
    path = textured().save(tmp_path / "a.glb")
    status, out, _ = cli(
        "model", "optimize", path, path, "--slot-size", "baseColor=4", "--slot-quality", "normal=BEST"
    )
    assert status == 0 and "-> 4×4 png" in out and "without loss, as it has few colours" in out
    assert "is not a setting such as" in cli("model", "optimize", path, path, "--slot-size", "4")[2]


def test_what_is_left_out_is_a_warning(cli, tmp_path):
    model = textured()
    model["animations"] = [{}]
    status, _, err = cli("model", "import", model.save(tmp_path / "a.glb"), "-o", tmp_path)
    assert status == 0 and err.startswith("texelier: warning:") and "animations" in err


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--limit", "images=1"], "My Crate.GLB: images: 2 images, and the limit 'images' is 1"),
        (["--strict", "--limit", "catalogue-bytes=10"], "'catalogue_bytes' is 10"),
        (["--limit", "image=1"], "did you mean 'images'"),
        (["--limit", "images=many"], "is not a limit such as"),
        (["elsewhere/my crate.gltf"], "2 models would write"),
        (["absent.glb"], "cannot read absent.glb"),
    ],
)
def test_refusals_are_one_line_and_write_nothing(cli, crate, tmp_path, words, complaint):
    status, out, err = cli("model", "import", crate, *words, "-o", tmp_path / "out")
    assert (status, out, err.count("\n")) == (2, "", 1) and complaint in err
    assert not (tmp_path / "out").exists()
