"""The same wall twice: on the left in one call, on the right by hand. Needs a window: pip install glfw"""

import numpy as np
from rendercanvas.auto import RenderCanvas, loop

from texelier import gpu, live
from texelier.catalog import Brick

canvas = RenderCanvas(size=(960, 480), title="One call, and by hand", update_mode="continuous", max_fps=60)
library = gpu.Library()
context = canvas.get_wgpu_context()
context.configure(device=library.device.raw, format=None)
renderer, cube = gpu.Renderer(library), gpu.shapes.cube()
camera = gpu.Camera(position=(0, 2.5, 7))

# In one call. It can be drawn at once, and its maps arrive when they are ready.
wall = live.LiveMaterial(library, Brick(seed=7), uv_scale=2)

# By hand: start a job, draw something else meanwhile, and put the maps in the library when it is done.
job = live.Baker().submit(Brick(seed=7))
by_hand = gpu.Material(base_color=(0.3, 0.3, 0.3, 1), metallic=0)


def cube_at(x: float, material: gpu.Material) -> gpu.Placement:
    transform = np.eye(4)
    transform[0, 3] = x
    return gpu.Placement(cube, material, transform)


def draw() -> None:
    global by_hand
    if job.done() and "by_hand/albedo" not in library:
        library.put_maps("by_hand", job.result())
        by_hand = gpu.Material.from_maps(job.result(), "by_hand", uv_scale=(2, 2))
    scene = [cube_at(-1.6, wall.current()), cube_at(1.6, by_hand)]
    renderer.draw(context.get_current_texture().create_view(), scene, camera)


canvas.request_draw(draw)

if __name__ == "__main__":
    loop.run()
