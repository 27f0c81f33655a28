"""How long a change in the studio takes to reach the screen at 512², beyond its bake.

The clock runs in Chromium from a slider's event to the animation frame that has uploaded the new maps and
draws them. WebGL's drawing calls are replaced by empty ones, since here they may run in software.
"""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from statistics import median, quantiles

NAMES = ("brick", "bark", "lava", "leaf")
CHANGES, ALLOWED_MS = 30, 30

SETUP = """
localStorage.previewSize = 512;
IntersectionObserver.prototype.observe = () => {};
const gl = WebGL2RenderingContext.prototype;
gl.drawArrays = gl.generateMipmap = gl.clear = () => {};
gl.drawElements = () => queueMicrotask(() => window.drawn?.(performance.now()));
const plainFetch = fetch;
window.fetch = async (...request) => (window.reply = await plainFetch(...request));
"""
CHANGE = """async share => {
    await new Promise(go => setTimeout(go, 150 + 17 * Math.random()));
    const slider = document.querySelector("[data-path=normal_strength] [type=range]");
    slider.value = slider.max * share;
    const shown = new Promise(go => (window.drawn = go));
    const start = performance.now();
    slider.dispatchEvent(new Event("change"));
    return [(await shown) - start, JSON.parse(reply.headers.get("Frame-Layout")).bakeMs];
}"""


def row(browser, address, name):
    page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page.add_init_script(SETUP)
    page.goto(f"{address}#generator={name}")
    page.wait_for_selector("[data-state=ready]")
    page.wait_for_timeout(1000)
    times = [page.evaluate(CHANGE, 0.21 + 0.02 * step) for step in range(CHANGES)]
    page.close()
    totals, bakes = zip(*times, strict=True)
    extra = [total - bake for total, bake in times]
    return (
        f"| {name} | {median(bakes):.0f} | {median(totals):.0f} | {median(extra):.0f} "
        f"| {quantiles(extra, n=10)[-1]:.0f} | {median(extra) / ALLOWED_MS:.2f}× |"
    )


def main():
    program = shutil.which("chromium")
    if not (program and find_spec("playwright")):
        return print("Not measured: needs Chromium and Playwright")
    from playwright.sync_api import sync_playwright

    words = [sys.executable, "-m", "texelier", "studio", "--port", "0", "--no-browser"]
    with (
        subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=program)
            print(f"512², milliseconds, medians of {CHANGES} changes, without drawing.\n")
            print(
                f"| Material | Bake | To the screen | Extra | Extra, 90th percentile | Extra ÷ {ALLOWED_MS} |"
            )
            print("|---" * 6 + "|")
            for name in NAMES:
                print(row(browser, address, name), flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
