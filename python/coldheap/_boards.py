"""Games of two or three heaps. Each function takes `memory` and `progress` as `coldheap.run` does."""

from __future__ import annotations

from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._arguments import natural
from ._resources import Resources


def pairs(
    game: str,
    bound: SupportsIndex,
    *,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> NDArray[np.uint64]:
    """A row (x, y) for each cold position with x up to `bound`; in a symmetric game, those with x <= y.

    >>> pairs("wythoff", 4).tolist()
    [[0, 0], [1, 2], [3, 5], [4, 7]]
    """
    with Resources(None, memory, progress).settings() as settings:
        return _engine.pairs(game, natural(bound, "the bound"), settings).reshape(-1, 2)


def grid(
    game: str,
    bound: SupportsIndex,
    *,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> NDArray[np.uint32]:
    """The nim-value of (x, y) at [x, y], for heaps up to `bound`. An illegal position has 2**32 - 1.

    >>> grid("wythoff", 2).tolist()
    [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
    """
    last = natural(bound, "the bound")
    with Resources(None, memory, progress).settings() as settings:
        return _engine.grid(game, last, settings).reshape(-1, last + 1)


def positions(
    rule: str,
    bound: SupportsIndex,
    *,
    memory: SupportsIndex | None = None,
    progress: bool | None = None,
) -> NDArray[np.uint64]:
    """A row for each cold position with no heap over `bound`, by a rule as `coldheap positions` takes it.

    >>> positions("sym:(t,0,0)", 3).tolist()
    [[0, 0, 0], [0, 1, 1], [0, 2, 2], [0, 3, 3], [1, 2, 3]]
    """
    with Resources(None, memory, progress).settings() as settings:
        width, heaps = _engine.positions(rule, natural(bound, "the bound"), settings)
    return heaps.reshape(-1, width)
