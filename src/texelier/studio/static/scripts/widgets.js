// One widget for each kind of parameter. Each takes the declaration, `set(value, settled)`, `refuse(reason)`
// and `check(text)`, which has the server read a value. It gives its `parts` (the first is the one that the
// label names) and `show(value)`.

import { randomSeed } from "./api.js";
import { allows } from "./catalog.js";
import { fromHex, toHex } from "./color.js";
import { element, iconButton, inWords } from "./dom.js";

/** Fill a slider's track up to its knob. */
export function paintSlider(slider) {
  slider.style.setProperty("--share", (slider.value - slider.min) / (slider.max - slider.min || 1));
}

/** Report an input's value as it moves, and as settled when it is let go. */
function follow(input, read, set) {
  let isMoving = false;
  input.oninput = input.onchange = ({ type }) => {
    isMoving = type === "input";
    set(read(), !isMoving);
  };
  // `change` stays silent when a drag ends where it began.
  input.onpointerup = input.onblur = (event) => isMoving && input.onchange(event);
}

function numberEntry(control, step, set, refuse) {
  const { kind } = control;
  const [low, high] = control.limits;
  const entry = element("input", { className: "entry", inputMode: "decimal", autocomplete: "off" });
  const typed = () => (entry.value.trim() ? Number(entry.value.replace(",", ".")) : NaN);
  entry.onchange = () => {
    if (allows(control, typed())) set(typed(), true);
    else refuse(`Must be a ${kind === "number" ? "" : "whole "}number from ${low} to ${high}.`);
  };
  entry.onkeydown = (event) => {
    const stepped = typed() + { ArrowUp: step, ArrowDown: -step }[event.key] * (event.shiftKey ? 10 : 1);
    if (Number.isNaN(stepped)) return;
    event.preventDefault();
    set(Math.min(Math.max(Number(stepped.toPrecision(10)), low), high), true);
  };
  return entry;
}

function number(control, set, refuse) {
  const { kind, low, high } = control;
  const step = kind === "integer" ? 1 : Number(`1e${Math.floor(Math.log10((high - low || 1) / 50))}`);
  const slider = element("input", { type: "range", min: low, max: high, step });
  const entry = numberEntry(control, step, set, refuse);
  follow(slider, () => slider.valueAsNumber, set);
  const show = (value) => {
    slider.value = value;
    entry.value = kind === "integer" ? value : Number(value.toPrecision(4));
    paintSlider(slider);
  };
  return { parts: [slider, entry], show };
}

function seed(control, set, refuse) {
  const entry = numberEntry(control, 1, set, refuse);
  const dice = iconButton("dice", "Roll a new seed", () => set(randomSeed(), true));
  dice.className = "square dice";
  return { parts: [entry, dice], show: (value) => (entry.value = value) };
}

function color(_, set, refuse) {
  const picker = element("input", { type: "color" });
  const entry = element("input", { className: "entry", spellcheck: false, autocomplete: "off" });
  follow(picker, () => fromHex(picker.value), set);
  entry.onchange = () =>
    fromHex(entry.value) ? set(fromHex(entry.value), true) : refuse("Must be like #a04020.");
  return { parts: [picker, entry], show: (value) => (picker.value = entry.value = toHex(value)) };
}

function choice({ choices }, set) {
  const menu = element(
    "select",
    {},
    ...choices.map((value) => element("option", { value }, inWords(`${value}`))),
  );
  menu.onchange = () => set(choices[menu.selectedIndex], true);
  return { parts: [menu], show: (value) => (menu.value = value) };
}

function toggle(_, set) {
  const box = element("input", { type: "checkbox", role: "switch", onchange: () => set(box.checked, true) });
  return { parts: [box], show: (value) => (box.checked = value) };
}

function tile(_, set, refuse, check) {
  const entry = element("input", { className: "entry", placeholder: "2m or 6x1.5m", autocomplete: "off" });
  entry.onchange = () =>
    check(entry.value).then(
      (value) => set(value, true),
      (error) => refuse(error.message),
    );
  return { parts: [entry], show: (value) => (entry.value = value ?? "") };
}

export const WIDGETS = { number, integer: number, seed, color, choice, switch: toggle, tile };
