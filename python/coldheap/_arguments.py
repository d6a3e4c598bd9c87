"""Arguments as users give them, in the forms that the engine takes; warnings and files for them."""

from __future__ import annotations

import operator
import os
import reprlib
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._errors import BoundError, Error, InputError, LimitError

GameLike = str | Iterable[SupportsIndex]
PathLike = str | os.PathLike[str]

# One more than the engine takes, so that it refuses an endless iterable.
_MOST_LISTED = 2**24 + 1


def natural(
    x: SupportsIndex, what: str, bits: int = 64, too_large: type[Error] = LimitError
) -> int:
    """The integer x, which is called `what` in errors."""
    try:
        n = operator.index(x)
    except TypeError:
        # Floats are refused even if whole: a large one may have been rounded on its way here.
        advice = "; write 10**6, not 1e6, or use int()" if isinstance(x, Real) else ""
        raise TypeError(f"{what} must be an integer, not {reprlib.repr(x)}{advice}") from None
    if n < 0:
        raise InputError(f"{what} must not be negative")
    if n >> bits:
        raise too_large(f"{what} is past the limit of 2**{bits}; give a lower one")
    return n


def natural_or_none(x: SupportsIndex | None, what: str, bits: int = 64) -> int | None:
    return None if x is None else natural(x, what, bits)


def naturals(numbers: Iterable[SupportsIndex], what: str) -> list[int]:
    if not is_many(numbers):
        raise TypeError(f"{what} must be a list of integers, not {reprlib.repr(numbers)}")
    if getattr(numbers, "ndim", 1) > 1:
        # To iterate over a DataFrame would give the labels of its columns.
        table = np.asarray(numbers, dtype=object)
        if table.shape[1:] != (1,):
            raise TypeError(f"{what} must be one column, not a table of shape {table.shape}")
        numbers = table[:, 0].tolist()
    return [natural(number, f"each of {what}") for number in islice(numbers, _MOST_LISTED)]


def is_many(x: object) -> bool:
    """Whether x is a list, an array, a column of a table or the like."""
    return isinstance(x, Iterable) and not isinstance(x, str | bytes) and getattr(x, "ndim", 1) > 0


def asked(x: SupportsIndex) -> int:
    """A heap, or the number of a term. One that is too large is past any store's bound."""
    return natural(x, "a heap, or the number of a term,", too_large=BoundError)


def asked_array(numbers: Iterable[Any]) -> NDArray[np.uint64]:
    """The same for many, in their shape. An array of 64-bit integers is not copied."""
    if not isinstance(numbers, Sequence) and not hasattr(numbers, "__array__"):
        numbers = list(numbers)
    _engine.require_room_for_questions(
        getattr(numbers, "size", None) or operator.length_hint(numbers)
    )
    array = np.asarray(numbers)
    if array.dtype == np.bool_:
        raise TypeError("these are truth values, not heaps; np.flatnonzero gives a mask's places")
    if array.dtype.kind not in "iu":
        # One at a time, since NumPy makes floats or objects of large integers and of Sage's.
        given = np.asarray(numbers, dtype=object)
        return np.array([asked(number) for number in given.flat], np.uint64).reshape(given.shape)
    asked(array.min(initial=0))
    if array.dtype == np.int64:
        array = array.view(np.uint64)
    return np.require(array, np.uint64, ["C", "ALIGNED"])


def folder_of(path: PathLike) -> Path:
    """Absolute, so that a store stays the same when the current folder changes."""
    return Path(path).expanduser().absolute()


def warned_of(result: dict[str, Any], stacklevel: int) -> dict[str, Any]:
    """The result, once each of its warnings has been given."""
    for warning in result.get("warnings", []):
        warnings.warn(warning, stacklevel=stacklevel)
    return result


def write_whole(path: PathLike, contents: bytes) -> None:
    """Writes a file whole, or not at all."""
    file = Path(path).expanduser().resolve()
    os.stat(file.parent)  # so that an error names the folder, and not the draft in it
    with TemporaryDirectory(prefix=".coldheap-", dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.write_bytes(contents)
        draft.replace(file)


def game_of(game: GameLike, last_heap: int, stacklevel: int = 3) -> _engine.Game:
    """The game. What a user should know of its results up to `last_heap` becomes a warning."""
    if isinstance(game, str):
        parsed = _engine.Game.from_text(game)
    elif is_many(game):
        parsed = _engine.Game.from_moves(naturals(game, "the moves"))
    else:
        raise TypeError(f"{game!r} is no game; give a string such as 'squares', or a list of moves")
    for note in [*parsed.notes, *parsed.warnings(last_heap)]:
        warnings.warn(note, stacklevel=stacklevel)
    return parsed
