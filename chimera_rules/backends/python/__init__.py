"""The reference back end: an emitter of Python code, and the runtime that the code calls."""
