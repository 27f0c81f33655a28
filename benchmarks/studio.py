"""How long a change in the studio takes to reach the screen at 512², beyond its bake.

The clock runs in Chromium from a slider's event to the animation frame that has uploaded the new maps and
draws them. WebGL's drawing calls are replaced by empty ones, since here they may run in software.
Chromium is driven over its bare debugging pipe: Playwright records every response, which doubles its cost.

For a slider on a stack's top layer, the bake is that layer and the finish. The second table checks that, by
timing the two apart in this process. Its clock runs from the request to the last byte of its frame.
"""

import json
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

from texelier.baking.maps import bake_on
from texelier.baking.stacking.baker import StackBaker
from texelier.field.backends.cpu import CpuBackend
from texelier.recipes.sizing import tile_of
from texelier.recipes.stack import with_layers
from texelier.studio.workspace import Workspace

NAMES = ("brick", "bark", "lava", "leaf")
CHANGES, ALLOWED_MS, SIZE = 30, 30, (512, 512)
LOWER_LAYERS = [
    {"source": {"generator": "brick"}},
    {"source": {"generator": "stucco"}, "thickness": 0.012, "mask.patches": 0.55},
    {"source": {"generator": "moss"}, "mask.cavity": 0.3},
]
TOP_SLIDERS = {
    "paint's mask": lambda share: {"source": {"generator": "paint"}, "mask.patches": share},
    "water's fill": lambda share: {"source": {"generator": "water"}, "fill": share},
    "a decal's place": lambda share: {"source": {"generator": "leak"}, "decal.at.u": share},
}

SETUP = """
localStorage.previewSize = 512;
IntersectionObserver.prototype.observe = () => {};
const gl = WebGL2RenderingContext.prototype;
gl.drawArrays = gl.generateMipmap = gl.clear = () => {};
gl.drawElements = () => queueMicrotask(() => window.change?.isUploaded && change.drawn(performance.now()));
// Other requests overlap the preview's, and other frames are drawn, so a change follows its own.
const plainFetch = fetch;
window.fetch = async (address, options) => {
    const change = window.change;
    const isPreview = address.endsWith("/bake") && options.body.includes('"size":512,');
    const reply = await plainFetch(address, options);
    if (change && isPreview) change.bakeMs = JSON.parse(reply.headers.get("Frame-Layout")).bakeMs;
    return reply;
};
const plainUpload = gl.texSubImage2D;
gl.texSubImage2D = function (...given) {
    plainUpload.apply(this, given);
    if (window.change?.bakeMs) change.isUploaded = true;
};
"""
WHEN_READY = """(async () => {
    const pause = ms => new Promise(go => setTimeout(go, ms));
    while (document.body?.dataset.state !== "ready") await pause(100);
    document.querySelector("#layer-list .main")?.click();
    await pause(2000);
})()"""
CHANGE = """async (path, share) => {
    await new Promise(go => setTimeout(go, 150 + 17 * Math.random()));
    const slider = document.querySelector(`[data-path="${path}"] [type=range]`);
    slider.value = slider.max * share;
    const shown = new Promise(go => (window.change = { drawn: go }));
    const start = performance.now();
    slider.dispatchEvent(new Event("change"));
    return [(await shown) - start, change.bakeMs];
}"""


@contextmanager
def chromium(program):
    """Gives a function that sends one command of the DevTools protocol and returns its result."""
    # Chromium reads commands from descriptor 3 and answers on 4. It refuses its sandbox to root.
    piping = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh"]
    flags = "--headless --no-sandbox --remote-debugging-pipe --disable-background-networking --no-first-run"
    flags += " --enable-unsafe-swiftshader --force-prefers-reduced-motion --window-size=1280,720"

    def call(method, session=None, **params):
        command = {"id": 1, "method": method, "params": params} | ({"sessionId": session} if session else {})
        browser.stdin.write(json.dumps(command).encode() + b"\0")
        browser.stdin.flush()
        while "id" not in (reply := json.loads(b"".join(iter(next_byte, b"\0")))):
            pass
        return reply["result"]

    def next_byte():
        return browser.stdout.read(1) or sys.exit("Chromium has stopped")

    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        words = [*piping, program, *flags.split(), f"--user-data-dir={profile}", "about:blank"]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as browser:
            try:
                yield call
            finally:
                browser.terminate()


