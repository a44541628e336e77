"""Events for an MQTT broker. Each connection has a new client, so none inherits old messages."""

import math
import socket
import ssl
import sys
import time

from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from terminal.doors.link import FRESH, TICK, Link, LinkError, Notice, UndeliveredError
from terminal.doors.settings import MqttSettings
from terminal.doors.topics import OFFLINE, ONLINE, Topics, event_of

KEEP_ALIVE = 5  # seconds; a silent broker shows within twice this
ANSWER_WITHIN = 5.0  # seconds, while connecting


class Broker(Link):
    def __init__(self, settings: MqttSettings, name: str, *, resident: bool) -> None:
        """Only the resident, the kiosk itself, says whether the terminal is available."""
        self._topics, self._resident = Topics(name), resident
        self._where = "{}:{}".format(*settings.address)
        self._answers: list[ReasonCode | None] = []
        # A fixed id ends a half-dead connection, whose will would otherwise come late.
        identifier = self._topics.identifier if resident else ""
        client = self._client = Client(CallbackAPIVersion.VERSION2, identifier, protocol=MQTTv5)
        client.on_connect = client.on_publish = lambda *said: self._answers.append(said[3])
        client.on_unsubscribe = lambda *_: self._answers.append(None)
        if settings.username:
            client.username_pw_set(settings.username, settings.password)
        if resident:
            client.will_set(self._topics.availability, OFFLINE, qos=1, retain=True)
        try:
            self._connect(settings)
            if resident:
                self._announce(settings.discovery)
        except Exception:
            self.close()
            raise

    def tend(self) -> None:
        self._turn(0)

    def send(self, notice: Notice) -> None:
        # A stalled broker would take the event into its buffer, and pass it on when it woke.
        self._round_trip(notice.expires)
        if notice.stale:
            raise UndeliveredError("the broker was too slow")
        expiry = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
        expiry.MessageExpiryInterval = math.ceil(FRESH)
        # At QoS 0 nothing is sent twice or kept for an absent subscriber. A test wants an answer.
        qos = 0 if self._resident else 1
        self._client.publish(self._topics.event, event_of(notice), qos, properties=expiry)
        self._await("the event", time.monotonic() + FRESH)

    def close(self) -> None:
        # With this reason, the broker publishes the will: "offline".
        self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
        if line := self._client.socket():
            line.close()

    def _connect(self, settings: MqttSettings) -> None:
        if settings.encrypted:
            try:
                context = ssl.create_default_context(cafile=settings.ca_file)
            except OSError as error:
                raise LinkError(f"cannot use {settings.ca_file} ({error}); give a PEM") from None
            self._client.tls_set_context(context)
        try:
            self._client.connect(*settings.address, keepalive=KEEP_ALIVE, clean_start=True)
        except ssl.SSLCertVerificationError as error:
            remedy = "set mqtt.ca_file to its authority, and host to the name in it"
            distrust = f"the certificate of {self._where} is not trusted ({error.verify_message})"
            raise LinkError(f"{distrust}; {remedy}") from None
        except OSError as error:
            remedy = "check the host and the port"
            remedy += ", or set mqtt.tls = false if it has no TLS" * settings.encrypted
            raise LinkError(f"cannot reach {self._where} ({error}); {remedy}") from None
        if sys.platform == "linux" and isinstance(line := self._client.socket(), socket.socket):
            # Or the kernel would go on resending an event until a cut cable was mended.
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(1000 * FRESH))
        self._await("the connection", time.monotonic() + ANSWER_WITHIN)

    def _announce(self, prefix: str) -> None:
        if prefix:  # at QoS 0, since a broker may refuse it and still take events
            self._client.publish(*self._topics.discovery(prefix), retain=True)
            self._await("discovery", time.monotonic() + ANSWER_WITHIN)
        self._client.publish(self._topics.availability, ONLINE, qos=1, retain=True)
        self._await(self._topics.availability, time.monotonic() + ANSWER_WITHIN)

    def _round_trip(self, deadline: float) -> None:
        """paho has no call for a ping. Ending a subscription that never was is as harmless."""
        self._client.unsubscribe(self._topics.event)
        self._await("a ping", deadline)

    def _await(self, what: str, deadline: float) -> None:
        while not self._answers:
            if time.monotonic() > deadline:
                raise LinkError(f"{self._where} is not answering; check the broker and the network")
            self._turn(TICK)
        if (answer := self._answers.pop()) and answer.is_failure:
            remedy = "check the username, the password and the broker's access list"
            raise LinkError(f"{self._where} refused {what} ({answer}); {remedy}")

    def _turn(self, seconds: float) -> None:
        if self._client.loop(seconds) and not self._answers:
            remedy = "check that it is running, speaks MQTT 5, and agrees with mqtt.tls"
            raise LinkError(f"lost the connection to {self._where}; {remedy}")
