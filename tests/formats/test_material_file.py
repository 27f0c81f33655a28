"""Saved maps come back as the material that they were, by `NAME.material.json`."""

import json
from dataclasses import replace

import numpy as np
import pytest

import texelier as tx
from tests.support.exports import LOOKS, MAPPED, extra_maps, noise_maps
from tests.support.projects import build, write_image, write_project, write_script
from texelier.export import export_maps
from texelier.texture.maps import factors_of


def meaning(maps):
    albedo = maps.albedo
    numbers = maps.tile, round(maps.height_scale, 12), maps.emissive_strength, factors_of(maps)
    return albedo.wrap, albedo.alpha, albedo.cutoff, list(maps.textures()), *numbers


@pytest.mark.parametrize("format", ["png", "ktx2", "dds"])
@pytest.mark.parametrize("look", LOOKS)
def test_every_map_and_number_comes_back(look, format, tmp_path):
    maps = extra_maps(MAPPED[::2] if look == "tile" else MAPPED, look=look)
    maps = replace(maps, emissive=noise_maps(look, True).emissive, emissive_strength=2.5, tile=(6, 1.5))
    tx.save_maps(maps, tmp_path, "Old Wall", format)
    found = tx.load_maps(tmp_path)
    assert meaning(found) == meaning(maps)
    for name, texture in maps.textures().items():
        np.testing.assert_array_equal(getattr(found, name), texture, name)


def test_molten_lava_keeps_its_glow_through_an_export(cli, tmp_path):
    cli("bake", "lava.molten", "--tile", "3m", "--size", 8, "-o", tmp_path / "maps")
    words = "export", tmp_path / "maps", "--target", "godot", "-o", tmp_path / "out", "--json"
    report = json.loads(cli(*words)[1])
    assert (report["emissive_strength"], report["tile"]) == (2.5, [3, 3])
    assert "emission_energy_multiplier = 2.5" in next((tmp_path / "out").glob("*.tres")).read_text()


def test_unreals_names_find_their_settings(tmp_path):
    export_maps(maps := extra_maps(MAPPED), tmp_path, "old wall", "unreal")
    assert meaning(tx.load_maps(tmp_path)) == meaning(maps)


def test_a_file_that_a_person_wrote_may_say_little(tmp_path):
    tx.save_maps(noise_maps(), tmp_path, "wall")
    (tmp_path / "wall.material.json").unlink()
    guessed = tx.load_maps(tmp_path)
    (tmp_path / "WALL.Material.JSON").write_bytes(b'\xef\xbb\xbf{"version": 1,\r\n"tile": [2, 1]}')
    assert meaning(tx.load_maps(tmp_path)) == meaning(replace(guessed, tile=(2, 1)))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{", "not valid JSON"),
        ('{"version": 2}', "reads version 1, not 2"),
        ('{"version": 1, "tile": [0, 1]}', r"tile\[0\]: must be greater than 0"),
        ('{"version": 1, "depht": 1}', "depht"),
        ('{"version": 1, "alpha": "glass"}', "alpha: must be"),
        ('{"version": 1, "factors": {"coat": 1}}', "unknown factor"),
        ('{"version": 1, "factors": {"sheen": 1}}', "sheen must be 3 finite numbers"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(text, reason, tmp_path):
    tx.save_maps(noise_maps(), tmp_path, "a")
    (tmp_path / "a.material.json").write_text(text)
    with pytest.raises(tx.TexelierError, match=rf"a\.material\.json: .*{reason}"):
        tx.load_maps(tmp_path)


def test_a_build_notices_changed_settings(cli, tmp_path):
    tx.save_maps(noise_maps(glows=True), tmp_path / "art", "a")
    write_project(tmp_path, '[[images]]\nsource = "art"\ntarget = "godot"')
    assert [build(cli, tmp_path)["built"] for _ in range(2)] == [1, 0]
    (tmp_path / "art/a.material.json").write_text('{"version": 1, "emissive_strength": 7}')
    assert build(cli, tmp_path)["built"] == 1
    assert "emission_energy_multiplier = 7.0" in (tmp_path / "out/a.tres").read_text()


def test_a_sets_name_may_end_in_an_extras(tmp_path):
    export_maps(maps := noise_maps(), tmp_path, "red_sheen", "blender")
    tx.save(maps.albedo, tmp_path / "car_transmission.png")
    found = tx.load_maps(tmp_path)
    assert found.sheen_roughness is None and np.array_equal(found.orm, maps.orm)


@pytest.mark.parametrize(("target", "format"), [(None, "ktx2"), ("unity-urp", None), ("gltf", None)])
def test_masks_are_written_as_png_and_removed_when_stale(target, format, tmp_path):
    def save(*layers):
        maps = replace(noise_maps(), masks=dict.fromkeys(layers, mask))
        export_maps(maps, tmp_path, "a", target) if target else tx.save_maps(maps, tmp_path, "a", format)
        return sorted(path.name for path in tmp_path.glob("*_mask_*"))

    mask = extra_maps(["clearcoat"]).clearcoat
    assert save("metal", "moss") == ["a_mask_metal.png", "a_mask_moss.png"]
    np.testing.assert_array_equal(tx.load(tmp_path / "a_mask_moss.png", "data"), mask)
    if not target:
        assert np.array_equal(tx.load_maps(tmp_path).orm, noise_maps().orm), "a layer called metal is no set"
    (tmp_path / "a_mask_mine.png").write_bytes(b"mine")
    assert save("moss") == ["a_mask_mine.png", "a_mask_moss.png"]
    assert save() == ["a_mask_mine.png"]
    for layers, reason in (["../up"], "no slash"), (["Moss", "moss"], "would both be"):
        with pytest.raises(tx.TexelierError, match=reason):
            save(*layers)


def test_a_build_knows_of_a_map_that_only_a_larger_bake_has(cli, tmp_path):
    write_script(tmp_path / "odd.py")
    script = (tmp_path / "odd.py").read_text().replace("height=uv.u,", "height=uv.u, clearcoat=uv.u < 0.05,")
    (tmp_path / "odd.py").write_text(script)
    write_image(tmp_path / "odd_clearcoat.png")
    entries = '[[recipes]]\nsource = "odd.py"\n[[images]]\nsource = "odd_clearcoat.png"\nformat = "png"'
    assert "would both write" in cli("build", write_project(tmp_path, entries), "--jobs", 1)[2]
