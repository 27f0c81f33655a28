// The controls that say how a layer lies, where, and what it changes.

import { catalog, leaves } from "./catalog.js";
import { labelOf } from "./controls.js";
import { element, hangMenu, icon, inWords } from "./dom.js";
import { reporting } from "./notices.js";
import { laidAs, masksOf, startsOf, wayOf, WAYS, withLayer } from "./stacks.js";
import { byPath, chooseFiles, IMAGE_FILES, reportLate, uploadImage } from "./uploads.js";

const ABOUT_WAYS = {
  coat: "Follows what is under it, like paint or plaster",
  fill: "Settles to a level, like water or sand",
  scatter: "Many copies, like leaves",
  decal: "One copy, which can be dragged in a flat view",
};
const LABELS = {
  "decal.at.u": "Across",
  "decal.at.v": "Down",
  "mask.band.top": "Band top",
  "mask.band.bottom": "Band bottom",
  "mask.size": "Patch size",
};
const MASK_SETTINGS = ["size", "softness", "invert", "seed"].map((name) => `mask.${name}`);
const FIRST_BAND = { "mask.band.top": 0.7, "mask.band.bottom": 1 };

const declared = (test) =>
  leaves(catalog.layer.controls)
    .filter(({ path }) => test(path))
    .map((control) => ({ ...control, label: LABELS[control.path] ?? control.label }));

const ofMask = (name) => declared((path) => `${path}.`.startsWith(`mask.${name}.`));

/** The panel must be built again when this changes. */
export const placingShape = (layer) => [wayOf(layer), masksOf(layer).sort()];

function ways(editing) {
  const buttons = Object.keys(WAYS).map((way) => {
    const onclick = () =>
      editing.set(withLayer(editing.recipe, editing.place, (layer) => laidAs(layer, way, editing.tile)));
    const ariaPressed = way === wayOf(editing.layer);
    return element(
      "button",
      { id: `way:${way}`, title: ABOUT_WAYS[way], ariaPressed, onclick },
      inWords(way),
    );
  });
  return element("div", { className: "segments", role: "group", ariaLabel: "How it lies" }, ...buttons);
}

function maskAdder(editing) {
  const all = masksOf(startsOf(declared(() => true)));
  const buttons = all
    .filter((name) => !masksOf(editing.layer).includes(name))
    .map((name) => {
      const onclick = reporting(async () => {
        if (name !== "image")
          return editing.changeLayer(name === "band" ? FIRST_BAND : startsOf(ofMask(name)));
        const [file] = await chooseFiles({ accept: IMAGE_FILES });
        if (file) await maskWithImage(editing, file);
      });
      const help = name === "band" ? "A level strip." : ofMask(name)[0].help;
      const words = [element("b", {}, inWords(name)), element("span", {}, help.replace(/\. .*/, "."))];
      return element("button", { id: `add-mask:${name}`, title: help, onclick }, ...words);
    });
  const menu = element("div", { className: "menu explained", popover: "auto" }, ...buttons);
  const opener = element("button", { id: "add-mask", className: "small" }, icon("plus"), "Add a mask");
  opener.popoverTargetElement = menu;
  hangMenu(opener, menu);
  return element("div", { className: "adder" }, opener, menu);
}

/** Make an image the mask of the selected layer. */
export async function maskWithImage(editing, file) {
  const image = await editing.inTime(uploadImage(file), () => [editing.work, editing.place]);
  if (image) editing.changeLayer({ "mask.image": image.file });
  else reportLate(file.name, byPath([file]));
}

function masks(editing, controls) {
  const used = masksOf(startsOf(declared((path) => path in editing.layer)));
  const rows = used.flatMap((name) => {
    const remove = () =>
      editing.changeLayer(Object.fromEntries(ofMask(name).map(({ path }) => [path, null])));
    return ofMask(name).map((control) => controls.row(control, remove));
  });
  // With no mask they do nothing, but one that is set must stay within reach.
  const settings = MASK_SETTINGS.filter(
    (path) => used.length || (path === "mask.invert" && editing.layer[path]),
  )
    .flatMap((wanted) => declared((path) => path === wanted))
    .map((control) => controls.row(control));
  const none = element("p", { className: "note" }, "With no mask, it lies everywhere.");
  const help = "Each number is a share of the tile's area. Masks multiply.";
  return controls.section({ path: "Mask", help }, [
    ...(used.length ? rows : [none]),
    maskAdder(editing),
    ...settings,
  ]);
}

function channels(editing, controls) {
  const all = catalog.layer.channels;
  const choose = (chosen) => editing.changeLayer({ channels: chosen.length < all.length ? chosen : null });
  const buttons = all.map((name) => {
    const button = element("button", { dataset: { channel: name } }, labelOf({ path: name }));
    button.onclick = ({ altKey }) => {
      const now = editing.layer.channels ?? all;
      const chosen = altKey ? [name] : all.filter((one) => now.includes(one) !== (one === name));
      if (chosen.length) choose(chosen);
    };
    controls.onShow((layer) => (button.ariaPressed = (layer.channels ?? all).includes(name)));
    return button;
  });
  const sets = Object.entries({
    All: all,
    "No relief": all.filter((name) => name !== "height"),
    "Colour only": ["albedo"],
  });
  const quick = sets.map(([label, set]) =>
    element("button", { className: "quiet small", onclick: () => choose(set) }, label),
  );
  const count = element("small", { className: "muted" });
  controls.onShow(
    ({ channels }) => (count.textContent = channels ? `${channels.length} of ${all.length}` : "All"),
  );
  const parts = [
    element("div", { className: "row" }, ...quick),
    element("div", { className: "chips" }, ...buttons),
  ];
  const help = "What the layer changes. Alt and a click keeps one alone.";
  return controls.section({ path: "Channels", help }, parts, { startsOpen: false, extras: [count] });
}

/** The parts of the panel for the selected layer. */
export function placingParts(editing, controls) {
  const way = wayOf(editing.layer);
  const own = declared((path) => WAYS[way].test(path));
  const common = declared((path) => path === "opacity" || (path === "thickness" && way !== "fill"));
  const rows = [...own, ...common].map((control) => controls.row(control));
  return [
    element("div", { className: "lead" }, ways(editing), ...rows),
    masks(editing, controls),
    channels(editing, controls),
  ];
}
