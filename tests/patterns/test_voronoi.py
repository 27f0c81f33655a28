"""Cells against a search of every site."""

import numpy as np
import pytest

from texelier import patterns as p
from texelier.field import render, texel_uv

UV, COUNT, SIZE = texel_uv(), 7, 112
METRICS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def offsets(seed):
    """From each site, copies in the tiles around included, to each texel: (row, column, site, axis)."""
    own = render(p.spots(UV, COUNT, seed, 1.0).local, COUNT)
    rows, columns = np.indices((COUNT, COUNT)) + 0.5
    sites = np.stack([columns - own.u, rows - own.v], -1).reshape(-1, 2)
    sites = np.concatenate([sites + COUNT * np.array([i, j]) for i in (-1, 0, 1) for j in (-1, 0, 1)])
    texels = (np.indices((SIZE, SIZE))[::-1].transpose(1, 2, 0) + 0.5) * COUNT / SIZE
    return texels[:, :, None] - sites


@pytest.mark.parametrize("metric", METRICS)
def test_nearest_and_second_distances_and_ids(metric):
    cell = render(p.cells(UV, COUNT, 4, metric=metric), SIZE)
    distances = np.linalg.norm(offsets(4), METRICS[metric], axis=-1)
    ordered = np.sort(distances, -1)
    np.testing.assert_allclose(cell.nearest, ordered[..., 0], atol=1e-5)
    np.testing.assert_allclose(cell.second, ordered[..., 1], atol=1e-5)
    clear = ordered[..., 1] - ordered[..., 0] > 1e-4
    pairs = set(zip(cell.id[clear], distances.argmin(-1)[clear] % COUNT**2, strict=True))
    assert len(pairs) == len(np.unique(cell.id)) == COUNT**2


def test_edge_is_the_true_distance_to_the_nearest_bisector():
    others = offsets(9)
    own = np.take_along_axis(others, (others**2).sum(-1).argmin(-1)[..., None, None], 2)
    with np.errstate(invalid="ignore"):
        gaps = (others**2 - own**2).sum(-1) / (2 * np.linalg.norm(others - own, axis=-1))
    np.testing.assert_allclose(render(p.cells(UV, COUNT, 9).edge, SIZE), np.nanmin(gaps, -1), atol=1e-4)


def test_scatter_visits_every_site_in_reach():
    within = p.scatter(UV, COUNT, 2, lambda site, count: count + (site.local.radius < 1), 0)
    np.testing.assert_array_equal(render(within, SIZE), (np.linalg.norm(offsets(2), axis=-1) < 1).sum(-1))


def test_an_unknown_metric_suggests_the_nearest():
    with pytest.raises(ValueError, match="did you mean 'manhattan'"):
        p.cells(UV, 4, 0, metric="manhatan")
