// Keeps the preview up with the hand. One bake runs at a time, and only the newest wish waits behind it.
// A draft is left to finish, so that a fast drag still shows pictures; a full bake gives way at once.

import { bake } from "./api.js";
import { catalog } from "./catalog.js";
import { showProblem, showStatus } from "./notices.js";

const [SMALL_DRAFT, LARGE_DRAFT] = [256, 512];
const LONGEST_DRAFT_MS = 25;

const subject = (wish) => JSON.stringify([wish.recipe, wish.revision]);
const sameBake = (a, b) => a && subject(a) === subject(b) && a.size === b.size && a.mips >= b.mips;

export class LiveBake {
  #show;
  #wish;
  #shown;
  #running;
  #msPerTexel = Infinity;

  /** Resolves when there is nothing left to bake. */
  idle = Promise.resolve();

  /** `show(frame)` is given each picture. */
  constructor(show) {
    this.#show = show;
  }

  want(recipe, settled, { size, mips }) {
    this.#wish = { recipe, settled, size, mips, revision: catalog.revision };
    if (!this.#running) this.idle = this.#catchUp();
    else if (!this.#running.isDraft && !sameBake(this.#running, this.#wish)) this.#running.stopper.abort();
  }

  #next() {
    const wish = this.#wish;
    if (sameBake(this.#shown, wish)) return null;
    const hasDraft = this.#shown && subject(this.#shown) === subject(wish);
    if (wish.settled && (hasDraft || wish.size <= LARGE_DRAFT)) return wish;
    const isQuick = wish.size > LARGE_DRAFT && this.#msPerTexel * LARGE_DRAFT ** 2 < LONGEST_DRAFT_MS;
    return hasDraft ? null : { ...wish, size: isQuick ? LARGE_DRAFT : SMALL_DRAFT, isDraft: true };
  }

  async #catchUp() {
    for (let job; (job = this.#next());) {
      const { recipe, size, mips } = job;
      this.#running = { ...job, stopper: new AbortController() };
      showStatus("baking", `Baking at ${size}…`);
      try {
        const frame = await bake({ recipe, size, mips }, this.#running.stopper.signal);
        this.#show(frame);
        this.#shown = { ...job, bakeMs: frame.bakeMs, sides: `${frame.width} × ${frame.height}` };
        this.#msPerTexel = frame.bakeMs / size ** 2;
      } catch (error) {
        if (error.name === "AbortError" || subject(job) !== subject(this.#wish)) continue;
        this.#running = null;
        showProblem("bake", error.message);
        return showStatus("failed", this.#shown ? "Showing the last good bake" : "Nothing is baked");
      }
    }
    this.#running = null;
    const { size, sides, bakeMs } = this.#shown;
    const kind = size < this.#wish.size ? "Draft" : "Baked";
    showProblem("bake");
    showStatus(
      this.#wish.settled ? "ready" : "baking",
      `${kind} ${sides} in ${Math.ceil(bakeMs)} ms`,
    );
  }
}
