"""A material's old files do not outlive it, and nobody else's are touched."""

import shutil
from pathlib import Path

import pytest

import texelier as tx
from tests.support.exports import noise_maps
from texelier.export import TARGETS, export_maps

WAYS = ["", "--format ktx2", "--pack glow=emissive", *(f"--target {target}" for target in TARGETS)]


def names(folder):
    return {path.name for path in Path(folder).iterdir()}


@pytest.fixture
def bake(cli, tmp_path, monkeypatch):
    """Bake a generator under the name `wall`, and return the warnings."""
    monkeypatch.chdir(tmp_path)

    def run(generator, flags="", folder="out"):
        Path("wall.toml").write_text(f'generator = "{generator}"')
        status, _, warnings = cli("bake", "wall.toml", "--size", 8, "-o", folder, *flags.split())
        assert status == 0, warnings
        return warnings

    return run


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("old", ["lava", "spark"])
def test_only_the_new_materials_files_remain(bake, old, way):
    for number, new_way in enumerate([way, ""]):
        bake(old, way, f"out{number}")
        old_names = names(f"out{number}")
        assert bake("brick", new_way, f"out{number}") == ""
        bake("brick", new_way, f"fresh{number}")
        fresh = names(f"fresh{number}")
        # An image that stays keeps its .meta or .import, which holds the id that scenes know it by.
        sidecars = {name + ending for name in fresh for ending in (".meta", ".import")}
        assert names(f"out{number}") == fresh | (old_names & sidecars)


def test_one_recipe_may_lie_in_several_formats_and_targets(bake):
    seen = set()
    for way in WAYS:
        bake("lava", way)
        assert seen <= (seen := names("out"))


@pytest.mark.parametrize("target", [None, "unity-urp", "blender"])
def test_python_removes_what_the_new_maps_lack(tmp_path, target):
    def save(maps, folder):
        return export_maps(maps, folder, "wall", target) if target else tx.save_maps(maps, folder, "wall")

    save(noise_maps("cut-out", glows=True), tmp_path / "out")
    for folder in "out", "fresh":
        save(noise_maps(), tmp_path / folder)
    assert names(tmp_path / "out") == names(tmp_path / "fresh")


@pytest.mark.parametrize(("first", "cause"), [("lava", "was edited"), ("rock", "may be your own")])
def test_a_painted_map_stays_with_a_warning(bake, first, cause):
    bake(first)
    Path("out/wall_emissive.png").write_bytes(b"painted")
    assert cause in bake("brick")
    assert Path("out/wall_emissive.png").read_bytes() == b"painted"


def test_other_materials_and_copies_stay(bake, cli):
    bake("lava")
    shutil.copy("out/wall_emissive.png", "out/wall_emissive_old.png")
    cli("bake", "lava", "--size", 8, "-o", "out")
    before = names("out")
    bake("brick")
    assert before - names("out") == {"wall_emissive.png"}


def test_a_shorter_animation_leaves_no_old_frames(cli, tmp_path):
    for frames, folder in (4, "out"), (2, "out"), (2, "fresh"):
        words = "--vary", "emissive_intensity=1:0", "--size", 8, "--frames", frames
        assert cli("animate", "lava", *words, "-o", tmp_path / folder)[0] == 0
    assert names(tmp_path / "out") == names(tmp_path / "fresh")


def test_a_cache_folder_that_cannot_be_used_stops_no_export(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TEXELIER_CACHE_DIR", str(tmp_path / "file"))
    tx.save_maps(noise_maps(glows=True), tmp_path, "wall")
    with pytest.warns(UserWarning, match=r"wall_emissive\.png is no part"):
        tx.save_maps(noise_maps(), tmp_path, "wall")
