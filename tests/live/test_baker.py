import asyncio
import gc
import random
import subprocess
import sys
import threading
from concurrent import futures

import pytest

import texelier as tx
from tests.support.bakes import PATIENCE, Ramp, contents
from texelier import live
from texelier.baking.cache import Cache, FileStore, MemoryStore
from texelier.field.backends import cpu
from texelier.live import pool

A, B, C = (Ramp(level=level) for level in (0.1, 0.2, 0.3))


def test_a_job_gives_the_bytes_of_a_plain_bake_with_mips():
    with live.Baker() as baker:
        full, plain = baker.submit(Ramp(glow=2), (12, 8)), baker.submit(Ramp(glow=2), (12, 8), mips=False)
    expected = tx.bake(Ramp(glow=2), (12, 8))
    assert contents(full.result(0)) == contents(expected.with_mips())
    assert contents(plain.result(0)) == contents(expected)
    with pytest.raises(tx.TexelierError, match="closed"):
        baker.submit(A)


def test_pool_sizes(monkeypatch):
    assert live.Baker().threads == 4
    for cores, half in ((1, 1), (6, 3)):
        monkeypatch.setattr("texelier.live.baker.available_cores", lambda cores=cores: cores)
        assert live.Baker(0).threads == half
    with pytest.raises(tx.TexelierError, match="threads"):
        live.Baker(-1)


def test_await_and_cancelling_the_task(gate):
    async def main():
        async def bake(recipe):
            return await baker.submit(recipe, 8)

        kept, dropped = asyncio.create_task(bake(A)), asyncio.create_task(bake(B))
        await asyncio.to_thread(gate.arrival)
        dropped.cancel()
        await asyncio.wait([dropped])
        gate.open.set()
        return await kept

    with live.Baker(1) as baker:
        assert asyncio.run(main()).albedo.width == 8
    assert gate.started == [A]


@pytest.mark.parametrize("drop", [False, True])
def test_a_job_cancelled_before_it_starts_does_no_work(drop, gate):
    with live.Baker(1) as baker:
        first, second = baker.submit(A, 8), baker.submit(B, 8)
        gate.arrival()
        assert first.running() and not second.running()
        if drop:
            del second
        else:
            assert second.cancel() and futures.wait([second], 0).done
        gate.open.set()
    assert gate.started == [A] and first.done()


@pytest.mark.parametrize("drop", [False, True])
def test_a_running_job_stops_inside_the_compiled_code(drop, gate, monkeypatch):
    untouched, allocate, run = [], pool.PooledBackend.allocate, cpu.run_in_order

    def marked(*given):
        untouched.append(allocate(*given))
        untouched[-1][:] = 7
        return untouched[-1]

    def cancel_as_it_begins(*given):
        jobs.clear() if drop else jobs[0].cancel()
        run(*given)

    monkeypatch.setattr(pool.PooledBackend, "allocate", marked)
    monkeypatch.setattr(cpu, "run_in_order", cancel_as_it_begins)
    with live.Baker(1) as baker:
        jobs = [baker.submit(A, 512)]
        gate.open.set()
    assert gate.finished == []
    assert untouched and all((plane[16:] == 7).all() for plane in untouched)


def test_equal_requests_share_a_bake_until_the_last_leaves(gate):
    with live.Baker() as baker:
        cancelled, dropped, one, two = (baker.submit(Ramp(level=0.1), 8) for _ in range(4))
        other_size = baker.submit(A, 4)
        gate.arrival()
        cancelled.cancel()
        del dropped
        gate.open.set()
    assert one.result() is two.result() and cancelled.cancelled()
    assert other_size.result().albedo.width == 4
    assert gate.started == [A, A]


def test_asking_again_for_what_was_just_cancelled(gate):
    with live.Baker(1) as baker:
        job = baker.submit(A, 8)
        gate.arrival()
        job.cancel()
        job = baker.submit(A, 8)
        gate.open.set()
    assert job.result().albedo.width == 8 and gate.finished == [A]


def test_a_callback_keeps_its_job(gate):
    results = []
    with live.Baker() as baker:
        baker.submit(A, 8).add_done_callback(lambda job: results.append(job.result().albedo.width))
        gc.collect()
        gate.open.set()
    assert results == [8]


