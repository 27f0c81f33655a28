// What the search for a mask's threshold and its use have in common. A baked mask is cut at one half.

const PASSING = 128u;

fn mean_alpha(means: texture_2d<u32>, at: vec2u) -> f32 {
    return saturate(bitcast<f32>(textureLoad(means, at, 0).x));
}

// Orders texels by alpha. A hard mask has many ties, which a golden-ratio sequence breaks evenly.
fn coverage_key(means: texture_2d<u32>, at: vec2u) -> u32 {
    let index = at.y * textureDimensions(means).x + at.x;
    return u32(mean_alpha(means, at) * 4095.0 + 0.5) * 4096u + (index * 2531u) % 4096u;
}
