// The parameter panel: the selected recipe's parameters and, for a layer, its placing.

import { catalog, generatorOf, isStack, leaves, sameRecipe, sameValue, SCRIPT_KEY } from "./catalog.js";
import { clearHint, Controls } from "./controls.js";
import { byId, element, inWords } from "./dom.js";
import { writeTile } from "./numbers.js";
import { placingParts, placingShape } from "./placing.js";
import { isBase, madeOf, nameOf, withRecipe } from "./stacks.js";
import { dropTyping } from "./typing.js";

const PRESET_SIDE = 160;

/** A recipe with every parameter at its default. A scan keeps its images, and a stack its layers. */
function plain(recipe) {
  const images = leaves(generatorOf(recipe).controls).filter(({ kind }) => kind === "image");
  const kept = ["generator", ...(isStack(recipe) ? ["layers"] : []), ...images.map(({ path }) => path)];
  return Object.fromEntries(kept.map((key) => [key, recipe[key]]));
}

export class Inspector {
  #editing;
  #thumbnails;
  #description;
  #previewSize;
  #tab = "placing";
  /** What the panel was built for. */
  #built = {};
  #controls;
  #settled = true;

  /** `previewSize()` gives the texels along the preview's longer side. */
  constructor(editing, thumbnails, description, previewSize) {
    this.#editing = editing;
    this.#thumbnails = thumbnails;
    this.#description = description;
    this.#previewSize = previewSize;
    byId("reset").onclick = () => editing.set(withRecipe(editing.recipe, editing.place, plain));
    for (const button of byId("tabs").children) {
      button.onclick = () => {
        this.#tab = button.dataset.tab;
        this.update();
      };
    }
    description.watch(() => this.update());
    editing.watch((_, settled) => {
      this.#settled = settled;
      this.update();
    });
  }

  update() {
    const { recipe, place, work, layer, selected } = this.#editing;
    const isLaid = Boolean(layer) && !isBase(recipe, place);
    const isPlacing = isLaid && this.#tab === "placing";
    const generator = generatorOf(selected);
    const subject = [work, place, generator.name, isPlacing];
    const shape = isPlacing ? placingShape(layer) : "tile" in selected && place.length > 0;
    if (generator !== this.#built.generator || !sameValue([subject, shape], this.#built.form)) {
      if (!sameValue(subject, this.#built.form?.[0])) byId("controls").parentElement.scrollTop = 0;
      this.#built = { generator, form: [subject, shape] };
      this.#build(generator, isPlacing);
    }
    byId("tabs").hidden = !isLaid;
    for (const button of byId("tabs").children) button.ariaPressed = button.dataset.tab === this.#tab;
    byId("reset").hidden = isPlacing || Boolean(generator.isAbsent);
    byId("reset").disabled = sameRecipe(selected, plain(selected));
    byId("replace").hidden = !layer;
    const idle = this.#description.idleAt(place);
    this.#controls.show(isPlacing ? layer : selected, this.#settled, isPlacing ? idle.layer : idle.source);
  }

  #build(generator, isPlacing) {
    const editing = this.#editing;
    const { layer, place, selected } = editing;
    const prefix = place.map((name) => `layers.${name}.set.`).join("");
    const focused = byId("controls").contains(document.activeElement) && document.activeElement.id;
    dropTyping();
    clearHint();
    byId("title").textContent = inWords(
      layer?.name ?? (isStack(selected) ? "whole stack" : nameOf(selected)),
    );
    byId("summary").textContent = generator.summary;
    byId("summary").hidden = Boolean(layer);

    let parts;
    if (isPlacing) {
      const change = (values, settled) => editing.changeLayer(values, settled);
      this.#controls = new Controls(catalog.layer.controls, change, prefix.replace(/set\.$/, ""));
      parts = placingParts(editing, this.#controls);
    } else {
      this.#controls = new Controls(
        generator.controls,
        (values, settled) => editing.change(values, settled),
        prefix,
      );
      parts = generator.isAbsent ? this.#keptValues(selected) : this.#parameters(generator.controls);
    }
    const looks = isPlacing
      ? []
      : Object.entries({ default: { generator: generator.name }, ...generator.presets });
    byId("presets").hidden = looks.length < 2;
    byId("presets").replaceChildren(...(looks.length < 2 ? [] : looks.map((look) => this.#preset(...look))));
    byId("controls").replaceChildren(...parts);
    // The button that added a mask gives way to that mask's control.
    if (focused) (byId(focused) ?? byId(focused.replace("add-mask:", "control:mask.")))?.focus();
  }

  #parameters(declared) {
    const controls = this.#controls;
    const { place, selected } = this.#editing;
    const ofKind = (...kinds) => declared.filter(({ kind }) => kinds.includes(kind));
    // The first seed leads the panel, even where it belongs to a group, as a twig's does to its leaf.
    const nested = leaves(declared).filter(
      ({ kind, path }) => kind === "seed" && !path.startsWith("weathering."),
    );
    const seeds = ofKind("seed").length ? ofKind("seed") : nested.slice(0, 1);
    // A layer is made on its stack's tile, so its own is shown only if it has one.
    const tiles = place.length && !("tile" in selected) ? [] : ofKind("tile");
    const features = declared.filter(({ path, unit }) => path === "feature_size" && unit === "m");
    const numbers = ofKind("number", "integer").filter((control) => !features.includes(control));
    const sections = [
      { path: "Colours", help: "Shown in sRGB, and stored as linear.", members: ofKind("color") },
      { path: "Parameters", members: [...ofKind("choice", "switch"), ...numbers] },
      { path: "Images", members: ofKind("image") },
    ].filter(({ members }) => members.length);
    const lead = [...seeds, ...tiles, ...features].map((control) => controls.row(control));
    if (tiles.length && !place.length) this.#addDensity(lead[seeds.length]);
    return [
      ...(lead.length ? [element("div", { className: "lead" }, ...lead)] : []),
      ...sections.map((section) => controls.group(section, true)),
      ...ofKind("group").map((group) => controls.group(group, isStack(selected), seeds)),
    ];
  }

  #addDensity(tileRow) {
    const density = element("p", { id: "density", className: "note" });
    tileRow.append(density);
    this.#controls.onShow(() => {
      const { tile } = this.#description;
      if (!tile) return;
      tileRow.querySelector(".entry").placeholder = writeTile(tile);
      const size = this.#previewSize();
      density.textContent = `${Math.round(size / Math.max(...tile))} texels a metre at ${size} px`;
    });
  }

  /** In place of controls, for a recipe whose generator the server lacks. */
  #keptValues({ generator, [SCRIPT_KEY]: script, ...values }) {
    const text = `This needs the script ${script ?? `of ${generator}`}. Start the studio with it, and these values are used again.`;
    const rows = Object.entries(values).map(([path, value]) =>
      element("p", {}, element("code", {}, `${path} = ${value}`)),
    );
    return [element("div", { className: "lead kept" }, element("p", {}, text), ...rows)];
  }

  #preset(name, recipe) {
    const editing = this.#editing;
    const picture = this.#thumbnails.make(recipe, PRESET_SIDE, { urgent: true });
    const onclick = () => (editing.layer ? editing.changeLayer(madeOf(recipe)) : editing.set(recipe));
    const title = inWords(name);
    const tile = element(
      "button",
      { className: "preset", title, onclick },
      picture,
      element("span", {}, title),
    );
    this.#controls.onShow((current) => (tile.ariaPressed = sameRecipe(current, recipe)));
    return tile;
  }
}
