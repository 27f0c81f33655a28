import pytest

from texelier.texture.codecs import CODECS


@pytest.mark.parametrize(
    ("codec", "size", "expected"),
    [
        ("astc6x6", (16384, 16384), [(16380, 16380)]),
        ("astc10x8", (16383, 20), [(16380, 16), (16380, 24)]),
        ("bc7", (16383, 2), [(16380, 4), (16384, 4)]),
    ],
)
def test_no_size_past_the_limit_is_suggested(codec, size, expected):
    assert CODECS[codec].nearest_sizes(*size) == expected
