import pytest

from terminal.engine.registration import register
from terminal.scan import Scan
from terminal.tui.app import IDLE
from tests.kiosk.footage import CONSENT, NEWCOMER, turning
from tests.tui.rig import PIN


async def agree(rig, name):
    await rig.unlock()
    await rig.type(name + "\n")
    await rig.tap("I agree")


async def test_someone_is_enrolled_by_mouse_alone(terminal):
    async with terminal() as rig:
        for words in ("Operator", *PIN, "OK", "Name", "Shift", " Z ", " o ", " é ", "OK"):
            await rig.tap(words)
        await rig.sees("Zoé, do you agree?")
        assert "90 days" in rig.text
        await rig.tap("I agree")
        await rig.film(turning(NEWCOMER)[:30])
        assert "Enrolling Zoé" in rig.text
        await rig.film(turning(NEWCOMER)[30:])
        await rig.tap("Done")
        await rig.sees("Zoé is enrolled")
        await rig.tap("Lock")
        assert rig.page == "VisitorScreen"
        assert rig.gallery.people.named("Zoé").consent.how == "agreed on screen"


@pytest.mark.parametrize("how", ["escape", "idleness"])
async def test_cancelling_leaves_nothing_behind(terminal, how):
    async with terminal() as rig:
        await agree(rig, "Ada")
        logged = rig.gallery.events.latest(1)
        await rig.film(turning(NEWCOMER)[:30])
        assert rig.runner.view.enrolment.progress > 0
        if how == "escape":
            await rig.press("escape")
        else:
            rig.now += IDLE + 1
            await rig.until(lambda: rig.page == "VisitorScreen")
            await rig.settle()
        await rig.film(turning(NEWCOMER)[30:33])
        assert rig.runner.kiosk.enrolment is None
        assert rig.gallery.people.count() == 2
        assert rig.gallery.events.latest(1) == logged


async def test_enter_pressed_twice_is_not_consent(terminal):
    async with terminal() as rig:
        await rig.unlock()
        await rig.type("\n")
        await rig.sees("a name cannot be empty")
        await rig.type("Ada\n")
        await rig.sees("do you agree?")
        await rig.press("enter")
        await rig.film()
        assert rig.page == "OperatorScreen"
        assert rig.runner.kiosk.enrolment is None


async def test_only_the_operator_is_told_whose_face_it_is_and_may_override(terminal):
    async with terminal() as rig:
        face = register(Scan("", tuple(turning(NEWCOMER)[:12]))).surface
        rig.runner.kiosk.recogniser.enrol("Grace", face, CONSENT)
        await rig.unlock()
        assert "anyway" not in rig.text
        await rig.type("Ada\n")
        await rig.tap("I agree")
        await rig.film(turning(NEWCOMER))
        assert "Not enrolled" in rig.text
        assert "Grace" not in rig.text
        await rig.tap("Show why")
        await rig.sees("Grace")
        await rig.tap("Enrol anyway")
        await rig.tap("I agree")
        await rig.film(turning(NEWCOMER))
        await rig.tap("Done")
        await rig.sees("Ada is enrolled")
        assert "anyway" not in rig.text


async def test_someone_who_declines_a_face_gets_a_card_and_a_pin_or_nothing(terminal):
    async with terminal() as rig:
        await rig.unlock()
        await rig.type("Ada")
        await rig.tap("Card and PIN only")
        for line in ("0077\n", "9035\n", "9036\n"):
            await rig.type(line)
        await rig.sees("the two PINs differ")
        assert "903" not in rig.text
        assert rig.gallery.people.find("Ada") is None
        await rig.press("backspace")
        await rig.type("5\n")
        await rig.sees("Ada is enrolled")
        await rig.press("escape")
        await rig.type("77\n9035\n")
        await rig.film()
        assert rig.said == ["Ada"]
