// Arrow keys for a grid of tiles.

/** Let arrow keys go to the nearest button that way, so that a grid need be only one stop for Tab. */
export function useArrowKeys(grid, selector = "button:enabled") {
  const buttons = () => [...grid.querySelectorAll(selector)];
  grid.addEventListener("focusin", ({ target }) => {
    if (!target.matches(selector)) return;
    for (const button of buttons()) button.tabIndex = button === target ? 0 : -1;
  });
  grid.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    const inOrder = way > 0 ? buttons() : buttons().reverse();
    let ahead = inOrder.slice(inOrder.indexOf(event.target) + 1);
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      const row = (button) => button?.getBoundingClientRect().top;
      const aside = (button) =>
        Math.abs(button.getBoundingClientRect().left - event.target.getBoundingClientRect().left);
      const nextRow = row(ahead.find((button) => row(button) !== row(event.target)));
      ahead = ahead.filter((button) => row(button) === nextRow).sort((a, b) => aside(a) - aside(b));
    }
    ahead[0]?.focus();
  });
}
