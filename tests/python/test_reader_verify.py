"""The command `verify` of scripts/coldheap.py, on sound stores and on wrong bits under valid checksums."""

import json
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import BINARY, BOUND, ROOT, TILE, cli, export, flip, reader, rewrite


def verify(store, *words):
    command = [sys.executable, ROOT / "scripts/coldheap.py", "verify", store, *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def named_games():
    listed = json.loads(subprocess.check_output([BINARY, "games", "--json"]))["games"]
    names = [game["name"] for game in listed]
    return [*names[: names.index("powers:B")], "powers:3", "2,5,7", "1..30,4000"]


@pytest.mark.parametrize("game", named_games())
def test_the_moves_and_a_sound_store_of_each_game(game, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_SPAN", 1500)
    monkeypatch.setattr(reader, "_MOST_PAIRS", 2000)
    cli(tmp_path / "s", "run", "--game", game, "--to", 2000, "--nim")
    cli(tmp_path / "s", "run", "--to", 5000)
    store = reader.Store(tmp_path / "s")
    moves = np.concatenate(list(reader._move_spans(store, 99_999))).tolist()
    assert moves == export(tmp_path / "s", "moves", "--to", 99_999)
    assert reader._verify(store, 0, 5000)[0]


def test_echoes_and_open_slots_pass(echoing, slotted):
    code, text = verify(echoing, "--from", "9.9e7", "--to", "99,100,000")
    assert code == 0 and "heaps 99000000 to 99100000 obey" in text
    code, text = verify(slotted, "--from", 900_001, "--to", "10^6")
    assert code == 0 and "nim-values up to 1000000" in text


def move_a_member(path, track, rng):
    """Swaps a member of some plane for a slot beside it, and seals the store again."""
    moved = []

    def recode(codec, payload):
        if moved or codec != 2:
            return codec, payload
        bits = np.unpackbits(np.frombuffer(reader.zstandard.decompress(payload), np.uint8))
        moved.append(rng.choice(np.flatnonzero(bits[1000:-1] > bits[1001:]).tolist()) + 1000)
        bits[moved[0] : moved[0] + 2] = 0, 1
        return 0, np.packbits(bits).tobytes()

    rewrite(path, recode, track)
    assert moved


@pytest.mark.parametrize("seed", range(3))
def test_a_wrong_cold_heap_under_valid_checksums_is_named_as_the_binary_names_it(tmp_path, seed):
    path = tmp_path / "s"
    cli(path, "run", "--game", "cubes", "--to", BOUND)
    move_a_member(path, "cold", random.Random(seed))
    found = subprocess.run(
        [BINARY, "verify", "--store", path, "--json"], capture_output=True, check=False
    )
    heap = json.loads(found.stdout)["first_wrong"]["heap"]
    for first in 0, heap:
        code, text = verify(path, "--from", first)
        assert code == 1 and f"FAILED: heap {heap} is stored as" in text
    assert verify(path, "--to", heap - 1)[0] == 0


def test_a_wrong_nim_value_is_named(stores, monkeypatch):
    store, read = reader.Store(stores["cubes"]), reader._nim_values
    for heap, change in (TILE, 1), (TILE + 1000, -1):
        heap = next(x for x in range(heap, BOUND) if store.value(x) > 1)

        def spoiled(store, start, end, heap=heap, change=change):
            return read(store, start, end) + change * (np.arange(start, end) == heap)

        monkeypatch.setattr(reader, "_nim_values", spoiled)
        ok, text = reader._verify(store, TILE - 5, BOUND)
        assert (
            not ok and f"heap {heap} is stored with nim-value {store.value(heap) + change}" in text
        )


def test_what_cannot_be_checked_is_said(stores, tmp_path):
    path = shutil.copytree(stores["file"], tmp_path / "s")
    cli(tmp_path / "formula", "run", "--game", "n^2+1", "--to", 100)
    for store, words, code, cause in [
        (tmp_path / "formula", [], 2, "coldheap verify"),
        (tmp_path / "none", [], 3, "no store"),
        (path, ["--to", BOUND + 1], 2, "extend it"),
        (path, ["--from", 7, "--to", 6], 2, "lies past"),
        (path, ["--from", "1.5"], 2, "is no heap"),
        (path, ["--to", 50_000], 0, "ok"),
    ]:
        found, text = verify(store, *words)
        assert found == code and cause in text and "Traceback" not in text
    flip(path / "moves.bin", 1)
    code, text = verify(path)
    assert code == 1 and "moves.bin" in text
