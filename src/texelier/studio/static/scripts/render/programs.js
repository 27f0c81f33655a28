// Shader programs, built from the files in /shaders.

const MATERIAL = ["charting.glsl", "lighting.glsl", "light-box.glsl", "layers.glsl", "material.frag"];
const PROGRAMS = {
  material: { vertex: ["mesh.vert"], fragment: MATERIAL },
  backdrop: { vertex: ["quad.vert"], fragment: ["light-box.glsl", "backdrop.frag"] },
  map: { vertex: ["quad.vert"], fragment: ["map.frag"] },
  shadow: { vertex: ["quad.vert"], fragment: ["shadow.frag"] },
};

const files = ["common.glsl", ...Object.values(PROGRAMS).flatMap(Object.values).flat()];
const sources = Object.fromEntries(
  await Promise.all(
    [...new Set(files)].map(async (file) => [file, await (await fetch(`shaders/${file}`)).text()]),
  ),
);

/**
 * Gives a function that makes the program current and sets its uniforms from an object.
 * `declarations` go before the fragment shader's files.
 */
export function buildProgram(gl, name, declarations) {
  const program = gl.createProgram();
  const shaders = Object.entries(PROGRAMS[name]).map(([stage, parts]) => {
    const shader = gl.createShader(stage === "vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    const start = ["#version 300 es", sources["common.glsl"], stage === "fragment" ? declarations : ""];
    gl.shaderSource(shader, [...start, ...parts.map((file) => sources[file])].join("\n"));
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
    throw new Error(`The ${name} shader did not compile. ${logs.join(" ")}`);
  }

  const setters = {
    [gl.FLOAT]: (location, value) => gl.uniform1f(location, Number(value)),
    [gl.FLOAT_VEC2]: (location, value) => gl.uniform2fv(location, value),
    [gl.FLOAT_VEC3]: (location, value) => gl.uniform3fv(location, value),
    [gl.FLOAT_MAT3]: (location, value) => gl.uniformMatrix3fv(location, false, value),
    [gl.FLOAT_MAT4]: (location, value) => gl.uniformMatrix4fv(location, false, value),
    [gl.SAMPLER_2D]: (location, unit) => gl.uniform1i(location, unit),
    [gl.SAMPLER_2D_ARRAY]: (location, unit) => gl.uniform1i(location, unit),
  };
  const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, index) => {
    const { name, type } = gl.getActiveUniform(program, index);
    return {
      name: name.replace("[0]", ""),
      location: gl.getUniformLocation(program, name),
      set: setters[type],
    };
  });
  return (values) => {
    gl.useProgram(program);
    for (const { name, location, set } of uniforms) set(location, values[name]);
  };
}
