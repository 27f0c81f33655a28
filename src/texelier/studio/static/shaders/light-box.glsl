// The checkerboard behind glass, which is only as bright as what lies behind it.
uniform vec2 boxMiddle;
uniform float boxSquare;

// Its linear grey at `place` in the view's rectangle, from -1 to 1 across the shorter side.
float checkerboard(vec2 place, float blur) {
    vec2 wave = sin(PI * (place - boxMiddle) / boxSquare);
    float width = PI * blur / boxSquare;
    vec2 sides = clamp(wave / min(width, 1.0), -1.0, 1.0) * exp(-0.15 * width * width);
    return 0.3885 + 0.1265 * sides.x * sides.y;
}
