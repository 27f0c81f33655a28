// What the server sends as raw bytes, with a layout in a header: bakes, lighting and meshes.

import { post, request } from "./api.js";

/** Reading straight into one buffer takes Chromium half as long as `arrayBuffer()` does. */
async function readWhole(response) {
  let reader;
  try {
    reader = response.body.getReader({ mode: "byob" });
  } catch {
    return response.arrayBuffer(); // Safari's responses are not byte streams.
  }
  let buffer = new ArrayBuffer(Number(response.headers.get("Content-Length")));
  for (let filled = 0; filled < buffer.byteLength;) {
    const { value } = await reader.read(new Uint8Array(buffer, filled), { min: buffer.byteLength - filled });
    if (!value?.length) throw new Error("The bake was cut off on its way from the server.");
    [buffer, filled] = [value.buffer, filled + value.length];
  }
  return buffer;
}

/** Gives the layout, and `take(Type, length)`, which cuts the next array from the body. */
async function unpack(response, header) {
  const body = await readWhole(response);
  let offset = 0;
  const take = (Type, length) => {
    const array = new Type(body, offset, length);
    offset += array.byteLength;
    return array;
  };
  return [JSON.parse(response.headers.get(header)), take];
}

export const levelSize = ({ width, height }, level) => [width >> level || 1, height >> level || 1];

function takeLevels(take, Type, layout, perTexel) {
  return Array.from({ length: layout.levels }, (_, level) => {
    const [width, height] = levelSize(layout, level);
    return take(Type, width * height * perTexel);
  });
}

/** A frame: the bake's layout, each map's levels by name in `texels`, and `masks` by their layers' names. */
export async function bake(order, signal) {
  const [layout, take] = await unpack(await post("bake", { extras: true, ...order }, signal), "Frame-Layout");
  const { maps, extras = [], factors = {}, masks = [], width, height } = layout;
  const sent = [...maps.map((name) => ({ name, bytes: name === "height" ? 2 : 4 })), ...extras];
  const texels = sent.map(({ name, bytes }) => [name, takeLevels(take, Uint8Array, layout, bytes)]);
  const covers = masks.map((name) => [name, take(Uint8Array, width * height)]);
  return {
    ...layout,
    extras,
    factors,
    texels: Object.fromEntries(texels),
    masks: Object.fromEntries(covers),
  };
}

const lightings = new Map();

/** A lamp, an environment's levels from mirror to rough, and a table of reflectance. Each is fetched once. */
export function fetchLighting(name = "studio") {
  if (!lightings.has(name)) {
    const read = async (response) => {
      const [layout, take] = await unpack(response, "Lighting-Layout");
      const panorama = takeLevels(take, Uint16Array, layout, 3);
      return { ...layout, name, panorama, table: take(Uint16Array, 3 * layout.tableSide ** 2) };
    };
    lightings.set(name, request(`lighting?name=${name}`).then(read));
    lightings.get(name).catch(() => lightings.delete(name));
  }
  return lightings.get(name);
}

/** Upload a model's file, and give its triangles, in metres. */
export async function fetchModel(body, signal) {
  const stored = await request(`upload?name=${encodeURIComponent(body.name)}`, {
    method: "POST",
    body,
    signal,
  });
  const { file } = await stored.json();
  const [layout, take] = await unpack(await post("mesh", { file }, signal), "Mesh-Layout");
  const attributes = [3, 3, 4, 2].map((size) => ({
    size,
    values: take(Float32Array, size * layout.vertices),
  }));
  return { ...layout, file, name: body.name, attributes, indices: take(Uint32Array, 3 * layout.triangles) };
}
