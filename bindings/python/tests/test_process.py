"""Signals, threads, forks and memory."""

import multiprocessing
import operator
import os
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import polycover

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def status(field):
    return int(Path("/proc/self/status").read_text().split(field + ":")[1].split()[0])


def wait_for_threads(most):
    """A search that went on would keep this waiting until the test run is ended."""
    while status("Threads") > most:
        time.sleep(0.01)


@on_linux
@pytest.mark.parametrize("ask", [operator.methodcaller("count"), lambda problem: next(problem.samples())])
def test_ctrl_c_ends_a_search_that_has_released_the_gil(endless, ask):
    before = status("Threads")
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ask(endless)
    wait_for_threads(before)


@on_linux
def test_an_iterator_that_is_dropped_ends_its_search(endless):
    before = status("Threads")
    solutions, unread = endless.solutions(), endless.samples()
    assert next(solutions).pieces and status("Threads") > before
    del solutions, unread
    wait_for_threads(before)


def test_progress_comes_on_the_caller_s_thread_and_can_end_the_search(endless):
    def report(progress):
        raise LookupError(threading.current_thread(), progress)

    with pytest.raises(LookupError) as caught:
        endless.count(progress=report, strategy="bitset")
    assert caught.value.args[0] is threading.current_thread() and caught.value.args[1].solutions > 0


def test_threads_share_a_model():
    model = polycover.Model(["a"])

    def add_and_count(name):
        model.add(["a"], name=name)
        return model.solve(force=[name]).options

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(add_and_count, range(1, 400))) == [[name] for name in range(1, 400)]
    assert model.count() == 399


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_problems_and_solutions_cross_processes(method, endless):
    puzzle, running = polycover.example("scott"), endless.solutions()
    next(running)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(operator.methodcaller("count"), [puzzle] * 3) == [520] * 3
        assert len(pool.apply(puzzle.solve).pieces) == 12
    assert next(running)


@on_linux
def test_small_calls_do_not_leak():
    def work(calls):
        for _ in range(calls):
            model = polycover.Model.from_options({"first": ["a", "b"], "second": ["b"]})
            assert model.solve().options == ["first"] and model.count() == 1
        for _ in range(calls // 20):
            assert next(model.solutions())

    work(5_000)
    before = status("RssAnon")
    work(60_000)
    assert status("RssAnon") - before < 3_000


def test_the_command_is_installed_and_can_start_itself(tmp_path):
    script = str(Path(sysconfig.get_path("scripts")) / "polycover")
    for start in [script], [sys.executable, "-m", "polycover"]:

        def run(line, start=start):
            return subprocess.run(
                [*start, *line.split()], capture_output=True, text=True, cwd=tmp_path, check=False
            )

        assert run("count --example queens").stdout == "92\n"
        assert run("solve --board 3x3 --pieces I2:any").returncode == 1
        assert ",links,92," in run("bench --example queens --strategy links --csv").stdout
    assert run("split --example queens --jobs 1 --out jobs").returncode == 0
    assert script in (tmp_path / "jobs" / "slurm.sh").read_text()


def test_importing_needs_no_other_package():
    line = "import sys, polycover; assert not {'numpy', 'scipy', 'pandas', 'typing_extensions'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", line], check=True)


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_can_use_a_model_that_was_being_built_when_it_was_forked():
    for _ in range(5):
        puzzle = polycover.Puzzle("150x150", "2x3:any")
        exporter = threading.Thread(target=puzzle.export, args=("dlx",))
        exporter.start()
        child = multiprocessing.get_context("fork").Process(target=puzzle.option, args=(0,))
        time.sleep(0.002)
        child.start()
        child.join()
        exporter.join()
        assert child.exitcode == 0
