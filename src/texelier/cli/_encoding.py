"""Arguments and wording that the commands which write or describe image files share."""

import argparse
from typing import Any, get_args

from texelier.cli._common import add_threads_flag
from texelier.formats.block_encoding import Quality

_ROLE_SOURCES = {
    "pixels": "from its pixels",
    "argument": "from --role",
    "container": "from the file",
    "name": "from its name",
    "options": "from the other options",
    "default": "by default; --role changes it",
}


def add_encoding_arguments(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--codec",
        type=str.lower,
        help="for KTX2 and DDS: bc1, bc3, bc4, bc5, bc6h, bc7, or auto to go by the role; for KTX2 also "
        "etc2, etc2rgba, r11, rg11, astc4x4 to astc12x12, uastc and etc1s (default: uncompressed)",
    )
    parser.add_argument(
        "--quality",
        type=str.lower,
        choices=get_args(Quality),
        default="default",
        help="how hard the encoder tries",
    )
    parser.add_argument("--zstd", action="store_true", help="shrink a KTX2 file with zstd, without loss")
    add_threads_flag(parser)


def encoding_from(args: argparse.Namespace) -> dict[str, Any]:
    return {key: getattr(args, key) for key in ("codec", "quality", "zstd", "threads")}


def role_sentence(role: str, source: str) -> str:
    return f"{role} ({_ROLE_SOURCES[source]})"
