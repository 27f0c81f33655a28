"""The bodies of the page's requests, with their limits."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from texelier.baking.sizes import LARGEST_SIDE
from texelier.errors import InputError
from texelier.studio.uploads import MOST_FILES, file_name

LARGEST_PREVIEW = 2048
BROOD = 9
MOST_IMPORTED = 1024

Side = Annotated[int, Field(ge=1, le=LARGEST_SIDE)]
Name = Annotated[str, AfterValidator(lambda name: file_name(name)[:48].strip())]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class About(Message):
    recipe: dict[str, Any]


class Bake(About):
    size: int = Field(ge=1, le=LARGEST_PREVIEW)
    mips: bool = False
    extras: bool = False
    masks: bool | list[str] = False
    model: str | None = None
    """An uploaded model, to bake in its layout in place of a tile."""
    unit: float = Field(1.0, ge=1e-6, le=1e3)
    """The metres in one unit of the model."""


class Choices(Message):
    """What the download form asks."""

    name: str
    width: Side
    height: Side
    format: Literal["png", "ktx2", "dds"] | None = None
    codec: str | None = None
    target: str | None = None


class Download(Choices, About):
    pass


class Snippets(About):
    size: Side
    download: Choices | None = None


class Export(About):
    name: Name
    format: Literal["toml", "json"] = "toml"


class Save(About):
    id: str
    revision: str | None
    force: bool = False


class File(Message):
    file: str


class Folder(Message):
    name: Name
    files: list[str] = Field(min_length=1, max_length=MOST_FILES)


class Import(Message):
    files: dict[str, str] = Field(min_length=1, max_length=MOST_IMPORTED)


class Match(Message):
    photo: str
    recipe: dict[str, Any] | None = None
    count: int = Field(4, ge=1, le=BROOD)
    effort: float = 1.0
    tiles: float = 1.0
    exposure: float = 1.0


class Breed(Message):
    parents: list[dict[str, Any]] = Field(min_length=1, max_length=BROOD)
    count: int = Field(ge=1, le=BROOD)
    rounds: int = Field(1, ge=1, le=8)
    seed: int = Field(ge=0)


Kind = TypeVar("Kind", bound=Message)


def read_message(kind: type[Kind], body: bytes) -> Kind:
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][0] if first['loc'] else 'request'}: {first['msg']}") from None
