// Reads KTX2 files with no help from Texelier: three.js, the parser that it bundles, and the browser's GPU.
import * as THREE from "three";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { read } from "three/addons/libs/ktx-parse.module.js";
import { ZSTDDecoder } from "three/addons/libs/zstddec.module.js";

const renderer = new THREE.WebGLRenderer({ alpha: true, premultipliedAlpha: false });
const newLoader = () => new KTX2Loader().setTranscoderPath("/node_modules/three/examples/jsm/libs/basis/");
const loader = newLoader().detectSupport(renderer);
const plainLoader = newLoader();
plainLoader.workerConfig = {}; // With no GPU format on offer, Basis data becomes RGBA.
const zstd = new ZSTDDecoder();
await zstd.init();

// Vulkan's numbers, sRGB twins included, to OpenGL's linear formats.
const GL_FORMATS = { 139: 0x8dbb, 141: 0x8dbd, 153: 0x9270, 155: 0x9272 };
const TWINS = { 131: 0x83f0, 133: 0x83f1, 135: 0x83f2, 137: 0x83f3, 145: 0x8e8c, 147: 0x9274, 149: 0x9276, 151: 0x9278 };
for (let i = 0; i < 14; i++) TWINS[157 + 2 * i] = 0x93b0 + i;
for (const [vk, format] of Object.entries(TWINS)) GL_FORMATS[vk] = GL_FORMATS[+vk + 1] = format;

const gl = document.createElement("canvas").getContext("webgl2");
gl.getSupportedExtensions().filter((name) => /compress/.test(name)).forEach((name) => gl.getExtension(name));
const program = gl.createProgram();
for (const [kind, source] of [
  [gl.VERTEX_SHADER, "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"],
  [gl.FRAGMENT_SHADER, "uniform highp sampler2D map; out highp vec4 color; void main() { color = texelFetch(map, ivec2(gl_FragCoord.xy), 0); }"],
]) {
  const shader = gl.createShader(kind);
  gl.shaderSource(shader, `#version 300 es\n${source}`);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
}
gl.linkProgram(program);
gl.useProgram(program);

function readPixels(context, width, height) {
  const pixels = new Uint8Array(width * height * 4);
  context.readPixels(0, 0, width, height, context.RGBA, context.UNSIGNED_BYTE, pixels);
  if (context.getError()) throw new Error("WebGL refused the texture");
  return pixels;
}

function sampleBlocks(blocks, format, width, height) {
  if (format < 0x93b0) [width, height] = [width, height].map((side) => Math.ceil(side / 4) * 4);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, blocks);
  const target = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, target);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, width, height);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

/** Every level's texels as stored: RGBA bytes for compressed data, and the file's own samples otherwise. */
export async function decode(url) {
  const file = read(new Uint8Array(await (await fetch(url)).arrayBuffer()));
  const facts = { vkFormat: file.vkFormat, keys: file.keyValue, width: file.pixelWidth, height: file.pixelHeight };
  if (file.layerCount || file.faceCount > 1) return { ...facts, levels: null };
  if (!file.vkFormat) {
    const { mipmaps } = await plainLoader.loadAsync(url);
    return { ...facts, levels: mipmaps.map((level) => level.data.toBase64()) };
  }
  const levels = file.levels.map(({ levelData, uncompressedByteLength }, index) => {
    const bytes = file.supercompressionScheme ? zstd.decode(levelData, uncompressedByteLength) : levelData;
    if (file.vkFormat < 131) return bytes.toBase64();
    const [width, height] = [file.pixelWidth, file.pixelHeight].map((side) => Math.max(1, side >> index));
    sampleBlocks(bytes, GL_FORMATS[file.vkFormat], width, height);
    return readPixels(gl, width, height).toBase64();
  });
  return { ...facts, levels };
}

/** What a program would see: the file as an unlit material's map, on a canvas. Row 0 is v = 0. */
export async function draw(url, side) {
  const map = await loader.loadAsync(url);
  const material = new THREE.MeshBasicMaterial({ map, transparent: true, blending: THREE.NoBlending });
  const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));
  renderer.setSize(side, side);
  renderer.render(scene, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
  const pixels = readPixels(renderer.getContext(), side, side).toBase64();
  return { pixels, colorSpace: map.colorSpace, levels: map.mipmaps.length, compressed: !!map.isCompressedTexture };
}
