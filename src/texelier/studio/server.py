"""Listen on loopback and serve the editor."""

import asyncio
import errno
import socket
from collections.abc import Callable

import uvicorn

from texelier.errors import InputError
from texelier.studio.routes import application
from texelier.studio.workspace import Workspace

USUAL_PORT = 8350
_GRACE = 3
"""Seconds that Ctrl+C waits for work that cannot be cancelled, such as a script's call of `input`."""


def listen(port: int | None = None) -> socket.socket:
    """With no `port`, take the usual one, so that bookmarks keep working, or any if that is busy."""
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"the port must be from 0 to 65535, not {port}")
    try:
        listener = socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else "the system refused"
        raise InputError(f"cannot listen on port {port}: {cause}; choose another with --port") from error
    # Connections inherit this. Without it, Nagle's algorithm can delay a reply's end by 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    return f"http://127.0.0.1:{listener.getsockname()[1]}/"


class _Server(uvicorn.Server):
    def __init__(self, workspace: Workspace, give_up: Callable[[], None]) -> None:
        super().__init__(uvicorn.Config(application(workspace), ws="none", lifespan="off", log_level="error"))
        self._workspace, self._give_up = workspace, give_up

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Or it would wait for every bake, search and script to end.
        self._workspace.close()
        deadline = asyncio.get_running_loop().call_later(_GRACE, self._give_up)
        await super().shutdown(sockets)
        deadline.cancel()
        if self.force_exit:
            self._give_up()


def make_server(workspace: Workspace, give_up: Callable[[], None] = lambda: None) -> uvicorn.Server:
    """Start it with `run([listener])`. It calls `give_up` if some work keeps it from stopping."""
    return _Server(workspace, give_up)
