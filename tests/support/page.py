"""The studio's page, driven as a user drives it."""

import io
import json
import re
from base64 import b64decode
from urllib.parse import parse_qsl

import numpy as np
from PIL import Image

PATIENCE_MS = 60_000
# Drawing in software is slow, so tests keep the preview small, and most leave the thumbnails unmade.
SMALL_PREVIEW = "localStorage.previewSize ??= 256;"
NO_THUMBNAILS = "IntersectionObserver.prototype.observe = () => {};"
# For tests of editing alone: the preview never draws, so it compiles no shaders.
NO_DRAWING = NO_THUMBNAILS + "window.requestAnimationFrame = () => 1;"


class Editor:
    def __init__(self, page):
        self.page = page
        self.bakes = []
        page.on("request", lambda sent: sent.url.endswith("/bake") and self.bakes.append(sent.post_data_json))

    def see(self, selector, text=None):
        self.page.locator(selector, has_text=text).first.wait_for()

    def hear(self, text):
        """Wait for a confirmation, which on a slow machine may have come and gone."""
        self.page.locator("#toast span", has_text=text).wait_for(state="attached")

    def settle(self):
        self.see("body:not([data-state=baking])")

    def pixels(self, area="#stage"):
        """What is drawn over an element, once the bake has arrived."""
        self.settle()
        png = self.page.evaluate("new Promise(go => requestAnimationFrame(() => go(canvas.toDataURL())))")
        whole, box = (self.page.locator(selector).bounding_box() for selector in ("#canvas", area))
        left, top = round(box["x"] - whole["x"]), round(box["y"] - whole["y"])
        picture = np.asarray(Image.open(io.BytesIO(b64decode(png.partition(",")[2]))), int)
        return picture[top : top + int(box["height"]), left : left + int(box["width"])]

    def enter(self, path, text):
        entry = self.page.locator(f'[data-path="{path}"] .entry')
        entry.fill(text)
        entry.press("Enter")

    def value(self, path):
        return self.page.input_value(f'[data-path="{path}"] .entry')

    def link(self):
        """The recipe in the address, which may follow an edit by 150 ms."""
        fragment = self.page.evaluate("new Promise(go => setTimeout(() => go(location.hash), 160))")
        return dict(parse_qsl(fragment[1:]))

    def layers(self):
        """The layers of the stack in the address, by name, the lowest first."""
        return {layer["name"]: layer for layer in json.loads(self.link()["recipe"])["layers"]}

    def pick(self, source):
        self.page.click(f'[data-source="{source}"]')

    def choose(self, menu, item, files):
        """Give files to the chooser that a button opens, in a menu or with `None` outside one."""
        if menu:
            self.page.click(f"[popovertarget={menu}-menu]")
        with self.page.expect_file_chooser() as chooser:
            self.page.click(item)
        chooser.value.set_files(files)

    def drop(self, paths, selector="#stage"):
        """Drag files or folders in from the desktop."""
        box = self.page.locator(selector).bounding_box()
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        session = self.page.context.new_cdp_session(self.page)
        for stage in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": stage, "data": data, **at})

    def hold(self, route):
        """Keep requests to a route waiting. Gives their list, to let each `continue_()`."""
        held = []
        self.page.route(
            re.compile(rf"/(api|page)/{re.escape(route)}\b"), lambda waiting: held.append(waiting)
        )
        return held


def differs(a, b):
    return np.abs(a - b).mean() > 0.2


def centre(picture):
    return picture[len(picture) // 2, picture.shape[1] // 2]
