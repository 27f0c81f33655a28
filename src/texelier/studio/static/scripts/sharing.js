// Recipes on their way out: saved, or copied as Python or as a command.

import { ask, post } from "./api.js";
import { byId, saveFile } from "./dom.js";
import { reporting, showWarnings, toast } from "./notices.js";
import { lostInFiles } from "./stacks.js";

/** `downloadChoices()` gives what the download form is set to. */
export function setUpSharing(editing, file, downloadChoices) {
  async function saveCopy(format = "toml") {
    const { recipe } = editing;
    const response = await post("export", { recipe, name: downloadChoices().name, format });
    const name = decodeURIComponent(response.headers.get("File-Name"));
    saveFile(name, await response.blob());
    showWarnings(lostInFiles(recipe));
    toast(`Downloaded ${name}`);
  }
  byId("save").onclick = reporting(() => (file.exists ? file.save(saveCopy) : saveCopy()));
  byId("save-toml").onclick = reporting(() => saveCopy("toml"));
  byId("save-json").onclick = reporting(() => saveCopy("json"));

  for (const button of document.querySelectorAll("[data-copy]")) {
    button.onclick = reporting(async () => {
      const download = downloadChoices();
      const reply = ask("snippets", { recipe: editing.recipe, size: download.width, download });
      // Safari allows a copy only within the click, so the text is promised before it has arrived.
      const text = reply.then(
        (snippets) => new Blob([snippets[button.dataset.copy]], { type: "text/plain" }),
      );
      await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
      showWarnings((await reply).notes);
      toast("Copied to the clipboard");
    });
  }
}
