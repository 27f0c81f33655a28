uniform sampler2D albedoMap, normalMap, ormMap, heightMap, emissiveMap;
uniform vec3 eye, toLight;
uniform float heightScale, emissiveStrength, isMask;

in vec3 position, normal, tangent;
in vec2 uv;
out vec4 pixel;

// Walk over the height map toward the light, which is given in tangent space.
float sunlit(vec3 light) {
    const int STEPS = 8;
    float start = joinBytes(texture(heightMap, uv));
    vec2 footprint = fwidth(uv) * vec2(textureSize(heightMap, 0));
    float level = log2(max(min(footprint.x, footprint.y), 1.0));
    vec2 run = vec2(light.x, -light.y) / max(light.z, 0.12) * heightScale;
    float blocked = 0.0;
    for (int index = 1; index <= STEPS; index++) {
        float share = float(index) / float(STEPS);
        float climb = 0.8 * share * share;
        float above = joinBytes(textureLod(heightMap, uv + run * climb, level)) - start - climb;
        blocked = max(blocked, above / (0.03 + 0.3 * climb));
    }
    return 1.0 - 0.9 * smoothstep(0.0, 1.0, blocked);
}

void main() {
    vec4 albedo = texture(albedoMap, uv);
    vec3 orm = texture(ormMap, uv).rgb;
    vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;

    vec3 face = normalize(normal), across = normalize(tangent), up = cross(face, across);
    mat3 frame = mat3(across, up, gl_FrontFacing ? face : -face);
    vec3 n = normalize(frame * bump), toEye = normalize(eye - position), light = toLight * frame;

    // Normals that vary within a pixel act as roughness, or highlights would sparkle.
    vec3 change = fwidth(n);
    float roughness = min(sqrt(orm.g * orm.g + min(0.2 * dot(change, change), 0.06)), 1.0);
    vec3 diffuse = albedo.rgb * (1.0 - orm.b), f0 = mix(vec3(0.04), albedo.rgb, orm.b);
    vec3 mirror = normalize(mix(reflect(-toEye, n), n, 0.7 * roughness * roughness));

    float shadow = sunlit(light) * smoothstep(-0.12, 0.1, light.z);
    vec3 color = directLight(n, toEye, toLight, diffuse, f0, roughness) * shadow
        + orm.r * diffuse * environment(n, 1.0, toLight)
        + orm.r * mirrored(f0, roughness, dot(n, toEye)) * environment(mirror, roughness, toLight)
        + texture(emissiveMap, uv).rgb * emissiveStrength;

    // A mask is cut at one half, with an edge one pixel wide.
    float cut = clamp((albedo.a - 0.5) / max(fwidth(albedo.a), 1e-3) + 0.5, 0.0, 1.0);
    pixel = vec4(encodeSrgb(toneMap(color)), 1.0) * mix(albedo.a, cut, isMask);
}
