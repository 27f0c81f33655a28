// Building the page. Text is only ever added as text nodes, so nothing from a recipe can become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const { dataset, ...rest } = properties;
  const made = Object.assign(document.createElement(tag), rest);
  Object.assign(made.dataset, dataset);
  made.append(...children);
  return made;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `icons.svg#${name}`);
  svg.ariaHidden = "true";
  svg.append(use);
  return svg;
}

export function iconButton(name, label, onclick) {
  return element(
    "button",
    { className: "quiet square", ariaLabel: label, title: label, onclick },
    icon(name),
  );
}

/** `mortar_size` as "Mortar size". */
export const inWords = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Give the static page its icons, close buttons and menu positions. */
export function decorate() {
  for (const owner of document.querySelectorAll("[data-icon]")) owner.prepend(icon(owner.dataset.icon));
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector("header").append(iconButton("close", "Close", () => dialog.close()));
  }
  for (const opener of document.querySelectorAll("[popovertarget]")) hangMenu(opener);
}

/** Open a button's popover below it, or as far up as it must to fit. */
export function hangMenu(opener, menu = opener.popoverTargetElement) {
  opener.onclick = (event) => {
    event.preventDefault();
    menu.togglePopover();
    const { right, bottom } = opener.getBoundingClientRect();
    const top = Math.max(Math.min(bottom + 4, innerHeight - menu.offsetHeight - 8), 0);
    Object.assign(menu.style, { right: `${innerWidth - right}px`, top: `${top}px` });
  };
  // Before the item acts, as that may take the menu off the page.
  menu.addEventListener("click", () => menu.togglePopover(false), true);
}
