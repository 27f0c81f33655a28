import numpy as np
import pytest

from tests.support.recipes import arrays
from texelier.catalog import ChainLink


@pytest.mark.parametrize("recipe", [ChainLink(), *map(ChainLink.preset, ChainLink.presets)])
def test_wires_run_at_45_degrees(recipe):
    alpha = arrays(recipe, 512)["albedo"][..., 3].astype(float)
    down, across = np.gradient(alpha)
    on_edge = np.hypot(down, across) > 60
    angles = np.degrees(np.arctan2(np.abs(down), np.abs(across)))[on_edge]
    assert np.median(angles) == pytest.approx(45, abs=3)
