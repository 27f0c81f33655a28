// The light that leaves a material with KHR_materials extensions: a base, under sheen, under a clear coat.
// Each layer passes on only what it does not reflect, so none adds energy.

fn f0_of(ior: f32) -> f32 {
    let step = (ior - 1.0) / (ior + 1.0);
    return step * step;
}

fn largest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// The lamp's light on the side that the eye sees, and on the other.
struct Lamp {
    front: vec3f,
    back: vec3f,
}

fn lamp_at(surface: Surface, fragment: Fragment) -> Lamp {
    let passes = TRANSMISSION || DIFFUSE_TRANSMISSION;
    let shares = vec2f(facing_light(surface.smooth_normal), f32(passes) * facing_light(-surface.smooth_normal));
    var light = frame.light_color;
    if shares.x + shares.y > 0.0 {
        let is_behind = passes && dot(surface.facet, frame.light_direction) < 0.0;
        light *= sunlight(fragment.position, select(surface.facet, -surface.facet, is_behind), fragment.pixel.xy);
    }
    return Lamp(light * shares.x, light * shares.y);
}

// The direction in which highlights stretch, and the one across it.
struct Grain {
    along: vec3f,
    across: vec3f,
    strength: f32,
}

fn grain_of(surface: Surface, fragment: Fragment) -> Grain {
    let texel = anisotropy_texel(fragment.uvs);
    let stored = 2.0 * texel.rg - 1.0;
    let angle = 2.0 * PI * extras.anisotropy_rotation;
    let turned = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * stored;
    let flat = on_mesh(fragment, unit(fragment.normal), unmapped(extras.anisotropy_uv, turned));
    let across = unit(cross(surface.normal, flat));
    // A mesh without tangents has no direction to stretch in.
    let strength = extras.anisotropy * texel.b * f32(dot(across, across) > 0.5);
    return Grain(cross(across, surface.normal), across, strength);
}

// The environment is blurred evenly, so a stretched lobe is faked by a normal that leans toward the eye.
fn bent_normal(surface: Surface, grain: Grain) -> vec3f {
    let toward_eye = unit(surface.to_eye - grain.across * dot(surface.to_eye, grain.across));
    let kept = 1.0 - grain.strength * (1.0 - surface.roughness);
    return unit(mix(toward_eye, surface.normal, kept * kept * kept * kept));
}

// `highlight`, with more roughness along the grain.
fn stretched_highlight(surface: Surface, grain: Grain, f0: vec3f, n_v: f32, n_l: f32) -> vec3f {
    let narrow = surface.roughness * surface.roughness;
    let given = vec2f(mix(narrow, 1.0, grain.strength * grain.strength), narrow);
    let alpha = sqrt(vec2f(widened_by_light(given.x * given.x), widened_by_light(given.y * given.y)));
    let plane = mat2x3f(grain.along, grain.across);
    let halfway = unit(surface.to_eye + frame.light_direction);
    let stretched = vec3f(halfway * plane / alpha, dot(surface.normal, halfway));
    let slope = max(dot(stretched, stretched), 1e-6);
    let distribution = 1.0 / (PI * alpha.x * alpha.y * slope * slope);
    let masking = n_l * length(vec3f(surface.to_eye * plane * alpha, n_v))
        + n_v * length(vec3f(frame.light_direction * plane * alpha, n_l));
    return schlick(f0, dot(surface.to_eye, halfway)) * distribution * 0.5 / max(masking, 1e-6) * n_l;
}

