// What the viewport looks at, and from where.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const FIRST_CAMERAS = {
  sphere: { yaw: 0.15, pitch: 0.16, zoom: 1 },
  cube: { yaw: 0.62, pitch: 0.42, zoom: 0.92 },
  plane: { yaw: 0, pitch: -0.5, zoom: 1.05 },
  card: { yaw: 0, pitch: 0, zoom: 1.03 },
  tiled: { x: 0, y: 0, zoom: 3 },
  map: { x: 0, y: 0, zoom: 0.8 },
};
const FIRST_LIGHT = { yaw: -0.7, pitch: 0.6 };
const WHOLE = { x: 0, y: 0, zoom: 1 };
// Three of these span the stage at first, and the rest fill a wide one.
const TILED_REPEATS = 9;

export class Scene {
  /** "lit", "tiled" or the name of a map. */
  view = "lit";
  solid = "sphere";
  isCard = false;
  tiles = 1;
  sways = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  constructor() {
    this.reframe();
  }

  get shape() {
    return this.isCard ? "card" : this.solid;
  }

  get isLit() {
    return this.view === "lit" || this.view === "tiled";
  }

  get isSwaying() {
    return this.sways && this.isCard && this.view === "lit";
  }

  get camera() {
    return this.cameras[{ lit: this.shape, tiled: "tiled" }[this.view] ?? "map"];
  }

  reframe() {
    this.cameras = structuredClone(FIRST_CAMERAS);
    this.light = { ...FIRST_LIGHT };
  }

  /** Orbit or pan. Distances are in halves of the stage's shorter side. */
  drag(right, down) {
    const { camera } = this;
    if ("yaw" in camera) {
      camera.yaw -= (2 * right) / camera.zoom;
      camera.pitch = clamp(camera.pitch + (2 * down) / camera.zoom, -1.5, 1.5);
    } else {
      camera.x = clamp(camera.x - right / camera.zoom, -1, 1);
      camera.y = clamp(camera.y + down / camera.zoom, -1, 1);
    }
  }

  zoom(factor) {
    this.camera.zoom = clamp(this.camera.zoom * factor, 0.4, "yaw" in this.camera ? 6 : 48);
  }

  moveLight(right, down) {
    this.light.yaw = clamp(this.light.yaw + right, -2.2, 2.2);
    this.light.pitch = clamp(this.light.pitch - down, -1.4, 1.4);
  }

  /** Draw `view` into the renderer's rectangle: as on the stage, or as a fixed miniature. */
  draw(renderer, view, { level, time, miniature }) {
    const { light, shape } = this;
    const camera = miniature ? (view === "tiled" ? FIRST_CAMERAS.tiled : WHOLE) : this.camera;
    if (view === "lit") {
      const tiles = this.isCard ? 1 : this.tiles;
      const pose = miniature
        ? { camera: FIRST_CAMERAS[shape], grounded: false }
        : { camera, sway: this.isSwaying };
      renderer.drawLit({ shape, light, tiles, level, time, ...pose });
    } else if (view === "tiled") {
      renderer.drawLit({ shape: "card", camera, light, tiles: TILED_REPEATS, level });
    } else {
      renderer.drawMap(view, { camera, level });
    }
  }
}
