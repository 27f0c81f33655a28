import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.projects import build, write_project
from tests.support.recipes import output
from tests.support.stacks import Flat
from texelier.cli import main
from texelier.live import animate, linear

EXAMPLES = Path(__file__).parents[2] / "examples/stacks"
WALL = """
version = 2
tile = "2x1m"

[[layers]]
source = "brick.old"

[[layers]]
name = "plaster"
source = "paint"
thickness = "12mm"
set = { seed = 3, color = "#808080" }
mask = { patches = 0.55 }

[[layers]]
source = "parts/coat.toml"
mask = { cavity = 0.6, image = "damp.png", band = [0.2, 0.7] }

[[layers]]
source = "water"
fill = 0.3
channels = ["albedo", "roughness"]

[[layers]]
source = "soft_disc"
scatter = { count = 40, size = "9cm" }

[[layers]]
source = 'parts\\logo.png'
decal = { at = [0.5, 0.3], size = "40cm" }
"""


def picture(path, level):
    tx.save(tx.Texture(np.full((4, 4, 3), level, np.uint8)), path)


@pytest.fixture
def wall(tmp_path):
    picture(tmp_path / "art/damp.png", 200)
    picture(tmp_path / "art/parts/logo.png", 90)
    (tmp_path / "art/parts/coat.toml").write_text(
        '[[layers]]\nsource = "dust"\n[[layers]]\nsource = "logo.png"\nmask = {high = 0.5}'
    )
    (tmp_path / "art/wall.toml").write_text(WALL)
    return tmp_path / "art/wall.toml"


def values(recipe):
    return {path: value for path, _, value in recipe.flat()}


def test_every_parameter_has_the_dotted_path_of_its_key(wall):
    found = values(tx.load_recipe(wall))
    wanted = {
        "tile": (2, 1),
        "layers.brick_old.set.scale": 8,
        "layers.plaster.thickness": 0.012,
        "layers.plaster.set.seed": 3,
        "layers.plaster.mask.patches": 0.55,
        "layers.coat.set.layers.logo.mask.high": 0.5,
        "layers.coat.mask.band.top": 0.2,
        "layers.water.fill": 0.3,
        "layers.soft_disc.scatter.size": 0.09,
        "layers.logo.decal.at.v": 0.3,
    }
    assert {path: found[path] for path in wanted} == wanted


@pytest.mark.parametrize("name", ["copy.toml", "elsewhere/copy.json"])
def test_a_saved_stack_keeps_relative_paths_and_moves_with_its_folder(wall, tmp_path, name):
    stack = tx.load_recipe(wall).replace(**{"layers.coat.set.layers.logo.mask.low": 0.3, "seed": 2})
    tx.save_recipe(stack, wall.parent / name)
    assert tmp_path.name not in (wall.parent / name).read_text()
    shutil.move(wall.parent, tmp_path / "moved")
    again = tx.load_recipe(tmp_path / "moved" / name)
    assert again == stack
    assert again.fingerprint() == stack.fingerprint()


def test_python_gives_the_same_stack_as_the_file(tmp_path):
    top = {"source": "paint", "thickness": "1mm", "mask": {"patches": 0.5}}
    (tmp_path / "a.toml").write_text(
        'tile = 2\n[[layers]]\nsource = "brick"\n'
        '[[layers]]\nsource = "paint"\nthickness = "1mm"\nmask.patches = 0.5'
    )
    assert tx.stack("brick", top, tile="2m") == tx.load_recipe(tmp_path / "a.toml")
    own = tx.stack(tx.recipe("brick", seed=5), tx.stack(Flat(), top))
    tx.save_recipe(own, tmp_path / "b.toml")
    assert tx.load_recipe(tmp_path / "b.toml", Flat) == own == pickle.loads(pickle.dumps(own))
    with pytest.raises(tx.TexelierError, match="needs its script"):
        tx.load_recipe(tmp_path / "b.toml")


