"""Occlusion, curvature, thickness, cues and transferred normals, against formulas."""

import numpy as np
import pytest

from tests.support import shapes
from tests.support.needs import need_meshes, need_module
from texelier.meshes.cues import cavity, edge_nearness
from texelier.meshes.curvature import curvature
from texelier.meshes.occlusion import occlusion, thickness
from texelier.meshes.scene import read_scene
from texelier.meshes.transfer import transferred_normals

need_meshes()
trimesh = need_module("trimesh")

PLACES = [{}, {"scale": [1e-4] * 3}, {"scale": [-1e4, 1e4, 1e4]}, {"translation": [3000, -200, 50]}]


def to_box_edge(positions, half=0.5):
    """On a cube's face, the distance to its nearest edge."""
    return np.sort(half - np.abs(positions), axis=1)[:, 1]


@pytest.mark.parametrize("node", PLACES)
def test_nothing_occludes_a_sphere(node):
    assert (occlusion(*shapes.texels_of(shapes.sphere(rows=8), **node), 32) == 1).all()


def test_a_texel_at_the_very_centre_of_its_triangle_is_not_buried():
    slope = shapes.dunes(16, height=0)
    assert (occlusion(*shapes.texels_of(slope, size=24, rotation=[0.1, 0.2, 0.3, 0.9]), 4) == 1).all()


def test_a_tall_wall_hides_half_the_sky_right_up_to_its_foot():
    inset = shapes.floor() | {"TEXCOORD_0": shapes.floor()["TEXCOORD_0"] * 0.8 + 0.1}
    scene, texels = shapes.texels_of(inset, shapes.wall(), size=16)
    assert texels.position[:, 2].min() == -1
    assert np.abs(occlusion(scene, texels, 256) - 0.5).max() < 0.02
    assert (occlusion(scene, texels, 16, reach=0.5)[texels.position[:, 2] > -0.5] == 1).all()


def test_a_ball_shades_the_floor_by_its_form_factor():
    scene, texels = shapes.texels_of(shapes.floor(), shapes.sphere(0.5, centre=(0, 0.7, 0)), size=16)
    distances = np.linalg.norm(texels.position - (0, 0.7, 0), axis=1)
    errors = occlusion(scene, texels, 256) - (1 - 0.7 * 0.5**2 / distances**3)
    assert np.abs(errors).max() < 0.02 and abs(errors.mean()) < 0.002


def test_threads_change_nothing():
    scene, texels = shapes.texels_of(shapes.dunes(height=0.3), size=64)
    assert np.array_equal(occlusion(scene, texels, threads=1), occlusion(scene, texels, threads=3))


@pytest.mark.parametrize("radius", [0.01, 1, 40])
def test_a_spheres_curvature_is_one_over_its_radius(radius):
    ball = shapes.sphere(radius)
    assert np.allclose(curvature(*shapes.texels_of(ball)), 1 / radius, rtol=0.01)
    hollow = ball | {"NORMAL": -ball["NORMAL"], "indices": ball["indices"][:, ::-1]}
    assert np.allclose(curvature(*shapes.texels_of(hollow)), -1 / radius, rtol=0.01)


def test_a_faceted_sphere_curves_too():
    ball = trimesh.creation.icosphere(2, 2.0)
    values = curvature(
        *shapes.texels_of({"POSITION": np.array(ball.vertices), "indices": np.array(ball.faces)})
    )
    assert values.mean() == pytest.approx(0.5, rel=0.02) and np.allclose(values, 0.5, rtol=0.15)


def test_a_cylinder_has_half_a_spheres_curvature():
    def place(u, v):
        x, z = np.sin(2 * np.pi * u), np.cos(2 * np.pi * u)
        return (2 * x, -v, 2 * z), (x, 0, z)

    assert np.allclose(curvature(*shapes.texels_of(shapes.sheet(place, 32, 2))), 0.25, rtol=0.01)


def test_a_cubes_curvature_lies_along_its_edges_and_adds_up_to_their_turn():
    scene, texels = shapes.texels_of(shapes.box(), size=256)
    values, distances = curvature(scene, texels), to_box_edge(texels.position)
    assert not values[distances > 0.05].any() and (values[distances < 0.01] > 5).all()
    total = (values * texels.spacing**2)[distances > 1e-6].sum()
    assert total == pytest.approx(12 * np.pi / 4, rel=0.2)


