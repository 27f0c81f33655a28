// Column-major 4×4 matrices for the camera.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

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
const fit = (aspect, scale) => [scale / Math.max(aspect, 1), scale * Math.min(aspect, 1)];

/** A camera that circles the origin. Zoom narrows its lens, so it never enters the object. */
export function orbit({ yaw, pitch, zoom }, aspect) {
  const [distance, near, far] = [5.5, 2, 10];
  const back = direction(yaw, pitch);
  const right = direction(yaw + Math.PI / 2, 0);
  const up = direction(yaw, pitch + Math.PI / 2);
  const eye = back.map((part) => part * distance);
  const view = [0, 1, 2].flatMap((axis) => [right[axis], up[axis], back[axis], 0]);
  view.push(0, 0, -dot(back, eye), 1);
  const [x, y] = fit(aspect, distance * 0.76 * zoom);
  const depth = [(far + near) / (near - far), -1, 0, 0, (2 * far * near) / (near - far), 0];
  return { eye, viewProjection: multiply([x, 0, 0, 0, 0, y, 0, 0, 0, 0, ...depth], view) };
}

/** A head-on view of the square from -1 to 1, centred on (`x`, `y`). */
export function headOn({ x, y, zoom }, aspect) {
  const [across, up] = fit(aspect, zoom);
  const viewProjection = [across, 0, 0, 0, 0, up, 0, 0, 0, 0, -0.1, 0, -x * across, -y * up, 0, 1];
  return { eye: [0, 0, 1000], viewProjection };
}

/** Lays the square from -1 to 1 on the floor. */
export function onFloor(height, radius) {
  return [radius, 0, 0, 0, 0, 0, -radius, 0, 0, 1, 0, 0, 0, height, 0, 1];
}
