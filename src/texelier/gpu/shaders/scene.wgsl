// What the shadow and surface passes both read. uniforms.py and geometry.py fill these.

struct Frame {
    to_clip: mat4x4f,
    // Into the unit cube of the shadow map: x and y as texture coordinates, z away from the light.
    to_light: mat4x4f,
    // The eye's position with w = 1, or the direction toward it with w = 0 in a parallel view.
    eye: vec4f,
    light_direction: vec3f,
    // The tangent of the light's angular radius.
    light_spread: f32,
    light_color: vec3f,
    // The side of the shadow map's cube in the world, or 0 when nothing casts a shadow.
    shadow_side: f32,
    environment_turns: f32,
    environment_strength: f32,
    exposure: f32,
    tone_map: f32,
}

// The rows of a UV transform. `u.w` is the number of the UV set.
struct Mapping {
    u: vec4f,
    v: vec4f,
}

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // How the bound textures are stored, each 0 or 1.
    ignore_alpha: f32,
    premultiplied: f32,
    grey_metallic_roughness: f32,
    two_channel_normal: f32,
    base_color_uv: Mapping,
    metallic_roughness_uv: Mapping,
    normal_uv: Mapping,
    occlusion_uv: Mapping,
    emissive_uv: Mapping,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> material: Material;

@group(1) @binding(0) var base_color_map: texture_2d<f32>;
@group(1) @binding(1) var base_color_sampler: sampler;
@group(1) @binding(2) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(3) var metallic_roughness_sampler: sampler;
@group(1) @binding(4) var normal_map: texture_2d<f32>;
@group(1) @binding(5) var normal_sampler: sampler;
@group(1) @binding(6) var occlusion_map: texture_2d<f32>;
@group(1) @binding(7) var occlusion_sampler: sampler;
@group(1) @binding(8) var emissive_map: texture_2d<f32>;
@group(1) @binding(9) var emissive_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) uv2: vec2f,
    @location(5) color: vec4f,
    @location(6) row_x: vec4f,
    @location(7) row_y: vec4f,
    @location(8) row_z: vec4f,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    // The mean length in the world of the mesh's own unit.
    @location(5) scale: f32,
}

// Unlike `normalize`, leaves a zero vector at zero.
fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

fn placed(vertex: Vertex) -> Fragment {
    let position = vec4f(vertex.position, 1.0) * mat3x4f(vertex.row_x, vertex.row_y, vertex.row_z);
    // Only directions matter below, so the overall scale goes: cofactors of a tiny one would underflow.
    let largest = max(abs(vertex.row_x.xyz), max(abs(vertex.row_y.xyz), abs(vertex.row_z.xyz)));
    let scale = max(max(largest.x, largest.y), max(largest.z, 1e-30));
    let x = vertex.row_x.xyz / scale;
    let y = vertex.row_y.xyz / scale;
    let z = vertex.row_z.xyz / scale;
    // Normals go through the cofactors, which a mirror turns inward; a mirror also swaps the bitangent's side.
    let handedness = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    let normal = unit(vertex.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y))) * handedness;
    let tangent = vec4f(unit(vertex.tangent.xyz * mat3x3f(x, y, z)), vertex.tangent.w * handedness);
    let stretch = dot(sqrt(x * x + y * y + z * z), vec3f(scale / 3.0));
    return Fragment(vec4f(), position, normal, tangent, vec4f(vertex.uv, vertex.uv2), vertex.color, stretch);
}

fn mapped(mapping: Mapping, uvs: vec4f) -> vec2f {
    let uv = vec3f(select(uvs.xy, uvs.zw, mapping.u.w > 0.5), 1.0);
    return vec2f(dot(mapping.u.xyz, uv), dot(mapping.v.xyz, uv));
}

// Linear colour with straight alpha.
fn base_color(fragment: Fragment) -> vec4f {
    let texel = textureSample(base_color_map, base_color_sampler, mapped(material.base_color_uv, fragment.uvs));
    let color = texel.rgb / select(1.0, max(texel.a, 1e-4), material.premultiplied > 0.5);
    return vec4f(color, max(saturate(texel.a), material.ignore_alpha)) * material.base_color * fragment.color;
}

fn rough_metal(uvs: vec4f) -> vec2f {
    let uv = mapped(material.metallic_roughness_uv, uvs);
    let texel = textureSample(metallic_roughness_map, metallic_roughness_sampler, uv);
    return saturate(select(texel.gb, texel.rr, material.grey_metallic_roughness > 0.5));
}

// A value in 0 to 1 that differs well between neighbouring pixels (Jimenez's interleaved gradient noise).
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(floor(pixel), vec2f(0.06711056, 0.00583715))));
}
