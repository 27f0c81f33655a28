import numpy as np
import pytest

import texelier as tx
from tests.support.gpu import QUAD, draw, moved
from texelier import gpu
from texelier.gpu.placement import bounds

WHITE = gpu.Material(unlit=True)


@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
@pytest.mark.parametrize(("size", "elevation"), [((80, 40), 20), ((40, 80), -30), ((60, 60), 90)])
def test_framing_fills_the_picture_at_any_scale_and_shape(library, scale, size, elevation):
    cube = gpu.shapes.cube()
    scene = [gpu.Placement(cube, WHITE, moved(x * scale, 9 * scale, scale=scale)) for x in (20, 24)]
    camera = gpu.Camera.framing(scene, size[0] / size[1], elevation=elevation, fill=0.8)
    rows, columns = np.nonzero(draw(library, scene, size, camera)[..., 0])
    spans = (
        np.array([[columns.min(), columns.max() + 1], [rows.min(), rows.max() + 1]]) / np.array(size)[:, None]
    )
    assert np.diff(spans).max() == pytest.approx(0.8, abs=0.04)
    np.testing.assert_allclose(spans.mean(axis=1), 0.5, atol=0.06)


def test_the_field_of_view_is_vertical(library):
    camera = gpu.Camera((0, 0, 2), fov=90)
    covered = draw(library, WHITE, (32, 16), camera)[..., 0] == 255
    np.testing.assert_array_equal(covered, np.pad(np.ones((8, 8), bool), [(4, 4), (12, 12)]))


def test_looking_straight_down_needs_no_other_up():
    np.testing.assert_allclose(gpu.Camera((0, 5, 0))._frame, [[1, 0, 0], [0, 0, -1], [0, 1, 0]], atol=1e-12)


def test_bounds_follow_transforms():
    low, high = bounds([gpu.Placement(QUAD, WHITE, moved(5, 0, 1, (-2, 1, 1))), gpu.Placement(QUAD, WHITE)])
    assert (low.tolist(), high.tolist()) == ([-1, -1, 0], [7, 1, 1])


@pytest.mark.parametrize(
    "make",
    [
        lambda: gpu.Camera((0, 0, 0)),
        lambda: gpu.Camera(fov=180),
        lambda: gpu.Camera((0, 1)),
        lambda: gpu.Camera(up=(0, np.nan, 0)),
        lambda: gpu.Camera.framing([]),
        lambda: gpu.Camera.framing([gpu.Placement(QUAD, WHITE)], fill=0),
        lambda: gpu.Placement(QUAD, WHITE, np.eye(3)),
        lambda: gpu.Placement(QUAD, WHITE, moved(1, 2, 3).T),
    ],
)
def test_bad_views_and_transforms_are_refused(make):
    with pytest.raises(tx.TexelierError):
        make()


def test_a_placement_cannot_be_changed_behind_its_checks():
    with pytest.raises(AttributeError, match="make a new one"):
        gpu.Placement(QUAD, WHITE).transform = moved(scale=(-1, 1, 1))
