"""Rewriting a glTF with smaller images. Textures keep their numbers, and all else is carried over."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from texelier.formats.gltf.container import json_bytes
from texelier.formats.gltf.document import Document
from texelier.formats.gltf.images import EncodedImage, Images, chain_bytes
from texelier.formats.gltf.json_paths import Json, located, parse_object
from texelier.formats.gltf.limits import check_limit
from texelier.formats.gltf.materials import read_sampler
from texelier.formats.gltf.recoding import Recoding
from texelier.formats.gltf.repacking import ImageFile, foreign_numbers, repack
from texelier.formats.gltf.safeguards import recode
from texelier.formats.gltf.single_texels import exact_textures
from texelier.formats.gltf.uses import Use, texture_uses
from texelier.formats.gltf.writer import Writer, with_sources
from texelier.texture.roles import Role, Wrap

Job = tuple[str, Role | None]
"""The hash of an image file, and a role in which it is used. With None, it is to be left as it is."""
Progress = Callable[[Sequence[Any]], Iterable[Any]]


def _gpu_bytes(image: EncodedImage) -> int:
    """With mips, as an engine holds it: Basis becomes BC7 or ASTC 4×4, and all else RGBA8."""
    return chain_bytes(image.width, image.height, "bc7" if image.format == "basis" else None)


def _facts(image: EncodedImage) -> Json:
    return {"format": image.format, "width": image.width, "height": image.height, "bytes": len(image.content)}


class _Shrinking:
    def __init__(self, document: Document, recoding: Recoding) -> None:
        self.document, self.recoding, self.images = document, recoding, Images(document)
        self.writer = Writer(parse_object(json_bytes(document.tree)))
        self.foreign = foreign_numbers(document.tree)
        self.sources = [[*self.images.sources(i).values()] for i in range(len(document.gltf.textures))]
        self.uses = texture_uses(self.writer.tree, document.gltf)
        # A texture that nothing is known to use may still be named by an unknown extension.
        idle = set(range(len(self.sources))) - {use.texture for use in self.uses}
        self.uses += [Use({}, texture, None) for texture in sorted(idle & self.foreign)]
        self.idle = sorted(idle - self.foreign)
        obscure = [i for use in self.uses if use.preparation is None for i in self.sources[use.texture]]
        self.obscure = {self.images[index].digest for index in obscure}
        self.origins: dict[Job, int] = {}
        self.results: dict[Job, EncodedImage] = {}
        self.notes: dict[Job, str] = {}

    def jobs(self, use: Use) -> dict[Job, int]:
        """The images that a use still needs, best first, by their jobs."""
        sources = self.sources[use.texture]
        if use.preparation is None or any(self.images[index].digest in self.obscure for index in sources):
            return {(self.images[index].digest, None): index for index in sources}
        # One chosen format replaces all of a texture's alternatives, and the plain image is the least lossy.
        kept = sources if self.recoding.format in ("auto", "keep") else sources[-1:]
        return {(self.images[index].digest, use.preparation.role): index for index in kept}

    def recode(self, progress: Progress) -> None:
        served: dict[Job, list[Use]] = defaultdict(list)
        for use in self.uses:
            for job, index in self.jobs(use).items():
                self.origins.setdefault(job, index)
                served[job].append(use)
        sizes = (chain_bytes(self.images[i].width, self.images[i].height) for i in self.origins.values())
        with located("images"):
            check_limit(self.document.limits, "model_bytes", sum(sizes), "bytes of mip levels")

        exact = exact_textures(self.document)
        for job, index in progress(list(self.origins.items())):
            image, label, uses = self.images[index], self.images.label(index), served[job]
            if job[1] is None:
                warnings.warn(f"{label!r} is left as it is, as an unknown extension uses it", stacklevel=5)
                self.results[job] = image
                continue
            recoding = self.recoding.for_slots({use.slot for use in uses})
            preparations = [use.preparation for use in uses if use.preparation]
            reason = next((exact[use.texture] for use in uses if use.texture in exact), "")
            with located(f"images[{index}]"):
                result = recode(recoding, image, preparations, self._wrap(uses), reason)
            self.results[job], self.notes[job] = result.image, result.note
            if result.harmed:
                warnings.warn(f"{label!r}: {result.note}", stacklevel=5)

    def _wrap(self, uses: Sequence[Use]) -> Wrap:
        samplers = [read_sampler(self.document.gltf, use.texture) for use in uses]
        wraps = {wrap for sampler in samplers for wrap in (sampler.address_u, sampler.address_v)}
        return wraps.pop() if len(wraps) == 1 else "clamp"

    def replacements(self) -> dict[int, EncodedImage]:
        """The new file for each image that a texture names. One used in two roles maps to its first."""
        by_digest = {digest: result for (digest, _), result in reversed(self.results.items())}
        replacements = {}
        for sources in self.sources:
            files = [self.images[index] for index in sources]
            changed = [by_digest[file.digest] for file in files if file.digest in by_digest]
            for index, file in zip(sources, files, strict=True):
                replacements[index] = by_digest.get(file.digest, changed[0] if changed else file)
        return replacements

    def write(self) -> None:
        tree, replacements = self.writer.tree, self.replacements()
        files = [
            ImageFile.of(replacements[index])
            if index in replacements
            else ImageFile.unread(self.document, index)
            for index in range(len(self.document.gltf.images))
        ]
        numbers = {file.digest: index for index, file in reversed(list(enumerate(files)))}
        for job, result in self.results.items():
            if result.digest not in numbers:
                numbers[result.digest] = self.writer.add("images", dict(tree["images"][self.origins[job]]))
                files.append(ImageFile.of(result))

        def naming(texture: int, images: Iterable[EncodedImage]) -> Json:
            return with_sources(tree["textures"][texture], [(item, numbers[item.digest]) for item in images])

        # A texture that is used in two roles is split in two if its image was.
        variants: dict[int, dict[tuple[str, ...], int]] = defaultdict(dict)
        for use in self.uses:
            results, known = [self.results[job] for job in self.jobs(use)], variants[use.texture]
            if (key := tuple(result.digest for result in results)) not in known:
                known[key] = self.writer.add("textures", {}) if known else use.texture
                tree["textures"][known[key]] = naming(use.texture, results)
            use.info["index"] = known[key]
        for texture in self.idle:
            tree["textures"][texture] = naming(
                texture, (replacements[index] for index in self.sources[texture])
            )
        repack(self.document, self.writer, files, self.foreign)

    def report(self) -> Json:
        before, after = {}, {}
        for use in self.uses:
            if jobs := self.jobs(use):
                # An engine loads a texture's best image, once as sRGB and once as linear if both are needed.
                index, result = self.sources[use.texture][0], self.results[next(iter(jobs))]
                srgb = use.preparation is None or use.preparation.role == "color"
                before[index, srgb] = _gpu_bytes(self.images[index])
                after[result.digest, srgb] = _gpu_bytes(result)
        images = [
            {
                "image": self.images.label(index),
                "role": job[1],
                "before": _facts(self.images[index]),
                "after": _facts(self.results[job]),
                **({"note": self.notes[job]} if self.notes.get(job) else {}),
            }
            for job, index in self.origins.items()
        ]
        return {
            "before": {"images": len(self.document.gltf.images), "gpu_bytes": sum(before.values())},
            "after": {"images": len(self.writer.tree.get("images", [])), "gpu_bytes": sum(after.values())},
            "images": images,
        }


def shrink(document: Document, recoding: Recoding, progress: Progress) -> tuple[Writer, Json]:
    """The new glTF, and a report of what became of its images."""
    with located(document.name):
        shrinking = _Shrinking(document, recoding)
        shrinking.recode(progress)
        shrinking.write()
    return shrinking.writer, shrinking.report()
