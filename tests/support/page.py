"""The studio's page, driven as a user drives it."""

import io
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


def differs(a, b):
    return np.abs(a - b).mean() > 0.2


def centre(picture):
    return picture[len(picture) // 2, picture.shape[1] // 2]
