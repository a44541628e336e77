"""A link on a thread of its own, so that it can delay nothing else, and reopened when it breaks."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import closing, suppress
from queue import Empty, Queue
from threading import Event, Thread

from terminal.doors.link import TICK, Link, LinkError, Notice, UndeliveredError

RETRY = 1.0  # seconds between attempts to open a link
SLOW = 3.0  # seconds in one call, after which a link counts as stuck
GRACE = 8.0  # seconds for a far end to turn up; OSDP takes as long to call a reader offline
MISS_SHOWN = 60.0  # seconds
CLOSE_WITHIN = 2.5  # seconds
STARTING = "starting"

log = logging.getLogger(__name__)


class Output:
    def __init__(self, name: str, connect: Callable[[], Link], kinds: frozenset[str]) -> None:
        """`kinds` are those of the notices that concern it."""
        self.name, self._connect, self._kinds = name, connect, kinds
        self._notices: Queue[Notice] = Queue()
        self._thread = Thread(target=self._run, name=name, daemon=True)
        self._stopping, self._tried = Event(), Event()
        self._trouble: str | None = STARTING
        self._missed, self._missed_at = "", -math.inf
        self._busy, self._tended = False, time.monotonic()

    @property
    def trouble(self) -> str | None:
        """Why nothing can be delivered at present."""
        if self._trouble is None and time.monotonic() - self._tended > SLOW:
            return "it is not answering"
        return self._trouble

    @property
    def missed(self) -> str | None:
        """Why the latest notice was not delivered, if that was a short while ago."""
        return self._missed if time.monotonic() - self._missed_at < MISS_SHOWN else None

    @property
    def busy(self) -> bool:
        return not self.trouble and bool(self._notices.unfinished_tasks or self._busy)

    def start(self) -> None:
        self._thread.start()

    def wait_for_link(self) -> None:
        """Until it is ready, or has failed."""
        self._tried.wait(2 * GRACE)

    def post(self, notice: Notice) -> None:
        """Returns at once. Nothing is kept for a link that is down."""
        if notice.kind not in self._kinds:
            return
        if trouble := self.trouble:
            self._miss(trouble)
        else:
            self._notices.put(notice)

    def stop(self) -> None:
        self._stopping.set()

    def join(self) -> None:
        self._thread.join(CLOSE_WITHIN)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                with closing(self._connect()) as link:
                    self._serve(link)
            except Exception as error:
                self._report(self._explain(error))
                self._stopping.wait(RETRY)

    def _serve(self, link: Link) -> None:
        opened = time.monotonic()
        while not self._stopping.is_set():
            trouble, self._busy, self._tended = link.tend(), link.busy, time.monotonic()
            if not (trouble and self._trouble == STARTING and self._tended - opened < GRACE):
                self._report(trouble)
            with suppress(Empty):
                self._deliver(link, self._notices.get(timeout=TICK))

    def _deliver(self, link: Link, notice: Notice) -> None:
        try:
            if notice.stale:
                raise UndeliveredError("it was too late")
            link.send(notice)
            self._busy, self._missed_at = link.busy, -math.inf
        except Exception as error:
            self._miss(self._explain(error))
            if not isinstance(error, UndeliveredError):
                raise
        finally:
            self._notices.task_done()

    def _report(self, trouble: str | None) -> None:
        if trouble != self._trouble and (trouble or self._trouble != STARTING):
            log.warning("%s: %s", self.name, trouble or "working again")
        self._trouble = trouble
        self._tried.set()

    def _miss(self, why: str) -> None:
        self._missed, self._missed_at = why, time.monotonic()
        log.warning("%s: not delivered: %s", self.name, why)

    def _explain(self, error: Exception) -> str:
        if isinstance(error, ModuleNotFoundError):
            return f"{error.name} is missing; install face-terminal with its extra '{self.name}'"
        if isinstance(error, LinkError | UndeliveredError):
            return str(error)
        return f"{type(error).__name__}: {error}"
