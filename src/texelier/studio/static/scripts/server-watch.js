// Follows the server: its restarts, each version of the user's script, and the recipe file on disk.

import { connection, get } from "./api.js";
import { catalog, readCatalog } from "./catalog.js";
import { byId, pause } from "./dom.js";
import { showProblem, toast } from "./notices.js";

const [QUICK_PAUSE_MS, SLOW_PAUSE_MS] = [300, 1000];

/** `refit()` is awaited when the catalogue has changed. */
export async function watchServer(file, refit) {
  let run;
  for (;;) {
    try {
      const { saves } = file;
      const news = await get("script");
      const isBack = connection.wasLost || (run && run !== news.server);
      connection.wasLost = false;
      if (news.revision !== catalog.revision || (run && run !== news.server)) {
        await readCatalog();
        document.dispatchEvent(new Event("catalog-changed"));
        await refit();
        if (catalog.script && !isBack) toast(`Reloaded ${catalog.script.file}`);
      }
      run = news.server;
      if (isBack) document.dispatchEvent(new Event("server-back"));
      Object.assign(byId("watching"), {
        hidden: !catalog.script,
        textContent: `Watching ${catalog.script?.file}`,
      });
      showProblem("server", news.problem);
      if (saves === file.saves && saves % 2 === 0) await file.check(news.file);
    } catch (error) {
      showProblem("server", error.message);
    }
    const isWatching = catalog.script || catalog.file || connection.wasLost;
    await pause(isWatching ? QUICK_PAUSE_MS : SLOW_PAUSE_MS);
  }
}
