// Small lit pictures of recipes. They are made one at a time, for those in sight, while the preview rests.

import { bake } from "./api.js";
import { catalog, generatorOf } from "./catalog.js";
import { element } from "./dom.js";
import { Renderer } from "./render/renderer.js";

const MOST_KEPT = 400;
const LIGHT = { yaw: -0.7, pitch: 0.6 };
const BALL = { shape: "sphere", camera: { yaw: 0.1, pitch: 0.12, zoom: 1.16 }, tiles: 2 / 3, light: LIGHT };
const CARD = { shape: "card", camera: { x: 0, y: 0, zoom: 0.92 }, light: LIGHT };

export class Thumbnails {
  #canvas = new OffscreenCanvas(1, 1);
  #renderer;
  #live;
  #kept = new Map();
  #subjects = new WeakMap();
  #inSight = new Set();
  #isWorking = false;
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      this.#inSight[isIntersecting ? "add" : "delete"](target);
    if (!this.#isWorking) this.#work();
  });

  constructor(live) {
    this.#live = live;
    this.#canvas.addEventListener("webglcontextlost", () => {
      [this.#canvas, this.#renderer] = [new OffscreenCanvas(1, 1), null];
    });
  }

  /** A canvas of `side` pixels that fills in when it comes into sight. `urgent` ones go first. */
  make(recipe, side, { urgent = false, oneCell = true } = {}) {
    const canvas = element("canvas", {
      width: side,
      height: side,
      className: "thumbnail waiting",
      ariaHidden: "true",
    });
    const { family } = generatorOf(recipe);
    const cells = family === "sprite" && oneCell ? { variant_rows: 1, variant_cols: 1 } : {};
    const key = JSON.stringify([
      recipe,
      side,
      oneCell,
      recipe.generator === catalog.start.generator && catalog.revision,
    ]);
    this.#subjects.set(canvas, { recipe: { ...recipe, ...cells }, family, key, urgent });
    this.#observer.observe(canvas);
    return canvas;
  }

  async #work() {
    this.#isWorking = true;
    while ((await this.#live.idle, this.#inSight.size)) {
      const waiting = [...this.#inSight];
      const canvas = waiting.find((one) => this.#subjects.get(one).urgent) ?? waiting[0];
      this.#observer.unobserve(canvas);
      this.#inSight.delete(canvas);
      try {
        canvas
          .getContext("2d")
          .drawImage(await this.#picture(this.#subjects.get(canvas), canvas.width), 0, 0);
      } catch (error) {
        canvas.classList.add("failed");
        canvas.title = error.message;
      }
      canvas.classList.remove("waiting");
    }
    this.#isWorking = false;
  }

  async #picture({ recipe, family, key }, side) {
    if (!this.#kept.has(key)) {
      const frame = await bake({ recipe, size: side > 256 ? 512 : 256 });
      this.#canvas.width = this.#canvas.height = side;
      this.#renderer ??= new Renderer(this.#canvas);
      this.#renderer.load(frame);
      this.#renderer.begin(0, 0, side, side);
      this.#renderer.drawLit({ ...(family === "surface" ? BALL : CARD), grounded: false });
      this.#kept.set(key, this.#canvas.transferToImageBitmap());
      if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value);
    }
    return this.#kept.get(key);
  }
}
