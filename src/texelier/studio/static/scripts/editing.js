// The recipe being edited, and what is selected in it.

import { isStack, sameRecipe, tidied } from "./catalog.js";
import { showLeftOut, showProblem, showWarnings } from "./notices.js";
import * as stacks from "./stacks.js";
import { Steps } from "./steps.js";
import { commitTyping, dropTyping } from "./typing.js";

export class Editing {
  #steps = new Steps();
  #listeners = [];
  #settled = true;
  #showsMask = false;

  recipe;
  /** The selected layer's place, which is empty for the whole recipe. */
  place = [];
  /** What the gallery's next material is for: "add", "replace", or null to open it. */
  picking = null;
  /** The whole recipe's width and height in metres, as the server last gave them. */
  tile = null;

  /** Stays the same through all the edits of one material. */
  get work() {
    return this.#steps.current.work;
  }

  /** The last settled recipe, with any values that its script no longer takes. */
  get kept() {
    return this.#steps.current.recipe;
  }

  /** Call `listener(recipe, settled)` now and at each change. `settled` is false while a control is held. */
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.recipe, true);
  }

  /** Start on another material. */
  open(recipe, work = crypto.randomUUID()) {
    showWarnings();
    this.#steps.add({ recipe: tidied(recipe), work, place: [] });
    this.#resume([]);
  }

  /** Go back to the nearest step that passes `test`, and say whether there is one. */
  seek(test) {
    const isFound = this.#steps.seek(test);
    if (isFound) this.#resume(this.#steps.current.place);
    return isFound;
  }

  /** Change this material. That becomes a step to undo once it is `settled`. */
  set(recipe, settled = true, place = this.place) {
    const tidy = tidied(recipe);
    if (settled && !sameRecipe(tidy, tidied(this.kept)))
      this.#steps.add({ recipe: tidy, work: this.work, place });
    showProblem("action");
    this.#show(tidy, settled, place);
  }

  /** Set values of the selected recipe. */
  change(values, settled = true) {
    const changed = stacks.withRecipe(this.recipe, this.place, (recipe) => ({ ...recipe, ...values }));
    this.set(changed, settled);
  }

  /** Set values of the selected layer's placing. */
  changeLayer(values, settled = true) {
    const changed = stacks.withLayer(this.recipe, this.place, (layer) => ({ ...layer, ...values }));
    this.set(changed, settled);
  }

  /** Gives `reply`, or undefined if by then `read()` gives something else, so that it has come too late. */
  async inTime(reply, read = () => this.recipe) {
    const before = read();
    const value = await reply;
    return sameRecipe(before, read()) ? value : undefined;
  }

  /** -1 undoes, and 1 redoes. */
  canStep(way) {
    return this.#steps.canMove(way);
  }

  step(way) {
    if ((dropTyping() && way < 0) || !this.canStep(way)) return;
    const undone = this.#steps.current;
    this.#steps.move(way);
    // The layer that changes is shown, if it is there.
    const places = [way < 0 ? undone.place : this.#steps.current.place, this.#steps.current.place];
    this.#resume(places.find((place) => stacks.recipeAt(this.kept, place)));
  }

  /** Fit the recipe to a catalogue that has changed. */
  refit() {
    commitTyping();
    this.#resume(this.place);
  }

  get layer() {
    return stacks.layerAt(this.recipe, this.place);
  }

  /** The selected layer's source, or the whole recipe. */
  get selected() {
    return stacks.recipeAt(this.recipe, this.place);
  }

  select(place) {
    this.#show(this.recipe, this.#settled, place);
  }

  /** Lay `source` over the selected layer, or over all. `way` is one of the `WAYS`. */
  addLayer(source, name = stacks.nameOf(source), way = undefined) {
    this.picking = null;
    this.attempt(() => {
      const stack = isStack(this.recipe) ? this.recipe : stacks.asStack(this.recipe);
      const under = this.place.length ? this.place : [stack.layers.at(-1).name];
      const parent = stacks.parentOf(under);
      const layer = stacks.newLayer(
        source,
        stacks.freeName(name, stacks.recipeAt(stack, parent).layers),
        way,
        this.tile,
      );
      const added = stacks.withSiblings(stack, under, (layers, index) =>
        layers.toSpliced(index + 1, 0, layer),
      );
      this.set(added, true, [...parent, layer.name]);
    });
  }

  /** Do what may be refused, and show why if it is. */
  attempt(action) {
    try {
      action();
    } catch (error) {
      showProblem("action", error.message);
      this.select(this.place);
    }
  }

  startPicking(purpose) {
    this.picking = purpose;
    this.select(this.place);
  }

  /** Take a material from the gallery. */
  pick(recipe) {
    const purpose = this.picking;
    this.picking = null;
    if (purpose === "add") this.addLayer(recipe);
    else if (purpose === "replace" && this.layer) this.attempt(() => this.#replaceSource(recipe));
    else if (sameRecipe(recipe, this.recipe)) this.select([]);
    else this.open(recipe);
  }

  /** The name of the layer whose mask is seen alone, or null. It follows the selection. */
  get maskShown() {
    return this.#showsMask ? this.place.at(-1) : null;
  }

  showMask(name, parent = []) {
    this.#showsMask = name !== null;
    this.select(name === null ? this.place : [...parent, name]);
  }

  /** The recipe for the preview: the whole, or the inner stack that has the mask to be seen. */
  get previewed() {
    return this.#showsMask ? stacks.recipeAt(this.recipe, stacks.parentOf(this.place)) : this.recipe;
  }

  get decal() {
    const { layer } = this;
    if (!this.#isLaid || stacks.wayOf(layer) !== "decal") return null;
    const [u, v, size, angle] = ["at.u", "at.v", "size", "angle"].map((key) => layer[`decal.${key}`]);
    return { u, v, size, angle };
  }

  moveDecal(moved, settled) {
    const { u, v, size, angle } = { ...this.decal, ...moved };
    this.changeLayer({ "decal.at.u": u, "decal.at.v": v, "decal.size": size, "decal.angle": angle }, settled);
  }

  /** Whether the selection is a layer that is seen on another. */
  get #isLaid() {
    return Boolean(this.layer) && !this.layer.hidden && !stacks.isBase(this.recipe, this.place);
  }

  /** A layer that was called after its material is called after the new one. */
  #replaceSource(source) {
    const { recipe, place, layer } = this;
    const parent = stacks.parentOf(place);
    const others = stacks.recipeAt(recipe, parent).layers.filter((other) => other !== layer);
    const isOwnName = layer.name.replace(/ \d+$/, "") !== stacks.nameOf(layer.source);
    const name = isOwnName ? layer.name : stacks.freeName(stacks.nameOf(source), others);
    const replaced = stacks.withLayer(recipe, place, () => ({ ...layer, ...stacks.madeOf(source), name }));
    this.set(replaced, true, [...parent, name]);
  }

  #resume(place) {
    dropTyping();
    const misfits = [];
    const recipe = tidied(this.kept, (misfit) => misfits.push(misfit));
    showLeftOut(misfits);
    showProblem("action");
    this.#show(recipe, true, place);
  }

  #show(recipe, settled, place) {
    this.recipe = recipe;
    this.#settled = settled;
    this.place = place && stacks.recipeAt(recipe, place) ? place : [];
    this.#showsMask &&= this.#isLaid;
    for (const listener of this.#listeners) listener(recipe, settled);
  }
}
