// One map as it is stored, unlit.
uniform sampler2D map;
uniform float isColor, isHeight;

in vec2 corner;
out vec4 pixel;

void main() {
    vec4 texel = texture(map, vec2(0.5, -0.5) * corner + 0.5);
    vec3 color = mix(mix(texel.rgb, encodeSrgb(texel.rgb), isColor), vec3(joinBytes(texel)), isHeight);
    pixel = vec4(color, 1.0) * texel.a;
}
