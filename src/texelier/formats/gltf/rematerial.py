"""Give some primitives of a glTF new, baked materials. All else is carried over."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from texelier.formats.gltf.container import json_bytes
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.images import EncodedImage
from texelier.formats.gltf.json_paths import (
    Json,
    extensions_in,
    holders_of,
    located,
    objects_in,
    parse_object,
)
from texelier.formats.gltf.materials import material_json, sampler_json
from texelier.formats.gltf.recoding import Recoding
from texelier.formats.gltf.repacking import ImageFile, foreign_numbers, repack
from texelier.formats.gltf.uses import texture_uses
from texelier.formats.gltf.writer import Writer, with_sources
from texelier.formats.parallel import thread_count
from texelier.texture import Maps, Material, Texture
from texelier.texture.slot_layout import slot_textures


@dataclass(frozen=True)
class Baked:
    """A material whose images are encoded, by their ids."""

    material: Material
    images: Mapping[str, EncodedImage]

    @staticmethod
    def of(maps: Maps, name: str, recoding: Recoding) -> "Baked":
        material = Material.from_maps(maps, name)
        used = {ref.texture for ref in material.textures().values()}
        textures = {key: t for kind, t in slot_textures(maps).items() if (key := f"{name}/{kind}") in used}

        def encode(texture: Texture) -> EncodedImage:
            return recoding.encode(texture, shows_clear=texture.role == "data")

        # Basis already spreads one image over the cores.
        with ThreadPoolExecutor(1 if recoding.format == "basis" else thread_count(recoding.threads)) as pool:
            return Baked(material, dict(zip(textures, pool.map(encode, textures.values()), strict=True)))

    def add_to(self, writer: Writer) -> Json:
        """Store its textures, and give the material that names them."""
        textures, samplers = {}, writer.tree.setdefault("samplers", [])
        for key, ref in {ref.texture: ref for ref in self.material.textures().values()}.items():
            if (sampler := sampler_json(ref.sampler)) not in samplers:
                samplers.append(sampler)
            image = self.images[key]
            index = writer.add("images", {"name": "_".join(key.rsplit("/", 1)), **writer.image(image)})
            entry = with_sources({"sampler": samplers.index(sampler)}, [(image, index)])
            textures[key] = writer.add("textures", entry)
        return material_json(self.material, textures)


@dataclass(frozen=True)
class Change:
    primitives: Sequence[tuple[int, int]]
    """The number of each one's mesh, and its own. They all have one material, or none."""
    baked: Baked


def _keep_named(items: list[Json], before: Collection[int], holders: Sequence[Json], key: str) -> list[int]:
    """Drop those of the entries `before` that no holder names now. Gives the old numbers of the rest."""
    gone = set(before) - {holder[key] for holder in holders}
    numbers = {old: new for new, old in enumerate(i for i in range(len(items)) if i not in gone)}
    for holder in holders:
        holder[key] = numbers[holder[key]]
    items[:] = [items[old] for old in numbers]
    return list(numbers)


class Rematerial:
    """Change the vertex data through `writer`, then call `finish` once."""

    def __init__(self, document: Document) -> None:
        self._document, self.writer = document, Writer(parse_object(json_bytes(document.tree)))
        self._foreign = foreign_numbers(document.tree)
        with located(document.name):
            self._uses = texture_uses(self.writer.tree, document.gltf)

    def _clear(self, change: Change) -> Json:
        """The material that the primitives are to have, with only what is not a look left in it."""
        tree = self.writer.tree
        primitives = [tree["meshes"][mesh]["primitives"][number] for mesh, number in change.primitives]
        index = primitives[0].get("material")
        old = {} if index is None else tree["materials"][int(index)]
        material = {key: old[key] for key in ("name", "doubleSided", "extras") if key in old}
        # What is not baked for, such as a mesh of another scene, keeps the material that suits its UVs.
        if sum(user["material"] == index for user in holders_of(tree["meshes"], "material")) == len(
            primitives
        ):
            tree["materials"][int(index)] = material
        else:
            index = self.writer.add("materials", material)
        for primitive in primitives:
            primitive["material"] = index
        return material

    def _drop_unused(self) -> list[int]:
        """The textures, images and samplers of the old materials. Gives the images that stay."""
        tree = self.writer.tree
        if self._foreign:  # An unknown extension may name any of them.
            return list(range(len(tree.get("images", []))))
        textures, present = tree.get("textures", []), {id(item) for _, item in objects_in(tree)}
        before = {key: {holder[key] for holder in holders_of(textures, key)} for key in ("source", "sampler")}
        infos = [use.info for use in self._uses if id(use.info) in present]
        _keep_named(textures, [use.texture for use in self._uses], infos, "index")
        _keep_named(tree.get("samplers", []), before["sampler"], holders_of(textures, "sampler"), "sampler")
        return _keep_named(tree.get("images", []), before["source"], holders_of(textures, "source"), "source")

    def finish(self, changes: Sequence[Change]) -> Writer:
        document, tree = self._document, self.writer.tree
        materials, images = [self._clear(change) for change in changes], self._drop_unused()
        for material, change in zip(materials, changes, strict=True):
            material |= change.baked.add_to(self.writer) | material
            if change.baked.material.double_sided:
                material["doubleSided"] = True
        before, after = ({name for _, name, _ in extensions_in(each)} for each in (document.tree, tree))
        for key in ("extensionsUsed", "extensionsRequired"):
            tree[key] = [name for name in tree.get(key, []) if name not in before - after]
        with located(document.name):
            repack(
                document, self.writer, [ImageFile.unread(document, index) for index in images], self._foreign
            )
        return self.writer
