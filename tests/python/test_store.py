"""What a program may expect of `Store`. Each test runs on scripts/coldheap.py and on the package."""

import json
import os
import pickle
import random
import shutil
from bisect import bisect_right

import coldheap
import numpy as np
import pyroaring
import pytest
import zstandard
from support import (
    BOUND,
    ECHOING,
    FIBONACCI,
    MOVES,
    ROOT,
    SLOTTED,
    TILE,
    at_fault,
    cli,
    export,
    flip,
    manifest,
    npy,
    open_chunks,
    raises,
    reader,
    records,
    rewrite,
    sieve,
    sources,
    spoil,
    write_manifest,
)


@pytest.fixture(params=[reader, coldheap], ids=["reader", "package"])
def module(request):
    return request.param


def test_the_stores_use_every_codec_and_several_chunks(stores):
    chunks = [list(records(store, "cold")) for store in stores.values()]
    assert min(map(len, chunks)) >= 3
    codecs = {line[2] for store in chunks for *_, planes in store for line, _ in planes}
    assert codecs == {0, 1, 2, 3, 4}  # codec 5 is for the nim track


@pytest.mark.parametrize("name", [*MOVES, "raw"])
@pytest.mark.filterwarnings("ignore:this rests on heaps past 40000")
def test_answers_agree_with_a_plain_sieve(module, stores, name):
    values = sieve(MOVES["cubes" if name == "raw" else name], BOUND)
    cold = [heap for heap, value in enumerate(values) if value == 0]
    counts = np.cumsum(np.array(values) == 0) - 1
    store = module.Store(stores[name])
    assert store.game == json.loads(cli(stores[name], "info", "--json"))["game"]
    assert (store.bound, store.nim_bound) == (BOUND, BOUND)
    assert store.cold(0, BOUND).tolist() == cold
    assert [store.term(n) for n in range(len(cold))] == cold

    rng = random.Random(1)
    edges = [x for tile in range(4) for x in range(tile * TILE - 4, tile * TILE + 5) if x >= 0]
    for x in sorted([*edges, BOUND, *rng.sample(range(BOUND), 500)]):
        assert (store.count(x), store.value(x)) == (counts[x], values[x])
    for _ in range(40):
        lo, hi = rng.choices([*edges, BOUND], k=2)
        heaps = store.cold(lo, hi)
        assert heaps.dtype == np.uint64
        assert heaps.tolist() == [heap for heap in cold if lo <= heap <= hi]
    # The last chunk holds this term, but the bound hides it.
    with raises(module, IndexError, f"holds {len(cold) - 1} terms"):
        store.term(len(cold))


def test_long_chunks_agree_with_the_binary(module, tmp_path):
    path, bound = tmp_path / "long", 9_000_000
    cli(path, "run", "--to", 5_000_001)
    cli(path, "run", "--to", bound)
    cli(path, "export", "cold", "--format", "npy", "-o", tmp_path / "cold.npy")
    store = module.Store(path)
    assert np.array_equal(store.cold(1, bound), np.load(tmp_path / "cold.npy"))
    starts = [entry[0] for entry, *_ in records(path, "cold")]
    assert len(starts) >= 4
    for x in [*starts[1:], *(start - 1 for start in starts[1:]), bound - 100]:
        n = int(cli(path, "query", "count", x))
        assert store.count(x) == n
        assert store.term(n) <= x < store.term(n + 1)
        assert store.term(n + 1) == int(cli(path, "query", "term", n + 1))


@pytest.mark.parametrize("bound", [0, 1, TILE - 1, TILE])
def test_bounds_at_edges(module, tmp_path, bound):
    cli(tmp_path / "s", "run", "--to", bound, "--nim")
    store, values = module.Store(tmp_path / "s"), sieve(FIBONACCI, bound)
    cold = [heap for heap, value in enumerate(values) if value == 0]
    assert store.cold(0, bound).tolist() == cold
    assert (store.count(bound), store.value(bound)) == (len(cold) - 1, values[bound])
    assert store.term(len(cold) - 1) == cold[-1]
    for question, x in (store.count, bound + 1), (store.value, bound + 1), (store.term, len(cold)):
        with pytest.raises(IndexError):
            question(x)


