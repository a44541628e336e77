import resource
from pathlib import Path

import numpy as np
import pytest

from terminal.capture.recorder import Recorder
from terminal.capture.replay import Recording
from terminal.scan import Frame, InputError, Lens

LENS = Lens(425.125, 425.3, 32.1, 23.9)
OUT = Path("visit")


def noise(count, unit=1.0, most=65_535):
    steps = np.random.default_rng(1).integers(0, most, (count, 48, 64), endpoint=True)
    depths = np.multiply(steps, unit, dtype=np.float32)
    return [Frame(depth, LENS, number / 29.7) for number, depth in enumerate(depths)]


def flat(depth, time=0.0):
    return Frame(np.full((48, 64), depth, np.float32), LENS, time)


def assert_replays_as(frames):
    for replayed, frame in zip(Recording(OUT).frames(), frames, strict=True):
        np.testing.assert_array_equal(replayed.depth, frame.depth)
        assert (replayed.lens, replayed.time) == (frame.lens, frame.time)
    assert len((OUT / "timestamps.txt").read_text().split()) == len(frames)
    assert {path.name for path in OUT.iterdir()} == {"depth", "intrinsic.json", "timestamps.txt"}


@pytest.mark.parametrize("unit", [1, 0.25, 0.2, 0.125, 0.1])
def test_a_recording_replays_to_the_same_frames(unit):
    Recorder(OUT).record(frames := noise(3, unit))
    assert_replays_as(frames)


@pytest.mark.parametrize(("unit", "most"), [(1, 6553), (0.1, 65_535)])
@pytest.mark.parametrize("first", [0, 500])
def test_a_first_frame_that_hides_the_unit_loses_no_detail(unit, most, first):
    Recorder(OUT).record(frames := [flat(first), *noise(3, unit, most)[1:]])
    assert_replays_as(frames)


def test_what_is_too_far_to_hold_does_not_wrap_round_to_near():
    Recorder(OUT).record([flat(7000.5)])
    assert_replays_as([flat(0)])


def test_only_the_owner_can_read_it():
    Recorder(OUT).record(noise(1))
    assert {path.stat().st_mode & 0o077 for path in (OUT, *OUT.rglob("*"))} == {0}


def test_nothing_is_overwritten():
    late = Recorder(OUT)
    Recorder(OUT).record(frames := noise(2))
    for taken in (OUT, OUT / "intrinsic.json"):
        with pytest.raises(InputError, match="already exists"):
            Recorder(taken)
    with pytest.raises(FileExistsError):
        late.record([flat(1)])
    assert_replays_as(frames)


def test_an_interruption_keeps_the_frames_so_far():
    def interrupted():
        yield from noise(2)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Recorder(OUT).record(interrupted())
    assert_replays_as(noise(2))


def test_another_camera_s_frames_are_not_mixed_in():
    with pytest.raises(InputError, match="changed its resolution or its intrinsics"):
        Recorder(OUT).record([flat(1), Frame(flat(1).depth, Lens(99, 99, 1, 1), 1)])
    assert_replays_as([flat(1)])


@pytest.mark.parametrize("whole", [0, 2])
def test_a_write_that_fails_midway_leaves_whole_frames_or_nothing(whole):
    small = [flat(500, time) for time in range(whole)]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(InputError, match="visit: cannot write"):
            Recorder(OUT).record([*small, *noise(1, 0.1)])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    if whole:
        assert_replays_as(small)
    else:
        assert not OUT.exists()
