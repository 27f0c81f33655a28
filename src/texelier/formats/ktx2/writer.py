"""Writing KTX2."""

from texelier.formats.ktx2.container import NONE, Container, assemble, joined_level, with_zstd
from texelier.formats.ktx2.descriptor import VK_NUMBERS, describe_storage
from texelier.formats.ktx2.keys import keys_for
from texelier.formats.stored import gpu_levels, gpu_storage
from texelier.texture import Texture


def write_ktx2(texture: Texture, zstd_level: int | None = None) -> bytes:
    storage, shape = gpu_storage(texture), texture._arrangement
    file = Container(
        vk_format=VK_NUMBERS[storage],
        type_size=texture.levels[0].itemsize,
        width=texture.width,
        height=texture.height,
        scheme=NONE,
        descriptor=describe_storage(texture, storage),
        keys=keys_for(texture),
        levels=[joined_level(images) for images in texture._by_level(gpu_levels)],
        depth=shape.depth,
        layers=shape.layers,
        faces=shape.faces,
    )
    return assemble(file if zstd_level is None else with_zstd(file, zstd_level))
