precision highp float;
precision highp sampler2DArray;

const float PI = 3.14159265;

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

float largest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// 16-bit height arrives as two 8-bit channels, which WebGL can filter.
float joinBytes(vec4 texel) {
    return (texel.r + texel.g * 256.0) / 257.0;
}

vec3 encodeSrgb(vec3 linear) {
    return mix(linear * 12.92, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}
