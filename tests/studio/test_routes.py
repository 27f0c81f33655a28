import io
import json
import shlex
import threading
import tomllib
import zipfile

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from texelier.export import TARGETS
from texelier.field.backends.cpu import Cancelled, CpuBackend
from texelier.formats import compression
from texelier.studio import routes
from texelier.studio.archives import make_archive
from texelier.studio.messages import Choices
from texelier.studio.workspace import Workspace

BRICK = {"generator": "brick", "seed": 5, "color_brick": [0.1, 0.2, 0.3], "weathering.streaks.length": 0.1}
TWIG = {
    "generator": "twig",
    "sympodial": False,
    "leaf.color_base": [0.123456789, 0, 1],
    "leaf.lobe_count": 1e-7,
}


def recipe_of(table):
    values = dict(table)
    return tx.recipe(values.pop("generator"), **values)


def order(**changes):
    return {"recipe": BRICK, "name": "old wall", "width": 16, "height": 8, **changes}


def leaves(controls):
    for control in controls:
        yield from leaves(control["members"]) if control["kind"] == "group" else [control]


def test_the_catalogue_holds_every_generator_preset_and_default(studio):
    generators = studio.ask("/api/catalog").json()["generators"]
    assert [generator["name"] for generator in generators] == tx.generators()
    for generator in generators:
        plain = tx.recipe(generator["name"])
        defaults = {control["path"]: control["default"] for control in leaves(generator["controls"])}
        assert defaults == json.loads(json.dumps({path: value for path, _, value in plain.flat()}))
        presets = {name: recipe_of(table) for name, table in generator["presets"].items()}
        assert presets == {name: plain.preset(name) for name in plain.presets}


@pytest.mark.parametrize("mips", [False, True])
def test_a_frame_holds_the_bytes_of_a_bake(studio, mips):
    reply = studio.ask("/api/bake", {"recipe": BRICK, "size": 16, "mips": mips})
    maps = tx.bake(recipe_of(BRICK), 16)
    textures = (maps.with_mips() if mips else maps).textures()
    layout = json.loads(reply.headers["Frame-Layout"])
    assert (layout["maps"], layout["levels"]) == (list(textures), 5 if mips else 1)
    assert reply.body == b"".join(
        level.tobytes() for texture in textures.values() for level in texture.levels
    )


def test_hanging_up_cancels_the_bake(studio, monkeypatch):
    started, cancelled = threading.Event(), threading.Event()

    def bake_until_cancelled(*order):
        started.set()
        try:
            for _ in range(5000):
                maps = real_bake(*order)
            return maps
        except Cancelled:
            cancelled.set()
            raise

    real_bake = routes.bake_on
    monkeypatch.setattr(routes, "bake_on", bake_until_cancelled)
    connection = studio.send("/api/bake", {"recipe": BRICK, "size": 256})
    assert started.wait(60)
    connection.close()
    assert cancelled.wait(60)


def test_a_cancelled_download_stops_compressing(monkeypatch):
    workspace, backend, bands = Workspace("paint"), CpuBackend(), []

    def cancelling(pixels, *_):
        bands.append(pixels), backend.cancel()
        return band_pixels(pixels, *_)

    band_pixels = compression._band_pixels
    monkeypatch.setattr(compression, "_band_pixels", cancelling)
    choices = Choices(name="wall", width=256, height=256, codec="bc7")
    with pytest.raises(Cancelled):
        make_archive(backend, workspace.bundle(workspace.start, "wall"), choices)
    # One at most on each thread.
    assert 1 <= len(bands) <= backend.threads and sum(map(len, bands)) < 4 * 256


@pytest.mark.parametrize("table", [BRICK, TWIG, {"generator": "brick"}])
def test_each_snippet_gives_the_same_recipe(studio, cli, table):
    snippets = studio.ask("/api/snippets", {"recipe": table, "size": 8}).json()
    names = {}
    exec(snippets["python"], names)
    assert names["recipe"] == recipe_of(table) and names["maps"].albedo.width == 8

    program, command, source, _, size, *settings = shlex.split(snippets["command"])
    assert (program, command, size) == ("texelier", "bake", "8")
    assert cli("show", source, *settings, "--recipe")[1] == snippets["toml"]
    for kind in ("toml", "json"):
        # As Windows editors save it.
        saved = b"\xef\xbb\xbf" + snippets[kind].replace("\n", "\r\n").encode()
        assert studio.ask("/api/open", saved, {"Content-Type": f"application/{kind}"}).json() == table


