// The soft shadow that sets a solid on the floor.
in vec2 corner;
out vec4 pixel;

void main() {
    float reach = dot(corner, corner);
    pixel = vec4(0.0, 0.0, 0.0, (0.45 * exp(-5.0 * reach) + 0.35 * exp(-30.0 * reach)) * max(1.0 - reach, 0.0));
}
