// Starts the editor and joins its parts.

import { Address } from "./address.js";
import { breed } from "./api.js";
import { Description } from "./description.js";
import { byId, decorate } from "./dom.js";
import { setUpDownload } from "./download.js";
import { Editing } from "./editing.js";
import { Gallery } from "./gallery.js";
import { setUpImporting } from "./importing.js";
import { Inspector } from "./inspector.js";
import { LayerPanel } from "./layers.js";
import { LiveBake } from "./live-bake.js";
import { reporting, showProblem } from "./notices.js";
import { setUpRecent } from "./recent.js";
import { RecipeFile } from "./recipe-file.js";
import { watchServer } from "./server-watch.js";
import { setUpSharing } from "./sharing.js";
import { setUpShortcuts } from "./shortcuts.js";
import { withRecipe } from "./stacks.js";
import { Thumbnails } from "./thumbnails.js";
import { Variations } from "./variations.js";
import { Viewport } from "./viewport.js";

decorate();
const editing = new Editing();
const address = await Address.follow(editing);

const live = new LiveBake((frame) => viewport.show(frame));
const viewport = new Viewport(() => live.want(editing.previewed, true, viewport.needs), editing);
editing.watch((_, settled) => {
  live.want(editing.previewed, settled, viewport.needs);
  byId("undo").disabled = !editing.canStep(-1);
  byId("redo").disabled = !editing.canStep(1);
});

const thumbnails = new Thumbnails(live);
const gallery = new Gallery(editing, thumbnails);
const description = new Description(editing, live);
description.watch(() => (editing.tile = description.tile));
const file = new RecipeFile(editing);
const inspector = new Inspector(editing, thumbnails, description, () => viewport.needs.size);
new LayerPanel(editing, thumbnails, live);
new Variations(editing, thumbnails);
setUpRecent(editing, thumbnails, file);
setUpImporting(editing, thumbnails);
setUpSharing(editing, file, setUpDownload(editing, file, description));
setUpShortcuts();

// Back, a drop or a change on disk can take away what these are about.
let subject;
editing.watch(() => {
  const before = subject;
  subject = `${[editing.work, editing.place]}`;
  if (subject !== before) for (const id of ["variations", "question"]) byId(id).close();
});

byId("size").addEventListener("change", () => inspector.update());
for (const [id, way] of Object.entries({ undo: -1, redo: 1 })) {
  byId(id).onclick = () => editing.step(way);
  // The focus stays where it is, or what is being typed there would count first.
  byId(id).onmousedown = (event) => event.preventDefault();
}
byId("mutate").onclick = reporting(async () => {
  const mutants = await editing.inTime(breed([editing.selected], 1), () => [editing.recipe, editing.place]);
  if (mutants) editing.set(withRecipe(editing.recipe, editing.place, () => mutants[0]));
});

document.addEventListener("catalog-changed", () => gallery.restock());
document.addEventListener("server-back", () => showProblem("action"));
watchServer(file, async () => (await address.retry()) || editing.refit());
