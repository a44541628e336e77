"""Whole programs, timed by the wall clock on chosen cores. Linux only."""

import json
import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from select import select
from tempfile import TemporaryFile
from time import perf_counter

CORES = sorted(os.sched_getaffinity(0))[:2]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """The most that it and its workers held together, looking twice a second."""
    lines: list[str]
    errors: str

    @property
    def results(self):
        return [json.loads(line) for line in self.lines]


def run(*command, cores=CORES, **variables):
    words = ["taskset", "--cpu-list", ",".join(map(str, cores)), *map(str, command)]
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        started, most = perf_counter(), 0
        process = subprocess.Popen(words, stdout=output, stderr=errors, env=os.environ | variables)
        ending = os.pidfd_open(process.pid)
        while not select([ending], [], [], 0.5)[0]:
            most = max(most, _megabytes(process.pid))
        seconds = perf_counter() - started
        os.close(ending)
        output.seek(0), errors.seek(0)
        done = Run(seconds, most, output.read().splitlines(), errors.read())
    if process.wait() not in (0, 1) or "Traceback" in done.errors:
        raise SystemExit(f"{' '.join(words[3:6])} failed:\n{done.errors}")
    return done


def typical(*command):
    """The median of five runs."""
    return sorted((run(*command) for _ in range(5)), key=lambda each: each.seconds)[2]


def _megabytes(pid):
    """A page that processes share is divided among them."""
    with suppress(OSError, IndexError):  # it has just ended
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own / 1000 + sum(map(_megabytes, workers))
    return 0
