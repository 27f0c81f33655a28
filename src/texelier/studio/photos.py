"""Match a photo for the page, which follows the search line by line and cancels it by disconnecting."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable

from starlette.concurrency import run_in_threadpool

from texelier.errors import TexelierError
from texelier.evolution.matching import match, match_any
from texelier.field.backends.cpu import Cancelled
from texelier.formats.reading import load
from texelier.studio.messages import Match
from texelier.studio.refusals import error_table
from texelier.studio.tables import Table
from texelier.studio.uploads import Reference
from texelier.studio.workspace import Workspace

_REPORT_EVERY = 0.2


def _search(workspace: Workspace, order: Match, progress: Callable[[float], None]) -> Table:
    try:
        reference = Reference.parse(order.photo)
        photo = load(workspace.uploads.read(reference), "color", name=reference.name)
        options = order.model_dump(include={"tiles", "exposure", "effort"})
        if order.recipe is None:
            found = match_any(photo, order.count, progress=progress, **options)
        else:
            with workspace.baking(start := workspace.recipe(order.recipe)):
                found = [match(start, photo, progress=progress, **options)]
    except TexelierError as error:
        return error_table(error)
    facts = ("preset", "distance", "turned")
    rows = [{"recipe": workspace.table(m.recipe)} | {key: getattr(m, key) for key in facts} for m in found]
    return {"matches": rows}


async def match_lines(workspace: Workspace, order: Match, turn: asyncio.Semaphore) -> AsyncIterator[str]:
    backend, done = workspace.backend(), 0.0

    def progress(share: float) -> None:
        nonlocal done
        done = share
        if backend.cancelled:
            raise Cancelled("the search was cancelled")

    async def search() -> Table:
        async with turn:
            return {} if backend.cancelled else await run_in_threadpool(_search, workspace, order, progress)

    searching = asyncio.ensure_future(search())
    try:
        while not searching.done():
            yield json.dumps({"progress": done}) + "\n"
            await asyncio.wait([searching], timeout=_REPORT_EVERY)
        yield json.dumps(searching.result()) + "\n"
    finally:
        backend.cancel()
