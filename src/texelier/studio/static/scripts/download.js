// The form that orders a zip of maps.

import { post } from "./api.js";
import { catalog } from "./catalog.js";
import { byId, element, saveFile } from "./dom.js";
import { reporting, showWarnings, toast } from "./notices.js";
import { rounded, writeTile } from "./numbers.js";
import { lostInFiles } from "./stacks.js";

function offer(menu, options) {
  const chosen = menu.value;
  menu.replaceChildren(
    ...Object.entries(options).map(([value, about]) => element("option", { value }, about.title ?? about)),
  );
  if (chosen in options) menu.value = chosen;
  menu.disabled = menu.length < 2;
}

/** Width and height in the tile's shape, in whole blocks of 4 so that any codec takes them. */
function sidesFor(tile, longer) {
  const shape = tile ?? [1, 1];
  return shape.map((metres) => 4 * Math.max(Math.round((longer * metres) / Math.max(...shape) / 4), 1));
}

/** Gives a function that tells what the form is set to. */
export function setUpDownload(editing, file, description) {
  const [dialog, form] = [byId("download-dialog"), byId("download-form")];
  const { title, side, width, height, density, target, format, codec } = form.elements;
  let stopper;
  let namedFor;

  const offerWhatFits = () => {
    const { about, formats } = catalog.targets[target.value];
    byId("target-about").textContent = about && `Gives ${about}.`;
    offer(format, formats);
    offer(codec, formats[format.value].codecs);
  };
  offer(target, catalog.targets);
  offerWhatFits();
  format.onchange = offerWhatFits;
  target.onchange = () => {
    format.value = "";
    offerWhatFits();
  };

  const showSizes = () => {
    const { tile } = description;
    if (side.value) [width.value, height.value] = sidesFor(tile, Number(side.value));
    for (const part of form.querySelectorAll(".density")) part.hidden = !tile;
    if (!tile) return;
    byId("order-tile").textContent = `texels a metre, over ${writeTile(tile)}`;
    if (document.activeElement !== density) density.value = rounded(width.value / tile[0], 4);
  };
  description.watch(showSizes);
  side.onchange = () => (side.value ? showSizes() : width.focus());
  width.oninput = height.oninput = () => {
    const typed = `${width.value},${height.value}`;
    side.value =
      [...side.options].find(({ value }) => `${sidesFor(description.tile, +value)}` === typed)?.value ?? "";
    showSizes();
  };
  density.oninput = () => {
    if (!(density.valueAsNumber > 0)) return;
    [width.value, height.value] = sidesFor(
      description.tile,
      density.valueAsNumber * Math.max(...description.tile),
    );
    width.oninput();
  };

  const choices = () => {
    if (namedFor !== file.title) {
      namedFor = file.title;
      title.value = namedFor.replaceAll(/[^\p{L}\p{M}\p{N}_ -]|^[ -]/gu, "_").slice(0, title.maxLength);
    }
    return {
      name: title.value.trim(),
      width: width.valueAsNumber,
      height: height.valueAsNumber,
      format: format.value,
      codec: codec.value || null,
      target: target.value || null,
    };
  };

  byId("download").onclick = reporting(() => {
    choices();
    byId("download-problem").textContent = "";
    dialog.showModal();
    title.focus();
  });
  byId("download-cancel").onclick = () => dialog.close();
  dialog.onclose = () => stopper?.abort();

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (stopper) return;
    stopper = new AbortController();
    const order = { recipe: editing.recipe, ...choices() };
    form.ariaBusy = "true";
    byId("download-problem").textContent = "";
    byId("download-progress").textContent = `Baking and packing ${order.width} × ${order.height}…`;
    try {
      const response = await post("download", order, stopper.signal);
      saveFile(`${order.name}.zip`, await response.blob());
      dialog.close();
      showWarnings([...JSON.parse(response.headers.get("Warnings") ?? "[]"), ...lostInFiles(order.recipe)]);
      toast(`Downloaded ${order.name}.zip`);
    } catch (error) {
      if (error.name !== "AbortError") byId("download-problem").textContent = error.message;
    }
    form.ariaBusy = stopper = null;
    byId("download-progress").textContent = "";
  };
  return choices;
}
