"""chimera-rules serve"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from chimera_rules.cli import options
from chimera_rules.cli.output import Screen, plain
from chimera_rules.diagnostics import error

Port = Annotated[
    int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes any free port.")
]
Host = Annotated[str, typer.Option("--host", metavar="ADDRESS", help="The address to listen on.")]
Names = Annotated[
    list[str] | None,
    typer.Option("--allow-host", metavar="NAME", help="A name by which the server is reached."),
]
Folder = Annotated[
    Path | None, typer.Option("--store", metavar="DIR", help="Keep games across restarts.")
]
MostGames = Annotated[
    int, typer.Option("--max-games", metavar="N", min=1, help="How many games may be live at once.")
]
NativeSaves = Annotated[
    bool, typer.Option("--native-saves", help="Let the rules in uploaded saves be compiled to C.")
]


def command(
    game: Annotated[str | None, options.GAME] = None,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
    seed: options.Seed = None,
    port: Port = 8000,
    host: Host = "127.0.0.1",
    names: Names = None,
    folder: Folder = None,
    most_games: MostGames = 200,
    native_saves: NativeSaves = False,
) -> None:
    """Serve a card table for the browser, and its HTTP API.

    Every bundled game is on offer. GAME comes first, and is reloaded when its files are saved.
    """
    if game is None and (settings or overlays):
        raise typer.BadParameter("-o and --with need a game to apply to.", param_hint="'GAME'")
    try:
        from chimera_rules.web import server
    except ImportError:
        hint = 'In a clone of chimera-rules: pip install ".[web]"'
        title = "serve needs FastAPI, uvicorn and watchfiles."
        raise error("missing-extra", title, None, hint) from None
    from chimera_rules.web.library import Library
    from chimera_rules.web.lobby import Lobby
    from chimera_rules.web.store import Store

    library = Library(game, overlays or (), options.given(settings))
    bound = server.listen(host, port)
    store = Store(folder) if folder else None
    lobby = Lobby(library, store, most_games, native_saves=native_saves)
    app = server.application(lobby, host=host, names=names or (), seed=seed)
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    line = f"The table is at http://{shown}:{bound.getsockname()[1]}/ until you press Ctrl-C."
    try:
        server.serve(app, bound, lambda: Screen().unwrapped(plain(line)))
    finally:
        if store:
            store.close()
