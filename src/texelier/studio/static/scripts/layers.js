// The list of a stack's layers, with the top one first, and all that is done to them there.

import { catalog, isStack, sameValue } from "./catalog.js";
import { byId } from "./dom.js";
import { RECIPE_TYPE } from "./gallery.js";
import { LayerRow } from "./layer-row.js";
import { maskPictures } from "./mask-pictures.js";
import { maskWithImage } from "./placing.js";
import {
  checkName,
  freeName,
  isBase,
  layerAt,
  parentOf,
  recipeAt,
  seeded,
  withLayer,
  withSiblings,
} from "./stacks.js";
import { takeDrops } from "./uploads.js";

const INVITATIONS = {
  add: "Choose the new layer's material in the gallery.",
  replace: "Choose this layer's material in the gallery.",
};

/** The place of every layer, in the order of the list. */
function placesIn(recipe, parent = []) {
  const layers = isStack(recipe) ? recipe.layers.toReversed() : [];
  return layers.flatMap(({ name, source }) => [[...parent, name], ...placesIn(source, [...parent, name])]);
}

export class LayerPanel {
  #editing;
  #thumbnails;
  #live;
  #list = byId("layer-list");
  /** By their places, as text. They last while their layers do, so that a click or a drag is not cut short. */
  #rows = new Map();
  #dragged;
  #masked;
  #stopper;

  constructor(editing, thumbnails, live) {
    this.#editing = editing;
    this.#thumbnails = thumbnails;
    this.#live = live;
    const pick = (purpose) => () => {
      editing.startPicking(purpose);
      if (purpose) byId("search").select();
    };
    byId("add-material").onclick = pick("add");
    byId("replace").onclick = pick("replace");
    byId("stop-picking").onclick = pick(null);
    document.addEventListener("keydown", ({ key }) => key === "Escape" && editing.picking && pick(null)());
    byId("whole").onclick = () => editing.select([]);
    byId("raise").onclick = () => this.#shift(1);
    byId("lower").onclick = () => this.#shift(-1);
    byId("duplicate").onclick = () => this.#duplicate();
    byId("remove").onclick = () => this.#remove();
    this.#list.onkeydown = (event) => this.#press(event);
    byId("layers").ondragover = (event) =>
      event.dataTransfer.types.includes(RECIPE_TYPE) && event.preventDefault();
    byId("layers").ondrop = ({ dataTransfer }) => {
      if (dataTransfer.types.includes(RECIPE_TYPE))
        editing.addLayer(JSON.parse(dataTransfer.getData(RECIPE_TYPE)));
    };
    document.addEventListener("server-back", () => this.#drawMasks());
    editing.watch((_, settled) => this.#update(settled));
  }

  #update(settled) {
    const { recipe, place, picking, maskShown } = this.#editing;
    const hadFocus = this.#list.contains(document.activeElement);
    const rows = placesIn(recipe).map((one) => this.#rows.get(`${one}`) ?? this.#row(one));
    this.#rows = new Map(rows.map((row) => [`${row.place}`, row]));
    const children = [...this.#list.children];
    const isRearranged =
      rows.length !== children.length || rows.some((row, at) => row.element !== children[at]);
    if (isRearranged) this.#list.replaceChildren(...rows.map((row) => row.element));
    for (const row of rows) {
      const isSelected = sameValue(row.place, place);
      const state = {
        isBase: isBase(recipe, row.place),
        isSelected,
        showsMask: isSelected && maskShown !== null,
      };
      row.show(layerAt(recipe, row.place), { ...state, settled });
    }
    if (isRearranged) this.#selectedRow?.element.scrollIntoView({ block: "nearest" });
    if (isRearranged && hadFocus) this.#selectedRow?.main.focus();

    const { layers, index } = this.#siblings(place);
    byId("layers").classList.toggle("single", !isStack(recipe));
    byId("whole").ariaCurrent = !place.length;
    byId("raise").disabled = index === layers.length - 1;
    byId("lower").disabled = index < 1;
    byId("duplicate").disabled = index < 0;
    byId("remove").disabled = layers.length < 2;
    byId("picking").hidden = !picking;
    byId("picking").firstElementChild.textContent = INVITATIONS[picking] ?? "";
    if (picking) document.body.dataset.picking = picking;
    else delete document.body.dataset.picking;
    if (settled) this.#drawMasks();
  }

  get #selectedRow() {
    return this.#rows.get(`${this.#editing.place}`);
  }

  #siblings(place) {
    const layers = place.length ? recipeAt(this.#editing.recipe, parentOf(place)).layers : [];
    return { layers, index: layers.findIndex(({ name }) => name === place.at(-1)) };
  }

  #row(place) {
    const editing = this.#editing;
    const row = new LayerRow(place, this.#thumbnails, {
      select: () => editing.select(place),
      toggle: () => this.#toggle(place),
      rename: () => this.#rename(row),
      showMask: () =>
        editing.showMask(row.mask.ariaPressed === "true" ? null : place.at(-1), parentOf(place)),
    });
    takeDrops(row.mask, (files) => {
      editing.select(place);
      return maskWithImage(editing, [...files.values()][0]);
    });
    this.#makeDraggable(row);
    return row;
  }

