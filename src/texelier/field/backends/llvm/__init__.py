"""Kernels as machine code for the `cpu` back end: LLVM IR, its linking, and the threads that run it."""
