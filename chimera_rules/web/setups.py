"""What a game has besides its save: who plays, with which tokens, and how it was chosen."""

from __future__ import annotations

import hashlib
import hmac
import json
import secrets
from typing import Any, Literal

from attrs import asdict, evolve, frozen

from chimera_rules.diagnostics import error
from chimera_rules.engine.views.viewpoint import REFEREE, Viewer
from chimera_rules.web.library import Choice

Means = Literal["cards", "trace", "save", "fault", "seed", "undo", "rules", "link"]


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    """Only digests are kept, so a copy of the store lets nobody move."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@frozen
class Player:
    """A person has the digest of a token, and of the browser that first used it."""

    name: str | None
    bot: str | None
    key: str | None
    browser: str | None = None


@frozen
class Cut:
    """The moves as they were before new rules cut the game short, and how many of them stand."""

    moves: tuple[str, ...]
    standing: int


@frozen
class Disclosure:
    """A way in which somebody may have learnt hidden cards. `player` is a link's owner."""

    means: Means
    player: int | None = None


@frozen
class Setup:
    """`version` counts every change, and `rewrites` those that were not a move.

    A game that was opened from a save has no `choice`, and keeps its own rules.
    """

    key: str
    players: tuple[Player, ...]
    choice: Choice | None
    pause: float
    version: int = 0
    rewrites: int = 0
    cut: Cut | None = None
    disclosures: tuple[Disclosure, ...] = ()

    def player(self, number: int) -> Player:
        """If a change of rules has added places, bots take them."""
        return self.players[number] if number < len(self.players) else Player(None, "search", None)

    def holder(self, token: str) -> Viewer:
        """The player whose token this is, or the referee for the creator's."""
        given = digest(token)
        for number, player in enumerate(self.players):
            if player.key and hmac.compare_digest(player.key, given):
                return number
        if hmac.compare_digest(self.key, given):
            return REFEREE
        raise error("no-token", "That token is not one of this game's.")

    def disclosing(self, disclosure: Disclosure) -> Setup:
        return evolve(self, disclosures=tuple(dict.fromkeys([*self.disclosures, disclosure])))

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def stored_setup(text: str) -> Setup:
    try:
        data = json.loads(text)
        players, choice = tuple(Player(**each) for each in data["players"]), data["choice"]
        choice = choice and Choice(choice["name"], tuple(choice["overlays"]), choice["options"])
        cut = data.get("cut") and Cut(tuple(data["cut"]["moves"]), data["cut"]["standing"])
        known = tuple(Disclosure(**each) for each in data.get("disclosures", ()))
        parts = {"players": players, "choice": choice, "cut": cut, "disclosures": known}
        return Setup(**{**data, **parts})
    except (ValueError, TypeError, KeyError):
        raise error("store", "The store's record of this game is damaged.") from None
