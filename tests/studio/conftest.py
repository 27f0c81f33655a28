import pytest

from tests.support.studio import SCRIPT, running


@pytest.fixture(scope="session")
def studio():
    with running("brick") as server:
        yield server


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "paint.py"
    path.write_text(SCRIPT)
    return path


@pytest.fixture
def scripted(script):
    with running(f"{script}:Paint") as server:
        yield server
