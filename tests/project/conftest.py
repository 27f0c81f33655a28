import pytest

from texelier.project import workers


@pytest.fixture
def no_workers(monkeypatch):
    """Run jobs in this process, for tests that are not about workers and need not wait for them to start."""

    def in_turn(self, function, calls):
        return enumerate(function(*arguments) for arguments in calls)

    monkeypatch.setattr(workers.Workers, "map", in_turn)
