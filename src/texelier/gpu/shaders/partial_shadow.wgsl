// The shadow of a material that lets light through. Like a blended one, it blocks its share of the texels.

override MASKED: bool;
override BLENDED: bool;

@fragment
fn fragment_main(fragment: Fragment) {
    let color = base_color(fragment);
    let body = body_of(saturate(color.rgb), fragment);
    let metallic = rough_metal(fragment.uvs).y * material.metallic;
    let passed = (1.0 - metallic) * dot(body.refracted + body.diffused, vec3f(0.2126, 0.7152, 0.0722));
    let cover = select(select(1.0, color.a, BLENDED), f32(color.a >= material.alpha_cutoff), MASKED);
    if cover * (1.0 - passed) <= pixel_noise(fragment.pixel.xy) {
        discard;
    }
}
