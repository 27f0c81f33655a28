// The light that leaves a material of glTF's core model. layered.wgsl takes this file's place for the others.

fn outgoing(surface: Surface, fragment: Fragment) -> vec3f {
    var sunlit = facing_light(surface.smooth_normal);
    if sunlit > 0.0 {
        sunlit *= sunlight(fragment.position, surface.facet, fragment.pixel.xy);
    }
    let n_v = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
    let table = brdf_entry(n_v, surface.roughness).rg;

    // glTF mixes a whole metal with a whole dielectric, whose body gets what its skin does not reflect.
    let skin = reflectance(vec3f(0.04), table);
    let metal = reflectance(surface.color, table);
    let single = mix(skin.single, metal.single, surface.metallic);
    let body = surface.color * (1.0 - skin.single - skin.multiple);
    let scattered = mix(body + skin.multiple, metal.multiple, surface.metallic);

    var total = single * mirrored(surface.normal, surface.to_eye, surface.roughness) * unoccluded(surface, n_v);
    total += scattered * environment(surface.normal, 1.0) * surface.occlusion;

    let n_l = saturate(dot(surface.normal, frame.light_direction));
    let f0 = mix(vec3f(0.04), surface.color, surface.metallic);
    let direct = scattered * n_l / PI + highlight(surface, f0, n_v, n_l);
    return total + direct * frame.light_color * sunlit + surface.glow;
}
