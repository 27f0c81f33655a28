// The generators that the server offers. A recipe is a flat table: `generator`, and the values that are
// not defaults, by dotted name.

import { get } from "./api.js";

export const catalog = await get("catalog");

export const generatorOf = (recipe) => catalog.generators.find(({ name }) => name === recipe.generator);

/** The controls that hold a value, with groups opened. */
export const leaves = (controls) =>
  controls.flatMap((control) => (control.members ? leaves(control.members) : control));

export const sameValue = (a, b) => String(a) === String(b);

export function sameRecipe(a, b) {
  return Object.keys({ ...a, ...b }).every((path) => sameValue(a[path], b[path]));
}

export function allows({ kind, limits, choices }, value) {
  if (kind === "color") return Array.isArray(value);
  if (kind === "choice") return choices.includes(value);
  if (kind === "switch") return typeof value === "boolean";
  if (kind === "tile") return typeof value === "string";
  const [low, high] = limits;
  return (
    Number.isFinite(value) && value >= low && value <= high && (kind === "number" || Number.isInteger(value))
  );
}

/** `recipe` less its defaults, and less what its generator does not take, as after a script has changed. */
export function tidied(recipe) {
  const generator = generatorOf(recipe) ?? generatorOf(catalog.start);
  const kept = leaves(generator.controls).filter(
    (control) => allows(control, recipe[control.path]) && !sameValue(recipe[control.path], control.default),
  );
  return { generator: generator.name, ...Object.fromEntries(kept.map(({ path }) => [path, recipe[path]])) };
}
