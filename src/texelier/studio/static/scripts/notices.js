// Progress, errors and confirmations.

import { byId, element, icon, iconButton } from "./dom.js";

const problems = new Map();
let toastTimer;

/** `state` is "baking", "ready" or "failed". */
export function showStatus(state, text) {
  document.body.dataset.state = state;
  byId("status").textContent = text;
}

/** Show the problem of one `source`, in place of its last. With no message, take it away. */
export function showProblem(source, message) {
  if (problems.get(source)?.textContent === message) return;
  problems.get(source)?.remove();
  problems.delete(source);
  if (!message) return;
  const dismiss = iconButton("close", "Dismiss", () => problems.get(source).remove());
  problems.set(
    source,
    element("div", { className: "problem" }, icon("warning"), element("p", {}, message), dismiss),
  );
  byId("problems").append(problems.get(source));
}

export function toast(text) {
  byId("toast").replaceChildren(element("span", {}, icon("check"), text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 2500);
}

/** Wrap something that the user asked for, so that its failure is shown. */
export function reporting(action) {
  return async (...given) => {
    showProblem("action");
    try {
      await action(...given);
    } catch (error) {
      showProblem("action", error.message);
    }
  };
}
