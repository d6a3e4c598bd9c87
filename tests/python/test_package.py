"""What the package has beyond the reader. The wheel must be installed."""

import doctest
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import sysconfig
import time
from array import array
from itertools import count
from pathlib import Path

import coldheap
import numpy as np
import pandas as pd
import pytest
from support import BINARY, BOUND, MOVES, ROOT, cli, flip, sieve

COMMAND = Path(sysconfig.get_path("scripts"), "coldheap")


class Integer:
    """Like Sage's, it is no int."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["fibonacci", "cubes", "2,5,7", "file"])
def test_arrays_agree_with_a_plain_sieve(name):
    values = np.array(sieve(MOVES[name], BOUND))
    cold = np.flatnonzero(values == 0)
    game = MOVES[name] if name == "file" else name
    for found, expected, dtype in [
        (coldheap.cold(game, BOUND), cold, np.uint64),
        (coldheap.nim(game, BOUND), values, np.uint32),
    ]:
        assert found.dtype == dtype and np.array_equal(found, expected)
        assert not found.flags.owndata  # the engine's vector does

    store, rng = coldheap.run(game, BOUND, nim=True), np.random.default_rng(1)
    heaps, numbers = rng.integers(BOUND + 1, size=(30, 70)).T, rng.integers(len(cold), size=999)
    assert np.array_equal(store.is_cold(heaps), values[heaps] == 0)
    assert np.array_equal(store.value(heaps), values[heaps])
    assert np.array_equal(store.count(heaps), np.cumsum(values == 0)[heaps] - 1)
    assert np.array_equal(store.term(numbers), cold[numbers])
    assert np.array_equal(store.values(32_000, 70_000), values[32_000:70_001])
    assert store.values(9, 5).size == store.term([]).size == 0


def test_lookups_follow_echoes(echoing):
    store = coldheap.Store(echoing, memory=1 << 20)
    cold = store.cold(0, store.bound)
    numbers = np.random.default_rng(2).integers(len(cold), size=50_000)
    assert np.array_equal(store.term(numbers), cold[numbers])
    assert np.array_equal(store.count(cold[numbers]), numbers)


def test_integers_and_games_of_every_kind():
    games = [2, 5, 7], {7, 5, 2}, np.array([2, 5, 7], np.int8), map(Integer, [2, 5, 7]), "2, 5, 7"
    for game in games:
        assert coldheap.cold(game, Integer(10)).tolist() == [0, 1, 4, 10]
    store = coldheap.run("fibonacci", np.uint16(1000))
    for numbers in [Integer(28), 1], (28, np.int8(1)), range(28, 0, -27), np.array([28, 1], ">i8"):
        assert store.term(numbers).tolist() == [150, 4]
    assert store.term(iter([28])).tolist() == store.term(array("q", [28])).tolist() == [150]
    assert Integer(169) in store and np.int64(144) not in store
    assert store.term(np.array(28)) == 150


def test_periods():
    assert coldheap.period([2, 4, 7], nim=True) == coldheap.Period(8, 3, 0)
    assert coldheap.period("all-but:2", nim=True).saltus == 2


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda s: coldheap.cold("sqares", 9), coldheap.InputError, "squares"),
        (lambda s: coldheap.cold(5, 9), TypeError, "no game"),
        (lambda s: coldheap.cold([], 9), ValueError, "empty"),
        (lambda s: coldheap.cold([0, 1], 9), ValueError, "0 is no move"),
        (lambda s: coldheap.cold([1.0], 9), TypeError, "must be an integer"),
        (lambda s: coldheap.cold("squares", 1e6), TypeError, r"10\*\*6"),
        (lambda s: coldheap.cold("file:missing", 9), FileNotFoundError, "missing"),
        (lambda s: coldheap.nim("squares", 10**17), MemoryError, "in pieces"),
        (lambda s: coldheap.run("squares", 10**19), coldheap.LimitError, "limit"),
        (lambda s: coldheap.run("squares", 10**30), coldheap.LimitError, "limit"),
        (lambda s: coldheap.period("squares"), coldheap.LimitError, "may have none"),
        (lambda s: coldheap.period([2, 5, 7], limit=20), coldheap.LimitError, "raise the limit"),
        (lambda s: 1001 in s, IndexError, "up to 1000, not 1001"),
        (lambda s: s.term([1, 10**30]), IndexError, "limit"),
        (lambda s: s.term(np.array([1, -1])), ValueError, "negative"),
        (lambda s: s.term(np.array([1.0])), TypeError, "must be an integer"),
        (lambda s: s.term(np.array([True])), TypeError, "mask"),
        (lambda s: s.term(np.broadcast_to(4, (10**7, 10**7))), MemoryError, "in pieces"),
        (lambda s: s.term(range(10**15)), MemoryError, "in pieces"),
        (lambda s: coldheap.cold("fibonacci", 10**15), MemoryError, "in pieces"),
        (lambda s: coldheap.cold("squares", 9, memory="4G"), TypeError, "in bytes"),
        (lambda s: s.stats(digits=10), TypeError, "digits must be a list"),
        (lambda s: s.values(0, 5), IndexError, "no nim-values.*nim=True"),
        (lambda s: s.stats(by="year"), ValueError, "decade"),
        (lambda s: s.stats(5, 4), ValueError, "past the last"),
        (lambda s: s.verify(sample=2), ValueError, "1"),
        (lambda s: s.check("riemann"), ValueError, "plouffe, gf"),
        (lambda s: s.check("gf"), TypeError, "needs a function"),
        (lambda s: s.check("plouffe", lo=5), TypeError, "takes no lo"),
        (lambda s: s.check("equidistribution", moduli=[0]), ValueError, "modul"),
        (lambda s: s.plot("pie"), ValueError, "ratio, count"),
        (lambda s: s.plot("ratio").save("a.gif"), ValueError, r"\.svg"),
        (lambda s: s.plot("ratio").save("missing/a.svg"), FileNotFoundError, "missing"),
        (lambda s: pickle.dumps(s), TypeError, "folder"),
    ],
)
def test_mistakes_get_the_right_kind_of_error(call, error, words):
    with pytest.raises(error, match=words):
        call(coldheap.run("fibonacci", 1000))
    assert not os.listdir()


def test_an_endless_iterable_of_moves_is_refused():
    with pytest.raises(coldheap.LimitError, match="number of moves"):
        coldheap.cold(count(1), 10)


def test_errors_carry_the_library_s_facts(copy):
    with pytest.raises(coldheap.InputError) as error:
        coldheap.run("squares", 10, store=copy)
    facts = pickle.loads(pickle.dumps(error.value)).facts
    assert (facts["cause"], facts["stored"], facts["asked"]) == (
        "wrong_game",
        "fibonacci",
        "squares",
    )
    flip(copy / "cold-0000.seg", 2000)
    with pytest.raises(coldheap.StoreError) as error:
        coldheap.Store(copy).term([28])
    assert error.value.facts["file"] == "cold-0000.seg"
    assert coldheap.Store(copy).verify()["ok"] is False


def test_a_store_warns_of_each_answer_past_its_files_largest_move():
    Path("moves.txt").write_text("1\n4\n9\n16\n")
    with pytest.warns(match="past 16"):
        coldheap.run("file:moves.txt", 100, store="s", nim=True)
    store = coldheap.Store("s")
    for ask in [
        lambda heap: heap in store,
        lambda heap: store.is_cold([1, heap]),
        store.count,
        store.value,
        store.info,
        lambda heap: store.term(heap - 10),
        lambda heap: store.cold(0, heap),
        lambda heap: store.values(0, heap),
        lambda heap: store.stats(hi=heap),
        lambda heap: store.plot("count", hi=heap),
    ]:
        ask(16)  # Any warning would be an error.
        with pytest.warns(match="past 16") as caught:
            ask(17)
        assert caught[0].filename == __file__


def test_a_table_is_a_game_only_if_it_has_one_column():
    expected = coldheap.cold([2, 5, 7], 50).tolist()
    assert coldheap.cold(pd.DataFrame({1: [2, 5, 7]}), 50).tolist() == expected
    with pytest.raises(TypeError, match="one column"):
        coldheap.cold(pd.DataFrame({1: [1, 2], 3: [2, 5]}), 50)


def test_results_that_cannot_fit_are_refused():
    for solve, game in [(coldheap.cold, "squares"), (coldheap.run, [2, 5, 7])]:
        with pytest.raises(coldheap.TooLargeError):
            solve(game, 10**18)


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_forked_processes_read_one_store_at_once():
    script = """if True:
        import os, coldheap
        coldheap.run("fibonacci", 3 * 10**8, store="s")
        heaps = list(range(0, 3 * 10**8, 5 * 10**6)) * 5
        expected = coldheap.Store("s").count(heaps).tolist()
        store = coldheap.Store("s")
        store.count(1)
        child = os.fork()
        assert [store.count(heap) for heap in heaps] == expected
        assert child == 0 or os.wait()[1] == 0
    """
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)


def test_a_file_of_moves_that_ends_too_soon_is_warned_of():
    Path("moves.txt").write_text("\n".join(f"{n} {n * n}" for n in range(1, 40)))
    with pytest.warns(match="read as a b-file"), pytest.warns(match="1,?521"):
        coldheap.cold("file:moves.txt", 2000)


def test_results_are_the_command_s(stores):
    path = stores["fibonacci"]
    store = coldheap.Store(path)
    for result, words in [
        (store.info(), "info"),
        (store.stats(), "stats"),
        (
            store.stats(7, 9999, by="teeth", digits=[3]),
            "stats --from 7 --to 9999 --by teeth --digits 3",
        ),
        (store.verify(), "verify"),
        (store.check("plouffe"), "check plouffe"),
        (store.check("gf", "4/(1-z)"), "check gf 4/(1-z)"),
        (store.check("recurrence", max_order=9), "check recurrence --max-order 9"),
        (store.check("density", lo=9), "check density --from 9"),
        (store.check("equidistribution", moduli=[3, 4]), "check equidistribution --moduli 3,4"),
    ]:
        command = [BINARY, *words.split(), "--json", "--store", path]
        assert result == json.loads(
            subprocess.run(command, capture_output=True, check=False).stdout
        )


@pytest.mark.parametrize("ending", ["svg", "pdf", "png", "csv"])
def test_plots_are_the_command_s(stores, ending):
    plot = coldheap.Store(stores["cubes"]).plot("count", fit=True, title="<b>", size=(500, 400))
    plot.save(f"ours.{ending}")
    words = "plot count --fit --title <b> --size 500x400 -o"
    cli(stores["cubes"], *words.split(), f"its.{ending}")
    assert Path(f"ours.{ending}").read_bytes() == Path(f"its.{ending}").read_bytes()
    assert "&lt;b&gt;" in plot._repr_svg_()


def interrupted(command):
    """Sends Ctrl-C to `command` once the store s has some heaps."""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        while run.poll() is None and not any(f.stat().st_size for f in Path("s").glob("*.seg")):
            time.sleep(0.02)
        run.send_signal(signal.SIGINT)
        out, _ = run.communicate()
    store = coldheap.Store("s")
    assert 0 < store.bound < 10**10 and store.verify()["ok"]
    return run.returncode, out


def test_ctrl_c_leaves_a_checkpoint_and_other_threads_run_meanwhile():
    program = """
