// What is seen through a surface: the backdrop, a picture of the scene without its glass.

@group(2) @binding(4) var backdrop: texture_2d<f32>;

// The light that was drawn as `shown`, so that clear glass leaves what is behind it as it was.
fn before_tone_mapping(shown: vec3f) -> vec3f {
    if frame.tone_map < 0.5 {
        return shown;
    }
    var color = shown;
    // Pure white would stand for endless light.
    let top = min(max(shown.r, max(shown.g, shown.b)), 0.96);
    if top > SHOULDER {
        let peak = HEADROOM * HEADROOM / (1.0 - top) - HEADROOM + SHOULDER;
        color = max(top + (shown - top) * (1.0 + 0.15 * (peak - top)), vec3f()) * peak / top;
    }
    let dimmest = clamp(min(min(color.r, color.g), color.b), 0.0, 0.04);
    return color + sqrt(0.16 * dimmest) - dimmest;
}

// Four taps hide the corners of a small level's texels.
fn blurred_backdrop(uv: vec2f, level: f32) -> vec4f {
    let size = vec2f(textureDimensions(backdrop));
    let spread = 0.5 * (exp2(level) - 1.0) / size;
    // The sampler repeats across, so taps keep half a texel from the edges.
    let edge = 0.5 / max(floor(size / exp2(ceil(level))), vec2f(1.0));
    var sum = vec4f();
    for (var tap = 0u; tap < 4u; tap++) {
        let place = uv + spread * (2.0 * vec2f(vec2u(tap & 1u, tap >> 1u)) - 1.0);
        sum += textureSampleLevel(backdrop, panorama_sampler, clamp(place, edge, 1.0 - edge), level);
    }
    return sum / 4.0;
}

// Microfacets scatter what passes only as far as they bend it, which at an index of 1 is not at all.
fn frosting(roughness: f32) -> f32 {
    return roughness * saturate(2.0 * extras.ior - 2.0);
}

// The light from where the refracted ray leaves the volume. A clear backdrop shows the environment.
fn seen_through(surface: Surface, position: vec3f, thickness: f32) -> vec3f {
    let ray = refract(-surface.to_eye, surface.normal, 1.0 / max(extras.ior, 1.0));
    let exit = frame.to_clip * vec4f(position + ray * thickness, 1.0);
    let uv = vec2f(0.5, -0.5) * exit.xy / max(exit.w, 1e-20) + 0.5;
    let frost = frosting(surface.roughness);
    let behind = blurred_backdrop(uv, f32(textureNumLevels(backdrop) - 1u) * frost);
    let drawn = before_tone_mapping(behind.rgb / max(behind.a, 1e-6)) / max(frame.exposure, 1e-6);
    return mix(environment(select(-surface.to_eye, ray, thickness > 0.0), frost), drawn, saturate(behind.a));
}

// The lamp's glow through a rough wall is the highlight that its mirror image would make.
fn lamp_through(surface: Surface, n_v: f32) -> f32 {
    var wall = surface;
    wall.normal = -surface.normal;
    wall.to_eye = reflect(surface.to_eye, surface.normal);
    wall.roughness = frosting(surface.roughness);
    return highlight(wall, vec3f(1.0), n_v, saturate(dot(wall.normal, frame.light_direction))).r;
}
