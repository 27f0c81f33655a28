"""Materials, placements and targets, proved with rendered pixels."""

import math
from dataclasses import replace

import numpy as np
import pytest

import texelier as tx
from tests.support.gpu import (
    BLUE,
    FACING,
    GREEN,
    NEAREST,
    QUAD,
    QUADRANTS,
    RED,
    YELLOW,
    corners,
    decoded,
    draw,
    encoded,
    moved,
    plain_lighting,
    read_back,
    solid,
    unlit,
)
from texelier import gpu
from texelier.gpu import Light, Material, Mesh, Placement, Sampler, TextureRef, UVTransform

SPHERE = gpu.shapes.sphere(16)
BLACK = (0, 0, 0, 255)
TURNED_AWAY = np.diag([-1.0, 1, -1, 1])
MATTE = Material(metallic=0, base_color=(0.8, 0.8, 0.8, 1))


def on_sphere(library, material):
    return draw(library, [Placement(SPHERE, material)], 24, environment=gpu.Environment.studio())


def lit_from(library, placement, direction):
    """The red byte of a surface under one light and no other."""
    light = Light(direction, color=(1, 1, 1), intensity=2.5, shadow=False)
    return draw(library, [placement], environment_strength=0, light=light)[4, 4, 0]


def flat(color, **changes):
    return Material(unlit=True, base_color=color, **changes)


def test_roughness_is_green_and_metal_is_blue_whatever_red_and_alpha_hold(library):
    gold = Material(base_color=(0.9, 0.6, 0.2, 1))
    textured, pictures = replace(gold, metallic_roughness_texture=TextureRef("finish")), []
    for green, blue in [(64, 255), (255, 64), (64, 0)]:
        pictures.append(on_sphere(library, replace(gold, roughness=green / 255, metallic=blue / 255)))
        for red, alpha in [(0, 255), (255, 0), (77, 128)]:
            library.put("finish", solid((red, green, blue, alpha), "data"))
            assert np.abs(on_sphere(library, textured) - pictures[-1]).max() <= 1
    assert min(np.abs(pictures[i] - pictures[i - 1]).max() for i in range(3)) > 30


def test_a_grey_map_gives_both_roughness_and_metal(library):
    library.put("finish", solid(102, "data"))
    expected = on_sphere(library, Material(roughness=0.4, metallic=0.4))
    assert (
        np.abs(on_sphere(library, Material(metallic_roughness_texture=TextureRef("finish"))) - expected).max()
        <= 1
    )


def test_every_map_is_multiplied_by_its_linear_factor(library):
    library.put("color", solid((200, 128, 64)))
    library.put("data", solid((51, 204, 153), "data"))
    color = decoded([200, 128, 64])
    textured = Material(
        base_color=(0.5, 1, 0.8, 1),
        roughness=0.5,
        metallic=0.5,
        emissive=(0.1, 0.2, 0.3),
        emissive_strength=2,
        base_color_texture=TextureRef("color"),
        emissive_texture=TextureRef("color"),
        metallic_roughness_texture=TextureRef("data"),
    )
    product = Material(
        base_color=(*color * (0.5, 1, 0.8), 1), roughness=0.4, metallic=0.3, emissive=color * (0.2, 0.4, 0.6)
    )
    assert np.abs(on_sphere(library, textured) - on_sphere(library, product)).max() <= 1


def test_occlusion_dims_the_environment_by_its_strength_and_not_the_light(library):
    library.put("ao", solid((51, 255, 255), "data"))
    occluded = Material(metallic=0, occlusion_texture=TextureRef("ao"), occlusion_strength=0.5)
    assert abs(draw(library, occluded)[4, 4, 0] - encoded(0.6)) <= 1
    direct = [
        lit_from(library, Placement(QUAD, material), (0, 1, 1))
        for material in (occluded, Material(metallic=0))
    ]
    assert direct[0] == direct[1] > 100


def test_glow_needs_no_light_and_unlit_ignores_all_light(library):
    glowing = Material(emissive=(0.1, 0.05, 0), emissive_strength=5)
    assert (
        np.abs(draw(library, glowing, environment_strength=0)[4, 4, :3] - encoded([0.5, 0.25, 0])).max() <= 1
    )
    picture = draw(library, flat((0.9, 0.02, 0.3, 1)), light=Light(), exposure=3, tone_mapping="neutral")
    assert np.abs(picture[..., :3] - encoded([0.9, 0.02, 0.3])).max() <= 1


