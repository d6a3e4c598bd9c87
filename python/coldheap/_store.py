"""The results of a game, and all that can be asked of them."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._arguments import (
    PathLike,
    asked,
    asked_array,
    folder_of,
    is_many,
    natural,
    natural_or_none,
    naturals,
    warned_of,
    write_whole,
)
from ._conditions import Conditions
from ._errors import BoundError, InputError, StoreError
from ._plot import Plot
from ._resources import Resources

# The keywords of `Store.check` that each claim takes, besides `hi`.
_KEYWORDS_OF_CLAIMS = {
    "claim": ("expression", "lo"),
    "bfile": ("expression", "sequence", "value", "strict"),
    "digests": ("expression",),
    "plouffe": (),
    "gf": ("expression",),
    "recurrence": ("max_order",),
    "equidistribution": ("lo", "moduli", "tolerance", "nim"),
    "density": ("lo",),
}


# What the claims that need an expression might be given.
_EXAMPLES = {
    "claim": "cold(h) => gap > 3",
    "bfile": "b001581.txt",
    "digests": "digests.csv",
    "gf": "4z/(1-z)^2",
}


class Store(Conditions):
    """The store in the folder `path`, as of its last checkpoint. Open it again to see a later one.

    `coldheap.run` makes a store, and describes the keywords. Bounds are inclusive. A question about
    more than the store holds raises BoundError, an IndexError. Damage raises StoreError.

    >>> import coldheap
    >>> _ = coldheap.run("fibonacci", 1000, store="fib.coldheap")
    >>> store = Store("fib.coldheap")
    >>> store.game, store.bound, store.nim_bound, 169 in store
    ('fibonacci', 1000, None, True)
    """

    game: str
    """The game's name, such as "fibonacci" or "2,5,7"."""
    bound: int
    """The last heap known to be cold or hot."""
    nim_bound: int | None
    """The last heap whose nim-value is known, or None."""

    def __init__(
        self,
        path: PathLike,
        *,
        threads: SupportsIndex | None = None,
        memory: SupportsIndex | None = None,
        progress: bool | None = None,
    ) -> None:
        folder = folder_of(path)
        try:
            opened = _engine.Store(folder)
        except BoundError as error:
            message = f"{folder} holds no heaps yet; wait for its run, or resume it"
            raise StoreError(message, error.facts) from None
        if opened.fell_back:
            message = f"the manifest of {folder} is missing or damaged; using the checkpoint before"
            warnings.warn(f"{message}; coldheap.repair mends it", stacklevel=2)
        self._take(opened, folder, Resources(threads, memory, progress))

    @classmethod
    def _of(cls, solved: _engine.Store, folder: Path | None, resources: Resources) -> Store:
        store = cls.__new__(cls)
        store._take(solved, folder, resources)
        return store

    def _take(self, opened: _engine.Store, folder: Path | None, resources: Resources) -> None:
        self._opened, self._folder, self._resources = opened, folder, resources
        self.game, self.bound, self.nim_bound = opened.game.name, opened.bound, opened.nim_bound
        self._solver, self._moves = opened.solver(), opened.game
        self._may_warn = bool(opened.game.warnings(opened.bound))

    def __repr__(self) -> str:
        return f"<Store of {self.game} up to {self.bound} in {self._folder or 'memory'}>"

    def __reduce__(self) -> tuple[Callable[[Path], Store], tuple[Path]]:
        # Another process, as in multiprocessing, opens the folder for itself.
        if self._folder is None:
            raise TypeError("a store in memory cannot be pickled; run the game into a folder")
        return partial(type(self), **self._resources._asdict()), (self._folder,)

    def __contains__(self, heap: SupportsIndex) -> bool:
        return bool(self._ask(asked(heap), self._opened.is_cold, self._opened.is_cold_each))

    @overload
    def is_cold(self, x: Iterable[Any]) -> NDArray[np.bool_]: ...
    @overload
    def is_cold(self, x: SupportsIndex) -> bool: ...
    def is_cold(self, x: Any) -> Any:
        """Whether heap x is cold. An array or a list of heaps gives an array of the same shape.

        >>> import coldheap
        >>> coldheap.run("fibonacci", 1000).is_cold([169, 144])
        array([ True, False])
        """
        return self._ask(x, self._opened.is_cold, self._opened.is_cold_each)

    @overload
    def term(self, n: Iterable[Any]) -> NDArray[np.uint64]: ...
    @overload
    def term(self, n: SupportsIndex) -> int: ...
    def term(self, n: Any) -> Any:
        """The n-th cold heap, or an array of them. Term 0 is heap 0.

        >>> import coldheap
        >>> coldheap.run("fibonacci", 1000).term(np.arange(4))
        array([ 0,  4, 10, 14], dtype=uint64)
        """
        return self._ask(n, self._opened.term, self._opened.term_each, answers_are_heaps=True)

    @overload
    def count(self, x: Iterable[Any]) -> NDArray[np.uint64]: ...
    @overload
    def count(self, x: SupportsIndex) -> int: ...
    def count(self, x: Any) -> Any:
        """The number of cold heaps from 1 to x, or an array of them. So count(term(n)) == n."""
        return self._ask(x, self._opened.count, self._opened.count_each)

    @overload
    def value(self, x: Iterable[Any]) -> NDArray[np.uint32]: ...
    @overload
    def value(self, x: SupportsIndex) -> int: ...
    def value(self, x: Any) -> Any:
        """The nim-value of heap x, or an array of them. The store must have nim-values."""
        return self._ask(x, self._opened.value, self._opened.value_each)

    def cold(self, lo: SupportsIndex, hi: SupportsIndex) -> NDArray[np.uint64]:
        """The cold heaps with lo <= heap <= hi, ascending. Heap 0 is cold."""
        with self._resources.settings() as settings:
            heaps = self._opened.cold(asked(lo), asked(hi), settings)
        self._warn_up_to(asked(hi), stacklevel=3)
        return heaps

    def values(self, lo: SupportsIndex, hi: SupportsIndex) -> NDArray[np.uint32]:
        """The nim-values of the heaps with lo <= heap <= hi.

        >>> import coldheap
        >>> coldheap.run("fibonacci", 100, nim=True).values(4, 10)
        array([0, 1, 2, 3, 4, 5, 0], dtype=uint32)
        """
        with self._resources.settings() as settings:
            values = self._opened.values(asked(lo), asked(hi), settings)
        self._warn_up_to(asked(hi), stacklevel=3)
        return values

    def chunks(
        self,
        lo: SupportsIndex = 0,
        hi: SupportsIndex | None = None,
        overlap: SupportsIndex = 0,
        *,
        nim: bool = False,
        size: SupportsIndex = 2**24,
    ) -> Iterator[tuple[int, NDArray[Any]]]:
        """The heaps from `lo` to `hi` in pieces: each one's first heap, and whether each of its heaps is cold.

        With `nim` the array has nim-values. A piece starts `size` heaps after the one before, and shares
        `overlap` heaps with the next. So two heaps that far apart lie together in just one piece.

        >>> import coldheap
        >>> pieces = coldheap.run("fibonacci", 10**6 + 6).chunks(overlap=6, size=10**5)
        >>> sum(int((is_cold[:-6] & is_cold[6:]).sum()) for start, is_cold in pieces)
        92008
        """
        first, last = self._heaps(lo, self.nim_bound if nim and hi is None else hi)
        shared, step = natural(overlap, "overlap"), natural(size, "size")
        if step == 0:
            raise InputError("size must be at least 1")
        read = self._opened.values if nim else self._opened.outcomes

        def piece(start: int, end: int) -> tuple[int, NDArray[Any]]:
            with self._resources._replace(progress=False).settings() as settings:
                return start, read(start, end, settings)

        piece(last, last)  # so that a range past the bound fails now, and not at its end
        self._warn_up_to(last, stacklevel=3)
        starts = range(first, max(first, last - shared) + 1, step)
        return (piece(start, min(last, start + step + shared - 1)) for start in starts)

    def report(
        self, path: PathLike, lo: SupportsIndex = 0, hi: SupportsIndex | None = None
    ) -> dict[str, Any]:
        """Writes the HTML page of `coldheap report`, and gives its summary.

        >>> import coldheap
        >>> coldheap.run("squares", 10**4).report("squares.html")["game"]
        'squares'
        """
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"a report is HTML, and {path} is named otherwise; end it with .html")
        with self._resources.settings() as settings:
            page, summary = _engine.report(self._opened, self._heaps(lo, hi), settings)
        write_whole(path, page.encode())
        return warned_of(json.loads(summary), stacklevel=3)

    def info(self, hi: SupportsIndex | None = None) -> dict[str, Any]:
        """The counts and digests up to `hi` or the bound, with the keys of `coldheap info --json`."""
        return warned_of(json.loads(self._opened.info(self._heaps(0, hi)[1])), stacklevel=3)

    def stats(
        self,
        lo: SupportsIndex = 0,
        hi: SupportsIndex | None = None,
        *,
        by: str | None = None,
        digits: Iterable[SupportsIndex] = (),
        places: SupportsIndex = 6,
    ) -> dict[str, Any]:
        """Counts, gaps, ratios and growth, with the keys of `coldheap stats --json`.

        `by` adds a row for each interval: "decade", "moves", "teeth", "powers:B" or "step:N". `digits` are
        bases in which to count the terms' digits, in so many `places`.

        >>> import coldheap
        >>> coldheap.run("fibonacci", 10**6).stats()["odd_terms"]
        1184
        """
        heaps = self._heaps(lo, hi)
        return self._result(
            _engine.stats, heaps, by, naturals(digits, "digits"), natural(places, "places", 32)
        )

    def verify(
        self,
        sample: float | None = None,
        seed: SupportsIndex = 0,
        *,
        lo: SupportsIndex | None = None,
        hi: SupportsIndex | None = None,
    ) -> dict[str, Any]:
        """Holds the heaps from `lo` to `hi`, by default all, to their checksums and the game's rule.

        With `sample` it checks only that share of them.

        The keys are those of `coldheap verify --json`. Damage is a result, and raises nothing.

        >>> import coldheap
        >>> coldheap.run("squares", 10**5).verify()["ok"]
        True
        """
        heaps = natural_or_none(lo, "lo"), natural_or_none(hi, "hi")
        return self._result(_engine.verify, heaps, sample, natural(seed, "seed"))

    def check(
        self,
        claim: str,
        expression: PathLike | None = None,
        *,
        lo: SupportsIndex | None = None,
        hi: SupportsIndex | None = None,
        max_order: SupportsIndex | None = None,
        moduli: Iterable[SupportsIndex] | None = None,
        tolerance: float | None = None,
        nim: bool | None = None,
        sequence: str | None = None,
        value: SupportsIndex | None = None,
        strict: bool | None = None,
    ) -> dict[str, Any]:
        """Checks a claim on the heaps up to `hi`, and gives the keys of `coldheap check --json`.

        "claim"             the condition `expression` holds of every heap
        "bfile"             the file `expression` lists `sequence`: by default the OEIS entry in its name,
                            or "cold"; "heaps" takes a `value`, and `strict` asks for the OEIS's format
        "digests"           the table in the file `expression` has the true counts and digests
        "plouffe"           Plouffe's generating function for the Fibonacci game
        "gf"                the rational generating function `expression`
        "recurrence"        a linear recurrence, of an order up to `max_order`
        "equidistribution"  an even spread over the classes of `moduli`, within `tolerance`;
                            with `nim`, for the heaps of each nim-value
        "density"           the density, or for the Fibonacci game its bound

        The first and the last two can start at a heap `lo`.

        >>> import coldheap
        >>> finding = coldheap.run("fibonacci", 1000).check("plouffe")
        >>> finding["verdict"], finding["first_mismatch"]["index"]
        ('refuted', 28)
        >>> coldheap.run([1, 2, 3], 1000).check("gf", "4z/(1-z)^2")["verdict"]
        'proved'
        """
        if claim not in _KEYWORDS_OF_CLAIMS:
            raise InputError(f"{claim!r} is no claim; give one of {', '.join(_KEYWORDS_OF_CLAIMS)}")
        keywords = {"expression": expression, "lo": lo, "max_order": max_order, "nim": nim}
        keywords |= {"sequence": sequence, "value": value, "strict": strict}
        for keyword, given in (keywords | {"moduli": moduli, "tolerance": tolerance}).items():
            if given is not None and keyword not in _KEYWORDS_OF_CLAIMS[claim]:
                raise TypeError(f"the claim {claim!r} takes no {keyword}; leave it out")
        if claim in _EXAMPLES and expression is None:
            what = {"claim": "a condition", "gf": "a function"}.get(claim, "a file")
            raise TypeError(
                f"the claim {claim!r} needs {what}, as in check{claim, _EXAMPLES[claim]}"
            )
        if claim == "plouffe" and self.game != "fibonacci":
            raise InputError(f"Plouffe's function is for the game fibonacci, not {self.game}")
        if claim == "claim":
            return self._check_claim(str(expression), lo, hi)
        if claim == "bfile" and expression is not None:
            if hi is not None:
                raise TypeError("the claim 'bfile' takes no hi; leave it out")
            return self._check_bfile(expression, sequence, value, strict)

        heaps = self._heaps(0 if lo is None else lo, hi)
        if claim == "digests" and expression is not None:
            return self._file_finding(
                _engine.check_digests, self._opened, folder_of(expression), heaps[1]
            )
        if claim == "density":
            return self._result(_engine.check_density, heaps)
        if claim == "equidistribution":
            listed = None if moduli is None else naturals(moduli, "moduli")
            return self._result(_engine.check_equidistribution, heaps, listed, tolerance, bool(nim))
        if claim == "recurrence":
            return self._result(
                _engine.check_recurrence, heaps[1], natural_or_none(max_order, "max_order", 32)
            )
        return self._result(_engine.check_function, heaps[1], expression)

    def plot(
        self,
        kind: str,
        lo: SupportsIndex = 0,
        hi: SupportsIndex | None = None,
        *,
        title: str | None = None,
        size: tuple[SupportsIndex, SupportsIndex] | None = None,
        fit: bool = False,
        fold: bool = False,
        moduli: Iterable[SupportsIndex] | None = None,
        digits: Iterable[SupportsIndex] | None = None,
        places: SupportsIndex | None = None,
        frequency: object = None,
        where: str | None = None,
        among: str | None = None,
        width: SupportsIndex | None = None,
        nim: bool = False,
    ) -> Plot:
        """A plot of the heaps from `lo` to `hi`, with the options of `coldheap plot`.

        The kinds are ratio, count, density, odd, gaps, residues, digits, nim, values, spectrum,
        phase, echo, share and heaps. A kind ignores the options of the others. `size` is (width, height), and
        `frequency` a number or a string such as "(3-sqrt(5))/4".

        >>> import coldheap
        >>> coldheap.run("squares", 10**5).plot("count", fit=True, title="Squares")
        <Plot: Squares>
        """
        options = {
            "title": title,
            "size": None
            if size is None
            else tuple(natural(side, "a side, in pixels,", 32) for side in size),
            "fit": bool(fit),
            "condition": where,
            "among": among,
            "width": natural_or_none(width, "width"),
            "nim": bool(nim),
            "has_open_end": hi is None,
            "fold": bool(fold),
            "moduli": None if moduli is None else naturals(moduli, "moduli"),
            "digits": None if digits is None else naturals(digits, "digits"),
            "places": natural_or_none(places, "places", 32),
            "frequency": None if frequency is None else str(frequency),
        }
        with self._resources.settings() as settings:
            plot = Plot(_engine.plot(self._opened, kind, self._heaps(lo, hi), options, settings))
        self._warn_up_to(self._heaps(lo, hi)[1], stacklevel=3)
        return plot

    def _heaps(self, lo: SupportsIndex, hi: SupportsIndex | None) -> tuple[int, int]:
        first, last = asked(lo), self.bound if hi is None else asked(hi)
        if first > last:
            raise InputError(f"the first heap, {first}, is past the last, {last}; lower it")
        return first, last

    def _warn_up_to(self, last_heap: int, stacklevel: int) -> None:
        """Warns if an answer that rests on the heaps up to there passes a file's largest move."""
        if self._may_warn:
            for warning in self._opened.game.warnings(last_heap):
                warnings.warn(warning, stacklevel=stacklevel)

    def _ask(
        self,
        x: Any,
        one: Callable[[int], Any],
        many: Callable[..., NDArray[Any]],
        answers_are_heaps: bool = False,
    ) -> Any:
        if is_many(x):
            x = asked_array(x)
            with self._resources.settings() as settings:
                answer = many(x.ravel(), settings).reshape(x.shape)
        else:
            x = asked(x)
            answer = one(x)
        if self._may_warn:
            heaps = np.asarray(answer if answers_are_heaps else x, np.uint64)
            self._warn_up_to(int(heaps.max(initial=0)), stacklevel=4)
        return answer

    def _result(self, call: Callable[..., str], *arguments: object) -> dict[str, Any]:
        with self._resources.settings() as settings:
            return warned_of(json.loads(call(self._opened, *arguments, settings)), stacklevel=4)
