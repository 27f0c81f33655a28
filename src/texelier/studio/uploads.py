"""The files that the page has sent, kept on disk by digest, so that they outlast the server.

The page knows one by a reference, `upload:DIGEST/NAME`. Only the digest finds it. A folder of maps is an
upload that lists others, and `#PART` after its reference is one picture of the scan that it gives.
"""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError

from texelier.baking.memo import Memo
from texelier.errors import InputError
from texelier.files import cache_folder, read_file, write_file
from texelier.formats.map_set import find_maps
from texelier.formats.stored import MAX_FILE_BYTES
from texelier.recipes.pictures import Picture, PictureRole, as_picture, decoded_picture, is_blank
from texelier.recipes.scan import Scan, scan_of
from texelier.studio.refusals import Refusal, without_folder

LARGEST_UPLOAD, STORE_BYTES, MOST_FILES = 1 << 28, 1 << 32, 64
_DECODED_BYTES = 1 << 30

_UNFIT_IN_NAMES = r'[<>:"|?*#/\\\x00-\x1f\ud800-\udfff]'
_LONGEST_NAME = 60  # In any alphabet, that fits the 255 bytes of a file's name.
_DIGEST = "[0-9a-f]{64}"
_COMMAND_LINE_ADVICE = re.compile(r", or export (with )?--map .*|(?<=pick one), as in .*")


def file_name(name: str) -> str:
    """`name` as any system can store it, with its suffix."""
    stem, suffix = os.path.splitext(re.sub(_UNFIT_IN_NAMES, "_", name).strip(". "))  # noqa: PTH122
    return (stem[: _LONGEST_NAME - len(suffix[:10])] + suffix[:10]).rstrip(". ") or "file"


class Reference(NamedTuple):
    digest: str
    name: str
    part: str = ""

    def __str__(self) -> str:
        return f"upload:{self.digest}/{self.name}" + (f"#{self.part}" if self.part else "")

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := re.fullmatch(rf"upload:({_DIGEST})/([^#]+)(?:#(\w+))?", text)):
            raise InputError(f"the page may not name a file, such as {text!r:.60}; drop it in instead")
        return cls(match[1], file_name(match[2]), match[3] or "")

    @property
    def whole(self) -> Self:
        return self._replace(part="")


class Uploaded(Picture):
    """A picture that knows its reference."""

    def __init__(self, picture: Picture, reference: Reference) -> None:
        super().__init__(picture._digest, None, picture._texels)
        self.reference = reference

    def __str__(self) -> str:
        return self.reference.name


class _Listing(BaseModel):
    version: Literal[1] = 1
    files: dict[str, Annotated[str, Field(pattern=f"^{_DIGEST}$")]] = Field(max_length=MOST_FILES)


def pictures_in(scan: Scan) -> dict[str, Picture]:
    return {name: value for name, value in scan if isinstance(value, Picture) and not is_blank(value)}


def _bytes_of(picture: Picture) -> int:
    # Its mips, laid out for sampling, take half as much again as the top level.
    return picture._texels.texture.levels[0].nbytes * 5 // 2


