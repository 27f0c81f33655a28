// The next level of the backdrop that glass shows.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;

@fragment
fn fragment_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = max(textureDimensions(larger) / 2u, vec2u(1u));
    return textureSampleLevel(larger, linear, pixel.xy / vec2f(size), 0.0);
}
