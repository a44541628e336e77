import itertools
import os
import subprocess
import sys
import threading
import time

import pytest

from terminal.evaluation import batch
from terminal.scan import InputError


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(batch, "cores", lambda: 2)


def test_results_keep_their_order_when_later_work_ends_first(two_cores):
    def work(number):
        time.sleep(0.004 * (number % 3))
        return number

    assert list(batch.in_order(work, range(30))) == list(range(30))


def test_two_items_run_at_once(two_cores):
    meeting = threading.Barrier(2, timeout=20)
    assert sorted(batch.in_order(lambda n: meeting.wait() if n else -1, range(3))) == [-1, 0, 1]


def test_work_runs_only_a_little_ahead_of_its_reader(two_cores):
    started = []
    results = batch.in_order(started.append, itertools.count())
    list(itertools.islice(results, 5))
    results.close()
    assert len(started) <= 5 + 2 * batch.AHEAD


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no affinity on this system")
def test_only_the_cores_allowed_are_counted():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert batch.cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


FORKING = """
import os, threading, time
from terminal.evaluation import batch
batch.cores = lambda: 2
parent = os.getpid()

def places():
    found = list(batch.in_processes(lambda n: (n, os.getpid() == parent), range(20)))
    assert [n for n, _ in found] == list(range(20))
    return sum(here for _, here in found)

print(places(), flush=True)
time.sleep(0.2)
try:
    list(batch.in_processes(lambda n: n == 5 and os._exit(9), range(20)))
except ChildProcessError as error:
    print(error)
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(places())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_work_is_forked_unless_another_thread_runs_and_a_lost_worker_is_an_error():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output([sys.executable, "-c", FORKING], env=environment, text=True)
    alone, lost, threaded = output.splitlines()
    assert (alone, threaded) == ("1", "20")
    assert "killed" in lost


def test_an_unforeseen_fault_in_one_file_is_that_file_s_error(monkeypatch):
    monkeypatch.setattr(batch, "read_scan", lambda path, hints: 1 / 0)
    problem = batch.acquire("odd.ply")
    assert isinstance(problem, InputError)
    assert "odd.ply" in str(problem)
