"""The kiosk as systemd runs it, and the files that install it."""

import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.markers import Marker

from terminal.cli.settings import Settings, load_settings
from terminal.gallery.gallery import Gallery
from terminal.gallery.terms import read_terms
from tests.doors.site import configure, faceterm, record
from tests.kiosk.footage import FIRST

ROOT = Path(__file__).parents[2]
# An empty room for ever, in a session whose terminal is its standard input.
PROGRAM = """
import fcntl, itertools, termios
from terminal.capture.replay import Recording
from terminal.cli.main import main
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
room = list(Recording("day").frames())[-1]
Recording.frames = lambda _: itertools.repeat(room)
main()
"""


def test_it_feeds_the_watchdog_takes_a_card_and_pin_unseen_and_ends_on_sigterm():
    with Gallery.open("gallery.db", create=True) as gallery:
        read_terms(card="1003", pin="7316").apply(gallery, gallery.people.add("Cy").key)
    configure("relay", pin=17, active="high")
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-c", PROGRAM, "kiosk", "--source", record(FIRST), "--json"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.settimeout(300)  # it may have to compile
        kiosk = subprocess.Popen(
            [*command, "--drive-outputs"],
            stdin=terminal,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"NOTIFY_SOCKET": "notify", "GPIOZERO_PIN_FACTORY": "mock"},
            start_new_session=True,
        )
        try:
            said = systemd.recv(1000).decode().splitlines()
            os.write(keyboard, b"0001003\r7316\r")
            assert select.select([kiosk.stdout], [], [], 60)[0]
            kiosk.send_signal(signal.SIGTERM)
            visits, log = kiosk.communicate(timeout=60)
        finally:
            kiosk.kill()
    assert said == ["READY=1", "WATCHDOG=1", "STATUS=camera: day; relay: ready"]
    assert (kiosk.returncode, json.loads(visits)["person"]) == (0, "Cy")
    assert b"7316" not in log
    assert not select.select([keyboard], [], [], 0)[0]


def test_the_unit_names_commands_that_exist():
    lines = (ROOT / "deploy/faceterm.service").read_text().splitlines()
    start, stop = (line.split()[1:] for line in lines if line.startswith("Exec"))
    assert faceterm(*start, "--help").exit_code == faceterm(*stop).exit_code == 0


def test_a_raspberry_pi_on_python_3_12_gets_the_camera_and_gpio_drivers():
    pi = {"sys_platform": "linux", "platform_machine": "aarch64"}
    pi |= {"python_version": "3.12", "python_full_version": "3.12.9"}
    locked = {p["name"]: p for p in tomllib.loads((ROOT / "uv.lock").read_text())["package"]}
    ours = locked["face-terminal"]
    wanted = [*ours["dependencies"], *ours["optional-dependencies"]["all"]]
    names = {
        each["name"] for each in wanted if Marker(each.get("marker", "os_name != ''")).evaluate(pi)
    }
    for name in ("pyrealsense2", "lgpio", "libosdp", "open3d"):
        assert name in names
        assert any("cp312" in w["url"] and "aarch64" in w["url"] for w in locked[name]["wheels"])


@pytest.mark.parametrize("page", ["access", "doors", "install"])
def test_the_manual_s_settings_load(page):
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    assert examples
    for example in examples:
        Path("faceterm.toml").write_text(example)
        assert load_settings() != Settings()
