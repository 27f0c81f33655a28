// Pointer and keyboard movement over an element, in one form.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.2, "=": 1.2, "-": 1 / 1.2 };
const PIXELS_PER_LINE = 30;

/**
 * Call `move(right, down, isAlternate)` in pixels. Shift or a button other than the first is alternate.
 * `end(isCancelled)` follows each drag or held key. Escape, or a second finger, cancels a drag.
 */
export function onMove(area, move, { end, keyStep = 24 } = {}) {
  let drag;
  const finish = (isCancelled) => {
    drag?.abort();
    drag = undefined;
    end?.(isCancelled);
  };
  area.oncontextmenu = (event) => event.preventDefault();
  area.addEventListener("pointerdown", (start) => {
    if (start.target !== area) return;
    if (drag) return finish(true);
    let last = start;
    const { signal } = (drag = new AbortController());
    const moved = (event) => {
      move(event.clientX - last.clientX, event.clientY - last.clientY, event.shiftKey || start.button > 0);
      last = event;
    };
    area.setPointerCapture(start.pointerId);
    area.addEventListener("pointermove", moved, { signal });
    area.addEventListener("lostpointercapture", () => finish(false), { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && finish(true), { signal });
  });
  area.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key] || event.target !== area) return;
    event.preventDefault();
    move(...ARROWS[event.key].map((way) => way * keyStep), event.shiftKey);
  });
  area.addEventListener("keyup", ({ key }) => ARROWS[key] && !drag && finish(false));
  area.addEventListener("blur", () => drag || finish(false));
}

/** Call `zoom(factor, place)` for the wheel, a pinch or a key. A key has no place. */
export function onZoom(area, zoom) {
  area.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_LINE : 1);
    zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), event);
  };
  area.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (ZOOM_KEYS[key] && !ctrlKey && !metaKey) zoom(ZOOM_KEYS[key]);
  });

  const fingers = new Map();
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
  area.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") return;
    const before = fingers.get(event.pointerId);
    const other = [...fingers.values()].find((finger) => finger !== before);
    fingers.set(event.pointerId, event);
    if (before && other) zoom(apart(event, other) / apart(before, other), other);
  });
  for (const lifted of ["pointerup", "pointercancel"])
    area.addEventListener(lifted, ({ pointerId }) => fingers.delete(pointerId));
}
