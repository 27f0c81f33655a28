import os
import subprocess
import sys

import pytest

from texelier import gpu
from texelier.texture.codecs import CODECS


def test_the_device_has_its_adapters_compression_families_best_first(device):
    offered = [name for name, codec in CODECS.items() if codec.feature in device.raw.adapter.features]
    assert offered
    assert list(device.formats) == offered


def test_the_shared_device_is_opened_again_after_a_loss(device, monkeypatch):
    lost = gpu.Device.open()
    lost.destroy()
    lost.destroy()
    monkeypatch.setattr("texelier.field.backends.wgsl.device._shared", lost._safe)
    with pytest.raises(gpu.DeviceLost):
        lost.wait()
    assert gpu.default_device().alive
    assert gpu.default_device() is gpu.default_device()


def test_without_an_adapter_the_error_says_what_to_install():
    script = "from texelier import gpu\ntry: gpu.Device.open()\nexcept gpu.NoAdapter as error: print(error)"
    environment = os.environ | {"WGPUPY_WGPU_ADAPTER_NAME": "no adapter has this name"}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert "mesa-vulkan-drivers" in result.stdout
