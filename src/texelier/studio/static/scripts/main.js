// Starts the editor and joins its parts.

import { breed } from "./api.js";
import { catalog } from "./catalog.js";
import { byId, decorate } from "./dom.js";
import { setUpDownload } from "./download.js";
import { Editing, linkedRecipe } from "./editing.js";
import { Gallery } from "./gallery.js";
import { Inspector } from "./inspector.js";
import { LiveBake } from "./live-bake.js";
import { reporting, showProblem } from "./notices.js";
import { watchScript } from "./script-watch.js";
import { setUpSharing } from "./sharing.js";
import { setUpShortcuts } from "./shortcuts.js";
import { Thumbnails } from "./thumbnails.js";
import { Variations } from "./variations.js";
import { Viewport } from "./viewport.js";

decorate();
let linkProblem;
const linked = await linkedRecipe().catch((error) => void (linkProblem = error.message));
const editing = new Editing(linked ?? catalog.start);

const viewport = new Viewport(() => live.want(editing.recipe, true, viewport.needs));
const live = new LiveBake((frame) => viewport.show(frame));
editing.watch((recipe, settled) => {
  live.want(recipe, settled, viewport.needs);
  showProblem("action");
  byId("undo").disabled = !editing.canStep(-1);
  byId("redo").disabled = !editing.canStep(1);
});
showProblem("action", linkProblem);

const thumbnails = new Thumbnails(live);
const gallery = new Gallery(editing, thumbnails);
new Inspector(editing, thumbnails);
new Variations(editing, thumbnails);
setUpSharing(editing, viewport);
setUpDownload(editing);
setUpShortcuts();

byId("undo").onclick = () => editing.step(-1);
byId("redo").onclick = () => editing.step(1);
byId("mutate").onclick = reporting(async () => editing.set((await breed([editing.recipe], 1))[0]));
window.onhashchange = reporting(async () => editing.set((await linkedRecipe()) ?? catalog.start));

if (catalog.script) {
  watchScript(() => {
    gallery.restock();
    editing.set(editing.recipe);
  });
}
