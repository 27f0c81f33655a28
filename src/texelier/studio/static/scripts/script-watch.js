// Follows the user's script: takes up each version that loads, and shows why one does not.

import { get } from "./api.js";
import { catalog } from "./catalog.js";
import { byId } from "./dom.js";
import { showProblem, toast } from "./notices.js";

const PAUSE_MS = 300;

export async function watchScript(reloaded) {
  Object.assign(byId("watching"), { hidden: false, textContent: `Watching ${catalog.script.file}` });
  for (;;) {
    try {
      const { revision, problem } = await get("script");
      if (revision !== catalog.revision) {
        Object.assign(catalog, await get("catalog"));
        reloaded();
        toast(`Reloaded ${catalog.script.file}`);
      }
      showProblem("script", problem);
    } catch (error) {
      showProblem("script", error.message);
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}
