// The stage and the strip of views below it. One canvas lies over both, so maps are uploaded once.

import { byId, element } from "./dom.js";
import { onMove, onZoom } from "./gestures.js";
import { showProblem } from "./notices.js";
import { direction } from "./render/matrices.js";
import { Renderer } from "./render/renderer.js";
import { Scene } from "./scene.js";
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

export class Viewport {
  #canvas = byId("canvas");
  #scene = new Scene();
  #renderer;
  #frame;
  #loaded;
  #request;
  #stripIsStale;

  /** `rebake()` is called when `needs` has changed. */
  constructor(rebake) {
    const scene = this.#scene;
    const changing =
      (change) =>
      (...given) => {
        change(...given);
        this.#refresh();
      };
    for (const [view, caption] of Object.entries(VIEWS)) {
      const parts = [element("i", { className: "window" }), element("span", {}, caption)];
      byId("strip").append(
        element("button", { dataset: { view }, onclick: changing(() => (scene.view = view)) }, ...parts),
      );
    }
    useArrowKeys(byId("strip"));
    for (const button of byId("shapes").querySelectorAll("button")) {
      button.onclick = changing(() => Object.assign(scene, { solid: button.dataset.shape, view: "lit" }));
    }
    byId("tiles").onchange = changing(() => (scene.tiles = Number(byId("tiles").value)));
    byId("sway").onclick = changing(() => (scene.sways = !scene.sways));
    byId("reframe").onclick = byId("stage").ondblclick = changing(() => scene.reframe());
    byId("mip").oninput = byId("size").onchange = changing(() => {
      localStorage.previewSize = this.needs.size;
      byId("mip").max = Math.log2(this.needs.size);
      rebake();
    });
    // The size that suits a computer is the same next time.
    for (const option of byId("size").options)
      if (option.value === localStorage.previewSize) option.selected = true;
    byId("mip").max = Math.log2(this.needs.size);

    const stage = byId("stage");
    onMove(stage, (right, down, isAlternate) => {
      const unit = 2 / Math.min(stage.clientWidth, stage.clientHeight);
      if (isAlternate) scene.moveLight(1.6 * right * unit, 1.6 * down * unit);
      else scene.drag(right * unit, down * unit);
      this.#refresh(isAlternate);
    });
    onZoom(
      stage,
      changing((factor) => scene.zoom(factor)),
    );
    onMove(
      byId("light"),
      changing((right, down) => scene.moveLight(right / 70, down / 70)),
    );

    new ResizeObserver(() => this.#refresh()).observe(this.#canvas);
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener(
      "webglcontextrestored",
      changing(() => (this.#renderer = this.#loaded = null)),
    );
  }

  /** What to bake. Texelier's own mips are sent only when the slider asks to see one. */
  get needs() {
    return { size: Number(byId("size").value), mips: byId("mip").valueAsNumber > 0 };
  }

  show(frame) {
    this.#frame = frame;
    this.#scene.isCard = frame.wrap !== "repeat";
    if (!this.#has(this.#scene.view)) this.#scene.view = "lit";
    this.#refresh();
  }

  #has(view) {
    return view !== "emissive" || Boolean(this.#frame?.texels.emissive);
  }

  #refresh(stripToo = true) {
    const scene = this.#scene;
    byId("viewport").classList.toggle("see-through", scene.isCard);
    byId("shapes").hidden = scene.isCard || scene.view !== "lit";
    byId("card-tools").hidden = !scene.isCard || scene.view !== "lit";
    byId("light").hidden = !scene.isLit;
    byId("sway").ariaPressed = scene.sways;
    for (const button of byId("shapes").querySelectorAll("button"))
      button.ariaPressed = button.dataset.shape === scene.solid;
    for (const button of byId("strip").children) {
      button.ariaPressed = button.dataset.view === scene.view;
      button.disabled = !this.#has(button.dataset.view);
      if (!byId("strip").contains(document.activeElement))
        button.tabIndex = button.dataset.view === scene.view ? 0 : -1;
    }
    const [x, y] = direction(scene.light.yaw, scene.light.pitch);
    byId("light").style.setProperty("--x", x);
    byId("light").style.setProperty("--y", -y);
    byId("mip-size").textContent =
      `${byId("mip").value} · ${this.needs.size >> byId("mip").valueAsNumber} px`;
    paintSlider(byId("mip"));
    this.#stripIsStale ||= stripToo;
    this.#drawSoon();
  }

  #drawSoon() {
    this.#request ??= requestAnimationFrame((now) => {
      this.#request = null;
      if (!this.#frame) return;
      try {
        this.#draw(now / 1000);
        if (this.#scene.isSwaying) this.#drawSoon();
      } catch (error) {
        showProblem("drawing", error.message);
      }
    });
  }

  #draw(time) {
    const canvas = this.#canvas;
    const whole = canvas.getBoundingClientRect();
    const pixels = (length) => Math.round(length * Math.min(devicePixelRatio, 2));
    if (canvas.width !== pixels(whole.width) || canvas.height !== pixels(whole.height)) {
      Object.assign(canvas, { width: pixels(whole.width), height: pixels(whole.height) });
      this.#stripIsStale = true;
    }
    const renderer = (this.#renderer ??= new Renderer(canvas));
    if (this.#loaded !== this.#frame) renderer.load((this.#loaded = this.#frame));

    // A draft is itself as small as some mip of the full bake.
    const wanted = byId("mip").valueAsNumber - Math.log2(this.needs.size / this.#frame.size);
    const level = Math.min(Math.max(wanted, 0), Math.log2(this.#frame.size));
    const drawIn = (area, view, miniature) => {
      const { left, bottom, width, height } = area.getBoundingClientRect();
      renderer.begin(...[left - whole.left, whole.bottom - bottom, width, height].map(pixels));
      if (this.#has(view)) this.#scene.draw(renderer, view, { level, time, miniature });
    };
    drawIn(byId("stage"), this.#scene.view, false);
    if (this.#stripIsStale)
      for (const button of byId("strip").children) drawIn(button.firstChild, button.dataset.view, true);
    this.#stripIsStale = false;
  }
}
