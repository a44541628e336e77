import re

import pytest

from terminal.capture.source import Outage
from terminal.gallery.terms import read_terms
from terminal.kiosk.policy import Mode
from terminal.kiosk.view import StatusItem
from terminal.tui.visitor.screen import STALE
from tests.kiosk.footage import FIRST, STRANGER, empty, standing

CARD = "0012345678"


def give(gallery, name, **terms):
    person = gallery.people.find(name) or gallery.people.add(name)
    read_terms(**terms).apply(gallery, person.key)


def above_status(rig):
    return rig.text.rpartition("\n")[0]


async def test_a_member_sees_their_own_name_and_nobody_sees_a_score_or_another(terminal):
    async with terminal() as rig:
        assert "Step up" in rig.text
        await rig.film(standing(FIRST, 30))
        assert rig.app.screen.sign.word == "WELCOME"
        assert "first" in rig.text
        assert not re.search(r"\d|second", above_status(rig))
        await rig.film(empty(), standing(STRANGER, 40), empty())
        assert rig.said == ["first", "reject"]
        assert rig.runner.explanation.candidates
        assert "Not recognised" in rig.text
        assert not re.search(r"\d|first|second", above_status(rig))


async def test_the_next_person_does_not_see_the_last_ones_name(terminal):
    async with terminal(Mode.CARD_AND_FACE) as rig:
        give(rig.gallery, "first", card=CARD)
        await rig.type(CARD + "\n")
        await rig.film(standing(FIRST, 30))
        await rig.film(empty())
        assert "first" in rig.text
        await rig.film(standing(STRANGER, 6))
        assert "first" not in rig.text


async def test_someone_who_may_not_enter_is_not_named(terminal):
    async with terminal() as rig:
        rig.gallery.people.set_enabled(rig.gallery.people.named("first").key, False)
        await rig.film(standing(FIRST, 30))
        assert "You may not enter now" in rig.text
        assert "first" not in rig.text


@pytest.mark.parametrize("ending", ["enter", "tab"])
async def test_a_reader_types_a_card_that_is_never_shown(terminal, ending):
    async with terminal(Mode.CARD_AND_FACE) as rig:
        give(rig.gallery, "first", card=CARD)
        assert "Present your card" in rig.text
        await rig.type("999\n")
        await rig.film()
        assert "Card not recognised" in rig.text
        await rig.type("junk")
        rig.now += STALE + 1
        await rig.type(CARD)
        assert not re.search(r"\d|■", above_status(rig))
        await rig.press(ending)
        await rig.film(standing(FIRST, 30))
        assert rig.said == ["reject", "first"]


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
async def test_a_visitor_taps_their_pin(terminal, size):
    async with terminal(Mode.FACE_AND_PIN, size) as rig:
        give(rig.gallery, "first", pin="9035")
        await rig.film(standing(FIRST, 30))
        await rig.sees("Type your PIN")
        assert "first" not in rig.text
        await rig.type("1111\n")
        await rig.film(standing(FIRST, 1))
        assert "Wrong PIN. Try again" in rig.text
        for key in ("9", "0", "7", "Delete", "3", "5"):
            await rig.tap(key)
            rig.now += STALE + 1
        assert rig.text.count("■") == 4
        await rig.tap("OK")
        await rig.film(standing(FIRST, 1))
        assert rig.said == ["first"]
        assert "Delete" not in rig.text


async def test_half_a_pin_is_not_left_for_the_next_person(terminal):
    async with terminal() as rig:
        give(rig.gallery, "guest", card=CARD, pin="9035")
        await rig.type(CARD + "\n")
        await rig.film()
        await rig.type("90")
        rig.runner.post(lambda: rig.runner.kiosk.access.lapse(now=True))
        await rig.film()
        await rig.type(CARD + "\n")
        await rig.film()
        await rig.sees("Type your PIN")
        assert "■" not in rig.text
        await rig.type("1\n2\n3\n")
        await rig.film()
        assert rig.app.screen.sign.line == "Wrong PIN"


async def test_the_status_line_leaves_nothing_out_and_puts_faults_first(terminal):
    items = [
        StatusItem("relay", "ready"),
        StatusItem("panel", "secure"),
        StatusItem("mqtt", "[b]offline\x1b[2J", ok=False),
        StatusItem("sync", "4 s ago"),
        StatusItem("flagged", "2", ok=False),
    ]
    async with terminal() as rig:
        rig.runner.upkeep.reporters.append(lambda: items)
        await rig.film()
        await rig.sees("sync 4 s ago")
        status = " ".join(rig.text.splitlines()[-2:])
        order = r"! mqtt \[b\]offline\?\[2J.*! flagged 2.*camera test.*2 people.*relay.*panel.*sync"
        assert re.search(order, status)
        await rig.film([Outage("no camera is plugged in")])
        await rig.sees("! camera no camera is plugged in")
        assert "The camera is not working" in rig.text