def test_a_store_without_nim_values(module, tmp_path):
    cli(tmp_path / "s", "run", "--to", 1000)
    store = module.Store(tmp_path / "s")
    assert store.nim_bound is None
    with raises(module, IndexError, "no nim-values.*--nim --to 144"):
        store.value(144)


def test_arguments(module, stores):
    class Integer:
        """Like Sage's, it is no int."""

        def __index__(self):
            return 28

    store = module.Store(str(stores["fibonacci"]))
    for n in Integer(), np.uint64(28), np.int8(28):
        assert store.term(n) == 150
        assert type(store.term(n)) is type(store.count(n)) is type(store.value(n)) is int
    assert store.cold(np.uint8(0), np.uint8(255)).tolist() == store.cold(0, 255).tolist()
    for question in store.term, store.count, store.value, lambda x: store.cold(x, 5):
        with raises(module, TypeError, r"write 10\*\*6"):
            question(1e3)
        with raises(module, ValueError, "negative"):
            question(-1)
    with raises(module, IndexError, f"--to {BOUND + 1}"):
        store.cold(0, BOUND + 1)


@pytest.mark.parametrize("file", ["cold.index", "cold-0000.seg", "nim.index", "nim-0000.seg"])
def test_a_flipped_bit_is_caught(module, copy, file):
    rng, bits = random.Random(2), 8 * (copy / file).stat().st_size
    for bit in [*range(0, min(bits, 1200), 37), *rng.sample(range(bits), 15), bits - 1]:
        flip(copy / file, bit)
        store = module.Store(copy)
        with raises(module, module.StoreError, "damaged.*`coldheap repair"):
            # The package reads only the planes that an answer needs, so it is asked for all.
            if module is coldheap:
                store.values(0, BOUND)
            [store.value(x) + store.count(x) for x in range(0, BOUND, TILE)]
        flip(copy / file, bit)