def test_the_fingerprint_follows_the_content_of_images_and_nested_files(wall):
    prints = [tx.load_recipe(wall).fingerprint()]
    picture(wall.parent / "damp.png", 100)
    prints.append(tx.load_recipe(wall).fingerprint())
    (wall.parent / "parts/coat.toml").write_text('generator = "dust"')
    prints.append(tx.load_recipe(wall).fingerprint())
    assert len(set(prints)) == 3


def test_a_stack_mutates_breeds_and_animates(wall):
    stack, rng = tx.load_recipe(wall), np.random.default_rng(0)
    child = stack.mutate(rng, 1)
    assert values(child).keys() == values(stack).keys()
    assert values(child)["layers.plaster.mask.patches"] != 0.55
    assert values(child)["layers.plaster.thickness"] == 0.012
    assert not values(child)["layers.plaster.mask.invert"]
    assert values(child)["layers.plaster.set.weathering.streaks.amount"] == 0
    assert values(stack.crossover(child, rng)).keys() == values(stack).keys()
    assert (
        values(stack.with_vector(child.to_vector()))["layers.water.fill"]
        == values(child)["layers.water.fill"]
    )
    rising = animate(stack, **{"layers.water.fill": linear(0, 1)})
    assert values(rising(0.25))["layers.water.fill"] == 0.25


def test_one_seed_moves_every_layer():
    stack = tx.stack("dust", {"source": "paint", "mask": {"patches": 0.5}})
    assert output(stack.with_seed(1), 16) != output(stack, 16)


BASE = 'version = 2\n[[layers]]\nsource = "dust"\n[[layers]]\n'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BASE + 'source = "a.toml"', r"layer 2 \(a.toml\): a cycle: a.toml uses a.toml"),
        (BASE + 'source = "gone.png"', r"layer 2 \(gone.png\): .*cannot read .*gone.png"),
        (BASE + 'name = "top"\nsource = "gone.toml"', r"layer 'top': cannot read .*gone.toml"),
        (BASE + 'source = "./gone"', r"layer 2 \(./gone\): .*gone is not a folder"),
        (BASE + 'source = "mos"', r"layer 2 \(mos\): unknown generator 'mos'; did you mean 'moss'"),
        (BASE + 'source = "mine.py:Mine"', "runs no code"),
        (
            BASE + 'source = "dust"\nmask = {cavty = 1}',
            r"\(dust\): mask: unknown mask 'cavty'; did you mean 'cavity'",
        ),
        (BASE + 'source = "dust"\nmask = {low = 2}', "mask: low: must be a number from 0 to 1"),
        (BASE + 'source = "dust"\nmask = {image = "no.png"}', "mask: image: cannot read"),
        (BASE + 'source = "dust"\nmask = 0.5', "mask: must be a table"),
        (BASE + 'source = "dust"\nthicknes = 1', "unknown layer key 'thicknes'; did you mean 'thickness'"),
        (BASE + 'source = "dust"\nthickness = "thin"', "thickness: must be a length"),
        (BASE + 'source = "dust"\nset = {colour = 1}', "set: colour: unknown parameter"),
        (BASE + 'source = "dust"\nfill = 0.5\ndecal = {}', "fill or decal, not both"),
        (BASE + 'source = "dust"\ndecal = {at = 1}', "decal: at: must be two numbers"),
        (BASE + 'source = "dust"\nchannels = ["shine"]', "unknown channel 'shine'"),
        (BASE + 'source = "dust"\nname = "../up"', "a name is up to 60 letters"),
        (BASE + "thickness = 1", "layer 2: it has no source"),
        (BASE + 'source = ""', "it has no source"),
        (
            '[[layers]]\nsource = "dust"\nname = "a"\n[[layers]]\nsource = "dust"\nname = "A"',
            "two layers are called",
        ),
        ('[[layers]]\nsource = "dust"\nmask = {low = 0.5}', "first layer covers everything"),
        ('[[layers]]\nsource = "leaf"', "first layer must be a surface, not a card"),
        ('version = 1\n[[layers]]\nsource = "dust"', "needs version = 2"),
        ('generator = "brick"\n[[layers]]\nsource = "dust"', "a generator or .*, not both"),
        ("layers = []", "at least one layer"),
        ('[[layers]]\nsource = "dust"\n' * 65, "may have 64 layers"),
    ],
    ids=lambda value: str(len(value)),
)
def test_bad_input_names_the_layer_and_the_cause(tmp_path, content, message):
    (tmp_path / "a.toml").write_text(content)
    with pytest.raises(tx.TexelierError, match=f"a.toml: .*{message}"):
        tx.load_recipe(tmp_path / "a.toml")


