"""Draco and meshopt data from the npm encoders, with what the npm decoders make of it."""

import base64
import json

import numpy as np

from tests.support.gltf import Builder, run_node

_PRELUDE = """
const jobs = JSON.parse(require("fs").readFileSync(0, "utf8"));
const bytes = text => new Uint8Array(Buffer.from(text, "base64"));
const text = array => Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString("base64");
"""
_MESHOPT = """
import("meshoptimizer").then(async ({MeshoptEncoder: encoder, MeshoptDecoder: decoder}) => {
    await encoder.ready, await decoder.ready;
    const filters = {OCTAHEDRAL: "Oct", QUATERNION: "Quat", EXPONENTIAL: "Exp", COLOR: "Color"};
    console.log(JSON.stringify(jobs.map(({rows, count, stride, mode, filter, bits, version}) => {
        let plain = bytes(rows);
        const prepare = encoder["encodeFilter" + filters[filter]];
        if (prepare) plain = prepare(new Float32Array(plain.buffer), count, stride, bits);
        const packed = mode == "ATTRIBUTES"
            ? encoder.encodeVertexBufferLevel(plain, count, stride, 3, version)
            : encoder.encodeGltfBuffer(plain, count, stride, mode);
        const decoded = new Uint8Array(count * stride);
        decoder.decodeGltfBuffer(decoded, count, stride, packed, mode, filter);
        return [text(packed), text(decoded)];
    })));
});
"""
_DRACO = """
const draco = require("draco3dgltf");
Promise.all([draco.createEncoderModule(), draco.createDecoderModule()]).then(([e, d]) => {
    const builder = new e.MeshBuilder(), mesh = new e.Mesh(), ids = {};
    const kinds = {float32: [Float32Array, "Float"], uint8: [Uint8Array, "UInt8"],
                   uint16: [Uint16Array, "UInt16"]};
    const roles = {POSITION: e.POSITION, NORMAL: e.NORMAL, TEXCOORD: e.TEX_COORD, COLOR: e.COLOR};
    const indices = new Uint32Array(bytes(jobs.indices).buffer);
    builder.AddFacesToMesh(mesh, indices.length / 3, indices);
    for (const [name, [rows, type, width]] of Object.entries(jobs.attributes)) {
        const values = new kinds[type][0](bytes(rows).buffer);
        const role = roles[name.split("_")[0]] ?? e.GENERIC, add = `Add${kinds[type][1]}Attribute`;
        ids[name] = builder[add](mesh, role, values.length / width, width, values);
    }
    if (jobs.metadata) {
        const metadata = new e.Metadata();
        new e.MetadataBuilder().AddStringEntry(metadata, "name", "sheet");
        builder.AddMetadataToMesh(mesh, metadata);
    }
    const encoder = new e.Encoder(), out = new e.DracoInt8Array();
    encoder.SetEncodingMethod(jobs.sequential ? e.MESH_SEQUENTIAL_ENCODING : e.MESH_EDGEBREAKER_ENCODING);
    for (const role of [e.POSITION, e.NORMAL, e.TEX_COORD]) encoder.SetAttributeQuantization(role, 12);
    const length = encoder.EncodeMeshToDracoBuffer(mesh, out);
    const packed = Int8Array.from({length}, (_, i) => out.GetValue(i));

    const decoder = new d.Decoder(), result = new d.Mesh(), face = new d.DracoInt32Array();
    const faces = [], rows = {};
    decoder.DecodeArrayToMesh(packed, packed.length, result);
    for (let i = 0; i < result.num_faces(); i++)
        decoder.GetFaceFromMesh(result, i, face), faces.push([0, 1, 2].map(corner => face.GetValue(corner)));
    for (const [name, id] of Object.entries(ids)) {
        const values = new d.DracoFloat32Array();
        decoder.GetAttributeFloatForAllPoints(result, decoder.GetAttributeByUniqueId(result, id), values);
        rows[name] = Array.from({length: values.size()}, (_, i) => values.GetValue(i));
    }
    console.log(JSON.stringify([text(packed), ids, faces, rows]));
});
"""