def test_each_slot_has_its_own_sampler_uv_set_and_transform(library):
    library.put("t", tx.Texture(QUADRANTS))
    mesh = Mesh(QUAD.positions, QUAD.indices, normals=QUAD.normals, uvs=QUAD.uvs, uvs2=1 - QUAD.uvs)
    shifted = UVTransform(offset=(0.5, 0))
    cases = [
        (TextureRef("t", NEAREST, uv_set=1), [YELLOW, BLUE, GREEN, RED]),
        (TextureRef("t", NEAREST, transform=shifted), [GREEN, RED, YELLOW, BLUE]),
        (
            TextureRef("t", replace(NEAREST, address_u="clamp"), transform=shifted),
            [GREEN, GREEN, YELLOW, YELLOW],
        ),
        # A quarter turn takes (1,0) to (0,−1), so with this offset the top right corner samples (0,0).
        (
            TextureRef("t", NEAREST, transform=UVTransform(rotation=math.pi / 2, offset=(0, 1))),
            [BLUE, RED, YELLOW, GREEN],
        ),
    ]
    for ref, expected in cases:
        material = Material(emissive=(1, 1, 1), emissive_texture=ref, base_color_texture=TextureRef("t"))
        assert corners(draw(library, [Placement(mesh, material)], environment_strength=0)) == expected


def test_vertex_colours_multiply_the_base_colour(library):
    mesh = Mesh(QUAD.positions, QUAD.indices, colors=[[0.5, 1, 0.25, 0.5]] * 4)
    picture = draw(library, [Placement(mesh, flat((1, 0.5, 1, 1), alpha_mode="blend"))])
    assert np.abs(picture[..., :3] - encoded([0.25, 0.25, 0.125])).max() <= 1


def leaning(library, texel, transform=None, uv=None, **changes):
    """The direction from which a normal-mapped square is brightest, of right, up, left and down."""
    library.put("bump", solid(texel, "normal"))
    material = replace(MATTE, normal_texture=TextureRef("bump", transform=uv or UVTransform()), **changes)
    sides = {"right": (1, 0, 1), "up": (0, 1, 1), "left": (-1, 0, 1), "down": (0, -1, 1)}
    seen = {
        name: lit_from(library, Placement(QUAD, material, transform), side) for name, side in sides.items()
    }
    return max(seen, key=seen.get) if np.ptp(list(seen.values())) > 2 else "flat"


def test_red_leans_right_and_green_leans_toward_row_zero(library):
    assert leaning(library, (218, 128, 218)) == "right"
    assert leaning(library, (128, 218, 218)) == "up"
    assert leaning(library, (128, 218, 218), normal_scale=-1) == "down"
    assert leaning(library, (128, 218, 218), normal_scale=0) == "flat"


def test_bumps_follow_a_mirrored_placement_a_back_face_and_a_turned_map(library):
    assert leaning(library, (218, 128, 218), moved(scale=(-1, 1, 1))) == "left"
    assert leaning(library, (128, 218, 218), moved(scale=(-1, 1, 1))) == "up"
    assert leaning(library, (128, 218, 218), TURNED_AWAY, double_sided=True) == "down"
    # After a quarter turn the map's u runs down the square.
    assert leaning(library, (218, 128, 218), uv=UVTransform(rotation=math.pi / 2)) == "down"
    assert leaning(library, (218, 128, 218), uv=UVTransform(scale=(-4, 4))) == "left"


def test_a_two_channel_normal_gets_its_z_back(library):
    material = replace(MATTE, normal_texture=TextureRef("bump"))
    seen = []
    for texel in [(191, 64, 218), (191, 64)]:
        library.put("bump", solid(texel, "normal"))
        seen.append(lit_from(library, Placement(QUAD, material), (0, 0, 1)))
    assert abs(seen[0] - seen[1]) <= 1 < seen[0]


def test_normals_stay_true_under_uneven_and_tiny_scales(library):
    ramp = QUAD.positions + QUAD.positions[:, :1] * [0, 0, 1]
    lighting = (-1, 0, 0.3)
    sloped = Mesh(ramp, QUAD.indices, normals=[[-1, 0, 1]] * 4)
    stretched = Mesh(ramp * [2, 1, 1], QUAD.indices, normals=[[-1, 0, 2]] * 4)
    huge = Mesh(ramp * 1e12, QUAD.indices, normals=sloped.normals)
    assert lit_from(library, Placement(sloped, MATTE, moved(scale=(2, 1, 1))), lighting) == lit_from(
        library, Placement(stretched, MATTE), lighting
    )
    assert lit_from(library, Placement(huge, MATTE, moved(scale=1e-12)), lighting) == lit_from(
        library, Placement(sloped, MATTE), lighting
    )


