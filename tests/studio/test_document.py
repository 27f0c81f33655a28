import re
import tomllib
from pathlib import Path

import pytest

import texelier as tx
from tests.support.studio import running
from tests.support.uploads import answer, frame, frame_of, png, refusal, upload
from texelier.recipes.param import parse_color

WALL = """\
# A wall.
version = 2

[[layers]]
source = "scans/rock"

[[layers]]
source = "../shared/inner.toml"
mask = { image = "damp.png" }

[[layers]]
source = "brick.old"
hidden = true
"""


@pytest.fixture
def wall(tmp_path):
    files = {
        "art/wall.toml": WALL.replace("\n", "\r\n").encode(),
        "art/damp.png": png(1),
        "art/scans/rock/rock_albedo.png": png(2),
        "shared/inner.toml": b'version = 2\n[[layers]]\nsource = "logo.png"',
        "shared/logo.png": png(3),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return tmp_path / "art/wall.toml"


@pytest.fixture
def opened(wall):
    with running(wall) as studio:
        yield studio


def saving(file, **changes):
    return {"recipe": file["recipe"], "id": file["id"], "revision": file["revision"], **changes}


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_save_writes_that_one_file_and_names_what_it_named(opened, wall, tmp_path):
    file, before = answer(opened, "catalog")["file"], files_under(tmp_path)
    assert file["name"] == "wall.toml" and frame(opened, file["recipe"])[1] == frame_of(tx.load_recipe(wall))
    file["recipe"]["layers"][1]["source"]["layers"][0]["source"] |= {"color": list(parse_color("#2f5d7c"))}
    saved = answer(opened, "save", saving(file))
    assert (saved["recipe"], saved["warnings"]) == (file["recipe"], [])
    assert saved["revision"] == answer(opened, "script")["file"]["revision"] != file["revision"]
    assert files_under(tmp_path) == before and wall.read_bytes().startswith(b"# A wall.\r\nversion = 2\r\n")
    assert tomllib.loads(wall.read_text())["layers"] == [
        {"name": "rock", "source": "scans/rock"},
        {"name": "inner", "source": "../shared/inner.toml", "mask": {"image": "damp.png"}}
        | {"set": {"layers": {"logo": {"set": {"color": "#2f5d7c"}}}}},
        {"name": "brick_old", "source": "brick.old", "hidden": True},
    ]


def test_new_images_go_beside_it_and_replace_none(opened, wall, tmp_path):
    (wall.parent / "wall_images").mkdir()
    (theirs := wall.parent / "wall_images/new.png").write_bytes(png(7))
    file, before = answer(opened, "file"), files_under(tmp_path)
    # The inner file cannot give a layer that it lacks, so its stack is written out.
    layer = {"source": {"generator": "paint"}, "mask.image": upload(opened, png(8), "new.png")}
    file["recipe"]["layers"][1]["source"]["layers"].append(layer)
    answer(opened, "save", saving(file))
    assert files_under(tmp_path) - before == {"art/wall_images/new_2.png"} and theirs.read_bytes() == png(7)
    assert frame_of(tx.load_recipe(wall)) == frame(opened, file["recipe"])[1]


@pytest.mark.parametrize(
    ("name", "content"),
    [("wall.toml", b'generator = "paint"'), ("wall.toml", b"half = "), ("damp.png", png(9, 9))],
)
def test_a_change_on_disk_is_reported_and_replaced_only_on_request(opened, wall, name, content):
    file = answer(opened, "file")
    (wall.parent / name).write_bytes(content)
    theirs = wall.read_bytes()
    error = refusal(opened, "save", saving(file), 409)
    now = answer(opened, "file")
    assert (error["code"], error["revision"]) == ("changed", now["revision"]) and wall.read_bytes() == theirs
    assert now["recipe"] != file["recipe"] or "not valid TOML" in now["problem"]

    (warning,) = answer(opened, "save", saving(file, force=True))["warnings"]
    assert Path(re.search("is at (.*)", warning)[1]).read_bytes() == theirs
    assert frame_of(tx.load_recipe(wall)) == frame(opened, file["recipe"])[1]
    assert (wall.parent / "damp.png").read_bytes() == (content if name == "damp.png" else png(1))


def test_a_deleted_file_is_written_again_and_a_restart_is_no_change(opened, wall, studio):
    file = answer(opened, "file")
    with running(wall) as restarted:
        assert answer(restarted, "file") == file
        assert answer(restarted, "script")["server"] != answer(opened, "script")["server"]
    assert refusal(studio, "save", saving(file))["code"] == "other-file"
    wall.unlink()
    assert answer(opened, "script")["file"]["revision"] is None
    answer(opened, "save", saving(file))
    assert frame_of(tx.load_recipe(wall)) == frame(opened, file["recipe"])[1]


def test_comments_that_cannot_be_kept_are_not_lost_in_silence(tmp_path):
    text = 'generator = "paint"\ncolor = "#fff"  # To match the door.\n'
    (path := tmp_path / "door.toml").write_bytes(text.encode())
    with running(path) as studio:
        file = answer(studio, "file")
        assert answer(studio, "save", saving(file))["warnings"] == [] and path.read_text() == text
        (warning,) = answer(studio, "save", saving(file, recipe={"generator": "dust"}))["warnings"]
    assert Path(re.search("is at (.*)", warning)[1]).read_text() == text


def test_a_file_follows_the_script_that_is_lent_to_it(script, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text('version = 2\n[[layers]]\nsource = "paint"\nset = { metallic = 0.5 }')
    with running(f"{script}:{path}") as studio:
        file = answer(studio, "file")
        assert file["recipe"]["layers"][0]["source"]["needs-script"] == "paint.py"
        script.write_text(
            script.read_text().replace("metallic:", "mirror:").replace("p.metallic", "p.mirror")
        )
        state = answer(studio, "script")
        assert state["problem"] is None and "metallic" in state["file"]["problem"]
        fitted = answer(studio, "fit", {"recipe": file["recipe"]})
        assert [row["path"] for row in fitted["dropped"]] == ["layers.paint.set.metallic"]
        answer(studio, "save", saving(file, recipe=fitted["recipe"]))
        assert answer(studio, "file")["problem"] is None
