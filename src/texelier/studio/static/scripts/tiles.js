// A button with a thumbnail and a caption, and arrow keys for a grid of them.

import { element } from "./dom.js";

const THUMBNAIL_SIDE = 160;

export function recipeTile(thumbnails, editing, recipe, caption, options) {
  const picture = thumbnails.make(recipe, THUMBNAIL_SIDE, options);
  const onclick = () => editing.set(recipe);
  return element("button", { className: "tile", onclick }, picture, element("span", {}, caption));
}

/** Let arrow keys go to the nearest button that way, so that a grid need be only one stop for Tab. */
export function useArrowKeys(grid) {
  const buttons = () => [...grid.querySelectorAll("button")];
  grid.addEventListener("focusin", ({ target }) => {
    for (const button of buttons()) button.tabIndex = button === target ? 0 : -1;
  });
  grid.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    const inOrder = way > 0 ? buttons() : buttons().reverse();
    let ahead = inOrder.slice(inOrder.indexOf(event.target) + 1);
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      const { offsetTop, offsetLeft } = event.target;
      const nextRow = ahead.find((button) => button.offsetTop !== offsetTop)?.offsetTop;
      const aside = (button) => Math.abs(button.offsetLeft - offsetLeft);
      ahead = ahead.filter((button) => button.offsetTop === nextRow).sort((a, b) => aside(a) - aside(b));
    }
    ahead[0]?.focus();
  });
}