def _text(rows):
    return base64.b64encode(rows.tobytes()).decode()


def sheet(side):
    """A wavy grid's triangles, positions, normals and UVs."""
    v, u = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j].reshape(2, -1)
    normals = np.column_stack([-np.cos(5 * u), 0 * u, 0 * u + 1])
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = (corners + np.array([0, 1, side, 1, side + 1, side])).reshape(-1, 3)
    rows = np.column_stack([u, v, np.sin(5 * u) / 5]), normals / np.linalg.norm(normals, axis=1)[:, None]
    return triangles.astype(np.uint32), *(np.float32(part) for part in (*rows, np.column_stack([u, v])))


def meshopt_job(rows, mode="ATTRIBUTES", filter="NONE", stride=None, bits=0, version=0):
    count, stride = len(rows), stride or rows[0].nbytes
    sizes = {"rows": _text(rows), "count": count, "stride": stride}
    return sizes | {"mode": mode, "filter": filter, "bits": bits, "version": version}


def meshopt_streams(jobs):
    """For each job, the packed bytes and the decoded ones."""
    results = run_node("meshoptimizer", _PRELUDE + _MESHOPT, text_in=json.dumps(jobs))
    return [tuple(map(base64.b64decode, pair)) for pair in results]


def pack_with_meshopt(model, name="EXT_meshopt_compression", version=0, marked=True):
    """Move every accessor's view of a `Builder` into meshopt streams."""
    jobs, views = [], [model["bufferViews"][accessor["bufferView"]] for accessor in model["accessors"]]
    for accessor, view in zip(model["accessors"], views, strict=True):
        stored = np.frombuffer(bytes(model.binary), np.uint8, view["byteLength"], view["byteOffset"])
        mode = "TRIANGLES" if accessor["type"] == "SCALAR" else "ATTRIBUTES"
        jobs.append(meshopt_job(stored.reshape(accessor["count"], -1), mode, version=version))
    plain_bytes = len(model.binary)
    for job, view, (packed, _) in zip(jobs, views, meshopt_streams(jobs), strict=True):
        model.binary[view["byteOffset"] : view["byteOffset"] + view["byteLength"]] = bytes(view["byteLength"])
        span = model["bufferViews"].pop(model.view(packed))
        span.update(count=job["count"], byteStride=job["stride"], mode=job["mode"])
        view.update(buffer=1, extensions={name: span})
    mark = {"extensions": {name: {"fallback": True}}} if marked else {}
    model["buffers"].append({"byteLength": plain_bytes, **mark})
    model.uses(name, required=True)
    return model


def draco_model(triangles, model=None, material=None, sequential=False, metadata=False, **attributes):
    """A `Builder` with one Draco primitive, and the npm decoder's attributes at every corner."""
    job = {"indices": _text(triangles), "sequential": sequential, "metadata": metadata}
    job["attributes"] = {
        key: (_text(rows), rows.dtype.name, rows.shape[1]) for key, rows in attributes.items()
    }
    packed, ids, faces, rows = run_node("draco3dgltf", _PRELUDE + _DRACO, text_in=json.dumps(job))
    model = model or Builder()
    primitive = model.quad(material, triangles.ravel(), **({"NORMAL": None, "TEXCOORD_0": None} | attributes))
    for key, number in [*primitive["attributes"].items(), ("", primitive["indices"])]:
        del model["accessors"][number]["bufferView"]
        if key.startswith(("COLOR", "WEIGHTS", "TEXCOORD")) and attributes[key].dtype.kind != "f":
            model["accessors"][number]["normalized"] = True
    packing = {"bufferView": model.view(base64.b64decode(packed)), "attributes": ids}
    primitive["extensions"] = {"KHR_draco_mesh_compression": packing}
    model.uses("KHR_draco_mesh_compression", required=True)
    return model, {key: np.float32(rows[key]).reshape(-1, attributes[key].shape[1])[faces] for key in rows}
