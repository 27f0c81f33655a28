"""The back ends that run a kernel."""
