// How much light a point sends to the eye: from the environment, and from one light with its shadow.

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
}

fn environment(direction: vec3f, roughness: f32) -> vec3f {
    // The nudge keeps atan2 defined at the poles.
    let around = atan2(direction.x, 1e-7 - direction.z) / (2.0 * PI) + 0.5 + frame.environment_turns;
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

// GGX with height-correlated Smith masking and Schlick's Fresnel, times the cosine toward the light.
fn highlight(surface: Surface, f0: vec3f, n_v: f32, n_l: f32) -> vec3f {
    let halfway = unit(surface.to_eye + frame.light_direction);
    let n_h = saturate(dot(surface.normal, halfway));
    // A light with a size shows as a disc even in a mirror.
    let alpha2 = clamp(pow(surface.roughness, 4.0) + 0.1 * frame.light_spread * frame.light_spread, 1e-5, 1.0);
    let slope = n_h * n_h * (alpha2 - 1.0) + 1.0;
    let distribution = alpha2 / (PI * slope * slope);
    let masking = n_l * sqrt(mix(n_v * n_v, 1.0, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1.0, alpha2));
    let fresnel = f0 + (1.0 - f0) * pow(max(1.0 - dot(surface.to_eye, halfway), 1e-4), 5.0);
    return fresnel * distribution * 0.5 / masking * n_l;
}

fn radiance(surface: Surface, sunlit: f32) -> vec3f {
    let n_v = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
    let edge = 0.5 / vec2f(textureDimensions(brdf_table));
    let entry = clamp(vec2f(n_v, surface.roughness), edge, 1.0 - edge);
    let table = textureSampleLevel(brdf_table, panorama_sampler, entry, 0.0).rg;

    // glTF mixes a whole metal with a whole dielectric, whose body gets what its coat does not reflect.
    let coat = reflectance(vec3f(0.04), table);
    let metal = reflectance(surface.color, table);
    let single = mix(coat.single, metal.single, surface.metallic);
    let body = surface.color * (1.0 - coat.single - coat.multiple);
    let scattered = mix(body + coat.multiple, metal.multiple, surface.metallic);

    // A rough lobe leans from the mirror direction toward the normal, and a smooth one escapes more occlusion.
    let alpha = surface.roughness * surface.roughness;
    let lobe = unit(mix(reflect(-surface.to_eye, surface.normal), surface.normal, alpha * alpha));
    let open = saturate(pow(n_v + surface.occlusion, exp2(-16.0 * alpha - 1.0)) - 1.0 + surface.occlusion);
    var total = single * environment(lobe, surface.roughness) * select(open, 1.0, surface.occlusion >= 1.0);
    total += scattered * environment(surface.normal, 1.0) * surface.occlusion;

    let n_l = saturate(dot(surface.normal, frame.light_direction));
    let f0 = mix(vec3f(0.04), surface.color, surface.metallic);
    return total + (scattered * n_l / PI + highlight(surface, f0, n_v, n_l)) * frame.light_color * sunlit;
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