class Uploads:
    def __init__(self) -> None:
        self.folder = cache_folder() / "uploads"
        self._decoded: Memo[Uploaded | Scan] = Memo(_DECODED_BYTES)

    def keep(self, content: bytes, name: str) -> Reference:
        reference = Reference(sha256(content).hexdigest(), file_name(name))
        if not self._touch(reference.digest):
            write_file(self.folder / reference.digest, content)
            self.make_room()
        return reference

    def keep_file(self, path: Path) -> Reference:
        return self.keep(read_file(path, MAX_FILE_BYTES), path.name)

    def keep_folder(self, name: str, files: Iterable[Reference]) -> Reference:
        listed: dict[str, str] = {}
        for file in sorted(files, key=lambda file: file.name):
            if listed.setdefault(file.name, file.digest) != file.digest:
                raise InputError(f"{name} holds two files called {file.name}; drop one material's folder")
        if len(listed) > MOST_FILES:
            raise InputError(f"{name} holds more than {MOST_FILES} maps; drop one material's folder")
        return self.keep(_Listing(files=listed).model_dump_json().encode(), name)

    def folder_for_copy(self, content: bytes) -> Path:
        """For files that the user may want to open, under their own names. They count toward its size."""
        return self.folder / "copies" / sha256(content).hexdigest()[:16]

    def keep_copy(self, content: bytes, name: str) -> Path:
        write_file(copy := self.folder_for_copy(content) / name, content)
        return copy

    def _touch(self, digest: str) -> bool:
        """Mark an upload as used, if it is there."""
        with suppress(OSError):
            os.utime(self.folder / digest)
            return True
        return False

    def make_room(self) -> None:
        """Remove the least recently used files beyond the store's size."""
        files = []
        for path in self.folder.rglob("*"):
            # Another studio may be doing the same.
            with suppress(OSError):
                files += [(path.stat().st_mtime_ns, path.stat().st_size, path)] if path.is_file() else []
        total = 0
        for _, size, path in sorted(files, reverse=True):
            if (total := total + size) > STORE_BYTES:
                with suppress(OSError):
                    path.unlink()

    def read(self, reference: Reference) -> bytes:
        if not self._touch(reference.digest):
            message = f"the studio no longer has {reference.name}; drop it in again"
            raise Refusal(message, "missing-upload", file=str(reference.whole))
        return read_file(self.folder / reference.digest, MAX_FILE_BYTES)

    def listing(self, folder: Reference) -> dict[str, Reference]:
        """The files of a folder, by name."""
        try:
            files = _Listing.model_validate_json(self.read(folder)).files
        except ValidationError:
            raise InputError(f"{folder.name} is not a folder of maps") from None
        return {file_name(name): Reference(digest, file_name(name)) for name, digest in files.items()}

    def write_out(self, files: Mapping[str, Reference], folder: Path) -> None:
        for name, reference in files.items():
            write_file(folder / name, self.read(reference))

    def read_scan(self, folder: Reference) -> Scan:
        """The scan that a folder gives, read afresh, and so with its warnings."""
        with TemporaryDirectory() as root, without_folder(Path(root)):
            self.write_out(self.listing(folder), place := Path(root) / folder.name)
            try:
                found = find_maps(place)
            except InputError as error:
                raise InputError(_COMMAND_LINE_ADVICE.sub("", str(error))) from None
            found.warn_of_skipped()
            return self.keep_scan(folder, scan_of(found.load()))

    def keep_scan(self, folder: Reference, scan: Scan) -> Scan:
        """`scan`, which `folder` gives, with references for its pictures."""
        parts = {name: Uploaded(p, folder._replace(part=name)) for name, p in pictures_in(scan).items()}
        self._decoded.put(folder, scan := scan.replace(**parts), sum(map(_bytes_of, parts.values())))
        return scan

    def scan(self, folder: Reference) -> Scan:
        found = self._decoded.get(folder)
        return found if isinstance(found, Scan) else self.read_scan(folder)

    def picture(self, reference: Reference, role: PictureRole) -> Picture:
        if reference.part:
            part = pictures_in(self.scan(reference.whole)).get(reference.part)
            if part is None:
                raise InputError(f"{reference.name} has no {reference.part}")
            if part._texels.texture.role == role:
                return part
        if isinstance(found := self._decoded.get((reference, role)), Uploaded):
            # It is in use, though its file is not read again.
            self._touch(reference.digest)
            return found
        if reference.part and part:
            picture = as_picture(part._texels.texture, role)
        else:
            picture = decoded_picture(self.read(reference), role, Path(reference.name))
        self._decoded.put((reference, role), found := Uploaded(picture, reference), _bytes_of(found))
        return found
