from queue import SimpleQueue
from threading import Event

import pytest

from tests.support.bakes import PATIENCE
from texelier.live import baker


class Gate:
    """Holds each bake at its start until `open` is set, and records what became of it."""

    def __init__(self, bake_on):
        self.open, self.started, self.finished = Event(), [], []
        self._bake_on, self._arrivals = bake_on, SimpleQueue()

    def __call__(self, backend, recipe, size):
        self.started.append(recipe)
        self._arrivals.put(recipe)
        assert self.open.wait(PATIENCE)
        maps = self._bake_on(backend, recipe, size)
        self.finished.append(recipe)
        return maps

    def arrival(self):
        return self._arrivals.get(timeout=PATIENCE)


@pytest.fixture
def gate(monkeypatch):
    gate = Gate(baker.bake_on)
    monkeypatch.setattr(baker, "bake_on", gate)
    yield gate
    gate.open.set()
