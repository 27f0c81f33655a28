// The user's files on their way to the server, which holds them by digest and gives back a reference.

import { ask, request } from "./api.js";
import { catalog } from "./catalog.js";
import { element } from "./dom.js";
import { reporting, showProblem, whileBusy } from "./notices.js";

export const IMAGE_FILES = ".png,.jpg,.jpeg,.tga,.tif,.tiff,.exr,.hdr,.webp,.bmp,.psd,.dds,.ktx2";
const MOST_DROPPED = 1000;

export const hasSuffix = (name, suffixes) =>
  suffixes.split(",").some((end) => name.toLowerCase().endsWith(end));

/** Runs `action()`, and puts a name before the reason if it fails. */
export async function naming(name, action) {
  try {
    return await action();
  } catch (error) {
    throw error.message.includes(name) ? error : new Error(`${name}: ${error.message}`);
  }
}

export const upload = (file) =>
  naming(file.name, async () => {
    const most = catalog.limits.uploadBytes;
    if (file.size > most) throw new Error(`a file may have ${most / 2 ** 20} MiB at most`);
    const sent = request(`upload?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
    return (await (await whileBusy(`Reading ${file.name}…`, sent)).json()).file;
  });

/** Gives `file`, its reference, and `source`, a recipe of it. */
export const uploadImage = (file) =>
  naming(file.name, async () => ask("image", { file: await upload(file) }));

/** Say that `files`, by path, were read too late for what they were meant for, and offer them anew. */
export function reportLate(name, files) {
  const source = `late ${name}`;
  const useHere = () => {
    showProblem(source);
    document.dispatchEvent(new CustomEvent("files-offered", { detail: files }));
  };
  showProblem(source);
  showProblem(source, `${name} was not used, as you moved on while it was being read.`, {
    actions: { "Use it here": useHere },
    mild: true,
  });
}

/** `options` are those of a file input. Cancelling gives no files. */
export function chooseFiles(options) {
  const input = element("input", { type: "file", ...options });
  input.click();
  return new Promise((resolve) => (input.onchange = input.oncancel = () => resolve([...input.files])));
}

/** Chosen files by their paths, which start at the folder that was chosen. */
export const byPath = (files) => new Map(files.map((file) => [file.webkitRelativePath || file.name, file]));

async function gather(entry, found) {
  if (found.size >= MOST_DROPPED)
    throw new Error(`That is over ${MOST_DROPPED} files. Drop one material's folder.`);
  if (entry.isFile) return void found.set(entry.fullPath.slice(1), await new Promise(entry.file.bind(entry)));
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;)
    for (const child of batch) if (!child.name.startsWith(".")) await gather(child, found);
}

/** Dropped files by their paths, with all that is in dropped folders. */
export async function droppedFiles({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  const found = entries.length ? new Map() : byPath([...files]);
  for (const entry of entries) await gather(entry, found);
  if (entries.length && !found.size) throw new Error(`${entries[0].name} is empty.`);
  return found;
}

/** Give `take` the files that are dropped on `target`, which is marked while they are over it. */
export function takeDrops(target, take) {
  const mark = (isOver) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    document.querySelector(".dropping")?.classList.remove("dropping");
    target.classList.toggle("dropping", isOver);
    return true;
  };
  target.addEventListener("dragover", mark(true));
  target.addEventListener("dragleave", mark(false));
  target.addEventListener("drop", (event) => {
    if (mark(false)(event)) reporting(async () => take(await droppedFiles(event.dataTransfer)))();
  });
}
