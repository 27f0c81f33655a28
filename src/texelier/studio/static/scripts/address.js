// The recipe's copy in the address bar. Each material has its own entry in the browser's history.

import { ask } from "./api.js";
import { catalog, isStack } from "./catalog.js";
import { showLeftOut, showProblem } from "./notices.js";
import { commitTyping } from "./typing.js";

const [PLAIN_VERSION, STACK_VERSION] = [1, 2];
// Browsers ignore a page that changes its address as often as a held key repeats.
const PAUSE_MS = 120;

function linkTo(recipe) {
  const fields = isStack(recipe)
    ? { version: STACK_VERSION, recipe: JSON.stringify(recipe) }
    : { version: PLAIN_VERSION, ...recipe };
  return `#${new URLSearchParams(fields).toString().replaceAll("%2C", ",")}`;
}

/** The recipe of a link, unchecked. A plain one's values are text. */
function recipeIn(link) {
  const { version = PLAIN_VERSION, ...table } = Object.fromEntries(new URLSearchParams(link.slice(1)));
  if (Number(version) === PLAIN_VERSION) return table;
  if (Number(version) !== STACK_VERSION) throw new Error(`Its version, ${version}, is not known.`);
  try {
    return JSON.parse(table.recipe);
  } catch {
    throw new Error("It is cut short or damaged.");
  }
}

/** What the server can use of a stored recipe. One that lacks only its script or an image is kept whole. */
export async function fitted(recipe) {
  try {
    return await ask("fit", { recipe });
  } catch (error) {
    if (!["needs-script", "missing-upload"].includes(error.code)) throw error;
    return { recipe, dropped: [], isUnread: true };
  }
}

export class Address {
  #editing;
  /** The work that the present entry of the history is for, and its link. */
  #work;
  #link;
  #isNavigating = false;
  #isUnread = false;
  #write;
  #timer;
  #writtenAt = -Infinity;

  /** Gives `editing` its first recipe. */
  static async follow(editing) {
    const address = new Address();
    address.#editing = editing;
    await address.#read();
    editing.watch((_, settled) => settled && address.#note());
    addEventListener("popstate", () => address.#read());
    addEventListener("beforeunload", () => {
      commitTyping();
      address.#write?.();
    });
    return address;
  }

  /** Try again an address that the server could not read, and say whether there was one. */
  async retry() {
    const wasUnread = this.#isUnread;
    if (wasUnread) await this.#read(true);
    return wasUnread;
  }

  async #read(anew = false) {
    const [editing, link] = [this.#editing, location.hash];
    this.#write = null;
    const isLinked = ({ recipe }) => linkTo(recipe) === link;
    const { work, isUnread = false } = history.state ?? {};
    if (
      !anew &&
      !isUnread &&
      this.#navigate(() => editing.seek((step) => step.work === work && isLinked(step)))
    )
      return;
    try {
      const found = link.length > 1 ? await fitted(recipeIn(link)) : { recipe: catalog.start, dropped: [] };
      if (location.hash !== link) return;
      this.#navigate(() => (editing.open(found.recipe, work), true), found.isUnread);
      showLeftOut(found.dropped);
      // An address that was not read whole stays until the first edit, so that it can be mended.
      if (link.length <= 1 || !(found.isUnread || found.dropped.length)) this.#writeSoon();
    } catch (error) {
      this.#navigate(() => (editing.recipe || editing.open(catalog.start), true), true);
      showProblem("action", `The address holds a recipe that cannot be used. ${error.message}`);
    }
  }

  /** Let `go()` change the recipe to the one that the address has already. */
  #navigate(go, isUnread = false) {
    this.#isNavigating = true;
    const hasGone = go();
    this.#isNavigating = false;
    if (!hasGone) return false;
    [this.#work, this.#link, this.#isUnread] = [this.#editing.work, linkTo(this.#editing.kept), isUnread];
    history.replaceState({ work: this.#work, isUnread }, "");
    return true;
  }

  #note() {
    const { work, kept } = this.#editing;
    if (this.#isNavigating || (work === this.#work && linkTo(kept) === this.#link)) return;
    const isAnother = work !== this.#work;
    if (isAnother) this.#write?.();
    [this.#work, this.#link, this.#isUnread] = [work, linkTo(kept), false];
    if (isAnother) history.pushState({ work }, "", this.#link);
    else this.#writeSoon();
  }

  #writeSoon() {
    const [work, link] = [this.#work, this.#link];
    this.#write = () => {
      [this.#write, this.#writtenAt] = [null, performance.now()];
      history.replaceState({ work }, "", link);
    };
    clearTimeout(this.#timer);
    // Never at once, so that the bake is asked for first.
    this.#timer = setTimeout(() => this.#write?.(), this.#writtenAt + PAUSE_MS - performance.now());
  }
}
