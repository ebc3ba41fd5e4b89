"""Runs one game: bots move, people are asked, and each is told what they may know."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from attrs import Factory, define
from rich.text import Text

from chimera_rules.cli.files import SaveFile
from chimera_rules.cli.output import Screen, plain
from chimera_rules.cli.terminal import chance, table
from chimera_rules.cli.terminal.keyboard import Leave, Question, Undo, pause
from chimera_rules.cli.terminal.narration import in_sight, narration
from chimera_rules.cli.terminal.paint import Lines, Painter
from chimera_rules.cli.terminal.scene import Data, Scene
from chimera_rules.diagnostics import RulesError
from chimera_rules.engine.actions.action import Action
from chimera_rules.engine.game import CHANCE, Game
from chimera_rules.engine.views.viewpoint import REFEREE, Viewer

_FORMALITIES = ("pass", "done")
# When nobody has been asked for this many moves, the story so far is told.
_LONGEST_SILENCE = 200
_SHORT_STORY = 4


class Bots(NamedTuple):
    player: Callable[[Game], Action]
    adviser: Callable[[Game], Action]


@define
class _Follower:
    """How far one viewer has followed the game."""

    viewer: Viewer
    mark: int = 0
    known: set[str] = Factory(set)
    read: set[str] = Factory(set)
    drawn: list[str] = Factory(list)
    # Events that have been fetched but not yet told.
    untold: list[Data] = Factory(list)


class Session:
    """Players from 0 up to `humans` are people. With none, every card is shown."""

    def __init__(
        self,
        game: Game,
        screen: Screen,
        *,
        humans: int,
        bots: Bots,
        trace: bool,
        file: SaveFile | None,
    ) -> None:
        self._file = file
        self._game = game
        self._screen = screen
        self._bots = bots
        self._trace = trace
        self._paint = Painter(game.rules, screen)
        self._people = [_Follower(player) for player in range(humans)]
        # Who may read the screen between one person's turn and another's.
        self._room = self._people[0] if humans == 1 else _Follower(None if humans else REFEREE)
        self._typist: _Follower | None = self._room if humans == 1 else None

    def run(self) -> None:
        advice = " Type 'help' at any prompt." if self._people else ""
        self._screen.print(Text.assemble(plain(f"{self._game.rules.title}.", "bold"), advice))
        if self._game.history:
            self._skip_the_past()
        try:
            self._play()
        except (Leave, KeyboardInterrupt) as reason:
            fate = f"Game saved in {self._file.path}." if self._file else "Game abandoned."
            self._screen.line(isinstance(reason, KeyboardInterrupt))
            self._screen.unwrapped(plain(fate))

    def _play(self) -> None:
        game, silence = self._game, 0
        if not self._people:
            self._report(draw=True)
        while (actor := game.actor) is not None:
            legal = game.legal_actions()
            if self._is_typed(game):
                try:
                    move, silence = self._ask(self._asked(actor)), 0
                except Undo:
                    game = self._game = self._undone()
                    self._skip_the_past()
                    self._save()
                    continue
            else:
                move = legal[0] if len(legal) == 1 else self._bots.player(game)
                if 0 <= actor < len(self._people):
                    # A pass that was made for a person would read as if they had chosen it.
                    self._fetch(self._people[actor])
                    self._people[actor].mark += 1
            silence += 1
            scores = game.scores
            self._apply(move)
            scored = not self._people and game.scores != scores
            if not game.is_over and (scored or silence % _LONGEST_SILENCE == 0):
                self._report(draw=scored)
        scene = self._report(draw=True)
        sheet = table.scores(scene, self._paint)
        self._screen.lines([Text(), *sheet, *self._paint.wrap(table.result(scene))])

    def _is_typed(self, game: Game) -> bool:
        """Whether a person has to make this decision."""
        actor, legal = game.actor, game.legal_actions()
        if actor is None or actor >= len(self._people):
            return False
        return len(legal) > 1 or not (actor == CHANCE or legal[0] in _FORMALITIES)

    def _asked(self, actor: int) -> _Follower:
        """People type the cards that they are dealt. Other chance is for whoever has the keys."""
        player = chance.recipient(self._game) if actor == CHANCE else actor
        if player is not None and player < len(self._people):
            return self._people[player]
        return self._typist or self._people[0]

    def _undone(self) -> Game:
        earlier = self._game.clone()
        for _ in self._game.history:
            earlier.undo()
            if self._is_typed(earlier):
                self._screen.print("The last move is taken back.")
                return earlier
        self._screen.print("There is no move to take back.")
        return self._game

    def _skip_the_past(self) -> None:
        for follower in (self._room, *self._people):
            follower.mark = self._game._events(None, sys.maxsize, trace=self._trace)[1]
            follower.drawn, follower.untold = [], []

    def _save(self) -> None:
        if self._file:
            self._file.write(self._game)

    def _apply(self, move: Action) -> None:
        seat = self._game.seat
        try:
            self._game.apply(move)
        except RulesError:
            scene = self._report(draw=False)
            name = "chance" if seat is None else scene.name(seat)
            self._screen.print(plain(f"The rules went wrong after {name} chose '{move}'.", "bold"))
            raise
        self._save()

    def _fetch(self, follower: _Follower) -> None:
        events, follower.mark = self._game._events(
            follower.viewer, follower.mark, trace=self._trace
        )
        follower.untold += [event.to_dict() for event in events]

    def _story(self, follower: _Follower) -> tuple[Scene, Lines]:
        scene = Scene(self._game.view(follower.viewer).to_dict())
        self._fetch(follower)
        data, follower.untold = follower.untold, []
        lines = narration(data, follower.known, scene, self._paint)
        # A card that the story names is worth reading again.
        said = " ".join(event["text"] for event in data if event["kind"] == "say")
        follower.read -= set(re.findall(r"\w+", said))
        follower.known = in_sight(scene)
        return scene, lines

    def _report(self, *, draw: bool) -> Scene:
        """Tells the whole room what has happened."""
        if len(self._people) > 1:
            self._room.mark = max(self._room.mark, min(each.mark for each in self._people))
            self._hide()
        scene, story = self._story(self._room)
        rows = self._screen.height
        drawn = table.fitted(scene, self._paint, self._room.read, rows) if draw else []
        self._screen.lines([Text(), *story, *drawn])
        if self._screen.quiet:
            raise Leave
        return scene

    def _hide(self) -> None:
        if self._typist:
            self._screen.wipe()
        self._typist = None

    def _ask(self, person: _Follower) -> Action:
        screen = self._screen
        scene, story = self._story(person)
        if person is not self._typist:
            self._hide()
            assert scene.viewer is not None
            pause(screen, f"Pass the keyboard to {scene.name(scene.viewer)}, and press Enter. ")
            self._typist, person.drawn = person, []
        question = Question(self._game, scene, self._paint, self._bots.adviser)
        asked = question.lines()
        drawn = self._redrawn(person, scene, len(story), screen.height - len(asked) - 1)
        screen.line()
        # On a small screen the story would scroll away before it could be read.
        cramped = _is_live(screen) and len(story + drawn + asked) >= screen.height
        if cramped and len(story) <= _SHORT_STORY:
            screen.lines([*drawn, Text(), *story] if story else drawn)
        else:
            screen.lines(story)
            if cramped and drawn:
                pause(screen, "Press Enter to see the table. ")
            screen.lines(drawn)
        screen.lines(asked)
        return question.answer(screen)

    def _redrawn(self, person: _Follower, scene: Scene, news: int, rows: int) -> Lines:
        """The table, unless it is unchanged, or it is tall and the person is in mid-move."""
        paint, legal = self._paint, self._game.legal_actions()
        words = [line.plain for line in table.table(scene, paint)]
        if person.drawn and self._game.actor == CHANCE:
            return []
        choosing = news <= 1 and all(move.name in ("choose", *_FORMALITIES) for move in legal)
        if words == person.drawn or (person.drawn and choosing and len(words) > rows):
            return []
        offered = {str(arg).partition("/")[0] for move in legal for arg in move.args}
        drawn = table.fitted(scene, paint, person.read - offered, rows)
        person.drawn = words
        person.read |= in_sight(scene)
        return drawn


def _is_live(screen: Screen) -> bool:
    return screen.is_terminal and sys.stdin is not None and sys.stdin.isatty()