def test_only_double_sided_materials_show_their_back_and_it_is_lit_as_a_front(library):
    assert (draw(library, [Placement(QUAD, MATTE, TURNED_AWAY)]) == BLACK).all()
    back = Placement(QUAD, replace(MATTE, double_sided=True), TURNED_AWAY)
    assert lit_from(library, back, (0, 1, 1)) == lit_from(library, Placement(QUAD, MATTE), (0, 1, 1)) > 100
    assert lit_from(library, back, (0, 1, -1)) == 0


def test_a_mirrored_placement_keeps_its_front(library):
    library.put("t", tx.Texture(QUADRANTS))
    assert corners(draw(library, [Placement(QUAD, unlit("t"), moved(scale=(-1, 1, 1)))])) == [
        GREEN,
        RED,
        YELLOW,
        BLUE,
    ]
    mirrored = Placement(QUAD, MATTE, moved(scale=(-1, 1, 1)))
    assert lit_from(library, mirrored, (0, 1, 1)) == lit_from(library, Placement(QUAD, MATTE), (0, 1, 1))


def test_repeated_placements_share_a_mesh_and_keep_their_places(library):
    red, green = flat((1, 0, 0, 1)), flat((0, 1, 0, 1))
    places = [(-0.5, 0.5, red), (0.5, 0.5, green), (-0.5, -0.5, green), (0.5, -0.5, red)]
    picture = draw(library, [Placement(QUAD, material, moved(x, y, scale=0.5)) for x, y, material in places])
    assert corners(picture) == [RED, GREEN, GREEN, RED]
    assert library.counters().mesh_bytes == 4 * 72 + 6 * 4


@pytest.mark.parametrize("camera", [FACING, gpu.Camera(fov=10)])
def test_the_nearest_surface_wins_in_any_order(library, camera):
    near, far = Placement(QUAD, flat((1, 0, 0, 1)), moved(z=0.001)), Placement(QUAD, flat((0, 1, 0, 1)))
    for order in ([near, far], [far, near]):
        assert (draw(library, order, camera=camera) == RED).all()


@pytest.mark.parametrize(
    ("mode", "changes", "expected"),
    [
        ("opaque", {}, [1, 1, 1, 1]),
        ("mask", {}, [0, 0, 1, 1]),
        ("mask", {"alpha_cutoff": 0.25}, [0, 1, 1, 1]),
        ("mask", {"base_color": (1, 1, 1, 0.5)}, [0, 0, 0, 1]),
        ("blend", {}, [0, 0.4, 0.6, 1]),
    ],
)
def test_alpha_modes(library, mode, changes, expected):
    library.put("t", tx.Texture(np.array([[(255, 0, 0, alpha) for alpha in (0, 102, 153, 255)]], np.uint8)))
    behind = Placement(QUAD, flat((0, 0, 1, 1)), moved(z=-1))
    row = draw(library, [Placement(QUAD, unlit("t", alpha_mode=mode, **changes)), behind])[4, ::2]
    assert np.abs(row - [(encoded(share), 0, encoded(1 - share), 255) for share in expected]).max() <= 1


def test_blending_honours_what_a_textures_alpha_means(library):
    straight = solid((255, 128, 0, 128))
    expected = encoded(decoded([255, 128, 0]) * 128 / 255)
    for texture in (straight, straight.premultiplied()):
        library.put("t", texture)
        assert np.abs(draw(library, unlit("t", alpha_mode="blend"))[4, 4, :3] - expected).max() <= 1
    library.put("t", solid((255, 0, 0, 0), alpha="opaque"))
    assert (draw(library, unlit("t", alpha_mode="blend")) == RED).all()


