uniform sampler2D albedoMap, normalMap, ormMap, emissiveMap;
uniform vec3 eye;
// How far white lies above black, in the tile's widths and in its heights.
uniform vec2 depth;
uniform float emissiveStrength, isMask, backlight;

out vec4 pixel;

// Walk over the height map toward the lamp, which is given in tangent space.
float sunlit(vec3 light) {
    const int STEPS = 8;
    float start = joinBytes(TEXEL(heightMap, uv));
    if (light.z < -0.1) return 0.0;
    vec2 footprint = (abs(uvPerColumn) + abs(uvPerRow)) * vec2(textureSize(heightMap, 0));
    float level = log2(max(min(footprint.x, footprint.y), 1.0));
    vec2 run = vec2(light.x, -light.y) / max(light.z, 0.12) * depth;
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
    chart();
    vec4 albedo = TEXEL(albedoMap, uv);
    vec3 orm = TEXEL(ormMap, uv).rgb;
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 level = side * tangentFrame[2], toEye = normalize(eye - position);
    vec3 bumped = side * normalize(tangentFrame * (TEXEL(normalMap, uv).xyz * 2.0 - 1.0));
    Surface surface = Surface(albedo.rgb, tippedToEye(bumped, toEye), toEye, orm.b, filtered(orm.g, bumped), orm.r);

    // No bump catches a lamp that is behind the surface itself.
    vec3 lampHere = side * toLamp * tangentFrame;
    Lamp lamp = Lamp(
        lampColor * smoothstep(-0.1, 0.05, lampHere.z) * sunlit(lampHere),
        lampColor * smoothstep(-0.1, 0.05, -lampHere.z) * backlight);
    vec3 ambient = diffused(surface.normal) * surface.occlusion;
    vec3 light = baseLight(surface, lamp, ambient);
#ifdef SHEEN
    light = underSheen(light, surface, lamp, ambient);
#endif
#ifdef EMISSIVE
    light += TEXEL(emissiveMap, uv).rgb * emissiveStrength;
#endif
#ifdef CLEARCOAT
    light = underCoat(light, surface, level, lamp);
#endif

    // A mask is cut at one half, with an edge one pixel wide.
    float cut = saturate((albedo.a - 0.5) / max(fwidth(albedo.a), 1e-3) + 0.5);
    pixel = vec4(encodeSrgb(toneMapped(light)), 1.0) * mix(albedo.a, cut, isMask);
}
