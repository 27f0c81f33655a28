// Files that are dropped or chosen: recipes with their images, images, scans, photos and models.

import { ask } from "./api.js";
import { generatorOf } from "./catalog.js";
import { byId, inWords } from "./dom.js";
import { matchPhoto } from "./matching.js";
import { question, reporting, showWarnings, toast, whileBusy } from "./notices.js";
import { maskWithImage } from "./placing.js";
import { isBase, stem } from "./stacks.js";
import {
  byPath,
  chooseFiles,
  hasSuffix,
  IMAGE_FILES,
  naming,
  reportLate,
  takeDrops,
  upload,
  uploadImage,
} from "./uploads.js";

const [RECIPE_FILES, MODEL_FILES] = [".toml,.json,.zip", ".glb,.gltf,.obj,.stl"];
// A scan's folder may describe itself in these, which are not recipes.
const SCAN_NOTES = ".material.json";

async function uploadAll(files) {
  const references = {};
  for (const [path, file] of files) references[path] = await upload(file);
  return references;
}

const only = (files, suffixes) => new Map([...files].filter(([path]) => hasSuffix(path, suffixes)));

export function setUpImporting(editing, thumbnails) {
  /** Gives a reply only if it is still the same material that is being edited, and for a mask the same layer. */
  const inTime = (reply, purpose) =>
    editing.inTime(reply, () => [editing.work, purpose === "mask" && editing.place]);
  const takesLayers = () => generatorOf(editing.recipe).family === "surface";
  const takesMask = () => editing.layer && !isBase(editing.recipe, editing.place);
  const asMask = (what) =>
    takesMask() && { mask: ["As a mask", `${inWords(editing.layer.name)} lies where ${what}`] };

  const askAboutScan = (name) =>
    question(name, "How should these maps be used?", {
      ...(takesLayers() && { coat: ["As a layer", "Lay them on this material"] }),
      ...asMask("they are high, or else bright"),
      open: ["As a material", "Start a new material from them"],
    });

  function apply({ recipe, name, warnings }, purpose) {
    if (purpose === "open") editing.open(recipe);
    else if (purpose === "mask")
      editing.changeLayer({ "mask.image": recipe.height_map ?? recipe.albedo_map });
    else editing.addLayer(recipe, name);
    showWarnings(warnings);
  }

  /** A zip, or images with JSON beside them, may turn out to be a scan. */
  async function useRecipe(files, asLayer) {
    const [path] = [...only(files, ".toml,.zip").keys(), ...only(files, ".json").keys()];
    const name = path.split("/").at(-1);
    const reading = async () => {
      const uploaded = await uploadAll(only(files, `${RECIPE_FILES},${IMAGE_FILES}`));
      return whileBusy(`Reading ${name}…`, ask("import", { files: uploaded }));
    };
    const read = await inTime(naming(name, reading));
    if (!read) return reportLate(name, files);
    if (read.isScan) {
      const purpose = asLayer ? "coat" : await askAboutScan(read.name);
      return purpose && apply(read, purpose);
    }
    apply({ ...read, name: stem(read.name) }, asLayer ? "coat" : "open");
    if (!asLayer) toast(`Opened ${read.name}`);
  }

  async function useScan(files, purpose) {
    const [path] = only(files, IMAGE_FILES).keys();
    if (!path) throw new Error("That folder has no images.");
    const name = path.includes("/") ? path.split("/")[0] : stem(path).replace(/[_ -][^_ -]*$/, "") || "scan";
    purpose ??= await askAboutScan(name);
    if (!purpose) return;
    const reading = async () => {
      const uploaded = await uploadAll(only(files, `${IMAGE_FILES},${SCAN_NOTES}`));
      return whileBusy(`Reading ${name}…`, ask("maps", { name, files: Object.values(uploaded) }));
    };
    const read = await inTime(naming(name, reading), purpose);
    if (read) apply({ recipe: read.source, name, warnings: read.warnings }, purpose);
    else reportLate(name, files);
  }

  async function useImage(file, purpose) {
    purpose ??= await question(file.name, "How should this image be used?", {
      ...(takesLayers() && {
        coat: ["As a layer", "Repeat it over the tile"],
        decal: ["As a decal", "Place one copy, such as a sign"],
      }),
      ...asMask("it is white"),
      open: ["As a material", "Start a new material from it"],
      match: ["As a photo to match", "Find the generators that look like it"],
    });
    if (purpose === "mask") return maskWithImage(editing, file);
    if (purpose === "match") return matchPhoto(editing, thumbnails, file);
    if (!purpose) return;
    const image = await inTime(uploadImage(file));
    if (!image) reportLate(file.name, byPath([file]));
    else if (purpose === "open") editing.open(image.source);
    else editing.addLayer(image.source, stem(file.name), purpose);
  }

  async function use(files, asLayer = false) {
    const [models, images] = [MODEL_FILES, IMAGE_FILES].map((suffixes) => [
      ...only(files, suffixes).values(),
    ]);
    const hasRecipe = [...only(files, RECIPE_FILES).keys()].some((path) => !hasSuffix(path, SCAN_NOTES));
    if (hasRecipe) await useRecipe(files, asLayer);
    else if (images.length > 1) await useScan(files, asLayer ? "coat" : undefined);
    else if (models.length) document.dispatchEvent(new CustomEvent("model-dropped", { detail: models[0] }));
    else if (images.length) await useImage(images[0]);
    else if (files.size)
      throw new Error(`${[...files.keys()][0]}: this is not a recipe, an image or a model.`);
  }

  const onChoice = (id, options, take) => {
    byId(id).onclick = reporting(async () => {
      const files = await chooseFiles(options);
      if (files.length) await take(byPath(files), files[0]);
    });
  };
  const [folder, image] = [{ webkitdirectory: true }, { accept: IMAGE_FILES }];
  const recipes = { accept: `${RECIPE_FILES},${IMAGE_FILES}`, multiple: true };
  onChoice("open", { ...recipes, accept: `${recipes.accept},${MODEL_FILES}` }, (files) => use(files));
  onChoice("open-folder", folder, (files) => use(files));
  onChoice("open-model", { accept: MODEL_FILES }, (files) => use(files));
  onChoice("open-photo", image, (_, file) => useImage(file, "match"));
  onChoice("add-image", image, (_, file) => useImage(file, "coat"));
  onChoice("add-decal", image, (_, file) => useImage(file, "decal"));
  onChoice("add-scan", folder, (files) => useScan(files, "coat"));
  onChoice("add-recipe", recipes, (files) => use(files, true));
  takeDrops(byId("layers"), (files) => use(files, true));
  takeDrops(document.body, use);
  document.addEventListener(
    "files-offered",
    reporting(({ detail }) => use(detail)),
  );
}
