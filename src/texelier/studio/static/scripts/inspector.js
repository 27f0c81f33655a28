// The parameter panel, built from a generator's declarations alone.

import { ask } from "./api.js";
import { generatorOf, leaves, sameRecipe } from "./catalog.js";
import { byId, element, icon, iconButton, inWords } from "./dom.js";
import { recipeTile } from "./tiles.js";
import { WIDGETS } from "./widgets.js";

function labelOf({ path, kind, label }) {
  if (label) return label;
  const name = path.split(".").pop();
  const short = kind === "color" ? name.replace(/^color_|_color$/, "") : name;
  return inWords(short)
    .replace(/^Color$/, "Colour")
    .replace(/ [a-z]$/, (letter) => letter.toUpperCase());
}

function showHint(control) {
  const { path, help, kind, low, high } = control;
  const range = kind === "number" || kind === "integer" ? `${low} to ${high}` : "";
  const details = element("small", {}, element("code", {}, path), element("span", {}, range));
  byId("hint").replaceChildren(element("p", {}, help), details);
}

export class Inspector {
  #editing;
  #thumbnails;
  #generator;
  /** Functions that bring a part of the panel up to date with a recipe. */
  #updates = [];
  #leading;
  #opened = new Map();

  constructor(editing, thumbnails) {
    this.#editing = editing;
    this.#thumbnails = thumbnails;
    byId("reset").onclick = () => editing.set({ generator: editing.recipe.generator });
    editing.watch((recipe) => {
      if (generatorOf(recipe) !== this.#generator) this.#build(generatorOf(recipe));
      byId("reset").disabled = Object.keys(recipe).length === 1;
      for (const update of this.#updates) update(recipe);
    });
  }

  #build(generator) {
    const { name, summary, presets, controls } = generator;
    if (name !== this.#generator?.name) byId("controls").parentElement.scrollTop = 0;
    this.#generator = generator;
    this.#updates = [];
    document.title = `${inWords(name)} · Texelier Studio`;
    byId("title").textContent = inWords(name);
    byId("summary").textContent = summary;
    byId("hint").replaceChildren(
      element("p", { className: "muted" }, "Point at a parameter to see what it does."),
    );

    const looks = Object.entries({ default: { generator: name }, ...presets });
    byId("presets").hidden = looks.length === 1;
    byId("presets").replaceChildren(...looks.map(([preset, recipe]) => this.#preset(preset, recipe)));

    const ofKind = (...kinds) => controls.filter(({ kind }) => kinds.includes(kind));
    const sections = [
      { path: "Colours", help: "Shown in sRGB, and stored as linear.", members: ofKind("color") },
      {
        path: "Parameters",
        members: [...ofKind("choice", "switch"), ...ofKind("number", "integer"), ...ofKind("tile")],
      },
    ].filter(({ members }) => members.length);
    // The first seed leads the panel, even where it belongs to a group, as a twig's does to its leaf.
    const nested = leaves(controls).filter(
      ({ kind, path }) => kind === "seed" && !path.startsWith("weathering."),
    );
    this.#leading = ofKind("seed").length ? ofKind("seed") : nested.slice(0, 1);
    byId("controls").replaceChildren(
      ...this.#leading.map((control) => this.#row(control)),
      ...sections.map((section) => this.#group(section, true)),
      ...ofKind("group").map((group) => this.#group(group, false)),
    );
  }

  #preset(name, recipe) {
    const tile = recipeTile(this.#thumbnails, this.#editing, recipe, inWords(name), { urgent: true });
    tile.title = inWords(name);
    this.#updates.push((current) => (tile.ariaPressed = sameRecipe(current, recipe)));
    return tile;
  }

  /** A button that puts `controls` back to their defaults. It shows only while there is something to reset. */
  #resetButton(label, controls, thenFocus) {
    const button = iconButton("reset", `Reset ${label}`, (event) => {
      event.preventDefault();
      thenFocus.focus();
      this.#editing.change(Object.fromEntries(controls.map((control) => [control.path, control.default])));
    });
    button.classList.add("revert");
    this.#updates.push((recipe) => (button.hidden = !controls.some(({ path }) => path in recipe)));
    return button;
  }

  #group(group, startsOpen) {
    const { path, members, help } = group;
    const summary = element(
      "summary",
      { title: help ?? "" },
      icon("down"),
      element("span", {}, labelOf(group)),
    );
    summary.append(this.#resetButton(labelOf(group), leaves(members), summary));
    if (group.kind) summary.onpointerenter = summary.onfocus = () => showHint(group);
    const rows = members
      .filter((member) => !this.#leading.includes(member))
      .map((member) => (member.members ? this.#group(member, false) : this.#row(member)));
    const details = element(
      "details",
      { open: this.#opened.get(path) ?? startsOpen },
      summary,
      element("div", {}, ...rows),
    );
    details.ontoggle = () => this.#opened.set(path, details.open);
    return details;
  }

  #row(control) {
    const { path, kind, help } = control;
    const label = labelOf(control);
    const complaint = element("p", { className: "complaint", role: "alert" });
    const set = (value, settled) => this.#editing.change({ [path]: value }, settled);
    const refuse = (reason) => (complaint.textContent = reason);
    const check = async (text) =>
      (await ask("check", { recipe: { ...this.#editing.recipe, [path]: text } }))[path] ?? control.default;
    const { parts, show } = WIDGETS[kind](control, set, refuse, check);

    const description = element("span", { id: `help:${path}`, hidden: true }, help);
    parts[0].id = `control:${path}`;
    for (const part of parts.slice(1)) part.ariaLabel ??= `${label} value`;
    for (const part of parts) part.setAttribute("aria-describedby", description.id);
    const row = element(
      "div",
      { className: `control ${kind}`, dataset: { path } },
      element("label", { htmlFor: parts[0].id, title: help }, label),
      ...[...parts, this.#resetButton(label, [control], parts[0]), complaint, description],
    );
    row.onpointerenter = () => showHint(control);
    row.addEventListener("focusin", row.onpointerenter);
    this.#updates.push((recipe) => {
      show(recipe[path] ?? control.default);
      complaint.textContent = "";
    });
    return row;
  }
}
