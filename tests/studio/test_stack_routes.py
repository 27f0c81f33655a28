import json

import numpy as np
import pytest

import texelier as tx
from tests.support.uploads import answer, frame, frame_of, refusal
from texelier.texture.maps import factors_of

PAINT = {"generator": "paint"}
BLUE = PAINT | {"color": [0.0, 0.0, 1.0]}
TOP = {"name": "top", "source": BLUE, "thickness": 0.002, "mask.seed": 7}
TOP |= {"mask.band.top": 0.5, "mask.band.bottom": 1.0}
STACK = {"generator": "stack", "tile": "2m", "layers": [{"name": "base", "source": PAINT}, TOP]}
RECIPE = tx.stack(
    {"name": "base", "source": "paint"},
    {"name": "top", "source": "paint", "set": {"color": "#00f"}, "thickness": "2mm"}
    | {"mask": {"band": 0.5, "seed": 7}},
    tile="2m",
)


def with_top(*layers):
    return STACK | {"layers": [STACK["layers"][0], *layers]}


def test_a_stack_comes_back_as_it_went_and_bakes_as_its_file_does(studio):
    assert answer(studio, "check", {"recipe": STACK}) == STACK
    assert frame(studio, STACK)[1] == frame_of(RECIPE)
    text = answer(studio, "snippets", {"recipe": STACK, "size": 8})["toml"]
    assert answer(studio, "open", text.encode()) == STACK


def test_all_that_a_layer_can_say_has_a_control_and_survives_a_file(studio):
    layers = [
        TOP | {"hidden": True, "channels": ["albedo"], "opacity": 0.5, "mask.invert": True},
        {"name": "pool", "source": {"generator": "water"}, "fill": 0.3, "mask.cracks": 0.0},
        {"name": "leaves", "source": {"generator": "leaf_sprite"}, "scatter.count": 3},
        {"name": "logo", "source": {"generator": "ring"}, "decal.at.u": 0.25},
        {"name": "inner", "source": STACK},
    ]
    table = answer(studio, "check", {"recipe": with_top(*layers)})
    assert all(given.items() <= got.items() for given, got in zip(layers, table["layers"][1:], strict=True))
    text = answer(studio, "snippets", {"recipe": table, "size": 8})["toml"]
    assert answer(studio, "open", text.encode()) == table

    def paths(controls):
        return {path for c in controls for path in (paths(c["members"]) if "members" in c else [c["path"]])}

    keys = {key for layer in table["layers"] for key in layer} - {"name", "source", "hidden", "channels"}
    assert keys <= paths(answer(studio, "catalog")["layer"]["controls"])


def test_renaming_a_layer_moves_nothing(studio):
    table = answer(studio, "check", {"recipe": with_top({"source": BLUE, "mask.patches": 0.5})})
    renamed = with_top(table["layers"][1] | {"name": "other"})
    assert frame(studio, renamed)[1] == frame(studio, table)[1]


def test_a_layer_moved_to_the_bottom_is_not_refused_for_its_mask(studio):
    assert frame(studio, {"layers": [TOP]})[1] == frame(studio, BLUE)[1]


def test_masks_follow_the_maps(studio):
    layout, body = frame(studio, STACK, masks=["top", "gone"], mips=True)
    assert layout["masks"] == ["top"]
    mask = np.frombuffer(body[-256:], np.uint8).reshape(16, 16)
    assert (mask[1:7] == 0).all() and (mask[9:15] == 255).all()
    assert frame(studio, with_top(TOP | {"hidden": True}), masks=True)[0]["masks"] == []


def test_a_frame_carries_the_extra_channels_when_asked(studio):
    woolly = with_top({"source": {"generator": "knit"}, "mask.band.top": 0.5})
    maps = tx.bake(tx.stack("paint", {"source": "knit", "mask": {"band": 0.5}}, tile="2m"), 16)
    layout, body = frame(studio, woolly, extras=True)
    assert layout["factors"] == json.loads(json.dumps(factors_of(maps)))
    assert {"name": "sheen", "bytes": 4} in layout["extras"]
    extras = b"".join(np.asarray(getattr(maps, each["name"])).tobytes() for each in layout["extras"])
    assert body == frame(studio, woolly)[1] + extras


def test_stacks_breed_and_keep_their_layers(studio):
    parent = with_top(TOP | {"from": "paint.x"}, TOP | {"name": "off", "hidden": True})
    children = answer(studio, "breed", {"parents": [parent], "count": 3, "seed": 1})
    assert len({json.dumps(child) for child in (parent, *children)}) == 4
    for child in children:
        _, top, off = child["layers"]
        assert (top["name"], top["from"], off["hidden"]) == ("top", "paint.x", True)


