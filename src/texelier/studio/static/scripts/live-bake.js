// Keeps the preview up with the hand. One bake runs at a time, and only the newest wish waits behind it.
// A draft of the same material is left to finish, so that a fast drag still shows pictures.
// Any other bake gives way at once, and its reply is never shown. The user's model is baked last of all.

import { catalog } from "./catalog.js";
import { bake, fetchLighting } from "./frames.js";
import { showProblem, showStatus } from "./notices.js";

const [SMALL_DRAFT, LARGE_DRAFT] = [256, 512];
const LONGEST_DRAFT_MS = 25;
// Below this, a model's islands would bleed into one another.
const SMALLEST_ON_MODEL = 512;

const subject = ({ recipe, revision }) => JSON.stringify([recipe, revision]);
const sameSubject = (job, wish) =>
  job && subject(job) === subject(wish) && (!wish.mask || job.mask === wish.mask);
const answers = (job, wish) => sameSubject(job, wish) && job.size === wish.size && job.mips >= wish.mips;
const leadsTo = (job, wish) =>
  (answers(job, wish) && (!job.model || job.model === wish.model)) ||
  (job.isDraft && job.recipe.generator === wish.recipe.generator);

export class LiveBake {
  #show;
  #wish;
  #shown;
  #running;
  #msPerTexel = Infinity;
  #rest = new AbortController();
  #resting = [];

  /** Resolves when there is nothing left to bake. */
  idle = Promise.resolve();

  /** `show(frame)` is given each picture. */
  constructor(show) {
    this.#show = show;
    // Another server may make another picture of the same recipe.
    document.addEventListener("server-back", () => {
      if (this.#shown) this.#shown.revision = "gone";
      this.#running?.stopper.abort();
      this.want(this.#wish.recipe, this.#wish.settled, this.#wish.needs);
    });
  }

  want(recipe, settled, needs) {
    this.#wish = { recipe, settled, needs, ...needs, revision: catalog.revision };
    if (!this.#running) this.idle = this.#catchUp();
    else if (!leadsTo(this.#running, this.#wish)) this.#running.stopper.abort();
  }

  /** Waits until nothing is baking and no control is held. Gives a signal that aborts when that rest ends. */
  async rest() {
    while (this.#running || !this.#wish?.settled) await new Promise((wake) => this.#resting.push(wake));
    if (this.#rest.signal.aborted) this.#rest = new AbortController();
    return this.#rest.signal;
  }

  #next() {
    const { model, ...wish } = this.#wish;
    if (answers(this.#shown, wish)) {
      const lacksModel = model && wish.settled && this.#shown.tiles && this.#shown.model !== model;
      return lacksModel ? { ...this.#shown, model } : null;
    }
    const hasDraft = sameSubject(this.#shown, wish);
    if (wish.settled && (hasDraft || wish.size <= LARGE_DRAFT)) return wish;
    const isQuick = wish.size > LARGE_DRAFT && this.#msPerTexel * LARGE_DRAFT ** 2 < LONGEST_DRAFT_MS;
    return hasDraft ? null : { ...wish, size: isQuick ? LARGE_DRAFT : SMALL_DRAFT, isDraft: true };
  }

  async #catchUp() {
    let failure;
    for (let job; !failure && (job = this.#next());) {
      const { signal } = (this.#running = { ...job, stopper: new AbortController() }).stopper;
      this.#rest.abort();
      try {
        await this.#run(job, signal);
      } catch (error) {
        if (!signal.aborted && sameSubject(job, this.#wish)) failure = error;
      }
    }
    this.#running = null;
    this.#report(failure);
    for (const wake of this.#resting.splice(0)) wake();
  }

  async #run(job, signal) {
    const { recipe, mips, mask, model } = job;
    const size = model ? Math.max(job.size, SMALLEST_ON_MODEL) : job.size;
    showStatus("baking", `Baking ${model ? "the model " : ""}at ${size}…`);
    const order = {
      recipe,
      size,
      mips,
      ...(model ? { model: model.file, unit: model.unit } : mask && { masks: [mask] }),
    };
    // Nothing can be drawn without lighting, so that is waited for too. The viewport reports its failure.
    const [frame] = await Promise.all([
      bake(order, signal),
      fetchLighting(localStorage.lighting).catch(() => {}),
    ]);
    signal.throwIfAborted();
    this.#show({ ...frame, model });
    const { bakeMs, width, height, wrap } = frame;
    this.#shown = { ...job, bakeMs, sides: `${width} × ${height}`, tiles: wrap === "repeat" };
    if (!model) this.#msPerTexel = bakeMs / size ** 2;
  }

  #report(failure) {
    showProblem("bake", failure?.message);
    if (failure) return showStatus("failed", this.#shown ? "Showing the last good bake" : "Nothing is baked");
    const { size, sides, bakeMs, model } = this.#shown;
    const kind = size < this.#wish.size ? "Draft" : model ? "Baked the model at" : "Baked";
    showStatus(this.#wish.settled ? "ready" : "baking", `${kind} ${sides} in ${Math.ceil(bakeMs)} ms`);
  }
}