import coldheap, glob, threading, time
def look():
    while not glob.glob("s/*.seg"):
        time.sleep(0.01)
    print("saw the run", flush=True)
thread = threading.Thread(target=look)
thread.start()
try:
    coldheap.run("squares", 10**10, store="s")
except KeyboardInterrupt:
    thread.join()
    print("stopped")
"""
    assert interrupted([sys.executable, "-c", program]) == (0, "saw the run\nstopped\n")


def test_info_shows_a_run_that_is_going_on():
    store = coldheap.run("squares", 1000, store="s")
    with subprocess.Popen([BINARY, "run", "--to", "1e10", "--store", "s", "--quiet"]) as run:
        while run.poll() is None and not (running := store.info()["running"]):
            time.sleep(0.02)
        run.terminate()
    assert running["solved"] >= 1000 and store.info()["running"] is None


def test_the_wheel_has_the_command():
    done = subprocess.run(
        [COMMAND, "check", "plouffe"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 1 and "where term 28 is 150" in done.stdout
    version = subprocess.check_output([sys.executable, "-m", "coldheap", "--version"], text=True)
    assert version == f"coldheap {coldheap.__version__}\n"
    words = "run --game squares --to 1e10 --store s"
    assert interrupted([COMMAND, *words.split()])[0] == 130


def test_progress_is_shown_if_asked_for(capsys, monkeypatch):
    monkeypatch.setattr("coldheap._resources._BAR_DELAY_SECONDS", 0)
    coldheap.cold("squares", 10**5)
    assert capsys.readouterr().err == ""
    coldheap.cold("squares", 10**5, progress=True)
    assert re.search("cold heaps|reading", capsys.readouterr().err)


@pytest.mark.parametrize("name", ["", "._errors", "._plot", "._solve", "._store"])
def test_the_examples_in_docstrings(name):
    failed, tried = doctest.testmod(sys.modules[f"coldheap{name}"])
    assert tried and not failed


def test_the_examples_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(manual, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried and not failed


def test_the_python_in_the_readme():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    exec(readme.split("```python\n")[1].split("```")[0], {})  # noqa: S102
    assert Path("sawtooth.pdf").exists()


def test_the_notebook():
    notebook = ROOT / "examples/fibonacci.ipynb"
    assert not any(cell.get("outputs") for cell in json.loads(notebook.read_text())["cells"])
    jupyter = [sys.executable, "-m", "jupyter", "execute"]
    subprocess.run([*jupyter, notebook, "--output", Path.cwd() / "run.ipynb"], check=True)
    outputs = Path("run.ipynb").read_text()
    for expected in "384 are odd, and the first is 169", "refuted", "image/svg+xml":
        assert expected in outputs


def test_a_game_answers_for_any_heap_in_any_play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The cold heaps of {1, 3, 4} are 0 and 2 modulo 7, and in misère play 1 and 3.
    misere = coldheap.Game([1, 3, 4], play="misere")
    assert [x for x in range(15) if misere.is_cold(x)] == [1, 3, 8, 10]
    assert coldheap.cold(misere, 14).tolist() == [1, 3, 8, 10]
    assert misere.count(7 * 10**17) == 2 * 10**17 and misere.term(2 * 10**17) == 7 * 10**17 - 4
    assert coldheap.Game("1,3,4").value(10**18 - 1) == 0
    assert coldheap.Game("fibonacci").move(10) is None
    with pytest.raises(coldheap.InputError, match="outcomes only"):
        misere.value(5)
    with pytest.raises(coldheap.InputError):
        coldheap.Game("squares", play="backwards")
    values = coldheap.nim("all-but:2,3", 200_000)
    assert values.tolist() == [x // 4 * 2 + x % 2 for x in range(200_001)]


def test_only_a_game_reads_the_default_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "squares.coldheap"
    folder.mkdir()
    assert coldheap.Game("squares").is_cold(7)
    coldheap.run("squares", 100, store=folder)
    (folder / "cold.index").write_bytes(b"")
    assert coldheap.cold("squares", 7).tolist() == [0, 2, 5, 7]
    with pytest.raises(coldheap.StoreError):
        coldheap.Game("squares").is_cold(7)
