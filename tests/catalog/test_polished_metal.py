import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import arrays

# Complex indices of refraction for red, green and blue light.
INDICES = {
    "gold": (0.143 + 3.983j, 0.375 + 2.386j, 1.442 + 1.603j),
    "silver": (0.155 + 4.828j, 0.117 + 3.122j, 0.138 + 2.147j),
    "copper": (0.2 + 3.913j, 0.924 + 2.453j, 1.102 + 2.142j),
    "aluminium": (1.657 + 9.224j, 0.88 + 6.27j, 0.521 + 4.837j),
}


@pytest.mark.parametrize("metal", INDICES)
def test_a_clean_metal_reflects_as_fresnel_says(metal):
    index = np.array(INDICES[metal])
    maps = arrays(tx.recipe(f"polished_metal.{metal}").replace(tarnish=0, smudges=0, scratches=0), 64)
    color = tx.pixels.srgb_to_linear(maps["albedo"][..., :3]).mean(axis=(0, 1))
    np.testing.assert_allclose(color, np.abs((index - 1) / (index + 1)) ** 2, atol=0.05)
    assert (maps["orm"][..., 2] == 255).all()
