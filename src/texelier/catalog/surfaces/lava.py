from texelier.catalog.parts.stone import Face, lean, ledges, pores
from texelier.field import (
    RGB,
    UV,
    clamp,
    exp2,
    maximum,
    minimum,
    mix,
    power,
    random,
    sin,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import cells, dome, fill, fractal, noise, ridged, vary, warp, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Lava(SurfaceRecipe):
    """Rough basalt plates adrift on molten rock, parted by glowing cracks."""

    seed: int = param.seed(666)
    plate_scale: float = param.number(6.0, 3, 12, "Plates across the tile.")
    crack_width: float = param.number(0.14, 0.02, 0.3, "Width of the cracks, as a share of a plate.")
    glow_falloff: float = param.number(1.6, 0.5, 4, "Higher keeps the glow to the middle of the cracks.")
    color_crust: Color = param.color(0.08, 0.07, 0.07, "Colour of the cooled rock.")
    color_glow: Color = param.color(1.0, 0.45, 0.06, "Colour of the melt. It deepens as it cools.")
    emissive_intensity: float = param.number(1.0, 0, 4, "Brightness of the glow.")
    normal_strength: float = param.normal_strength(4.0)

    presets = {
        "molten": {"plate_scale": 7, "crack_width": 0.28, "glow_falloff": 1.4, "emissive_intensity": 2.5},
        "cooling": {
            "plate_scale": 4,
            "crack_width": 0.05,
            "glow_falloff": 2.6,
            "color_glow": (1.0, 0.25, 0.03),
        },
        "arcane": {
            "seed": 5,
            "crack_width": 0.09,
            "color_crust": (0.05, 0.055, 0.08),
            "color_glow": (0.12, 0.6, 1.0),
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = whole(p.plate_scale), p.seed
        drifted = warp(uv, 0.22 / count, seed, count * 0.7, 2, gain=0.55)
        cloud = fractal(uv, count * 1.6, 2, seed + 20, gain=0.7)
        face = Face(cloud, fractal(uv, count * 7, 3, seed + 21, gain=0.6), noise(uv, count * 55, seed + 22))
        plate = cells(drifted, count * 0.75, seed)
        clinker = 0.16 - 0.35 * ridged(uv, count * 3.5, 2, seed + 4, gain=0.6)

        # Lengths are in plates. The crust pulls wide apart in places, and has all but healed in others.
        strain = noise(uv, count * 0.6, seed + 2) + 0.3 * face.cloud
        half = 0.25 * p.crack_width * exp2(clamp(2.6 * strain, -2.5, 1.2))
        ragged = 0.016 * face.skin + 0.06 * (clinker - 0.16)
        from_rift = plate.edge + ragged - half
        near = 1 / (1 + maximum(from_rift, 0.0) / (0.03 + 2.5 * half)) ** 2
        # Beside a wide rift the plate breaks up, and its shards drift off and melt.
        opening = clamp(near + 0.6 * strain + 0.4 * face.cloud - 0.05)
        shard = cells(drifted, count * 3, seed + 1)
        crazing, loose = when(opening > 0, (shard.edge, random(shard.id)), (to_float(1), to_float(0)))
        parted = opening**2 * (0.008 + half * (0.35 + 0.8 * loose)) - 0.003
        adrift = from_rift + half * smoothstep(0.6, 0.3, loose) * smoothstep(0.03, 0.06, half) * 1.3
        inside = minimum(
            adrift, 0.25 * crazing + 0.6 * ragged * opening - parted + 0.1 * clamp(1 - 5 * opening)
        )
        molten = fill(inside, plate.local)

        # Some plates were dragged into ropes while their skin was soft.
        arc = plate.local.shifted(random(plate.id, 3, -0.8, 0.8), random(plate.id, 4, -0.8, 0.8)).radius
        ropy = smoothstep(0.5, 0.95, random(plate.id, 5) + 0.6 * face.cloud)
        ropes = when(ropy > 0, abs(sin(arc * 24 + 3 * face.cloud + 0.45 * face.skin)) - 0.64, 0.0)
        pit = pores(uv.shifted(face.skin * 0.02 / count, 0), count * 14, seed, 0.9 - 0.7 * ropy)
        relief = mix(0.55 * (clinker - 0.15), 0.13 * ropes, ropy) + 0.07 * face.skin + 0.025 * face.grain
        top = (
            0.62
            + (random(plate.id, 8, -0.06, 0.06) + lean(plate.local, plate.id, 0.2)) * clamp(from_rift * 12)
            + 0.045 * ledges(2.5 * face.cloud + 0.5 * face.skin + clinker)
            + relief
            - 0.06 * pit
        )
        top -= 0.2 * opening * opening

        # The melt is hottest midstream. Toward the banks a skin forms, which tears along bright veins.
        sunk = maximum(-inside, 0.0)
        stream = sunk / (sunk + 0.022)
        veins = minimum(abs(face.skin), 2.2 * abs(clinker - 0.16) + 0.04)
        unbroken = clamp(0.15 + 5 * crazing + 0.4 * face.skin)
        skinned = (
            clamp(0.35 + 2.4 * veins + 0.3 * face.grain) * unbroken * clamp(0.9 - 0.7 * face.cloud, 0.65, 1.1)
        )
        melt = 0.42 + 0.7 * stream + 0.08 * face.grain - (0.05 + 0.72 * stream) * skinned
        height = mix(0.16 + 0.05 * skinned, top, dome(inside / 0.07 + 0.02) * (1 - molten))
        # The rock stays red for a while, longest in its hollows.
        warmth = 1 / (1 + maximum(inside, 0.0) / (0.05 + minimum(3 * half, 0.14))) ** 2
        bank = (0.26 + 0.2 * near) * warmth * (1 - 3.5 * relief + 0.3 * face.grain)
        heat = power(mix(maximum(bank, pit * 0.6 * near), melt, molten), (p.glow_falloff / 1.6) ** 0.7)
        # As with any hot body, the weaker channels die first: yellow, orange, deep red, black.
        deepen = 0.9 / (0.08 + heat * heat * (0.75 + 0.55 * heat * heat))
        glow = RGB(*(power(channel, deepen) for channel in p.color_glow)) * clamp(heat * 1.35) ** 3

        glow = when(heat > 0.08, glow, RGB(0, 0, 0))
        crust = face.tint(vary(p.color_crust * 0.3, plate.id, 0.4, 0.05), 0.7, 1.4)
        crust = crust * exp2(5.5 * relief - 0.25 - 1.4 * pit - 0.9 * warmth)
        return Surface(
            height=height,
            albedo=mix(crust, p.color_crust * 0.15 + glow * 0.1, molten),
            roughness=mix(0.88 - 0.22 * ropy + 0.2 * face.skin, 0.6, molten),
            emissive=glow,
            emissive_intensity=p.emissive_intensity,
            height_scale=p.normal_strength * 0.05 / count,
        )
