import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import UVS, Builder, png, textured
from tests.support.gpu import corners, draw, encoded, moved
from tests.support.images import QUADRANT_COLORS, corpus_file, noise, worst_difference
from texelier import gpu
from texelier.assets.model import Limits, import_model, save_model
from texelier.formats.gltf.images import EncodedImage
from texelier.gpu.models import Catalogue, preview_model

pytestmark = pytest.mark.filterwarnings("ignore:.*imported without")

UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
COLORS = [(*color, 255) for color in QUADRANT_COLORS.reshape(4, 3).tolist()]
CHAIN_BYTES = 4 * (64 + 16 + 4 + 1)


def shown(library, source, transform=None, **options):
    catalogue = Catalogue({"model": source.glb() if isinstance(source, Builder) else source}, **options)
    catalogue.place("model", transform)
    catalogue.upload(library)
    return library.placements


def assert_corners(picture, colors):
    assert worst_difference(corners(picture), colors) <= 1


def test_quadrants_are_drawn_upright_and_a_mirror_swaps_them(library):
    assert_corners(draw(library, shown(library, textured(**UNLIT))), COLORS)
    mirrored = shown(library, textured(**UNLIT), moved(scale=(-1, 1, 1)))
    assert_corners(draw(library, mirrored), [COLORS[i] for i in (1, 0, 3, 2)])


def test_repeated_and_mirrored_placements_and_other_models_share_images(library, tmp_path):
    other = Builder()
    other.quad(other.material(other.texture(wrapS=33071)))
    catalogue = Catalogue({"a": textured().glb(), "b": save_model(import_model(other.glb()), tmp_path)})
    for name, transform in [("a", None), ("a", moved(2)), ("a", moved(scale=(-1, 1, 1))), ("b", moved(4))]:
        catalogue.place(name, transform)
    catalogue.upload(library)
    assert len(library.placements) == 4 and library.counters().textures == 1
    uploads = library.counters().uploads
    shown(library, textured())
    assert library.counters().uploads == uploads and len(library.placements) == 1


def test_an_untextured_model_allocates_no_texture(library):
    model = Builder()
    model.quad(model.material(factors={"baseColorFactor": [1, 0, 0, 1]}, **UNLIT))
    assert_corners(draw(library, shown(library, model)), [(255, 0, 0, 255)] * 4)
    assert library.counters().textures == 0 and not list(library)


@pytest.mark.parametrize("bound", ["limit", "budget"])
def test_a_replacement_that_does_not_fit_changes_nothing(library, bound):
    before, room = shown(library, textured(**UNLIT)), 2 * CHAIN_BYTES - 1
    ids, other = list(library), textured(png(noise((8, 8, 3))))
    library.budget = room if bound == "budget" else None
    with pytest.raises(tx.TexelierError, match=bound):
        shown(library, other, limits=Limits(gpu_bytes=room) if bound == "limit" else None)
    assert library.placements == before and list(library) == ids
    assert_corners(draw(library, library.placements), COLORS)

    library.budget = None
    shown(library, other)
    library.collect()
    assert library.counters().textures == 1 and list(library) != ids


def test_a_strict_catalogue_is_measured_before_decoding_and_counts_equal_textures_once(monkeypatch):
    models = {str(grey): textured(png(np.full((1024, 1024), grey))).glb() for grey in range(4)}
    Catalogue(models | {"3": models["0"]}, strict=True)
    monkeypatch.delattr(EncodedImage, "decode")
    with pytest.raises(tx.TexelierError, match="'catalogue_bytes' is 16,777,216"):
        Catalogue(models, strict=True)


def test_a_placement_needs_a_known_model_and_a_matrix():
    catalogue = Catalogue({"crate": textured().glb()})
    with pytest.raises(tx.TexelierError, match="did you mean 'crate'"):
        catalogue.place("crat")
    with pytest.raises(tx.TexelierError, match="4×4"):
        catalogue.place("crate", [1, 2, 3])
    assert catalogue.placements == ()


@pytest.mark.parametrize(("min_filter", "grey"), [(9728, 255), (9729, 255), (9984, 188), (9987, 188)])
def test_a_filter_without_mips_stays_on_level_0(library, min_filter, grey):
    # Every pixel's centre falls in the middle of a white stripe.
    stripes = np.tile(np.roll(np.repeat([255, 0], 4), 2), (64, 8))
    model = Builder()
    model.quad(model.material(model.texture(png(stripes), minFilter=min_filter), **UNLIT))
    assert abs(draw(library, shown(library, model))[..., :3] - grey).max() <= 1


def test_one_image_samples_as_colour_and_as_data(library):
    model = Builder()
    info = model.texture(png([[128]]))
    model.quad(model.material(info, info))
    (placement,) = shown(library, model)
    for slot, value in (("base_color", 0.216), ("metallic_roughness", 0.502)):
        # Each is shown through a slot that scales white by what it samples.
        ref = placement.material.textures()[slot]
        if slot == "base_color":
            seen = draw(library, gpu.Material(unlit=True, base_color_texture=ref))
        else:
            seen = draw(library, gpu.Material(metallic=0, occlusion_texture=ref))
        assert abs(seen[4, 4, 0] - encoded(value)) <= 2


def test_the_second_uv_set_is_drawn(library):
    model = Builder()
    model.quad(model.material(model.texture() | {"texCoord": 1}, **UNLIT), TEXCOORD_1=1 - UVS)
    assert_corners(draw(library, shown(library, model)), COLORS[::-1])


