// What the viewport looks at, and from where. A place on the stage is measured from its middle, with y up,
// in halves of its shorter side.

import { besideFigure, figureFor } from "./figures.js";
import { subjectOf } from "./render/subject.js";

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const FIRST_CAMERAS = {
  sphere: { yaw: 0.15, pitch: 0.16, x: 0, y: 0, zoom: 0.76 },
  cube: { yaw: 0.62, pitch: 0.42, x: 0, y: 0, zoom: 0.7 },
  plane: { yaw: 0, pitch: -0.5, x: 0, y: 0, zoom: 0.78 },
  card: { yaw: 0, pitch: 0, x: 0, y: 0, zoom: 0.78 },
  model: { yaw: 0.55, pitch: 0.3, x: 0, y: 0, zoom: 0.7 },
  wall: { x: 0, y: 0, zoom: 1 / 3 },
  map: { x: 0, y: 0, zoom: 0.8 },
};
const WHOLE = { x: 0, y: 0, zoom: 1 };
const FARTHEST_PAN = 4;

export class Scene {
  /** "lit", "tiled", "mask" or the name of a map. */
  view = "lit";
  /** "sphere", "cube", "plane" or "model". */
  solid = "sphere";
  tiles = 1;
  sways = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  wantsFigure = false;
  frame;
  lighting;
  /** The user's model, and the frame that is baked for it, once there is one. */
  mesh;
  modelFrame;
  #cameras = structuredClone(FIRST_CAMERAS);
  #movedLight;

  get isCard() {
    return Boolean(this.frame) && this.frame.wrap !== "repeat";
  }

  get isLit() {
    return this.view === "lit" || this.view === "tiled";
  }

  get isSwaying() {
    return this.sways && this.isCard && this.view === "lit";
  }

  get light() {
    return this.#movedLight ?? this.lighting.lamp;
  }

  set light(light) {
    this.#movedLight = light;
  }

  get subject() {
    return this.#subjectOf(this.view);
  }

  /** The figure and where it stands, if one is shown. A cut-out has no size to compare. */
  get figure() {
    return this.wantsFigure && !this.isCard ? figureFor(this.subject) : null;
  }

  /** The user's camera, drawn back as far as the figure needs. */
  get camera() {
    const { figure, subject } = this;
    const first = FIRST_CAMERAS[this.#shapeOf(this.view)];
    return figure ? besideFigure(this.#steered, subject, figure, 0.86 / first.zoom) : this.#steered;
  }

  get #steered() {
    return this.#cameras[this.#shapeOf(this.view)];
  }

  #shapeOf(view) {
    return { lit: this.isCard ? "card" : this.solid, tiled: "wall" }[view] ?? "map";
  }

  #subjectOf(view) {
    const shape = this.#shapeOf(view);
    const tiles = view === "lit" && !this.isCard ? this.tiles : 1;
    return subjectOf({ map: "card", model: this.mesh }[shape] ?? shape, this.frame.tile, tiles);
  }

  reframe() {
    this.#cameras = structuredClone(FIRST_CAMERAS);
    this.#movedLight = undefined;
  }

  frameOneTile() {
    this.#cameras.wall = { ...FIRST_CAMERAS.map };
  }

  /** Orbit, or pan a flat view. */
  drag(right, down) {
    const camera = this.#steered;
    if (!("yaw" in camera)) return this.#panTo(camera.x - right / camera.zoom, camera.y + down / camera.zoom);
    const turn = 1.5 / Math.max(camera.zoom, 0.7);
    camera.yaw -= right * turn;
    camera.pitch = clamp(camera.pitch + down * turn, -1.5, 1.5);
  }

  /** What is under `place` stays there, but a solid comes back to the middle as the view widens. */
  zoom(factor, [across, up]) {
    const camera = this.#steered;
    const first = FIRST_CAMERAS[this.#shapeOf(this.view)].zoom;
    const { x, y, zoom: before } = camera;
    camera.zoom = clamp(before * factor, 0.4 * first, "yaw" in camera ? 8 : 48);
    const shift = 1 / before - 1 / camera.zoom;
    const farthest = "yaw" in camera ? 2.5 * Math.max(1 / first - 1 / camera.zoom, 0) : FARTHEST_PAN;
    this.#panTo(x + across * shift, y + up * shift, farthest);
  }

  /** Some of the tile always stays in sight. */
  #panTo(x, y, farthest = FARTHEST_PAN) {
    const camera = this.#steered;
    const reach = this.view === "tiled" ? farthest : Math.min(farthest, 1.1 + 0.8 / camera.zoom);
    Object.assign(camera, { x: clamp(x, -reach, reach), y: clamp(y, -reach, reach) });
  }

  moveLight(right, down) {
    const { yaw, pitch } = this.light;
    this.light = { yaw: clamp(yaw + right, -2.6, 2.6), pitch: clamp(pitch - down, -1.4, 1.4) };
  }

  /** Draw `view` into the renderer's rectangle: as on the stage, or as a fixed miniature. */
  draw(renderer, view, { level, time, miniature }) {
    const shape = this.#shapeOf(view);
    const camera = miniature ? (shape === "map" ? WHOLE : FIRST_CAMERAS[shape]) : this.camera;
    if (shape === "map") return renderer.drawMap(view, { camera, level });
    renderer.drawLit({
      ...{ subject: this.#subjectOf(view), camera, light: this.light, level, time },
      modelFrame: shape === "model" && this.modelFrame?.model === this.mesh ? this.modelFrame : undefined,
      staged: !miniature,
      sway: !miniature && this.isSwaying,
    });
  }
}
