// Finding the generators that look like a photo.

import { post } from "./api.js";
import { byId, element, inWords } from "./dom.js";
import { upload } from "./uploads.js";

const [MATCHES, PICTURE_SIDE] = [6, 256];

/** Each line of a reply's JSON, as it arrives. */
async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
  if (rest) yield JSON.parse(rest);
}

async function showPhoto(file) {
  const canvas = byId("photo");
  // The server reads more kinds of image than a browser does.
  const bitmap = await createImageBitmap(file, { resizeWidth: 2 * PICTURE_SIDE }).catch(() => null);
  canvas.hidden = !bitmap;
  if (!bitmap) return;
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
}

function matchButton(editing, thumbnails, { recipe, preset }) {
  const onclick = () => {
    byId("match").close();
    editing.open(recipe);
  };
  const picture = thumbnails.make(recipe, PICTURE_SIDE, { urgent: true });
  return element("button", { onclick }, picture, inWords((preset || recipe.generator).replace(".", ", ")));
}

/** Closing the dialog stops the search. Its results can be seen again until the next one. */
export async function matchPhoto(editing, thumbnails, file) {
  const [dialog, progress, note] = ["match", "match-progress", "match-note"].map(byId);
  const stopper = new AbortController();
  dialog.onclose = () => stopper.abort();
  byId("matches").replaceChildren();
  byId("last-matches").hidden = true;
  Object.assign(progress, { hidden: false, value: 0 });
  note.textContent = `Comparing ${file.name} with every surface…`;
  dialog.showModal();
  showPhoto(file);
  try {
    const response = await post("match", { photo: await upload(file), count: MATCHES }, stopper.signal);
    for await (const line of linesOf(response)) {
      if (line.error) throw new Error(line.error);
      progress.value = line.progress ?? 1;
      if (!line.matches) continue;
      progress.hidden = true;
      note.textContent = `The nearest to ${file.name} come first. Click one to edit it.`;
      byId("matches").replaceChildren(
        ...line.matches.map((match) => matchButton(editing, thumbnails, match)),
      );
      Object.assign(byId("last-matches"), { hidden: false, onclick: () => dialog.showModal() });
    }
  } catch (error) {
    if (stopper.signal.aborted) return;
    dialog.close();
    throw error;
  }
}
