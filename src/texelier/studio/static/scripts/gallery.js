// The searchable shelves of generators and presets.

import { catalog, sameRecipe } from "./catalog.js";
import { byId, element, inWords } from "./dom.js";
import { recipeTile, useArrowKeys } from "./tiles.js";

const plain = (text) => text.toLowerCase().replaceAll(/[_.-]/g, " ");

export class Gallery {
  #editing;
  #thumbnails;
  #entries = [];
  #shown = [];

  constructor(editing, thumbnails) {
    this.#editing = editing;
    this.#thumbnails = thumbnails;
    byId("search").oninput = byId("with-presets").onchange = () => this.#fill();
    byId("search").onkeydown = (event) => {
      if (event.key === "Enter") this.#shown[0]?.tile.click();
      if (event.key === "ArrowDown") this.#shown[0]?.tile.focus();
    };
    useArrowKeys(byId("shelves"));
    this.restock();
    editing.watch((_, settled) => settled && this.#mark());
    this.#mark()?.tile.scrollIntoView({ block: "nearest" });
  }

  /** Read the catalogue anew. */
  restock() {
    this.#entries = catalog.generators.flatMap(({ name, family, summary, presets, controls }, index) => {
      const shelf = catalog.script && index === 0 ? "Your script" : `${inWords(family)}s`;
      // Colours and choices name what a material is made of: a plank's summary need not say "wood".
      const parts = controls.flatMap(({ kind, path, choices }) => (kind === "color" ? path : choices));
      const about = plain([family, summary, ...parts].join(" "));
      return [["", { generator: name }], ...Object.entries(presets)].map(([preset, recipe]) => {
        const tile = recipeTile(this.#thumbnails, this.#editing, recipe, inWords(preset || name));
        if (preset) tile.append(element("small", {}, inWords(name)));
        tile.title = `${inWords(name)}${preset && ` (${inWords(preset)})`}: ${summary}`;
        tile.dataset.source = preset ? `${name}.${preset}` : name;
        // A preset is found by its name alone, or every search would be flooded with them.
        return { shelf, preset, recipe, tile, name: plain(`${name} ${preset}`), about: preset ? "" : about };
      });
    });
    this.#fill();
  }

  #fill() {
    const words = plain(byId("search").value).split(" ").filter(Boolean);
    const holdsAll = (text) => words.every((word) => text.includes(word));
    const withPresets = words.length || byId("with-presets").checked;
    const found = this.#entries
      .filter(({ preset, name, about }) => (withPresets || !preset) && holdsAll(`${name} ${about}`))
      .sort((a, b) => holdsAll(b.name) - holdsAll(a.name));
    const order = words.length ? ["Results"] : ["Your script", "Surfaces", "Cards", "Sprites"];
    const shelves = order
      .map((title) => [title, found.filter(({ shelf }) => words.length || shelf === title)])
      .filter(([, entries]) => entries.length);

    this.#shown = shelves.flatMap(([, entries]) => entries);
    byId("found").textContent =
      `${found.length} ${withPresets ? "material" : "generator"}${found.length === 1 ? "" : "s"}`;
    byId("shelves").replaceChildren(
      ...shelves.map(([title, entries]) =>
        element(
          "section",
          {},
          element("h2", {}, title),
          element("div", {}, ...entries.map(({ tile }) => tile)),
        ),
      ),
    );
    if (!found.length)
      byId("shelves").append(element("p", { className: "empty" }, "Nothing matches that search."));
    this.#mark();
  }

  #mark() {
    const { recipe } = this.#editing;
    const kin = this.#shown.filter((entry) => entry.recipe.generator === recipe.generator);
    const current =
      kin.find((entry) => sameRecipe(entry.recipe, recipe)) ?? kin.find((entry) => !entry.preset);
    for (const entry of this.#shown) {
      entry.tile.ariaPressed = entry === current;
      entry.tile.tabIndex = entry === (current ?? this.#shown[0]) ? 0 : -1;
    }
    return current;
  }
}
