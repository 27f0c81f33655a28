// One row of the layer panel: its eye, its two thumbnails, and its name.

import { catalog } from "./catalog.js";
import { element, iconButton, inWords } from "./dom.js";
import { writeLength } from "./numbers.js";
import { hasPlacing, masksOf, wayOf } from "./stacks.js";
import { textField } from "./typing.js";

const THUMBNAIL_SIDE = 72;

function placingInWords(layer) {
  const how = {
    coat: layer.thickness ? writeLength(layer.thickness) : "Coat",
    fill: `Fill ${Math.round(100 * layer.fill)}%`,
    scatter: `${layer["scatter.count"]} scattered`,
    decal: "Decal",
  }[wayOf(layer)];
  const where = masksOf(layer).join(", ").replaceAll("_", " ");
  return [how, where && layer["mask.invert"] ? `not ${where}` : where].filter(Boolean).join(" · ");
}

const baseInWords = (layer) => (hasPlacing(layer) ? "Base, so its placing is not used" : "Base");

export class LayerRow {
  #thumbnails;
  #shown;
  #pictured;
  #picture = element("i");
  #name = element("b");
  #about = element("small");
  #maskCanvas = element("canvas", { width: 1, height: 1 });

  /** `actions` has `select`, `toggle`, `showMask` and `rename`, each called with no arguments. */
  constructor(place, thumbnails, actions) {
    this.place = place;
    this.#thumbnails = thumbnails;
    this.eye = iconButton("eye", `Show ${place.at(-1)}`, actions.toggle);
    this.eye.classList.add("eye");
    this.main = element(
      "button",
      { className: "main", onclick: actions.select, ondblclick: actions.rename },
      this.#picture,
      element("span", {}, this.#name, this.#about),
    );
    const label = `See the mask of ${place.at(-1)} alone`;
    this.mask = element(
      "button",
      { className: "mask", ariaLabel: label, title: label, onclick: actions.showMask },
      this.#maskCanvas,
    );
    this.element = element(
      "li",
      { draggable: true, dataset: { layer: place.join("/") } },
      this.eye,
      this.main,
      this.mask,
    );
    this.element.style.setProperty("--depth", place.length - 1);
  }

  show(layer, { isBase, isSelected, showsMask, settled }) {
    const state = JSON.stringify([layer, isBase, isSelected, showsMask, settled, catalog.revision]);
    if (state === this.#shown) return;
    this.#shown = state;
    this.#name.textContent = inWords(layer.name);
    this.#about.textContent = isBase ? baseInWords(layer) : placingInWords(layer);
    this.element.classList.toggle("hidden", Boolean(layer.hidden));
    this.element.classList.toggle("selected", isSelected);
    this.main.ariaCurrent = isSelected;
    this.eye.ariaPressed = !layer.hidden;
    this.eye.title = isBase ? "The lowest layer is always shown" : `${layer.hidden ? "Show" : "Hide"} (E)`;
    this.eye.disabled = isBase;
    // Chromium fetches the icons again whenever this is set.
    const [{ href }, eye] = [this.eye.querySelector("use"), `icons.svg#${layer.hidden ? "eye-shut" : "eye"}`];
    if (href.baseVal !== eye) href.baseVal = eye;
    this.mask.hidden = isBase || Boolean(layer.hidden);
    this.mask.ariaPressed = showsMask;
    const subject = JSON.stringify([layer.source, catalog.revision]);
    if (settled && subject !== this.#pictured) {
      this.#pictured = subject;
      this.#picture.replaceChildren(this.#thumbnails.make(layer.source, THUMBNAIL_SIDE, { urgent: true }));
    }
  }

  showMask(picture) {
    Object.assign(this.#maskCanvas, { width: picture.width, height: picture.height });
    this.#maskCanvas.getContext("2d").putImageData(picture, 0, 0);
  }

  /** Put a field in place of the name. `take(name)` uses what is typed, or throws. */
  askName(take) {
    const complaint = element("p", { className: "complaint", role: "alert" });
    const field = textField({ ariaLabel: "Layer name" }, take, (reason) => {
      complaint.textContent = reason;
      if (reason) complaint.scrollIntoView({ block: "nearest" });
      else if (document.activeElement !== field.input) close();
    });
    const form = element("div", { className: "renaming" }, field.input, complaint);
    const close = () => {
      if (field.input.ariaInvalid) return;
      field.input.onblur = null;
      form.remove();
      this.element.draggable = true;
    };
    field.input.onblur = close;
    field.input.onkeydown = ({ key }) => {
      if ((key === "Enter" || key === "Escape") && !field.input.ariaInvalid) this.main.focus();
    };
    this.element.draggable = false;
    this.main.after(form);
    field.input.focus();
    field.show(this.place.at(-1));
    field.input.select();
  }
}
