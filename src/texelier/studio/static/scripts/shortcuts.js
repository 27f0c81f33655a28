// Keyboard shortcuts. Each stands for a button on the page, and this table also fills their list.

import { byId, element } from "./dom.js";
import { commitTyping, dropTyping } from "./typing.js";

const SHORTCUTS = [
  ["Undo", "#undo", "Ctrl+Z"],
  ["Redo", "#redo", "Ctrl+Shift+Z", "Ctrl+Y"],
  ["Search the gallery", "#search", "/"],
  ["Roll a new seed", ".dice", "R"],
  ["Mutate", "#mutate", "M"],
  ["Variations", "#vary", "V"],
  ["Add a layer from the gallery", "#add-material", "A"],
  ["Duplicate the layer", "#duplicate", "Ctrl+D"],
  ["Hide or show the layer", ".selected > .eye", "E"],
  ["Sphere", "[data-shape=sphere]", "1"],
  ["Cube", "[data-shape=cube]", "2"],
  ["Plane", "[data-shape=plane]", "3"],
  ["Your model", "[data-shape=model]", "4"],
  ["A figure for scale", "#figure", "H"],
  ["Reset the view", "#reframe", "F"],
  ["Open a file", "#open", "Ctrl+O"],
  ["Save the recipe", "#save", "Ctrl+S"],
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
    const isHistory = selector === "#undo" || selector === "#redo";
    // Plain keys belong to any field that is being typed in, and undo belongs to the search box too.
    const fields = chord.startsWith("Ctrl+") ? isHistory && "#search" : ".entry, #search";
    const isTyping = fields && event.target.matches(fields);
    if (!selector || isTyping || event.altKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (selector === "#undo" && dropTyping()) return;
    if (!isHistory && (event.repeat || !commitTyping())) return;
    const target = document.querySelector(selector);
    if (target?.matches("input")) target.select();
    else target?.click();
  });
}
