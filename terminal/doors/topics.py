"""What is published over MQTT, and where."""

import json
import re
import zlib
from dataclasses import dataclass
from urllib.parse import quote

from terminal.doors.link import TEST, Notice
from terminal.engine.decision import Decision
from terminal.gallery.times import stamp

ONLINE, OFFLINE = "online", "offline"  # as Home Assistant expects them


@dataclass(frozen=True)
class Topics:
    name: str
    """The terminal's."""

    @property
    def event(self) -> str:
        return f"{self._root}/event"

    @property
    def availability(self) -> str:
        return f"{self._root}/availability"

    @property
    def identifier(self) -> str:
        """In the few characters that Home Assistant allows, yet different for each name."""
        plain = re.sub(r"[^A-Za-z0-9_-]", "_", self.name)
        mark = "" if plain == self.name else f"_{zlib.crc32(self.name.encode()):08x}"
        return f"faceterm_{plain}{mark}"

    def discovery(self, prefix: str) -> tuple[str, str]:
        """The topic and the message that make this terminal an event entity in Home Assistant."""
        entity = {
            "name": "Visit",
            "unique_id": self.identifier,
            "state_topic": self.event,
            "availability_topic": self.availability,
            "event_types": [*Decision, TEST],
            "device": {"identifiers": [self.identifier], "name": self.name, "model": "faceterm"},
        }
        return f"{prefix}/event/{self.identifier}/config", json.dumps(entity)

    @property
    def _root(self) -> str:
        """The name is one level of the topic, whatever it holds."""
        level = (quote(c, safe="") if c in "/+#%" or not c.isprintable() else c for c in self.name)
        return f"faceterm/{''.join(level)}"


def event_of(notice: Notice) -> str:
    fields = {"event_type": notice.kind, "person": notice.person, "reason": notice.reason}
    return json.dumps(fields | {"time": stamp(notice.time)})
