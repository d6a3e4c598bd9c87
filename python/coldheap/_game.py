"""Questions about any heap of a game, in any way of play."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeVar

from . import _engine
from ._arguments import GameLike, PathLike, game_of, natural
from ._conditions import Conditions
from ._errors import InputError
from ._resources import Resources

_Question = TypeVar("_Question")
_Answer = TypeVar("_Answer")


class Game(Conditions):
    """A game whose heaps are solved as they are asked about, in the way that `coldheap query` chooses.

    That is from a proved period, from the game's store in the current folder, or in memory. `play` is
    "normal", "misere", "sink" or "seed:BITS". `coldheap.run` describes the other keywords.

    >>> game = Game("1,3,4", play="misere")
    >>> game.is_cold(10**18), game.term(3), game.count(100)
    (True, 8, 29)
    """

    name: str
    """Such as "fibonacci" or "2,5,7"."""
    play: str
    """The way of play."""

    def __init__(
        self,
        game: GameLike,
        play: str = "normal",
        *,
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
        progress: bool | None = None,
    ) -> None:
        self._moves = game_of(game, 0)
        self._solver = _engine.Solver(self._moves, play, reads_default_store=True)
        self._resources = Resources(threads, memory, progress)
        self.name, self.play = self._moves.name, play

    def __repr__(self) -> str:
        return f"Game({self.name!r}, play={self.play!r})"

    def is_cold(self, x: SupportsIndex) -> bool:
        """Whether the player to move loses heap x."""
        return self._ask(self._solver.is_cold, self._heap(x))

    def count(self, x: SupportsIndex) -> int:
        """The number of cold heaps from 1 to x."""
        return self._ask(self._solver.count, self._heap(x))

    def value(self, x: SupportsIndex) -> int:
        """The nim-value of heap x.

        >>> Game("all-but:2,3").value(10**18)
        500000000000000000
        """
        return self._ask(self._solver.value, self._heap(x))

    def term(self, n: SupportsIndex) -> int:
        """The n-th cold heap from 1 up. Term 0 is heap 0, if that is cold."""
        return self._heap(self._ask(self._solver.term, natural(n, "the number of a term")))

    def move(self, *heaps: SupportsIndex) -> dict[str, int] | None:
        """A winning move in the sum of the heaps, or None if there is none.

        >>> Game("fibonacci").move(8, 3)
        {'place': 0, 'heap': 8, 'move': 1, 'leaves': 7}
        """
        sizes = list(map(self._heap, heaps))
        found: dict[str, int] | None = json.loads(self._ask(self._solver.winning_move, sizes))
        return found

    def check(
        self,
        claim: str,
        expression: PathLike,
        *,
        lo: SupportsIndex | None = None,
        hi: SupportsIndex | None = None,
        sequence: str | None = None,
        value: SupportsIndex | None = None,
        strict: bool = False,
    ) -> dict[str, Any]:
        """Checks a "claim" or a "bfile" as `Store.check` does, and solves as far as that takes.

        >>> finding = Game("fibonacci").check("claim", "g(h) = 4 => g(h+1) = 5", hi=10**12)
        >>> finding["counterexample"]
        {'heap': 399, 'values': {'g(h)': 4, 'g(h+1)': 0}}
        """
        if claim == "claim":
            return self._check_claim(str(expression), lo, hi)
        if claim == "bfile":
            return self._check_bfile(expression, sequence, value, strict)
        raise InputError(f"a Game checks 'claim' and 'bfile'; for {claim!r} make a store with run")

    def _heap(self, x: SupportsIndex, stacklevel: int = 3) -> int:
        """The heap x. What a user should know of the results up to it becomes a warning."""
        heap = natural(x, "a heap")
        for warning in self._moves.warnings(heap):
            warnings.warn(warning, stacklevel=stacklevel)
        return heap

    def _ask(
        self, answer: Callable[[_Question, _engine.Settings], _Answer], question: _Question
    ) -> _Answer:
        with self._resources.settings() as settings:
            return answer(question, settings)


def solver_of(game: Game | GameLike, last_heap: int) -> _engine.Solver:
    """For the heaps up to `last_heap`. Only a `Game` reads a store."""
    if isinstance(game, Game):
        game._heap(last_heap, stacklevel=4)
        return game._solver
    parsed = game_of(game, last_heap, stacklevel=4)
    return _engine.Solver(parsed, "normal", reads_default_store=False)