fn base_light(surface: Surface, fragment: Fragment, lamp: Lamp, n_v: f32, n_l: f32) -> vec3f {
    var skin_f0 = vec3f(f0_of(extras.ior));
    var metal_f0 = surface.color;
    if IRIDESCENCE {
        skin_f0 = filmed(skin_f0, fragment.uvs, n_v);
        metal_f0 = filmed(metal_f0, fragment.uvs, n_v);
    }
    let table = brdf_entry(n_v, surface.roughness).rg;
    let skin = reflectance(skin_f0, table);
    let metal = reflectance(metal_f0, table);
    let entering = (1.0 - surface.metallic) * (1.0 - largest(skin.single + skin.multiple));
    let body = body_of(surface.color, fragment);

    let f0 = mix(skin_f0, metal_f0, surface.metallic);
    var mirror_normal = surface.normal;
    var gleam = highlight(surface, f0, n_v, n_l);
    if ANISOTROPY {
        let grain = grain_of(surface, fragment);
        mirror_normal = bent_normal(surface, grain);
        gleam = select(gleam, stretched_highlight(surface, grain, f0, n_v, n_l), grain.strength > 0.0);
    }
    let single = mix(skin.single, metal.single, surface.metallic) * unoccluded(surface, n_v);
    var total = single * mirrored(mirror_normal, surface.to_eye, surface.roughness) + gleam * lamp.front;

    let scattered = mix(skin.multiple, metal.multiple, surface.metallic) + entering * body.reflected;
    total += scattered * (environment(surface.normal, 1.0) * surface.occlusion + lamp.front * n_l / PI);
    if DIFFUSE_TRANSMISSION {
        let from_behind = lamp.back * saturate(-dot(surface.normal, frame.light_direction)) / PI;
        total += entering * body.diffused * (environment(-surface.normal, 1.0) * surface.occlusion + from_behind);
    }
    if TRANSMISSION {
        let behind = seen_through(surface, fragment.position, body.thickness);
        total += entering * body.refracted * (behind + lamp.back * lamp_through(surface, n_v));
    }
    return total;
}

// Upright fibres: the distribution of Estevez and Kulla, with Ashikhmin's masking, as in `sheen_table`.
fn under_sheen(below: vec3f, surface: Surface, uvs: vec4f, lamp: Lamp, n_v: f32, n_l: f32) -> vec3f {
    let color = extras.sheen * sheen_texel(uvs).rgb;
    let roughness = max(extras.sheen_roughness * sheen_roughness_texel(uvs).a, SMOOTHEST_SHEEN);
    // At grazing angles the model reflects more than it receives, and is scaled back.
    let whole = brdf_entry(n_v, roughness).b;
    let albedo = min(whole, 1.0);

    let n_h = dot(surface.normal, unit(surface.to_eye + frame.light_direction));
    let power = 1.0 / (roughness * roughness);
    let distribution = (2.0 + power) * pow(max(1.0 - n_h * n_h, 1e-6), 0.5 * power) / (2.0 * PI);
    let direct = distribution * n_l / (4.0 * (n_l + n_v - n_l * n_v) * max(whole, 1.0));
    let caught = albedo * environment(surface.normal, 1.0) * surface.occlusion + direct * lamp.front;
    return below * (1.0 - largest(color) * albedo) + color * caught;
}

// The coat is level: it fills the normal map's bumps.
fn under_coat(below: vec3f, surface: Surface, uvs: vec4f, lamp: Lamp) -> vec3f {
    let amount = extras.clearcoat * clearcoat_texel(uvs).r;
    var coat = surface;
    coat.normal = facing_eye(surface.smooth_normal, surface.to_eye);
    coat.roughness = filtered(extras.clearcoat_roughness * clearcoat_roughness_texel(uvs).g, surface.smooth_normal);
    let n_v = clamp(dot(coat.normal, coat.to_eye), 1e-3, 1.0);
    let albedo = reflectance(vec3f(0.04), brdf_entry(n_v, coat.roughness).rg).single;
    let around = albedo * mirrored(coat.normal, coat.to_eye, coat.roughness) * unoccluded(coat, n_v);
    let gleam = highlight(coat, vec3f(0.04), n_v, saturate(dot(coat.normal, frame.light_direction)));
    return below * (1.0 - amount * albedo) + amount * (around + gleam * lamp.front);
}

fn outgoing(surface: Surface, fragment: Fragment) -> vec3f {
    let lamp = lamp_at(surface, fragment);
    let n_v = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
    let n_l = saturate(dot(surface.normal, frame.light_direction));
    var light = base_light(surface, fragment, lamp, n_v, n_l);
    if SHEEN {
        light = under_sheen(light, surface, fragment.uvs, lamp, n_v, n_l);
    }
    light += surface.glow;
    if CLEARCOAT {
        light = under_coat(light, surface, fragment.uvs, lamp);
    }
    return light;
}
