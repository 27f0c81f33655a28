// Things of a known size to stand beside a material. An outline is in centimetres, from its top left.

const PERSON = {
  caption: "1.75 m",
  sides: [56, 175],
  outline: `M28 0c5.5 0 8.5 4.5 8.5 10.5c0 5-1.5 9-4 11.5v4c2 3 9 4 13 6c3 1.5 4 5 4.5 10l2.5 22
    l2 22c1.5 4 1.5 9-1 13c-2.5 1-4.5-4-4.5-12l-4-21l-2.5-16l-1.5 20l3 19l-2 36l.5 14l-3 27l3.5 7
    c0 2-10.5 3-10.5 0l.5-8l-1.5-25l.5-14l-4-32l-4 32l.5 14l-1.5 25l.5 8c0 3-10.5 2-10.5 0l3.5-7
    l-3-27l.5-14l-2-36l3-19l-1.5-20l-2.5 16l-4 21c0 8-2 13-4.5 12c-2.5-4-2.5-9-1-13l2-22l2.5-22
    c.5-5 1.5-8.5 4.5-10c4-2 11-3 13-6v-4c-2.5-2.5-4-6.5-4-11.5c0-6 3-10.5 8.5-10.5z`,
};
const HAND = {
  caption: "19 cm",
  sides: [13, 19],
  outline: `M4.8 19c-1.3-1.5-3.2-4.2-4.7-8c-.4-1.2 1-1.8 1.7-.8l2 2.5l.2-3.7l-.4-7
    c0-1.3 1.7-1.4 1.8-.1l.7 6.1h.4l.1-7c0-1.3 1.8-1.3 1.85 0l.05 7.2l.35.05l.75-6.2
    c.15-1.2 1.8-1.1 1.75.15l-.65 6.7l.3.15l.6-4.4c.2-1 1.55-.8 1.4.3l-.6 5.8
    c-.1 3-.5 5.8-1.6 8.3z`,
};
const SMALLEST_BESIDE_A_PERSON = 0.45;
const GAP = 0.15;

/** A person, or a hand for something small, with its rectangle to the right of `subject`, in its units. */
export function figureFor({ extent, floor, unitsPerMetre }) {
  const figure = (2 * Math.max(...extent)) / unitsPerMetre < SMALLEST_BESIDE_A_PERSON ? HAND : PERSON;
  const [width, height] = figure.sides.map((side) => (side / 100) * unitsPerMetre);
  return { ...figure, left: extent[0] + GAP, bottom: floor ?? -extent[1], width, height };
}

/** `camera`, moved so that at first both the subject and the figure lie within `room` of the middle. */
export function besideFigure(camera, { extent }, { left, bottom, width, height }, room) {
  const [west, east, top] = [-extent[0], left + width, Math.max(extent[1], bottom + height)];
  const shrink = Math.min((2 * room) / Math.max(east - west, top - bottom), 1);
  const [x, y] = [camera.x / shrink + (west + east) / 2, camera.y / shrink + (bottom + top) / 2];
  return { ...camera, x, y, zoom: camera.zoom * shrink };
}
