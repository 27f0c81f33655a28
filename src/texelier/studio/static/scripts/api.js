// Requests to the server. A failure is an Error whose message can be shown as it is, with the server's `code`.

/** `wasLost` is set when a request gets no answer, for whoever watches for the server's return. */
export const connection = { wasLost: false };

export async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    connection.wasLost = true;
    throw new Error("The studio's server does not answer. Start it again, and your work will still be here.");
  });
  if (response.ok) return response;
  const { error, ...details } = await response.json().catch(() => ({}));
  const usual =
    response.status === 413
      ? "it is too large"
      : `The server failed (${response.status}). Its terminal says why.`;
  throw Object.assign(new Error(error ?? usual), details);
}

export function post(path, message, signal) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(message), signal });
}

export const get = async (path) => (await request(path)).json();
export const ask = async (path, message) => (await post(path, message)).json();

export const randomSeed = () => Math.floor(Math.random() * 1_000_000);
export const breed = (parents, count, rounds = 1) =>
  ask("breed", { parents, count, rounds, seed: randomSeed() });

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

export const levelSize = ({ width, height }, level) => [width >> level || 1, height >> level || 1];

/** A frame: the bake's layout, and `texels`, which holds each map's levels by name. */
export async function bake(order, signal) {
  const response = await post("bake", order, signal);
  const layout = JSON.parse(response.headers.get("Frame-Layout"));
  const body = await readWhole(response);
  const texels = {};
  let offset = 0;
  for (const name of layout.maps) {
    texels[name] = Array.from({ length: layout.levels }, (_, level) => {
      const [width, height] = levelSize(layout, level);
      const length = width * height * (name === "height" ? 2 : 4);
      offset += length;
      return new Uint8Array(body, offset - length, length);
    });
  }
  return { ...layout, texels };
}
