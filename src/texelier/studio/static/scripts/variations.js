// Nine variations of the selected recipe, to pick from and breed. They outlast the dialog, and a reload.

import { breed } from "./api.js";
import { generatorOf, sameRecipe } from "./catalog.js";
import { byId, element, icon, inWords } from "./dom.js";
import { reporting } from "./notices.js";
import { withRecipe } from "./stacks.js";
import { recall, remember } from "./storage.js";

const [COLUMNS, BROOD] = [3, 9];
// One round of mutation leaves too many of the nine looking alike to choose between.
const FIRST_ROUNDS = 3;
const PICTURE_SIDE = 384;
const [FAMILIES_KEPT, BROODS_KEPT] = [10, 10];

export class Variations {
  #editing;
  #thumbnails;
  /** For each material and layer: the `parent`, and its `broods` so far, each nine of { recipe, isPicked }. */
  #families = new Map(recall(sessionStorage, "variations"));
  #buttons = [];
  #requests = 0;

  constructor(editing, thumbnails) {
    this.#editing = editing;
    this.#thumbnails = thumbnails;
    byId("vary").onclick = reporting(() => this.#open());
    byId("reroll").onclick = reporting(() => this.#renew([editing.selected], FIRST_ROUNDS));
    byId("breed").onclick = reporting(() =>
      this.#renew(
        this.#picked.map(({ recipe }) => recipe),
        1,
      ),
    );
    byId("earlier").onclick = () => {
      this.#family.broods.pop();
      this.#show();
    };
    byId("variations").onkeydown = (event) => this.#press(event);
    addEventListener("pagehide", () => this.#store());
  }

  /** Only the latest, as the undo history needs the same room. */
  #store() {
    const latest = [...this.#families]
      .slice(-FAMILIES_KEPT)
      .map(([key, { parent, broods }]) => [key, { parent, broods: broods.slice(-BROODS_KEPT) }]);
    remember(sessionStorage, "variations", latest);
  }

  get #family() {
    const { work, place, selected } = this.#editing;
    const key = JSON.stringify([work, place, generatorOf(selected).name]);
    if (!this.#families.has(key)) this.#families.set(key, { broods: [] });
    return this.#families.get(key);
  }

  get #cells() {
    return this.#family.broods.at(-1) ?? [];
  }

  get #picked() {
    return this.#cells.filter(({ isPicked }) => isPicked);
  }

  async #open() {
    const { selected, layer } = this.#editing;
    const kin = [this.#family.parent, ...this.#cells.map(({ recipe }) => recipe)];
    if (kin.some((recipe) => sameRecipe(recipe, selected))) this.#show();
    else if (!(await this.#renew([selected], FIRST_ROUNDS))) return;
    byId("variations-title").textContent = layer ? `Variations of ${inWords(layer.name)}` : "Variations";
    byId("variations").showModal();
  }

  /** The picked cells stay, and children of `parents` take the others. Gives false if they came too late. */
  async #renew(parents, rounds) {
    const [editing, request] = [this.#editing, ++this.#requests];
    const reply = breed(parents, Math.max(BROOD - this.#picked.length, 1), rounds).catch((error) => {
      byId("variations").close();
      throw error;
    });
    const children = await editing.inTime(reply, () => [editing.recipe, editing.place]);
    if (!children || request !== this.#requests) return false;
    const cells = Array.from({ length: BROOD }, (_, index) => {
      const cell = this.#cells[index];
      return cell?.isPicked || !children.length ? cell : { recipe: children.pop(), isPicked: false };
    });
    this.#family.parent = editing.selected;
    this.#family.broods.push(cells);
    this.#show();
    return true;
  }

  #show() {
    const boxes = this.#cells.map((cell, index) => this.#box(cell, index));
    this.#buttons = boxes.map((box) => box.firstChild);
    byId("brood").replaceChildren(...boxes);
    this.#mark();
  }

  #inContext({ recipe }) {
    return withRecipe(this.#editing.recipe, this.#editing.place, () => recipe);
  }

  #box(cell, index) {
    const picture = this.#thumbnails.make(this.#inContext(cell), PICTURE_SIDE, {
      urgent: true,
      oneCell: false,
    });
    const about = { className: "pick", ariaLabel: `Pick variation ${index + 1}`, autofocus: index === 0 };
    const pick = element("button", about, picture, icon("check"));
    pick.ondblclick = () => this.#adopt(cell);
    pick.onclick = () => {
      cell.isPicked = !cell.isPicked;
      this.#mark();
    };
    const use = {
      className: "use small",
      ariaLabel: `Use variation ${index + 1}`,
      onclick: () => this.#adopt(cell),
    };
    return element("div", {}, pick, element("button", use, "Use", element("kbd", {}, index + 1)));
  }

  #mark() {
    for (const [index, button] of this.#buttons.entries()) button.ariaPressed = this.#cells[index].isPicked;
    byId("reroll").disabled = this.#picked.length === BROOD;
    byId("breed").disabled = this.#picked.length % BROOD === 0;
    byId("earlier").disabled = this.#family.broods.length < 2;
  }

  #press(event) {
    const numbered = !event.ctrlKey && !event.metaKey && !event.altKey && this.#cells[event.key - 1];
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS }[event.key];
    if (!numbered && !by) return;
    event.preventDefault();
    event.stopPropagation();
    if (numbered) this.#adopt(numbered);
    else
      this.#buttons[this.#buttons.findIndex((one) => one.parentElement.contains(event.target)) + by]?.focus();
  }

  #adopt(cell) {
    byId("variations").close();
    this.#editing.set(this.#inContext(cell));
  }
}
