// A square from -1 to 1, with no vertex buffer.
uniform mat4 viewProjection;

out vec2 corner;

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position = viewProjection * vec4(corner, 0.0, 1.0);
}
