"""The editor's web application. It keeps no state for a page, so any number of tabs may be open."""

import asyncio
import mimetypes
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from texelier.baking.maps import bake_on
from texelier.baking.sizes import size_for
from texelier.errors import TexelierError
from texelier.field.backends.cpu import Cancelled, CpuBackend
from texelier.sources.recipe_files import LARGEST_FILE, parse_recipe
from texelier.studio import archives
from texelier.studio.breeding import breed
from texelier.studio.frames import frame_response
from texelier.studio.guard import own_page_only
from texelier.studio.messages import About, Bake, Breed, Download, Snippets, read_message
from texelier.studio.snippets import snippets
from texelier.studio.tables import generator_table, recipe_table
from texelier.studio.workspace import Workspace, check_editable

_PREVIEWS_AT_ONCE = 3

Result = TypeVar("Result")


class _Api:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # These bound the memory that bakes can take, however many requests arrive.
        self._previews, self._downloads = asyncio.Semaphore(_PREVIEWS_AT_ONCE), asyncio.Semaphore(1)

    async def _while_wanted(
        self, request: Request, turns: asyncio.Semaphore, work: Callable[[CpuBackend], Result]
    ) -> Result:
        """Work on a thread, and cancel the bake if the page hangs up, as it does to ask for a newer one."""
        backend = CpuBackend()
        hang_up = asyncio.ensure_future(request.receive())
        hang_up.add_done_callback(lambda _: backend.cancel())
        try:
            async with turns:
                if hang_up.done():
                    raise Cancelled("the bake was cancelled")
                with self._workspace.blaming():
                    return await run_in_threadpool(work, backend)
        finally:
            hang_up.cancel()

    def catalog(self, request: Request) -> Response:
        workspace = self._workspace
        workspace.refresh()
        return JSONResponse(
            {
                "generators": [generator_table(kind) for kind in workspace.generators()],
                "start": recipe_table(workspace.start),
                "script": workspace.script and {"file": Path(workspace.script).name},
                "revision": workspace.revision,
                "targets": archives.choices(),
            }
        )

    def script(self, request: Request) -> Response:
        self._workspace.refresh()
        return JSONResponse({"revision": self._workspace.revision, "problem": self._workspace.problem})

    async def check(self, request: Request) -> Response:
        order = read_message(About, await request.body())
        return JSONResponse(recipe_table(self._workspace.recipe(order.recipe)))

    async def open(self, request: Request) -> Response:
        suffix = ".json" if request.headers.get("content-type") == "application/json" else ".toml"
        return JSONResponse(
            recipe_table(check_editable(parse_recipe(await request.body(), suffix, self._workspace.custom)))
        )

    async def snippets(self, request: Request) -> Response:
        order = read_message(Snippets, await request.body())
        recipe = self._workspace.recipe(order.recipe)
        script = self._workspace.script if type(recipe) is self._workspace.custom else None
        return JSONResponse(snippets(recipe, order.size, script))

    async def breed(self, request: Request) -> Response:
        order = read_message(Breed, await request.body())
        parents = [self._workspace.recipe(table) for table in order.parents]
        children = breed(parents, order.count, order.rounds, np.random.default_rng(order.seed))
        return JSONResponse([recipe_table(child) for child in children])

    async def bake(self, request: Request) -> Response:
        order = read_message(Bake, await request.body())
        recipe = self._workspace.recipe(order.recipe)

        def work(backend: CpuBackend) -> Response:
            start = time.perf_counter()
            maps = bake_on(backend, recipe, size_for(recipe, order.size))
            bake_ms = (time.perf_counter() - start) * 1e3
            return frame_response(maps.with_mips() if order.mips else maps, bake_ms)

        return await self._while_wanted(request, self._previews, work)

    async def download(self, request: Request) -> Response:
        order = read_message(Download, await request.body())
        recipe = self._workspace.recipe(order.recipe)
        file = await self._while_wanted(
            request, self._downloads, lambda backend: archives.make_archive(backend, recipe, order)
        )
        return StreamingResponse(archives.chunks(file), media_type="application/zip")


async def _refusal(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 400)


def routes(workspace: Workspace) -> list[Route]:
    api = _Api(workspace)
    posted = api.check, api.open, api.snippets, api.breed, api.bake, api.download
    return [
        *(Route(f"/api/{handler.__name__}", handler) for handler in (api.catalog, api.script)),
        *(Route(f"/api/{handler.__name__}", handler, methods=["POST"]) for handler in posted),
    ]


def application(workspace: Workspace) -> ASGIApp:
    # Windows may map .js to text/plain, and browsers refuse that for a module.
    mimetypes.add_type("text/javascript", ".js")
    page = Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    refusals = {TexelierError: _refusal, ClientDisconnect: _refusal}
    return own_page_only(
        Starlette(routes=[*routes(workspace), page], exception_handlers=refusals, max_body_size=LARGEST_FILE)
    )
