"""Asks a person for a move."""

from __future__ import annotations

import sys

from rich.text import Text

from chimera_rules.analysis import SearchBot, training_advice
from chimera_rules.cli.output import Screen, plain
from chimera_rules.cli.terminal import board
from chimera_rules.cli.terminal.menu import MenuPainter
from chimera_rules.cli.terminal.paint import Lines, Painter
from chimera_rules.diagnostics import IllegalAction
from chimera_rules.engine import inspect
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.syntax.text import compose
from chimera_rules.table import chance
from chimera_rules.table.menu import Menu
from chimera_rules.table.reading import MoveReader, Reply
from chimera_rules.table.view import TableView

_LONGEST_LINE = 10_000
_COMMANDS = {
    "moves": "List every legal move.",
    "table": "Draw the table again.",
    "look NAME": "Show a card, or all of a zone. With no name, show everything.",
    "scores": "Itemise the scores so far.",
    "hint": "See the bot's best moves, knowing only what you know.",
    "undo": "Take back the last move that was typed, and all that followed it.",
    "quit": "Leave the game.",
}


class Leave(Exception):
    """The person has quit, or there is nobody left to read from or write to."""


class Undo(Exception):
    """The person wants the last move back."""


def read_line(screen: Screen, prompt: str) -> str:
    screen.print(plain(prompt, "bold"), end="", soft_wrap=True)
    line = "" if screen.quiet or sys.stdin is None else sys.stdin.readline(_LONGEST_LINE)
    if not line.endswith("\n") or not sys.stdin.isatty():
        # The terminal has not echoed a whole line.
        screen.unwrapped(plain(line.strip()))
    if not line:
        raise Leave
    return compose(line.strip())


def pause(screen: Screen, prompt: str) -> str:
    """Waits for a line, at which the person may also quit."""
    if (typed := read_line(screen, prompt)).casefold() in ("quit", "exit"):
        raise Leave
    return typed


def out_of_turn(game: Game, typed: str, people: int) -> Action | Reply:
    """A move for the seat whose number comes first, or else for the first person."""
    seat, _ = inspect.by_seat(typed)
    player = 0 if seat is None else inspect.decider(game, seat)
    if player is None or player >= people:
        return Reply("No person at this keyboard plays that seat.")
    try:
        return inspect.move_meant(game, typed, player)
    except IllegalAction as refusal:
        return Reply(str(refusal), (), refusal.diagnostics[0].hint)


def interruption(screen: Screen, game: Game, people: int, name: str) -> Action | None:
    """Lets people speak before a bot moves."""
    while typed := pause(screen, f"Press Enter for {name}'s move, or move out of turn. "):
        found = out_of_turn(game, typed, people)
        if isinstance(found, Action):
            return found
        screen.print(plain(" ".join(filter(None, (found.sentence, found.advice)))))
    return None


class Question:
    """One decision, put to the player whose view it is."""

    def __init__(
        self,
        game: Game,
        table: TableView,
        paint: Painter,
        adviser: SearchBot,
        people: int,
    ) -> None:
        self._people = people
        self._interruptible = bool(inspect.program(game).any_time)
        self._adviser = adviser
        self._game = game
        self._table = table
        self._paint = paint
        self._menu = Menu(game, table)
        self._list = MenuPainter(self._menu, paint)
        self._reader = MoveReader(game, self._menu)

    def lines(self) -> Lines:
        table, game = self._table, self._game
        if game.actor == CHANCE:
            # A list of the cards left in a pile would tell which have been dealt to others.
            menu = [] if inspect.pile_asked_for(game) else self._list.overview()
            return (
                self._paint.wrap(self._paint(chance.question(game, table.seating.names), "bold"))
                + menu
            )
        seat, prompt = table.view["seat"], table.view["prompt"] or ""
        if seat is not None and seat != table.me:
            prompt = f"For {table.name(seat)}: {prompt}"
        if inspect.asks_for_words(game):
            return self._paint.wrap(
                self._paint(prompt, "bold") + plain(" Type it, or pass.", "dim")
            )
        return self._paint.wrap(self._paint(prompt, "bold")) + self._list.overview()

    def answer(self, screen: Screen) -> Action:
        while True:
            typed = read_line(screen, "> ")
            shown = self._command(typed)
            if shown is None:
                by_another = inspect.by_seat(typed)[0] is not None and self._interruptible
                found = (
                    out_of_turn(self._game, typed, self._people)
                    if by_another
                    else self._reader.read(typed)
                )
                if isinstance(found, Action):
                    return found
                shown = self._reply(found)
            screen.lines(shown)

    def _reply(self, reply: Reply) -> Lines:
        paint = self._paint
        lines = paint.wrap(paint(reply.sentence, "" if reply.entries else "dark_goldenrod"))
        lines += self._list.listed(reply.entries)
        return lines + (paint.wrap(paint(reply.advice, "dim")) if reply.advice else [])

    def _command(self, typed: str) -> Lines | None:
        """What a command shows. None if the text is no command, or if it starts a legal move."""
        table, paint, menu = self._table, self._paint, self._menu
        word, _, rest = typed.casefold().partition(" ")
        moves = (entry.move for entry in menu.entries if entry.move.args or not rest)
        if any(word == move.name.casefold() for move in moves):
            return None
        match word, rest.strip():
            case "quit" | "exit", "":
                raise Leave
            case "hint", "":
                return self._hint()
            case "undo", "":
                raise Undo
            case "help" | "?", "":
                return self._help()
            case "", "":
                return self.lines()
            case "moves", "":
                return self._list.listed(menu.entries)
            case "table" | "look", "":
                return board.draw(table, paint) + self.lines()
            case "scores" | "score", "":
                return board.scores(table, paint) or [Text("This game keeps no score.")]
            case "look", name:
                return board.looked_at(name, table, paint) or [
                    Text("You see nothing of that name.")
                ]
        return None

    def _hint(self) -> Lines:
        if self._game.actor == CHANCE:
            return [Text("This is for the cards or the dice to decide.")]
        paint, entries = self._paint, {entry.move: entry for entry in self._menu.entries}
        advice = self._adviser.advice(self._game)
        worths = ["" if worth is None else f"{round(worth, 1) + 0:+.1f}" for _, worth in advice]
        rivals = " on your rivals" * (self._game.rules.players > 1)
        measure = f", with the points that each should gain{rivals}" * any(worths)
        lines = paint.wrap(paint(f"The bot's choice, best first{measure}:"))
        lines += self._list.ranked([entries[move] for move, _ in advice], worths)
        training = training_advice(self._game.rules)
        return lines + (paint.wrap(plain(training, "dim")) if training else [])

    def _help(self) -> Lines:
        paint, example = self._paint, self._menu.entries[-1].move
        advice = (
            f"Type a number from the menu, with any '#', or a move such as '{example.lower()}'. "
            "You may leave out its first word, or type part of it to list the moves that fit."
        )
        if self._interruptible:
            advice += (
                " To move out of turn, another person types their seat's number and a colon first."
                " With --pause you are given the chance before each move of a bot."
            )
        lines = paint.wrap(plain(advice))
        for command, meaning in _COMMANDS.items():
            lines += paint.wrap(Text(meaning), plain(f"  {command:11}", "cyan"))
        return lines
