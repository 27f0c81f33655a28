"""What every command shares."""

import io
import sys

import pytest

import texelier as tx
from tests.support.images import waves
from texelier.cli import main


@pytest.mark.parametrize(
    "words",
    [
        "export LONG --target godot",
        "animate brick --vary scale=1:2 -o LONG",
        "evolve brick -o LONG",
        "cache --folder LONG",
        "convert LONG.png out --variants",
        "inspect LONG",
        "model import LONG.glb",
    ],
)
def test_a_name_that_is_too_long_gets_one_line(cli, tmp_path, words):
    status, _, error = cli(*(word.replace("LONG", str(tmp_path / ("x" * 300))) for word in words.split()))
    assert (status, error.count("\n")) == (2, 1)
    assert "x" * 300 in error


@pytest.mark.parametrize("errors", ["strict", "surrogateescape"])
def test_letters_that_the_output_cannot_hold_are_escaped(tmp_path, monkeypatch, errors):
    tx.save(tx.Texture(waves(4, 4)), tmp_path / "煉瓦.png")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO(), "cp1252", errors))
    assert main(["inspect", str(tmp_path / "煉瓦.png")]) == 0
    assert rb"\u7149\u74e6.png" in pipe.getvalue()


@pytest.mark.parametrize("words", ["bake", "animate", "convert", "export", "model optimize"])
def test_every_command_that_encodes_takes_threads(cli, words):
    status, _, error = cli(*words.split(), "--threads", 0)
    assert status == 2
    assert "--threads: '0' is not a whole number from 1 up" in error


@pytest.mark.parametrize(("command", "words"), [("model optimize", "a.glb b.glb"), ("list", "brick")])
def test_an_unknown_flag_points_to_the_help_that_lists_the_flags(cli, command, words):
    _, _, error = cli(*command.split(), *words.split(), "-o")
    assert error.endswith(f"texelier {command} does not take -o (see 'texelier {command} --help')\n")


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("notes.toml.txt", "notes.toml.txt is not a recipe: a recipe file's name ends in .toml or .json"),
        ("wall", "did you mean the file wall.toml?"),
        ("wall.toml --set dust.thickness=1mm", "as in layers.dust.thickness"),
        ("wall.toml --set thickness=1mm", "as in layers.NAME.thickness"),
        ("singular.toml", "or [[layers]]"),
    ],
)
def test_a_slip_in_naming_a_recipe_or_its_part_gets_advice(cli, tmp_path, monkeypatch, words, advice):
    monkeypatch.chdir(tmp_path)
    stack = '[[layers]]\nsource = "brick"\n[[layers]]\nsource = "dust"\n'
    for name in "wall.toml", "notes.toml.txt":
        (tmp_path / name).write_text(stack)
    (tmp_path / "singular.toml").write_text(stack.replace("layers", "layer"))
    status, _, error = cli("bake", *words.split())
    assert status == 2 and advice in error
