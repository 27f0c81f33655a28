"""Draw docs/images/props.jpg: a crate, a barrel and a tower, each textured from a recipe."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
from PIL import Image

import texelier as tx
from tests.support.props import box, crate, glb, lathe
from texelier.gpu.models import preview_model

ROOT, SIDE = Path(__file__).parents[1], 420


def turned(material, *profiles):
    positions, normals = map(np.concatenate, zip(*map(lathe, profiles), strict=True))
    return {"POSITION": positions, "NORMAL": normals, "material": material}


def creased(*points):
    return [points[0], *(point for point in points[1:-1] for _ in range(2)), points[-1]]


def barrel():
    def at(height, proud=0.0):
        return 0.33 - 0.3 * height**2 + proud, height

    rim = creased((0, 0.41), (0.245, 0.41), (0.245, 0.45), at(0.45))
    staves = [*rim, *map(at, np.linspace(0.45, -0.45, 19)), at(-0.45), (0, -0.45)]
    hoops = [
        creased(at(y + 0.03, -0.01), at(y + 0.03, 0.012), at(y - 0.03, 0.012), at(y - 0.03, -0.01))
        for y in (0.36, 0.16, -0.16, -0.36)
    ]
    return glb(turned("staves", staves), turned("hoops", *hoops))


def tower():
    turret = creased((0, 2.2), (0.62, 2.2), (0.62, 2), (0.5, 2), (0.5, 0), (0, 0))
    blocks = (
        box((1.4, 1.2, 0.4), (1, 0.6, 0)),
        box((1.5, 0.1, 0.5), (1, 1.25, 0)),
        box((0.7, 0.3, 0.7), (1.1, 0.15, 0.4)),
    )
    return glb(turned("turret", turret), {"POSITION": np.concatenate(blocks)})


if __name__ == "__main__":
    aged = {"crevice_dirt": {"amount": 0.9}, "streaks": {"amount": 0.6}}
    worn = {"edge_wear": {"amount": 0.9, "color": "#8d8a86", "threshold": 1}}
    moss = {"source": "moss", "mask": {"band": 0.25, "cavity": 0.5, "softness": 0.8}}
    snow = {"source": "snow", "thickness": "2cm", "mask": {"up": 1}}
    props = [
        (glb({"POSITION": crate()}), ROOT / "examples/stacks/worn_prop.toml"),
        (
            barrel(),
            {
                "staves": tx.recipe("wood", upright=True, weathering=aged),
                "hoops": tx.recipe("rust", weathering=worn),
            },
        ),
        (tower(), tx.stack("brick.old", moss, snow)),
    ]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path, pictures = Path(folder, "prop.glb"), []
        for model, material in props:
            tx.texture_model(model, path, material)
            pictures.append(np.asarray(preview_model(path, SIDE, zoom=1.08))[..., :3])
    Image.fromarray(np.hstack(pictures)).save(ROOT / "docs/images/props.jpg", quality=80, optimize=True)
