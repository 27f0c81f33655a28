// Draws a baked frame with WebGL 2: lit on a shape, or one map flat.

import { channelDeclarations, channelUniforms, uses } from "./channels.js";
import { ORBIT_DISTANCE, axes, direction, fit, headOn, multiply, onFloor, orbit } from "./matrices.js";
import { buildProgram } from "./programs.js";
import { SHAPES, tessellate } from "./shapes.js";
import { extentOf } from "./subject.js";
import { FrameTextures, isColor, loadLighting } from "./textures.js";

// A shape that covers few pixels is divided less finely.
const DETAILS = [1 / 8, 1 / 4, 1 / 2];
const SIDE_OF_FULL_DETAIL = 600;
const LIGHT_BOX = { square: 1 / 7, radius: 1.75 };
// A flat view leans back like a drawing board, or metal would mirror only the dim horizon.
const BOARD_TILT = 0.95;

export class Renderer {
  #gl;
  #aspect;
  #side;
  #lighting;
  #programs = new Map();
  #meshes = new Map();
  #textures;
  #modelTextures;

  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
    if (!gl) throw new Error("The preview needs WebGL 2, which this browser has turned off or lacks.");
    this.#gl = gl;
    [this.#textures, this.#modelTextures] = [new FrameTextures(gl), new FrameTextures(gl)];
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.SCISSOR_TEST);
  }

  /** Take a frame and a lighting. Either is uploaded only if it is new. */
  load(frame, lighting) {
    this.#textures.load(frame);
    if (this.#lighting?.name !== lighting.name) this.#lighting = loadLighting(this.#gl, lighting);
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

  /**
   * A `camera` with a yaw orbits, and one without looks head on. The light keeps its place on screen.
   * A model shows its `modelFrame`, which is baked for its UVs, and without one the tile is projected on it.
   */
  drawLit({ subject, camera, light = this.#lighting.lamp, level = 0, modelFrame, staged = true, ...motion }) {
    const gl = this.#gl;
    const textures = modelFrame ? this.#modelTextures : this.#textures;
    if (modelFrame) textures.load(modelFrame);
    const { frame } = textures;
    const { shape, floor } = subject;
    const [isModel, isSolid] = [Boolean(shape.indices), floor !== undefined];
    const view = "yaw" in camera ? orbit(camera, this.#aspect) : headOn(camera, this.#aspect);
    const lightBox = this.#lightBox(subject, camera);
    if (staged) this.#drawStaging(frame, subject, camera, view, lightBox);

    const { defaults } = this.#lighting;
    const detail = DETAILS.find((share) => share * SIDE_OF_FULL_DETAIL >= this.#side * camera.zoom) ?? 1;
    const projection = isModel && !modelFrame ? "#define PROJECTED\n" : "";
    this.#use("material", projection + channelDeclarations(frame, defaults), {
      ...this.#lighting,
      ...this.#aim(light, camera, shape),
      ...frame,
      ...channelUniforms(frame, defaults),
      ...textures.bindAll(level, frame.wrap !== "repeat" && shape === "card" ? gl.CLAMP_TO_EDGE : gl.REPEAT),
      ...{ sway: 0, time: 0, ...motion, ...subject, ...view, ...lightBox },
      ...this.#displacement(frame, subject, detail, level),
      depth: frame.tile.map((side) => (frame.heightScale * frame.tile[0]) / side),
      isMask: frame.alpha === "mask",
      // A solid shades its own far side.
      backlight: !isSolid,
    });
    // A model may be open, and then its inside shows.
    if (isSolid && !isModel) gl.enable(gl.CULL_FACE);
    gl.drawElements(gl.TRIANGLES, this.#bindMesh(shape, detail), gl.UNSIGNED_INT, 0);
    gl.disable(gl.CULL_FACE);
  }

  drawMap(name, { camera, level = 0 }) {
    const { unit, slice } = this.#textures.bindOne(name, level);
    this.#drawSquare("map", slice < 0 ? "" : "#define GREY", {
      ...headOn(camera, this.#aspect),
      ...{ map: unit, greyMaps: unit, slice },
      extent: extentOf(this.#textures.frame.tile),
      isColor: isColor(name),
      isHeight: name === "height",
    });
  }

  /** The environment goes round with the lamp, so that its brightest part stays behind it. */
  #aim(light, { yaw = 0 }, shape) {
    const turn = yaw + light.yaw - this.#lighting.lamp.yaw;
    const toEnvironment = axes(-turn, shape === "wall" ? BOARD_TILT : 0).flat();
    return { toLamp: direction(yaw + light.yaw, light.pitch), toEnvironment };
  }

  #displacement({ size, tile, heightScale }, { shape, tiles, unitsPerMetre }, detail, level) {
    if (shape.indices || SHAPES[shape].isLevel) return { relief: 0, heightLevel: 0 };
    const cellsPerTile = (SHAPES[shape].cells[1] * detail) / Math.min(...tiles);
    const heightLevel = Math.max(Math.log2(size / cellsPerTile) - level, 0);
    return { relief: heightScale * tile[0] * unitsPerMetre, heightLevel };
  }

  /** The checkerboard lies just behind the subject, and is measured in halves of the view's shorter side. */
  #lightBox({ floor }, { x = 0, y = 0, zoom }) {
    const farther = ORBIT_DISTANCE / (ORBIT_DISTANCE + (floor === undefined ? 0 : 1.05));
    return {
      boxMiddle: [-x * zoom, -y * zoom],
      boxSquare: LIGHT_BOX.square * zoom * farther,
      viewSides: fit(this.#aspect, 1).map((scale) => 1 / scale),
      viewPixels: this.#side,
    };
  }

  /** The light box behind glass, or the shadow under another solid. */
  #drawStaging(frame, { floor, extent }, camera, view, lightBox) {
    if (floor === undefined) return;
    this.#gl.depthMask(false);
    if (uses(frame, "transmission")) {
      const { radius } = LIGHT_BOX;
      const uniforms = { ...lightBox, extent: [radius, radius], radius: radius * camera.zoom };
      this.#drawSquare("backdrop", "", { ...headOn({ x: 0, y: 0, ...camera }, this.#aspect), ...uniforms });
    } else if (camera.pitch > -0.1) {
      const viewProjection = multiply(view.viewProjection, onFloor(floor, 1.7 * extent[0]));
      this.#drawSquare("shadow", "", { viewProjection, extent: [1, 1] });
    }
    this.#gl.depthMask(true);
  }

  #drawSquare(...program) {
    this.#use(...program);
    this.#gl.bindVertexArray(null);
    this.#gl.drawArrays(this.#gl.TRIANGLE_STRIP, 0, 4);
  }

  #use(name, declarations, uniforms) {
    const key = name + declarations;
    if (!this.#programs.has(key)) this.#programs.set(key, buildProgram(this.#gl, name, declarations));
    this.#programs.get(key)(uniforms);
  }

  /** Gives the number of indices. Only the newest model is kept. */
  #bindMesh(shape, detail) {
    const gl = this.#gl;
    const key = shape.indices ? "model" : `${shape} ${detail}`;
    const held = this.#meshes.get(key);
    if (!held || held.indices !== shape.indices) {
      for (const buffer of held?.buffers ?? []) gl.deleteBuffer(buffer);
      gl.deleteVertexArray(held?.array);
      this.#meshes.set(key, {
        indices: shape.indices,
        ...this.#upload(shape.indices ? shape : tessellate(SHAPES[shape], detail)),
      });
    }
    gl.bindVertexArray(this.#meshes.get(key).array);
    return this.#meshes.get(key).count;
  }

  #upload({ attributes, indices }) {
    const gl = this.#gl;
    const array = gl.createVertexArray();
    const filled = (target, content) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, content, gl.STATIC_DRAW);
      return buffer;
    };
    gl.bindVertexArray(array);
    const buffers = [filled(gl.ELEMENT_ARRAY_BUFFER, indices)];
    for (const [location, { size, values }] of attributes.entries()) {
      buffers.push(filled(gl.ARRAY_BUFFER, values));
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
    }
    return { array, buffers, count: indices.length };
  }
}