@pytest.mark.parametrize("others", [[], [shapes.box((1, 0.05, 1))], [shapes.box((9, 1, 9), (0, 2, 0))]])
def test_a_slab_is_as_thick_to_its_rim_whatever_is_in_it_or_near_it(others):
    scene, texels = shapes.texels_of(shapes.box((2, 0.1, 3)), *others)
    assert np.allclose(thickness(scene, texels), np.abs(texels.normal) @ (2, 0.1, 3), atol=1e-3)


def test_thickness_is_a_balls_diameter_nothing_for_a_sheet_and_the_sum_of_slabs_that_touch():
    assert np.allclose(thickness(*shapes.texels_of(shapes.sphere(0.5))), 1, atol=0.01)
    assert not thickness(*shapes.texels_of(shapes.floor())).any()
    turn = {"rotation": [0, 0.6, 0, 0.8]}
    scene, texels = shapes.texels_of(shapes.box(), shapes.box((2, 2, 2), (0, -1.5, 0)), **turn)
    assert np.allclose(thickness(scene, texels)[texels.normal[:, 1] > 0.9], 3, atol=1e-3)


def test_edge_nearness_falls_evenly_from_a_crates_edges_and_stays_on_the_crate():
    scene, texels = shapes.texels_of(shapes.box(), size=96)
    errors = edge_nearness(scene, texels, 0.2) - np.maximum(1 - to_box_edge(texels.position) / 0.2, 0)
    assert np.abs(errors).max() < 0.1 and np.abs(errors).mean() < 0.002
    assert not edge_nearness(*shapes.texels_of(shapes.floor(), shapes.box(centre=(0, 0.5, 0))), 0.2).any()
    assert not edge_nearness(*shapes.texels_of(shapes.sphere()), 0.14).any()


def test_a_rounded_edge_counts_as_a_sharp_one():
    ball = shapes.sphere(0.02, rows=16)["POSITION"]
    hull = trimesh.convex.convex_hull((shapes.box([0.96] * 3)["POSITION"][:, None] + ball).reshape(-1, 3))
    scene, texels = shapes.texels_of({"POSITION": np.array(hull.vertices), "indices": np.array(hull.faces)})
    nearness, distances = edge_nearness(scene, texels, 0.15), to_box_edge(texels.position)
    assert (nearness[distances < 0.03] > 0.8).all() and not nearness[distances > 0.18].any()


def test_cavity_lies_where_one_part_passes_through_another():
    scene, texels = shapes.texels_of(shapes.floor(4), shapes.box((1, 2, 9)), size=128)
    values, gaps = cavity(scene, texels, 0.5), np.abs(texels.position[:, 0]) - 0.5
    by_gap = [values[np.isclose(gaps, gap)].mean() for gap in np.unique(gaps[gaps > 0])]
    assert (
        by_gap[0] > 0.8 and (np.diff(by_gap) <= 1e-6).all() and np.allclose(values[gaps > 0.5], 0, atol=1e-5)
    )
    assert np.allclose(cavity(*shapes.texels_of(shapes.box()), 0.5), 0, atol=1e-5)


def detail(*parts):
    return read_scene(shapes.model_of(*parts).glb())


def test_detail_is_found_above_and_below_the_simple_mesh():
    scene, texels = shapes.texels_of(shapes.floor())
    wanted = shapes.dune_normals(*texels.position[:, ::2].T)
    assert np.abs(transferred_normals(scene, texels, detail(shapes.dunes()), 0.1) - wanted).max() < 0.005


def test_a_rivet_shows_over_the_plate_that_it_is_sunk_in_and_far_detail_does_not():
    scene, texels = shapes.texels_of(shapes.floor())
    high = detail(shapes.floor(), shapes.sphere(0.3), shapes.sphere(0.2, centre=(0.6, 1, 0.6)))
    normals, radii = transferred_normals(scene, texels, high, 0.4), np.linalg.norm(texels.position, axis=1)
    assert np.allclose(normals[radii < 0.28][:, ::2], texels.position[radii < 0.28][:, ::2] / 0.3, atol=0.01)
    assert np.allclose(normals[radii > 0.3], (0, 1, 0))
    assert not transferred_normals(scene, texels, detail(shapes.box(centre=(0, 3, 0))), 0.4).any()


def test_a_part_does_not_take_the_detail_of_one_that_it_faces():
    above = shapes.sphere(0.1, centre=(0, 0.2, 0))
    scene, texels = shapes.texels_of(shapes.floor(0.1), above)
    assert np.allclose(transferred_normals(scene, texels, detail(shapes.floor(), above), 0.5), (0, 1, 0))
