"""Lit stills of a material: on a shape that stands on a studio floor, or as a card over a checkerboard."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.errors import InputError, check_choice
from texelier.gpu import shapes
from texelier.gpu.camera import Camera
from texelier.gpu.device import Device
from texelier.gpu.library import Library
from texelier.gpu.lighting import Lighting
from texelier.gpu.placement import Placement, bounds
from texelier.gpu.relief import displaced
from texelier.gpu.renderer import Renderer, picture_size
from texelier.texture import Maps, Material, Mesh, Sampler, Texture, TextureRef, UVTransform
from texelier.texture.checks import check_type

Shape = Literal["sphere", "cube", "plane", "card"]

MAX_SIZE = 4096
_FACE_UP = [[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]]
# Tiles across unless told, then the camera's azimuth and elevation.
_VIEWS = {"sphere": (2.0, 0, 12), "cube": (1.0, 32, 24), "plane": (2.0, 0, 52)}


def _floor(subject: Sequence[Placement]) -> Placement:
    """A disc under `subject` that takes its shadow, darkens beneath it, and fades into the background."""
    low, high = bounds(subject)
    radii = np.linspace(0, 1, 48)[:, None] ** 2 * 7
    disc = shapes.sphere(47)
    assert disc.uvs is not None
    around = np.pi * disc.uvs[:, 0].reshape(len(radii), -1)
    positions = np.stack([radii * np.sin(around), 0 * around, radii * np.cos(around)], axis=-1).reshape(-1, 3)
    radius = np.linalg.norm(positions, axis=1)
    # A unit sphere that rests on the floor hides this share of the sky from a point on it.
    shade = 0.11 * (1 - 0.97 * (1 + radius**2) ** -1.5)
    colors = np.stack([shade, shade * 1.02, shade * 1.08, np.exp(-((radius / 2.8) ** 2))], axis=1)
    mesh = Mesh(
        positions, disc.indices, normals=np.tile([0, 1, 0], (len(radius), 1)), colors=colors, name="floor"
    )
    transform = np.diag([*[max(high[0] - low[0], high[2] - low[2]) / 2] * 3, 1])
    transform[:3, 3] = (low[0] + high[0]) / 2, low[1] - 0.002 * (high - low).max(), (low[2] + high[2]) / 2
    return Placement(mesh, Material(metallic=0, alpha_mode="blend"), transform, casts_shadow=False)


def _checkerboard(library: Library, aspect: float) -> Placement:
    dark, light = 92, 116
    library.put("checkerboard", Texture(np.array([[dark, light], [light, dark]], np.uint8)))
    reach = 2 * max(aspect, 1 / aspect)
    squares = TextureRef(
        "checkerboard",
        Sampler(mag_filter="nearest"),
        transform=UVTransform(scale=(7 * reach, 7 * reach), offset=(-3.5 * reach, -3.5 * reach)),
    )
    transform = np.diag([reach, reach, 1, 1.0])
    transform[2, 3] = -0.05
    return Placement(
        shapes.plane(), Material(metallic=0, base_color_texture=squares), transform, casts_shadow=False
    )


def _oblong(maps: Maps) -> NDArray[np.float64]:
    """The transform that gives a square plane the tile's shape."""
    return np.diag([*np.divide(maps.tile, max(maps.tile)), 1, 1])


def _repeats(maps: Maps, shape: Shape, tiles: float) -> tuple[float, float]:
    """Across and down. A plane takes the tile's shape, and a solid takes as many rows as fit unstretched."""
    return tiles, tiles * (1 if shape == "plane" else maps.tile[0] / maps.tile[1])


