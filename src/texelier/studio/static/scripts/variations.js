// Nine variations to pick from and breed.

import { breed } from "./api.js";
import { byId, element, icon } from "./dom.js";
import { showProblem } from "./notices.js";
import { useArrowKeys } from "./tiles.js";

const BROOD = 9;
// One round of mutation leaves too many of the nine looking alike to choose between.
const FIRST_ROUNDS = 3;
const PICTURE_SIDE = 384;

export class Variations {
  #editing;
  #thumbnails;
  /** Nine of { recipe, isPicked, button }. */
  #cells = [];

  constructor(editing, thumbnails) {
    this.#editing = editing;
    this.#thumbnails = thumbnails;
    useArrowKeys(byId("brood"));
    byId("vary").onclick = async () => (await this.#renew([])) && byId("variations").showModal();
    byId("reroll").onclick = () => this.#renew([]);
    byId("breed").onclick = () => this.#renew(this.#picked);
    byId("adopt").onclick = () => this.#adopt(this.#picked[0].recipe);
  }

  get #picked() {
    return this.#cells.filter(({ isPicked }) => isPicked);
  }

  /** The `kept` cells stay, and their children take the others. With none, the editor's recipe is the parent. */
  async #renew(kept) {
    const parents = kept.length ? kept.map(({ recipe }) => recipe) : [this.#editing.recipe];
    const staying = kept.length < BROOD ? kept : [];
    try {
      const children = await breed(parents, BROOD - staying.length, kept.length ? 1 : FIRST_ROUNDS);
      this.#cells = Array.from({ length: BROOD }, (_, index) =>
        staying.includes(this.#cells[index]) ? this.#cells[index] : this.#cell(children.pop(), index),
      );
    } catch (error) {
      byId("variations").close();
      showProblem("action", error.message);
      return false;
    }
    byId("brood").replaceChildren(...this.#cells.map(({ button }) => button));
    this.#update();
    return true;
  }

  #cell(recipe, index) {
    const picture = this.#thumbnails.make(recipe, PICTURE_SIDE, { urgent: true, oneCell: false });
    const about = { ariaLabel: `Variation ${index + 1}`, title: "Click to pick. Double-click to use." };
    const button = element("button", { ...about, autofocus: index === 0 }, picture, icon("check"));
    const cell = { recipe, isPicked: false, button };
    button.ondblclick = () => this.#adopt(recipe);
    button.onclick = () => {
      cell.isPicked = !cell.isPicked;
      this.#update();
    };
    return cell;
  }

  #update() {
    for (const { button, isPicked } of this.#cells) button.ariaPressed = isPicked;
    byId("breed").disabled = this.#picked.length === 0;
    byId("adopt").disabled = this.#picked.length !== 1;
  }

  #adopt(recipe) {
    byId("variations").close();
    this.#editing.set(recipe);
  }
}
