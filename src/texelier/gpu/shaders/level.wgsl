// Draw the words of a baked image into one level of a texture that can be sampled.

@group(0) @binding(0) var words: texture_2d_array<u32>;
@group(0) @binding(1) var means: texture_2d_array<u32>;
// The start of `Search` in coverage.wgsl, whose fourth word is the threshold.
@group(0) @binding(2) var<storage> search: vec4u;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn bytes(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return unpack4x8unorm(textureLoad(words, vec2u(at.xy), 0, 0).x);
}

@fragment
fn height(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(f32(textureLoad(words, vec2u(at.xy), 0, 0).x) / 65535.0);
}

// Bend alpha so that the threshold lands on the cutoff, as `keep_coverage` does on the CPU.
@fragment
fn mask(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2u(position.xy);
    let threshold = f32(search.w / 4096u) / 4095.0;
    var alpha = mean_alpha(means, at);
    if threshold > 0.0 && threshold < 1.0 {
        alpha = select(0.5 + 0.5 * (alpha - threshold) / (1.0 - threshold), 0.5 * alpha / threshold, alpha < threshold);
    }
    let passes = coverage_key(means, at) >= search.w;
    alpha = select(min(alpha, f32(PASSING - 1u) / 255.0), max(alpha, f32(PASSING) / 255.0), passes);
    return vec4f(unpack4x8unorm(textureLoad(words, at, 0, 0).x).rgb, alpha);
}
