"""Conditions, tables and boards from Python, held against the command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import coldheap
import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    line = [sys.executable, "-m", "coldheap", *map(str, words), "--json"]
    return json.loads(subprocess.run(line, capture_output=True, check=False).stdout)


def test_conditions_give_what_the_command_does():
    store = coldheap.run("fibonacci", 10**5, store="s", nim=True)
    pair, claim = "cold(h) and cold(h+6)", "g(h) = 4 => g(h+1) = 5"
    assert store.tally(pair, "h mod 7", by="decade") == command(
        "count", pair, "--group", "h mod 7", "--by", "decade", "--store", "s"
    )
    assert store.check("claim", claim, lo=400) == command(
        "check", "claim", claim, "--from", 400, "--store", "s"
    )
    assert (
        store.where(pair, 9, 5000).tolist()
        == command("export", "where", pair, "--from", 9, "--to", 5000)["values"]
    )
    assert coldheap.Game("1,2", play="misere").where("cold(h)", 10**17, 10**17 + 5).tolist() == [
        10**17,
        10**17 + 3,
    ]
    with pytest.raises(coldheap.BoundError):
        store.tally(pair, hi=10**5)
    with pytest.raises(coldheap.InputError, match="write cold"):
        store.where("colt(h)")
    with pytest.raises(coldheap.LimitError, match='by="step:'):
        coldheap.Game("1").tally(pair, hi=10**9, by="step:1")


@pytest.mark.parametrize("size", [1, 7, 100, 10**6])
@pytest.mark.parametrize("overlap", [0, 6, 500])
def test_chunks_cover_the_range_and_share_their_overlap(size, overlap):
    store = coldheap.run("squares", 1000, nim=True)
    values = store.values(0, 1000)
    for nim, truth in (True, values), (False, values == 0):
        pieces = list(store.chunks(3, 302, overlap, nim=nim, size=size))
        for start, piece in pieces:
            assert piece.dtype == truth.dtype and np.array_equal(
                piece, truth[start : start + len(piece)]
            )
        ends = [start + len(piece) for start, piece in pieces]
        assert [start for start, _ in pieces] == [3] + [end - overlap for end in ends[:-1]]
        assert ends[-1] == 303
    with pytest.raises(coldheap.BoundError):
        store.chunks(0, 1001)


def test_tables_go_into_pandas():
    table = pd.DataFrame(coldheap.periods("a,b,a+b", {"a": [1, 2, 3], "b": "a+1..5"}, nim=True))
    assert (
        table.to_dict("records")
        == command(
            "periods", "--family", "a,b,a+b", "--for", "a=1..3", "--for", "b=a+1..5", "--nim"
        )["rows"]
    )
    assert coldheap.periods(max_move=7, top=1)["set"] == [[2, 5, 7]]

    stores = [coldheap.run("fibonacci", 10**5, store="s"), coldheap.run("lucas", 9999, nim=True)]
    table = coldheap.compare(["s", stores[1]], 1000, where="h mod 2 = 1", among="cold(h)")
    assert table["share"] == table["odd_share"] and table["share"][1] == 0.5
    assert table["largest_nim_value"] == [None, int(stores[1].values(1000, 9999).max())]
    assert len(pd.DataFrame(table)) == 2

    points = pd.DataFrame(stores[0].plot("share", where="cold(h+1)", among="h mod 2 = 0").data)
    assert set(points.series) >= {"local", "cumulative"} and points.x.max() == 10**5 - 1
    cells = stores[0].plot("heaps", width=30).data
    assert sorted(cells["x"] + cells["y"]) == stores[0].cold(0, 899).tolist()


def test_b_files_the_report_and_repair():
    store = coldheap.run("fibonacci", 10**6, store="s")
    Path("b120904.txt").write_text("1 169\n2 635\n3 725\n")
    for checked in store, coldheap.Game("fibonacci"):
        assert checked.check("bfile", Path("b120904.txt")) == command(
            "check", "bfile", Path.cwd() / "b120904.txt"
        )
    store.report("a.html")
    assert "Plouffe" in Path("a.html").read_text()

    digest, segment = store.info()["digest"], Path("s/cold-0000.seg")
    segment.write_bytes(segment.read_bytes()[:-100] + bytes(100))
    with pytest.raises(coldheap.StoreError, match=r"coldheap\.repair"):
        coldheap.Store("s").stats()
    assert coldheap.repair("s")["repaired"] and coldheap.Store("s").info()["digest"] == digest


def test_boards_are_arrays():
    assert (
        coldheap.pairs("maharaja", 1000).tolist()
        == command("pairs", "maharaja", "--to", 1000)["pairs"]
    )
    assert coldheap.grid("wythoff", 30).tolist() == command("grid", "wythoff", "--to", 30)["grid"]
    assert coldheap.positions("sym:(t,0,0)|(t,t,0)|(t,t,t)", 100).sum() == 173_895
    assert coldheap.positions("sym:(t,0)|(t,t)", 7).tolist() == [[0, 0], [1, 2], [3, 5], [4, 7]]
    with pytest.raises(MemoryError):
        coldheap.grid("wythoff", 10**7)


def test_the_notebook_studies_a_family():
    notebook = ROOT / "examples/family.ipynb"
    assert "subprocess" not in notebook.read_text()
    jupyter = [
        sys.executable,
        "-m",
        "jupyter",
        "execute",
        notebook,
        "--output",
        Path.cwd() / "run.ipynb",
    ]
    subprocess.run(jupyter, check=True, env=os.environ | {"FAMILY_BOUND": str(10**5)})
    outputs = Path("run.ipynb").read_text()
    assert "Proved periodic: 1 of 37 games" in outputs and "image/png" in outputs


def test_a_table_of_digests_and_a_range(tmp_path):
    store = coldheap.run("fibonacci", 1000)
    table = tmp_path / "digests.csv"
    table.write_text("bound,terms,digest,by\n5,1,02b8382705c7e50757ccdbaa125f2160,me\n")
    with pytest.warns(UserWarning, match="skipped the column"):
        assert store.check("digests", table)["verdict"] == "proved"
    table.write_text("bound,terms,digest\n5,2,02b8382705c7e50757ccdbaa125f2160\n")
    assert store.check("digests", table)["first_mismatch"]["column"] == "terms"
    assert store.verify(lo=10, hi=19)["heaps_checked"] == 10
