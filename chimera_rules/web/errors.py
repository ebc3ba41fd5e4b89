"""Errors as the API gives them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from fastapi.responses import JSONResponse

from chimera_rules import schema
from chimera_rules.diagnostics import Diagnostic, RulesError

# Any other code is a fault in the request, or in the rules or the save that it names.
_STATUS = {
    "no-token": 401,
    "not-allowed": 403,
    "foreign-host": 403,
    "foreign-origin": 403,
    "not-found": 404,
    "wrong-method": 405,
    "stale-move": 409,
    "not-your-turn": 409,
    "nothing-to-undo": 409,
    "too-large": 413,
    "full": 503,
    "stopping": 503,
    "store": 503,
    "workers": 503,
}


def described(diagnostics: Iterable[Diagnostic]) -> list[schema.Problem]:
    return RulesError(*diagnostics).to_dict()["diagnostics"]


def response(failure: RulesError, headers: Mapping[str, str] | None = None) -> JSONResponse:
    status = _STATUS.get(failure.diagnostics[0].code, 422)
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return AsciiResponse(failure.to_dict(), status, {**challenge, **(headers or {})})


class AsciiResponse(JSONResponse):
    """An error may quote half a surrogate pair from a request, which UTF-8 cannot carry."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()
