// Where on the maps a point of the surface lies: by the mesh's UVs, or by projection along an axis.
uniform sampler2D heightMap;

in vec3 position, normal;
in vec4 tangent;
in vec2 meshUv;

vec2 uv, uvPerColumn, uvPerRow;
// Toward the map's right, its top, and out of the surface.
mat3 tangentFrame;

#ifdef PROJECTED
uniform vec2 tile;
uniform vec3 box;
// From the lowest corner of the model's box.
in vec3 metres;

// The UVs jump between projections, so the GPU cannot find their rates itself.
#define TEXEL(map, place) textureGrad(map, place, uvPerColumn, uvPerRow)

// Of the three axes' views, take the one that faces the surface best and stands highest. As in
// texturing/views.py, the tile starts at the model's bottom left and is wrapped round it like paper.
void chart() {
    vec3 face = normalize(normal), ahead = step(0.0, face), side = 2.0 * ahead - 1.0;
    // Right and down.
    mat2x3 views[3] = mat2x3[](
        mat2x3(0.0, 0.0, -side.x, 0.0, -1.0, 0.0),
        mat2x3(1.0, 0.0, 0.0, 0.0, 0.0, side.y),
        mat2x3(side.z, 0.0, 0.0, 0.0, -1.0, 0.0));
    vec2 starts[3] = vec2[](
        vec2(mix(-box.z, box.x + box.z, ahead.x), 0.0),
        vec2(0.0, -box.z * ahead.y),
        vec2((1.0 - ahead.z) * (2.0 * box.x + box.z), 0.0));
    vec3 perColumn = dFdx(metres), perRow = dFdy(metres);
    mat2x3 best;
    float highest = -1.0;
    for (int axis = 0; axis < 3; axis++) {
        mat2x3 view = views[axis];
        vec2 place = (metres * view + starts[axis]) / tile;
        float height = joinBytes(textureGrad(heightMap, place, perColumn * view / tile, perRow * view / tile));
        float claim = abs(face[axis]) + 0.25 * height;
        if (claim > highest) {
            highest = claim;
            best = view;
            uv = place;
        }
    }
    uvPerColumn = perColumn * best / tile;
    uvPerRow = perRow * best / tile;
    vec3 right = normalize(best[0] - face * dot(face, best[0]));
    tangentFrame = mat3(right, cross(face, right), face);
}
#else
#define TEXEL(map, place) texture(map, place)

void chart() {
    uv = meshUv;
    uvPerColumn = dFdx(uv);
    uvPerRow = dFdy(uv);
    vec3 face = normalize(normal), right = normalize(tangent.xyz - face * dot(face, tangent.xyz));
    tangentFrame = mat3(right, cross(face, right) * sign(tangent.w), face);
}
#endif
