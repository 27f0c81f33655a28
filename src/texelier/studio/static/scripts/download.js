// The form that orders a zip of maps.

import { fetchArchive } from "./api.js";
import { catalog } from "./catalog.js";
import { byId, element, saveFile } from "./dom.js";
import { toast } from "./notices.js";

function offer(menu, options) {
  const chosen = menu.value;
  menu.replaceChildren(
    ...Object.entries(options).map(([value, about]) => element("option", { value }, about.title ?? about)),
  );
  if (chosen in options) menu.value = chosen;
  menu.disabled = menu.length < 2;
}

/** Width and height in the tile's shape, in whole blocks of 4 so that any codec takes them. */
function sidesFor({ tile }, longer) {
  const [across, down = across] = typeof tile === "string" ? tile.split("x").map(parseFloat) : [];
  const share = (metres) => metres / Math.max(across, down) || 1;
  return [across, down].map((metres) => 4 * Math.max(Math.round((longer * share(metres)) / 4), 1));
}

export function setUpDownload(editing) {
  const [dialog, form] = [byId("download-dialog"), byId("download-form")];
  const { title, side, width, height, target, format, codec } = form.elements;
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
  const followTile = () => ([width.value, height.value] = sidesFor(editing.recipe, Number(side.value)));
  side.onchange = () => (side.value ? followTile() : width.focus());
  width.oninput = height.oninput = () => {
    const typed = `${width.value},${height.value}`;
    const listed = [...side.options].find(({ value }) => `${sidesFor(editing.recipe, +value)}` === typed);
    side.value = listed?.value ?? "";
  };

  byId("download").onclick = () => {
    if (namedFor !== editing.recipe.generator) title.value = namedFor = editing.recipe.generator;
    if (side.value) followTile();
    byId("download-problem").textContent = "";
    dialog.showModal();
    title.focus();
  };
  dialog.onclose = () => stopper?.abort();

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (stopper) return;
    stopper = new AbortController();
    const order = {
      recipe: editing.recipe,
      name: title.value.trim(),
      width: width.valueAsNumber,
      height: height.valueAsNumber,
      format: format.value,
      codec: codec.value || null,
      target: target.value || null,
    };
    form.ariaBusy = "true";
    byId("download-problem").textContent = "";
    byId("download-progress").textContent = `Baking and packing ${order.width} × ${order.height}…`;
    try {
      saveFile(`${order.name}.zip`, await fetchArchive(order, stopper.signal));
      dialog.close();
      toast(`Downloaded ${order.name}.zip`);
    } catch (error) {
      if (error.name !== "AbortError") byId("download-problem").textContent = error.message;
    }
    form.ariaBusy = stopper = null;
    byId("download-progress").textContent = "";
  };
}
