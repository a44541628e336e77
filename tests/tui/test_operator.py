from datetime import date

from textual.events import Paste

from terminal.engine.choices import Level
from tests.kiosk.footage import FIRST, standing

MARKUP = "[b]x[/] [@click=app.quit]y [/"


async def test_a_name_is_only_ever_text(terminal):
    async with terminal() as rig:
        rig.gallery.people.rename(rig.gallery.people.named("first").key, MARKUP)
        await rig.film(standing(FIRST, 30))
        assert MARKUP in rig.text
        rig.gallery.events.record("sync", reason="\x1b]0;title\x07\nmore\u202e")
        await rig.unlock("f3")
        await rig.sees("?]0;title??more?")
        assert MARKUP[:12] in rig.text
        await rig.press("f4")
        await rig.sees(MARKUP[:20])
        await rig.press("f2")
        await rig.tap(MARKUP)
        for form in ("Rename", "Erase", "Hours"):
            await rig.tap(form)
            await rig.sees(MARKUP)
            await rig.press("escape")


async def test_pasted_control_characters_do_not_reach_the_terminal(terminal):
    async with terminal() as rig:
        await rig.unlock()
        rig.app.post_message(Paste("Ada\x1b[2J\x9b\tBy\u200eron"))
        await rig.sees("Ada[2J Byron")
        assert rig.text.replace("\n", "").isprintable()


async def test_a_long_list_is_read_a_page_at_a_time_and_searched(terminal):
    async with terminal() as rig:
        with rig.gallery.transaction():
            for number in range(200):
                rig.gallery.people.add(f"Zoë {number:03}")
        await rig.unlock("f2")
        await rig.sees("1 to 15 of 202")
        await rig.tap(">")
        await rig.sees("16 to 30 of 202")
        await rig.press("up")
        await rig.sees("1 to 15 of 202")
        await rig.type("ZOË 19")
        await rig.sees("1 to 10 of 10")
        await rig.press("down", "enter")
        await rig.sees("Consent")
        assert "Zoë 191" in rig.text


async def test_someone_is_renamed_disabled_and_erased(terminal):
    async with terminal() as rig:
        people = rig.gallery.people
        await rig.open_person("first")
        await rig.tap("Rename")
        await rig.type("Second\n")
        await rig.sees("already enrolled")
        await rig.type(" too\n")
        await rig.tap("Disable")
        await rig.sees("disabled")
        assert not people.named("Second too").enabled
        await rig.tap("Erase")
        await rig.press("enter")
        assert people.count() == 2
        await rig.tap("Erase")
        await rig.tap("Erase")
        await rig.sees("1 to 1 of 1")
        assert [person.name for person in people.search()] == ["second"]


async def test_a_card_and_a_pin_are_set_and_removed_only_on_purpose(terminal):
    async with terminal() as rig:
        key = rig.gallery.people.named("first").key
        await rig.open_person("first")
        await rig.tap("Card")
        await rig.type("0012345678\n")
        await rig.sees("ends in 678")
        await rig.tap("PIN")
        await rig.type("9035\n")
        await rig.type("9035\n")
        await rig.sees("PIN         set")
        held = rig.gallery.credentials.of(key)
        assert held.card == "12345678"
        assert held.has_pin("9035")
        await rig.tap("Card")
        await rig.type("\n")
        await rig.sees("a card number is")
        assert rig.gallery.credentials.of(key) == held
        await rig.tap("Remove")
        await rig.sees("Card        none")


async def test_hours_and_dates_are_set_and_a_mistake_changes_nothing(terminal):
    async with terminal() as rig:
        await rig.open_person("first")
        await rig.tap("Hours")
        await rig.type("weekdays 9am\n")
        await rig.sees("cannot read the hours")
        await rig.type("-5pm\n")
        await rig.sees("Mon-Fri 09:00-17:00")
        await rig.tap("Dates")
        await rig.type("\n")
        await rig.type("3 May 2001\n")
        await rig.sees("until 2001-05-03")
        assert "expired" in rig.text
        assert rig.gallery.people.named("first").valid_until == date(2001, 5, 3)


async def test_flagged_people_are_listed_and_cleared(terminal):
    async with terminal() as rig:
        people = rig.gallery.people
        people.add("another")
        rig.gallery.flags.pair(people.named("first").key, people.named("second").key)
        await rig.unlock("f2")
        await rig.tap("2 flagged")
        await rig.sees("1 to 2 of 2")
        await rig.tap("second")
        await rig.sees("same face as first")
        await rig.tap("Two people")
        await rig.tap("Keep")
        await rig.sees("Consent")
        assert rig.gallery.flags.count() == 0
        await rig.until(lambda: "same face" not in rig.text)


async def test_the_log_is_filtered_and_gives_a_long_reason_in_full(terminal):
    async with terminal() as rig:
        key = rig.gallery.people.named("second").key
        rig.gallery.events.record("accept", key, "recognised", 7.25)
        rig.gallery.events.record("reject", key, "not allowed: outside their hours")
        await rig.unlock("f3")
        await rig.sees("7.2")
        await rig.tap("Refused")
        await rig.sees("second: not allowed: outside their hours")
        assert "7.2" not in rig.text


async def test_the_last_decision_is_explained_until_a_candidate_is_erased(terminal):
    async with terminal() as rig:
        await rig.unlock("f4")
        await rig.sees("no decision to explain")
        await rig.film(standing(FIRST, 30))
        await rig.sees("Differences")
        explanation = rig.runner.explanation
        assert f"{explanation.outcome.score:.1f}  first" in rig.text
        assert f"{explanation.thresholds.accept:.1f}  or more is accepted" in rig.text
        assert f"{explanation.thresholds.reject:.1f}  or less is rejected" in rig.text
        rig.gallery.people.erase(rig.gallery.people.named("first").key)
        await rig.film()
        await rig.sees("no decision to explain")
        assert "first" not in rig.text


async def test_a_fault_behind_the_pin_does_not_stop_the_door(terminal, monkeypatch):
    async with terminal() as rig:
        monkeypatch.setattr(rig.gallery.people, "search", lambda *_: 1 / 0)
        await rig.unlock("f2")
        await rig.sees("request failed")


async def test_the_level_is_changed(terminal):
    async with terminal() as rig:
        await rig.unlock()
        await rig.tap("Level")
        await rig.tap("Strict")
        await rig.sees("The level is strict")
        assert rig.runner.level is Level.STRICT


async def test_every_screen_outlives_a_window_that_is_too_small(terminal):
    async with terminal() as rig:

        async def squeeze():
            for size in (20, 5), (9, 24), (3, 2), (200, 3), (80, 24):
                await rig.pilot.resize_terminal(*size)
                await rig.settle()

        await rig.film(standing(FIRST, 30))
        await squeeze()
        await rig.unlock()
        for key, words in ("f2", "second"), ("f3", "accept"), ("f4", "Differences"):
            await rig.press(key)
            await squeeze()
            await rig.sees(words)
