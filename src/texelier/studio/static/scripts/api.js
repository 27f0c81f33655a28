// Requests to the server. A failure is an Error whose message can be shown as it is, with the server's `code`.

/** `wasLost` is set when a request gets no answer, for whoever watches for the server's return. */
export const connection = { wasLost: false };

const PUBLIC = ["catalog", "script", "check", "open", "snippets", "breed", "bake", "download"];

export const urlOf = (path) => `${PUBLIC.includes(path) ? "api" : "page"}/${path}`;

export async function request(path, options) {
  const response = await fetch(urlOf(path), options).catch((error) => {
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
