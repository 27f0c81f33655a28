// Progress, errors, questions and confirmations.

import { byId, element, icon, iconButton } from "./dom.js";
import { commitTyping } from "./typing.js";

const problems = new Map();
let toastTimer;

/** `state` is "baking", "ready" or "failed". */
export function showStatus(state, text) {
  document.body.dataset.state = state;
  byId("status").textContent = text;
}

/**
 * Show the problem of one `source`, in place of its last. With no message, take it away.
 * `actions` are buttons, by their labels, and a `mild` problem is only a warning.
 */
export function showProblem(source, message, { actions = {}, mild = false } = {}) {
  if (problems.get(source)?.message === (message || undefined)) return;
  problems.get(source)?.box.remove();
  problems.delete(source);
  if (message) {
    const buttons = Object.entries(actions).map(([label, onclick]) =>
      element("button", { className: "small", onclick }, label),
    );
    const box = element("div", { className: mild ? "problem mild" : "problem" }, icon("warning"));
    const dismiss = iconButton("close", "Dismiss", () => box.remove());
    const choices = buttons.length ? [element("span", { className: "row" }, ...buttons)] : [];
    box.append(element("p", {}, message, ...choices), dismiss);
    problems.set(source, { message, box });
    byId("problems").append(box);
  }
  // One cause, such as a server that has stopped, is told once.
  const all = [...problems.values()];
  for (const problem of all)
    problem.box.hidden = all.find((one) => one.message === problem.message) !== problem;
}

/** Show the warnings that came with a reply, even if the same ones were dismissed before. */
export function showWarnings(warnings = []) {
  showProblem("warnings");
  showProblem("warnings", warnings.join("\n"), { mild: true });
}

/** Name the values that a recipe has lost, each { path, value, why }. */
export function showLeftOut(misfits) {
  const lines = misfits.map(({ path, value, why }) => `${path} = ${value} (${why})`);
  showProblem("left out", lines.length && ["Left out, as it does not fit:", ...lines].join("\n"), {
    mild: true,
  });
}

export function toast(text) {
  byId("toast").replaceChildren(element("span", {}, icon("check"), text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").firstChild.hidden = true), 2500);
}

export async function whileBusy(text, promise) {
  const note = element("span", {}, text);
  byId("busy").append(note);
  try {
    return await promise;
  } finally {
    note.remove();
  }
}

/** Gives the key of the chosen answer, or undefined. An answer is [label, what it does]. */
export function question(title, text, answers) {
  const dialog = byId("question");
  byId("question-title").textContent = title;
  byId("question-text").textContent = text;
  byId("answers").replaceChildren(
    ...Object.entries(answers).map(([value, [label, about]], index) =>
      element("button", { value, autofocus: !index }, element("b", {}, label), element("span", {}, about)),
    ),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue || undefined)));
}

/** Wrap something that the user asked for: what is being typed counts first, and a failure is shown. */
export function reporting(action) {
  return async (...given) => {
    if (!commitTyping()) return;
    showProblem("action");
    try {
      await action(...given);
    } catch (error) {
      showProblem("action", error.message);
    }
  };
}
