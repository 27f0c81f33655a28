// Interference in a thin film, by the model of Belcour and Barla (2017) that KHR_materials_iridescence names.

// Their fit of the eye's X, Y and Z curves as Gaussians over waves per micrometre. The fourth is X's blue hump.
const CURVE_AREA = vec4f(0.8466, 1.0002, 1.0011, 0.1539);
const CURVE_CENTRE = vec4f(1.6810, 1.7953, 2.2084, 2.2399);
const CURVE_VARIANCE = vec4f(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
const XYZ_TO_RGB = mat3x3f(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);

// The colour of the fringes between two waves whose paths differ by `delay` micrometres.
fn fringes(delay: f32) -> vec3f {
    let phase = 2.0 * PI * delay;
    let seen = CURVE_AREA * cos(CURVE_CENTRE * phase) * exp(-CURVE_VARIANCE * phase * phase);
    return XYZ_TO_RGB * vec3f(seen.x + seen.w, seen.yz);
}

// What a film reflects at `cosine`, on a base that alone would reflect `base_f0` head-on.
fn film_reflectance(base_f0: vec3f, ior: f32, thickness: f32, cosine: f32) -> vec3f {
    let inside = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    let root = sqrt(min(base_f0, vec3f(0.9999)));
    let base_ior = (1.0 + root) / (1.0 - root);
    let step = (base_ior - ior) / (base_ior + ior);
    let top = schlick(vec3f(f0_of(ior)), cosine);
    let bottom = schlick(step * step, inside);

    // Airy's sum over the rays that bounce inside: its mean over all wavelengths, and two orders of fringes.
    let round_trip = min(top * bottom, vec3f(0.9999));
    let returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    // A wave turns over where it is reflected by a denser medium.
    let amplitude = -sign(step) * sqrt(round_trip);
    let delay = 2.0 * ior * thickness * inside;
    let swing = amplitude * (fringes(delay) + amplitude * fringes(2.0 * delay));
    return saturate(top + returned + 2.0 * (returned + top - 1.0) * swing);
}

// The head-on reflectance for which Schlick's curve gives the film's at `n_v`, mixed with the bare base's.
fn filmed(base_f0: vec3f, uvs: vec4f, n_v: f32) -> vec3f {
    let share = iridescence_thickness_texel(uvs).g;
    let thickness = mix(extras.iridescence_thickness_min, extras.iridescence_thickness, share);
    let amount = extras.iridescence * iridescence_texel(uvs).r * f32(thickness > 0.0);
    let seen = film_reflectance(base_f0, max(extras.iridescence_ior, 1.0), thickness, n_v);
    let grazing = schlick(vec3f(), n_v);
    return mix(base_f0, saturate((seen - grazing) / (1.0 - grazing)), amount);
}
