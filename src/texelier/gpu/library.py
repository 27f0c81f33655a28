"""`Library`: textures by id, which reach a device only when they are used."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from numbers import Real
from typing import Literal

import wgpu

from texelier.errors import InputError, unknown_name
from texelier.gpu.device import Device, default_device
from texelier.gpu.errors import UnknownTexture
from texelier.gpu.placement import Placement
from texelier.gpu.residency import Residency
from texelier.gpu.slots import MAGENTA, TEXELS, Resolved, resolve, sampled
from texelier.gpu.upload import BakedMap, Source, gpu_format
from texelier.texture import Maps, Material, Sampler, Texture
from texelier.texture.checks import check_type
from texelier.texture.slot_layout import slot_textures

ColorSpace = Literal["srgb", "linear"]


@dataclass(frozen=True, kw_only=True)
class TextureInfo:
    """What a library knows of a texture without a GPU. `revision` rises whenever its pixels are replaced."""

    id: str
    width: int
    height: int
    mip_count: int
    color_space: ColorSpace
    revision: int


@dataclass(frozen=True, kw_only=True)
class Counters:
    """The state of a library on its present device, and totals since that device was attached."""

    textures: int = 0
    """On the device now, not counting the shared texels of empty and dangling slots."""
    bytes: int = 0
    """What counts toward the budget: every level of those textures, and the shared texels."""
    peak_bytes: int = 0
    mesh_bytes: int = 0
    scratch_bytes: int = 0
    """The working images that are kept to repeat a bake. They take only room that the budget has left."""
    uploads: int = 0
    """Textures sent or made, the shared texels among them."""
    evictions: int = 0
    samplers: int = 0
    bind_groups: int = 0
    """Built for materials so far."""
    pipelines: int = 0
    missing_texture_uses: int = 0


def _checked(textures: Mapping[str, Source]) -> dict[str, Source]:
    for key, texture in textures.items():
        if not isinstance(key, str) or not isinstance(texture, Texture | BakedMap):
            raise InputError(
                f"a library takes a string id and a Texture, not {key!r} and a {type(texture).__name__}"
            )
    return dict(textures)


class Library:
    """Owns logical textures, and keeps those in use on a device, within `budget` bytes.

    `device` may be a program's own wgpu device. Without one, the shared device is opened when first needed.
    Use a library from one thread.
    """

    budget: int | None

    def __init__(self, device: Device | wgpu.GPUDevice | None = None, *, budget: int | None = None) -> None:
        if budget is not None and not (isinstance(budget, Real) and budget >= 0):
            raise InputError(f"a budget is a number of bytes, not {budget!r}")
        self.budget = budget
        self._textures: dict[str, Source] = {}
        self._revisions: dict[str, int] = {}
        self._clock = count(1)
        self._holders: Counter[int] = Counter()
        self._sets: dict[str, tuple[frozenset[str], tuple[Placement, ...]]] = {}
        self._device: Device | None = None
        self._residency: Residency | None = None
        if device is not None:
            self.attach(device)

    # Logical textures: none of this needs a GPU.

    def __contains__(self, key: object) -> bool:
        return key in self._textures

    def __iter__(self) -> Iterator[str]:
        return iter(self._textures)

    def __getitem__(self, key: str) -> Source:
        if key not in self._textures:
            raise UnknownTexture(unknown_name("texture", key, self._textures))
        return self._textures[key]

    def info(self, key: str) -> TextureInfo:
        source = self[key]
        if isinstance(source, Texture):
            mip_count, format = len(source.levels), gpu_format(source, ())
        else:
            mip_count, format = source.mip_count, source.format
        space: ColorSpace = "srgb" if format.endswith("-srgb") else "linear"
        return TextureInfo(
            id=key,
            width=source.width,
            height=source.height,
            mip_count=mip_count,
            color_space=space,
            revision=self._revisions[key],
        )

    def put(self, key: str, texture: Source) -> None:
        """Add a texture, or give an id new pixels. Nothing is uploaded until it is used."""
        self._commit(_checked({key: texture}))

    def put_maps(self, name: str, maps: Maps) -> Material:
        """Add `maps` as `name/albedo` and so on, and return the material that draws them."""
        material = Material.from_maps(maps, name)
        self._commit({f"{name}/{key}": texture for key, texture in slot_textures(maps).items()})
        return material

    def remove(self, key: str) -> None:
        """Forget a texture. Materials that still name it then have an unknown id."""
        self._commit({}, [self.info(key).id])

    def _commit(self, arriving: Mapping[str, Source], leaving: Iterable[str] = ()) -> None:
        changed = {key: source for key, source in arriving.items() if self._textures.get(key) is not source}
        self._holders.update(map(id, changed.values()))
        for key in [key for key in (*leaving, *changed) if key in self._textures]:
            old = self._textures.pop(key)
            del self._revisions[key]
            self._holders[id(old)] -= 1
            if not self._holders[id(old)]:
                del self._holders[id(old)]
                if self._residency is not None:
                    self._residency.retire(old)
        self._textures.update(changed)
        self._revisions.update({key: next(self._clock) for key in changed})

    # Residency.

    def attach(self, device: Device | wgpu.GPUDevice) -> None:
        """Move to `device`, as after a loss. It is filled from the CPU data as textures are used."""
        self._device = device if isinstance(device, Device) else Device(device)
        self._residency = None

    @property
    def device(self) -> Device:
        self._device = self._device or default_device()
        return self._device

    @property
    def _on_device(self) -> Residency:
        self._residency = self._residency or Residency(self.device._safe)
        return self._residency

    def view(self, key: str) -> wgpu.GPUTextureView:
        """The view of all levels that every user of this texture shares. Never destroy its `texture`.

        Its dimension follows the texture's kind: `2d`, `2d-array`, `cube`, `cube-array` or `3d`.
        """
        source = self[key]
        self._on_device.acquire({key: source}, self.budget)
        return self._on_device[source].view

    def sampler(self, sampler: Sampler) -> wgpu.GPUSampler:
        check_type("sampler", sampler, Sampler, "a Sampler")
        with self.device._safe.working():
            return self._on_device.sampler(sampler)

    def is_resident(self, key: str) -> bool:
        source = self[key]
        return self._residency is not None and id(source) in self._residency.held

    def drop(self, *keys: str) -> None:
        """Free the GPU copies of these textures, or of all, and all scratch. They are made again on use."""
        sources = [self[key] for key in keys] or [*self._textures.values(), *TEXELS.values()]
        if self._residency is not None:
            self._residency.scratch.clear()
            for source in sources:
                self._residency.retire(source)
        self.collect()

    def collect(self) -> None:
        """Wait until the GPU has finished with replaced textures, and free them. Every draw does this."""
        if self._residency is not None:
            self._residency.collect()

    def replace(
        self, name: str, textures: Mapping[str, Source], placements: Iterable[Placement] = ()
    ) -> None:
        """Swap the set called `name` for these textures and placements: all of them, or on an error none.

        The new set is uploaded while the old one is still on the device, so both must fit the budget.
        """
        textures, placements = _checked(textures), tuple(placements)
        old_keys = self._sets[name][0] if name in self._sets else frozenset()
        leaving = old_keys.difference(
            textures, *(keys for key, (keys, _) in self._sets.items() if key != name)
        )
        table = {key: source for key, source in self._textures.items() if key not in leaving} | textures
        resolved = resolve((placement.material for placement in placements), table)
        old = [self._textures[key] for key in (*old_keys, *textures) if key in self._textures]
        meshes = (placement.mesh for placement in placements)
        self._on_device.acquire(sampled(resolved) | textures, self.budget, meshes, keep=old)
        self._sets[name] = frozenset(textures), placements
        self._commit(textures, leaving)

    @property
    def placements(self) -> tuple[Placement, ...]:
        """The placements of every set that `replace` has accepted."""
        return tuple(placement for _, placements in self._sets.values() for placement in placements)

    def _prepare(self, placements: Sequence[Placement]) -> Resolved:
        """Put all that one frame samples on the device. A renderer calls this before it records."""
        resolved = resolve((placement.material for placement in placements), self._textures)
        self._on_device.acquire(sampled(resolved), self.budget, (placement.mesh for placement in placements))
        self._on_device.missing_texture_uses += sum(
            source is MAGENTA for placement in placements for source in resolved[placement.material].values()
        )
        return resolved

    def counters(self) -> Counters:
        if self._device is None:
            return Counters()
        residency = self._on_device
        residents = [*residency.held.values(), *residency.retired]
        return Counters(
            textures=sum(resident.source not in TEXELS.values() for resident in residents),
            bytes=residency.nbytes,
            peak_bytes=residency.peak_bytes,
            mesh_bytes=sum(buffers.nbytes for buffers in residency.meshes.values()),
            scratch_bytes=residency.scratch.nbytes,
            uploads=residency.uploads,
            evictions=residency.evictions,
            samplers=len(residency.samplers),
            bind_groups=residency.bind_groups,
            pipelines=residency.device.pipeline_count,
            missing_texture_uses=residency.missing_texture_uses,
        )
