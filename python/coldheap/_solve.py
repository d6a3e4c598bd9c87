"""The functions that solve a game.

Each takes `threads` (by default, all cores), `memory` (bytes; by default, half of those free) and
`progress` (by default, shown in a terminal or a notebook). Ctrl-C stops it, if it was called from the
main thread: Python gives signals to no other.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._arguments import GameLike, PathLike, folder_of, game_of, natural, natural_or_none
from ._errors import LimitError
from ._game import Game, solver_of
from ._resources import Resources
from ._store import Store


def cold(
    game: Game | GameLike,
    bound: SupportsIndex,
    *,
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> NDArray[np.uint64]:
    """The cold heaps from 0 to `bound`, ascending. The keywords are those of `run`.

    >>> cold("squares", 20)
    array([ 0,  2,  5,  7, 10, 12, 15, 17, 20], dtype=uint64)
    """
    last = natural(bound, "the bound")
    with Resources(threads, memory, progress).settings() as settings:
        return solver_of(game, last).cold(last, settings)


def nim(
    game: Game | GameLike,
    bound: SupportsIndex,
    *,
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> NDArray[np.uint32]:
    """The nim-values of the heaps from 0 to `bound`. The keywords are those of `run`.

    >>> nim([2, 5, 7], 10)
    array([0, 0, 1, 1, 0, 2, 1, 3, 2, 2, 0], dtype=uint32)
    """
    last = natural(bound, "the bound")
    with Resources(threads, memory, progress).settings() as settings:
        return solver_of(game, last).nim(last, settings)


def run(
    game: GameLike,
    bound: SupportsIndex,
    store: PathLike | None = None,
    nim: bool = False,
    *,
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> Store:
    """Solves the heaps up to `bound`, with their nim-values if `nim` is true.

    The results go into the folder `store`, or without one stay in memory. A store that is there
    already is resumed or extended. Ctrl-C saves a checkpoint, from which the same call goes on.

    `threads` defaults to all cores, and `memory`, in bytes, to half of those free. `progress`
    defaults to a bar in a terminal or a notebook. The store's own methods use the same three.

    >>> run("fibonacci", 10**5, store="fib.coldheap").bound
    100000
    >>> run("fibonacci", 10**6, store="fib.coldheap", nim=True).value(144)
    6
    """
    last, folder = natural(bound, "the bound"), None if store is None else folder_of(store)
    resources = Resources(threads, memory, progress)
    with resources.settings() as settings:
        solved = _engine.run(game_of(game, last), last, bool(nim), folder, settings)
    return Store._of(solved, folder, resources)


def repair(
    store: PathLike,
    game: GameLike | None = None,
    *,
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> dict[str, Any]:
    """Mends the store in that folder, and solves again only what is lost or wrong. Open it again after.

    The `game` is needed only if the store has lost its list of moves.

    >>> _ = run("fibonacci", 10**5, store="fib.coldheap")
    >>> repair("fib.coldheap")["repaired"]
    False
    """
    moves = None if game is None else game_of(game, 0)
    with Resources(threads, memory, progress).settings() as settings:
        result: dict[str, Any] = json.loads(_engine.repair(folder_of(store), moves, settings))
    return result


@dataclass(frozen=True)
class Period:
    """From heap `preperiod` on, the values repeat every `period` heaps. Both are the least such."""

    preperiod: int
    period: int
    saltus: int
    """What a nim-value gains in each period. It is 0 but in an all-but game."""


def period(
    game: GameLike,
    nim: bool = False,
    *,
    play: str = "normal",
    limit: SupportsIndex | None = None,
    progress: bool | None = None,
) -> Period:
    """The proved period of the outcomes, or of the nim-values if `nim` is true.

    If none is proved within `limit` heaps, by default 10**9, LimitError is raised. A game with infinitely
    many moves may have none.

    >>> period([2, 5, 7])
    Period(preperiod=0, period=22, saltus=0)
    >>> period("lucas").period
    5
    """
    parsed = game_of(game, 2**64 - 1)
    with Resources(None, None, progress).settings() as settings:
        found = json.loads(
            _engine.period(parsed, bool(nim), play, natural_or_none(limit, "limit"), settings)
        )
    if found["period"] is None:
        facts = {"cause": "past_limit", "limit": found["limit"]}
        if found["window"] == 0:
            raise LimitError(
                f"no period of {parsed.name} can be proved, and it may have none", facts
            )
        raise LimitError(f"no period shows within {found['limit']} heaps; raise the limit", facts)
    return Period(found["preperiod"], found["period"], found["saltus"])
