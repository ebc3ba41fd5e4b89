"""chimera-rules describe"""

from __future__ import annotations

from typing import Annotated

import typer

from chimera_rules.cli import options
from chimera_rules.cli.output import Screen
from chimera_rules.cli.rulebook import show
from chimera_rules.engine import inspect
from chimera_rules.rulebook import document, variants
from chimera_rules.rulebook.book import rulebook

Markdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown.")]
Changes = Annotated[
    bool, typer.Option("--changes", help="Show only what this ruleset changes in its base.")
]


def command(
    game: options.GameName,
    settings: options.Settings = None,
    overlays: options.Overlays = None,
    markdown: Markdown = False,
    changes: Changes = False,
    as_json: options.Json = False,
) -> None:
    """Print a game's rulebook, and what a variant can replace."""
    with options.failing_as_json(as_json):
        rules = options.load(game, overlays, settings)
        checked = inspect.checked(rules)
        changed, replaceable = variants.changes(checked), variants.replaceable(checked.linked)
        if changes:
            sections = [variants.changes_section(checked, changed)]
        else:
            sections = [*rulebook(rules), variants.replaceable_section(replaceable)]
    screen = Screen()
    if as_json:
        more = {
            "markdown": document.markdown(sections),
            "replaceable": replaceable,
            "changes": changed,
        }
        screen.json({"ok": True, **rules.to_dict(), **more})
    elif markdown:
        screen.unwrapped(document.markdown(sections))
    else:
        show(sections, screen)
