"""The kiosk's own thread: frames from a source in, views out, and commands from any thread."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread

from terminal.capture.source import FrameSource, Outage
from terminal.engine.choices import Level
from terminal.gallery import names
from terminal.gallery.gallery import Gallery
from terminal.gallery.level import choose_level
from terminal.gallery.people import Consent
from terminal.kiosk.explanation import Explanation
from terminal.kiosk.machine import Kiosk
from terminal.kiosk.pin import OperatorPin
from terminal.kiosk.rehearsal import warm_up
from terminal.kiosk.upkeep import Upkeep
from terminal.kiosk.view import StatusItem, View
from terminal.scan import Frame

STOP_WITHIN = 3.0  # seconds; a source may block for 2
RATE_FRAMES = 30


class Runner:
    """`view` is always safe to read. No method but `run` and `stop` waits for the kiosk."""

    def __init__(
        self,
        kiosk: Kiosk,
        source: FrameSource,
        upkeep: Upkeep,
        *,
        paced: bool = False,
        configured: Level = Level.STANDARD,
    ) -> None:
        """`paced` plays a recording at its own speed, for someone to watch.

        `configured` is the level in the settings.
        """
        self.kiosk, self.source, self.upkeep, self._paced = kiosk, source, upkeep, paced
        self._configured, self._came = configured, time.monotonic()
        self.pin = OperatorPin(self.gallery)
        self.view = View()
        self.finished = Event()
        """Set once the source has ended, failed or been stopped."""
        self.failure: Exception | None = None
        """What ended a started runner, such as a damaged recording."""
        self._commands: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._stopping = Event()
        self._arrivals: deque[float] = deque(maxlen=RATE_FRAMES)

    @property
    def gallery(self) -> Gallery:
        return self.kiosk.recogniser.gallery

    @property
    def level(self) -> Level:
        return self.kiosk.recogniser.level

    @property
    def explanation(self) -> Explanation | None:
        return self.kiosk.explanation

    @property
    def stopped(self) -> bool:
        return self._stopping.is_set()

    @property
    def delay(self) -> float:
        """Seconds since the frame or the typed line that is in hand came."""
        return time.monotonic() - self._came

    def start(self) -> None:
        """Runs on a thread of its own."""
        Thread(target=self._run_apart, name="kiosk", daemon=True).start()

    def stop(self, wait: bool = True) -> None:
        self._stopping.set()
        if wait:
            self.finished.wait(STOP_WITHIN)

    def post(self, command: Callable[[], object]) -> None:
        """Has the kiosk's thread call this before its next frame."""
        self._commands.put(command)

    def enter(self, line: str) -> None:
        """A card number or a PIN, whichever the kiosk is waiting for."""
        self.post(partial(self._take_line, line, time.monotonic()))

    def start_enrolment(self, name: str, consent: Consent, *, force: bool = False) -> None:
        """Raises InputError if that is no name."""
        name = names.tidy(name)
        self.post(lambda: self.kiosk.start_enrolment(name, consent, force=force))

    def cancel_enrolment(self) -> None:
        """Abandons an enrolment, or dismisses one that has ended."""
        self.post(self.kiosk.cancel_enrolment)

    def set_level(self, level: Level) -> None:
        """It outlasts a restart. Raises InputError if the gallery cannot record it."""
        choose_level(self.gallery, level, self._configured)
        self.kiosk.recogniser.level = level

    def run(self) -> None:
        """On this thread, until the source ends or `stop` is called."""
        items = self.source.frames()
        try:
            self.upkeep.tick()
            warm_up(self.kiosk.recogniser)
            for item in self._at_its_speed(items) if self._paced else items:
                if self._stopping.is_set():
                    return
                came = time.monotonic()
                while not self._commands.empty():
                    self._commands.get()()
                self._take(item, came)
            self.kiosk.end()
            self._publish(StatusItem("camera", "ended"))
        finally:
            if isinstance(items, Generator):
                items.close()
            self.finished.set()

    def _run_apart(self) -> None:
        try:
            self.run()
        except Exception as error:
            self.failure = error

    def _take_line(self, line: str, came: float) -> None:
        self._came = came
        self.kiosk.enter(line)

    def _take(self, item: Frame | Outage, came: float) -> None:
        self._came = came
        if isinstance(item, Frame):
            self.kiosk.see(item)
            self._arrivals.append(time.monotonic())
            camera = StatusItem("camera", self.source.name)
        else:
            self.kiosk.lose_camera()
            self._arrivals.clear()
            camera = StatusItem("camera", item.reason, ok=item.starting)
        self.upkeep.tick()
        self._publish(camera)

    def _publish(self, camera: StatusItem) -> None:
        span = self._arrivals[-1] - self._arrivals[0] if self._arrivals else 0
        self.view = replace(
            self.kiosk.view(),
            camera=camera,
            frame_rate=(len(self._arrivals) - 1) / span if span else 0.0,
            people=self.upkeep.people,
            status=self.upkeep.status,
        )

    def _at_its_speed(self, items: Iterable[Frame | Outage]) -> Generator[Frame | Outage]:
        due, last = time.monotonic(), None
        for item in items:
            if isinstance(item, Frame):
                step = 0.0 if last is None else min(max(item.time - last, 0), 1)
                due, last = max(due + step, time.monotonic()), item.time
                self._stopping.wait(due - time.monotonic())
            yield item
