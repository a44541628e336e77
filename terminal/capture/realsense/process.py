"""The parent's end of the SDK's process."""

import pickle
import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import IO, cast

import numpy as np

from terminal.capture.realsense.messages import Image, Message
from terminal.scan import Frame, Lens

# -P keeps a stray module in the working folder from being imported.
CHILD = (sys.executable, "-P", "-m", "terminal.capture.realsense.child")
PIPE_BYTES = 2**20  # Linux's most; with the usual 64 kB, one frame waits for the GIL 30 times
GRACE_SECONDS = 0.3


class SdkProcess:
    """Nothing is sent until it is asked for, so frames never pile up."""

    def __init__(self, command: Sequence[str]) -> None:
        # In a session of its own, Ctrl-C reaches the parent alone.
        self._child = Popen(
            command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            pipesize=PIPE_BYTES,
            start_new_session=True,
        )
        self._requests = cast(IO[bytes], self._child.stdin)
        self._answers = cast(IO[bytes], self._child.stdout)
        self._reader = ThreadPoolExecutor(1, "realsense")
        self._answer: Future[Message] | None = None

    def receive(self, seconds: float) -> Message:
        """The next message. Raises TimeoutError if it is late, and EOFError if the child died."""
        self._answer = self._answer or self._reader.submit(self._ask)
        message = self._answer.result(seconds)
        self._answer = None
        return message

    def _ask(self) -> Message:
        try:
            self._requests.write(b"?")
            self._requests.flush()
            return cast(Message, pickle.load(self._answers))
        except (OSError, ValueError, pickle.UnpicklingError):
            raise EOFError from None

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        with suppress(TimeoutExpired):
            self._child.wait(GRACE_SECONDS)
        self._child.kill()
        # A child stuck in a USB call outlives even a kill, so the rest is not waited for.
        with suppress(TimeoutExpired):
            self._child.wait(GRACE_SECONDS)
            self._answers.close()
        self._reader.shutdown(wait=False)


def to_frame(image: Image, start: float) -> Frame:
    """The image in millimetres, with its time counted from `start`."""
    steps = np.frombuffer(image.pixels, np.uint16).reshape(image.height, -1)[:, : image.width]
    depth = np.multiply(steps, image.unit, dtype=np.float32)
    return Frame(depth, Lens(*image.lens), image.time - start)
