"""Follow docs/tutorial.md, and draw its picture in the Godot 4 that TEXELIER_GODOT names.

xvfb-run -a python -m scripts.tutorial
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/tutorial.md"
PICTURE = PAGE.parent / "images/tutorial.jpg"
_BLOCK = re.compile(r"(?:`(\S+)`:\n\n)?^```\w+\n(.*?)^```", re.M | re.S)


def follow(folder: Path) -> Iterator[list[str]]:
    """Save the page's files in `folder` as it comes to them, and give the arguments of each command."""
    for name, text in _BLOCK.findall(PAGE.read_text("utf-8")):
        if name:
            (folder / name).write_text(text, "utf-8")
        else:
            yield from (line.split()[1:] for line in text.splitlines() if line.startswith("texelier "))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for words in follow(folder):
            subprocess.run([sys.executable, "-m", "texelier", *words], cwd=folder, check=True)
        (folder / "project.godot").write_text("config_version=5\n")
        shutil.copy(Path(__file__).with_suffix(".gd"), folder)
        godot = [os.environ["TEXELIER_GODOT"], "--path", name, "--audio-driver", "Dummy"]
        subprocess.run([*godot, "--headless", "--import"], check=True)
        window = ["--rendering-driver", "opengl3", "--resolution", "1280x640"]
        subprocess.run([*godot, *window, "--script", "tutorial.gd"], check=True)
        shutil.copy(folder / PICTURE.name, PICTURE)


if __name__ == "__main__":
    main()
