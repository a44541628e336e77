"""RealSense recordings: .bag and .db3."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from terminal.capture.formats.limits import check_pixels, damaged
from terminal.capture.realsense.messages import Fault, Image
from terminal.capture.realsense.process import CHILD, SdkProcess, to_frame
from terminal.scan import Frame, InputError

ANSWER_SECONDS = 12.0


def play(path: Path) -> Iterator[Frame]:
    """Every depth frame, timed from the first."""
    start = None
    with closing(SdkProcess((*CHILD, "play", str(path)))) as child:
        try:
            while isinstance(message := child.receive(ANSWER_SECONDS), Image):
                check_pixels(path, message.height, message.width)
                start = message.time if start is None else start
                yield to_frame(message, start)
        except (EOFError, TimeoutError):
            raise damaged(path, "the RealSense SDK failed on it") from None
    if isinstance(message, Fault):
        raise damaged(path, message.reason)
    if start is None:
        raise InputError(f"{path}: holds no depth frames; record again with the depth stream on")
