"""Plays whole games in C that is made from the IR, and leaves to Python whatever is unusual.

Each module uses only those before it: words, expressions, emitter, description, cache, toolchain,
library, search, learning, accelerator.
"""
