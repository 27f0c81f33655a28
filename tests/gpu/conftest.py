import pytest

from tests.support.gpu import gpu_device
from texelier import gpu


@pytest.fixture
def device():
    return gpu_device()


@pytest.fixture
def library(device):
    return gpu.Library(device)
