"""The real screen on the real kiosk, with a camera that shows what a test hands it."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import count
from queue import Queue

from textual import events

from terminal.kiosk.machine import Kiosk
from terminal.kiosk.policy import Mode, Policy
from terminal.kiosk.runner import Runner
from terminal.kiosk.upkeep import Upkeep
from terminal.scan import FRAME_RATE, Frame
from terminal.tui.app import Terminal
from tests.kiosk.footage import empty, said

PIN = "2468"
PATIENCE = 120  # seconds: the first test may have to compile the engine


class Camera:
    name, live = "test", False

    def __init__(self):
        self.queue = Queue()

    def frames(self):
        for number in count():
            if (item := self.queue.get()) is None:
                return
            yield replace(item, time=number / FRAME_RATE) if isinstance(item, Frame) else item
            self.queue.task_done()


class Rig:
    def __init__(self, runner, demo=None):
        self.runner, self.gallery, self.now, self.outcomes = runner, runner.gallery, 0.0, []
        self.app = Terminal(runner, demo, lambda: self.now)
        runner.kiosk.doorkeeper.listeners.append(self.outcomes.append)

    @property
    def said(self):
        return said(self.outcomes)

    @property
    def page(self):
        return type(self.app.screen).__name__

    @property
    def text(self):
        """All that is on the screen."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert not self.runner.failure
            assert time.monotonic() < deadline, f"the screen shows:\n{self.text}"
            await asyncio.sleep(0.03)

    async def sees(self, words):
        await self.until(lambda: words in self.text)

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause(0)
            await self.until(lambda: all(worker.is_finished for worker in self.app.workers))
        self.app.follow()
        await self.pilot.pause(0)

    async def film(self, *clips):
        for clip in clips or [empty(1)]:
            for frame in clip:
                self.runner.source.queue.put(frame)
        await self.until(lambda: not self.runner.source.queue.unfinished_tasks)
        await self.settle()

    async def press(self, *keys):
        for key in keys:
            self.app.post_message(events.Key(key, None))
            await self.settle()

    async def type(self, text):
        """All at once, as a card reader does. A newline is Enter."""
        for c in text:
            self.app.post_message(events.Key("enter" if c == "\n" else c, c))
        await self.settle()

    async def tap(self, words):
        """Clicks where these words last stand on the screen, above the status line."""
        await self.sees(words)
        lines = self.text.splitlines()[:-1]
        y = max(number for number, line in enumerate(lines) if words in line)
        x = lines[y].rindex(words) + len(words) // 2
        for kind in (events.MouseDown, events.MouseUp):
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
        await self.settle()

    async def unlock(self, tab="f1"):
        await self.press("ctrl+o")
        await self.type(PIN + "\n")
        await self.sees("Enrol someone")
        if tab != "f1":
            await self.press(tab)

    async def open_person(self, name):
        await self.unlock("f2")
        await self.tap(name)
        await self.sees("Consent")


@asynccontextmanager
async def running(recogniser, mode=Mode.FACE, size=(80, 24)):
    kiosk, camera = Kiosk(recogniser, policy=Policy(mode)), Camera()
    ticks = count()  # so that the gallery is looked at after every frame
    rig = Rig(Runner(kiosk, camera, Upkeep(kiosk, clock=lambda: next(ticks) / 2)))
    rig.runner.pin.set(PIN)
    try:
        async with rig.app.run_test(size=size) as rig.pilot:
            await rig.film()
            yield rig
    finally:
        camera.queue.put(None)
        rig.runner.stop()
    assert rig.runner.failure is None
