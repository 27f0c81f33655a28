import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import arrays


@pytest.mark.parametrize("name", ["leak", "crack", "stain", "scratch"])
def test_a_decal_marks_a_wall_by_degrees_and_only_where_it_lies(name):
    wall = {"source": "paint", "set": {"color": "#808080"}}
    decal = {"source": name, "decal": {"at": [0.25, 0.5], "size": "40cm"}}
    bare, marked = (arrays(tx.stack(*layers, tile="1m"), 256)["albedo"] for layers in ([wall], [wall, decal]))
    change = np.abs(marked.astype(int) - bare).max(axis=2)
    assert len(np.unique(change[:, :128])) > 20
    assert change[:, 128:].max() <= 1
