"""`texelier init`: a project to start from."""

import argparse
import os
from pathlib import Path

from texelier.errors import InputError
from texelier.files import write_file
from texelier.project.entries import FORMAT_VERSION, project_file

_STARTER = f"""\
# `texelier build` makes what is listed here, and then only what has changed.
# Most keys are spelled like the flags of `texelier bake`, `trim`, `convert` and `model`.
version = {FORMAT_VERSION}
output = "built"

# A source is a generator, a preset, a recipe file or file.py:ClassName. See `texelier list`.
[[recipes]]
source = ["brick", "marble.black"]
size = 512
# target = "godot"

# A variation for each seed, with parameters drawn from ranges. See `texelier show cobblestone`.
[[recipes]]
source = "cobblestone"
seeds = "1..4"
sample = {{ scale = [4, 9] }}
size = 256
output = "cobbles"

# Your own images, each as BC7, ASTC, ETC2 and PNG with a manifest.
# [[images]]
# source = "art/**/*.png"
# variants = true

# glTF models, with their textures made smaller.
# [[models]]
# source = "models/*.glb"
# max-size = 1024

# Props, each with a material baked into its own UVs.
# [[models]]
# source = "props/*.glb"
# material = "plank.barn"
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: here")


def run(args: argparse.Namespace) -> None:
    file = project_file(args.folder)
    if os.path.lexists(file):
        raise InputError(f"{file} exists already, and was left as it is")
    write_file(file, _STARTER.encode())
    print(f"wrote {file}; 'texelier build' makes what it lists")
