// The last state of each material that was edited in this browser, to be opened again.

import { fitted } from "./address.js";
import { byId, element, inWords } from "./dom.js";
import { reporting, showLeftOut } from "./notices.js";
import { recall, remember } from "./storage.js";

const [MOST_KEPT, PICTURE_SIDE] = [30, 72];

const recentWork = () => recall(localStorage, "recent") ?? [];

export function setUpRecent(editing, thumbnails, file) {
  let last = {};
  editing.watch((_, settled) => {
    const { work, kept } = editing;
    if (!settled) return;
    // A material that was only looked at can be found where it came from.
    if (work === last.work && kept !== last.kept) {
      const others = recentWork().filter((entry) => entry.work !== work);
      const entry = { work, title: file.title, time: Date.now(), recipe: kept };
      remember(localStorage, "recent", [entry, ...others].slice(0, MOST_KEPT));
    }
    last = { work, kept };
  });

  const button = ({ work, title, time, recipe }) => {
    const onclick = reporting(async () => {
      const found = await editing.inTime(fitted(recipe), () => editing.work);
      if (!found) return;
      editing.open(found.recipe, work);
      showLeftOut(found.dropped);
    });
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const words = element("span", {}, element("b", {}, inWords(title)), element("small", {}, when));
    return element("button", { onclick }, thumbnails.make(recipe, PICTURE_SIDE, { urgent: true }), words);
  };
  byId("open-menu").addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    const none = element("p", { className: "note" }, "What you edit is listed here.");
    byId("recent").replaceChildren(...(recentWork().length ? recentWork().map(button) : [none]));
  });
}
