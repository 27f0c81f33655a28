import os
import subprocess
import sys
from pathlib import Path

import pytest

import texelier as tx
from tests.support.bakes import PATIENCE, Ramp, contents, noise_maps
from texelier.baking import maps as baking
from texelier.baking.cache import Cache, FileStore, MemoryStore, pack_entry, unpack_entry
from texelier.baking.cache.keys import generator_digest
from texelier.baking.cache.lookup import as_cache
from texelier.catalog import Brick
from texelier.sources.scripts import script_generator

ROOT = Path(__file__).parents[2]
ENTRY = len(pack_entry("0", noise_maps(0)))
SCRIPT = """
from texelier.field import RGB, materialize
from texelier.recipes import Surface, SurfaceRecipe

SLOPE = 0.5

def ramp(uv):
    return materialize(uv.u * SLOPE).near(1, 0)

class Mine(SurfaceRecipe):
    @staticmethod
    def surface(p, uv):
        return Surface(height=ramp(uv), albedo=RGB(1, 0, 0), roughness=0.25, height_scale=0.01)
"""


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


@pytest.fixture
def bakes(monkeypatch):
    calls, real = [], baking.bake_on
    monkeypatch.setattr(baking, "bake_on", lambda *given: calls.append(given) or real(*given))
    return calls


def test_the_key_covers_all_that_changes_pixels(monkeypatch):
    cache = as_cache(MemoryStore())
    keys = [
        cache.key(Brick(), (8, 8)),
        cache.key(Brick(seed=99), (8, 8)),
        cache.key(Brick(), (8, 4)),
        cache.key(Brick(), (4, 8)),
        cache.key(Brick(), (8, 8), "gpu"),
        cache.key(Brick(), (8, 8), mips=True),
        as_cache(Cache(MemoryStore(), manifest_version=1)).key(Brick(), (8, 8)),
    ]
    assert cache.key(Brick(), (8, 8)) == keys[0]
    monkeypatch.setattr(Brick, "revision", Brick.revision + 1)
    keys.append(cache.key(Brick(), (8, 8)))
    monkeypatch.setattr(tx, "__version__", "99")
    keys.append(cache.key(Brick(), (8, 8)))
    assert len(set(keys)) == len(keys)


def test_a_users_generator_is_known_by_what_its_code_does(tmp_path):
    def digest(old="", new=""):
        (tmp_path / "mine.py").write_text(SCRIPT.replace(old, new))
        return generator_digest(script_generator(tmp_path / "mine.py")())

    assert digest("SLOPE = 0.5", "SLOPE = 0.5  # A comment.") == digest()
    edits = [("0.5", "0.6"), ("uv.u", "uv.v"), ("(1, 0)", "(0, 1)"), ("0.25", "0.3"), ("0.01", "0.02")]
    digests = [digest(), *(digest(*edit) for edit in edits), digest("SurfaceRecipe", "CardRecipe")]
    assert len(set(digests)) == len(digests)


def test_another_process_hits_what_this_one_baked(tmp_path, bakes):
    code = (
        "import sys, texelier, tests.support.bakes as b; texelier.bake(b.Ramp(glow=3), 9, cache=sys.argv[1])"
    )
    with python(code, tmp_path) as child:
        assert child.wait(PATIENCE) == 0
    hit = tx.bake(Ramp(glow=3), 9, cache=tmp_path)
    assert bakes == []
    assert contents(hit) == contents(tx.bake(Ramp(glow=3), 9))


def test_a_plain_bake_loads_no_cache():
    code = "import sys, texelier; texelier.bake; print([m for m in sys.modules if 'baking.cache' in m])"
    assert python(code).communicate()[0].strip() == "[]"


@pytest.mark.parametrize("kind", ["default", "folder", "memory", "both", "own"])
def test_a_second_bake_is_a_hit_with_the_same_textures(kind, tmp_path, monkeypatch, bakes):
    class Own(dict):
        put = dict.__setitem__

    tx.bake(Ramp(), 4, cache=False)
    monkeypatch.setenv("TEXELIER_CACHE_DIR", str(tmp_path))
    cache = {"default": True, "folder": str(tmp_path), "memory": MemoryStore(), "both": Cache(), "own": Own()}
    first, second = (tx.bake(Ramp(), 4, cache=cache[kind]) for _ in range(2))
    assert len(bakes) == 2
    assert second.albedo is first.albedo


def test_a_hit_in_a_later_store_fills_the_earlier(tmp_path):
    memory = MemoryStore()
    FileStore(tmp_path).put("k", noise_maps(1))
    assert as_cache(Cache(memory, FileStore(tmp_path))).get("k") is memory.get("k") is not None


