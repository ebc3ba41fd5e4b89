"""One game being played over HTTP. Use a table from one thread at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from attrs import asdict, evolve

from chimera_rules.diagnostics import Diagnostic, IllegalAction, RulesError, error
from chimera_rules.engine.game import Game, Ruleset
from chimera_rules.engine.origins import Start
from chimera_rules.engine.saves.format import describe
from chimera_rules.engine.views.viewpoint import REFEREE, Viewer
from chimera_rules.web.errors import for_players
from chimera_rules.web.offer import offer
from chimera_rules.web.setups import Cut, Disclosure, Means, Setup

Data = dict[str, Any]

# Rules that never end would otherwise keep bots playing until memory ran out.
MOST_MOVES = 50_000
_FAULT = "The rules went wrong, so the move was not made."
# The faults whose messages quote no value from the game.
_DISCREET = {"limit", "none", "order", "overflow", "zero"}


class Table:
    """`keep` is given each change before it counts, and may refuse it by raising."""

    def __init__(self, setup: Setup, game: Game, keep: Callable[[Setup, Game], None]) -> None:
        self.setup = setup
        self.game = game
        self._keep = keep
        # What is wrong with the rules in play, and with the files that they came from.
        self.faults: tuple[Diagnostic, ...] = ()
        self._file_errors: tuple[Diagnostic, ...] = ()
        self._notice: str | None = None

    def _commit(self, setup: Setup, game: Game) -> None:
        self._keep(setup, game)
        self.setup, self.game = setup, game

    def _advance(self, game: Game, cut: Cut | None, rewrite: Means | None = None) -> None:
        """Whoever rewrites a game can use that to look at its cards, so it is disclosed."""
        setup = evolve(self.setup, version=self.setup.version + 1, cut=cut)
        if rewrite:
            setup = evolve(setup, rewrites=setup.rewrites + 1).disclosing(Disclosure(rewrite))
        self._commit(setup, game)

    def disclose(self, means: Means, player: int | None = None) -> None:
        """Comes before anything hidden is given out, so that it cannot be given out untold."""
        if (disclosure := Disclosure(means, player)) not in self.setup.disclosures:
            self._commit(self.setup.disclosing(disclosure), self.game)

    def recognise(self, player: int, browser: str) -> None:
        """The creator has every token, so a second browser that uses one may be theirs."""
        players = list(self.setup.players)
        if players[player].browser is None:
            players[player] = evolve(players[player], browser=browser)
            self._commit(evolve(self.setup, players=tuple(players)), self.game)
        elif players[player].browser != browser:
            self.disclose("link", player)

    def disclose_faults(self) -> None:
        if any(fault.span and fault.code not in _DISCREET for fault in self.faults):
            self.disclose("fault")

    def fault(self, failure: RulesError) -> None:
        self.faults = failure.diagnostics
        self.setup = evolve(self.setup, version=self.setup.version + 1)

    @property
    def bot(self) -> str | None:
        """The bot whose move it is."""
        actor = self.game.actor
        return None if actor is None or self.faults else self.setup.player(actor).bot

    @property
    def problems(self) -> tuple[Diagnostic, ...]:
        return self._file_errors + self.faults

    def state(self, viewer: Viewer) -> Data:
        try:
            view, why = self.game.view(viewer).to_dict(), None
        except RulesError as failure:
            view, why = None, failure
            if not self.faults:
                self.fault(failure)
        game, setup, cut = self.game, self.setup, self.setup.cut
        why = why or (RulesError(*self.faults) if self.faults else None)
        players = map(setup.player, range(game.rules.players))
        return {
            "title": game.rules.title,
            "options": game.rules.options,
            "players": [{"name": player.name, "bot": player.bot} for player in players],
            "version": setup.version,
            "rewrites": setup.rewrites,
            "move": game._count(),
            "view": view,
            "faulted": bool(self.faults),
            "fault": why and str(for_players(why)),
            "notice": self._notice,
            "set_aside": len(cut.moves) - cut.standing if cut else 0,
            "disclosures": [asdict(each) for each in setup.disclosures],
            "problems": len(self.problems),
        }

    def offer(self, viewer: Viewer) -> Data:
        asked = not self.game.is_over and viewer in (self.game.actor, REFEREE)
        nothing: Data = {"prompt": None, "actions": [], "picked": [], "refusals": []}
        found = offer(self.game, viewer) if asked else nothing
        return {"move": self.game._count(), "version": self.setup.version, **found}

    def check_move(self, move: int, rewrites: int | None = None) -> None:
        if rewrites not in (None, self.setup.rewrites):
            raise error("stale-move", "An undo or a change of rules came before that move.")
        if move != (count := self.game._count()):
            raise error("stale-move", f"The game is at move {count}, not {move}.")

    def check_turn(self, viewer: Viewer) -> None:
        if viewer is REFEREE:
            raise error("not-allowed", "This needs the token of the player who is to move.")
        if viewer != self.game.actor:
            title = "The game is over." if self.game.is_over else "It is not your turn."
            raise error("not-your-turn", title)

    def play(self, viewer: Viewer, move: int, action: str, rewrites: int | None = None) -> None:
        self.check_move(move, rewrites)
        self.check_turn(viewer)
        self.apply(action, chosen=_is_a_choice(self.game))

    def apply(self, action: str, *, chosen: bool = False) -> None:
        """Only a move that a person has `chosen` drops those that were cut off."""
        game = self.game.clone()
        try:
            if game._count() >= MOST_MOVES:
                raise error("limit", f"This game has not ended after {MOST_MOVES:,} moves.")
            game.apply(action)
        except IllegalAction:
            raise
        except RulesError as failure:
            self.fault(failure)
            # The message itself might name a hidden card.
            raise error("rules-fault", _FAULT) from None
        # The log is written by replaying, which need not begin again.
        replays = self.game._replays
        self._advance(game, None if chosen else self.setup.cut)
        game._replays, self.faults = replays, ()
        if chosen:
            self._notice = None

    def undo(self, move: int) -> None:
        """Goes back to a person's last real choice, or by one move if only bots play."""
        self.check_move(move)
        game, people = self.game.clone(), any(player.key for player in self.setup.players)
        game.undo()
        while people and not (_is_a_choice(game) and self.setup.player(game.actor or 0).key):
            game.undo()
        cut = self.setup.cut
        self._advance(game, cut and Cut(cut.moves, min(cut.standing, game._count())), "undo")
        self.faults, self._notice = (), "A move has been taken back."

    def report(self, problems: tuple[Diagnostic, ...]) -> None:
        self._file_errors, self._notice = problems, None
        self.setup = evolve(self.setup, version=self.setup.version + 1)

    def reload(self, rules: Ruleset) -> None:
        """Plays the same deal and moves under other rules, for as long as they are legal."""
        if describe(rules._build) == describe(self.game.rules._build):
            return self.report(())
        origin, cut, was = self.game._origin, self.setup.cut, self.game._count()
        assert isinstance(origin, Start)
        moves = cut.moves if cut else tuple(map(str, self.game.history))
        game, faults = rules.new_game(origin.seed), tuple[Diagnostic, ...]()
        for move in moves:
            try:
                game.apply(move)
            except RulesError as failure:
                faults = () if isinstance(failure, IllegalAction) else failure.diagnostics
                break
        kept = game._count()
        self._advance(game, Cut(moves, kept) if kept < len(moves) else None, "rules")
        if kept < len(moves):
            goes = "goes back to" if kept < was else "goes on from"
            outcome = f"The game {goes} move {kept} of {len(moves)}."
        elif cut:
            outcome = "The moves that were set aside are back, in place of any made since."
        else:
            outcome = "Every move still stands."
        self._notice = f"The rules have changed. {outcome}"
        self._file_errors, self.faults = (), faults
        return None


def _is_a_choice(game: Game) -> bool:
    """If it is not, the page answers without asking the player."""
    legal = game.legal_actions()
    return len(legal) > 1 or legal[0] not in ("pass", "done")
