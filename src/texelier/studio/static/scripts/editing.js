// The recipe being edited, its undo history, and its copy in the address bar.

import { ask } from "./api.js";
import { sameRecipe, tidied } from "./catalog.js";

const LINK_VERSION = 1;
// Browsers ignore a page that changes its address as often as a held key repeats.
const LINK_PAUSE_MS = 120;
const MOST_STEPS = 500;

/** The recipe in the address bar, checked by the server, or null if there is none. */
export async function linkedRecipe() {
  const table = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!Object.keys(table).length) return null;
  const recipe = { ...table, version: Number(table.version ?? LINK_VERSION) };
  return ask("check", { recipe }).catch((error) => {
    throw new Error(`The address holds a recipe that cannot be used. ${error.message}`);
  });
}

let linkedAt = -Infinity;
let linkTimer;

function writeLink(recipe) {
  clearTimeout(linkTimer);
  const wait = linkedAt + LINK_PAUSE_MS - performance.now();
  if (wait > 0) {
    linkTimer = setTimeout(writeLink, wait, recipe);
    return;
  }
  linkedAt = performance.now();
  const fields = new URLSearchParams({ version: LINK_VERSION, ...recipe });
  history.replaceState(null, "", `#${fields.toString().replaceAll("%2C", ",")}`);
}

export class Editing {
  #steps;
  #place = 0;
  #listeners = [];

  constructor(recipe) {
    this.recipe = recipe;
    this.#steps = [recipe];
    // An address that could not be read stays until the first edit, so that it can be mended.
    if (!location.hash) writeLink(recipe);
  }

  /** Call `listener(recipe, settled)` now and at each change. `settled` is false while a control is held. */
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.recipe, true);
  }

  /** Go to another recipe. It becomes a step to undo once it is `settled`. */
  set(recipe, settled = true) {
    if (settled && !sameRecipe(tidied(recipe), this.#steps[this.#place])) {
      this.#steps = [...this.#steps.slice(0, this.#place + 1), tidied(recipe)].slice(-MOST_STEPS);
      this.#place = this.#steps.length - 1;
    }
    this.#show(recipe, settled);
  }

  change(values, settled = true) {
    this.set({ ...this.recipe, ...values }, settled);
  }

  /** -1 undoes, and 1 redoes. */
  canStep(way) {
    return this.#place + way in this.#steps;
  }

  step(way) {
    if (!this.canStep(way)) return;
    this.#place += way;
    this.#show(this.#steps[this.#place], true);
  }

  #show(recipe, settled) {
    this.recipe = tidied(recipe);
    for (const listener of this.#listeners) listener(this.recipe, settled);
    if (settled) writeLink(this.recipe);
  }
}
