import numpy as np
import pytest

from tests.support.gpu import gpu_device
from texelier import patterns as p
from texelier.errors import InputError
from texelier.field import RGB, exp, materialize, maximum, render, select, texel_uv, variable
from texelier.field.expression import FieldError

UV = texel_uv()
NOISE = p.fractal(UV, 5, 6, 1)
OBLONG = {"period.u": 3.3, "period.v": 1.4}
FIELDS = {
    "bell": NOISE * 300 - 5000,
    "heavy tail": exp(NOISE * 14),
    "two humps": NOISE + select(p.noise(UV, 3, 2) > 0.1, 100.0, 0.0),
    "in step with a grid": p.bricks(UV, 16, 64, 1).edge + NOISE * 1e-3,
    "stored": materialize(NOISE).near(3, 1) - p.blur(NOISE, 0.02),
}


@pytest.mark.parametrize("name", FIELDS)
@pytest.mark.parametrize(("size", "period"), [(256, {}), ((330, 140), OBLONG)])
def test_a_quantile_has_its_share_of_the_area_below_it(name, size, period):
    shares = (0, 0.03, 0.3, 0.85, 1)
    fields = FIELDS[name], *(p.quantile(FIELDS[name], variable(str(share))) for share in shares)
    values, *levels = render(fields, size, {str(share): share for share in shares} | period)
    for share, level in zip(shares, levels, strict=True):
        assert np.ptp(level) == 0
        assert (values < level).mean() == pytest.approx(share, abs=0.012)


@pytest.mark.parametrize("name", FIELDS)
def test_equalize_gives_each_texel_its_rank(name):
    values, ranks = render((FIELDS[name], p.equalize(FIELDS[name])), 300)
    expected = np.searchsorted(np.sort(values, None), values) / values.size
    assert np.abs(ranks - expected).max() < 0.02
    assert np.abs(ranks - expected).mean() < 0.005


def test_a_plateau_is_its_own_quantile_and_takes_its_lowest_rank():
    field = maximum(NOISE, 0.0)
    values, level, ranks = render((field, p.quantile(field, 0.3), p.equalize(field)), 64)
    assert (level == 0).all()
    assert (ranks[values == 0] == 0).all()
    assert ranks[values > 0].min() == pytest.approx((values == 0).mean(), abs=0.02)
    assert render((p.quantile(7, 0.4), p.equalize(7)), 1) == (7, 0)


def test_a_share_that_varies_is_refused():
    with pytest.raises(FieldError, match="same for every texel"):
        p.quantile(NOISE, UV.u)


@pytest.mark.parametrize("backend", ["reference", "gpu"])
def test_back_ends_agree(backend):
    if backend == "gpu":
        gpu_device()
    fields = p.quantile(NOISE, 0.3), p.equalize(NOISE)
    found, expected = (render(fields, 48, backend=name) for name in (backend, "cpu"))
    np.testing.assert_allclose(found, expected, rtol=0, atol=2e-3 if backend == "gpu" else 0)


@pytest.mark.parametrize(
    ("mode", "dark_under_light", "light_under_dark"),
    [
        ("normal", 0.6, 0.25),
        ("add", 0.8, 1.05),
        ("subtract", -0.4, 0.55),
        ("multiply", 0.12, 0.2),
        ("screen", 0.68, 0.85),
        ("overlay", 0.24, 0.7),
        ("soft_light", 0.2496, 0.72),
        ("hard_light", 0.36, 0.4),
        ("darken", 0.2, 0.25),
        ("lighten", 0.6, 0.8),
        ("difference", 0.4, 0.55),
        ("dodge", 0.5, 1.0),
        ("burn", 0.0, 0.2),
    ],
)
def test_blend_modes_give_the_values_of_their_definitions(mode, dark_under_light, light_under_dark):
    color = p.composite(RGB(0.2, 0.8, 0), RGB(0.6, 0.25, 1), mode)
    found = render((color.r, color.g, p.composite(0.2, 0.6, mode, 0.5), color.b), 1, backend="reference")
    expected = dark_under_light, light_under_dark, (0.2 + dark_under_light) / 2
    np.testing.assert_allclose(np.ravel(found[:3]), expected, atol=1e-6)
    assert np.isfinite(found[3])


def test_an_unknown_blend_mode_is_named():
    with pytest.raises(InputError, match="blend mode"):
        p.composite(0, 1, "multiplied")
