// Light from an environment and one lamp, and how it is reflected, as in gpu/shaders/light.wgsl.
uniform sampler2D environmentMap, reflectanceTable;
uniform mat3 toEnvironment;
uniform vec3 toLamp, lampColor, irradiance[9];
uniform float lampSpread, lastLevel, roughnessCurve;

struct Surface {
    vec3 color, normal, toEye;
    float metallic, roughness, occlusion;
};

vec3 environment(vec3 direction, float roughness) {
    vec3 ray = toEnvironment * direction;
    // The nudges keep atan defined at the poles.
    vec2 place = vec2(0.5 * atan(ray.x + 1e-20, 1e-7 - ray.z) + 0.5 * PI, acos(clamp(ray.y, -1.0, 1.0))) / PI;
    return textureLod(environmentMap, place, lastLevel * pow(max(roughness, 1e-4), 1.0 / roughnessCurve)).rgb;
}

// The environment as a matte surface sees it, which is smooth enough for a quadratic.
vec3 diffused(vec3 normal) {
    vec3 n = toEnvironment * normal;
    return irradiance[0]
        + n.x * (irradiance[1] + n.y * irradiance[4] + n.x * irradiance[7])
        + n.y * (irradiance[2] + n.z * irradiance[5])
        + n.z * (irradiance[3] + n.x * irradiance[6] + n.z * irradiance[8]);
}

// What is reflected of uniform light: `f0 * red + green` by microfacets, and blue by sheen.
vec3 tableEntry(float nv, float roughness) {
    return textureLod(reflectanceTable, vec2(nv, roughness), 0.0).rgb;
}

// The shares of uniform light that leave after one bounce on the microfacets, and after more.
struct Reflectance {
    vec3 single, multiple;
};

Reflectance reflectance(vec3 f0, vec2 entry) {
    vec3 single = f0 * entry.x + entry.y;
    vec3 returned = (f0 + (1.0 - f0) / 21.0) * (1.0 - entry.x - entry.y);
    return Reflectance(single, single * returned / (1.0 - returned));
}

vec3 schlick(vec3 f0, float cosine) {
    float away = max(1.0 - cosine, 0.0), squared = away * away;
    return f0 + (1.0 - f0) * squared * squared * away;
}

// A lamp with a size shows as a disc even in a mirror.
float widenedByLamp(float alpha) {
    return clamp(alpha * alpha + 0.1 * lampSpread * lampSpread, 1e-5, 1.0);
}

float facing(vec3 normal, vec3 toEye) {
    return clamp(dot(normal, toEye), 1e-3, 1.0);
}

// GGX with height-correlated masking, times the cosine toward the lamp.
vec3 highlight(Surface surface, vec3 f0) {
    vec3 halfway = normalize(surface.toEye + toLamp);
    float nv = facing(surface.normal, surface.toEye), nl = saturate(dot(surface.normal, toLamp));
    float nh = saturate(dot(surface.normal, halfway));
    float alpha2 = widenedByLamp(surface.roughness * surface.roughness);
    float slope = nh * nh * (alpha2 - 1.0) + 1.0;
    float masking = nl * sqrt(mix(nv * nv, 1.0, alpha2)) + nv * sqrt(mix(nl * nl, 1.0, alpha2));
    return schlick(f0, dot(surface.toEye, halfway)) * (0.5 * nl * alpha2 / (PI * slope * slope * masking));
}

// The environment in a rough mirror that faces `normal`, less what is occluded: more of a rough lobe.
vec3 mirrored(Surface surface, vec3 normal) {
    float alpha = surface.roughness * surface.roughness, open = surface.occlusion;
    float escapes = saturate(pow(facing(surface.normal, surface.toEye) + open, exp2(-16.0 * alpha - 1.0)) - 1.0 + open);
    vec3 ray = normalize(mix(reflect(-surface.toEye, normal), normal, alpha * alpha));
    return environment(ray, surface.roughness) * escapes;
}

// A bump that faces away from the eye could not be seen, so it is tipped back to the horizon.
vec3 tippedToEye(vec3 normal, vec3 toEye) {
    return normalize(normal + toEye * max(0.02 - dot(normal, toEye), 0.0));
}

// Normals that vary within a pixel act as roughness, or highlights would sparkle.
float filtered(float roughness, vec3 normal) {
    vec3 across = dFdx(normal), down = dFdy(normal);
    float alpha = max(roughness * roughness, 4e-4);
    return sqrt(sqrt(saturate(alpha * alpha + min(0.125 * (dot(across, across) + dot(down, down)), 0.05))));
}

// Khronos PBR Neutral: colours below the shoulder keep their hue and level, less the skin's 4% reflection.
vec3 toneMapped(vec3 light) {
    const float SHOULDER = 0.76, HEADROOM = 1.0 - SHOULDER;
    float dimmest = min(min(light.r, light.g), min(light.b, 0.08));
    vec3 color = max(light - dimmest + dimmest * dimmest / 0.16, 0.0);
    float peak = max(largest(color), SHOULDER);
    float shown = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - SHOULDER);
    return mix(vec3(shown), color * shown / peak, 1.0 / (1.0 + 0.15 * (peak - shown)));
}
