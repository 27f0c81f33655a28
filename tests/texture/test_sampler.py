import pytest

from texelier import TexelierError
from texelier.texture import Sampler


def test_samplers_are_values_that_default_to_linear_and_repeating():
    explicit = Sampler(mag_filter="linear", min_filter="linear", mip_filter="linear", address_w="repeat")
    assert len({Sampler(), explicit, Sampler(address_v="mirror"), Sampler(anisotropy=16)}) == 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"address_u": "clamp-to-edge"}, "did you mean 'clamp'"),
        ({"mag_filter": "none"}, "magnification filter"),
        ({"anisotropy": 17}, "from 1 to 16"),
        ({"anisotropy": 4, "mip_filter": "nearest"}, "all three filters"),
    ],
)
def test_bad_samplers_are_refused(settings, message):
    with pytest.raises(TexelierError, match=message):
        Sampler(**settings)
