// Fields that are typed in. Their text counts at Enter, on leaving them, and before any command.

import { element } from "./dom.js";

/** The field whose text has not been taken yet. */
let pending = null;

/** Take what is being typed. False means that it was refused, and is now in sight with the reason. */
export function commitTyping() {
  if (!pending?.input.isConnected) pending = null;
  pending?.commit();
  pending?.input.focus();
  return !pending;
}

/** Put back the value that the typing would replace, and say whether there was any. */
export function dropTyping() {
  const wasTyping = Boolean(pending);
  pending?.drop();
  return wasTyping;
}

// A refused text stays when its field is left, so Esc must reach it from anywhere.
addEventListener("keydown", ({ key }) => key === "Escape" && dropTyping());

/** `take(text)` uses the text, or throws the reason why not, which goes to `refuse`. "" takes a reason away. */
export function textField(properties, take, refuse) {
  const input = element("input", {
    className: "entry",
    autocomplete: "off",
    spellcheck: false,
    ...properties,
  });
  let shown = "";
  const field = {
    input,
    show(text) {
      if (pending === field && text === shown && document.activeElement === input) return;
      shown = text;
      field.drop();
    },
    drop() {
      if (pending === field) pending = null;
      input.value = shown;
      input.ariaInvalid = null;
      refuse("");
    },
    commit() {
      if (pending !== field) return;
      pending = null;
      try {
        take(input.value.trim());
        field.drop();
      } catch (error) {
        pending = field;
        input.ariaInvalid = "true";
        refuse(error.message);
      }
    },
  };
  input.oninput = () => {
    if (pending !== field) dropTyping();
    pending = field;
  };
  input.addEventListener("blur", field.commit);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") field.commit();
    if (event.key === "Escape") field.drop();
  });
  return field;
}
