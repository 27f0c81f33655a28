"""Files for the studio's routes, and what comes back from them."""

import io
import json
import zipfile
from urllib.parse import quote

import numpy as np
from PIL import Image

import texelier as tx
from texelier.studio.routes import path_of


def png(seed, side=8):
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (side, side, 3), np.uint8)).save(file, "png")
    return file.getvalue()


def answer(studio, route, body=None):
    reply = studio.ask(path_of(route), body)
    assert reply.status == 200, reply.body
    return reply.json()


def refusal(studio, route, body, status=400):
    reply = studio.ask(path_of(route), body)
    assert reply.status == status, reply.body[:200]
    return reply.json()


def upload(studio, content, name):
    return answer(studio, f"upload?name={quote(name)}", content)["file"]


def frame(studio, table, size=16, **options):
    """A bake's layout and its bytes."""
    reply = studio.ask("/api/bake", {"recipe": table, "size": size, **options})
    assert reply.status == 200, reply.body
    return json.loads(reply.headers["Frame-Layout"]), reply.body


def frame_of(recipe, size=16):
    """The bytes that a frame of a recipe with no extra maps must have."""
    return b"".join(np.asarray(texture).tobytes() for texture in tx.bake(recipe, size).textures().values())


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
