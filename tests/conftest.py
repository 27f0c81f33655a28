import pytest

from texelier.cli import main


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep tests out of the user's cache. Parallel workers share one, so each kernel compiles once."""
    base = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        shared = base.parent if base.name.startswith("popen-") else base
        patch.setenv("TEXELIER_CACHE_DIR", str(shared / "cache"))
        yield


@pytest.fixture
def cli(capsys):
    """Run a command line in this process, and return its status, output and error text."""

    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run
