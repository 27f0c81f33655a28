"""The editor's web application. It keeps no state for a page, so any number of tabs may be open."""

import asyncio
import json
import mimetypes
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import numpy as np
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from texelier.baking.maps import bake_on
from texelier.baking.memo import Memo
from texelier.baking.sizes import size_for
from texelier.errors import TexelierError
from texelier.field.backends.cpu import Cancelled, CpuBackend
from texelier.recipes.pictures import picture_size
from texelier.recipes.scan import Scan
from texelier.sources.recipe_files import LARGEST_FILE, parse_recipe
from texelier.studio import archives, listing, messages, models
from texelier.studio.breeding import breed
from texelier.studio.controls import description
from texelier.studio.frames import frame_response
from texelier.studio.guard import own_page_only
from texelier.studio.importing import import_recipe
from texelier.studio.lighting import lighting
from texelier.studio.messages import Kind, read_message
from texelier.studio.photos import match_lines
from texelier.studio.reading import with_unused_placing
from texelier.studio.refusals import Refusal, collected_warnings, error_table
from texelier.studio.snippets import snippets
from texelier.studio.uploads import LARGEST_UPLOAD, Reference
from texelier.studio.workspace import Workspace
from texelier.texture.notebook import row_png

_PREVIEWS_AT_ONCE = 3
# A layer of a 2048² preview takes about 90 MB.
_REMEMBERED_LAYER_BYTES = 1 << 29
_THUMBNAIL_SIDE = 128
_PUBLIC = {"catalog", "script", "check", "open", "snippets", "breed", "bake", "download"}

Result = TypeVar("Result")
Handler = Callable[[Request], Response | Awaitable[Response]]


def _answering(kind: type[Kind], answer: Callable[[Kind], Any]) -> Handler:
    """A handler that reads a message of `kind`. It is answered on a thread, as it may decode an image."""

    async def handler(request: Request) -> Response:
        reply = await run_in_threadpool(answer, read_message(kind, await request.body()))
        return reply if isinstance(reply, Response) else JSONResponse(reply)

    return handler


