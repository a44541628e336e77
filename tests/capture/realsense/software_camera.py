"""A camera made of the real SDK's software device.

As a script it stands in for the driver's child process, and runs the driver's own code on the
cameras that `bench.json` lists. A test plugs, unplugs and hangs them by rewriting that file.
"""

import array
import ctypes
import json
import os
import sys
import threading
import time
from itertools import count
from pathlib import Path

import pyrealsense2 as rs

WIDTH, HEIGHT = 64, 48


class SoftwareCamera:
    def __init__(
        self, model="D435", serial="1", unit=0.001, modes=((WIDTH, HEIGHT, 30),), usb="3.2"
    ):
        self.device, self.unit = rs.software_device(), unit
        self.device.register_info(rs.camera_info.name, f"Intel RealSense {model}")
        self.device.register_info(rs.camera_info.serial_number, serial)
        self.device.register_info(rs.camera_info.usb_type_descriptor, usb)
        self.sensor = self.device.add_sensor("Stereo Module")
        self.sensor.add_read_only_option(rs.option.depth_units, unit)
        self.sensor.add_option(rs.option.visual_preset, rs.option_range(0, 6, 1, 0))
        for uid, (width, height, fps) in enumerate(modes):
            lens = rs.intrinsics()
            lens.width, lens.height = width, height
            lens.fx, lens.fy, lens.ppx, lens.ppy = width + 0.5, width + 1, width / 2, height / 2
            stream = rs.video_stream()
            stream.type, stream.fmt, stream.bpp, stream.uid = rs.stream.depth, rs.format.z16, 2, uid
            stream.width, stream.height, stream.fps, stream.intrinsics = width, height, fps, lens
            self.sensor.add_video_stream(stream)

    def send(self, number):
        """Frame `number`: a row's pixels count up from 5000 + number."""
        for active in self.sensor.get_active_streams():
            profile = active.as_video_stream_profile()
            row = array.array("H", range(5000 + number, 5000 + number + profile.width()))
            frame = rs.software_video_frame()
            frame.pixels = row * profile.height()
            frame.bpp, frame.stride, frame.profile = 2, 2 * profile.width(), profile
            frame.frame_number, frame.timestamp = number, 7000 + 40 * number
            frame.depth_units = self.unit
            self.sensor.on_video_frame(frame)

    def record(self, path, numbers):
        recorder = rs.recorder(str(path), self.device)
        sensor = recorder.sensors[0]
        sensor.open(sensor.profiles[0])
        sensor.start(lambda frame: None)
        for number in numbers:
            self.send(number)
            time.sleep(0.003)  # the recorder drops frames if 16 wait to be written
        time.sleep(0.1)
        sensor.stop()
        sensor.close()


def run_bench(bench, serial):
    from terminal.capture.realsense import child, sdk

    cameras = {}

    def plugged_in():
        for details in json.loads(bench.read_text())["cameras"]:
            if (key := str(details)) not in cameras:
                cameras[key] = SoftwareCamera(**details)
            yield cameras[key]

    def run():
        for number in count():
            state = json.loads(bench.read_text())
            if state["hang"]:
                ctypes.PyDLL(None).sleep(60)  # holds the GIL, as the SDK does
            for details in state["cameras"]:
                if camera := cameras.get(str(details)):
                    camera.send(number % 50_000)
            time.sleep(state["period"])

    bench.with_suffix(".pid").write_text(str(os.getpid()))
    threading.Thread(target=run, daemon=True).start()
    child.serve(sdk.watch(serial, lambda: [camera.device for camera in plugged_in()]))


if __name__ == "__main__":
    run_bench(Path(sys.argv[1]), sys.argv[3])
