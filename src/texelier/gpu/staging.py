"""How a still is set up: where its camera stands, and what lies under or behind its subject."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from texelier.gpu import shapes
from texelier.gpu.camera import Camera, heading_axes
from texelier.gpu.library import Library
from texelier.gpu.lighting import Lighting
from texelier.gpu.placement import Placement, bounds
from texelier.texture import Material, Mesh, Sampler, Texture, TextureRef, UVTransform
from texelier.texture.checks import coerce_numbers

_FOV = 24
_LOWEST_COVERING = 30
"""From a lower elevation, the far edge of a level plane is let into the picture."""


@dataclass(frozen=True)
class View:
    """The camera's heading in degrees, and how much it magnifies."""

    azimuth: float
    elevation: float
    zoom: float = 1.0

    def __post_init__(self) -> None:
        coerce_numbers(self, "azimuth", 1)
        coerce_numbers(self, "elevation", 1, -90, 90)
        coerce_numbers(self, "zoom", 1, 0.1, 100)

    def turned(self, azimuth: float | None, elevation: float | None, zoom: float) -> "View":
        """This view with what a user has asked for instead."""
        return View(
            self.azimuth if azimuth is None else azimuth,
            self.elevation if elevation is None else elevation,
            zoom,
        )

    def _zoomed(self, camera: Camera) -> Camera:
        if self.zoom == 1:
            return camera
        slope = math.tan(math.radians(camera.fov) / 2) / self.zoom
        return replace(camera, fov=2 * math.degrees(math.atan(slope)))

    def framing(self, subject: Sequence[Placement], aspect: float, fill: float, fov: float = _FOV) -> Camera:
        """The camera that sees all of `subject`."""
        return self._zoomed(
            Camera.framing(
                subject, aspect, azimuth=self.azimuth, elevation=self.elevation, fov=fov, fill=fill
            )
        )

    def covering(self, ground: Placement, aspect: float) -> Camera:
        """The farthest camera whose whole picture is filled by `ground`, a level rectangle with relief."""
        if self.elevation < _LOWEST_COVERING:
            return self.framing([ground], aspect, 1.0)
        frame, slope = heading_axes(self.azimuth, self.elevation), math.tan(math.radians(_FOV) / 2)
        rays = np.array([(x * slope * aspect, y * slope, -1) for x, y in product((-1, 1), repeat=2)]) @ frame
        # Where the picture's corners land, in x and z, for each unit of the eye's height.
        reach = rays[:, ::2] / -rays[:, 1:2]
        near, far = reach.min(axis=0), reach.max(axis=0)
        low, high = bounds([ground])
        # They must land inside at the relief's lowest level, and cross its highest inside too.
        relief = high[1] - low[1]
        first, last = low[::2] + relief * np.maximum(near, 0), high[::2] + relief * np.minimum(far, 0)
        height = max(float(((last - first) / (far - near)).min()), 1.5 * relief)
        x, z = (first + last - height * (near + far)) / 2
        eye = np.array([x, low[1] + height, z])
        target = eye - frame[2] * height / frame[2, 1]
        return self._zoomed(Camera(tuple(eye), tuple(target), up=tuple(frame[1]), fov=_FOV))


def _floor(subject: Sequence[Placement]) -> Placement:
    """A disc under `subject` that takes its shadow, darkens beneath it, and fades into the background."""
    low, high = bounds(subject)
    radii = np.linspace(0, 1, 48)[:, None] ** 2 * 7
    disc = shapes.sphere(47)
    assert disc.uvs is not None
    around = np.pi * disc.uvs[:, 0].reshape(len(radii), -1)
    positions = np.stack([radii * np.sin(around), 0 * around, radii * np.cos(around)], axis=-1).reshape(-1, 3)
    radius = np.linalg.norm(positions, axis=1)
    # The ambient occlusion that a unit sphere casts on the floor that it rests on.
    shade = 0.11 * (1 - 0.97 * (1 + radius**2) ** -1.5)
    colors = np.stack([shade, shade * 1.02, shade * 1.08, np.exp(-((radius / 2.8) ** 2))], axis=1)
    mesh = Mesh(
        positions, disc.indices, normals=np.tile([0, 1, 0], (len(radius), 1)), colors=colors, name="floor"
    )
    transform = np.diag([*[max(high[0] - low[0], high[2] - low[2]) / 2] * 3, 1])
    transform[:3, 3] = (low[0] + high[0]) / 2, low[1] - 0.002 * (high - low).max(), (low[2] + high[2]) / 2
    return Placement(mesh, Material(metallic=0, alpha_mode="blend"), transform, casts_shadow=False)


def on_floor(subject: Sequence[Placement], lighting: Lighting) -> list[Placement]:
    """`subject` and the studio floor under it, which a transparent background leaves out."""
    return [*subject, _floor(subject)] if lighting.background[3] > 0 else list(subject)


def before_checkerboard(
    library: Library, subject: Placement, lighting: Lighting, view: View, aspect: float
) -> list[Placement]:
    """`subject` and a checkerboard just behind it, which a transparent background leaves out."""
    if lighting.background[3] == 0:
        return [subject]
    # Glass is shown against a light box, as it is only as bright as what lies behind it.
    glows = subject.material.transmission > 0
    dark, light = (140, 190) if glows else (92, 116)
    library.put("checkerboard", Texture(np.array([[dark, light], [light, dark]], np.uint8)))
    reach = 2 * max(aspect, 1 / aspect) / min(view.zoom, 1)
    frame = heading_axes(view.azimuth, view.elevation)
    depths = subject._to_world(subject.mesh.positions) @ frame[2]
    reach *= 1 + np.ptp(depths) / 2
    squares = TextureRef(
        "checkerboard",
        Sampler(mag_filter="nearest"),
        transform=UVTransform(scale=(7 * reach, 7 * reach), offset=(-3.5 * reach, -3.5 * reach)),
    )
    transform = np.eye(4)
    transform[:3, :3] = frame.T * [reach, reach, 1]
    transform[:3, 3] = frame[2] * (depths.min() - 0.05)
    material = Material(metallic=0, unlit=glows, base_color_texture=squares)
    return [subject, Placement(shapes.plane(), material, transform, casts_shadow=False)]
