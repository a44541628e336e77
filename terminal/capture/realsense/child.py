"""The SDK's process: answers each byte on its standard input with one message."""

import faulthandler
import os
import pickle
import sys
from collections.abc import Generator
from contextlib import suppress

from terminal.capture.realsense.messages import Fault, Message

# Longer than any parent waits: this only ends a child that hangs after its parent was killed.
ORPHAN_SECONDS = 15


def serve(messages: Generator[Message]) -> None:
    """Runs until the messages or the parent end, then ends the process."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever the SDK prints must stay out of the answers
    with suppress(StopIteration, OSError):
        while os.read(0, 1):
            # A hang may hold the GIL. This timer runs in C, and needs none.
            faulthandler.dump_traceback_later(ORPHAN_SECONDS, exit=True)
            message = next(messages)
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(message, answers)
            answers.flush()
    faulthandler.dump_traceback_later(1, exit=True)
    messages.close()
    os._exit(0)  # the SDK's destructors can wait for ever on its threads


def _job(name: str, argument: str) -> Generator[Message]:
    try:
        from terminal.capture.realsense import sdk
    except ImportError as error:
        yield Fault(f"the RealSense driver does not load ({error}); run faceterm doctor")
    else:
        yield from sdk.watch(argument) if name == "watch" else sdk.play(argument)


if __name__ == "__main__":
    serve(_job(*sys.argv[1:]))
