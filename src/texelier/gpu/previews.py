"""Lit stills of a material: on a shape that stands on a studio floor, or as a card over a checkerboard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.errors import InputError, check_choice
from texelier.gpu import shapes
from texelier.gpu.camera import Camera
from texelier.gpu.device import Device
from texelier.gpu.library import Library
from texelier.gpu.lighting import Lighting
from texelier.gpu.placement import Placement
from texelier.gpu.relief import displaced
from texelier.gpu.renderer import Renderer, picture_size
from texelier.gpu.staging import View, before_checkerboard, on_floor
from texelier.texture import Maps, Material, Mesh, Texture
from texelier.texture.checks import check_type

Shape = Literal["sphere", "cube", "plane", "card"]

MAX_SIZE = 4096
_FACE_UP = [[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]]
_QUARTER_TURN = np.array([[0, 0, 1, 0], [0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 0, 1]])
_USUAL_TILES = {"sphere": 2.0, "cube": 1.0, "plane": 2.0, "card": 1.0}
_USUAL_VIEWS = {"sphere": View(0, 12), "cube": View(32, 24), "plane": View(0, 90), "card": View(0, 0)}


def _repeats(maps: Maps, shape: Shape, tiles: float, aspect: float) -> tuple[float, float]:
    """Across and down. A card takes the tile's shape, and the others as many rows as fit unstretched."""
    rows = tiles if shape == "card" else tiles * maps.tile[0] / maps.tile[1]
    return tiles, rows / aspect if shape == "plane" else rows


def _outline(sides: tuple[float, float]) -> NDArray[np.float64]:
    """The transform that gives a square plane these proportions."""
    return np.diag([*np.divide(sides, max(sides)), 1, 1])


def _enlarged(material: Material, factor: float) -> Material:
    """`material` for a shape on which a metre is `factor` units long."""
    return replace(
        material,
        volume_thickness=material.volume_thickness * factor,
        attenuation_distance=material.attenuation_distance * factor,
    )


def _surface(
    maps: Maps, shape: Shape, repeats: tuple[float, float], depth: float, pixels: int
) -> tuple[Mesh, Mesh]:
    """The plain shape to frame, and the same displaced by up to `depth`, to draw."""
    detail = int(np.clip(pixels * 0.6, 48, 512)) if depth else 48
    depths: ArrayLike = depth
    if shape == "sphere":
        plain, dense = shapes.sphere(), shapes.sphere(detail)
        # Tiles narrow toward the poles, and their relief must shrink with them.
        depths = depth * np.minimum(1, 1.4 * np.hypot(dense.positions[:, 0], dense.positions[:, 2]))
    elif shape == "cube":
        detail //= 2
        plain, dense = shapes.cube(), shapes.cube(detail, bevel=0.07)
    else:
        plain, dense = shapes.plane(), shapes.plane(detail)
    return plain, displaced(dense, maps.height, repeats, detail / min(repeats), depths)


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


def preview(
    maps: Maps,
    size: int | tuple[int, int] = 768,
    *,
    shape: Shape | None = None,
    tiles: float | None = None,
    relief: float = 1.0,
    azimuth: float | None = None,
    elevation: float | None = None,
    zoom: float = 1.0,
    lighting: Lighting | None = None,
    device: Device | None = None,
) -> Texture:
    """A lit picture of `maps`. Those that tile go on a sphere, and those that clamp are a card.

    `tiles` is how many repeats cross a face, or half the sphere. `relief` scales how far the height map
    moves the surface; at 0 the picture is what an engine shows with the normal map alone.
    The camera's heading is in degrees, and `zoom` magnifies.
    """
    check_type("maps", maps, Maps, "Maps, as `bake` returns")
    width, height = check_picture_size(size)
    shape = shape or ("card" if maps.albedo.wrap == "clamp" else "sphere")
    check_choice("shape", shape, get_args(Shape))
    if tiles is not None and not 0.01 <= tiles <= 1000:
        raise InputError(f"tiles must be from 0.01 to 1000, not {tiles}")
    if not 0 <= relief <= 100:
        raise InputError(f"relief must be from 0 to 100, not {relief}")
    view = _USUAL_VIEWS[shape].turned(azimuth, elevation, zoom)
    aspect, lighting, tiles = width / height, lighting or Lighting(), tiles or _USUAL_TILES[shape]
    library = Library(device)
    library.put_maps("preview", maps := maps.with_mips())

    outline = _outline({"card": maps.tile, "plane": (aspect, 1)}.get(shape, (1, 1)))
    tile_width = (np.pi if shape == "sphere" else 2 * outline[0, 0]) / tiles
    repeats = _repeats(maps, shape, tiles, aspect)
    material = _enlarged(Material.from_maps(maps, "preview", uv_scale=repeats), tile_width / maps.tile[0])

    if shape == "card":
        # Flames and smoke are blended, and a shadow would make them look solid.
        subject = Placement(shapes.plane(), material, outline, casts_shadow=material.alpha_mode != "blend")
        camera = view.framing([subject], aspect, 0.92, fov=20)
    else:
        depth = relief * maps.height_scale * tile_width
        plain, mesh = _surface(maps, shape, repeats, depth, min(width, height))
        if shape == "plane":
            transform = _FACE_UP @ outline
            if azimuth is None and elevation is None:
                # This puts the lamp at the picture's top left. Lit from below, pits read as bumps.
                transform, view = _QUARTER_TURN @ transform, replace(view, azimuth=90)
            subject = Placement(mesh, material, transform)
            camera = view.covering(subject, aspect)
        else:
            subject = Placement(mesh, material)
            camera = view.framing([Placement(plain, material)], aspect, 0.84)
    if shape == "card" or material.transmission:
        scene = before_checkerboard(library, subject, lighting, view, aspect)
    else:
        scene = on_floor([subject], lighting)
    return still(library, scene, camera, (width, height), lighting)