def test_a_failing_store_warns_and_the_bake_goes_on(tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(RuntimeWarning, match="FileStore failed: cannot make the folder"):
        assert tx.bake(Ramp(), 4, cache=tmp_path / "file").albedo.width == 4


@pytest.mark.parametrize(
    "make",
    [
        lambda: tx.bake(Ramp(), 4, cache=3),
        lambda: Cache(MemoryStore),
        lambda: Cache(manifest_version="2"),
        lambda: MemoryStore(max_entries=-1),
        lambda: FileStore(max_bytes=1.5),
    ],
)
def test_bad_arguments(make):
    with pytest.raises(tx.TexelierError):
        make()


@pytest.mark.parametrize("bound", [{"max_entries": 2}, {"max_bytes": 2 * 8 * 8 * 14}])
def test_memory_is_first_in_first_out(bound):
    store = MemoryStore(**bound)
    for key in "aba":
        store.put(key, noise_maps(0))
    assert store.get("a")
    store.put("c", noise_maps(0))
    assert [key for key in "abc" if store.get(key)] == ["b", "c"]
    store.clear()
    assert store.get("c") is None


def test_what_can_never_fit_evicts_nothing(tmp_path):
    for store in (MemoryStore(max_bytes=ENTRY), FileStore(tmp_path, max_bytes=ENTRY)):
        store.put("0", noise_maps(0))
        store.put("1", noise_maps(0, (64, 64)))
        assert store.get("0") and store.get("1") is None


def test_an_entry_keeps_every_level_and_meaning():
    plain = noise_maps(0, (5, 3))
    card = tx.Texture(plain.albedo, wrap="clamp", alpha="mask", cutoff=0.3)
    card = card._with_levels([card.levels[0], card.levels[0][:2, :1]])
    maps = tx.Maps(
        card, plain.normal, plain.orm, plain.height, plain.albedo, height_scale=0.1, emissive_strength=2.5
    )
    assert contents(unpack_entry("k", pack_entry("k", maps))) == contents(maps)


def test_any_damage_is_a_miss():
    good = pack_entry("k", noise_maps(0, (2, 2)))
    damaged = [good[:length] for length in range(len(good))] + [good + b"\0"]
    damaged += [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in range(len(good))]
    assert not any(unpack_entry("k", entry) for entry in damaged)
    assert unpack_entry("k", good) and unpack_entry("other", good) is None


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-99] + bytes(99)])
def test_a_damaged_file_is_baked_again_and_mended(damage, tmp_path, bakes):
    first = contents(tx.bake(Ramp(), 8, cache=tmp_path))
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [contents(tx.bake(Ramp(), 8, cache=tmp_path)) for _ in range(2)] == [first, first]
    assert len(bakes) == 2


def test_the_folder_is_capped_and_other_files_stay(tmp_path):
    (tmp_path / "notes.maps").write_bytes(bytes(10 * ENTRY))
    store = FileStore(tmp_path, max_bytes=3 * ENTRY)
    for key in "012":
        store.put(key, noise_maps(0))
    store.get("0")
    store.put("3", noise_maps(0))
    assert [key for key in "0123" if store.get(key)] == ["0", "2", "3"]
    assert store.usage() == (3, 3 * ENTRY)
    store.clear()
    assert [path.name for path in tmp_path.iterdir()] == ["notes.maps"]


def test_a_process_killed_while_writing_leaves_a_miss(tmp_path):
    code = """
import sys
from texelier.baking.cache import file_store
from tests.support.bakes import noise_maps

class Stalling(list):
    rounds = 0
    def __iter__(self):
        self.rounds += 1
        yield from self[:-2]
        if self.rounds == 2:  # The first round only adds up the lengths.
            print(flush=True)
            __import__("threading").Event().wait()

parts = file_store.entry_parts
file_store.entry_parts = lambda *given: Stalling(parts(*given))
file_store.FileStore(sys.argv[1]).put("k", noise_maps(0, (64, 64)))
"""
    with python(code, tmp_path) as child:
        child.stdout.readline()
        child.kill()
    (partial,), store = tmp_path.iterdir(), FileStore(tmp_path)
    assert partial.stat().st_size > 0 and store.get("k") is None
    store.put("k", noise_maps(0))
    assert partial.exists(), "its writer might still be at work"
    os.utime(partial, (0, 0))
    store.put("k", noise_maps(0))
    assert not partial.exists()


def test_processes_share_a_folder_while_they_evict(tmp_path):
    code = """
import random, sys
from texelier.baking.cache import FileStore
from tests.support.bakes import contents, noise_maps

store, rng, hits = FileStore(sys.argv[1], max_bytes=int(sys.argv[2])), random.Random(sys.argv[3]), 0
for _ in range(300):
    seed = rng.randrange(6)
    if found := store.get(str(seed)):
        assert contents(found) == contents(noise_maps(seed))
        hits += 1
    else:
        store.put(str(seed), noise_maps(seed))
print(hits)
"""
    children = [python(code, tmp_path, 3 * ENTRY, seed) for seed in range(3)]
    assert all(int(child.communicate(timeout=PATIENCE)[0]) > 0 for child in children)
    assert FileStore(tmp_path).usage()[0] <= 3
