// The preview's meshes. Each is some patches: functions from (u, v), with v down, to a vertex.

import { axes, direction } from "./matrices.js";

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
  const [right, up, out] = axes(yaw, pitch);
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

/** `cells` divide a patch. A solid has a `floor` and a `front`, and one tile is `span` wide on it. */
export const SHAPES = {
  sphere: { patches: [sphere], cells: [288, 144], span: (2 * Math.PI) / 3, floor: -1.02, front: 1 },
  cube: {
    patches: CUBE_FACES.map(([yaw, pitch]) => cubeFace(yaw * QUARTER, pitch * QUARTER)),
    cells: [96, 96],
    span: 2 * CUBE_HALF,
    floor: -CUBE_HALF - 0.03,
    front: CUBE_HALF,
  },
  plane: { patches: [plane], cells: [160, 160] },
  card: { patches: [plane], cells: [12, 12], isLevel: true },
  wall: { patches: [plane], cells: [1, 1], isLevel: true },
};

/** Attributes of position, normal, tangent and (u, v, freedom to be displaced), and triangles of them. */
export function tessellate({ patches, cells }, detail) {
  const [columns, rows] = cells.map((count) => Math.ceil(count * detail));
  const count = patches.length * (columns + 1) * (rows + 1);
  const attributes = [0, 1, 2, 3].map(() => ({ size: 3, values: new Float32Array(3 * count) }));
  const indices = [];
  let here = 0;
  for (const patch of patches) {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++, here++) {
        const below = here + columns + 1;
        const vertex = patch(column / columns, row / rows);
        for (let part = 0; part < 12; part++)
          attributes[Math.floor(part / 3)].values[3 * here + (part % 3)] = vertex[part];
        if (row < rows && column < columns) indices.push(here, below, here + 1, here + 1, below, below + 1);
      }
    }
  }
  return { attributes, indices: new Uint32Array(indices) };
}
