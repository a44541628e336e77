import secrets
from contextlib import ExitStack
from dataclasses import replace

import pytest

from terminal.fleet import service, twins
from terminal.fleet.site import Site
from terminal.gallery.keys import write_key
from tests.fleet.doors import Door
from tests.fleet.servers import PROGRAM, Server


@pytest.fixture(scope="session")
def installed():
    if PROGRAM is None:
        pytest.skip("nats-server is not installed")


@pytest.fixture(scope="session")
def server(installed, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("nats") / "server") as running:
        yield running


@pytest.fixture
def site(server, tmp_path):
    write_key(tmp_path / "site.key")
    bucket = secrets.token_hex(4)
    return Site(servers=(server.url,), key_file=tmp_path / "site.key", bucket=bucket)


@pytest.fixture
def door(site, tmp_path):
    """Makes terminals of the site, with any of its settings changed."""
    with ExitStack() as stack:

        def door(name, **changes):
            made = Door(tmp_path / f"{name}.db", replace(site, **changes))
            stack.enter_context(made.gallery)
            return made

        yield door


@pytest.fixture
def made_up_faces(monkeypatch):
    """Their surfaces are all alike and their derived bytes random, so none is compared."""
    monkeypatch.setattr(twins.Twins, "_flag_twins", lambda *_: None)


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(service, "RETRY", 0.05)
