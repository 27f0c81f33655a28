// Copies the finished picture into the target, averaging any extra pixels in linear light.

override SUPERSAMPLE: i32;
// Whether the target stores sRGB bytes but does not encode them itself.
override ENCODE: bool;
override STRAIGHT: bool;

@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var y = 0; y < SUPERSAMPLE; y++) {
        for (var x = 0; x < SUPERSAMPLE; x++) {
            sum += textureLoad(picture, vec2i(pixel.xy) * SUPERSAMPLE + vec2i(x, y), 0);
        }
    }
    let alpha = sum.a / f32(SUPERSAMPLE * SUPERSAMPLE);
    var color = saturate(sum.rgb / max(sum.a, 1e-6));
    if ENCODE {
        color = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color <= vec3f(0.0031308));
    }
    return vec4f(color * select(alpha, 1.0, STRAIGHT), alpha);
}
