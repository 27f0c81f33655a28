// The channels of the KHR_materials extensions. extras.py adds `Extras`, a switch for each lobe such as
// `SHEEN`, and a function for each slot such as `sheen_texel`.

@group(0) @binding(2) var<uniform> extras: Extras;

// A texture of one channel is grey, whichever channel its slot reads. `mapping.v.w` marks it.
fn widened(texel: vec4f, mapping: Mapping) -> vec4f {
    return saturate(select(texel, texel.rrra, mapping.v.w > 0.5));
}

// What becomes of white light that crosses `distance` of the material's volume (Beer and Lambert).
fn attenuation(distance: f32) -> vec3f {
    if extras.attenuation_distance == 0.0 {
        return vec3f(1.0);
    }
    return pow(max(extras.attenuation_color, vec3f(1e-20)), vec3f(distance / extras.attenuation_distance));
}

// How the light that enters a dielectric leaves it: the three shares, each with its tint.
struct Body {
    reflected: vec3f,
    diffused: vec3f,
    refracted: vec3f,
    // Of the volume, in the world.
    thickness: f32,
}

fn body_of(color: vec3f, fragment: Fragment) -> Body {
    let uvs = fragment.uvs;
    var body = Body(color, vec3f(), vec3f(), extras.volume_thickness * volume_thickness_texel(uvs).g * fragment.scale);
    let tint = attenuation(body.thickness);
    if DIFFUSE_TRANSMISSION {
        let share = extras.diffuse_transmission * diffuse_transmission_texel(uvs).a;
        body.reflected *= 1.0 - share;
        body.diffused = share * tint * extras.diffuse_transmission_color * diffuse_transmission_color_texel(uvs).rgb;
    }
    if TRANSMISSION {
        let share = extras.transmission * transmission_texel(uvs).r;
        body.reflected *= 1.0 - share;
        body.diffused *= 1.0 - share;
        body.refracted = share * tint * color;
    }
    return body;
}
