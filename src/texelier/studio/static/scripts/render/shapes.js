// The preview's meshes. Each is some patches: functions from (u, v), with v down, to a vertex.

import { direction } from "./matrices.js";

const CUBE_HALF = 0.7;
const CUBE_ROUNDING = 0.05;

const ramp = (value, width) => Math.min(Math.max(value / width, 0), 1);

function sphere(u, v) {
  const yaw = (2 * u - 1) * Math.PI;
  const normal = direction(yaw, (0.5 - v) * Math.PI);
  const freedom = ramp(Math.min(v, 1 - v), 0.15);
  return [...normal, ...normal, ...direction(yaw + Math.PI / 2, 0), 3 * u - 1, 1.5 * v - 0.25, freedom];
}

function cubeFace(yaw, pitch) {
  const out = direction(yaw, pitch);
  const right = direction(yaw + Math.PI / 2, 0);
  const up = direction(yaw, pitch + Math.PI / 2);
  const inner = CUBE_HALF - CUBE_ROUNDING;
  return (u, v) => {
    const sharp = out.map(
      (part, axis) => CUBE_HALF * (part + (2 * u - 1) * right[axis] + (1 - 2 * v) * up[axis]),
    );
    const core = sharp.map((part) => Math.min(Math.max(part, -inner), inner));
    const away = sharp.map((part, axis) => part - core[axis]);
    const normal = away.map((part) => part / Math.hypot(...away));
    const lean = normal.reduce((sum, part, axis) => sum + part * right[axis], 0);
    return [
      ...core.map((part, axis) => part + normal[axis] * CUBE_ROUNDING),
      ...normal,
      ...right.map((part, axis) => part - normal[axis] * lean),
      ...[u, v, ramp(Math.min(u, v, 1 - u, 1 - v), 0.04)],
    ];
  };
}

const plane = (u, v) => [2 * u - 1, 1 - 2 * v, 0, 0, 0, 1, 1, 0, 0, u, v, 1];

const QUARTER = Math.PI / 2;
const CUBE_FACES = [
  [0, 0],
  [1, 0],
  [2, 0],
  [3, 0],
  [0, 1],
  [0, -1],
];

/** `cells` divide a patch. `tileWidth` is one tile's size in the scene. A solid rests on its `floor`. */
export const SHAPES = {
  sphere: { patches: [sphere], cells: [288, 144], tileWidth: (2 * Math.PI) / 3, floor: -1.02 },
  cube: {
    patches: CUBE_FACES.map(([yaw, pitch]) => cubeFace(yaw * QUARTER, pitch * QUARTER)),
    cells: [96, 96],
    tileWidth: 2 * CUBE_HALF,
    floor: -CUBE_HALF - 0.03,
  },
  plane: { patches: [plane], cells: [160, 160], tileWidth: 2 },
  card: { patches: [plane], cells: [12, 12], tileWidth: 0 },
};

/** Vertices of position, normal, tangent and (u, v, freedom to be displaced), and triangles of them. */
export function tessellate({ patches, cells }, detail) {
  const [columns, rows] = cells.map((count) => Math.ceil(count * detail));
  const vertices = [];
  const indices = [];
  for (const patch of patches) {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const here = vertices.length / 12;
        const below = here + columns + 1;
        vertices.push(...patch(column / columns, row / rows));
        if (row < rows && column < columns) indices.push(here, below, here + 1, here + 1, below, below + 1);
      }
    }
  }
  return { vertices: new Float32Array(vertices), indices: new Uint32Array(indices) };
}
