import pytest

from tests.support.studio import SCRIPT, running


@pytest.fixture(scope="session")
def studio():
    with running("brick") as server:
        yield server


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "paint.py"
    # A script is run once per content, so each test's must differ.
    path.write_text(f"{SCRIPT}# {tmp_path}\n")
    return path


@pytest.fixture
def scripted(script):
    with running(f"{script}:Paint") as server:
        yield server
