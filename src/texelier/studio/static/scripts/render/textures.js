// Frames and lighting as WebGL textures.

import { levelSize } from "../frames.js";
import { greyMaps, mapUniform } from "./channels.js";

const [ENVIRONMENT_UNIT, TABLE_UNIT, FIRST_MAP_UNIT] = [0, 1, 2];
const GREYS = "greyMaps";
const MASK = "mask";

export const isColor = (name) => !["normal", "orm", "height"].includes(name);

/** Gives the lighting's uniforms. Its textures stay bound until the next call. */
export function loadLighting(gl, lighting) {
  const { panorama, table, tableSide } = lighting;
  for (const [unit, levels, size, wrap] of [
    [ENVIRONMENT_UNIT, panorama, lighting, gl.REPEAT],
    [TABLE_UNIT, [table], { width: tableSide, height: tableSide }, gl.CLAMP_TO_EDGE],
  ]) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.deleteTexture(gl.getParameter(gl.TEXTURE_BINDING_2D));
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texStorage2D(
      gl.TEXTURE_2D,
      levels.length,
      levels.length > 1 ? gl.RGB9_E5 : gl.RGB16F,
      size.width,
      size.height,
    );
    for (const [level, texels] of levels.entries())
      gl.texSubImage2D(gl.TEXTURE_2D, level, 0, 0, ...levelSize(size, level), gl.RGB, gl.HALF_FLOAT, texels);
    gl.texParameteri(
      gl.TEXTURE_2D,
      gl.TEXTURE_MIN_FILTER,
      levels.length > 1 ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR,
    );
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  }
  const units = { environmentMap: ENVIRONMENT_UNIT, reflectanceTable: TABLE_UNIT };
  return { ...lighting, ...units, lastLevel: panorama.length - 1 };
}

/** The textures of one frame at a time. The next frame reuses those that keep their size. */
export class FrameTextures {
  frame;
  #gl;
  #anisotropy;
  #held = new Map();

  constructor(gl) {
    this.#gl = gl;
    this.#anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
  }

  load(frame) {
    if (frame === this.frame) return;
    this.frame = frame;
    const greys = greyMaps(frame);
    const [mask] = Object.values(frame.masks);
    const wanted = new Map(Object.entries(frame.texels).map(([name, levels]) => [name, [levels]]));
    for (const name of greys) wanted.delete(name);
    if (greys.length)
      wanted.set(
        GREYS,
        greys.map((name) => frame.texels[name]),
      );
    if (mask) wanted.set(MASK, [[mask]]);

    const shapeOf = (name) => String([frame.width, frame.height, wanted.get(name)?.length]);
    for (const [name, { texture, shape }] of this.#held) {
      if (shape === shapeOf(name)) continue;
      this.#gl.deleteTexture(texture);
      this.#held.delete(name);
    }
    this.#gl.activeTexture(this.#gl.TEXTURE0 + FIRST_MAP_UNIT);
    for (const [name, slices] of wanted) {
      if (!this.#held.has(name))
        this.#held.set(name, { ...this.#create(name, slices.length), shape: shapeOf(name) });
      this.#fill(this.#held.get(name), slices);
    }
  }

  #create(name, slices) {
    const gl = this.#gl;
    const { width, height, size } = this.frame;
    const levels = Math.floor(Math.log2(size)) + 1;
    const isGrey = name === GREYS || name === MASK;
    const [target, texture] = [isGrey ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D, gl.createTexture()];
    const storage = name === "height" ? gl.RG8 : isColor(name) ? gl.SRGB8_ALPHA8 : gl.RGBA8;
    gl.bindTexture(target, texture);
    if (isGrey) gl.texStorage3D(target, levels, gl.R8, width, height, slices);
    else gl.texStorage2D(target, levels, storage, width, height);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    return { target, texture, format: isGrey ? gl.RED : name === "height" ? gl.RG : gl.RGBA };
  }

  /** Where the frame brings no mips, the GPU makes plain ones. */
  #fill({ target, texture, format }, slices) {
    const gl = this.#gl;
    gl.bindTexture(target, texture);
    for (const [slice, levels] of slices.entries()) {
      for (const [level, texels] of levels.entries()) {
        const [size, layout] = [levelSize(this.frame, level), [format, gl.UNSIGNED_BYTE, texels]];
        if (target === gl.TEXTURE_2D) gl.texSubImage2D(target, level, 0, 0, ...size, ...layout);
        else gl.texSubImage3D(target, level, 0, 0, slice, ...size, 1, ...layout);
      }
    }
    gl.texParameteri(target, gl.TEXTURE_BASE_LEVEL, 0);
    if (slices[0].length === 1) gl.generateMipmap(target);
  }

  #bind(name, unit, { level, wrap, magnify }) {
    const gl = this.#gl;
    const { target, texture } = this.#held.get(name);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, texture);
    gl.texParameteri(target, gl.TEXTURE_BASE_LEVEL, level);
    gl.texParameteri(target, gl.TEXTURE_WRAP_S, wrap);
    gl.texParameteri(target, gl.TEXTURE_WRAP_T, wrap);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, magnify);
    // Anisotropy would override NEAREST, and blur the texels that a flat view is meant to show.
    const samples = magnify === gl.LINEAR && name !== "height" ? 4 : 1;
    if (this.#anisotropy) gl.texParameterf(target, this.#anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, samples);
    return unit;
  }

  /** Bind them all for shading, and give their uniforms. */
  bindAll(level, wrap) {
    const sampling = { level, wrap, magnify: this.#gl.LINEAR };
    const units = [...this.#held.keys()].map((name, index) => [
      name === GREYS ? name : mapUniform(name),
      this.#bind(name, FIRST_MAP_UNIT + index, sampling),
    ]);
    return Object.fromEntries(units);
  }

  /** Bind a map, or "mask", to be seen as it is stored. Gives its unit, and its slice if it is grey. */
  bindOne(name, level) {
    const gl = this.#gl;
    const slice = name === MASK ? 0 : greyMaps(this.frame).indexOf(name);
    const sampling = { level, wrap: gl.CLAMP_TO_EDGE, magnify: gl.NEAREST };
    return { unit: this.#bind(this.#held.has(name) ? name : GREYS, FIRST_MAP_UNIT, sampling), slice };
  }
}
