"""Against a mosquitto of the test's own, on a free loopback port."""

import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

import pytest
from paho.mqtt.client import CallbackAPIVersion, Client

from terminal.doors.broker import Broker
from terminal.doors.link import LinkError, Notice
from terminal.doors.settings import MqttSettings
from terminal.doors.topics import Topics
from tests.doors.site import configure, doctor, faceterm, play, until
from tests.kiosk.footage import FIRST, SECOND, STRANGER

PROGRAM = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
EVENT, AVAILABILITY = "faceterm/front-door/event", "faceterm/front-door/availability"

pytestmark = pytest.mark.skipif(not PROGRAM, reason="mosquitto is not installed")


class Mosquitto:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.process, self.listeners = None, []

    def start(self, *lines):
        head = [f"user {getpass.getuser()}", f"listener {self.port} 127.0.0.1"]
        Path("mosquitto.conf").write_text("\n".join([*head, *(lines or ["allow_anonymous true"])]))
        self.process = subprocess.Popen(
            [PROGRAM, "-c", "mosquitto.conf"], stderr=subprocess.DEVNULL
        )
        until(self._answers)

    def _answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def listen(self):
        """Gives a function that tells what has been heard on a topic."""
        client, messages, ready = Client(CallbackAPIVersion.VERSION2), [], []
        client.on_message = lambda *said: messages.append(said[2])
        client.on_subscribe = lambda *_: ready.append(True)
        client.connect("127.0.0.1", self.port)
        self.listeners.append(client)

        def heard(topic):
            ready.clear()
            client.subscribe("sync")
            until(lambda: client.loop(0.01) == 0 and ready)
            return [each.payload.decode() for each in messages if each.topic == topic]

        client.subscribe("#")
        until(lambda: client.loop(0.01) == 0 and ready)
        return heard

    def settings(self, **keys):
        configure("mqtt", host="127.0.0.1", port=self.port, **keys)
        return MqttSettings("127.0.0.1", self.port)


@pytest.fixture
def mosquitto():
    yield (mosquitto := Mosquitto())
    mosquitto.stop()


def people(events):
    return [(event["event_type"], event["person"]) for event in map(json.loads, events)]


def test_from_a_recording_to_a_subscriber(mosquitto, monkeypatch):
    def stop(shows):
        until(lambda: len(heard[0](EVENT)) == 2)
        assert people(heard[0](EVENT)) == [("accept", "first"), ("reject", None)]
        mosquitto.stop()
        shows("down")

    def restart(shows):
        mosquitto.start()
        heard.append(mosquitto.listen())
        shows("missed one")

    mosquitto.start()
    mosquitto.settings()
    heard = [mosquitto.listen()]
    accepted = play(monkeypatch, FIRST, STRANGER, stop, FIRST, restart, SECOND)
    assert accepted == ["first", None, "first", "second"]
    until(lambda: heard[1](AVAILABILITY) == ["online", "offline"])
    assert people(heard[1](EVENT)) == [("accept", "second")]
    event = json.loads(heard[1](EVENT)[0])
    assert list(event) == ["event_type", "person", "reason", "time"]
    assert datetime.fromisoformat(event["time"]).tzinfo

    retained = mosquitto.listen()
    assert (retained(EVENT), retained(AVAILABILITY)) == ([], ["offline"])
    entity = json.loads(*retained("homeassistant/event/faceterm_front-door/config"))
    assert (entity["state_topic"], entity["availability_topic"]) == (EVENT, AVAILABILITY)
    assert {"accept", "reject", "no_face", "error"} < set(entity["event_types"])


def test_a_broker_that_stalls_is_given_nothing_to_pass_on_later(mosquitto):
    mosquitto.start()
    heard = mosquitto.listen()
    with closing(Broker(mosquitto.settings(), "front-door", resident=True)) as broker:
        mosquitto.process.send_signal(signal.SIGSTOP)
        os.waitpid(mosquitto.process.pid, os.WUNTRACED)
        with pytest.raises(LinkError, match="not answering"):
            broker.send(Notice("accept", "", person="Ada", expires=time.monotonic() + 0.2))
    mosquitto.process.send_signal(signal.SIGCONT)
    until(lambda: heard(AVAILABILITY) == ["online", "offline"])
    assert heard(EVENT) == []


def test_doctor_and_the_test_command_leave_a_running_kiosk_alone(mosquitto):
    mosquitto.start()
    heard = mosquitto.listen()
    with closing(Broker(mosquitto.settings(), "front-door", resident=True)) as broker:
        assert doctor() == ("ok", "mqtt: ready")
        assert faceterm("door", "test", "mqtt").exit_code == 0
        broker.send(Notice("accept", "", person='Zoë "#"'))
        until(lambda: len(heard(EVENT)) == 2)
        assert people(heard(EVENT)) == [("test", None), ("accept", 'Zoë "#"')]
        assert heard(AVAILABILITY) == ["online"]


def test_tls_and_a_password_are_both_checked(mosquitto):
    for command in (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem",
        "mosquitto_passwd -c -b users door sesame",
        "mosquitto_passwd -b users guest sesame",
    ):
        subprocess.run(command.split(), check=True, capture_output=True)
    Path("rights").write_text("user door\ntopic write faceterm/#\n")
    mosquitto.start("certfile ca.pem", "keyfile key.pem", "password_file users", "acl_file rights")

    def tried(username="door", password="sesame", **keys):
        mosquitto.settings(username=username, password=password, **keys)
        output = faceterm("door", "test", "mqtt").output
        assert password not in output
        return output

    assert "took an event" in tried(ca_file="ca.pem")
    assert "refused the connection" in tried(password="barley", ca_file="ca.pem")
    assert "refused the event" in tried(username="guest", ca_file="ca.pem")
    assert "not trusted" in tried(tls=True)
    assert "mqtt.tls" in tried(tls=False)


def test_a_dead_broker_is_a_fault(mosquitto):
    mosquitto.settings()
    assert doctor()[0] == "fault"


def test_another_computer_is_reached_over_tls_unless_the_settings_say_not():
    assert MqttSettings("broker.example").address == ("broker.example", 8883)
    assert MqttSettings("broker.example", 1883).encrypted
    assert not MqttSettings("broker.example", tls=False).encrypted
    assert "sesame" not in repr(MqttSettings(username="door", password="sesame"))


def test_a_name_stays_one_level_of_a_topic():
    assert Topics("Tür 1/#+\n").event == "faceterm/Tür 1%2F%23%2B%0A/event"
    assert Topics("北门").identifier != Topics("南门").identifier
    assert Topics("北门").identifier.isascii()
