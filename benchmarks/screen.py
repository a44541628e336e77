"""The screen on a pseudo-terminal, over the whole kiosk: `python -m benchmarks.screen [PART...]`.

The frames, of 848 x 480, are rendered beforehand and played at 30 a second, so that only the kiosk
and the screen are counted. A camera's driver is not, nor the terminal that shows the picture.
"""

import argparse
import asyncio
import os
import pty
import sys
import termios
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from textual import events
from threadpoolctl import threadpool_limits

from terminal.capture.simulation import acts
from terminal.capture.simulation.camera import SimulatedCamera
from terminal.gallery.gallery import Gallery
from terminal.gallery.people import Consent
from terminal.gallery.recogniser import Recogniser
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.runner import Runner
from terminal.kiosk.upkeep import Upkeep
from terminal.scan import FRAME_RATE, Scan
from terminal.tui.app import Terminal
from terminal.tui.operator.people import PeopleTab
from terminal.tui.operator.screen import OperatorScreen

SIZES = ((80, 24), (160, 50))
SECONDS, CROWD = 8.0, 100_000
CONSENT = Consent("simulated", "benchmark")


class Loop:
    name, live = "loop", False

    def __init__(self, *script):
        self.clip = list(SimulatedCamera(script, seed=1).frames())

    def frames(self):
        for number, frame in enumerate(cycle(self.clip)):
            yield replace(frame, time=number / FRAME_RATE)


class Counted(Terminal):
    CSS_PATH = Path(sys.modules[Terminal.__module__].__file__).with_name(Terminal.CSS_PATH)
    drawings = 0

    def post_display_hook(self):
        self.drawings += 1


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


async def watch(app, runner):
    await until(lambda: runner.view.frame_rate)
    await asyncio.sleep(1)
    clocks = (time.monotonic, time.process_time, time.thread_time, lambda: app.drawings)
    before = [clock() for clock in clocks]
    await asyncio.sleep(SECONDS)
    wall, whole, screen, drawn = (clock() - was for clock, was in zip(clocks, before, strict=True))
    each = f" ({1000 * screen / drawn:.1f} ms a drawing)" if drawn > SECONDS else ""
    return (
        f"{drawn / wall:.1f} drawings and {runner.view.frame_rate:.0f} camera frames a second; "
        f"{whole / wall:.1%} of a core, of which the screen {screen / wall:.1%}{each}"
    )


async def browse(app, runner):
    await until(lambda: runner.view.frame_rate)
    await app.push_screen(OperatorScreen(runner))
    times = []
    for label, key in (("open", "f2"), ("turn a page", "pagedown"), ("search", "7")):
        before = [tab.rows for tab in app.screen.query(PeopleTab)]
        wall, cpu = time.monotonic(), time.process_time()
        app.post_message(events.Key(key, None))
        await until(
            lambda b=before: any(t.rows and t.rows not in b for t in app.screen.query(PeopleTab))
        )
        wall, cpu = time.monotonic() - wall, time.process_time() - cpu
        times.append(f"{label} {1000 * wall:.0f} ms ({1000 * cpu:.0f} of CPU)")
    return ", ".join(times)


def run(gallery, loop, measure):
    kiosk = Kiosk(Recogniser(gallery))
    runner = Runner(kiosk, loop, Upkeep(kiosk), paced=True)
    app = Counted(runner)

    async def pilot(_):
        app.exit(await measure(app, runner))

    return app.run(auto_pilot=pilot)


def idle(gallery):
    return run(gallery, Loop(acts.empty_room(1)), watch)


def visitor(gallery):
    loop = Loop(replace(acts.visit(0, 3), walks=False))
    Recogniser(gallery).enrol("member", Scan("", tuple(loop.clip[:30])), CONSENT)
    return run(gallery, loop, watch)


def crowd(gallery):
    with gallery.transaction():
        for number in range(CROWD):
            gallery.people.add(f"{hash(str(number)) % 10**8} person {number}", CONSENT)
    return run(gallery, Loop(acts.empty_room(1)), browse)


def on_a_terminal(part, columns, lines):
    report = os.dup(1)
    child, terminal = pty.fork()
    if child == 0:
        termios.tcsetwinsize(1, (lines, columns))
        os.environ["COLORTERM"] = "truecolor"
        with TemporaryDirectory() as folder, Gallery.open(Path(folder, "g.db"), True) as gallery:
            os.write(report, f"{part.__name__}, {columns} x {lines}: {part(gallery)}\n".encode())
        os._exit(0)
    try:
        while last := os.read(terminal, 1 << 16):
            pass
    except OSError:  # how Linux tells that the other end has closed
        pass
    if os.waitpid(child, 0)[1]:
        sys.exit(last.decode(errors="replace"))


PARTS = {part.__name__: part for part in (idle, visitor, crowd)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="|".join(PARTS))
    for name in parser.parse_args().parts:
        for size in SIZES[name == "crowd" :]:
            on_a_terminal(PARTS[name], *size)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
