// A ring over the selected decal on a flat view. It is dragged to move the decal, and its knob turns and sizes it.

import { element } from "./dom.js";
import { onMove } from "./gestures.js";

const SMALLEST_RING = 12;
const KEY_STEP = 4;
const SNAP_DEGREES = 15;

const rounded = (value, places) => Number(value.toFixed(places));
const wrapped = (share) => rounded(share - Math.floor(share), 4);

export class DecalHandle {
  #editing;
  #knob = element("i", { title: "Drag to turn and size it. Shift snaps the angle" });
  /** The tile's width and height on the stage, and a metre there, in pixels. */
  #tile;
  #metre;
  /** While a gesture lasts: the decal before it, and how far it has gone. */
  #gesture;

  ring = element(
    "div",
    { id: "decal", hidden: true, tabIndex: 0, role: "application", ariaLabel: "Decal. Arrow keys move it." },
    this.#knob,
  );

  constructor(editing) {
    this.#editing = editing;
    this.#follow(this.ring, ({ u, v }, right, down) => ({
      u: u + right / this.#tile[0],
      v: v + down / this.#tile[1],
    }));
    this.#follow(this.#knob, ({ size, angle }, right, down, snaps) => {
      const [radius, turn] = [this.#radius(size), (angle * Math.PI) / 180];
      const [x, y] = [radius * Math.cos(turn) + right, radius * Math.sin(turn) + down];
      const step = snaps ? SNAP_DEGREES : 1;
      return {
        size: Number(((size * Math.max(Math.hypot(x, y), 2)) / radius).toPrecision(3)),
        angle: step * Math.round((Math.atan2(y, x) * 180) / Math.PI / step),
      };
    });
  }

  #radius(size) {
    return Math.max((size * this.#metre) / 2, SMALLEST_RING);
  }

  /** `changes(decal, right, down, isAlternate)` says what the whole gesture so far does to the decal. */
  #follow(part, changes) {
    const send = (decal, settled) =>
      this.#editing.moveDecal({ ...decal, u: wrapped(decal.u), v: wrapped(decal.v) }, settled);
    const move = (right, down, isAlternate) => {
      if (!this.#editing.decal) return;
      const gesture = (this.#gesture ??= { before: this.#editing.decal, right: 0, down: 0 });
      gesture.right += right;
      gesture.down += down;
      gesture.now = {
        ...gesture.before,
        ...changes(gesture.before, gesture.right, gesture.down, isAlternate),
      };
      send(gesture.now, false);
    };
    const end = (isCancelled) => {
      const gesture = this.#gesture;
      this.#gesture = undefined;
      if (!gesture || !this.#editing.decal) return;
      if (isCancelled) this.#editing.moveDecal(gesture.before, true);
      else send(gesture.now, true);
    };
    onMove(part, move, { end, keyStep: KEY_STEP });
  }

  place({ view, subject }, lens) {
    const decal = this.#gesture?.now ?? this.#editing.decal;
    this.ring.hidden = !decal || view === "lit";
    if (this.ring.hidden) return;
    const [across, up] = subject.extent;
    this.#tile = subject.extent.map((half) => 2 * half * lens.scale);
    this.#metre = subject.unitsPerMetre * lens.scale;
    const [left, top] = lens.toPixels((2 * decal.u - 1) * across, (1 - 2 * decal.v) * up);
    const width = `${2 * this.#radius(decal.size)}px`;
    Object.assign(this.ring.style, {
      left: `${left}px`,
      top: `${top}px`,
      width,
      rotate: `${decal.angle}deg`,
    });
  }
}
