"""Cold heaps and nim-values of subtraction games.

Two players take turns removing one of a game's moves from a heap, and whoever cannot move loses.
A heap is cold (a P-position) if no move leads to a cold heap. Its nim-value (Grundy value) is the
least value that no move leads to. Term n is the n-th cold heap, and heap 0 is term 0.

>>> import coldheap
>>> coldheap.cold("fibonacci", 20).tolist()
[0, 4, 10, 14, 20]
>>> store = coldheap.run("fibonacci", 10**6)
>>> store.term(28), store.count(10**6), 169 in store
(150, 165109, True)

A game is a string, as the command's --game takes it, or an iterable of moves. Bounds are
inclusive. Integers may be Python's, NumPy's or Sage's.
"""

from ._boards import grid, pairs, positions
from ._engine import VERSION as __version__
from ._errors import BoundError, Error, InputError, LimitError, StoreError, TooLargeError
from ._game import Game
from ._plot import Plot
from ._solve import Period, cold, nim, period, repair, run
from ._store import Store
from ._tables import compare, periods

__all__ = [
    "BoundError",
    "Error",
    "Game",
    "InputError",
    "LimitError",
    "Period",
    "Plot",
    "Store",
    "StoreError",
    "TooLargeError",
    "__version__",
    "cold",
    "compare",
    "grid",
    "nim",
    "pairs",
    "period",
    "periods",
    "positions",
    "repair",
    "run",
]
