"""Puts the API and the page together, and serves them."""

from __future__ import annotations

import mimetypes
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from chimera_rules import resources
from chimera_rules.diagnostics import Diagnostic, RulesError, error
from chimera_rules.limits import Limits
from chimera_rules.web import api, errors
from chimera_rules.web.guard import Guard
from chimera_rules.web.lobby import Lobby

_MOST_FAULTS = 10
# A request waits many times for each thread that is running rules, so their turns are kept short.
_SECONDS_A_TURN = 0.0005


def application(
    lobby: Lobby, *, host: str, names: Sequence[str] = (), seed: int | None = None
) -> FastAPI:
    app = FastAPI(
        title="chimera-rules",
        version="1",
        description="Plays card games that are written as .rules files.",
        lifespan=lambda _: lobby.running(),
        default_response_class=errors.AsciiResponse,
        # FastAPI's own documentation pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        # Otherwise the names of the schemas depend on the version of FastAPI.
        separate_input_output_schemas=False,
        exception_handlers={
            RulesError: _refused,
            RequestValidationError: _malformed,
            HTTPException: _astray,
        },
    )
    app.state.lobby, app.state.seed = lobby, seed
    app.include_router(api.router)
    # Some Windows machines take scripts for plain text, which browsers will not run.
    mimetypes.add_type("text/javascript", ".js")
    files = StaticFiles(directory=resources.PAGE)
    app.mount("/static", files)

    @app.get("/", include_in_schema=False)
    async def page(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    # A save is quoted inside JSON, which can make it half as long again.
    roomy = {f"{api.router.prefix}/saves": Limits().save_size * 3 // 2}
    app.add_middleware(Guard, bound=host, names=names, roomy=roomy)
    return app


async def _refused(_: Request, failure: RulesError) -> Response:
    return errors.response(failure)


async def _malformed(request: Request, failure: RequestValidationError) -> Response:
    if request.method == "POST" and "json" not in request.headers.get("content-type", ""):
        title = "Send the body as JSON, with 'Content-Type: application/json'."
        return errors.response(error("bad-request", title))
    found = [
        Diagnostic("bad-request", f"{'.'.join(map(str, each['loc']))[:120]}: {each['msg']}.")
        for each in failure.errors()[:_MOST_FAULTS]
    ]
    return errors.response(RulesError(*found))


async def _astray(_: Request, failure: HTTPException) -> Response:
    code = {404: "not-found", 405: "wrong-method"}.get(failure.status_code, "bad-request")
    hint = "/openapi.json describes the routes."
    return errors.response(error(code, f"{failure.detail}.", None, hint), failure.headers)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, TypeError, ValueError) as failure:
        cause = str(getattr(failure, "strerror", None) or failure).partition(" (")[0]
        hint = "Choose another with --port or --host."
        raise error("port", f"Cannot listen on {host}, port {port}: {cause}.", None, hint) from None
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound


def serve(app: FastAPI, bound: socket.socket, ready: Callable[[], None]) -> None:
    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # Those who wait for a change would otherwise hold the server up.
            await app.state.lobby.close()
            await super().shutdown(sockets)

    sys.setswitchinterval(_SECONDS_A_TURN)
    with suppress(KeyboardInterrupt):
        Server(uvicorn.Config(app, log_level="warning", ws="none")).run([bound])
