// Keyboard shortcuts. Each stands for a button on the page, and this table also fills their list.

import { byId, element } from "./dom.js";

const SHORTCUTS = [
  ["Undo", "#undo", "Ctrl+Z"],
  ["Redo", "#redo", "Ctrl+Shift+Z", "Ctrl+Y"],
  ["Search the gallery", "#search", "/"],
  ["Roll a new seed", ".dice", "R"],
  ["Mutate", "#mutate", "M"],
  ["Variations", "#vary", "V"],
  ["Sphere", "[data-shape=sphere]", "1"],
  ["Cube", "[data-shape=cube]", "2"],
  ["Plane", "[data-shape=plane]", "3"],
  ["Reset the view", "#reframe", "F"],
  ["Open a recipe", "#open", "Ctrl+O"],
  ["Save the recipe", "#save-toml", "Ctrl+S"],
  ["Download the maps", "#download", "D"],
  ["This list", "#help", "?"],
];

function chordOf({ key = "", ctrlKey, metaKey, shiftKey }) {
  return `${ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}` : ""}${key.toUpperCase()}`;
}

export function setUpShortcuts() {
  const list = byId("shortcuts").querySelector("dl");
  for (const [action, , chord] of SHORTCUTS) {
    list.append(
      element("dt", {}, action),
      element("dd", {}, ...chord.split("+").map((key) => element("kbd", {}, key))),
    );
  }
  byId("help").onclick = () => byId("shortcuts").showModal();

  document.addEventListener("keydown", (event) => {
    const chord = chordOf(event);
    const selector = SHORTCUTS.find(([, , ...chords]) => chords.includes(chord))?.[1];
    // Plain keys belong to any field that is being typed in, and undo belongs to the search box too.
    const fields = chord.startsWith("Ctrl+") ? /[ZY]$/.test(chord) && "#search" : ".entry, #search, select";
    const isTyping = fields && event.target.matches(fields);
    if (!selector || isTyping || event.altKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    const target = document.querySelector(selector);
    if (target?.matches("input")) target.select();
    else target?.click();
  });
}
