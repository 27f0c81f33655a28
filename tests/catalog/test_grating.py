import pytest

import texelier as tx
from tests.support.recipes import arrays


@pytest.mark.parametrize("size", [16, 64, 512])
@pytest.mark.parametrize(("style", "open_share"), [("bar", 0.7 * 0.9), ("expanded", 0.7 * 0.7)])
def test_the_open_area_is_what_the_bars_leave_at_any_size(style, open_share, size):
    grating = tx.recipe("grating").replace(style=style, thickness=0.3, aspect=3)
    assert 1 - arrays(grating, size)["albedo"][..., 3].mean() / 255 == pytest.approx(open_share, abs=0.03)
