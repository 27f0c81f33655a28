"""A forked child can bake and read images, whatever its parent's threads were doing."""

import multiprocessing
import os
import threading
from contextlib import contextmanager

import numpy as np
import OpenImageIO as oiio
import pytest

import texelier as tx
from tests.support.gpu import gpu_device
from texelier import field, gpu
from texelier.field import RGB, node
from texelier.field.backends.llvm import jit
from texelier.forking import cached_property
from texelier.formats import images
from texelier.live import Baker
from texelier.recipes import Surface, SurfaceRecipe

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning"),
]

SKY = np.random.default_rng(1).random((256, 256, 4)).astype(np.float16)


def in_child(work):
    """What `work()` returns in a forked child."""
    context = multiprocessing.get_context("fork")
    near, far = context.Pipe()
    child = context.Process(target=lambda: far.send(work()))
    child.start()
    far.close()
    try:
        assert near.poll(30), "the child hangs"
        return near.recv()
    finally:
        child.kill()
        child.join()


class Pause:
    """Holds the first thread that calls it, in this process only."""

    def __init__(self, seconds=60):
        self.reached, self.over, self.seconds = threading.Event(), threading.Event(), seconds

    def __call__(self, *_):
        if not self.reached.is_set():
            self.reached.set()
            self.over.wait(self.seconds)

    @contextmanager
    def holding(self, work):
        thread = threading.Thread(target=work)
        thread.start()
        try:
            assert self.reached.wait(30)
            yield
        finally:
            self.over.set()
            thread.join()


def paused_generator(pause):
    class Flat(SurfaceRecipe):
        @staticmethod
        def surface(p, uv):
            pause()
            return Surface(albedo=RGB(1, 0, 0), height=uv.u, roughness=1)

    return Flat()


def first_texel(maps):
    return maps.albedo.levels[0][0, 0].tolist()


def exr_survives():
    return np.array_equal(images.decode(images.write_image(SKY, "exr", "zip"), "exr")[0], SKY)


def test_after_the_parent_used_exr():
    def pool_sizes():
        return [oiio.get_int_attribute(name) for name in ("threads", "exr_threads")]

    assert exr_survives()
    sizes = pool_sizes()
    assert in_child(lambda: (exr_survives(), in_child(exr_survives), pool_sizes())) == (True, True, sizes)
    assert exr_survives() and pool_sizes() == sizes


def test_while_other_threads_keep_using_exr():
    enough, results = threading.Event(), []

    def keep_on():
        while not enough.is_set():
            results.append(exr_survives())

    threads = [threading.Thread(target=keep_on) for _ in range(3)]
    for thread in threads:
        thread.start()
    try:
        assert all(in_child(exr_survives) for _ in range(5))
    finally:
        enough.set()
        for thread in threads:
            thread.join()
    assert results and all(results)


def test_while_a_generator_is_traced():
    recipe = paused_generator(pause := Pause())
    with pause.holding(lambda: tx.bake(recipe, 8)):
        assert in_child(lambda: first_texel(tx.bake(recipe, 8))) == [255, 0, 0, 255]


def test_while_a_node_is_made(monkeypatch):
    pause, varies_with = Pause(), node._varies_with
    monkeypatch.setattr(node, "_varies_with", lambda *parts: pause() or varies_with(*parts))

    def make():
        return node.make("add", "int", (node.X, node.X), "only here").varies_with

    with pause.holding(make):
        assert in_child(make) == {"x"}


def test_while_a_kernel_is_compiled(monkeypatch):
    pause, object_code = Pause(seconds=0.3), jit._object_code
    monkeypatch.setattr(jit, "_object_code", lambda *parts: pause() or object_code(*parts))

    def render():
        return field.render(field.texel_uv().u * 1234 + 4321, (1, 1)).tolist()

    with pause.holding(render):
        assert in_child(render) == [[4938]]


def test_while_a_cached_property_is_worked_out():
    pause = Pause()

    class Slow:
        @cached_property
        def value(self):
            return pause() or 7

    with pause.holding(lambda: Slow().value):
        assert in_child(lambda: Slow().value) == 7


def test_a_busy_baker_starts_afresh_and_leaves_its_jobs_to_the_parent():
    recipe, called = paused_generator(pause := Pause()), []
    with Baker(1) as baker:
        running, waiting = baker.submit(recipe, 8), baker.submit(recipe, 16)
        running.add_done_callback(called.append)

        def child():
            with baker:
                again = first_texel(baker.submit(recipe, 8).result())
            return again, [str(job.exception()) for job in (running, waiting)], len(called)

        try:
            assert pause.reached.wait(30)
            again, errors, callbacks = in_child(child)
        finally:
            pause.over.set()
        assert again == first_texel(running.result()) == first_texel(waiting.result()) == [255, 0, 0, 255]
        assert all("left in the parent" in error for error in errors) and callbacks == 0


def test_the_parents_gpu_is_refused_and_the_cpu_still_bakes():
    gpu_device()

    def child():
        for use in (lambda: tx.bake("spark", 8, backend="gpu"), gpu.Device.open):
            with pytest.raises(gpu.GpuError, match="start it with 'spawn'"):
                use()
        return first_texel(tx.bake("spark", 8))

    assert in_child(child) == first_texel(tx.bake("spark", 8))
