import json
import re
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.processes import press_ctrl_c, start_command
from texelier.studio import server


def test_it_serves_a_recipe_file_until_it_is_interrupted(tmp_path):
    (tmp_path / "wall.toml").write_text('generator = "brick"\nseed = 9\n')
    with start_command("studio", tmp_path / "wall.toml", "--port", 0, "--no-browser") as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            catalog = json.load(build_opener(ProxyHandler({})).open(f"{address}api/catalog"))
            press_ctrl_c(process)
            assert (process.wait(60), process.stderr.read()) == (0, "")
        finally:
            process.kill()
    assert catalog["start"] == {"generator": "brick", "seed": 9}


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["brik"], "did you mean 'brick'"), (["gone.py:Own"], "gone.py"), (["--port", "70000"], "0 to 65535")],
)
def test_bad_input_is_one_line(cli, words, cause):
    status, _, error = cli("studio", *words, "--no-browser")
    assert status == 2 and cause in error and error.count("\n") == 1


def test_a_busy_port_is_an_error_only_if_it_was_asked_for(cli, monkeypatch):
    with server.listen(0) as busy:
        host, port = busy.getsockname()
        assert host == "127.0.0.1"
        status, _, error = cli("studio", "--port", port, "--no-browser")
        assert status == 2 and "in use" in error
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server.listen() as other:
            assert other.getsockname()[1] != port
