"""Plays one numbered game between bots. Its outcome depends on the seed and the number alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from hashlib import shake_128

from attrs import frozen

from chimera_rules.analysis.bots import Bot, named_bot
from chimera_rules.diagnostics import IllegalAction, RulesError, error
from chimera_rules.engine import inspect
from chimera_rules.engine.game import Ruleset

_LONGEST_GAME = 200_000


@frozen
class Outcome:
    """One finished game. `lines` has each score line's points, for each seat that scores it."""

    number: int
    seed: int
    bots: tuple[str, ...]
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    moves: int
    branching: float
    lines: dict[str, tuple[int, ...]]


@frozen
class Fault:
    """Making `move` in the restored `save` repeats it. A game that cannot start has neither."""

    number: int
    seed: int
    message: str
    move: str | None
    save: str | None


def _derived(*parts: object) -> int:
    # Six bytes, so that a spreadsheet or a JSON reader does not round it.
    return int.from_bytes(shake_128(repr(parts).encode()).digest(6))


@frozen
class Match:
    """Rules, with a bot and its name for each player."""

    rules: Ruleset
    bots: tuple[str | Bot, ...]
    names: tuple[str, ...]
    seed: int
    rotate: bool

    @classmethod
    def of(cls, rules: Ruleset, bots: Sequence[str | Bot], seed: int, rotate: bool) -> Match:
        if not isinstance(rules, Ruleset):
            raise error("bad-argument", "Rules are given as a Ruleset, such as `load` returns.")
        if not isinstance(bots, list | tuple) or not 1 <= len(bots) <= rules.players:
            title = f"Give a list of bots, at least 1 and at most {rules.players} for this game."
            raise error("bad-argument", title)
        seated = (*bots, *[bots[-1]] * (rules.players - len(bots)))
        return cls(rules, seated, _names(seated), seed, rotate)

    def play(self, number: int) -> Outcome | Fault:
        seed, count = _derived(self.seed, number), len(self.bots)
        order = [(player - number * self.rotate) % count for player in range(count)]
        names = tuple(self.names[place] for place in order)
        bots = [self._bot(place, number) for place in order]
        try:
            game = self.rules.new_game(seed)
        except RulesError as fault:
            return Fault(number, seed, str(fault), None, None)
        moves = choices = 0
        while (actor := game.actor) is not None:
            if moves == _LONGEST_GAME:
                message = f"The game has not ended after {moves:,} moves."
                return Fault(number, seed, message, None, game.save())
            moves, choices = moves + 1, choices + len(game.legal_actions())
            move = bots[actor](game)
            try:
                game.apply(move)
            except IllegalAction as refusal:
                title = f"The bot '{names[actor]}' chose an illegal move, {str(move)[:80]!r}."
                raise error("bad-bot", title, None, str(refusal)) from None
            except RulesError as fault:
                return Fault(number, seed, str(fault), str(move), game.save())
        try:
            winners = game.winners
        except RulesError as fault:
            return Fault(number, seed, str(fault), None, game.save())
        branching = choices / (moves or 1)
        lines = inspect.score_lines(game)
        return Outcome(number, seed, names, game.scores, winners, moves, branching, lines)

    def _bot(self, place: int, number: int) -> Bot:
        bot = self.bots[place]
        if isinstance(bot, str):
            return named_bot(bot, _derived(self.seed, number, place))
        return lambda game: bot(game.clone())


def _names(bots: Sequence[str | Bot]) -> tuple[str, ...]:
    """Different callables get different names."""
    names: dict[int, str] = {}
    uses: Counter[str] = Counter(bot for bot in bots if isinstance(bot, str))
    for bot in bots:
        if isinstance(bot, str):
            named_bot(bot)
            names[id(bot)] = bot
        elif not callable(bot):
            raise error("bad-argument", "A bot is a name, or a function from a game to a move.")
        elif id(bot) not in names:
            name = getattr(bot, "__name__", type(bot).__name__)
            uses[name] += 1
            names[id(bot)] = name if uses[name] == 1 else f"{name} {uses[name]}"
    return tuple(names[id(bot)] for bot in bots)
