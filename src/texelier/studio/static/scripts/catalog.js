// The generators that the server offers. A recipe is a flat table: `generator`, and the values that are
// not defaults, by dotted name. A stack also has `layers`, each a table of its placing with a `source` recipe.

import { get } from "./api.js";

/** The key under which a recipe names the script that its generator comes from. */
export const SCRIPT_KEY = "needs-script";

export const catalog = {};
const absent = new Map();

export async function readCatalog() {
  const read = await get("catalog");
  const stack = {
    name: "stack",
    family: "surface",
    summary: "Its size, and weathering over all its layers.",
  };
  Object.assign(catalog, read, { stack: { presets: {}, ...stack, ...read.stack } });
}
await readCatalog();

export const isStack = (recipe) => recipe.generator === "stack" && Array.isArray(recipe.layers);

/** A generator that the server lacks gets a stand-in that `isAbsent`, so that its recipes can be kept. */
export function generatorOf(recipe) {
  if (isStack(recipe)) return catalog.stack;
  const name = recipe.generator;
  const found = [...catalog.generators, catalog.scan].find((generator) => generator.name === name);
  if (found && (found.script || !recipe[SCRIPT_KEY])) return found;
  if (!absent.has(name))
    absent.set(name, { name, family: "surface", summary: "", presets: {}, controls: [], isAbsent: true });
  return absent.get(name);
}

/** The controls that hold a value, with groups opened. */
export const leaves = (controls) =>
  controls.flatMap((control) => (control.members ? leaves(control.members) : control));

export function sameValue(a, b) {
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return (a ?? null) === (b ?? null);
  return Object.keys({ ...a, ...b }).every((key) => key === SCRIPT_KEY || sameValue(a[key], b[key]));
}
export const sameRecipe = sameValue;

export function allows({ kind, limits, choices }, value) {
  if (kind === "color") return Array.isArray(value);
  if (kind === "choice") return choices.includes(value);
  if (kind === "switch") return typeof value === "boolean";
  if (kind === "tile" || kind === "image") return typeof value === "string";
  const [low, high] = limits;
  return (
    Number.isFinite(value) && value >= low && value <= high && (kind === "number" || Number.isInteger(value))
  );
}

/** A value of these says something by being there, even if it is the default. */
const ALWAYS_KEPT = /^(scatter|decal|mask\.band)\.|seed$/;

function tidiedLayer(layer, leaveOut) {
  const controls = leaves(catalog.layer.controls).filter(({ path }) => !ALWAYS_KEPT.test(path));
  const isDefault = (key) => controls.some((one) => one.path === key && sameValue(one.default, layer[key]));
  const kept = Object.entries(layer).filter(([key, value]) => value != null && !isDefault(key));
  const source = tidied(layer.source, (misfit) =>
    leaveOut({ ...misfit, path: `${layer.name}: ${misfit.path}` }),
  );
  return { ...Object.fromEntries(kept), source };
}

/** `recipe` less its defaults. What a changed script no longer takes goes to `leaveOut({path, value, why})`. */
export function tidied(recipe, leaveOut = () => {}) {
  const { name, script, controls, isAbsent } = generatorOf(recipe);
  if (isAbsent) return recipe;
  const kept = { generator: name, ...(script && { [SCRIPT_KEY]: script }) };
  const layers = isStack(recipe) && { layers: recipe.layers.map((layer) => tidiedLayer(layer, leaveOut)) };
  const declared = new Map(leaves(controls).map((control) => [control.path, control]));
  for (const [path, value] of Object.entries(recipe)) {
    if (value == null || path === SCRIPT_KEY || Object.hasOwn({ ...kept, ...layers }, path)) continue;
    const control = declared.get(path);
    if (!control) leaveOut({ path, value, why: `${name} has no such parameter now` });
    else if (!allows(control, value)) {
      const allowed = control.limits?.join(" to ") ?? (control.choices.join(", ") || `a ${control.kind}`);
      leaveOut({ path, value, why: `it now takes ${allowed}` });
    } else if (!sameValue(value, control.default)) kept[path] = value;
  }
  return { ...kept, ...layers };
}
