import json
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

import pytest

from tests.support.needs import ON_WINDOWS
from tests.support.studio import SCRIPT, running
from tests.support.uploads import answer, png, unzipped, upload
from texelier.studio import snippets


@pytest.mark.parametrize("script", ["wall.py", "my art/Jo's (new) wall & roof;1.py", "art\\wall^2.py"])
def test_this_systems_shell_reads_the_command_as_it_is_meant(tmp_path, script):
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    words = ["bake", f"{script}:Brick", "--size", "8", "--set", "color_brick=0.5,0.25,0.0"]
    line = f'"{sys.executable}" echo.py {snippets.command_line(words)}'
    assert json.loads(subprocess.check_output(line, shell=True, cwd=tmp_path)) == words


def test_powershell_finds_no_code_in_a_name():
    assert snippets._quoted_for_windows("$(a) `b”.py") == '"`$(a) ``b`”.py"'


CHOICES = {"name": "old wall", "width": 16, "height": 8}


@pytest.fixture
def paste(cli, tmp_path, monkeypatch):
    """Run a studio's Python and its command, each in an empty folder, and compare them with its download."""

    def written(folder):
        return {file.name: file.read_bytes() for file in folder.iterdir() if file.name[0] != "."}

    def compare(studio, table, choices):
        order = {"recipe": table, "size": 4, "download": choices}
        texts, downloaded = (
            answer(studio, "snippets", order),
            studio.ask("/api/download", {"recipe": table, **choices}),
        )
        maps = unzipped(downloaded.body)
        maps = {name: maps[name] for name in maps if not name.endswith(".toml") and "/" not in name}
        for kind in "python", "command":
            with monkeypatch.context() as patch:
                patch.chdir(folder := Path(mkdtemp(dir=tmp_path)))
                patch.setattr(sys, "path", list(sys.path))
                if kind == "python":
                    exec(texts[kind], {})
                    sys.modules.pop("neighbour", None)
                else:
                    words = [word.strip('"') for word in shlex.split(texts[kind], posix=not ON_WINDOWS)]
                    assert cli(*words[1:])[0] == 0
            assert written(folder) == maps
        return texts

    return compare


def test_a_script_in_a_subfolder_runs_as_pasted_with_its_neighbour(paste, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my art").mkdir()
    Path("my art/neighbour.py").write_text("GLOSS = 0.3")
    Path("my art/own.py").write_text("from neighbour import GLOSS\n" + SCRIPT.replace("0.1", "GLOSS"))
    own = {"generator": "paint", "metallic": 0.5}
    with running("my art/own.py") as studio:
        assert paste(studio, own, CHOICES | {"format": "dds", "codec": "bc1"})["notes"] == []
        paste(studio, {"layers": [{"source": own}], "tile": "2m"}, CHOICES | {"target": "godot"})


def test_a_stack_runs_as_pasted_with_its_images(paste, tmp_path):
    (tmp_path / "damp.png").write_bytes(png(1))
    layer = '[[layers]]\nsource = "paint"\n'
    (tmp_path / "wall.toml").write_text(
        f'version = 2\n{layer}{layer}mask.image = "damp.png"\nset.color = "#00f"'
    )
    with running(tmp_path / "wall.toml") as studio:
        table = answer(studio, "file")["recipe"]
        table["layers"][1]["opacity"] = 0.5
        texts = paste(studio, table, CHOICES)
        assert "layers.paint_2.opacity=0.5" in texts["command"] and texts["notes"] == []
        table["layers"][1] |= {"name": "damp", "mask.image": upload(studio, png(2), "new.png")}
        assert "not saved yet" in paste(studio, table, CHOICES | {"target": "unity-urp"})["notes"][0]


def test_a_sprites_atlas_is_described_as_in_its_download(paste, studio):
    paste(studio, {"generator": "soft_disc", "variant_cols": 2}, CHOICES | {"target": "godot"})
