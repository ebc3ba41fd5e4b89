"""The inner loop of a search: resamples of one position, and playouts of its moves on them."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

from chimera_rules.backends.jobs import Allowance, Question, Redeal, Sums
from chimera_rules.backends.native.description import pointer
from chimera_rules.backends.native.library import Library, address
from chimera_rules.backends.native.words import Unsupported, Words, move_record, portable, record
from chimera_rules.backends.plans import Learnt
from chimera_rules.backends.python.state import State


class Search:
    """`resample` makes in Python each deal that cannot be made natively, or gives None."""

    def __init__(
        self,
        library: Library,
        handles: tuple[int, int, int | None],
        words: Words,
        question: Question,
        redeal: Redeal | None,
        resample: Callable[[int], State | None],
    ) -> None:
        self._library, self._handles, self._words, self._resample = (
            library,
            handles,
            words,
            resample,
        )
        guide = question.guide
        prices = question.weight, question.prize, question.toll, guide.faith if guide else 0
        self._prices = array("d", prices)
        clues = guide.clues if guide and redeal else ()
        self._question = words.value(
            record(
                "Question",
                redeal=redeal and _redeal(redeal),
                moves=[move and move_record(move) for move in question.moves],
                player=question.player,
                sides=question.sides,
                together=question.together,
                least_moves=question.least_moves,
                has_trees=question.has_trees,
                trail=guide and guide.trail,
                clues=[clue._replace(state=portable(clue.state)) for clue in clues],
                tries=guide and guide.tries,
            )
        )
        library.load(handles[0], words)

    def compare(self, tried: Sequence[int], seeds: Sequence[int], left: Allowance) -> list[Sums]:
        """As `Playouts.compare`. It raises Unsupported if Python must do the whole search."""
        moves, deals = array("q", tried), array("Q", seeds)
        sums, game, done = array("d", [0] * 3 * len(tried)), self._handles[0], 0

        def run(count: int, given: int) -> int:
            sizes = {"count": len(moves), "deals": count}
            budget = {"playouts": left.playouts, "effort": left.effort}
            fields = record("Batch", question=self._question, given=given, **sizes, **budget)
            batch = array("q", fields)
            lists = address(batch), address(moves), address(deals, done)
            played: int = self._library.code.compare_moves(
                *self._handles, *lists, address(self._prices), address(sums)
            )
            if played < 0:
                raise Unsupported("Only Python can play this position out.")
            left.playouts, left.effort = batch[-2:]
            return played

        while (done := done + run(len(deals) - done, 0)) < len(deals):
            if (state := self._resample(deals[done])) is None:
                left.playouts = max(0, left.playouts - len(moves))
            else:
                given = (words := self._words.after()).value(portable(state))
                self._library.load(game, words)
                run(1, given)
                self._library.load(game, self._words.after())
            done += 1
        return [*map(Sums, sums[::3], sums[1::3], sums[2::3])]


@lru_cache(maxsize=16)
def _planned(library: Library, learnt: Learnt) -> tuple[Words, int]:
    words = library.constants.after()
    return words, words.value(learnt.plan)


@contextmanager
def searching(
    library: Library,
    question: Question,
    redeal: Redeal | None,
    resample: Callable[[int], State | None],
) -> Iterator[Search]:
    with ExitStack() as stack:
        game, words, mind = stack.enter_context(library.game()), library.constants, None
        if not (tree := library.code.open_tree()):
            raise Unsupported("There is no room for a tree.")
        stack.callback(library.code.close_tree, tree)
        if question.guide:
            words, plan = _planned(library, question.guide.learnt)
            library.load(game, words)
            mind = stack.enter_context(library.mind(game, plan, question.guide.learnt.rows))
        yield Search(library, (game, tree, mind), words.after(), question, redeal, resample)


def _redeal(redeal: Redeal) -> tuple[Any, ...]:
    return record(
        "Redeal",
        state=portable(redeal.state),
        hidden=redeal.hidden,
        holders=redeal.holders,
        dealers=[record("Dealer", masks=a, order=b, open=c) for a, b, c in redeal.dealers],
        bags=[
            record("Bag", start=at.start, stop=at.stop, same=same, others=others, differ=differ)
            for at, same, others, differ in redeal.bags
        ],
        pointers=[pointer(*each) for each in redeal.pointers],
    )
