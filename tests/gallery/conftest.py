import pytest

from terminal.gallery.gallery import Gallery
from terminal.gallery.keys import write_key


@pytest.fixture
def gallery(tmp_path):
    with Gallery.open(tmp_path / "gallery.db", create=True, terminal="front") as opened:
        yield opened


@pytest.fixture
def key_file(tmp_path):
    write_key(tmp_path / "gallery.key")
    return tmp_path / "gallery.key"


@pytest.fixture(params=["plain", "encrypted"])
def any_key(request, key_file):
    return key_file if request.param == "encrypted" else None
