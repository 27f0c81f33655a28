// Reading and changing the layers of a recipe. A `place` lists the names that lead to a layer, through any
// stacks inside it, and the empty place is the whole recipe. Changes give a new recipe.

import { randomSeed } from "./api.js";
import { catalog, generatorOf, isStack, leaves, sameRecipe } from "./catalog.js";
import { rounded } from "./numbers.js";

const LONGEST_NAME = 60;

/** The ways in which a layer can lie, each with the keys that are its alone. */
export const WAYS = { coat: /^$/, fill: /^fill$/, scatter: /^scatter\./, decal: /^decal\./ };

export const parentOf = (place) => place.slice(0, -1);

export function layerAt(recipe, place) {
  const stack = place.length && recipeAt(recipe, parentOf(place));
  return stack && isStack(stack) ? stack.layers.find(({ name }) => name === place.at(-1)) : undefined;
}

export const recipeAt = (recipe, place) => (place.length ? layerAt(recipe, place)?.source : recipe);

export const isBase = (recipe, place) => recipeAt(recipe, parentOf(place)).layers[0].name === place.at(-1);

export const withRecipe = (recipe, place, change) =>
  place.length
    ? withLayer(recipe, place, (layer) => ({ ...layer, source: change(layer.source) }))
    : change(recipe);

export const withLayer = (recipe, place, change) =>
  withSiblings(recipe, place, (layers, index) => layers.with(index, change(layers[index])));

/** `change(layers, index)` gives new layers for the stack that holds `place`. Throws if they make no stack. */
export const withSiblings = (recipe, place, change) =>
  withRecipe(recipe, parentOf(place), (stack) => {
    const index = stack.layers.findIndex(({ name }) => name === place.at(-1));
    const layers = change(stack.layers, index);
    if (!layers.length) throw new Error("A stack needs one layer at least.");
    if (layers[0].hidden)
      throw new Error("The lowest layer covers everything, so it cannot be a hidden one.");
    if (generatorOf(layers[0].source).family !== "surface")
      throw new Error(`The lowest layer must be a surface, and ${nameOf(layers[0].source)} is a cutout.`);
    if (layers.length > catalog.limits.layers)
      throw new Error(`A stack may have ${catalog.limits.layers} layers.`);
    return { ...stack, layers };
  });

/** The name of the file that an image's reference stands for. */
export const imageName = (reference) => reference.slice(reference.indexOf("/") + 1).replace(/#\w*$/, "");

export const stem = (fileName) => fileName.replace(/\.[^.]*$/, "");

/** What to call a recipe. */
export function nameOf(recipe) {
  if (isStack(recipe)) return `${recipe.layers[0].name} stack`;
  return recipe.generator === "scan" && recipe.albedo_map
    ? stem(imageName(recipe.albedo_map))
    : recipe.generator;
}

const isTaken = (name, layers) => layers.some((layer) => layer.name.toLowerCase() === name.toLowerCase());

/** `wanted`, or the nearest to it that a new layer may be called. */
export function freeName(wanted, layers) {
  const plain = wanted.normalize().replaceAll(/[^\p{L}\p{M}\p{N}_ -]+/gu, "_");
  const base = plain.slice(0, LONGEST_NAME - 4).replaceAll(/^[ -]+|[ -]+$/g, "") || "layer";
  let name = base;
  for (let count = 2; isTaken(name, layers); count++) name = `${base.replace(/ \d+$/, "")} ${count}`;
  return name;
}

export function checkName(name, others) {
  if (isTaken(name, others)) throw new Error("Another layer has that name.");
  if (name.length > LONGEST_NAME || !/^(?![ -])[\p{L}\p{M}\p{N}_ -]+(?<![ -])$/u.test(name))
    throw new Error(`A name is up to ${LONGEST_NAME} letters, digits, spaces, hyphens and underscores.`);
}

export const wayOf = (layer) =>
  Object.keys(WAYS).find((way) => Object.keys(layer).some((key) => WAYS[way].test(key))) ?? "coat";

/** The values with which some placing controls are turned on. */
export const startsOf = (controls) =>
  Object.fromEntries(
    controls.map((one) => [one.path, one.kind === "seed" ? randomSeed() % 1000 : (one.start ?? one.default)]),
  );

/** `tile` is the stack's, in metres, if it is known. A new decal is small enough to be seen whole on it. */
export function laidAs(layer, way, tile) {
  if (way === wayOf(layer)) return layer;
  const kept = Object.entries(layer).filter(
    ([key]) => !WAYS[wayOf(layer)].test(key) && !(way === "fill" && key === "thickness"),
  );
  const controls = leaves(catalog.layer.controls).filter(({ path }) => WAYS[way].test(path));
  const starts = startsOf(controls);
  if (way === "decal" && tile)
    starts["decal.size"] = Math.min(starts["decal.size"], rounded(Math.min(...tile) / 2, 2));
  return { ...Object.fromEntries(kept), ...starts };
}

/** The kinds of mask that a layer has, such as "patches" and "band". */
export const masksOf = (layer) => [
  ...new Set(
    Object.keys(layer).flatMap(
      (key) => /^mask\.(?!(?:size|invert|softness|seed)$)(\w+)/.exec(key)?.[1] ?? [],
    ),
  ),
];

/** A layer that is moved to the bottom keeps its placing, in case it is moved up again. */
export const hasPlacing = (layer) =>
  Object.keys(layer).some((key) => !["name", "source", "from", "mask.seed"].includes(key));

/** Warnings of what the page keeps of `recipe`, and a file cannot. */
export function lostInFiles(recipe) {
  if (!isStack(recipe)) return [];
  const [base] = recipe.layers;
  const own = `${base.name} is the lowest layer and covers everything, so the file leaves out its placing.`;
  return [...(hasPlacing(base) ? [own] : []), ...recipe.layers.flatMap(({ source }) => lostInFiles(source))];
}

/** The keys of a layer that say what it is made of. A saved file names a preset again by `from`. */
export function madeOf(source) {
  const presets = catalog.generators.flatMap(({ name, presets }) =>
    Object.entries(presets).map(([preset, recipe]) => [`${name}.${preset}`, recipe]),
  );
  return { source, from: presets.find(([, recipe]) => sameRecipe(recipe, source))?.[0] };
}

/** A mask with no seed of its own would change with the layer's name. */
export const seeded = (layer) => ({ "mask.seed": randomSeed() % 1000, ...layer });

/** A layer of `source` that can be seen at once, and that lets what is under it be seen too. */
export function newLayer(source, name, way, tile) {
  const { family } = generatorOf(source);
  way ??= { sprite: "scatter", card: "decal" }[family] ?? (source.generator === "water" ? "fill" : "coat");
  const mask = way === "coat" && { "mask.patches": 0.5 };
  return laidAs(seeded({ name, ...madeOf(source), ...mask }), way, tile);
}

/** A surface as the only layer of a stack, which takes over its tile. */
export function asStack(recipe) {
  const { family, controls } = generatorOf(recipe);
  if (family !== "surface")
    throw new Error(
      `Layers lie on a surface, and ${nameOf(recipe)} is a cutout. Open a surface, and add it to that.`,
    );
  const hasTile = controls.some(({ kind }) => kind === "tile");
  const source = hasTile ? { ...recipe, tile: undefined } : recipe;
  const base = { name: freeName(nameOf(recipe), []), ...madeOf(source) };
  return { generator: "stack", tile: hasTile ? recipe.tile : undefined, layers: [base] };
}
