// Column-major 4×4 matrices for the camera. At a `zoom` of 1, two units span a view's shorter side.

/** The unit vector at `yaw` round from +Z toward +X, and `pitch` above the horizon. */
export function direction(yaw, pitch) {
  return [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
}

export function multiply(a, b) {
  return b.map((_, index) => {
    const row = index % 4;
    return [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + row] * b[index - row + k], 0);
  });
}

/** Scales that fit a square into the shorter side of a viewport. */
export const fit = (aspect, scale) => [scale / Math.max(aspect, 1), scale * Math.min(aspect, 1)];

/** The directions right, up and back of something at that heading. */
export const axes = (yaw, pitch) => [
  direction(yaw + Math.PI / 2, 0),
  direction(yaw, pitch + Math.PI / 2),
  direction(yaw, pitch),
];

export const ORBIT_DISTANCE = 5.5;

/** A camera that circles the origin. It zooms and pans with its lens, so it never enters the object. */
export function orbit({ yaw, pitch, x = 0, y = 0, zoom }, aspect) {
  const [distance, near, far] = [ORBIT_DISTANCE, 2, 10];
  const [right, up, back] = axes(yaw, pitch);
  const eye = back.map((part) => part * distance);
  const view = [0, 1, 2].flatMap((axis) => [right[axis], up[axis], back[axis], 0]);
  view.push(0, 0, -distance, 1);
  const [across, high] = fit(aspect, zoom);
  const lens = [across * distance, 0, 0, 0, 0, high * distance, 0, 0, x * across, y * high];
  const depth = [(far + near) / (near - far), -1, 0, 0, (2 * far * near) / (near - far), 0];
  return { eye, viewProjection: multiply([...lens, ...depth], view) };
}

/** A head-on view, centred on (`x`, `y`). */
export function headOn({ x, y, zoom }, aspect) {
  const [across, up] = fit(aspect, zoom);
  const viewProjection = [across, 0, 0, 0, 0, up, 0, 0, 0, 0, -0.1, 0, -x * across, -y * up, 0, 1];
  return { eye: [0, 0, 1000], viewProjection };
}

/** Lays the square from -1 to 1 on the floor. */
export function onFloor(height, radius) {
  return [radius, 0, 0, 0, 0, 0, -radius, 0, 0, 1, 0, 0, 0, height, 0, 1];
}
