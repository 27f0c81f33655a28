// Draws a baked frame with WebGL 2: lit on a shape, or one map flat.

import { levelSize } from "../api.js";
import { direction, headOn, multiply, onFloor, orbit } from "./matrices.js";
import { buildProgram } from "./programs.js";
import { SHAPES, tessellate } from "./shapes.js";

/** In the order of their texture units. */
export const MAPS = ["albedo", "normal", "orm", "height", "emissive"];
const UNITS = Object.fromEntries(MAPS.map((name, unit) => [`${name}Map`, unit]));
// A shape that covers few pixels is divided less finely.
const DETAILS = [1 / 8, 1 / 4, 1 / 2];
const SIDE_OF_FULL_DETAIL = 800;
const isColor = (name) => name === "albedo" || name === "emissive";
const extentOf = (tile) => tile.map((side) => side / Math.max(...tile));

export class Renderer {
  #gl;
  #aspect;
  #side;
  #anisotropy;
  #programs = {};
  #meshes = {};
  #textures = [];
  #frame;

  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
    if (!gl) throw new Error("The preview needs WebGL 2, which this browser has turned off or lacks.");
    this.#gl = gl;
    this.#anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.SCISSOR_TEST);
  }

  /** Take a frame's maps. Where it brings no mips, the GPU makes plain ones. */
  load(frame) {
    const gl = this.#gl;
    this.#frame = frame;
    for (const [unit, name] of MAPS.entries()) {
      const levels = frame.texels[name] ?? [new Uint8Array([0, 0, 0, 255])];
      const size = name in frame.texels ? frame : { width: 1, height: 1 };
      const layout = [name === "height" ? gl.RG : gl.RGBA, gl.UNSIGNED_BYTE];
      gl.activeTexture(gl.TEXTURE0 + unit);
      const held = this.#textures[unit];
      if (held?.width !== size.width || held.height !== size.height) this.#replaceTexture(unit, size);
      for (const [level, texels] of levels.entries()) {
        gl.texSubImage2D(gl.TEXTURE_2D, level, 0, 0, ...levelSize(size, level), ...layout, texels);
      }
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 0);
      if (levels.length === 1) gl.generateMipmap(gl.TEXTURE_2D);
    }
  }

  #replaceTexture(unit, { width, height }) {
    const gl = this.#gl;
    const storage = MAPS[unit] === "height" ? gl.RG8 : isColor(MAPS[unit]) ? gl.SRGB8_ALPHA8 : gl.RGBA8;
    gl.deleteTexture(this.#textures[unit]?.texture);
    this.#textures[unit] = { texture: gl.createTexture(), width, height };
    gl.bindTexture(gl.TEXTURE_2D, this.#textures[unit].texture);
    gl.texStorage2D(gl.TEXTURE_2D, Math.floor(Math.log2(Math.max(width, height))) + 1, storage, width, height);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  }

  /** Clear a rectangle (x, y up, width, height), and draw there from now on. */
  begin(...rectangle) {
    const gl = this.#gl;
    gl.viewport(...rectangle);
    gl.scissor(...rectangle);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const [, , width, height] = rectangle;
    [this.#aspect, this.#side] = [width / height, Math.min(width, height)];
  }

  /** A `camera` with a yaw orbits, and one without looks head on. The light keeps its place on screen. */
  drawLit({ shape, camera, light, tiles = 1, level = 0, sway = 0, time = 0, grounded = true }) {
    const gl = this.#gl;
    const { alpha, wrap, size, tile, heightScale, emissiveStrength } = this.#frame;
    const { tileWidth, floor, cells } = SHAPES[shape];
    const view = "yaw" in camera ? orbit(camera, this.#aspect) : headOn(camera, this.#aspect);
    const isSolid = floor !== undefined;
    if (isSolid && grounded && camera.pitch > -0.1) {
      gl.depthMask(false);
      this.#drawSquare("shadow", {
        viewProjection: multiply(view.viewProjection, onFloor(floor, 1.7)),
        extent: [1, 1],
      });
      gl.depthMask(true);
    }

    const repeats = wrap === "repeat" || shape !== "card" || tiles > 1;
    this.#sample(level, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE, gl.LINEAR);
    const detail = DETAILS.find((share) => share * SIDE_OF_FULL_DETAIL >= this.#side * camera.zoom) ?? 1;
    // The plane takes the tile's shape. Anything else takes as many rows of tiles as fit unstretched.
    const extent = shape === "plane" ? extentOf(tile) : [1, 1];
    const rows = shape === "plane" ? tiles : (tiles * tile[0]) / tile[1];
    const cellsPerTile = (cells[1] * detail) / Math.min(tiles, rows);
    this.#use("material", {
      ...UNITS,
      ...view,
      ...{ tiles: [tiles, rows], extent, sway, time, heightScale, emissiveStrength },
      toLight: direction(light.yaw + (camera.yaw ?? 0), light.pitch),
      isMask: alpha === "mask",
      relief: (heightScale * tileWidth * extent[0]) / tiles,
      heightLevel: Math.max(Math.log2(size / cellsPerTile) - level, 0),
    });
    if (isSolid) gl.enable(gl.CULL_FACE);
    gl.drawElements(gl.TRIANGLES, this.#bindMesh(shape, detail), gl.UNSIGNED_INT, 0);
    gl.disable(gl.CULL_FACE);
  }

  drawMap(name, { camera, level = 0 }) {
    const gl = this.#gl;
    this.#sample(level, gl.CLAMP_TO_EDGE, gl.NEAREST);
    this.#drawSquare("map", {
      ...headOn(camera, this.#aspect),
      extent: extentOf(this.#frame.tile),
      map: MAPS.indexOf(name),
      isColor: isColor(name),
      isHeight: name === "height",
    });
  }

  #drawSquare(program, uniforms) {
    this.#use(program, uniforms);
    this.#gl.bindVertexArray(null);
    this.#gl.drawArrays(this.#gl.TRIANGLE_STRIP, 0, 4);
  }

  #use(name, uniforms) {
    (this.#programs[name] ??= buildProgram(this.#gl, name))(uniforms);
  }

  #sample(level, wrap, magnify) {
    const gl = this.#gl;
    for (const unit of MAPS.keys()) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, MAPS[unit] in this.#frame.texels ? level : 0);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, magnify);
      // Anisotropy would override NEAREST, and blur the texels that a flat view is meant to show.
      const samples = magnify === gl.LINEAR && MAPS[unit] !== "height" ? 4 : 1;
      if (this.#anisotropy)
        gl.texParameterf(gl.TEXTURE_2D, this.#anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, samples);
    }
  }

  /** Gives the number of indices. */
  #bindMesh(shape, detail) {
    const gl = this.#gl;
    const key = `${shape} ${detail}`;
    if (!this.#meshes[key]) {
      const { vertices, indices } = tessellate(SHAPES[shape], detail);
      this.#meshes[key] = { array: gl.createVertexArray(), count: indices.length };
      gl.bindVertexArray(this.#meshes[key].array);
      for (const [target, content] of [
        [gl.ARRAY_BUFFER, vertices],
        [gl.ELEMENT_ARRAY_BUFFER, indices],
      ]) {
        gl.bindBuffer(target, gl.createBuffer());
        gl.bufferData(target, content, gl.STATIC_DRAW);
      }
      for (const attribute of [0, 1, 2, 3]) {
        gl.enableVertexAttribArray(attribute);
        gl.vertexAttribPointer(attribute, 3, gl.FLOAT, false, 48, 12 * attribute);
      }
    }
    gl.bindVertexArray(this.#meshes[key].array);
    return this.#meshes[key].count;
  }
}
