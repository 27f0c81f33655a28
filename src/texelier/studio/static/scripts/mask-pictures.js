// Small pictures of what each layer of a stack covers.

import { post } from "./api.js";

const SIDE = 128;

/** Gives an ImageData by the name of each visible layer above the first. */
export async function maskPictures(recipe, signal) {
  const response = await post("bake", { recipe, size: SIDE, masks: true }, signal);
  const { width, height, masks = [] } = JSON.parse(response.headers.get("Frame-Layout"));
  const body = new Uint8Array(await response.arrayBuffer());
  const area = width * height;
  // The masks end the frame.
  const start = body.length - masks.length * area;
  const pictureOf = (index) => {
    const picture = new ImageData(width, height);
    picture.data.fill(255);
    for (let texel = 0; texel < area; texel++)
      picture.data.fill(body[start + index * area + texel], 4 * texel, 4 * texel + 3);
    return picture;
  };
  return new Map(masks.map((name, index) => [name, pictureOf(index)]));
}