  #makeDraggable({ element, place }) {
    const isAbove = ({ clientY }) => clientY < element.getBoundingClientRect().top + element.offsetHeight / 2;
    const takesDrag = () => this.#dragged && sameValue(parentOf(this.#dragged), parentOf(place));
    element.ondragstart = ({ dataTransfer }) => {
      this.#dragged = place;
      dataTransfer.setData("application/x-texelier-layer", place.at(-1));
      dataTransfer.effectAllowed = "move";
    };
    element.ondragend = () => (this.#dragged = null);
    element.ondragleave = () => delete element.dataset.landing;
    element.ondragover = (event) => {
      if (!takesDrag()) return;
      event.preventDefault();
      element.dataset.landing = isAbove(event) ? "above" : "below";
    };
    element.ondrop = (event) => {
      if (!takesDrag()) return;
      event.preventDefault();
      element.ondragleave();
      const gap = this.#siblings(place).index + (isAbove(event) ? 1 : 0);
      this.#move(this.#dragged, gap > this.#siblings(this.#dragged).index ? gap - 1 : gap);
    };
  }

  #press(event) {
    const rows = [...this.#rows.values()];
    const at = rows.findIndex(({ element }) => element.contains(event.target));
    if (at < 0 || event.target.matches("input")) return;
    const go = (by) => () => {
      rows[at + by]?.main.focus();
      rows[at + by]?.main.click();
    };
    const action = {
      ArrowUp: event.altKey ? () => this.#shift(1) : go(-1),
      ArrowDown: event.altKey ? () => this.#shift(-1) : go(1),
      F2: () => this.#rename(rows[at]),
      Delete: () => event.repeat || this.#remove(),
      Backspace: () => event.repeat || this.#remove(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    this.#editing.select(rows[at].place);
    action();
  }

  /** Change the layers beside the one at `place`, and select the one called `name`. */
  #rearrange(place, name, change) {
    const editing = this.#editing;
    editing.attempt(() =>
      editing.set(withSiblings(editing.recipe, place, change), true, [...parentOf(place), name]),
    );
  }

  #move(place, to) {
    this.#rearrange(place, place.at(-1), (layers, from) =>
      layers
        .toSpliced(from, 1)
        .toSpliced(to, 0, layers[from])
        .map((layer, index) => (index && layer === layers[0] ? seeded(layer) : layer)),
    );
  }

  #shift(by) {
    const { place } = this.#editing;
    const { layers, index } = this.#siblings(place);
    if (index + by in layers) this.#move(place, index + by);
  }

  #toggle(place) {
    const editing = this.#editing;
    const toggled = (layer) => ({ ...layer, hidden: !layer.hidden || null });
    editing.attempt(() => editing.set(withLayer(editing.recipe, place, toggled)));
  }

  #duplicate() {
    const { place, layer } = this.#editing;
    const name = freeName(layer.name, this.#siblings(place).layers);
    const copy = seeded({ ...layer, name });
    this.#rearrange(place, name, (layers, index) => layers.toSpliced(index + 1, 0, copy));
  }

  #remove() {
    const { place } = this.#editing;
    const { layers, index } = this.#siblings(place);
    this.#rearrange(place, (layers[index - 1] ?? layers[1])?.name, () => layers.toSpliced(index, 1));
  }

  #rename(row) {
    row.askName((typed) => {
      const name = typed.normalize();
      const { layers, index } = this.#siblings(row.place);
      checkName(name, layers.toSpliced(index, 1));
      this.#rearrange(row.place, name, () => layers.with(index, { ...layers[index], name }));
    });
  }

  /** Bring the masks' thumbnails up to date, once the preview rests. */
  async #drawMasks() {
    const { recipe } = this.#editing;
    const subject = JSON.stringify([recipe, catalog.revision]);
    if (subject === this.#masked) return;
    this.#masked = subject;
    this.#stopper?.abort();
    const { signal } = (this.#stopper = new AbortController());
    for (const parent of [[], ...placesIn(recipe)].filter((place) => isStack(recipeAt(recipe, place)))) {
      await this.#live.rest();
      // The preview's bake fails for the same reason, and says so.
      const pictures = await maskPictures(recipeAt(recipe, parent), signal).catch(() => null);
      if (signal.aborted) return;
      if (!pictures) this.#masked = null;
      for (const [name, picture] of pictures ?? []) this.#rows.get(`${[...parent, name]}`).showMask(picture);
    }
  }
}
