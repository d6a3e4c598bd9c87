"""What a store and a game both can be asked: conditions on a heap, and b-files."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._arguments import PathLike, asked, folder_of, natural_or_none, warned_of
from ._resources import Resources


class Conditions:
    """A condition is text such as "cold(h) and cold(h+6)", as `coldheap count --help` describes it.

    Without `hi`, the heaps go as far as the store lets the condition be read.
    """

    _solver: _engine.Solver
    _moves: _engine.Game
    _resources: Resources

    def tally(
        self,
        condition: str,
        group: str | None = None,
        lo: SupportsIndex = 0,
        hi: SupportsIndex | None = None,
        *,
        among: str | None = None,
        by: str | None = None,
    ) -> dict[str, Any]:
        """Counts the heaps that meet the condition, with the keys of `coldheap count --json`.

        `group` is a quantity to count by, `among` a condition on the heaps to try, and `by` adds
        rows as for `Store.stats`.

        >>> import coldheap
        >>> found = coldheap.Game("fibonacci").tally("cold(h) and cold(h+6)", "h mod 2", hi=10**6)
        >>> found["count"], list(found["groups"])
        (92008, ['0', '1'])
        """
        with self._resources.settings() as settings:
            found = _engine.tally(
                self._solver, (condition, among), group, by, _span(lo, hi), settings
            )
        return warned_of(json.loads(found), stacklevel=3)

    def where(
        self, condition: str, lo: SupportsIndex = 0, hi: SupportsIndex | None = None
    ) -> NDArray[np.uint64]:
        """The heaps that meet the condition, ascending.

        >>> import coldheap
        >>> coldheap.run("fibonacci", 1000).where("cold(h) and h mod 2 = 1", hi=700)
        array([169, 635], dtype=uint64)
        """
        with self._resources.settings() as settings:
            heaps = _engine.heaps_meeting(self._solver, condition, _span(lo, hi), settings)
        last = int(heaps.max(initial=0)) if hi is None else asked(hi)
        warned_of({"warnings": self._moves.warnings(last)}, stacklevel=3)
        return heaps

    def _check_claim(
        self, condition: str, lo: SupportsIndex | None, hi: SupportsIndex | None
    ) -> dict[str, Any]:
        with self._resources.settings() as settings:
            found = _engine.check_claim(self._solver, condition, _span(lo or 0, hi), settings)
        return warned_of(json.loads(found), stacklevel=4)

    def _check_bfile(
        self, path: PathLike, sequence: str | None, value: SupportsIndex | None, strict: bool | None
    ) -> dict[str, Any]:
        nim_value = natural_or_none(value, "value", 32)
        arguments = self._solver, folder_of(path), sequence, nim_value, bool(strict)
        return self._file_finding(_engine.check_bfile, *arguments, stacklevel=4)

    def _file_finding(
        self, check: Callable[..., tuple[str, list[str]]], *arguments: object, stacklevel: int = 3
    ) -> dict[str, Any]:
        """The finding of a check of a file. Each note on the file becomes a warning."""
        with self._resources.settings() as settings:
            found, notes = check(*arguments, settings)
        for note in notes:
            warnings.warn(note, stacklevel=stacklevel)
        return warned_of(json.loads(found), stacklevel=stacklevel + 1)


def _span(lo: SupportsIndex, hi: SupportsIndex | None) -> tuple[int, int | None]:
    return asked(lo), None if hi is None else asked(hi)
