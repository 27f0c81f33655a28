"""The bodies of the page's requests, with their limits."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from texelier.baking.sizes import LARGEST_SIDE
from texelier.errors import InputError

LARGEST_PREVIEW = 2048
BROOD = 9

Side = Annotated[int, Field(ge=1, le=LARGEST_SIDE)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class About(Message):
    recipe: dict[str, Any]


class Bake(About):
    size: int = Field(ge=1, le=LARGEST_PREVIEW)
    mips: bool = False


class Snippets(About):
    size: Side


class Download(About):
    name: str
    width: Side
    height: Side
    format: Literal["png", "ktx2", "dds"] | None = None
    codec: str | None = None
    target: str | None = None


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
