import pytest

from benchmarks.paper_sittings import surfaces
from benchmarks.populations import procedural


@pytest.fixture(scope="session")
def members():
    return surfaces(procedural(), "vivid", 7, range(8), 0)


@pytest.fixture(scope="session")
def visitors():
    """The members again, and as many strangers."""
    return surfaces(procedural(), "vivid", 7, range(16), 1, expression="neutral")
