"""Metal that rusts over ten seconds, baked again as the frames go on. Needs a window: pip install glfw"""

from time import monotonic

from rendercanvas.auto import RenderCanvas, loop

from texelier import gpu, live
from texelier.catalog import Metal

canvas = RenderCanvas(size=(640, 640), title="Rusting metal", update_mode="continuous", max_fps=60)
library = gpu.Library()
context = canvas.get_wgpu_context()
context.configure(device=library.device.raw, format=None)
renderer, sphere = gpu.Renderer(library), gpu.shapes.sphere()
camera = gpu.Camera(position=(0, 0.8, 4.4))

rusting = live.animate(Metal(style="riveted"), rust_level=live.linear(0, 1, duration=10))
metal = live.AnimatedMaterial(library, rusting, 512, uv_scale=2)
start = monotonic()


def draw() -> None:
    ball = gpu.Placement(sphere, metal.at(monotonic() - start))
    renderer.draw(context.get_current_texture().create_view(), [ball], camera)


canvas.request_draw(draw)

if __name__ == "__main__":
    loop.run()
