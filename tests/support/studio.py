"""The studio's real server on a free loopback port, and a script for it to watch."""

import json
from contextlib import contextmanager
from http.client import HTTPConnection
from threading import Thread
from typing import NamedTuple

from texelier.studio.server import address_of, listen, make_server
from texelier.studio.workspace import Workspace

SCRIPT = '''\
from typing import Literal

from texelier.recipes import Color, SurfaceRecipe, Surface, param


class Paint(SurfaceRecipe):
    """<img src=x onerror="window.ran = true"> stays text."""

    tint: Color = param.color(1, 0, 0, "<b>Its colour.</b>")
    metallic: float = param.number(0, 0, 1, "How much of a mirror it is.")
    finish: Literal["gloss", "<i>broken</i>"] = param.choice("gloss", "One of these fails.")

    @staticmethod
    def surface(p, uv):
        roughness = {"gloss": 0.1}[p.finish]
        return Surface(height=0.5, albedo=p.tint, roughness=roughness, metallic=p.metallic)
'''


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    def json(self):
        return json.loads(self.body)


class Studio(NamedTuple):
    address: str
    port: int
    workspace: Workspace | None = None

    def send(self, path, body=None, headers=None):
        """GET, or POST a body, without waiting for the reply. A dict is sent as JSON."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, content, headers or {})
        return connection

    def ask(self, path, body=None, headers=None):
        connection = self.send(path, body, headers)
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        connection.close()
        return reply


@contextmanager
def running(source, port=0):
    server = make_server(workspace := Workspace(str(source)))
    with listen(port) as listener:
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield Studio(address_of(listener), listener.getsockname()[1], workspace)
        finally:
            server.should_exit = True
            thread.join()
