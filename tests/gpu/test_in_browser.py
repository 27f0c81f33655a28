"""Each extension's GLB, drawn by three.js in Chromium and by our renderer under one panorama."""

import base64
import shutil
import uuid
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.browser import three_page
from tests.support.gpu import gpu_device, solid
from texelier import gpu
from texelier.export.gltf import encode_glb
from texelier.gpu.models import Catalogue
from texelier.gpu.prefilter import directions

# Of the mean difference over the ball, in 8-bit levels. docs/gpu.md states them.
TOLERANCE = 4
WIDER = {"anisotropy": 8, "anisotropy_rotation": 8, "sheen": 12}
SIDE = 64
CAMERA = gpu.Camera((0, 0, 4.2), fov=30)
LAMP = gpu.Light((-0.6, 0.5, 0.7), color=(1, 1, 1), intensity=2, radius=0, shadow=False)
BALL = gpu.shapes.sphere(24)
ON_BALL = np.hypot(*np.indices((SIDE, SIDE)) - (SIDE - 1) / 2) < 0.43 * SIDE


def panorama():
    """A sky over dark ground, with three broad lamps of different colours."""
    rays = directions(64)
    radiance = np.interp(rays[..., 1:2], (-0.2, 0.2), (0.04, 0.3)) * (0.9, 1, 1.1)
    for toward, color in ((-1, 1, 1), (5, 4.5, 4)), ((2, 0, 1), (1, 2, 4)), ((0, -1, 1), (2, 1, 0.4)):
        radiance += np.exp(14 * (rays @ toward / np.linalg.norm(toward) - 1))[..., None] * color
    return radiance.astype(np.float32)


def material(color, roughness, metallic=0, **extras):
    albedo = solid((*color, 255), size=8, alpha="opaque")
    orm = solid((255, round(255 * roughness), 255 * metallic, 255), "data", 8)
    flat, level = solid((128, 128, 255, 255), "normal", 8), solid(0, "data", 8, np.uint16)
    return tx.Maps(albedo, flat, orm, level, **extras)


def bands(first, second, axis):
    """A map in two halves."""
    texels = np.array([first, second], np.uint8).reshape(2, 1, -1).repeat(4, 0).repeat(8, 1).swapaxes(0, axis)
    return tx.Texture(texels, "data") if np.isscalar(first) else tx.Texture(texels, alpha="opaque")


GLASS = material((235, 245, 255), 0.1, transmission=1.0)
SOLID_GLASS = replace(GLASS, ior=1.7, volume_thickness=1.2)
BRUSHED = material((235, 225, 210), 0.25, 1, anisotropy=0.8)
FILM = material((120, 120, 120), 0.25, 1, iridescence=1.0, iridescence_ior=1.8, iridescence_thickness=0.3)
COAT = material((70, 10, 10), 0.7, clearcoat=1.0, clearcoat_roughness=0.15)
CLOTH = material((20, 20, 70), 0.8, sheen=(0.9, 0.6, 0.3), sheen_roughness=0.6)

# By the channel that each shows, and that its control leaves out.
FACTORS = {
    "transmission": GLASS,
    "ior": material((20, 20, 20), 0.3, ior=2.4),
    "volume_thickness": SOLID_GLASS,
    "attenuation_color": replace(SOLID_GLASS, attenuation_color=(0.3, 0.7, 0.9), attenuation_distance=0.8),
    "clearcoat": COAT,
    "sheen": CLOTH,
    "anisotropy": BRUSHED,
    "anisotropy_rotation": replace(BRUSHED, anisotropy_rotation=0.15),
    "iridescence": FILM,
}
MAPS = {
    "transmission": replace(material((235, 245, 255), 0.4), transmission=bands(255, 80, 0)),
    "clearcoat": replace(COAT, clearcoat=bands(255, 150, 0), clearcoat_roughness=bands(90, 30, 1)),
    "sheen": replace(
        CLOTH, sheen=bands((255, 200, 90), (90, 255, 200), 0), sheen_roughness=bands(120, 220, 1)
    ),
    "anisotropy": replace(BRUSHED, anisotropy=bands(230, 140, 0), anisotropy_rotation=bands(40, 90, 1)),
    "iridescence": replace(FILM, iridescence=bands(255, 160, 0), iridescence_thickness=bands(60, 100, 1)),
}


def wall():
    """Coloured squares behind the ball, for glass to show."""
    squares = np.array([[(200, 40, 40), (220, 220, 220)], [(20, 20, 20), (40, 90, 200)]], np.uint8)
    plane = gpu.shapes.plane()
    mesh = gpu.Mesh(
        2 * plane.positions - (0, 0, 1.5),
        plane.indices,
        normals=plane.normals,
        tangents=plane.tangents,
        uvs=3 * plane.uvs,
    )
    albedo = tx.Texture(squares.repeat(4, 0).repeat(4, 1), alpha="opaque")
    return encode_glb(replace(material((0, 0, 0), 1), albedo=albedo), mesh=mesh)


def scene(maps, glass):
    return [encode_glb(maps, mesh=BALL), *([wall()] if glass else [])]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    shutil.copy(Path(__file__).with_name("viewer.js"), folder)
    tx.save(tx.Texture(panorama()), folder / "panorama.exr")
    return folder


@pytest.fixture(scope="module")
def theirs(folder):
    with three_page(folder) as page:

        def draw(files):
            names = [f"{uuid.uuid4().hex}.glb" for _ in files]
            for name, content in zip(names, files, strict=True):
                (folder / name).write_bytes(content)
            lamp = {"direction": list(LAMP.direction), "intensity": LAMP.intensity}
            view = {"side": SIDE, "eye": list(CAMERA.position), "fov": CAMERA.fov, "lamp": lamp}
            texts = page.evaluate(
                "async (given) => (await import('/viewer.js')).draw(given)", view | {"urls": names}
            )
            pixels = np.frombuffer(b"".join(map(base64.b64decode, texts)), np.uint8)
            return pixels.reshape(2, SIDE, SIDE, 4)[:, ::-1].astype(int)

        yield draw


@pytest.fixture(scope="module")
def ours(folder):
    library, environment = gpu.Library(gpu_device()), gpu.Environment.load(folder / "panorama.exr")
    renderer = gpu.Renderer(library)

    def draw(files):
        catalogue = Catalogue(models := {str(index): content for index, content in enumerate(files)})
        for name in models:
            catalogue.place(name)
        catalogue.upload(library)
        lightings = [gpu.Lighting(environment=environment, light=light) for light in (None, LAMP)]
        return np.array([renderer.render(library.placements, CAMERA, SIDE, each) for each in lightings], int)

    return draw


def differences(first, second):
    """Under the panorama alone, and with the lamp."""
    return np.abs(first - second)[:, ON_BALL, :3].mean(axis=(1, 2))


@pytest.mark.parametrize(
    ("channel", "maps"),
    [
        *(pytest.param(name, maps, id=name) for name, maps in FACTORS.items()),
        *(pytest.param(name, maps, id=f"{name} map") for name, maps in MAPS.items()),
    ],
)
def test_three_draws_it_alike_and_not_without_the_channel(ours, theirs, channel, maps):
    files, without = (scene(each, maps.transmission) for each in (maps, replace(maps, **{channel: None})))
    expected, tolerance = theirs(files), WIDER.get(channel, TOLERANCE)
    assert differences(ours(files), expected).max() < tolerance
    assert differences(ours(without), expected).min() > tolerance