@pytest.mark.parametrize("scale", [1e-3, 1e4])
def test_a_preview_frames_a_model_wherever_it_is(device, scale):
    model = textured(**UNLIT)
    model["nodes"][0].update(scale=[scale] * 3, translation=[9 * scale, 0, 0], rotation=[0, 1, 0, 0])
    picture = np.asarray(preview_model(model.glb(), 40, device=device))
    assert_corners(picture[6:-6, 6:-6], COLORS)
    assert picture[0, :, :3].max() < 60 and picture[:, -1, :3].max() < 60


def test_a_model_with_nothing_to_draw_says_so():
    with pytest.raises(tx.TexelierError, match="no triangles"):
        preview_model(b'{"asset": {"version": "2.0"}}')


# Khronos's test models say on their faces what a right picture shows.


class Chart:
    """A flat model from the corpus, seen squarely, whose pixels are looked up by their place in the world."""

    def __init__(self, library, name, centre, side, *, behind=False, size=320, **lighting):
        self.centre, self.scale, self.size = np.array(centre), size / side, size
        self.placements = shown(
            library, corpus_file(f"glb/{name}"), moved(scale=(-1, 1, -1) if behind else 1)
        )
        camera = gpu.Camera((*centre, 20), (*centre, 0), ortho_height=side)
        self.picture = draw(library, self.placements, size, camera, **lighting)[..., :3]

    def patch(self, x, y, reach_x=0.0, reach_y=None):
        column, row = np.rint(([x, y] - self.centre) * [1, -1] * self.scale + self.size / 2).astype(int)
        wide, high = (
            round(reach * self.scale) for reach in (reach_x, reach_x if reach_y is None else reach_y)
        )
        return self.picture[row - high : row + high + 1, column - wide : column + wide + 1]


def is_dark(patch):
    return patch.max(axis=-1) < 70


def test_texture_coordinates_put_each_chequered_corner_outermost(library):
    chart = Chart(library, "TextureCoordinateTest/TextureCoordinateTest.gltf", (0, 0), 2.6, behind=True)
    for (x, y), lit in {
        (-1, 1): [1, 1, 0],
        (1, 1): [1, 0, 0],
        (-1, -1): [0, 0, 1],
        (1, -1): [0, 1, 0],
    }.items():
        assert ((chart.patch(0.6 * x, 0.5 * y) > 160) == lit).all()
        assert is_dark(chart.patch(1.1 * x, 1.1 * y, 0.05)).mean() > 0.2
        assert not is_dark(chart.patch(0.35 * x, 1.1 * y, 0.05)).any()
        assert not is_dark(chart.patch(1.1 * x, 0.35 * y, 0.05)).any()


def test_texture_settings_show_no_red_and_match_their_sample_passes(library):
    chart = Chart(library, "TextureSettingsTest.glb", (0, -0.6), 10.4)
    assert (chart.picture[..., 0] - chart.picture[..., 1]).max() < 20
    for row in range(8):
        test, sample = (chart.patch(x, 2.54 - 1.036 * row, 0.36) for x in (0.45, 2.6))
        test_green, sample_green = (np.mean(patch[..., 1] - patch[..., 2] > 80) for patch in (test, sample))
        assert sample_green > 0.15 and test_green == pytest.approx(sample_green, abs=0.04)


def test_texture_transforms_show_ticks_and_point_at_the_green_markers(library):
    chart = Chart(library, "TextureTransformTest/TextureTransformTest.gltf", (0, 0), 3.4)
    for x, lit in {-1.5: [0, 1, 0], -0.4: [0, 0, 1], 0.7: [0, 1, 1]}.items():
        assert ((chart.patch(x, 0.15, 0.03) > 128) == lit).all()
    markers = [item._corners.mean(axis=0)[:2] for item in chart.placements if "Correct" in item.mesh.name]
    for marker, origin in zip(markers, [(-1.6, -0.05), (-0.5, -0.05), (0.68, -0.13)], strict=True):
        for along in (0.3, 0.5, 0.7):
            assert is_dark(chart.patch(*origin + along * (marker - origin), 0.01)).any()


def test_alpha_modes_cut_where_their_scales_say(library):
    chart = Chart(library, "AlphaBlendModeTest.glb", (0, 1), 7.6, size=640)

    def blueness(x, alpha):
        """Of the blue stripes in a column, where its scale reads `alpha`. The wall behind is yellowish."""
        row = chart.patch(x, 1.863 - 1.568 * alpha, 0.3, 0)
        return (row[..., 2] - row[..., 0]).max()

    assert min(blueness(-2.87, alpha) for alpha in (0.05, 0.5, 0.95)) > 120
    fading = [blueness(-1.38, alpha) for alpha in (0.05, 0.4, 0.7, 0.95)]
    assert fading[0] < 10 and (np.diff(fading) > 15).all()
    for x, cutoff in {0.125: 0.25, 1.625: 0.5, 3.125: 0.75}.items():
        assert blueness(x, cutoff - 0.05) < 0 and blueness(x, cutoff + 0.05) > 120


def test_normal_maps_light_like_the_real_bumps_beside_them_however_their_uvs_turn(library):
    light = gpu.Light((1, 2, 1), shadow=False)
    chart = Chart(library, "NormalTangentTest.glb", (0, 0), 2.4, light=light, environment_strength=0)
    for x in (-0.96, -0.16):
        for y in (0.8, 0.4, 0, -0.4, -0.8):
            real, mapped = chart.patch(x, y, 0.06), chart.patch(x + 0.32, y, 0.06)
            assert abs(real - mapped).mean() < abs(real - mapped[:, ::-1]).mean() / 3
            assert abs(real - mapped).mean() < 8
