import re
from contextlib import contextmanager
from uuid import uuid4

import pytest

from tests.support.browser import chromium
from tests.support.page import NO_DRAWING, NO_THUMBNAILS, PATIENCE_MS, SMALL_PREVIEW, Editor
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


# Not for the session: only one Playwright may run at a time, and other folders start their own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@contextmanager
def checked_page(browser):
    context = browser.new_context(viewport={"width": 880, "height": 500}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page, errors, addresses = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda sent: addresses.append(sent.url))
    yield page
    context.close()
    assert not errors
    assert all(re.match(r"(blob:)?http://127\.0\.0\.1:", address) for address in addresses), "works offline"


def open_editor(page, address):
    editor = Editor(page)
    page.goto(address)
    editor.settle()
    return page, editor


@pytest.fixture
def edit(browser):
    """Opens the editor in a window of its own."""
    with checked_page(browser) as page:

        def opening(server, link="", setup=NO_THUMBNAILS):
            page.add_init_script(SMALL_PREVIEW + setup)
            return open_editor(page, f"{server.address}#{link}")

        yield opening


@pytest.fixture(scope="module")
def shared_page(browser):
    with checked_page(browser) as page:
        page.add_init_script(SMALL_PREVIEW + NO_DRAWING)
        yield page


@pytest.fixture
def start(shared_page):
    """Opens the editor with no drawing, in a window that tests share, as a new one costs seconds."""
    yield lambda server, link="generator=paint": open_editor(
        shared_page, f"{server.address}?{uuid4()}#{link}"
    )
    shared_page.evaluate("addEventListener('pagehide', () => (localStorage.clear(), sessionStorage.clear()))")
    shared_page.unroute_all(behavior="ignoreErrors")
