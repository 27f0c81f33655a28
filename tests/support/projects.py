"""Small projects, and what their builds leave behind."""

import json
import time
from textwrap import dedent

from PIL import Image

from tests.support.images import pillow_bytes, waves
from tests.support.processes import start_command

# A generator that runs some code of the test's whenever it is given a seed.
_SCRIPT = """
import os, time, traceback
from pathlib import Path
from texelier.field import RGB
from texelier.recipes import Surface, SurfaceRecipe, param

class Odd(SurfaceRecipe):
    seed: int = param.seed(0)

    def with_seed(self, seed):
        making = any(frame.name == "make" and "jobs" in frame.filename for frame in traceback.extract_stack())
        {action}
        return super().with_seed(seed)

    @staticmethod
    def surface(p, uv):
        return Surface(height=uv.u, albedo=RGB(0.5, 0.5, 0.5), roughness=(p.seed & 15) / 16)
"""


def write_project(folder, text):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "texelier.toml").write_text("version = 1\n" + dedent(text), "utf-8")
    return folder


def write_script(path, action="pass"):
    """`action` is one line, which can read `seed`, and `making`, which is false while the build plans."""
    path.write_text(_SCRIPT.format(action=action), "utf-8")


def write_image(path, shade=0, side=16):
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = waves(side, side, 3)
    pixels[0, 0] = shade
    path.write_bytes(pillow_bytes(pixels, "PNG"))


def write_panels(path, *materials, tilt=0):
    """An OBJ with a 1 m square for each material, each with the whole of its UVs."""
    lines = ["vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1"]
    for x, material in enumerate(materials):
        lines += [f"v {x + u} {v} {tilt * u}" for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
        lines += [f"usemtl {material}", "f -4/1 -3/2 -2/3 -1/4"]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines))


def files_in(folder):
    """The content of each file, without the build's own records."""
    paths = [path for path in folder.rglob("*") if path.is_file() and ".texelier" not in path.parts]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(paths)}


def build(cli, folder, *flags, status=0):
    found, out, err = cli("build", folder, "--json", "--jobs", 1, *flags)
    assert found == status, err
    return json.loads(out)


def sources_with(report, status):
    return [item["source"] for item in report["items"] if item["status"] == status]


def start_build(folder, *flags):
    return start_command("build", folder, *flags)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
_PAINT = """
import importlib, os, sys
from texelier.field import RGB
from texelier.recipes import Surface, SurfaceRecipe
{top}

class Paint(SurfaceRecipe):
    @classmethod
    def generator_name(cls):
        return os.path.basename(__file__)[:-3]

    @staticmethod
    def surface(p, uv):
        {inside}
        return Surface(height=0.5, albedo=RGB(*COLOR), roughness=0.5)
"""


def write_palette(path, color):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"COLOR = {tuple(channel / 255 for channel in color)}\n")


def write_paint(path, top="from palette import COLOR", inside="pass"):
    """A generator of one colour, which it imports. It is named after its file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_PAINT.format(top=top, inside=inside))


def color_of(path):
    return Image.open(path).convert("RGB").getpixel((0, 0))
