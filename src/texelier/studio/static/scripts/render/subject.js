// How a tile is laid on a shape or a model: unstretched, and so with a known number of units to the metre.

import { SHAPES } from "./shapes.js";

// The wall is this many of the tile's longer side across, with a whole tile in its middle.
const WALL_REACH = 15;
const MODEL_RADIUS = 1.2;
const UNMOVED = {
  origin: [0, 0, 0],
  unit: 1,
  box: [0, 0, 0],
  stretch: [1, 1, 1],
  tiles: [1, 1],
  firstUv: [0, 0],
  front: 0,
};

/** Half the width and height of a tile that is seen flat. */
export const extentOf = (tile) => tile.map((side) => side / Math.max(...tile));

/** A model's mesh with its `unit` in metres, its `middle`, and how far it reaches from there: at all, and on the level. */
export function measured(mesh) {
  const middle = mesh.low.map((side, axis) => (side + mesh.high[axis]) / 2);
  const { values } = mesh.attributes[0];
  let [whole, level] = [0, 0];
  for (let at = 0; at < values.length; at += 3) {
    const around = (values[at] - middle[0]) ** 2 + (values[at + 2] - middle[2]) ** 2;
    level = Math.max(level, around);
    whole = Math.max(whole, around + (values[at + 1] - middle[1]) ** 2);
  }
  return { ...mesh, unit: 1, middle, radius: Math.sqrt(whole) || 1, levelRadius: Math.sqrt(level) };
}

function onModel({ low, high, middle, radius, levelRadius, unit }) {
  const scale = MODEL_RADIUS / radius;
  const box = high.map((side, axis) => side - low[axis]);
  const extent = [levelRadius * scale, (box[1] * scale) / 2];
  return {
    origin: middle,
    unit,
    box: box.map((side) => side * unit),
    stretch: [scale, scale, scale],
    unitsPerMetre: scale / unit,
    extent,
    floor: -extent[1] - 0.005,
  };
}

function onSolid({ span, floor, front }, [width, height], tiles) {
  const unitsPerMetre = span / tiles / width;
  return { tiles: [tiles, (tiles * width) / height], unitsPerMetre, extent: [1, -floor], floor, front };
}

function onPlane(tile, tiles) {
  const extent = extentOf(tile);
  const unitsPerMetre = 2 / tiles / Math.max(...tile);
  return { tiles: [tiles, tiles], stretch: [...extent, 1], unitsPerMetre, extent };
}

function onWall(tile) {
  const tiles = extentOf(tile).map((half) => WALL_REACH / half);
  const firstUv = tiles.map((count) => 0.5 - count / 2);
  return { ...onPlane(tile, 1), tiles, firstUv, stretch: [WALL_REACH, WALL_REACH, 1] };
}

/**
 * `shape` is the name of one, or a model's mesh, and `tiles` of `tile` metres cross it.
 * Gives the mesh's uniforms, half of its width and height as `extent`, and a solid's `floor`.
 */
export function subjectOf(shape, tile, tiles = 1) {
  const plain = { ...UNMOVED, shape };
  if (shape.indices) return { ...plain, ...onModel(shape) };
  if (shape === "wall") return { ...plain, ...onWall(tile) };
  return { ...plain, ...(SHAPES[shape].span ? onSolid(SHAPES[shape], tile, tiles) : onPlane(tile, tiles)) };
}