def _surface(maps: Maps, shape: Shape, tiles: float, relief: float, pixels: int) -> tuple[Mesh, Mesh]:
    """The shape as it is framed, and as it is drawn."""
    detail = int(np.clip(pixels * 0.6, 48, 512)) if relief * maps.height_scale else 48
    width: ArrayLike = 2.0
    if shape == "sphere":
        plain, dense = shapes.sphere(), shapes.sphere(detail)
        # Tiles narrow toward the poles, and their relief must shrink with them.
        width = np.pi * np.minimum(1, 1.4 * np.hypot(dense.positions[:, 0], dense.positions[:, 2]))
    elif shape == "cube":
        detail //= 2
        plain, dense = shapes.cube(), shapes.cube(detail, bevel=0.07)
    else:
        plain, dense = shapes.plane(), shapes.plane(detail)
        width = 2 * _oblong(maps)[0, 0]
    repeats, depth = _repeats(maps, shape, tiles), np.multiply(width, relief * maps.height_scale / tiles)
    return plain, displaced(dense, maps.height, repeats, detail / min(repeats), depth)


def check_picture_size(size: int | tuple[int, int]) -> tuple[int, int]:
    width, height = picture_size(size)
    if not (1 <= width <= MAX_SIZE and 1 <= height <= MAX_SIZE):
        raise InputError(f"a preview takes 1 to {MAX_SIZE} pixels a side, not {width}×{height}")
    return width, height


def still(
    library: Library,
    placements: Sequence[Placement],
    camera: Camera,
    size: tuple[int, int],
    lighting: Lighting,
) -> Texture:
    """Render at the best quality that the size allows."""
    supersample = 2 if size[0] * size[1] <= 1280**2 else 1
    return Renderer(library, supersample=supersample).render(placements, camera, size, lighting)


def on_floor(subject: Sequence[Placement], lighting: Lighting) -> list[Placement]:
    """`subject` and the studio floor under it, which a transparent background leaves out."""
    return [*subject, _floor(subject)] if lighting.background[3] > 0 else list(subject)


def preview(
    maps: Maps,
    size: int | tuple[int, int] = 768,
    *,
    shape: Shape | None = None,
    tiles: float | None = None,
    relief: float = 1.0,
    lighting: Lighting | None = None,
    device: Device | None = None,
) -> Texture:
    """A lit picture of `maps`. Those that tile go on a sphere, and those that clamp are a card.

    `tiles` is how many repeats cross a face, or half the sphere. `relief` scales how far the height map
    moves the surface; at 0 the picture is what an engine shows with the normal map alone.
    """
    check_type("maps", maps, Maps, "Maps, as `bake` returns")
    width, height = check_picture_size(size)
    shape = shape or ("card" if maps.albedo.wrap == "clamp" else "sphere")
    check_choice("shape", shape, get_args(Shape))
    if tiles is not None and not 0.01 <= tiles <= 1000:
        raise InputError(f"tiles must be from 0.01 to 1000, not {tiles}")
    if not 0 <= relief <= 100:
        raise InputError(f"relief must be from 0 to 100, not {relief}")
    aspect, lighting = width / height, lighting or Lighting()
    library = Library(device)
    library.put_maps("preview", maps := maps.with_mips())

    if shape == "card":
        material = Material.from_maps(maps, "preview", uv_scale=(tiles or 1, tiles or 1))
        # Flames and smoke are blended, and a shadow would make them look solid.
        card = Placement(shapes.plane(), material, _oblong(maps), casts_shadow=material.alpha_mode != "blend")
        camera = Camera.framing([card], aspect, azimuth=0, elevation=0, fov=20, fill=0.92)
        scene = [card, _checkerboard(library, aspect)] if lighting.background[3] > 0 else [card]
    else:
        usual_tiles, azimuth, elevation = _VIEWS[shape]
        tiles = tiles or usual_tiles
        material = Material.from_maps(maps, "preview", uv_scale=_repeats(maps, shape, tiles))
        plain, mesh = _surface(maps, shape, tiles, relief, min(width, height))
        transform = _FACE_UP @ _oblong(maps) if shape == "plane" else None
        camera = Camera.framing(
            [Placement(plain, material, transform)],
            aspect,
            azimuth=azimuth,
            elevation=elevation,
            fov=24,
            fill=0.84,
        )
        scene = on_floor([Placement(mesh, material, transform)], lighting)
    return still(library, scene, camera, (width, height), lighting)