@pytest.mark.parametrize("cached", [False, True])
def test_errors_reach_the_caller_and_the_pool_goes_on(cached):
    class Broken(Ramp):
        @staticmethod
        def surface(p, uv):
            return 1 / 0

    baker = live.Baker(1, cache=cached and MemoryStore())
    assert isinstance(baker.submit(Broken(), 8).exception(PATIENCE), ZeroDivisionError)
    assert baker.submit(A, 8).result(PATIENCE)
    with pytest.raises(tx.TexelierError, match="size"):
        baker.submit(A, 0)


@pytest.mark.parametrize(("threads", "jobs"), [(1, 3), (3, 1), (3, 2), (3, 6)])
def test_the_pool_caps_workers_helpers_and_mips_together(threads, jobs, monkeypatch):
    tx.bake(A, 256).with_mips()
    asked, peaks, lock, run = [], [], threading.Lock(), cpu.run_in_order
    all_in = threading.Barrier(min(threads, jobs), timeout=PATIENCE)
    waited = set()

    def counted(launches, count, stop):
        assert threading.current_thread().name == "texelier-bake"
        with lock:
            asked.append(count)
            peaks.append(sum(asked))
        run(launches, count, stop)
        with lock:
            asked.remove(count)

    def together(backend, *given):
        with lock:
            early = len(waited) < all_in.parties
            waited.add(backend)
        if early:
            all_in.wait()
        return tx.baking.maps.bake_on(backend, *given)

    monkeypatch.setattr(pool, "available_cores", lambda: 64)
    monkeypatch.setattr(cpu, "_WORK_PER_THREAD", 1)
    monkeypatch.setattr(cpu, "run_in_order", counted)
    monkeypatch.setattr("texelier.live.baker.bake_on", together)
    with live.Baker(threads) as baker:
        handles = [baker.submit(Ramp(count=1 + index), 256) for index in range(jobs)]
    assert all(len(job.result().albedo.levels) == 9 for job in handles)
    assert max(peaks) == threads if jobs == 1 else max(peaks) <= threads


def test_without_threads_it_warns_and_bakes_inline(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.warns(RuntimeWarning, match="inline"):
        job = live.Baker().submit(A, 256)
    assert len(job.result(0).albedo.levels) == 9


def test_a_hit_is_done_at_once_with_no_work(gate, tmp_path):
    gate.open.set()
    first = live.Baker(cache=tmp_path).submit(A, 8).result(PATIENCE)
    hit = live.Baker(cache=tmp_path).submit(A, 8)
    assert hit.done() and gate.started == [A]
    assert hit.result().albedo is first.albedo
    raised = live.Baker(cache=Cache(FileStore(tmp_path), manifest_version=1))
    assert raised.submit(A, 8).result(PATIENCE) and gate.started == [A, A]


def test_many_threads_asking_dropping_and_cancelling():
    def churn(seed):
        rng = random.Random(seed)
        for _ in range(100):
            recipe = rng.choice([A, B, C])
            job, action = baker.submit(recipe, 4), rng.randrange(3)
            if action == 0:
                job.cancel()
            elif action == 1:
                assert contents(job.result(PATIENCE)) == expected[recipe]

    expected = {recipe: contents(tx.bake(recipe, 4).with_mips()) for recipe in (A, B, C)}
    with live.Baker(2) as baker, futures.ThreadPoolExecutor(4) as callers:
        list(callers.map(churn, range(4)))
    assert baker._pool._free == 2


def test_a_program_can_end_with_jobs_in_flight():
    code = """
import atexit
atexit.register(lambda: print(all(job.cancelled() for job in jobs[1:])))
import texelier.live.baker as baker
from tests.support.bakes import Ramp
def endless(backend, recipe, size):
    while True:
        bake_on(backend, recipe, size)
bake_on, baker.bake_on, one = baker.bake_on, endless, baker.Baker(1)
jobs = [one.submit(Ramp(count=count), 256) for count in (1, 2, 3)]
"""
    root = __file__.rpartition("tests")[0]
    result = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, timeout=PATIENCE)
    assert (result.returncode, result.stdout.strip(), result.stderr) == (0, b"True", b"")


def test_only_the_first_bake_of_a_kind_takes_turns_and_only_on_its_own_thread(monkeypatch):
    hooks, bake_on = [], live.baker.bake_on
    monkeypatch.setattr(live.baker, "_compiled", set())
    monkeypatch.setattr(live.baker, "bake_on", lambda *args: hooks.append(sys.getprofile()) or bake_on(*args))
    with live.Baker(1) as baker:
        jobs = [baker.submit(recipe, 8) for recipe in (A, B)]
        assert sys.getprofile() is None
    assert [job.exception() for job in jobs] == [None, None]
    assert [hook is not None for hook in hooks] == [True, False]
