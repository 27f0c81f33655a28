// The stage and the strip of views below it. One canvas lies over both, so maps are uploaded once.

import { DecalHandle } from "./decal-handle.js";
import { byId } from "./dom.js";
import { fetchLighting, fetchModel } from "./frames.js";
import { onMove, onZoom } from "./gestures.js";
import { showProblem } from "./notices.js";
import { Renderer } from "./render/renderer.js";
import { measured } from "./render/subject.js";
import { ScaleMarks } from "./scale-marks.js";
import { Scene } from "./scene.js";
import { naming } from "./uploads.js";
import { ViewTools } from "./view-tools.js";

export class Viewport {
  #canvas = byId("canvas");
  #stage = byId("stage");
  #scene = new Scene();
  #marks = new ScaleMarks();
  #editing;
  #rebake;
  #tools;
  #decal;
  #renderer;
  #request;
  #stripIsStale;
  #viewUnderMask = "lit";
  #opening;

  /** `rebake()` is called when `needs` has changed. */
  constructor(rebake, editing) {
    [this.#rebake, this.#editing] = [rebake, editing];
    this.#tools = new ViewTools(this.#actions());
    this.#decal = new DecalHandle(editing);
    this.#stage.append(this.#marks.figure, this.#decal.ring);
    byId("mip").parentNode.after(this.#marks.ruler);
    this.#followGestures();

    // An edit changes the picture only when its bake arrives.
    editing.watch(() => {
      const before = this.#scene.view;
      this.#showControls();
      if (this.#scene.view !== before) this.#drawSoon();
    });
    document.addEventListener("model-dropped", ({ detail }) => this.#openModel(detail));
    document.addEventListener("server-back", () => this.#light());
    new ResizeObserver(() => this.#refresh()).observe(this.#canvas);
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = null;
      this.#refresh();
    });
    this.#light();
  }

  /** What to bake. Texelier's own mips are sent only when the slider asks to see one. */
  get needs() {
    const { view, solid, mesh } = this.#scene;
    const model = view === "lit" && solid === "model" && mesh.hasUvs ? mesh : undefined;
    return { size: this.#tools.size, mips: this.#tools.mip > 0, mask: this.#mask, model };
  }

  show(frame) {
    const scene = this.#scene;
    // Until the model's own bake follows the tile's, the tile is projected on it.
    Object.assign(scene, frame.model ? { modelFrame: frame } : { frame, modelFrame: undefined });
    if (!this.#has(scene.view) && scene.view !== "mask") scene.view = "lit";
    this.#refresh();
  }

  get #masks() {
    const [, ...laid] = this.#editing.previewed.layers ?? [];
    return laid.filter(({ hidden }) => !hidden).map(({ name }) => name);
  }

  get #mask() {
    return this.#masks.find((name) => name === this.#editing.maskShown);
  }

  #has(view) {
    const { frame } = this.#scene;
    if (view === "mask") return Object.hasOwn(frame.masks, this.#mask);
    return view === "lit" || view === "tiled" || view in frame.texels;
  }

  #actions() {
    const [scene, editing] = [this.#scene, this.#editing];
    const actions = {
      view: (view) => this.#look(view),
      shape: (solid) => this.#look("lit", solid),
      mask: (name) => editing.showMask(name, editing.maskShown ? editing.place.slice(0, -1) : []),
      place: () => {
        this.#look("tiled");
        scene.frameOneTile();
      },
      model: (file) => this.#openModel(file),
      unit: (unit) => {
        scene.mesh = { ...scene.mesh, unit };
        this.#rebake();
      },
      tiles: (count) => (scene.tiles = count),
      sway: () => (scene.sways = !scene.sways),
      figure: () => (scene.wantsFigure = !scene.wantsFigure),
      reframe: () => scene.reframe(),
      resample: () => this.#rebake(),
      lighting: (name) => {
        localStorage.lighting = name;
        this.#light();
      },
    };
    const refreshing = (action) => (choice) => {
      action(choice);
      this.#refresh();
    };
    return Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, refreshing(action)]));
  }

  #look(view, solid = this.#scene.solid) {
    if (this.#editing.maskShown) this.#editing.showMask(null);
    const before = this.needs.model;
    Object.assign(this.#scene, { view, solid });
    if (this.needs.model !== before) this.#rebake();
  }

  #followGestures() {
    const [scene, stage] = [this.#scene, this.#stage];
    const unit = () => 2 / Math.min(stage.clientWidth, stage.clientHeight);
    const moveLight = (right, down) => {
      if (scene.lighting) scene.moveLight(right, down);
      this.#refresh();
    };
    onMove(byId("light"), (right, down) => moveLight(right / 70, down / 70));
    onMove(stage, (right, down, isAlternate) => {
      if (isAlternate) return moveLight(1.6 * right * unit(), 1.6 * down * unit());
      scene.drag(right * unit(), down * unit());
      this.#refresh(false);
    });
    onZoom(stage, (factor, pointer) => {
      const { left, top, width, height } = stage.getBoundingClientRect();
      const offset = pointer
        ? [pointer.clientX - left - width / 2, top + height / 2 - pointer.clientY]
        : [0, 0];
      scene.zoom(factor, [offset[0] * unit(), offset[1] * unit()]);
      this.#refresh(false);
    });
    stage.ondblclick = ({ target }) => target === stage && byId("reframe").click();
  }

  /** Take up the lighting that was last chosen, with its own lamp. */
  async #light() {
    const name = localStorage.lighting;
    try {
      const lighting = await fetchLighting(name);
      if (name !== localStorage.lighting) return;
      if (lighting !== this.#scene.lighting) Object.assign(this.#scene, { lighting, light: undefined });
      showProblem("lighting");
    } catch (error) {
      delete localStorage.lighting;
      if (name && !this.#scene.lighting) return this.#light();
      showProblem("lighting", error.message);
    }
    this.#refresh();
  }

  async #openModel(file) {
    this.#opening?.abort();
    const { signal } = (this.#opening = new AbortController());
    for (const source of ["model", "action"]) showProblem(source);
    byId("viewport").ariaBusy = true;
    try {
      const mesh = (this.#scene.mesh = measured(await naming(file.name, () => fetchModel(file, signal))));
      if (this.#scene.isCard)
        showProblem("model", `Choose a surface to see ${file.name}. This is a cut-out.`);
      else if (!mesh.hasUvs) showProblem("model", `${file.name} is shown as a draft: ${mesh.note}`);
      this.#look("lit", "model");
      this.#rebake();
      this.#refresh();
    } catch (error) {
      if (!signal.aborted) showProblem("action", error.message);
    }
    if (!signal.aborted) byId("viewport").ariaBusy = null;
  }

  #refresh(stripToo = true) {
    this.#showControls();
    this.#stripIsStale ||= stripToo;
    this.#drawSoon();
  }

  #showControls() {
    const [scene, mask] = [this.#scene, this.#mask];
    if (scene.view !== "mask") this.#viewUnderMask = scene.view;
    scene.view = mask ? "mask" : this.#viewUnderMask;
    this.#tools.show(scene, { masks: this.#masks, mask, hasDecal: Boolean(this.#editing.decal) });
    if (scene.frame) this.#placeMarks();
  }

  #placeMarks() {
    const { clientWidth: width, clientHeight: height } = this.#stage;
    const { x, y, zoom } = this.#scene.camera;
    const scale = (zoom * Math.min(width, height)) / 2;
    const toPixels = (across, up) => [width / 2 + (across - x) * scale, height / 2 - (up - y) * scale];
    for (const marks of [this.#marks, this.#decal]) marks.place(this.#scene, { scale, toPixels });
  }

  #drawSoon() {
    this.#request ??= requestAnimationFrame((now) => {
      this.#request = null;
      if (!this.#scene.frame || !this.#scene.lighting) return;
      try {
        this.#draw(now / 1000);
        if (this.#scene.isSwaying) this.#drawSoon();
      } catch (error) {
        showProblem("drawing", error.message);
      }
    });
  }

  #draw(time) {
    const [canvas, scene] = [this.#canvas, this.#scene];
    const whole = canvas.getBoundingClientRect();
    const pixels = (length) => Math.round(length * Math.min(devicePixelRatio, 2));
    if (canvas.width !== pixels(whole.width) || canvas.height !== pixels(whole.height)) {
      Object.assign(canvas, { width: pixels(whole.width), height: pixels(whole.height) });
      this.#stripIsStale = true;
    }
    const renderer = (this.#renderer ??= new Renderer(canvas));
    renderer.load(scene.frame, scene.lighting);

    // A draft is itself as small as some mip of the full bake.
    const wanted = this.#tools.mip - Math.log2(this.#tools.size / scene.frame.size);
    const level = Math.min(Math.max(wanted, 0), Math.floor(Math.log2(scene.frame.size)));
    const drawIn = (area, view, miniature) => {
      const { left, bottom, width, height } = area.getBoundingClientRect();
      renderer.begin(...[left - whole.left, whole.bottom - bottom, width, height].map(pixels));
      if (this.#has(view)) scene.draw(renderer, view, { level, time, miniature });
    };
    // The last picture stays until a mask has arrived.
    if (this.#has(scene.view)) drawIn(this.#stage, scene.view, false);
    if (this.#stripIsStale)
      for (const button of byId("strip").children) drawIn(button.firstChild, button.dataset.view, true);
    this.#stripIsStale = false;
  }
}
