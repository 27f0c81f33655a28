// Small lit pictures of recipes. They are made one at a time, for those in sight, while the preview rests.

import { catalog, generatorOf } from "./catalog.js";
import { element } from "./dom.js";
import { bake, fetchLighting } from "./frames.js";
import { Renderer } from "./render/renderer.js";
import { subjectOf } from "./render/subject.js";

const MOST_KEPT = 600;
const BALL = { yaw: 0.1, pitch: 0.12, zoom: 0.88 };
const CARD = { x: 0, y: 0, zoom: 0.92 };

const usesScript = (key) =>
  catalog.generators.some(({ name, script }) => script && key.includes(`"${name}"`));

export class Thumbnails {
  #canvas;
  #renderer;
  #live;
  #kept = new Map();
  #subjects = new WeakMap();
  #inSight = new Set();
  #failed = new Set();
  #isWorking = false;
  #observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      this.#inSight[isIntersecting ? "add" : "delete"](target);
    if (!this.#isWorking) this.#work();
  });

  constructor(live) {
    this.#live = live;
    document.addEventListener("server-back", () => this.#retry());
    const forgetScript = () => {
      for (const key of this.#kept.keys()) if (usesScript(key)) this.#kept.delete(key);
      this.#retry();
    };
    // Before the panels, which ask for their pictures anew.
    document.addEventListener("catalog-changed", forgetScript, { capture: true });
  }

  /** A canvas of `side` pixels that fills in when it comes into sight. `urgent` ones go first. */
  make(recipe, side, { urgent = false, oneCell = true } = {}) {
    const canvas = element("canvas", {
      width: side,
      height: side,
      className: "thumbnail",
      ariaHidden: "true",
    });
    const isSprite = generatorOf(recipe)?.family === "sprite";
    const cells = isSprite && oneCell ? { variant_rows: 1, variant_cols: 1 } : {};
    const key = JSON.stringify([recipe, side, oneCell]);
    this.#subjects.set(canvas, { recipe: { ...recipe, ...cells }, key, urgent });
    if (this.#kept.has(key)) canvas.getContext("2d").drawImage(this.#kept.get(key), 0, 0);
    else this.#await(canvas);
    return canvas;
  }

  #await(canvas) {
    canvas.classList.add("waiting");
    canvas.classList.remove("failed");
    canvas.removeAttribute("title");
    this.#observer.observe(canvas);
  }

  #retry() {
    for (const canvas of this.#failed) this.#await(canvas);
    this.#failed.clear();
  }

  async #work() {
    this.#isWorking = true;
    for (let signal; (signal = await this.#live.rest()) && this.#inSight.size;) {
      const waiting = [...this.#inSight];
      const canvas = waiting.find((one) => this.#subjects.get(one).urgent) ?? waiting[0];
      try {
        const picture = await this.#picture(this.#subjects.get(canvas), canvas.width, signal);
        canvas.getContext("2d").drawImage(picture, 0, 0);
      } catch (error) {
        // It gave way to the preview, and keeps its place in the queue.
        if (signal.aborted) continue;
        canvas.classList.add("failed");
        canvas.title = error.message;
        this.#failed.add(canvas);
      }
      this.#observer.unobserve(canvas);
      this.#inSight.delete(canvas);
      canvas.classList.replace("waiting", "arrived");
    }
    this.#isWorking = false;
  }

  async #picture({ recipe, key }, side, signal) {
    if (this.#kept.has(key)) return this.#kept.get(key);
    const order = { recipe, size: side > 256 ? 512 : 256 };
    const [frame, lighting] = await Promise.all([bake(order, signal), fetchLighting()]);
    signal.throwIfAborted();
    const picture = this.#draw(frame, lighting, side);
    this.#kept.set(key, picture);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value);
    return picture;
  }

  #draw(frame, lighting, side) {
    if (!this.#renderer) {
      this.#canvas = new OffscreenCanvas(side, side);
      this.#canvas.addEventListener("webglcontextlost", () => (this.#renderer = null));
      this.#renderer = new Renderer(this.#canvas);
    }
    this.#canvas.width = this.#canvas.height = side;
    this.#renderer.load(frame, lighting);
    this.#renderer.begin(0, 0, side, side);
    const isBall = frame.wrap === "repeat";
    const subject = isBall ? subjectOf("sphere", frame.tile, 2 / 3) : subjectOf("card", frame.tile);
    this.#renderer.drawLit({ subject, camera: isBall ? BALL : CARD, staged: false });
    return this.#canvas.transferToImageBitmap();
  }
}
