import gc
from functools import partial

import pytest
from argon2 import PasswordHasher

from terminal.gallery.gallery import Gallery
from terminal.kiosk import pin, runner
from tests.kiosk.footage import with_members
from tests.tui.rig import running


@pytest.fixture(autouse=True)
def _cheap_start_and_hashes(monkeypatch):
    monkeypatch.setattr(runner, "warm_up", lambda _: None)
    monkeypatch.setattr(pin, "PasswordHasher", partial(PasswordHasher, 1, 8, 1))


@pytest.fixture(autouse=True)
def _quick_collections():
    """Going over numba's and the earlier tests' objects took a quarter of the time."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture
def recogniser():
    with Gallery.in_memory() as gallery:
        yield with_members(gallery)


@pytest.fixture
def terminal(recogniser):
    """Not itself asynchronous, since an app must be left in the task that entered it."""
    return partial(running, recogniser)
