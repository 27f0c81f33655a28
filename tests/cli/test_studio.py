import json
import re
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from texelier.studio import server


def test_it_serves_a_recipe_file_until_it_is_interrupted(tmp_path):
    (tmp_path / "wall.toml").write_text('generator = "brick"\nseed = 9\n')
    words = [
        sys.executable,
        "-m",
        "texelier",
        "studio",
        tmp_path / "wall.toml",
        "--port",
        "0",
        "--no-browser",
    ]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            catalog = json.load(build_opener(ProxyHandler({})).open(f"{address}api/catalog"))
        finally:
            process.send_signal(signal.SIGINT)
        assert catalog["start"] == {"generator": "brick", "seed": 9}
        assert (process.wait(), process.stderr.read()) == (0, "")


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
