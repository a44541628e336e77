"""Every call into pyrealsense2. This module runs in the child process alone."""

import queue
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import count
from typing import Any

import pyrealsense2 as rs

from terminal.capture.realsense.messages import (
    Camera,
    Damage,
    End,
    Fault,
    Image,
    Message,
    Mode,
    Starting,
)
from terminal.capture.realsense.models import nearest_mode, tuning_for

SEARCH_SECONDS = 0.5
STALL_SECONDS = 1.0  # leaves the parent time to report a stall within 2 s
RESET_AFTER_STALLS = 3
START_SECONDS = 5.0
CHECK_CABLE = "check its cable and that the port is USB 3"


def _context() -> Any:
    # Without these settings, the SDK may look for cameras on the network.
    return rs.context({"inherit": False, "dds": {"enabled": False}})


def watch(serial: str, devices: Callable[[], Iterable[Any]] | None = None) -> Generator[Message]:
    """A camera's newest frame each time, until it fails. `devices` lists those plugged in."""
    devices = devices or _context().query_devices
    try:
        while isinstance(found := _choose(devices(), serial), Fault):
            yield found
            time.sleep(SEARCH_SECONDS)
        yield from _stream(found)
    except RuntimeError as error:
        yield Fault(
            f"cannot use the RealSense ({error}); close any other program that holds it, "
            f"install its udev rule, and {CHECK_CABLE}"
        )


def _choose(devices: Iterable[Any], serial: str) -> Any:
    cameras = {_info(d, "serial_number"): d for d in devices if _depth_sensors(d)}
    attached = ", ".join(sorted(cameras))
    if not cameras:
        return Fault(f"no RealSense camera found; {CHECK_CABLE}, and install its udev rule")
    if serial:
        missing = Fault(f"no RealSense camera has serial {serial}; those attached: {attached}")
        return cameras.get(serial, missing)
    if len(cameras) > 1:  # a guess could open one door for the face at another
        return Fault(f"several RealSense cameras ({attached}); choose with realsense:SERIAL")
    return cameras.popitem()[1]


def _stream(device: Any) -> Generator[Message]:
    sensor = _depth_sensors(device)[0]
    tuning, profiles = tuning_for(_info(device, "name")), _depth_profiles(sensor)
    mode = nearest_mode(tuning.mode, profiles)
    # Opening fails if another program is streaming, before a preset can disturb it.
    sensor.open(profiles[mode])
    preset = _set_preset(sensor, tuning.preset)
    newest: queue.Queue[Image] = queue.Queue()
    numbers = count()

    def keep(frame: Any) -> None:
        if next(numbers) >= mode.fps:  # the exposure takes a second to settle
            with suppress(queue.Empty):
                newest.get_nowait()
            newest.put(_image(frame, time.monotonic()))

    sensor.start(keep)
    try:
        details = ("name", "serial_number", "firmware_version", "usb_type_descriptor")
        model, serial, firmware, usb = (_info(device, detail) for detail in details)
        yield Camera(model, serial, firmware, usb, mode, preset)
        yield from _until_stalled(newest)
        # A camera that is stalled but still plugged in needs this to recover.
        with suppress(RuntimeError):
            device.hardware_reset()
    finally:
        with suppress(RuntimeError):
            sensor.stop()
            sensor.close()


def _until_stalled(newest: queue.Queue[Image]) -> Generator[Message]:
    stalls, due = 0, time.monotonic() + START_SECONDS
    while stalls < RESET_AFTER_STALLS:
        try:
            image = newest.get(timeout=STALL_SECONDS)
        except queue.Empty:
            if time.monotonic() < due:
                yield Starting()
            else:
                stalls += 1
                yield Fault(f"the RealSense has stopped sending frames; {CHECK_CABLE}")
        else:
            stalls, due = 0, 0
            yield image


def play(path: str) -> Generator[Message]:
    """Every depth frame of a recording."""
    # The SDK waits while the queue is full, so no frame is dropped.
    waiting: queue.Queue[Message] = queue.Queue(1)

    def on_frame(frame: Any) -> None:
        try:
            waiting.put(_image(frame, frame.timestamp / 1000))
        except RuntimeError as error:
            waiting.put(Damage(str(error)))

    def on_status(status: Any) -> None:
        if status == rs.playback_status.stopped:
            waiting.put(End())

    def on_error(_: Any, entry: Any) -> None:
        # At a damaged frame the SDK stops as it does at the end. Only its log tells them apart.
        if "Failed to read next frame" in entry.raw():
            waiting.put(Damage("a frame cannot be read"))

    try:
        rs.log_to_callback(rs.log_severity.error, on_error)
        playback = _context().load_device(path)
        playback.set_real_time(False)
        playback.set_status_changed_callback(on_status)
        if sensors := _depth_sensors(playback):
            sensors[0].open(next(iter(_depth_profiles(sensors[0]).values())))
            sensors[0].start(on_frame)
        else:
            yield End()
        while True:
            yield waiting.get()
    except (RuntimeError, UnicodeDecodeError):
        yield Damage("the RealSense SDK cannot open it")


def _image(frame: Any, seconds: float) -> Image:
    """A copy, because the stream stalls if the SDK's own frames are held."""
    depth = frame.as_depth_frame()
    lens = depth.profile.as_video_stream_profile().intrinsics
    # The SDK holds the unit as float32 metres, in which 0.001 is 0.00100000005.
    unit = float(f"{depth.get_units() * 1000:.6g}")
    pinhole = (lens.fx, lens.fy, lens.ppx, lens.ppy)
    return Image(bytes(depth.get_data()), depth.width, depth.height, unit, pinhole, seconds)


def _set_preset(sensor: Any, preset: str) -> str:
    try:
        sensor.set_option(rs.option.visual_preset, int(getattr(rs.rs400_visual_preset, preset)))
    except RuntimeError:  # presets need advanced mode, and the camera works without them
        return ""
    return preset


def _info(device: Any, name: str) -> str:
    detail = getattr(rs.camera_info, name)
    return device.get_info(detail) if device.supports(detail) else ""


def _depth_sensors(device: Any) -> list[Any]:
    return [sensor for sensor in device.sensors if _depth_profiles(sensor)]


def _depth_profiles(sensor: Any) -> dict[Mode, Any]:
    wanted = (rs.stream.depth, rs.format.z16)
    depth = (p for p in sensor.profiles if (p.stream_type(), p.format()) == wanted)
    videos = (profile.as_video_stream_profile() for profile in depth)
    return {Mode(video.width(), video.height(), video.fps()): video for video in videos}
