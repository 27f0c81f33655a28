// Depth as the light sees it. Opaque surfaces need no fragment stage.

@vertex
fn vertex_main(vertex: Vertex) -> Fragment {
    var fragment = placed(vertex);
    let place = frame.to_light * vec4f(fragment.position, 1.0);
    fragment.pixel = vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, place.z, 1.0);
    return fragment;
}

@fragment
fn mask_main(fragment: Fragment) {
    if base_color(fragment).a < material.alpha_cutoff {
        discard;
    }
}

// A see-through surface blocks its share of the texels, which the shadow's filter averages.
@fragment
fn blend_main(fragment: Fragment) {
    if base_color(fragment).a <= pixel_noise(fragment.pixel.xy) {
        discard;
    }
}
