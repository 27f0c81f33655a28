uniform mat4 viewProjection;
uniform sampler2D heightMap;
uniform vec3 origin, stretch, box;
uniform vec2 tiles, firstUv;
uniform float unit, relief, heightLevel, sway, time;

layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec4 restTangent;
// u, v, and how freely the vertex may be displaced: 0 where a seam would tear.
layout(location = 3) in vec3 chart;

out vec3 position, normal, metres;
out vec4 tangent;
out vec2 meshUv;

void main() {
    meshUv = firstUv + chart.xy * tiles;
    float height = joinBytes(textureLod(heightMap, meshUv, heightLevel));
    metres = (restPosition - origin) * unit + 0.5 * box;
    position = (restPosition - origin) * stretch + restNormal * (height - 0.5) * relief * chart.z;
    normal = restNormal;
    tangent = restTangent;

    // A card bends from its foot, and twists so that the light travels over it.
    float rise = position.y * 0.5 + 0.5;
    float twist = sway * sin(time * 0.9) * (0.16 + 0.2 * rise);
    mat2 turn = mat2(cos(twist), sin(twist), -sin(twist), cos(twist));
    position.xz = turn * position.xz;
    normal.xz = turn * normal.xz;
    tangent.xz = turn * tangent.xz;
    position.x += sway * 0.05 * rise * rise * sin(time * 1.4 + 1.0);

    gl_Position = viewProjection * vec4(position, 1.0);
}
