from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the real scans and the head model in ../shared are absent")
    return SHARED


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """No test meets a gallery.db or faceterm.toml that it did not make."""
    monkeypatch.chdir(tmp_path)
