from textual import events

from terminal.gallery.gallery import Gallery
from terminal.gallery.recogniser import Recogniser
from terminal.kiosk.demo import Demo
from tests.tui.rig import Rig


async def test_the_demos_keys_send_a_visitor_open_the_operators_screens_and_quit():
    with Gallery.in_memory() as gallery:
        demo = Demo(Recogniser(gallery))
        rig = Rig(demo.runner, demo)
        async with rig.app.run_test() as rig.pilot:
            await rig.tap("Print")
            await rig.sees("holds up a print")
            await rig.type("o")
            await rig.sees(f"PIN is {demo.pin}")
            await rig.type(demo.pin + "\n")
            await rig.sees("Enrol someone")
            await rig.press("escape")
            rig.app.post_message(events.Key("q", "q"))
            await rig.until(lambda: rig.app._exit)
        demo.runner.stop()
