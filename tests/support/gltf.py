"""Small glTF files for tests, built and taken apart without the code under test, and Khronos's validator."""

import base64
import json
import shutil
import struct
import subprocess

import numpy as np
import pytest

from tests.support.browser import NODE_MODULES
from tests.support.images import CORPUS, pillow_bytes, pillow_pixels, quadrants
from tests.support.needs import need

POSITIONS = np.array([(-1, 1, 0), (1, 1, 0), (-1, -1, 0), (1, -1, 0)], np.float32)
UVS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.float32)
NORMALS = np.tile(np.float32([0, 0, 1]), (4, 1))
INDICES = np.array([0, 2, 1, 1, 2, 3], np.uint16)
_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
_VALIDATE = """
const validator = require("gltf-validator"), fs = require("fs"), path = require("path");
const bytes = file => new Uint8Array(fs.readFileSync(file));
Promise.all(process.argv.slice(1).map(async file => {
    const read = async uri => bytes(path.join(path.dirname(file), decodeURIComponent(uri)));
    const report = await validator.validateBytes(bytes(file), {externalResourceFunction: read});
    const errors = report.issues.messages.filter(m => m.severity == 0);
    return errors.map(m => `${path.parse(file).name} ${m.pointer} ${m.code}`);
})).then(errors => console.log(JSON.stringify(errors.flat())));
"""


def png(pixels=None):
    return pillow_bytes(quadrants(8) if pixels is None else np.asarray(pixels, np.uint8), "PNG")


def data_uri(content, kind="application/octet-stream"):
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def pack_glb(tree, binary):
    text = json.dumps(tree).encode()
    text, binary = text + b" " * (-len(text) % 4), bytes(binary) + bytes(-len(binary) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class Builder(dict):
    """A glTF's JSON, with its one buffer in `binary`."""

    def __init__(self):
        super().__init__(asset={"version": "2.0"}, scene=0, scenes=[{"nodes": []}])
        self.binary = bytearray()

    def add(self, key, **item):
        self.setdefault(key, []).append(item)
        return len(self[key]) - 1

    def view(self, content, **more):
        self.binary += bytes(-len(self.binary) % 4)
        start = len(self.binary)
        self.binary += content
        self["buffers"] = [{"byteLength": len(self.binary)}]
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **more)

    def accessor(self, rows, **more):
        rows = rows.reshape(len(rows), -1)
        return self.add(
            "accessors",
            bufferView=self.view(rows.tobytes()),
            componentType=_COMPONENTS[rows.dtype.name],
            type=f"VEC{rows.shape[1]}" if rows.shape[1] > 1 else "SCALAR",
            count=len(rows),
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
            **more,
        )

    def image(self, content, mime_type="image/png"):
        return self.add("images", bufferView=self.view(content), mimeType=mime_type)

    def texture(self, content=None, mime_type="image/png", **sampler):
        """What a material's slot holds to name a new texture."""
        more = {"sampler": self.add("samplers", **sampler)} if sampler else {}
        return {"index": self.add("textures", source=self.image(content or png(), mime_type), **more)}

    def material(self, base=None, finish=None, factors=(), **more):
        slots = {"baseColorTexture": base, "metallicRoughnessTexture": finish}
        pbr = {key: info for key, info in slots.items() if info} | dict(factors)
        return self.add("materials", pbrMetallicRoughness=pbr, **more)

    def quad(self, material=None, indices=INDICES, node=(), **attributes):
        """Add a node with a square that faces +Z, and return its primitive. None leaves an attribute out."""
        attributes = {"POSITION": POSITIONS, "NORMAL": NORMALS, "TEXCOORD_0": UVS} | attributes
        primitive = {"attributes": {k: self.accessor(v) for k, v in attributes.items() if v is not None}}
        if indices is not None:
            primitive["indices"] = self.accessor(indices)
        if material is not None:
            primitive["material"] = material
        mesh = self.add("meshes", primitives=[primitive])
        self["scenes"][0]["nodes"].append(self.add("nodes", mesh=mesh, **dict(node)))
        return primitive

    def uses(self, *names, required=False):
        for key in ("extensionsUsed", "extensionsRequired")[: 1 + required]:
            self.setdefault(key, []).extend(names)

    def glb(self):
        return pack_glb(self, self.binary)

    def save(self, path):
        path.write_bytes(self.glb())
        return path


def textured(content=None, mime_type="image/png", **material):
    """A square with a base colour texture."""
    model = Builder()
    model.quad(model.material(model.texture(content, mime_type), **material))
    return model


def only_part(model):
    ((primitive, _),) = model.parts()
    return primitive


class Written(dict):
    """The JSON of a GLB, with its bytes at hand."""

    def __init__(self, content):
        length = struct.unpack_from("<I", content, 12)[0]
        super().__init__(json.loads(content[20 : 20 + length]))
        self.binary = content[28 + length :]

    def view(self, index):
        view = self["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def image_of(self, info):
        texture = self["textures"][info["index"]]
        holders = [*texture.get("extensions", {}).values(), texture]
        return self["images"][next(holder["source"] for holder in holders if "source" in holder)]

    def file_of(self, info):
        return self.view(self.image_of(info)["bufferView"])

    def pixels_of(self, info):
        return pillow_pixels(self.file_of(info))


def run_node(package, script, *arguments, text_in=None):
    """The JSON that a script prints."""
    present = shutil.which("node") and (NODE_MODULES / package).is_dir()
    need(present, f"needs {package}: npm install --prefix tests --no-package-lock")
    command = ["node", "-e", script, *map(str, arguments)]
    done = subprocess.run(command, cwd=NODE_MODULES.parent, input=text_in, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def validator_errors(*paths):
    return run_node("gltf-validator", _VALIDATE, *paths)


def corpus_models():
    """Parameters for a test of each model in the corpus, or one that skips if it is absent."""
    models = [pytest.param(path, id=path.name) for path in sorted((CORPUS / "glb").rglob("*.gl*"))]
    return models or [pytest.param(None, marks=pytest.mark.skip(reason=f"needs the corpus at {CORPUS}"))]
