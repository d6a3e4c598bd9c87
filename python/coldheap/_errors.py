"""The exceptions, and the functions with which the engine makes them."""

from __future__ import annotations

import json
from typing import Any


class Error(Exception):
    """The base of coldheap's own exceptions. Its text names the cause and the remedy.

    The text is for people. Programs find the same in `facts`:

    >>> import coldheap
    >>> try:
    ...     coldheap.run("squares", 100).count(500)
    ... except coldheap.Error as error:
    ...     print(error.facts["cause"], error.facts["heap"], error.facts["bound"])
    past_bound 500 100
    """

    facts: dict[str, Any]

    def __init__(self, message: str = "", facts: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.facts = facts or {}


class InputError(Error, ValueError):
    """A game, a formula or another argument makes no sense, or the store is another game's."""


class LimitError(Error, ValueError):
    """A request is past one of coldheap's limits."""


class BoundError(Error, IndexError):
    """A question is about more than the store holds."""


class TooLargeError(Error, MemoryError):
    """A result would not fit in memory."""


class StoreError(Error):
    """The folder is no store, or one that is damaged, locked, empty, too new, or out of room."""


def from_library(
    kind: str, fault: str, message: str, details: tuple[str, str | None, int | None]
) -> Exception:
    """The exception for an error of the Rust library, whose `ErrorKind` has the name `kind`.

    `message` is `fault` with the library's remedy, unless there is a better one here.
    """
    cause, file, line = details
    facts = json.loads(cause)
    facts |= {key: value for key, value in (("file", file), ("line", line)) if value is not None}
    if remedy := _remedy_in_python(facts):
        message = f"{fault}; {remedy}"
    if facts.get("errno") is not None:
        return OSError(facts["errno"], message)  # which picks a subclass such as PermissionError
    if facts["cause"] in ("past_bound", "falls_short"):
        return BoundError(message, facts)
    if facts.get("resource") in ("allowed_memory", "machine_memory"):
        return TooLargeError(message, facts)
    exception = {"Input": InputError, "OutOfRange": LimitError}.get(kind, StoreError)
    return exception(message, facts)


def _remedy_in_python(facts: dict[str, Any]) -> str | None:
    match facts:
        case {"cause": "past_bound", "heap": heap, "nim": nim}:
            return f"call coldheap.run with a bound of {heap} or more{', and nim=True' * nim}"
        case {"cause": "falls_short"}:
            return "call coldheap.run with a higher bound"
        case {"cause": "wrong_game"}:
            return "give that game, or another folder as the store"
        case {"cause": "damaged", "store": store}:
            return f"coldheap.repair({store!r}) mends it"
        case {"cause": "no_room", "resource": "free_disk"}:
            return "lower the bound, or put the store on a larger disk"
    return None


def too_large(needed: int) -> Exception:
    return TooLargeError(
        f"that would take at least {needed / 2**30:,.1f} GiB, which does not fit in memory; "
        "keep the results in a store, and ask it in pieces",
        {"cause": "no_room", "resource": "machine_memory", "needed": needed},
    )


def bug(message: str) -> Exception:
    return Error(f"coldheap has a bug: {message}; please report it", {"cause": "bug"})
