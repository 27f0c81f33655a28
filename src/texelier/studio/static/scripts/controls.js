// Rows and groups of controls for one table of values, built from declarations alone.

import { leaves, sameValue } from "./catalog.js";
import { byId, element, icon, iconButton, inWords } from "./dom.js";
import { inUnits, WIDGETS } from "./widgets.js";

const FIRST_AMOUNT = 0.6;
/** By path: whether a group was left open, and the amount that a switch took away. */
const [opened, lastAmounts] = [new Map(), new Map()];

export function labelOf({ path, kind, label }) {
  if (label) return label;
  const name = path.split(".").pop();
  const short = kind === "color" ? name.replace(/^color_|_color$/, "") : name;
  return inWords(short)
    .replace(/\b(c)olor\b/i, "$1olour")
    .replace(/\bior\b/i, "IOR")
    .replace(/ [a-z]$/, (letter) => letter.toUpperCase());
}

function rangeOf(control) {
  const { kind, low, high, limits } = control;
  if (kind !== "number" && kind !== "integer") return "";
  const [usual, typed] = [[low, high], limits].map((ends) =>
    ends.map((end) => inUnits(control, end)).join(" to "),
  );
  return usual === typed ? usual : `${usual}, or typed ${typed}`;
}

export function clearHint() {
  byId("hint").replaceChildren(
    element("p", { className: "muted" }, "Point at a parameter to see what it does."),
  );
}

export class Controls {
  #change;
  #prefix;
  #labels;
  #updates = [];
  #idle = {};

  /** `change(values, settled)` edits the table. `prefix` starts its paths, as `--set` takes them. */
  constructor(declared, change, prefix) {
    this.#labels = new Map(leaves(declared).map((control) => [control.path, labelOf(control)]));
    this.#change = change;
    this.#prefix = prefix;
  }

  /** Call `update(table, settled)` at each `show`. */
  onShow(update) {
    this.#updates.push(update);
  }

  /** `idle` says by path why a control has no effect. */
  show(table, settled, idle) {
    this.#idle = idle;
    for (const update of this.#updates) update(table, settled);
  }

  /** A part of the panel that folds. `extras` go in its heading. */
  section({ path, help, label }, children, { startsOpen = true, extras = [] } = {}) {
    const title = element("span", {}, labelOf({ path, label }));
    const summary = element("summary", { title: help ?? "" }, icon("down"), title, ...extras);
    const open = opened.get(path) ?? startsOpen;
    const details = element(
      "details",
      { open, dataset: { group: path } },
      summary,
      element("div", {}, ...children),
    );
    details.ontoggle = () => opened.set(path, details.open);
    return details;
  }

  /** A section of the rows of a group's members, but for those `placed` elsewhere. */
  group(group, startsOpen, placed = []) {
    const rows = group.members
      .filter((member) => !placed.includes(member))
      .map((member) => (member.members ? this.group(member, false, placed) : this.row(member)));
    const details = this.section(group, rows, { startsOpen });
    const summary = details.firstChild;
    summary.append(this.#resetButton(labelOf(group), leaves(group.members), summary));
    const amount = group.members.find(({ path }) => /(^|\.)weathering\.\w+\.amount$/.test(path));
    if (amount) summary.append(this.#switch(labelOf(group), amount, details));
    if (group.kind) summary.onpointerenter = summary.onfocus = () => this.#hint(group);
    return details;
  }

  /** With `remove`, a button that calls it takes the place of the reset button. */
  row(control, remove) {
    const { path, kind, help } = control;
    const label = labelOf(control);
    const complaint = element("p", { className: "complaint", role: "alert" });
    const reason = element("p", { className: "reason" });
    const refuse = (text) => {
      complaint.textContent = text;
      if (text) complaint.scrollIntoView({ block: "nearest" });
    };
    const { parts, show } = WIDGETS[kind](
      control,
      (value, settled) => this.#change({ [path]: value }, settled),
      refuse,
    );

    const description = element("span", { id: `help:${path}`, hidden: true }, help);
    [parts[0].id, reason.id] = [`control:${path}`, `reason:${path}`];
    for (const part of parts.slice(1)) part.ariaLabel ??= `${label} value`;
    for (const part of parts) part.setAttribute("aria-describedby", `${description.id} ${reason.id}`);
    const button = remove
      ? iconButton("trash", `Remove ${label}`, remove)
      : this.#resetButton(label, [control], parts[0]);
    if (remove) button.classList.add("revert", "remove");
    const row = element(
      "div",
      { className: `control ${kind === "tile" ? "size" : kind}`, dataset: { path } },
      element("label", { htmlFor: parts[0].id, title: help }, label),
      ...[...parts, button, complaint, reason, description],
    );
    row.onpointerenter = () => this.#hint(control);
    row.addEventListener("focusin", row.onpointerenter);
    this.onShow((table, settled) => {
      show(table[path] ?? control.default, settled);
      reason.textContent = this.#whyIdle(path);
      row.classList.toggle("idle", Boolean(reason.textContent));
      // A run of rows with one reason gives it once.
      reason.hidden =
        row.previousElementSibling?.querySelector(":scope > .reason")?.textContent === reason.textContent;
    });
    return row;
  }

  /** The server's reason, with labels in place of paths. */
  #whyIdle(path) {
    const why = this.#idle[path]?.replace(/(?<=unless )[\w.]+/, (other) => this.#labels.get(other) ?? other);
    return why ? inWords(why.replace(/is true$/, "is on").replace(/is false$/, "is off")) : "";
  }

  #hint(control) {
    const why = this.#whyIdle(control.path);
    const path = element("code", {}, this.#prefix + control.path);
    const details = element("small", {}, path, element("span", {}, rangeOf(control)));
    byId("hint").replaceChildren(element("p", {}, control.help, why && ` ${why}.`), details);
  }

  /** A button that puts `controls` back to their defaults. It shows only while there is something to reset. */
  #resetButton(label, controls, thenFocus) {
    const button = iconButton("reset", `Reset ${label}`, (event) => {
      event.preventDefault();
      thenFocus.focus();
      this.#change(Object.fromEntries(controls.map((control) => [control.path, control.default])));
    });
    button.classList.add("revert");
    // A layer's seeds have no default to go back to.
    const resettable = controls.filter((control) => control.kind !== "seed" || control.default !== null);
    const isChanged = (table, { path, default: usual }) => !sameValue(table[path] ?? usual, usual);
    this.onShow((table) => (button.hidden = !resettable.some((control) => isChanged(table, control))));
    return button;
  }

  /** Turns a weathering layer off and on by its amount, which it remembers. */
  #switch(label, { path, default: usual }, details) {
    const box = element("input", { type: "checkbox", role: "switch", ariaLabel: label });
    box.onchange = () => {
      details.open = box.checked;
      this.#change({ [path]: box.checked ? (lastAmounts.get(this.#prefix + path) ?? FIRST_AMOUNT) : 0 });
    };
    this.onShow((table, settled) => {
      const amount = table[path] ?? usual;
      box.checked = amount > 0;
      if (settled && amount > 0) lastAmounts.set(this.#prefix + path, amount);
    });
    return box;
  }
}
