import re

import pytest

from tests.support.browser import chromium
from tests.support.page import NO_THUMBNAILS, PATIENCE_MS, SMALL_PREVIEW, Editor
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


@pytest.fixture(scope="module")
def window(browser):
    """Tests take a tab each, which costs Chromium much less than a window."""
    context = browser.new_context(viewport={"width": 880, "height": 500}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    return context


@pytest.fixture
def edit(window):
    page, errors, addresses = window.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda sent: addresses.append(sent.url))

    def open_editor(server, link="", setup=NO_THUMBNAILS):
        editor = Editor(page)
        page.add_init_script(SMALL_PREVIEW + setup)
        page.goto(f"{server.address}#{link}")
        editor.settle()
        return page, editor

    yield open_editor
    if page.url.startswith("http"):
        page.evaluate("localStorage.clear()")
    page.close()
    assert not errors
    assert all(re.match(r"(blob:)?http://127\.0\.0\.1:", address) for address in addresses), "works offline"
