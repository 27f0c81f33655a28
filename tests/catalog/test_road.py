import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import arrays


def painted(**values):
    """The share of each column of texels that is paint."""
    road = tx.recipe("road").replace(wear=0, cracking=0, **values)
    return (arrays(road, 512)["albedo"][..., 1] > 170).mean(axis=0)


@pytest.mark.parametrize("lanes", [1, 2, 3, 4])
def test_lines_lie_a_lane_apart(lanes):
    road = tx.recipe("road").replace(lanes=lanes)
    starts = np.flatnonzero(np.diff((painted(lanes=lanes) > 0.1).astype(int)) == 1)
    metres = np.diff(starts) / 512 * tx.bake(road, 16).tile[0]
    np.testing.assert_allclose(metres, [3.5] * lanes, atol=0.06)


@pytest.mark.parametrize("dash", [0, 0.3, 1])
def test_dash_is_the_painted_share_of_the_centre_line(dash):
    assert painted(dash=dash)[256] == pytest.approx(dash, abs=0.02)
