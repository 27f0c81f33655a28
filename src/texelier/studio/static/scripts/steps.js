// The undo history, which outlasts a reload. A step is { recipe, work, place }: `work` is the same for all
// the steps of one material, and `place` is what was selected.

import { recall, remember } from "./storage.js";

const MOST_STEPS = 500;

export class Steps {
  #steps;
  #index;
  /** The press of a key that is under way, and the one that made the last step. */
  #press;
  #lastPress;

  constructor() {
    [this.#steps, this.#index] = recall(sessionStorage, "steps") ?? [[], -1];
    addEventListener("pagehide", () => remember(sessionStorage, "steps", [this.#steps, this.#index]));
    const onPress = ({ repeat }) => (this.#press = Object.assign((repeat && this.#press) || {}, { repeat }));
    addEventListener("keydown", onPress, true);
    for (const type of ["keyup", "pointerdown"]) addEventListener(type, () => (this.#press = null), true);
  }

  get current() {
    return this.#steps[this.#index];
  }

  /** All that a held key does is one step. */
  add(step) {
    const goesOn = this.#press?.repeat && this.#press === this.#lastPress;
    this.#steps = [...this.#steps.slice(0, this.#index + (goesOn ? 0 : 1)), step].slice(-MOST_STEPS);
    this.#index = this.#steps.length - 1;
    this.#lastPress = this.#press;
  }

  /** -1 undoes, and 1 redoes. */
  canMove(way) {
    return this.#index + way in this.#steps;
  }

  move(way) {
    this.#index += way;
  }

  /** Go to the nearest step that passes `test`, if there is one. */
  seek(test) {
    const away = (index) => Math.abs(index - this.#index);
    const passing = [...this.#steps.keys()].filter((index) => test(this.#steps[index]));
    this.#index = passing.sort((a, b) => away(a) - away(b))[0] ?? this.#index;
    return passing.length > 0;
  }
}
