// The colour of a surface on screen, as linear light with premultiplied alpha. An entry point per alpha mode.

override UNLIT: bool;
override SAMPLES: f32;

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    var fragment = placed(vertex);
    fragment.pixel = frame.to_clip * vec4f(fragment.position, 1.0);
    return fragment;
}

// The mesh's tangents follow its UVs, so a transform that turns or flips a map turns its directions with it.
fn unmapped(mapping: Mapping, direction: vec2f) -> vec2f {
    let across = unit(vec3f(mapping.u.x, -mapping.u.y, 0.0)).xy;
    let up = unit(vec3f(-mapping.v.x, mapping.v.y, 0.0)).xy;
    return across * direction.x + up * direction.y;
}

// A direction along the tangent and the bitangent, in the world.
fn on_mesh(fragment: Fragment, vertex_normal: vec3f, direction: vec2f) -> vec3f {
    let tangent = unit(fragment.tangent.xyz - vertex_normal * dot(vertex_normal, fragment.tangent.xyz));
    let bitangent = cross(vertex_normal, tangent) * select(1.0, -1.0, fragment.tangent.w < 0.0);
    return tangent * direction.x + bitangent * direction.y;
}

fn shading_normal(fragment: Fragment, vertex_normal: vec3f) -> vec3f {
    var bump = 2.0 * textureSample(normal_map, normal_sampler, mapped(material.normal_uv, fragment.uvs)).xyz - 1.0;
    bump.z = select(bump.z, sqrt(saturate(1.0 - dot(bump.xy, bump.xy))), material.two_channel_normal > 0.5);
    let lean = unmapped(material.normal_uv, bump.xy) * material.normal_scale;
    return unit(on_mesh(fragment, vertex_normal, lean) + vertex_normal * max(bump.z, 1e-3));
}

// A bump that faces away from the eye could not be seen, so it is tipped back to the horizon.
fn facing_eye(normal: vec3f, to_eye: vec3f) -> vec3f {
    return unit(normal + to_eye * max(0.02 - dot(normal, to_eye), 0.0));
}

// Where the normal turns within a pixel, the highlight is as wide as that turn, and does not sparkle.
fn filtered(roughness: f32, normal: vec3f) -> f32 {
    let turn = dot(dpdx(normal), dpdx(normal)) + dot(dpdy(normal), dpdy(normal));
    return sqrt(sqrt(saturate(pow(max(roughness, 0.02), 4.0) + min(0.125 * turn, 0.05))));
}

const SHOULDER = 0.76;
const HEADROOM = 1.0 - SHOULDER;

// Khronos PBR Neutral: colours below the shoulder keep their hue and level, less the skin's 4% reflection.
fn tone_mapped(light: vec3f) -> vec3f {
    let dimmest = min(min(light.r, light.g), min(light.b, 0.08));
    let color = light - (dimmest - dimmest * dimmest / 0.16);
    let peak = max(color.r, max(color.g, color.b));
    if peak <= SHOULDER {
        return color;
    }
    let shown = 1.0 - HEADROOM * HEADROOM / (peak + HEADROOM - SHOULDER);
    return mix(vec3f(shown), color * shown / peak, 1.0 / (1.0 + 0.15 * (peak - shown)));
}

fn shade(fragment: Fragment, color: vec3f, front: bool) -> vec3f {
    if UNLIT {
        return saturate(color);
    }
    let uvs = fragment.uvs;
    let finish = rough_metal(uvs);
    let occlusion = textureSample(occlusion_map, occlusion_sampler, mapped(material.occlusion_uv, uvs)).r;
    let glow = textureSample(emissive_map, emissive_sampler, mapped(material.emissive_uv, uvs)).rgb;

    let to_eye = unit(frame.eye.xyz - fragment.position * frame.eye.w);
    let side = select(-1.0, 1.0, front);
    let vertex_normal = unit(fragment.normal);
    let normal = shading_normal(fragment, vertex_normal) * side;
    let facet = cross(unit(dpdx(fragment.position)), unit(dpdy(fragment.position)));

    var surface: Surface;
    surface.color = saturate(color);
    surface.metallic = finish.y * material.metallic;
    surface.roughness = filtered(finish.x * material.roughness, normal);
    surface.occlusion = mix(1.0, saturate(occlusion), material.occlusion_strength);
    surface.normal = facing_eye(normal, to_eye);
    surface.to_eye = to_eye;
    surface.smooth_normal = vertex_normal * side;
    surface.facet = unit(facet) * sign(dot(facet, to_eye));
    surface.glow = glow * material.emissive;

    let light = outgoing(surface, fragment) * frame.exposure;
    return select(saturate(light), tone_mapped(light), frame.tone_map > 0.5);
}

@fragment
fn opaque_main(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return vec4f(shade(fragment, base_color(fragment).rgb, front), 1.0);
}

@fragment
fn blend_main(fragment: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let color = base_color(fragment);
    return vec4f(shade(fragment, color.rgb, front), 1.0) * saturate(color.a);
}

struct Covered {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

// The edge of a cutout covers as many of a pixel's samples as lie on its inner side.
@fragment
fn mask_main(fragment: Fragment, @builtin(front_facing) front: bool) -> Covered {
    let color = base_color(fragment);
    let change = fwidth(color.a);
    let margin = color.a - material.alpha_cutoff;
    let coverage = select(saturate(margin / max(change, 1e-3) + 0.5), f32(margin >= 0.0), change < 1e-3);
    let count = u32(coverage * SAMPLES + 0.5);
    return Covered(vec4f(shade(fragment, color.rgb, front), 1.0), (1u << count) - 1u);
}
