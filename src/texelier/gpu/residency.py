"""A library's textures on one device: upload, eviction and deferred freeing.

No GPU texture is ever destroyed by hand: wgpu aborts the process if a program's own bind group still
names one. The last reference is dropped instead, which frees the memory just as soon when nothing does.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import wgpu

from texelier.field.backends.wgsl.device import SafeDevice
from texelier.gpu.errors import OverBudget
from texelier.gpu.geometry import MeshBuffers, upload_mesh
from texelier.gpu.scratch import RecordedBakes
from texelier.gpu.upload import BakedMap, DeviceTexture, Source, for_device, upload
from texelier.texture.mesh import Mesh
from texelier.texture.sampler import Sampler

_ADDRESS_MODES = {"repeat": "repeat", "clamp": "clamp-to-edge", "mirror": "mirror-repeat"}

Wanted = Mapping[int, tuple[Source, DeviceTexture]]
"""By each source's identity: the source, and how it will lie on the device."""


@dataclass(frozen=True, eq=False)
class Resident:
    """One texture on the device."""

    source: Source
    stored: DeviceTexture
    view: wgpu.GPUTextureView


class Residency:
    """Textures are known by the identity of their source, so ids that hold the same one share a copy."""

    def __init__(self, device: SafeDevice) -> None:
        self.device = device
        self.held: OrderedDict[int, Resident] = OrderedDict()
        """Least recently used first."""
        self.retired: list[Resident] = []
        """No longer wanted, but perhaps still being read by the GPU."""
        self.scratch = RecordedBakes()
        self.meshes: WeakKeyDictionary[Mesh, MeshBuffers] = WeakKeyDictionary()
        self.samplers: dict[Sampler, wgpu.GPUSampler] = {}
        self._groups: dict[tuple[tuple[int, Sampler], ...], wgpu.GPUBindGroup] = {}
        self.uploads = self.evictions = self.bind_groups = self.peak_bytes = self.missing_texture_uses = 0

    @property
    def nbytes(self) -> int:
        return sum(resident.stored.nbytes for resident in (*self.held.values(), *self.retired))

    def __getitem__(self, source: Source) -> Resident:
        return self.held[id(source)]

    def acquire(
        self,
        sources: Mapping[str, Source],
        budget: int | None,
        meshes: Iterable[Mesh] = (),
        keep: Iterable[Source] = (),
    ) -> None:
        """Put all of `sources` and `meshes` on the device, or none. Nothing in `keep` is evicted."""
        with self.device.working():
            self.collect()
            absent = {
                id(source): (source, for_device(name, source, self.device))
                for name, source in sources.items()
                if id(source) not in self.held
            }
            if budget is not None:
                incoming = sum(stored.nbytes for _, stored in absent.values())
                self._make_room(incoming, budget, {id(source) for source in (*sources.values(), *keep)})
            self._create(absent, {mesh for mesh in meshes if mesh not in self.meshes})
        self.scratch.trim(None if budget is None else budget - self.nbytes)
        for source in sources.values():
            self.held.move_to_end(id(source))

    def _make_room(self, incoming: int, budget: int, pinned: set[int]) -> None:
        needed = incoming + sum(self.held[key].stored.nbytes for key in pinned & self.held.keys())
        if needed > budget:
            raise OverBudget(f"{needed:,} bytes of textures are needed at once, and the budget is {budget:,}")
        excess = self.nbytes + incoming - budget
        for key in [key for key in self.held if key not in pinned]:
            if excess > 0:
                excess -= self.held[key].stored.nbytes
                self.retire(self.held[key].source)
                self.evictions += 1
                self.scratch.clear()
        self.collect()

    def _create(self, absent: Wanted, meshes: set[Mesh]) -> None:
        if not absent and not meshes:
            return
        textures, buffers = {}, {}
        try:
            for mesh in meshes:
                buffers[mesh] = upload_mesh(mesh, self.device)
            for key, texture in self._made(absent):
                source, stored = absent[key]
                view = texture.create_view(
                    format=stored.format,
                    dimension=stored.view_dimension,
                    usage=wgpu.TextureUsage.TEXTURE_BINDING,
                )
                textures[key] = Resident(source, stored, view)
            self.held.update(textures)
            self.meshes.update(buffers)
            self.uploads += len(textures)
            self.peak_bytes = max(self.peak_bytes, self.nbytes)
        except BaseException:
            self.scratch.clear()
            raise
        finally:
            # After a failure, a traceback would keep these alive, and so would the queue's waiting writes.
            textures.clear()
            buffers.clear()
            texture = view = None
            self.device.submit()

    def _made(self, wanted: Wanted) -> Iterator[tuple[int, wgpu.GPUTexture]]:
        bakes: dict[Callable[..., list[wgpu.GPUTexture]], dict[int, BakedMap]] = {}
        for key, (source, stored) in wanted.items():
            if isinstance(source, BakedMap):
                bakes.setdefault(source.bake, {})[key] = source
            else:
                yield key, upload(source, stored.format, self.device)
        for bake, maps in bakes.items():
            yield from zip(maps, bake(self.device, self.scratch, list(maps.values())), strict=True)

    def retire(self, source: Source) -> None:
        """Free `source` at the next `collect`. This never touches the device, which may be lost."""
        key = id(source)
        if key in self.held:
            self.retired.append(self.held.pop(key))
            self._groups = {slots: group for slots, group in self._groups.items() if key not in dict(slots)}

    def collect(self) -> None:
        """Free what was retired, once the GPU has finished the work that might read it."""
        if self.retired and self.device.alive:
            self.device.wait()
        self.retired.clear()

    def sampler(self, sampler: Sampler) -> wgpu.GPUSampler:
        if sampler not in self.samplers:
            has_mips = sampler.mip_filter != "none"
            self.samplers[sampler] = self.device.raw.create_sampler(
                address_mode_u=_ADDRESS_MODES[sampler.address_u],
                address_mode_v=_ADDRESS_MODES[sampler.address_v],
                address_mode_w=_ADDRESS_MODES[sampler.address_w],
                mag_filter=sampler.mag_filter,
                min_filter=sampler.min_filter,
                mipmap_filter=sampler.mip_filter if has_mips else "nearest",
                # A clamp of 0 would stay on level 0 too, but would count as magnifying.
                lod_max_clamp=32 if has_mips else 0.25,
                # Mesa's software driver ignores mips when anisotropy is on, which shimmers far worse.
                max_anisotropy=1 if self.device.name.startswith("llvmpipe") else sampler.anisotropy,
            )
        return self.samplers[sampler]

    def bind_group(
        self, layout: wgpu.GPUBindGroupLayout, slots: Sequence[tuple[Source, Sampler]]
    ) -> wgpu.GPUBindGroup:
        """Each slot's texture and sampler in turn, kept until one of the textures is retired."""
        key = tuple((id(source), sampler) for source, sampler in slots)
        if key not in self._groups:
            pairs = [(self[source].view, self.sampler(sampler)) for source, sampler in slots]
            self._groups[key] = self.device.bind_group(layout, *(item for pair in pairs for item in pair))
            self.bind_groups += 1
        return self._groups[key]