@pytest.mark.parametrize(("uses", "message"), [(1, "8 deep"), (20, "64 layers")])
def test_files_that_multiply_are_refused(tmp_path, uses, message):
    for depth in range(12):
        (tmp_path / f"{depth}.toml").write_text(f'[[layers]]\nsource = "{depth + 1}.toml"\n' * uses)
    with pytest.raises(tx.TexelierError, match=message):
        tx.load_recipe(tmp_path / "0.toml")


def test_a_parameter_called_layers_keeps_its_meaning(tmp_path):
    (tmp_path / "a.toml").write_text('version = 1\ngenerator = "forest_floor"\nlayers = 2')
    assert tx.load_recipe(tmp_path / "a.toml").layers == 2


def test_the_command_line_sets_a_layer_and_spares_its_images(wall, capsys):
    assert main(["show", str(wall), "--set", "layers.plaster.mask.edges=0.8", "--recipe"]) == 0
    assert "mask = { patches = 0.55, edges = 0.8 }" in capsys.readouterr().out
    assert main(["preview", str(wall), "-o", str(wall.parent / "parts/logo.png")]) == 2
    assert "is an input" in capsys.readouterr().err


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_each_example_is_short_and_shows_all_its_layers(path):
    assert len(path.read_text().splitlines()) < 25
    masks = tx.bake(tx.load_recipe(path), 96, masks=True).masks
    assert masks
    assert {
        name: 0.005 < np.asarray(mask).mean() / 255 < 0.995 for name, mask in masks.items()
    } == dict.fromkeys(masks, True)


def test_masks_are_written_on_request_and_do_not_outlive_it(wall, tmp_path, cli):
    assert cli("bake", wall, "--size", 64, "--masks", "-o", tmp_path / "out")[0] == 0
    assert np.asarray(tx.load(tmp_path / "out/wall_mask_plaster.png")).mean() / 255 == pytest.approx(
        0.55, abs=0.04
    )
    assert len(list((tmp_path / "out").glob("wall_mask_*"))) == 5
    assert cli("bake", wall, "--size", 64, "-o", tmp_path / "out")[0] == 0
    assert not list((tmp_path / "out").glob("wall_mask_*"))


def test_the_cache_notices_a_changed_image(wall, tmp_path):
    def baked(**options):
        return np.asarray(tx.bake(tx.load_recipe(wall), 32, **options).albedo)

    before = baked(cache=tmp_path / "cache")
    picture(wall.parent / "parts/logo.png", 250)
    assert np.any(before != baked())
    np.testing.assert_array_equal(baked(cache=tmp_path / "cache"), baked())


def test_a_build_follows_nested_files_and_samples_a_layer(wall, tmp_path, cli):
    entry = '[[recipes]]\nsource = "art/wall.toml"\nsize = 16\nseeds = "1..2"\n'
    project = write_project(tmp_path, entry + 'sample = { "layers.water.fill" = [0.1, 0.2] }')
    assert [build(cli, project)["built"] for _ in range(2)] == [2, 0]
    picture(wall.parent / "parts/logo.png", 250)
    assert build(cli, project)["built"] == 2
    (wall.parent / "parts/coat.toml").write_text('generator = "dust"')
    assert build(cli, project)["built"] == 2


def test_a_name_may_have_its_accents_as_separate_marks():
    assert tx.stack({"name": "cre\u0301pi", "source": "dust"}) == tx.stack(
        {"name": "crépi", "source": "dust"}
    )