def test_blended_surfaces_are_drawn_from_the_back(library):
    near = Placement(QUAD, flat((1, 0, 0, 0.5), alpha_mode="blend"), moved(z=1))
    far = Placement(QUAD, flat((0, 1, 0, 0.5), alpha_mode="blend"))
    for order in ([near, far], [far, near]):
        assert np.abs(draw(library, order)[4, 4, :3] - encoded([0.5, 0.25, 0])).max() <= 1
    cube = gpu.shapes.cube()
    tinted = Mesh(
        cube.positions, cube.indices, colors=np.where(cube.normals[:, 2:] > 0, [1, 0, 0], [0, 1, 0])
    )
    shell = Placement(tinted, flat((1, 1, 1, 0.5), alpha_mode="blend", double_sided=True))
    assert np.abs(draw(library, [shell])[4, 4, :3] - encoded([0.5, 0.25, 0])).max() <= 1


@pytest.mark.parametrize("cut_out", [False, True])
def test_edges_and_cut_outs_are_anti_aliased(library, cut_out):
    if cut_out:
        y, x = (np.mgrid[:64, :64] + 0.5) / 32 - 1
        alpha = np.clip(0.5 + (0.8 - np.hypot(x, y)) * 2, 0, 1)
        library.put("t", tx.Texture(np.dstack([np.ones((64, 64, 3)), alpha])))
        disc = Placement(QUAD, unlit("t", Sampler(), alpha_mode="mask"))
    else:
        disc = Placement(gpu.shapes.sphere(), flat((1, 1, 1, 1)), moved(scale=0.8))
    y, x = (np.mgrid[:256, :256] + 0.5) / 128 - 1
    exact = (np.hypot(x, y) < 0.8).reshape(32, 8, 32, 8).mean(axis=(1, 3))
    errors = []
    for options in ({"antialias": False}, {}, {"supersample": 2}):
        picture = gpu.Renderer(library, **options).render([disc], FACING, 32, plain_lighting())
        errors.append(np.abs(decoded(np.asarray(picture)[..., 0]) - exact).sum())
    assert errors[0] > 2 * errors[1] > 2 * errors[2]


@pytest.mark.parametrize(
    "format", ["rgba8unorm", "rgba8unorm-srgb", "bgra8unorm", "bgra8unorm-srgb", "rgba16float"]
)
def test_drawing_into_the_view_of_a_programs_own_device(device, format):
    library = gpu.Library(device.raw)
    target = device.raw.create_texture(size=(6, 4, 1), format=format, usage="RENDER_ATTACHMENT|COPY_SRC")
    renderer, lighting = gpu.Renderer(library), plain_lighting(background=(0, 1, 0, 1))
    renderer.draw(target.create_view(), [Placement(QUAD, flat((0.5, 0.2, 0.05, 1)))], FACING, lighting)
    with pytest.raises(gpu.UnknownTexture):
        renderer.draw(
            target.create_view(), [Placement(QUAD, Material(normal_texture=TextureRef("x")))], FACING
        )

    is_float = format.endswith("float")
    picture = read_back(device, target, np.float16 if is_float else np.uint8, 4)[..., :3].astype(float)
    picture = encoded(picture) if is_float else picture[..., ::-1] if format.startswith("bgr") else picture
    assert np.abs(picture[:, 1:5] - encoded([0.5, 0.2, 0.05])).max() <= 1
    assert np.abs(picture[:, [0, 5]] - GREEN[:3]).max() <= 1


def test_a_target_that_cannot_be_drawn_into_is_an_error_and_no_crash(library, device):
    target = device.raw.create_texture(size=(4, 4, 1), format="rgba8unorm", usage="TEXTURE_BINDING")
    with pytest.raises(gpu.GpuError, match="RENDER_ATTACHMENT"):
        gpu.Renderer(library).draw(target.create_view(), [], FACING, plain_lighting())
    assert (draw(library, flat((1, 0, 0, 1))) == RED).all()


@pytest.mark.parametrize("size", [0, (4, -1), 100_000, (8192, 8192)])
def test_impossible_sizes_are_refused(library, size):
    with pytest.raises(tx.TexelierError, match="pixels a side"):
        draw(library, [], size)


def test_a_destroyed_target_is_an_error_and_no_abort(library, device):
    target = device.raw.create_texture(size=(4, 4, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT")
    view = target.create_view()
    target.destroy()
    with pytest.raises(gpu.GpuError, match="destroyed"):
        gpu.Renderer(library).draw(view, [], FACING, plain_lighting())
    assert (draw(library, flat((1, 0, 0, 1))) == RED).all()


def test_a_size_is_any_whole_number(library):
    assert draw(library, [], np.int64(3)).shape == (3, 3, 4)
    with pytest.raises(tx.TexelierError, match="whole number"):
        draw(library, [], (4.5, 4))
