// Store one level of a mask, with alpha bent so that the threshold lands on the cutoff, as `keep_coverage` does
// on the CPU.

@group(0) @binding(0) var level: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(1) var words: texture_2d<u32>;
@group(0) @binding(2) var means: texture_2d<u32>;
// The start of `Search` in coverage.wgsl, whose fourth word is the threshold.
@group(0) @binding(3) var<storage> search: vec4u;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = id.xy;
    if any(at >= textureDimensions(words)) { return; }
    let threshold = f32(search.w / 4096u) / 4095.0;
    var alpha = mean_alpha(means, at);
    if threshold > 0.0 && threshold < 1.0 {
        alpha = select(0.5 + 0.5 * (alpha - threshold) / (1.0 - threshold), 0.5 * alpha / threshold, alpha < threshold);
    }
    let passes = coverage_key(means, at) >= search.w;
    alpha = select(min(alpha, f32(PASSING - 1u) / 255.0), max(alpha, f32(PASSING) / 255.0), passes);
    textureStore(level, at, vec4f(unpack4x8unorm(textureLoad(words, at, 0).x).rgb, alpha));
}
