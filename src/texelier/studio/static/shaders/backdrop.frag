// The light box, as a disc that fades into the stage.
uniform float radius;

in vec2 corner;
out vec4 pixel;

void main() {
    vec2 place = boxMiddle + corner * radius;
    float grey = checkerboard(place, 0.5 * fwidth(place.x));
    pixel = vec4(encodeSrgb(vec3(grey)), 1.0) * (1.0 - smoothstep(0.7, 1.0, length(corner)));
}
