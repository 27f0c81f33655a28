from texelier.catalog.parts.stone import lean, ledges, own_place, pores, scallops, stone_face
from texelier.field import (
    RGB,
    UV,
    clamp,
    exp,
    exp2,
    maximum,
    minimum,
    mix,
    power,
    random,
    sin,
    smoothstep,
    when,
)
from texelier.patterns import cells, dome, fill, fractal, stroke, vary, warp, whole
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
        "molten": {"plate_scale": 5, "crack_width": 0.3, "glow_falloff": 1.3, "emissive_intensity": 2.5},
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
        drifted = warp(uv, 0.3 / count, seed, count * 0.6, 4, gain=0.5)
        plate = cells(drifted, count, seed, size_variance=1.0, rounding=0.06)
        own = own_place(uv, plate.id)
        face = stone_face(uv, own, count, seed)
        clinker = scallops(own.shifted(face.skin * 0.03 / count, face.cloud * 0.08 / count), count * 5, seed)

        # Lengths are in plates. The crust pulls wide apart in places, and has all but healed in others.
        strain = fractal(uv, count * 0.6, 2, seed + 2)
        half = 0.3 * p.crack_width * exp2(clamp(3.2 * strain, -3, 1.5))
        inside = plate.edge + 0.012 * face.skin - half + 0.035 * (clinker - 0.15) * smoothstep(0, 0.04, half)
        molten = fill(inside, plate.local)
        near = exp(-maximum(inside, 0.0) / (0.03 + 2.5 * half))
        opening = clamp(near + 0.6 * strain + 0.5 * face.cloud - 0.28)
        crazing = when(
            opening > 0, cells(drifted.shifted(0.02 * face.skin / count, 0), count * 3.3, seed + 1).edge, 1.0
        )
        split = stroke(crazing, 0.006 + 0.055 * opening**2, uv.scaled(count * 3.3), 0.02) * smoothstep(
            0, 0.22, opening
        )

        # Some plates were dragged into ropes while their skin was soft.
        arc = plate.local.shifted(random(plate.id, 3, -0.8, 0.8), random(plate.id, 4, -0.8, 0.8)).radius
        ropy = smoothstep(0.5, 0.95, random(plate.id, 5) + 0.6 * face.cloud)
        ropes = when(ropy > 0, abs(sin(arc * 24 + 3 * face.cloud + 0.45 * face.skin)) - 0.64, 0.0)
        pit = pores(own.shifted(face.skin * 0.02 / count, 0), count * 14, seed, 0.9 - 0.7 * ropy)
        relief = mix(0.42 * (clinker - 0.15), 0.13 * ropes, ropy) + 0.06 * face.skin + 0.015 * face.grain
        top = (
            random(plate.id, 8, 0.56, 0.68)
            + lean(plate.local, plate.id, 0.2)
            + 0.045 * ledges(2.5 * face.cloud + 0.5 * face.skin + clinker)
            + relief
            - 0.06 * pit
        )
        top -= 0.14 * opening * smoothstep(0.16, 0, crazing)
        film = when(molten > 0, fractal(drifted, count * 9, 3, seed + 3, gain=0.75), 0.0)

        # The melt is hottest midstream. Toward the banks a skin forms, and tears into rafts.
        stream = 1 - exp(-maximum(-inside, 0.0) * 11)
        rafts = smoothstep(-0.2, 0.4, film + 0.9 * (0.2 - clinker) + 0.35 * face.grain - 0.12 * stream)
        melt = 0.48 + 0.6 * stream + 0.1 * face.grain - 0.3 * film - (0.12 + 0.26 * stream) * rafts
        height = mix(0.16 + 0.04 * rafts, top, dome(inside / 0.11 + 0.02) * (1 - molten))
        # The rock stays red for a while, longest in its hollows.
        bank = (
            0.43
            * exp(-maximum(inside, 0.0) / (0.025 + minimum(2 * half, 0.11)))
            * (1 - 3.5 * relief + 0.3 * face.grain)
        )
        ember = maximum(split * (0.28 + 0.36 * opening), pit * 0.65 * near)
        heat = power(mix(maximum(bank, ember), melt, molten), (p.glow_falloff / 1.6) ** 0.7)
        # As with any hot body, the weaker channels die first: yellow, orange, deep red, black.
        deepen = 0.9 / (0.08 + heat * heat * (0.75 + 0.55 * heat * heat))
        glow = RGB(*(power(channel, deepen) for channel in p.color_glow)) * clamp(heat * 1.35) ** 3

        glow = when(heat > 0.03, glow, RGB(0, 0, 0))
        crust = face.tint(vary(p.color_crust * 0.3, plate.id, 0.4, 0.05), 0.7, 1.4)
        crust = crust * exp2(5.5 * relief - 0.25 - 1.4 * pit - 1.5 * split - 0.8 * near)
        return Surface(
            height=height,
            albedo=mix(crust, p.color_crust * 0.15 + glow * 0.1, molten),
            roughness=mix(0.88 - 0.22 * ropy + 0.2 * face.skin, 0.6, molten),
            emissive=glow,
            emissive_intensity=p.emissive_intensity,
            height_scale=p.normal_strength * 0.05 / count,
        )
