"""Recovers a save whose accents were composed or decomposed after it was written."""

from __future__ import annotations

import re
from itertools import islice, product
from typing import Any

from chimera_rules.engine.saves.format import checksum, field
from chimera_rules.syntax.text import compose, decompose

# Release 0.1.0 composed rules a run at a time, which could leave an accent apart in a long one.
_RUN = re.compile("[ -~]?[^\x00-\x7f]{1,64}")


def as_written(save: dict[str, Any], attempts: int) -> dict[str, Any] | None:
    """The save with its accents as they were when its checksum was made, if there is one."""
    written: dict[str, Any] = _composed(save)
    files = field(field(written, "rules", dict), "files", list)
    # All else comes from the rules, which are composed when they are read.
    doubts = [
        (holder, key, forms)
        for holder, key in [
            *((file, key) for key in ("text", "name") for file in files),
            (written, "game"),
            (written, "given"),
        ]
        if len(forms := _forms(field(holder, key, str, None) or "", key)) > 1
    ]
    for guess in islice(product(*(forms for _, _, forms in doubts)), attempts):
        for (holder, key, _), form in zip(doubts, guess, strict=True):
            holder[key] = form
        if checksum(written) == written["checksum"]:
            return written
    return None


def _forms(text: str, key: str) -> list[str]:
    other = decompose(text)
    if key == "text":
        other = _RUN.sub(lambda run: compose(run[0]), other)
    return list(dict.fromkeys([text, other]))


def _composed(data: Any) -> Any:
    if isinstance(data, dict):
        return {compose(key): _composed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_composed(item) for item in data]
    return compose(data) if isinstance(data, str) else data
