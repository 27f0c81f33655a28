"""A real browser for tests: Debian's Chromium, driven by Playwright, on pages served over loopback."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

from tests.support.needs import need

NODE_MODULES = Path(__file__).parents[1] / "node_modules"
_THREE_PAGE = b"""<!doctype html><link rel="icon" href="data:,"><script type="importmap">{"imports": {
    "three": "/node_modules/three/build/three.module.js",
    "three/addons/": "/node_modules/three/examples/jsm/"
}}</script>"""


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/":
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(_THREE_PAGE)
            return
        if self.path.startswith("/node_modules/"):
            self.directory = str(NODE_MODULES.parent)
        super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    """Serve `folder` and `/node_modules/` on a free loopback port, and give the address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=str(folder))) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def chromium():
    """A headless browser. Its WebGL 2 is SwiftShader, which samples BC, ETC2 and ASTC."""
    program = shutil.which("chromium")
    need(program, "needs Chromium: apt install chromium")
    need(find_spec("playwright"), "needs Playwright: pip install playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def three_page(folder):
    """An empty page that can fetch the files of `folder`, and `await import("three")` and its addons."""
    need((NODE_MODULES / "three").is_dir(), "needs three.js: npm install --prefix tests --no-package-lock")
    with serve(folder) as address, chromium() as browser:
        page = browser.new_page()
        page.goto(address)
        yield page
