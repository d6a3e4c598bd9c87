"""Read a coldheap store from Python or Sage, without the coldheap program.

Needs Python 3.10 and `pip install numpy pyroaring xxhash zstandard`.

    >>> from coldheap import Store
    >>> store = Store("fibonacci.coldheap")
    >>> store.term(28), store.count(10**6)
    (150, 165109)

As a command, it checks stored heaps against the game's rule, with no code of coldheap's:

    python coldheap.py verify fibonacci.coldheap --from 1e9 --to 1,001,000,000

docs/python.md is the manual, and docs/store-format.md specifies the files.
"""

from __future__ import annotations

import argparse
import json
import math
import operator
import os
import re
import shlex
import struct
import sys
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
import pyroaring
import zstandard
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest, xxh3_128_intdigest

__all__ = ["Store", "StoreError"]

_FORMAT = 2
_MAX_BOUND = 10**18
_TRACKS = ("cold", "nim")
_TRACK_KEYS = ("target", "bound", "chunks", "segments")
_ENTRY = struct.Struct("<QQIIQQQ16xQ")
_HEADER = struct.Struct("<8sHHIQ40xQQ8x")
_LINE = struct.Struct("<IBB2xIIQ")
_ECHO_HEADER = struct.Struct("<16xIIB")
_RAW, _ROARING, _ZSTD, _RANKS, _ECHOES, _OPEN_SLOTS = range(6)
_ESCAPE = 15
_TILE = 32768  # heaps
_TILE_SLOTS = _TILE // 2
_TILE_BYTES = _TILE_SLOTS // 8
_MAX_CHUNK = 1 << 26  # heaps
_BATCH = 128 * _TILE_SLOTS  # the slots whose chains are followed together
_CACHE_BYTES = 64 << 20

# A plane, or a part of one, with one element for each slot.
_Bits = NDArray[np.bool_]
# Heaps, moves or nim-values.
_Numbers = NDArray[np.int64]


class StoreError(Exception):
    """The folder is no store, or one that is damaged, still empty, or of a newer format."""


class _DamageError(StoreError):
    """Stored data is missing, or fails a check."""


class Store:
    """The store in the folder `path`, as of its last checkpoint. Open it again to see a later one.

    Arguments are integers of Python, NumPy or Sage, and bounds are inclusive. A request for more
    than the store holds raises IndexError, and one that meets damage raises StoreError.
    """

    game: str
    """The game's name, such as "fibonacci" or "2,5,7"."""
    bound: int
    """The last heap known to be cold or hot."""
    nim_bound: int | None
    """The last heap whose nim-value is known, or None."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._folder = Path(path).expanduser().absolute()
        manifest = _manifest(self._folder)
        self._cold = _Track(self._folder, manifest, "cold")
        self._nim = _Track(self._folder, manifest, "nim", self._cold)
        self.game = manifest["game"]
        self.bound, self.nim_bound = (manifest[name]["bound"] for name in _TRACKS)
        if self.bound is None:
            run = _command(self._folder, "run")
            raise StoreError(f"{self._folder} holds no heaps yet; wait for its run, or give {run}")

    def __repr__(self) -> str:
        return f"<Store of {self.game} up to {self.bound} in {self._folder}>"

    def term(self, n: SupportsIndex) -> int:
        """The n-th cold heap. Term 0 is heap 0."""
        n = _natural(n)
        chunk = self._cold.find(n, lambda entry: entry.even + entry.odd)
        if chunk is not None:
            heap = int(chunk.heaps[n - chunk.earlier])
            if heap <= self.bound:
                return heap
        terms = self.count(self.bound)
        guess = min(2 * (self.bound + 1) * n // (terms + 1), _MAX_BOUND)
        raise self._short(f"{terms} terms, not {n}", f"--to {guess}", ", or further")

    def count(self, x: SupportsIndex) -> int:
        """The number of cold heaps from 1 to x, so that count(term(n)) == n."""
        x = self._held(x)
        chunk = self._cold.holding(x)
        return chunk.earlier + chunk.under(x + 1) - 1

    def cold(self, lo: SupportsIndex, hi: SupportsIndex) -> NDArray[np.uint64]:
        """The cold heaps with lo <= heap <= hi, ascending. Heap 0 is cold."""
        lo, hi = _natural(lo), self._held(hi)
        if lo > hi:
            return np.empty(0, np.uint64)
        # Allocated first, so that a hopeless range fails before it is decoded.
        first = self.count(lo - 1) + 1 if lo else 0
        total = self.count(hi) + 1 - first
        fault = "the counts in cold.index do not add up"
        self._cold.check(0 <= total <= hi - lo + 1, fault)
        heaps = np.empty(total, np.uint64)
        filled = 0
        while lo <= hi:
            chunk = self._cold.holding(lo)
            part = chunk.heaps[chunk.under(lo) : chunk.under(hi + 1)]
            self._cold.check(filled + len(part) <= total, fault)
            heaps[filled : filled + len(part)] = part
            filled, lo = filled + len(part), chunk.entry.end
        self._cold.check(filled == total, fault)
        return heaps

    def value(self, x: SupportsIndex) -> int:
        """The nim-value of heap x. The store must have been run with --nim."""
        x = _natural(x)
        if self.nim_bound is None:
            raise self._short("no nim-values", f"--nim --to {x}")
        if x > self.nim_bound:
            raise self._short(f"nim-values up to {self.nim_bound}, not {x}", f"--nim --to {x}")
        chunk = self._nim.holding(x)
        place = chunk.under(x)
        if place < chunk.under(x + 1):
            return int(chunk.classes[place])
        # The classes that are not stored are the cold heaps, shifted by the class.
        return x - self.term(self.count(x))

    def _held(self, x: SupportsIndex) -> int:
        x = _natural(x)
        if x > self.bound:
            raise self._short(f"cold heaps up to {self.bound}, not {x}", f"--to {x}")
        return x

    def _short(self, holds: str, options: str, further: str = "") -> IndexError:
        run = _command(self._folder, f"run {options}")
        return IndexError(
            f"{self._folder} holds {holds}; extend it with {run}{further}, and open it again"
        )


class _Entry(NamedTuple):
    """An index entry. The defaults are the entry before the first."""

    start: int = 0
    end: int = 0
    segment: int = 0
    length: int = 0
    offset: int = 0
    even: int = 0
    odd: int = 0


class _Line(NamedTuple):
    """A line of a record's directory, and the offset of its payload in the segment."""

    nim_class: int
    parity: int
    codec: int
    members: int
    length: int
    checksum: int
    offset: int


