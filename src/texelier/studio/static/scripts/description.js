// What only the server knows of the recipe: its tile in metres, and the controls that have no effect.

import { ask } from "./api.js";
import { catalog } from "./catalog.js";
import { pause } from "./dom.js";
import { recipeAt } from "./stacks.js";

const LONGEST_WAIT_MS = 250;

export class Description {
  #listeners = [];
  #subject;
  #recipe;
  #reply;

  constructor(editing, live) {
    let work;
    editing.watch(async (recipe, settled) => {
      if (!settled) return;
      const isEdit = work === editing.work;
      work = editing.work;
      // The picture of an edit comes first, unless it is slow.
      if (isEdit) await Promise.race([live.idle, pause(LONGEST_WAIT_MS)]);
      if (recipe === editing.recipe) this.#fetch(recipe);
    });
    document.addEventListener("server-back", () => this.#fetch(editing.recipe));
  }

  watch(listener) {
    this.#listeners.push(listener);
  }

  /** Width and height in metres, or null for a cutout. */
  get tile() {
    return this.#reply?.tile ?? null;
  }

  /** By path, why controls have no effect: those of the `layer` at a place, and of its `source`. */
  idleAt(place) {
    let layer;
    let source = this.#reply;
    for (const [depth, name] of place.entries()) {
      const layers = source?.layers && recipeAt(this.#recipe, place.slice(0, depth)).layers;
      layer = source?.layers?.[layers.findIndex((one) => one.name === name)];
      source = layer?.source;
    }
    return { layer: layer?.idle ?? {}, source: source?.idle ?? {} };
  }

  async #fetch(recipe) {
    const subject = JSON.stringify([recipe, catalog.revision]);
    if (subject === this.#subject) return;
    this.#subject = subject;
    // The bake fails for the same reason, and says so.
    const reply = await ask("describe", { recipe }).catch(() => null);
    if (subject !== this.#subject) return;
    [this.#recipe, this.#reply, this.#subject] = [recipe, reply, reply && subject];
    for (const listener of this.#listeners) listener();
  }
}
