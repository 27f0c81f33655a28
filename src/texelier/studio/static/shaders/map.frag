// One map as it is stored, unlit. A grey one is a slice of `greyMaps`.
uniform sampler2D map;
uniform sampler2DArray greyMaps;
uniform float isColor, isHeight, slice;

in vec2 corner;
out vec4 pixel;

void main() {
    vec2 uv = vec2(0.5, -0.5) * corner + 0.5;
#ifdef GREY
    pixel = vec4(texture(greyMaps, vec3(uv, slice)).rrr, 1.0);
#else
    vec4 texel = texture(map, uv);
    vec3 color = mix(mix(texel.rgb, encodeSrgb(texel.rgb), isColor), vec3(joinBytes(texel)), isHeight);
    pixel = vec4(color, 1.0) * texel.a;
#endif
}
