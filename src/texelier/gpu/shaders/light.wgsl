// The light that reaches a point, from the environment and from one lamp with its shadow, and how it is reflected.

// The environment's level for a roughness, as prefilter.py lays them out.
override LAST_LEVEL: f32;
override ROUGHNESS_CURVE: f32;

const PI = 3.14159265;
const GOLDEN_ANGLE = 2.39996323;
const SEARCH_TAPS = 10;
const SHADOW_TAPS = 16;

@group(2) @binding(0) var environment_map: texture_2d<f32>;
@group(2) @binding(1) var panorama_sampler: sampler;
@group(2) @binding(2) var brdf_table: texture_2d<f32>;
@group(2) @binding(3) var shadow_map: texture_2d<f32>;

struct Surface {
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    normal: vec3f,
    to_eye: vec3f,
    // The normal without the map's bumps, and the triangle's own. Both are on the side that the eye sees.
    smooth_normal: vec3f,
    facet: vec3f,
    glow: vec3f,
}

fn environment(direction: vec3f, roughness: f32) -> vec3f {
    // The nudges keep atan2 defined at the poles, and away from -0, which SwiftShader takes for half a turn.
    let around = atan2(direction.x + 1e-20, 1e-7 - direction.z) / (2.0 * PI) + 0.5 + frame.environment_turns;
    let uv = vec2f(around, acos(clamp(direction.y, -1.0, 1.0)) / PI);
    let level = LAST_LEVEL * pow(max(roughness, 1e-4), 1.0 / ROUGHNESS_CURVE);
    return textureSampleLevel(environment_map, panorama_sampler, uv, level).rgb * frame.environment_strength;
}

// The shares of uniform light that leave after one bounce on the microfacets, and after more
// (Fdez-Agüera 2019). Without the second, rough metal would lose up to two thirds of its light.
struct Reflectance {
    single: vec3f,
    multiple: vec3f,
}

fn reflectance(f0: vec3f, table: vec2f) -> Reflectance {
    let single = f0 * table.x + table.y;
    let lost = 1.0 - table.x - table.y;
    let mean_fresnel = f0 + (1.0 - f0) / 21.0;
    return Reflectance(single, single * mean_fresnel * lost / (1.0 - mean_fresnel * lost));
}

fn schlick(f0: vec3f, cosine: f32) -> vec3f {
    return f0 + (1.0 - f0) * pow(max(1.0 - cosine, 1e-4), 5.0);
}

// A light with a size shows as a disc even in a mirror.
fn widened_by_light(alpha2: f32) -> f32 {
    return clamp(alpha2 + 0.1 * frame.light_spread * frame.light_spread, 1e-5, 1.0);
}

// GGX with height-correlated Smith masking and Schlick's Fresnel, times the cosine toward the light.
fn highlight(surface: Surface, f0: vec3f, n_v: f32, n_l: f32) -> vec3f {
    let halfway = unit(surface.to_eye + frame.light_direction);
    let n_h = saturate(dot(surface.normal, halfway));
    let alpha2 = widened_by_light(pow(surface.roughness, 4.0));
    let slope = n_h * n_h * (alpha2 - 1.0) + 1.0;
    let distribution = alpha2 / (PI * slope * slope);
    let masking = n_l * sqrt(mix(n_v * n_v, 1.0, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1.0, alpha2));
    return schlick(f0, dot(surface.to_eye, halfway)) * distribution * 0.5 / masking * n_l;
}

// `brdf_table` in red and green, and `sheen_table` in blue.
fn brdf_entry(n_v: f32, roughness: f32) -> vec3f {
    let edge = 0.5 / vec2f(textureDimensions(brdf_table));
    return textureSampleLevel(brdf_table, panorama_sampler, clamp(vec2f(n_v, roughness), edge, 1.0 - edge), 0.0).rgb;
}

// The environment in a rough mirror, whose lobe leans from the mirror direction toward the normal.
fn mirrored(normal: vec3f, to_eye: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    return environment(unit(mix(reflect(-to_eye, normal), normal, alpha * alpha)), roughness);
}

// The share of that lobe which escapes occlusion: more of a smooth one.
fn unoccluded(surface: Surface, n_v: f32) -> f32 {
    let alpha = surface.roughness * surface.roughness;
    let open = saturate(pow(n_v + surface.occlusion, exp2(-16.0 * alpha - 1.0)) - 1.0 + surface.occlusion);
    return select(open, 1.0, surface.occlusion >= 1.0);
}

// No bump catches a light that is behind the surface itself.
fn facing_light(smooth_normal: vec3f) -> f32 {
    return smoothstep(-0.1, 0.05, dot(smooth_normal, frame.light_direction));
}

// How far the shadow map's surface at `offset` from `place` lies in front of the receiver's own plane.
fn gap(place: vec3f, slope: vec2f, offset: vec2f) -> f32 {
    let size = vec2f(textureDimensions(shadow_map));
    // The map's border is empty, so clamping to it leaves whatever lies outside in the light.
    let texel = clamp(floor((place.xy + offset) * size), vec2f(0.0), size - 1.0);
    let depth = textureLoad(shadow_map, vec2i(texel), 0).r;
    let receiver = place.z + min(dot(slope, (texel + 0.5) / size - place.xy), 0.0);
    return select(receiver - depth, 0.0, depth >= 1.0);
}

// The share of the light that reaches a point. The penumbra widens with the distance to what blocks it.
fn sunlight(position: vec3f, facet: vec3f, pixel: vec2f) -> f32 {
    if frame.shadow_side == 0.0 {
        return 1.0;
    }
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    let place = (frame.to_light * vec4f(position + facet * 1.5 * texel * frame.shadow_side, 1.0)).xyz;
    let tilt = unit((frame.to_light * vec4f(facet, 0.0)).xyz);
    let slope = tilt.xy / max(-tilt.z, 0.1);

    let start = 2.0 * PI * pixel_noise(pixel);
    let turn = mat2x2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));
    var spoke = vec2f(cos(start), sin(start));

    // Search densely near the middle, where small relief shades itself.
    let reach = max(frame.light_spread * min(place.z, 1.5), 2.0 * texel);
    var blockers = vec2f();
    for (var tap = 0; tap < SEARCH_TAPS; tap++) {
        let radius = reach * f32(tap) / f32(SEARCH_TAPS - 1);
        let ahead = gap(place, slope, spoke * radius);
        blockers += select(vec2f(), vec2f(ahead, 1.0), ahead > max(texel, 0.5 * (radius - 2.0 * texel) / max(frame.light_spread, 1e-4)));
        spoke = turn * spoke;
    }
    if blockers.y == 0.0 {
        return 1.0;
    }

    let penumbra = max(frame.light_spread * blockers.x / blockers.y, 2.0 * texel);
    var lit = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS; tap++) {
        let radius = penumbra * sqrt((f32(tap) + 0.5) / f32(SHADOW_TAPS));
        lit += f32(gap(place, slope, spoke * radius) <= texel);
        spoke = turn * spoke;
    }
    return lit / f32(SHADOW_TAPS);
}
