// A rectangle from -extent to extent, with no vertex buffer.
uniform mat4 viewProjection;
uniform vec2 extent;

out vec2 corner;

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position = viewProjection * vec4(corner * extent, 0.0, 1.0);
}
