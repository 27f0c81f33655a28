"""The `gpu` back end: kernels as WGSL compute shaders, and the device that runs them."""
