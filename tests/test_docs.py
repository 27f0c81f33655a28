"""The manual's code runs, its links lead somewhere, and its reference is up to date."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import texelier as tx
from scripts import patterns, reference
from tests.support.gpu import gpu_device
from texelier import patterns as vocabulary
from texelier.patterns.bonds import Bond

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def code_of(name):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", PAGES[name].read_text("utf-8"), re.M | re.S))


@pytest.mark.parametrize("name", [name for name in PAGES if code_of(name)])
def test_code_runs(name, tmp_path):
    if "gpu" in code_of(name):
        gpu_device()
    (tmp_path / "page.py").write_text(code_of(name), "utf-8")
    result = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_readmes_commands_run_in_order(cli, tmp_path, monkeypatch):
    gpu_device()
    monkeypatch.chdir(tmp_path)
    tx.save(tx.bake("brick", 64).albedo, "wall.jpg")
    Path("wall.toml").write_text(PAGES["README.md"].read_text("utf-8").split("```toml")[1].split("```")[0])
    script = "".join(re.findall(r"^```sh\n(.*?)^```", PAGES["README.md"].read_text("utf-8"), re.M | re.S))
    commands = [shlex.split(line, comments=True) for line in re.split(r"\n|&&", script)]
    ours = [words[1:] for words in commands if words[:1] == ["texelier"] and words[1] != "studio"]
    assert len(ours) > 5
    for words in ours:
        status, _, error = cli(*words)
        assert status == 0, (words, error)


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files(name):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[name].read_text("utf-8"))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []


def test_the_reference_is_up_to_date():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run `make docs`"


def test_every_public_pattern_and_bond_is_on_its_page():
    code = " ".join(re.findall(r"(?<!`)`([^`\n]+)`", patterns.PAGE.read_text("utf-8")))
    missing = [
        name for name in vocabulary.__all__ if not re.search(rf"\b{name}{'[(]' * name.islower()}", code)
    ]
    assert missing + [bond for bond in get_args(Bond) if f'"{bond}"' not in code] == [], "add a row for each"


def test_every_line_of_patterns_runs_and_has_its_picture():
    pictures = set((ROOT / "docs/images/patterns").iterdir())
    assert set(patterns.examples()) == pictures, "run `python -m scripts.patterns NAME`"
