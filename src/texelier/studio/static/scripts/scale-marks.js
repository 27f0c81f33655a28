// The ruler and the figure, which tell how large the material is.

import { element } from "./dom.js";
import { ORBIT_DISTANCE } from "./render/matrices.js";

const LONGEST_RULER = 130;
const UNITS = { m: 1, cm: 0.01, mm: 0.001 };

const svgElement = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

/** The longest of 1, 2, 5, 10, 20... that is no more than `most`. */
function roundLength(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
}

function lengthInWords(metres) {
  const unit = Object.keys(UNITS).find((name) => metres >= 0.99 * UNITS[name]) ?? "mm";
  return `${Number((metres / UNITS[unit]).toPrecision(3))} ${unit}`;
}

export class ScaleMarks {
  #bar = element("i");
  #length = element("span");
  #drawing = svgElement("svg");
  #outline = this.#drawing.appendChild(svgElement("path"));
  #caption = element("span");

  ruler = element(
    "div",
    { id: "ruler", title: "A length on the nearest part of the surface" },
    this.#length,
    this.#bar,
  );
  figure = element(
    "div",
    { id: "scale-figure", hidden: true, ariaHidden: "true" },
    this.#drawing,
    this.#caption,
  );

  /** `lens` turns the scene's units into the stage's pixels. */
  place({ subject, figure, isCard }, lens) {
    const nearer = ORBIT_DISTANCE / (ORBIT_DISTANCE - subject.front);
    const pixelsPerMetre = subject.unitsPerMetre * lens.scale * nearer;
    const metres = roundLength(LONGEST_RULER / pixelsPerMetre);
    this.ruler.hidden = isCard;
    this.#bar.style.width = `${metres * pixelsPerMetre}px`;
    this.#length.textContent = lengthInWords(metres);

    this.figure.hidden = !figure;
    if (!figure) return;
    const [left, top] = lens.toPixels(figure.left, figure.bottom + figure.height);
    const box = { left, top, width: figure.width * lens.scale, height: figure.height * lens.scale };
    for (const [side, pixels] of Object.entries(box)) this.figure.style[side] = `${pixels}px`;
    this.#drawing.setAttribute("viewBox", `0 0 ${figure.sides.join(" ")}`);
    this.#outline.setAttribute("d", figure.outline);
    this.#caption.textContent = figure.caption;
  }
}