def test_children_differ_and_take_after_both_parents(studio):
    parents = [
        {"generator": "brick", "seed": 1, "bevel": 0.1},
        {"generator": "brick", "seed": 2, "bevel": 0.9},
    ]
    children = studio.ask("/api/breed", {"parents": parents, "count": 9, "seed": 3}).json()
    assert len({recipe_of(table) for table in parents + children}) == 11
    assert {1, 2} <= {child["seed"] for child in children}


def test_a_mutation_moves_three_parameters_in_ten():
    parent = tx.recipe("twig")
    children = routes.breed([parent], 60, 1, np.random.default_rng(0))
    moved = [a != b for child in children for a, b in zip(child.flat(), parent.flat(), strict=True)]
    assert np.mean(moved) == pytest.approx(0.3, abs=0.04)


def test_the_zip_holds_the_maps_and_their_recipe(studio):
    archive = zipfile.ZipFile(io.BytesIO(studio.ask("/api/download", order()).body))
    maps = tx.bake(recipe_of(BRICK), (16, 8))
    for kind, texture in maps.textures().items():
        assert np.array_equal(Image.open(archive.open(f"old wall_{kind}.png")), np.squeeze(texture))
    assert tomllib.load(archive.open("old wall.toml"))["seed"] == 5


def test_every_choice_in_the_download_form_works(studio):
    targets = studio.ask("/api/catalog").json()["targets"]
    assert list(targets) == ["", *TARGETS]
    for target, about in targets.items():
        for format, offered in about["formats"].items():
            for codec in offered["codecs"]:
                wanted = order(target=target or None, format=format, codec=codec or None)
                reply = studio.ask("/api/download", wanted)
                if codec in ("uastc", "etc1s") and reply.status == 400:
                    assert '".[basis]"' in reply.json()["error"]
                    continue
                names = zipfile.ZipFile(io.BytesIO(reply.body)).namelist()
                assert any(name.endswith(".glb" if target == "gltf" else format) for name in names), wanted


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("check", {"recipe": BRICK | {"bevel": 7}}, "bevel: must be a number from 0 to 1"),
        ("check", {"recipe": BRICK | {"version": 3}}, "version 3 is unknown"),
        ("check", {"recipe": BRICK | {"seed": "1,000"}}, "seed: must be a whole number"),
        ("check", {"recipe": {"layers": [{"source": "secret.png"}]}}, "may not name a file"),
        ("check", {"recipe": {"generator": "brik"}}, "did you mean 'brick'"),
        ("check", {"recipe": []}, "recipe:"),
        ("check", b"{", "Invalid JSON"),
        ("open", b"\xff\xfe", "not UTF-8"),
        ("bake", {"recipe": BRICK, "size": 2049}, "size:"),
        ("bake", {"recipe": BRICK, "size": 0}, "size:"),
        ("breed", {"parents": [BRICK], "count": 10, "seed": 0}, "count:"),
        ("download", order(width=8193), "width:"),
        ("download", order(name="../wall"), "name:"),
        ("download", order(target="godo"), "did you mean 'godot'"),
        ("download", order(format="dds", codec="bc7", width=6), "6×8"),
    ],
)
def test_a_bad_request_is_told_why(studio, route, body, cause):
    reply = studio.ask(f"/api/{route}", body)
    assert reply.status == 400 and cause in reply.json()["error"]


def test_a_large_request_is_refused_unread(studio):
    assert studio.ask("/api/open", b"", {"Content-Length": str(2**20 + 1)}).status == 413


def test_a_request_cannot_name_a_file(studio, tmp_path):
    script, recipe = tmp_path / "own.py", tmp_path / "wall.toml"
    script.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    tx.save_recipe(tx.recipe("brick"), recipe)
    for name in (f"{script}:Own", str(script), str(recipe)):
        assert studio.ask("/api/bake", {"recipe": {"generator": name}, "size": 8}).status == 400
    assert not (tmp_path / "ran").exists()
    assert studio.ask("/../routes.py").status == studio.ask("/%2e%2e/routes.py").status == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "localhost.site.example"}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_studios_own_page_is_answered(studio, headers, status):
    for path in ("/api/check", "/page/describe"):
        assert studio.ask(path, {"recipe": BRICK}, headers).status == status
    page = studio.ask("/", None, headers)
    assert page.status == status and "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_breeding_keeps_a_sprites_atlas_grid():
    children = routes.breed(
        [tx.recipe("flame", variant_rows=3, variant_cols=4)], 9, 3, np.random.default_rng(0)
    )
    assert {(child.variant_rows, child.variant_cols) for child in children} == {(3, 4)}
