import pytest

from terminal.doors import output


@pytest.fixture(autouse=True)
def _quick_to_retry(monkeypatch):
    monkeypatch.setattr(output, "RETRY", 0.05)
