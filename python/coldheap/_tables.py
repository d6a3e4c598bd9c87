"""Many games at once. A table is a dictionary of columns, which `pandas.DataFrame` takes as it is."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex

from . import _engine
from ._arguments import (
    GameLike,
    PathLike,
    asked,
    game_of,
    is_many,
    natural,
    natural_or_none,
    naturals,
    warned_of,
)
from ._resources import Resources
from ._store import Store


def periods(
    sets: Iterable[GameLike] | str | None = None,
    parameters: Mapping[str, str | Iterable[SupportsIndex]] | None = None,
    *,
    max_move: SupportsIndex | None = None,
    nim: bool = False,
    play: str = "normal",
    limit: SupportsIndex | None = None,
    top: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> dict[str, list[Any]]:
    """The proved period of each of many finite sets, with the columns of `coldheap periods`.

    The sets are listed, or are one set with `parameters`, or are all those whose largest move is
    `max_move`. One whose period is not proved within `limit` heaps has None. `top` keeps the longest.

    >>> periods([[2, 5, 7], "1,4,10"])["period"]
    [22, 11]
    >>> table = periods("a,b,a+b", {"a": range(1, 3), "b": "a+1..3"})
    >>> table["a"], table["b"], table["period"]
    ([1, 1, 2], [2, 3, 3], [4, 7, 7])
    """
    chosen: int | tuple[str, list[str]] | list[_engine.Game]
    if sets is None and max_move is not None and parameters is None:
        chosen = natural(max_move, "max_move")
    elif isinstance(sets, str) and parameters and max_move is None:
        chosen = sets, [f"{letter}={_listed(values)}" for letter, values in parameters.items()]
    elif sets is not None and is_many(sets) and parameters is None and max_move is None:
        chosen = [game_of(moves, 2**64 - 1) for moves in sets]
    else:
        raise TypeError("give a list of sets, or one set with its parameters, or max_move")
    limits = natural_or_none(limit, "limit"), natural_or_none(top, "top")
    with Resources(threads, memory, progress).settings() as settings:
        return _columns(json.loads(_engine.periods(chosen, bool(nim), play, *limits, settings)))


def compare(
    stores: Iterable[Store | PathLike],
    lo: SupportsIndex = 0,
    *,
    where: str | None = None,
    among: str | None = None,
    threads: SupportsIndex | None = None,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> dict[str, list[Any]]:
    """A row for each store or folder, from heap `lo` on, with the keys of `coldheap compare --json`.

    With a condition `where`, the column `share` is that of the heaps which meet it, of all or `among` some.

    >>> import coldheap
    >>> table = compare([coldheap.run(game, 10**4) for game in ("fibonacci", "lucas")])
    >>> table["game"], table["period"]
    (['fibonacci', 'lucas'], [None, 5])
    """
    if not is_many(stores):
        raise TypeError("give a list of stores, or of their folders")
    if among is not None and where is None:
        raise TypeError("among goes with a condition; give where too")
    opened = [(store if isinstance(store, Store) else Store(store))._opened for store in stores]
    with Resources(threads, memory, progress).settings() as settings:
        rows = json.loads(_engine.compare(opened, asked(lo), where, among, settings))
    for row in rows:
        warned_of(row, stacklevel=3)
    return _columns(rows)


def _listed(values: str | Iterable[SupportsIndex]) -> str:
    if isinstance(values, str):
        return values
    return ",".join(map(str, naturals(values, "the values of a parameter")))


def _columns(rows: list[dict[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}
