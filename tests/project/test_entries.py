import pytest

from tests.support.projects import build, files_in, write_image, write_project
from texelier.project.entries import read_project
from texelier.project.schema import KEYS

pytestmark = pytest.mark.usefixtures("no_workers")

BRICK = '[[recipes]]\nsource = "brick"\n'
IMAGE = '[[images]]\nsource = "a_color.png"\n'
MODEL = '[[models]]\nsource = "a.glb"\n'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[[recipe]]", "unknown key 'recipe'; did you mean 'recipes'?"),
        ("recipes = 3", "recipes: must be tables"),
        ("[[recipes]]\nsize = 8", "[[recipes]] 1: it has no source"),
        ("[[recipes]]\nsource = []", "source: must be text in quotes"),
        ("[[recipes]\n", "not valid TOML"),
        (BRICK + BRICK + "sise = 8", "[[recipes]] 2: unknown key 'sise'; did you mean 'size'?"),
        (BRICK + "size = 1.5", "size: must be a size such as 1024"),
        (BRICK + "size = 9000", "from 1 to 8192"),
        (BRICK + 'size = 10\ncodec = "bc7"', "bc7"),
        (BRICK + 'codec = "bc8"', "unknown codec 'bc8'"),
        (BRICK + 'target = "gadot"', "did you mean 'godot'?"),
        (BRICK + 'variants = "yes"', "variants: must be true or false"),
        (BRICK + 'variants = true\ncodec = "bc7"', "takes no codec"),
        (BRICK + "seeds = [1, 100]", 'such as "1..100"'),
        (BRICK + 'seeds = "9..1"', 'such as "1..100"'),
        (BRICK + 'seeds = "1..4000000000"', "4,000,000,000 items, and the limit is"),
        (BRICK + 'seed = 1\nseeds = "1..2"', "not both"),
        (BRICK + "sample = { scale = [2, 4] }", "once for each seed"),
        (BRICK + 'output = "../up"', "must be a folder inside"),
        (BRICK + 'output = "C:/up"', "must be a folder inside"),
        (BRICK + 'name = "a/b"', "must be a plain file name"),
        ('[[images]]\nsource = "art/*.png"', "'art/*.png' matches no images"),
        (IMAGE + "size = 8\nresize = 8", "resize is given twice"),
        (IMAGE + 'role = "colour"', "did you mean 'color'?"),
        (IMAGE + 'target = "godot"\nmips = true', "takes no mips"),
        (IMAGE + 'grid = "2x2"', "grid goes with a target"),
        (BRICK + 'tile = "3 miles"', "tile: must be a size such as 2m"),
        ("[[trims]]\nsize = 8", "[[trims]] 1: it has no strips"),
        ('[[trims]]\nstrips = ["brick"]', "a strip is SOURCE:HEIGHT"),
        ('[[trims]]\nstrips = ["brick:64"]\nsize = "64x64"', "take 80 rows"),
        (MODEL + 'action = "textrue"', "did you mean 'texture'?"),
        (MODEL + 'action = "texture"', "it has no material"),
        (MODEL + "material = { Wood = 3 }", "material: must be a recipe, or a table"),
        (MODEL + 'material = "brick"\nprojection = "flat"', "unknown projection 'flat'"),
        (MODEL + 'high = "b.glb"\nreach = "far"', "reach: must be a length"),
        (MODEL + 'action = "maps"\nsample = 4', "did you mean 'samples'?"),
        (MODEL + "variants = true", "a glTF has no variants"),
        (MODEL + 'action = "import"\nmax-size = 8', "takes no max-size"),
        (MODEL + "limit = { trinagles = 1 }", "did you mean 'triangles'?"),
    ],
)
def test_a_bad_entry_is_one_line_before_any_work(cli, tmp_path, text, complaint):
    write_image(tmp_path / "a_color.png")
    status, _, err = cli("build", write_project(tmp_path, text))
    assert (status, err.count("\n")) == (2, 1)
    assert complaint in err and "texelier.toml" in err
    assert files_in(tmp_path / "out") == {}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "no version"),
        (b"version = 2", "version 2 is unknown"),
        ("version = 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_of_another_version_or_encoding_is_refused(cli, tmp_path, content, complaint):
    (tmp_path / "other.toml").write_bytes(content)
    status, _, err = cli("build", tmp_path / "other.toml")
    assert status == 2 and complaint in err


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    clean = read_project(
        write_project(tmp_path, '[[images]]\nsource = "art/a.png"\nflip-green = true\ncodec = "bc5"')
    )
    text = "\ufeffVersion = 1\r\n[[Images]]\r\nSource = '.\\art\\a.png'\r\nflip_green=true\r\ncodec='BC5 '"
    clean.file.write_bytes(text.encode())
    assert read_project(tmp_path) == clean


@pytest.mark.parametrize(
    ("kind", "commands"),
    [
        ("recipes", ["bake"]),
        ("trims", ["trim"]),
        ("images", ["convert", "export"]),
        ("models", ["model import", "model optimize"]),
        ("model texture", ["model texture"]),
        ("model maps", ["model maps"]),
    ],
)
def test_keys_are_spelled_like_flags(cli, capsys, kind, commands):
    for command in commands:
        with pytest.raises(SystemExit):
            cli(*command.split(), "--help")
    flags = {word.strip("[],") for word in capsys.readouterr().out.split()}
    own = {"source", "output", "strips", "name", "seeds", "sample", "variants", "action"}
    assert {f"--{key}" for key in KEYS[kind].keys() - own} <= flags


def test_the_starter_builds_and_is_never_replaced(cli, tmp_path):
    assert "texelier init" in cli("build", tmp_path)[2]
    assert cli("init", tmp_path / "game")[0] == 0
    assert build(cli, tmp_path / "game")["built"] == 6

    file = tmp_path / "game" / "texelier.toml"
    file.write_text("mine")
    assert cli("init", tmp_path / "game")[0] == 2
    assert file.read_text() == "mine"