def test_a_control_with_no_effect_says_why(studio):
    def idle(layer):
        described = answer(studio, "describe", {"recipe": with_top(layer)})
        assert described["tile"] == [2, 2]
        return described["layers"][1]["idle"] | described["layers"][1]["source"]["idle"]

    assert "no effect on these masks" in idle(TOP)["mask.size"] and "thickness" not in idle(TOP)
    assert "mask.size" not in idle(TOP | {"mask.patches": 0.5}) | idle(TOP | {"mask.edges": 0.5})
    assert "fill" in idle({"source": PAINT, "fill": 0.5})["thickness"]
    assert "weathering.streaks.amount" in idle(TOP)["weathering.streaks.color"]


def test_what_fits_is_kept_and_the_rest_is_named(studio):
    source = BLUE | {"old_name": 3, "roughness": 7}
    given = with_top(TOP | {"source": source, "opacity": 2}) | {"seed": -1}
    fitted = answer(studio, "fit", {"recipe": given})
    assert fitted["recipe"] == STACK
    why = {(row["path"], row["value"]): row["why"] for row in fitted["dropped"]}
    assert why.keys() == {
        ("seed", -1),
        ("layers.top.set.old_name", 3),
        ("layers.top.set.roughness", 7),
        ("layers.top.opacity", 2),
    }
    assert why["layers.top.opacity", 2] == "must be a number from 0 to 1, not 2"
    address = {"version": 1, "generator": "brick", "seed": "4", "bevel": "9"}
    assert answer(studio, "fit", {"recipe": address})["recipe"] == {"generator": "brick", "seed": 4}


def test_a_lowest_layer_keeps_its_unused_placing_when_it_is_opened_again(studio):
    inner = {
        "generator": "stack",
        "layers": [{"name": "water", "source": {"generator": "water"}, "fill": 0.3}],
    }
    outer = {"generator": "stack", "layers": [{"name": "pool", "source": inner, "mask.patches": 0.5}]}
    assert answer(studio, "fit", {"recipe": outer}) == {"recipe": outer, "dropped": []}


@pytest.mark.parametrize("route", ["check", "fit"])
@pytest.mark.parametrize("generator", ["mine", "brick"])
def test_a_recipe_says_which_script_it_needs(studio, route, generator):
    own = {"generator": generator, "needs-script": "mine.py"}
    for table in own, with_top({"source": own}):
        error = refusal(studio, route, {"recipe": table})
        assert (error["code"], error["script"]) == ("needs-script", "mine.py")
        assert "texelier studio mine.py" in error["error"]


def test_no_part_of_a_stack_is_taken_for_a_path(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tx.save_maps(maps := tx.bake("paint", 4), "maps", "maps")
    tx.save(maps.albedo, "a.png"), tx.save_recipe(tx.recipe("paint"), "a.toml")
    layers = [{"source": name} for name in ("a.png", "a.toml", "maps", "./maps", str(tmp_path / "a.png"))]
    layers += [
        {"source": PAINT, "mask.image": "a.png"},
        {"source": PAINT, "mask": {"image": "a.png"}},
        {"source": PAINT, "mask.image": "upload:../../a.png"},
        {"source": {"generator": "scan", "albedo_map": "a.png"}},
        {"source": {"generator": "scan"}, "set": {"albedo_map": "a.png"}},
        {"source": {"layers": [{"source": "a.toml"}]}},
    ]
    for layer in layers:
        error = refusal(studio, "check", {"recipe": with_top(layer)})["error"]
        assert "may not name a file" in error or "unknown generator" in error
    saved = answer(studio, "snippets", {"recipe": with_top(TOP | {"from": "a.toml"}), "size": 8})["toml"]
    assert "a.toml" not in saved


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"layers": []}, "at least one layer"),
        ({"layers": [{"source": PAINT, "hidden": True}]}, "cannot be hidden"),
        ({"layers": [{"source": {"generator": "leaf"}}]}, "must be a surface"),
        ({"layers": [3]}, "source must be"),
        (with_top({"name": "base", "source": PAINT}), "two layers"),
        (with_top(TOP | {"hidden": "perhaps"}), "true or false"),
        (with_top(*[{"source": STACK}] * 22), "64 layers"),
    ],
)
def test_a_bad_stack_is_told_why(studio, table, cause):
    assert cause in refusal(studio, "check", {"recipe": table})["error"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [("rust", "rust"), ("bri", "brick"), ("old+bri", "brick.old"), ("rusty+met", "metal.rusty")],
)
def test_search_takes_a_word_as_it_is_typed(studio, typed, first):
    results = answer(studio, f"search?q={typed}")["results"]
    assert results[0].startswith(first) and "lava" not in results
