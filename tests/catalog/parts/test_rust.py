import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import arrays


def rust_shares(name, levels):
    """How much of each visible texel's metalness rust has taken, at each level."""
    bakes = [arrays(tx.recipe(name).replace(rust_level=level), 128) for level in levels]
    visible = bakes[0]["albedo"][..., 3] == 255
    metalness = np.stack([maps["orm"][..., 2][visible] for maps in bakes]).astype(float)
    return 1 - metalness / metalness[0]


@pytest.mark.parametrize("name", ["metal", "metal.copper", "corrugated", "chain_link", "iron_grille"])
def test_rust_grows_steadily_and_never_retreats(name):
    shares = rust_shares(name, np.linspace(0, 1, 21).tolist())
    assert (np.diff(shares, axis=0) >= 0).all()
    steps = np.diff(shares.mean(axis=1))
    assert steps.min() > 0
    assert steps.max() < 0.15
    assert shares[-1].mean() > 0.99
