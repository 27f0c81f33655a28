"""Noise without a lattice, fracture and grunge."""

import numpy as np
import pytest

from tests.support.gpu import gpu_device
from tests.support.needs import need_module
from texelier import patterns as p
from texelier.field import render, texel_uv, variable

ndimage = need_module("scipy.ndimage")

UV = texel_uv()
SHARE = variable("share")
PATTERNS = {
    "clouds": lambda uv: p.clouds(uv, 5, 8, 1, 0.7),
    "facets": lambda uv: p.facets(uv, (4, 7), 6, 1),
    "cracks": lambda uv: p.cracks(uv, 12, 1, 0.06, extent=0.9).mask,
    "flakes": lambda uv: p.flakes(uv, 4, 10, 1),
    "specks": lambda uv: p.specks(uv, 12, 1, 0.1).mask,
    "stains": lambda uv: p.stains(uv, 3, 1),
    "flaking": lambda uv: p.flaking(uv, 4, 1),
    "drips": lambda uv: p.drips(uv, 10, 1),
    "smudges": lambda uv: p.smudges(uv, 3, 1),
}


@pytest.mark.parametrize("name", PATTERNS)
def test_it_repeats_at_an_oblong_period_and_has_no_seam(name):
    place = UV.shifted(variable("u"), variable("v"))
    here, there = (
        render(PATTERNS[name](place), (320, 128), {"period.u": 3.3, "period.v": 1.4, "u": u, "v": v})
        for u, v in ((0, 0), (-1.65, 2.1))
    )
    assert np.abs(np.roll(here, (64, 160), (0, 1)) - there).mean() < 2e-3
    for axis in (0, 1):
        steps = np.abs(here - np.roll(here, 1, axis)).mean(1 - axis)
        assert steps[0] <= steps[1:].max()


@pytest.mark.parametrize("name", PATTERNS)
def test_a_small_image_is_the_large_one_shrunk(name):
    small, large = (render(PATTERNS[name](UV), size) for size in (128, 1024))
    shrunk = large.reshape(128, 8, 128, 8).mean((1, 3))
    assert small.mean() == pytest.approx(shrunk.mean(), abs=0.012)
    assert np.corrcoef(small.ravel(), shrunk.ravel())[0, 1] > 0.85
    assert 0.8 < small.std() / shrunk.std() < 1.25


@pytest.mark.parametrize("backend", ["reference", "gpu"])
def test_back_ends_agree(backend):
    if backend == "gpu":
        gpu_device()
    fields = tuple(pattern(UV) for pattern in PATTERNS.values())
    difference = np.abs(np.subtract(render(fields, 48, backend=backend), render(fields, 48)))
    assert difference.mean((1, 2)).max() <= (1e-3 if backend == "gpu" else 0)


@pytest.mark.parametrize("pattern", [p.clouds, p.facets])
def test_noise_has_mean_0_and_deviation_a_third(pattern):
    values = render(pattern(UV, 48, 2, 3), 512)
    assert (values.mean(), values.std()) == pytest.approx((0, 1 / 3), abs=0.015)


def test_no_lattice_shows_in_clouds():
    def lattice_strength(field):
        """A lattice makes the noise's strength periodic, which is a spike in the spectrum of its square."""
        squared = render(field, 512) ** 2
        spectrum = np.abs(np.fft.rfft2(squared - squared.mean()))
        return spectrum.max() / squared.sum()

    assert lattice_strength(p.clouds(UV, 96, 1, 1)) < 0.05 < 0.1 < lattice_strength(p.noise(UV, 96, 1))


def test_most_cracks_meet_in_a_t():
    ids = render(p.cracks(UV, 8, 2, jaggedness=0).id, 512)
    corners = np.sort([ids[:-1, :-1], ids[1:, :-1], ids[:-1, 1:], ids[1:, 1:]], 0)
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    widest = []
    for row, column in np.argwhere((np.diff(corners, axis=0) != 0).sum(0) == 2):
        ring = ids[
            (row + 1 + 6 * np.sin(angles)).astype(int) % 512,
            (column + 1 + 6 * np.cos(angles)).astype(int) % 512,
        ]
        widest.append(np.unique(ring, return_counts=True)[1].max() * 5)
    # The plate across a T takes half the turn, and each of a Y's takes about a third.
    assert len(widest) > 60
    assert np.mean(np.abs(np.subtract(widest, 180)) <= 20) > 0.65


def test_cracks_open_with_their_extent_along_the_borders_of_plates():
    found = p.cracks(UV, 8, 2, 0.08, SHARE, jaggedness=0)
    none, some, full = (render(found, 256, {"share": extent}) for extent in (0, 0.5, 1))
    assert none.mask.max() == 0
    assert 0.1 < some.mask.sum() / full.mask.sum() < 0.6
    border = ndimage.maximum_filter(full.id, 3, mode="wrap") != ndimage.minimum_filter(
        full.id, 3, mode="wrap"
    )
    texels = ndimage.distance_transform_edt(np.tile(~border, (3, 3)))[256:512, 256:512]
    assert np.abs(full.edge * 256 - texels - 0.9).mean() < 0.5
    assert (full.mask[full.edge < 0.001] > 0.1).mean() > 0.97
    assert (some.mask[some.distance > 1 / 256] == 0).all()


def test_flakes_have_sharp_sides_that_noise_lacks():
    def kurtosis(field):
        steps = np.diff(render(field, 512))
        return (steps**4).mean() / (steps**2).mean() ** 2

    assert kurtosis(p.flakes(UV, 4, 10, 1)) > 4 * kurtosis(p.fractal(UV, 4, 6, 1))


def test_specks_have_heavy_tailed_sizes_and_cluster():
    even, clustered = (render(p.specks(UV, 16, 1, 0.05, SHARE).mask, 1024, {"share": c}) for c in (0, 1))
    areas = np.bincount(ndimage.label(even > 0.5)[0].ravel())[1:]
    assert np.quantile(areas, 0.99) > 10 * np.median(areas)
    assert (even.mean(), clustered.mean()) == pytest.approx((0.05, 0.05), abs=0.015)
    spreads = [mask.reshape(8, 128, 8, 128).mean((1, 3)).std() for mask in (even, clustered)]
    assert spreads[1] > 3 * spreads[0]


def test_flaking_covers_its_share():
    for share in (0, 0.1, 0.5, 0.8, 1):
        assert render(p.flaking(UV, 16, 1, SHARE), 256, {"share": share}).mean() == pytest.approx(
            share, abs=0.03
        )


@pytest.mark.parametrize(
    "mask",
    [
        p.stains(UV, 4, 1, SHARE),
        p.smudges(UV, 4, 1, SHARE),
        p.drips(UV, 8, 1, share=SHARE),
        p.specks(UV, 8, 1, SHARE).halo,
    ],
)
def test_grunge_grows_from_nothing_with_its_share(mask):
    none, some, full = (render(mask, 96, {"share": share}) for share in (0, 0.15, 1))
    assert none.max() == 0 < some.mean() < full.mean()
    assert 0 <= full.min() <= full.max() <= 1
