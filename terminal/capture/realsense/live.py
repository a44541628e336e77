"""A live RealSense camera that comes back by itself after any fault."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing

from terminal.capture.realsense.messages import Camera, Fault, Image
from terminal.capture.realsense.process import CHILD, SdkProcess, to_frame
from terminal.capture.source import Outage
from terminal.scan import Frame

ANSWER_SECONDS = 1.4  # above the child's own wait for a frame, and under the promised 2 s
# Late answers before the child is killed. Opening a camera and loading a preset takes seconds.
PATIENCE_STARTING, PATIENCE_STREAMING = 7, 2
RETRY_SECONDS = 0.5
STALE_SECONDS = 0.5  # an older frame may show someone who has left

STARTING = Outage("the camera is starting", starting=True)
HUNG = Outage("the RealSense driver is not answering; if this lasts, plug the camera in again")
CRASHED = Outage("the RealSense driver has stopped; if this lasts, plug the camera in again")


class RealSense:
    live = True

    def __init__(self, serial: str = "", child: Sequence[str] = CHILD) -> None:
        self.name = f"realsense:{serial}" if serial else "realsense"
        self.camera: Camera | None = None
        """The device that was opened last."""
        self._command = (*child, "watch", serial)

    def frames(self) -> Generator[Frame | Outage]:
        # The host's clock times the frames, because the camera's starts again at each replug.
        start = time.monotonic()
        while True:
            with closing(SdkProcess(self._command)) as child:
                outage = yield from self._until_failure(child, start)
            yield outage
            time.sleep(RETRY_SECONDS)

    def _until_failure(
        self, child: SdkProcess, start: float
    ) -> Generator[Frame | Outage, None, Outage]:
        last_words, streaming, late = CRASHED, False, 0
        while late < (PATIENCE_STREAMING if streaming else PATIENCE_STARTING):
            try:
                message = child.receive(ANSWER_SECONDS)
            except EOFError:
                return last_words
            except TimeoutError:
                late += 1
                yield HUNG if streaming else STARTING
                continue
            last_words, late = CRASHED, 0
            match message:
                case Image():
                    streaming = True
                    if time.monotonic() - message.time < STALE_SECONDS:
                        yield to_frame(message, start)
                case Fault(reason):
                    yield (last_words := Outage(reason))
                case Camera():
                    self.camera = message
                    yield STARTING
                case _:
                    yield STARTING
        return HUNG
