// The searchable shelves of generators and presets.

import { request } from "./api.js";
import { catalog, sameRecipe } from "./catalog.js";
import { byId, element, icon, inWords } from "./dom.js";
import { useArrowKeys } from "./tiles.js";

const SHELVES = ["Your script", "Surfaces", "Cards", "Sprites"];
const THUMBNAIL_SIDE = 160;
export const RECIPE_TYPE = "application/x-texelier-recipe";

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export class Gallery {
  #editing;
  #thumbnails;
  /** By `brick` or `brick.old`. An entry gets its `cell` and `tile` when it is first shown. */
  #entries;
  #shown = [];
  #filling;
  #search;

  constructor(editing, thumbnails) {
    this.#editing = editing;
    this.#thumbnails = thumbnails;
    byId("search").oninput = byId("with-presets").onchange = () => {
      this.#filling = this.#fill().then(() => byId("shelves").scrollTo(0, 0));
    };
    byId("search").onkeydown = async ({ key, shiftKey }) => {
      if (key !== "Enter" && key !== "ArrowDown") return;
      await this.#filling;
      const [first] = this.#shown;
      if (key === "ArrowDown") first?.tile.focus();
      else if (first) this.#choose(first, shiftKey);
    };
    useArrowKeys(byId("shelves"), ".tile");
    document.addEventListener("server-back", () => (this.#filling = this.#fill()));
    this.restock();
    editing.watch((_, settled) => settled && this.#mark());
    this.#mark()?.tile.scrollIntoView({ block: "nearest" });
  }

  /** Read the catalogue anew. */
  restock() {
    const entries = catalog.generators.flatMap((generator) => {
      const { name, family, script, presets } = generator;
      const shelf = script ? SHELVES[0] : `${inWords(family)}s`;
      return [["", { generator: name }], ...Object.entries(presets)].map(([preset, recipe]) => {
        return { source: preset ? `${name}.${preset}` : name, generator, shelf, preset, recipe };
      });
    });
    this.#entries = new Map(entries.map((entry) => [entry.source, entry]));
    this.#filling = this.#fill();
  }

  #choose({ recipe }, asLayer) {
    if (asLayer) this.#editing.addLayer(recipe);
    else this.#editing.pick(recipe);
  }

  #cell(entry) {
    if (entry.cell) return entry.cell;
    const { source, generator, preset, recipe } = entry;
    const name = inWords(generator.name) + (preset && ` (${inWords(preset)})`);
    entry.tile = element(
      "button",
      {
        className: "tile",
        title: `${name}: ${generator.summary}`,
        dataset: { source },
        draggable: true,
        onclick: ({ shiftKey }) => this.#choose(entry, shiftKey),
        ondragstart: ({ dataTransfer }) => dataTransfer.setData(RECIPE_TYPE, JSON.stringify(recipe)),
      },
      this.#thumbnails.make(recipe, THUMBNAIL_SIDE),
      element("span", {}, inWords(preset || generator.name)),
      preset && element("small", {}, inWords(generator.name)),
    );
    // The keyboard has Shift+Enter, so this is no stop for Tab.
    const labels = {
      ariaLabel: `Add ${name} as a layer`,
      title: "Add as a layer (Shift+click)",
      tabIndex: -1,
    };
    const add = element(
      "button",
      { className: "add", ...labels, onclick: () => this.#choose(entry, true) },
      icon("plus"),
    );
    return (entry.cell = element("div", { className: "cell" }, entry.tile, add));
  }

  /** Only the newest search is shown. */
  async #fill() {
    this.#search?.abort();
    const { signal } = (this.#search = new AbortController());
    const text = byId("search").value.trim();
    if (!text) return this.#browse();
    try {
      const { results } = await (await request(`search?q=${encodeURIComponent(text)}`, { signal })).json();
      const found = results.flatMap((source) => this.#entries.get(source) ?? []);
      if (!signal.aborted) this.#show([["Results", found]], "material", "Nothing matches that search.");
    } catch (error) {
      if (!signal.aborted) this.#show([], "material", error.message);
    }
  }

  #browse() {
    const withPresets = byId("with-presets").checked;
    const all = [...this.#entries.values()].filter(({ preset }) => withPresets || !preset);
    const shelves = SHELVES.map((title) => [title, all.filter(({ shelf }) => shelf === title)]);
    this.#show(shelves, withPresets ? "material" : "generator");
  }

  #show(shelves, noun, whyEmpty) {
    const sections = shelves
      .filter(([, entries]) => entries.length)
      .map(([title, entries]) => {
        const grid = element("div", {}, ...entries.map((entry) => this.#cell(entry)));
        return element("section", {}, element("h2", {}, title), grid);
      });
    this.#shown = shelves.flatMap(([, entries]) => entries);
    byId("found").textContent = counted(this.#shown.length, noun);
    byId("shelves").replaceChildren(
      ...(sections.length ? sections : [element("p", { className: "empty" }, whyEmpty)]),
    );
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