def row(call, address, name, link, path):
    tab = call("Target.createTarget", url="about:blank")
    session = call("Target.attachToTarget", **tab, flatten=True)["sessionId"]

    def evaluate(code):
        outcome = call("Runtime.evaluate", session, expression=code, awaitPromise=True, returnByValue=True)
        return outcome["result"].get("value")

    call("Page.enable", session)
    call("Page.addScriptToEvaluateOnNewDocument", session, source=SETUP)
    call("Page.navigate", session, url=f"{address}#{urlencode(link)}")
    evaluate(WHEN_READY)
    times = [evaluate(f"({CHANGE})({path!r}, {0.21 + 0.02 * step})") for step in range(CHANGES)]
    call("Target.closeTarget", **tab)
    totals, bakes = zip(*times, strict=True)
    extra = [total - bake for total, bake in times]
    return (
        f"| {name} | {median(bakes):.0f} | {median(totals):.0f} | {median(extra):.0f} "
        f"| {quantiles(extra, n=10)[-1]:.0f} | {median(extra) / ALLOWED_MS:.2f}× |"
    )


def milliseconds(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


class TopLayerBaker(StackBaker):
    """Lays a stack's top layer on planes that it is given, and finishes."""

    def __init__(self, below):
        super().__init__(CpuBackend())
        self.below = below

    def _layers(self, stack, size, tile, outermost=False):
        return self._lay(stack.layers[-1], self.below, stack, size, tile)


def stack_row(address, name):
    connection, workspace = HTTPConnection(urlsplit(address).netloc), Workspace("brick")

    def times(share):
        table = {"tile": "2m", "layers": [*LOWER_LAYERS, TOP_SLIDERS[name](share)]}
        stack, order = workspace.recipe(table), json.dumps({"recipe": table, "size": SIZE[0], "extras": True})
        lower = with_layers(stack, stack.layers[:-1])
        baker = TopLayerBaker(StackBaker(CpuBackend()).surface_of(lower, SIZE, tile_of(stack)))
        return (
            milliseconds(lambda: bake_on(CpuBackend(), stack, SIZE)),
            milliseconds(lambda: baker.bake(stack, SIZE)),
            milliseconds(
                lambda: (connection.request("POST", "/api/bake", order), connection.getresponse().read())
            ),
        )

    times(0.2)
    connection.close()  # Compiling may have outlasted it.
    rows = [times(0.21 + 0.02 * step) for step in range(CHANGES)]
    whole, top, trip = map(median, zip(*rows, strict=True))
    extra = median(trip - top for _, top, trip in rows)
    return f"| {name} | {whole:.0f} | {top:.0f} | {trip:.0f} | {extra:.0f} | {extra / ALLOWED_MS:.2f}× |"


def print_stack_table(address):
    print(f"The top layer of four, 512², milliseconds, medians of {CHANGES} changes.\n")
    print(f"| Slider | Whole stack | Top layer and finish | Request | Extra | Extra ÷ {ALLOWED_MS} |")
    print("|---" * 6 + "|")
    for name in TOP_SLIDERS:
        print(stack_row(address, name), flush=True)


def print_page_table(address):
    if not (program := shutil.which("chromium")):
        return print("Not measured in the page: needs Chromium")
    with chromium(program) as call:
        print(f"512², milliseconds, medians of {CHANGES} changes, without drawing.\n")
        print(f"| Material | Bake | To the screen | Extra | 90th percentile | Extra ÷ {ALLOWED_MS} |")
        print("|---" * 6 + "|")
        for name in NAMES:
            print(row(call, address, name, {"generator": name}, "normal_strength"), flush=True)
        stack = {"tile": "2m", "layers": [*LOWER_LAYERS, TOP_SLIDERS["paint's mask"](0.2)]}
        link = {"version": 2, "recipe": json.dumps(stack)}
        print(row(call, address, "the top layer of four", link, "mask.patches"), flush=True)


def main():
    words = [sys.executable, "-m", "texelier", "studio", "--port", "0", "--no-browser"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            print_page_table(address)
            print()
            print_stack_table(address)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
