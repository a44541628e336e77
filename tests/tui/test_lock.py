import asyncio
import threading
from string import ascii_lowercase

import pytest
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.keys import Keys
from textual.screen import Screen

from terminal.tui.app import IDLE, IDLE_AT_PIN
from tests.tui.rig import PIN

LOCKED = ("VisitorScreen", "UnlockScreen")
TEXTUALS_OWN = {binding.key for binding in Binding.make_bindings([*App.BINDINGS, *Screen.BINDINGS])}
EVERY_KEY = sorted({*TEXTUALS_OWN, *(key.value for key in Keys), *ascii_lowercase})


@pytest.mark.parametrize("first", ["escape", "ctrl+o"])
async def test_no_key_gets_round_the_pin(terminal, tmp_path, first):
    assert {"ctrl+q", "ctrl+c", "ctrl+p", "ctrl+z", "f1"} <= set(EVERY_KEY)
    async with terminal() as rig:
        await rig.press(first)
        start = rig.page
        for key in EVERY_KEY:
            rig.app.post_message(events.Key(key, None))
            await rig.pilot.pause(0)
            assert rig.page in LOCKED, key
            assert not rig.app._exit, key
            if rig.page != start:
                await rig.press(first)
        actions = {each.binding.action for each in rig.app.active_bindings.values()}
        assert actions <= {"unlock", "close", "app.focus_next", "app.focus_previous"}
        assert not rig.app._notifications
    assert not list(tmp_path.iterdir())


async def test_a_wrong_pin_is_refused_and_never_shown(terminal):
    async with terminal() as rig:
        await rig.press("ctrl+o")
        await rig.type(PIN + "0")
        assert "■ ■ ■ ■ ■" in rig.text
        assert PIN not in rig.text
        await rig.type("\n")
        await rig.sees("Wrong PIN")
        for _ in range(4):
            await rig.type("1111\n")
        await rig.type(PIN + "\n")
        await rig.sees("Too many wrong PINs")
        assert rig.page == "UnlockScreen"


async def test_without_a_pin_nothing_opens_and_the_screen_says_how_to_set_one(terminal):
    async with terminal() as rig:
        rig.runner.pin.remove()
        await rig.press("ctrl+o")
        await rig.sees("No operator PIN is set")
        await rig.type("\n" + PIN + "\n")
        assert rig.page == "UnlockScreen"


async def test_every_screen_locks_when_idle_and_a_key_puts_that_off(terminal):
    async with terminal() as rig:
        await rig.open_person("first")
        await rig.tap("Rename")
        rig.now += IDLE - 1
        await rig.type("x")
        rig.now += IDLE - 1
        await rig.settle()
        assert rig.page == "Form"
        rig.now += 2
        await rig.until(lambda: rig.page == "VisitorScreen")
        assert "first" not in rig.text
        await rig.press("ctrl+o")
        rig.now += IDLE_AT_PIN + 1
        await rig.until(lambda: rig.page == "VisitorScreen")


async def test_a_key_that_comes_too_late_does_not_act(terminal):
    async with terminal() as rig:
        await rig.open_person("first")
        await rig.tap("Rename")
        await rig.type("late")
        rig.now += IDLE + 1
        await rig.type("\n")
        assert rig.page == "VisitorScreen"
        assert rig.gallery.people.find("first")


async def test_a_pin_that_is_cancelled_while_it_is_checked_opens_nothing(terminal, monkeypatch):
    async with terminal() as rig:
        begun, go, check = threading.Event(), threading.Event(), rig.runner.pin.check
        monkeypatch.setattr(
            rig.runner.pin, "check", lambda p: (begun.set(), go.wait(), check(p))[2]
        )
        await rig.press("ctrl+o")
        await rig.type(PIN)
        rig.app.post_message(events.Key("enter", None))
        await asyncio.to_thread(begun.wait)
        rig.app.post_message(events.Key("escape", None))
        await rig.until(lambda: rig.page == "VisitorScreen")
        go.set()
        await rig.until(lambda: rig.gallery.events.latest(1)[0].kind == "unlock")
        await rig.settle()
        assert rig.page == "VisitorScreen"


async def test_the_operator_locks_with_escape_and_quits_after_a_question(terminal):
    async with terminal() as rig:
        await rig.unlock()
        await rig.press("escape")
        assert rig.page == "VisitorScreen"
        await rig.unlock()
        await rig.press("ctrl+q", "enter")
        assert rig.page == "OperatorScreen"
        await rig.press("ctrl+q", "tab")
        rig.app.post_message(events.Key("enter", None))
        await rig.until(lambda: rig.app._exit)
        assert rig.runner.gallery.events.latest(1)[0].kind == "quit"
