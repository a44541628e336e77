"""What `faceterm doctor` looks at. Each check is a function of the settings, named in CHECKS."""

import ctypes
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path

from terminal.capture.realsense.live import RealSense
from terminal.capture.realsense.messages import Camera
from terminal.capture.source import open_source, unbroken
from terminal.cli.settings import Settings, load_settings, settings_file
from terminal.cli.sync import fleet_extra
from terminal.doors.settings import THIS_COMPUTER
from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import read_key
from terminal.gallery.level import level_in_force
from terminal.scan import InputError

# What the RealSense SDK and Open3D link to, and the Debian package that holds each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libgomp.so.1": "libgomp1",
    "libidn2.so.0": "libidn2-0",
    "libudev.so.1": "libudev1",
    "libusb-1.0.so.0": "libusb-1.0-0",
    "libX11.so.6": "libx11-6",
}


class Status(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    status: Status
    detail: str
    """One line. That of a fault ends with its remedy."""


def examine(config: Path | None, **options: object) -> Iterator[tuple[str, Finding]]:
    """Each finding, with the name of its check. A check that raises has found a fault."""
    if sys.platform == "linux":
        yield "libraries", check_libraries(LIBRARIES)
    if not find_spec("pyrealsense2"):
        remedy = "for a RealSense, use x86-64 Linux or Windows, or Python 3.12 on 64-bit Arm Linux"
        yield "libraries", Finding(Status.NOTE, f"pyrealsense2 is not installed; {remedy}")
    try:
        settings = load_settings(config, **options)
    except InputError as error:
        yield "settings", Finding(Status.FAULT, str(error))
        for name in CHECKS:
            yield name, Finding(Status.NOTE, "not checked; mend the settings first")
        return
    origin = settings_file(config) or "no settings file"
    yield "settings", Finding(Status.OK, f"{origin}: level {settings.level}, {settings.method}")
    for name, check in CHECKS.items():
        try:
            for finding in check(settings):
                yield name, finding
        except (InputError, OSError) as error:
            yield name, Finding(Status.FAULT, str(error))


def check_libraries(packages: Mapping[str, str]) -> Finding:
    missing = {}
    for library, package in packages.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing[library] = package
    if not missing:
        return Finding(Status.OK, "the system libraries are all there")
    remedy = f"run: sudo apt install {' '.join(missing.values())}"
    return Finding(Status.FAULT, f"missing {', '.join(missing)}; {remedy}")


def check_camera(settings: Settings) -> Iterator[Finding]:
    source = open_source(settings.source)
    with closing(unbroken(source)) as frames:
        frame = next(frames, None)
    if frame is None:
        raise InputError(f"{source.name} gives no frames; choose another source")
    if isinstance(source, RealSense) and source.camera:
        yield from describe_realsense(source.camera)
    else:
        height, width = frame.depth.shape
        yield Finding(Status.OK, f"{source.name} gives frames of {width} x {height}")
    if not frame.depth.any():
        yield Finding(Status.NOTE, "it sees no depth; uncover it, and stand 0.5 m in front of it")
    if not source.live:
        yield Finding(Status.NOTE, f"{source.name} is not a live camera, so it opens no door")


def describe_realsense(camera: Camera) -> Iterator[Finding]:
    device = f"{camera.model}, serial {camera.serial}, firmware {camera.firmware or 'unknown'}"
    yield Finding(Status.OK, f"{device}: {camera.mode}")
    if camera.usb.startswith(("1", "2")):
        remedy = "use a USB 3 port and cable with no hub, and push the plug in quickly"
        yield Finding(Status.FAULT, f"on USB {camera.usb}, too slow for its best mode; {remedy}")
    elif camera.usb:
        yield Finding(Status.OK, f"on USB {camera.usb}")
    if not camera.preset:
        yield Finding(Status.NOTE, "it took no preset; turn on advanced mode in RealSense Viewer")


def check_gallery(settings: Settings) -> Iterator[Finding]:
    path = settings.gallery
    for file in filter(None, (path, settings.key_file)):
        if os.name == "posix" and file.exists() and file.stat().st_mode & 0o077:
            remedy = f"run: chmod 600 {shlex.quote(str(file))}"
            yield Finding(Status.FAULT, f"{file} is open to other users; {remedy}")
    if settings.key_file:
        read_key(settings.key_file)
    if not path.exists():
        yield Finding(Status.NOTE, f"{path} does not exist yet; faceterm enroll makes it")
        return
    with Gallery.open(path, key_file=settings.key_file, read_only=True) as gallery:
        if problems := gallery.check():
            remedy = "put a backup in its place with faceterm restore"
            yield Finding(Status.FAULT, f"{'; '.join(problems)}; {remedy}")
        else:
            yield Finding(Status.OK, f"{path} is sound; people enrolled: {gallery.people.count()}")
            if (level := level_in_force(gallery, settings.level)) != settings.level:
                yield Finding(Status.NOTE, f"the level is {level}, as chosen at the screen")


def check_model(settings: Settings) -> Iterator[Finding]:
    if not settings.model:
        return
    from terminal.engine.model import load_model

    try:
        load_model(settings.model)
    except InputError as error:
        remedy = "make it with faceterm train, or remove model from the settings"
        yield Finding(Status.FAULT, f"{error}; {remedy}")
    else:
        yield Finding(Status.OK, f"{settings.model} loads")


def check_outputs(settings: Settings) -> Iterator[Finding]:
    """Each is reached, and none is driven."""
    from terminal.cli.service import outputs_of
    from terminal.doors.outputs import quietly_running

    with quietly_running(outputs := outputs_of(settings)):
        for output in outputs:
            output.wait_for_link()
            status = Status.FAULT if (trouble := output.trouble) else Status.OK
            yield Finding(status, f"{output.name}: {trouble or 'ready'}")
    if settings.osdp:
        yield from _check_secret(settings.osdp.key_file)
    if (mqtt := settings.mqtt) and not mqtt.encrypted and mqtt.host not in THIS_COMPUTER:
        yield Finding(
            Status.NOTE, "mqtt: without TLS, anyone on the network can read or forge events"
        )


def check_fleet(settings: Settings) -> Iterator[Finding]:
    if (site := settings.fleet) is None:
        return
    with fleet_extra():
        from terminal.fleet.once import probe
        from terminal.fleet.outbox import Outbox
    yield from _check_secret(site.key_file)
    if settings.gallery.exists():
        with Gallery.open(settings.gallery, key_file=settings.key_file, read_only=True) as gallery:
            standing, flagged = gallery.standing, gallery.flags.count()
            last = f"last in sync: {standing.ago()}; waiting to go: {len(Outbox(gallery.store))}"
            if standing.bar(site.offline_days):
                yield Finding(Status.FAULT, f"{last}; nobody is admitted, so run: faceterm sync")
            else:
                yield Finding(Status.OK if standing.synced else Status.NOTE, last)
        if flagged:
            yield Finding(Status.NOTE, f"people flagged: {flagged}; run: faceterm people flagged")
    else:
        yield Finding(Status.NOTE, "last in sync: never; run: faceterm sync")
    probe(site)
    yield Finding(Status.OK, "JetStream answers, and the key is good for the site")


def _check_secret(key: Path) -> Iterator[Finding]:
    if os.name == "posix" and key.exists() and key.stat().st_mode & 0o007:
        yield Finding(Status.FAULT, f"anyone can read {key}; run: chmod o= {shlex.quote(str(key))}")


CHECKS: dict[str, Callable[[Settings], Iterable[Finding]]] = {
    "camera": check_camera,
    "gallery": check_gallery,
    "model": check_model,
    "outputs": check_outputs,
    "fleet": check_fleet,
}
