"""What the studio leaves with a user: a stack's address, the uploads that it names, and a saved file."""

import json
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import texelier as tx
from texelier.studio.workspace import Workspace

SAMPLE = Path(__file__).with_name("samples") / "studio"


def test_a_stacks_address_opens_with_its_uploads(tmp_path, monkeypatch):
    shutil.copytree(SAMPLE / "uploads", tmp_path / "uploads")
    monkeypatch.setenv("TEXELIER_CACHE_DIR", str(tmp_path))
    table = json.loads(dict(parse_qsl(urlsplit((SAMPLE / "address.txt").read_text()).fragment))["recipe"])
    workspace = Workspace("brick")
    assert workspace.table(workspace.recipe(table)) == table


def test_a_file_keeps_a_hidden_layer_and_a_scan_with_no_image():
    _, layer = tx.load_recipe(SAMPLE / "hidden.toml").layers
    assert layer.hidden and layer.source.roughness == 0.25