@pytest.mark.parametrize(
    "recode",
    [
        lambda codec, payload: (6, payload),
        lambda codec, payload: (codec, payload[: len(payload) // 2]),
        lambda codec, payload: (0, bytes(TILE // 16)),
    ],
    ids=["unknown codec", "half a payload", "no members"],
)
@pytest.mark.parametrize("name", ["fibonacci", "2,5,7"])
def test_a_bad_plane_under_a_good_checksum_is_caught(module, stores, tmp_path, name, recode):
    path = shutil.copytree(stores[name], tmp_path / "s")
    rewrite(path, recode)
    with raises(module, module.StoreError, "chunk 0 in cold-0000.seg"):
        module.Store(path).term(1)


@pytest.mark.parametrize("file", ["cold.index", "cold-0000.seg", "nim.index", "nim-0000.seg"])
def test_a_short_or_missing_file_is_caught_at_once(module, copy, file):
    os.truncate(copy / file, (copy / file).stat().st_size - 1)
    with raises(module, module.StoreError, f"{file} is too short"):
        module.Store(copy)
    (copy / file).unlink()
    with raises(module, module.StoreError, f"{file} is missing"):
        module.Store(copy)


@pytest.mark.parametrize(
    "damage",
    [
        lambda store: (store / "manifest").write_bytes(b""),
        lambda store: (store / "manifest").unlink(),
        lambda store: flip(store / "manifest", 81),  # in the format's number
        lambda store: write_manifest(store, {"format": 1}),
        lambda store: write_manifest(store, manifest(store) | {"fingerprint": None}),
    ],
    ids=["empty", "missing", "flipped", "keys missing", "wrong type"],
)
def test_an_unsound_manifest_gives_way_to_the_one_before(module, copy, damage):
    damage(copy)
    with pytest.warns(UserWarning, match="using the checkpoint before"):
        store = module.Store(copy)
    info = json.loads(cli(copy, "info", "--json"))
    assert (store.bound, store.nim_bound) == (info["bound"], info["nim_bound"])
    assert store.count(store.bound) == info["terms"]
    (copy / "manifest.previous").write_bytes(b"")
    with raises(module, module.StoreError, "no sound manifest"):
        module.Store(copy)


def test_a_newer_format_is_refused_without_falling_back(module, copy):
    write_manifest(copy, {"format": 3})
    with raises(module, module.StoreError, "has format 3"):
        module.Store(copy)


def test_the_records_of_another_game_are_caught(module, stores, copy):
    write_manifest(copy, manifest(copy) | {"fingerprint": manifest(stores["cubes"])["fingerprint"]})
    with raises(module, module.StoreError, "not the one"):
        module.Store(copy).term(1)


def test_what_is_no_store_yet(module, copy, tmp_path):
    for path in tmp_path, tmp_path / "missing", copy / "manifest":
        with raises(module, module.StoreError, "is no store"):
            module.Store(path)
    empty = {"target": 10, "bound": None, "chunks": 0, "segments": []}
    write_manifest(copy, manifest(copy) | {"cold": empty, "nim": empty})
    with raises(module, module.StoreError, "no heaps yet"):
        module.Store(copy)


def test_a_store_that_is_being_written(module, copy):
    expected = [0, *export(copy, "cold")]
    before = module.Store(copy)
    for file in "cold.index", "cold-0000.seg", "cold-0001.seg", "manifest.new":
        with open(copy / file, "ab") as stream:
            stream.write(b"unfinished" * 20)
    assert module.Store(copy).cold(0, BOUND).tolist() == expected
    cli(copy, "run", "--to", 2 * BOUND)
    assert (before.bound, module.Store(copy).bound) == (BOUND, 2 * BOUND)
    assert before.cold(0, BOUND).tolist() == expected


@pytest.mark.parametrize(("lo", "hi"), [(0, BOUND), (0, 0), (5, 9), (TILE - 3, 2 * TILE + 2)])
def test_exports_are_read_by_numpy_and_pyroaring(module, stores, tmp_path, lo, hi):
    def exported(sequence, form):
        words = "--format", form, "--from", lo, "--to", hi, "-o", tmp_path / form
        cli(stores["fibonacci"], "export", sequence, *words)
        return tmp_path / form

    store = module.Store(stores["fibonacci"])
    cold = store.cold(lo, hi).tolist()
    terms = [heap for heap in cold if heap]

    array = np.load(exported("cold", "npy"))
    assert (array.dtype, array.ndim, array.tolist()) == (np.uint64, 1, terms)
    array = np.load(exported("nim", "npy"))
    assert (array.dtype, array.shape) == (np.uint32, (hi - lo + 1,))
    assert array[::97].tolist() == [store.value(x) for x in range(lo, hi + 1, 97)]

    bits = np.unpackbits(np.fromfile(exported("cold", "bits"), np.uint8), bitorder="little")
    assert len(bits) == (hi - lo + 8) // 8 * 8
    assert (np.flatnonzero(bits) + lo).tolist() == cold

    assert list(pyroaring.BitMap64.deserialize(exported("cold", "roaring").read_bytes())) == terms


@pytest.mark.parametrize(
    "path",
    sorted(file.parent for file in ROOT.glob("tests/stores/format-*/*/manifest")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_the_pinned_stores_agree_with_the_binary(module, path, tmp_path):
    path = shutil.copytree(path, tmp_path / "s")
    store = module.Store(path)
    lo = max(1, store.bound - 5_000_000)
    assert np.array_equal(store.cold(lo, store.bound), npy(path, "cold", lo, store.bound))
    if store.nim_bound is not None:
        lo = max(0, store.nim_bound - 1_000_000)
        values = [store.value(x) for x in range(lo, store.nim_bound + 1, 101)]
        assert values == npy(path, "nim", lo, store.nim_bound)[::101].tolist()


def test_echoes_of_echoes_agree_with_the_binary(module, echoing):
    found = sources(echoing)
    chained = [n for (n, _), planes in found.items() if planes & found.keys()]
    assert manifest(echoing)["format"] == 2 and chained
    store, entries = module.Store(echoing), [entry for entry, *_ in records(echoing, "cold")]
    for n in chained[-1], min(found)[0]:
        lo, hi = entries[n][0] - 1000, min(entries[n][1] + 1000, ECHOING)
        assert np.array_equal(store.cold(lo, hi), npy(echoing, "cold", lo, hi))
        count = int(cli(echoing, "query", "count", hi - 5000))
        assert store.count(hi - 5000) == count
        assert store.term(count) == int(cli(echoing, "query", "term", count))


def test_damage_in_the_source_of_a_source_is_named(module, echoing, tmp_path):
    path, found = shutil.copytree(echoing, tmp_path / "s"), sources(echoing)
    # The chain reaches only a part of `middle`, so spoil all that it echoes.
    n, middle = max((n, p) for (n, _), planes in found.items() for p in planes & found.keys())
    for plane in found[middle]:
        spoil(path, *plane)
    names = "|".join(at_fault(path, chunk) for chunk, _ in found[middle])
    with raises(module, module.StoreError, f"damaged: ({names})a payload fails its checksum"):
        module.Store(path).count(list(records(path, "cold"))[n][0][0])


def test_open_slots_agree_with_the_binary(module, slotted):
    chunks = open_chunks(slotted)
    assert len(chunks) >= 2
    store, values = module.Store(slotted), npy(slotted, "nim", 0, SLOTTED)
    edges = [x for _, (start, *_) in chunks for x in range(max(0, start - 70), start + 70)]
    heaps = sorted([*edges, *range(0, SLOTTED, 97)])
    assert [store.value(x) for x in heaps] == values[heaps].tolist()


def test_damage_in_the_cold_heaps_under_open_slots_is_named(module, slotted, tmp_path):
    path = shutil.copytree(slotted, tmp_path / "s")
    _, (start, *_) = open_chunks(path)[-1]
    # Heap start - 1 is odd, and takes the first slots of the chunk if it is cold.
    n = bisect_right([entry[1] for entry, *_ in records(path, "cold")], start - 1)
    spoil(path, n, 1)
    with raises(module, module.StoreError, at_fault(path, n)):
        module.Store(path).value(start)


@pytest.mark.parametrize(
    "change",
    [
        lambda payload: payload[:16],
        lambda payload: payload[:16] + b"\x41" + payload[17:],
        lambda payload: payload[:16] + b"\x02" + payload[17:],
        lambda payload: payload[:17] + zstandard.compress(bytes(8)),
    ],
    ids=["no k", "k of 65", "wrong k", "too few bits"],
)
def test_bad_open_slots_are_refused(module, slotted, tmp_path, change):
    path = shutil.copytree(slotted, tmp_path / "s")
    rewrite(path, lambda codec, p: (codec, change(p) if codec == 5 else p), "nim")
    n, (start, *_) = open_chunks(path)[0]
    with raises(module, module.StoreError, at_fault(path, n, "nim")):
        module.Store(path).value(start)


def test_a_store_outlives_a_change_of_folder_and_can_be_pickled(module, copy, monkeypatch):
    monkeypatch.chdir(copy.parent)
    store = module.Store(copy.name)
    monkeypatch.chdir("/")
    assert store.term(28) == pickle.loads(pickle.dumps(store)).term(28) == 150
    assert repr(store) == f"<Store of fibonacci up to {BOUND} in {copy}>"
    with pytest.raises(IndexError):
        store.count(10**30)