class _Api:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._uploads = workspace, workspace.uploads
        self._layers: Memo[Any] = Memo(_REMEMBERED_LAYER_BYTES)
        self._models = models.Models(workspace.uploads)
        # These bound the memory that work can take, however many requests arrive.
        self._previews, self._downloads = asyncio.Semaphore(_PREVIEWS_AT_ONCE), asyncio.Semaphore(1)
        self._matches, self._arrivals = asyncio.Semaphore(1), asyncio.Semaphore(2)

    async def _until_disconnected(
        self, request: Request, turns: asyncio.Semaphore, work: Callable[[CpuBackend], Result]
    ) -> Result:
        """Work on a thread, and cancel the bake if the page disconnects, as it does for a newer one."""
        backend = self._workspace.backend()
        hang_up = asyncio.ensure_future(request.receive())
        hang_up.add_done_callback(lambda _: backend.cancel())
        try:
            async with turns:
                if backend.cancelled:
                    raise Cancelled("the bake was cancelled")
                return await run_in_threadpool(work, backend)
        finally:
            hang_up.cancel()

    def catalog(self, request: Request) -> Response:
        self._workspace.refresh()
        return Response(listing.catalog_json(self._workspace), media_type="application/json")

    def search(self, request: Request) -> Response:
        return JSONResponse(
            {"results": listing.search_results(self._workspace, request.query_params.get("q", ""))}
        )

    def script(self, request: Request) -> Response:
        workspace = self._workspace
        workspace.refresh()
        state = {"revision": workspace.revision, "problem": workspace.problem, "server": workspace.run_id}
        return JSONResponse(state | {"file": workspace.document and workspace.document.state()})

    def file(self, request: Request) -> Response:
        self._workspace.refresh()
        return JSONResponse(listing.file_table(self._workspace))

    def check(self, order: messages.About) -> Any:
        return self._workspace.table(self._workspace.recipe(order.recipe))

    def fit(self, order: messages.About) -> Any:
        with self._workspace.blaming():
            table, dropped = self._workspace.reader.fitted(order.recipe)
        checked = self._workspace.table(self._workspace.recipe(table))
        return {"recipe": with_unused_placing(checked, table), "dropped": dropped}

    def describe(self, order: messages.About) -> Any:
        with self._workspace.blaming():
            return description(self._workspace.reader.recipe(order.recipe))

    def breed(self, order: messages.Breed) -> Any:
        parents = [self._workspace.recipe(table) for table in order.parents]
        with self._workspace.blaming():
            children = breed(parents, order.count, order.rounds, np.random.default_rng(order.seed))
        return [self._workspace.table(child) for child in children]

    def snippets(self, order: messages.Snippets) -> Any:
        return snippets(self._workspace, self._workspace.recipe(order.recipe), order.size, order.download)

    async def bake(self, request: Request) -> Response:
        order = read_message(messages.Bake, await request.body())

        def work(backend: CpuBackend) -> Response:
            with self._workspace.baking(recipe := self._workspace.recipe(order.recipe)):
                start = time.perf_counter()
                if order.model:
                    model = Reference.parse(order.model)
                    maps = self._models.bake(backend, model, recipe, order.size, order.unit)
                else:
                    maps = bake_on(
                        backend, recipe, size_for(recipe, order.size), bool(order.masks), self._layers
                    )
            bake_ms = (time.perf_counter() - start) * 1e3
            masks = maps.masks if order.masks is True else None if order.masks is False else order.masks
            return frame_response(maps.with_mips() if order.mips else maps, bake_ms, order.extras, masks)

        return await self._until_disconnected(request, self._previews, work)

    async def open(self, request: Request) -> Response:
        suffix = ".json" if request.headers.get("content-type") == "application/json" else ".toml"

        def work(content: bytes) -> Response:
            with self._workspace.blaming():
                return JSONResponse(
                    self._workspace.table(parse_recipe(content, suffix, self._workspace.customs))
                )

        return await run_in_threadpool(work, await request.body())

    def import_(self, order: messages.Import) -> Any:
        files = {name: Reference.parse(text) for name, text in order.files.items()}
        with collected_warnings() as warnings:
            return import_recipe(self._workspace, files) | {"warnings": warnings}

    def save(self, order: messages.Save) -> Any:
        recipe = self._workspace.recipe(order.recipe)
        with collected_warnings() as warnings:
            document = self._workspace.save(recipe, order.id, order.revision, order.force)
        return {"revision": document.revision, "recipe": document.table, "warnings": warnings}

    def export(self, order: messages.Export) -> Response:
        bundle = self._workspace.bundle(self._workspace.recipe(order.recipe), order.name)
        name, file = archives.recipe_download(bundle, order.name, f".{order.format}")
        return StreamingResponse(
            archives.chunks(file), media_type="application/octet-stream", headers={"File-Name": quote(name)}
        )

    async def download(self, request: Request) -> Response:
        order = read_message(messages.Download, await request.body())

        def work(backend: CpuBackend) -> Response:
            recipe = self._workspace.recipe(order.recipe)
            with self._workspace.baking(recipe), collected_warnings() as warnings:
                file = archives.make_archive(backend, self._workspace.bundle(recipe, order.name), order)
            headers = {"Warnings": json.dumps(warnings)}
            return StreamingResponse(archives.chunks(file), media_type="application/zip", headers=headers)

        return await self._until_disconnected(request, self._downloads, work)

    async def upload(self, request: Request) -> Response:
        async with self._arrivals:
            name = request.query_params.get("name", "")
            reference = await run_in_threadpool(self._uploads.keep, await request.body(), name)
        return JSONResponse({"file": str(reference), "name": reference.name})

    def image(self, order: messages.File) -> Any:
        picture = self._uploads.picture(reference := Reference.parse(order.file), "color")
        width, height = picture_size(picture)
        source = self._workspace.table(Scan(albedo_map=picture))
        return {"file": str(reference), "width": width, "height": height, "source": source}

    def thumbnail(self, request: Request) -> Response:
        picture = self._uploads.picture(Reference.parse(request.query_params.get("file", "")), "color")
        return Response(row_png([picture._texels.texture], _THUMBNAIL_SIDE), media_type="image/png")

    def maps(self, order: messages.Folder) -> Any:
        folder = self._uploads.keep_folder(order.name, map(Reference.parse, order.files))
        with collected_warnings() as warnings:
            return {"source": self._workspace.table(self._uploads.read_scan(folder)), "warnings": warnings}

    def mesh(self, order: messages.File) -> Response:
        return models.mesh_response(self._models.layout(Reference.parse(order.file)))

    def match(self, order: messages.Match) -> Response:
        lines = match_lines(self._workspace, order, self._matches)
        return StreamingResponse(lines, media_type="application/x-ndjson")


async def _refusal(request: Request, error: Exception) -> Response:
    return JSONResponse(error_table(error), error.status if isinstance(error, Refusal) else 400)


def path_of(route: str) -> str:
    """Other programs may rely on what is under /api/. The rest is the page's own, and free to change."""
    return f"/api/{route}" if route in _PUBLIC else f"/page/{route}"


def routes(workspace: Workspace) -> list[Route]:
    api = _Api(workspace)
    got = api.catalog, api.script, api.file, api.search, api.thumbnail, lighting
    posted: dict[str, Handler] = {
        "check": _answering(messages.About, api.check),
        "fit": _answering(messages.About, api.fit),
        "describe": _answering(messages.About, api.describe),
        "breed": _answering(messages.Breed, api.breed),
        "snippets": _answering(messages.Snippets, api.snippets),
        "bake": api.bake,
        "open": api.open,
        "import": _answering(messages.Import, api.import_),
        "save": _answering(messages.Save, api.save),
        "export": _answering(messages.Export, api.export),
        "download": api.download,
        "image": _answering(messages.File, api.image),
        "maps": _answering(messages.Folder, api.maps),
        "mesh": _answering(messages.File, api.mesh),
        "match": _answering(messages.Match, api.match),
    }
    return [
        *(Route(path_of(handler.__name__), handler) for handler in got),
        *(Route(path_of(name), handler, methods=["POST"]) for name, handler in posted.items()),
        Route(path_of("upload"), api.upload, methods=["POST"], max_body_size=LARGEST_UPLOAD),
    ]


def application(workspace: Workspace) -> ASGIApp:
    # Windows may map .js to text/plain, and browsers refuse that for a module.
    mimetypes.add_type("text/javascript", ".js")
    page = Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    refusals = {TexelierError: _refusal, ClientDisconnect: _refusal}
    return own_page_only(
        Starlette(routes=[*routes(workspace), page], exception_handlers=refusals, max_body_size=LARGEST_FILE)
    )
