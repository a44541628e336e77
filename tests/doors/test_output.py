import sys
import time
from datetime import UTC, datetime, timedelta
from threading import Event

from terminal.doors import output
from terminal.doors.link import Link, Notice
from terminal.doors.output import Output
from terminal.doors.outputs import announce, running, status_of
from terminal.engine.decision import Decision
from terminal.gallery.gallery import Gallery
from terminal.kiosk.view import Outcome
from tests.doors.site import configure, doctor, until


class Slow(Link):
    def __init__(self):
        self.sent, self.free = [], Event()

    def tend(self):
        return None

    def send(self, notice):
        self.sent.append(notice.reason)
        self.free.wait()

    def close(self):
        pass


def test_a_stuck_output_delays_no_other_shows_as_down_and_sends_nothing_late(monkeypatch):
    stuck, quick = Slow(), Slow()
    quick.free.set()
    outputs = [Output("any", lambda link=link: link, {"accept"}) for link in (stuck, quick)]
    with running(outputs):
        for each in outputs:
            each.wait_for_link()
            each.post(Notice("accept", "one"))
        outputs[0].post(Notice("accept", "two", expires=time.monotonic() + 0.1))
        until(lambda: quick.sent == stuck.sent == ["one"])
        with monkeypatch.context() as patch:
            patch.setattr(output, "SLOW", 0.2)
            until(lambda: status_of(outputs[0]).text == "down")
        time.sleep(0.1)
        stuck.free.set()
        until(lambda: outputs[0].missed == "it was too late")
    assert stuck.sent == ["one"]


def test_a_decision_that_waited_long_for_the_log_goes_nowhere():
    link, decided = Slow(), datetime.now(UTC) - timedelta(seconds=5)
    with running([late := Output("any", lambda: link, {"accept"})]), Gallery.in_memory() as gallery:
        late.wait_for_link()
        announce([late], gallery, Outcome(Decision.ACCEPT, "recognised", decided))
        until(lambda: late.missed)
    assert link.sent == []


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "terminal.doors.relay", raising=False)
    monkeypatch.setitem(sys.modules, "gpiozero", None)
    configure("relay", pin=17, active="high")
    assert doctor() == (
        "fault",
        "relay: gpiozero is missing; install face-terminal with its extra 'relay'",
    )
