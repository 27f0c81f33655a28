// Recipes in and out: open or drop a file, save one, copy as Python or as a command.

import { ask, readRecipeFile } from "./api.js";
import { byId, saveFile } from "./dom.js";
import { reporting, toast } from "./notices.js";

export function setUpSharing(editing, viewport) {
  const snippet = async (kind) =>
    (await ask("snippets", { recipe: editing.recipe, size: viewport.needs.size }))[kind];

  const open = reporting(async (file) => {
    if (!file) return;
    try {
      if (!/\.(toml|json)$/i.test(file.name))
        throw new Error("a recipe file's name must end in .toml or .json");
      editing.set(await readRecipeFile(file));
    } catch (error) {
      throw new Error(`${file.name}: ${error.message}`);
    }
    toast(`Opened ${file.name}`);
  });
  const chooser = byId("open-file");
  byId("open").onclick = () => chooser.click();
  chooser.onchange = async () => {
    await open(chooser.files[0]);
    // Or choosing the same file again would not count as a change.
    chooser.value = "";
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  };

  for (const button of document.querySelectorAll("[data-save]")) {
    const kind = button.dataset.save;
    button.onclick = reporting(async () =>
      saveFile(`${editing.recipe.generator}.${kind}`, new Blob([await snippet(kind)])),
    );
  }
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.onclick = reporting(async () => {
      // Safari allows a copy only within the click, so the text is promised before it has arrived.
      const text = snippet(button.dataset.copy).then(
        (content) => new Blob([content], { type: "text/plain" }),
      );
      await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
      toast("Copied to the clipboard");
    });
  }
}
