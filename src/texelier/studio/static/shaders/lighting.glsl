// A photographer's studio, in closed form: a dome, a floor and some softboxes, all blurred by roughness.

const vec3 KEY_COLOR = vec3(1.0, 0.95, 0.88) * 3.0;

// A bright rectangle about `axis`. As it blurs it grows and dims, so its total light stays the same.
float softbox(vec3 direction, vec3 axis, vec2 halfSize, float blur) {
    vec3 across = normalize(vec3(axis.z, 0.0, -axis.x));
    float facing = dot(direction, axis);
    // Stereographic, so that a wide blur reaches round to the back.
    vec2 offset = abs(vec2(dot(direction, across), dot(direction, cross(axis, across)))) * 2.0 / (1.001 + facing);
    vec2 share = smoothstep(-blur, blur, offset + halfSize) - smoothstep(-blur, blur, offset - halfSize);
    return share.x * share.y;
}

vec3 environment(vec3 direction, float roughness, vec3 toLight) {
    float blur = 0.025 + 1.75 * roughness * roughness;
    float aboveFloor = smoothstep(-blur, blur, direction.y + 0.1);
    vec3 ground = vec3(0.13, 0.115, 0.1) * (0.6 + 0.9 * direction.y * direction.y);
    vec3 dome = vec3(0.13, 0.145, 0.18) * (1.0 + 0.6 * direction.y + 0.4 * dot(direction, toLight));
    return mix(ground, dome, aboveFloor)
        + vec3(1.0, 0.97, 0.92) * 2.2 * softbox(direction, toLight, vec2(0.3, 0.22), blur)
        // Behind the camera, so that flat metal is not black when it is seen head on.
        + vec3(0.55) * softbox(direction, normalize(vec3(0.05, 0.14, 1.0)), vec2(0.34, 0.22), blur + 0.16)
        // A card on the floor, which is what the sides of a cube mirror.
        + vec3(0.8, 0.76, 0.7) * softbox(direction, normalize(vec3(-0.4, -0.45, 0.8)), vec2(0.22, 0.1), blur + 0.1)
        + vec3(0.85, 0.92, 1.0) * 1.9 * softbox(direction, normalize(vec3(0.9, 0.12, 0.35)), vec2(0.16, 0.5), blur)
        + vec3(0.8, 0.9, 1.0) * 4.0 * softbox(direction, normalize(vec3(0.6, 0.35, -0.75)), vec2(0.22, 0.5), blur)
        + vec3(1.0, 0.93, 0.85) * 1.0 * softbox(direction, normalize(vec3(-0.8, -0.05, -0.3)), vec2(0.2, 0.45), blur);
}

// GGX with height-correlated visibility, times the cosine.
vec3 directLight(vec3 n, vec3 toEye, vec3 toLight, vec3 diffuse, vec3 f0, float roughness) {
    vec3 halfway = normalize(toEye + toLight);
    float nl = max(dot(n, toLight), 0.0), nv = max(dot(n, toEye), 1e-3), nh = max(dot(n, halfway), 0.0);
    float alpha = max(roughness * roughness, 0.03);
    float spread = alpha / (nh * nh * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    vec3 fresnel = mix(f0, vec3(1.0), pow(clamp(1.0 - dot(halfway, toEye), 0.0, 1.0), 5.0));
    return KEY_COLOR * nl / PI * (diffuse * (1.0 - fresnel) + fresnel * spread * spread * visibility);
}

// The share of the environment that a surface mirrors: more at grazing angles, less when it is rough.
vec3 mirrored(vec3 f0, float roughness, float nv) {
    float grazing = pow(clamp(1.0 - nv, 0.0, 1.0), 4.0) * (1.0 - roughness) * (1.0 - roughness);
    return mix(f0 * (1.0 - 0.2 * roughness), vec3(1.0), grazing);
}

// Colours up to the knee stay as they were authored. Brighter ones roll off toward white.
vec3 toneMap(vec3 color) {
    const float KNEE = 0.7;
    float peak = max(max(color.r, color.g), max(color.b, 1e-6));
    float over = max(peak - KNEE, 0.0);
    float shown = min(peak, KNEE) + (1.0 - KNEE) * over / (over + 1.0 - KNEE);
    return mix(color * shown / peak, vec3(shown), over / (over + 9.0));
}
