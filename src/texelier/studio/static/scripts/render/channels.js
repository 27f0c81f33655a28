// How a shader reads a frame's channels beyond the base maps. Each is a uniform, or a map where it varies.

const inCamelCase = (name) => name.replaceAll(/_(.)/g, (_, letter) => letter.toUpperCase());

export const mapUniform = (name) => `${inCamelCase(name)}Map`;

/** The maps of one byte a texel. They are slices of one array, as a shader may be held to 16 textures. */
export const greyMaps = (frame) => frame.extras.filter(({ bytes }) => bytes === 1).map(({ name }) => name);

export const uses = (frame, name) => name in frame.texels || name in frame.factors;

function declaration(frame, name, usual) {
  const here = `${inCamelCase(name)}Here`;
  const slice = greyMaps(frame).indexOf(name);
  if (!(name in frame.texels)) return `uniform ${Array.isArray(usual) ? "vec3" : "float"} ${here};`;
  if (slice < 0)
    return `uniform sampler2D ${mapUniform(name)};\n#define ${here} TEXEL(${mapUniform(name)}, uv).rgb`;
  if (name !== "anisotropy_rotation") return `#define ${here} TEXEL(greyMaps, vec3(uv, ${slice})).r`;
  // Angles do not average, so the nearest texel's is taken.
  const texel = `ivec3(fract(uv) * vec2(textureSize(greyMaps, 0).xy), ${slice})`;
  return `#define ${here} texelFetch(greyMaps, ${texel}, 0).r`;
}

/** The GLSL that layers.glsl expects. Only the lobes in use are compiled, so a plain material pays nothing. */
export function channelDeclarations(frame, defaults) {
  const used = ["emissive", ...Object.keys(defaults)].filter((name) => uses(frame, name));
  return [
    "uniform sampler2DArray greyMaps;",
    ...used.map((name) => `#define ${name.toUpperCase()}`),
    ...Object.entries(defaults).map(([name, usual]) => declaration(frame, name, usual)),
  ].join("\n");
}

export function channelUniforms(frame, defaults) {
  const values = Object.entries({ ...defaults, ...frame.factors });
  return Object.fromEntries(values.map(([name, value]) => [`${inCamelCase(name)}Here`, value]));
}
