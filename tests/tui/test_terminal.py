"""The screen in a process of its own, on a pseudo-terminal like the Linux console."""

import os
import pty
import re
import select
import subprocess
import sys

PROGRAM = """
import logging, time
from terminal.capture.source import Outage
from terminal.gallery.gallery import Gallery
from terminal.gallery.recogniser import Recogniser
from terminal.kiosk import runner
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.upkeep import Upkeep
from terminal.tui.app import show

class Unplugged:
    name, live = "test", False
    def frames(self):
        logging.getLogger("terminal").error("a fault")
        while True:
            time.sleep(0.05)
            yield Outage("unplugged")

runner.warm_up = lambda _: None
kiosk = Kiosk(Recogniser(Gallery.in_memory()))
show(runner.Runner(kiosk, Unplugged(), Upkeep(kiosk)))
"""


def test_it_outlives_any_byte_keeps_to_few_colours_logs_apart_and_ends_on_a_hang_up(tmp_path):
    ours, theirs = pty.openpty()
    unset = ("COLORTERM", "NO_COLOR")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    drawn = bytearray()

    def read_until(words, keys=b""):
        start = len(drawn)
        for _ in range(300):
            if words in drawn[start:]:
                return
            assert child.poll() is None, (tmp_path / "stderr").read_text()
            os.write(ours, keys)
            while select.select([ours], [], [], 0.2)[0]:
                drawn.extend(os.read(ours, 1 << 16))
        raise AssertionError(f"{words} never showed")

    with (tmp_path / "stderr").open("w") as stderr:
        child = subprocess.Popen(
            [sys.executable, "-c", PROGRAM],
            stdin=theirs,
            stdout=theirs,
            stderr=stderr,
            env=env | {"TERM": "linux"},
            start_new_session=True,
        )
    try:
        read_until(b"The camera is not working")
        os.write(ours, b"\xe9\xff")
        read_until(b"No operator PIN is set", keys=b"\x0f")
        os.close(ours)
        assert child.wait(60) == 1
    finally:
        child.kill()
        child.wait()
        os.close(theirs)
    assert not re.search(rb"[\[;][34]8;[25];", drawn)
    assert (tmp_path / "stderr").read_text() == "faceterm: a fault\n"
