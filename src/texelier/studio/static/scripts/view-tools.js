// The controls that lie over the stage, and the strip of views below it.

import { byId, element, icon, inWords } from "./dom.js";
import { METRES } from "./numbers.js";
import { direction } from "./render/matrices.js";
import { useArrowKeys } from "./tiles.js";
import { paintSlider } from "./widgets.js";

const VIEWS = {
  lit: "3-D",
  tiled: "Tiled",
  albedo: "Albedo",
  normal: "Normal",
  orm: "ORM",
  height: "Height",
  emissive: "Emissive",
};
const MASK_PREFIX = "mask:";

const pill = (...parts) => element("div", { className: "pill" }, ...parts);
const labelled = (label, title = label) => ({ ariaLabel: label, title });

/** Give a list these options, by value, unless it has them: it may be open. */
function offer(select, options) {
  const given = JSON.stringify(options);
  if (select.dataset.options === given) return;
  select.dataset.options = given;
  select.replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
}

export class ViewTools {
  #model = element("button", { dataset: { shape: "model" }, ariaLabel: "Your model" }, icon("model"));
  #chooser = element("input", { id: "model-file", type: "file", accept: ".glb,.obj,.stl", hidden: true });
  #unit = element("select", { id: "model-unit", ...labelled("The model's unit") });
  #other = element("select", { id: "other-view", ...labelled("Masks and more maps") });
  #place = element(
    "button",
    { id: "place-decal", title: "Drag it on a flat view" },
    icon("place"),
    "Place decal",
  );
  #figure = element(
    "button",
    { id: "figure", ...labelled("Figure", "A figure for scale (H)") },
    icon("figure"),
  );
  #lighting = element("select", { id: "lighting", ...labelled("Lighting") });

  /** Each of `actions` is called with what the user chose. */
  constructor(actions) {
    for (const [view, caption] of Object.entries(VIEWS)) {
      const parts = [element("i", { className: "window" }), element("span", {}, caption)];
      byId("strip").append(
        element("button", { dataset: { view }, onclick: () => actions.view(view) }, ...parts),
      );
    }
    useArrowKeys(byId("strip"));
    byId("shapes").querySelector(".divider").before(this.#model, this.#chooser);
    byId("tiles").after(this.#unit);
    offer(
      this.#unit,
      Object.entries(METRES).map(([name, metres]) => [metres, name]),
    );
    byId("scene-tools").append(pill(this.#other), pill(this.#place));
    byId("reframe").before(this.#figure);
    byId("light").before(pill(this.#lighting));

    for (const button of this.#shapeButtons) button.onclick = () => actions.shape(button.dataset.shape);
    this.#model.onclick = () => {
      const hasAnother = this.#model.dataset.loaded && this.#model.ariaPressed !== "true";
      if (hasAnother) actions.shape("model");
      else this.#chooser.click();
    };
    this.#chooser.onchange = () => {
      actions.model(this.#chooser.files[0]);
      this.#chooser.value = "";
    };
    this.#unit.onchange = () => actions.unit(Number(this.#unit.value));
    this.#other.onchange = ({ target: { value } }) =>
      value.startsWith(MASK_PREFIX)
        ? actions.mask(value.slice(MASK_PREFIX.length))
        : actions.view(value || "lit");
    this.#place.onclick = actions.place;
    this.#figure.onclick = actions.figure;
    this.#lighting.onchange = () => actions.lighting(this.#lighting.value);
    byId("tiles").onchange = () => actions.tiles(Number(byId("tiles").value));
    byId("sway").onclick = actions.sway;
    byId("reframe").onclick = actions.reframe;

    // The size that suits a computer is the same next time.
    for (const option of byId("size").options)
      if (option.value === localStorage.previewSize) option.selected = true;
    byId("mip").max = Math.log2(this.size);
    byId("mip").oninput = byId("size").onchange = () => {
      localStorage.previewSize = this.size;
      byId("mip").max = Math.log2(this.size);
      actions.resample();
    };
  }

  get size() {
    return Number(byId("size").value);
  }

  get mip() {
    return byId("mip").valueAsNumber;
  }

  get #shapeButtons() {
    return byId("shapes").querySelectorAll("button");
  }

  /** `masks` are the names of the layers that have one. */
  show(scene, { masks, mask, hasDecal }) {
    const { view, isCard, isLit, solid, mesh, frame, lighting } = scene;
    byId("viewport").classList.toggle("see-through", isCard);
    byId("shapes").hidden = isCard || view !== "lit";
    byId("card-tools").hidden = !isCard || view !== "lit";
    byId("sway").ariaPressed = scene.sways;
    byId("tiles").hidden = solid === "model";
    Object.assign(this.#unit, { hidden: solid !== "model", value: mesh?.unit });
    for (const button of this.#shapeButtons) button.ariaPressed = button.dataset.shape === solid;
    this.#model.dataset.loaded = mesh?.name ?? "";
    this.#model.title = mesh
      ? `${mesh.name} (4). Press again for another`
      : "Your model: choose or drop a GLB (4)";
    this.#place.parentNode.hidden = !hasDecal || view !== "lit";
    this.#figure.ariaPressed = scene.wantsFigure;
    this.#figure.hidden = isCard;

    for (const button of byId("strip").children) {
      const own = button.dataset.view;
      button.ariaPressed = own === view;
      button.disabled = own === "emissive" && !frame?.texels.emissive;
      if (!byId("strip").contains(document.activeElement))
        button.tabIndex = own === (view in VIEWS ? view : "lit") ? 0 : -1;
    }
    const others = [
      ...masks.map((name) => [MASK_PREFIX + name, `Mask: ${name}`]),
      ...(frame?.extras ?? []).map(({ name }) => [name, inWords(name)]),
    ];
    offer(this.#other, [["", masks.length ? "Masks" : "More maps"], ...others]);
    this.#other.value = view === "mask" ? MASK_PREFIX + mask : view in VIEWS ? "" : view;
    this.#other.classList.toggle("chosen", Boolean(this.#other.value));
    this.#other.parentNode.hidden = !others.length;

    byId("mip-size").textContent = `${this.mip} · ${this.size >> this.mip} px`;
    paintSlider(byId("mip"));
    byId("light").hidden = this.#lighting.parentNode.hidden = !isLit || !lighting;
    if (!lighting) return;
    offer(
      this.#lighting,
      lighting.names.map((name) => [name, inWords(name)]),
    );
    this.#lighting.value = localStorage.lighting ?? lighting.name;
    const [x, y, z] = direction(scene.light.yaw, scene.light.pitch);
    byId("light").classList.toggle("behind", z < 0);
    byId("light").style.setProperty("--x", x);
    byId("light").style.setProperty("--y", -y);
  }
}
