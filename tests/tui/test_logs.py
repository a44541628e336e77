import logging
import sys

from terminal.tui.logs import logs_off_screen


def test_a_fault_waits_until_the_screen_has_closed(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with logs_off_screen():
        logging.getLogger("terminal").error("a fault", exc_info=ValueError("its cause"))
        assert capsys.readouterr().err == ""
    assert capsys.readouterr().err == "faceterm: a fault\nValueError: its cause\n"
