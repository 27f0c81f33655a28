"""KTX2, Khronos's container for GPU textures."""
