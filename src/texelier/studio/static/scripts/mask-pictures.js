// Small pictures of what each layer of a stack covers.

import { bake } from "./frames.js";

const SIDE = 128;

/** Gives an ImageData by the name of each visible layer above the first. */
export async function maskPictures(recipe, signal) {
  const { width, height, masks } = await bake({ recipe, size: SIDE, masks: true }, signal);
  return Object.entries(masks).map(([name, mask]) => {
    const picture = new ImageData(width, height);
    picture.data.fill(255);
    mask.forEach((cover, texel) => picture.data.fill(cover, 4 * texel, 4 * texel + 3));
    return [name, picture];
  });
}
