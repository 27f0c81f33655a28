import numpy as np
import pytest

import texelier as tx
from tests.support.gpu import read_back
from tests.support.recipes import arrays
from tests.support.stacks import everything
from texelier import gpu

pytestmark = pytest.mark.usefixtures("device")


def test_a_stack_with_an_image_bakes_as_on_the_cpu_and_can_stay_on_the_device(library):
    logo = tx.Texture(np.random.default_rng(0).integers(0, 256, (8, 8, 4), np.uint8))
    stack = tx.stack(everything(), {"source": logo, "decal": {"size": 0.5}})
    wanted, found = (arrays(stack, 48, backend=backend) for backend in ("cpu", "gpu"))
    for name in ("albedo", "normal", "orm"):
        assert np.mean(np.abs(found[name].astype(int) - wanted[name]) <= 1) > 0.99, name

    gpu.bake_into(library, "m", stack, 48)
    np.testing.assert_array_equal(
        read_back(library.device, library.view("m/albedo").texture), found["albedo"]
    )
