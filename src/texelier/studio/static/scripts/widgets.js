// One widget for each kind of parameter. Each takes the declaration, `set(value, settled)` and
// `refuse(reason)`. It gives its `parts` (the first is the one that the label names) and `show(value, settled)`.

import { randomSeed, urlOf } from "./api.js";
import { allows } from "./catalog.js";
import { fromHex, toHex } from "./color.js";
import { element, icon, iconButton, inWords } from "./dom.js";
import { reporting } from "./notices.js";
import { readLength, readNumber, readTile, rounded, unitFor, writeLength } from "./numbers.js";
import { imageName } from "./stacks.js";
import { textField } from "./typing.js";
import { byPath, chooseFiles, IMAGE_FILES, reportLate, takeDrops, uploadImage } from "./uploads.js";

/** Fill a slider's track up to its knob. */
export function paintSlider(slider) {
  slider.style.setProperty("--share", (slider.value - slider.min) / (slider.max - slider.min || 1));
}

/** Call `report(settled)` as an input moves, and when it is let go. */
function follow(input, report) {
  let isMoving = false;
  input.oninput = input.onchange = ({ type }) => {
    isMoving = type === "input";
    report(!isMoving);
  };
  // `change` stays silent when a drag ends where it began.
  input.onpointerup = input.onblur = (event) => isMoving && input.onchange(event);
}

const unitSign = ({ unit, path }) => (path === "decal.angle" ? "°" : unit && ` ${unit}`);

/** A number with its unit. */
export function inUnits(control, value) {
  if (control.unit === "m") return writeLength(value, unitFor(value || control.high));
  return `${control.kind === "number" ? rounded(value, 4) : value}${unitSign(control)}`;
}

function numberEntry(control, step, set, refuse) {
  const { kind, unit, high, limits } = control;
  const [least, most] = limits;
  let current;
  const read = (text) =>
    unit === "m"
      ? readLength(text, unitFor(current || high))
      : readNumber(text.replace(unitSign(control).trim(), "").trim(), kind !== "number");
  const take = (text) => {
    if (!text && control.default === null) return set(null, true);
    if (allows(control, read(text))) return set(read(text), true);
    const what = unit === "m" ? "length" : kind === "number" ? "number" : "whole number";
    throw new Error(`Must be a ${what} from ${inUnits(control, least)} to ${inUnits(control, most)}.`);
  };
  const field = textField({ inputMode: unit ? "text" : "decimal", placeholder: "Auto" }, take, refuse);
  field.input.onkeydown = (event) => {
    const from = field.input.value ? read(field.input.value.trim()) : (control.start ?? control.low);
    const stepped = from + { ArrowUp: step, ArrowDown: -step }[event.key] * (event.shiftKey ? 10 : 1);
    if (Number.isNaN(stepped)) return;
    event.preventDefault();
    field.drop();
    set(Math.min(Math.max(rounded(stepped, 10), least), most), true);
  };
  const show = (value) => {
    current = value;
    field.show(value === null ? "" : inUnits(control, value));
  };
  return { input: field.input, show };
}

function number(control, set, refuse) {
  const { kind, low, high } = control;
  const step = kind === "integer" ? 1 : Number(`1e${Math.floor(Math.log10((high - low || 1) / 50))}`);
  const slider = element("input", { type: "range", min: low, max: high, step });
  const entry = numberEntry(control, step, set, refuse);
  follow(slider, (settled) => set(slider.valueAsNumber, settled));
  const show = (value) => {
    slider.value = value ?? control.start ?? low;
    slider.classList.toggle("beyond", value !== null && (value < low || value > high));
    entry.show(value);
    slider.ariaValueText = entry.input.value;
    paintSlider(slider);
  };
  return { parts: [slider, entry.input], show };
}

function seed(control, set, refuse) {
  const { input, show } = numberEntry(control, 1, set, refuse);
  const dice = iconButton("dice", "Roll a new seed", () => set(randomSeed(), true));
  dice.className = "square dice";
  return { parts: [input, dice], show };
}

function color(_, set, refuse) {
  const picker = element("input", { type: "color" });
  let before;
  // Hex is coarser than a recipe's colour, and a cancelled picker only goes back to the hex that it began on.
  const choose = (chosen, settled) =>
    toHex(chosen) === toHex(before) ? set(before, true) : set(chosen, settled);
  const take = (text) => {
    if (!fromHex(text)) throw new Error("Must be like #a04020.");
    choose(fromHex(text), true);
  };
  const field = textField({}, take, refuse);
  follow(picker, (settled) => choose(fromHex(picker.value), settled));
  const show = (value, settled) => {
    if (settled) before = value;
    field.show((picker.value = toHex(value)));
  };
  return { parts: [picker, field.input], show };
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

function tile(_, set, refuse) {
  const take = (text) => set(/^(none)?$/i.test(text) ? null : readTile(text), true);
  const field = textField({ placeholder: "2m or 6x1.5m" }, take, refuse);
  return {
    parts: [field.input],
    show: (value) => field.show(value?.replace("x", " × ").replace(/m$/, " m") ?? ""),
  };
}

function image(_, set, refuse) {
  const name = element("span");
  const button = element("button", { className: "file" });
  let shown;
  const take = async ([file]) => {
    if (!file) return;
    try {
      const uploaded = await uploadImage(file);
      // By now the panel may be another layer's.
      if (button.isConnected) set(uploaded.file, true);
      else reportLate(file.name, byPath([file]));
    } catch (error) {
      if (!button.isConnected) throw error;
      refuse(error.message);
    }
  };
  button.onclick = reporting(async () => take(await chooseFiles({ accept: IMAGE_FILES })));
  takeDrops(button, (files) => take([...files.values()]));
  const show = (value) => {
    refuse("");
    if (value === shown) return;
    shown = value;
    button.title = name.textContent = value ? imageName(value) : "Choose or drop…";
    const src = urlOf(`thumbnail?file=${encodeURIComponent(value)}`);
    button.replaceChildren(value ? element("img", { src, alt: "" }) : icon("image"), name);
  };
  return { parts: [button], show };
}

export const WIDGETS = { number, integer: number, seed, color, choice, switch: toggle, tile, image };
