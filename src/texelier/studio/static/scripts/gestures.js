// Pointer and keyboard movement over an element, in one form.

const KEY_STEP = 24;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.2, "=": 1.2, "-": 1 / 1.2 };

/** Call `move(right, down, isAlternate)` in pixels. Shift or a button other than the first is alternate. */
export function onMove(area, move) {
  area.oncontextmenu = (event) => event.preventDefault();
  area.onpointerdown = (start) => {
    let last = start;
    area.setPointerCapture(start.pointerId);
    area.onpointermove = (event) => {
      move(event.clientX - last.clientX, event.clientY - last.clientY, start.shiftKey || start.button > 0);
      last = event;
    };
  };
  area.onlostpointercapture = () => (area.onpointermove = null);
  area.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    move(...ARROWS[event.key].map((way) => way * KEY_STEP), event.shiftKey);
  });
}

export function onZoom(area, zoom) {
  area.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)));
  };
  area.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (ZOOM_KEYS[key] && !ctrlKey && !metaKey) zoom(ZOOM_KEYS[key]);
  });
}
