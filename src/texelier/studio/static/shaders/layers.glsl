// The light that leaves a base, under sheen, under a clear coat, as in gpu/shaders/layered.wgsl.
// channels.js names each channel's value here, such as `sheenHere`, and defines those in use, such as SHEEN.
uniform float smoothestSheen, unitsPerMetre;

// The lamp's light on the side that the eye sees, and on the other.
struct Lamp {
    vec3 front, back;
};

float f0Of(float ior) {
    float contrast = (ior - 1.0) / (ior + 1.0);
    return contrast * contrast;
}

#ifdef IRIDESCENCE
// The colour of the fringes between two waves whose paths differ by `delay` micrometres (Belcour and Barla).
vec3 fringes(float delay) {
    const vec4 AREA = vec4(0.8466, 1.0002, 1.0011, 0.1539), CENTRE = vec4(1.6810, 1.7953, 2.2084, 2.2399);
    const vec4 VARIANCE = vec4(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
    const mat3 XYZ_TO_RGB = mat3(3.24045, -0.96927, 0.05564, -1.53714, 1.87601, -0.20403, -0.49853, 0.04156, 1.05723);
    float phase = 2.0 * PI * delay;
    vec4 seen = AREA * cos(CENTRE * phase) * exp(-VARIANCE * phase * phase);
    return XYZ_TO_RGB * vec3(seen.x + seen.w, seen.yz);
}

// The head-on reflectance for which Schlick's curve gives a thin film's at `nv`, mixed with the bare base's.
vec3 filmed(vec3 baseF0, float nv) {
    float ior = max(iridescenceIorHere, 1.0), thickness = iridescenceThicknessHere;
    float inside = sqrt(saturate(1.0 - (1.0 - nv * nv) / (ior * ior)));
    vec3 root = sqrt(min(baseF0, 0.9999)), baseIor = (1.0 + root) / (1.0 - root);
    vec3 contrast = (baseIor - ior) / (baseIor + ior);
    vec3 top = schlick(vec3(f0Of(ior)), nv), bottom = schlick(contrast * contrast, inside);

    // Airy's sum over the rays that bounce inside: its mean, and two orders of fringes.
    vec3 roundTrip = min(top * bottom, 0.9999), amplitude = -sign(contrast) * sqrt(roundTrip);
    vec3 mean = top + (1.0 - top) * (1.0 - top) * bottom / (1.0 - roundTrip);
    float delay = 2.0 * ior * thickness * inside;
    vec3 swing = amplitude * (fringes(delay) + amplitude * fringes(2.0 * delay));
    vec3 seen = clamp(mean + 2.0 * (mean - 1.0) * swing, 0.0, 1.0), grazing = schlick(vec3(0.0), nv);
    return mix(baseF0, clamp((seen - grazing) / (1.0 - grazing), 0.0, 1.0), thickness > 0.0 ? iridescenceHere : 0.0);
}
#endif

#ifdef ANISOTROPY
// The direction in which highlights stretch, and the one across it.
mat2x3 grainOf(Surface surface) {
    float angle = 2.0 * PI * anisotropyRotationHere;
    vec3 across = normalize(cross(surface.normal, tangentFrame * vec3(cos(angle), sin(angle), 0.0)));
    return mat2x3(cross(across, surface.normal), across);
}

// The environment is blurred evenly, so a stretched lobe is faked by a normal that leans toward the eye.
vec3 bentNormal(Surface surface, mat2x3 grain, float strength) {
    vec3 towardEye = normalize(surface.toEye - grain[1] * dot(surface.toEye, grain[1]));
    float kept = 1.0 - strength * (1.0 - surface.roughness);
    return normalize(mix(towardEye, surface.normal, kept * kept * kept * kept));
}

vec3 stretchedHighlight(Surface surface, mat2x3 grain, float strength, vec3 f0) {
    float nv = facing(surface.normal, surface.toEye), nl = saturate(dot(surface.normal, toLamp));
    float narrow = surface.roughness * surface.roughness;
    vec2 alpha = sqrt(vec2(widenedByLamp(mix(narrow, 1.0, strength * strength)), widenedByLamp(narrow)));
    vec3 halfway = normalize(surface.toEye + toLamp);
    vec3 stretched = vec3(halfway * grain / alpha, dot(surface.normal, halfway));
    float slope = max(dot(stretched, stretched), 1e-6);
    float masking = nl * length(vec3(surface.toEye * grain * alpha, nv)) + nv * length(vec3(toLamp * grain * alpha, nl));
    return schlick(f0, dot(surface.toEye, halfway)) * 0.5 * nl / (PI * alpha.x * alpha.y * slope * slope * max(masking, 1e-6));
}
#endif

// What becomes of white light that crosses the material's volume (Beer and Lambert).
vec3 attenuation() {
    if (attenuationDistanceHere == 0.0) return vec3(1.0);
    return pow(max(attenuationColorHere, 1e-20), vec3(volumeThicknessHere / attenuationDistanceHere));
}

#ifdef TRANSMISSION
uniform mat4 viewProjection;
uniform vec2 viewSides;
uniform float viewPixels;

// The light box from where the refracted ray leaves the volume, and the lamp's glow through a rough wall.
vec3 seenThrough(Surface surface, Lamp lamp) {
    vec3 ray = refract(-surface.toEye, surface.normal, 1.0 / max(iorHere, 1.0));
    vec4 leaves = viewProjection * vec4(position + ray * volumeThicknessHere * unitsPerMetre, 1.0);
    vec2 place = leaves.xy / max(leaves.w, 1e-6) * viewSides;
    // Microfacets scatter what passes only as far as they bend it, which at an index of 1 is not at all.
    float frost = surface.roughness * saturate(2.0 * iorHere - 2.0);
    float blur = max(0.5 * largest(vec3(fwidth(place), 0.0)), (2.0 * pow(viewPixels, frost) - 1.0) / viewPixels);

    Surface wall = surface;
    wall.normal = -surface.normal;
    wall.toEye = reflect(surface.toEye, surface.normal);
    wall.roughness = frost;
    // The box is drawn as it is shown, and tone mapping will take 4% away.
    return checkerboard(place, blur) + 0.04 + lamp.back * highlight(wall, vec3(1.0));
}
#endif

vec3 baseLight(Surface surface, Lamp lamp, vec3 ambient) {
    float nv = facing(surface.normal, surface.toEye), nl = dot(surface.normal, toLamp);
    vec3 skinF0 = vec3(f0Of(iorHere)), metalF0 = surface.color;
#ifdef IRIDESCENCE
    skinF0 = filmed(skinF0, nv);
    metalF0 = filmed(metalF0, nv);
#endif
    vec2 entry = tableEntry(nv, surface.roughness).rg;
    Reflectance skin = reflectance(skinF0, entry), metal = reflectance(metalF0, entry);
    vec3 f0 = mix(skinF0, metalF0, surface.metallic), single = mix(skin.single, metal.single, surface.metallic);
#ifdef ANISOTROPY
    mat2x3 grain = grainOf(surface);
    float strength = anisotropyHere;
    vec3 mirror = mirrored(surface, bentNormal(surface, grain, strength));
    vec3 gleam = stretchedHighlight(surface, grain, strength, f0);
#else
    vec3 mirror = mirrored(surface, surface.normal), gleam = highlight(surface, f0);
#endif

    // A dielectric's body gets what its skin does not reflect, and sends it back or lets it through.
    vec3 incident = ambient + lamp.front * max(nl, 0.0) / PI;
    vec3 body = surface.color * incident;
#ifdef DIFFUSE_TRANSMISSION
    vec3 behind = diffused(-surface.normal) * surface.occlusion + lamp.back * max(-nl, 0.0) / PI;
    body = mix(body, behind * attenuation() * diffuseTransmissionColorHere, diffuseTransmissionHere);
#endif
#ifdef TRANSMISSION
    body = mix(body, seenThrough(surface, lamp) * attenuation() * surface.color, transmissionHere);
#endif
    float entering = (1.0 - surface.metallic) * (1.0 - largest(skin.single + skin.multiple));
    vec3 multiple = mix(skin.multiple, metal.multiple, surface.metallic);
    return single * mirror + gleam * lamp.front + multiple * incident + entering * body;
}

#ifdef SHEEN
// Upright fibres: the distribution of Estevez and Kulla, with Ashikhmin's masking.
vec3 underSheen(vec3 below, Surface surface, Lamp lamp, vec3 ambient) {
    float nv = facing(surface.normal, surface.toEye), nl = saturate(dot(surface.normal, toLamp));
    float nh = dot(surface.normal, normalize(surface.toEye + toLamp));
    float roughness = max(sheenRoughnessHere, smoothestSheen), power = 1.0 / (roughness * roughness);
    // At grazing angles the model reflects more than it receives, and is scaled back.
    float whole = tableEntry(nv, roughness).b, albedo = min(whole, 1.0);
    float distribution = (2.0 + power) * pow(max(1.0 - nh * nh, 1e-6), 0.5 * power) / (2.0 * PI);
    float direct = distribution * nl / (4.0 * (nl + nv - nl * nv) * max(whole, 1.0));
    vec3 color = sheenHere;
    return below * (1.0 - largest(color) * albedo) + color * (albedo * ambient + direct * lamp.front);
}
#endif

#ifdef CLEARCOAT
// The coat is level: it fills the normal map's bumps.
vec3 underCoat(vec3 below, Surface coat, vec3 level, Lamp lamp) {
    coat.normal = tippedToEye(level, coat.toEye);
    coat.roughness = filtered(clearcoatRoughnessHere, level);
    vec3 albedo = reflectance(vec3(0.04), tableEntry(facing(coat.normal, coat.toEye), coat.roughness).rg).single;
    vec3 reflected = albedo * mirrored(coat, coat.normal) + highlight(coat, vec3(0.04)) * lamp.front;
    return below + clearcoatHere * (reflected - albedo * below);
}
#endif
