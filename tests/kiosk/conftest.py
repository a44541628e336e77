import pytest

from terminal.gallery.gallery import Gallery
from tests.kiosk.footage import Door, with_members


@pytest.fixture
def recogniser():
    with Gallery.in_memory() as gallery:
        yield with_members(gallery)


@pytest.fixture
def door(recogniser):
    return Door(recogniser)
