// The file that the studio was started on: its name, unsaved changes, Save, and changes made on disk.

import { ask, get } from "./api.js";
import { catalog, sameRecipe, tidied } from "./catalog.js";
import { byId, inWords } from "./dom.js";
import { question, reporting, showProblem, showWarnings, toast } from "./notices.js";
import { lostInFiles, nameOf, stem } from "./stacks.js";
import { recall, remember } from "./storage.js";
import { commitTyping } from "./typing.js";

export class RecipeFile {
  #editing;
  /** The file as this page last read or wrote it: { id, name, revision, recipe }, and the `work` that edits it. */
  #known = null;
  /** The revision on disk that was last acted on. */
  #seen;
  /** Counts up as each save starts and ends, so that news from before its end is not taken for a change. */
  saves = 0;

  constructor(editing) {
    this.#editing = editing;
    const remembered = recall(sessionStorage, "file");
    const isRemembered = remembered && remembered.id === catalog.file?.id;
    if (isRemembered && (remembered.work === editing.work || !this.#isShown(catalog.file)))
      this.#known = remembered;
    else this.#meet(catalog.file);
    this.#seen = this.#known?.revision;
    byId("open-own").onclick = reporting(() => this.#load());
    editing.watch(() => this.#show());
  }

  get exists() {
    return Boolean(this.#known);
  }

  /** What to call the material in the names of files. */
  get title() {
    return this.#isEdited ? stem(this.#known.name) : nameOf(this.#editing.recipe).replaceAll(" ", "_");
  }

  get #isEdited() {
    return this.#known?.work === this.#editing.work;
  }

  get #isSaved() {
    return this.#known.revision !== null && this.#isShown(this.#known);
  }

  /** Take the server's word on the file, which is null or { id, revision, problem }. */
  async check(onDisk) {
    showProblem("file problem", onDisk?.problem);
    if (onDisk?.id !== this.#known?.id) return this.#meet(await get("file"));
    if (!onDisk || onDisk.problem || !this.#isEdited || onDisk.revision === this.#seen) return;
    this.#seen = onDisk.revision;
    if (onDisk.revision === this.#known.revision) return showProblem("file");
    await this.#load(() => commitTyping() && this.#isSaved);
  }

  /** `saveCopy()` is the other way out, where the file would lose something. */
  async save(saveCopy) {
    const { id, name, revision } = this.#known;
    const { recipe, work } = this.#editing;
    const copy = ["Download a copy", `Leave ${name} as it is`];
    if (!this.#isEdited) {
      const replace = [`Replace ${name}`, "Write this material over it"];
      const answer = await question(`Save over ${name}?`, "It holds another material.", { copy, replace });
      if (answer !== "replace") return answer && saveCopy();
    }
    try {
      await this.#write({ recipe, id, revision }, work);
    } catch (error) {
      if (error.code !== "changed") throw error;
      const answer = await question(`${name} has changed on disk`, "Saving would lose that change.", {
        copy,
        load: ["Load it", "Undo brings your version back"],
        replace: ["Overwrite it", "Keep your version only"],
      });
      if (answer === "replace") await this.#write({ recipe, id, revision, force: true }, work);
      else await { copy: saveCopy, load: () => this.#load() }[answer]?.();
    }
  }

  async #write(order, work) {
    this.saves++;
    try {
      const { revision, warnings } = await ask("save", order);
      this.#know({ ...this.#known, revision, recipe: order.recipe, work });
      // They may say where an earlier version was put, so another save leaves them in sight.
      if (warnings.length) showProblem("saved", warnings.join("\n"), { mild: true });
      showWarnings(lostInFiles(order.recipe));
      toast(`Saved ${this.#known.name}`);
    } finally {
      this.saves++;
    }
  }

  /** Take up what is on disk. Unless `mayReplace()`, only offer to. */
  async #load(mayReplace = () => true) {
    const editing = this.#editing;
    const file = await editing.inTime(get("file"), () => editing.work);
    if (!file) return;
    if (!mayReplace()) {
      const actions = { "Load it": reporting(() => this.#load()), "Keep mine": () => showProblem("file") };
      return showProblem("file", `${file.name} has changed on disk, and you have unsaved changes.`, {
        actions,
        mild: true,
      });
    }
    if (this.#isEdited) editing.set(file.recipe);
    else editing.open(file.recipe);
    this.#know({ ...file, work: editing.work });
    toast(`Loaded ${file.name}`);
  }

  #isShown(file) {
    return sameRecipe(this.#editing.recipe, tidied(file.recipe));
  }

  #meet(file) {
    this.#know(file && { ...file, work: this.#isShown(file) ? this.#editing.work : null });
  }

  #know(file) {
    [this.#known, this.#seen] = [file, file?.revision];
    remember(sessionStorage, "file", file);
    showProblem("file");
    this.#show();
  }

  #show() {
    const name = this.#known?.name;
    const state = !name ? "" : !this.#isEdited ? "Not open" : this.#isSaved ? "Saved" : "Unsaved changes";
    for (const id of ["file", "save", "open-own"]) byId(id).hidden = !name;
    byId("save-toml").querySelector("kbd").hidden = Boolean(name);
    byId("file").dataset.state = byId("file-state").textContent = state;
    byId("file-name").textContent = name ?? "";
    byId("save").firstElementChild.textContent = `Save ${name}`;
    byId("open-own").textContent = `${name}, as saved`;
    const title = this.#isEdited
      ? `${this.#isSaved ? "" : "• "}${name}`
      : inWords(nameOf(this.#editing.recipe));
    document.title = `${title} · Texelier Studio`;
  }
}
