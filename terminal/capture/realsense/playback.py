"""RealSense recordings: .bag and .db3."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from terminal.capture.formats.limits import check_pixels, damaged
from terminal.capture.realsense.messages import Damage, Fault, Image
from terminal.capture.realsense.process import CHILD, SdkProcess, to_frame
from terminal.scan import FRAME_RATE, Frame, InputError

ANSWER_SECONDS = 12.0  # opening reads the whole index, which is slow for gigabytes on an SD card
LONGEST_GAP = 3600.0  # seconds; a switch from the camera's clock to the host's jumps by years


def play(path: Path) -> Iterator[Frame]:
    """Every depth frame, timed from the first."""
    start, last = 0.0, None
    with _as_the_sdk_spells(path) as name, closing(SdkProcess((*CHILD, "play", name))) as child:
        try:
            while isinstance(message := child.receive(ANSWER_SECONDS), Image):
                _check(path, message)
                if last is None:
                    start = message.time
                elif not 0 < message.time - last < LONGEST_GAP:  # the camera's clock was reset
                    start += message.time - last - 1 / FRAME_RATE
                last = message.time
                yield to_frame(message, start)
        except (EOFError, TimeoutError):
            raise damaged(path, "the RealSense SDK failed on it") from None
    if isinstance(message, Damage):
        raise damaged(path, message.sign)
    if isinstance(message, Fault):
        raise InputError(f"{path}: {message.reason}")
    if last is None:
        raise InputError(f"{path}: holds no depth frames; record again with the depth stream on")


@contextmanager
def _as_the_sdk_spells(path: Path) -> Iterator[str]:
    """The SDK picks its reader by the suffix, and knows it in lower case alone."""
    if path.suffix.islower():
        yield str(path)
        return
    with TemporaryDirectory() as folder:
        link = Path(folder, f"recording{path.suffix.lower()}")
        link.symlink_to(path.resolve())
        yield str(link)


def _check(path: Path, image: Image) -> None:
    check_pixels(path, image.height, image.width)
    row, spare = divmod(len(image.pixels), 2 * image.height)
    if spare or row < image.width:
        raise damaged(path, "a frame is not of its stated size")
    finite = all(map(math.isfinite, (*image.lens, image.time)))
    if not (finite and min(image.lens[:2]) > 0 and 0 < image.unit <= 1000):
        raise damaged(path, "its intrinsics or its depth unit are missing")