class _Plane:
    """A cold plane, unpacked but with its echoes not yet followed. A plain one is all literals."""

    def __init__(
        self, distances: NDArray[np.int64], flips: NDArray[np.int32], literals: NDArray[np.uint8]
    ) -> None:
        self.distances = distances  # for each tile, in slots; 0 for a literal
        self.flips = flips  # the flipped slots of the plane, ascending
        self.literals = literals  # the raw bitmap of the literal tiles, end to end
        # Its bytes in the cache. The floor bounds the number of planes there.
        self.cost = max(distances.nbytes + flips.nbytes + literals.nbytes, 64 << 10)


class _Chunk(NamedTuple):
    """A decoded chunk: its members in ascending order, and the class of each."""

    before: _Entry
    entry: _Entry
    heaps: NDArray[np.uint64]
    classes: NDArray[np.uint32]

    @property
    def earlier(self) -> int:
        """The number of members in earlier chunks."""
        return self.before.even + self.before.odd

    def under(self, x: int) -> int:
        """The number of this chunk's members under x."""
        # Against a plain int, NumPy would compare as floats.
        return int(self.heaps.searchsorted(np.uint64(x)))


class _Track:
    """The index and segments of one track.

    It keeps the last chunk decoded and the cold planes that were used last, and no file open.
    """

    def __init__(
        self, folder: Path, manifest: dict[str, Any], name: str, cold: _Track | None = None
    ) -> None:
        self.folder, self.name = folder, name
        self.cold = cold  # for the nim track, whose open slots rest on the cold heaps
        self.format: int = manifest["format"]
        self.fingerprint = int(manifest["fingerprint"], 16)
        self.chunks: int = manifest[name]["chunks"]
        self.segments: list[int] = manifest[name]["segments"]
        self.last: _Chunk | None = None
        self.planes: dict[tuple[int, int], _Plane] = {}  # by chunk and parity, oldest first
        sizes = {self.segment(n): size for n, size in enumerate(self.segments)}
        sizes[f"{name}.index"] = self.chunks * _ENTRY.size
        for file, size in sizes.items():
            if size:
                self.read(file, size - 1, 1)

    def check(self, sound: bool, fault: str) -> None:
        if not sound:
            raise _damaged(self.folder, fault)

    @contextmanager
    def blaming(self, n: int, entry: _Entry) -> Iterator[None]:
        """Turns a failure to decode into a StoreError that names the record of chunk n.

        A StoreError passes through, so damage in a source is not blamed on its echo.
        """
        try:
            yield
        except (ValueError, IndexError, struct.error, zstandard.ZstdError) as error:
            record = f"chunk {n} in {self.segment(entry.segment)}"
            heaps = f"heaps {entry.start} to {entry.end - 1}"
            raise _damaged(self.folder, f"{record}, {heaps}: {error}") from error

    def segment(self, number: int) -> str:
        return f"{self.name}-{number:04}.seg"

    def read(self, file: str, offset: int, length: int) -> bytes:
        try:
            with open(self.folder / file, "rb") as stream:
                fits = offset + length <= os.fstat(stream.fileno()).st_size
                self.check(fits, f"{file} is too short")
                stream.seek(offset)
                data = stream.read(length)
        except FileNotFoundError:
            raise _damaged(self.folder, f"{file} is missing") from None
        self.check(len(data) == length, f"{file} is too short")
        return data

    def entry(self, n: int) -> _Entry:
        data = self.read(f"{self.name}.index", n * _ENTRY.size, _ENTRY.size)
        *fields, checksum = _ENTRY.unpack(data)
        sound = xxh3_64_intdigest(data[:-8], seed=n) == checksum
        self.check(sound, f"entry {n} of {self.name}.index fails its checksum")
        entry = _Entry(*fields)
        least = 1 if self.name == "cold" else 0  # heap 0
        self.check(
            entry.start % _TILE == entry.end % _TILE == 0
            and entry.start < entry.end <= min(entry.start + _MAX_CHUNK, _MAX_BOUND + _TILE)
            and least <= entry.even + entry.odd <= entry.end
            and entry.segment < len(self.segments)
            and entry.offset + entry.length <= self.segments[entry.segment],
            f"entry {n} of {self.name}.index is impossible",
        )
        return entry

    def search(self, x: int, key: Callable[[_Entry], int]) -> int:
        """The number of the first chunk whose entry has a key above x, or the number of chunks."""
        return bisect_right(range(self.chunks), x, key=lambda n: key(self.entry(n)))

    def locate(self, n: int) -> tuple[_Entry, _Entry]:
        """The entry before chunk n, and its own."""
        self.check(n < self.chunks, f"{self.name}.index ends before the bound")
        before, entry = self.entry(n - 1) if n else _Entry(), self.entry(n)
        self.check(entry.start == before.end, f"entry {n} of {self.name}.index is out of place")
        return before, entry

    def find(self, x: int, key: Callable[[_Entry], int]) -> _Chunk | None:
        """The first chunk whose entry has a key above x, if there is one."""
        last = self.last
        if last is not None and key(last.before) <= x < key(last.entry):
            return last
        n = self.search(x, key)
        if n == self.chunks:
            return None
        before, entry = self.locate(n)
        with self.blaming(n, entry):
            self.last = chunk = self.decode(before, entry)
        return chunk

    def holding(self, x: int) -> _Chunk:
        """The chunk of heap x, which is within the track's bound."""
        chunk = self.find(x, lambda entry: entry.end)
        if chunk is None:
            raise _damaged(self.folder, f"{self.name}.index ends before the bound")
        return chunk

    def directory(self, entry: _Entry) -> list[_Line]:
        """The directory of a record, once it and the header have passed their checks."""
        file = self.segment(entry.segment)
        header = self.read(file, entry.offset, min(_HEADER.size, entry.length))
        magic, version, track, count, *identity = _HEADER.unpack(header)
        size = count * _LINE.size + 8
        _require(_HEADER.size + size <= entry.length, "the record has the wrong length")
        rest = self.read(file, entry.offset + _HEADER.size, size)
        table, checksum = rest[:-8], int.from_bytes(rest[-8:], "little")
        _require(xxh3_64_intdigest(header + table) == checksum, "the header fails its checksum")
        _require(
            (magic, track) == (b"coldheap", _TRACKS.index(self.name))
            and identity == [self.fingerprint, entry.start, entry.end],
            "the record is not the one that the index names",
        )
        lines: list[_Line] = []
        at = entry.offset + _HEADER.size + size
        for fields in _LINE.iter_unpack(table):
            line = _Line._make((*fields, at))
            _require(
                line.parity < 2
                and (line.nim_class == 0) == (self.name == "cold")
                and (not lines or lines[-1][:2] < line[:2]),
                "the directory is out of order",
            )
            _require(
                line.codec <= _RANKS
                or (line.codec == _ECHOES and self.name == "cold")
                or (line.codec == _OPEN_SLOTS and self.name == "nim" and len(lines) < 32),
                f"a plane cannot have codec {line.codec} here",
            )
            lines.append(line)
            at += line.length
        _require(at == entry.offset + entry.length, "the record has the wrong length")
        needed = 2 if any(line.codec > _RANKS for line in lines) else 1
        _require(version == needed <= self.format, "the record has the wrong format")
        return lines

    def payload(self, entry: _Entry, line: _Line) -> bytes:
        payload = self.read(self.segment(entry.segment), line.offset, line.length)
        _require(xxh3_64_intdigest(payload) == line.checksum, "a payload fails its checksum")
        return payload

    def decode(self, before: _Entry, entry: _Entry) -> _Chunk:
        """The whole chunk of an entry."""
        lines = self.directory(entry)
        totals = [before.even, before.odd]
        for line in lines:
            totals[line.parity] += line.members
        _require(totals == [entry.even, entry.odd], "the counts differ from the index")
        size = (entry.end - entry.start) // 2
        _require(sum(line.members for line in lines) <= 2 * size, "more members than heaps")

        planes = [np.empty(0, np.uint64)]
        listed = np.zeros((2, size), np.bool_)  # by parity: the members of the lines so far
        shifted, k = None, None
        for line in lines:
            payload = self.payload(entry, line)
            if line.codec == _ECHOES:
                bits = self.follow(entry.start // 2, size, line.parity)
            elif line.codec == _OPEN_SLOTS:
                if shifted is None:
                    k = payload[16]
                    shifted = self.shifted(entry, k)
                _require(payload[16] == k, "the planes differ in k")
                bits = _fill_open_slots(payload[17:], shifted[line.parity] | listed[line.parity])
            else:
                bits = _unpack(_plain(line.codec, payload, size // 8))
            slots = np.flatnonzero(bits).astype(np.uint64)
            _require(0 < len(slots) == line.members, "a plane has the wrong members")
            if line.codec > _RANKS:
                stated = int.from_bytes(payload[:16], "little")
                _require(_tile_sum(bits, entry, line) == stated, "a plane has the wrong tile sum")
            listed[line.parity] |= bits
            planes.append(slots * np.uint64(2) + np.uint64(entry.start + line.parity))
        if self.name == "cold" and entry.start == 0:
            _require(listed[0, 0], "heap 0 is missing")

        heaps = np.concatenate(planes)
        _require(np.count_nonzero(listed) == len(heaps), "a heap is in two classes")
        classes = np.array([line.nim_class for line in lines], np.uint32)
        classes = classes.repeat([len(plane) for plane in planes[1:]])
        order = heaps.argsort(kind="stable")
        return _Chunk(before, entry, heaps[order], classes[order])

    def shifted(self, entry: _Entry, k: int) -> _Bits:
        """By parity, the slots of a nim chunk that classes 0 to k have taken."""
        assert self.cold is not None
        _require(k <= 64, "k is above 64")
        lead = min(entry.start, 64)  # the heaps before the chunk that can matter
        cold = np.zeros(64 + entry.end - entry.start, np.bool_)  # from heap start - 64 on
        for parity in 0, 1:
            # Only as far back as k, lest damage in a chunk that is not needed stop the answer.
            back = (min(k, lead) + parity) // 2
            size = back + (entry.end - entry.start) // 2
            bits = self.cold.follow(entry.start // 2 - back, size, parity)
            cold[64 - 2 * back + parity :: 2] = bits
        taken = cold[64:].copy()
        for shift in range(1, k + 1):
            taken |= cold[64 - shift : -shift]
        return np.stack([taken[0::2], taken[1::2]])

    def follow(self, first: int, size: int, parity: int) -> _Bits:
        """Whether the heaps 2 i + parity are cold, for `size` values of i from `first` on."""
        bits = np.zeros(size, np.bool_)
        # In batches, since the list of stretches can grow to one for each slot.
        for at in range(0, size, _BATCH):
            self.follow_batch(first + at, bits[at : at + _BATCH], parity)
        return bits

    def follow_batch(self, first: int, bits: _Bits, parity: int) -> None:
        """Fills `bits`, which are all False, for `follow`.

        A slot is the exclusive or of the flips along its chain and the literal at the chain's end,
        so these can be applied in any order. Sources lie before their chunk, so by always going on
        with the highest chunk that a stretch lies in, we come to each chunk at most once.
        """
        # The stretches still to read, a column each: its first slot counted from heap 0, its
        # length, and the place in `bits` that it is for. No two are for the same place.
        stretches = _cut_at_tiles(np.array([[first], [len(bits)], [0]], np.int64))
        while stretches.size:
            n = self.search(2 * int(stretches[0].max()), lambda entry: entry.end)
            _, entry = self.locate(n)
            here = stretches[0] >= entry.start // 2
            slot, length, place = stretches[:, here]
            slot -= entry.start // 2
            plane = self.plane(n, entry, parity)
            _apply(plane, slot, length, place, bits)
            distance = plane.distances[slot // _TILE_SLOTS]
            sources = np.stack([slot + entry.start // 2 - distance, length, place])[:, distance > 0]
            stretches = np.hstack([stretches[:, ~here], _cut_at_tiles(sources)])

    def plane(self, n: int, entry: _Entry, parity: int) -> _Plane:
        """A plane of cold chunk n, from the cache if it is there."""
        plane = self.planes.pop((n, parity), None)
        if plane is None:
            with self.blaming(n, entry):
                plane = self.read_plane(entry, parity)
            # Drop the oldest planes until this one fits.
            room, kept = _CACHE_BYTES - plane.cost, list(self.planes.items())
            used = sum(other.cost for _, other in kept)
            for key, other in kept:
                if used <= room:
                    break
                self.planes.pop(key, None)
                used -= other.cost
        self.planes[n, parity] = plane
        return plane

    def read_plane(self, entry: _Entry, parity: int) -> _Plane:
        tiles = (entry.end - entry.start) // _TILE
        line = next((line for line in self.directory(entry) if line.parity == parity), None)
        if line is None:
            bitmap = np.zeros(tiles * _TILE_BYTES, np.uint8)
        elif line.codec == _ECHOES:
            return _echoes(self.payload(entry, line), entry.start, tiles)
        else:
            bitmap = _plain(line.codec, self.payload(entry, line), tiles * _TILE_BYTES)
            members = np.count_nonzero(_unpack(bitmap))
            _require(members == line.members, "a plane has the wrong members")
        return _Plane(np.zeros(tiles, np.int64), np.empty(0, np.int32), bitmap)


def _ranges(starts: NDArray[np.int64], counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """The ranges from starts[i] on with counts[i] numbers, end to end."""
    earlier = counts.cumsum() - counts
    numbers = np.arange(int(counts.sum()), dtype=np.int64)
    numbers += (starts - earlier).repeat(counts)
    return numbers


def _cut_at_tiles(stretches: NDArray[np.int64]) -> NDArray[np.int64]:
    """The same stretches, in pieces that lie in one tile each."""
    slot, length, _ = stretches
    first_tile = slot // _TILE_SLOTS
    pieces = (slot + length - 1) // _TILE_SLOTS - first_tile + 1
    edge = _ranges(first_tile, pieces) * _TILE_SLOTS
    slot, length, place = stretches.repeat(pieces, axis=1)
    start, end = np.maximum(slot, edge), np.minimum(slot + length, edge + _TILE_SLOTS)
    return np.stack([start, end - start, place + start - slot])


def _apply(
    plane: _Plane,
    slot: NDArray[np.int64],
    length: NDArray[np.int64],
    place: NDArray[np.int64],
    bits: _Bits,
) -> None:
    """Toggles `bits` wherever these stretches of the plane have a flip or a literal member."""
    lo, hi = plane.flips.searchsorted(np.stack([slot, slot + length]).astype(np.int32))
    bits[plane.flips[_ranges(lo, hi - lo)] + (place - slot).repeat(hi - lo)] ^= True

    is_echo, tile = plane.distances > 0, slot // _TILE_SLOTS
    # The literals stand end to end, without the echoes between them.
    source = slot - is_echo.cumsum()[tile] * _TILE_SLOTS
    for at, size, to in np.stack([source, length, place])[:, ~is_echo[tile]].T.tolist():
        part = _unpack(plane.literals[at // 8 : (at + size + 7) // 8])
        bits[to : to + size] ^= part[at % 8 : at % 8 + size]


def _echoes(payload: bytes, start: int, tiles: int) -> _Plane:
    """What a payload of the echo codec says, for a chunk of `tiles` tiles from heap `start` on."""
    frame, size, codec = _ECHO_HEADER.unpack_from(payload)
    end = _ECHO_HEADER.size + frame
    _require(end <= len(payload), "the script runs past its payload")
    _require(10 * tiles <= size <= (10 + _TILE_SLOTS) * tiles, "the script has the wrong size")
    script = _inflate(payload[_ECHO_HEADER.size : end], size)
    distances = np.frombuffer(script, "<i8", tiles)  # one past 2^63 is negative, and so too short
    lengths = np.frombuffer(script, "<u2", tiles, 8 * tiles).astype(np.int64)
    lists = np.frombuffer(script, np.uint8)[10 * tiles :]

    is_literal, edge = distances == 0, _TILE * np.arange(tiles, dtype=np.int64)
    allowed = (
        (distances % 2 == 0)
        & (distances <= start + edge)
        & (distances >= edge + _TILE)
        & (distances >= (start + 255) // 256)
    )
    _require((is_literal | allowed).all(), "an echo has an impossible distance")
    _require(lengths.sum() == len(lists), "the lists of flips do not fill the script")
    _require(not lengths[is_literal].any(), "a literal has a list of flips")

    flips = _flips(lists, lengths)
    size = int(is_literal.sum()) * _TILE_BYTES
    _require(size or (codec, end) == (_RAW, len(payload)), "literals for no tile")
    return _Plane(distances // 2, flips, _plain(codec, payload[end:], size))


def _flips(lists: NDArray[np.uint8], lengths: NDArray[np.int64]) -> NDArray[np.int32]:
    """The flipped slots of a plane, from its tiles' lists, end to end, and their lengths."""
    is_flip = lists < 255
    # moved[i] is how far the first i bytes move `next`, if it is not reset between the lists.
    moved = np.zeros(len(lists) + 1, np.int64)
    np.cumsum(lists + is_flip, dtype=np.int64, out=moved[1:])
    slots = moved[1:] - is_flip - moved[lengths.cumsum() - lengths].repeat(lengths)
    _require((slots < _TILE_SLOTS).all(), "a list of flips runs past its tile")
    slots += (_TILE_SLOTS * np.arange(len(lengths))).repeat(lengths)
    return np.array(slots[is_flip], np.int32)


def _fill_open_slots(frame: bytes, taken: _Bits) -> _Bits:
    """The plane that a frame of the open slots codec stands for."""
    slots = np.flatnonzero(~taken)
    answers = _unpack(np.frombuffer(_inflate(frame, (len(slots) + 63) // 64 * 8), np.uint8))
    _require(not answers[len(slots) :].any(), "a member lies past the open slots")
    bits = np.zeros(len(taken), np.bool_)
    bits[slots] = answers[: len(slots)]
    return bits


def _tile_sum(bits: _Bits, entry: _Entry, line: _Line) -> int:
    """The tile sum of one plane."""
    tiles = np.packbits(bits, bitorder="little").reshape(-1, _TILE_BYTES)
    total = 0
    for tile in np.flatnonzero(tiles.any(axis=1)).tolist():
        inner = xxh3_128_intdigest(tiles[tile].tobytes()).to_bytes(16, "little")
        label = struct.pack("<QQ", entry.start // _TILE + tile, 2 * line.nim_class + line.parity)
        total += xxh3_128_intdigest(inner + label)
    return total % (1 << 128)


def _plain(codec: int, payload: bytes, size: int) -> NDArray[np.uint8]:
    """The raw bitmap, of `size` bytes, that a payload of a plain codec stands for."""
    if codec == _ROARING:
        slots = pyroaring.BitMap.deserialize(payload)
        _require(not slots or slots.max() < 8 * size, "a member lies outside its chunk")
        bits = np.zeros(8 * size, np.bool_)
        bits[np.array(slots.to_array(), np.int64)] = True
        return np.packbits(bits, bitorder="little")
    if codec == _ZSTD:
        payload = _inflate(payload, size)
    elif codec == _RANKS:
        payload = _unrank(payload, size)
    else:
        _require(codec == _RAW and len(payload) == size, f"no plane of codec {codec}")
    return np.frombuffer(payload, np.uint8)


def _unpack(bitmap: NDArray[np.uint8]) -> _Bits:
    return np.unpackbits(bitmap, bitorder="little").view(np.bool_)


def _inflate(frame: bytes, size: int) -> bytes:
    # The size that a frame states, if it states one, would be allocated whatever it is.
    stated = zstandard.get_frame_parameters(frame).content_size
    _require(stated in (size, zstandard.CONTENTSIZE_UNKNOWN), "a zstd frame has the wrong size")
    data = zstandard.decompress(frame, max_output_size=size)
    _require(len(data) == size, "a zstd frame has the wrong size")
    return data


def _unrank(payload: bytes, size: int) -> bytes:
    """The raw bitmap, of `size` bytes, that a payload of the rank codec stands for."""
    words, length = struct.unpack_from("<II", payload)
    # At most: the numbered units, the followers of each number, and every unit escaped.
    _require(words <= 992 + 992 * 16 + size // 2, "the side stream is too long")
    side = np.frombuffer(_inflate(payload[8 : 8 + length], 2 * words), "<u2")
    packed = np.frombuffer(_inflate(payload[8 + length :], size // 4), np.uint8)
    ranks = np.stack([packed & 15, packed >> 4], axis=1).ravel()

    at = 1 + int(side[0])
    _require(at <= 992, "too many numbered units")
    unit_of = side[:at]  # by number; place 0 only ever stands in for an escaped unit
    number_of = np.zeros(1 << 16, np.uint16)
    number_of[unit_of[1:]] = np.arange(1, at)
    followers = []
    for _ in unit_of:
        end = at + 1 + int(side[at])
        followers.append(side[at + 1 : end].tolist())
        at = end
    escaped = side[at:]
    _require(len(escaped) == np.count_nonzero(ranks == _ESCAPE), "wrong number of escaped units")

    # Each number depends on the one before it, so this loop cannot be left to NumPy.
    escapes = iter(number_of[escaped].tolist())
    numbers: list[int] = []
    for lane in ranks.reshape(4, -1):
        before = 0
        numbers += [
            before := next(escapes) if rank == _ESCAPE else followers[before][rank]
            for rank in lane.tobytes()
        ]
    units = unit_of[np.array(numbers, np.uint16)]
    units[ranks == _ESCAPE] = escaped
    return units.tobytes()


def _manifest(folder: Path) -> dict[str, Any]:
    """The newest sound manifest."""
    for name in ("manifest", "manifest.previous"):
        try:
            line, _, checksum = (folder / name).read_bytes().partition(b"\n")
            _require(checksum == f"{xxh3_64_hexdigest(line)}\n".encode(), "wrong checksum")
            manifest: dict[str, Any] = json.loads(line)
            if manifest["format"] > _FORMAT:
                raise StoreError(
                    f"{folder} has format {manifest['format']}, and this reader knows format "
                    f"{_FORMAT}; take coldheap.py from the coldheap that wrote the store"
                )
            _check_manifest(manifest)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (ValueError, KeyError, TypeError, RecursionError):  # it is unsound
            continue
        if name != "manifest":
            repair = _command(folder, "repair")
            message = f"the manifest of {folder} is missing or damaged; using the checkpoint before"
            warnings.warn(f"{message}; mend it with {repair}", stacklevel=3)
        return manifest
    if any(folder.glob("*.seg")):
        raise _damaged(folder, "it has no sound manifest")
    run = _command(folder, "run --to 1e6")
    raise StoreError(f"{folder} is no store; name the folder of one, or make one with {run}")


def _check_manifest(manifest: dict[str, Any]) -> None:
    """Raises ValueError, KeyError or TypeError if a key is missing or has an impossible value."""
    _require(manifest["format"] in (1, 2) and isinstance(manifest["game"], str), "wrong key")
    int(manifest["fingerprint"], 16)
    for track in _TRACKS:
        target, bound, chunks, segments = (manifest[track][key] for key in _TRACK_KEYS)
        numbers = [chunks, *segments, *([bound, target] if chunks else [])]
        _require(all(type(n) is int and n >= 0 for n in numbers), "wrong number")
        _require(bound <= target <= _MAX_BOUND if chunks else bound is None, "wrong bound")


def _natural(x: SupportsIndex) -> int:
    # Floats are refused even if whole: a large one may have been rounded on its way here.
    try:
        n = operator.index(x)
    except TypeError:
        raise TypeError(f"{x!r} is no integer; write 10**6, not 1e6, or use int()") from None
    _require(n >= 0, f"{n} is negative; heaps and terms count from 0")
    return n


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _command(folder: Path, words: str) -> str:
    # A path that starts with a dash would be taken for an option.
    path = f"./{folder}" if str(folder).startswith("-") else str(folder)
    return f"`coldheap {words} --store {shlex.quote(path)}`"


def _damaged(folder: Path, fault: str) -> StoreError:
    return _DamageError(f"{folder} is damaged: {fault}; mend it with {_command(folder, 'repair')}")


# The rest of the file is the command `verify`. The rule is that a heap of nim-value v has a move to
# each lower value, and none to v. For cold heaps alone, every hot heap counts as value 1, and only
# the value 0 is checked. If every heap up to x obeys the rule, then by induction all are right.

_SPAN = 1 << 20  # the heaps that are checked together, and the amounts that are tried together
_MOST_PAIRS = 1 << 24  # past this many sums, a Fourier transform is quicker than making each

# For a named game: its first moves, and the next from all those before it.
_NAMED_GAMES: dict[str, tuple[list[int], Callable[[list[int]], int]]] = {
    "fibonacci": ([1, 2], lambda moves: sum(moves[-2:])),
    "lucas": ([1, 2, 3, 4], lambda moves: sum(moves[-2:])),
    "tribonacci": ([1, 2, 4], lambda moves: sum(moves[-3:])),
    "pell": ([1, 2], lambda moves: 2 * moves[-1] + moves[-2]),
    "larsson-fox": ([1, 4], lambda moves: 3 * moves[-1] - moves[-2] + 1),
    "factorials": ([1], lambda moves: math.factorial(len(moves) + 1)),
    "squares": ([1], lambda moves: (len(moves) + 1) ** 2),
    "cubes": ([1], lambda moves: (len(moves) + 1) ** 3),
    "triangular": ([1], lambda moves: moves[-1] + len(moves) + 1),
    "pentagonal": ([1], lambda moves: moves[-1] + 3 * len(moves) + 1),
}
_PRIME_SHIFTS = {"primes": 0, "primes-1": -1, "primes+1": 1}


def _move_spans(store: Store, last: int) -> Iterator[_Numbers]:
    """The game's moves up to `last`, ascending, in groups that span under _SPAN amounts."""
    if store.game in _PRIME_SHIFTS:
        shift = _PRIME_SHIFTS[store.game]
        end = last + 1 - shift
        spans = (_primes(start, min(start + _SPAN, end)) for start in range(2, end, _SPAN))
        yield from (primes + shift for primes in spans if primes.size)
        return
    moves = np.array([move for move in _listed_moves(store, last) if move <= last], np.int64)
    while moves.size:
        span, moves = np.split(moves, [moves.searchsorted(moves[0] + _SPAN)])
        yield span


def _listed_moves(store: Store, last: int) -> list[int]:
    """The moves up to `last` at least, of any game but those of primes."""
    game = store.game
    if re.fullmatch(r"[0-9,]+", game):
        return [int(move) for move in game.split(",")]
    if re.fullmatch(r"(set|file):[0-9a-f]{16}", game):
        file = store._folder / "moves.bin"
        data = file.read_bytes() if file.exists() else b""
        sound = xxh3_64_intdigest(data) == store._cold.fingerprint
        store._cold.check(sound, "moves.bin is missing or fails its checksum")
        return [move for (move,) in struct.iter_unpack("<Q", data)]
    if powers := re.fullmatch(r"powers:([0-9]+)", game):
        return [int(powers[1]) ** exponent for exponent in range(64)]
    _require(
        game in _NAMED_GAMES,
        f"this reader knows the moves of the named games and of finite sets, not of {game}; "
        f"use {_command(store._folder, 'verify')}",
    )
    first, following = _NAMED_GAMES[game]
    moves = list(first)
    while moves[-1] < last:
        moves.append(following(moves))
    return moves


def _primes(start: int, end: int) -> _Numbers:
    """The primes from `start`, which is 2 or more, and under `end`."""
    is_prime = np.ones(max(end - start, 0), np.bool_)
    for prime in _primes(2, math.isqrt(end - 1) + 1).tolist() if end > 4 else []:
        is_prime[max(prime * prime, -(-start // prime) * prime) - start :: prime] = False
    return np.flatnonzero(is_prime) + start


def _outcomes(store: Store, start: int, end: int) -> _Numbers:
    """For each heap from `start` and under `end`, 0 if it is stored as cold, and else 1."""
    hot = np.empty(end - start, np.int64)
    for first in start, start + 1:
        places = hot[first - start :: 2]
        places[:] = ~store._cold.follow(first // 2, len(places), first % 2)
    return hot


def _nim_values(store: Store, start: int, end: int) -> _Numbers:
    """The stored nim-value of each heap from `start` and under `end`, as `Store.value` gives it."""
    heaps = np.arange(start, end, dtype=np.int64)
    last_cold = np.where(_outcomes(store, start, end) == 0, heaps, store.term(store.count(start)))
    values: _Numbers = heaps - np.maximum.accumulate(last_cold)
    at = start
    while at < end:
        chunk = store._nim.holding(at)
        members = slice(chunk.under(start), chunk.under(end))
        values[chunk.heaps[members].astype(np.int64) - start] = chunk.classes[members]
        at = chunk.entry.end
    return values


def _sums(heaps: _Numbers, moves: _Numbers) -> _Numbers:
    """Every heap plus every move, some perhaps more than once. Each list ascends."""
    if len(heaps) * len(moves) <= _MOST_PAIRS:
        return np.add.outer(heaps, moves).ravel()
    size = 1 << int(heaps[-1] - heaps[0] + moves[-1] - moves[0]).bit_length()
    one, other = (np.fft.rfft(np.bincount(part - part[0]), size) for part in (heaps, moves))
    # Each output counts pairs, and its rounding error at these lengths is far under 1/2.
    sums: _Numbers = np.flatnonzero(np.fft.irfft(one * other, size) > 0.5) + heaps[0] + moves[0]
    return sums


def _first_wrong(store: Store, start: int, end: int, nim: bool) -> tuple[int, str] | None:
    """The first heap from `start` and under `end` that breaks the rule, and how."""
    read = _nim_values if nim else _outcomes
    values = read(store, start, end)
    # For each value, the heaps for which it matters whether a move leads to it, and none is known.
    # Heaps of that value must stay here, and those of a higher one must leave.
    checked = range(int(values.max()) + 1 if nim else 1)
    unreached = [np.packbits(values >= value) for value in checked]
    for moves in _move_spans(store, end - 1):
        lowest = max(start - int(moves[-1]), 0)
        earlier = read(store, lowest, end - int(moves[0]))
        order = earlier.argsort(kind="stable")
        classes = np.split(order + lowest, earlier[order].searchsorted(range(1, len(checked) + 1)))
        for value in checked:
            wanted = np.unpackbits(unreached[value], count=end - start).view(np.bool_)
            # By parity, since in many games the heaps of one parity are soon all reached.
            for sources in _by_parity(classes[value]):
                for amounts in _by_parity(moves):
                    if wanted[(sources[0] + amounts[0] - start) % 2 :: 2].any():
                        reached = _sums(sources, amounts) - start
                        wanted[reached[(reached >= 0) & (reached < end - start)]] = False
            unreached[value] = np.packbits(wanted)

    faults = []
    for value in checked:
        is_reached = np.unpackbits(unreached[value], count=end - start) == 0
        goal = f"nim-value {value}" if nim else "a cold heap"
        for wrong, fault in (
            ((values == value) & is_reached, f"a move leads to {goal}"),
            ((values > value) & ~is_reached, f"no move leads to {goal}"),
        ):
            for place in np.flatnonzero(wrong)[:1].tolist():
                outcome = "as hot" if values[place] else "as cold"
                stored = f"with nim-value {values[place]}" if nim else outcome
                faults.append((start + place, f"is stored {stored}, but {fault}"))
    return min(faults, default=None)


def _by_parity(numbers: _Numbers) -> list[_Numbers]:
    """The even numbers and the odd, without a part that is empty."""
    is_odd = (numbers & 1).astype(np.bool_)
    return [part for part in (numbers[~is_odd], numbers[is_odd]) if part.size]


def _verify(store: Store, first: int, last: int) -> tuple[bool, str]:
    """Whether the heaps from `first` to `last` obey the rule, and the verdict in words."""
    _require(first <= store._held(last), f"--from {first} lies past the last heap, {last}")
    nim_last = -1 if store.nim_bound is None else min(last, store.nim_bound)
    for start in range(first, last + 1, _SPAN):
        ends = [
            (min(start + _SPAN, top + 1), nim) for top, nim in ((last, False), (nim_last, True))
        ]
        found = [_first_wrong(store, start, end, nim) for end, nim in ends if start < end]
        if faults := [fault for fault in found if fault]:
            return False, "FAILED: heap {} {}".format(*min(faults))
    verdict = f"ok: heaps {first} to {last} obey the rule of the game {store.game}"
    if nim_last >= first:
        verdict += f", and so do their nim-values up to {nim_last}"
    return True, verdict + ("; they are right if the stored heaps under them are" if first else "")


def _heap(text: str) -> int:
    """A heap as people type it: 1000000, 1,000,000, 1e6 or 10^6."""
    plain = re.sub(r"[,_](?=[0-9]{3}(?![0-9]))", "", text.strip().lower())
    if power := re.fullmatch(r"([0-9]{1,19})\^([0-9]{1,2})", plain):
        return int(int(power[1]) ** int(power[2]))
    if re.fullmatch(r"[0-9]{1,19}|[0-9]{1,19}(\.[0-9]{1,19})?e[0-9]{1,2}", plain):
        heap, fraction = divmod(Fraction(plain), 1)
        if not fraction:
            return heap
    raise argparse.ArgumentTypeError(f"{text!r} is no heap; write it like 1000000, 1e6 or 10^6")


def _main() -> int:
    """Runs the command. The exit codes are those of `coldheap verify`."""
    parser = argparse.ArgumentParser(
        description="Check a store against its game's rule, with no code of coldheap's. "
        "Import this file to read a store from Python."
    )
    parser.add_argument("command", choices=["verify"])
    parser.add_argument("store", help="the store's folder")
    parser.add_argument(
        "--from", dest="first", metavar="X", type=_heap, default=0, help="the first heap"
    )
    parser.add_argument(
        "--to", dest="last", metavar="Y", type=_heap, help="the last heap; by default the store's"
    )
    asked = parser.parse_args()
    try:
        store = Store(asked.store)
        ok, verdict = _verify(store, asked.first, store.bound if asked.last is None else asked.last)
    except _DamageError as error:
        ok, verdict = False, f"FAILED: {error}"
    except (StoreError, OSError, ValueError, IndexError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 3 if isinstance(error, StoreError | OSError) else 2
    print(verdict)
    return 0 if ok else 1


if __name__ == "__main__":
    sys.exit(_main())
