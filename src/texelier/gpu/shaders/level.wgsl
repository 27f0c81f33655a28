// Store the words of a baked image in one level of a texture that can be sampled. Each entry point has one
// of the two formats at binding 0.

@group(0) @binding(0) var colors: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(0) var heights: texture_storage_2d<r32float, write>;
@group(0) @binding(1) var words: texture_2d_array<u32>;
@group(0) @binding(2) var means: texture_2d_array<u32>;
// The start of `Search` in coverage.wgsl, whose fourth word is the threshold.
@group(0) @binding(3) var<storage> search: vec4u;

fn outside(at: vec2u) -> bool {
    return any(at >= textureDimensions(words));
}

@compute @workgroup_size(8, 8)
fn bytes(@builtin(global_invocation_id) id: vec3u) {
    if outside(id.xy) { return; }
    textureStore(colors, id.xy, unpack4x8unorm(textureLoad(words, id.xy, 0, 0).x));
}

@compute @workgroup_size(8, 8)
fn height(@builtin(global_invocation_id) id: vec3u) {
    if outside(id.xy) { return; }
    textureStore(heights, id.xy, vec4f(f32(textureLoad(words, id.xy, 0, 0).x) / 65535.0));
}

// Bend alpha so that the threshold lands on the cutoff, as `keep_coverage` does on the CPU.
@compute @workgroup_size(8, 8)
fn mask(@builtin(global_invocation_id) id: vec3u) {
    let at = id.xy;
    if outside(at) { return; }
    let threshold = f32(search.w / 4096u) / 4095.0;
    var alpha = mean_alpha(means, at);
    if threshold > 0.0 && threshold < 1.0 {
        alpha = select(0.5 + 0.5 * (alpha - threshold) / (1.0 - threshold), 0.5 * alpha / threshold, alpha < threshold);
    }
    let passes = coverage_key(means, at) >= search.w;
    alpha = select(min(alpha, f32(PASSING - 1u) / 255.0), max(alpha, f32(PASSING) / 255.0), passes);
    textureStore(colors, at, vec4f(unpack4x8unorm(textureLoad(words, at, 0, 0).x).rgb, alpha));
}
