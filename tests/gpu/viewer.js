// Draws GLB files as a plain three.js viewer would, with no help from Texelier.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.toneMapping = THREE.NeutralToneMapping;
const panorama = await new EXRLoader().loadAsync("/panorama.exr");
panorama.mapping = THREE.EquirectangularReflectionMapping;

/** The RGBA bytes of a picture under the panorama alone, and of one with the lamp too. Row 0 is the lowest. */
export async function draw({ urls, side, eye, fov, lamp }) {
  const scene = new THREE.Scene();
  scene.environment = panorama;
  scene.environmentRotation.y = Math.PI / 2; // The middle of a panorama looks along +X here, and along -Z in ours.
  for (const url of urls) scene.add((await new GLTFLoader().loadAsync(url)).scene);
  const light = new THREE.DirectionalLight();
  scene.add(light);
  light.position.set(...lamp.direction);
  const camera = new THREE.PerspectiveCamera(fov);
  camera.position.set(...eye);
  camera.lookAt(0, 0, 0);
  renderer.setSize(side, side);
  return [0, lamp.intensity].map((intensity) => {
    light.intensity = intensity;
    renderer.render(scene, camera);
    const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * side * side)];
    gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.toBase64();
  });
}
