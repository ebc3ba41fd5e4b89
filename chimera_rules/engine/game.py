"""One game in progress."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Final

from chimera_rules.compiler import program as p
from chimera_rules.compiler.program import ACTOR, FRAME, LEGAL, OVER, SEAT
from chimera_rules.diagnostics import IllegalAction, error
from chimera_rules.engine import view
from chimera_rules.engine.action import Action
from chimera_rules.engine.build import LOGGED, TRACED, Levels
from chimera_rules.engine.bundle import save_text
from chimera_rules.engine.events import Event, events
from chimera_rules.engine.machine import Machine
from chimera_rules.engine.origins import Origin, Start, Supposed
from chimera_rules.engine.past import Checkpoint, Witness, moves_since, sealed
from chimera_rules.engine.recorder import Recorder
from chimera_rules.engine.refusal import interpret
from chimera_rules.engine.resampling.knowledge import Knowledge
from chimera_rules.engine.resampling.sampler import Sampler
from chimera_rules.engine.runtime.chance import new_seed, seed_key
from chimera_rules.engine.runtime.faults import GameOver
from chimera_rules.engine.sight import REFEREE, Eyes, Viewer
from chimera_rules.engine.state import State
from chimera_rules.engine.tracer import Tracer
from chimera_rules.engine.view import View

if TYPE_CHECKING:
    from chimera_rules.engine.ruleset import Ruleset

CHANCE: Final = p.CHANCE
# Cloning leaves a checkpoint after this many moves, and replaying leaves some. Playing leaves none.
_CHECKPOINT_EVERY = 64


class Game:
    """Made by `Ruleset.new_game`. Use one game from one thread at a time."""

    __slots__ = (
        "_checkpoint",
        "_machine",
        "_origin",
        "_points",
        "_recent",
        "_rules",
        "_state",
        "_witnesses",
        "is_over",
    )

    def __init__(self, rules: Ruleset, machine: Machine, origin: Origin, state: State) -> None:
        self._rules = rules
        self._machine = machine
        self._points = machine.points
        self._origin = origin
        self._state = state
        # An attribute, as a property would be a twentieth of the cost of a move.
        self.is_over: bool = state[OVER]
        self._checkpoint: Checkpoint | None = None
        self._recent: list[Action] = []
        self._witnesses: dict[Hashable, Witness] = {}

    @property
    def rules(self) -> Ruleset:
        return self._rules

    @property
    def actor(self) -> int | None:
        """The player who decides now: CHANCE under manual chance, None when the game is over."""
        return self._state[ACTOR]  # type: ignore[no-any-return]

    @property
    def seat(self) -> int | None:
        """The seat being decided for."""
        return self._state[SEAT]  # type: ignore[no-any-return]

    @property
    def prompt(self) -> str | None:
        """What the actor is being asked."""
        return view.prompt(self._state, self._machine)

    @property
    def history(self) -> tuple[Action, ...]:
        """Every move so far, in full: it is as secret as the referee's view."""
        return tuple(moves_since(0, self._checkpoint, self._recent))

    @property
    def scores(self) -> tuple[int, ...]:
        """What has been tallied so far. Partners each show their side's total."""
        return self._machine.runtime.scores(self._state)

    @property
    def winners(self) -> tuple[int, ...]:
        """Empty until the game is over."""
        return view.winners(self._state, self._machine)

    def legal_actions(self) -> Sequence[Action]:
        return self._state[LEGAL]  # type: ignore[no-any-return]

    def apply(self, action: Action | str) -> None:
        """Makes a move. If it raises, the game is as it was."""
        state = self._state
        legal = state[LEGAL]
        try:
            move = legal[legal.index(action)]
        except ValueError:
            move = self._interpret(action)
        # This is Machine.advance, written out because a call would cost a tenth of a move.
        frame = state[FRAME]
        try:
            frame = self._points[frame[0]](state, frame, move)
            while frame:
                frame = self._points[frame[0]](state, frame, None)
                self.is_over = state[OVER]
        except GameOver as stop:
            self._machine.stopped(state, stop)
            self.is_over = True
        except BaseException as stop:
            self._replay(self._checkpoint, self._recent)
            if isinstance(stop, RecursionError):
                self._machine.stopped(state, stop)
            raise
        self._recent.append(move)

    def why_not(self, action: Action | str) -> str | None:
        """Why the move would be refused, or None if it is legal."""
        try:
            self._interpret(action)
        except IllegalAction as refusal:
            return str(refusal)
        return None

    def view(self, player: Viewer) -> View:
        """The table as a player sees it, or a spectator (None), or the REFEREE."""
        return View(self._state, self._machine, player)

    def log(self, player: Viewer) -> list[Event]:
        """The events that the player saw, in order."""
        return self._origin.log(player) + self._events(player, 0)[0]

    def clone(self) -> Game:
        if len(self._recent) >= _CHECKPOINT_EVERY:
            self._checkpoint, self._recent = sealed(self._checkpoint, self._recent, self._state), []
        copy = Game(self._rules, self._machine, self._origin, self._state.copy())
        copy._checkpoint, copy._recent = self._checkpoint, self._recent.copy()
        return copy

    def undo(self) -> None:
        """Takes back the last move, and whatever chance followed it."""
        checkpoint, moves = self._checkpoint, self._recent
        if not moves:
            if checkpoint is None:
                raise error("nothing-to-undo", "There is no move to undo.")
            moves, checkpoint = list(checkpoint.moves), checkpoint.before
        self._replay(checkpoint, moves[:-1])
        count = self._count()
        self._witnesses = {
            key: found for key, found in self._witnesses.items() if found.count <= count
        }

    def resample(self, player: int | None, seed: int | None = None) -> Game:
        """A game that the player cannot tell from this one, with all that is hidden drawn again.

        It has no true past: it cannot be saved, or undone beyond this point.
        """
        return self._resampler(player)(new_seed() if seed is None else seed)

    def save(self) -> str:
        """JSON text for `restore`. It is as secret as the referee's view."""
        origin = self._origin
        if not isinstance(origin, Start):
            raise error("not-savable", "A resampled game has no true past, so it cannot be saved.")
        return save_text(self._rules._build, origin, self.history)

    def __copy__(self) -> Game:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Game:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._rules, self._origin.portable(), [str(m) for m in self.history])

    def __repr__(self) -> str:
        stage = "over" if self.is_over else f"actor {self.actor}"
        return f"<Game {self._rules.name}: {self._count()} moves, {stage}>"

    def _count(self) -> int:
        return len(self._recent) + (self._checkpoint.count if self._checkpoint else 0)

    def _replay(self, checkpoint: Checkpoint | None, moves: Sequence[Action]) -> None:
        machine, recent = self._machine, list[Action]()
        state = checkpoint.state.copy() if checkpoint else self._origin.state(machine)
        for left, move in zip(range(len(moves), 0, -1), moves, strict=True):
            # Checkpoints thin out with their distance from the end, so that they stay few.
            if recent and left >= _CHECKPOINT_EVERY // 2 and left.bit_count() == 1:
                checkpoint, recent = sealed(checkpoint, recent, state), []
            machine.advance(state, move)
            recent.append(move)
        self._checkpoint, self._recent = checkpoint, recent
        self._state, self.is_over = state, state[OVER]

    def _observed(self, levels: Levels) -> Machine:
        return self._rules._build.machine(manual=self._origin.manual, levels=levels)

    def _interpret(self, action: object) -> Action:
        return interpret(action, self._state, self._machine, lambda: self._observed(TRACED))

    def _follow(
        self, key: Hashable, levels: Levels, recorder: Callable[[Machine], Recorder]
    ) -> Witness:
        """A replay that has caught up with this game."""
        witness = self._witnesses.pop(key, None)
        if witness is None:
            machine = self._observed(levels)
            witness = Witness(self._origin, machine, recorder(machine))
        for move in moves_since(witness.count, self._checkpoint, self._recent):
            witness.follow(move)
        self._witnesses[key] = witness
        return witness

    def _witness(self, levels: Levels = LOGGED) -> Witness:
        kind = Tracer if levels == TRACED else Recorder
        return self._follow(levels, levels, lambda machine: kind(machine.runtime))

    def _knowledge(self, eyes: Eyes) -> Knowledge:
        count, earlier = self._count(), self._witnesses.get(eyes.viewer)
        if earlier and isinstance(earlier.recorder, Knowledge):
            earlier.recorder.renew(count - earlier.count)
        found = self._follow(eyes.viewer, LOGGED, lambda m: Knowledge(m, eyes, count)).recorder
        assert isinstance(found, Knowledge)
        return found

    def _resampler(self, player: int | None, *, checked: bool = True) -> Callable[[int], Game]:
        """Makes resamples of the present position from seeds.

        Unless `checked`, a sample may differ where the rules let hidden cards show through.
        """
        if player is REFEREE:  # type: ignore[comparison-overlap]
            raise error("bad-argument", "Nothing is hidden from the referee; use clone instead.")
        machine, eyes = self._machine, Eyes(player, self._machine.program)
        knowledge, frozen = self._knowledge(eyes), self.clone()
        sampler = Sampler(self._observed(LOGGED), self._state.copy(), knowledge.belief(), eyes)
        log = self._origin.extended(knowledge.records, eyes, machine.runtime)

        @cache
        def public() -> Sequence[int]:
            return frozen._knowledge(Eyes(None, machine.program)).belief().slots

        def resample(seed: int) -> Game:
            state, belief = sampler.sample(seed_key(seed), checked=checked)
            origin = Supposed(self._origin.manual, state, log, belief, public)
            return Game(self._rules, machine, origin, state.copy())

        return resample

    def _events(
        self, player: Viewer, since: int, *, trace: bool = False
    ) -> tuple[list[Event], int]:
        """The events after a mark, and the next mark. A trace shows anyone what fired."""
        program, runtime = self._machine.program, self._machine.runtime
        eyes, referee = Eyes(player, program), Eyes(REFEREE, program)
        records = self._witness(TRACED if trace else LOGGED).recorder.records
        found = [
            event
            for record in records[since:]
            for event in events([record], referee if record.kind == "trace" else eyes, runtime)
        ]
        return found, len(records)


def _unpickled(rules: Ruleset, origin: tuple[Any, ...], moves: list[str]) -> Game:
    kind, manual, *rest = origin
    if kind == "start":
        game = rules.new_game(rest[0], manual_chance=manual, given=rest[1])
    else:
        machine = rules._build.machine(manual=manual)
        supposed = Supposed.from_portable(manual, *rest)
        game = Game(rules, machine, supposed, supposed.state(machine))
    for move in moves:
        game.apply(move)
    return game
